"""A check changes nothing of the learner's."""

import random

import matplotlib.pyplot as plt
import numpy as np
import pytest

from kmeans_lessons import check
from tests.checks.learner import failure, notebook

IMPORTS = """
import collections, dataclasses, functools, threading, types
import pandas as pd, scipy.sparse
from sklearn.cluster import KMeans
"""

# What the notebook holds, a line of the answer that changes it, and an expression that tells.
THINGS = {
    "model": ("m = KMeans(1).fit([[5.0]])", "m.fit(points)", "m.cluster_centers_"),
    "table": ("t = pd.DataFrame({'a': [1]})", "t['a'] += 1", "t"),
    "sparse": ("s = scipy.sparse.eye_array(2).tocsr()", "s.data[:] += 1", "s.data"),
    "deque": ("q = collections.deque()", "q.append(1)", "q"),
    "bytes": ("b = bytearray()", "b.append(1)", "b"),
    "in a tuple": ("t = ([], 1)", "t[0].append(1)", "t"),
    "view": ("a = np.zeros(4); v = a[:2]", "v[:] += 1", "a"),
    "namespace": ("n = types.SimpleNamespace(calls=0)", "n.calls += 1", "n"),
    "bound method": ("log = []; add = log.append", "add(1)", "log"),
    "by its name": ("log = []", "globals()['log'].append(1)", "log"),
    "partial": ("log = []; add = functools.partial(list.append, log)", "add(1)", "log"),
    "default": ("def f(log=[]): log.append(1)", "f()", "f.__defaults__"),
    "keyword default": ("def f(*, log=[]): log.append(1)", "f()", "f.__kwdefaults__"),
    "attribute of a function": ("def f(): pass", "f.last = 1", "vars(f)"),
    "closure": (
        "def make():\n n = 0\n def f():\n  nonlocal n; n += 1\n return f\nf = make()",
        "f()",
        "f.__closure__[0].cell_contents",
    ),
    "class": ("class A: log = []; n = 0", "A.log.append(1); A.n += 1; A.new = 1", "dict(vars(A))"),
    "base class": ("class A: log = []\nclass B(A): pass\nb = B()", "b.log.append(1)", "A.log"),
    "method": ("log = []\nclass A:\n def f(self): log.append(1)\na = A()", "a.f()", "log"),
    "static method": (
        "log = []\nclass A:\n f = staticmethod(lambda: log.append(1))",
        "A.f()",
        "log",
    ),
    "property": ("log = []\nclass A:\n p = property(lambda _: log.append(1))", "A().p", "log"),
    "table of functions": ("log = []; fs = {'f': [lambda: log.append(1)]}", "fs['f'][0]()", "log"),
    "decorated": ("log = []\n@functools.cache\ndef f(): log.append(1)", "f()", "log"),
    "cache": ("@functools.cache\ndef f(n): return n", "f(len(points))", "f.cache_info()"),
    "vectorised": ("log = []; f = np.vectorize(lambda x: log.append(1))", "f([1])", "log"),
    "beside a module": ("kit = {'np': np, 'log': []}", "kit['log'].append(kit['np'].pi)", "kit"),
    "iterator": ("it = iter(range(999))", "next(it)", "it.__length_hint__()"),
    "beside a lock": ("kit = [threading.Lock(), []]", "kit[1].append(kit[0].locked())", "kit[1]"),
    "holding a lock": (
        "class A: pass\na = A(); a.lock, a.log = threading.Lock(), []",
        "with a.lock: a.log.append(1)",
        "a.log",
    ),
    "open file": ("f = open(PATH, 'w')", "print(1, file=f)", "f.tell()"),
    "print options": ("", "np.set_printoptions(precision=1)", "np.get_printoptions()"),
}


@pytest.mark.parametrize(("setup", "line", "state"), THINGS.values(), ids=THINGS)
def test_whatever_an_answer_touches_is_as_it_was(setup, line, state, tmp_path):
    setup = setup.replace("PATH", repr(str(tmp_path / "log")))
    namespace = notebook(f"{IMPORTS}{setup}\ndef answer(points):\n {line}\n return points.mean(0)")
    before = repr(eval(state, namespace))
    check("centroid_of", namespace["answer"])
    assert repr(eval(state, namespace)) == before
    with np.printoptions():
        namespace["answer"](np.ones((2, 1)))
        assert repr(eval(state, namespace)) != before


def test_a_failing_check_with_its_further_trials_changes_nothing_either():
    namespace = notebook("log = []\ndef f(X, C):\n log.append(1)\n return X.sum() * X[0, 0]")
    failure("squared_distances", namespace["f"])
    assert namespace["log"] == []


def test_a_generator_is_not_used_up_and_the_reply_says_so():
    namespace = notebook(
        "stream = (n for n in range(9))\n"
        "def reads(points): return points.mean(0) + 0 * next(stream)\n"
        "def only_names(points): return points.mean(0) if len(points) else stream"
    )
    error = failure("centroid_of", namespace["reads"])
    assert (error.mistake, "`stream`" in str(error)) == ("uncopyable", True)
    check("centroid_of", namespace["only_names"])
    assert next(namespace["stream"]) == 0


def test_an_answer_may_use_a_pool_of_threads_and_logs_nothing(caplog):
    namespace = notebook(
        "import logging, concurrent.futures as futures; pool = futures.ThreadPoolExecutor(1)\n"
        "def f(points): logging.error(points); return list(pool.map(np.mean, points.T))"
    )
    with namespace["pool"]:
        check("centroid_of", namespace["f"])
    assert not caplog.records


def test_a_variable_that_shares_a_methods_name_is_not_copied():
    source = "class Big:\n def __deepcopy__(self, memo): raise KeyboardInterrupt\nmean = Big()\n"
    check("centroid_of", notebook(source + "f = lambda points: points.mean(0)")["f"])


def test_a_compiled_answer_passes_and_is_not_left_with_a_stand_in():
    namespace = notebook(
        "from numba import njit\n"
        "@njit\ndef squared_distances(X, C): return ((X[:, None] - C) ** 2).sum(2)\n"
        "@njit\ndef f(X, C): return squared_distances(X, C).argmin(1)"
    )
    check("assign_clusters", namespace["f"])
    assert not namespace["f"].signatures


def test_an_answers_figures_are_closed_and_the_learners_stay():
    def plotting(points):
        plt.plot([0, 1])
        return points.mean(0)

    own = plt.figure()
    before = plt.get_fignums()
    check("centroid_of", plotting)
    assert (plt.get_fignums(), plt.gcf(), own.axes) == (before, own, [])
    plt.close(own)


def test_a_check_leaves_variables_and_random_state_alone():
    namespace = notebook(
        """
import random
calls, history, rng, table = 0, [], np.random.default_rng(1), np.zeros(2)
def squared_distances(X, centroids): raise NotImplementedError
def note():
    global calls, extra
    calls, extra = calls + 1, 1
    history.append(rng.random() + random.random() + np.random.rand())
    table[:] += 1
def assign_clusters(X, centroids):
    note()
    return squared_distances(X, centroids).argmin(1)
"""
    )
    before = dict(namespace)
    states = random.getstate(), repr(np.random.get_state())  # noqa: NPY002
    check("assign_clusters", namespace["assign_clusters"])
    assert namespace.keys() == before.keys()
    assert all(namespace[name] is before[name] for name in before)
    assert (namespace["history"], namespace["table"].sum()) == ([], 0)
    assert namespace["rng"].random() == np.random.default_rng(1).random()
    assert states == (random.getstate(), repr(np.random.get_state()))  # noqa: NPY002
