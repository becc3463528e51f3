"""Naming the mistake behind failed trials, from behaviour alone, and only when it is sure."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .compare import as_numbers
from .exercise import Exercise, Function, Mistake, Trial
from .guard import Borrowed, OutOfTime

NEVER_ENDS = Mistake(
    "never-ends",
    "Your function did not finish, so the check stopped it. "
    "Look for a loop whose stopping condition is missing, or never comes true.",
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
    if _is_constant(exercise, trials):
        return HARD_CODED, first
    found = _best_imitation(exercise, trials) or _first_symptom(exercise, failed)
    return found or (CHANGED_ARGUMENT if first.changed else None, first)


def _best_imitation(exercise: Exercise, trials: Sequence[Trial]) -> tuple[Mistake, Trial] | None:
    """The mistake whose imitation explains most failures, and foretells fewest others."""
    best: tuple[Mistake, Trial] | None = None
    best_score = (0, 0)
    for mistake in exercise.mistakes:
        for imitation in [mistake.like] if callable(mistake.like) else mistake.like:
            explained, telling = _compare(exercise, imitation, trials)
            score = (len(explained), -telling)
            if _is_sure(explained, telling, trials) and score > best_score:
                best, best_score = (mistake, explained[0]), score
    return best


def _compare(
    exercise: Exercise, imitation: Function, trials: Sequence[Trial]
) -> tuple[list[Trial], int]:
    """The failed trials that the imitation reproduces, and on how many inputs it goes wrong."""
    telling, escaped, explained = 0, 0, []
    for trial in trials:
        try:
            result = exercise.call(imitation, copy.deepcopy(trial.inputs).values())
            if exercise.find_problem(replace(trial, got=result)) is None:
                continue
            agrees = trial.error is None and exercise.difference(trial.got, result) is None
        except Exception:  # A wrong function may well raise; that input then tells nothing.
            continue
        telling += 1
        escaped += trial.is_right
        if agrees and not trial.is_right:
            explained.append(trial)
        # An answer may guard one odd input that the imitation does not. More, and it is no match.
        if escaped > 1 or 3 * (telling - len(explained)) >= len(trials):
            return [], telling
    return explained, telling


def _is_sure(explained: Sequence[Trial], telling: int, trials: Sequence[Trial]) -> bool:
    """Whether the agreement is more than chance.

    The answer must agree on over two thirds of the inputs where the imitation goes wrong, which
    leaves room for a second mistake. A yes or no has only one way to be wrong, so there the two
    must agree on every input.
    """
    if explained and isinstance(explained[0].got, bool | np.bool_):
        return len(explained) == telling == sum(not trial.is_right for trial in trials)
    return 3 * len(explained) > 2 * telling


def _first_symptom(exercise: Exercise, failed: Sequence[Trial]) -> tuple[Mistake, Trial] | None:
    """The first mistake that shows in the smallest failure able to tell, and in most others."""
    for mistake in exercise.mistakes:
        verdicts = [_shows(mistake, trial) for trial in failed]
        told = [verdict for verdict in verdicts if verdict is not None]
        if told and told[0] and 2 * sum(told) > len(told):
            return mistake, failed[verdicts.index(True)]
    return None


def _shows(mistake: Mistake, trial: Trial) -> bool | None:
    try:
        verdict = mistake.when is not None and mistake.when(trial)
        return None if verdict is None else bool(verdict)
    except Exception:
        return False


def _is_constant(exercise: Exercise, trials: Sequence[Trial]) -> bool:
    """Whether the answer returned one result every time, though the right results differ."""
    first = trials[0]
    if exercise.is_value or len(trials) < 3 or any(trial.error for trial in trials):
        return False
    if (numbers := as_numbers(first.got)) is not None and not np.isfinite(numbers).all():
        return False  # Nobody writes NaN by hand: it was computed.
    try:
        varies = any(exercise.difference(t.expected, first.expected) for t in trials)
        return varies and not any(exercise.difference(t.got, first.got) for t in trials)
    except (TypeError, ValueError):
        return False
