"""Put scores into a Canvas gradebook export or a Moodle grading worksheet."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from kmeans_lessons.course.lessons import Lesson
from kmeans_lessons.grading.sheets.matching import match_people
from kmeans_lessons.grading.sheets.people import (
    Sheet,
    find_assignments,
    find_moodle_grade,
    read_sheet,
)
from kmeans_lessons.grading.students import Student, fold
from kmeans_lessons.grading.wording import counted, listing, points

# Canvas writes these for a student who is excused, or who was never set the assignment.
_NOT_TO_BE_GRADED = ("EX", "N/A")


def fill_sheet(
    path: Path,
    lesson: Lesson,
    scores: Sequence[tuple[Student, float | None]],
    maximum: float,
    title: str | None = None,
) -> tuple[bytes, list[str]]:
    """Return the sheet with only its grades changed, and lines on every row left alone."""
    sheet = read_sheet(path)
    if not sheet.lms:
        raise ValueError(
            f"{path} is neither a Canvas gradebook export (Student, ID, Section, …) "
            "nor a Moodle grading worksheet (Identifier, Grade, Maximum grade, …)."
        )
    column = _find_column(sheet, lesson, title, path)
    place = f"{path}, column {sheet.header[column]!r}"
    out_of = _find_maximum(sheet, column, place)
    scale = _read_scale(out_of, maximum, place)
    comma = _has_decimal_comma(sheet, out_of)
    students = [student for student, _ in scores]
    matches = match_people([person for person, _ in sheet.rows], students, lesson.name)
    if not matches:
        raise ValueError(f"No row of {path} matches a student. Is it this assignment's sheet?")

    changes, report = {}, defaultdict(list)
    for number, (person, row) in enumerate(sheet.rows):
        if number not in matches:
            report["Rows that match no submission"].append(person.label)
            continue
        student, score = scores[matches[number].student]
        if column >= len(row):
            raise ValueError(f"{path}: the row of {person.label} ends before the grade column.")
        if score is None:
            kept = "Kept the sheet's old grade" if row[column].text else "Left empty"
            report[f"{kept}, as unmarked or under review"].append(student.id)
        elif row[column].text.upper() in _NOT_TO_BE_GRADED:
            report["Left as excused or not assigned"].append(student.id)
        else:
            changes[row[column]] = points(score * scale).replace(".", "," if comma else ".")
            if matches[number].by_name:
                report["Matched by name alone"].append(f"{student.id} = {person.label}")
    placed = {match.student for match in matches.values()}
    if unplaced := [student.id for at, student in enumerate(students) if at not in placed]:
        report["Students with no row, or with more than one that could be theirs"] = unplaced

    lines = [f"Filled {counted(len(changes), 'row')} of {sheet.lms}'s {sheet.header[column]!r}."]
    if not out_of:
        lines.append(f"The sheet states no maximum. The scores are out of {points(maximum)}.")
    elif scale != 1:
        lines.append(f"Scaled from {points(maximum)} points to the sheet's {out_of}.")
    lines += [f"{heading}: {listing(names, len(names))}." for heading, names in report.items()]
    return sheet.table.with_changes(changes), lines


def _find_column(sheet: Sheet, lesson: Lesson, title: str | None, path: Path) -> int:
    header = sheet.header
    choices = find_assignments(header) if sheet.lms == "Canvas" else list(range(len(header)))
    if title:
        found = [at for at in choices if fold(header[at]) == fold(title)]
        found = found or [at for at in choices if fold(_title(header[at])) == fold(title)]
        found = found or [at for at in choices if fold(title) in fold(header[at])]
    elif sheet.lms == "Moodle":
        grade = find_moodle_grade(header, [row for _, row in sheet.rows])
        found = [] if grade is None else [grade]
    else:
        found = [at for at in choices if _names_lesson(_title(header[at]), lesson)] or choices
    if len(found) != 1:
        raise ValueError(
            f"Which column of {path} is for {lesson.name}? Give --column one of these: "
            f"{listing([header[at] for at in found or choices]) or 'it has no assignment'}."
        )
    return found[0]


def _title(heading: str) -> str:
    return re.sub(r"\s*\(\d+\)$", "", heading)


def _names_lesson(title: str, lesson: Lesson) -> bool:
    """Whether a title holds the words of the lesson's name, or "lesson" and its number."""
    number, _, name = lesson.name.partition("-")
    words = " ".join(re.findall(r"[^\W_]+", fold(title)))
    spellings = [name.replace("-", " "), f"lesson {number}", f"lesson {number.lstrip('0')}"]
    return any(f" {spelling} " in f" {words} " for spelling in spellings if spelling)


def _find_maximum(sheet: Sheet, column: int, place: str) -> str:
    """Return the sheet's own maximum as it is written, or nothing if it states none."""
    if sheet.lms == "Canvas":
        # Of the rows that are no student's, only Points Possible holds a number.
        texts = {row[column].text for row in sheet.other_rows if column < len(row)}
        texts = {text for text in texts if re.search(r"\d", text)}
    else:
        titles = [fold(title) for title in sheet.header]
        column = titles.index("maximum grade") if "maximum grade" in titles else column + 1
        if column == len(titles) or re.search(r"^grade can|\)$", titles[column]):
            return ""
        texts = {row[column].text for _, row in sheet.rows if column < len(row)} - {""}
    if len(texts) > 1:
        raise ValueError(f"{place} has more than one maximum: {listing(sorted(texts))}.")
    return "".join(texts)


def _read_scale(out_of: str, maximum: float, place: str) -> float:
    """Return what to multiply a score by. Of two separators, the last is the decimal one."""
    if not out_of:
        return 1.0
    match = re.fullmatch(r"([\d.,\s]+?)(?:[.,](\d+))?", out_of)
    if not match:
        raise ValueError(f"{place}: the maximum is {out_of!r}. Grade this assignment in points.")
    whole = re.sub(r"\D", "", match[1])
    value = float(f"{whole}.{match[2] or 0}")
    return value / maximum if value and maximum else 1.0


def _has_decimal_comma(sheet: Sheet, out_of: str) -> bool:
    """Follow the maximum, else any decimal in the sheet, else what goes with the delimiter."""
    texts = [out_of, *(cell.text for row in sheet.table.rows for cell in row)]
    decimals = (re.fullmatch(r"\d[\d.,]*([.,])\d+", text) for text in texts)
    first = next(filter(None, decimals), None)
    return first[1] == "," if first else sheet.table.delimiter == ";"
