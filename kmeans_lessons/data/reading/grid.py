"""A file's cells, before anything is known about headers or types."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from kmeans_lessons.data.reading.cells import Cell, text_of

MAX_BYTES = 250_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_CELLS = 25_000_000
MAX_COLUMNS = 16_384

SAMPLE_ROWS = 200
"""How many rows are looked at to find the separator and the header."""


@dataclass
class Grid:
    """The rows that are not empty, each with its line number in the file, counted from 1.

    ``separator`` is None for a workbook. ``notes`` collects what the reader passed over.
    """

    rows: list[Sequence[Cell]]
    lines: list[int]
    separator: str | None = None
    notes: list[str] = field(default_factory=list)

    def texts(self, index: int) -> list[str]:
        """Return the cells of one row as trimmed text."""
        return [text_of(cell) for cell in self.rows[index]]

    def quote(self, index: int) -> str:
        """Name a row for a message, such as ``line 3 ('Source: survey')``."""
        content = ", ".join(filter(None, self.texts(index)))
        return f"line {self.lines[index]} ({shorten(content)})"

    def follows_gap(self, index: int) -> bool:
        """Say whether an empty line comes just before this row."""
        if not 0 < index < len(self.lines):
            return False
        breaks = "".join(map(str, self.rows[index - 1])).count("\n") if self.separator else 0
        return self.lines[index] > self.lines[index - 1] + breaks + 1

    def drop(self, index: int, what: str | None = None) -> None:
        """Take a row out, with a note if ``what`` says what it was."""
        if what:
            self.notes.append(f"Skipped {self.quote(index)}: {what}.")
        del self.rows[index], self.lines[index]

    def keep(self, indices: list[int]) -> None:
        """Take out every row but these."""
        self.rows = [self.rows[index] for index in indices]
        self.lines = [self.lines[index] for index in indices]


def shorten(text: str) -> str:
    """Quote a cell's text, cut to a length that suits a message."""
    return repr(text if len(text) <= 50 else text[:47] + "...")


def check_size(rows: int, columns: int) -> None:
    """Refuse a table past the limits."""
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise ValueError(
            f"It has {rows:,} rows and {columns:,} columns. The limits are {MAX_CELLS:,} cells "
            f"and {MAX_COLUMNS:,} columns. Save the part that you need as a file of its own."
        )
