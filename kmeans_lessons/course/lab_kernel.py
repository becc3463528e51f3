"""The course's IPython extension: say which cell has yet to run, in place of a ``NameError``.

A notebook keeps its outputs when Python stops, so its cells look as if they had run.
"""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from IPython.display import display

from .. import bundled
from .assignment import Assignment, LessonCell, Role
from .statements import names_bound, split_statements

_NOT_RUN = (
    "**Run the notebook from the top first.** `{name}` comes from a cell above, which has not run "
    "since Python was started. Any output under that cell is from an earlier time.\n\n"
    "Select this cell and choose *Run → Run All Above Selected Cell*. If that stops on the way, "
    "go on from there with Shift+Enter."
)
_DELETED = (
    "**No cell of this notebook defines `{name}`, but the lesson has one that does.** To put it "
    "back and keep your answers, open a terminal (*File → New → Terminal*) and run "
    "`kmeans-lessons restore {lesson}`."
)


def load_ipython_extension(shell: Any) -> None:
    """Watch which cells run, and explain the errors that come of skipping one."""
    started: list[str] = []
    shell.events.register("pre_run_cell", lambda info: started.append(info.cell_id))
    show_traceback = shell.showtraceback

    def explain(*arguments: Any, **options: Any) -> None:
        error, notebook = sys.exception(), Path(os.environ.get("JPY_SESSION_NAME", ""))
        if isinstance(error, NameError) and (text := advice(error.name or "", notebook, started)):
            display({"text/markdown": text, "text/plain": text}, raw=True)
        else:
            show_traceback(*arguments, **options)

    shell.showtraceback = explain


def advice(name: str, notebook: Path, started: list[str]) -> str:
    """What to do about an undefined name, or nothing if the saved notebook does not show why.

    ``started`` are the ids of the cells that this kernel has begun, ending with the present one.
    """
    if not (saved := Assignment.try_to_read(notebook)):
        return ""
    cells = saved.cells
    here = next((cell.index for cell in cells if cell.id in started[-1:]), len(cells))
    if above := _defining(name, cells[:here]):
        return "" if any(cell.id in started for cell in above) else _NOT_RUN.format(name=name)
    lesson = Assignment.try_to_read(bundled.NOTEBOOKS / saved.name / notebook.name)
    if lesson and _defining(name, lesson.having(Role.TEACHING)) and not _defining(name, cells):
        return _DELETED.format(name=name, lesson=lesson.name)
    return ""


def _defining(name: str, cells: Iterable[LessonCell]) -> list[LessonCell]:
    code = [cell for cell in cells if cell.is_code]
    return [cell for cell in code if name in names_bound(split_statements(cell.source))]
