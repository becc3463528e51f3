"""`save_labelled` keeps every row and every value, and replaces no file."""

from pathlib import Path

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


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    path = write(tmp_path, "x\n1\n2\n")
    with pytest.raises(ValueError, match="Cannot save in"):
        data.save_labelled(data.open_table(path), pd.Series([0, 1]), folder=path)


def test_the_manuals_example_runs(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/own-data.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    exec(page.split("```python")[1].split("```")[0], {})
    assert read_table("results/penguins-clusters.csv")["cluster"].count() == 342
