"""Grade the folders in ``submitted/`` whose result is missing or out of date."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from nbformat import NotebookNode

from kmeans_lessons.bundled import DATA, PACKAGE
from kmeans_lessons.course.files import list_files, write_atomically
from kmeans_lessons.grading.classroom import Classroom
from kmeans_lessons.grading.gradebook.assignment import update_assignment
from kmeans_lessons.grading.gradebook.autograded import autograded_notebook, copy_nbgrader_files
from kmeans_lessons.grading.gradebook.marks import MarkWriter, is_overwritten
from kmeans_lessons.grading.gradebook.record import Record, Stamp
from kmeans_lessons.grading.intake.attempts import choose
from kmeans_lessons.grading.intake.owners import File
from kmeans_lessons.grading.intake.submitted import Folder
from kmeans_lessons.grading.outcomes import Result
from kmeans_lessons.grading.repair import Rebuilt
from kmeans_lessons.grading.runner import Runner
from kmeans_lessons.grading.students import Student
from kmeans_lessons.grading.wording import counted


@dataclass(frozen=True)
class _Job:
    """A folder to grade. ``can_reuse`` says that only its files have changed since ``old``."""

    folder: Folder
    stamp: Stamp
    old: Record | None
    can_reuse: bool = False


def grade_changed(
    room: Classroom, runner: Runner, force: bool, on_progress: Callable[[int, int], None]
) -> list[str]:
    """Bring every result up to date, saving each as it comes. Return lines to print."""
    folders = room.folders()
    if not folders:
        raise ValueError(f"There are no submissions of {room.lesson.name} in {room.submitted}.")
    lines = update_assignment(room)
    jobs = _find_jobs(room, folders, force)
    writer = MarkWriter(room.store, room.parts)
    for done, (job, record, notebook) in enumerate(_run(room, runner, jobs), start=1):
        path = _autograded_path(room, job.folder)
        write_atomically(path, autograded_notebook(room.blank, notebook, record))
        copy_nbgrader_files(job.folder.path, path.parent)
        writer.write(job.folder.key, record, job.folder.time(), job.old)
        on_progress(done, len(jobs))
    skipped = len(folders) - len(jobs)
    return [*lines, f"Graded {counted(len(jobs), 'submission')}; skipped {skipped} unchanged."]


def grader_fingerprint() -> str:
    """Fingerprint the package's code and data: the checks, and all that they may call."""
    digest = hashlib.sha256()
    for path in [*sorted(PACKAGE.rglob("*.py")), *(DATA / name for name in list_files(DATA))]:
        digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def _find_jobs(room: Classroom, folders: list[Folder], force: bool) -> list[_Job]:
    submissions, grader = room.store.submissions(), grader_fingerprint()
    jobs = []
    for folder in folders:
        stamp = Stamp(folder.digest(), room.template.fingerprint, grader)
        submission = submissions.get(folder.key)
        old = room.store.record(submission) if submission else None
        if old is None:
            jobs.append(_Job(folder, stamp, _stock_record(room, folder) if submission else None))
        elif submission and is_overwritten(old, submission):
            # nbgrader also clears the holds, so the work's doubts count as new.
            jobs.append(_Job(folder, stamp, replace(old, work="")))
        elif force or old.grader_failed:
            jobs.append(_Job(folder, stamp, old))
        elif old.stamp != stamp or not _autograded_path(room, folder).is_file():
            jobs.append(_Job(folder, stamp, old, replace(old.stamp, files=stamp.files) == stamp))
    return jobs


def _autograded_path(room: Classroom, folder: Folder) -> Path:
    return room.autograded / folder.key / room.lesson.name / room.lesson.path.name


def _stock_record(room: Classroom, folder: Folder) -> Record | None:
    """Recover the answers that were marked after stock nbgrader graded this student."""
    path = _autograded_path(room, folder)
    attempt = choose([File(path.name, path)], room.template, list).attempt
    if attempt is None:
        return None
    return Record(Student(folder.key), Stamp("", "", ""), Result({}), "", attempt.rebuilt.answers)


def _run(
    room: Classroom, runner: Runner, jobs: list[_Job]
) -> Iterator[tuple[_Job, Record, NotebookNode | None]]:
    """Yield each job's record. Only a few notebooks are in memory at a time."""
    running: dict[int, tuple[Record, NotebookNode]] = {}
    not_run: list[_Job] = []

    def to_run() -> Iterator[tuple[int, Rebuilt]]:
        for number, job in enumerate(jobs):
            record, rebuilt = _prepare(room, job)
            only_saved_again = job.can_reuse and job.old and job.old.work == record.work
            if rebuilt and not only_saved_again:
                running[number] = record, rebuilt.notebook
                yield number, rebuilt
            else:
                not_run.append(job)

    for number, result in runner.run(to_run()):
        record, notebook = running.pop(number)
        yield jobs[number], replace(record, result=result), notebook
    for job in not_run:
        record, rebuilt = _prepare(room, job)
        if rebuilt and job.old:
            record = replace(record, result=job.old.result)
        yield job, record, rebuilt.notebook if rebuilt else None


def _prepare(room: Classroom, job: _Job) -> tuple[Record, Rebuilt | None]:
    """Read a folder into a record that lacks only the outcomes of its tests."""
    receipt = job.folder.receipt()
    choice = choose(job.folder.files(), room.template, room.all_templates)
    if receipt.stored == job.stamp.files:
        choice = replace(choice, notes=receipt.notes, problem=receipt.problem or choice.problem)
    doubts = (choice.problem,) if choice.problem else ()
    record = Record(
        receipt.student, job.stamp, Result({}, doubts=doubts), notes=choice.notes, late=receipt.late
    )
    if choice.attempt is None:
        return record, None
    rebuilt = choice.attempt.rebuilt
    work = " ".join([rebuilt.fingerprint, *rebuilt.repairs, *rebuilt.doubts])
    return replace(record, work=work, answers=rebuilt.answers), rebuilt
