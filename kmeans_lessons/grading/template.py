"""A lesson as the grader sees it: its cells without the model answers, and its tests."""

import builtins
import hashlib
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import Any

from kmeans_lessons.grading.code.effects import Effects
from kmeans_lessons.grading.code.flow import Flow, Line
from kmeans_lessons.grading.code.statements import Statement, split_statements

CODE_STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
TEXT_STUB = "YOUR ANSWER HERE"


def _region(name: str) -> re.Pattern[str]:
    """nbgrader's rule: from a line that holds BEGIN and the name to one that holds END."""
    return re.compile(rf"^([ \t]*).*BEGIN {name}(?s:.*?)END {name}.*", re.MULTILINE)


_SOLUTION, _HIDDEN, _MARK_SCHEME = map(_region, ["SOLUTION", "HIDDEN TESTS", "MARK SCHEME"])


class Role(Enum):
    """What a cell of a lesson is for."""

    PROSE = auto()
    TEACHING = auto()
    ANSWER = auto()
    WRITTEN = auto()
    TEST = auto()


@dataclass(frozen=True, eq=False)
class Slot:
    """A cell of the lesson. ``source`` is the text that the learner was given."""

    index: int
    role: Role
    source: str
    grade_id: str | None
    cell: Mapping[str, Any]

    @property
    def is_code(self) -> bool:
        return self.role not in (Role.PROSE, Role.WRITTEN)

    @cached_property
    def statements(self) -> tuple[Statement, ...]:
        return split_statements(self.source) if self.is_code else ()

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(statement.key for statement in self.statements)


@dataclass(frozen=True)
class Part:
    """The visible or the hidden part of a test, with the lesson's statements that it needs."""

    setup: tuple[str, ...]
    code: str


@dataclass(frozen=True)
class Test:
    """A graded cell. ``takes`` are the names whose values come from the learner's code."""

    __test__ = False

    grade_id: str
    points: float
    exercise: str
    slot: int
    takes: tuple[str, ...]
    visible: Part
    hidden: Part | None


