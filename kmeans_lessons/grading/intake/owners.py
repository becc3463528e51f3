"""Decide whose each file of a download is. In doubt, two names are two students."""

import contextlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from nbgrader.utils import parse_utc

from kmeans_lessons.grading.intake.files import Entry, Parts
from kmeans_lessons.grading.intake.lms import Label, NameReader, is_receipt, read_canvas
from kmeans_lessons.grading.students import Student

TIMESTAMP = "timestamp.txt"
NBGRADER_FILES = (TIMESTAMP, "submission_secret.txt")

_SUFFIXES = re.compile(r"(?<=.)(\.ipynb)?\.[A-Za-z][A-Za-z0-9]{0,4}$", re.IGNORECASE)
_COPY_MARK = re.compile(r"( ?\(\d+\)|-\d{1,2}|[- ]+copy ?\d*)+$", re.IGNORECASE)
_PAPERWORK = re.compile(
    r"index\.html?|(?!.*\.ipynb).*\.(csv|tsv|xlsx?|ods|txt|md|db|log|ya?ml)", re.IGNORECASE
)


@dataclass(frozen=True)
class File:
    """One of a student's files, under the name they gave it."""

    name: str
    path: Path | None
    problem: str = ""
    time: datetime | None = None
    upload: int | None = None
    late: bool = False


@dataclass
class Delivery:
    """Everything that one student handed in."""

    student: Student
    files: list[File] = field(default_factory=list)


def sort_by_owner(
    entries: list[Entry], source: Path, lesson: str, lessons: Collection[str]
) -> tuple[list[Delivery], list[str]]:
    """Return each student's delivery for ``lesson``, and the names of files that are nobody's."""
    reader = NameReader(entries)
    entries = _without_other_lessons(entries, source, lesson, lessons)
    canvas_folders = _find_canvas_folders(entries)
    labelled: list[tuple[Label, Entry, Parts]] = []
    plain = []
    for entry in entries:
        for depth, part in enumerate(entry.parts):
            label = reader.read(part)
            if not label and entry.parts[:depth] in canvas_folders:
                label = read_canvas(part)
            if label:
                inside = tuple(filter(None, (label.file, *entry.parts[depth + 1 :])))
                labelled.append((label, Entry(()) if is_receipt(part) else entry, inside))
                break
        else:
            plain.append(entry)

    wrappers = {entry.parts[:depth] for _, entry, _ in labelled for depth in range(9)}
    ignored = [entry for entry in plain if entry.parts[:-1] in wrappers and _is_paperwork(entry)]
    plain = [entry for entry in plain if entry.parts not in wrappers and entry not in ignored]
    depth = _shared_depth(wrappers, plain) if labelled else _count_wrappers(plain, lessons)
    for entry in plain:
        inside = entry.parts[depth:]
        if len(inside) <= 1 and _is_paperwork(entry):
            ignored.append(entry)
        elif inside:
            is_file = len(inside) == 1 and not entry.is_folder
            name = stem(inside[0]) if is_file or inside[0].lower().endswith(".zip") else inside[0]
            label = read_canvas(inside[0]) if is_file else None
            labelled.append((label or Label(Student(name)), entry, inside[1:] or inside))
    deliveries = _gather(labelled)
    if len(deliveries) == 1 and deliveries[0].student.id in lessons:
        deliveries[0].student = Student(_name_after_place(source, lessons))
    return deliveries, ["/".join(entry.parts) for entry in ignored]


def stem(name: str) -> str:
    """Return a file's name without ``.ipynb``, ``.ipynb.json`` and the like."""
    return _SUFFIXES.sub("", name)


def without_copy_mark(name: str) -> str:
    """Return a file's stem without the `` (1)`` or ``-1`` that a second copy gains."""
    return _COPY_MARK.sub("", stem(name))


