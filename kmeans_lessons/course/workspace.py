"""A learner's work folder: copies of the lessons that no rebuild or upgrade overwrites."""

from pathlib import Path

from .. import bundled
from .files import read_files, write_atomically
from .lessons import SOLUTIONS_FOLDER, choose_lessons
from .work import holds_work, same_text

DEFAULT_FOLDER = "my-lessons"

_REPORTS = {
    "added": "Added {}.",
    "refreshed": "Refreshed {}: a newer version, and you had changed nothing.",
    "kept": "Kept your work in {}.",
}


def copy_lessons(folder: Path) -> list[str]:
    """Add missing lessons and pages, refresh untouched ones and leave all work alone.

    Returns lines that say what was done.
    """
    _check_folder(folder)
    choose_lessons(bundled.NOTEBOOKS)
    done: dict[str, list[str]] = {action: [] for action in _REPORTS}
    for name, fresh in read_files(bundled.NOTEBOOKS).items():
        if action := _update(folder / name, fresh):
            done[action].append(name.stem if name.suffix == ".ipynb" else name.as_posix())
    lines = [_REPORTS[action].format(", ".join(names)) for action, names in done.items() if names]
    return [*lines, f"Your lessons are in {folder.resolve()}."]


def _update(path: Path, fresh: bytes) -> str | None:
    if path.exists() and same_text(path, fresh):
        return None
    if holds_work(path):
        return "kept"
    action = "refreshed" if path.exists() else "added"
    write_atomically(path, fresh)
    return action


def _check_folder(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a folder for your lessons.")
    sources = (bundled.NOTEBOOKS, bundled.NOTEBOOKS.with_name(SOLUTIONS_FOLDER))
    if any(folder.resolve().is_relative_to(source) for source in sources):
        raise ValueError(
            f"{folder} belongs to the course itself. Choose another folder for your work, "
            f"such as {DEFAULT_FOLDER}."
        )
