"""From the bytes of an xlsx, xls or ods file to a grid, and to its cells' number formats."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import islice, product
from typing import Any
from xml.etree import ElementTree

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

from kmeans_lessons.data.delimited import SAMPLE_ROWS
from kmeans_lessons.data.reading.cells import Cell, is_number, text_of
from kmeans_lessons.data.reading.grid import Grid, check_size

MAX_UNPACKED_BYTES = 1_000_000_000
_ZIP, _COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_TABLE, _OFFICE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "office", "text")
)


class TypedText(str):
    """The text of a date, a time or a boolean, which remembers the ``value`` for saving."""

    value: date | time | timedelta | bool


class Sheet(Grid):
    """The grid of a sheet, whose first column is column ``left`` of the sheet, counted from 0."""

    def __init__(self, rows: list[list[Cell]], top: int, left: int, name: str, data: bytes) -> None:
        filled = [index for index, row in enumerate(rows) if any(map(text_of, row))]
        super().__init__([rows[i] for i in filled], [top + 1 + i for i in filled], None)
        self.name, self._left, self._data = name, left, data

    def number_formats(self) -> dict[tuple[int, int], str]:
        """Return the format of each cell that has one, by its line and its position in the row.

        Calamine does not give formats, so each kind of workbook needs a reader of its own.
        """
        if self._data.startswith(_COMPOUND_FILE):
            found = _xls_formats(self._data, self.name)
        else:
            parts = zipfile.ZipFile(io.BytesIO(self._data)).namelist()
            if "content.xml" not in parts and "xl/workbook.xml" not in parts:
                return {}
            found = (_ods_formats if "content.xml" in parts else _xlsx_formats)(
                self._data, self.name
            )
        return {
            (row + 1, column - self._left): code
            for row, column, code in found
            if code and code.lower() not in ("general", "@")
        }


def is_workbook(data: bytes) -> bool:
    """Tell a workbook by its first bytes, because exports often have the wrong extension."""
    return data.startswith((_ZIP, _COMPOUND_FILE))


def read_workbook(data: bytes, sheet: str | None, notes: list[str]) -> Sheet:
    """Return the cells of the named sheet, or of the only sheet that holds a table."""
    try:
        _check_unpacked_size(data)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            chosen = _named_sheet(book, sheet) if sheet is not None else _only_table(book)
            if sheet is None and len(book.sheet_names) > 1:
                notes.append(f"Read the sheet {chosen.name!r}, of {book.sheet_names}.")
            return _to_grid(chosen, data)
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


def _to_grid(sheet: CalamineSheet, data: bytes) -> Sheet:
    check_size(sheet.height * sheet.width, sheet.width)
    top, left = sheet.start or (0, 0)
    rows: list[list[Any]] = [
        [value if type(value) in (float, str) else _to_cell(value) for value in row]
        for row in sheet.to_python(preserve_errors=True)
    ]
    for (first, column), (last, _) in _merged_ranges(sheet):
        if 0 <= first - top < sheet.height and 0 <= column - left < sheet.width:
            _fill_down(rows[first - top : last - top + 1], column - left)
    return Sheet(rows, top, left, sheet.name, data)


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
    if isinstance(value, bool | date | time | timedelta):
        if isinstance(value, datetime) and value.time() == time():
            value = value.date()
        text = TypedText(str(value).upper() if isinstance(value, bool) else value)
        text.value = value
        return text
    if isinstance(value, int):
        return float(value) if abs(value) < 10**15 else str(value)
    return str(getattr(value, "value", value))


def _xlsx_formats(data: bytes, name: str) -> Iterator[tuple[int, int, str]]:
    import openpyxl

    # It warns of the parts that it would drop on saving, which we never do.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        sheet = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)[name]
        sheet.reset_dimensions()
        for row in sheet.iter_rows():
            for cell in row:
                if cell.value is not None:
                    yield cell.row - 1, cell.column - 1, cell.number_format


def _xls_formats(data: bytes, name: str) -> Iterator[tuple[int, int, str]]:
    import xlrd

    book = xlrd.open_workbook(file_contents=data, formatting_info=True, logfile=io.StringIO())
    sheet = book.sheet_by_name(name)
    for row in range(sheet.nrows):
        for column in range(sheet.row_len(row)):
            key = book.xf_list[sheet.cell_xf_index(row, column)].format_key
            yield row, column, book.format_map[key].format_str


def _ods_formats(data: bytes, name: str) -> Iterator[tuple[int, int, str]]:
    """Find the percentages, with as many decimals as they show. The file has no format codes."""
    current, row = None, 0
    with zipfile.ZipFile(io.BytesIO(data)).open("content.xml") as content:
        for event, element in ElementTree.iterparse(content, ("start", "end")):
            if event == "start" and element.tag == _TABLE + "table":
                current, row = element.get(_TABLE + "name"), 0
            if event == "start" or element.tag != _TABLE + "table-row":
                continue
            down, column = int(element.get(_TABLE + "number-rows-repeated", 1)), 0
            for cell in element if current == name else ():
                across = int(cell.get(_TABLE + "number-columns-repeated", 1))
                if cell.get(_OFFICE + "value-type") == "percentage":
                    decimals = re.search(r"[.,](\d+)\D*$", cell.findtext(_TEXT + "p") or "")
                    code = f"0.{'0' * len(decimals[1])}%" if decimals else "0%"
                    for i, j in product(range(down), range(across)):
                        yield row + i, column + j, code
                column += across
            row += down
            element.clear()
