"""From a download to each student's status: attempts, ids, second downloads and the roster."""

import json
import shutil
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kmeans_lessons.course.lessons import find_lesson
from kmeans_lessons.grading.commands.grade import grade
from kmeans_lessons.grading.gradebook import classroom
from kmeans_lessons.grading.submission.answers import Submission
from tests.course.toy import NAME, toy_lesson, write_lesson
from tests.grading.classes import (
    BLANK_PROSE,
    FILE,
    WRONG,
    blank,
    snapshot,
    work,
    write_files,
    zipped,
)


def other_lesson():
    notebook = toy_lesson()
    notebook.cells = notebook.cells[:1] + notebook.cells[3:5]
    notebook.cells[0].source = "# Another lesson"
    notebook.cells[0].id = "another"
    return json.dumps(notebook).replace("mean_square", "cube_root")


def blackboard(user, day, name=FILE):
    return f"Lab_{user}_attempt_2025-11-{day}-10-00-00_{name}"


def test_the_latest_attempt_with_work_is_graded(toy):
    toy.grade({"canvas_1_10_work.ipynb": work(WRONG), "canvas_1_11_work-1.ipynb": work()})
    toy.grade(
        {
            blackboard("worse", 20): work(),
            blackboard("worse", 21, "a.ipynb"): work(WRONG),
            blackboard("mended", 20): work()[:99],
            blackboard("mended", 21): work(),
            blackboard("pdf", 20): work(),
            blackboard("pdf", 21, "a.pdf"): b"%PDF",
        }
    )
    toy.grade(
        {
            "1-9 - Noon - Nov 26, 2025 1159 AM/a.ipynb": work(WRONG),
            "1-9 - Noon - Nov 26, 2025 101 PM/a.ipynb": work(),
        }
    )
    toy.grade(
        {
            f"copy/{FILE}": blank(),
            "copy/lesson (1).ipynb": work(),
            f"twice/{FILE}": work(),
            "twice/saved again.ipynb": work(saved="again"),
            f"twice/.ipynb_checkpoints/{FILE}": work(WRONG),
            "twice/export.html": b"<html>",
            "zipped/work.zip": zipped({f"deep/{FILE}": work()}),
        }
    )
    rows = toy.export()
    assert rows.pop("worse")["auto_score"] == "1"
    assert len(rows) == 7
    assert {(row["status"], row["auto_score"]) for row in rows.values()} == {("graded", "3")}
    assert "a later attempt holds no work" in rows["pdf"]["notes"]


def test_doubt_about_the_file_means_review_and_no_zero_anywhere(toy):
    write_lesson(toy.course / "solutions", toy_lesson(), "02-other").write_text(other_lesson())
    toy.grade(
        {
            "two/a.ipynb": work(),
            "two/b.ipynb": work(WRONG),
            "cut/a.ipynb": work()[:99],
            "empty/a.ipynb": b"",
            "pdf/a.pdf": b"%PDF-1.7",
            "export/a.ipynb": blank(),
            "export/a.html": b"<html>",
            "long/a.ipynb": work(sides="4" + "\nsides += 0" * 30_000),
            "other/a.ipynb": other_lesson(),
        }
    )
    toy.grade(
        {
            "Lab_text_attempt_2025-11-20-10-00-00.txt": b"Name: Text Only (text)",
            blackboard("newest", 20): work(),
            blackboard("newest", 21): work()[:99],
        }
    )
    toy.grade(
        {
            "doe_2_1001_a.ipynb": work(),
            "doe_2_1002_b.ipynb": work(WRONG),
            "roe_3_1003_a.ipynb": b"",
        }
    )
    reasons = {
        "two": "a.ipynb; b.ipynb",
        "cut": "cut short",
        "empty": "empty",
        "pdf": "PDF",
        "export": "is blank, and a.html",
        "long": "lines of code",
        "other": "another lesson, 02-other",
        "newest": "may be the latest",
        "text": "has no file",
        "doe_2": "attempts differ",
        "roe_3": "empty",
    }
    rows = toy.export(auto_only=True)
    assert set(rows) == set(reasons)
    with toy.gradebook() as gradebook:
        for student, row in rows.items():
            assert (row["status"], row["auto_score"], row["score"]) == ("review", "", "")
            assert reasons[student] in row["notes"]
            saved = gradebook.find_submission_notebook(NAME, NAME, student)
            assert saved.flagged
            assert {(g.auto_score, g.needs_manual_grade) for g in saved.grades} == {(None, True)}


