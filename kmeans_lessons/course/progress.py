"""A learner's progress through the lessons, and the table that shows it."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from pathlib import Path


class State(Enum):
    """Where an exercise stands. Each value is its mark in the table."""

    PASSED = "✓"
    WRONG = "✗"
    TO_DO = "○"


_WORDS = {State.PASSED: "passed", State.WRONG: "not right yet", State.TO_DO: "not attempted"}


@dataclass(frozen=True)
class ExerciseProgress:
    """One exercise, with what its check said."""

    name: str
    state: State
    message: str = ""


@dataclass(frozen=True)
class LessonProgress:
    """One saved notebook.

    ``problems`` would keep it from being graded; ``repairs`` would not. ``damage`` keeps it from
    working in Jupyter. ``argument`` names it to ``restore`` and ``update``.
    """

    name: str
    title: str
    path: Path
    exercises: tuple[ExerciseProgress, ...] = ()
    unwritten: int = 0
    repairs: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()
    damage: tuple[str, ...] = ()
    is_changed: bool = False
    is_outdated: bool = False
    argument: str = ""

    def having(self, state: State) -> list[ExerciseProgress]:
        """The exercises in this state."""
        return [exercise for exercise in self.exercises if exercise.state is state]

    @property
    def all_passed(self) -> bool:
        is_sound = not self.problems and not self.damage
        return is_sound and len(self.having(State.PASSED)) == len(self.exercises)


@dataclass(frozen=True)
class Progress:
    """Every notebook that was checked. ``str`` gives the table and what to do next."""

    lessons: tuple[LessonProgress, ...]
    missing: tuple[str, ...] = ()
    """The lessons that the work folder should have, and lacks."""
    is_whole_course: bool = False

    @property
    def all_passed(self) -> bool:
        """Whether every check passed. Written answers have no check."""
        return not self.missing and all(lesson.all_passed for lesson in self.lessons)

    def __str__(self) -> str:
        table = _exercise_table(self.lessons[0]) if len(self.lessons) == 1 else self._lesson_table()
        blocks = ["\n".join(table), "\n".join(self._notes()), self._total(), self._next_step()]
        return "\n\n".join(filter(None, blocks))

    def _label(self, lesson: LessonProgress) -> str:
        """The lesson's name, or its file's where there are several copies."""
        is_only = sum(other.name == lesson.name for other in self.lessons) == 1
        return lesson.name if is_only else f"{lesson.name} ({lesson.path.name})"

    def _lesson_table(self) -> Iterator[str]:
        label_width = max(len(self._label(lesson)) for lesson in self.lessons)
        marks_width = 2 * max(len(lesson.exercises) for lesson in self.lessons)
        for lesson in self.lessons:
            marks = " ".join(exercise.state.value for exercise in lesson.exercises)
            count = f"{len(lesson.having(State.PASSED))}/{len(lesson.exercises)}" if marks else ""
            label = self._label(lesson)
            yield f"{label:<{label_width}}  {marks:<{marks_width}} {count:>5}  {_standing(lesson)}"
        yield "\n" + "   ".join(f"{state.value} {words}" for state, words in _WORDS.items())

    def _notes(self) -> Iterator[str]:
        for lesson in self.lessons:
            for problem in lesson.problems:
                yield f"{lesson.path} cannot be graded as it is: {problem}."
            if lesson.damage:
                yield f"{lesson.path} is damaged: {'; '.join(lesson.damage)}."
            elif lesson.repairs:
                yield f"To read {lesson.path}, the check {'; '.join(lesson.repairs)}."
            if lesson.is_outdated:
                yield (
                    f"{lesson.name} has changed since you began it. `kmeans-lessons update "
                    f"{lesson.argument}` brings in the changes, and keeps your answers."
                )
        if self.missing:
            yield f"Not in your folder: {', '.join(self.missing)}."

    def _total(self) -> str:
        passed = sum(len(lesson.having(State.PASSED)) for lesson in self.lessons)
        total = sum(len(lesson.exercises) for lesson in self.lessons)
        return f"{passed} of {total} exercises pass, in the files as last saved." if total else ""

    def _next_step(self) -> str:
        """Mend what is broken first, then finish what is begun, then start something new."""
        for lesson in self.lessons:
            if lesson.problems:
                return f"Next: see to {lesson.path}, as noted above."
            if lesson.damage:
                return (
                    f"Next: mend {lesson.path}. `kmeans-lessons restore {lesson.argument}` puts "
                    "back the lesson's cells, and keeps your answers and your own cells."
                )
            if wrong := lesson.having(State.WRONG):
                message = textwrap.indent(wrong[0].message, "    ")
                return f"Next: fix {wrong[0].name} in {lesson.path}.\n\n{message}"
        for lesson in sorted(self.lessons, key=lambda each: not each.having(State.PASSED)):
            if to_do := lesson.having(State.TO_DO):
                return f"Next: answer {to_do[0].name} in {lesson.path}."
        for lesson in self.lessons:
            if lesson.unwritten:
                return f"Next: write the answer in words in {lesson.path}."
        if self.missing:
            return f"Next: get a blank copy with `kmeans-lessons restore {self.missing[0]}`."
        if changed := [self._label(lesson) for lesson in self.lessons if lesson.is_changed]:
            return (
                f"Every exercise is done. You changed the lesson's own code in {', '.join(changed)}"
                ", which this does not test. Run → Run All Cells shows whether it still works."
            )
        names = ", ".join(dict.fromkeys(lesson.name for lesson in self.lessons))
        return "All done." if self.is_whole_course else f"All done in {names}."


def _exercise_table(lesson: LessonProgress) -> Iterator[str]:
    yield lesson.title or lesson.name
    width = max((len(exercise.name) for exercise in lesson.exercises), default=0)
    for exercise in lesson.exercises:
        yield f"  {exercise.state.value} {exercise.name:<{width}}  {_WORDS[exercise.state]}"


def _standing(lesson: LessonProgress) -> str:
    if lesson.problems or lesson.damage:
        return "see the note below"
    if wrong := lesson.having(State.WRONG):
        return "fix " + ", ".join(exercise.name for exercise in wrong)
    if not lesson.all_passed:
        return "under way" if lesson.having(State.PASSED) else "not started"
    return "written answer to do" if lesson.unwritten else "done"
