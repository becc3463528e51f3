"""``kmeans-lessons export``: the grades as plain CSV, or filled into an LMS's own sheet."""

import contextlib
import csv
import io
from pathlib import Path

from kmeans_lessons.course.files import write_atomically
from kmeans_lessons.course.lessons import SOLUTIONS_FOLDER, find_lesson
from kmeans_lessons.data.spreadsheet import as_text
from kmeans_lessons.grading.classroom import open_classroom
from kmeans_lessons.grading.gradebook.standings import Standing, read_standings
from kmeans_lessons.grading.sheets.fill import fill_sheet
from kmeans_lessons.grading.sheets.people import read_sheet
from kmeans_lessons.grading.summary import publish
from kmeans_lessons.grading.wording import counted, points

COLUMNS = ("student", "status", "auto_score", "manual_score", "score", "max_score", "notes")


def export(
    course: Path,
    lesson: str,
    output: Path | None = None,
    *,
    sheet: Path | None = None,
    column: str | None = None,
    auto_only: bool = False,
) -> list[str]:
    """Write the grades, refresh the feedback with the latest marks, and return lines to print."""
    found = find_lesson(course / SOLUTIONS_FOLDER, lesson)
    if column and not sheet:
        raise ValueError("--column names a column of the sheet that you give with --sheet.")
    default = sheet.with_stem(f"{sheet.stem}-filled") if sheet else Path(f"{found.name}-grades.csv")
    output = output or default
    _refuse_to_overwrite(output, filling=sheet is not None)
    with open_classroom(course, found) as room:
        standings = read_standings(room)
        if not any(standing.marks for standing in standings):
            raise ValueError(f"Nobody's {found.name} is graded yet. Run kmeans-lessons grade.")
        maximum = sum(part.points for part in room.parts if not (auto_only and part.is_manual))
        scores = [(s.student, s.total(auto_only=auto_only)) for s in standings if s.key]
        if sheet:
            data, lines = fill_sheet(sheet, found, scores, maximum, column)
        else:
            given = sum(score is not None for _, score in scores)
            data = _plain_csv(standings, maximum, auto_only)
            lines = [f"Scores: {given} of {counted(len(standings), 'student')}."]
        write_atomically(output, data)
        return [*publish(room, standings), *lines, f"Wrote {output}"]


def _refuse_to_overwrite(output: Path, filling: bool) -> None:
    if output.is_dir() or output.suffix.lower() in {".db", ".ipynb", ".zip", ".xlsx", ".xls"}:
        raise ValueError(f"The grades are a CSV file, and {output} is not. Give a name in .csv.")
    lms = ""
    with contextlib.suppress(OSError, ValueError):
        lms = read_sheet(output).lms if output.is_file() else ""
    if lms and not filling:
        raise ValueError(f"{output} is a {lms} sheet. To fill it in, give it with --sheet.")


def _plain_csv(standings: list[Standing], maximum: float, auto_only: bool) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    for standing in standings:
        manual = None if auto_only else standing.manual_score
        numbers = (standing.auto_score, manual, standing.total(auto_only=auto_only), maximum)
        unmarked = [] if auto_only or standing.reasons else standing.unmarked
        notes = "; ".join([*standing.notes, *(f"{name} is unmarked" for name in unmarked)])
        writer.writerow(
            [as_text(standing.student.id), standing.status, *map(points, numbers), as_text(notes)]
        )
    return text.getvalue().encode()
