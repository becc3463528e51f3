"""Put scores into a Canvas gradebook export or a Moodle grading worksheet."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from kmeans_lessons.course.lessons import Lesson
from kmeans_lessons.grading.intake.pairing import match_people, names_differ
from kmeans_lessons.grading.intake.roster import (
    Sheet,
    find_assignments,
    find_moodle_grade,
    read_sheet,
)
from kmeans_lessons.grading.intake.students import Student, fold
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
    mark = _find_decimal_mark(sheet, out_of)
    sheet_maximum = _number(out_of or "0", mark)
    if sheet_maximum is None:
        raise ValueError(f"{place}: the maximum is {out_of!r}. Grade this assignment in points.")
    scale = sheet_maximum / maximum if sheet_maximum and maximum else 1.0
    students = [student for student, _ in scores]
    matches = match_people(list(sheet.people.values()), students, lesson.name)
    if not matches:
        raise ValueError(f"No row of {path} matches a student. Is it this assignment's sheet?")

    rows = [list(row) for row in sheet.file.rows]
    filled, changed, report = 0, [], defaultdict(list)
    for number, (at, person) in enumerate(sheet.people.items()):
        if number not in matches:
            report["Rows that match no submission"].append(person.label)
            continue
        student, score = scores[matches[number].student]
        if column >= len(rows[at]):
            raise ValueError(f"{path}: the row of {person.label} ends before the grade column.")
        old = sheet.rows[at][column]
        if score is None:
            kept = "Kept the sheet's old grade" if old else "Left empty"
            report[f"{kept}, as unmarked or under review"].append(student.id)
        elif old.upper() in _NOT_TO_BE_GRADED:
            report["Left as excused or not assigned"].append(student.id)
        else:
            rows[at][column] = new = points(score * scale).replace(".", mark)
            filled += 1
            if old and _number(old, mark) != _number(new, mark):
                changed.append(f"{person.label}, {old} to {new}")
            if matches[number].by_name:
                report["Matched by name alone"].append(f"{student.id} = {person.label}")
            elif student.lms == "Canvas" and names_differ(person, student):
                report["Matched by number, under another name"].append(
                    f"{student.id} = {person.label}"
                )
    placed = {match.student for match in matches.values()}
    if unplaced := [student.id for at, student in enumerate(students) if at not in placed]:
        report["Students with no row, or with more than one that could be theirs"] = unplaced

    lines = [
        f"Filled {counted(filled, 'row')} of {sheet.lms}'s {sheet.header[column]!r}.",
        f"This changes {counted(len(changed), 'existing grade')}"
        + (f": {listing(changed)}." if changed else "."),
    ]
    if not out_of:
        lines.append(f"The sheet states no maximum. The scores are out of {points(maximum)}.")
    elif scale != 1:
        lines.append(f"Scaled from {points(maximum)} points to the sheet's {out_of}.")
    lines += [f"{heading}: {listing(names, len(names))}." for heading, names in report.items()]
    text = io.StringIO()
    line_end = "\r\n" if b"\r" in path.read_bytes() else "\n"
    csv.writer(text, delimiter=sheet.file.separator, lineterminator=line_end).writerows(rows)
    return text.getvalue().encode(sheet.file.encoding), lines


def _find_column(sheet: Sheet, lesson: Lesson, title: str | None, path: Path) -> int:
    header = sheet.header
    choices = find_assignments(header) if sheet.lms == "Canvas" else list(range(len(header)))
    if title:
        found = [at for at in choices if fold(header[at]) == fold(title)]
        found = found or [at for at in choices if fold(_title(header[at])) == fold(title)]
    elif sheet.lms == "Moodle":  # A worksheet is one assignment's, and so are its row numbers.
        grade = find_moodle_grade(header, [sheet.rows[at] for at in sheet.people])
        found = [] if grade is None else [grade]
    else:
        found = [at for at in choices if _is_lessons_own(_title(header[at]), lesson)]
    if len(found) != 1:
        raise ValueError(
            f"Which column of {path} is for {lesson.name}? Give --column one of these: "
            f"{listing([header[at] for at in found or choices]) or 'it has no assignment'}."
        )
    return found[0]


def _title(heading: str) -> str:
    return re.sub(r"\s*\(\d+\)$", "", heading)


def _is_lessons_own(title: str, lesson: Lesson) -> bool:
    """Whether a column's title is the lesson's name, title or number, and says nothing else."""
    number, _, name = _words(lesson.name).partition(" ")
    names = "|".join(map(re.escape, [name, _words(lesson.title).removeprefix(f"{number} ")]))
    pattern = rf"((lesson )?{re.escape(number)} )?({names})|lesson {re.escape(number)}"
    return bool(re.fullmatch(pattern, _words(title)))


def _words(text: str) -> str:
    return " ".join(word.lstrip("0") or "0" for word in re.findall(r"[^\W_]+", fold(text)))


def _find_maximum(sheet: Sheet, column: int, place: str) -> str:
    """Return the sheet's own maximum as it is written, or nothing if it states none."""
    if sheet.lms == "Canvas":
        # Of the rows that are no student's, only Points Possible holds a number.
        rows = [
            row for at, row in enumerate(sheet.rows) if at > sheet.top and at not in sheet.people
        ]
        texts = {
            text for row in rows for text in row[column : column + 1] if re.search(r"\d", text)
        }
    else:
        titles = [fold(title) for title in sheet.header]
        column = titles.index("maximum grade") if "maximum grade" in titles else column + 1
        if column == len(titles) or re.search(r"^grade can|\)$", titles[column]):
            return ""
        texts = {
            text for at in sheet.people for text in sheet.rows[at][column : column + 1] if text
        }
    if len(texts) > 1:
        raise ValueError(f"{place} has more than one maximum: {listing(sorted(texts))}.")
    return "".join(texts)


def _find_decimal_mark(sheet: Sheet, out_of: str) -> str:
    """Follow the maximum, else any number in the sheet, else what goes with the separator.

    A mark before exactly three digits proves nothing, as it may group thousands.
    """
    texts = [out_of, *(cell for row in sheet.rows for cell in row)]
    decimals = (re.fullmatch(r"\d[\d.,]*([.,])(?:\d\d?|\d{4,})", text) for text in texts)
    first = next(filter(None, decimals), None)
    return first[1] if first else "," if sheet.file.separator == ";" else "."


def _number(text: str, mark: str) -> float | None:
    if not re.fullmatch(rf"\d[\d.,\s]*?([{mark}]\d+)?", text) or text.count(mark) > 1:
        return None
    return float(re.sub(rf"[^\d{mark}]", "", text).replace(mark, "."))
