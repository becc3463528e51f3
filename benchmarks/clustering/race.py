"""Time several ways of doing one job, in turn, and compare their answers."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median
from typing import Any

OURS = "ours"
FLOAT32 = "faiss"
HEADER = (
    "| work | ours, ms | float64 peers, ms | ratio | target | faiss (float32), ms | results |\n"
    "|---|---|---|---|---|---|---|"
)
ROUNDS = 7
SECONDS_EACH = 5.0
PAUSE = 0.15  # OpenMP and BLAS threads spin for a while, and would slow the next contender.

Contenders = dict[str, Callable[[], Any]]
Verdict = tuple[bool, str]


@dataclass(frozen=True)
class Outcome:
    """One row of the table."""

    title: str
    target: float | None
    seconds: dict[str, float]
    agrees: bool
    note: str

    def __str__(self) -> str:
        ours = self.seconds[OURS]
        peers = {name: time for name, time in self.seconds.items() if name not in (OURS, FLOAT32)}
        ratio = min(peers.values()) / ours
        cells = [
            self.title,
            milliseconds(ours),
            ", ".join(
                f"{name} {milliseconds(peers[name])}" for name in sorted(peers, key=peers.get)
            ),
            f"{ratio:.1f}×",
            f"{self.target:g}×{' MISSED' if ratio < self.target else ''}" if self.target else "",
            milliseconds(self.seconds[FLOAT32]) if FLOAT32 in self.seconds else "",
            self.note if self.agrees else f"DISAGREE: {self.note}",
        ]
        return f"| {' | '.join(cells)} |"


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.{1 if seconds < 0.1 else 0}f}"


def race(
    title: str,
    target: float | None,
    contenders: Contenders,
    judge: Callable[[dict[str, Any]], Verdict],
    calls: int = 1,
) -> Outcome:
    """Take the median of up to seven interleaved rounds, for a job that each does ``calls`` times.

    The first round warms up and is dropped, unless a contender is too slow to have another.
    """
    times: dict[str, list[float]] = {name: [] for name in contenders}
    answers = {}
    for _ in range(1 + ROUNDS):
        for name, job in contenders.items():
            if sum(times[name]) < SECONDS_EACH:
                time.sleep(PAUSE)
                start = time.perf_counter()
                answers[name] = job()
                times[name].append(time.perf_counter() - start)
    seconds = {name: median(taken[1:] or taken) / calls for name, taken in times.items()}
    answers.pop(FLOAT32, None)
    return Outcome(title, target, seconds, *judge(answers))


def same(what: str, tolerance: float) -> Callable[[dict[str, Any]], Verdict]:
    """Judge that every peer's number is within a relative tolerance of ours."""

    def judge(answers: dict[str, float]) -> Verdict:
        worst = max(abs(answer / answers[OURS] - 1) for answer in answers.values())
        return worst <= tolerance, f"{what} within {worst:.0e}"

    return judge


def no_worse(tolerance: float) -> Callable[[dict[str, Any]], Verdict]:
    """Judge that our inertia is at most a little above the best peer's."""

    def judge(answers: dict[str, float]) -> Verdict:
        excess = answers[OURS] / min(v for name, v in answers.items() if name != OURS) - 1
        return excess <= tolerance, f"inertia {excess:+.2%} on the best peer's"

    return judge