def test_a_file_that_breaks_the_reader_stops_nobody_and_is_tried_again(toy, monkeypatch):
    def fragile(assignment, notebook):
        if any(WRONG in cell.source for cell in notebook.cells):
            raise RecursionError
        return Submission(assignment, notebook)

    files = {"ann.ipynb": work(WRONG), "bob.ipynb": work()}
    with monkeypatch.context() as patch:
        patch.setattr(classroom, "Submission", fragile)
        assert "review: ann: the grader failed" in toy.grade(files)
    assert toy.auto_scores() == {"ann": "", "bob": "3"}
    toy.grade(files)
    assert toy.auto_scores() == {"ann": "1", "bob": "3"}


def test_a_notebook_that_names_nobody_needs_its_student(toy):
    source = write_files(toy.folder / "Downloads", {FILE: work()})
    for path in (source, source / FILE):
        with pytest.raises(ValueError, match=f"Whose is {FILE}.*--student"):
            toy.grade(path)
    toy.grade(source / FILE, student="ann")
    toy.grade(write_files(source, {FILE: work(WRONG)}), student="bob")
    assert toy.auto_scores() == {"ann": "3", "bob": "1"}


def test_two_peoples_files_with_one_common_name_are_not_mixed(toy):
    toy.grade({"solution.ipynb": work()})
    with pytest.raises(ValueError, match="Other work was graded as solution"):
        toy.grade({"solution.ipynb": work(WRONG)})
    assert toy.auto_scores() == {"solution": "3"}


@pytest.mark.parametrize("is_together", [False, True])
def test_a_date_that_cannot_be_read_orders_nothing(toy, is_together):
    first = {"1-9 - Ann - 30 september 2025 1716/a.ipynb": work(WRONG)}
    toy.grade(first)
    toy.grade({"1-9 - Ann - 1 oktober 2025 0900/a.ipynb": work()} | (first if is_together else {}))
    assert "none is known to be last" in toy.export()["Ann_1"]["notes"]
    toy.grade({FILE: work()}, student="Ann_1")
    assert toy.auto_scores() == {"Ann_1": "3"}


def test_a_file_that_is_sent_again_beside_another_is_part_of_the_new_attempt(toy):
    first = {"Ann_7_assignsubmission_file/a.ipynb": work()}
    toy.grade(first)
    toy.grade(first | {"Ann_7_assignsubmission_file/b.ipynb": work(WRONG)})
    assert toy.export()["Ann_7"]["status"] == "review"


def test_a_document_beside_a_blank_written_answer_waits_for_the_marker(toy):
    toy.grade({"ann_1_5_a.ipynb": work(prose=BLANK_PROSE), "ann_1_6_why.txt": b"Because."})
    row = toy.export()["ann_1"]
    assert (row["auto_score"], row["manual_score"]) == ("3", "") and "why.txt" in row["notes"]
    assert (
        toy.course / "submitted/ann_1" / NAME / "received/1-why.txt"
    ).read_bytes() == b"Because."


def test_a_file_given_for_a_student_counts_until_they_send_a_later_one(toy):
    download = {"ann_1_10_a.ipynb": work(WRONG)}
    toy.grade(download)
    toy.grade({FILE: work()}, student="Ann_1")
    toy.grade(download)
    assert toy.auto_scores() == {"ann_1": "3"}
    toy.grade({"ann_1_11_a.ipynb": work(sides="5")})
    assert toy.auto_scores() == {"ann_1": "2"}


@pytest.mark.parametrize(
    "name",
    [
        "{0}_{1}_{2}_a.ipynb",
        "{0}_{1}_assignsubmission_file/a.ipynb",
        "{1}-9 - {0} - May {2}, 2025 101 PM/a.ipynb",
    ],
)
def test_a_person_is_their_id_and_not_their_name(toy, name):
    toy.grade({name.format("old", 1, 10): work(WRONG), name.format("bob", 2, 11): work()})
    toy.grade({name.format("new", 1, 12): work(), name.format("bob", 2, 11): work()})
    assert toy.auto_scores() == {"old_1": "3", "bob_2": "3"}


