"""Tell which lesson a file is, which of its cells are the lesson's, and what the learner wrote.

A cell is matched by ``grade_id``, then by cell id, then by its text. An answer whose cell is
still unmatched is found by the name that it defines.
"""

import builtins
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

from kmeans_lessons.course.assignment import Assignment, LessonCell, Role
from kmeans_lessons.course.statements import (
    Statement,
    names_bound,
    names_read,
    split_statements,
)
from kmeans_lessons.course.work import cell_fingerprint
from kmeans_lessons.grading.submission.reading import Cell, Notebook

_CHECK_CALL = re.compile(r"""^check\(\s*["'](\w+)["']""", re.MULTILINE)
_FENCED = re.compile(r"^```.*\n((?s:.*?))^```", re.MULTILINE)
_LONGEST_CODE_AS_TEXT = 20_000


@dataclass(frozen=True, eq=False)
class Matched:
    """A submitted cell, with the lesson's cell that it is a version of, if any.

    ``own`` are those of its ``statements`` that the learner wrote.
    """

    cell: Cell
    original: LessonCell | None
    code: str
    statements: tuple[Statement, ...]
    own: frozenset[Statement]
    is_as_released: bool = False
    """Whether the file's stamp proves that the cell is the lesson's, in whatever edition."""

    @property
    def is_edited(self) -> bool:
        """Whether it is one of the lesson's cells, with other text than it was given with."""
        is_same = self.original and self.cell.source.rstrip() == self.original.source.rstrip()
        return bool(self.original) and not is_same and not self.is_as_released


@lru_cache(maxsize=64)
def answer_names(assignment: Assignment) -> dict[LessonCell, frozenset[str]]:
    """The names that each code answer must define: those that its stub or its tests mention."""
    given = {*vars(builtins), *names_bound(lesson_statements(assignment, Role.TEACHING))}
    names = {}
    for cell in assignment.having(Role.ANSWER):
        tests = [part.cell.solution for part in assignment.tests if cell in part.answers]
        tested = [statement for source in tests for statement in split_statements(source)]
        stubbed, read = names_bound(split_statements(cell.source)), names_read(tested)
        found = stubbed & read or stubbed or read - names_bound(tested) - given
        names[cell] = frozenset({cell.grade_id} if cell.grade_id in found else found)
        given |= found
    return names


def lesson_statements(assignment: Assignment, *roles: Role) -> list[Statement]:
    """The statements that the learner was given, in the cells with these roles."""
    return [each for cell in assignment.having(*roles) for each in split_statements(cell.source)]


def identify(notebook: Notebook, assignments: Iterable[Assignment]) -> Assignment | None:
    """The lesson that a file belongs to, judged by its content, or None."""
    shares = {assignment: _share_held(notebook, assignment) for assignment in assignments}
    best = max(shares, key=shares.__getitem__, default=None)
    return best if best and shares[best] else None


def match_cells(assignment: Assignment, notebook: Notebook) -> list[Matched]:
    """Every cell of the file, in the file's order. Several may be copies of one original."""
    keys = {
        each.key for each in lesson_statements(assignment, Role.TEACHING, Role.ANSWER, Role.TEST)
    }
    exercises, released = answer_names(assignment), set(notebook.edition.cells.values())

    def matched(cell: Cell, original: LessonCell | None, code: str) -> Matched:
        statements, given = split_statements(code), keys
        is_box = original and original.role in (Role.ANSWER, Role.WRITTEN)
        if not is_box and cell_fingerprint(cell.kind, cell.source) in released:
            return Matched(cell, original, code, statements, frozenset(), is_as_released=True)
        if original in exercises:  # A right answer may be a line that the lesson has further on.
            given = keys - {each.key for each in statements if each.binds & exercises[original]}
            given |= {each.key for each in split_statements(original.source)}
        own = frozenset(s for s in statements if s.key not in given and not s.is_placeholder)
        return Matched(cell, original, code, statements, own)

    found = [
        matched(cell, original, cell.source if cell.kind == "code" else "")
        for cell, original in zip(notebook.cells, _originals(assignment, notebook), strict=True)
    ]
    for answer, names in exercises.items():
        if not any(names & names_bound(each.own) for each in found):
            # Making a cell text is also how people switch off an old attempt. So code in a text
            # cell counts only if no code cell defines the answer.
            for index, each in enumerate(found):
                if code := _code_in_text(each, answer, names):
                    found[index] = matched(each.cell, each.original, code)
        if not any(each.original is answer for each in found):
            for index, each in enumerate(found):
                if not each.original and any(is_answer(s, answer, names) for s in each.own):
                    found[index] = replace(each, original=answer)
                    break
    return found


