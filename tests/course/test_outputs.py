"""Storing outputs with `make outputs`, and what nbval then does and does not let through."""

import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from kmeans_lessons.course.build import find_problems
from kmeans_lessons.course.lessons import find_lesson
from kmeans_lessons.course.outputs import refresh_outputs
from tests.course.toy import NOTEBOOK, ROOT, cells_of, edit, write_lesson


def refresh(course):
    return refresh_outputs(course, find_lesson(course / "solutions", "1"))


def test_stored_outputs_are_the_same_at_every_run_and_ids_last(course):
    solution = course / "solutions" / NOTEBOOK
    widget = "import ipywidgets\nopen('saved.csv', 'w').close()\nipywidgets.IntSlider()"
    edit(solution, "picture", widget)
    refresh(course)
    first = solution.read_bytes()
    assert cells_of(solution)["teaching"].outputs == [new_output("stream", text="42\n")]
    assert not re.search(rb'model_id|"execution"|"version"|widget-state', first)
    assert not list(course.rglob("saved.csv"))
    assert find_problems(course) == []

    notebook = nbformat.read(solution, 4)
    for number, cell in enumerate(notebook.cells):
        cell.id = f"new-{number}"
    nbformat.write(notebook, solution)
    refresh(course)
    assert solution.read_bytes() == first


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("pritn(42)", "NameError"),
        ("print('x' * 1_000_000)", "the limit is 1,000,000"),
        ("import warnings; warnings.warn('old')", "wrote to stderr"),
    ],
)
def test_a_bad_run_stores_nothing(course, code, message):
    solution = course / "solutions" / NOTEBOOK
    edit(solution, "teaching", code)
    before = solution.read_bytes()
    with pytest.raises(ValueError, match=message):
        refresh(course)
    assert solution.read_bytes() == before


def stored(code, text, count=1):
    outputs = [new_output("stream", text=f"{text}\n")] if text else []
    return new_code_cell(code, outputs=outputs, execution_count=count)


def timings(text):
    return stored(f"print({text!r})", "12.3 ms, 0.45 s, 3.2 times as fast, k = 3")


NBVAL_CASES = {
    "solutions": {
        "a value set by the cell before": (stored("print(x)", "41.5"), "PASSED"),
        "a changed number": (stored("print(x)", "41.6"), "FAILED"),
        "a typo": (stored("pritn(x)", "41.5"), "FAILED"),
        "a blank answer": (stored("raise NotImplementedError()", ""), "FAILED"),
        "no stored output": (stored("print(x)", "", count=None), "FAILED"),
        "other timings": (timings("1,204.0 ms, 2 s, 11.0 times as fast, k = 3"), "PASSED"),
        "a number beside timings": (timings("12.3 ms, 0.45 s, 3.2 times as fast, k = 4"), "FAILED"),
        "slower, not faster": (timings("12.3 ms, 0.45 s, 3.2 times as long, k = 3"), "FAILED"),
    },
    "notebooks": {
        "a blank answer": (new_code_cell("raise NotImplementedError()"), "PASSED"),
        "output that is not stored": (new_code_cell("print(x)"), "PASSED"),
        "a saved file": (new_code_cell("open('saved.csv', 'w').close()"), "PASSED"),
        "a typo": (new_code_cell("pritn(x)"), "FAILED"),
        "a failed check": (new_code_cell("assert x == 0"), "FAILED"),
    },
}


def test_nbval_fails_what_it_should_even_across_workers(tmp_path):
    (tmp_path / "tests").mkdir()
    for name in ("conftest.py", "tests/nbval-sanitize.cfg"):
        shutil.copy(ROOT / name, tmp_path / name)
    for folder, cases in NBVAL_CASES.items():
        cells = [stored("x = 41.5", ""), *(cell for cell, _ in cases.values())]
        write_lesson(tmp_path / folder, new_notebook(cells=cells))

    command = [sys.executable, "-m", "pytest", "--nbval", "-n", "2", "-rA", "--color=no"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    lines = re.findall(r"^(PASSED|FAILED) (\w+)/.*::Cell (\d+)", report, re.MULTILINE)
    seen = {(folder, int(number)): outcome for outcome, folder, number in lines}
    for folder, cases in NBVAL_CASES.items():
        for number, (case, (_, outcome)) in enumerate(cases.items(), start=1):
            assert seen.get((folder, number)) == outcome, f"{folder}: {case}\n{report}"
    assert not list(tmp_path.rglob("saved.csv"))
