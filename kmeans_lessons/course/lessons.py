"""Finding lessons. A lesson is a notebook with its folder's name: ``02-lloyd/02-lloyd.ipynb``."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nbformat import NotebookNode

SOLUTIONS_FOLDER = "solutions"
NOTEBOOKS_FOLDER = "notebooks"


@dataclass(frozen=True)
class Lesson:
    """One lesson's notebook: a solution, a blank copy or a learner's work."""

    name: str
    path: Path
    title: str

    def read(self) -> "NotebookNode":
        """Read the notebook afresh, or raise ValueError if the file is not one."""
        import nbformat

        try:
            return nbformat.reads(self.path.read_text(encoding="utf-8-sig"), as_version=4)
        except (ValueError, AttributeError, TypeError, nbformat.ValidationError) as error:
            raise ValueError(f"{self.path} is not a readable notebook: {error}") from error


def find_lessons(folder: Path) -> list[Lesson]:
    """List the lessons in a folder in course order; a missing folder has none."""
    paths = sorted(folder.glob("*/*.ipynb"))
    return [
        Lesson(path.stem, path, _title(path)) for path in paths if path.stem == path.parent.name
    ]


def find_lesson(folder: Path, name: str) -> Lesson:
    """Find a lesson by its name ("02-lloyd"), number ("02", "2"), words ("lloyd") or path."""
    return choose_lessons(folder, [name])[0]


def choose_lessons(folder: Path, names: list[str] | None = None) -> list[Lesson]:
    """Find the named lessons, or all when none is named; in course order and each once."""
    lessons = find_lessons(folder)
    if not lessons:
        raise ValueError(f"There are no lessons in {folder}. Is this the course's folder?")
    chosen = [_match(lessons, name) for name in names] if names else lessons
    return [lesson for lesson in lessons if lesson in chosen]


def _match(lessons: list[Lesson], name: str) -> Lesson:
    wanted = Path(name).name.removesuffix(".ipynb").lower()
    matches = [lesson for lesson in lessons if wanted == lesson.name.lower()] or [
        lesson for lesson in lessons if wanted in _short_names(lesson.name)
    ]
    if len(matches) != 1:
        fault = "More than one lesson is" if matches else "No lesson is"
        choices = ", ".join(lesson.name for lesson in matches or lessons)
        raise ValueError(f"{fault} called {name!r}. Choose from: {choices}.")
    return matches[0]


def _short_names(name: str) -> set[str]:
    number, _, words = name.lower().partition("-")
    return {number, number.lstrip("0"), words} - {""}


def _title(path: Path) -> str:
    """The first ``# `` heading. A damaged notebook is still a lesson, and goes by its name."""
    try:
        cells = json.loads(path.read_bytes())["cells"]
        prose = "\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "markdown")
    except (ValueError, KeyError, TypeError):
        return path.stem
    heading = re.search(r"^# +(.+)", prose, re.MULTILINE)
    return heading[1].strip() if heading else path.stem
