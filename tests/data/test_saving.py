"""`save_labelled` keeps every row and every value, and replaces no file."""

import zipfile
from datetime import date, datetime, time
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from kmeans_lessons import data, read_table
from tests.data.files import write, write_book

RISKY = "=name,code,x\n=1+1,007,-1.50\n-,012,NA\n@home,9007199254740993,2\n"


def save(path, labels, **options):
    labels = pd.Series(labels, dtype="Int64")
    return data.save_labelled(data.open_table(path), labels, folder=path.parent, **options)


def lines(path):
    return path.read_text(encoding="utf-8-sig").splitlines()


def test_every_penguin_is_saved_as_written_with_its_label_or_its_reason(tmp_path):
    source = data.open_table(data.path("penguins.csv"))
    prepared = data.prepare(source.table)
    labels = prepared.row_labels(prepared.X[:, 0] > 0)
    (path,) = data.save_labelled(
        source, labels, names={0: "short"}, reasons=prepared.row_reasons, folder=tmp_path
    )
    original, added = zip(
        *((r[0], r[1:]) for r in (x.rsplit(",", 3) for x in lines(path))), strict=True
    )
    assert list(original) == lines(source.path)
    assert added[0] == ["cluster", "cluster_name", "left_out_because"]
    assert added[1] == ["0", "short", ""]
    assert added[4] == ["", "", "no usable value for any column in use"]
    assert added[-1] == ["1", "", ""]


def test_the_files_own_separator_and_decimal_mark_are_kept(tmp_path):
    (path,) = save(write(tmp_path, "Title\nname;x\nJosé;1.204,50\nb;-2,0\n"), [1, 0])
    assert lines(path) == ["name;x;cluster", "José;1.204,50;1", "b;-2,0;0"]


def test_text_cannot_run_in_the_csv_and_is_exact_in_the_workbook(tmp_path):
    text, book = save(write(tmp_path, RISKY), [0, None, 1], names={1: "=big"})
    assert lines(text) == [
        "'=name,code,x,cluster,cluster_name",
        "'=1+1,007,-1.50,0,",
        "-,012,NA,,",
        "'@home,9007199254740993,2,1,'=big",
    ]
    sheet = openpyxl.load_workbook(book).active
    assert list(sheet.values) == [
        ("=name", "code", "x", "cluster", "cluster_name"),
        ("=1+1", "007", -1.5, 0, None),
        ("-", "012", "NA", None, None),
        ("@home", "9007199254740993", 2, 1, "=big"),
    ]
    assert {cell.data_type for row in sheet for cell in row} == {"s", "n"}


def test_a_workbook_comes_back_as_a_workbook_with_the_same_values(tmp_path):
    path = write_book(tmp_path, Sheet=[["name", "x"], ["a", 0.1234567890123], ["b", 2]])
    for saved in save(path, [1, 0]):
        pd.testing.assert_frame_equal(read_table(saved), read_table(path).assign(cluster=[1, 0]))


def test_no_file_is_replaced_and_the_same_result_is_not_saved_twice(tmp_path):
    path = write(tmp_path, "x\n1\n2\n")
    (tmp_path / "table-clusters.csv").symlink_to(path)
    (first,), (again,), (other,) = (save(path, labels) for labels in ([0, 1], [0, 1], [1, 0]))
    assert first == again == tmp_path / "table-clusters-2.csv"
    assert other == tmp_path / "table-clusters-3.csv"
    assert (lines(path), lines(first)) == (["x", "1", "2"], ["x,cluster", "1,0", "2,1"])


def test_an_existing_cluster_column_is_kept(tmp_path):
    (path,) = save(write(tmp_path, "x,cluster\n1,7\n2,8\n"), [0, 1])
    assert lines(path) == ["x,cluster,cluster_2", "1,7,0", "2,8,1"]


def test_labels_for_other_rows_are_refused(tmp_path):
    with pytest.raises(ValueError, match="each of the 2 rows"):
        save(write(tmp_path, "x\n1\n2\n"), [0])


def sheet(seed):
    rows = np.random.default_rng(seed).normal(size=(12, 2)).tolist()
    return [["name", "x", "y"], *([f"r{number}", *row] for number, row in enumerate(rows))]


def labels_of(table):
    prepared = data.prepare(table)
    return prepared.row_labels(prepared.X[:, 0] > 0)


@pytest.mark.parametrize(
    "derive",
    [
        lambda table: table,
        lambda table: table.assign(x=table["x"] ** 3),
        lambda table: pd.DataFrame({"ratio": table["x"] / table["y"]}),
        lambda table: table[["y"]].fillna(0).copy(),
    ],
)
def test_labels_are_saved_only_on_the_table_that_they_came_from(tmp_path, derive):
    path = write_book(tmp_path, May=sheet(0), June=sheet(1))
    may, june = (data.open_table(path, sheet=name) for name in ["May", "June"])
    labels = labels_of(derive(may.table))
    with pytest.raises(ValueError, match="not made from the rows"):
        data.save_labelled(june, labels, folder=tmp_path / "results")
    assert not (tmp_path / "results").exists()
    saved = data.save_labelled(may, labels, folder=tmp_path)[0]
    assert read_table(saved)["cluster"].tolist() == labels.tolist()


