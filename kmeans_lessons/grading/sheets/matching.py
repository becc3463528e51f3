"""Pair the students who handed in work with the rows of a class list. Doubt pairs nobody."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from kmeans_lessons.grading.sheets.people import Person
from kmeans_lessons.grading.students import Student, fold

Keys = Iterable[str]


@dataclass(frozen=True)
class Match:
    """The position of a row's student, and whether only their names tie them."""

    student: int
    by_name: bool


def match_people(
    people: Sequence[Person], students: Sequence[Student], lesson: str
) -> dict[int, Match]:
    """Pair by the surest sign first. A pair counts if neither side could be anyone else."""
    signs: list[tuple[Callable[[Person], Keys], Callable[[Student], Keys]]] = [
        (lambda p: [f"{p.lms} {p.lms_id}"], lambda s: [f"{s.lms} {s.lms_id}"]),
        (lambda p: [p.label, *p.ids], lambda s: [s.id]),
        (lambda p: map(fold, [p.label, *p.ids]), lambda s: map(fold, _aliases(s, lesson))),
        (lambda p: _spellings(p.name), lambda s: _spellings(s.name or _aliases(s, lesson)[1])),
    ]
    matches: dict[int, Match] = {}
    paired: set[int] = set()
    for sign in signs:
        of_person, of_student = sign
        holders = defaultdict(set)
        for row, person in enumerate(people):
            for key in filter(str.strip, of_person(person)):
                holders[key].add(row)
        claims = defaultdict(list)
        for position, student in enumerate(students):
            rows = {row for key in of_student(student) for row in holders.get(key, ())}
            if sign is not signs[0] and student.lms:
                # Within one LMS, another number means another person, whatever the name.
                rows = {row for row in rows if people[row].lms != student.lms}
            if len(rows) == 1 and position not in paired:
                claims[rows.pop()].append(position)
        for row, claimants in claims.items():
            if len(claimants) == 1 and row not in matches:
                matches[row] = Match(claimants[0], by_name=sign is signs[-1])
                paired.add(claimants[0])
    return matches


def _aliases(student: Student, lesson: str) -> list[str]:
    """Return the id, the id without the lesson's name, and Canvas's number for the student."""
    bare = student.id.replace(lesson, "").strip(" _-")
    return [student.id, bare, *([student.lms_id] if student.lms == "Canvas" else [])]


def _spellings(name: str) -> list[str]:
    """Run a name's words together, starting from each: "Last, First" is "First Last"."""
    words = re.findall(r"[^\W_]+", fold(name))
    return ["".join(words[start:] + words[:start]) for start in range(len(words))]
