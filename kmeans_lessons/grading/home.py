"""The learner's ``check`` command: saved notebooks, read and run just as ``grade`` would."""

import os
from collections.abc import Iterator
from pathlib import Path

from kmeans_lessons import bundled
from kmeans_lessons.course.lessons import Lesson, find_lessons
from kmeans_lessons.course.progress import ExerciseProgress, LessonProgress, Progress, State
from kmeans_lessons.course.workspace import DEFAULT_FOLDER
from kmeans_lessons.grading.outcomes import ConfinementUnavailable, Result, Status
from kmeans_lessons.grading.reading import MAX_FILE_BYTES, Unreadable, read_submission
from kmeans_lessons.grading.repair import Rebuilt, identify, rebuild
from kmeans_lessons.grading.runner import Runner
from kmeans_lessons.grading.template import Role, Template

_STATES = {Status.PASSED: State.PASSED, Status.NOT_ATTEMPTED: State.TO_DO}


def check_work(path: Path | None = None, course: Path = bundled.NOTEBOOKS) -> Progress:
    """Run the visible checks of a notebook, a lesson's folder or a whole work folder.

    ``course`` holds the blank lessons, from which the checks are taken.
    """
    if path is None:
        path = Path(DEFAULT_FOLDER) if Path(DEFAULT_FOLDER).is_dir() else Path()
    files = _notebook_files(path)
    try:
        return _check(files, course, confined=True)
    except ConfinementUnavailable:  # It is the learner's own code, on their own machine.
        return _check(files, course, confined=False)


def _notebook_files(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise ValueError(f"There is no file or folder called {path}.")
    found = [*path.glob("*.ipynb"), *path.glob("*/*.ipynb")]
    if files := sorted(f for f in found if f.is_file() and f.parent.name != ".ipynb_checkpoints"):
        return files
    raise ValueError(
        f"There are no notebooks in {path.resolve()}. Name the folder that holds your lessons, "
        "or run `kmeans-lessons start` to make it."
    )


def _check(files: list[Path], course: Path, confined: bool) -> Progress:
    with Runner(confined=confined, one_learner=True) as runner:
        lessons = {Template(each.name, each.read()): each for each in find_lessons(course)}
        work, unread = _read(files, lessons)
        results = dict(runner.run((file, each) for file, each in work.items() if each.attempted))
    rows = unread + [
        _row(lessons[rebuilt.template], file, rebuilt, results.get(file))
        for file, rebuilt in work.items()
    ]
    if not rows:
        raise ValueError(f"Found no lesson of this course in {os.path.commonpath(files) or '.'}.")
    return Progress(tuple(sorted(rows, key=lambda row: (row.name, row.path))))


def _read(
    files: list[Path], lessons: dict[Template, Lesson]
) -> tuple[dict[Path, Rebuilt], list[LessonProgress]]:
    """Each lesson's notebooks, and a row for each that should be a lesson and cannot be read.

    A learner's other notebooks are passed over, and so is a blank copy beside one with work in it.
    """
    work, unread = {}, []
    for file in files:
        try:
            with file.open("rb") as stream:
                submission = read_submission(stream.read(MAX_FILE_BYTES + 1))
            if not (template := identify(submission, lessons)):
                raise Unreadable("the file is not a lesson of this course")
            work[file] = rebuild(template, submission)
        except (Unreadable, OSError) as error:
            named = [each for each in lessons.values() if file.name.startswith(each.name)]
            if named or len(files) == 1:
                name, title = (named[0].name, named[0].title) if named else (file.name, "")
                unread.append(LessonProgress(name, title, file, problems=(str(error),)))
    begun = {rebuilt.template for rebuilt in work.values() if rebuilt.attempted}
    return {
        f: each for f, each in work.items() if each.attempted or each.template not in begun
    }, unread


def _row(lesson: Lesson, file: Path, rebuilt: Rebuilt, result: Result | None) -> LessonProgress:
    written = [str(slot.grade_id) for slot in rebuilt.template.slots if slot.role is Role.WRITTEN]
    return LessonProgress(
        lesson.name,
        lesson.title,
        file,
        exercises=tuple(_exercises(rebuilt, result)),
        unwritten=sum(not rebuilt.answers[name].attempted for name in written),
        repairs=(result or rebuilt).repairs,
        problems=(result or rebuilt).doubts,
    )


def _exercises(rebuilt: Rebuilt, result: Result | None) -> Iterator[ExerciseProgress]:
    for test in rebuilt.template.tests:
        if result is None:
            yield ExerciseProgress(test.exercise, State.TO_DO)
        else:
            outcome = result.outcomes[test.grade_id]
            state = _STATES.get(outcome.status, State.WRONG)
            yield ExerciseProgress(test.exercise, state, outcome.message)
