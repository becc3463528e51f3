"""Reading a user's own table, as people save it."""

import glob
import os
import re
import warnings
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from kmeans_lessons.data import delimited
from kmeans_lessons.data.reading import layout
from kmeans_lessons.data.reading.cells import shorten
from kmeans_lessons.data.reading.columns import type_columns
from kmeans_lessons.data.reading.grid import Grid, read_text
from kmeans_lessons.data.reading.workbook import is_workbook, read_workbook


@dataclass(frozen=True, eq=False)
class Source:
    """A table together with the file that it came from.

    ``table`` is what `read_table` returns, and is the user's to change; ``as_read`` stays as it
    was. ``notes`` says what was skipped, renamed or kept as text. ``units`` has the unit that
    was taken off a column's numbers.
    """

    path: Path
    table: pd.DataFrame
    notes: list[str]
    units: dict[str, str]
    as_read: pd.DataFrame
    grid: Grid
    positions: list[int]

    @property
    def separator(self) -> str | None:
        """What stands between the cells, or None for a workbook."""
        return self.grid.separator

    @property
    def lines(self) -> pd.Series:
        """Each row's line in the file, or its row number in the sheet, counted from 1."""
        return pd.Series(self.grid.lines, index=self.as_read.index, name="line")

    @cached_property
    def cells(self) -> pd.DataFrame:
        """The same rows and columns, exactly as they were saved."""
        found = self.grid.columns(self.positions)
        columns = dict(zip(self.as_read, map(found.get, self.positions), strict=True))
        return pd.DataFrame(columns, dtype=object, copy=False)

    def locate(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Return some of the table's rows, headed by their lines in the file and their names.

        The names are from a column that tells nearly all rows apart, if there is one: of text,
        or else the first.
        """
        table = self.as_read
        texts = [name for name in table if table[name].dtype.kind == "O"]
        candidates = sorted(texts, key=lambda name: "name" not in name.lower())
        candidates += [name for name in table.columns[:1] if name not in rows]
        names = [name for name in candidates if table[name].nunique() >= 0.9 * len(table)][:1]
        keys = [self.lines[rows.index], *(table.loc[rows.index, name] for name in names)]
        return rows.set_index(keys)

    def __repr__(self) -> str:
        rows, columns = self.table.shape
        return "\n  ".join([f"{self.path.name}: {rows:,} rows, {columns:,} columns", *self.notes])


@dataclass
class Options:
    """The options of `read_table`, checked. Its docstring says what each one means."""

    sheet: str | None = None
    separator: str | None = None
    encoding: str | None = None
    decimal: str | None = None
    header: int | None = None
    skip: Collection[int] = ()
    keep_all: bool = False
    text: Collection[str] = ()
    missing: Collection[str] = ()
    flags: Collection[str] = ()

    def __post_init__(self) -> None:
        self.skip = [self.skip] if isinstance(self.skip, int) else self.skip
        self.text, self.missing, self.flags = map(_as_names, (self.text, self.missing, self.flags))
        if self.decimal not in (None, ".", ","):
            raise ValueError(f"decimal must be '.' or ',', not {self.decimal!r}.")
        if self.separator is not None and not re.fullmatch(r'[^"\r\n]|\t\+', self.separator):
            raise ValueError(
                f"separator must be one character such as ';', or '\\t+', not {self.separator!r}."
            )
        if self.header is not None and (not isinstance(self.header, int) or self.header < 0):
            raise ValueError(f"header must be a line number, or 0 for none, not {self.header!r}.")
        if not all(isinstance(line, int) for line in self.skip):
            raise ValueError(f"skip must list line numbers, such as [2, 40], not {self.skip!r}.")


def _as_names(given: Collection[str] | float) -> list[str]:
    """Take one name or several, so that ``missing=-999`` means ``missing=["-999"]``."""
    return [str(name) for name in ([given] if isinstance(given, str | int | float) else given)]


def read_table(path: str | PathLike[str], **options: Any) -> pd.DataFrame:
    """Read a CSV, TSV, xlsx, xls or ods file into a DataFrame.

    The separator, decimal mark, encoding, header and missing values are found from the file.
    Titles, empty rows, notes and totals are left out, and ``.attrs["notes"]`` lists them.
    Dates stay text. Where the file can be read in two ways, a ValueError names the line and
    the option to pass. Lines count from 1, as in an editor or a spreadsheet.

    Parameters
    ----------
    path : str or Path
    sheet : str, optional
        The sheet of a workbook.
    separator : str, optional
        The character between cells. ``" "`` means any run of spaces, and ``"\\t+"`` of tabs.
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
    flags : list of str, optional
        Marks to ignore after a number, such as ``["p", "*"]``.
    """
    source = open_table(path, **options)
    source.table.attrs["notes"] = source.notes
    return source.table


def open_table(path: str | PathLike[str], **options: Any) -> Source:
    """Read a file as `read_table` does, and keep what `save_labelled` needs to write it back."""
    file, settings = Path(path).expanduser(), Options(**options)
    notes: list[str] = []
    try:
        grid = _read_grid(file, settings, notes)
        return _find_table(file.absolute(), grid, settings, notes)
    except ValueError as error:
        raise ValueError(f"Cannot read {file.name}. {error}") from None


def _read_grid(file: Path, options: Options, notes: list[str]) -> Grid:
    try:
        data = delimited.read_bytes(file)
    except ValueError as error:
        if isinstance(error.__context__, FileNotFoundError):
            raise ValueError(_where_to_put(file)) from None
        raise
    if is_workbook(data):
        grid: Grid = read_workbook(data, options.sheet, notes)
    else:
        text, encoding = _decode(data, options.encoding)
        utf8 = data if encoding == "utf-8" else None
        grid = read_text(text, utf8, options.separator, options.keep_all)
    if options.skip:
        grid = grid.take(~np.isin(grid.lines, list(options.skip)))
    if not grid:
        raise ValueError("It is empty.")
    return grid


def _where_to_put(file: Path) -> str:
    """Say where the file was sought, and where one of its name lies in the folders around.

    An upload goes to the folder that JupyterLab's file list shows, which may be another lesson's.
    """
    message = f"No such file: {file.absolute()}."
    here = Path.cwd()
    for folder in [here, *here.parents[:2]] if not file.is_absolute() else []:
        for pattern in ("", "*/", "*/*/")[: 1 if folder == folder.parent else 3]:
            for found in folder.glob(pattern + glob.escape(file.name)):
                path = Path(os.path.relpath(found)).as_posix()
                return f"{message} One of that name is in another folder. To read it, use {path!r}."
    return (
        f"{message} Put it in {file.absolute().parent}, or give its full path. In JupyterLab, "
        "open that folder in the file list before you drag the file in."
    )


def _decode(data: bytes, given: str | None) -> tuple[str, str]:
    try:
        text, encoding = delimited.decode(data, given)
    except ValueError as error:
        advice = "" if given else " Or name its encoding, such as encoding='utf-16-le'."
        raise ValueError(f"{error}{advice}") from None
    if not given and not encoding.startswith("utf"):
        example = re.search(r"[A-Za-z]{0,12}[^\0-\x7f]+[A-Za-z]*|$", text)
        warnings.warn(
            f"The file does not state its encoding. Read as {encoding}, it holds "
            f"{shorten(example[0] if example else '')}. If that is wrong, pass another, such as "
            "encoding='cp1252' for Western Europe and the Americas.",
            UnicodeWarning,
            stacklevel=1,
        )
    return text, encoding


def _find_table(file: Path, grid: Grid, options: Options, notes: list[str]) -> Source:
    outline = layout.Outline(grid)
    heading, grid = layout.split_header(grid, outline, options.header, notes)
    header = heading.texts(0) if heading else []
    totals = grid.take(slice(0))
    if not options.keep_all:
        grid = layout.drop_headings(grid, outline, heading, notes)
    if not grid:
        raise ValueError("It has column names, but no rows under them.")
    if not options.keep_all:
        grid, totals = layout.split_totals(layout.drop_notes(grid, outline, notes), outline)
    positions = layout.find_columns(grid, header, options.keep_all)
    table, columns = type_columns(
        grid,
        layout.name_columns(header, positions, notes),
        notes,
        decimal=options.decimal,
        text=options.text,
        missing=options.missing,
        flags=options.flags,
    )
    if not options.keep_all:
        layout.refuse_hidden_totals(grid, table, columns)
        notes += layout.confirm_totals(totals, table, positions)
    units = {column.name: column.unit for column in columns if column.unit}
    return Source(file, table, notes, units, table.copy(deep=False), grid, positions)
