"""Turn what a worker replied into an outcome, with a message that the learner may see.

A worker that has seen a hidden test could put it in any text it sends. So the message for a hidden
test is made here, from fixed words alone.
"""

import builtins
import re
from contextlib import suppress
from typing import Any

from kmeans_lessons.grading.outcomes import Limits, Outcome, Status
from kmeans_lessons.grading.sandbox.session import memory_breach
from kmeans_lessons.grading.template import Test

Reply = dict[str, Any]

NOT_ATTEMPTED = Outcome(Status.NOT_ATTEMPTED, message="This exercise is not answered yet.")
_NEVER_ENDS = "never-ends"
_RAISED = re.compile(r"Your code raised (\w+)\.")


def stopped(breach: str, hidden: bool = False, mistake: str | None = None) -> Outcome:
    """The outcome for code that passed a limit or crashed."""
    return Outcome(Status.LIMIT, 0.0, mistake, f"Your code {breach}.", hidden)


def judge(test: Test, reply: Reply, hidden: bool, limits: Limits) -> Outcome:
    """The outcome of one part of a test."""
    if reply["result"] == "passed":
        value = reply.get("value")
        is_partial = isinstance(value, float) and 0 <= value < test.points
        if is_partial:
            message = "Your answer earns part of the points."
            return Outcome(Status.FAILED, reply["value"], None, message, hidden)
        return Outcome(Status.PASSED, test.points)
    exception = exception_of(reply)
    if reply["result"] == "error":
        return Outcome(
            Status.ERROR, message=f"The test could not run ({exception}).", hidden=hidden
        )
    if exception == "NotImplementedError" and not hidden:
        return NOT_ATTEMPTED
    if exception == "ModuleNotFoundError":
        message = "The answer imports a module that the grader does not have."
        return Outcome(Status.ERROR, message=message, hidden=hidden)
    if exception == "MemoryError":
        return stopped(memory_breach(limits.memory_mb), hidden)
    mistake = str(reply.get("mistake") or "") or None
    if mistake == _NEVER_ENDS:
        return stopped("ran past the time limit, perhaps in an endless loop", hidden, mistake)
    if not hidden:
        return Outcome(Status.FAILED, 0.0, mistake, message_of(reply))
    message = "Your answer passed the visible check, but failed a hidden test."
    if known := _known_mistakes(test.exercise).get(mistake or ""):
        return Outcome(Status.FAILED, 0.0, mistake, f"{message} {known}", hidden)
    if exception != "AssertionError":
        message += f" Your code raised {exception}."
    return Outcome(Status.FAILED, 0.0, None, message, hidden)


def exception_of(reply: Reply) -> str:
    """The built-in exception behind a failure, also where the checker caught it."""
    caught = _RAISED.fullmatch(str(reply.get("summary")))
    name = caught[1] if caught else str(reply.get("exception"))
    kind = getattr(builtins, name, None)
    return name if isinstance(kind, type) and issubclass(kind, BaseException) else "Exception"


def message_of(reply: Reply) -> str:
    """A reply's own words, as text that can be saved."""
    return str(reply.get("message", "")).encode(errors="replace").decode().replace("\0", "")


def _known_mistakes(exercise: str) -> dict[str, str]:
    from kmeans_lessons.checks import Mistake, diagnosis, find_exercise

    mistakes = [each for each in vars(diagnosis).values() if isinstance(each, Mistake)]
    with suppress(ValueError):
        mistakes += find_exercise(exercise).mistakes
    return {mistake.id: mistake.message for mistake in mistakes}
