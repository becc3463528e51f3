"""A written answer is found wherever it was typed, and the lesson's prose is left out."""

import pytest

from kmeans_lessons.course.work import stamp_notebook
from kmeans_lessons.grading.submission.answers import Submission
from kmeans_lessons.grading.submission.reading import Cell, read_notebook
from tests.grading.lesson import LESSON, SPREAD, TOTAL, WRITTEN, Work, solved

STUB = "YOUR ANSWER HERE"
WRITTEN_FORMS = {
    "in place": lambda w: w,
    "stripped": lambda w: w.strip(),
    "made code": lambda w: w.retype("why_written", "code"),
    "made code and stripped": lambda w: w.retype("why_written", "code").strip(),
    "pasted twice": lambda w: w.paste("why_written"),
    "stale stub first": lambda w: w.set("why_written", STUB).paste("why_written", WRITTEN),
    "below the stub": lambda w: w.set("why_written", STUB).add(WRITTEN, "why_written", "markdown"),
    "above the stub": lambda w: w.set("why_written", STUB).add(WRITTEN, "question", "markdown"),
    "in the question": lambda w: w.set("why_written", STUB).append("question", WRITTEN),
    "at the end": lambda w: w.delete("why_written").add(WRITTEN, kind="markdown"),
    "above an older recap": lambda w: w.set("recap", "## Recap\n\nThat is it.").strip(),
    "in a copy of an answer's cell": lambda w: w.set("why_written", STUB).paste(
        "size", WRITTEN, after="why_written"
    ),
    "over the question": lambda w: w.set("why_written", STUB).set("question", WRITTEN),
    "in the recap": lambda w: w.set("why_written", STUB).prepend("recap", WRITTEN),
    "with notes elsewhere": lambda w: w.add("A note to self.", "title", "markdown"),
}


@pytest.mark.parametrize("form", WRITTEN_FORMS)
def test_a_written_answer_is_found(form):
    answer = WRITTEN_FORMS[form](solved()).submission().answers["why_written"]
    assert (answer.text, answer.attempted) == (WRITTEN, True)


@pytest.mark.parametrize("box", [STUB, "See below."])
@pytest.mark.parametrize("after", ["spread_test", "question", "why_written", "recap"])
@pytest.mark.parametrize("code", ['print("{}")', '"""{}"""', "# {}", "answer = '{}'", "{}"])
def test_code_near_the_question_reaches_the_marker(box, after, code):
    work = solved(why_written=box).add(code.format(WRITTEN), after)
    answer = work.submission().answers["why_written"]
    assert answer.attempted and WRITTEN in answer.text


def test_only_a_question_with_nothing_near_it_is_blank():
    work = solved(why_written=STUB).add("print(points)", "data").add("").add(TOTAL)
    assert not work.submission().answers["why_written"].attempted
    assert work.add(f"print({WRITTEN!r})", "data").submission().answers["why_written"].attempted


def test_the_comments_of_a_script_without_the_question_are_shown():
    script = f"# {WRITTEN}\n{TOTAL}\nsize = 12\n{SPREAD}".encode()
    answer = Submission(LESSON, read_notebook(script)).answers["why_written"]
    assert (answer.text, answer.attempted) == (f"# {WRITTEN}", True)


def test_notes_that_an_answer_points_to_are_kept_for_the_marker():
    work = solved(why_written="See the top.").add(WRITTEN, "title", "markdown")
    assert work.submission().other_work() == {0: [Cell("markdown", WRITTEN)]}


def test_a_comment_beside_a_stray_answer_reaches_the_marker():
    work = solved(why_written=STUB).add(f"# {WRITTEN}\nsize = 12", "why_written")
    assert work.submission().answers["why_written"].text == f"# {WRITTEN}"


def test_another_editions_wording_is_no_answer():
    submission = Work(question="Why squarse?\nSay it in your own words.").submission()
    assert not submission.attempted and not submission.answers["why_written"].attempted
    assert (
        not Work(question="Why squares? A hint.\nSay it in your own words.").submission().attempted
    )


def test_an_answer_in_the_questions_own_words_is_an_answer():
    text = "Why squares? Say it: in your own"
    work = solved(why_written=STUB).add(text, "why_written", "markdown")
    assert work.submission().answers["why_written"].text == text


@pytest.mark.parametrize("is_stamped", [False, True])
def test_an_earlier_editions_prose_is_not_taken_for_an_answer(is_stamped):
    def answer(change):
        work = Work(question="A wholly different and rather longer way to put the same question.")
        notebook = {"cells": work.cells, "metadata": {}}
        if is_stamped:
            stamp_notebook(notebook)
        text = change(work.set("total", TOTAL).add("print(points)", "data")).json(**notebook)
        return Submission(LESSON, read_notebook(text.encode())).answers["why_written"]

    assert answer(lambda work: work.set("why_written", WRITTEN)).text == WRITTEN
    assert WRITTEN in answer(lambda work: work.append("question", WRITTEN)).text
    assert answer(lambda work: work).attempted != is_stamped


def test_two_written_answers_are_both_kept():
    answer = solved().paste("why_written", "Second thoughts.").submission().answers["why_written"]
    assert answer.text == f"{WRITTEN}\n\nSecond thoughts."
