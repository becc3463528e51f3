"""Run one submission's plan to an outcome for each test.

A worker runs the statements, then every visible test, then every hidden one, so nothing that it
says about a visible test can hold anything of a hidden one. When it is stopped, a new worker
starts again without the statement or test that stopped it.
"""

from dataclasses import asdict, replace
from typing import Any

from kmeans_lessons.grading import verdicts
from kmeans_lessons.grading.outcomes import Outcome, Result, Status
from kmeans_lessons.grading.plan import Handover, Plan, Program, Step, find_doubts
from kmeans_lessons.grading.sandbox.launchers import Launcher
from kmeans_lessons.grading.sandbox.libraries import LOADERS
from kmeans_lessons.grading.sandbox.session import Killed, Reloaded, Session, Stopped, Tampered
from kmeans_lessons.grading.template import Test

_SPARE_TURNS = 3
_SPARE_STARTS = len(LOADERS) + 5


def execute(plan: Plan, launcher: Launcher) -> Result:
    """Run the plan. Try each answer that fails with all the code above it, then other versions."""
    tests = [entry.test for entry in plan.program if isinstance(entry, Handover)]
    seconds = (len(tests) + _SPARE_TURNS) * (
        launcher.limits.cpu_seconds + launcher.limits.waiting_seconds
    )
    run = _Run(plan.program, plan.untouched, launcher, seconds)
    outcomes, repairs, doubts = run.finish(), [], [*plan.doubts, *run.doubts]
    wrong = (Status.FAILED, Status.NOT_ATTEMPTED)
    if program := plan.in_full([test for test in tests if outcomes[test.grade_id].status in wrong]):
        # What goes wrong in code that no answer seemed to need is not held against the learner.
        again = _Run(program, frozenset(), launcher, run.seconds_left).finish()
        better = {name: new for name, new in again.items() if new.points > outcomes[name].points}
        outcomes |= better
        doubts += find_doubts(program) if better else ()
    for retry in plan.retries:
        name, exercise = retry.test.grade_id, retry.test.exercise
        if outcomes[name].status in (Status.PASSED, Status.ERROR):
            continue
        run = _Run(retry.program, frozenset(), launcher, run.seconds_left)
        outcome = run.finish()[name]
        doubts += run.doubts
        if outcome.points > outcomes[name].points and retry.is_later:
            outcomes[name] = outcome
            repairs.append(f"graded the later version of {exercise}")
        elif outcome.points > outcomes[name].points:
            doubts.append(f"two copies of the cell {exercise} differ, and only the first is right")
    return Result(outcomes, tuple(repairs), tuple(dict.fromkeys(doubts)))


