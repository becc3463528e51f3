"""Cut a script exported from a notebook back into cells.

JupyterLab writes ``# In[1]:`` above code, prose as comments and magics as calls. VS Code and
jupytext write ``# %%``. Colab marks no cells, writes prose as bare strings, and comments out
a cell that has a magic.
"""

import ast
import re
import textwrap
from collections.abc import Iterator

from kmeans_lessons.course.statements import Statement, split_statements

_MARKER = re.compile(r"^# ?(?:In ?\[[ \d*]*\]:?|%%(?: .*)?) *$", re.MULTILINE)
_COLAB_MAGIC = re.compile(
    r"^# Commented out IPython magic.*\n(# %%\w+.*\n(?:#.*(?:\n|\Z))*)", re.MULTILINE
)
_BARE_STRING = re.compile(r'((?:[ \t]*(?:#.*)?\n)*)r?"""((?s:.*))"""\s*')


def split_script(text: str) -> Iterator[tuple[str, str]]:
    """The kind ("code" or "markdown") and the source of each cell."""
    text = _COLAB_MAGIC.sub(lambda match: f"# %%\n{_uncomment(match[1])}\n# %%\n", text)
    for section in _MARKER.split(text):
        for kind, source in _cells(section):
            if source.strip():
                yield kind, source.strip("\n")


def _cells(section: str) -> Iterator[tuple[str, str]]:
    lines = section.split("\n")
    end = len(lines)
    while end and (lines[end - 1].startswith("#") or not lines[end - 1].strip()):
        end -= 1
    code: list[str] = []
    for statement in split_statements("\n".join(lines[:end])):
        if string := _BARE_STRING.fullmatch(statement.text):
            yield "code", "\n".join([*code, string[1]])
            yield "markdown", string[2]
            code = []
        else:
            code.append(_with_magic(statement))
    yield "code", "\n".join(code)
    yield "markdown", _uncomment("\n".join(lines[end:]))


def _with_magic(statement: Statement) -> str:
    """Write a call of a magic as it was typed, so that the code inside it can be seen."""
    match statement.node:
        case ast.Expr(ast.Call(ast.Attribute(attr=method), arguments)):
            match method, *(getattr(argument, "value", None) for argument in arguments):
                case "run_cell_magic", str(name), str(line), str(body):
                    return f"%%{name} {line}\n{body}"
                case "run_line_magic", str(name), str(line):
                    return f"%{name} {line}"
    return statement.text


def _uncomment(text: str) -> str:
    return textwrap.dedent(re.sub(r"^# ?", "", text, flags=re.MULTILINE))