def read_timestamp(path: Path) -> datetime | None:
    """Read the time that ``nbgrader collect`` records, if there is one."""
    with contextlib.suppress(OSError, ValueError, OverflowError):
        return parse_utc(path.read_text().strip())
    return None


def _without_other_lessons(
    entries: list[Entry], source: Path, lesson: str, lessons: Collection[str]
) -> list[Entry]:
    """Drop what nbgrader collected for other assignments: nobody sent that for this one."""
    collected = {e.parts[-2] for e in entries if len(e.parts) > 2 and e.parts[-1] == TIMESTAMP}
    if not collected and "submitted" not in {source.name, *(e.parts[0] for e in entries)}:
        return entries
    others = {*lessons, *(collected if lesson in collected else ())} - {lesson}
    return [e for e in entries if others.isdisjoint(e.parts[1 : None if e.is_folder else -1])]


def _find_canvas_folders(entries: list[Entry]) -> set[Parts]:
    """Find the top of the download, and any folder whose files name several Canvas users."""
    users = defaultdict(set)
    for entry in entries:
        is_zip = entry.parts[-1].lower().endswith(".zip")
        if (is_zip or not entry.is_folder) and (label := read_canvas(entry.parts[-1])):
            users[entry.parts[:-1]].add(label.student.lms_id)
    return {folder for folder, found in users.items() if not folder or len(found) > 1}


def _shared_depth(wrappers: set[Parts], plain: list[Entry]) -> int:
    """Count the folders that wrap both an LMS's files and the ones added beside them."""
    depth = 0
    while plain and all(entry.parts[: depth + 1] in wrappers for entry in plain):
        depth += 1
    return depth


def _count_wrappers(entries: list[Entry], lessons: Collection[str]) -> int:
    """Count the folders around the class. A lone student's own folder is not one of them."""
    paths = [entry.parts for entry in entries if not entry.is_folder and not _is_paperwork(entry)]
    unnamed = {*lessons, "Untitled"}
    depth = wrappers = 0
    while len({path[depth] for path in paths}) == 1 and all(len(p) > depth + 1 for p in paths):
        folder = paths[0][depth]
        depth += 1
        work = [path for path in paths if len(path) > depth + 1 or ".ipynb" in path[-1]]
        names = {without_copy_mark(path[depth]) for path in work} - unnamed
        several = len({stem(p[depth]) for p in work if without_copy_mark(p[depth]) in names}) > 1
        one_folder = len(names) == 1 and all(len(path) > depth + 1 for path in paths)
        if several or one_folder or (names and folder in lessons):
            wrappers = depth
    return wrappers


def _is_paperwork(entry: Entry) -> bool:
    return not entry.is_folder and bool(_PAPERWORK.fullmatch(entry.parts[-1]))


def _name_after_place(source: Path, lessons: Collection[str]) -> str:
    """Name a lone ``02-lloyd.ipynb`` after the zip or folder that it came in."""
    source = source.resolve()
    names = [source.name if source.is_dir() else stem(source.name)]
    names += [parent.name for parent in source.parents]
    return next(name for name in names if name not in lessons) or source.name


def _gather(labelled: Iterable[tuple[Label, Entry, Parts]]) -> list[Delivery]:
    deliveries: dict[tuple[str, str], Delivery] = {}
    for label, entry, inside in labelled:
        delivery = deliveries.setdefault(label.student.identity, Delivery(label.student))
        if not entry.is_folder:
            name = "/".join(inside)
            file = File(name, entry.path, entry.problem, label.time, label.upload, label.late)
            delivery.files.append(file)
    # macOS decomposes accents in names. Compose them, unless that would join two students.
    ids = {delivery.student.id for delivery in deliveries.values()}
    for delivery in deliveries.values():
        composed = unicodedata.normalize("NFC", delivery.student.id)
        if composed not in ids:
            ids.add(composed)
            delivery.student = replace(delivery.student, id=composed)
    return sorted(deliveries.values(), key=lambda delivery: delivery.student.id)
