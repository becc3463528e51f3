"""Lay a matched submission out as one list of statements, in the order in which they would run."""

from collections.abc import Callable
from itertools import takewhile

from kmeans_lessons.grading.code.flow import Line
from kmeans_lessons.grading.matching import Piece
from kmeans_lessons.grading.template import Role, Slot, Template


def lay_out(template: Template, pieces: list[Piece]) -> tuple[list[Line], dict[int, int]]:
    """The learner's statements with the lesson's missing ones put back, and where tests fall.

    A line's ``cell`` is the index of its piece, or negative for a cell that was put back.
    """
    by_slot: dict[int, list[Line]] = {}
    owners = {piece.slot: index for index, piece in enumerate(pieces) if piece.is_own}
    for index, piece in enumerate(pieces):
        slot = template.slots[piece.slot] if piece.slot >= 0 else None
        given = slot.keys if slot and slot.role is not Role.ANSWER else frozenset()
        own = [Line(each, index, each.key in given) for each in piece.statements]
        by_slot.setdefault(piece.slot, []).extend(own)
    is_stale = _stale_stubs(template, pieces)
    lines = [line for line in by_slot.get(-1, []) if not is_stale(line)]
    natural = {}
    for slot in template.slots:
        own = by_slot.get(slot.index, [])
        cell = owners.get(slot.index, -1 - slot.index)
        if slot.role is Role.TEST:
            in_cell = [line for line in own if line.cell == cell]
            typed = list(takewhile(lambda line: not line.is_given, in_cell))
            lines += [line for line in typed if not is_stale(line)]
            natural[slot.index] = len(lines)
            own = [line for line in own[len(typed) :] if not line.is_given]
            lines += [
                Line(each, -1 - slot.index, True)
                for each in slot.statements
                if each.effects.affects
            ]
        else:
            own = _restore(slot, own, cell)
        lines += [line for line in own if not is_stale(line)]
    return lines, natural


def _restore(slot: Slot, own: list[Line], cell: int) -> list[Line]:
    """Put back each statement of a lesson's cell that was deleted rather than rewritten."""
    places = {line.statement.key: index for index, line in enumerate(own)}
    new = [line.statement for line in own if line.statement.key not in slot.keys]
    rewritten = {name for each in new if each.form != "broken" for name in each.effects.affects}
    missing: dict[int, list[Line]] = {}
    place = 0
    for statement in slot.statements:
        if statement.key in places:
            place = places[statement.key] + 1
            continue
        if slot.role is Role.ANSWER and cell >= 0:
            continue
        if cell < 0 or statement.form == "import" or not statement.effects.affects & rewritten:
            missing.setdefault(place, []).append(Line(statement, cell, slot.role is Role.TEACHING))
    lines = missing.get(0, [])
    for index, line in enumerate(own, start=1):
        lines += [line, *missing.get(index, [])]
    return lines


def _stale_stubs(template: Template, pieces: list[Piece]) -> Callable[[Line], bool]:
    """A test for stubs that would overwrite a real answer given somewhere else."""
    statements = [each for piece in pieces for each in piece.statements]
    answered = [
        (slot, names)
        for slot, names in template.answer_names.items()
        if template.is_answered(slot, statements)
    ]

    def is_stale(line: Line) -> bool:
        statement = line.statement
        neighbours = pieces[line.cell].statements if line.cell >= 0 else ()
        for slot, names in answered:
            if statement.effects.binds & names and not line.is_given:
                if statement.is_placeholder:
                    return True
                if statement.key in slot.keys:
                    return not any(
                        s.key not in slot.keys and s.effects.affects & names for s in neighbours
                    )
        return False

    return is_stale
