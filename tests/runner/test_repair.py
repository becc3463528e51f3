"""Messy notebooks earn the score of their answers."""

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kmeans_lessons.grading.reading import Unreadable
from tests.runner.lesson import (
    HIDDEN_INPUT,
    MODEL_ONLY,
    SIZE,
    SPREAD,
    TOTAL,
    TOTAL_STUB,
    WRITTEN,
    WRONG_SPREAD,
    WRONG_TOTAL,
    Work,
    answer_cell,
    graded_cell,
    marks,
    run,
    solved,
    template_of,
    total_that,
)

USES_HELPER = "def total(values):\n    return add_up(values)"
HELPER = "def add_up(values):\n    return sum(values, START)"
LOOP = "while True:\n    pass"

REPAIRED = {
    "answer pasted twice": lambda w: w.paste("total"),
    "test pasted twice": lambda w: w.paste("total_test"),
    "stale stub pasted below": lambda w: w.paste("total", TOTAL_STUB),
    "stale value stub pasted below": lambda w: w.paste("size", "size = ..."),
    "pasted cell put right": lambda w: w.set("total", WRONG_TOTAL).paste("total", TOTAL),
    "tests deleted": lambda w: w.delete("total_test", "size_test", "spread_test"),
    "teaching cells deleted": lambda w: w.delete("imports", "data", "more"),
    "metadata stripped": lambda w: w.strip(),
    "reversed": lambda w: w.reverse(),
    "reversed and stripped": lambda w: w.reverse().strip(),
    "answer made markdown": lambda w: w.retype("total", "markdown"),
    "answer fenced": lambda w: w.set("total", f"```python\n{TOTAL}\n```").retype(
        "total", "markdown"
    ),
    "answer made raw and stripped": lambda w: w.retype("size", "raw").strip(),
    "test made markdown": lambda w: w.retype("total_test", "markdown"),
    "old attempt switched off": lambda w: (
        w.set("total", WRONG_TOTAL).retype("total", "raw").add(TOTAL, "first")
    ),
    "answer above the stub": lambda w: w.set("total", TOTAL_STUB).add(TOTAL, "first"),
    "answer at the end": lambda w: w.set("total", TOTAL_STUB).add(TOTAL),
    "answer at the end, stripped": lambda w: w.set("total", TOTAL_STUB).add(TOTAL).strip(),
    "answer at the top": lambda w: w.set("total", TOTAL_STUB).add(TOTAL, "title"),
    "value at the end": lambda w: w.set("size", "size = ...").add("size = 12"),
    "answer cell replaced": lambda w: w.add(SIZE, "size").delete("size"),
    "answer in the test cell": lambda w: w.set("total", TOTAL_STUB).prepend("total_test", TOTAL),
    "answer below the test's line": lambda w: w.set("total", TOTAL_STUB).append(
        "total_test", TOTAL
    ),
    "answer put right at the end": lambda w: w.set("total", WRONG_TOTAL).add(TOTAL),
    "answer put right below": lambda w: w.set("total", WRONG_TOTAL).add(TOTAL, "total"),
    "wrong draft above, stripped": lambda w: w.add(WRONG_TOTAL, "imports").strip(),
    "wrong experiment at the end": lambda w: w.add(WRONG_TOTAL).add("size = 0"),
    "cells merged": lambda w: (
        w.merge("data", "size").merge("data", "size_test").merge("data", "more")
    ),
}

