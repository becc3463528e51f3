"""Take a download into ``submitted/``, adding to what earlier downloads brought."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from kmeans_lessons.grading.classroom import Classroom
from kmeans_lessons.grading.intake.attempts import choose
from kmeans_lessons.grading.intake.files import Entry, list_files
from kmeans_lessons.grading.intake.owners import Delivery, sort_by_owner
from kmeans_lessons.grading.intake.submitted import Folder, digest_files, order_of
from kmeans_lessons.grading.students import Student, folder_key
from kmeans_lessons.grading.wording import listing

# This many students who all sent another lesson mean that the instructor named the wrong one.
WRONG_DOWNLOAD = 3


def take_in(room: Classroom, source: Path) -> Iterator[str]:
    """Store each student's latest attempt, and yield lines on what was left out."""
    if room.submitted.parent.is_relative_to(source.resolve()):
        raise ValueError(f"{source} holds the course itself. Name the download or its folder.")
    lessons = [lesson.name for lesson in room.lessons]
    with tempfile.TemporaryDirectory(prefix="kmeans-lessons-") as scratch:
        entries = _not_in_place(list_files(source, Path(scratch)), source, room)
        deliveries, ignored = sort_by_owner(entries, source, room.lesson.name, lessons)
        sent = [delivery for delivery in deliveries if delivery.files]
        if not sent and not source.resolve().is_relative_to(room.submitted):
            raise ValueError(f"There are no submissions in {source}.")
        _refuse_another_lesson(room, sent, source)
        older = _store_all(room, sent)
    room.store.add_empty_handed([d.student for d in deliveries if not d.files])
    if ignored:
        yield f"Left out, as no student's work: {listing(ignored)}."
    if older:
        yield f"Kept a later attempt that an earlier download brought: {listing(older)}."


def _not_in_place(entries: list[Entry], source: Path, room: Classroom) -> list[Entry]:
    """Leave out the files that already lie in ``submitted/STUDENT/ASSIGNMENT/``."""
    place = source.resolve()
    if not place.is_relative_to(room.submitted):
        return entries
    top = place if place.is_dir() else place.parent

    def is_in_place(entry: Entry) -> bool:
        parts = top.relative_to(room.submitted).parts + entry.parts
        return len(parts) > 2 and room.submitted.joinpath(*parts[:2]).is_dir()

    return [entry for entry in entries if not entry.is_folder and not is_in_place(entry)]


def _refuse_another_lesson(room: Classroom, sent: list[Delivery], source: Path) -> None:
    others: list[str] = []
    for delivery in sent:
        choice = choose(delivery.files, room.template, room.all_templates)
        if choice.attempt:
            return
        others += filter(None, [choice.other_lesson])
    if len(others) >= WRONG_DOWNLOAD and len(set(others)) == 1:
        raise ValueError(f"{source} holds {others[0]}, not {room.lesson.name}. Nothing was graded.")


def _store_all(room: Classroom, sent: list[Delivery]) -> list[str]:
    """Store what is new. Return the students whose stored attempt is later than this one."""
    older = []
    for delivery, folder in _assign_folders(room, sent):
        receipt, order = folder.receipt(), order_of(delivery)
        is_repeat = receipt.delivered == digest_files(delivery.files)
        if is_repeat and not (receipt.problem and receipt.stored == folder.digest()):
            continue
        if order and receipt.order and order < receipt.order:
            older.append(delivery.student.id)
            continue
        choice = choose(delivery.files, room.template, room.all_templates)
        if not (is_repeat and choice.problem):
            folder.store(delivery, choice)
    return older


def _assign_folders(room: Classroom, sent: list[Delivery]) -> Iterator[tuple[Delivery, Folder]]:
    """Give each delivery its student's folder. A namesake gets a longer id and a folder apart."""
    holders = {folder.key: folder.receipt().student for folder in room.folders()}
    known = {student.identity: key for key, student in holders.items()}
    keys = {path.name for path in room.submitted.glob("*")}
    in_use = {known[d.student.identity] for d in sent if d.student.identity in known}
    for delivery in sent:
        student = delivery.student
        if student.identity in known:
            key = known[student.identity]
            student = holders[key]
        else:
            key = folder_key(student.id, keys)
            holder = holders.get(key, Student(""))
            if key in in_use or (student.lms and holder.lms):
                student = replace(student, id=f"{student.id} ({student.lms_id or 'another'})")
                key = folder_key(student.id, keys)
            elif holder.lms:
                # A file named after an LMS's student is theirs, sent some other way.
                student = holder
        keys.add(key)
        in_use.add(key)
        yield Delivery(student, delivery.files), Folder(room.submitted / key / room.lesson.name)
