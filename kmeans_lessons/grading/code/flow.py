"""Which earlier statements a statement needs.

Only those are run. So plots and widgets cost nothing, and a learner's stray ``exit()``, endless
loop or patch of the checker does no harm unless an answer depends on it. Syntax cannot show
every change made in place, so an answer that fails is also tried with all the learner's code.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from .effects import Effects
from .statements import Statement


@dataclass(frozen=True, eq=False)
class Line:
    """A statement in its place. ``cell`` numbers its cell; ``is_given`` marks the lesson's own."""

    statement: Statement
    cell: int
    is_given: bool


@dataclass
class Trace:
    """The lines that some names depend on, and each name that nothing binds before its reader."""

    lines: set[int] = field(default_factory=set)
    unbound: set[tuple[int, str]] = field(default_factory=set)


class Flow:
    """The lines of a notebook in running order, indexed by the names that they affect."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.lines = lines
        self.uses: list[set[tuple[str, str]]] = []
        self._writers: dict[str, list[int]] = defaultdict(list)
        self._always: list[int] = []
        self._functions: dict[str, Effects] = {}
        self._views: dict[str, set[str]] = {}
        self._modules: set[str] = set()
        self._generators: set[str] = set()
        for index, line in enumerate(lines):
            self._add(index, line.statement)

    def _add(self, index: int, statement: Statement) -> None:
        own = statement.effects
        whole = self._with_calls(own)
        self.uses.append(whole.uses)
        if not statement.code:  # A stand-in, which only reads.
            return
        changes = whole.changes | (whole.reads & self._generators)
        if whole.changes_arguments:
            changes |= {name for name in own.reads if name.isidentifier()} - self._functions.keys()
        changes |= self._sharing(changes)
        for name in own.binds - own.reads if statement.form == "assignment" else ():
            self._views.pop(name, set()).discard(name)
        for pair in own.views:
            group = self._sharing(pair)
            self._views.update(dict.fromkeys(group, group))
        for name in own.binds | (self._sharing(changes) - self._modules):
            self._writers[name].append(index)
        if whole.reaches_anything:
            self._always.append(index)

        self._modules -= own.binds
        self._generators -= own.binds
        if statement.form == "import":
            self._modules |= own.binds
        elif whole.makes_generator:
            self._generators |= own.binds
        for name in own.binds:
            self._functions.pop(name, None)
            if own.later:
                self._functions[name] = own.later

    def _sharing(self, names: Collection[str]) -> set[str]:
        """These names, and all others that may refer to the same data."""
        return set(names).union(*(self._views.get(name, ()) for name in names))

    def _with_calls(self, own: Effects) -> Effects:
        """A statement's effects, with those of the notebook's functions that it may call."""
        whole = Effects()
        whole.absorb(own, set())
        whole.changes = set(own.changes)
        seen: set[str] = set()
        while new := (whole.reads & self._functions.keys()) - seen:
            seen |= new
            for name in new:
                whole.absorb(self._functions[name], set())
        return whole

    def history(self, name: str, before: int) -> Iterator[int]:
        """The lines that give a name the value it has before a line, latest first.

        A learner's binding may fail and leave the older value, so only a given one ends the search.
        """
        writers = self._writers.get(name, [])
        for position in reversed(range(bisect_left(writers, before))):
            line = self.lines[writers[position]]
            yield writers[position]
            is_plain = line.statement.form in ("assignment", "function")
            if line.is_given and is_plain and name in line.statement.effects.binds:
                return

    def next_writers(self, name: str, after: int) -> list[int]:
        """The lines that affect a name in the first later cell that binds it."""
        later = [index for index in self._writers.get(name, []) if index > after]
        for index in later:
            line = self.lines[index]
            if name in line.statement.effects.binds and line.cell != self.lines[after].cell:
                return [each for each in later if self.lines[each].cell == line.cell]
        return []

    def trace(
        self,
        names: Iterable[str],
        at: int,
        skip: Callable[[str, int], bool] | None = None,
        also: Iterable[int] = (),
    ) -> Trace:
        """All that must run before line ``at`` for these names to have their values there.

        With ``skip``, answers run elsewhere: ``skip(name, line)`` picks out the names they give.
        The lines in ``also`` run in any case.
        """
        trace = Trace()
        waiting = [(name, at, True) for name in names]
        asked: set[tuple[str, int, bool]] = set()
        followed: set[tuple[str, int]] = set()

        def include(index: int, reader: int) -> None:
            effects = self.lines[index].statement.effects
            if index not in trace.lines:
                trace.lines.add(index)
                waiting.extend((name, index, name not in effects.binds) for name in effects.reads)
            for name in effects.later.reads if effects.later else ():
                # A function looks its globals up when it is called, which may be at either line.
                waiting.extend([(name, at, True), (name, reader, reader != index)])

        for index in self._always[: bisect_left(self._always, at)]:
            if skip is None or self.lines[index].is_given:
                include(index, at)
        for index in also:
            include(index, at)
        while waiting:
            name, reader, is_required = question = waiting.pop()
            if question in asked or (skip and skip(name, reader)):
                continue
            asked.add(question)
            if is_required and next(self.history(name, reader), None) is None:
                trace.unbound.add((reader, name))
            for index in self.history(name, reader):
                include(index, reader if is_required else index)
                if (name, index) in followed:
                    break
                followed.add((name, index))
        return trace
