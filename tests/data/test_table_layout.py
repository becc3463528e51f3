"""`read_table` finds the table in a text file, or says which line it cannot place."""

import pytest

from kmeans_lessons import data, read_table
from kmeans_lessons.data.reading import grid
from tests.data.files import NAN, columns, write

HEAD, BODY = "name,x,y\n", "a,1.5,10\nb,2.5,20\nc,4.0,40\n"
CLEAN = {"name": ["a", "b", "c"], "x": [1.5, 2.5, 4.0], "y": [10, 20, 40]}
GERMAN = (HEAD + BODY).replace(",", ";").replace(".", ",")

SAME_TABLE = {
    "pipes": (HEAD + BODY).replace(",", "|"),
    "aligned with spaces": "name    x   y\n   a  1.5  10\n   b  2.5  20\n   c  4.0  40\n",
    "spaces around cells": (HEAD + BODY).replace(",", " , "),
    "spaces around quotes": 'name,x,y\n"a" , 1.5 ,10\n "b" ,2.5,20\n"c",4.0,"40" \n',
    "old Mac line ends": (HEAD + BODY).replace("\n", "\r"),
    "double spacing": (HEAD + BODY).replace("\n", "\r\r\n"),
    "sep line": "sep=;\n" + GERMAN,
    "title": "Harvest\n" + HEAD + BODY,
    "title with commas": "Harvest, north field, in kg\n\n" + HEAD + BODY,
    "title with commas, no gap": "Harvest, 2024\n" + HEAD + BODY,
    "title over semicolons": "Harvest, 2024\n" + GERMAN + "Quelle: Amt, 2024\n",
    "padded title": "Harvest,,\n,,\n" + HEAD + BODY,
    "export details": "Source:,farm\nRows:,3\nYear,2024\n\n" + HEAD + BODY,
    "comments": "# one, two, three\n# four\n" + HEAD + BODY,
    "group names": ",size,\n" + HEAD + BODY,
    "units": HEAD + ",mm,(tonnes)\n" + BODY,
    "empty columns": (HEAD + BODY).replace("\n", ",,\n"),
    "separator after each row": HEAD + BODY.replace("\n", ",\n"),
    "separator after the header": HEAD.replace("\n", ",\n") + BODY,
    "header again": HEAD + BODY.replace("c,", HEAD + "c,"),
    "source": HEAD + BODY + "Source: the farm,,\n",
    "notes set apart": HEAD + BODY + "\nProvisional\nAsk Accounts\n",
    "padded notes": HEAD + BODY + ",,\n* provisional,,\nContact: Accounts,,\n",
    "notes under a rule": HEAD + BODY + "=====\nFootnotes\n1 - in kg\n",
    "dashes for units": HEAD + ",-,-\n" + BODY,
    "note with a comma": HEAD + BODY + "\nMeasured in May, before the rain\n",
    "row count": HEAD + BODY + "(3 rows)\n",
    "total": HEAD + BODY + "Total,8,70\n",
    "total, mean and note": HEAD + BODY + "\nTOTAL:,,70\nAverage,2.67,23.3\n\n* in kg\n",
    "code fence": "```csv\n" + HEAD + BODY + "```\n",
}


@pytest.mark.parametrize("text", SAME_TABLE.values(), ids=SAME_TABLE)
def test_saved_forms_give_the_clean_table(tmp_path, text):
    assert columns(write(tmp_path, text)) == CLEAN


def test_notes_name_what_was_skipped(tmp_path):
    table = read_table(write(tmp_path, "Harvest\n" + HEAD + BODY + "Total,8,70\nSource: us\n"))
    skipped = sorted(note.partition(" (")[0] for note in table.attrs["notes"])
    assert skipped == ["Skipped line 1", "Skipped line 6", "Skipped line 7"]


