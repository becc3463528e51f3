"""`read_table` gives each cell its right value, or names the cell that has two."""

import csv
import io

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kmeans_lessons import data, read_table
from tests.data.files import NAN, columns, write


def column(folder, cells, name="x", **options):
    rows = "".join(f"row {number};{cell}\n" for number, cell in enumerate(cells))
    return columns(write(folder, f"name;{name}\n{rows}"), **options)[name]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "12"], [1234.5, 12]),
        (["1.234,5", "1.234"], [1234.5, 1234]),
        (["1,234", "1,234,567"], [1234, 1234567]),
        (["1,234", "0,123"], [1.234, 0.123]),
        (["1.234", "1234.567"], [1.234, 1234.567]),
        (["1 234,5", "1\u202f000"], [1234.5, 1000]),
        (["1'234.5", "12,34,567"], [1234.5, 1234567]),
        (["−1.5", "(2.5)", "3.5-", "+4"], [-1.5, -2.5, -3.5, 4]),
        (["1,5E+03", ",5", "１２"], [1500, 0.5, 12]),
        (["$1,200.50", "-$3", "7"], [1200.5, -3, 7]),
        (["15%", "2,5 %", "0"], [0.15, 0.025, 0]),
        (["12 kg", "3.5kg"], [12, 3.5]),
        (["Inf", "-infinity", "1"], [float("inf"), float("-inf"), 1]),
        (["1", "", "NA", "n/a", "-", "?", "None", "#DIV/0!", "MISSING"], [1] + [NAN] * 8),
        (["TRUE", "false"], [True, False]),
    ],
)
def test_numbers_as_people_write_them(tmp_path, cells, values):
    assert column(tmp_path, cells) == values


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "120"],
        ["9007199254740993", "12"],
        ["+447700900123", "+447700900124"],
        ["01/02/2024", "31.01.2024", "2024-01-31"],
        ["192.168.100.200", "10.0.0.1", "10.0.0.2"],
        ["None", "Mild", "Na", "Unknown"],
        ["+", "-"],
        ["DE", "NA", "FR"],
        ["536365", "536366", "536367", "536368", "C536379", "C536383", "A563185"],
    ],
)
def test_text_stays_as_it_is_written(tmp_path, cells):
    assert column(tmp_path, cells) == cells


@pytest.mark.parametrize(
    ("cells", "message", "option", "values"),
    [
        (["1.234", "5"], "'1.234' on line 2 could be 1.234 or 1234", {"decimal": ","}, [1234, 5]),
        (["5", "1,234"], "'1,234' on line 3 could be 1234 or 1.234", {"decimal": "."}, [5, 1234]),
        (["1.5", "2,5"], "mixes decimal marks", {"text": ["x"]}, ["1.5", "2,5"]),
        (["1", "2", "ill"], r"'ill' on line 4.*missing=\['ill'\]", {"missing": "ill"}, [1, 2, NAN]),
        (["1", "<0.5", "2"], r"'<0.5' on line 3.*skip=\[3\]", {"skip": [3]}, [1, 2]),
        (["5%", "0.05"], "mixes units", {"text": "x"}, ["5%", "0.05"]),
        (["$5", "€5"], "mixes units", {"text": "x"}, ["$5", "€5"]),
        (["5 kg", "700 g"], "mixes units", {"text": "x"}, ["5 kg", "700 g"]),
        (["EU", "NA", "EU"], "Namibia", {"text": ["x"]}, ["EU", "NA", "EU"]),
        (["EU", "NA", "EU"], "Namibia", {"missing": ["NA"]}, ["EU", NAN, "EU"]),
    ],
)
def test_a_doubtful_cell_is_named_with_its_option(tmp_path, cells, message, option, values):
    with pytest.raises(ValueError, match=message):
        column(tmp_path, cells)
    assert column(tmp_path, cells, **option) == values


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("x;y\n1.234;0,5\n", 1234),
        ("x;y\n1.234;0.5\n", 1.234),
        ("x,y\n1.234,5\n", 1.234),
        ('x,y\n"1,234",0.5\n', 1234),
        ('x,y\n1.234,"0,5"\n', 1234),
    ],
)
def test_the_rest_of_the_file_settles_the_decimal_mark(tmp_path, text, value):
    assert columns(write(tmp_path, text))["x"] == [value]


