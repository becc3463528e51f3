"""Choose which of a student's files to grade, by content and by the order the LMS gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from kmeans_lessons.grading.intake.owners import NBGRADER_FILES, File, without_copy_mark
from kmeans_lessons.grading.reading import Unreadable, read_submission
from kmeans_lessons.grading.repair import Rebuilt, identify, rebuild
from kmeans_lessons.grading.template import Template
from kmeans_lessons.grading.wording import listing

# Every file named like a notebook is opened, and this many others.
FEW_FILES = 20
MAX_NAMED = 4

_EXPORTS = (".html", ".htm", ".pdf", ".docx")


@dataclass(frozen=True)
class Attempt:
    """A file that holds the lesson."""

    file: File
    rebuilt: Rebuilt
    fingerprint: str
    is_script: bool


@dataclass(frozen=True)
class Rejected:
    """A file that cannot be graded. A ``damaged`` one may have held the student's best work."""

    file: File
    reason: str
    damaged: bool = False
    other_lesson: str = ""


@dataclass(frozen=True)
class Choice:
    """The attempt to grade, or the ``problem`` that leaves none."""

    attempt: Attempt | None = None
    notes: tuple[str, ...] = ()
    problem: str = ""
    other_lesson: str = ""


def choose(
    files: Sequence[File], template: Template, all_templates: Callable[[], list[Template]]
) -> Choice:
    """Take the latest attempt that holds work. Where "latest" is unknown, take none."""
    files = [file for file in files if file.base_name not in NBGRADER_FILES]
    others = sorted((file for file in files if not _may_hold_work(file)), key=_scripts_first)
    files = [*filter(_may_hold_work, files), *others[:FEW_FILES]]
    opened = [_open(file, template, all_templates) for file in files]
    attempts = [found for found in opened if isinstance(found, Attempt)]
    rejected = [found for found in opened if isinstance(found, Rejected)]
    if not attempts:
        problem = _explain(rejected) or "no notebook was handed in"
        other = next((found.other_lesson for found in rejected if found.other_lesson), "")
        return Choice(problem=problem, other_lesson=other)

    worked = [attempt for attempt in attempts if attempt.rebuilt.attempted]
    elsewhere = [r for r in rejected if r.other_lesson or r.file.name.lower().endswith(_EXPORTS)]
    if elsewhere and not worked:
        return Choice(problem=f"the notebook is blank, and {_explain(elsewhere)}")
    worked = worked or attempts
    damaged = [found for found in rejected if found.damaged]
    rivals = [found.file for found in worked] + [found.file for found in damaged]
    damaged = [found for found in damaged if _is_last(found.file, rivals)]
    if damaged:
        return Choice(problem=f"{_explain(damaged)}, and it may be the latest attempt")
    last = [attempt for attempt in worked if _is_last(attempt.file, rivals)]
    last = [attempt for attempt in last if not attempt.is_script] or last
    if len({attempt.fingerprint for attempt in last}) > 1:
        names = listing([attempt.file.name for attempt in last], MAX_NAMED)
        return Choice(problem=f"{len(last)} attempts differ, and none is known to be last: {names}")

    chosen = last[0]
    notes = [] if chosen.rebuilt.attempted else ["the notebook is blank"]
    if any(_is_after(chosen.file, rival) for rival in rivals):
        notes.append("graded the latest attempt")
    elif len(attempts) > 1:
        notes.append(f"graded {chosen.file.name}, of {len(attempts)} files with this lesson")
    if any(_is_after(file, chosen.file) for file in files):
        notes.append("a later attempt holds no work on this lesson")
    return Choice(chosen, tuple(notes))


def _open(
    file: File, template: Template, all_templates: Callable[[], list[Template]]
) -> Attempt | Rejected:
    if file.path is None:
        return Rejected(file, f"{file.name} {file.problem}", _may_hold_work(file))
    try:
        return _read(file, file.path.read_bytes(), template, all_templates)
    except Unreadable as error:
        return Rejected(file, f"{file.name}: {error}", _may_hold_work(file))
    except Exception as error:  # Whatever one file does, the rest of the class is graded.
        return Rejected(file, f"the grader failed on {file.name} ({error!r})", _may_hold_work(file))


def _read(
    file: File, data: bytes, template: Template, all_templates: Callable[[], list[Template]]
) -> Attempt | Rejected:
    submission = read_submission(data)
    try:
        rebuilt = rebuild(template, submission)
    except Unreadable as error:
        other = identify(submission, all_templates())
        if other and other.name != template.name:
            reason = f"{file.name} is another lesson, {other.name}"
            return Rejected(file, reason, other_lesson=other.name)
        return Rejected(file, f"{file.name}: {error}", damaged=other is not None)
    return Attempt(file, rebuilt, rebuilt.fingerprint, submission.is_script)


def _may_hold_work(file: File) -> bool:
    name = file.base_name.lower()
    is_export = name.endswith(_EXPORTS)
    is_scratch = name.startswith("untitled")
    return (".ipynb" in name or name.endswith(".zip")) and not is_export and not is_scratch


def _scripts_first(file: File) -> tuple[bool, int]:
    return not file.name.endswith((".py", ".json")), file.name.count("/")


def _is_after(file: File, other: File) -> bool:
    if file.time and other.time:
        return file.time > other.time
    # Canvas sends one attempt only, so its numbers order just the copies of one file.
    same_file = without_copy_mark(file.name) == without_copy_mark(other.name)
    return bool(same_file and file.upload and other.upload and file.upload > other.upload)


def _is_last(file: File, rivals: list[File]) -> bool:
    return not any(_is_after(rival, file) for rival in rivals)


def _explain(rejected: list[Rejected]) -> str:
    return listing([found.reason for found in rejected], MAX_NAMED)
