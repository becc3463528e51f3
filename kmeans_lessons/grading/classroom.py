"""One lesson of one course, opened for grading: its notebooks, its folders and its gradebook."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.coursedir import CourseDirectory
from sqlalchemy.exc import DatabaseError
from traitlets.config import Config

from kmeans_lessons.course.config import course_config
from kmeans_lessons.course.learner_copy import learner_copy
from kmeans_lessons.course.lessons import Lesson, find_lessons
from kmeans_lessons.course.markers import marker_problems
from kmeans_lessons.grading.gradebook.store import Store, open_store
from kmeans_lessons.grading.intake.submitted import Folder, find_folders
from kmeans_lessons.grading.parts import find_parts
from kmeans_lessons.grading.template import Template

LOCK_FILE = "gradebook.db.lock"


class Classroom:
    """Everything that ``grade`` and ``export`` share. Get one from ``open_classroom``."""

    def __init__(self, lesson: Lesson, config: Config, store: Store) -> None:
        places = CourseDirectory(config=config)
        root = Path(places.root)
        self.lesson = lesson
        self.lessons = find_lessons(lesson.path.parent.parent)
        self.store = store
        self.solution = lesson.read()
        self.blank = _blank_copy(lesson, config)
        self.template = Template(lesson.name, self.solution)
        self.parts = find_parts(self.solution)
        self.submitted = (root / places.submitted_directory).resolve()
        self.autograded = root / places.autograded_directory
        self.feedback = root / places.feedback_directory
        self._templates: list[Template] = []

    def all_templates(self) -> list[Template]:
        """Every readable lesson of the course, to name the one that was sent by mistake."""
        for lesson in [] if self._templates else self.lessons:
            with contextlib.suppress(ValueError):
                self._templates.append(Template(lesson.name, lesson.read()))
        return self._templates

    def folders(self) -> list[Folder]:
        return find_folders(self.submitted, self.lesson.name)


def _blank_copy(lesson: Lesson, config: Config) -> NotebookNode:
    """Make the lesson as learners get it, which also checks its markers and points."""
    try:
        return learner_copy(lesson, config)
    except Exception as error:  # nbgrader's steps have no common kind of error.
        reason = "; ".join(marker_problems(lesson)) or error
        raise ValueError(f"{lesson.path} cannot be graded: {reason}") from error


@contextlib.contextmanager
def open_classroom(course: Path, lesson: Lesson) -> Iterator[Classroom]:
    """Open a lesson for one command at a time."""
    config = course_config(course)
    places = CourseDirectory(config=config)
    if places.directory_structure != CourseDirectory().directory_structure:
        raise ValueError("Grading needs nbgrader's usual CourseDirectory.directory_structure.")
    try:
        with _only_one(course), open_store(places.db_url, places.course_id, lesson.name) as store:
            yield Classroom(lesson, config, store)
    except DatabaseError as error:
        raise ValueError(f"The gradebook {places.db_url} cannot be used: {error.orig}.") from error


@contextlib.contextmanager
def _only_one(course: Path) -> Iterator[None]:
    """Hold a lock of SQLite's: it works on every system, and dies with a killed process."""
    path = course / LOCK_FILE
    path.touch()
    with contextlib.closing(sqlite3.connect(path, timeout=1)) as lock:
        try:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise ValueError(
                "Another grade or export is already running on this course. "
                "Wait for it to finish, then run this again."
            ) from None
        yield