@pytest.mark.parametrize(
    ("text", "message", "option"),
    [
        (HEAD + "d,7\n" + BODY, r"3 columns, but line 2 .* skip=\[2\]", {"skip": [2]}),
        (HEAD + BODY + "d,7,5,1\n", r"line 5 .* has 4.* skip=\[5\]", {"skip": 5}),
        (HEAD + "Fruit\n" + BODY, r"line 2 \('Fruit'\) has 1", {"skip": [2]}),
        ("item,width,depth\n" + HEAD + BODY, "Both line 1 .* header=2", {"header": 2}),
        (HEAD + BODY + "Total,99,999\n", r"does not add up.* skip=\[5\]", {"skip": [5]}),
        (HEAD + BODY + ",8,70\n", r"sum of other rows.* skip=\[5\]", {"skip": [5]}),
        (HEAD + BODY + "Yhteensä,8,70\n", "sum of other rows", {"skip": [5]}),
        (HEAD + "All (total),8,70\n" + BODY, "line 2 .* sum of other rows", {"skip": [2]}),
        (HEAD + BODY.replace("c,", "Subtotal,4,30\nc,"), r"skip=\[4\]", {"skip": [4]}),
    ],
)
def test_a_doubtful_row_is_named_with_the_option_that_settles_it(tmp_path, text, message, option):
    path = write(tmp_path, text)
    with pytest.raises(ValueError, match=message):
        read_table(path)
    assert columns(path, **option) == CLEAN


def test_keep_all_takes_short_rows_and_totals_as_data(tmp_path):
    table = columns(write(tmp_path, HEAD + "d,7\n" + BODY + "Total,99,999\n"), keep_all=True)
    assert table["y"] == [NAN, 10, 20, 40, 999]


@pytest.mark.parametrize(
    ("last_row", "name"), [("d,,\n", "d"), ("Total Oil,3,3\n", "Total Oil"), ("#7,1,2\n", "#7")]
)
def test_a_last_record_is_not_taken_for_a_footer(tmp_path, last_row, name):
    assert columns(write(tmp_path, HEAD + BODY + last_row))["name"] == ["a", "b", "c", name]


@pytest.mark.parametrize("gap", ["", "\n"])
@pytest.mark.parametrize(
    "names",
    [
        ["The Society for the Study of Old Apples", "d"],
        ["Ann Lee", "Our Lady of the Lake Regional Medical Center"],
        ["Source Valley", "Notes Ltd"],
    ],
)
def test_last_records_without_numbers_are_kept(tmp_path, names, gap):
    table = read_table(write(tmp_path, HEAD + BODY + gap + "".join(f"{n},,\n" for n in names)))
    assert table["name"].tolist() == ["a", "b", "c", *names]
    assert "pass skip=" in table.attrs["notes"][0]


@pytest.mark.parametrize(
    "name", ["Mission: Impossible", "*NSYNC", "#7", "Total", "Copyright Agency", "Exported 3 cars"]
)
def test_one_sign_does_not_make_a_note(tmp_path, name):
    assert columns(write(tmp_path, f"{HEAD}{BODY}{name},,\n"))["name"][-1] == name


@pytest.mark.parametrize("first", ["L,,", "m,-,-", "h,NA,NA"])
def test_a_first_record_is_not_taken_for_units(tmp_path, first):
    assert columns(write(tmp_path, f"{HEAD}{first}\n{BODY}"))["name"] == [first[0], "a", "b", "c"]


def test_records_above_a_row_of_words_are_not_taken_for_a_title(tmp_path):
    path = write(tmp_path, HEAD + "z,1,2\n\ny,ill,ill\n" + BODY)
    assert columns(path, missing="ill")["name"] == ["z", "y", "a", "b", "c"]


@pytest.mark.parametrize("label", ["Average", "Mean", "Total"])
def test_a_named_record_is_no_total_whatever_its_rating(tmp_path, label):
    text = f"name,rating,x,y\na,Good,6,1\nb,Poor,7,2\nc,Fair,8,9\nd,{label},7,5\n"
    assert columns(write(tmp_path, text))["name"] == ["a", "b", "c", "d"]


@pytest.mark.parametrize("last", ["Average,3,23", "Average,2.67,5", "Total,8,5"])
def test_a_row_that_adds_up_roughly_or_in_part_is_asked_about(tmp_path, last):
    with pytest.raises(ValueError, match=r"skip=\[5\].*keep_all"):
        read_table(write(tmp_path, f"{HEAD}{BODY}{last}\n"))


