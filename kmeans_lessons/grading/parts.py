"""The parts of a lesson that earn points, in the order that a learner meets them."""

import re
from dataclasses import dataclass

from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_solution, is_task


@dataclass(frozen=True)
class Part:
    """A test cell, or a cell that the instructor marks."""

    grade_id: str
    points: float
    is_manual: bool
    answers: tuple[str, ...]
    """The solution cells that it judges."""
    heading: str
    is_code: bool

    @property
    def name(self) -> str:
        return self.grade_id.removesuffix("_test")


def nbgrader_cells(notebook: NotebookNode) -> dict[str, NotebookNode]:
    """Return the cells that have a ``grade_id``."""
    return {name: cell for cell in notebook.cells if (name := grade_id_of(cell))}


def grade_id_of(cell: NotebookNode) -> str | None:
    return cell.metadata.get("nbgrader", {}).get("grade_id")


def find_parts(notebook: NotebookNode) -> list[Part]:
    """List a lesson's parts. A test judges the solution cells since the test before it."""
    parts: list[Part] = []
    answers: list[str] = []
    heading, tested = "", False
    for cell in notebook.cells:
        name = grade_id_of(cell) or ""
        if cell.cell_type == "markdown" and not is_solution(cell):
            heading = [heading, *re.findall(r"^#{2,} +(.+)", cell.source, re.MULTILINE)][-1]
        if is_solution(cell) and not is_grade(cell):
            answers, tested = [name] if tested else [*answers, name], False
        elif is_grade(cell) or is_task(cell):
            judged = (name,) if is_solution(cell) else tuple(answers)
            is_manual = is_solution(cell) or is_task(cell) or cell.cell_type != "code"
            is_code = cell.cell_type == "code" or not is_solution(cell)
            points = float(cell.metadata.nbgrader.points)
            parts.append(Part(name, points, is_manual, judged, heading.replace("`", ""), is_code))
            tested = tested or not is_solution(cell)
    return parts
