"""One page of feedback for each student. It holds nothing of a hidden test or a mark scheme."""

from kmeans_lessons.grading.classroom import Classroom
from kmeans_lessons.grading.gradebook.autograded import copy_nbgrader_files
from kmeans_lessons.grading.gradebook.standings import Mark, Standing
from kmeans_lessons.grading.pages.render import declaration, write_page


def write_feedback(room: Classroom, standings: list[Standing]) -> None:
    """Write the pages where ``nbgrader release_feedback`` looks for them."""
    name = room.lesson.name
    for standing in standings:
        if not standing.marks:
            continue
        folder = room.feedback / standing.key / name
        write_page(
            folder / f"{name}.html",
            "feedback.html",
            lesson=room.lesson,
            standing=standing,
            maximum=sum(part.points for part in room.parts),
            auto_maximum=sum(part.points for part in room.parts if not part.is_manual),
            verdict=_verdict,
            hint=_hint,
        )
        copy_nbgrader_files(room.autograded / standing.key / name, folder)


def _verdict(mark: Mark) -> tuple[str, str]:
    """Return a style and a few words for one part."""
    if mark.score is None:
        return "waiting", "Not marked yet"
    if mark.score >= mark.part.points and (mark.score or mark.passed):
        return "right", "Full marks" if mark.by_instructor else "Passed"
    if mark.score:
        return "partial", "Partly right"
    if not mark.attempted and not mark.by_instructor:
        return "blank", "Not attempted"
    return "wrong", "Not right yet"


def _hint(mark: Mark) -> str:
    """Give the first hint where a test failed and no mistake was recognised."""
    exercise = declaration(mark.part)
    if exercise and exercise.hints and mark.outcome and not (mark.passed or mark.outcome.mistake):
        return exercise.hints[0]
    return ""
