"""Slow libraries are loaded before a learner's code starts, and only once some code wants them.

A worker that imports one too early says so and stops; its successors have it ready. So loading
never counts against a time limit, and a lesson that needs only NumPy pays for nothing else.
"""

import importlib
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress


def _basics() -> None:
    _import("numpy.random numpy.testing numpy.linalg numpy.ma unittest.mock concurrent.futures")
    from kmeans_lessons import check, hint  # noqa: F401
    from kmeans_lessons.checks.registry import all_exercises

    list(all_exercises())


def _numba() -> None:
    from numba.core.caching import Cache

    from kmeans_lessons.clustering import warm_up

    warm_up()
    # A confined worker may be denied the cache. It should then compile, and not fail.
    Cache._guard_against_spurious_io_errors = lambda _: suppress(OSError)  # type: ignore[method-assign, assignment, return-value]


def _sklearn() -> None:
    _import("sklearn.datasets sklearn.mixture sklearn.pipeline sklearn.feature_extraction.text")
    from sklearn.cluster import KMeans

    # The first fit looks for thread pools, which is slow. Held to one thread, it starts none.
    KMeans(1).fit([[0.0], [1.0]])


def _import(names: str) -> None:
    for name in names.split():
        importlib.import_module(name)


BASICS = "numpy"
LOADERS: dict[str, Callable[[], None]] = {
    BASICS: _basics,
    "numba": _numba,
    "sklearn": _sklearn,
    "scipy": lambda: _import("scipy.spatial.distance scipy.optimize"),
    "pandas": lambda: _import("pandas"),
    "matplotlib": lambda: _import("matplotlib.pyplot matplotlib.backends.backend_agg"),
    "IPython": lambda: _import("IPython.display ipywidgets"),
}
_loaded: set[str] = set()


def load(names: Iterable[str]) -> None:
    """Load these libraries. One that is broken will fail again, visibly, where it is used."""
    for name in names:
        _loaded.add(name)
        with suppress(Exception):
            LOADERS[name]()


def report_wants(report: Callable[[str], None]) -> None:
    """Call ``report`` when a library that is not yet loaded is about to be imported."""

    class Lookout:
        @staticmethod
        def find_spec(name: str, *_: object) -> None:
            library = name.partition(".")[0]
            if library in LOADERS and library not in _loaded:
                report(library)

    sys.meta_path.insert(0, Lookout)
