"""First guesses about a table's columns: which are measurements, and which need a logarithm."""

import numpy as np
import pandas as pd

from kmeans_lessons.data.reading.cells import name_words, names_an_identifier

MOST_MISSING = 1 / 3
FEW_VALUES = 12

_COUNTER_ENDINGS = {"number", "num", "idx"}
_COUNTER_NAMES = {"index", "row", "rank", "rownames", "unnamed"}
_CALENDAR_NAMES = {"year", "yr", "month", "day", "date", "timestamp", "quarter", "weekday"}
_CATEGORY_NAMES = {"label", "class", "target", "cluster", "category", "type", "group", "region"}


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
    if (values == values.round()).all() and (reason := _why_a_label(name, values)):
        return reason
    if len(values) < (1 - MOST_MISSING) * len(column):
        return f"missing in {1 - len(values) / len(column):.0%} of the rows"
    return None


def finite_values(column: pd.Series) -> np.ndarray:
    """Return a numeric column's values without its gaps and infinities."""
    values = column.to_numpy(dtype=float, na_value=np.nan)
    return values[np.isfinite(values)]


def _why_a_label(name: str, values: np.ndarray) -> str | None:
    """Recognise whole numbers that name things, by the column's name or by their pattern."""
    words = name_words(name) or [""]
    distinct = len(np.unique(values))
    is_counter = words[-1] in _COUNTER_ENDINGS or name.lower().partition(":")[0] in _COUNTER_NAMES
    if is_counter or names_an_identifier(name):
        return "an identifier, going by its name"
    is_year = "year" in words and values.min() >= 1800 and values.max() <= 2100
    if is_year or (len(words) == 1 and words[0] in _CALENDAR_NAMES):
        return "a date, going by its name"
    if distinct == len(values) and _is_serial(values):
        return "an identifier: a different serial number in each row"
    if words[-1] in _CATEGORY_NAMES and distinct <= max(FEW_VALUES, len(values) // 20):
        return "a category, going by its name"
    if distinct == 2 and len(values) > FEW_VALUES:
        return "a category: it has only two values"
    return None


def _is_serial(values: np.ndarray) -> bool:
    """Say whether distinct whole numbers count the rows, or are long codes of one length."""
    n, low, high = len(values), values.min(), values.max()
    counts_rows = high - low == n - 1 and (n > FEW_VALUES or (n > 3 and low in (0, 1)))
    counts_with_gaps = n > FEW_VALUES and np.median(np.diff(values)) == 1
    is_long_code = low >= 1e7 and may_be_codes(values)
    return bool(counts_rows or counts_with_gaps or is_long_code)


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