class Template:
    """A lesson, from solutions/ or as released. Each view is worked out on first use."""

    def __init__(self, name: str, notebook: Mapping[str, Any]) -> None:
        self.name = name
        self.notebook = notebook

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        return tuple(_slot(index, cell) for index, cell in enumerate(self.notebook["cells"]))

    @cached_property
    def tests(self) -> tuple[Test, ...]:
        return tuple(self._test(slot) for slot in self.slots if slot.role is Role.TEST)

    @cached_property
    def answer_names(self) -> dict[Slot, frozenset[str]]:
        """The names that each code answer must define: its ``grade_id``, or what tests take."""
        names = {}
        for slot in self.slots:
            if slot.role is Role.ANSWER:
                bound = _bound(split_statements(slot.cell["source"]))
                own = {n for t in self.tests if t.exercise == slot.grade_id for n in t.takes}
                if slot.grade_id in bound | own:
                    names[slot] = frozenset({str(slot.grade_id)})
                else:
                    taken = {name for test in self.tests for name in test.takes}
                    names[slot] = frozenset(bound & taken or own)
        return names

    @cached_property
    def fingerprint(self) -> str:
        """Changes with any code, test, points or graded cell, but not with prose or outputs."""
        return digest(
            [
                (slot.grade_id, _marks(slot.cell).get("points"), self.shown(slot))
                for slot in self.slots
                if slot.role is not Role.PROSE
            ]
        )

    def is_answered(self, slot: Slot, statements: Iterable[Statement]) -> bool:
        """Whether any of these defines an answer, and is no stub, reuse or code of the lesson's."""
        for each in statements:
            reused = each.effects.reads if each.form == "assignment" else set()
            is_given = each.is_placeholder or each.key in self.given_keys
            if (each.effects.binds & self.answer_names[slot]) - reused and not is_given:
                return True
        return False

    @cached_property
    def given_keys(self) -> frozenset[str]:
        """The key of every statement that the learner was given, stubs included."""
        return frozenset().union(*(slot.keys for slot in self.slots))

    @staticmethod
    def shown(slot: Slot) -> str:
        """A cell's text in a graded notebook, where nbgrader puts the hidden tests back."""
        return slot.cell["source"] if slot.role is Role.TEST else slot.source

    def _test(self, slot: Slot) -> Test:
        source = slot.cell["source"]
        takes: set[str] = set()
        visible = self._part(slot, slot.source, takes, with_hidden=False)
        hidden = None
        if regions := [match[0] for match in _HIDDEN.finditer(source)]:
            # The visible part runs again only if the hidden one may lean on it.
            stands_alone = not any(s.effects.affects for s in slot.statements) and not any(
                region[0].isspace() for region in regions
            )
            code = "\n".join(regions) if stands_alone else source
            hidden = self._part(slot, code, takes, with_hidden=True)
        answers = [each for each in self.slots[: slot.index] if each.role is Role.ANSWER]
        return Test(
            grade_id=str(slot.grade_id),
            points=float(_marks(slot.cell).get("points", 0)),
            exercise=str((answers[-1] if answers else slot).grade_id),
            slot=slot.index,
            takes=tuple(sorted(takes)),
            visible=visible,
            hidden=hidden,
        )

    def _part(self, slot: Slot, code: str, takes: set[str], with_hidden: bool) -> Part:
        """Find what this code needs from the lesson, and add to ``takes`` what answers give it."""
        flow = self._whole_flow if with_hidden else self._visible_flow
        at = sum(line.cell < slot.index for line in flow.lines)
        statements = split_statements(code)
        wanted = Effects()
        for statement in statements:
            wanted.absorb(statement.effects, set())

        def is_answer(name: str, reader: int) -> bool:
            history = [flow.lines[index] for index in flow.history(name, reader)]
            found = any(not line.is_given for line in history)
            if found and not any(
                line.is_given and line.statement.form == "import" for line in history
            ):
                takes.add(name)
            return name in takes

        trace = flow.trace(wanted.reads | wanted.deferred().reads, at, skip=is_answer)
        if self._is_released:
            unbound = {name for _, name in trace.unbound if name.isidentifier()}
            takes |= unbound - _bound(statements) - vars(builtins).keys()
        needed = [flow.lines[index] for index in sorted(trace.lines)]
        setup = tuple(line.statement.code for line in needed if line.is_given)
        return Part(setup, "\n".join(statement.code for statement in statements))

    @cached_property
    def _is_released(self) -> bool:
        """In a learner's copy, a stub need not mention the name that it is to define."""
        return all(s.source == s.cell["source"] for s in self.slots if s.role is Role.ANSWER)

    @cached_property
    def _visible_flow(self) -> Flow:
        return self._flow(with_hidden=False)

    @cached_property
    def _whole_flow(self) -> Flow:
        return self._flow(with_hidden=True)

    def _flow(self, with_hidden: bool) -> Flow:
        """The instructor's own code. Model answers show which names answers give, and never run."""
        lines = []
        for slot in self.slots:
            if slot.is_code:
                is_answer = slot.role is Role.ANSWER
                source = slot.cell["source"] if is_answer or with_hidden else slot.source
                lines += [
                    Line(each, slot.index, not is_answer) for each in split_statements(source)
                ]
        return Flow(lines)


def digest(value: object) -> str:
    """A fingerprint of nested lists and tuples of plain values."""
    return hashlib.sha256(repr(value).encode()).hexdigest()


def _bound(statements: tuple[Statement, ...]) -> set[str]:
    return {name for statement in statements for name in statement.effects.binds}


def _marks(cell: Mapping[str, Any]) -> Mapping[str, Any]:
    return cell["metadata"].get("nbgrader", {})


def _slot(index: int, cell: Mapping[str, Any]) -> Slot:
    marks, is_code = _marks(cell), cell["cell_type"] == "code"
    source = _MARK_SCHEME.sub("", cell["source"])
    if marks.get("solution"):
        role = Role.ANSWER if is_code else Role.WRITTEN
        source = _stub(source, CODE_STUB if is_code else TEXT_STUB, "checksum" in marks)
    elif is_code and marks.get("grade"):
        role, source = Role.TEST, _HIDDEN.sub("", source).rstrip()
    else:
        role = Role.TEACHING if is_code else Role.PROSE
    return Slot(index, role, source, marks.get("grade_id"), cell)


def _stub(source: str, stub: str, is_released: bool) -> str:
    """Replace each solution region or, as nbgrader does where there is none, the whole cell."""
    cleared, count = _SOLUTION.subn(
        lambda match: "\n".join(match[1] + line for line in stub.split("\n")), source
    )
    return cleared if count or is_released else stub
