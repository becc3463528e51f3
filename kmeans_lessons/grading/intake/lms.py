"""Read the names that Canvas, Moodle, Blackboard and Brightspace give to submitted files."""

import contextlib
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from kmeans_lessons.grading.intake.files import Entry
from kmeans_lessons.grading.students import Student

_CANVAS = re.compile(
    r"(?:(?:(?P<anonymous_late>LATE)_)?(?P<anonymous>anon_[A-Za-z0-9]+)"
    r"|(?P<name>.*?)(?:_(?P<late>LATE|late))?_(?P<user>\d+))"
    r"_(?:(?P<upload>\d+)_(?P<file>.+)|(?P<entry>(?:text|link)\.html))"
)
_MOODLE = re.compile(r"(?P<name>.*?)_(?P<user>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
_BLACKBOARD = re.compile(
    r"(?P<stem>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|(?P<receipt>\.txt))?"
)
_BRIGHTSPACE = re.compile(
    r"(?P<pair>(?P<user>\d+)-\d+) - (?P<name>.+?) - (?P<time>(?:(?! - ).)*\d{4}.*?)"
    r"(?: - (?P<file>.+))?"
)
_BRIGHTSPACE_TIME = re.compile(
    r"(?P<day>.+?),?\s+(?P<hour>\d\d?)[:_.h]?(?P<minute>\d\d)\s*(?:(?P<half>[ap])\.?m\.?)?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Label:
    """What a name says about a file. ``file`` is the name that the student gave it."""

    student: Student
    file: str = ""
    time: datetime | None = None
    upload: int | None = None
    """Canvas numbers its uploads in order."""
    late: bool = False


def read_canvas(name: str) -> Label | None:
    """Read a Canvas name. The form is plain enough for a student's own file to have it too."""
    match = _CANVAS.fullmatch(name)
    if not match:
        return None
    user = match["user"] or match["anonymous"]
    student_id = f"{match['name']}_{user}" if match["name"] else user
    return Label(
        Student(student_id, match["name"] or "", "Canvas", user),
        match["file"] or match["entry"],
        upload=int(match["upload"]) if match["upload"] else None,
        late=bool(match["late"] or match["anonymous_late"]),
    )


class NameReader:
    """Reads the unmistakable names of Moodle, Blackboard and Brightspace in one download."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._blackboard = _find_blackboard_students(entries)

    def read(self, name: str) -> Label | None:
        if match := _MOODLE.fullmatch(name):
            student_id = f"{match['name']}_{match['user']}"
            student = Student(student_id, match["name"], "Moodle", match["user"])
            return Label(student, match["file"] or "")
        if match := _BLACKBOARD.fullmatch(name):
            time = _parse_time(match["time"], ["%Y-%m-%d-%H-%M-%S"])
            return Label(self._blackboard[match["stem"]], match["file"] or "", time)
        if match := _BRIGHTSPACE.fullmatch(name):
            student_id = f"{match['name']}_{match['user']}"
            student = Student(student_id, match["name"], "Brightspace", match["pair"])
            return Label(student, match["file"] or "", _read_brightspace_time(match["time"]))
        return None


def is_receipt(name: str) -> bool:
    """Whether this is the text file that Blackboard adds to each attempt."""
    match = _BLACKBOARD.fullmatch(name)
    return bool(match and match["receipt"])


def _find_blackboard_students(entries: Iterable[Entry]) -> dict[str, Student]:
    """Split each ``<assignment>_<user>``, where both parts may hold underscores.

    A receipt starts with ``Name: Full Name (user)``. Without one, the assignment is taken to
    be what all the names share.
    """
    stems, students = set(), {}
    for entry in entries:
        for match in filter(None, map(_BLACKBOARD.fullmatch, entry.parts)):
            stems.add(stem := match["stem"])
            if match["receipt"] and entry.path:
                text = entry.path.read_text("utf-8", errors="replace")
                line = re.match(r"[^:\n]*: *(.*?) *\(([^()\n]+)\) *$", text[:500], re.MULTILINE)
                if line and stem.endswith(f"_{line[2]}"):
                    students[stem] = Student(line[2], line[1], "Blackboard", stem)
    assignments = [stem.removesuffix(student.id) for stem, student in students.items()]
    shared = os.path.commonprefix(assignments or list(stems))
    shared = shared[: shared.rfind("_") + 1]
    guesses = {stem: Student(stem.removeprefix(shared), "", "Blackboard", stem) for stem in stems}
    return guesses | students


def _read_brightspace_time(text: str) -> datetime | None:
    """Read a date with an English month name, or year first. Others, like 03-04, stay unknown."""
    match = _BRIGHTSPACE_TIME.fullmatch(text)
    if not match:
        return None
    words = re.findall(r"[^\W\d_]+|\d+", match["day"])
    day = " ".join(word if word.isdigit() else word[:3] for word in words)
    hour = int(match["hour"])
    if match["half"]:
        hour = hour % 12 + 12 * (match["half"].lower() == "p")
    forms = ["%b %d %Y %H %M", "%d %b %Y %H %M", "%Y %m %d %H %M"]
    return _parse_time(f"{day} {hour} {match['minute']}", forms)


def _parse_time(text: str, forms: list[str]) -> datetime | None:
    for form in forms:
        with contextlib.suppress(ValueError):
            return datetime.strptime(text, form)
    return None
