"""The learner's ``restore`` and ``update`` commands: the lesson's cells, around their own work."""

import textwrap
from collections.abc import Iterator
from pathlib import Path

import nbformat

from kmeans_lessons import bundled
from kmeans_lessons.course import workspace
from kmeans_lessons.course.assignment import Assignment
from kmeans_lessons.course.files import write_atomically
from kmeans_lessons.course.lessons import find_lessons
from kmeans_lessons.course.work import Edition, is_another_edition
from kmeans_lessons.grading.submission.damage import name_cells
from kmeans_lessons.grading.submission.matching import identify
from kmeans_lessons.grading.submission.reading import Unreadable, read_json, read_notebook
from kmeans_lessons.grading.submission.restoring import Restoration

_RELOAD = (
    "If {} open in JupyterLab, choose File → Reload Notebook from Disk there now. "
    "If it says that the file has changed, reload; do not overwrite."
)


def restore(target: Path) -> Iterator[str]:
    """Put back every cell of a lesson, given by its name or its file; yield lines to print."""
    file = _notebook_file(target)
    if not file.exists():
        write_atomically(file, (bundled.NOTEBOOKS / file.stem / file.name).read_bytes())
        yield f"There was no {file}, so a blank copy is there now."
    elif lines := _rewrite(file, keep_edits=False):
        yield from [*lines, _RELOAD.format("it is")]
    else:
        yield f"{file} has all the lesson's cells, as they were given. Nothing was changed."


def update(target: Path | None = None) -> Iterator[str]:
    """Move a lesson, or all in the work folder, to the present edition; yield lines to print."""
    if target:
        files = [_notebook_file(target)]
    else:
        files = [
            file
            for lesson in find_lessons(bundled.NOTEBOOKS)
            if (file := workspace.lesson_file(lesson.name)).is_file()
            and is_another_edition(file, lesson.path.read_bytes())
        ]
    changed = 0
    for file in files:
        lines = _rewrite(file, keep_edits=True)
        changed += bool(lines)
        yield from lines
    yield _RELOAD.format("one is" if changed > 1 else "it is") if changed else "Nothing to update."


def _notebook_file(target: Path) -> Path:
    """The file itself, the notebook in a lesson's folder, or a lesson's in the work folder."""
    file = target / f"{target.resolve().name}.ipynb" if target.is_dir() else target
    if not file.is_file():
        file = workspace.lesson_file(workspace.lesson_called(target).name)
    return file


def _rewrite(file: Path, keep_edits: bool) -> list[str]:
    """Restore a notebook, and say what was done. If nothing needs doing, say nothing."""
    workspace.refuse_course_files(file)
    data = file.read_bytes()
    try:
        saved, assignment = read_json(data), _lesson_of(file, data)
    except Unreadable as error:
        raise ValueError(f"{file} cannot be restored: {error}. {_way_out(file)}") from None
    is_newer = Edition.of(saved).differs_from(Edition.of(assignment.released))
    result = Restoration(assignment, saved, keep_edits)
    if not result.is_needed:
        return []
    text = nbformat.writes(nbformat.from_dict(result.notebook))
    backup = workspace.replace_work(
        file, assignment.name, data, f"{text}\n".encode(errors="backslashreplace")
    )

    done = "is now the present edition" if is_newer else "has the lesson's cells again"
    lines = [f"{file} {done}. Your answers and your own cells are kept."]
    if result.added:
        lines.append(f"  {'Added' if is_newer else 'Put back'}: {name_cells(result.added)}.")
    for cell, code in result.reset.items():
        ending = ", which had:" if code else "."
        lines.append(f"  Replaced your version of {name_cells([cell])}{ending}")
        lines += textwrap.indent(code, " " * 6).splitlines()
    return [*lines, f"  The old file is {backup}."]


def _lesson_of(file: Path, data: bytes) -> Assignment:
    """By its contents or, if too little of them is left, by its name."""
    lessons = [Assignment.read(lesson) for lesson in find_lessons(bundled.NOTEBOOKS)]
    named = next((each for each in lessons if each.name == file.stem), None)
    if found := identify(read_notebook(data), lessons) or named:
        return found
    raise Unreadable("the file is not a lesson of this course")


def _way_out(file: Path) -> str:
    checkpoint = file.parent / ".ipynb_checkpoints" / f"{file.stem}-checkpoint.ipynb"
    if checkpoint.is_file():
        return f"JupyterLab has an earlier copy, {checkpoint}. Rename yours, and copy that here."
    return "For a blank copy, rename yours and run `kmeans-lessons restore` with the lesson's name."
