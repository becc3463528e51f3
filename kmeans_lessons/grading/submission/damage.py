"""What has become of the lesson's own cells in a learner's notebook. Nothing is run here."""

import ast
import builtins
from collections.abc import Iterator

from kmeans_lessons.course.assignment import LessonCell, Role
from kmeans_lessons.course.statements import names_bound, names_read, split_statements
from kmeans_lessons.course.work import cell_fingerprint
from kmeans_lessons.grading.submission.answers import Submission
from kmeans_lessons.grading.submission.matching import Matched, answer_names, lesson_statements

_NAMED = 3


def find_damage(submission: Submission) -> Iterator[str]:
    """What surely keeps a notebook from working as the lesson does, each in a few words."""
    if submission.is_script:
        return
    if lost := _lost(submission):
        yield f"it has lost the lesson's cell{'s' * (len(lost) > 1)} {name_cells(lost)}"
    elif names := _used_too_early(submission):
        yield f"it uses {', '.join(sorted(names))} with no definition above"
    for number, each in enumerate(submission.cells, start=1):
        is_answer = each.original and each.original.role is Role.ANSWER
        if each.cell.kind == "code" and each.own and not is_answer and not _is_python(each):
            yield f"its cell {number} is not valid Python"


def is_changed(submission: Submission) -> bool:
    """Whether the lesson's code was edited or moved, so that only a run shows if it works."""
    code = [each for each in submission.cells if each.original and each.original.is_code]
    edited = [e for e in code if e.original and e.original.role is not Role.ANSWER and e.is_edited]
    return not submission.is_script and (bool(edited) or submission.is_reordered)


def name_cells(cells: list[LessonCell]) -> str:
    """A few cells by their first lines, and how many more there are."""
    lines = [cell.grade_id or cell.source.strip().partition("\n")[0] for cell in cells[:_NAMED]]
    names = ", ".join(f"`{line[:40]}{'…' * (len(line) > 40)}`" for line in lines)
    return f"{names} and {len(cells) - _NAMED} more" if len(cells) > _NAMED else names


def _lost(submission: Submission) -> list[LessonCell]:
    """The code cells and answer boxes that the file began with, and that are gone or now text."""
    began_with = submission.edition.cells
    code = [each for each in submission.cells if each.cell.kind == "code" and each.statements]
    held = {each.original for each in submission.cells if each in code or _is_answer_box(each)}
    texts = {cell_fingerprint(each.cell.kind, each.cell.source) for each in submission.cells}
    keys = {statement.key for each in code for statement in each.statements}
    return [
        cell
        for cell in submission.assignment.cells
        if cell.role is not Role.PROSE
        and (cell.id in began_with or not began_with)
        and cell not in held
        and began_with.get(cell.id) not in texts
        and not _is_elsewhere(submission, cell, keys)
    ]


def _is_answer_box(each: Matched) -> bool:
    return bool(each.original and each.original.role is Role.WRITTEN)


def _is_elsewhere(submission: Submission, cell: LessonCell, keys: set[str]) -> bool:
    """Whether other cells do this one's work, as after a merge."""
    if cell.role is Role.WRITTEN:
        return submission.answers[cell.grade_id].attempted
    if cell.role is Role.ANSWER:
        names = answer_names(submission.assignment)[cell]
        code = [each for each in submission.cells if each.cell.kind == "code"]
        return any(names & names_bound(each.own) for each in code)
    return all(statement.key in keys for statement in split_statements(cell.source))


def _used_too_early(submission: Submission) -> set[str]:
    """The lesson's variables that its own cells read while they are still undefined."""
    undefined = names_bound(lesson_statements(submission.assignment, Role.TEACHING))
    found = set()
    for each in submission.cells:
        undefined -= names_bound(each.statements)
        if each.original and each.original.role is not Role.ANSWER:
            run_at_once = [s for s in each.statements if s.node and not s.is_definition]
            found |= names_read(run_at_once) & undefined
    return found - set(vars(builtins))


def _is_python(each: Matched) -> bool:
    """Whether IPython could run the cell, magics and all."""
    if all(statement.node for statement in each.statements):
        return True
    from IPython.core.inputtransformer2 import TransformerManager

    try:
        ast.parse(TransformerManager().transform_cell(each.code))
    except SyntaxError:
        return False
    return True
