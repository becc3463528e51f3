"""Decide which statements to run, in what order, and when each answer is handed to its test."""

import builtins
import re
from collections.abc import Callable
from dataclasses import dataclass

from kmeans_lessons.grading.code.effects import CALLED, Effects
from kmeans_lessons.grading.code.flow import Flow, Line, Trace
from kmeans_lessons.grading.code.statements import Statement
from kmeans_lessons.grading.matching import Piece, defines
from kmeans_lessons.grading.template import Role, Slot, Template, Test

_MOST_VERSIONS = 3
_MOST_ROUNDS = 20
_CHECKER = re.compile(r"checks\.(lessons|registry)|find_exercise|all_exercises")

Uses = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Step:
    """A statement to run. It is trusted if it and all that it depends on are the lesson's own."""

    code: str
    binds: tuple[str, ...]
    uses: Uses
    is_trusted: bool


@dataclass(frozen=True)
class Handover:
    """The moment at which a test takes its answers. ``needs`` are the entries they depend on."""

    test: Test
    uses: Uses
    needs: tuple[int, ...]


Program = tuple[Step | Handover, ...]


@dataclass(frozen=True)
class Retry:
    """Another version of an answer, to try if the one in force at its test fails.

    A later version that passes is the learner's last word. An earlier copy of the answer's cell
    that passes leaves it unclear which was meant.
    """

    test: Test
    program: Program
    is_later: bool


@dataclass(frozen=True)
class Plan:
    """All that the runner needs. ``untouched`` names the exercises that were not attempted."""

    program: Program
    retries: tuple[Retry, ...]
    untouched: frozenset[str]
    doubts: tuple[str, ...]


def make_plan(template: Template, pieces: list[Piece], untouched: frozenset[str]) -> Plan:
    """Plan the run of a matched submission."""
    lines, natural = _lay_out(template, pieces)
    answers = {slot.grade_id: (slot, names) for slot, names in template.answer_names.items()}
    places: dict[Test, int] = {}
    retries = []
    for test in template.tests:
        places[test] = natural[test.slot]
        if test.exercise not in answers:
            continue
        slot, names = answers[test.exercise]
        ends = {line.cell: index + 1 for index, line in enumerate(lines)}
        cells = dict.fromkeys(line.cell for line in lines if defines(line.statement, names, slot))
        versions = [(ends[cell], pieces[cell]) for cell in cells if cell >= 0]
        before = [(end, piece) for end, piece in versions if end <= places[test]]
        after = versions[len(before) :]
        if after and not before:
            places[test] = after.pop(0)[0]
        later = [end for end, piece in after if not _is_an_answer(template, piece)]
        copies = [end for end, piece in before if piece.cell.grade_id == slot.grade_id]
        earlier = [end for end in copies if end != before[-1][0]] if len(copies) > 1 else []
        for end in [*reversed(later), *earlier][:_MOST_VERSIONS]:
            retries.append(Retry(test, _program(template, lines, {test: end}), end in later))
    program = _program(template, lines, places)
    return Plan(
        program, tuple(retries), untouched, _doubts([program, *(r.program for r in retries)])
    )


def _is_an_answer(template: Template, piece: Piece) -> bool:
    return piece.is_own and template.slots[piece.slot].role is Role.ANSWER


def _doubts(programs: list[Program]) -> tuple[str, ...]:
    steps = [step for program in programs for step in program if isinstance(step, Step)]
    if any(_CHECKER.search(step.code) for step in steps if not step.is_trusted):
        return ("an answer reaches into the checker, which holds the right answers",)
    return ()


def _lay_out(template: Template, pieces: list[Piece]) -> tuple[list[Line], dict[int, int]]:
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
            typed = [line for line in own if line.cell == cell and not line.is_given]
            lines += [line for line in typed if not is_stale(line)]
            natural[slot.index] = len(lines)
            own = [line for line in own if line.cell != cell]
            lines += [Line(each, -1 - slot.index, True) for each in slot.statements if _affected(each)]
        else:
            own = _restore(slot, own, cell)
        lines += [line for line in own if not is_stale(line)]
    return lines, natural


