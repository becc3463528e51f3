"""The learner's ``check`` command: saved notebooks, read and run just as ``grade`` would."""

import os
from collections.abc import Iterator
from pathlib import Path

from kmeans_lessons import bundled
from kmeans_lessons.course.assignment import Assignment, Role
from kmeans_lessons.course.lessons import Lesson, find_lessons
from kmeans_lessons.course.progress import ExerciseProgress, LessonProgress, Progress, State
from kmeans_lessons.course.workspace import DEFAULT_FOLDER
from kmeans_lessons.grading.intake.files import MAX_FILE_BYTES
from kmeans_lessons.grading.sandbox.outcomes import ConfinementUnavailable, Result, Status
from kmeans_lessons.grading.sandbox.runner import Runner
from kmeans_lessons.grading.submission.answers import Submission
from kmeans_lessons.grading.submission.matching import identify
from kmeans_lessons.grading.submission.reading import Unreadable, read_notebook

_STATES = {Status.PASSED: State.PASSED, Status.NOT_ATTEMPTED: State.TO_DO}


def check_work(path: Path | None = None, course: Path = bundled.NOTEBOOKS) -> Progress:
    """Run the visible checks of a notebook, a lesson's folder or a whole work folder.

    ``course`` holds the blank lessons, from which the checks are taken.
    """
    if path is None:
        path = Path(DEFAULT_FOLDER) if Path(DEFAULT_FOLDER).is_dir() else Path()
    files = _notebook_files(path)
    lessons = {Assignment.read(lesson): lesson for lesson in find_lessons(course)}
    work, rows = _read(files, lessons)
    begun = {file: submission for file, submission in work.items() if submission.attempted}
    try:
        results = _run(begun, confined=True)
    except ConfinementUnavailable:  # It is the learner's own code, on their own machine.
        results = _run(begun, confined=False)
    rows += [
        _row(lessons[each.assignment], file, each, results.get(file)) for file, each in work.items()
    ]
    if not rows:
        raise ValueError(f"Found no lesson of this course in {os.path.commonpath(files) or '.'}.")
    return Progress(tuple(sorted(rows, key=lambda row: (row.name, row.path))))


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


def _run(work: dict[Path, Submission], confined: bool) -> dict[Path, Result]:
    if not work:
        return {}
    with Runner(confined=confined, one_learner=True) as runner:
        for assignment in {submission.assignment for submission in work.values()}:
            runner.preload(assignment)
        return dict(runner.run(work.items()))


def _read(
    files: list[Path], lessons: dict[Assignment, Lesson]
) -> tuple[dict[Path, Submission], list[LessonProgress]]:
    """Each lesson's notebooks, and a row for each that should be a lesson and cannot be read.

    A learner's other notebooks are passed over, and so is a blank copy beside one with work in it.
    """
    work, unread = {}, []
    for file in files:
        try:
            with file.open("rb") as stream:
                notebook = read_notebook(stream.read(MAX_FILE_BYTES + 1))
            if not (assignment := identify(notebook, lessons)):
                raise Unreadable("the file is not a lesson of this course")
            work[file] = Submission(assignment, notebook)
        except (Unreadable, OSError) as error:
            named = [each for each in lessons.values() if file.name.startswith(each.name)]
            if named or len(files) == 1:
                name, title = (named[0].name, named[0].title) if named else (file.name, "")
                unread.append(LessonProgress(name, title, file, problems=(str(error),)))
    begun = {submission.assignment for submission in work.values() if submission.attempted}
    return {
        f: each for f, each in work.items() if each.attempted or each.assignment not in begun
    }, unread


def _row(
    lesson: Lesson, file: Path, submission: Submission, result: Result | None
) -> LessonProgress:
    written = [cell.grade_id for cell in submission.assignment.having(Role.WRITTEN)]
    return LessonProgress(
        lesson.name,
        lesson.title,
        file,
        exercises=tuple(_exercises(submission, result)),
        unwritten=sum(not submission.answers[name].attempted for name in written),
        repairs=(result or submission).repairs,
        problems=(result or submission).doubts,
    )


def _exercises(submission: Submission, result: Result | None) -> Iterator[ExerciseProgress]:
    for test in submission.assignment.tests:
        if result is None:
            yield ExerciseProgress(test.name, State.TO_DO)
        else:
            outcome = result.outcomes[test.grade_id]
            state = _STATES.get(outcome.status, State.WRONG)
            yield ExerciseProgress(test.name, state, outcome.message)
