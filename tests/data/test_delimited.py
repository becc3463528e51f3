"""`decode` and `read_rows`, which tables, rosters and LMS sheets share."""

import subprocess
import sys

import pytest

from kmeans_lessons.data.delimited import decode, read_rows
from tests.data.files import write

NUMBERS = "".join(f"r{row};{row * 37 % 101},5;{row * 11 % 17}\n" for row in range(300))


@pytest.mark.parametrize("more", ["", NUMBERS], ids=["short", "long"])
@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "name;größe;ort\nAnna;1,72;Zürich\nBernd;1,80;Málaga\n"),
        ("cp1252", "Stadt;Fläche;Bevölkerung\nKöln;405;1\nMünchen;310;2\n"),
        ("cp1252", "prénom;âge;département\nHélène;31;Rhône\nFrançois;45;Isère\n"),
        ("cp1252", "item;price;n\na;€12;1\n"),
        ("cp1251", "id;name;group\n1;Иванов Иван;2\n2;Петрова Анна;1\n"),
        ("cp1250", "miasto;ludność;n\nŁódź;1;1\nKraków;2;1\nGdańsk;3;1\n"),
        ("cp932", "名前;身長;体重\n田中;170;60\n鈴木;160;50\n"),
        *[(name, "bird;x;y\nAdélie;1;2\n") for name in ["utf-8", "utf-8-sig", "utf-16", "utf-32"]],
    ],
)
def test_text_is_read_rightly_and_can_be_written_back(encoding, text, more):
    data = (text + more).encode(encoding)
    decoded, name = decode(data)
    assert decoded == text + more
    assert decoded.encode(name) == data
    assert decode(data, encoding)[0] == decoded


def test_a_late_accent_counts():
    text = "a,b\n" * 300_000 + "Zürich,1\n"
    assert decode(text.encode()) == (text, "utf-8")
    assert decode(text.encode("cp1252"))[0] == text


def test_plain_and_empty_files_are_utf8():
    assert decode(b"a,b\n") == ("a,b\n", "utf-8")
    assert decode(b"") == ("", "utf-8")


def test_a_byte_order_mark_is_written_back_when_the_encoding_is_given():
    assert decode("a".encode("utf-8-sig"), "utf-8") == ("a", "utf-8-sig")


@pytest.mark.parametrize("data", [b"\x1f\x8b\x08\0" + bytes(range(256)), b"PK\x03\x04\x14\0\0\0a"])
def test_what_is_not_text_is_refused(data):
    with pytest.raises(ValueError, match="not text"):
        decode(data)


def test_cells_come_as_they_were_saved(tmp_path):
    found = read_rows(write(tmp_path, 'sep=;\r\nid; name \r\n;\r\n007;"a;\nb"\r\nTotal\r\n'))
    assert found.rows == [["id", " name "], ["007", "a;\nb"], ["Total"]]
    assert (found.lines, found.separator, found.encoding) == ([2, 4, 6], ";", "utf-8")


@pytest.mark.parametrize("names", [["Ann Lee", "Bo Li"], ["student 12", "student 13"], ["7", "8"]])
def test_a_list_is_one_column(tmp_path, names):
    assert read_rows(write(tmp_path, "\n".join(names))).rows == [[name] for name in names]


def test_the_grader_does_not_wait_for_pandas():
    code = "import sys, kmeans_lessons.data.delimited; print({'numpy', 'pandas'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
