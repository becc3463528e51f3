"""Damage to a lesson's cells is found, and undone with the learner's work kept."""

import copy
import json

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kmeans_lessons import bundled
from kmeans_lessons.course.assignment import Assignment, Role
from kmeans_lessons.course.lessons import find_lessons
from kmeans_lessons.course.work import stamp_notebook
from kmeans_lessons.grading.submission.answers import Submission
from kmeans_lessons.grading.submission.damage import find_damage, is_changed
from kmeans_lessons.grading.submission.reading import read_notebook
from kmeans_lessons.grading.submission.restoring import Restoration
from tests.course.toy import PICTURE
from tests.grading.lesson import (
    CELLS,
    LESSON,
    SIZE,
    SPREAD,
    TOTAL,
    WRITTEN,
    Work,
    answer_cell,
    graded_cell,
    lesson_of,
    new_cell,
    solved,
)

NAMES = [cell.id.removeprefix("id-") for cell in LESSON.cells]
ATTACHMENTS = {"a.png": {"image/png": PICTURE}}


def stamped(assignment):
    notebook = copy.deepcopy(assignment.released)
    stamp_notebook(notebook)
    return Assignment(assignment.name, notebook)


def saved(work):
    return json.loads(work.json(metadata=stamped(work.assignment).released.metadata))


def submission(notebook, lesson=LESSON):
    return Submission(stamped(lesson), read_notebook(json.dumps(notebook).encode()))


def restored(work, lesson=LESSON, **options):
    """The restored notebook, which must be valid, undamaged and in need of nothing more."""
    notebook = Restoration(stamped(lesson), saved(work), **options).notebook
    nbformat.validate(nbformat.from_dict(notebook))
    assert not list(find_damage(submission(notebook, lesson)))
    assert not Restoration(stamped(lesson), notebook, **options).is_needed
    return notebook


def sources(work):
    return [cell["source"] for cell in (work.cells if isinstance(work, Work) else work["cells"])]


def assert_runs(notebook):
    """Every code cell runs from the top, the lesson's asserts among them."""
    variables = {}
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            exec(cell["source"], variables)


@pytest.mark.parametrize(
    ("work", "words"),
    [
        (solved().delete("imports"), "lost the lesson's cell `import numpy as np`"),
        (solved().delete("total_test", "why_written"), "cells `total_test`, `why_written`"),
        (solved().set("more", ""), "lost the lesson's cell `points = np.arange(9)`"),
        (solved().retype("data", "markdown"), "lost the lesson's cell `points = np.arange(6)`"),
        (solved().retype("total", "raw"), "lost the lesson's cell `total`"),
        (solved().set("imports", "from kmeans_lessons import check"), "uses np with no"),
        (solved().move("imports", after="recap"), "uses np with no"),
        (solved().append("data", "print(points"), "cell 6 is not valid Python"),
        (solved().add("oops("), "cell 15 is not valid Python"),
    ],
)
def test_damage_is_named(work, words):
    assert words in "; ".join(find_damage(submission(saved(work))))


@pytest.mark.parametrize(
    ("work", "has_changed"),
    [
        (solved().strip(), False),
        (solved().delete("first").add("%timeit total([1])\n!ls"), False),
        (solved().set("total", "def total(values:"), False),
        (solved().merge("data", "size"), True),
        (solved().set("more", "points = np.arange(9)\nscale = 7"), True),
    ],
)
def test_a_learners_own_ways_are_no_damage(work, has_changed):
    assert not list(find_damage(submission(saved(work))))
    assert is_changed(submission(saved(work))) == has_changed


@pytest.mark.parametrize("lesson", find_lessons(bundled.NOTEBOOKS), ids=lambda each: each.name)
def test_a_blank_lesson_is_whole(lesson):
    assignment = Assignment.read(lesson)
    assert not list(find_damage(Submission(assignment, read_notebook(lesson.path.read_bytes()))))
    assert not Restoration(assignment, assignment.released).is_needed


@pytest.mark.parametrize(
    "work",
    [
        solved().delete("title", "imports", "data", "size_test", "recap"),
        solved().set("imports", "import nmupy as np\nfrom kmeans_lessons import chek"),
        solved().append("data", "asdf").set("spread_test", "pass").set("question", "Why squ"),
        solved().retype("total", "markdown").retype("data", "raw").retype("first", "code"),
        solved().retype("why_written", "code"),
        solved().merge("data", "size"),
        solved().merge("first", "total"),
        solved().prepend("total", "Write `total`.\n").delete("first"),
        solved().delete("total").add(TOTAL, after="first"),
        solved().set("spread", "").add(SPREAD, after="more"),
        solved().reverse(),
        solved().move("imports", after="recap"),
    ],
)
def test_the_lesson_comes_back_as_it_was_solved(work):
    notebook = restored(work)
    assert sources(notebook) == sources(solved())
    assert [(c["id"], c["cell_type"], c["metadata"]) for c in notebook["cells"]] == [
        (c["id"], c["cell_type"], c["metadata"]) for c in solved().cells
    ]


def test_an_emptied_answer_gets_its_stub_back():
    assert sources(restored(Work(total="", why_written=" "))) == sources(Work())


