"""Choosing what to tell a learner about an answer that has been tried."""

from __future__ import annotations

import traceback
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .compare import as_numbers
from .diagnosis import Diagnosis
from .exercise import Exercise, Mistake, Trial, Violation
from .formatting import format_named, format_value, shorten
from .guard import Borrowed, Stopped
from .isolation import Uncopyable
from .leads import input_lead, result_lead
from .reply import STUB, Listing, Reply, Verdict, wrap
from .variables import Variables

_PLAIN_WORDS = {
    "truth value of": "`if`, `and` and `or` need one True or False, and got a whole array. Compare "
    "two arrays with `np.array_equal`, and combine masks with `&` and `|`.",
    "could not be broadcast": "NumPy lines up shapes from the last axis, and each pair of lengths "
    "must be equal or include a 1. Indexing with `None` adds an axis of length 1.",
    "arrays used as indices must be of integer": "An array of positions must hold integers, and "
    "`np.zeros` and `np.array([])` make floats unless they are given `dtype=int`.",
}


@dataclass(frozen=True)
class Evidence:
    """All that is known of a wrong answer.

    ``further`` holds failures on inputs that the engine made, and ``shown`` is the simplest of all
    the trials that show the fault.
    """

    trials: Sequence[Trial]
    diagnosis: Diagnosis
    variables: Variables
    further: Sequence[Trial]
    shown: Trial


def unanswered(exercise: Exercise) -> Reply:
    """The reply to an exercise that is still blank."""
    first = "Put your answer" if exercise.is_value else "Write your code"
    steps = f"in the cell above, delete the line `{STUB}` and run that cell."
    return Reply(Verdict.UNANSWERED, f"{exercise.name} is not answered yet. {first} {steps}")


def right(exercise: Exercise, trials: Sequence[Trial]) -> Reply:
    """The reply to a right answer, with a remark if its form will cause trouble later."""
    headline = f"{exercise.name} is right. {exercise.praise}".strip()
    return Reply(
        Verdict.RIGHT, headline, [] if exercise.is_value else list(_remarks(exercise, trials))
    )


def _remarks(exercise: Exercise, trials: Sequence[Trial]) -> Iterator[str]:
    if any(trial.expected is None for trial in trials):
        return
    for index, name in enumerate([f"`{name}`" for name in exercise.returns] or ["the result"]):
        pairs = [(t.got, t.expected) for t in trials]
        pairs = (
            [(got[index], wanted[index]) for got, wanted in pairs] if exercise.returns else pairs
        )
        if any(as_numbers(value) is None for pair in pairs for value in pair):
            continue
        arrays = [(np.asarray(got), np.asarray(wanted)) for got, wanted in pairs]
        if any(got.ndim == 2 and wanted.ndim == 1 for got, wanted in arrays):
            yield (
                f"One remark: {name} is a column, of shape (n, 1). Indexing and comparing go wrong "
                "with a column, so flatten it with `.ravel()` before you use it."
            )
        if all(got.dtype.kind == "f" and wanted.dtype.kind in "iu" for got, wanted in arrays):
            yield (
                f"One remark: {name} holds floats. NumPy indexes only with integers, so convert "
                "them with `.astype(int)` before you use them as positions."
            )


def summarise(mistake: Mistake | None, trial: Trial) -> str:
    """The verdict with nothing of the input or the result in it, so feedback may show it."""
    if mistake:
        return mistake.message
    if trial.error is not None and not isinstance(trial.error, Violation):
        built_in = next(kind for kind in type(trial.error).__mro__ if kind.__module__ == "builtins")
        return f"Your code raised {'an error' if built_in is Exception else built_in.__name__}."
    return "Your answer is not right yet."


def wrong(exercise: Exercise, evidence: Evidence, namespace: dict[str, Any]) -> Reply:
    """The verdict, any leads, the failing input, what came back and what should have."""
    trial, mistake = evidence.shown, evidence.diagnosis.mistake
    blocks: list[str | Sequence[Listing]] = []
    if isinstance(trial.error, Borrowed):
        blocks.append(f"It called into {trial.error}.")
    elif isinstance(trial.error, Uncopyable):
        blocks.append(f"The variable is `{trial.error}`.")
    elif exercise.is_value:
        blocks.append([Listing("You answered", format_value(trial.got))])
        blocks += [str(trial.problem)] if exercise.judge and not mistake else []
    else:
        blocks += [" ".join(leads)] if (leads := list(_leads(exercise, evidence))) else []
        inputs = "\n".join(format_named(name, value) for name, value in trial.inputs.items())
        blocks += [[Listing("With this input", inputs)], *_outcome(exercise, trial, namespace)]
    if trial.printed.strip():
        blocks.append([Listing("It printed", shorten(trial.printed.rstrip()))])
    blocks.append(f'For a hint, run `hint("{exercise.name}")`.')
    return Reply(Verdict.WRONG, f"{exercise.name}: {summarise(mistake, trial)}", blocks)


