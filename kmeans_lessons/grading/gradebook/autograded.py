"""The notebook in ``autograded/``, which Formgrader shows and stock feedback is made from.

Formgrader renders a markdown cell's HTML as it stands, so a learner's prose goes in as escaped
text. Hidden tests stay out, so that no command can pass them on from here.
"""

import html
import json
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from kmeans_lessons.course.files import write_atomically
from kmeans_lessons.grading.gradebook.record import Record
from kmeans_lessons.grading.intake.owners import NBGRADER_FILES
from kmeans_lessons.grading.outcomes import Outcome, Status
from kmeans_lessons.grading.parts import grade_id_of, nbgrader_cells


def autograded_notebook(blank: NotebookNode, rebuilt: NotebookNode | None, record: Record) -> bytes:
    """Return the learner's work on the blank lesson, with each test's outcome as its output."""
    ours = nbgrader_cells(blank)
    prose = {cell.source for cell in blank.cells if cell.cell_type != "code"}
    result = record.result
    banner = [f"Review: {doubt}" for doubt in result.doubts]
    banner += [f"Repaired: {repair}" for repair in result.repairs]
    cells = [_cell("markdown", _as_text("\n".join(banner)))] if banner else []
    for cell in (rebuilt or blank).cells:
        name = grade_id_of(cell) or ""
        own = ours.get(name)
        if own and not is_solution(own):
            cell = own
        is_learners = cell.cell_type != "code" and cell.source not in prose
        kind = "markdown" if is_learners else cell.cell_type
        made = _cell(kind, _as_text(cell.source) if is_learners else cell.source)
        if own:
            made["metadata"] = own.metadata
        if cell.get("attachments") and not is_learners:
            made["attachments"] = cell.attachments
        if name in result.outcomes:
            made["outputs"] = [_output(result.outcomes[name])]
        cells.append(made)
    # Cell ids are optional up to format 4.4.
    notebook = {"cells": cells, "metadata": blank.metadata, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(notebook).encode()


def copy_nbgrader_files(submitted: Path, target: Path) -> None:
    """Pass on the files by which nbgrader dates a submission and returns its feedback."""
    for name in NBGRADER_FILES:
        source = submitted / name
        if source.is_file() and not source.is_symlink():
            write_atomically(target / name, source.read_bytes())
        else:
            (target / name).unlink(missing_ok=True)


def _cell(kind: str, source: str) -> dict[str, Any]:
    run: dict[str, Any] = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return {"cell_type": kind, "metadata": {}, "source": source, **run}


def _as_text(text: str) -> str:
    """One line of HTML, in which neither Markdown nor MathJax reads anything."""
    escaped = html.escape(text).replace("\n", "&#10;").replace("$", "&#36;")
    return f'<pre style="white-space: pre-wrap; word-break: normal; font: inherit">{escaped}</pre>'


def _output(outcome: Outcome) -> dict[str, Any]:
    if outcome.status is Status.PASSED:
        return {"output_type": "stream", "name": "stdout", "text": "Passed.\n"}
    name = "NotImplementedError" if outcome.status is Status.NOT_ATTEMPTED else "CheckFailed"
    message = outcome.message or outcome.status.capitalize()
    return {"output_type": "error", "ename": name, "evalue": message, "traceback": [message]}
