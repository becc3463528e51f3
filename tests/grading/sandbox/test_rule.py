"""The rule: an exercise earns its points if its test passes in a run from the top."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kmeans_lessons.grading.submission.program import Code
from tests.grading.lesson import (
    CELLS,
    LESSON,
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
    lesson_of,
    marks,
    new_cell,
    run,
    solved,
    total_that,
)

USES_HELPER = "def total(values):\n    return add_up(values)"
HELPER = "def add_up(values):\n    return sum(values, START)"
VALUE_STUB = "size = ...\n# YOUR CODE HERE\nraise NotImplementedError()"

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
    "answer cell replaced": lambda w: w.add(SIZE, "size").delete("size"),
    "answer in the test cell": lambda w: w.set("total", TOTAL_STUB).prepend("total_test", TOTAL),
    "answer below the test's line": lambda w: w.set("total", TOTAL_STUB).append(
        "total_test", TOTAL
    ),
    "answer put right at the end": lambda w: w.set("total", WRONG_TOTAL).add(TOTAL),
    "wrong draft above, stripped": lambda w: w.add(WRONG_TOTAL, "imports").strip(),
    "value above the stub": lambda w: w.set("size", VALUE_STUB).add(SIZE, "data"),
    "value below its test": lambda w: w.set("size", VALUE_STUB).add(SIZE, "size_test"),
    "value and test pasted for an experiment": lambda w: w.paste("size_test").paste(
        "size", "size = 1", after="size_test"
    ),
    "answer below its test, and an import by the stub": lambda w: w.set(
        "total", f"import math\n{TOTAL_STUB}"
    ).add(TOTAL, "total_test"),
    "value above a stub that prints it": lambda w: w.set("size", f"{VALUE_STUB}\nprint(size)").add(
        SIZE, "data"
    ),
    "value moved below its helper": lambda w: (
        w.set("size", "size = N").add("N = 18").move("size", "new-14").move("size_test", "size")
    ),
    "failing line above": lambda w: w.prepend("total", "print(missing)\nx = 1 / 0"),
    "Colab import above": lambda w: w.prepend("total", "from google.colab import drive"),
    "Colab import above a timed answer": lambda w: w.prepend(
        "total", "%%time\nimport google.colab"
    ),
    "syntax error above": lambda w: w.prepend("total", "print('oops\nfoo(1,\nif x"),
    "syntax error below": lambda w: w.append("total", "this is a note!"),
    "result under the function's name": lambda w: w.append("total", "total = total([1])"),
    "helpers at the end": lambda w: w.set("total", USES_HELPER).add(HELPER).add("START = 0"),
    "helpers in teaching cells": lambda w: (
        w.set("total", USES_HELPER).append("imports", HELPER).append("more", "START = 0")
    ),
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
    "answer put right below": lambda w: w.set("total", WRONG_TOTAL).add(TOTAL, "total"),
    "wrong experiment at the end": lambda w: w.add(WRONG_TOTAL).add("size = 0"),
    "wrong draft below a failing line": lambda w: w.add(f"1 / 0\n{WRONG_TOTAL}", "total"),
    "names that tests use, rebound": lambda w: w.append("total", "abs = check = 3"),
    "setting changed by a later exercise": lambda w: w.set(
        "total", "opts = {'start': 0}\ntotal = lambda v: sum(v, opts['start'])"
    ).prepend("size", "opts['start'] = 5"),
    "pylab": lambda w: w.add("%pylab inline", "imports").set("size", "size = mean([11, 13])"),
    "last result": lambda w: w.add("3 * 4", "data").set("size", "size = _"),
    "last result of a teaching cell": lambda w: w.append("data", "6 * 2").set("size", "size = _"),
    "await": lambda w: w.set("size", "import asyncio\nsize = await asyncio.sleep(0, 12)"),
    "captured": lambda w: w.set("size", f"%%capture out\n{SIZE}"),
    "plot": lambda w: w.prepend("size", "import matplotlib.pyplot as p\np.plot(points)\np.show()"),
    "reset above the imports": lambda w: w.add("%reset -f", "title"),
    "chdir": lambda w: w.add("import os\nos.chdir('/')", "data"),
    "Colab import among imports": lambda w: w.prepend("imports", "import google.colab"),
    "syntax error among imports": lambda w: w.prepend("imports", "imprt math"),
    "raise left in": lambda w: w.append("size", "# YOUR CODE HERE\nraise NotImplementedError()"),
    "exit": lambda w: w.add("exit()", "imports").add("import os\nos._exit(1)", "data"),
    "input and display": lambda w: w.add("input()", "data").prepend("size", "display(points)"),
    "magics": lambda w: w.prepend("total", "%matplotlib inline\n!pip install x\nnp.sum?"),
    "cell magic": lambda w: w.prepend("total", "%%time").set("size", f"%time {SIZE}"),
    "timed value in a block": lambda w: w.set("size", "if True:\n    size = %time 3 * 4"),
    "old NumPy name put back": lambda w: w.set("size", "np.int = int\nsize = np.int(12)"),
    "indented cell": lambda w: w.set("size", f"  {SIZE}"),
    "helpers in own cells": lambda w: (
        w.set("total", USES_HELPER).add(HELPER, "first").add("START = 0", "title")
    ),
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
    "changed through a bound method": lambda w: w.set(
        "size", "a = []\nput = a.append\nput(12)\nsize = sum(a)"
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
    submission = (work.strip() if is_stripped else work).submission()
    assert marks(run(runner, submission)) == "PPF"
    assert WRITTEN in submission.answers["why_written"].text


@pytest.mark.parametrize(
    "change",
    [
        lambda w: w.set("size", "size = 1").add("size = 12", "size_test").add("size = 3"),
        lambda w: w.set("size", "size = 1").paste("size", "size = 12", after="size_test"),
        lambda w: (
            w.set("size", "size = 1")
            .paste("size", "size = 12", after="size_test")
            .move("imports", "total")
        ),
        lambda w: w.set("size", "size = 1\n1 / 0\nsize = 12"),
        lambda w: w.set("size", VALUE_STUB).add("size = 1", "size_test").add("size = 12"),
        lambda w: w.set("size", "size = np.array(12)").add(
            "def spoil(v):\n    w = np.asarray(v)\n    w -= 1\nspoil(size)", "size"
        ),
    ],
)
def test_a_value_is_tried_once_as_it_stands_at_its_test(runner, change):
    result = run(runner, change(solved()))
    assert (marks(result), result.doubts) == ("PFP", ())


@pytest.mark.parametrize("above", ["print(missing)", "import google.colab", "input()", VALUE_STUB])
def test_a_value_that_its_cell_never_reaches_goes_to_review_only_if_right(runner, above):
    result = run(runner, solved(size=f"{above}\nsize = 12"))
    assert marks(result) == "PEP" and "fails before it is set" in result.doubts[0]
    result = run(runner, solved(size=f"{above}\nsize = 1"))
    assert (marks(result), result.doubts) == ("PFP", ())


@pytest.mark.parametrize("is_stripped", [False, True])
def test_a_wrong_value_with_another_at_a_copy_of_its_test_goes_to_review(runner, is_stripped):
    work = solved(size="size = 1").paste("size_test").paste("size", SIZE, after="size_test")
    result = run(runner, work.strip() if is_stripped else work)
    assert marks(result) == "PEP" and "a copy of the test" in result.doubts[0]


def test_a_wrong_function_below_a_failing_line_is_simply_wrong(runner):
    result = run(runner, solved(total=f"import google.colab\n{WRONG_TOTAL}"))
    assert (marks(result), result.doubts, result.repairs) == ("FPP", (), ())


def test_teaching_cells_run_only_when_their_variables_are_read():
    cells = [cell for cell in CELLS if cell.id not in ("id-size", "id-size_test", "id-spread_test")]

    def runs_teaching(work):
        program = work.submission().program
        return any(isinstance(step, Code) and "arange" in step.source for step in program)

    assert not runs_teaching(Work(lesson_of(*cells), total=TOTAL.replace("values", "points")))
    for code in ["points[0]", "def f():\n    return scale", "scale += 1", "%time points", "_"]:
        assert runs_teaching(Work(lesson_of(*cells)).add(code, "data")), code


def test_a_deleted_teaching_cell_does_not_replace_the_learners_helper(runner):
    teaching = new_cell("theirs", "def add_up(values):\n    return 0\nSTART = 0")
    lesson = lesson_of(*CELLS[:3], teaching, *CELLS[3:5])
    work = Work(lesson, total=USES_HELPER).delete("theirs").add("add_up = sum", "imports")
    assert marks(run(runner, work)) == "P"


def test_a_read_only_cell_is_restored_as_in_nbgrader(runner):
    lesson = lesson_of(CELLS[1], new_cell("data", CELLS[5].source, locked=True), *CELLS[6:8])
    assert marks(run(runner, Work(lesson, data="points = []", size="size = 0"))) == "F"


def test_an_edition_with_another_exercise_goes_to_review():
    swapped = answer_cell("span", "span = ...", "span = 1"), graded_cell("span", "assert span")
    work = Work(lesson_of(*CELLS[:9], *swapped, *CELLS[11:]), total=TOTAL, span="span = 1")
    work.assignment = LESSON
    assert work.submission().doubts == (
        "the file is another edition of the lesson, without spread",
    )


@pytest.mark.parametrize("scratch", ["", "spread = points.std()"])
def test_an_exercise_added_since_is_no_answer_and_no_repair(runner, scratch):
    earlier = lesson_of(*CELLS[:9], new_cell("own", "spread = 2"), *CELLS[11:])
    work = Work(earlier, total=TOTAL, size=SIZE).add(scratch, "data")
    added = (
        new_cell("new", "extra = [1]"),
        CELLS[9],
        graded_cell("spread", "assert spread(extra) == 0"),
    )
    work.assignment = lesson_of(*CELLS[:9], new_cell("own", "spread = 2"), *added, *CELLS[11:])
    result, submission = run(runner, work), work.submission()
    assert (marks(result), result.repairs, result.doubts) == ("PPN", (), ())
    assert not submission.answers["spread"].attempted
    assert submission.remarks == ("not in this file, as added since or deleted: spread",)


def test_a_blank_copy_is_not_attempted(runner):
    submission = Work().submission()
    assert not submission.attempted
    assert (marks(run(runner, submission)), submission.repairs) == ("NNN", ())


def test_a_deleted_answer_is_not_attempted(runner):
    assert marks(run(runner, solved().delete("total", "size"))) == "NNP"


def test_a_redefinition_before_the_test_stands_as_in_jupyter(runner):
    assert marks(run(runner, solved().add(WRONG_TOTAL, "total"))) == "FPP"
    assert marks(run(runner, solved().paste("total", WRONG_TOTAL))) == "FPP"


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
    lesson = lesson_of(*cells, new_cell("later", "n = 1"))
    assert marks(run(runner, Work(lesson, n=answer))) == ("F" if "2" in answer else "N")


def test_the_fingerprint_follows_the_work_alone():
    fingerprint = solved().submission().fingerprint
    assert solved().strip().submission().fingerprint == fingerprint
    for changed in (
        solved(total=WRONG_TOTAL),
        solved(why_written="No idea."),
        solved().prepend("size", "scale = 5"),
    ):
        assert changed.submission().fingerprint != fingerprint
