"""One column's cells, sorted into gaps, numbers that a workbook stored, and written text."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from kmeans_lessons.data.reading.cells import GAPS, PADDING, Cell, text_of
from kmeans_lessons.data.reading.grid import Grid, shorten
from kmeans_lessons.data.reading.numbers import readings


class Column:
    """Trimmed cells that know their lines, so that messages can point at one."""

    def __init__(self, name: str, cells: list[Cell], grid: Grid, missing: list[str]) -> None:
        self.name, self.grid = name, grid
        trimmed = [cell.strip(PADDING) if isinstance(cell, str) else cell for cell in cells]
        self.values = np.fromiter(trimmed, dtype=object, count=len(trimmed))
        self.gap_numbers = [value for spelling in missing for value in readings(spelling)[:1]]
        spellings: set[Cell] = {*GAPS, *missing, *self.gap_numbers}
        self.gaps = spellings.intersection(trimmed)
        self.is_gap = self.where(self.gaps)
        self.is_written = ~self.is_gap
        if grid.separator is None:
            self.is_written &= [isinstance(cell, str) for cell in trimmed]
        self.is_stored = ~self.is_gap & ~self.is_written
        self.written: list[str] = self.values[self.is_written].tolist()

    def where(self, wanted: set[Cell] | set[str]) -> NDArray[np.bool_]:
        """Mark the rows that hold one of these values."""
        if not wanted:
            return np.zeros(len(self.values), dtype=bool)
        return pd.Series(self.values, dtype=object, copy=False).isin(wanted).to_numpy()

    def line_of(self, value: Cell) -> int:
        """Return the first line on which a value appears."""
        return self.grid.lines[self.values.tolist().index(value)]

    def quote(self, value: Cell) -> str:
        """Name a value for a message, such as ``'12kg' on line 7``."""
        return f"{shorten(text_of(value))} on line {self.line_of(value)}"

    def note(self, fact: str) -> None:
        """Record something that the user should know about this column."""
        self.grid.notes.append(f"Column {self.name!r} {fact}.")

    def error(self, problem: str, remedy: str) -> ValueError:
        """Make the error for a column that cannot be typed without guessing."""
        return ValueError(
            f"Column {self.name!r} {problem}. {remedy}. "
            f"To keep the column as it is written, pass text=[{self.name!r}]."
        )