HARMLESS = {
    "warning": lambda w: w.set(
        "total", f"import warnings\n{TOTAL}".replace("return", "warnings.warn('x'); return")
    ),
    "stderr": lambda w: w.set(
        "total", f"import sys\n{TOTAL}".replace("return", "print(1, file=sys.stderr); return")
    ),
    "np and sum rebound": lambda w: w.append("total", "np = None\nsum = 0\nabs = 3"),
    "np rebound to an array": lambda w: w.append("total", "np = np.arange(3)"),
    "np deleted": lambda w: w.add("del np", "total"),
    "sum as a variable": lambda w: w.set(
        "size", "sum = 0\nfor _ in points:\n    sum += 2\nsize = sum"
    ),
    "result under the function's name": lambda w: w.append("total", "total = total([1])"),
    "failing line above": lambda w: w.prepend("total", "print(missing)\nx = 1 / 0"),
    "syntax error above": lambda w: w.prepend("total", "print('oops\nfoo(1,\nif x"),
    "syntax error below": lambda w: w.append("total", "this is a note!"),
    "syntax error among imports": lambda w: w.prepend("imports", "imprt math"),
    "teaching line broken": lambda w: w.set("data", "points = np.arange(6\nscale = 2"),
    "teaching line deleted": lambda w: w.set("data", "scale = 2"),
    "raise left in": lambda w: w.append("size", "# YOUR CODE HERE\nraise NotImplementedError()"),
    "value above its stub": lambda w: w.append("size", "size = ..."),
    "exit": lambda w: w.add("exit()", "imports").add("import os\nos._exit(1)", "data"),
    "endless loop": lambda w: w.add(LOOP, "imports").append("size", LOOP),
    "input and display": lambda w: w.prepend("size", "name = input()\ndisplay(points)"),
    "magics": lambda w: w.prepend("total", "%matplotlib inline\n!pip install x\nnp.sum?"),
    "cell magic": lambda w: w.prepend("total", "%%time").set("size", f"%time {SIZE}"),
    "timed value in a block": lambda w: w.set("size", "if True:\n    size = %time 3 * 4"),
    "np rebound to a module": lambda w: w.append("total", "import math as np"),
    "old NumPy name put back": lambda w: w.set("size", "np.int = int\nsize = np.int(12)"),
    "indented cell": lambda w: w.set("size", f"  {SIZE}"),
    "semicolons": lambda w: w.set("size", "a = 3; 1 / 0; size = 4 * a"),
    "helpers in own cells": lambda w: (
        w.set("total", USES_HELPER).add(HELPER, "first").add("START = 0", "title")
    ),
    "helpers at the end": lambda w: w.set("total", USES_HELPER).add(HELPER).add("START = 0"),
    "helpers in teaching cells": lambda w: (
        w.set("total", USES_HELPER).append("imports", HELPER).append("more", "START = 0")
    ),
    "import at the end": lambda w: w.set("size", "size = math.floor(12.5)").add("import math"),
    "star import": lambda w: w.set("size", "from math import *\nsize = floor(12.5)"),
    "future import": lambda w: w.set(
        "total",
        "from __future__ import annotations\n" + TOTAL.replace("values)", "values: Unknown)", 1),
    ),
    "helper file": lambda w: w.add("%%writefile mine.py\nN = 12", "title").set(
        "size", "import mine\nsize = mine.N"
    ),
    "value through a file": lambda w: w.set(
        "size", "np.savetxt('n', [12])\nsize = np.loadtxt('n')"
    ),
    "value built in place": lambda w: w.set(
        "size", "a = [0]\nb = a\nb[0] = 5\na.append(7)\nsize = sum(a)"
    ),
    "value set by a helper": lambda w: w.set(
        "size", "def go():\n    global size\n    size = 12\ngo()"
    ),
    "argument filled by a helper": lambda w: w.set(
        "size", "def fill(a):\n    a.append(12)\nbox = []\n_ = fill(box)\nsize = box[0]"
    ),
    "changed through a dict": lambda w: w.set(
        "size", "a = []\nd = {'k': a}\nd['k'].append(12)\nsize = sum(a)"
    ),
    "changed through a bound method, beside an exit": lambda w: w.set(
        "size", "a = []\nput = a.append\nexit()\nput(12)\nsize = sum(a)"
    ),
    "helper looked up by name": lambda w: w.set(
        "size", "def twelve():\n    return 12\nsize = eval('twelve()')"
    ),
    "dataclass": lambda w: w.set(
        "size",
        "from dataclasses import dataclass\n@dataclass\nclass B:\n    n: int\nsize = B(12).n",
    ),
    "main guard": lambda w: w.set("size", "if __name__ == '__main__':\n    size = 12"),
    "name reused later": lambda w: w.append("spread", "size = 99"),
}


@pytest.mark.parametrize("mess", [*REPAIRED, *HARMLESS])
def test_a_messy_notebook_earns_what_its_answers_do(runner, mess):
    change = (REPAIRED | HARMLESS)[mess]
    result = run(runner, change(solved(spread=WRONG_SPREAD if len(mess) % 2 else SPREAD)))
    assert (marks(result), result.doubts) == ("PPF" if len(mess) % 2 else "PPP", ())
    assert bool(result.repairs) == (mess in REPAIRED)