def test_a_word_is_a_gap_in_text_if_it_is_one_among_numbers(tmp_path):
    path = write(tmp_path, "sex,x\nmale,1\nNone,None\nfemale,2\n")
    assert columns(path)["sex"] == ["male", NAN, "female"]


def test_a_number_can_mark_a_gap(tmp_path):
    assert column(tmp_path, ["1.5", "-999", "-999.0"], missing=-999) == [1.5, NAN, NAN]


def test_flags_after_numbers_are_asked_about_once_for_the_whole_file(tmp_path):
    path = write(tmp_path, "land\tx\ty\na\t3.9 p\t1\nb\t4.5\t: c\nc\t2.5 ep\t7*\nd\t1\t2\n")
    with pytest.raises(ValueError, match=r"line 2.*flags=\['\*', 'c', 'ep', 'p'\]"):
        read_table(path)
    table = columns(path, flags=["*", "c", "ep", "p"])
    assert table == {"land": list("abcd"), "x": [3.9, 4.5, 2.5, 1], "y": [1, NAN, 7, 2]}


def test_a_column_that_is_flagged_throughout_stays_text_with_a_note(tmp_path):
    path = write(tmp_path, "land,x,y\na,3.9 p,1\nb,4.5 p,2\n")
    assert "flags=['p']" in read_table(path).attrs["notes"][0]
    assert columns(path, flags="p")["x"] == [3.9, 4.5]


@pytest.mark.parametrize("late", ["007", '"007"', " 007", "+447700900123", "9007199254740993"])
def test_a_label_is_found_at_the_end_of_a_long_column(tmp_path, late):
    assert column(tmp_path, [*range(300), late])[-1] == late.strip('" ')


def test_a_doubtful_mark_is_found_at_the_end_of_a_long_column(tmp_path):
    with pytest.raises(ValueError, match="'1.000' on line 302"):
        column(tmp_path, [*range(300), "1.000"])


def test_the_table_can_be_changed_in_place():
    source = data.open_table(data.path("penguins.csv"))
    source.table.loc[0, ["year", "body_mass_g"]] = 1
    assert (source.table["year"][0], source.cells["year"][0]) == (1, "2007")


def test_a_stray_word_is_found_at_the_end_of_a_long_column(tmp_path):
    with pytest.raises(ValueError, match="'oops' on line 3002"):
        column(tmp_path, [*range(3000), "oops", 1])


@pytest.mark.parametrize(
    "name", ["penguins.csv", "gapminder.csv", "cluster1_data.csv", "documents.csv"]
)
def test_a_clean_file_reads_as_in_pandas(name):
    pd.testing.assert_frame_equal(read_table(data.path(name)), pd.read_csv(data.path(name)))


@settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    rows=st.lists(
        st.tuples(
            st.text('abé東 ,;\t|"\n', max_size=6).map("x{}x".format),
            st.integers(-(10**7), 10**7),
            st.none() | st.integers(-(10**7), 10**7),
        ),
        min_size=1,
        max_size=8,
    ),
    separator=st.sampled_from(",;\t|"),
    marks=st.sampled_from([(".", ""), (".", ","), (",", ""), (",", "."), (",", " ")]),
    decimals=st.sampled_from([1, 2, 3]),
    gap=st.sampled_from(["", "NA", "n/a", "-"]),
    title=st.sampled_from(["", "Report\n", "Report, final; 2024\n\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_saved_form_is_read_rightly_or_refused(
    tmp_path, rows, separator, marks, decimals, gap, title, encoding
):
    def written(number, places):
        return f"{number:,.{places}f}".translate({ord("."): marks[0], ord(","): marks[1]})

    rows = [(name, n, None if x is None else x / 10**decimals) for name, n, x in rows]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator)
    writer.writerow(["name", "n", "x"])
    for name, n, x in rows:
        writer.writerow([name, written(n, 0), gap if x is None else written(x, decimals)])
    path = write(tmp_path, (title + text.getvalue()).encode(encoding))
    # Points between commas are decimal points, unless something in the file says otherwise.
    options = {"decimal": ","} if separator == "," and marks == (",", ".") else {}
    try:
        table = read_table(path, **options)
    except ValueError as error:
        assert "decimal=" in str(error) or "keep_all=" in str(error)
        table = read_table(path, decimal=marks[0], keep_all=True)
    assert table.to_numpy().tolist() == [[a, n, NAN if x is None else x] for a, n, x in rows]
