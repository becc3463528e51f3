"""``kmeans-lessons export``: the grades as plain CSV, or filled into an LMS's own sheet."""

import hashlib
from pathlib import Path

from kmeans_lessons.course.files import write_atomically
from kmeans_lessons.course.lessons import SOLUTIONS_FOLDER, find_lesson
from kmeans_lessons.grading.gradebook.classroom import open_classroom
from kmeans_lessons.grading.gradebook.standings import read_standings
from kmeans_lessons.grading.reports.sheet import fill_sheet
from kmeans_lessons.grading.reports.summary import publish
from kmeans_lessons.grading.reports.table import grades_table, is_grades_table
from kmeans_lessons.grading.wording import counted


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
    if output.is_dir() or output.suffix.lower() in {".db", ".ipynb", ".zip", ".xlsx", ".xls"}:
        raise ValueError(f"The grades are a CSV file, and {output} is not. Give a name in .csv.")
    with open_classroom(course, found) as room:
        standings = read_standings(room)
        if not any(standing.marks for standing in standings):
            raise ValueError(f"Nobody's {found.name} is graded yet. Run kmeans-lessons grade.")
        maximum = room.assignment.maximum(auto_only)
        scores = [(s.student, s.total(auto_only=auto_only)) for s in standings if s.key]
        if sheet:
            data, lines = fill_sheet(sheet, found, scores, maximum, column)
        else:
            given = sum(score is not None for _, score in scores)
            data = grades_table(standings, maximum, auto_only)
            lines = [f"Scores: {given} of {counted(len(standings), 'student')}."]
        _refuse_to_overwrite(output, room.store.exports())
        write_atomically(output, data)
        room.store.add_export(str(output.resolve()), hashlib.sha256(data).hexdigest())
        return [*publish(room, standings), *lines, f"Wrote {output}"]


def _refuse_to_overwrite(output: Path, exports: dict[str, str]) -> None:
    """Replace only an earlier export. One from another gradebook is known by its header."""
    if not output.exists() or (output.is_file() and not output.stat().st_size):
        return
    is_ours = output.is_file() and (
        hashlib.sha256(output.read_bytes()).hexdigest() in exports.values()
        or (str(output.resolve()) not in exports and is_grades_table(output))
    )
    if not is_ours:
        raise ValueError(
            f"{output} exists, and is not as an earlier export left it. Give another name with "
            "-o. To fill in an LMS's sheet, give it with --sheet."
        )
