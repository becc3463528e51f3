"""Which records are the table: under its title and header, and above its notes and totals.

A line is left out only if the file shows that it is no record. Any other is kept, or asked about.
"""

import re
from collections import Counter
from itertools import pairwise, zip_longest

import numpy as np
import pandas as pd

from kmeans_lessons.data.reading.cells import (
    UNIT,
    is_number,
    is_word,
    readings,
    split_unit,
    text_of,
)
from kmeans_lessons.data.reading.columns import Column
from kmeans_lessons.data.reading.grid import Grid, check_size

_MARGIN_ROWS = 60
"""How many rows may stand above the header, or under the table."""

_YEAR = re.compile(r"(1[89]|20)\d\d([.,]0+)?")
_UNIT = re.compile(rf"{UNIT}|years?|\(\D*\)|\[\D*\]")
_RULE = re.compile(r"[-=]{3,}|")

_TOTAL_WORDS = ["total", "sum", "gesamt", "totaal", "итого", "合计", "合計"]
_TOTAL = rf"(?:grand |sub-? ?)?(?:{'|'.join(_TOTAL_WORDS)})(?:s|e|me)?"
_SUMMARY = re.compile(rf"(?:{_TOTAL}|average|avg|mean)(?: ?\(.*\))?[:.]?", re.IGNORECASE)
_MENTIONS_TOTAL = re.compile(rf"\b(?:{_TOTAL})\b", re.IGNORECASE)

_CREDIT = re.compile(
    r"(sources?|notes?|quelle|fuente)\s*:|©"
    r"|(copyright|generated|exported|downloaded)\b.*(:|©|\b(19|20)\d\d\b)",
    re.IGNORECASE,
)
_NOTE_MARK = re.compile(
    r"[*†#`]|[-=_]{4}|\(?\d+ (rows?|records?)\b|[^\W\d][\w ]*:( |$)|end of ", re.I
)