class _Run:
    """The progress of one program, which outlives the workers that run it."""

    def __init__(
        self, program: Program, untouched: frozenset[str], launcher: Launcher, seconds: float
    ) -> None:
        self.seconds_left = seconds
        self.doubts: list[str] = []
        self._program = program
        self._untouched = untouched
        self._launcher = launcher
        self._open = {entry.test: entry for entry in program if isinstance(entry, Handover)}
        self._passed_visible: set[Test] = set()
        self._outcomes: dict[str, Outcome] = {}
        self._failed_steps: dict[int, verdicts.Reply] = {}
        self._stopped_steps: dict[int, str] = {}
        self._current: int | Test | None = None
        self._was_killed = False

    def finish(self) -> dict[str, Outcome]:
        for _ in range(2 * len(self._open) + _SPARE_STARTS):
            if not self._open:
                break
            self._current = None
            try:
                with Session(self._launcher) as session:
                    self._attempt(session)
            except Reloaded:
                pass
            except Stopped as stop:
                self._blame(stop)
            except TimeoutError:
                self._give_up("the notebook as a whole takes too long to run")
            except Tampered:
                self._give_up("the code changes the checker, or something that tests rely on")
        self._give_up("the code was stopped too many times")
        return self._outcomes

    def _attempt(self, session: Session) -> None:
        needed = {number for handover in self._open.values() for number in handover.needs}
        for number, entry in enumerate(self._program):
            if isinstance(entry, Handover) and entry.test in self._open:
                self._current = entry.test
                taking = {"test": entry.test.grade_id, "takes": entry.test.takes}
                self._ask(session, "hand_over", {**taking, "uses": entry.uses}, is_risky=False)
            elif isinstance(entry, Step) and number in needed and number not in self._stopped_steps:
                self._current = number
                reply = self._ask(session, "step", asdict(entry), is_risky=not entry.is_trusted)
                if reply["result"] != "passed":
                    self._failed_steps[number] = reply
        for hidden in (False, True):
            for test in list(self._open):
                if (test in self._passed_visible) == hidden:
                    self._run_test(session, test, hidden)

    def _ask(
        self, session: Session, action: str, arguments: dict[str, Any], is_risky: bool = True
    ) -> verdicts.Reply:
        if self.seconds_left < 0:
            raise TimeoutError
        try:
            return session.ask(action, arguments, is_risky)
        finally:
            self.seconds_left -= session.spent

    def _run_test(self, session: Session, test: Test, hidden: bool) -> None:
        self._current = test
        part = test.hidden if hidden and test.hidden else test.visible
        reply = self._ask(
            session, "test", {"test": test.grade_id, "takes": test.takes, **asdict(part)}
        )
        outcome = verdicts.judge(test, reply, hidden, self._launcher.limits)
        if reply["result"] == "passed" and test.hidden and not hidden:
            self._passed_visible.add(test)
            return
        self._close(test, outcome if reply["result"] == "passed" else self._explain(test, outcome))
        if outcome.status is Status.LIMIT:
            self._current = None
            raise Stopped  # What a runaway answer leaves behind must not count against the next.

    def _blame(self, stop: Stopped) -> None:
        if isinstance(stop, Killed) and not self._was_killed:
            self._was_killed = True
        elif isinstance(self._current, Test):
            hidden = self._current in self._passed_visible
            self._close(self._current, verdicts.stopped(str(stop), hidden))
        elif self._current is not None:
            self._stopped_steps[self._current] = str(stop)

    def _explain(self, test: Test, outcome: Outcome) -> Outcome:
        """Look behind a failure, at the statements that were to produce the answer."""
        if test.exercise in self._untouched and outcome.status is Status.FAILED:
            return verdicts.NOT_ATTEMPTED
        if outcome.status is not Status.FAILED:
            return outcome
        errors = []
        for number in self._open[test].needs:
            step, reply = self._program[number], self._failed_steps.get(number)
            if not isinstance(step, Step) or not (reply or number in self._stopped_steps):
                continue
            exception = verdicts.exception_of(reply) if reply else "stopped"
            if step.is_trusted:
                return Outcome(Status.ERROR, message=f"A cell of the lesson failed ({exception}).")
            if not reply:
                return verdicts.stopped(self._stopped_steps[number])
            if exception in ("MemoryError", "ModuleNotFoundError"):
                return verdicts.judge(test, reply, False, self._launcher.limits)
            errors.append(f"This line of your notebook failed:\n{verdicts.message_of(reply)}")
        return replace(outcome, message="\n\n".join([*errors[:1], outcome.message]))

    def _close(self, test: Test, outcome: Outcome) -> None:
        del self._open[test]
        self._outcomes[test.grade_id] = outcome
        if outcome.status is Status.ERROR:
            self.doubts.append(
                f"{test.grade_id}: {outcome.message[0].lower()}{outcome.message[1:-1]}"
            )

    def _give_up(self, reason: str) -> None:
        if self._open:
            self.doubts.append(reason)
        outcome = Outcome(Status.ERROR, message=f"Not graded: {reason}.", is_settled=True)
        self._outcomes |= {test.grade_id: outcome for test in self._open}
        self._open.clear()
