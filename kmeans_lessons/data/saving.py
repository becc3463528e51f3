"""Writing a user's rows back with their labels: unchanged, and never over an existing file."""

import csv
import io
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
import xlsxwriter

from kmeans_lessons.data.delimited import SPACES, TABS
from kmeans_lessons.data.preparation import FINGERPRINTS, fingerprint
from kmeans_lessons.data.reading.cells import SURE_GAPS, Cell, is_number, text_of
from kmeans_lessons.data.reading.workbook import Sheet, TypedText
from kmeans_lessons.data.spreadsheet import as_text
from kmeans_lessons.data.table import Source

# Excel's limits on a sheet's rows and columns, and on the characters in a cell.
SHEET_ROWS, SHEET_COLUMNS, CELL_LENGTH = 1_048_576, 16_384, 32_767

_ISO_FORMATS = {
    date: "yyyy-mm-dd",
    datetime: "yyyy-mm-dd hh:mm:ss",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}
_LITERAL = re.compile(r'"[^"]*"|[\\_*].')
"""The parts of a number format that are shown as they are, and do not scale the number."""

Columns = dict[str, list[Any]]
Names = Mapping[int, str] | Sequence[str]


def save_labelled(
    source: Source,
    labels: pd.Series,
    *,
    names: Names | None = None,
    reasons: pd.Series | None = None,
    folder: str | PathLike[str] = "results",
) -> list[Path]:
    """Save every row of ``source`` with its cluster, and return the files' paths.

    ``labels`` and ``reasons`` have an entry for each row, as `Prepared.row_labels` and
    `Prepared.row_reasons` do, and are refused if they were made from another table. ``names``
    gives the clusters names, by number or as a list in order.

    A CSV file holds the cells as they were written, except that text which a spreadsheet would
    run gets an apostrophe. If there is such text, or text that a spreadsheet would turn into a
    number, or the source is a workbook, an xlsx file holds it exactly. No file is replaced:
    a different result gets the next free name.
    """
    added = _added_columns(source, labels, names, reasons)
    cells = {name: source.cells[name].tolist() for name in source.cells.columns} | added
    formats = _number_formats(source) | dict.fromkeys(added, [""] * len(labels))
    table = source.as_read.select_dtypes("number")
    numeric = {*table.columns, next(iter(added))}
    stored = cells if source.separator is None else added
    texts = cells | {name: list(map(_as_written, cells[name], formats[name])) for name in stored}
    data = _csv_bytes(texts, numeric, source.separator)
    words = {text for name in texts.keys() - numeric for text in texts[name]}
    at_risk = any(_disarm(text) != text for text in words | texts.keys())
    at_risk = at_risk or any(map(is_number, words))
    try:
        Path(folder).expanduser().mkdir(parents=True, exist_ok=True)
        path = next(_free_paths(Path(folder).expanduser(), source, data))
        _write_new(path, data)
        if not (at_risk or source.separator is None) or not _fits_a_sheet(texts, words):
            return [path]
        book = path.with_suffix(".xlsx")
        if not book.exists():
            _write_new(book, _workbook_bytes(cells | _figures(cells, table), formats))
    except OSError as error:
        raise ValueError(f"Cannot save in {folder}: {error.strerror}. Pass folder=.") from None
    return [path, book]


def _check_rows(source: Source, result: pd.Series) -> None:
    """Refuse a result unless its rows are the source's, in the file's order.

    They are if it inherits the very index of the source's table, as any table does that was
    made from it without moving rows; or if its features have the source's values, row by row.
    """
    table = source.as_read
    if not isinstance(result, pd.Series) or not result.index.equals(table.index):
        raise ValueError(
            f"Give a Series with an entry for each of the {len(table):,} rows of "
            f"{source.path.name}, in the file's order, as `row_labels` makes."
        )
    if result.index.is_(table.index):
        return
    for name, expected in result.attrs.get(FINGERPRINTS, {}).items():
        is_numeric = name in table and pd.api.types.is_numeric_dtype(table[name])
        if not is_numeric or fingerprint(table[name]) != expected:
            raise ValueError(
                f"These labels were not made from the rows of {source.path.name} as it was last "
                f"opened: their column {name!r} does not match. Run the study again from "
                "`prepare(source.table)`, and do not sort or merge the table on the way."
            )


def _names_by_cluster(names: Names, clusters: list[int]) -> dict[int, str]:
    if isinstance(names, str | set):
        raise ValueError("Give names as a list in the clusters' order, or as {0: 'small', ...}.")
    if hasattr(names, "items"):
        named = dict(names.items())
    elif len(names) in (0, len(clusters)):
        named = dict(zip(clusters, names, strict=False))
    else:
        raise ValueError(f"There are {len(names)} names for the {len(clusters)} clusters.")
    if unknown := [number for number in named if number not in clusters]:
        raise ValueError(f"names has {unknown}, but the clusters are numbered {clusters}.")
    return named


