"""What confined code is denied. Every target is a file, socket or process that the test made."""

import os
import socket
import subprocess
import sys
import time

import psutil
import pytest

from kmeans_lessons import bundled
from kmeans_lessons.grading.sandbox.confine import readable_paths
from kmeans_lessons.grading.sandbox.outcomes import ConfinementUnavailable, Limits
from kmeans_lessons.grading.sandbox.runner import Runner
from tests.grading.lesson import WRONG_SPREAD, marks, run, solved, total_that


def assert_denied(runner, probe):
    result = run(runner, total_that("import os, socket, subprocess", probe))
    assert marks(result) == "FPP"
    assert "PermissionError" in result.outcomes["total_test"].message


@pytest.mark.parametrize(
    "probe",
    [
        "open(FILE).read()",
        "os.listdir(os.path.dirname(FILE))",
        "open(FILE, 'a')",
        "open(FILE + '.new', 'w')",
        "os.open(FILE, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate(FILE, 0)",
        "os.remove(FILE)",
        "os.rename(FILE, FILE + '.moved')",
        "os.chmod(FILE, 0o777)",
        "os.utime(FILE, (0, 0))",
        "os.link(FILE, 'mine')",
        "os.symlink(FILE, 'mine'); open('mine').read()",
        "os.listdir('..')",
    ],
)
def test_files_outside_the_scratch_folder_are_out_of_reach(runner, tmp_path, probe):
    file = tmp_path / "gradebook.db"
    file.write_text("marks")
    before = file.stat()
    assert_denied(runner, probe.replace("FILE", repr(str(file))))
    assert (list(tmp_path.iterdir()), file.stat()) == ([file], before)


def test_only_the_package_and_its_data_are_readable_in_a_checkout():
    checkout = bundled.PACKAGE.parent
    if not (checkout / "solutions").is_dir():
        pytest.skip("the package is not installed from a checkout")
    for private in (checkout / "solutions", checkout / "gradebook.db", checkout / ".git"):
        assert not any(private.is_relative_to(path) for path in readable_paths())


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
@pytest.mark.parametrize("is_local", [False, True])
def test_there_is_no_network(runner, tmp_path, kind, is_local):
    family = socket.AF_UNIX if is_local else socket.AF_INET
    with socket.socket(family, kind) as server:
        server.bind(str(tmp_path / "s") if is_local else ("127.0.0.1", 0))
        if kind == socket.SOCK_STREAM:
            server.listen()
        assert_denied(
            runner, f"socket.socket({family:d}, {kind:d}).connect({server.getsockname()!r})"
        )


@pytest.mark.parametrize(
    "probe",
    [
        "os.fork() or os._exit(0)",
        "subprocess.run(['true'])",
        "os.execv('/bin/true', ['true'])",
        "import resource; resource.prlimit(PID, resource.RLIMIT_CORE, (0, 0))",
        "os.kill(PID, 9)",
        "import fcntl; fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, PID)",
        "open('/proc/PID/environ').read()",
        "open('/proc/PID/cmdline').read()",
    ],
)
def test_other_processes_cannot_be_started_or_touched(runner, probe):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        assert_denied(runner, probe.replace("PID", str(bystander.pid)))
        assert bystander.poll() is None


def test_a_worker_holds_no_secret_and_nothing_of_a_classmates(runner, monkeypatch):
    monkeypatch.setenv("COURSE_TOKEN", "a-secret")
    leaves = total_that("import sys; sys.left = 1", "open('left', 'w').close()")
    looks = total_that(
        "import os, sys",
        "assert 'a-secret' not in str(os.environ) + open('/proc/self/environ').read()",
        "assert not hasattr(sys, 'left') and os.listdir() == []",
        "assert len(os.listdir('/proc/self/fd')) <= 7",
    )
    with Runner(workers=1) as fresh:
        assert [marks(run(fresh, work)) for work in (leaves, looks)] == ["PPP", "PPP"]