def _restore(slot: Slot, own: list[Line], cell: int) -> list[Line]:
    """Put back each statement of a lesson's cell that was deleted rather than rewritten."""
    places = {line.statement.key: index for index, line in enumerate(own)}
    new = [line.statement for line in own if line.statement.key not in slot.keys]
    rewritten = {name for each in new if each.form != "broken" for name in _affected(each)}
    missing: dict[int, list[Line]] = {}
    place = 0
    for statement in slot.statements:
        if statement.key in places:
            place = places[statement.key] + 1
            continue
        if slot.role is Role.ANSWER and cell >= 0:
            continue
        if cell < 0 or statement.form == "import" or not _affected(statement) & rewritten:
            missing.setdefault(place, []).append(Line(statement, cell, slot.role is Role.TEACHING))
    lines = missing.get(0, [])
    for index, line in enumerate(own, start=1):
        lines += [line, *missing.get(index, [])]
    return lines


def _affected(statement: Statement) -> set[str]:
    return statement.effects.binds | statement.effects.changes


def _stale_stubs(template: Template, pieces: list[Piece]) -> Callable[[Line], bool]:
    """A test for stubs that would overwrite a real answer given somewhere else."""
    statements = [each for piece in pieces for each in piece.statements]
    answered = [
        (slot, names)
        for slot, names in template.answer_names.items()
        if any(defines(each, names, slot) for each in statements)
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
                        s.key not in slot.keys and _affected(s) & names for s in neighbours
                    )
        return False

    return is_stale


def _program(template: Template, lines: list[Line], places: dict[Test, int]) -> Program:
    lines = list(lines)
    tests: dict[Line, Test] = {}
    for test, place in sorted(places.items(), key=lambda item: item[1])[::-1]:
        marker = Line(_taking(template, test), -1 - test.slot, True)
        tests[marker] = test
        lines.insert(place, marker)
    flow, traces = _settle(lines, tests)
    needed = sorted(set(traces).union(*(trace.lines for trace in traces.values())))
    numbers = {index: number for number, index in enumerate(needed)}
    program: list[Step | Handover] = []
    tainted: set[str] = set()
    for index in needed:
        line, uses = flow.lines[index], tuple(sorted(flow.uses[index]))
        effects = line.statement.effects
        if index in traces:
            needs = tuple(sorted(numbers[each] for each in traces[index].lines))
            program.append(Handover(tests[line], uses, needs))
            continue
        is_trusted = line.is_given and not effects.reads & tainted
        if is_trusted and not (effects.later and effects.later.reads & tainted):
            tainted -= effects.binds
        else:
            tainted |= _affected(line.statement)
        program.append(Step(line.statement.code, tuple(sorted(effects.binds)), uses, is_trusted))
    return tuple(program)


def _taking(template: Template, test: Test) -> Statement:
    """A stand-in statement that reads what a test takes, and calls those that are functions."""
    functions = {
        name
        for slot in template.answer_names
        for each in slot.statements
        if each.form == "function"
        for name in each.effects.binds
    }
    uses = {(name, CALLED) for name in test.takes if name in functions}
    return Statement("", "", test.grade_id, Effects(reads=set(test.takes), uses=uses), "other")


def _settle(lines: list[Line], tests: dict[Line, Test]) -> tuple[Flow, dict[int, Trace]]:
    """Trace each test. A name that is defined only further down is brought up to its reader."""
    brought: set[tuple[str, str]] = set()
    for _ in range(_MOST_ROUNDS):
        flow = Flow(tuple(lines))
        traces = {
            index: flow.trace(line.statement.effects.reads, index)
            for index, line in enumerate(lines)
            if line in tests
        }
        readers: dict[str, int] = {}
        for reader, name in sorted(pair for trace in traces.values() for pair in trace.unbound):
            if name not in vars(builtins) and (name, lines[reader].statement.key) not in brought:
                readers.setdefault(name, reader)
        size = len(lines)
        for name, reader in reversed(readers.items()):
            brought.add((name, flow.lines[reader].statement.key))
            lines[reader:reader] = [flow.lines[index] for index in flow.next_writers(name, reader)]
        if len(lines) == size:
            break
    return flow, traces
