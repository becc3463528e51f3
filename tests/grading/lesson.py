"""A small lesson with plain assert tests, and ways to mess up a learner's copy of it."""

import copy
import json

from nbformat import v4
from nbgrader.preprocessors import ClearHiddenTests, ClearSolutions

from kmeans_lessons.course.assignment import Assignment
from kmeans_lessons.grading.sandbox.outcomes import Status
from kmeans_lessons.grading.submission.answers import Submission
from kmeans_lessons.grading.submission.reading import read_notebook

HIDDEN_INPUT = "73519"
MODEL_ONLY = "only_in_the_model_answer"
WRITTEN = "Squares punish far points, café."

TOTAL = "def total(values):\n    return sum(values)"
WRONG_TOTAL = "def total(values):\n    return sum(values) + 1"
SPREAD = "def spread(values):\n    return np.max(values) - np.min(values)"
WRONG_SPREAD = "def spread(values):\n    return np.max(values)"
SIZE = "size = len(points) * scale"
TOTAL_STUB = (
    'def total(values):\n    """Add."""\n    # YOUR CODE HERE\n    raise NotImplementedError()'
)


def new_cell(name, source, kind="code", **marks):
    cell = (v4.new_code_cell if kind == "code" else v4.new_markdown_cell)(source, id=f"id-{name}")
    if marks:
        plain = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
        cell.metadata["nbgrader"] = {**plain, "grade_id": name, **marks}
    return cell


def answer_cell(name, head, body):
    indent = "    " if head.startswith("def") else ""
    region = [f"{indent}{line}" for line in ["### BEGIN SOLUTION", body, "### END SOLUTION"]]
    return new_cell(name, "\n".join([head, *region]), solution=True)


def graded_cell(name, visible, hidden=None):
    if hidden:
        visible += f"\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"
    return new_cell(f"{name}_test", visible, grade=True, locked=True, points=2)


def released(solution, name="small"):
    blank, _ = ClearSolutions()(copy.deepcopy(solution), {})
    return Assignment(name, ClearHiddenTests()(blank, {})[0], solution)


def lesson_of(*cells):
    return released(v4.new_notebook(cells=list(cells)))


CELLS = (
    new_cell("title", "# A small lesson\n\nIt has three exercises.", "markdown"),
    new_cell("imports", "import numpy as np\nfrom kmeans_lessons import check"),
    new_cell("first", "Write `total`.", "markdown"),
    answer_cell(
        "total", 'def total(values):\n    """Add."""', f"return sum(values)  # {MODEL_ONLY}"
    ),
    graded_cell(
        "total", "assert total([1, 2]) == 3", f"assert total([{HIDDEN_INPUT}, 1]) == 73520"
    ),
    new_cell("data", "points = np.arange(6)\nscale = 2\nprint(points)"),
    answer_cell("size", "size = ...", "size = 12"),
    graded_cell("size", "assert size == 2 * len(points)"),
    new_cell("more", "points = np.arange(9)\nscale = 5"),
    answer_cell("spread", "def spread(values):", "return np.ptp(values)"),
    graded_cell(
        "spread",
        "np.testing.assert_allclose(spread(points + 1), 8)",
        "assert abs(spread([sum([2, 3]), 9]) - 4) < 1e-9",
    ),
    new_cell("question", "Why squares?\nSay it in your own words.", "markdown"),
    new_cell("why_written", "The mark scheme.", "markdown", grade=True, solution=True, points=1),
    new_cell("recap", "## Recap\n\nThat is all.", "markdown"),
)
LESSON = lesson_of(*CELLS)


class Work:
    """A learner's copy as plain JSON. Each edit returns the copy, so that edits chain."""

    def __init__(self, assignment=LESSON, **answers):
        self.assignment = assignment
        self.cells = json.loads(json.dumps(assignment.released["cells"]))
        for name, source in answers.items():
            self.set(name, source)

    def index(self, name):
        return next(i for i, c in enumerate(self.cells) if c.get("id") in (name, f"id-{name}"))

    def set(self, name, source):
        self.cells[self.index(name)]["source"] = source
        return self

    def append(self, name, source):
        return self.set(name, f"{self.cells[self.index(name)]['source']}\n{source}")

    def prepend(self, name, source):
        return self.set(name, f"{source}\n{self.cells[self.index(name)]['source']}")

    def add(self, source, after="recap", kind="code"):
        cell = new_cell(f"new-{len(self.cells)}", source, kind)
        self.cells.insert(self.index(after) + 1, cell)
        return self

    def paste(self, name, source=None, after=None):
        cell = {**self.cells[self.index(name)], "id": f"copy-{len(self.cells)}"}
        self.cells.insert(
            self.index(after or name) + 1, {**cell, "source": source or cell["source"]}
        )
        return self

    def delete(self, *names):
        for name in names:
            del self.cells[self.index(name)]
        return self

    def retype(self, name, kind):
        self.cells[self.index(name)]["cell_type"] = kind
        return self

    def merge(self, first, second):
        return self.append(first, self.cells[self.index(second)]["source"]).delete(second)

    def reverse(self):
        self.cells.reverse()
        return self

    def strip(self):
        self.cells = [{**cell, "metadata": {}} for cell in self.cells]
        for cell in self.cells:
            del cell["id"]
        return self

    def json(self, **changes):
        notebook = {"cells": self.cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
        return json.dumps(notebook | changes, indent=1, ensure_ascii=False)

    def submission(self):
        return Submission(self.assignment, read_notebook(self.json().encode()))

    def move(self, name, after):
        cell = self.cells.pop(self.index(name))
        self.cells.insert(self.index(after) + 1, cell)
        return self


def solved(**changes):
    return Work(
        **{"total": TOTAL, "size": SIZE, "spread": SPREAD, "why_written": WRITTEN, **changes}
    )


def total_that(*lines):
    """Right answers, with these lines at the start of ``total``."""
    body = "".join(f"    {line}\n" for each in lines for line in each.split("\n"))
    return solved(total=f"def total(values):\n{body}    return sum(values)")


def run(runner, work):
    ((_, result),) = runner.run([(0, work.submission() if isinstance(work, Work) else work)])
    return result


def marks(result):
    """One letter for each test: Passed, Failed, Not attempted, Limit or Error."""
    return "".join(Status(outcome.status).name[0] for outcome in result.outcomes.values())
