"""What failed trials have in common, in their inputs and in their results.

Each lead is a fact about the trials that were run, so it is true whatever the cause.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from .compare import as_numbers, difference
from .exercise import Exercise, Trial
from .geometry import Array, has_ties, nearest
from .shapes import Shape, lengths

_NOUNS = {"n": "point", "k": "cluster", "d": "feature"}
# By the kind of number. Integers are mostly labels, which have no order.
_DIRECTIONS = {"f": ("too large", "too small"), "b": ("True", "False")}


def input_lead(exercise: Exercise, trials: Sequence[Trial], more: Sequence[Trial]) -> str | None:
    """A trait that every failing input has, and most of the passing ones lack.

    ``more`` holds failures on inputs that the engine made, which must have the trait too.
    """
    failed = [trial for trial in trials if trial.problem]
    passed = [_traits(exercise, trial) for trial in trials if not trial.problem]
    if not passed:
        return None
    first, *others = (_traits(exercise, trial) for trial in [*failed, *more])
    shared = [trait for trait in first if all(trait in other for other in others)]
    if exercise.valid is None and len(failed) < 3:  # So few share a general trait by chance.
        shared = [trait for trait in shared if trait in exercise.traits]
    exceptions = {trait: sum(trait in each for each in passed) for trait in shared}
    fewest = min(exceptions.values(), default=len(passed))
    if 3 * fewest > len(passed) or fewest > 2 * len(failed):
        return None
    return next(trait for trait in shared if exceptions[trait] == fewest)


def _traits(exercise: Exercise, trial: Trial) -> list[str]:
    """What is true of a trial's inputs, the most telling first."""
    own = [words for words, holds in exercise.traits.items() if holds(*trial.inputs.values())]
    arrays = {name: as_numbers(trial[name]) for name in exercise.axes}
    shapes = {
        name: shape
        for name, shape in exercise.axes.items()
        if (array := arrays[name]) is not None and array.ndim == len(shape.axes) and array.size
    }
    sizes = lengths(shapes, trial.inputs)
    found = list(_of_clusters(shapes, trial, sizes))
    data = {f"`{n}`": np.asarray(trial[n]) for n, s in shapes.items() if s.is_data and s.axes}
    for name, values in data.items():
        found += _of_values(name, values)
    largest = max((np.abs(np.nan_to_num(a.astype(float))).max() for a in data.values()), default=1)
    found += [("some numbers are 1,000 or more", largest >= 1e3)]
    found += [("all the numbers are small fractions", largest < 0.5)]
    found += _of_sizes(sizes)
    found += [(f"`{name}` is None", value is None) for name, value in trial.inputs.items()]
    found += [(f"`{name}` is given", value is not None) for name, value in trial.inputs.items()]
    return list(dict.fromkeys(own + [words for words, holds in found if holds]))


def _of_clusters(
    shapes: Mapping[str, Shape], trial: Trial, sizes: Mapping[str, int]
) -> Iterator[tuple[str, Any]]:
    labellings = [trial[name] for name, shape in shapes.items() if shape.labels_of == "k"]
    named = {shape.axes: name for name, shape in reversed(list(shapes.items()))}
    if not labellings and ("n", "d") in named and ("k", "d") in named:
        X, centroids = trial[named["n", "d"]], trial[named["k", "d"]]
        labellings = [nearest(X, centroids)]
        yield "a point is equally near to two centroids", has_ties(X, centroids)
    for labels in labellings:
        counts = np.unique(labels, return_counts=True)[1]
        yield "a cluster is empty", len(counts) < sizes["k"]
        yield "a cluster has just one point", counts.min() == 1
        yield "the clusters differ in size", counts.min() < counts.max()


def _of_sizes(sizes: Mapping[str, int]) -> Iterator[tuple[str, Any]]:
    known = {noun: sizes[axis] for axis, noun in _NOUNS.items() if axis in sizes}
    for noun, size in known.items():
        yield f"there is just one {noun}", size == 1
        yield f"there are several {noun}s", size > 1
        yield f"there are more than two {noun}s", size > 2
        yield f"the number of {noun}s is not two", size != 2
    for (noun, size), (other, other_size) in combinations(known.items(), 2):
        yield f"the numbers of {noun}s and of {other}s differ", size != other_size
        yield f"there are more {other}s than {noun}s", other_size > size
        yield f"there are more {noun}s than {other}s", size > other_size


