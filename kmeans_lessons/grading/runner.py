"""Run many submissions at once, each in a worker of its own."""

import os
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from itertools import islice
from typing import TypeVar

from kmeans_lessons.course.lessons import Lesson
from kmeans_lessons.grading.execution import execute
from kmeans_lessons.grading.outcomes import ConfinementUnavailable, Limits, Outcome, Result, Status
from kmeans_lessons.grading.reading import Unreadable, read_submission
from kmeans_lessons.grading.repair import Rebuilt, rebuild
from kmeans_lessons.grading.sandbox.confine import require_confinement
from kmeans_lessons.grading.sandbox.launchers import ForkLauncher, Launcher, SpawnLauncher
from kmeans_lessons.grading.template import Template

Key = TypeVar("Key")

# A thread that talks to a worker would otherwise wait 5 ms for the interpreter at every exchange.
_SWITCH_INTERVAL = 0.0002


class Runner:
    """A pool of workers, used as a context manager. Enter it early: it warms up by itself.

    Raises ``ConfinementUnavailable`` where ``confined`` cannot be honoured. ``one_learner`` says
    that all the work is one person's, so that a system without ``fork`` may reuse its workers.
    """

    def __init__(
        self,
        limits: Limits | None = None,
        confined: bool = True,
        workers: int | None = None,
        one_learner: bool = False,
    ) -> None:
        if confined:
            require_confinement()
        self._limits = limits or Limits()
        self._confined = confined
        self._workers = workers or _cores()
        self._one_learner = one_learner

    def __enter__(self) -> "Runner":
        self._launcher: Launcher
        if sys.platform == "linux" and hasattr(os, "fork"):
            self._launcher = ForkLauncher(self._limits, self._confined)
        else:
            self._launcher = SpawnLauncher(self._limits, reuse=self._one_learner)
        self._threads = ThreadPoolExecutor(self._workers)
        self._cleanup = ExitStack()
        self._cleanup.callback(sys.setswitchinterval, sys.getswitchinterval())
        self._cleanup.callback(self._threads.shutdown, cancel_futures=True)
        self._cleanup.callback(self._launcher.close)
        sys.setswitchinterval(_SWITCH_INTERVAL)
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def rehearse(self, lesson: Lesson) -> None:
        """Start running the lesson's own answers, so that the libraries they need load early."""
        template = Template(lesson.name, lesson.read())
        with suppress(Unreadable):
            rebuilt = rebuild(template, read_submission(lesson.path.read_bytes()))
            self._threads.submit(self._grade, rebuilt)

    def run(self, submissions: Iterable[tuple[Key, Rebuilt]]) -> Iterator[tuple[Key, Result]]:
        """Yield each submission's result as it finishes.

        Submissions are drawn a few at a time, in the caller's thread, so memory stays steady.
        A fault with one submission becomes a doubt in its result, and never an exception.
        """
        waiting = iter(submissions)
        running: dict[Future[Result], Key] = {}
        while True:
            for key, rebuilt in islice(waiting, 3 * self._workers - len(running)):
                running[self._threads.submit(self._grade, rebuilt)] = key
            if not running:
                return
            future = wait(running, return_when=FIRST_COMPLETED).done.pop()
            yield running.pop(future), future.result()

    def _grade(self, rebuilt: Rebuilt) -> Result:
        names = [test.grade_id for test in rebuilt.template.tests]
        try:
            result = execute(rebuilt.plan, self._launcher)
        except ConfinementUnavailable:
            raise
        except Exception as error:
            failed = Outcome(Status.ERROR, message="The grader failed on this notebook.")
            doubt = f"the grader failed ({type(error).__name__}: {error})"
            result = Result(dict.fromkeys(names, failed), doubts=(doubt,))
        return Result(
            {name: result.outcomes[name] for name in names},
            rebuilt.repairs + result.repairs,
            rebuilt.doubts + result.doubts,
        )


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