@pytest.mark.parametrize("keep_all", [False, True])
@pytest.mark.parametrize(
    "text",
    [
        "name\tx\ty\na\t1.5\t10\nb\t\t2.5\t20\nc\t4.0\t\t40\n",
        "name\t\tx\ty\na\t1.5\t10\nb\t2.5\t20\nc\t4.0\t40\n",
        "name\t\tx\ty\na\t\t1.5\t10\nb\t2.5\t20\nc\t\t4.0\t40\n",
        "name\tx\ty\na\t\t1.5\t10\nb\t\t2.5\t20\nc\t\t4.0\t40\n",
    ],
)
def test_tabs_that_line_columns_up_shift_nothing(tmp_path, text, keep_all):
    path = write(tmp_path, text)
    with pytest.raises(ValueError, match=r"separator='\\t\+'"):
        read_table(path, keep_all=keep_all)
    assert columns(path, separator="\t+") == CLEAN


def test_row_names_without_a_heading_shift_nothing(tmp_path):
    with pytest.raises(ValueError, match="2 names, but every row has 3"):
        read_table(write(tmp_path, "x,y\n" + BODY), keep_all=True)


def test_a_label_with_a_number_is_a_note_only_if_it_is_set_apart(tmp_path):
    assert columns(write(tmp_path, HEAD + BODY + "How:,3,\n"))["name"][-1] == "How:"
    assert columns(write(tmp_path, HEAD + BODY + ",,\nRows:,3,\n")) == CLEAN


def test_a_record_may_start_like_a_note(tmp_path):
    assert columns(write(tmp_path, HEAD + BODY + "Note: late,1,2\n"))["y"] == [10, 20, 40, 2]


def test_a_cell_of_two_lines_does_not_set_the_next_row_apart(tmp_path):
    path = write(tmp_path, HEAD + BODY + '"two\nlines",1,2\nd,,\n')
    assert columns(path)["name"][-2:] == ["two\nlines", "d"]


def test_average_may_be_a_category(tmp_path):
    path = write(tmp_path, "rating,x\nAverage,1\nGood,3\nAverage,2\n")
    assert columns(path)["x"] == [1, 3, 2]


def test_a_file_with_no_header_is_not_robbed_of_its_first_row(tmp_path):
    path = write(tmp_path, BODY)
    with pytest.raises(ValueError, match="line 1 .* header=0"):
        read_table(path)
    assert list(columns(path, header=0).values()) == list(CLEAN.values())


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("x,x,x.1,x\n1,2,3,4\n", ["x", "x.2", "x.1", "x.3"]),
        (",x\n0,1.5\n1,2.5\n", ["column_1", "x"]),
        ("land,2010,2015\na,1.5,2\nb,3,4\n", ["land", "2010", "2015"]),
        ("land,2001.0,2002.0\na,1.5,2\nb,3,4\n", ["land", "2001.0", "2002.0"]),
        ("2001.0, 2002.0\n1.5,2\n3,4\n", ["2001.0", "2002.0"]),
        (",0,1\n0,1.5,2\n1,3,4\n", ["column_1", "0", "1"]),
        ('"body\nmass", x \n1,2\n', ["body mass", "x"]),
        ("Länge, mm;Breite, mm\n1,5;2,5\n", ["Länge, mm", "Breite, mm"]),
        ("name,tags\nx,a;b;c\ny,d;e;f\n", ["name", "tags"]),
        (",start,end\na,2001,2003\nb,2001,2001\n", ["column_1", "start", "end"]),
        ("Birds, final\n\nmass\n3750\n3800\n", ["mass"]),
        ("body mass\n3750\n3800\n", ["body mass"]),
        ("People\n\nname,town\na,b\nc,d\n", ["name", "town"]),
    ],
)
def test_column_names(tmp_path, text, names):
    assert list(read_table(write(tmp_path, text))) == names