def _leads(exercise: Exercise, evidence: Evidence) -> Iterator[str]:
    diagnosis, variables = evidence.diagnosis, evidence.variables
    if variables.from_notebook:
        yield f"It uses the notebook's {_listed(list(variables.from_notebook))}."
    if diagnosis.also:
        yield diagnosis.also.message
    if evidence.trials[0].with_own:
        yield f"It was tried with your own {_listed(exercise.uses)}, not with stand-ins."
    if diagnosis.is_exact:
        return
    if variables.unused:
        plural = "s" * (len(variables.unused) > 1)
        yield f"It never reads its parameter{plural} {_listed(variables.unused)}."
    if any(isinstance(trial.error, Stopped) for trial in evidence.trials):
        return
    failed = [trial for trial in evidence.trials if trial.problem]
    trait, tried = input_lead(exercise, evidence.trials, evidence.further), len(evidence.trials)
    if trait or not diagnosis.mistake:
        share = "all" if len(failed) == tried else f"{len(failed)} of the"
        condition = f", and only when {trait}" if trait else ""
        yield f"It failed on {share} {tried} inputs tried{condition}."
    if diagnosis.mistake and diagnosis.mistake.like:
        if unexplained := sum(not diagnosis.shows(trial) for trial in failed):
            yield f"That does not explain {unexplained} of the {len(failed)} failures."
    elif not (diagnosis.mistake or evidence.shown.error):
        yield from filter(None, [result_lead(exercise, failed, evidence.further)])


def _listed(names: Sequence[str]) -> str:
    *others, last = (f"`{name}`" for name in names)
    return f"{', '.join(others)} and {last}" if others else last


def _outcome(
    exercise: Exercise, trial: Trial, namespace: dict[str, Any]
) -> list[str | Sequence[Listing]]:
    if isinstance(trial.error, Stopped):
        lines = _own_lines(trial.error, namespace)
        return [[Listing("It was stopped here", "\n".join(lines))]] if lines else []
    if isinstance(trial.error, Violation):
        return [str(trial.error)]
    if trial.error is not None:
        what = shorten(wrap(f"{type(trial.error).__name__}: {trial.error}"))
        where = "\n".join([*_own_lines(trial.error, namespace), what])
        advice = [text for sign, text in _PLAIN_WORDS.items() if sign in str(trial.error)]
        return [[Listing("It stopped here", where)], *advice]
    results = [Listing("It returned", _format_result(exercise, trial.got))]
    if trial.expected is not None and not trial.is_right:
        heading = "One right result is" if exercise.judge else "It should return"
        results.append(Listing(heading, _format_result(exercise, trial.expected)))
    is_obvious = trial.got is None or not (exercise.judge or trial.changed or _needs_pointer(trial))
    return [results] if is_obvious else [results, str(trial.problem)]


def _needs_pointer(trial: Trial) -> bool:
    """Whether the difference is one of form, or lies among too many numbers to spot."""
    if isinstance(trial.expected, tuple | dict):
        return True
    expected, got = as_numbers(trial.expected), as_numbers(trial.got)
    if expected is None:
        return False
    return got is None or got.shape != expected.shape or expected.size > 4


def _own_lines(error: BaseException, namespace: dict[str, Any]) -> list[str]:
    """The learner's own lines on the way to an exception, and none of a library's."""
    frames = traceback.walk_tb(error.__traceback__)
    own = traceback.StackSummary.extract(pair for pair in frames if pair[0].f_globals is namespace)
    return [f"{frame.name}, line {frame.lineno}:  {frame.line}" for frame in own[-3:]]


def _format_result(exercise: Exercise, result: Any) -> str:
    names = exercise.returns
    if names and isinstance(result, tuple | list) and len(result) == len(names):
        return "\n".join(format_named(name, part) for name, part in zip(names, result, strict=True))
    return format_value(result)
