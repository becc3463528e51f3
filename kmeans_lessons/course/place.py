"""Where a learner left off: a notebook in their work folder, and a cell of it."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from .. import bundled
from .assignment import Assignment, Json, Role
from .files import write_atomically
from .lessons import choose_lessons

_RECORD = ".place.json"


@dataclass(frozen=True)
class Place:
    """A notebook's path within the work folder, and a cell's id, or nothing for the top."""

    notebook: str
    cell: str = ""


def record_place(folder: Path, notebook: str, cells: Sequence[Json]) -> None:
    """Note the last cell that was edited or run, just before these cells are saved."""
    if cell := _last_change(_cells(folder / notebook), cells):
        write_atomically(folder / _RECORD, json.dumps(asdict(Place(notebook, cell))).encode())


def last_place(folder: Path) -> Place:
    """The recorded place. Failing that, the last change in the lesson that was saved last."""
    with suppress(OSError, ValueError, TypeError):
        place = Place(**json.loads((folder / _RECORD).read_bytes()))
        if (folder / place.notebook).is_file():
            return place
    paths = [lesson.path.relative_to(folder) for lesson in choose_lessons(folder)]
    for path in sorted(paths, key=lambda path: -(folder / path).stat().st_mtime):
        if cell := _last_change(_cells(bundled.NOTEBOOKS / path), _cells(folder / path)):
            return Place(path.as_posix(), cell)
    return Place(paths[0].as_posix())


def _last_change(before: Sequence[Json], after: Sequence[Json]) -> str:
    """The id of the lowest cell that has new text or has run since, or nothing.

    For a check it is the cell above, so that the answer is in view too.
    """
    old = {cell.get("id"): cell for cell in before}
    found = shown = ""
    for cell, saved in zip(Assignment("", {"cells": after}).cells, after, strict=True):
        was = old.get(cell.id, {})
        shown = shown if cell.role is Role.TEST else cell.id
        is_edited = cell.source != "".join(was.get("source", ""))
        has_run = saved.get("execution_count") not in (None, was.get("execution_count"))
        if cell.source.strip() and (is_edited or has_run):
            found = shown
    return found


def _cells(path: Path) -> list[Json]:
    """A notebook's cells. A missing or damaged file has none."""
    notebook = Assignment.try_to_read(path)
    return notebook.released["cells"] if notebook else []
