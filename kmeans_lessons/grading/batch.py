"""Grade the folders in ``submitted/`` whose result is missing or out of date."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from nbformat import NotebookNode

from kmeans_lessons.bundled import DATA, PACKAGE
from kmeans_lessons.course.files import list_files, write_atomically
from kmeans_lessons.grading.classroom import Classroom
from kmeans_lessons.grading.gradebook.assignment import update_assignment
from kmeans_lessons.grading.gradebook.autograded import autograded_notebook, copy_nbgrader_files
from kmeans_lessons.grading.gradebook.marks import MarkWriter
from kmeans_lessons.grading.gradebook.record import Record, Stamp
from kmeans_lessons.grading.intake.attempts import choose
from kmeans_lessons.grading.intake.submitted import Folder
from kmeans_lessons.grading.outcomes import Result
from kmeans_lessons.grading.repair import Rebuilt
from kmeans_lessons.grading.runner import Runner
from kmeans_lessons.grading.wording import counted


@dataclass(frozen=True)
class _Job:
    """A folder to grade. ``reusable`` is its last record, if only the files have changed since."""

    folder: Folder
    stamp: Stamp
    reusable: Record | None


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
    for done, (folder, record, notebook) in enumerate(_run(room, runner, jobs), start=1):
        target = room.autograded / folder.key / room.lesson.name
        data = autograded_notebook(room.blank, notebook, record)
        write_atomically(target / room.lesson.path.name, data)
        copy_nbgrader_files(folder.path, target)
        writer.write(folder.key, record, folder.time())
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
        record = room.store.record(submissions[folder.key]) if folder.key in submissions else None
        if force or record is None or record.grader_failed:
            jobs.append(_Job(folder, stamp, None))
        elif record.stamp != stamp or not _is_on_disk(room, folder):
            same_tests = replace(record.stamp, files=stamp.files) == stamp
            jobs.append(_Job(folder, stamp, record if same_tests else None))
    return jobs


def _is_on_disk(room: Classroom, folder: Folder) -> bool:
    return (room.autograded / folder.key / room.lesson.name / room.lesson.path.name).is_file()


def _run(
    room: Classroom, runner: Runner, jobs: list[_Job]
) -> Iterator[tuple[Folder, Record, NotebookNode | None]]:
    """Yield each job's record. Only a few notebooks are in memory at a time."""
    running: dict[int, tuple[Record, NotebookNode]] = {}
    not_run: list[_Job] = []

    def to_run() -> Iterator[tuple[int, Rebuilt]]:
        for number, job in enumerate(jobs):
            record, rebuilt = _prepare(room, job)
            if rebuilt and not _is_same_work(job, rebuilt):
                running[number] = record, rebuilt.notebook
                yield number, rebuilt
            else:
                not_run.append(job)

    for number, result in runner.run(to_run()):
        record, notebook = running.pop(number)
        yield jobs[number].folder, replace(record, result=result), notebook
    for job in not_run:
        record, rebuilt = _prepare(room, job)
        if rebuilt and job.reusable:
            record = replace(record, result=job.reusable.result)
        yield job.folder, record, rebuilt.notebook if rebuilt else None


def _is_same_work(job: _Job, rebuilt: Rebuilt) -> bool:
    """Whether a file was only saved again, so that its last result still holds."""
    return bool(job.reusable and job.reusable.work == _work(rebuilt))


def _work(rebuilt: Rebuilt) -> str:
    return " ".join([rebuilt.fingerprint, *rebuilt.repairs, *rebuilt.doubts])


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
    return replace(record, work=_work(rebuilt), answers=dict(rebuilt.answers)), rebuilt
