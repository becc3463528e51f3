"""One student's folder in ``submitted/``, which is what gets graded.

    submitted/KEY/LESSON/LESSON.ipynb     the chosen file, byte for byte
                         received/        every file, when none could be chosen
                         .received.json   who sent it, and what the download said
                         .replaced/       whatever a later download pushed aside

A folder that ``nbgrader collect`` or the instructor filled needs none but the notebook.
"""

import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path

from kmeans_lessons.course.files import write_atomically
from kmeans_lessons.grading.intake.attempts import FEW_FILES, Choice
from kmeans_lessons.grading.intake.files import walk
from kmeans_lessons.grading.intake.owners import (
    NBGRADER_FILES,
    TIMESTAMP,
    Delivery,
    File,
    read_timestamp,
)
from kmeans_lessons.grading.students import Student

RECEIPT = ".received.json"
RECEIVED = "received"
REPLACED = ".replaced"


@dataclass(frozen=True)
class Receipt:
    """What is known of a folder beyond its files."""

    student: Student
    delivered: str = ""
    """A digest of the student's files in the last download."""
    stored: str = ""
    """A digest of the folder just after that. The notes hold for as long as it does."""
    order: float | None = None
    late: bool = False
    notes: tuple[str, ...] = ()
    problem: str = ""


@dataclass(frozen=True)
class Folder:
    """``submitted/KEY/LESSON``."""

    path: Path

    @property
    def key(self) -> str:
        return self.path.parent.name

    def receipt(self) -> Receipt:
        try:
            saved = json.loads((self.path / RECEIPT).read_bytes())
            known = {"student": Student(**saved["student"]), "notes": tuple(saved["notes"])}
            return Receipt(**saved | known)
        except (OSError, ValueError, KeyError, TypeError):
            return Receipt(Student(self.key))

    def files(self) -> list[File]:
        return [
            File("/".join(entry.parts), entry.path, entry.problem)
            for entry in walk(self.path)
            if not entry.is_folder and entry.parts[0] not in (RECEIPT, RECEIVED)
        ]

    def digest(self) -> str:
        return digest_files(self.files())

    def time(self) -> datetime | None:
        return read_timestamp(self.path / TIMESTAMP)

    def store(self, delivery: Delivery, choice: Choice) -> None:
        """Put a delivery in place. The receipt comes last, so a killed run does this again."""
        self._push_aside()
        if choice.attempt:
            suffix = ".py" if choice.attempt.is_script else ".ipynb"
            dated = [choice.attempt.file]
            copies = {self.path.name + suffix: choice.attempt.file}
        else:
            dated = delivery.files
            copies = {
                f"{RECEIVED}/{number}-{_plain_name(file)}": file
                for number, file in enumerate(delivery.files[:FEW_FILES], start=1)
            }
        copies |= _collected(delivery)
        for name, file in copies.items():
            if file.path:
                write_atomically(self.path / name, file.path.read_bytes())
        if times := [file.time for file in dated if file.time]:
            write_atomically(self.path / TIMESTAMP, str(max(times)).encode())
        self.path.mkdir(parents=True, exist_ok=True)
        receipt = Receipt(
            delivery.student,
            delivered=digest_files(delivery.files),
            stored=self.digest(),
            order=None if choice.other_lesson else order_of(delivery),
            late=any(file.late for file in dated),
            notes=choice.notes,
            problem=choice.problem,
        )
        write_atomically(self.path / RECEIPT, json.dumps(asdict(receipt), indent=1).encode())

    def _push_aside(self) -> None:
        old = [path for path in self.path.glob("*") if path.name not in (RECEIPT, REPLACED)]
        if old:
            aside = self.path / REPLACED / datetime.now().strftime("%Y-%m-%d-%H%M%S-%f")
            aside.mkdir(parents=True)
            for path in old:
                path.rename(aside / path.name)


def find_folders(submitted: Path, lesson: str) -> list[Folder]:
    """List the students who have a folder for this lesson."""
    students = sorted(submitted.iterdir()) if submitted.is_dir() else []
    return [Folder(student / lesson) for student in students if (student / lesson).is_dir()]


def digest_files(files: Iterable[File]) -> str:
    """Return a digest that changes with any file's name, contents, time or lateness."""
    digest = hashlib.sha256()
    for file in sorted(files, key=lambda file: (file.name, str(file.time), file.upload or 0)):
        digest.update(repr((file.name, file.problem, file.time, file.late)).encode())
        if file.path:
            with file.path.open("rb") as stream:
                digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()


def order_of(delivery: Delivery) -> float | None:
    """Return a number that grows with each of a student's attempts, if the LMS gives one."""
    stamp = _collected(delivery).get(TIMESTAMP)
    times = [file.time for file in delivery.files]
    times += [read_timestamp(stamp.path)] if stamp and stamp.path else []
    seconds = [(time - datetime.min).total_seconds() for time in times if time]
    return max(seconds or [file.upload for file in delivery.files if file.upload], default=None)


def _collected(delivery: Delivery) -> dict[str, File]:
    """Return what ``nbgrader collect`` added. In an LMS's download, the student made such files."""
    by_name = {file.base_name: file for file in delivery.files if not delivery.student.lms}
    return {name: by_name[name] for name in NBGRADER_FILES if name in by_name}


def _plain_name(file: File) -> str:
    return re.sub(r"[^\w.() -]", "_", file.name)[-60:]
