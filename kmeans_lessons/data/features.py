"""Judging a column by its values: is it a measurement, and does it need a logarithm?

Whole numbers can be amounts or labels alike. Only then, and only if it is short, has the
column's name a say.
"""

import re

import numpy as np
import pandas as pd

MOST_MISSING = 1 / 3
FEW_VALUES = 12

_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")
_CODE_WORDS = {"identifier", "code", "zip", "zipcode", "postcode", "fips", "isbn", "sku", "userid"}
_SERIAL_WORDS = {"number", "num", "no", "nr", "key", "ref", "serial", "ticket", "phone", "idx"}
_SERIAL_NAMES = {"index", "row", "rank", "rownames", "#"}
_CATEGORY_WORDS = {"label", "class", "target", "cluster", "category", "type", "group", "region"}
_CALENDAR_MAXIMA = {"season": 4, "quarter": 4, "weekday": 7, "month": 12, "hour": 24, "week": 53}
_CALENDAR_MAXIMA |= {"year": 99, "yr": 99, "day": 366}


def why_unusable(column: pd.Series) -> str | None:
    """Say why k-means cannot use a column at all, or return None."""
    if column.isna().all():
        return "empty"
    if not pd.api.types.is_numeric_dtype(column):
        return "text" if column.dtype.kind == "O" else "dates or times"
    values = finite_values(column)
    return "the same in every row" if not values.size or values.min() == values.max() else None


def why_unsuitable(name: str, column: pd.Series) -> str | None:
    """Say why a usable column is probably not a measurement to cluster on, or return None."""
    values = finite_values(column)
    distinct = np.unique(values)
    if _differs_by_rounding(values, distinct):
        return "the same in every row, but for rounding"
    is_whole = (distinct == distinct.round()).all()
    if is_whole and (
        why := _label_by_values(values, distinct) or _label_by_name(name, values, distinct)
    ):
        return why
    if len(values) < (1 - MOST_MISSING) * len(column):
        return f"missing in {1 - len(values) / len(column):.0%} of the rows"
    return None


def finite_values(column: pd.Series) -> np.ndarray:
    """Return a numeric column's values without its gaps and infinities."""
    values = column.to_numpy(dtype=float, na_value=np.nan)
    return values[np.isfinite(values)]


def name_words(name: str) -> list[str]:
    """Split a column's name, so that ``CustomerID`` gives ``customer`` and ``id``."""
    return [word.lower() for word in _WORD_BREAK.split(name) if word]


def _differs_by_rounding(values: np.ndarray, distinct: np.ndarray) -> bool:
    """Recognise floating-point noise, and rounded shares that add up to about 1 or 100."""
    low, high = distinct[0], distinct[-1]
    if high - low <= 1e-14 * abs(high):
        return True
    whole = 1 if high < 2 else 100
    error = max(high - whole, whole - low) / whole
    if error > 0.05:
        return False
    if error < 1e-6:
        return True
    step = np.diff(np.unique(distinct.round(9))).min() / whole
    return bool(error <= 4.5 * step and (np.abs(values - whole) < 1e-9).mean() >= 0.25)


def _label_by_values(values: np.ndarray, distinct: np.ndarray) -> str | None:
    n, low, high = len(values), distinct[0], distinct[-1]
    if len(distinct) == 2 and n > FEW_VALUES:
        return "a category: it has only two values"
    if n > 3 and low >= 1900 and high <= 2050:
        return "a date: every value is a year"
    month, day = distinct // 100 % 100, distinct % 100
    is_a_day = (month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)
    if low >= 1900_00_00 and high <= 2100_00_00 and is_a_day.all():
        return "a date: every value reads as year, month and day"
    if _is_serial(values, distinct):
        return "an identifier: the values number the rows"
    if low >= 1e7 and may_be_codes(values):
        return "an identifier: a different long number in each row"
    return None


def _is_serial(values: np.ndarray, distinct: np.ndarray) -> bool:
    """Say whether whole numbers count the rows, even with some repeats and gaps.

    Measurements that fill their range must repeat. The share of the rows that differ, times the
    share of the range that is filled, is at most 0.4 for random values and 1 for row numbers.
    """
    n = len(values)
    evenness = len(distinct) / n * len(distinct) / (distinct[-1] - distinct[0] + 1)
    if n <= FEW_VALUES:
        return bool(evenness == 1 and n > 3 and distinct[0] in (0, 1))
    return bool(evenness > 0.4 + 1.5 / np.sqrt(n) or _counts_up(values, distinct))


def _counts_up(values: np.ndarray, distinct: np.ndarray) -> bool:
    return 10 * len(distinct) >= 9 * len(values) and (np.diff(values) == 1).mean() > 0.5


def _label_by_name(name: str, values: np.ndarray, distinct: np.ndarray) -> str | None:
    words = name_words(name) or [name]
    last, is_short = words[-1], len(words) <= 2
    low, high = distinct[0], distinct[-1]
    if low < 0:
        return None
    is_year = {"year", "yr"} & set(words) and low >= 1000 and high <= 2100
    in_calendar = high <= _CALENDAR_MAXIMA.get(last, 0) or last in ("date", "timestamp")
    if is_year or (len(words) == 1 and in_calendar):
        return "a date, going by its name and range"
    is_id = len(words) <= 3 and ("id" in (words[0], last) or "zip" in words[-2:])
    is_counter = (is_short and last in _SERIAL_WORDS) or name.lower() in _SERIAL_NAMES
    has_many = len(distinct) > FEW_VALUES or low >= 100
    if is_id or (is_short and has_many and last in _CODE_WORDS):
        return "an identifier: whole numbers, under a name for one"
    if is_counter and 2 * len(distinct) > len(values):
        return "an identifier: whole numbers that seldom repeat, under a name for one"
    is_few = len(distinct) <= max(FEW_VALUES, len(values) // 20)
    if is_short and is_few and last in _CATEGORY_WORDS | {"code"}:
        return "a category: a few whole numbers, under a name for one"
    return None


def may_be_codes(values: np.ndarray) -> bool:
    """Say whether values are whole, all different, of one length and mostly not round."""
    low, high = values.min(), values.max()
    one_length = 1000 <= low < 1e20 and len(f"{low:.0f}") == len(f"{high:.0f}")
    if len(values) <= FEW_VALUES or not one_length or (values % 1).any():
        return False
    return len(np.unique(values)) == len(values) and (values % 10 != 0).mean() > 0.5


def logarithm(values: np.ndarray) -> np.ndarray:
    """Return log10 of the values, after adding 1 to all of them if any is 0."""
    return np.log10(values + (values.min() == 0))


def needs_logarithm(values: np.ndarray) -> bool:
    """Say whether amounts span a factor of 100, with a long tail that a logarithm evens out."""
    if values.min() < 0 or values.max() < 100 * (values.min() or 1):
        return False
    return skew(values) > max(1, 2 * abs(skew(logarithm(values))))


def standardise(values: np.ndarray) -> np.ndarray:
    """Return each column with mean 0 and standard deviation 1, however large its values."""
    shrunk = values / np.abs(values).max(axis=0)
    return (shrunk - shrunk.mean(axis=0)) / shrunk.std(axis=0)


def skew(values: np.ndarray) -> float:
    """Return how lopsided values are: 0 if symmetric, and positive for a tail on the right."""
    return float((standardise(values) ** 3).mean())
