import pytest

from kmeans_lessons.course.files import list_files, write_atomically
from kmeans_lessons.course.lessons import choose_lessons, find_lesson, find_lessons
from tests.course.toy import toy_lesson, write_lesson


@pytest.fixture
def folder(tmp_path):
    for name in ("10-your-own-data", "02-lloyd", "01-first-clusters"):
        write_lesson(tmp_path, toy_lesson(), name)
    (tmp_path / "02-lloyd/Untitled.ipynb").write_text("{}")
    return tmp_path


def test_lessons_come_in_order_with_their_titles(folder):
    lessons = find_lessons(folder)
    assert [each.name for each in lessons] == ["01-first-clusters", "02-lloyd", "10-your-own-data"]
    assert lessons[0].title == "A toy lesson"


@pytest.mark.parametrize(
    "name", ["02-lloyd", "02", "2", "Lloyd", "solutions/02-lloyd/", "02-lloyd.ipynb"]
)
def test_a_lesson_has_many_names(folder, name):
    assert find_lesson(folder, name).name == "02-lloyd"


@pytest.mark.parametrize("name", ["", "0", "3", "lloy", "*"])
def test_an_unknown_name_gets_the_list(folder, name):
    with pytest.raises(ValueError, match="01-first-clusters, 02-lloyd, 10-your-own-data"):
        find_lesson(folder, name)


def test_an_ambiguous_name_is_refused(folder):
    write_lesson(folder, toy_lesson(), "02-extra")
    with pytest.raises(ValueError, match="More than one.*02-extra, 02-lloyd"):
        find_lesson(folder, "2")


def test_chosen_lessons_come_once_each_in_course_order(folder):
    chosen = choose_lessons(folder, ["10", "2", "lloyd"])
    assert [each.name for each in chosen] == ["02-lloyd", "10-your-own-data"]


def test_a_folder_without_lessons_says_so(tmp_path):
    with pytest.raises(ValueError, match="no lessons in"):
        choose_lessons(tmp_path / "nowhere")


@pytest.mark.parametrize("data", [b"", b"[]", b"{}", b'{"cells": [', b"\xff\xfe\x00"])
def test_a_damaged_lesson_is_listed_and_names_itself_when_read(folder, data):
    (folder / "02-lloyd/02-lloyd.ipynb").write_bytes(data)
    lesson = find_lesson(folder, "2")
    assert lesson.title == "02-lloyd"
    with pytest.raises(ValueError, match="02-lloyd.ipynb is not a readable notebook"):
        lesson.read()


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "new/file"
    write_atomically(path, b"old")
    with pytest.raises(TypeError):
        write_atomically(path, "not bytes")
    assert path.read_bytes() == b"old"
    assert list(path.parent.iterdir()) == [path]


def test_hidden_files_and_caches_are_not_listed(tmp_path):
    for name in ("a/b.txt", "a/.ipynb_checkpoints/b.txt", "__pycache__/c.pyc", ".DS_Store"):
        write_atomically(tmp_path / name, b"")
    assert [name.as_posix() for name in list_files(tmp_path)] == ["a/b.txt"]