def test_what_an_answer_needs_from_a_replaced_cell_is_kept():
    work = solved(total="def total(values):\n    return math.fsum(values) * options['times']")
    work.append("imports", "import math\noptions = {}\noptions['times'] = 1\nunused = 1 / 0")
    assert_runs(restored(work))


def test_a_value_that_an_answer_reads_from_an_edited_cell_is_kept():
    work = solved(size="size = 3 * scale").set("data", "points = np.arange(6)\nscale = 4")
    assert_runs(restored(work))


def test_an_import_of_everything_is_kept():
    work = solved(total="def total(values):\n    return fsum(values)")
    assert_runs(restored(work.append("imports", "from math import *")))


def test_an_added_cell_comes_after_the_teaching_that_it_followed():
    assert_runs(restored(solved().add("doubled = 2 * points", after="data").delete("data")))


def test_no_stub_takes_the_place_of_an_answer_in_another_cell():
    assert_runs(restored(solved(total=f"{TOTAL}\n{SPREAD}").delete("spread")))


def test_a_switched_off_attempt_stays_switched_off():
    work = solved(total="def total(values):\n    return 0").retype("total", "markdown")
    notebook = restored(work.add(TOTAL, after="total"))
    assert_runs(notebook)
    assert "def total(values):\n    return 0" in sources(notebook)


def test_notes_pictures_and_outputs_are_kept():
    work = solved().append("question", "![](attachment:a.png) My sketch.")
    work.add("Mine", kind="markdown").append("more", "# Why nine?").delete("imports")
    for name in ("question", "why_written", "title"):
        work.cells[work.index(name)]["attachments"] = ATTACHMENTS
    output = {"output_type": "stream", "name": "stdout", "text": "[0 1 2 3 4 5]"}
    work.cells[work.index("data")].update(outputs=[output], execution_count=2)
    cells = {cell["source"]: cell for cell in restored(work)["cells"]}
    for text in ("![](attachment:a.png) My sketch.", WRITTEN, LESSON.cells[0].source):
        assert cells[text]["attachments"] == ATTACHMENTS
    assert cells["Mine"]["cell_type"] == "markdown" and "# Why nine?" in cells
    assert cells[LESSON.cells[NAMES.index("data")].source]["outputs"] == [output]


def test_a_pasted_copy_of_an_answer_loses_only_its_label():
    cells = restored(solved().paste("size", "size = 12"))["cells"]
    labels = {c["source"]: "nbgrader" in c["metadata"] for c in cells if "size =" in c["source"]}
    assert labels[SIZE] and not labels["size = 12"]


def test_a_new_edition_replaces_what_it_changed_and_keeps_other_edits():
    cells = {cell.id.removeprefix("id-"): cell for cell in CELLS}
    cells["imports"] = new_cell("imports", "import numpy as np")
    cells["question"] = new_cell("question", "What do squares do to far points?", "markdown")
    cells["more"] = new_cell("more", "points = np.arange(9)")
    cells["total"] = answer_cell("total", "def total(numbers):", "return sum(numbers)")
    del cells["first"], cells["size"], cells["size_test"]
    new = [answer_cell("count", "count = ...", "count = 9"), graded_cell("count", "assert count")]
    edition = lesson_of(*cells.values(), *new)

    work = Work(size=SIZE, spread=f"{SPREAD}\ncheck", why_written=WRITTEN)
    work.append("data", "scale = 3").append("more", "scale = 4")
    assert not list(find_damage(submission(saved(work), edition)))
    expected = Work(edition, spread=f"{SPREAD}\ncheck", why_written=WRITTEN)
    expected.append("data", "scale = 3").add(SIZE, after="data")
    expected.add("from kmeans_lessons import check", after="imports")
    assert sources(restored(work, edition, keep_edits=True)) == sources(expected)
    result = Restoration(stamped(edition), saved(work), keep_edits=True)
    assert {cell.id: text for cell, text in result.reset.items()} == {
        "id-more": "scale = 5\nscale = 4"
    }


@settings(max_examples=60)
@given(
    edits=st.dictionaries(
        st.sampled_from(NAMES), st.sampled_from(["delete", "spoil", "retype", "add", "paste"])
    ),
    is_stripped=st.booleans(),
)
def test_any_damage_is_undone_and_no_work_is_lost(edits, is_stripped):
    work, mine = solved(), [TOTAL, SIZE, SPREAD, WRITTEN]
    for name, edit in edits.items():
        cell = LESSON.cells[NAMES.index(name)]
        if edit == "add":
            mine.append(f"note_on_{name} = 1")
            work.add(mine[-1], after=name)
        elif edit == "paste" and cell.role is not Role.TEST:
            work.paste(name)
        elif edit == "retype":
            work.retype(name, "raw")
        elif edit == "delete" and cell.role not in (Role.ANSWER, Role.WRITTEN):
            work.delete(name)
        elif cell.role not in (Role.ANSWER, Role.WRITTEN) and not is_stripped:
            work.set(name, cell.source[: len(cell.source) // 2])
    notebook = restored(work.strip() if is_stripped else work)
    assert set(mine) <= set(sources(notebook))
    assert [c["id"] for c in notebook["cells"] if c["id"][3:] in NAMES] == [
        cell.id for cell in LESSON.cells
    ]
    assert_runs(notebook)
