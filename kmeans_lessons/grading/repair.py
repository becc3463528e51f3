"""Rebuild a submission on the instructor's notebook. Nothing is run here."""

import copy
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from kmeans_lessons.grading.code.statements import split_statements
from kmeans_lessons.grading.matching import Piece, match
from kmeans_lessons.grading.plan import Plan, make_plan
from kmeans_lessons.grading.reading import Submission, Unreadable
from kmeans_lessons.grading.template import Role, Slot, Template, digest
from kmeans_lessons.grading.written import find_written

if TYPE_CHECKING:
    from nbformat import NotebookNode

_CHECK_CALL = re.compile(r"""^check\(\s*["'](\w+)["']""", re.MULTILINE)


@dataclass(frozen=True)
class Answer:
    """What the learner wrote for one solution cell, or the stub if they wrote nothing."""

    text: str
    attempted: bool

    @property
    def fingerprint(self) -> str:
        """Changes with the text, but not with blank lines or spaces at line ends."""
        return digest(_lines(self.text))


@dataclass(frozen=True, eq=False)
class Rebuilt:
    """A submission in the lesson's shape. Any doubt means that a person must look at it."""

    template: Template = field(repr=False)
    answers: dict[str, Answer]
    repairs: tuple[str, ...]
    doubts: tuple[str, ...]
    pieces: list[Piece] = field(repr=False)

    @property
    def attempted(self) -> bool:
        """False for a blank copy of the lesson."""
        return any(answer.attempted for answer in self.answers.values())

    @cached_property
    def plan(self) -> Plan:
        untouched = frozenset(name for name, each in self.answers.items() if not each.attempted)
        return make_plan(self.template, self.pieces, untouched)

    @cached_property
    def fingerprint(self) -> str:
        """Of the learner's work alone: the answers, and all code but the lesson's own."""
        slots = self.template.slots
        code = []
        for piece in self.pieces:
            place = next((s for s in reversed(slots[: piece.slot + 1]) if s.is_code), None)
            given = place.keys if place and place.role is not Role.ANSWER else ()
            code += [(place and place.index, s.key) for s in piece.statements if s.key not in given]
        written = [slot for slot in slots if slot.role is Role.WRITTEN]
        return digest([code, [self.answers[str(slot.grade_id)].fingerprint for slot in written]])

    @cached_property
    def notebook(self) -> "NotebookNode":
        """The instructor's cells, hidden tests included, with the learner's work and no outputs."""
        import nbformat

        source = self.template.notebook
        metadata = {key: value for key, value in source["metadata"].items() if key != "widgets"}
        cells = list(self._cells())
        for number, cell in enumerate(cells):
            cell.setdefault("id", f"added-{number}")
            if cell["cell_type"] == "code":
                cell.update(outputs=[], execution_count=None)
        notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
        return nbformat.from_dict(copy.deepcopy(notebook))

    def _cells(self) -> Iterator[dict[str, Any]]:
        own = {piece.slot: piece for piece in self.pieces if piece.is_own}
        added: dict[int, list[dict[str, Any]]] = {}
        for extra in self.pieces:
            if not extra.is_own and extra.statements:
                added.setdefault(extra.slot, []).append(_code_cell(extra.source))
        yield from added.get(-1, [])
        for slot in self.template.slots:
            source, piece = self.template.shown(slot), own.get(slot.index)
            if slot.role is Role.WRITTEN:
                source = self.answers[str(slot.grade_id)].text
            elif piece and slot.role is Role.TEST:
                if typed := [s.text for s in piece.statements if s.key not in _known(slot)]:
                    yield _code_cell("\n".join(typed))
            elif piece and slot.is_code:
                source = piece.source
            yield {**slot.cell, "source": source}
            yield from added.get(slot.index, [])


def identify(submission: Submission, templates: Iterable[Template]) -> Template | None:
    """The lesson that a submission belongs to, judged by its content, or None."""
    scores = {template: _likeness(submission, template) for template in templates}
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and scores[best] else None


def rebuild(template: Template, submission: Submission) -> Rebuilt:
    """Find the answers in a submission. Raises ``Unreadable`` if it is not this lesson."""
    if not identify(submission, [template]):
        raise Unreadable(f"the file is not lesson {template.name}")
    pieces = match(template, submission)
    answers, moved = {}, []
    for slot in template.slots:
        if slot.role is Role.ANSWER:
            answer, sources = _code_answer(template, slot, pieces)
        elif slot.role is Role.WRITTEN:
            text, sources = find_written(template, slot, pieces, submission.is_script)
            answer = Answer(text or slot.source, bool(text))
        else:
            continue
        answers[str(slot.grade_id)] = answer
        if any(not piece.is_own or piece.slot != slot.index for piece in sources):
            moved.append(slot.grade_id)
    if submission.is_script:
        repairs, doubts = ["read the answers from a script"], _cut_short(template, pieces)
    else:
        repairs = list(_repairs(template, pieces, moved))
        doubts = _other_edition(template, pieces, answers)
    return Rebuilt(template, answers, tuple(repairs), doubts, pieces)