def test_opening_the_same_file_again_does_no_harm(tmp_path):
    path = write_book(tmp_path, May=sheet(0))
    labels = labels_of(data.open_table(path).table)
    saved = data.save_labelled(data.open_table(path), labels, folder=tmp_path)[0]
    assert read_table(saved)["cluster"].tolist() == labels.tolist()


def test_labels_of_a_sorted_and_renumbered_table_are_refused(tmp_path):
    source = data.open_table(write_book(tmp_path, May=sheet(0)))
    in_order = labels_of(source.table.sort_values("y")).sort_index()
    assert data.save_labelled(source, in_order, folder=tmp_path)
    renumbered = source.table.sort_values("y", ignore_index=True)
    with pytest.raises(ValueError, match="not made from the rows"):
        data.save_labelled(source, labels_of(renumbered), folder=tmp_path)


@pytest.mark.parametrize("names", [["a", "b"], ("a", "b"), np.array(["a", "b"]), {1: "b", 0: "a"}])
def test_names_may_be_a_list(tmp_path, names):
    (path,) = save(write(tmp_path, "x\n1\n2\n"), [1, 0], names=names)
    assert lines(path)[1:] == ["1,1,b", "2,0,a"]


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ({1: "a", 2: "b"}, r"has \[2\], but the clusters are numbered \[0, 1\]"),
        ({"0": "a"}, r"has \['0'\]"),
        (["a", "b", "c"], "3 names for the 2 clusters"),
        ("ab", "as a list"),
    ],
)
def test_names_that_do_not_fit_the_clusters_are_refused(tmp_path, names, message):
    with pytest.raises(ValueError, match=message):
        save(write(tmp_path, "x\n1\n2\n"), [1, 0], names=names)


def test_a_workbooks_dates_and_percentages_come_back_as_they_were(tmp_path):
    cells = [
        (datetime(2024, 1, 31), "dd/mm/yyyy"),
        (datetime(2024, 2, 1, 9, 30), "d mmm yy hh:mm"),
        (time(9, 30), "hh:mm"),
        (0.203, "0.0%"),
        (12, '0"%"'),
        (7, "000"),
        (True, "General"),
    ]
    book = openpyxl.Workbook()
    book.active["B1"] = "Title"
    for column, (value, code) in enumerate(cells, start=2):
        book.active.cell(3, column, f"c{column}")
        for row in (4, 5):
            book.active.cell(row, column, value).number_format = code
    book.save(tmp_path / "table.xlsx")
    text, saved = save(tmp_path / "table.xlsx", [0, 1])
    row = openpyxl.load_workbook(saved).active[2]
    assert [(cell.value, cell.number_format) for cell in row] == [*cells, (0, "General")]
    assert lines(text)[1] == "2024-01-31,2024-02-01 09:30:00,09:30:00,20.3%,12,7,TRUE,0"


def test_an_open_documents_dates_and_percentages_come_back(tmp_path):
    def cell(kind, value, text=""):
        key = {"string": "string-value", "date": "date-value"}.get(kind, "value")
        opening = f'<table:table-cell office:value-type="{kind}" office:{key}="{value}">'
        return f"{opening}<text:p>{text or value}</text:p></table:table-cell>"

    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ["table", "office", "text"]
    )
    content = (
        f'<table:table {spaces} table:name="S">'
        f"<table:table-row>{cell('string', 'day')}{cell('string', 'share')}</table:table-row>"
        '<table:table-row table:number-rows-repeated="2">'
        f"{cell('date', '2024-01-31')}{cell('percentage', 0.203, '20,3 %')}</table:table-row>"
        "</table:table>"
    )
    with zipfile.ZipFile(tmp_path / "table.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", content)
    text, saved = save(tmp_path / "table.ods", [0, 1])
    day, share, _ = openpyxl.load_workbook(saved).active[3]
    assert (day.value.date(), share.value, share.number_format) == (
        date(2024, 1, 31),
        0.203,
        "0.0%",
    )
    assert lines(text)[2] == "2024-01-31,20.3%,1"


def test_a_text_files_percentages_are_percentages_in_the_workbook(tmp_path):
    text, saved = save(write(tmp_path, "code,share\n007,20.3%\n008,5%\n"), [0, 1])
    share = openpyxl.load_workbook(saved).active["B2"]
    assert (share.value, share.number_format) == (pytest.approx(0.203), "0.0%")
    assert lines(text)[1] == "007,20.3%,0"


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    path = write(tmp_path, "x\n1\n2\n")
    with pytest.raises(ValueError, match="Cannot save in"):
        data.save_labelled(data.open_table(path), pd.Series([0, 1]), folder=path)


def test_the_manuals_example_runs(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/own-data.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    exec(page.split("```python")[1].split("```")[0], {})
    assert read_table("results/penguins-clusters.csv")["cluster"].count() == 342
