"""Cut a script exported from a notebook back into cells.

JupyterLab writes ``# In[1]:`` above code and prose as comments. VS Code and jupytext write
``# %%``. Colab marks no cells, and writes prose as bare strings. The cuts need not be exact,
because matching works statement by statement.
"""

import re
import textwrap
from collections.abc import Iterator

from kmeans_lessons.grading.code.statements import split_statements

_MARKER = re.compile(r"^# ?(?:In ?\[[ \d*]*\]:?|%%(?: .*)?) *$", re.MULTILINE)
_COLAB_MAGIC = re.compile(
    r"^# Commented out IPython magic.*\n(# %%\w+.*\n(?:#.*(?:\n|\Z))*)", re.MULTILINE
)
_BARE_STRING = re.compile(r'\s*r?"""(.*)"""\s*', re.DOTALL)


def split_script(text: str) -> Iterator[tuple[str, str]]:
    """The kind ("code" or "markdown") and the source of each cell."""
    text = _COLAB_MAGIC.sub(lambda match: f"# %%\n{_uncomment(match[1])}\n# %%\n", text)
    for section in _MARKER.split(text):
        for kind, source in _cells(section):
            if source.strip():
                yield kind, source.strip("\n")


def _cells(section: str) -> Iterator[tuple[str, str]]:
    code, prose = _cut_trailing_comments(section)
    run: list[str] = []
    for statement in split_statements(code):
        if string := _BARE_STRING.fullmatch(statement.code):
            yield "code", "\n".join(run)
            yield "markdown", string[1]
            run = []
        elif statement.text:
            run.append(statement.text)
    yield "code", "\n".join(run)
    yield "markdown", _uncomment(prose)


def _cut_trailing_comments(section: str) -> tuple[str, str]:
    lines = section.split("\n")
    end = len(lines)
    while end and (lines[end - 1].startswith("#") or not lines[end - 1].strip()):
        end -= 1
    return "\n".join(lines[:end]), "\n".join(lines[end:])


def _uncomment(text: str) -> str:
    return textwrap.dedent(re.sub(r"^# ?", "", text, flags=re.MULTILINE))
