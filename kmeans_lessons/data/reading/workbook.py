"""From the bytes of an xlsx, xls or ods file to a grid."""

import io
import zipfile
from datetime import datetime, time
from itertools import islice
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotLoaded,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from kmeans_lessons.data.reading.cells import Cell, text_of
from kmeans_lessons.data.reading.grid import MAX_UNPACKED_BYTES, SAMPLE_ROWS, Grid, check_size
from kmeans_lessons.data.reading.numbers import is_number

_ZIP, _COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    """Tell a workbook by its first bytes, because exports often have the wrong extension."""
    return data.startswith((_ZIP, _COMPOUND_FILE))


def read_workbook(data: bytes, sheet: str | None) -> Grid:
    """Return the cells of the named sheet, or of the only sheet that holds a table."""
    try:
        _check_unpacked_size(data)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            chosen = _named_sheet(book, sheet) if sheet is not None else _only_table(book)
            grid = _to_grid(chosen)
            if sheet is None and len(book.sheet_names) > 1:
                grid.notes.append(f"Read the sheet {chosen.name!r}, of {book.sheet_names}.")
            return grid
    except PasswordError:
        raise ValueError("It is locked with a password. Save a copy without one.") from None
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(
            f"It cannot be opened as a workbook ({error}). Unpack it if it is a zip archive. "
            "Otherwise copy the table to a new file, and save that as xlsx or CSV."
        ) from None


def _check_unpacked_size(data: bytes) -> None:
    if data.startswith(_ZIP):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise ValueError(f"It unpacks to over {MAX_UNPACKED_BYTES:,} bytes, the limit.")


def _named_sheet(book: CalamineWorkbook, name: str) -> CalamineSheet:
    if name not in book.sheet_names:
        raise ValueError(f"It has no sheet {name!r}. Pass one of {book.sheet_names} as sheet=.")
    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _only_table(book: CalamineWorkbook) -> CalamineSheet:
    """Pass over sheets that are hidden or empty, and a cover sheet of one column of words."""
    shown = (
        _named_sheet(book, about.name)
        for about in book.sheets_metadata
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
    )
    filled = [sheet for sheet in shown if sheet.start is not None]
    if not filled:
        raise ValueError(f"No visible sheet holds anything. Its sheets are {book.sheet_names}.")
    tables = [sheet for sheet in filled if sheet.width > 1 or _has_numbers(sheet)] or filled
    if len(tables) > 1:
        names = [sheet.name for sheet in tables]
        raise ValueError(f"Several sheets hold data: {names}. Choose one, as sheet={names[0]!r}.")
    return tables[0]


def _has_numbers(sheet: CalamineSheet) -> bool:
    rows = islice(sheet.iter_rows(), SAMPLE_ROWS)
    return any(is_number(str(value)) for row in rows for value in row)


def _to_grid(sheet: CalamineSheet) -> Grid:
    check_size(sheet.height, sheet.width)
    top, left = sheet.start or (0, 0)
    rows: list[list[Any]] = [
        [value if type(value) in (float, str) else _to_cell(value) for value in row]
        for row in sheet.to_python(preserve_errors=True)
    ]
    for (first, column), (last, _) in _merged_ranges(sheet):
        if 0 <= first - top < sheet.height and 0 <= column - left < sheet.width:
            _fill_down(rows[first - top : last - top + 1], column - left)
    grid = Grid(list(rows), list(range(top + 1, top + 1 + len(rows))))
    grid.keep([index for index, row in enumerate(rows) if any(map(text_of, row))])
    return grid


def _merged_ranges(sheet: CalamineSheet) -> list[tuple[tuple[int, int], tuple[int, int]]]:
    try:
        return sheet.merged_cell_ranges
    except (MergedCellsNotLoaded, MergedCellsNotSupported):
        return []


def _fill_down(rows: list[list[Cell]], column: int) -> None:
    """Give every row the value of a cell that was merged across them."""
    for row in rows[1:]:
        row[column] = rows[0][column]


def _to_cell(value: object) -> Cell:
    """Write booleans, dates and error values as a spreadsheet would in a CSV file."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int):
        return float(value) if abs(value) < 10**15 else str(value)
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return str(getattr(value, "value", value))
