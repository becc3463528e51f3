"""Reading a user's own table, as people save it."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from kmeans_lessons.data.reading import body, totals
from kmeans_lessons.data.reading.cells import text_of
from kmeans_lessons.data.reading.delimited import read_delimited
from kmeans_lessons.data.reading.dtypes import type_columns
from kmeans_lessons.data.reading.grid import MAX_BYTES, Grid
from kmeans_lessons.data.reading.header import Outline, name_columns, take_header
from kmeans_lessons.data.reading.options import Options
from kmeans_lessons.data.reading.workbook import is_workbook, read_workbook


@dataclass(frozen=True, eq=False)
class Source:
    """A table together with the file that it came from.

    ``table`` is what `read_table` returns. ``cells`` has the same rows and columns, exactly as
    they were saved. ``separator`` is None for a workbook. ``notes`` says what was skipped,
    renamed or kept as text.
    """

    path: Path
    table: pd.DataFrame
    cells: pd.DataFrame
    separator: str | None
    notes: list[str]

    def __repr__(self) -> str:
        rows, columns = self.table.shape
        return "\n  ".join([f"{self.path.name}: {rows:,} rows, {columns:,} columns", *self.notes])


def read_table(path: str | PathLike[str], **options: Any) -> pd.DataFrame:
    """Read a CSV, TSV, xlsx, xls or ods file into a DataFrame.

    The separator, decimal mark, encoding, header and missing values are found from the file.
    Titles, empty rows, footers and totals are left out, and ``.attrs["notes"]`` lists them.
    Dates stay text. Where the file can be read in two ways, a ValueError names the line and
    the option to pass. Lines count from 1, as in an editor or a spreadsheet.

    Parameters
    ----------
    path : str or Path
    sheet : str, optional
        The sheet of a workbook.
    separator : str, optional
        The character between cells. ``" "`` means any run of spaces.
    encoding : str, optional
        Such as ``"cp1250"``.
    decimal : "." or ",", optional
        The decimal mark. The other one may then group thousands.
    header : int, optional
        The line that holds the column names, or 0 if none does.
    skip : list of int, optional
        Lines to leave out.
    keep_all : bool, default False
        Take every line under the header as data, even if it is ragged or looks like a total.
    text : list of str, optional
        Columns to keep as text. Only an empty cell is missing in them.
    missing : list of str, optional
        More spellings of "missing", such as ``["-999"]``.
    """
    source = open_table(path, **options)
    source.table.attrs["notes"] = source.notes
    return source.table


def open_table(path: str | PathLike[str], **options: Any) -> Source:
    """Read a file as `read_table` does, and keep what `save_labelled` needs to write it back."""
    file, settings = Path(path).expanduser(), Options(**options)
    try:
        return _find_table(file.absolute(), _read_grid(file, settings), settings)
    except ValueError as error:
        raise ValueError(f"Cannot read {file.name}. {error}") from None


def _read_grid(file: Path, options: Options) -> Grid:
    try:
        if file.stat().st_size > MAX_BYTES:
            raise ValueError(f"It is larger than {MAX_BYTES:,} bytes, which is the limit.")
        data = file.read_bytes()
    except OSError as error:
        raise ValueError(f"{error.strerror}: {file.absolute()}") from None
    grid = (
        read_workbook(data, options.sheet) if is_workbook(data) else read_delimited(data, options)
    )
    if skipped := set(options.skip):
        grid.keep([index for index, line in enumerate(grid.lines) if line not in skipped])
    if not grid.rows:
        raise ValueError("It is empty.")
    return grid


def _find_table(file: Path, grid: Grid, options: Options) -> Source:
    outline = Outline(grid)
    header = take_header(grid, outline, options.header, options.keep_all)
    summaries = Grid([], [])
    if not options.keep_all:
        body.drop_footer(grid, outline)
        body.drop_repeated_headers(grid, header)
        summaries = totals.take_totals(grid, outline)
    if not grid.rows:
        raise ValueError("It has column names, but no rows under them.")
    array = body.to_rectangle(grid, header, options.keep_all)
    positions = [
        position
        for position, column in enumerate(array.T)
        if any(header[position : position + 1]) or any(map(text_of, column))
    ]
    names = name_columns(header, positions, grid.notes)
    kept = array if len(positions) == array.shape[1] else array[:, positions]
    cells = pd.DataFrame(kept, columns=names, dtype=object, copy=False)
    table = type_columns(cells, grid, options)
    if not options.keep_all:
        totals.refuse_hidden_totals(grid, table)
        grid.notes += totals.confirm_totals(summaries, table, positions)
    return Source(file, table, cells, grid.separator, grid.notes)
