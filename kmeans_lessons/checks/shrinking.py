"""Varying a failing input: down to a few small whole numbers, and around it to test a lead."""

from __future__ import annotations

import copy
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np

from .exercise import Exercise, Function, Trial
from .guard import Stopped
from .shapes import Shape, lengths, numbers_in
from .trials import further_trials

FEW_NUMBERS = 12
SMALL_NUMBER = 99
# The count ends an ordinary search, so a message repeats. The time ends that of a slow answer.
MOST_CANDIDATES = 400
MOST_SECONDS = 0.4
_REDRAWS = 60

Inputs = dict[str, Any]
Shapes = Mapping[str, Shape]


def effort(inputs: Inputs) -> tuple[bool, int, int]:
    """How hard these inputs are to work by hand, for sorting. The first entry is "too hard"."""
    numbers = np.abs(numbers_in(list(inputs.values())))
    awkward = numbers[(numbers % 1 > 0) | (numbers > SMALL_NUMBER)]
    digits = sum(len(f"{number:g}") for number in awkward[:200].tolist())
    return len(numbers) > FEW_NUMBERS or digits > 0, len(numbers), digits


def is_fair(exercise: Exercise, inputs: Inputs) -> bool:
    """Whether the exercise allows these inputs, and their result is more than rounding error."""
    if exercise.valid is None or not exercise.valid(*inputs.values()):
        return False
    if exercise.reference is None or exercise.judge:
        return True
    result = exercise.reference(*copy.deepcopy(inputs).values())
    largest = max(
        (np.abs(np.nan_to_num(a)).max() for a in _data(exercise.axes, inputs).values()), default=0
    )
    sizes = (
        np.abs(numbers_in(part)).max(initial=0)
        for part in (result if exercise.returns else [result])
    )
    return not any(0 < size < 1e-12 * min(largest, 1e3) for size in sizes)


def shrink(
    exercise: Exercise, answer: Function, failed: Sequence[Trial], recurs: Callable[[Trial], bool]
) -> list[Trial]:
    """Simpler trials than the ``failed`` ones, in which the same failure ``recurs``."""
    found: list[Trial] = []
    if exercise.valid is None or not effort(failed[0].inputs)[0]:
        return found
    seen: set[int] = set()
    deadline = time.process_time() + MOST_SECONDS
    with further_trials(exercise, answer, failed[0], MOST_SECONDS) as attempt:
        for best in failed:
            waiting = simpler(exercise.axes, best.inputs)
            while (inputs := next(waiting, None)) is not None:
                if (key := hash(tuple(map(_bytes, inputs.values())))) in seen:
                    continue
                seen.add(key)
                if len(seen) > MOST_CANDIDATES or time.process_time() > deadline:
                    return found
                if not is_fair(exercise, inputs):
                    continue
                trial = attempt(tuple(inputs.values()))
                if isinstance(trial.error, Stopped):
                    return found
                if trial.problem and recurs(trial):
                    found.append(trial)
                    if not effort(inputs)[0]:
                        return found
                    waiting = simpler(exercise.axes, inputs)
    return found


def passes_alone(exercise: Exercise, answer: Function, failed: Trial) -> bool:
    """Whether the answer is right on this input when no other call has come before."""
    with further_trials(exercise, answer, failed, MOST_SECONDS) as attempt:
        return not attempt(tuple(failed.inputs.values())).problem


def probe(exercise: Exercise, answer: Function, failed: Sequence[Trial]) -> list[Trial]:
    """The failures among inputs that each lack some trait of one of these."""
    found: list[Trial] = []
    if exercise.valid is None:
        return found
    with further_trials(exercise, answer, failed[0], MOST_SECONDS / 2) as attempt:
        for inputs in (each for t in failed for each in neighbours(exercise.axes, t.inputs)):
            if is_fair(exercise, inputs):
                trial = attempt(tuple(inputs.values()))
                if isinstance(trial.error, Stopped):
                    break
                found += [trial] if trial.problem else []
    return found


def neighbours(shapes: Shapes, inputs: Inputs) -> Iterator[Inputs]:
    """These inputs as floats, made positive, at a usual scale, and with each axis cut short."""
    arrays = _data(shapes, inputs)
    for name in arrays:
        if isinstance(inputs[name], np.ndarray) and inputs[name].dtype.kind in "iu":
            yield inputs | {name: arrays[name]}
    lowest = min((np.nan_to_num(array).min() for array in arrays.values()), default=0)
    shifted = {name: array + np.ceil(max(0, -lowest)) for name, array in arrays.items()}
    for changes in (shifted, *islice(_rounded(arrays), 4), *islice(_redrawn(arrays), 6)):
        yield _with(inputs, changes)
    for axis, size in lengths(shapes, inputs).items():
        for kept in range(1, min(size, 4)):
            for gone in (np.arange(kept, size), np.arange(size - kept)):
                if shorter := _without(shapes, inputs, axis, gone):
                    yield shorter


