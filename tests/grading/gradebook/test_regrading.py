"""Grading again: what is skipped, what is kept, and how a review is settled."""

import shutil
from dataclasses import replace

import nbformat
import pytest

from kmeans_lessons.course.lessons import find_lesson
from kmeans_lessons.grading.gradebook import batch
from kmeans_lessons.grading.gradebook.classroom import open_classroom
from kmeans_lessons.grading.sandbox.outcomes import Outcome, Status
from tests.course.toy import HIDDEN_TEST, NAME, edit
from tests.grading.classes import BLANK_PROSE, FILE, ONLY_VISIBLE, WRONG, snapshot, work
from tests.grading.lesson import answer_cell, graded_cell, new_cell

CLASS = {"ann.ipynb": work(), "bob.ipynb": work(ONLY_VISIBLE), "cy.ipynb": work(WRONG)}


def row(toy, student):
    found = toy.export()[student]
    return found["status"], found["score"]


def change_cell(toy, cell_id, **settings):
    notebook = nbformat.read(toy.solution, 4)
    next(cell for cell in notebook.cells if cell.id == cell_id).metadata.nbgrader.update(settings)
    nbformat.write(notebook, toy.solution)


def test_only_what_changed_is_run_again(toy, watched):
    toy.grade(CLASS)
    written = snapshot(toy.course / "feedback")
    edit(toy.solution, "title", "# A toy lesson\n\nBetter prose.")
    assert "Graded 0 submissions; skipped 3" in toy.grade(CLASS)
    assert snapshot(toy.course / "feedback").keys() == written.keys()
    toy.grade(CLASS | {"cy.ipynb": work()})
    assert watched.runs == 4
    assert toy.auto_scores() == {"ann": "3", "bob": "1", "cy": "3"}
    toy.grade(force=True)
    assert watched.runs == 7


def test_scores_that_stock_autograding_changed_are_held_back_then_put_right(toy, watched):
    toy.grade(CLASS)
    with toy.gradebook() as gradebook:
        for grade in gradebook.find_submission_notebook(NAME, NAME, "ann").grades:
            grade.auto_score = 0.0
        gradebook.db.commit()
    assert row(toy, "ann") == ("review", "")
    toy.grade()
    assert (toy.auto_scores()["ann"], watched.runs) == ("3", 4)


def test_a_change_to_the_checks_code_regrades(toy, watched, monkeypatch):
    package = toy.folder / "package"
    (package / "checks").mkdir(parents=True)
    monkeypatch.setattr(batch, "PACKAGE", package)
    for code, runs in [("a = 1", 1), ("a = 1", 1), ("a = 2", 2)]:
        (package / "checks/lesson.py").write_text(code)
        toy.grade({"ann.ipynb": work()})
        assert watched.runs == runs


def test_deleted_notebooks_come_back(toy):
    toy.grade(CLASS)
    before = snapshot(toy.course / "autograded")
    shutil.rmtree(toy.course / "autograded")
    toy.grade()
    assert snapshot(toy.course / "autograded") == before


def test_a_fixed_test_and_new_points_reach_everyone(toy):
    toy.grade(CLASS)
    toy.mark("ann", "why_written", 2)
    edit(toy.solution, "mean_square_test", "assert mean_square([3, 1]) == 5", HIDDEN_TEST)
    change_cell(toy, "sides_test", points=0.5)
    assert row(toy, "ann") == ("review", "")
    toy.grade()
    assert toy.auto_scores() == {"ann": "2.5", "bob": "2.5", "cy": "0.5"}
    assert row(toy, "ann") == ("graded", "4.5")
    with toy.gradebook() as gradebook:
        assert gradebook.find_submission(NAME, "ann").max_score == 4.5


def test_cells_can_come_and_go_after_grading_and_no_mark_is_lost(toy):
    toy.grade(CLASS)
    toy.mark("ann", "why_written", 1.5)
    change_cell(toy, "why_written", grade_id="reason_written")
    change_cell(toy, "sides_test", grade_id="square_test")
    assert "marks are saved in" in toy.grade()
    [saved] = (toy.course / "autograded").glob("*dropped*")
    assert '"manual_score": 1.5' in saved.read_text()
    with toy.gradebook() as gradebook:
        grades = gradebook.find_submission_notebook(NAME, NAME, "ann").grades
        expected = {"mean_square_test": 2, "square_test": 1, "reason_written": None}
        assert {grade.name: grade.auto_score for grade in grades} == expected