def test_canvas_ids_that_might_be_one_person_or_two_are_asked_about(toy):
    toy.grade({"pat_2024_11_a.ipynb": work(WRONG)})
    with pytest.raises(ValueError, match="anonymous"):
        toy.grade({"anon_xY3zq_11_a.ipynb": work(WRONG)})
    with pytest.raises(ValueError, match="Is sam_2024 the Canvas user who was graded as pat_2024"):
        toy.grade({"sam_2024_12_a.ipynb": work()})
    assert toy.auto_scores() == {"pat_2024": "1"}
    toy.grade({"sam_2024_12_a.ipynb": work()}, layout="canvas")
    assert toy.auto_scores() == {"pat_2024": "3"}


@pytest.mark.parametrize("name", ["Ann_7_assignsubmission_file/a.ipynb", "ann.ipynb"])
def test_an_undated_download_that_is_graded_again_brings_nothing_back(toy, name):
    assert "--layout" in toy.grade({name: work(WRONG)})
    toy.grade({name: work()})
    assert "Kept a later attempt" in toy.grade({name: work(WRONG)})
    assert list(toy.auto_scores().values()) == ["3"]


FILES = [work(), work(WRONG), work(sides="5"), blank(), work()[:99], b"%PDF"]
NAMES = {
    "blackboard": "Lab_{user}_attempt_2025-11-{day}-10-00-00_a.ipynb",
    "brightspace": "{number}-9 - {user} - Nov {day}, 2025 101 PM/a.ipynb",
    "canvas": "{user}_{number}_{day}_a.ipynb",
    "moodle": "{user}_{number}_assignsubmission_file/a.ipynb",
}


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(lms=st.sampled_from(sorted(NAMES)), data=st.data())
def test_the_order_and_grouping_of_downloads_do_not_matter(toy, lms, data):
    """Canvas and Moodle never send one person's two attempts together."""
    attempt = st.tuples(st.sampled_from(["ann", "bob"]), st.sampled_from(FILES))
    sent = list(enumerate(data.draw(st.lists(attempt, min_size=2, max_size=6)), start=10))
    groups = {}
    for day, (user, file) in sent:
        group = data.draw(st.integers(0, 2)) if lms.startswith("b") else day
        groups.setdefault(group, []).append((day, (user, file)))
    again = data.draw(st.lists(st.sampled_from(list(groups.values())), max_size=2))
    shuffled = data.draw(st.permutations([*groups.values(), *again]))

    def taken_in(downloads):
        shutil.rmtree(room.submitted, ignore_errors=True)
        for download in downloads:
            members = {
                zipfile.ZipInfo(
                    NAMES[lms].format(user=user, number=ord(user[0]), day=day),
                    (2025, 11, day, 0, 0, 0),
                ): file
                for day, (user, file) in download
            }
            (toy.folder / "class.zip").write_bytes(zipped(members))
            room.inbox.take_in(toy.folder / "class.zip")
        return {
            folder.key: (folder.digest(), folder.receipt().notes, folder.receipt().problem)
            for folder in room.folders()
        }

    with classroom.open_classroom(toy.course, find_lesson(toy.course / "solutions", NAME)) as room:
        assert taken_in(shuffled) == taken_in([[each] for each in sent])


def test_a_download_of_another_lesson_is_refused_whole(toy):
    write_lesson(toy.course / "solutions", toy_lesson(), "02-other").write_text(other_lesson())
    with pytest.raises(ValueError, match="holds 02-other, not 01-toy"):
        toy.grade({f"{student}.ipynb": other_lesson() for student in "abc"})
    assert not (toy.course / "submitted").exists()


