"""What an exercise declares, and the record of one call of an answer."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from .compare import difference

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Case = tuple[Any, ...]
Function = Callable[..., Any]


@dataclass(frozen=True)
class Trial:
    """One call of an answer. ``trial["X"]`` is the input named X, as it was before the call.

    ``is_right`` is about the result alone. ``problem`` is set for any failure: a wrong result,
    an ``error``, or an input that the call ``changed``.
    """

    inputs: dict[str, Any]
    expected: Any = None
    got: Any = None
    error: BaseException | None = None
    printed: str = ""
    changed: str | None = None
    is_right: bool = False
    problem: str | None = None

    def __getitem__(self, name: str) -> Any:
        return self.inputs[name]


@dataclass(frozen=True)
class Mistake:
    """A known way to go wrong, recognised by what the answer does.

    ``like`` is a function (or several) that makes the mistake: an answer matches when it gives
    the same wrong results. ``when`` instead looks for a symptom in a failed trial; it may assume
    any shape it likes, since an exception counts as "no", and may return None for "this trial
    cannot tell". ``message`` reaches feedback, so it holds no input and no solution.
    """

    id: str
    message: str
    like: Function | Sequence[Function] = ()
    when: Callable[[Trial], Any] | None = None


@dataclass(frozen=True, kw_only=True)
class Exercise:
    """The contract of one exercise.

    Attributes
    ----------
    name, hints
        The answer's Python name, and hints that each give away a little more.
    reference
        A right answer. Results are compared with its results, unless there is a ``judge``.
    inputs
        The names of the parameters, where there is no reference to read them from.
    examples
        Small inputs that a person can work by hand. Only the visible check uses them.
    cases
        Draws further inputs from a generator. Hidden tests call it with another seed.
    judge
        Looks at a trial and returns a sentence on what is wrong, or None.
    observe
        ``observe(answer, *case)`` stands in for one plain call, to repeat a random function, say.
        With a judge as well, the reference is not run and ``trial.expected`` is None.
    returns
        The names of the parts of a result that is a tuple.
    uses
        Earlier exercises that the answer may call. Right versions stand in for them.
    from_scratch
        Whether calling a library's clustering code fails the check.
    may_change
        The inputs that the answer may change in place.
    is_value
        The answer is a value rather than a function. It is judged as a function that returns it.
    picture
        ``picture(ax, trial, result)`` draws a result on two-feature data.
    praise
        A sentence to follow the success line.
    """

    name: str
    hints: Sequence[str]
    reference: Function | None = None
    inputs: Sequence[str] = ()
    examples: Sequence[Case] = ()
    cases: Callable[[np.random.Generator], Iterable[Case]] | None = None
    mistakes: Sequence[Mistake] = ()
    judge: Callable[[Trial], str | None] | None = None
    observe: Function | None = None
    returns: Sequence[str] = ()
    uses: Sequence[str] = ()
    from_scratch: bool = False
    may_change: Sequence[str] = ()
    is_value: bool = False
    tolerance: float = 1e-6
    picture: Callable[[Axes, Trial, Any], object] | None = None
    praise: str = ""

    def __post_init__(self) -> None:
        if self.reference is None and self.judge is None:
            raise ValueError(f"Exercise {self.name!r} needs a reference or a judge.")
        if not (self.examples or self.cases or self.is_value):
            raise ValueError(f"Exercise {self.name!r} needs examples or cases to try.")
        if self.reference is not None and not self.inputs:
            object.__setattr__(self, "inputs", tuple(inspect.signature(self.reference).parameters))

    def call(self, function: Function, case: Iterable[Any]) -> Any:
        """What ``function`` does on one case."""
        return self.observe(function, *case) if self.observe else function(*case)

    def difference(self, got: Any, expected: Any) -> str | None:
        """How two results differ, or None where they are the same in any allowed form."""
        return difference(got, expected, tolerance=self.tolerance, parts=self.returns)

    def find_problem(self, trial: Trial) -> str | None:
        """What is wrong with the result of a trial, or None."""
        if self.judge is None:
            problem = self.difference(trial.got, trial.expected)
            return "That is not the right value." if problem and self.is_value else problem
        return self.judge(trial)
