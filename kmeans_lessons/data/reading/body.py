"""The rows under the header: footers and repeated headers out, and every row the same width."""

import re
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from kmeans_lessons.data.reading.cells import text_of
from kmeans_lessons.data.reading.grid import Grid, check_size
from kmeans_lessons.data.reading.header import Outline, filled, first_filled

_CREDIT = re.compile(
    r"(sources?|notes?|quelle|fuente|generated|exported|downloaded|copyright)\b[\w ]*:", re.I
)
_NOTE = re.compile(r"[*†©`]|# |\(?\d+ (rows?|records?)\b|[^\W\d][\w ]*: |(\S+ ){6}|end of ", re.I)
_FOOTER_ROWS = 60


def drop_footer(grid: Grid, outline: Outline) -> None:
    """Take out the notes under the table, from the first that is plainly one."""
    start = len(grid.rows)
    for index in reversed(range(max(start - _FOOTER_ROWS, 1), start)):
        row = grid.texts(index)
        set_apart = grid.follows_gap(index) and not grid.follows_gap(index - 1)
        if _is_note(row, set_apart, outline):
            start = index
        elif outline.has_numbers(row) or (outline.is_wide(row) and not outline.has_words(row)):
            break
    while len(grid.rows) > start:
        grid.drop(start, "a note under the table")


def _is_note(row: list[str], set_apart: bool, outline: Outline) -> bool:
    """Tell a note from a record, even from one that has every number missing."""
    position = first_filled(row)
    if position > outline.left:
        return set_apart and filled(row) == 1 and not outline.has_numbers(row)
    first = row[position]
    if first.endswith(":") and filled(row) <= 2:
        return True
    is_credit = bool(outline.numeric and _CREDIT.match(first))
    if outline.has_numbers(row):
        return is_credit and len(row) < outline.width
    is_worded = is_credit or bool(outline.numeric and _NOTE.match(first))
    if filled(row) > 1 or outline.width == 1:
        return outline.has_words(row) and (set_apart or is_worded)
    return set_apart or is_worded or len(row) == 1 or outline.has_words(row)


def drop_repeated_headers(grid: Grid, header: list[str]) -> None:
    """Take out copies of the header, as joined files and printed pages have."""
    if filled(header) < 2:
        return
    last = _last_named(header)
    name = header[last]
    alike = [index for index, row in enumerate(grid.rows) if len(row) > last and row[last] == name]
    copies = {index for index in alike if grid.texts(index) == header}
    if copies:
        grid.notes.append(
            f"Skipped {len(copies)} repeat(s) of the column names, "
            f"from line {grid.lines[min(copies)]}."
        )
        grid.keep([index for index in range(len(grid.rows)) if index not in copies])


def _last_named(header: list[str]) -> int:
    return max(position for position, name in enumerate(header) if name)


def to_rectangle(grid: Grid, header: list[str], keep_all: bool) -> NDArray[np.object_]:
    """Return the cells as an array, refusing rows whose values may be in the wrong columns."""
    lengths = np.fromiter(map(len, grid.rows), dtype=int, count=len(grid.rows))
    width = int(lengths.max(initial=len(header)))
    check_size(len(lengths), width)
    if len(lengths) and not keep_all:
        _check_lengths(grid, header, lengths)
    for index in np.flatnonzero(lengths < width):
        grid.rows[index] = (*grid.rows[index], *[""] * (width - lengths[index]))
    cells = np.fromiter(chain.from_iterable(grid.rows), dtype=object, count=len(lengths) * width)
    return cells.reshape(len(lengths), width)


def _check_lengths(grid: Grid, header: list[str], lengths: NDArray[np.int_]) -> None:
    usual = int(np.bincount(lengths).argmax())
    named = _last_named(header) + 1 if header else usual
    for index in np.flatnonzero(lengths < named)[:1].tolist():
        raise ValueError(
            f"The table has {named} columns, but {grid.quote(index)} has {lengths[index]}. "
            f"Mend it, leave it out with skip=[{grid.lines[index]}], or pass keep_all=True "
            "if short rows only lack their last values."
        )
    too_long = np.flatnonzero(lengths > (len(header) or usual)).tolist()
    # Where the last column may be empty, an extra empty cell can be that one, pushed along.
    may_end_empty = len(too_long) and any(not text_of(row[named - 1]) for row in grid.rows)
    for index in too_long:
        if any(grid.texts(index)[named:]) or (may_end_empty and lengths[index] > usual):
            raise ValueError(
                f"The table has {named} columns, but {grid.quote(index)} has {lengths[index]}. "
                f"A value may hold a {grid.separator!r} without quotation marks around it. Mend "
                f"it, leave it out with skip=[{grid.lines[index]}], or pass keep_all=True if "
                "the extra cells are columns of their own, on the right."
            )
