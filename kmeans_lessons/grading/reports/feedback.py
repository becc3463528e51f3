"""One page of feedback for each student. It holds nothing of a hidden test or a mark scheme."""

import re

from kmeans_lessons.grading.gradebook.autograded import copy_nbgrader_files
from kmeans_lessons.grading.gradebook.classroom import Classroom
from kmeans_lessons.grading.gradebook.standings import Mark, Standing
from kmeans_lessons.grading.reports.render import declaration, write_page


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
            maximum=room.assignment.maximum(),
            auto_maximum=room.assignment.maximum(auto_only=True),
            verdict=_verdict,
            hint=_hint,
            explanation=_explanation,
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


def _explanation(mark: Mark) -> tuple[str, str]:
    """Split a check's message into a sentence and its evidence, without what suits a notebook."""
    message = mark.outcome.message.strip() if mark.outcome else ""
    message = re.sub(rf"^✗ ({re.escape(mark.part.name)}: )?|\s*For a hint, run .*$", "", message)
    sentence, _, evidence = message.partition("\n\n")
    return " ".join(sentence.split()) or "A test failed.", evidence


def _hint(mark: Mark) -> str:
    """Give the first hint where a test failed and no mistake was recognised."""
    exercise = declaration(mark.part)
    if exercise and exercise.hints and mark.outcome and not (mark.passed or mark.outcome.mistake):
        return exercise.hints[0]
    return ""