def is_answer(statement: Statement, answer: LessonCell, names: frozenset[str]) -> bool:
    """Whether a statement binds an answer's name, and is a function if the stub is one."""
    stub = [each for each in split_statements(answer.source) if each.binds & names]
    is_fit = statement.is_definition or not any(each.is_definition for each in stub)
    return is_fit and bool(statement.binds & names)


def places(cells: list[Matched]) -> dict[Matched, int]:
    """The index of the lesson's cell that each cell is or, if it was added, follows."""
    found, place = {}, -1
    for each in cells:
        found[each] = place = each.original.index if each.original else place
    return found


def in_lesson_order(cells: list[Matched]) -> list[Matched]:
    """Sort the lesson's cells. An added cell stays behind the one that it followed."""
    return sorted(cells, key=places(cells).__getitem__)


def is_reordered(cells: list[Matched]) -> bool:
    """Whether the lesson's code cells have changed places. Later copies do not count."""
    originals = dict.fromkeys(each.original for each in cells)
    indices = [original.index for original in originals if original and original.is_code]
    return indices != sorted(indices)


def _originals(assignment: Assignment, notebook: Notebook) -> list[LessonCell | None]:
    by_grade_id = {cell.grade_id: cell for cell in assignment.cells if cell.grade_id}
    by_id = {cell.id: cell for cell in assignment.cells if cell.id}
    found = [by_grade_id.get(cell.grade_id) or by_id.get(cell.id) for cell in notebook.cells]
    free: dict[str, list[LessonCell]] = {}
    taken = set(found)
    for original in assignment.cells:
        if original not in taken and (text := _squeezed(original.source)):
            free.setdefault(text, []).append(original)
    for index, cell in enumerate(notebook.cells):
        if not found[index] and (same := free.get(_squeezed(cell.source))):
            found[index] = same.pop(0)
    return found


def _squeezed(text: str) -> str:
    return " ".join(text.split())


def _code_in_text(each: Matched, answer: LessonCell, names: frozenset[str]) -> str:
    """The code of a cell that was turned into text, if it defines this answer."""
    text = each.cell.source
    is_candidate = each.cell.kind != "code" and each.original in (answer, None)
    if not is_candidate or len(text) > _LONGEST_CODE_AS_TEXT or not any(n in text for n in names):
        return ""
    code = "\n".join(_FENCED.findall(text)) or text
    parsed = [statement for statement in split_statements(code) if statement.node]
    return code if names & names_bound(parsed) else ""


def _share_held(notebook: Notebook, assignment: Assignment) -> float:
    """The share of the lesson's exercises that the file holds, or 0 if that proves too little.

    Another lesson may define the same functions, so names alone count only in a file that has
    no exercises of its own.
    """
    text = "\n".join(cell.source for cell in notebook.cells)
    labels = {cell.grade_id for cell in notebook.cells if cell.grade_id}
    labels.update(_CHECK_CALL.findall(text))
    exercises = answer_names(assignment)
    known = {cell.grade_id for cell in assignment.cells}.union(*exercises.values())
    if not exercises:
        return float(bool(labels & known))
    code = [cell.source for cell in notebook.cells if cell.kind == "code"]
    defined = names_bound(each for source in code for each in split_statements(source))
    named = sum(bool(names & defined) for names in exercises.values())
    labelled = sum(
        cell.grade_id in labels and (not names or any(name in text for name in names))
        for cell, names in exercises.items()
    )
    if 2 * labelled > len(exercises) or (
        labels <= known and (labelled or 2 * named >= len(exercises))
    ):
        return (labelled + named) / (2 * len(exercises))
    return 0.0
