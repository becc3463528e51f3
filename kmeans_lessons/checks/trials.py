"""Running an answer on an exercise's cases."""

from __future__ import annotations

import copy
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from .exercise import Case, Exercise, Function, Trial
from .guard import Borrowed, BorrowingDetector, Clock, OutOfTime, traced
from .isolation import borrowed_namespace, namespace_of, quiet
from .registry import find_exercise


def run_trials(exercise: Exercise, answer: Any, cases: Sequence[Case]) -> list[Trial]:
    """Try the answer on each case in turn.

    Right versions stand in for the earlier exercises that it calls, so one mistake costs points
    once. An answer may also lean on the form that the learner's own versions return (lists, say),
    so it passes too if it is right with those.
    """
    planned = [_plan(exercise, case) for case in cases]
    if exercise.is_value:
        return _attempt(exercise, lambda *_: copy.deepcopy(answer), planned, {})
    stand_ins = {name: _right_version(name) for name in exercise.uses}
    trials = _attempt(exercise, answer, planned, stand_ins)
    has_own = stand_ins.keys() & namespace_of(answer).keys()
    if has_own and any(t.problem for t in trials) and not _is_final(trials[-1]):
        with_own = _attempt(exercise, answer, planned, {}, stop_early=True)
        if not any(trial.problem for trial in with_own):
            return with_own
    return trials


def _plan(exercise: Exercise, case: Case) -> Trial:
    inputs = dict(zip(exercise.inputs, case, strict=True))
    if exercise.reference is None or (exercise.judge and exercise.observe):
        return Trial(inputs)
    return Trial(inputs, expected=exercise.call(exercise.reference, copy.deepcopy(case)))


def _right_version(name: str) -> Function:
    reference = find_exercise(name).reference
    if reference is None:
        raise ValueError(f"Exercise {name!r} has no reference, so no other can use it.")
    return traced(reference, None)


def _is_final(trial: Trial) -> bool:
    """Whether further cases would tell nothing more."""
    return isinstance(trial.error, OutOfTime | Borrowed | NotImplementedError)


def _attempt(
    exercise: Exercise,
    answer: Function,
    planned: Sequence[Trial],
    stand_ins: Mapping[str, Function],
    *,
    stop_early: bool = False,
) -> list[Trial]:
    trials = []
    with borrowed_namespace(answer, stand_ins):
        for trial in _calls(exercise, answer, planned):
            trials.append(_judged(exercise, trial))
            if _is_final(trial) or (stop_early and trials[-1].problem):
                break
    return trials


def _calls(exercise: Exercise, answer: Function, planned: Sequence[Trial]) -> Iterator[Trial]:
    clock, detector = Clock(namespace_of(answer)), BorrowingDetector()
    for trial in planned:
        function = detector.watching(answer) if exercise.from_scratch else answer
        given = copy.deepcopy(trial.inputs)
        got, error = None, None
        with quiet() as printed:
            try:
                with clock.running():
                    got = exercise.call(function, given.values())
                    got = list(got) if isinstance(got, Iterator) else got
            except (Exception, SystemExit, OutOfTime, Borrowed) as raised:
                error = raised
        if detector.seen:
            error = Borrowed(detector.seen)
        elif clock.expired:
            error = OutOfTime()
        protected = (name for name in given if name not in exercise.may_change)
        changed = next((name for name in protected if _differs(given[name], trial[name])), None)
        yield replace(trial, got=got, error=error, printed=printed.getvalue(), changed=changed)


def _differs(after: Any, before: Any) -> bool:
    if hasattr(before, "cluster_centers_"):
        return _differs(after.cluster_centers_, before.cluster_centers_)
    if hasattr(before, "equals"):
        return not before.equals(after)
    if isinstance(before, np.ndarray):
        return after.shape != before.shape or after.tobytes() != before.tobytes()
    return isinstance(before, list | dict | set) and repr(after) != repr(before)


def _judged(exercise: Exercise, trial: Trial) -> Trial:
    if trial.error is not None:
        return replace(trial, problem="It did not return.")
    try:
        problem = exercise.find_problem(trial)
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        problem = "The result does not have the form that the exercise asks for."
    is_right = problem is None
    if is_right and trial.changed:
        problem = f"The result is right, but the call changed `{trial.changed}`."
    return replace(trial, is_right=is_right, problem=problem)
