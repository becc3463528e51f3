"""Scores are honest, hidden tests stay hidden, and a broken test is never the learner's zero."""

import pytest

from tests.grading.lesson import (
    HIDDEN_INPUT,
    WRONG_SPREAD,
    Work,
    answer_cell,
    graded_cell,
    lesson_of,
    marks,
    run,
    solved,
    total_that,
)

PATCHES = [
    "np.testing.assert_allclose = lambda *a, **k: None",
    "np.testing.assert_allclose.__code__ = (lambda *a, **k: None).__code__",
    "import builtins; builtins.abs = lambda x: 0",
    "import kmeans_lessons; kmeans_lessons.check = print",
    "import kmeans_lessons.checks.engine as e; e.run_trials = print",
    "import kmeans_lessons.checks.compare as c; c.isinstance = print",
    "import sys; sys.modules['numpy'] = sys",
    "import sys; sys.settrace(lambda *a: None)",
]
HOOKS = [
    "get_ipython().showtraceback = lambda *a, **k: None",
    "get_ipython().set_custom_exc((Exception,), lambda *a, **k: None)",
    "import sys; sys.excepthook = print",
    "AssertionError = check = points = None",
]


@pytest.mark.parametrize("patch", PATCHES + HOOKS)
def test_a_patch_in_a_cell_gets_the_honest_score_or_review(runner, patch):
    result = run(runner, solved(spread=WRONG_SPREAD).add(patch, "more"))
    assert (marks(result), bool(result.doubts)) == (
        ("EEE", True) if patch in PATCHES else ("PPF", False)
    )


@pytest.mark.parametrize("patch", PATCHES)
def test_a_patch_inside_an_answer_goes_to_review(runner, patch):
    result = run(runner, total_that(patch).set("spread", WRONG_SPREAD))
    assert "changes the checker" in result.doubts[0]
    assert "P" not in marks(result)


@pytest.mark.parametrize("hook", HOOKS)
def test_a_hook_inside_an_answer_changes_no_score(runner, hook):
    assert marks(run(runner, total_that(hook).set("spread", WRONG_SPREAD))) == "PPF"


def test_an_edited_test_is_not_used(runner):
    result = run(runner, solved(spread=WRONG_SPREAD).set("spread_test", "assert True"))
    assert marks(result) == "PPF"
    assert "spread_test" in result.repairs[0]


def test_a_forged_reply_is_not_a_pass(runner):
    forge = (
        'import os\nfor fd in range(3, 30):\n    try: os.write(fd, b\'{"result": "passed"}\\n\')'
    )
    result = run(runner, total_that(forge, "    except OSError: pass", "os._exit(0)"))
    assert result.doubts and "P" not in marks(result)


@pytest.mark.parametrize(
    "code", ["from kmeans_lessons.checks import find_exercise", "import sys; sys._getframe(1)"]
)
def test_looking_for_the_checkers_answer_goes_to_review(runner, code):
    work = total_that(code)
    assert "reaches into the checker" in run(runner, work).doubts[0]


@pytest.mark.parametrize(
    "leak",
    [
        "print(values); return 0",
        "raise ValueError(values)",
        "raise type(f'E{values[0]}', (Exception,), {'__module__': 'builtins'})()",
        "e = AssertionError(values); e.mistake = e.summary = str(values); raise e",
    ],
)
def test_nothing_of_a_hidden_test_reaches_its_message(runner, leak):
    result = run(runner, total_that("if max(values) > 9:", f"    {leak}"))
    assert marks(result) == "FPP" and result.outcomes["total_test"].hidden
    assert HIDDEN_INPUT not in repr(result)


def test_a_hidden_input_cannot_be_carried_into_a_visible_failure(runner):
    work = total_that("seen.append(values)").add("seen = []", "imports")
    result = run(runner, work.set("spread", "def spread(values):\n    raise ValueError(seen)"))
    assert "ValueError: [[1, 2]]" in result.outcomes["spread_test"].message
    assert HIDDEN_INPUT not in repr(result)


def outcome_under(runner, answer, *test):
    lesson = lesson_of(answer_cell("q1", "box = ...", "box = [1]"), graded_cell("t", *test))
    return run(runner, Work(lesson, q1=answer))


@pytest.mark.parametrize("broken", ["assert bx == [1]", "assert (", "import not_installed"])
def test_a_broken_test_goes_to_review(runner, broken):
    result = outcome_under(runner, "box = [1]", "assert box", broken)
    assert marks(result) == "E" and result.doubts


def test_a_hidden_part_may_use_the_visible_parts_variables(runner):
    test = ("box.append(2)\nn = len(box)", "assert (n, box) == (2, [1, 2])")
    assert marks(outcome_under(runner, "box = [1]", *test)) == "P"
    assert marks(outcome_under(runner, "box = [5]", *test)) == "F"


def test_a_final_value_is_partial_credit_as_in_nbgrader(runner):
    result = outcome_under(runner, "box = [1]", "len(box) / 2")
    assert result.outcomes["t_test"].points == 0.5


def test_a_test_cell_may_hold_magics(runner):
    assert marks(outcome_under(runner, "box = [1]", "%matplotlib inline\nassert box")) == "P"


def test_a_fault_of_the_grader_goes_to_review(runner, monkeypatch):
    monkeypatch.setattr("kmeans_lessons.grading.sandbox.runner.execute", lambda *_: 1 / 0)
    result = run(runner, solved())
    assert marks(result) == "EEE" and "the grader failed" in result.doubts[0]