def _likeness(submission: Submission, template: Template) -> float:
    """The share of the lesson's exercises that the file holds, or 0 if that proves too little.

    Another lesson may define the same functions, so names alone count only in a file that has
    no exercises of its own.
    """
    text = "\n".join(cell.source for cell in submission.cells)
    ids = {cell.grade_id for cell in submission.cells if cell.grade_id}
    checked = set(_CHECK_CALL.findall(text))
    labelled = named = 0
    for slot, names in template.answer_names.items():
        pattern = "|".join(map(re.escape, names))
        is_named = bool(
            re.search(rf"^[ \t]*(def +({pattern})\b|({pattern})\b.*=)", text, re.MULTILINE)
        )
        named += is_named
        is_mentioned = not names or any(name in text for name in names)
        labelled += slot.grade_id in checked or (slot.grade_id in ids and is_mentioned)
    own = {slot.grade_id for slot in template.slots}.union(*template.answer_names.values())
    total = len(template.answer_names)
    if not total:
        return float(bool(ids & own))
    is_foreign = bool((ids | checked) - own)
    if 2 * labelled > total or (not is_foreign and (labelled or 2 * named >= total)):
        return (labelled + named) / (2 * total)
    return 0.0


def _code_answer(template: Template, slot: Slot, pieces: list[Piece]) -> tuple[Answer, list[Piece]]:
    def holds_work(piece: Piece) -> bool:
        if piece.is_own and piece.slot == slot.index:
            is_changed = {each.key for each in piece.statements} != slot.keys
            return is_changed and not all(each.is_placeholder for each in piece.statements)
        return template.is_answered(slot, piece.statements)

    found = list(filter(holds_work, pieces))
    # A later exercise may well reuse the name for a variable of its own.
    if any(piece.is_own and piece.slot == slot.index for piece in found):
        found = [piece for piece in found if not (piece.is_own and piece.slot > slot.index + 1)]
    text = "\n\n".join(dict.fromkeys(piece.source for piece in found))
    return Answer(text or slot.source, bool(found)), found


def _repairs(template: Template, pieces: list[Piece], moved: list[str | None]) -> Iterator[str]:
    own = {template.slots[piece.slot]: piece for piece in pieces if piece.is_own}
    graded = [slot for slot in template.slots if slot.role not in (Role.PROSE, Role.TEACHING)]
    counts = Counter(piece.cell.grade_id for piece in pieces if piece.cell.grade_id)
    found = [(slot, own[slot]) for slot in graded if slot in own]
    missing = [slot for slot in graded if slot not in own and slot.grade_id not in moved]
    lists = {
        "found neither a cell nor an answer for": [
            slot.grade_id for slot in missing if slot.role is not Role.TEST
        ],
        "put back the missing cell": [slot.grade_id for slot in missing if slot.role is Role.TEST],
        "found more than one copy of": [s.grade_id for s in graded if counts[s.grade_id or ""] > 1],
        "restored the cell type of": [
            slot.grade_id for slot, piece in found if piece.cell.kind != slot.cell["cell_type"]
        ],
        "used the lesson's own version of": [
            slot.grade_id
            for slot, piece in found
            if slot.role is Role.TEST
            and not slot.keys <= {each.key for each in piece.statements} <= _known(slot)
        ],
        "found work outside its cell for": moved,
    }
    yield from (f"{what} {', '.join(map(str, ids))}" for what, ids in lists.items() if ids)
    if any(piece.cell.grade_id != slot.grade_id for slot, piece in found):
        yield "matched cells that had lost their labels"
    if any(slot.role is Role.TEACHING and slot not in own for slot in template.slots):
        yield "put back missing teaching cells"
    numbers = [piece.number for slot, piece in own.items() if slot.is_code]
    if numbers != sorted(numbers):
        yield "put the cells back in order"


def _cut_short(template: Template, pieces: list[Piece]) -> tuple[str, ...]:
    """A script that stops early is still a script, so look for the lesson's last exercise."""
    reached = [template.slots[piece.slot] for piece in pieces if piece.is_own]
    has_tests = any(slot.role is Role.TEST for slot in reached)
    role = Role.TEST if has_tests else Role.ANSWER
    last = max((slot.index for slot in template.slots if slot.role is role), default=-1)
    if any(slot.is_code and slot.index >= last for slot in reached):
        return ()
    return ("the script ends before the lesson does, so it may have been cut short",)


def _other_edition(
    template: Template, pieces: list[Piece], answers: dict[str, Answer]
) -> tuple[str, ...]:
    """An exercise that was swapped for another after the release is no fault of the learner's."""
    own = {template.slots[piece.slot].grade_id for piece in pieces if piece.is_own}
    lacking = [name for name, answer in answers.items() if not (answer.attempted or name in own)]
    strange = {piece.cell.grade_id for piece in pieces if not piece.is_own} - {None}
    if lacking and strange - {slot.grade_id for slot in template.slots}:
        return (f"the file is another edition of the lesson, without {', '.join(lacking)}",)
    return ()


def _known(slot: Slot) -> set[str]:
    return {statement.key for statement in split_statements(slot.cell["source"])} | slot.keys


def _code_cell(source: str) -> dict[str, Any]:
    return {"cell_type": "code", "metadata": {}, "source": source}


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.split("\n") if line.strip()]
