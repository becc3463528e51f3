"""A written answer is found wherever it was typed, and the lesson's prose is left out."""

import pytest

from tests.runner.lesson import WRITTEN, solved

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
    "in the recap": lambda w: w.set("why_written", STUB).prepend("recap", WRITTEN),
    "above an older recap": lambda w: w.set("recap", "## Recap\n\nThat is it.").strip(),
    "with notes elsewhere": lambda w: w.add("A note to self.", "title", "markdown"),
}


@pytest.mark.parametrize("form", WRITTEN_FORMS)
def test_a_written_answer_is_found(form):
    answer = WRITTEN_FORMS[form](solved()).rebuilt().answers["why_written"]
    assert (answer.text, answer.attempted) == (WRITTEN, True)


def test_two_written_answers_are_both_kept():
    answer = solved().paste("why_written", "Second thoughts.").rebuilt().answers["why_written"]
    assert answer.text == f"{WRITTEN}\n\nSecond thoughts."
