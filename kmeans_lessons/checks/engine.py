"""``check`` and ``hint``: the two functions that a lesson calls."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np

from .diagnosis import diagnose
from .exercise import Case, Exercise, Trial
from .isolation import namespace_of, quiet, steady_randomness
from .message import explain, show_picture, summarise, wrap
from .registry import find_exercise
from .trials import run_trials

VISIBLE_SEED = 0
_hints_shown: Counter[str] = Counter()
_Error = TypeVar("_Error", bound=Exception)


class CheckFailed(AssertionError):
    """An answer is wrong.

    ``mistake`` is the id of the recognised mistake, or None. ``summary`` is the verdict without
    any input or result. ``detail`` is the whole message, which a hidden test does not show.
    ``raised`` is the exception that the answer raised, if it did.
    """

    raised: BaseException | None = None

    def __init__(
        self, message: str, mistake: str | None = None, summary: str = "", detail: str = ""
    ) -> None:
        super().__init__(message)
        self.mistake = mistake
        self.summary = summary or message
        self.detail = detail or message


def check(name: str, answer: Any, *, seed: int | None = None, cases: Iterable[Case] = ()) -> None:
    """Check the answer to an exercise, and say what is wrong with it if anything is.

    Prints a line on success. Raises CheckFailed for a wrong answer, and NotImplementedError for
    one that is not written yet.

    With ``seed`` or ``cases`` this is a hidden test: it tries those cases and the ones that the
    exercise draws from that seed, says nothing on success, and shows no input on failure.
    """
    __tracebackhide__ = True
    exercise = find_exercise(name)
    extra = list(cases)
    is_hidden = seed is not None or bool(extra)
    if answer is Ellipsis:
        raise _not_attempted(name, "Put your answer in the cell above")
    if not (exercise.is_value or callable(answer)):
        summary = f"{name} should be a function, but that name now holds something else."
        message = wrap(f"✗ {summary} Run the cell with its `def` again.")
        raise _brief(CheckFailed(message, "not-a-function", summary))

    with steady_randomness(), quiet():
        chosen = _cases(exercise, seed, extra) if is_hidden else _visible_cases(exercise)
        trials = run_trials(exercise, answer, chosen)
        failure = _failure(exercise, answer, trials, is_hidden)
    if failure:
        error, trial = failure
        error.raised = trial.error
        if not is_hidden:
            show_picture(exercise, trial)
        raise _brief(error)
    if not is_hidden:
        print(wrap(f"✓ {name} is right. {exercise.praise}"))


def hint(name: str, number: int | None = None) -> None:
    """Show a hint. Each call gives away a little more; ``number`` picks one, counting from 1."""
    hints = find_exercise(name).hints
    if number is None:
        number = _hints_shown[name] = min(_hints_shown[name] + 1, len(hints))
    if number not in range(1, len(hints) + 1):
        raise ValueError(f"The hints for {name} are numbered 1 to {len(hints)}.")
    print(wrap(f"Hint {number} of {len(hints)}: {hints[number - 1]}"))


def _visible_cases(exercise: Exercise) -> list[Case]:
    return _cases(exercise, VISIBLE_SEED, list(exercise.examples))


def _cases(exercise: Exercise, seed: int | None, given: list[Case]) -> list[Case]:
    if exercise.cases and seed is not None:
        return [*given, *exercise.cases(np.random.default_rng(seed))]
    return given or list(exercise.examples) or [()]


def _failure(
    exercise: Exercise, answer: Any, trials: list[Trial], is_hidden: bool
) -> tuple[CheckFailed, Trial] | None:
    if isinstance(trials[-1].error, NotImplementedError):
        raise _not_attempted(exercise.name, "Write your code in the cell above")
    if not any(trial.problem for trial in trials):
        return None
    mistake, trial = diagnose(exercise, trials)
    summary = summarise(mistake, trial)
    detail = explain(exercise, summary, trial, namespace_of(answer))
    message = wrap(f"✗ {exercise.name} failed a hidden test. {summary}") if is_hidden else detail
    return CheckFailed(message, mistake.id if mistake else None, summary, detail), trial


def _not_attempted(name: str, first_step: str) -> NotImplementedError:
    steps = f"{first_step}, delete the line `raise NotImplementedError()` and run that cell."
    return _brief(NotImplementedError(wrap(f"○ {name} is not answered yet. {steps}")))


def _brief(error: _Error) -> _Error:
    """Make IPython show this error's message alone, in place of a traceback."""
    error._render_traceback_ = str(error).splitlines  # type: ignore[attr-defined]
    return error
