"""Match a submission's cells to the lesson's, and put them in the lesson's order.

A cell is matched by ``grade_id``, then by cell id, then by its text; prose that was reworded since
its release, by most of its words. What is still unmatched is looked for statement by statement,
which copes with merged cells and with scripts.
"""

import re
from collections import Counter
from dataclasses import dataclass

from kmeans_lessons.grading.code.statements import Statement, split_statements
from kmeans_lessons.grading.reading import Cell, Submission, Unreadable
from kmeans_lessons.grading.template import Role, Slot, Template

_FENCED = re.compile(r"^```.*\n((?s:.*?))^```", re.MULTILINE)

MAX_STATEMENTS = 2_000
_LONGEST_RETYPED = 20_000

Position = tuple[int, int]  # A cell of the submission, and a statement of that cell.


@dataclass(frozen=True, eq=False)
class Piece:
    """A submitted cell, or part of one.

    It is the learner's version of cell ``slot`` of the lesson if ``is_own``, and otherwise an
    added cell that comes after it. ``number`` is its place in the file.
    """

    cell: Cell
    source: str
    statements: tuple[Statement, ...]
    slot: int
    is_own: bool
    number: int


def match(template: Template, submission: Submission) -> list[Piece]:
    """Every cell of the submission, as pieces in the order in which they should run."""
    cells = submission.cells
    anchors = _anchor_cells(template, cells)
    if not submission.is_script:
        anchors |= _anchor_reworded(template, cells, anchors)
    code = _read_code(template, cells, anchors)
    if sum(map(len, code)) > MAX_STATEMENTS:
        raise Unreadable(f"the file holds more than {MAX_STATEMENTS:,} top-level statements")
    claims = _claim_statements(template, code, anchors)
    pieces: list[Piece] = []
    slot = -1
    for number, cell in enumerate(cells):
        statements = code[number]
        starts = claims.get(number, {})
        if number in anchors:
            starts = {**starts, 0: anchors[number]}
        cuts = sorted(starts) or [0]
        for cut, end in zip(cuts, [*cuts[1:], len(statements)], strict=True):
            part = statements[0 if cut == cuts[0] else cut : end]
            whole = len(cuts) == 1
            source = cell.source if whole else "\n".join(s.text for s in part if s.text).strip("\n")
            slot = starts.get(cut, slot)
            pieces.append(Piece(cell, source, part, slot, cut in starts, len(pieces)))
    return sorted(pieces, key=lambda piece: (piece.slot, not piece.is_own))


def _anchor_cells(template: Template, cells: tuple[Cell, ...]) -> dict[int, int]:
    """The lesson's cell for each submitted cell that is plainly one. Copies stay unmatched."""
    anchors: dict[int, int] = {}
    ways = (
        lambda cell: cell.id and cell.grade_id and (cell.id, cell.grade_id),
        lambda cell: cell.grade_id,
        lambda cell: cell.id,
        lambda cell: " ".join(cell.source.split()),
    )
    given = [Cell("", s.source, s.cell.get("id"), s.grade_id) for s in template.slots]
    for way in ways:
        taken = set(anchors.values())
        free: dict[object, list[int]] = {}
        for index, cell in enumerate(given):
            if index not in taken and way(cell):
                free.setdefault(way(cell), []).append(index)
        for number, cell in enumerate(cells):
            if number not in anchors and (indices := free.get(way(cell))):
                anchors[number] = indices.pop(0)
    return anchors


def _anchor_reworded(
    template: Template, cells: tuple[Cell, ...], anchors: dict[int, int]
) -> dict[int, int]:
    """Match the prose of another edition of the lesson, lest it pass for the learner's own."""
    taken = set(anchors.values())
    free = {
        slot.index: set(slot.source.split())
        for slot in template.slots
        if slot.role is Role.PROSE and slot.index not in taken
    }
    found = {}
    for number, cell in enumerate(cells):
        if free and number not in anchors and cell.kind == "markdown" and not cell.grade_id:
            words = set(cell.source.split())
            share, index = max(
                (len(words & each) / max(len(words), len(each), 1), index)
                for index, each in free.items()
            )
            if share > 0.5:
                found[number] = index
                del free[index]
    return found


def _read_code(
    template: Template, cells: tuple[Cell, ...], anchors: dict[int, int]
) -> list[tuple[Statement, ...]]:
    """Each cell's statements, including those of code that was turned into text.

    Making a cell text is also how people switch off an old attempt. So text that defines an
    answer counts only if no code cell does.
    """
    slots = {number: template.slots[index] for number, index in anchors.items()}
    written = {slot.grade_id for slot in template.slots if slot.role is Role.WRITTEN}
    code = [
        split_statements(cell.source)
        if cell.kind == "code" and cell.grade_id not in written
        else ()
        for cell in cells
    ]

    def answered(statements: tuple[Statement, ...]) -> set[Slot]:
        return {slot for slot in template.answer_names if template.is_answered(slot, statements)}

    in_code = set().union(*map(answered, code))
    names = "|".join(re.escape(name) for each in template.answer_names.values() for name in each)
    looks_like_answer = re.compile(rf"^(def +({names})\b|({names}) *=)", re.MULTILINE)
    for number, cell in enumerate(cells):
        slot = slots.get(number)
        if cell.kind == "code" or (slot and not slot.is_code) or cell.grade_id in written:
            continue
        if len(cell.source) < _LONGEST_RETYPED and (slot or looks_like_answer.search(cell.source)):
            statements = split_statements("\n".join(_FENCED.findall(cell.source)) or cell.source)
            if not answered(statements) & in_code:
                code[number] = statements
    return code


def _claim_statements(
    template: Template, code: list[tuple[Statement, ...]], anchors: dict[int, int]
) -> dict[int, dict[int, int]]:
    """For each submitted cell, the statements at which an unmatched cell of the lesson starts."""
    found: dict[int, Position] = {slot: (number, 0) for number, slot in anchors.items()}
    statements = {(n, i): each for n, cell in enumerate(code) for i, each in enumerate(cell)}
    counts = Counter(key for slot in template.slots for key in slot.keys)

    def candidates(slot: Slot) -> list[tuple[Position, Statement]]:
        # Merged cells keep the first one's id, so a matched cell can hold only later ones.
        used = set(found.values())
        return [
            (position, statement)
            for position, statement in statements.items()
            if position not in used and anchors.get(position[0], -1) < slot.index
        ]

    for slot in template.slots:
        if slot.index not in found and slot.role in (Role.TEACHING, Role.TEST):
            keys = {key for key in slot.keys if counts[key] == 1}
            if places := [place for place, each in candidates(slot) if each.key in keys]:
                found[slot.index] = places[0]
    for slot, names in template.answer_names.items():
        if slot.index in found:
            continue
        if places := [place for place, each in candidates(slot) if each.effects.binds & names]:
            following = min((index for index in found if index > slot.index), default=None)
            in_place = [p for p in places if following is None or p < found[following]]
            cell = (in_place or places)[-1][0]
            found[slot.index] = next(place for place in places if place[0] == cell)

    claims: dict[int, dict[int, int]] = {}
    for index, (number, statement) in found.items():
        claims.setdefault(number, {})[statement] = index
    return claims
