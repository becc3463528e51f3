"""Comparing results whatever their container: lists, tuples, Series, columns, any number type."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray


def as_numbers(value: Any, ndim: int | None = None) -> NDArray[np.float64] | None:
    """The value as a float array, or None if it is not numbers in rows of one length.

    With ``ndim=1`` a single column becomes a vector, and with ``ndim=0`` a lone number in any
    wrapping becomes a scalar.
    """
    try:
        array = np.asarray(value)
        if array.dtype.kind == "O" and value is not None:
            are_numbers = all(isinstance(item, Real) for item in array.flat)
            array = array.astype(float) if are_numbers else np.array(array.tolist())
        if array.dtype.kind not in "biuf":
            return None
    except (OverflowError, TypeError, ValueError):
        return None
    if ndim == 0 and array.size == 1:
        array = array.reshape(())
    elif ndim == 1 and array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    return array.astype(np.float64)


def shape_problem(value: Any, shape: tuple[int, ...], what: str = "The result") -> str | None:
    """A sentence if the value is not numbers of this shape."""
    array = as_numbers(value, len(shape))
    wanted = f"an array of shape {shape}" if shape else "a single number"
    if array is None:
        return f"{what} should be {wanted}, but this {type(value).__name__} cannot be read as one."
    if array.shape != shape:
        found = f"has shape {array.shape}" if array.shape else "is a single number"
        return f"{what} {found}, but should be {wanted}."
    return None


def difference(
    got: Any,
    expected: Any,
    *,
    tolerance: float = 1e-6,
    parts: Sequence[str] = (),
    what: str = "The result",
) -> str | None:
    """A sentence on the first way in which ``got`` differs from ``expected``, or None."""
    if parts:
        if not isinstance(got, tuple | list) or len(got) != len(parts):
            return f"{what} should be {len(parts)} things: ({', '.join(parts)})."
        got, expected = dict(zip(parts, got, strict=True)), dict(zip(parts, expected, strict=True))
    if isinstance(expected, Mapping):
        if not hasattr(got, "keys") or set(got.keys()) != set(expected):
            return f"{what} should be a dictionary with the keys {list(expected)}."
        problems = (
            difference(got[key], value, tolerance=tolerance, what=f"The part {key!r}")
            for key, value in expected.items()
        )
        return next(filter(None, problems), None)
    wanted = as_numbers(expected)
    if wanted is None:
        is_table = hasattr(expected, "iloc")
        is_same = expected.equals(got) if is_table else _plain(got) == _plain(expected)
        return None if is_same else f"{what} is not the expected one."
    return shape_problem(got, wanted.shape, what) or _value_problem(got, wanted, tolerance, what)


def _plain(value: Any) -> Any:
    """Text, or any nesting of sequences of it, as plain lists."""
    if isinstance(value, str | set | frozenset) or not np.iterable(value):
        return value
    return [_plain(item) for item in value]


def _value_problem(
    got: Any, wanted: NDArray[np.float64], tolerance: float, what: str
) -> str | None:
    found = np.asarray(as_numbers(got, wanted.ndim))
    if (found == wanted).all():
        return None
    # The allowance near zero admits the rounding of a sum whose large terms cancel.
    scale = np.abs(wanted[np.isfinite(wanted)]).max(initial=0) or 1e-3
    close = np.isclose(found, wanted, rtol=tolerance, atol=tolerance * scale / 10, equal_nan=True)
    if close.all():
        return None
    place = tuple(int(i) for i in np.argwhere(np.atleast_1d(~close))[0])[: wanted.ndim]
    where = f"has {found[place]:z.7g} at {list(place)}" if place else f"is {found[place]:z.7g}"
    return f"{what} {where}, where {wanted[place]:z.7g} was expected."