def _of_values(name: str, values: Array) -> Iterator[tuple[str, Any]]:
    yield f"{name} is an array of integers", values.dtype.kind in "iu"
    values = values.astype(float)
    yield f"{name} has a blank (NaN)", np.isnan(values).any()
    if values.ndim == 2 and len(values) > 1:
        yield f"{name} has duplicate rows", len({row.tobytes() for row in values}) < len(values)
        yield f"a column of {name} is constant", (values == values[0]).all(0).any()
    if values.ndim == 2:
        yield f"a row of {name} is all zeros", not values.any(1).all()
    yield f"{name} holds a negative number", (values < 0).any()
    yield f"{name} holds fractions", (values % 1 > 0).any()


def result_lead(exercise: Exercise, failed: Sequence[Trial], more: Sequence[Trial]) -> str | None:
    """A way in which every wrong result differs from the right one."""
    wrong = [trial for trial in [*failed, *more] if trial.error is None and not trial.is_right]
    if min(len(wrong), len(failed)) < 2 or wrong[0].expected is None or exercise.judge:
        return None
    first, *others = (list(_relations(exercise, trial)) for trial in wrong)
    shared = [words for words in first if all(words in other for other in others)]
    return f"Every wrong result {shared[0]}." if shared else None


def _relations(exercise: Exercise, trial: Trial) -> Iterator[str]:
    names = exercise.returns
    if names and isinstance(trial.got, tuple | list) and len(trial.got) == len(names):
        for name, part, right in zip(names, trial.got, trial.expected, strict=True):
            if difference(part, right, tolerance=exercise.tolerance) is None:
                yield f"has the right `{name}`"
    right = None if names else as_numbers(trial.expected)
    got = None if right is None else as_numbers(trial.got, right.ndim)
    if got is None or right is None or not got.size:
        return
    if np.isnan(got).any() and not np.isnan(right).any():
        yield "holds NaN, which NumPy gives for 0 / 0 and for the mean of nothing"
    if np.isinf(got).any():
        yield "holds infinity"
    if got.ndim == 2 and difference(got.T, right) is None:
        yield "is the right one with rows and columns exchanged"
    if got.shape == right.shape:
        kind = np.asarray(trial.expected).dtype.kind
        relations = [] if kind == "b" else list(_of_numbers(got, right))
        differing = ~np.isclose(got, right, rtol=1e-9, atol=0)
        for words, holds in zip(
            _DIRECTIONS.get(kind, ()), (got > right, got < right), strict=False
        ):
            relations.append((f"is {words} wherever it differs", holds[differing].all()))
        yield from (words for words, holds in relations if holds)


def _of_numbers(got: Array, right: Array) -> Iterator[tuple[str, Any]]:
    def matches(values: Array) -> bool:
        return difference(got, values) is None

    place = np.abs(right).argmax()
    factor, offset = got.flat[place] / right.flat[place], got.flat[place] - right.flat[place]
    yield "is 0", not got.any()
    yield "has the opposite sign", matches(-right)
    yield f"is {factor:z.4g} times the right one", matches(right * factor)
    direction = "large" if offset > 0 else "small"
    yield f"is too {direction} by {abs(offset):.4g}", matches(right + offset)
    yield "is the square of the right one", matches(right**2)
    yield "is the square root of the right one", matches(right**0.5)
    yield "is 1 divided by the right one", matches(1 / right)
    for places in range(5):
        yield f"is the right one rounded to {places} decimals", matches(right.round(places))
    yield "is the right one without its fractions", matches(np.trunc(right))
    is_shuffled = difference(np.sort(got, None), np.sort(right, None)) is None
    yield "has the right numbers in another order", is_shuffled
    if got.ndim:
        unit = "entry" if got.ndim == 1 else "row"
        yield f"has the same {unit} throughout", len(got) > 1 and (got == got[0]).all()
        yield f"is right but for its last {unit}", difference(got[:-1], right[:-1]) is None
        yield f"is right but for its first {unit}", difference(got[1:], right[1:]) is None