@pytest.mark.parametrize(
    "code",
    [
        "import tempfile, os\nopen(os.path.join(tempfile.mkdtemp(), 'x'), 'w').write('x')",
        "from concurrent.futures import ThreadPoolExecutor as P; list(P(4).map(abs, values))",
        "from concurrent.futures import ProcessPoolExecutor as P; list(P(2).map(abs, values))",
        "from multiprocessing import Pool\nwith Pool(2) as pool: values = pool.map(abs, values)",
        "import asyncio; asyncio.run(asyncio.sleep(0))",
        "from joblib import Parallel, delayed; Parallel(2)(delayed(abs)(v) for v in values)",
        "from sklearn.metrics import pairwise_distances as d; d(np.eye(3), n_jobs=2)",
        "from sklearn.datasets import load_iris; load_iris(as_frame=True)",
        "from kmeans_lessons import data, kmeans; kmeans(data.load_blobs().astype('f4'), 2)",
        "import matplotlib.pyplot as plt; plt.title('t'); plt.savefig('t.png'); plt.show()",
        "from IPython.display import display; display(values)",
    ],
)
def test_ordinary_work_is_allowed(runner, code):
    result = run(runner, total_that(code))
    assert marks(result) == "PPP", result


GRADER = """
import os, sys
from kmeans_lessons.grading.sandbox.runner import Runner
from tests.grading.lesson import run, total_that
if sys.argv[1] == "spawn":
    del os.fork
with Runner(confined=sys.argv[1] == "confined") as runner:
    run(runner, total_that("import time", "open('started', 'w').close()", "time.sleep(60)"))
"""


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize("mode", ["confined", "spawn"])
def test_nothing_outlives_a_killed_grader(runner, tmp_path, request, mode):
    def is_alive(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    options = {"cwd": request.config.rootpath, "env": {**os.environ, "TMPDIR": str(tmp_path)}}
    with subprocess.Popen([sys.executable, "-c", GRADER, mode], **options) as grader:
        try:
            wait_until(lambda: list(tmp_path.glob("*/*/started")))
            family = psutil.Process(grader.pid).children(recursive=True)
        finally:
            grader.kill()
    assert family
    wait_until(lambda: not any(map(is_alive, family)))


def test_without_fork_only_unconfined_runs_and_it_keeps_time_limits(monkeypatch):
    monkeypatch.delattr(os, "fork", raising=False)
    with pytest.raises(ConfinementUnavailable, match="--unconfined"):
        Runner()
    endless = total_that("for _ in range(10**10): pass").set("spread", WRONG_SPREAD)
    with Runner(Limits(cpu_seconds=0.5), confined=False) as runner:
        assert marks(run(runner, endless)) == "LPF"


FAULTY_LANDLOCK = {
    "what it allows is denied": "allow = Ruleset.allow\n"
    "Ruleset.allow = lambda r, path, **k: 'kmeans' in str(path) or allow(r, path, **k)",
    "what it denies still works": "Ruleset.apply = lambda _: None",
}


@pytest.mark.parametrize("fault", FAULTY_LANDLOCK)
def test_confinement_that_misbehaves_is_explained(runner, tmp_path, monkeypatch, fault):
    patch = f"from landlock import Ruleset\n{FAULTY_LANDLOCK[fault]}"
    (tmp_path / "sitecustomize.py").write_text(patch)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with Runner() as faulty, pytest.raises(ConfinementUnavailable, match=f"{fault}.*--unconfined"):
        run(faulty, solved())


def test_one_learners_worker_starts_each_notebook_afresh(monkeypatch):
    monkeypatch.delattr(os, "fork", raising=False)
    with Runner(confined=False, one_learner=True) as runner:
        assert marks(run(runner, solved(size="n = 12\nsize = n"))) == "PPP"
        assert marks(run(runner, solved(size="size = n"))) == "PFP"
