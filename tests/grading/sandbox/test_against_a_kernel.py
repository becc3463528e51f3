"""Seeded notebooks of ordinary patterns get the verdicts that a real kernel gives them.

For a longer run: KERNEL_NOTEBOOKS=500 pytest tests/grading/sandbox/test_against_a_kernel.py
"""

import os
import random
from collections import Counter

import pytest
from jupyter_client.manager import start_new_kernel

from kmeans_lessons.grading.sandbox.outcomes import Status
from tests.grading.lesson import Work, answer_cell, graded_cell, lesson_of, new_cell, run

NOTEBOOKS = int(os.environ.get("KERNEL_NOTEBOOKS", "40"))

LESSON = lesson_of(
    new_cell("imports", "import numpy as np"),
    new_cell("data", "base = [1, 2]\nstep = 2"),
    answer_cell("double", "def double(x):", "return 2 * x"),
    graded_cell("double", "assert double(3) == 6", "assert double(-4) == -8"),
    new_cell("grow", "def grow(items):\n    items.append(3)\ngrow(base)\nlen(base)"),
    answer_cell("numbers", "numbers = ...", "numbers = [1, 2, 3]"),
    graded_cell("numbers", "assert list(numbers) == [1, 2, 3]"),
    new_cell("reuse", "step = 3\nbase = [0]"),
    answer_cell("triple", "def triple(x):", "return 3 * x"),
    graded_cell("triple", "assert triple(2) == 6", "assert triple(5) == 15"),
    answer_cell("letter", "letter = ...", "letter = 'b'"),
    graded_cell("letter", "assert letter == 'b'"),
)

# {f} is the function's name. {n} is the number that it should multiply by, or a wrong one.
FUNCTIONS = [
    "def {f}(x):\n    return {n} * x",
    "def {f}(x):\n    return {n} * abs(x)",
    "{f} = lambda x: {n} * x",
    "def {f}(x):\n    return step * x",
    "factor = {n}\ndef {f}(x):\n    return factor * x",
    "opts = dict(by={n})\ndef {f}(x):\n    return opts['by'] * x",
    "def make(by):\n    def times(x):\n        return by * x\n    return times\n{f} = make({n})",
    "class Times:\n    by = {n}\n    def __call__(self, x):\n        return self.by * x\n"
    "{f} = Times()",
    "def helper(x):\n    return {n} * x\ndef {f}(x):\n    return helper(x)",
    "import functools\n@functools.cache\ndef {f}(x):\n    return {n} * x",
    "%%time\ndef {f}(x):\n    return {n} * x",
    "def {f}(x):\n    return sum([x] * {n})",
    "def {f}(x, by={n}):\n    return np.multiply(by, x)",
]
# {n} is 3 or a wrong number.
NUMBERS = [
    "numbers = [1, 2, {n}]",
    "numbers = base",
    "numbers = base[:2] + [{n}]",
    "numbers = []\nalias = numbers\nalias += [1, 2, {n}]",
    "numbers = np.arange(1, {n} + 1)",
    "%time numbers = [1, 2, {n}]",
    "%%capture\nnumbers = [1, 2, {n}]",
    "numbers = [1, 2, _]",
    "import asyncio\nnumbers = await asyncio.sleep(0, [1, 2, {n}])",
    "def fill():\n    global numbers\n    numbers = [1, 2, {n}]\nfill()",
    "numbers = [1, 2, {n}]\nraise NotImplementedError()",
    "numbers = eval('base')",
]
SCRATCH = [
    "1 / 0",
    "oops(",
    "{n}",
    "print(base, step)",
    "step = {n}",
    "factor = {n}",
    "opts['by'] = {n}",
    "Times.by = {n}",
    "def helper(x):\n    return {n} * x",
    "base.pop()",
    "alias.reverse()",
    "view = np.asarray(numbers)\nview -= 1",
    "def spoil(items):\n    items[0] = {n}\nspoil(numbers)",
    "letter = 'abcd'[{n} - 2]",
    "for letter in 'ab':\n    pass",
    "sum = {n}",
    "%who",
    "%precision 3\nfactor = {n}",
    "del factor",
    "input()",
]