def _data(shapes: Shapes, inputs: Inputs) -> Inputs:
    names = (name for name, shape in shapes.items() if shape.is_data and numbers_in(inputs[name]))
    return {name: np.asarray(inputs[name], dtype=float) for name in names}


def _with(inputs: Inputs, changes: Inputs) -> Inputs:
    return inputs | {name: _like(inputs[name], values) for name, values in changes.items()}


def _bytes(value: Any) -> Any:
    return (value.shape, value.tobytes()) if isinstance(value, np.ndarray) else repr(value)


def simpler(shapes: Shapes, inputs: Inputs) -> Iterator[Inputs]:
    """Inputs of the same types and matching shapes that take less effort, the boldest first."""
    _, count, digits = effort(inputs)

    def plainer(candidates: Iterator[Inputs]) -> Iterator[Inputs]:
        for changes in candidates if digits else ():
            changed = _with(inputs, changes)
            if effort(changed)[2] < digits:
                yield changed

    arrays = _data(shapes, inputs)
    if count > FEW_NUMBERS:
        yield from _shortened(shapes, inputs)
    yield from plainer(_rounded(arrays))
    yield from plainer(_redrawn(arrays))
    if count <= FEW_NUMBERS:
        yield from _shortened(shapes, inputs)
    yield from plainer(_fewer_digits(arrays))


def _like(original: Any, values: Any) -> Any:
    """These values in the type of the original: an array of its dtype, a list or a number."""
    array = np.asarray(values + 0 if values.dtype.kind == "f" else values)  # -0.0 + 0 is 0.0
    array = array.astype(np.asarray(original).dtype)
    return array if isinstance(original, np.ndarray) else array.tolist()


def _shortened(shapes: Shapes, inputs: Inputs) -> Iterator[Inputs]:
    """Without a half, then a quarter, and so on, of one axis. Features go last of each size."""
    sizes = sorted(lengths(shapes, inputs).items(), key=lambda axis: (axis[0] == "d", -axis[1]))
    for halvings in range(1, max((size for _, size in sizes), default=0).bit_length() + 1):
        for axis, size in sizes:
            step = size >> halvings
            for start in range(size - step, -1, -step) if step else ():
                if shorter := _without(shapes, inputs, axis, np.arange(start, start + step)):
                    yield shorter


def _without(shapes: Shapes, inputs: Inputs, axis: str, gone: Any) -> Inputs:
    """Without these positions along an axis, nor the points they label. Empty if none remain."""
    shorter = dict(inputs)
    for name, shape in shapes.items():
        if shape.labels_of == axis:
            orphans = np.flatnonzero(np.isin(shorter[name], gone))
            if not (shorter := _without(shapes, shorter, shape.axes[0], orphans)):
                return {}
    for name, shape in shapes.items():
        values = np.asarray(shorter[name])
        for position in (i for i, each in enumerate(shape.axes) if each == axis):
            values = np.delete(values, gone, axis=position)
        if shape.labels_of == axis:
            values = values - np.searchsorted(gone, values)
        if shape.length_of == axis:
            values = values - len(gone)
        shorter[name] = _like(inputs[name], values)
    return shorter if all(np.size(shorter[name]) for name in shapes) else {}


def _groups(arrays: Inputs) -> list[Inputs]:
    """All the arrays together, which keeps their geometry, and then each by itself."""
    return [arrays, *({name: array} for name, array in arrays.items())] if arrays else []


def _rounded(arrays: Inputs) -> Iterator[Inputs]:
    for group in _groups(arrays):
        yield {name: array.round() for name, array in group.items()}
        largest = max(np.abs(np.nan_to_num(array)).max() for array in group.values()) or 1
        for top in (9, 20, 50):
            yield {name: (array / largest * top).round() for name, array in group.items()}


def _redrawn(arrays: Inputs) -> Iterator[Inputs]:
    """Fresh small numbers, with zeros and blanks where they were. Signs are kept at the end."""
    rng, groups = np.random.default_rng(0), _groups(arrays)
    for turn in range(_REDRAWS) if groups else ():
        group = arrays if turn % 2 else groups[turn // 2 % len(groups)]
        signs = {n: np.sign(a if 2 * turn > _REDRAWS else np.abs(a)) for n, a in group.items()}
        yield {n: sign * rng.integers(1, 10 + turn // 2, sign.shape) for n, sign in signs.items()}


def _fewer_digits(arrays: Inputs) -> Iterator[Inputs]:
    """For a failure that needs fractions, or numbers of this size: one number at a time."""
    for name, array in arrays.items():
        for place, number in np.ndenumerate(array):
            for plain in (np.round(number), float(f"{number:.1g}"), float(f"{number:.2g}")):
                changed = array.copy()
                changed[place] = plain
                yield {name: changed}
