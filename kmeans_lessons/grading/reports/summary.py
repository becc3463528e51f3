"""What ``grade`` and ``export`` both end with: fresh pages, and a few lines on the class."""

from collections import Counter
from collections.abc import Iterator

from kmeans_lessons.grading.gradebook.classroom import Classroom
from kmeans_lessons.grading.gradebook.standings import STATUSES, Standing
from kmeans_lessons.grading.reports.feedback import write_feedback
from kmeans_lessons.grading.reports.report import write_report
from kmeans_lessons.grading.wording import counted, listing, printable, short_path


def publish(room: Classroom, standings: list[Standing]) -> list[str]:
    """Write every student's feedback and the class report. Return lines to print."""
    write_feedback(room, standings)
    report = write_report(room, standings)
    lesson = room.lesson.name
    return [
        *map(printable, _describe(standings, lesson)),
        f"Feedback: {short_path(room.feedback / 'STUDENT' / lesson / f'{lesson}.html')}",
        f"Class report: {short_path(report)}",
    ]


def _describe(standings: list[Standing], lesson: str) -> Iterator[str]:
    counts = Counter(standing.status for standing in standings)
    tally = ", ".join(f"{counts[status]} {status}" for status in STATUSES if counts[status])
    yield f"{lesson}, {counted(len(standings), 'student')}: {tally}."
    for standing in standings:
        if standing.reasons:
            yield f"  review: {standing.student.id}: {'; '.join(standing.reasons)}"
    if missing := [s.student.id for s in standings if s.status == "missing"]:
        yield f"  missing: {listing(missing)}"
    if unmarked := sum(len(standing.unmarked) for standing in standings if not standing.reasons):
        yield f"To mark in Formgrader: {counted(unmarked, 'written answer')}."
