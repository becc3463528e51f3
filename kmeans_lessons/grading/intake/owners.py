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
from kmeans_lessons.grading.students import Identity, Student

TIMESTAMP = "timestamp.txt"
NBGRADER_FILES = (TIMESTAMP, "submission_secret.txt")

_SUFFIXES = re.compile(r"(?<=.)(\.ipynb)?\.[A-Za-z][A-Za-z0-9]{0,4}$", re.IGNORECASE)
_COPY_MARK = re.compile(r"( ?\(\d+\)|-\d{1,2}|[- ]+copy ?\d*)+$", re.IGNORECASE)
_VERSION_WORDS = re.compile(
    r"(?<![a-z])(attempt|copy|draft|final|first|latest|lesson|my|new|notebook|old|second|try"
    r"|untitled|v|version|work)(?![a-z])"
)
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

    @property
    def base_name(self) -> str:
        return self.name.rpartition("/")[2]


@dataclass
class Delivery:
    """Everything that one student handed in."""

    student: Student
    files: list[File] = field(default_factory=list)


Labelled = tuple[Label, Entry, Parts]
"""An entry with its owner, and its path inside their work."""


def sort_by_owner(
    entries: list[Entry], source: Path, lesson: str, lessons: Collection[str]
) -> tuple[list[Delivery], list[str]]:
    """Return each student's delivery for ``lesson``, and the names of files that are nobody's."""
    entries = _without_other_lessons(entries, source, lesson, lessons)
    canvas = _canvas_labels(entries)
    labelled, plain = _read_lms_names(entries, canvas)
    around = {entry.parts[:depth] for _, entry, _ in labelled for depth in range(len(entry.parts))}
    ignored = [entry for entry in plain if entry.parts[:-1] in around and _is_paperwork(entry)]
    plain = [entry for entry in plain if entry.parts not in around and entry not in ignored]
    depth = _shared_depth(around, plain) if labelled else _count_wrappers(plain, lessons)
    for entry in plain:
        inside = entry.parts[depth:]
        if len(inside) <= 1 and _is_paperwork(entry):
            ignored.append(entry)
        elif inside:
            labelled.append((_read_plain_name(inside, entry, canvas), entry, inside[1:] or inside))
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


def _canvas_labels(entries: list[Entry]) -> dict[str, Label]:
    """Read the names that have Canvas's form, unless they are only a class's way of naming files.

    As Canvas's, ``lab_2_1001_ann.ipynb`` and ``lab_2_1002_bob.ipynb`` would be one student's. So
    where there is just one such student, their notebooks must be numbered copies of one file.
    """
    labels = {part: label for e in entries for part in e.parts if (label := read_canvas(part))}
    files = [each.file for each in labels.values() if ".ipynb" in each.file.lower()]
    are_copies = len(set(files)) == len(files) and len(set(map(without_copy_mark, files))) <= 1
    students = {label.student.identity for label in labels.values()}
    return labels if len(students) > 1 or are_copies else {}


def _read_lms_names(
    entries: list[Entry], canvas: dict[str, Label]
) -> tuple[list[Labelled], list[Entry]]:
    """Part the files that an LMS named from the rest.

    Inside what may be one student's own folder, a name that looks like an LMS's proves nothing.
    So it counts at the top, in a folder that names several students, or if every file has one.
    """
    reader = NameReader(entries)
    found: dict[Parts, Label] = {}
    for entry in entries:
        for depth, part in enumerate(entry.parts, start=1):
            is_file = part.lower().endswith(".zip") or (
                depth == len(entry.parts) and not entry.is_folder
            )
            if label := reader.read(part) or (is_file and canvas.get(part)):
                found[entry.parts[:depth]] = label
    students = defaultdict(set)
    for parts, label in found.items():
        students[parts[:-1]].add(label.student.identity)
    work = [entry for entry in entries if not entry.is_folder and not _is_paperwork(entry)]
    # Canvas's form is so plain that only a long user number makes it likely on its own.
    likely = {
        parts
        for parts, label in found.items()
        if label.student.lms != "Canvas" or (len(students) == 1 and len(label.student.lms_id) > 2)
    }
    all_named = all(any(e.parts[: n + 1] in likely for n in range(len(e.parts))) for e in work)

    labelled, plain = [], []
    for entry in entries:
        for depth in range(len(entry.parts)):
            folder, place = entry.parts[:depth], entry.parts[: depth + 1]
            named = found.get(place)
            if named and (
                not folder or len(students[folder]) > 1 or (all_named and place in likely)
            ):
                inside = tuple(filter(None, (named.file, *entry.parts[depth + 1 :])))
                kept = Entry(entry.parts) if is_receipt(entry.parts[depth]) else entry
                labelled.append((named, kept, inside))
                break
        else:
            plain.append(entry)
    return labelled, plain


def _read_plain_name(inside: Parts, entry: Entry, canvas: dict[str, Label]) -> Label:
    """A folder or a file at the top of the class is a student."""
    name = inside[0]
    if name.lower().endswith(".zip") or (len(inside) == 1 and not entry.is_folder):
        return canvas.get(name) or Label(Student(stem(name)))
    return Label(Student(name))


def _shared_depth(wrappers: set[Parts], plain: list[Entry]) -> int:
    """Count the folders that wrap both an LMS's files and the ones added beside them."""
    depth = 0
    while plain and all(entry.parts[: depth + 1] in wrappers for entry in plain):
        depth += 1
    return depth


def _count_wrappers(entries: list[Entry], lessons: Collection[str]) -> int:
    """Count the folders around the class. A lone student's own folder is not one of them."""
    paths = [entry.parts for entry in entries if not entry.is_folder and not _is_paperwork(entry)]
    depth = wrappers = 0
    while len({path[depth] for path in paths}) == 1 and all(len(p) > depth + 1 for p in paths):
        folder = paths[0][depth]
        depth += 1
        work = [path[depth] for path in paths if len(path) > depth + 1 or ".ipynb" in path[-1]]
        names = {stem(name) for name in work if not _names_nobody(name, lessons)}
        only_folders = all(len(path) > depth + 1 for path in paths)
        if len(names) > 1 or (names and (only_folders or folder in lessons)):
            wrappers = depth
    return wrappers


def _names_nobody(name: str, lessons: Collection[str]) -> bool:
    """Whether a name is one that a student gives a version of their work, such as "draft 2"."""
    rest = name = stem(name).lower()
    for lesson in lessons:
        rest = rest.replace(lesson, " ")
    rest = _VERSION_WORDS.sub(" ", rest)
    return rest != name and not re.search(r"[^\W\d_]{2}|\d{3}", rest)


def _is_paperwork(entry: Entry) -> bool:
    return not entry.is_folder and bool(_PAPERWORK.fullmatch(entry.parts[-1]))


def _name_after_place(source: Path, lessons: Collection[str]) -> str:
    """Name a lone ``02-lloyd.ipynb`` after the zip or folder that it came in."""
    source = source.resolve()
    names = [source.name if source.is_dir() else stem(source.name)]
    names += [parent.name for parent in source.parents]
    return next(name for name in names if name not in lessons) or source.name


def _gather(labelled: Iterable[Labelled]) -> list[Delivery]:
    deliveries: dict[Identity, Delivery] = {}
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