def test_one_column_with_decimal_commas(tmp_path):
    path = write(tmp_path, "x\n1,5\n2,25\n")
    with pytest.raises(ValueError, match="separator=';'"):
        read_table(path)
    assert columns(path, separator=";") == {"x": [1.5, 2.25]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode_encodings(tmp_path, encoding):
    path = write(tmp_path, (HEAD + BODY + "São Tomé 東京,1,2\n").encode(encoding))
    assert columns(path)["name"][-1] == "São Tomé 東京"


def test_utf16_without_a_byte_order_mark_must_be_named(tmp_path):
    path = write(tmp_path, (HEAD + BODY).encode("utf-16-le"))
    with pytest.raises(ValueError, match="encoding='utf-16-le'"):
        read_table(path)
    assert columns(path, encoding="utf-16-le") == CLEAN


@pytest.mark.parametrize(
    ("name", "towns"),
    [("größe", ["Zürich", "Málaga"]), ("durée", ["Orléans", "Besançon", "Nîmes"])],
)
def test_a_western_table_in_windows_1252(tmp_path, name, towns):
    text = f"town;{name}\n" + "".join(f"{town};1,5\n" for town in towns)
    with pytest.warns(UnicodeWarning, match=name):
        table = columns(write(tmp_path, text.encode("cp1252")))
    assert table == {"town": towns, name: [1.5] * len(towns)}


def test_a_guessed_code_page_is_shown_and_can_be_overruled(tmp_path):
    with pytest.warns(UnicodeWarning, match="'Adélie'.*encoding="):
        assert columns(write(tmp_path, "bird,x\nAdélie,1\n".encode("cp1252")))["bird"] == ["Adélie"]
    polish = write(tmp_path, "town,x\nŁódź,1\n".encode("cp1250"))
    assert columns(polish, encoding="cp1250")["town"] == ["Łódź"]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "is empty"),
        (HEAD, {}, "no rows"),
        (HEAD + 'a,1,2\n"b,2,3\nc,3,4\n', {}, "Line 3 .* quotation mark"),
        (HEAD + 'a,1,2\n",2,3\n",3,4\n', {}, "line 3 joins 2 lines"),
        ("<html><table></table></html>", {}, "HTML"),
        ('[{"x": 1}]', {}, "JSON"),
        (b"\x1f\x8b\x08\0" + bytes(range(256)), {}, "compressed"),
        (HEAD + BODY, {"encoding": "klingon"}, "klingon"),
        (HEAD + BODY, {"header": 9}, "header=9"),
        (HEAD + BODY, {"text": "z"}, "the columns are"),
        (HEAD + BODY, {"decimal": ";"}, "decimal must"),
        (HEAD + BODY, {"separator": "::"}, "separator must"),
    ],
)
def test_what_is_not_a_table_is_refused_with_its_cause(tmp_path, content, options, message):
    with pytest.raises(ValueError, match=message):
        read_table(write(tmp_path, content), **options)


def test_a_missing_file_is_shown_with_the_place_that_was_tried(tmp_path):
    with pytest.raises(ValueError, match=f"No such file.*{tmp_path.name}"):
        read_table(tmp_path / "absent.csv")


@pytest.mark.parametrize("folder", ["notebooks/01-first", "notebooks", "."])
def test_a_file_uploaded_to_another_folder_is_pointed_out(tmp_path, monkeypatch, folder):
    for lesson in ["01-first", "10-own"]:
        (tmp_path / "notebooks" / lesson).mkdir(parents=True)
    write(tmp_path / folder, HEAD + BODY, "mine [1].csv")
    monkeypatch.chdir(tmp_path / "notebooks/10-own")
    with pytest.raises(ValueError, match="another folder") as error:
        read_table("mine [1].csv")
    assert columns(str(error.value).split("'")[-2]) == CLEAN
    with pytest.raises(ValueError, match="Put it in .*10-own"):
        read_table("nowhere at all.csv")


def test_rows_are_located_by_line_and_name(tmp_path):
    source = data.open_table(write(tmp_path, "Harvest\n" + HEAD + BODY.replace("c,", "\nc,")))
    found = source.locate(source.table[["x"]].iloc[[2, 0]])
    assert found["x"].to_dict() == {(6, "c"): 4.0, (3, "a"): 1.5}


@pytest.mark.parametrize(("module", "limit"), [(grid, "MAX_CELLS"), (grid, "MAX_COLUMNS")])
def test_limits(tmp_path, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 2)
    with pytest.raises(ValueError, match="limit"):
        read_table(write(tmp_path, HEAD + BODY))