def test_an_interrupted_run_exports_no_zero_and_finishes_the_rest(toy, watched):
    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        toy.grade(CLASS, on_progress=interrupt)
    assert toy.auto_scores() == {"ann": "3", "bob": "", "cy": ""}
    assert "Graded 2 submissions; skipped 1" in toy.grade(CLASS)
    assert toy.auto_scores() == {"ann": "3", "bob": "1", "cy": "1"}


def test_a_fault_of_the_grader_is_no_zero_and_is_tried_again(toy, watched):
    def fail(result):
        outcomes = result.outcomes | {"sides_test": Outcome(Status.ERROR)}
        return replace(result, outcomes=outcomes, doubts=("the grader failed",))

    watched.spoil = fail
    toy.grade({"ann.ipynb": work(prose=BLANK_PROSE)})
    assert row(toy, "ann") == ("review", "")
    with toy.gradebook() as gradebook:
        assert gradebook.find_grade("sides_test", NAME, NAME, "ann").auto_score is None
    watched.spoil = lambda result: result
    toy.grade()
    assert row(toy, "ann") == ("graded", "3")


def test_a_fault_that_would_only_come_again_is_not_rerun(toy, watched):
    outcomes = {"sides_test": Outcome(Status.ERROR, is_settled=True)}
    watched.spoil = lambda result: replace(result, outcomes=outcomes, doubts=("too slow",))
    toy.grade({"ann.ipynb": work()})
    toy.grade()
    assert (row(toy, "ann"), watched.runs) == (("review", ""), 1)


def test_marks_and_comments_survive_and_are_flagged_only_if_their_answer_changed(toy):
    toy.grade(CLASS)
    for student in ("ann", "bob"):
        toy.mark(student, "why_written", 2)
        toy.comment(student, "why_written", "Well put.")
    changed = {"ann.ipynb": work(prose="Something else."), "bob.ipynb": work()}
    for _ in range(2):
        toy.grade(changed, force=True)
        assert (row(toy, "ann"), row(toy, "bob")) == (("review", ""), ("graded", "5"))
    assert "changed after it was marked 2" in toy.export()["ann"]["notes"]
    assert "on an earlier version" in toy.feedback("ann")
    assert "Well put." in toy.feedback("bob") and "earlier version" not in toy.feedback("bob")
    with toy.gradebook() as gradebook:
        assert gradebook.find_grade("why_written", NAME, NAME, "ann").manual_score == 2
        assert gradebook.find_submission_notebook(NAME, NAME, "ann").flagged
    toy.mark("ann", "why_written", 2)
    toy.grade(force=True)
    assert row(toy, "ann") == ("graded", "5")


def test_a_mark_holds_again_when_its_answer_comes_back(toy):
    toy.grade(CLASS)
    toy.mark("ann", "why_written", 1)
    toy.grade({"ann.ipynb": b"cut"})
    assert row(toy, "ann") == ("review", "")
    toy.grade({FILE: work()}, student="ann")
    assert row(toy, "ann") == ("graded", "4")


def test_an_old_override_does_not_beat_a_new_answer_or_a_fixed_test(toy):
    toy.grade(CLASS)
    for student in ("bob", "cy"):
        toy.mark(student, "mean_square_test", 1)
    assert toy.auto_scores() == {"ann": "3", "bob": "2", "cy": "2"}
    edit(toy.solution, "mean_square_test", "pass", HIDDEN_TEST)
    toy.grade({"cy.ipynb": work()})
    rows = toy.export()
    assert "marked 1, but now earns 2" in rows["bob"]["notes"]
    assert "changed after it was marked" in rows["cy"]["notes"]
    assert toy.auto_scores() == {"ann": "3", "bob": "", "cy": ""}


def test_a_mark_above_the_new_maximum_is_held(toy):
    toy.grade(CLASS)
    toy.mark("ann", "why_written", 2)
    change_cell(toy, "why_written", points=1)
    assert "why_written is now worth 1, not 2" in toy.grade()
    assert row(toy, "ann") == ("review", "")
    toy.mark("ann", "why_written", 1)
    assert row(toy, "ann") == ("graded", "4")


def test_the_right_file_in_submitted_settles_a_review_for_good(toy):
    download = {"ann.ipynb": work()[:99]}
    toy.grade(download)
    (toy.course / "submitted/ann" / NAME / FILE).write_bytes(work())
    assert "run grade again" in toy.export()["ann"]["notes"]
    toy.grade(download)
    assert toy.auto_scores() == {"ann": "3"}
    with toy.gradebook() as gradebook:
        assert not gradebook.find_submission_notebook(NAME, NAME, "ann").flagged


