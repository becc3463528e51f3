"""Checking a solution's markers and ids, where nbgrader would let a slip give answers away."""

import difflib
import json
import re
from collections import Counter
from collections.abc import Iterator

from nbformat import NotebookNode
from nbgrader.nbgraderformat import MetadataValidator, ValidationError
from nbgrader.nbgraderformat.common import SchemaMismatchError
from nbgrader.utils import is_grade, is_solution, is_task

from .assignment import grade_id_of
from .lessons import Lesson

SOLUTION, HIDDEN_TESTS, MARK_SCHEME = KINDS = ("SOLUTION", "HIDDEN TESTS", "MARK SCHEME")

_MARKERS = [f"{edge} {kind}" for kind in KINDS for edge in ("BEGIN", "END")]
_EDGE_WORDS = ("BEGIN", "END", "START", "STOP")
_HIDDEN_CHECK = re.compile(r"^\s*check\(.*\b(seed|cases)\s*=", re.MULTILINE | re.DOTALL)


def regions(source: str, kind: str) -> list[str]:
    """The text between each pair of markers of one kind."""
    return region_pattern(kind).findall(source)


def marker_problems(lesson: Lesson) -> list[str]:
    """Everything about a solution notebook that would make a wrong or leaky learner's copy."""
    try:
        notebook = lesson.read()
    except ValueError as error:
        return [str(error)]
    problems = [f"{lesson.name}: {problem}" for problem in _id_problems(lesson, notebook)]
    for number, cell in enumerate(notebook.cells, start=1):
        name = f" ({grade_id})" if (grade_id := grade_id_of(cell)) else ""
        found = [*_spelling_problems(cell), *_pairing_problems(cell)] or _placing_problems(cell)
        for problem in [*_metadata_problems(cell), *found]:
            problems.append(f"{lesson.name}, cell {number}{name}: {problem}")
    return problems


def region_pattern(kind: str) -> re.Pattern[str]:
    """Match a pair of markers with their whole lines, and capture the text between them."""
    pattern = rf"^[^\n]*BEGIN {kind}[^\n]*\n(.*?)^[^\n]*END {kind}[^\n]*\n?"
    return re.compile(pattern, re.MULTILINE | re.DOTALL)


def _id_problems(lesson: Lesson, notebook: NotebookNode) -> Iterator[str]:
    # nbformat replaces missing and repeated cell ids with random ones as it reads.
    saved_ids = [cell.get("id") for cell in json.loads(lesson.path.read_bytes())["cells"]]
    if None in saved_ids and notebook.nbformat_minor >= 5:
        yield "some cells have no id. `make outputs` gives them one."
    for kind, ids in (("cell id", saved_ids), ("grade_id", map(grade_id_of, notebook.cells))):
        for name, count in Counter(ids).items():
            if name and count > 1:
                yield f"duplicate {kind} {name!r}, on {count} cells."


def _metadata_problems(cell: NotebookNode) -> Iterator[str]:
    try:
        MetadataValidator().validate_cell(cell)
    except (ValidationError, SchemaMismatchError) as error:
        yield f"nbgrader rejects its metadata: {str(error).splitlines()[0]}"


def _spelling_problems(cell: NotebookNode) -> Iterator[str]:
    for line in cell.source.splitlines():
        if line.strip(" \t#=*<!->") in _MARKERS:
            continue
        if marker := _intended_marker(line.strip(), cell.cell_type == "code"):
            yield f"{line.strip()!r} looks like a mistyped marker. Write '### {marker}' alone."
        elif re.match(r"\s*#+\s*(HASHED\s+)?AUTOTEST\b", line):
            yield "AUTOTEST would write the answer into the learner's copy. Write a test instead."


def _intended_marker(line: str, in_code: bool) -> str | None:
    """The marker that a line holds or resembles, leaving ordinary headings and comments alone."""
    if held := [marker for marker in _MARKERS if marker in line]:
        return held[0]
    words = re.findall("[A-Z]+", line.upper())
    if not 0 < len(words) <= 5 or (in_code and not line.startswith("#")):
        return None
    stands_out = in_code and (line.isupper() or line.startswith("###"))
    if not stands_out and not difflib.get_close_matches(words[0][:5], _EDGE_WORDS, cutoff=0.7):
        return None
    close = difflib.get_close_matches(
        " ".join(words), _MARKERS, cutoff=0.65 if stands_out else 0.72
    )
    return close[0] if close else None


def _pairing_problems(cell: NotebookNode) -> Iterator[str]:
    for kind in KINDS:
        edges = re.findall(rf"(BEGIN|END) {kind}", cell.source)
        if edges != ["BEGIN", "END"] * (len(edges) // 2):
            yield f"unbalanced markers: each BEGIN {kind} needs one END {kind} after it."


def _placing_problems(cell: NotebookNode) -> Iterator[str]:
    answers = regions(cell.source, SOLUTION)
    rest = region_pattern(SOLUTION).sub("", cell.source)
    if is_solution(cell):
        if cell.cell_type == "code" and not answers:
            yield "this solution cell has no BEGIN SOLUTION and END SOLUTION markers."
        if not all(answer.strip() for answer in answers):
            yield "there is nothing between its solution markers. Is the answer outside them?"
        if not answers:
            return
    elif answers or (grade_id_of(cell) or cell.get("id", "")).endswith("_written"):
        yield "it holds an answer, but is not marked as a solution cell."
    if regions(rest, HIDDEN_TESTS) and (is_solution(cell) or not is_grade(cell)):
        yield "it holds hidden tests, but is not marked as a test cell."
    if regions(rest, MARK_SCHEME) and not is_task(cell):
        yield "a mark scheme belongs in a task cell, or between the solution markers."
    if cell.cell_type == "code" and _HIDDEN_CHECK.search(
        region_pattern(HIDDEN_TESTS).sub("", rest)
    ):
        yield "a check with seed= or cases= stands outside the hidden test markers."
