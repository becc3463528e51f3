"""A CSV file whose cells can be changed while every other byte stays as it was."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from kmeans_lessons.grading.encoding import encoding_of

MAX_BYTES = 20 * 2**20
DELIMITERS = ",;\t"


@dataclass(frozen=True)
class Cell:
    """A cell's text, without quotes or outer spaces, and its place in the file."""

    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Table:
    """The rows of a CSV file that are not empty."""

    text: str
    encoding: str
    delimiter: str
    rows: list[list[Cell]]

    def with_changes(self, changes: dict[Cell, str]) -> bytes:
        """Return the file with new numbers in some cells, quoted if the old ones were."""
        pieces, position = [], 0
        for cell in sorted(changes, key=lambda cell: cell.start):
            value = changes[cell]
            if self.text.startswith('"', cell.start) or self.delimiter in value:
                value = f'"{value}"'
            pieces += [self.text[position : cell.start], value]
            position = cell.end
        return "".join([*pieces, self.text[position:]]).encode(self.encoding, "surrogateescape")


def read_csv(path: Path) -> Table:
    """Read a file with commas, semicolons or tabs, whichever gives the most even rows."""
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path} is larger than {MAX_BYTES // 2**20} MB, so it is no class list.")
    data = path.read_bytes()
    if not (encoding := encoding_of(data)):
        raise ValueError(f"{path} is not a CSV file. In your spreadsheet, save it as CSV UTF-8.")
    text = data.decode(encoding, "surrogateescape")
    tables = [Table(text, encoding, delimiter, _split(text, delimiter)) for delimiter in DELIMITERS]
    return max(tables, key=_evenness)


def _split(text: str, delimiter: str) -> list[list[Cell]]:
    """Split as the csv module does, which cannot say where a cell lies."""
    pattern = re.compile(
        rf'(?P<cell> *"(?P<quoted>(?:[^"]|"")*+)" *|[^{delimiter}\r\n]*)'
        rf"(?:(?P<more>{delimiter})|\r\n?|\n|\Z)"
    )
    preamble = re.match(r'\ufeff?("?sep=.+[\r\n]+)?', text)
    rows, row = [], []
    for match in pattern.finditer(text, preamble.end() if preamble else 0):
        value = match["cell"] if match["quoted"] is None else match["quoted"].replace('""', '"')
        row.append(Cell(_tidy(value), *match.span("cell")))
        if not match["more"]:
            rows.append(row)
            row = []
    return [row for row in rows if any(cell.text for cell in row)]


def _tidy(value: str) -> str:
    """A cell's text as it can be compared and printed."""
    return value.encode(errors="replace").decode().replace("\xa0", " ").strip()


def _evenness(table: Table) -> tuple[int, int]:
    """Count the rows of the commonest width above one, then that width."""
    widths = Counter(len(row) for row in table.rows if len(row) > 1)
    return max(((rows, width) for width, rows in widths.items()), default=(0, 0))
