"""Columns of words, where "NA" or "None" may be a gap or a real value."""

import re
import unicodedata
from collections.abc import Collection

import numpy as np
import pandas as pd

from kmeans_lessons.data.reading.cells import SURE_GAPS, Cell, text_of
from kmeans_lessons.data.reading.column import Column

_TWO_CAPITALS = re.compile(r"[A-Z]{2}")
_TRUTH = {"true": True, "false": False}


def to_verbatim(column: Column) -> pd.Series:
    """Return the column as it is written, with only its empty cells missing."""
    return pd.Series([text_of(value) or np.nan for value in column.values])


def to_text(column: Column, missing: Collection[str], gaps_among_numbers: set[Cell]) -> pd.Series:
    """Return the column as text, or as booleans if each value is true or false."""
    gaps = {gap for gap in column.gaps if gap in SURE_GAPS or gap in gaps_among_numbers}
    gaps -= _real_values(column, gaps_among_numbers) if "NA" not in missing else set()
    is_gap = column.where(gaps.union(missing))
    texts = column.values[~is_gap].tolist()
    if column.is_stored.any() or not "".join(texts).isascii():
        texts = [_tidy(text_of(value)) for value in texts]
    values = np.full(len(is_gap), np.nan, dtype=object)
    if all(text.lower() in _TRUTH for text in texts):
        values[~is_gap] = [_TRUTH[text.lower()] for text in texts]
        return pd.Series(values, dtype="boolean" if is_gap.any() else bool)
    values[~is_gap] = np.fromiter(texts, dtype=object, count=len(texts))
    return pd.Series(values)


def _tidy(text: str) -> str:
    """Make texts that look the same equal: macOS splits accents off, and web pages fix spaces."""
    return unicodedata.normalize("NFC", text).replace("\u00a0", " ")


def _real_values(column: Column, gaps_among_numbers: set[Cell]) -> set[str]:
    """Return the usual spellings of "missing" that mean something else in this column."""
    if "-" in column.gaps and "+" in column.written:
        return {"-", "--"}
    is_coded = bool(column.written) and all(map(_TWO_CAPITALS.fullmatch, column.written))
    if "NA" not in column.gaps or not is_coded:
        return set()
    if len(set(column.values)) < len(column.values) or "NA" in gaps_among_numbers:
        raise column.error(
            f"holds two-letter codes, so {column.quote('NA')} could be a code (Namibia, "
            "North America) or a missing value",
            "Pass missing=['NA'] if it means missing",
        )
    column.note(f"has one code for each row, so {column.quote('NA')} is kept as a code")
    return {"NA"}
