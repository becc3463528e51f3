"""``kmeans-lessons grade``: take a download in, grade what changed, and write the pages."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from kmeans_lessons.course.lessons import SOLUTIONS_FOLDER, find_lesson
from kmeans_lessons.grading.outcomes import Limits
from kmeans_lessons.grading.runner import Runner
from kmeans_lessons.grading.sheets.people import read_sheet


def grade(
    course: Path,
    lesson: str,
    source: Path | None = None,
    *,
    roster: Path | None = None,
    confined: bool = True,
    jobs: int | None = None,
    force: bool = False,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[str]:
    """Grade ``source`` together with all that is already in ``submitted/``.

    Returns the lines to print. Every submission is saved as it finishes, so running this again
    after an interruption does only the rest.
    """
    found = find_lesson(course / SOLUTIONS_FOLDER, lesson)
    people = [person for person, _ in read_sheet(roster).rows] if roster else None
    if source and not source.exists():
        raise ValueError(f"There is no file or folder {source}.")
    with Runner(limits=Limits(), confined=confined, workers=jobs) as runner:
        # nbgrader takes seconds to import, so the runner loads what the tests need meanwhile.
        with suppress(TypeError, ValueError):  # open_classroom explains a broken lesson.
            runner.rehearse(found)
        from kmeans_lessons.grading.batch import grade_changed
        from kmeans_lessons.grading.classroom import open_classroom
        from kmeans_lessons.grading.gradebook.standings import read_standings
        from kmeans_lessons.grading.intake.download import take_in
        from kmeans_lessons.grading.summary import publish

        with open_classroom(course, found) as room:
            lines = list(take_in(room, source)) if source else []
            if people:
                room.store.set_roster(people)
            lines += grade_changed(room, runner, force, on_progress)
            return lines + publish(room, read_standings(room))
