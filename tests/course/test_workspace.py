import json
import os
import shutil

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_markdown_cell, new_notebook, new_output

from kmeans_lessons import bundled
from kmeans_lessons.course.build import build
from kmeans_lessons.course.files import read_files
from kmeans_lessons.course.place import Place, last_place, record_place
from kmeans_lessons.course.work import holds_work, stamp_notebook, stamp_page
from kmeans_lessons.course.workspace import copy_lessons, find_work_folder
from tests.course.toy import NAME, NOTEBOOK, PICTURE, cells_of, edit, toy_lesson, write_lesson


@pytest.fixture
def folder(course, tmp_path, monkeypatch):
    """A work folder, just started from the toy course."""
    monkeypatch.setattr(bundled, "NOTEBOOKS", course / "notebooks")
    assert copy_lessons(tmp_path / "work")[0] == "Added 01-toy, glossary.md."
    return tmp_path / "work"


def upgrade(course):
    edit(course / "solutions" / NOTEBOOK, "teaching", "print('new')")
    write_lesson(course / "solutions", toy_lesson(), "02-new")
    (course / "solutions/glossary.md").write_text("# A longer glossary\n")
    build(course)


def test_starting_again_keeps_outputs(course, folder):
    assert read_files(folder) == read_files(course / "notebooks")
    notebook = nbformat.read(folder / NOTEBOOK, 4)
    notebook.cells[1].outputs = [new_output("stream", text="42\n")]
    nbformat.write(notebook, folder / NOTEBOOK)
    before = read_files(folder)
    assert copy_lessons(folder) == [f"Your lessons are in {folder}."]
    assert read_files(folder) == before


def test_an_upgrade_adds_new_lessons_and_refreshes_untouched_ones(course, folder):
    upgrade(course)
    added, refreshed, _ = copy_lessons(folder)
    assert added == "Added 02-new."
    assert refreshed.startswith("Refreshed 01-toy, glossary.md")
    assert read_files(folder) == read_files(course / "notebooks")


def test_an_upgrade_leaves_all_work_alone(course, folder):
    edit(folder / NOTEBOOK, "sides", "sides = 3")
    (folder / "glossary.md").write_text("My notes\n" + (folder / "glossary.md").read_text())
    (folder / "01-toy/mine.csv").write_text("1,2")
    before = read_files(folder)
    upgrade(course)
    _, kept, outdated, _ = copy_lessons(folder)
    assert kept == "Kept your work in 01-toy, glossary.md."
    assert "began 01-toy. `kmeans-lessons update`" in outdated
    assert before.items() < read_files(folder).items()


@pytest.mark.parametrize(
    ("change", "is_work"),
    [
        (lambda nb: nb.cells[0].update(attachments={"a.png": {"image/png": PICTURE}}), True),
        (lambda nb: nb.cells.append(new_markdown_cell(attachments={"a": {"b/c": "d"}})), True),
        (lambda nb: nb.cells[2].metadata.tags.append("ask about this"), True),
        (lambda nb: nb.cells[1].metadata.update(jupyter={"source_hidden": True}), True),
        (lambda nb: nb.metadata.update(authors=[{"name": "Me"}]), True),
        (lambda nb: nb.cells.reverse(), True),
        (lambda nb: nb.cells[1].metadata.update(tags=[], slideshow={"slide_type": ""}), False),
        (lambda nb: nb.cells[1].metadata.update(scrolled=True, editable=True), False),
        (lambda nb: nb.metadata.language_info.update(version="3.13.1"), False),
    ],
)
def test_any_change_by_the_learner_is_work_and_none_by_jupyter(course, folder, change, is_work):
    notebook = nbformat.read(folder / NOTEBOOK, 4)
    change(notebook)
    nbformat.write(notebook, folder / NOTEBOOK)
    before = (folder / NOTEBOOK).read_bytes()
    upgrade(course)
    copy_lessons(folder)
    assert ((folder / NOTEBOOK).read_bytes() == before) == is_work


