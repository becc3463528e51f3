"""Pair the students who handed in work with the rows of a class list. Doubt pairs nobody."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from kmeans_lessons.grading.intake.roster import Person
from kmeans_lessons.grading.intake.students import Student, fold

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
        (
            lambda p: _spellings(p.name),
            lambda s: [*_spellings(s.name or _aliases(s, lesson)[1]), *_spellings(_name(s))],
        ),
    ]
    matches = _match_teams(people, students)
    paired = {match.student for match in matches.values()}
    # Beside teams, a Moodle number may be a team's, so it counts only together with the name.
    has_teams = bool(matches) or any(len(person.groups) == 1 for person in people)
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
            if has_teams and student.lms == "Moodle":
                rows = {row for row in rows if _letters(people[row].name) == _letters(student.name)}
            if len(rows) == 1 and position not in paired:
                claims[rows.pop()].append(position)
        for row, claimants in claims.items():
            if len(claimants) == 1 and row not in matches:
                matches[row] = Match(claimants[0], by_name=sign is signs[-1])
                paired.add(claimants[0])
    return matches


def _match_teams(people: Sequence[Person], students: Sequence[Student]) -> dict[int, Match]:
    """Give a Moodle team's work to its members. Its folder has the team's name and number."""
    teams = defaultdict(list)
    for position, student in enumerate(students):
        if student.lms == "Moodle":
            teams[_letters(student.name)].append(position)
    matches = {}
    for row, person in enumerate(people):
        names = set(map(_letters, person.groups)) - {"", _letters(person.name)}
        found = [position for name in names for position in teams.get(name, ())]
        if len(found) == 1:
            matches[row] = Match(found[0], by_name=False)
    return matches


def _aliases(student: Student, lesson: str) -> list[str]:
    """Return the id, the id without the lesson's name, and what else the LMS calls the student."""
    bare = student.id.replace(lesson, "").strip(" _-")
    return [student.id, bare, student.lms_id if student.lms == "Canvas" else _login(student)]


def _login(student: Student) -> str:
    """Some Brightspace sites put a login or a student number before the name."""
    first, _, rest = student.name.partition(" ")
    is_login = first.islower() or any(map(str.isdigit, first))
    return first if student.lms == "Brightspace" and is_login and rest else ""


def _name(student: Student) -> str:
    return student.name.removeprefix(_login(student))


def _letters(name: str) -> str:
    """Moodle drops from a folder's name the signs that a disk might refuse."""
    return re.sub(r"[\W_]", "", fold(name))


def _spellings(name: str) -> list[str]:
    """Run a name's words together, starting from each: "Last, First" is "First Last"."""
    words = re.findall(r"[^\W_]+", fold(name))
    return ["".join(words[start:] + words[:start]) for start in range(len(words))]