class Outline:
    """A grid's first rows, the width of the table among them, and its columns of numbers."""

    def __init__(self, grid: Grid) -> None:
        self.rows = grid.sample()
        may_have_title = grid.follows_gap(1)
        self.width = max(map(_filled, self.rows[may_have_title:]))
        wide = [row for row in self.rows if self.is_wide(row)]
        below = wide[len(wide) // 2 :][:30]
        self.numeric = [
            index
            for index, cells in enumerate(zip_longest(*below, fillvalue=""))
            if sum(map(is_number, cells)) >= max(sum(map(is_word, cells)), 1)
        ]

    def is_wide(self, row: list[str]) -> bool:
        """Say whether a row spans the table. The first column may have no name."""
        return 2 * _filled(row) > self.width or (self.width == 2 and not row[0] and any(row[1:2]))

    def over_numbers(self, row: list[str]) -> list[str]:
        """Return a row's filled cells in the columns that hold numbers."""
        return [row[index] for index in self.numeric if index < len(row) and row[index]]

    def has_words(self, row: list[str]) -> bool:
        """Say whether a row has a word where other rows have numbers."""
        return any(map(is_word, self.over_numbers(row)))

    def has_numbers(self, row: list[str]) -> bool:
        """Say whether a row has a number where other rows do."""
        return any(map(is_number, self.over_numbers(row)))

    def is_units(self, row: list[str]) -> bool:
        """Say whether a row gives the units of the numbers, or is a rule of dashes."""
        units = [cell for cell in row if cell not in ("", "-")]
        if not units:
            return len(self.over_numbers(row)) == len(self.numeric) == _filled(row) < self.width
        is_rule = bool(self.numeric) and all(map(_RULE.fullmatch, row))
        return is_rule or (self.has_words(row) and all(map(_UNIT.fullmatch, units)))

    def is_names(self, index: int) -> bool:
        """Say whether a row names the number columns: in words, by years, or as 0, 1, 2."""
        row = self.rows[index]
        if not self.has_numbers(row):
            return self.has_words(row) and not self.is_units(row)
        below = [self.over_numbers(other) for other in self.rows[index + 1 : index + 4]]
        holds_years = all(any(map(_YEAR.fullmatch, cells)) for cells in below if cells)
        return _is_series(row) and not holds_years


def _filled(row: list[str]) -> int:
    return len(row) - row.count("")


def _first_text(row: list[str]) -> str:
    return next(filter(None, row))


def _is_series(row: list[str]) -> bool:
    """Say whether a row's numbers are evenly spaced years, or the default names 0, 1, 2."""
    numbers = [cell for cell in row if is_number(cell)]
    if len(numbers) < 2:
        return False
    if all(map(_YEAR.fullmatch, numbers)):
        steps = {int(later[:4]) - int(year[:4]) for year, later in pairwise(numbers)}
        return len(steps) == 1 and 0 not in steps
    return row[0] == "" and numbers == [str(number) for number in range(len(numbers))]


# The header


def split_header(
    grid: Grid, outline: Outline, line: int | None, notes: list[str]
) -> tuple[Grid, Grid]:
    """Return the header, as a grid of one record or none, and the records under it.

    ``line`` is the header's line number, 0 if there is no header, or None to find it.
    """
    if line == 0:
        return grid.take(slice(0)), grid
    if line is not None and line not in grid.lines:
        raise ValueError(f"header={line} names a line that is empty, skipped or past the end.")
    index = _find_header(grid, outline) if line is None else int(grid.lines.searchsorted(line))
    if index:
        more = f" and {index - 1} more" if index > 1 else ""
        notes.append(f"Skipped {grid.quote(0)}{more}: above the column names.")
    return grid.take([index]), grid.take(slice(index + 1, None))


def _find_header(grid: Grid, outline: Outline) -> int:
    """Take the first row that spans the table, unless it only leads up to a likelier one."""
    rows = outline.rows[:_MARGIN_ROWS]
    wide = [index for index, row in enumerate(rows) if outline.is_wide(row)] or [0]
    index = wide[0]
    for later in wide[1:]:
        if outline.is_names(later) and _is_preamble(grid, outline, later):
            index = later
    row, below = rows[index], index + 1
    if outline.has_numbers(row) and not (outline.is_names(index) or outline.has_words(row)):
        raise _no_header(grid, index)
    if index and not outline.numeric and below == len(grid):
        raise _no_header(grid, index)
    if below in wide and not outline.numeric:
        # Among words alone, only an empty line or a fuller row can show where the names are.
        is_set_apart = grid.follows_gap(below) and not grid.follows_gap(below + 1)
        if is_set_apart and _filled(rows[below]) > _filled(row):
            return below
        if is_set_apart:
            raise _two_headers(grid, index)
    if below in wide and len(outline.numeric) > 1 and outline.is_names(below):
        raise _two_headers(grid, index)
    return index


def _is_preamble(grid: Grid, outline: Outline, end: int) -> bool:
    """Say whether the rows above ``end`` lead up to a table, and are not a table themselves."""
    above, names = outline.rows[:end], outline.rows[end]
    if not any(map(outline.has_numbers, outline.rows[end + 1 :])):
        return False
    figures = [row for row in above if outline.has_numbers(row)]
    if all(row[0].startswith("#") for row in above):
        return all(map(outline.has_words, figures))
    if any(_filled(row) > 2 and not outline.has_words(row) for row in figures):
        return False
    if all(_filled(row) < _filled(names) for row in above):
        return True
    details = [row for row in figures if _filled(row) >= _filled(names) and row[0][-1:] != ":"]
    return grid.follows_gap(end) and not grid.follows_gap(end + 1) and len(details) < 2


def _no_header(grid: Grid, index: int) -> ValueError:
    may_be_one_column = index > 0 and grid.separator == "," and len(grid.texts(index)) == 2
    return ValueError(
        f"The first row, {grid.quote(index)}, looks like data and not like column names. Pass "
        f"header=0 if the file has no names, or header={grid.line(index)} if these are the names."
        + (" For one column with decimal commas, pass separator=';'." if may_be_one_column else "")
    )


def _two_headers(grid: Grid, index: int) -> ValueError:
    first, second = grid.line(index), grid.line(index + 1)
    return ValueError(
        f"Both {grid.quote(index)} and {grid.quote(index + 1)} could be the column names. Pass "
        f"header={second} for the second. For the first, pass header={first}, with "
        f"skip=[{second}] if the second is not data."
    )


def name_columns(header: list[str], positions: list[int], notes: list[str]) -> dict[int, str]:
    """Give the columns at ``positions`` names that are all present and all different."""
    taken = set(header)
    seen: Counter[str] = Counter()
    names = {}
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
        names[position] = name
    return names


# The lines under the header that are no records


def drop_headings(grid: Grid, outline: Outline, header: Grid, notes: list[str]) -> Grid:
    """Leave out a row of units, and copies of the header, as joined files have."""
    if header and len(grid) > 1 and outline.is_units(grid.texts(0)):
        notes.append(f"Skipped {grid.quote(0)}: units or a rule under the column names.")
        grid = grid.take(slice(1, None))
    if header and _filled(header.texts(0)) > 1 and (copies := grid.copies_of(header)):
        first = grid.line(copies[0])
        notes.append(f"Skipped {len(copies)} repeat(s) of the column names, from line {first}.")
        grid = grid.take(np.delete(np.arange(len(grid)), copies))
    return grid


def drop_notes(grid: Grid, outline: Outline, notes: list[str]) -> Grid:
    """Leave out the notes under the table.

    A note has no measurements, but nor has a record whose values are all missing. So it must
    also be a credit ("Source: ..."), or show two of three signs: an empty line sets it apart,
    it does not fit the columns, it opens as notes do ("* ...").
    """
    width = min(len(grid.texts(0)), outline.width)
    opens_alike = bool(_NOTE_MARK.match(_first_text(grid.texts(0))))
    start = len(grid)
    while start > max(len(grid) - _MARGIN_ROWS, 1):
        row = grid.texts(start - 1)
        if not _lacks_measurements(row, outline, width):
            break
        start -= 1
    dropped, doubtful, set_apart = [], [], False
    for index in range(start, len(grid)):
        row = grid.texts(index)
        first, is_lone = _first_text(row), _filled(row) == 1
        set_apart |= grid.follows_gap(index) and not grid.follows_gap(index - 1)
        misfits = len(row) < width or (is_lone and outline.has_words(row))
        has_mark = bool(_NOTE_MARK.match(first) or _SUMMARY.fullmatch(first)) and not opens_alike
        is_credit = _CREDIT.match(first) and (is_lone or misfits or outline.has_words(row))
        if is_credit or set_apart + misfits + has_mark >= 2:
            notes.append(f"Skipped {grid.quote(index)}: a note under the table.")
            dropped.append(index)
            set_apart = True
        elif (is_lone or has_mark) and outline.width > 1:
            doubtful.append(index)
    if doubtful:
        more = f" and {len(doubtful) - 1} more" if len(doubtful) > 1 else ""
        notes.append(
            f"Kept {grid.quote(doubtful[0])}{more} as data. To leave out a note, "
            f"pass skip={[grid.line(index) for index in doubtful]}."
        )
    return grid.take(np.delete(np.arange(len(grid)), dropped)) if dropped else grid


def _lacks_measurements(row: list[str], outline: Outline, width: int) -> bool:
    first = _first_text(row)
    if outline.has_numbers(row):
        is_label = first.endswith(":") and _filled(row) == 2 and not _SUMMARY.fullmatch(first)
        return (is_label and width > 2) or (len(row) < width and bool(_CREDIT.match(first)))
    return bool(outline.numeric) or _filled(row) == 1 or len(row) < width


def split_totals(grid: Grid, outline: Outline) -> tuple[Grid, Grid]:
    """Part the records from the last rows whose only word is "Total", "Average" or the like."""
    end = len(grid)
    while end > max(len(grid) - _MARGIN_ROWS, 1):
        row = grid.texts(end - 1)
        words = [cell for cell in row if is_word(cell)]
        if not (words and all(map(_SUMMARY.fullmatch, words)) and outline.has_numbers(row)):
            break
        label, position = words[0], row.index(words[0])
        # "Average" may be an ordinary value of its column.
        above = grid.take(slice(end - 1)).columns([position])[position]
        if label != _first_text(row) or any(str(cell).strip() == label for cell in above):
            break
        end -= 1
    return grid.take(slice(end)), grid.take(slice(end, None))


def confirm_totals(totals: Grid, table: pd.DataFrame, positions: list[int]) -> list[str]:
    """Return a note for each row of ``totals``, or refuse one that may be a record."""
    notes = []
    for index in range(len(totals)):
        row = dict(enumerate(totals.texts(index)))
        verdicts = [
            _summarises(row[position], table[name])
            for name, position in zip(table, positions, strict=True)
            if is_number(row.get(position, "")) and table[name].dtype.kind in "if"
        ]
        if False in verdicts or True not in verdicts:
            why = "does not add up" if False in verdicts else "may be a record"
            raise _doubt(totals, [index], f"is labelled as a total or an average, but {why}")
        notes.append(f"Skipped {totals.quote(index)}: a row of totals.")
    return notes


def _summarises(text: str, column: pd.Series) -> bool | None:
    """Say whether a cell is a column's sum or mean, or return None if it may be so by chance.

    Any record can lie near the mean, so a mean counts only if it is right to three digits.
    """
    digits, unit = split_unit(text) or ("", "")
    scale = 100 if unit == "%" else 1
    total, mean = column.sum() * scale, column.mean() * scale
    for value in readings(text):
        rounding = 0.51 * 10.0 ** -len(f"{value:.10f}".rstrip("0").partition(".")[2])
        # A total of exact values may differ from the sum of the rounded ones.
        if abs(value - total) <= max(rounding, min(rounding * len(column), 0.002 * abs(total))):
            return True if column.count() > 1 and value else None
        if abs(value - mean) <= rounding:
            is_precise = len(re.sub(r"\D", "", digits).strip("0")) >= 3
            return True if is_precise and not (column * scale == value).any() else None
    return False


def refuse_hidden_totals(grid: Grid, table: pd.DataFrame, columns: list[Column]) -> None:
    """Refuse subtotals among the rows, and a last row that is the sum of the others."""
    amounts = [column.to_numpy() for _, column in table.items() if column.dtype.kind in "if"]
    words = [column for column in columns if table[column.name].dtype.kind == "O"]
    if not amounts:
        return
    with np.errstate(over="ignore", invalid="ignore"):
        whole = np.array([_sum(column) for column in amounts])
        found, start = [], 0
        for index in _rows_that_mention_totals(words):
            row = np.array([column[index] for column in amounts], dtype=float)
            above = np.array([_sum(column[start:index]) for column in amounts])
            if (index - start > 1 and _sums_in(row, above)) or _sums_in(row, whole - row):
                found.append(index)
            start = index + 1
        row = np.array([column[-1] for column in amounts], dtype=float)
        unlabelled = any(pd.isna(table[column.name].iloc[-1]) for column in words)
        if not found and len(table) > 3 and _sums_in(row, whole - row) >= 2 - unlabelled:
            found.append(len(table) - 1)
    if found:
        raise _doubt(grid, found, "is the sum of other rows")


def _sum(values: np.ndarray) -> float:
    total = values.sum(dtype=float)
    return float(total if np.isfinite(total) else values[np.isfinite(values)].sum())


def _rows_that_mention_totals(words: list[Column]) -> list[int]:
    rows: set[int] = set()
    for column in words:
        joined = "\n".join(column.written).lower()
        if any(word in joined for word in _TOTAL_WORDS):
            mentions = set(filter(_MENTIONS_TOTAL.search, column.written))
            rows.update(np.flatnonzero(column.where(mentions)).tolist())
    return sorted(rows)


def _sums_in(row: np.ndarray, sums: np.ndarray) -> int:
    """Count the row's figures that equal ``sums``, or return 0 if most of them do not."""
    stated = np.isfinite(row) & (row != 0)
    matches = int((stated & (np.abs(row - sums) <= 1e-6 * np.abs(sums))).sum())
    return matches if 2 * matches >= stated.sum() else 0


def _lines(grid: Grid, indices: list[int]) -> str:
    lines = grid.lines[indices].tolist()
    return str(lines) if len(lines) <= 30 else f"[{lines[0]}, {lines[1]}, ...]"


def _doubt(grid: Grid, indices: list[int], reason: str) -> ValueError:
    listed = _lines(grid, indices)
    return ValueError(
        f"The row on {grid.quote(indices[0])} {reason}. Leave such rows out with skip={listed}, "
        "or pass keep_all=True if they are data."
    )


# The columns


def find_columns(grid: Grid, header: list[str], keep_all: bool) -> list[int]:
    """Return the positions of the columns, refusing rows whose values may be in the wrong ones."""
    widths = grid.widths
    width = max(int(widths.max()), len(header))
    check_size(len(grid) * width, width)
    usual = int(np.bincount(widths).argmax())
    if not header:
        named = len(header := [""] * usual)
    else:
        named = max(position for position, name in enumerate(header) if name) + 1
    unnamed = [position for position in range(width) if not any(header[position : position + 1])]
    too_long = widths > len(header)
    doubtful = {*unnamed, named - 1} if too_long.any() else {*unnamed}
    # The first record usually shows that a column is in use.
    first = grid.texts(0)
    wanted = [p for p in doubtful if too_long.any() or not any(first[p : p + 1])]
    is_filled = (
        {position: _is_filled(cells) for position, cells in grid.columns(wanted).items()}
        if wanted
        else {}
    )
    if too_long.any():
        overflows = np.any([is_filled[position] for position in range(named, width)], axis=0)
        # Where the last column may be empty, an extra empty cell can be that one, pushed along.
        too_long &= overflows | ((widths > usual) & ~is_filled[named - 1].all())
    ragged = np.flatnonzero(too_long | (widths < named))
    if len(ragged):
        _refuse_ragged(grid, header, named, ragged, keep_all)
    empty = {p for p in unnamed if p in is_filled and not is_filled[p].any()}
    return [position for position in range(width) if position not in empty]


def _is_filled(cells: np.ndarray) -> np.ndarray:
    codes, distinct = pd.factorize(cells)
    return np.array([bool(text_of(cell)) for cell in distinct])[codes]


def _refuse_ragged(
    grid: Grid, header: list[str], named: int, ragged: np.ndarray, keep_all: bool
) -> None:
    """Name the first row of the wrong length. ``keep_all`` lets it pass, unless cells may shift."""
    for index in ragged.tolist():
        row = grid.texts(index)
        has_hole = "" in row[:named] and len(row) > named
        if grid.separator == "\t" and (has_hole or ("" in header[1:named] and any(header))):
            raise ValueError(
                f"The tabs on {grid.quote(index)} do not match the table's {named} columns. If "
                "extra tabs only line the columns up, pass separator='\\t+'. Otherwise mend the "
                f"row, or leave it out with skip=[{grid.line(index)}]."
            )
        if grid.separator != "\t":
            break
    if len(ragged) == len(grid) > 1 and (grid.widths == len(header) + 1).all():
        raise ValueError(
            f"The header has {len(header)} names, but every row has {len(header) + 1} cells. Add "
            "a name to it in the file: at the start, if the first cell is the row's name. For one "
            "column with decimal commas, pass separator=';'."
        )
    if keep_all:
        return
    index = int(ragged[0])
    length = len(grid.texts(index))
    cause, condition = (
        ("", "short rows only lack their last values")
        if length < named
        else (
            f" A value may hold a {grid.separator!r} without quotation marks around it.",
            "the extra cells are columns of their own, on the right",
        )
    )
    if length < named and sum(map(is_number, grid.texts(index)[0].split())) > 2:
        cause = " If spaces part the cells, pass separator=' '."
    raise ValueError(
        f"The table has {named} columns, but {grid.quote(index)} has {length}.{cause} Mend it, "
        f"leave such rows out with skip={_lines(grid, ragged.tolist())}, or pass keep_all=True "
        f"if {condition}."
    )