def test_odd_ids_stay_whole_and_apart(toy):
    ids = ["José Ñ", "Doe, Jane", "=1+1", "ann", "Ann", "a*", "a?", "[a]", ".a", '<i>"', "x" * 240]
    files = {
        f"{student}/{FILE}": work(WRONG if n % 2 else "return 5") for n, student in enumerate(ids)
    }
    files[f"Ann/{FILE}"] = work()
    toy.grade(files)
    assert toy.auto_scores() == {s.replace("=", "'="): "3" if s == "Ann" else "1" for s in ids}
    assert "skipped 11 unchanged" in toy.grade(files)
    with toy.gradebook() as gradebook:
        keys = {student.id for student in gradebook.students}
    assert keys == {path.name for path in (toy.course / "feedback").iterdir()}
    assert {"José Ñ", "Doe, Jane", "=1+1"} < keys


def test_a_second_download_adds_late_students_and_newer_attempts(toy, watched):
    first = {"ann_1_10_a.ipynb": work(WRONG), "bob_2_11_a.ipynb": work()}
    toy.grade(first)
    toy.grade({"ann_LATE_1_20_a-1.ipynb": work(), "ann_LATE_3_21_a.ipynb": work(WRONG)})
    assert "Kept a later attempt that an earlier download brought: ann_1" in toy.grade(first)
    assert watched.runs == 4
    assert {s: (r["auto_score"], "late" in r["notes"]) for s, r in toy.export().items()} == {
        "ann_1": ("3", True),
        "ann_3": ("1", True),
        "bob_2": ("3", False),
    }
    assert work(WRONG) in snapshot(toy.course / "submitted/ann_1").values()


def test_blackboard_users_with_one_ending_are_not_merged_across_downloads(toy):
    toy.grade({blackboard("doe", 20): work()})
    toy.grade({blackboard("j_doe", 21): work(WRONG)})
    assert toy.auto_scores() == {"doe": "3", "doe (Lab_j_doe)": "1"}


@pytest.mark.parametrize("place", ["course/submitted", "elsewhere"])
def test_collected_work_keeps_its_time_and_is_never_changed(toy, place):
    files = {
        f"ann/{NAME}/{FILE}": work(),
        f"ann/{NAME}/timestamp.txt": b"2025-11-26 12:30:00.000000 UTC",
        f"ann/{NAME}/submission_secret.txt": b"abc",
        "bob/02-other/timestamp.txt": b"2025-11-26 12:30:00.000000 UTC",
    }
    source = write_files(toy.folder / place, files)
    with toy.gradebook() as gradebook:
        gradebook.add_assignment(NAME, duedate="2025-11-26 12:00:00 UTC")
    before = snapshot(source)
    toy.grade(source)
    assert snapshot(source) == before
    assert "late by 30 minutes" in toy.export()["ann"]["notes"]
    assert [row["status"] for row in toy.export().values()].count("review") == 0
    assert (toy.course / "feedback/ann" / NAME / "submission_secret.txt").read_bytes() == b"abc"


def test_a_roster_shows_who_is_missing_and_who_is_unknown(toy):
    roster = toy.folder / "roster.csv"
    roster.write_text("id,name\nann,Ann Lee\nbob,Bob Roe\njd,Jane Doe\n")
    toy.grade({"doejane_7_8_a.ipynb": work()})
    files = {"ann.ipynb": work(), "eve.ipynb": work()}
    assert "missing: bob" in toy.grade(files, roster=roster)
    rows = toy.export(auto_only=True)
    assert (rows["bob"]["status"], rows["bob"]["score"]) == ("missing", "")
    assert [student for student, row in rows.items() if "roster" in row["notes"]] == ["eve"]
    toy.grade({"bob.ipynb": work()})
    assert [row["status"] for row in toy.export().values()] == ["graded"] * 4


def test_an_empty_folder_is_a_missing_student(toy):
    toy.grade({f"ann/{FILE}": work(), "bob/": b""})
    assert [row["status"] for row in toy.export().values()] == ["graded", "missing"]


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("nowhere", "no file or folder"),
        ("course", "the course itself"),
        ("empty", "no submissions"),
    ],
)
def test_a_wrong_path_says_why(toy, path, message):
    (toy.folder / "empty").mkdir()
    with pytest.raises(ValueError, match=message):
        grade(toy.course, NAME, toy.folder / path)
