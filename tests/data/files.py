"""Small files for the reader's tests, made on the spot."""

import openpyxl
import pytest

from kmeans_lessons import read_table

NAN = pytest.approx(float("nan"), nan_ok=True)


def write(folder, content, name="table.csv"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def write_book(folder, **sheets):
    """Save lists of rows as the sheets of a workbook."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(folder / "table.xlsx")
    return folder / "table.xlsx"


def columns(path, **options):
    return read_table(path, **options).to_dict("list")