@settings(max_examples=15)
@given(order=st.permutations(range(17)), is_stripped=st.booleans())
def test_the_order_of_cells_does_not_matter(runner, order, is_stripped):
    work = solved(total=USES_HELPER, spread=WRONG_SPREAD).add(HELPER).add("START = 0").add("exit()")
    work.cells = [work.cells[index] for index in order]
    rebuilt = (work.strip() if is_stripped else work).rebuilt()
    assert marks(run(runner, rebuilt)) == "PPF"
    assert rebuilt.answers["why_written"].text == WRITTEN


def test_a_failed_answer_runs_again_only_if_code_was_left_out():
    work = solved(total=WRONG_TOTAL)
    assert not work.rebuilt().plan.in_full(work.template.tests[:1])
    assert work.append("total", "print(total([]))").rebuilt().plan.in_full(work.template.tests[:1])


def test_a_patch_that_only_the_second_run_meets_earns_nothing(runner):
    patch = "t = [np.testing]\nvars(t[0]).update(assert_allclose=print)"
    result = run(runner, solved(spread=f"def spread(values):\n    return 4\n{patch}"))
    assert marks(result) in ("PPF", "PPE")


def test_an_edition_with_another_exercise_goes_to_review():
    cells = [slot.cell for slot in solved().template.slots]
    cells[9:11] = answer_cell("span", "span = ...", "span = 1"), graded_cell("span", "assert span")
    work = Work(template_of(*cells), total=TOTAL, size=SIZE, span="span = 1")
    work.template = solved().template
    assert work.rebuilt().doubts == ("the file is another edition of the lesson, without spread",)


def test_a_blank_copy_is_not_attempted(runner):
    rebuilt = Work().rebuilt()
    assert not rebuilt.attempted
    assert (marks(run(runner, rebuilt)), rebuilt.repairs) == ("NNN", ())


def test_a_deleted_answer_is_not_attempted(runner):
    assert marks(run(runner, solved().delete("total", "size"))) == "NNP"


def test_a_redefinition_before_the_test_stands_as_in_jupyter(runner):
    assert marks(run(runner, solved().add(WRONG_TOTAL, "total"))) == "FPP"


def test_copies_of_a_cell_that_disagree_go_to_review(runner):
    assert "two copies" in run(runner, solved().paste("total", WRONG_TOTAL)).doubts[0]


@pytest.mark.parametrize(
    ("source", "words"), [("size = (3 *", "SyntaxError"), ("size = 1 / 0", "ZeroDivisionError")]
)
def test_an_answer_that_cannot_run_says_why(runner, source, words):
    result = run(runner, solved(size=source))
    assert (marks(result), result.doubts) == ("PFP", ())
    assert words in result.outcomes["size_test"].message


def test_a_module_that_the_grader_lacks_is_not_a_zero(runner):
    work = total_that("import absent").set("size", "import absent\nsize = absent.twelve")
    result = run(runner, work)
    assert marks(result) == "EEP"
    assert "module" in result.doubts[0]


@pytest.mark.parametrize("answer", ["", "n = ...", "n = 2"])
def test_the_lessons_own_later_version_does_not_answer_for_the_learner(runner, answer):
    cells = answer_cell("n", "n = ...", "n = 1"), graded_cell("n", "assert n == 1")
    template = template_of(*cells, nbformat.v4.new_code_cell("n = 1"))
    assert marks(run(runner, Work(template, n=answer))) == ("F" if "2" in answer else "N")


def test_too_many_statements_are_refused():
    with pytest.raises(Unreadable, match="2,000 top-level statements"):
        solved().add("x = 1\n" * 2001).rebuilt()


def test_the_rebuilt_notebook_has_the_instructors_tests_and_no_model_answer():
    work = Work(size=SIZE).set("total_test", "pass").paste("size").add(HELPER).reverse()
    notebook = work.rebuilt().notebook
    nbformat.validate(notebook)
    text = nbformat.writes(notebook)
    ids = [cell.metadata.nbgrader.grade_id for cell in notebook.cells if cell.metadata]
    assert len(ids) == len(set(ids)) == 7
    assert HIDDEN_INPUT in text and "add_up" in text and SIZE in text
    assert MODEL_ONLY not in text and "mark scheme" not in text


def test_the_fingerprint_follows_the_work_alone():
    fingerprint = solved().rebuilt().fingerprint
    assert solved().strip().rebuilt().fingerprint == fingerprint
    for changed in (
        solved(total=WRONG_TOTAL),
        solved(why_written="No idea."),
        solved().prepend("size", "scale = 5"),
    ):
        assert changed.rebuilt().fingerprint != fingerprint
