"""Fill the page templates. All text is escaped, and each page also forbids script outright."""

from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from kmeans_lessons.checks import Exercise, find_exercise
from kmeans_lessons.course.assignment import Part
from kmeans_lessons.course.files import write_atomically
from kmeans_lessons.grading.wording import counted, points

MAX_SHOWN_CHARACTERS = 20_000

_LEXER, _FORMATTER = PythonLexer(), HtmlFormatter(nowrap=True)
# Neither passes HTML through, nor makes a link or a picture. In a note, _ and * are part of names.
_MARKDOWN = MarkdownIt("js-default", {"breaks": True}).disable(
    ["link", "image", "autolink", "reference"]
)
_NOTE = MarkdownIt("zero").enable("backticks")


def write_page(path: Path, template: str, **values: Any) -> None:
    """Write a page, unless it already says the same."""
    page = _environment().get_template(template).render(values).encode(errors="replace")
    if not path.is_file() or path.read_bytes() != page:
        write_atomically(path, page)


def declaration(part: Part) -> Exercise | None:
    """Return a part's hints and named mistakes, if it has any."""
    try:
        return find_exercise(part.name)
    except Exception:  # A plain assert test, or a broken check that grading has reported.
        return None


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(points=points, counted=counted, python=_python)
    environment.filters.update(prose=_prose, markdown=_markdown)
    return environment


def _prose(text: str) -> Markup:
    return Markup(_NOTE.renderInline(_shortened(text)))


def _markdown(text: str) -> Markup:
    return Markup(_MARKDOWN.render(_shortened(text)))


def _python(code: str) -> Markup:
    return Markup(highlight(_shortened(code), _LEXER, _FORMATTER))


def _shortened(text: str) -> str:
    cut = len(text) - MAX_SHOWN_CHARACTERS
    return f"{text[:MAX_SHOWN_CHARACTERS]}\n… and {cut:,} more characters" if cut > 0 else text
