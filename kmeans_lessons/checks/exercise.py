"""What an exercise declares, and the record of one call of an answer."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from .compare import difference
from .shapes import Shape, shapes_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Case = tuple[Any, ...]
Function = Callable[..., Any]
_Decorated = TypeVar("_Decorated", bound=Function)


class Violation(Exception):
    """Raised by ``observe`` where an answer's way of working breaks the text. It says how."""


@dataclass(frozen=True)
class Trial:
    """One call of an answer. ``trial["X"]`` is the input named X, as it was before the call.

    ``is_right`` is about the result alone. ``problem`` is set for any failure: a wrong result,
    an ``error``, or an input that the call ``changed``. ``with_own`` says that the learner's own
    earlier answers were called, and no stand-ins.
    """

    inputs: dict[str, Any]
    expected: Any = None
    got: Any = None
    error: BaseException | None = None
    printed: str = ""
    changed: str | None = None
    is_right: bool = False
    problem: str | None = None
    with_own: bool = False

    def __getitem__(self, name: str) -> Any:
        return self.inputs[name]


@dataclass(frozen=True)
class Mistake:
    """A known way to go wrong, recognised by what the answer does.

    ``Exercise.mistake`` makes one with an imitation (``like``), and ``Exercise.symptom`` one with a
    test of a failed trial (``when``). Different bugs behave alike, so ``message`` states what is
    true of the results, and offers a cause only as a question. It reaches feedback, so it holds
    no input and no solution.
    """

    id: str
    message: str
    like: Function | Sequence[Function] = ()
    when: Callable[[Trial], Any] | None = None

    def imitate(self, trial: Trial) -> Iterator[Any]:
        """The result of each way of making this mistake, on the inputs of a trial."""
        for imitation in [self.like] if callable(self.like) else self.like:
            result = imitation(*deepcopy(trial.inputs).values())
            yield from result if inspect.isgeneratorfunction(imitation) else [result]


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
    valid
        Whether the exercise's text allows these inputs, and leaves no doubt about the result.
        With it, a failing input is shrunk to one that can be worked by hand.
    shapes
        The axes of inputs that have no standard name, as ``shapes.py`` describes.
    judge
        Looks at a trial and returns a sentence on what is wrong, or None.
    observe
        ``observe(answer, *case)`` stands in for one plain call, to repeat a random function, say.
        With a judge as well, the reference is not run and ``trial.expected`` is None. Imitations
        are called plainly.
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
    options
        The letters of a concept question.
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
    valid: Function | None = None
    shapes: Mapping[str, str | None] = field(default_factory=dict)
    mistakes: list[Mistake] = field(default_factory=list)
    judge: Callable[[Trial], str | None] | None = None
    observe: Function | None = None
    returns: Sequence[str] = ()
    uses: Sequence[str] = ()
    from_scratch: bool = False
    may_change: Sequence[str] = ()
    is_value: bool = False
    options: Sequence[str] = ()
    tolerance: float = 1e-6
    picture: Callable[[Axes, Trial, Any], object] | None = None
    praise: str = ""
    traits: dict[str, Function] = field(default_factory=dict, init=False)
    axes: Mapping[str, Shape] = field(init=False)

    def __post_init__(self) -> None:
        if self.reference is None and self.judge is None:
            raise ValueError(f"Exercise {self.name!r} needs a reference or a judge.")
        if not (self.examples or self.cases or self.is_value):
            raise ValueError(f"Exercise {self.name!r} needs examples or cases to try.")
        if self.reference is not None and not self.inputs:
            object.__setattr__(self, "inputs", tuple(inspect.signature(self.reference).parameters))
        object.__setattr__(self, "mistakes", list(self.mistakes))
        object.__setattr__(self, "axes", shapes_of(self.inputs, self.shapes))

    def mistake(self, imitation: _Decorated) -> _Decorated:
        """Declare a function that makes a mistake. Its docstring is what the learner reads.

        Where the mistake has several forms, it yields the result of each.
        """
        self.mistakes.append(Mistake(_id(imitation), _words(imitation), like=imitation))
        return imitation

    def symptom(self, shows: _Decorated) -> _Decorated:
        """Declare a test of one failed trial. Its docstring is what the learner reads.

        An exception counts as "no", and None as "this trial cannot tell".
        """
        self.mistakes.append(Mistake(_id(shows), _words(shows), when=shows))
        return shows

    def trait(self, holds: _Decorated) -> _Decorated:
        """Declare a property of inputs. Its docstring ends "It failed only when"."""
        words = _words(holds).removesuffix(".")
        self.traits[words[0].lower() + words[1:]] = holds
        return holds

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


def _id(function: Function) -> str:
    return function.__name__.replace("_", "-")


def _words(function: Function) -> str:
    if not function.__doc__:
        raise ValueError(f"{function.__name__} needs a docstring, which the learner will read.")
    return " ".join(function.__doc__.split())
