"""Writing a user's rows back with their labels: unchanged, and never over an existing file."""

import csv
import io
import math
from collections.abc import Iterator, Mapping
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
import xlsxwriter

from kmeans_lessons.data.reading.cells import SURE_GAPS, Cell, text_of
from kmeans_lessons.data.reading.numbers import is_number
from kmeans_lessons.data.spreadsheet import as_text
from kmeans_lessons.data.table import Source

# Excel's limits on a sheet's rows and columns, and on the characters in a cell.
SHEET_ROWS, SHEET_COLUMNS, CELL_LENGTH = 1_048_576, 16_384, 32_767

Columns = dict[str, list[Any]]


def save_labelled(
    source: Source,
    labels: pd.Series,
    *,
    names: Mapping[int, str] | None = None,
    reasons: pd.Series | None = None,
    folder: str | PathLike[str] = "results",
) -> list[Path]:
    """Save every row of ``source`` with its cluster, and return the files' paths.

    ``labels`` and ``reasons`` have an entry for each row, as `Prepared.row_labels` and
    `Prepared.row_reasons` do. ``names`` gives the clusters names.

    A CSV file holds the cells as they were written, except that text which a spreadsheet would
    run gets an apostrophe. If there is such text, or text that a spreadsheet would turn into a
    number, or the source is a workbook, an xlsx file holds it exactly. No file is replaced:
    a different result gets the next free name.
    """
    added = _added_columns(source, labels, names, reasons)
    cells = {name: source.cells[name].tolist() for name in source.cells.columns} | added
    numeric = {*source.table.select_dtypes("number").columns, next(iter(added))}
    texts = {name: _as_written(column) for name, column in cells.items()}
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
        figures = {name: source.table[name].tolist() for name in numeric if name in source.table}
        book = path.with_suffix(".xlsx")
        if not book.exists():
            _write_new(book, _workbook_bytes(cells, figures))
    except OSError as error:
        raise ValueError(f"Cannot save in {folder}: {error.strerror}. Pass folder=.") from None
    return [path, book]


def _added_columns(
    source: Source, labels: pd.Series, names: Mapping[int, str] | None, reasons: pd.Series | None
) -> Columns:
    """Return the cluster, its name and the reason for none, under names that are not taken."""
    for given in (labels, labels if reasons is None else reasons):
        if not isinstance(given, pd.Series) or not given.index.equals(source.table.index):
            raise ValueError(
                f"Give a Series with an entry for each of the {len(source.table):,} rows of "
                f"{source.path.name}, in the file's order, as `row_labels` makes."
            )
    clusters: list[Any] = labels.astype("Int64").to_numpy(dtype=object, na_value="").tolist()
    added = {"cluster": clusters}
    if names:
        added["cluster_name"] = [str(names.get(cluster, "")) for cluster in clusters]
    if reasons is not None and (reasons != "").any():
        added["left_out_because"] = reasons.tolist()
    suffixes = (f"_{number}" if number > 1 else "" for number in count(1))
    suffix = next(s for s in suffixes if not any(name + s in source.table for name in added))
    return {name + suffix: column for name, column in added.items()}


def _as_written(column: list[Cell]) -> list[str]:
    return [cell if isinstance(cell, str) else text_of(cell) for cell in column]


def _disarm(text: str) -> str:
    return text if text in SURE_GAPS else as_text(text)


def _csv_bytes(texts: Columns, numeric: set[str], separator: str | None) -> bytes:
    """Use the source's separator, which suits its numbers and its owner's spreadsheet."""
    columns = (
        column if name in numeric else map(_disarm, column) for name, column in texts.items()
    )
    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter=separator if separator and separator != " " else ",")
    writer.writerow(map(_disarm, texts))
    writer.writerows(zip(*columns, strict=True))
    return buffer.getvalue().encode("utf-8-sig")


def _free_paths(folder: Path, source: Source, data: bytes) -> Iterator[Path]:
    """Yield the names that are unused, or that already hold this very result."""
    extension = ".tsv" if source.separator == "\t" else ".csv"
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


def _workbook_bytes(cells: Columns, figures: Columns) -> bytes:
    """Store numbers as numbers, and all else as text, which a spreadsheet never interprets."""
    columns = [
        [
            value if math.isfinite(value) else cell
            for cell, value in zip(column, figures[name], strict=True)
        ]
        if name in figures
        else column
        for name, column in cells.items()
    ]
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"constant_memory": True}) as book:
        sheet = book.add_worksheet("clusters")
        sheet.freeze_panes(1, 0)
        for row, values in enumerate([list(cells), *zip(*columns, strict=True)]):
            for position, value in enumerate(values):
                if not isinstance(value, str):
                    sheet.write_number(row, position, value)
                elif value:
                    sheet.write_string(row, position, value)
    return buffer.getvalue()