def _added_columns(
    source: Source, labels: pd.Series, names: Names | None, reasons: pd.Series | None
) -> Columns:
    """Return the cluster, its name and the reason for none, under names that are not taken."""
    for result in [labels] if reasons is None else [labels, reasons]:
        _check_rows(source, result)
    clusters: list[Any] = labels.astype("Int64").to_numpy(dtype=object, na_value="").tolist()
    added = {"cluster": clusters}
    if names is not None and (named := _names_by_cluster(names, sorted({*clusters} - {""}))):
        added["cluster_name"] = [str(named.get(cluster, "")) for cluster in clusters]
    if reasons is not None and (reasons != "").any():
        added["left_out_because"] = reasons.tolist()
    suffixes = (f"_{number}" if number > 1 else "" for number in count(1))
    suffix = next(s for s in suffixes if not any(name + s in source.as_read for name in added))
    return {name + suffix: column for name, column in added.items()}


def _number_formats(source: Source) -> Columns:
    """Return each cell's format: the workbook's own, or one that shows a text file's unit."""
    lines, names = source.grid.lines.tolist(), source.as_read.columns
    if isinstance(source.grid, Sheet):
        found = source.grid.number_formats()
        return {
            name: [found.get((line, position), "") for line in lines]
            for name, position in zip(names, source.positions, strict=True)
        }
    codes = {name: f'General" {unit}"' for name, unit in source.units.items()}
    for name in [name for name, unit in source.units.items() if unit == "%"]:
        decimals = re.findall(r"[.,](\d+)", " ".join(source.cells[name]))
        codes[name] = f"0.{'0' * max(map(len, decimals))}%" if decimals else "0%"
    return {name: [codes.get(name, "")] * len(lines) for name in names}


def _as_written(cell: Cell, number_format: str) -> str:
    if isinstance(cell, str):
        return cell
    if "%" in number_format and "%" in _LITERAL.sub("", number_format):
        return f"{Decimal(f'{cell:.15g}').scaleb(2):f}%"
    return text_of(cell)


def _disarm(text: str) -> str:
    return text if text in SURE_GAPS else as_text(text)


def _csv_bytes(texts: Columns, numeric: set[str], separator: str | None) -> bytes:
    """Use the source's separator, which suits its numbers and its owner's spreadsheet."""
    columns = (
        column if name in numeric else map(_disarm, column) for name, column in texts.items()
    )
    buffer = io.StringIO()
    writer = csv.writer(
        buffer, delimiter=separator[0] if separator and separator != SPACES else ","
    )
    writer.writerow(map(_disarm, texts))
    writer.writerows(zip(*columns, strict=True))
    return buffer.getvalue().encode("utf-8-sig")


def _free_paths(folder: Path, source: Source, data: bytes) -> Iterator[Path]:
    """Yield the names that are unused, or that already hold this very result."""
    extension = ".tsv" if source.separator in ("\t", TABS) else ".csv"
    for number in count(1):
        ending = f"-{number}" if number > 1 else ""
        path = folder / f"{source.path.stem}-clusters{ending}{extension}"
        if path.is_file():
            if path.read_bytes() == data:
                yield path
        elif not any(p.exists() or p.is_symlink() for p in (path, path.with_suffix(".xlsx"))):
            yield path


def _write_new(path: Path, data: bytes) -> None:
    if not path.exists():
        with path.open("xb") as file:
            file.write(data)


def _fits_a_sheet(texts: Columns, words: set[str]) -> bool:
    rows = len(next(iter(texts.values())))
    longest = max(map(len, words), default=0)
    return rows < SHEET_ROWS and len(texts) <= SHEET_COLUMNS and longest <= CELL_LENGTH


def _figures(cells: Columns, table: pd.DataFrame) -> Columns:
    """Return the numeric columns as numbers, but for the cells that hold a gap or a flag."""
    return {
        name: [
            value
            if isinstance(cell, str) and math.isfinite(value) and is_number(text_of(cell))
            else cell
            for cell, value in zip(cells[name], table[name].tolist(), strict=True)
        ]
        for name in table.columns
    }


def _workbook_bytes(cells: Columns, formats: Columns) -> bytes:
    """Store numbers and dates as such, and all else as text, which a spreadsheet never runs."""
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"constant_memory": True}) as book:
        style = cache(lambda code: book.add_format({"num_format": code}) if code else None)
        sheet = book.add_worksheet("clusters")
        sheet.freeze_panes(1, 0)
        for position, (name, column) in enumerate(cells.items()):
            # A date or a formatted number shows as ### in too narrow a column.
            longest = max(len(str(cell)) for cell in [name, *column[:1000]])
            shown = max(map(len, set(formats[name])))
            sheet.set_column(position, position, min(max(longest + 4, shown + 6, 10), 36))
            sheet.write_string(0, position, name)
        rows = zip(*(zip(cells[name], formats[name], strict=True) for name in cells), strict=True)
        for row, entries in enumerate(rows, start=1):
            for position, (cell, code) in enumerate(entries):
                value = cell.value if isinstance(cell, TypedText) else cell
                if isinstance(value, bool):
                    sheet.write_boolean(row, position, value)
                elif type(value) in _ISO_FORMATS and getattr(value, "year", 1900) >= 1900:
                    code = code or _ISO_FORMATS[type(value)]
                    sheet.write_datetime(row, position, value, style(code))
                elif not isinstance(cell, str):
                    sheet.write_number(row, position, cell, style(code))
                elif cell:
                    sheet.write_string(row, position, str(cell))
    return buffer.getvalue()
