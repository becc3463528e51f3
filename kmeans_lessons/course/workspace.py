"""A learner's work folder: copies of the lessons that no rebuild or upgrade overwrites."""

import os
from datetime import datetime
from itertools import count
from pathlib import Path

from .. import bundled
from .files import read_files, write_atomically
from .lessons import SOLUTIONS_FOLDER, Lesson, choose_lessons, find_lesson, find_lessons
from .work import holds_work, is_another_edition, same_text

DEFAULT_FOLDER = "my-lessons"
BACKUPS_FOLDER = "backups"

_REPORTS = {
    "added": "Added {}.",
    "refreshed": "Refreshed {}: a newer version, and you had changed nothing.",
    "kept": "Kept your work in {}.",
    "outdated": "The course has changed since you began {}. "
    "`kmeans-lessons update` brings in the changes, and keeps your answers.",
}


def copy_lessons(folder: Path) -> list[str]:
    """Add missing lessons and pages, refresh untouched ones and leave all work alone.

    Returns lines that say what was done.
    """
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a folder for your lessons.")
    refuse_course_files(folder)
    choose_lessons(bundled.NOTEBOOKS)
    done: dict[str, list[str]] = {action: [] for action in _REPORTS}
    for name, fresh in read_files(bundled.NOTEBOOKS).items():
        for action in _update(folder / name, fresh):
            done[action].append(name.stem if name.suffix == ".ipynb" else name.as_posix())
    lines = [_REPORTS[action].format(", ".join(names)) for action, names in done.items() if names]
    return [*lines, f"Your lessons are in {folder.resolve()}."]


def _update(path: Path, fresh: bytes) -> list[str]:
    if path.exists() and same_text(path, fresh):
        return []
    if holds_work(path):
        is_outdated = path.suffix == ".ipynb" and is_another_edition(path, fresh)
        return ["kept", "outdated"] if is_outdated else ["kept"]
    action = "refreshed" if path.exists() else "added"
    write_atomically(path, fresh)
    return [action]


def find_work_folder() -> Path | None:
    """The work folder here, or the one that we are in. Loose notebooks here are not in one."""
    if Path(DEFAULT_FOLDER).is_dir():
        return Path(DEFAULT_FOLDER)
    here, names = Path.cwd(), [lesson.name for lesson in find_lessons(bundled.NOTEBOOKS)]
    candidates = [here, *here.parents]
    if not any(here.glob("*.ipynb")):
        candidates += [parent / DEFAULT_FOLDER for parent in here.parents]
    for folder in candidates:
        if any((folder / name).is_dir() for name in names):
            return Path(os.path.relpath(folder))
    return None


def lesson_file(name: str) -> Path:
    """Where the work folder keeps a lesson. Raises ValueError if there is no work folder."""
    if not (folder := find_work_folder()):
        raise ValueError(
            f"{Path.cwd()} is not in a folder of lessons. Go to yours, or name a notebook's file."
        )
    return folder / name / f"{name}.ipynb"


def lesson_called(name: Path) -> Lesson:
    """The blank lesson that is meant by an argument that names no notebook."""
    if len(name.parts) != 1:
        raise ValueError(f"There is no file or folder of a lesson called {name}.")
    return find_lesson(bundled.NOTEBOOKS, name.name)


def replace_work(file: Path, lesson: str, old: bytes, new: bytes) -> Path:
    """Keep a notebook's old contents in a backup, write the new, and return the backup's path.

    Backups stay out of the lesson's folder, which may be handed in whole.
    """
    home = file.parent / os.pardir if file.resolve().parent.name == lesson else file.parent
    folder = Path(os.path.normpath(home), BACKUPS_FOLDER)
    stem = f"{file.stem}-{datetime.now():%Y-%m-%d}"
    backup = next(path for n in count(1) if not (path := folder / f"{stem}-{n}.ipynb").exists())
    write_atomically(backup, old)
    if file.read_bytes() != old:
        raise ValueError(f"{file} was saved just now, so it was left alone. Run this again.")
    write_atomically(file.resolve(), new)
    return backup


def refuse_course_files(path: Path) -> None:
    """Raise ValueError for a path in the course's own blank lessons or solutions."""
    sources = (bundled.NOTEBOOKS, bundled.NOTEBOOKS.with_name(SOLUTIONS_FOLDER))
    if any(path.resolve().is_relative_to(source) for source in sources):
        raise ValueError(
            f"{path} belongs to the course itself. Choose another folder for your work, "
            f"such as {DEFAULT_FOLDER}."
        )