def test_scoring_or_resolving_each_cell_settles_a_review_for_good(toy, watched):
    watched.spoil = lambda result: replace(result, doubts=("the checker was changed",))
    toy.grade({"pdf.pdf": b"%PDF", "odd.ipynb": work()})
    for cell, score in [("why_written", 2), ("sides_test", 1), ("mean_square_test", 0)]:
        assert (row(toy, "pdf"), row(toy, "odd")) == (("review", ""),) * 2
        toy.mark("pdf", cell, score)
        toy.mark("odd", cell, score if cell == "why_written" else None)
    toy.grade(force=True)
    assert (row(toy, "pdf"), row(toy, "odd")) == (("graded", "3"), ("graded", "5"))


def test_adding_an_exercise_changes_nothing_else(toy):
    peeks = work("from kmeans_lessons.checks import find_exercise; return 5")
    toy.grade(CLASS | {"cut.ipynb": b"{", "odd.ipynb": peeks, "open.ipynb": b""})
    for student in ("ann", "cut", "odd"):
        toy.mark(student, "why_written", 2)
    for cell in ("mean_square_test", "sides_test"):
        toy.mark("cut", cell, 1)
        toy.mark("odd", cell, None)
    before = toy.export()
    assert [row["status"] for row in before.values()] == ["graded"] * 5 + ["review"]

    notebook = nbformat.read(toy.solution, 4)
    notebook.cells[-1:-1] = [
        new_cell("variable", "spread = 3"),
        answer_cell("spread", "def spread(values):", "return 1"),
        graded_cell("spread", "assert spread([1, 2]) == 1"),
    ]
    nbformat.write(notebook, toy.solution)
    for _ in range(2):
        toy.grade(force=True)
        after = toy.export()
        assert "added since" in after["ann"]["notes"]
        for student, row in after.items():
            assert row | {"notes": ""} == before[student] | {"notes": "", "max_score": "7"}


def test_a_test_that_is_added_after_a_settled_review_earns_what_it_should(toy):
    toy.grade({"odd.ipynb": work("from kmeans_lessons.checks import find_exercise; return 5")})
    for cell in ("mean_square_test", "sides_test"):
        toy.mark("odd", cell, None)
    assert toy.auto_scores() == {"odd": "1"}
    notebook = nbformat.read(toy.solution, 4)
    notebook.cells.insert(1, graded_cell("free", "assert 1 + 1 == 2"))
    nbformat.write(notebook, toy.solution)
    toy.grade()
    assert toy.auto_scores() == {"odd": "3"}


def test_another_damaged_file_reopens_a_settled_review(toy):
    toy.grade({"ann.ipynb": b"{"})
    for cell in ("mean_square_test", "sides_test", "why_written"):
        toy.mark("ann", cell, 0)
    assert row(toy, "ann") == ("graded", "0")
    toy.grade({"ann.ipynb": work()[:99]})
    assert row(toy, "ann") == ("review", "")


@pytest.mark.parametrize(
    "setting", ["ClearHiddenTests.begin_test_delimeter", "ClearSolutions.end_solution_delimeter"]
)
def test_custom_markers_are_refused(toy, setting):
    with (toy.course / "nbgrader_config.py").open("a") as config:
        config.write(f"c.{setting} = 'SECRET'\n")
    with pytest.raises(ValueError, match=f"usual markers.*Remove {setting}"):
        toy.grade(CLASS)
    assert not (toy.course / "feedback").exists()


def test_a_second_grader_says_so_and_changes_nothing(toy):
    lesson = find_lesson(toy.course / "solutions", NAME)
    with open_classroom(toy.course, lesson), pytest.raises(ValueError, match="already running"):
        toy.grade(CLASS)
    assert not (toy.course / "submitted").exists()
    assert "Graded 3" in toy.grade(CLASS)


@pytest.mark.parametrize(
    "settings", [{"points": None}, {"points": "two"}, {"grade_id": "sides_test"}, {"grade": False}]
)
def test_a_broken_lesson_is_refused_and_the_grades_stay(toy, settings):
    toy.grade(CLASS)
    whole = toy.solution.read_bytes()
    change_cell(toy, "mean_square_test", **settings)
    with pytest.raises(ValueError, match=f"{NAME}.* cannot be graded"):
        toy.grade()
    toy.solution.write_bytes(whole)
    assert toy.auto_scores() == {"ann": "3", "bob": "1", "cy": "1"}


def test_a_damaged_gradebook_is_named_and_left_alone(toy):
    (toy.course / "gradebook.db").write_bytes(b"not a database" * 99)
    with pytest.raises(ValueError, match="gradebook .* cannot be used"):
        toy.grade(CLASS)
    assert (toy.course / "gradebook.db").read_bytes() == b"not a database" * 99
