"""Rows of totals, which would pass for one enormous record."""

import re

import numpy as np
import pandas as pd

from kmeans_lessons.data.reading.grid import Grid
from kmeans_lessons.data.reading.header import Outline
from kmeans_lessons.data.reading.numbers import is_number, readings

_WORDS = ["total", "sum", "gesamt", "totaal", "итого", "合计", "合計"]
_TOTAL = rf"(?:grand |sub-? ?)?(?:{'|'.join(_WORDS)})(?:s|e|me)?"
_LABEL = re.compile(rf"(?:{_TOTAL}|average|avg|mean)(?: ?\(.*\))?[:.]?", re.IGNORECASE)
_MENTION = re.compile(rf"\b(?:{_TOTAL})\b", re.IGNORECASE)
_MOST_TOTAL_ROWS = 4


def take_totals(grid: Grid, outline: Outline) -> Grid:
    """Move the last rows that are labelled as totals or averages to a grid of their own."""
    totals = Grid([], [])
    while len(grid.rows) > 1 and len(totals.rows) < _MOST_TOTAL_ROWS:
        row = grid.texts(-1)
        labelled = [position for position, cell in enumerate(row) if _LABEL.fullmatch(cell)]
        if not labelled or not outline.numeric or _is_category(grid, labelled[0]):
            break
        if labelled[0] in outline.numeric or not outline.has_numbers(row):
            grid.drop(-1, "a row of totals")
        else:
            totals.rows.insert(0, grid.rows.pop())
            totals.lines.insert(0, grid.lines.pop())
    return totals


def _is_category(grid: Grid, position: int) -> bool:
    """Say whether the last row's label is an ordinary value of its column, as "Average" may be."""
    label = grid.rows[-1][position]
    return any(label in row[position : position + 1] for row in grid.rows[:-1])


def confirm_totals(totals: Grid, table: pd.DataFrame, positions: list[int]) -> list[str]:
    """Return a note for each row of ``totals``, or refuse one whose figures do not add up."""
    notes = []
    for index, line in enumerate(totals.lines):
        row = dict(enumerate(totals.texts(index)))
        verdicts = [
            _summarises(row[position], table[name])
            for name, position in zip(table, positions, strict=True)
            if is_number(row.get(position, "")) and table[name].dtype.kind in "if"
        ]
        if 2 * sum(verdicts) < len(verdicts):
            raise _doubt(totals.quote(index), [line], "is labelled as a total but does not add up")
        notes.append(f"Skipped {totals.quote(index)}: a row of totals.")
    return notes


def _summarises(text: str, column: pd.Series) -> bool:
    """Say whether a cell is the sum or the mean of a column, allowing for rounding."""
    scale = 100 if "%" in text else 1
    figures = np.array([column.sum(), column.mean()]) * scale
    return any(
        np.isclose(value, figures, rtol=0.002, atol=0.5 * 10.0 ** -_decimals(value)).any()
        for value in readings(text)
    )


def _decimals(value: float) -> int:
    return len(np.format_float_positional(value).partition(".")[2])


def refuse_hidden_totals(grid: Grid, table: pd.DataFrame) -> None:
    """Refuse subtotals among the rows, and a last row that is the sum of the others."""
    amounts = table.select_dtypes("number").to_numpy(dtype=float)
    if not amounts.size:
        return
    running = np.vstack([np.zeros(amounts.shape[1]), np.where(np.isfinite(amounts), amounts, 0)])
    running = running.cumsum(axis=0)
    words = table.select_dtypes(exclude=["number", "bool", "boolean"])
    found, start = [], 0
    for index in _rows_that_mention_totals(words):
        above = running[index] - running[start]
        others = running[-1] - np.nan_to_num(amounts[index])
        if (
            index - start > 1
            and _sums_in(amounts[index], above)
            or _sums_in(amounts[index], others)
        ):
            found.append(index)
        start = index + 1
    last = len(table) - 1
    unlabelled = bool(words.iloc[last].isna().any())
    if not found and last > 2 and _sums_in(amounts[last], running[last]) >= 2 - unlabelled:
        found.append(last)
    if found:
        lines = [grid.lines[index] for index in found]
        raise _doubt(grid.quote(found[0]), lines, "is the sum of other rows")


def _rows_that_mention_totals(words: pd.DataFrame) -> list[int]:
    mentions = np.zeros(len(words), dtype=bool)
    for _, column in words.items():
        texts = column.to_numpy(dtype=object, na_value="").tolist()
        joined = "\n".join(texts).lower()
        if any(word in joined for word in _WORDS):
            mentions |= [bool(_MENTION.search(text)) for text in texts]
    return np.flatnonzero(mentions).tolist()


def _sums_in(row: np.ndarray, sums: np.ndarray) -> int:
    """Count the row's figures that equal ``sums``, or return 0 if most of them do not."""
    stated = np.isfinite(row) & (row != 0)
    matches = int((stated & np.isclose(row, sums, rtol=1e-6, atol=0)).sum())
    return matches if 2 * matches >= stated.sum() else 0


def _doubt(row: str, lines: list[int], reason: str) -> ValueError:
    listed = str(lines) if len(lines) <= 30 else f"[{lines[0]}, {lines[1]}, ...]"
    return ValueError(
        f"The row on {row} {reason}. Leave such rows out with skip={listed}, "
        "or pass keep_all=True if they are data."
    )