def notebook(rng):
    def pick(patterns, name="", right=3):
        return rng.choice(patterns).format(f=name, n=right if rng.random() < 0.7 else right + 1)

    makers = {
        "double": lambda: pick(FUNCTIONS, "double", 2),
        "triple": lambda: pick(FUNCTIONS, "triple"),
        "numbers": lambda: pick(NUMBERS),
        "letter": lambda: f"letter = {rng.choice('bbba')!r}",
    }
    work = Work(LESSON, **{name: make() for name, make in makers.items()})
    places = [cell["id"] for cell in work.cells]
    for _ in range(rng.randint(0, 7)):
        source = rng.choice([*makers.values(), *[lambda: pick(SCRATCH)] * 8])()
        if rng.random() < 0.2 and not source.startswith("%%"):
            source = f"{pick(SCRATCH)}\n{source}"
        work.add(source, rng.choice(places))
    if rng.random() < 0.2:
        work.prepend(rng.choice(["double", "triple", "data", "reuse"]), pick(SCRATCH))
    return work


@pytest.fixture(scope="module")
def kernel():
    manager, client = start_new_kernel()
    yield client
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def kernel_verdicts(client, work):
    def passes(code, **options):
        options |= {"allow_stdin": False, "stop_on_error": False, "output_hook": lambda _: None}
        return client.execute_interactive(code, timeout=60, **options)["content"]["status"] == "ok"

    # The flush gives _ the value that it has in a new kernel.
    assert passes("get_ipython().reset(); get_ipython().displayhook.flush()", silent=True)
    tests = {part.cell.id: part.cell for part in LESSON.tests}
    verdicts = {}
    for cell in work.cells:
        if test := tests.get(cell["id"]):
            verdicts[test.grade_id] = passes(test.solution)
        else:
            passes(cell["source"])
    return verdicts


def test_no_right_answer_loses_and_only_a_reported_second_run_gains(runner, kernel):
    tally = Counter()
    for seed in range(NOTEBOOKS):
        work = notebook(random.Random(seed))
        expected, result = kernel_verdicts(kernel, work), run(runner, work)
        shown = f"seed {seed}:\n" + "\n# ---\n".join(cell["source"] for cell in work.cells)
        for name, outcome in result.outcomes.items():
            exercise, has_passed = name.removesuffix("_test"), outcome.status is Status.PASSED
            if f"graded {exercise} on a second run" in result.repairs:
                assert exercise in ("double", "triple") and not expected[name], shown
                assert kernel_verdicts(kernel, second_run(work, exercise))[name], shown
                tally["second run"] += 1
            else:
                assert has_passed == expected[name], f"{name}, {shown}"
                tally[outcome.status.value] += 1
    print(dict(tally))
    assert min(tally["passed"], tally["failed"]) > NOTEBOOKS / 2


def second_run(work, exercise):
    """The notebook with each statement in a cell of its own, then the last def and the test."""
    again = Work(LESSON)
    again.cells, last = [], []
    for cell in work.cells:
        statements = [""]
        for line in cell["source"].removeprefix("%%time\n").split("\n"):
            goes_on = (
                line.startswith(" ") or statements[-1].startswith("@") and line.startswith("def")
            )
            statements += [f"{statements.pop()}\n{line}"] if goes_on else [line]
        last += [s for s in statements if f"def {exercise}(" in s or f"{exercise} = lambda" in s]
        if not cell["id"].endswith("_test"):
            again.cells += [{"id": "", "source": statement} for statement in statements]
    again.cells += [{"id": "", "source": source} for source in last[-1:]]
    again.cells.append({"id": f"id-{exercise}_test"})
    return again
