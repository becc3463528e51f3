"""Finding the row of column names, under whatever title or export details come first."""

import re
from collections import Counter
from itertools import pairwise, zip_longest

from kmeans_lessons.data.reading.cells import is_word
from kmeans_lessons.data.reading.grid import SAMPLE_ROWS, Grid
from kmeans_lessons.data.reading.numbers import UNIT, is_number

_YEAR = re.compile(r"(1[89]|20)\d\d")
_UNIT_OR_RULE = re.compile(rf"{UNIT}|years?|[-=]+|\(\D*\)|\[\D*\]|")
_PREAMBLE_ROWS = 60
_SAMPLE_CELLS = 20_000


class Outline:
    """A grid's first rows, where the table in it starts and ends, and its columns of numbers."""

    def __init__(self, grid: Grid) -> None:
        widest = max(map(len, grid.rows[:SAMPLE_ROWS]))
        count = min(len(grid.rows), SAMPLE_ROWS, max(_SAMPLE_CELLS // widest, 20))
        self.rows = [grid.texts(index) for index in range(count)]
        may_have_title = grid.follows_gap(1)
        self.width = max(map(filled, self.rows[may_have_title:]))
        wide = [row for row in self.rows if self.is_wide(row)]
        self.left = min((first_filled(row) for row in wide), default=0)
        below = wide[len(wide) // 2 :][:30]
        columns = enumerate(zip_longest(*below, fillvalue=""))
        self.numeric = [
            index
            for index, cells in columns
            if sum(map(is_number, cells)) >= max(sum(map(is_word, cells)), 1)
        ]

    def is_wide(self, row: list[str]) -> bool:
        """Say whether a row spans the table. The first column may have no name."""
        return 2 * filled(row) > self.width or (self.width == 2 and row[0] == "" and any(row[1:2]))

    def over_numbers(self, row: list[str]) -> list[str]:
        """Return a row's filled cells in the columns that hold numbers."""
        return [row[index] for index in self.numeric if index < len(row) and row[index]]

    def has_words(self, row: list[str]) -> bool:
        """Say whether a row has a word where other rows have numbers."""
        return any(map(is_word, self.over_numbers(row)))

    def has_numbers(self, row: list[str]) -> bool:
        """Say whether a row has a number where other rows do."""
        return any(map(is_number, self.over_numbers(row)))

    def is_names(self, index: int) -> bool:
        """Say whether a row names the number columns: in words, by years, or as 0, 1, 2."""
        row = self.rows[index]
        if not self.has_numbers(row):
            return self.has_words(row) and not _is_units(row)
        below = [self.over_numbers(other) for other in self.rows[index + 1 : index + 4]]
        holds_years = all(any(map(_YEAR.fullmatch, cells)) for cells in below if cells)
        return _is_series(row) and not holds_years


def filled(row: list[str]) -> int:
    """Count the cells that are not empty."""
    return len(row) - row.count("")


def first_filled(row: list[str]) -> int:
    """Return the position of the first cell that is not empty."""
    return next(position for position, cell in enumerate(row) if cell)


def _is_series(row: list[str]) -> bool:
    """Say whether a row's numbers are evenly spaced years, or the default names 0, 1, 2."""
    numbers = [cell for cell in row if is_number(cell)]
    if len(numbers) < 2:
        return False
    if all(map(_YEAR.fullmatch, numbers)):
        steps = {int(later) - int(year) for year, later in pairwise(numbers)}
        return len(steps) == 1 and 0 not in steps
    return row[0] == "" and numbers == [str(number) for number in range(len(numbers))]


def _is_units(row: list[str]) -> bool:
    return all(map(_UNIT_OR_RULE.fullmatch, row))


def take_header(grid: Grid, outline: Outline, line: int | None, keep_all: bool) -> list[str]:
    """Remove the header and all above it from the grid, and return the header's cells.

    ``line`` is the header's line number, 0 if there is no header, or None to find it.
    """
    if line == 0:
        return []
    if line is not None and line not in grid.lines:
        raise ValueError(f"header={line} names a line that is empty, skipped or past the end.")
    index = _find_header(grid, outline) if line is None else grid.lines.index(line)
    if index:
        more = f" and {index - 1} more" if index > 1 else ""
        grid.notes.append(f"Skipped {grid.quote(0)}{more}: above the column names.")
    header = grid.texts(index)
    del grid.rows[: index + 1], grid.lines[: index + 1]
    if len(grid.rows) > 1 and outline.numeric and _is_units(grid.texts(0)) and not keep_all:
        grid.drop(0, "units or a rule under the column names")
    return header


def _find_header(grid: Grid, outline: Outline) -> int:
    """Take the first row that spans the table, unless it only leads up to a likelier one."""
    rows = outline.rows[:_PREAMBLE_ROWS]
    wide = [index for index, row in enumerate(rows) if outline.is_wide(row)] or [0]
    index = wide[0]
    for later in wide[1:]:
        if outline.is_names(later) and _is_preamble(grid, outline, later):
            index = later
    row, below = rows[index], index + 1
    if outline.has_numbers(row) and not (outline.is_names(index) or outline.has_words(row)):
        raise _no_header(grid, index)
    if index and not outline.numeric and below == len(grid.rows):
        raise _no_header(grid, index)
    if below in wide and not outline.numeric:
        # Among words alone, only an empty line or a fuller row can show where the names are.
        is_set_apart = grid.follows_gap(below) and not grid.follows_gap(below + 1)
        if is_set_apart and filled(rows[below]) > filled(row):
            return below
        if is_set_apart:
            raise _two_headers(grid, index)
    if below in wide and len(outline.numeric) > 1 and outline.is_names(below):
        raise _two_headers(grid, index)
    return index


def _no_header(grid: Grid, index: int) -> ValueError:
    may_be_one_column = index > 0 and grid.separator == "," and len(grid.rows[index]) == 2
    return ValueError(
        f"The first row, {grid.quote(index)}, looks like data and not like column names. Pass "
        f"header=0 if the file has no names, or header={grid.lines[index]} if these are the names."
        + (" For one column with decimal commas, pass separator=';'." if may_be_one_column else "")
    )


def _two_headers(grid: Grid, index: int) -> ValueError:
    first, second = grid.lines[index : index + 2]
    return ValueError(
        f"Both {grid.quote(index)} and {grid.quote(index + 1)} could be the column names. Pass "
        f"header={second} for the second. For the first, pass header={first}, with "
        f"skip=[{second}] if the second is not data."
    )


def _is_preamble(grid: Grid, outline: Outline, end: int) -> bool:
    """Say whether the rows above ``end`` lead up to a table, and are not a table themselves."""
    above, names = outline.rows[:end], outline.rows[end]
    if not any(map(outline.has_numbers, outline.rows[end + 1 :])):
        return False
    if all(row[0].startswith("#") for row in above):
        return not any(outline.has_numbers(row) and not outline.has_words(row) for row in above)
    as_full = [row for row in above if filled(row) >= filled(names)]
    records = [row for row in above if filled(row) > 2 and outline.has_numbers(row)]
    if not as_full:
        return len(records) < 2
    details = [row for row in as_full if outline.has_numbers(row) and not row[0].endswith(":")]
    return grid.follows_gap(end) and not grid.follows_gap(end + 1) and len(details) < 2


def name_columns(header: list[str], positions: list[int], notes: list[str]) -> list[str]:
    """Give the columns at ``positions`` names that are all present and all different."""
    taken = set(header)
    seen: Counter[str] = Counter()
    names = []
    for position in positions:
        written = " ".join(header[position].split()) if position < len(header) else ""
        name = base = written or f"column_{position + 1}"
        if seen[base] or (name != written and name in taken):
            while name in taken:
                name = f"{base}.{max(seen[base], 1)}"
                seen[base] += name in taken
        if header and name != written:
            why = "repeats an earlier name" if written else "has no name"
            notes.append(f"Column {position + 1} {why}, so it is called {name!r}.")
        seen[base] += 1
        taken.add(name)
        names.append(name)
    return names
