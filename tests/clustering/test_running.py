"""Threads, forks, interrupts, memory and the compile cache."""

import os
import subprocess
import sys
import tempfile
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from kmeans_lessons import kmeans, minibatch_kmeans, silhouette_samples
from kmeans_lessons.clustering import warm_up
from kmeans_lessons.clustering.kernels import running
from tests.clustering.helpers import assert_identical

X = np.random.default_rng(0).normal(size=(40_000, 16))


@pytest.fixture
def use_cores(monkeypatch):
    def use(count):
        monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(count), raising=False)
        for name in "OMP_NUM_THREADS", "NUMBA_NUM_THREADS":
            monkeypatch.delenv(name, raising=False)

    return use


def run_python(code):
    warm_up()
    subprocess.run([sys.executable, "-c", code], check=True, timeout=300)


@pytest.mark.parametrize(
    "fit",
    [
        lambda: kmeans(X, 30, max_iter=15, random_state=0),
        lambda: kmeans(X[:4000], 10, n_init=6, swap=False, random_state=0),
        lambda: kmeans(X[:4000], 10, n_init=70, max_iter=2, swap=False, random_state=0),
        lambda: minibatch_kmeans(X, 30, random_state=0),
        lambda: kmeans(np.hstack([X, X**2]), 16, swap=False, max_iter=1, random_state=0),
        lambda: kmeans(X[:, :6], 33, max_iter=2, random_state=0),
    ],
)
def test_the_number_of_threads_changes_nothing(use_cores, fit):
    use_cores(1)
    alone = fit()
    for count in 2, 5:
        use_cores(count)
        assert_identical(fit(), alone)


def test_several_callers_at_once(use_cores):
    use_cores(2)

    def job(seed):
        labels = kmeans(X, 30, swap=False, max_iter=5, random_state=seed).labels
        return silhouette_samples(X[:2000], labels[:2000])

    with ThreadPoolExecutor(4) as pool:
        np.testing.assert_array_equal(list(pool.map(job, range(4))), list(map(job, range(4))))


@pytest.mark.parametrize("name", ["OMP_NUM_THREADS", "NUMBA_NUM_THREADS"])
def test_thread_limits_are_honoured(use_cores, monkeypatch, name):
    use_cores(8)
    assert (running.thread_count(10**12), running.thread_count(1000)) == (8, 1)
    monkeypatch.setenv(name, "3")
    assert running.thread_count(10**12) == 3


def test_an_interrupt_abandons_the_remaining_parts():
    started, interrupted = [], threading.Event()

    def task(start, stop, thread):
        started.append(start)
        if thread == 0:
            raise KeyboardInterrupt
        interrupted.wait()

    with pytest.raises(KeyboardInterrupt):
        running.run_in_parts(task, (), 10**6, 100 * running.STEPS_BETWEEN_INTERRUPTS, threads=2)
    interrupted.set()
    assert sum(running.run_in_parts(lambda a, b, _: b - a, (), 1000, 0, threads=2)) == 1000
    assert len(started) <= 2


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_child_forked_after_a_threaded_fit_gets_the_same_answer():
    run_python("""
import os, numpy as np
from kmeans_lessons import lloyd
os.environ["OMP_NUM_THREADS"] = os.environ["NUMBA_NUM_THREADS"] = "2"
X = np.random.default_rng(0).normal(size=(40_000, 16))
inertia = lloyd(X, X[:30], max_iter=5).inertia
if os.fork() == 0:
    os._exit(lloyd(X, X[:30], max_iter=5).inertia != inertia)
assert os.wait()[1] == 0
""")


def test_warm_up_loads_every_kernel_and_functions_need_no_scikit_learn():
    run_python("""
import sys, threading, numpy as np
import kmeans_lessons.clustering as package
assert "numba" not in sys.modules
from kmeans_lessons import lloyd
from numba.extending import is_jitted

package.warm_up()
assert threading.active_count() == 1
modules = [module for name, module in sys.modules.items() if ".kernels." in name]
found = {f for module in modules for f in vars(module).values() if is_jitted(f)}
kernels = [f for f in found if f.targetoptions.get("nogil")]
assert kernels and all(len(f.signatures) == 1 for f in kernels)

# A confined grader relies on this: no later call needs the compiler or its cache.
rng = np.random.default_rng(0)
for X in rng.normal(size=(60, 1)), np.eye(9, dtype="u1", order="F"):
    lloyd(X, X[:1]).predict(X)
    package.minibatch_kmeans(X, 3)
    package.compare_ks(X, [1, 2, 3])
package.kmeans(rng.random((200, 2)), 40)
package.minibatch_kmeans(rng.normal(size=(100_000, 32)) * 1e200, 2, max_iter=1)
package.kmeans_plusplus(rng.random((100_000, 32)), 16)
assert "sklearn" not in sys.modules
package.KMeans(2).fit(X).transform(X)
package.MiniBatchKMeans(2).fit(X).partial_fit(X).score(X)
assert all(len(f.signatures) == 1 for f in kernels)
""")


def test_a_kernel_works_where_no_folder_can_hold_the_cache(monkeypatch):
    def refuse(*arguments, **options):
        raise PermissionError

    monkeypatch.setattr(tempfile, "TemporaryFile", refuse)  # How Numba tries a folder.
    double = running.kernel(lambda x: 2 * x)
    assert double(21) == 42
    assert double.stats.cache_path is None


@pytest.mark.parametrize(
    ("d", "dtype", "k"),
    [(1, "f8", 12), (1, "f8", 33), (2, "f4", 12), (3, "u1", 12), (20, "f4", 16)],
)
def test_a_fit_takes_under_twice_the_float64_size_of_its_input(use_cores, d, dtype, k):
    use_cores(1)  # On small data, restarts side by side hold a set of labels each.
    data = (np.random.default_rng(0).random((100_000, d)) ** 3 * 255).astype(dtype)
    warm_up()
    tracemalloc.start()
    kmeans(data, k, n_init=2, max_iter=5, random_state=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * 8 * data.size
