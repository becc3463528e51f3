"""Naming the mistake behind failed trials, from behaviour alone, and only when it is sure."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .exercise import Exercise, Function, Mistake, Trial
from .guard import Borrowed, OutOfTime

NEVER_ENDS = Mistake(
    "never-ends",
    "Your function did not finish, so the check stopped it. "
    "Look for a loop whose stopping condition never comes true.",
)
BORROWED = Mistake(
    "borrowed",
    "Your function calls a library's clustering code. "
    "That is the right thing in real work, but this exercise asks you to write it from scratch.",
)
PRINTED = Mistake(
    "printed",
    "Your function prints but returns nothing. Printing only shows a value; "
    "`return` hands it to the caller.",
)
NO_RETURN = Mistake(
    "no-return", "Your function returns nothing. Does every path through it reach a `return`?"
)
HARD_CODED = Mistake(
    "hard-coded",
    "Your function gives the same result for different inputs. "
    "Compute it from the parameters, not from fixed numbers or the notebook's variables.",
)
CHANGED_ARGUMENT = Mistake(
    "changed-argument",
    "Your function changes an argument in place, so the caller loses the original. "
    "Work on a copy, or build a new array.",
)


def diagnose(exercise: Exercise, trials: Sequence[Trial]) -> tuple[Mistake | None, Trial]:
    """The mistake, if one is certain, and the smallest failed trial that shows it."""
    last = trials[-1]
    if isinstance(last.error, Borrowed):
        return BORROWED, last
    if not isinstance(last.error, OutOfTime):
        return _from_results(exercise, sorted(trials, key=_size))
    if any(trial.problem for trial in trials[:-1]):
        mistake, trial = _from_results(exercise, sorted(trials[:-1], key=_size))
        if mistake:
            return mistake, trial
    return NEVER_ENDS, last


def _size(trial: Trial) -> int:
    return sum(np.size(value) for value in trial.inputs.values() if hasattr(value, "shape"))


def _from_results(exercise: Exercise, trials: Sequence[Trial]) -> tuple[Mistake | None, Trial]:
    failed = [trial for trial in trials if trial.problem]
    first = failed[0]
    if first.error is None and first.got is None and not exercise.is_value:
        return PRINTED if first.printed.strip() else NO_RETURN, first
    if changed := next((t for t in failed if t.changed and t.is_right), None):
        return CHANGED_ARGUMENT, changed
    if found := _best_imitation(exercise, trials):
        return found
    for mistake in exercise.mistakes:
        if _shows(mistake, first) and _mostly([_shows(mistake, trial) for trial in failed]):
            return mistake, first
    if first.changed:
        return CHANGED_ARGUMENT, first
    return HARD_CODED if _is_constant(exercise, trials) else None, first


def _best_imitation(exercise: Exercise, trials: Sequence[Trial]) -> tuple[Mistake, Trial] | None:
    """The mistake whose imitation explains most failures; the first declared wins a tie."""
    best: tuple[Mistake, Trial] | None = None
    most = 0
    for mistake in exercise.mistakes:
        for imitation in [mistake.like] if callable(mistake.like) else mistake.like:
            explained = _explained(exercise, imitation, trials)
            if len(explained) > most:
                best, most = (mistake, explained[0]), len(explained)
    return best


def _explained(exercise: Exercise, imitation: Function, trials: Sequence[Trial]) -> list[Trial]:
    """The failed trials that the imitation reproduces.

    Two functions can agree on one small input by chance. So none counts unless the answer agrees
    with the imitation on over two thirds of the inputs where the imitation goes wrong.
    """
    telling, explained = 0, []
    for trial in trials:
        try:
            result = exercise.call(imitation, copy.deepcopy(trial.inputs).values())
            if exercise.find_problem(replace(trial, got=result)) is None:
                continue
            agrees = trial.error is None and exercise.difference(trial.got, result) is None
        except Exception:  # A wrong function may well raise; that input then tells nothing.
            continue
        telling += 1
        if agrees and not trial.is_right:
            explained.append(trial)
    return explained if 3 * len(explained) > 2 * telling else []


def _shows(mistake: Mistake, trial: Trial) -> bool | None:
    try:
        verdict = mistake.when is not None and mistake.when(trial)
        return None if verdict is None else bool(verdict)
    except Exception:
        return False


def _mostly(verdicts: list[bool | None]) -> bool:
    return verdicts.count(True) > verdicts.count(False)


def _is_constant(exercise: Exercise, trials: Sequence[Trial]) -> bool:
    """Whether the answer returned one result every time, though the right results differ."""
    first = trials[0]
    if exercise.is_value or len(trials) < 3 or any(trial.error for trial in trials):
        return False
    try:
        varies = any(exercise.difference(t.expected, first.expected) for t in trials)
        return varies and not any(exercise.difference(t.got, first.got) for t in trials)
    except (TypeError, ValueError):
        return False