def test_the_work_folder_is_found_from_any_folder_in_it(folder, tmp_path, monkeypatch):
    home = folder.rename(tmp_path / "my-lessons")
    for here in (tmp_path, home, home / NAME / "results/more", tmp_path / "docs"):
        here.mkdir(parents=True, exist_ok=True)
        monkeypatch.chdir(here)
        assert find_work_folder().resolve() == home
    shutil.copy(home / NOTEBOOK, here)
    assert find_work_folder() is None


def test_the_place_is_the_last_cell_that_was_edited_or_run(folder):
    def save(cell_id, **change):
        notebook = nbformat.read(folder / NOTEBOOK, 4)
        next(cell for cell in notebook.cells if cell.id == cell_id).update(change)
        record_place(folder, NOTEBOOK.as_posix(), notebook.cells)
        nbformat.write(notebook, folder / NOTEBOOK)
        return last_place(folder).cell

    assert last_place(folder) == Place(NOTEBOOK.as_posix())
    assert save("why_written", source="Because") == "why_written"
    assert save("teaching", execution_count=1) == "teaching"
    assert save("sides_test", execution_count=2) == "sides"
    assert save("teaching", execution_count=None) == "sides"


@pytest.mark.parametrize("record", [None, "{", '{"notebook": "gone.ipynb", "cell": "a"}'])
def test_with_no_record_the_place_is_in_the_work_that_was_saved_last(course, folder, record):
    for name in ("02-second", "03-blank"):
        write_lesson(course / "solutions", toy_lesson(), name)
    build(course)
    copy_lessons(folder)
    for time, path in enumerate([NOTEBOOK, "02-second/02-second.ipynb"], start=1):
        edit(folder / path, "sides", "sides = 3")
        os.utime(folder / path, (time, time))
    if record:
        (folder / ".place.json").write_text(record)
    assert last_place(folder) == Place("02-second/02-second.ipynb", "sides")


@pytest.mark.parametrize("text", ["", '{"cells": [{"source": "x = 1', '{"cells": []}'])
def test_a_damaged_notebook_is_kept(folder, text):
    (folder / NOTEBOOK).write_text(text)
    copy_lessons(folder)
    assert (folder / NOTEBOOK).read_text() == text


def test_a_deleted_lesson_comes_back_blank(folder):
    shutil.rmtree(folder / "01-toy")
    assert copy_lessons(folder)[0] == "Added 01-toy."
    assert "NotImplementedError" in cells_of(folder / NOTEBOOK)["sides"].source


@pytest.mark.parametrize("name", ["notebooks", "solutions", "notebooks/mine", "nbgrader_config.py"])
def test_the_courses_own_files_are_no_work_folder(course, folder, name):
    with pytest.raises(ValueError, match="belongs to the course|is a file"):
        copy_lessons(course / name)


words = st.text("ab é\n<!->", min_size=1).filter(str.strip)


@settings(max_examples=40)
@given(texts=st.lists(words, min_size=1, max_size=4), note=words, place=st.integers(0, 3))
def test_saving_again_is_never_work_and_writing_always_is(tmp_path_factory, texts, note, place):
    path = tmp_path_factory.mktemp("work") / "lesson.ipynb"
    notebook = new_notebook(cells=[new_markdown_cell(text) for text in texts])
    stamp_notebook(notebook)
    path.write_text(json.dumps(notebook), encoding="utf-8-sig")
    assert not holds_work(path)
    notebook.cells[place % len(texts)].source += note
    nbformat.write(notebook, path)
    assert holds_work(path)

    page = path.with_suffix(".md")
    stamped = stamp_page("".join(texts).encode())
    page.write_bytes(stamped.replace(b"\n", b"\r\n"))
    assert not holds_work(page)
    page.write_bytes(stamped + note.encode() if place % 2 else note.encode() + stamped)
    assert holds_work(page)
