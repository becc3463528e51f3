"""Runaway code costs only its own exercise. Each probe is bounded, in case a guard fails."""

import psutil
import pytest

from kmeans_lessons.grading.sandbox.outcomes import Limits
from kmeans_lessons.grading.sandbox.runner import Runner
from tests.grading.lesson import marks, run, solved, total_that

SPIN = "import time\nend = time.time() + 60\nwhile time.time() < end:\n"
RUNAWAYS = {
    "endless loop": (f"{SPIN}    pass", "time limit"),
    "swallowed interrupts": (
        f"import signal\nsignal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())\n{SPIN}"
        "    try: pass\n    except BaseException: pass",
        "time limit",
    ),
    "sleep": ("import time; time.sleep(60)", "time limit"),
    "print flood": ("for _ in range(10**4):\n    print('x' * 1000)", "printed more"),
    "raw flood": ("import os\nfor _ in range(20):\n    os.write(1, b'x' * 10**6)", "output"),
    "growing memory": ("global kept\nkept = [b'x' * 10**7 for _ in range(40)]", "memory limit"),
    "one huge array": ("np.empty(10**10)", "memory limit"),
    "segmentation fault": ("import ctypes; ctypes.string_at(0)", "crashed"),
    "abort": ("import os; os.abort()", "crashed"),
    "kills itself": ("import os; os.kill(os.getpid(), 9)", "crashed"),
    "clean exit": ("import os; os._exit(0)", "ended Python"),
    "large file": ("open('big', 'wb').write(b'x' * 10**7)", "disk"),
    "many files": ("for n in range(200):\n    open(str(n), 'w').close()", "files"),
    "many threads": (
        "import threading, time\nfor _ in range(40):\n"
        "    threading.Thread(target=time.sleep, args=[30]).start()",
        "threads",
    ),
}


@pytest.mark.parametrize("kind", RUNAWAYS)
def test_a_runaway_function_loses_only_its_exercise(strict_runner, kind):
    code, words = RUNAWAYS[kind]
    result = run(strict_runner, total_that(code))
    assert (marks(result), result.doubts) == ("LPP", ())
    assert words in result.outcomes["total_test"].message


@pytest.mark.parametrize("code", ["exit()", "raise KeyboardInterrupt", "total(values)", "input()"])
def test_other_ways_out_of_a_function_fail_it(strict_runner, code):
    assert marks(run(strict_runner, total_that(code))) == "FPP"


def test_a_runaway_on_the_hidden_input_alone_loses_its_exercise(strict_runner):
    result = run(strict_runner, total_that("import os", "if max(values) > 9: os.abort()"))
    assert marks(result) == "LPP"


def test_a_runaway_value_loses_only_its_exercise(strict_runner):
    result = run(strict_runner, solved(size=f"size = 0\n{SPIN}    size += 1"))
    assert marks(result) == "PLP"


@pytest.mark.parametrize("kind", ["endless loop", "print flood", "abort", "one huge array"])
def test_a_runaway_beside_the_answers_costs_nothing(strict_runner, kind):
    code = RUNAWAYS[kind][0]
    work = solved().add(code, "imports").append("size", code).prepend("spread", code)
    result = run(strict_runner, work)
    assert (marks(result), result.doubts) == ("PPP", ())


def test_a_system_that_cannot_count_written_bytes_still_grades(strict_runner, monkeypatch):
    monkeypatch.setattr(psutil.Process, "io_counters", lambda _: int("rchar"))
    assert marks(run(strict_runner, solved())) == "PPP"


def test_a_worker_that_queues_for_a_processor_is_not_waiting(busy_core):
    spin = "end = time.process_time() + 0.3\nwhile time.process_time() < end: pass"
    work = solved().prepend(
        "size", f"import os, time\nos.sched_setaffinity(0, {busy_core})\n{spin}"
    )
    with Runner(Limits(waiting_seconds=0.3), confined=False) as runner:
        assert marks(run(runner, work)) == "PPP"


def test_many_slow_statements_go_to_review():
    slow = solved().add("import time", "imports")
    for _ in range(40):
        slow.add("time.sleep(0.1)", "data")
    with Runner(Limits(cpu_seconds=0.2, waiting_seconds=0.2), confined=False) as runner:
        assert "too long" in run(runner, slow).doubts[0]


def test_submissions_are_drawn_a_few_at_a_time(runner):
    drawn = []

    def submissions():
        for number in range(10_000):
            drawn.append(number)
            yield number, solved().submission()

    key, result = next(runner.run(submissions()))
    assert key in drawn and marks(result) == "PPP"
    assert len(drawn) < 1000
