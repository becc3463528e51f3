"""`read_table` on workbooks."""

import zipfile
from datetime import datetime

import openpyxl
import pandas as pd
import pytest

from kmeans_lessons import data, read_table
from kmeans_lessons.data.reading import workbook
from tests.data.files import NAN, columns, write, write_book

ROWS = [["name", "x"], ["a", 1.234], ["b", 2]]
CLEAN = {"name": ["a", "b"], "x": [1.234, 2]}


def test_penguins_under_a_title_equal_the_csv(tmp_path):
    penguins = data.load_penguins()
    path = tmp_path / "penguins.xlsx"
    penguins.to_excel(path, index=False, startrow=3, startcol=1, engine="openpyxl")
    book = openpyxl.load_workbook(path)
    book.active["A1"] = "Palmer penguins"
    book.active["B350"] = "Source: Palmer Station"
    book.save(path)
    pd.testing.assert_frame_equal(read_table(path), penguins)


def test_cells_keep_the_kind_that_the_workbook_gave_them(tmp_path):
    rows = [
        ["code", "mixed", "day", "done", 2024],
        ["007", 1.234, datetime(2024, 1, 31), True, -999],
        [12, "2,5", datetime(2024, 2, 1, 9, 30), False, "#N/A"],
        ["013", 3, None, True, 4],
    ]
    assert columns(write_book(tmp_path, Sheet=rows), missing=-999) == {
        "code": ["007", "12", "013"],
        "mixed": [1.234, 2.5, 3],
        "day": ["2024-01-31", "2024-02-01 09:30:00", NAN],
        "done": [True, False, True],
        "2024": [NAN, NAN, 4],
    }


def test_a_cell_merged_down_belongs_to_each_of_its_rows(tmp_path):
    path = write_book(tmp_path, Sheet=[["team", "x"], ["red", 1], [None, 2], ["blue", 5]])
    book = openpyxl.load_workbook(path)
    book.active.merge_cells("A2:A3")
    book.save(path)
    assert columns(path)["team"] == ["red", "red", "blue"]


def test_empty_sheets_and_a_cover_sheet_are_passed_over(tmp_path):
    assert columns(write_book(tmp_path, About=[["Read me"]], Empty=[], Data=ROWS)) == CLEAN


def test_several_tables_need_a_choice(tmp_path):
    path = write_book(tmp_path, May=[["y"], [1]], June=ROWS)
    with pytest.raises(ValueError, match=r"\['May', 'June'\].*sheet="):
        read_table(path)
    with pytest.raises(ValueError, match="no sheet 'July'"):
        read_table(path, sheet="July")
    assert columns(path, sheet="June") == CLEAN


def test_messages_give_the_sheets_own_row_numbers(tmp_path):
    with pytest.raises(ValueError, match="'ill' on line 6"):
        read_table(write_book(tmp_path, Sheet=[[], [], *ROWS, ["c", "ill"]]))


def test_content_counts_and_not_the_extension(tmp_path):
    assert columns(write_book(tmp_path, Sheet=ROWS).rename(tmp_path / "book.csv")) == CLEAN
    assert columns(write(tmp_path, "name,x\na,1.234\nb,2\n", "export.xls")) == CLEAN


def test_open_document(tmp_path):
    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string" office:string-value="{value}"/>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    rows = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in ROWS)
    with zipfile.ZipFile(tmp_path / "table.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="S">{rows}</table:table>')
    assert columns(tmp_path / "table.ods") == CLEAN


def test_a_damaged_or_oversized_workbook_is_refused(tmp_path, monkeypatch):
    path = write_book(tmp_path, Sheet=ROWS)
    with pytest.raises(ValueError, match="cannot be opened as a workbook"):
        read_table(write(tmp_path, path.read_bytes()[:500]))
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(ValueError, match="limit"):
        read_table(path)


def test_a_stray_cell_in_the_far_corner_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(ValueError, match="limit"):
        read_table(tmp_path / "far.xlsx")
