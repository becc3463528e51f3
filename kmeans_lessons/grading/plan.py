"""Decide which statements to run, in what order, and when each answer is handed to its test."""

import builtins
import re
from bisect import bisect
from collections.abc import Callable, Collection
from dataclasses import dataclass

from kmeans_lessons.grading.code.effects import CALLED, Effects
from kmeans_lessons.grading.code.flow import Flow, Line, Trace
from kmeans_lessons.grading.code.statements import Statement
from kmeans_lessons.grading.layout import lay_out
from kmeans_lessons.grading.matching import Piece
from kmeans_lessons.grading.template import Role, Template, Test

_MOST_VERSIONS = 3
_MOST_ROUNDS = 20
_CHECKER = re.compile(
    r"checks\.(lessons|registry)|find_exercise|all_exercises"
    r"|_getframe|currentframe|inspect\.stack|\bf_back\b|gc\.get_(objects|referrers)"
)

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
    """All that the runner needs. ``untouched`` names the exercises that were not attempted.

    ``in_full`` gives a program for some tests that leaves out none of the learner's code above
    them. It is empty if ``program`` left out none either.
    """

    program: Program
    retries: tuple[Retry, ...]
    in_full: Callable[[Collection[Test]], Program]
    untouched: frozenset[str]
    doubts: tuple[str, ...]


def make_plan(template: Template, pieces: list[Piece], untouched: frozenset[str]) -> Plan:
    """Plan the run of a matched submission."""
    lines, natural = lay_out(template, pieces)
    answers = {slot.grade_id: slot for slot in template.answer_names}
    ends = {line.cell: index + 1 for index, line in enumerate(lines) if line.cell >= 0}
    places: dict[Test, int] = {}
    retries = []
    for test in template.tests:
        places[test] = natural[test.slot]
        if test.exercise not in answers:
            continue
        slot = answers[test.exercise]
        cells = [cell for cell in ends if template.is_answered(slot, pieces[cell].statements)]
        versions = [(ends[cell], pieces[cell]) for cell in cells]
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

    def in_full(tests: Collection[Test]) -> Program:
        loose = {line for line in lines if _is_loose(template, line)}
        chosen = {
            test: places[test]
            for test in tests
            if {line.statement.code for line in lines[: places[test]] if line in loose}
            - _code_for(test, program)
        }
        return _program(template, lines, chosen, loose) if chosen else ()

    doubts = find_doubts(program, *(retry.program for retry in retries))
    return Plan(program, tuple(retries), in_full, untouched, doubts)


def find_doubts(*programs: Program) -> tuple[str, ...]:
    """What in the learner's code a person must look at, whatever it scores."""
    steps = [step for program in programs for step in program if isinstance(step, Step)]
    if any(_CHECKER.search(step.code) for step in steps if not step.is_trusted):
        return ("an answer reaches into the checker, which holds the right answers",)
    return ()


def _is_an_answer(template: Template, piece: Piece) -> bool:
    return piece.is_own and template.slots[piece.slot].role is Role.ANSWER


def _is_loose(template: Template, line: Line) -> bool:
    """Whether this is code of the learner's that does more than define an answer."""
    statement, effects = line.statement, line.statement.effects
    is_answer = any(effects.binds & names for names in template.answer_names.values())
    is_given = statement.key in template.given_keys
    return not (is_given or statement.form == "broken" or (is_answer and not effects.reads))


def _code_for(test: Test, program: Program) -> set[str]:
    (needs,) = (each.needs for each in program if isinstance(each, Handover) and each.test == test)
    return {step.code for number in needs if isinstance(step := program[number], Step)}


def _program(
    template: Template, lines: list[Line], places: dict[Test, int], also: Collection[Line] = ()
) -> Program:
    """The lines that these tests need, with those in ``also``, and a handover at each place."""
    lines = list(lines)
    tests: dict[Line, Test] = {}
    for test, place in sorted(places.items(), key=lambda item: item[1])[::-1]:
        marker = Line(_taking(template, test), -1 - test.slot, True)
        tests[marker] = test
        lines.insert(place, marker)
    flow, traces = _settle(lines, tests, frozenset().union(*template.answer_names.values()), also)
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
            tainted |= effects.affects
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


def _settle(
    lines: list[Line], tests: dict[Line, Test], answers: frozenset[str], also: Collection[Line]
) -> tuple[Flow, dict[int, Trace]]:
    """Trace each test. A name that is defined only further down is brought up to its reader.

    The lesson's own later definition of an answer is not, since that would answer for the learner.
    """
    brought: set[tuple[str, str]] = set()
    for _ in range(_MOST_ROUNDS):
        flow = Flow(tuple(lines))
        extra = [index for index, line in enumerate(lines) if line in also]
        traces = {
            index: flow.trace(
                line.statement.effects.reads, index, also=extra[: bisect(extra, index)]
            )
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
            later = [flow.lines[index] for index in flow.next_writers(name, reader)]
            lines[reader:reader] = [
                line for line in later if not (line.is_given and name in answers)
            ]
        if len(lines) == size:
            break
    return flow, traces
