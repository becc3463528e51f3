"""Compile kernels, and share their rows out between threads.

Kernels release the GIL and run on ordinary Python threads. Numba's own ``prange`` is avoided
because it does not survive a fork, or two callers at once.
"""

import os
import zlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import islice
from pathlib import Path
from threading import Event, Lock, local
from typing import Any, TypeVar

import numpy as np
from numba import njit

from .lanes import LANES

# Work is counted in steps: about one coordinate of one distance, or a tenth of a nanosecond.
STEPS_WORTH_A_THREAD = 3_000_000
STEPS_BETWEEN_INTERRUPTS = 400_000_000
BLOCK_VALUES, FEWEST_ROWS, MOST_ROWS, MOST_BLOCKS_AT_ONCE = 2**17, 2**9, 2**15, 8
# Whole runs go side by side when a round is too short to share out, but outweighs Python.
SIDE_BY_SIDE = range(300_000, 2 * STEPS_WORTH_A_THREAD)
TYPICAL_ROUNDS = 20
RESULTS_PER_THREAD = 16  # Held at once.

# The two options that leave out unused wrappers are undocumented. They save a second of compiling.
OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}
HELPER_OPTIONS: dict[str, Any] = OPTIONS | {"no_cpython_wrapper": True}

Result = TypeVar("Result")
_this_thread = local()


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use, and keep the machine code on disk if any folder will take it."""
    # Numba notices a change only to the kernel's own file, but helpers come from the others too.
    function.__qualname__ += f"_{_sources_checksum():08x}"
    try:
        return njit(cache=True, nogil=True, **OPTIONS)(function)
    except RuntimeError:
        return njit(nogil=True, **OPTIONS)(function)


@cache
def _sources_checksum() -> int:
    sources = sorted(Path(__file__).parent.glob("*.py"))
    return zlib.crc32(b"".join(source.read_bytes() for source in sources))


def helper(function: Callable[..., Any]) -> Any:
    """Compile a function that only kernels call, to be inlined into them."""
    return njit(forceinline=True, **HELPER_OPTIONS)(function)


def thread_count(steps: int) -> int:
    """Return how many threads this much work deserves, within the limits set on the process."""
    if steps < 2 * STEPS_WORTH_A_THREAD or getattr(_this_thread, "is_sharing", False):
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    settings = (os.environ.get(name, "") for name in ("OMP_NUM_THREADS", "NUMBA_NUM_THREADS"))
    limits = [int(setting) for setting in settings if setting.isdecimal()]
    return max(1, min(cores or 1, steps // STEPS_WORTH_A_THREAD, *limits))


def round_cost(X: np.ndarray, k: int) -> int:
    """Estimate the steps in a round of Lloyd's algorithm."""
    return len(X) * (k + 20) * (X.shape[1] + 2) // 4


def run_in_parts(
    task: Callable[..., Any], arguments: tuple[Any, ...], n_rows: int, steps: int, threads: int = 0
) -> list[Any]:
    """Call ``task(*arguments, start, stop, thread)`` on parts that cover the rows; list results.

    Parts start on a multiple of ``LANES``, and are short enough that Python soon sees an
    interrupt. ``thread`` numbers the caller from 0, so that each can own a scratch array.
    """
    if steps < STEPS_WORTH_A_THREAD and threads < 2:
        return [task(*arguments, 0, n_rows, 0)]
    threads = threads or thread_count(steps)
    n_parts = threads * (1 + steps // (threads * STEPS_BETWEEN_INTERRUPTS))

    size = LANES * -(-n_rows // (n_parts * LANES))

    def run(start: int, thread: int) -> Any:
        return task(*arguments, start, min(start + size, n_rows), thread)

    return _share(run, range(0, n_rows, size), threads)


def blocks(table: np.ndarray) -> list[slice]:
    """Cut a table's rows into slices that fit in a core's cache, or are larger if rows are long."""
    fitting = BLOCK_VALUES // table.shape[1]
    size = min(max(1, fitting, min(FEWEST_ROWS, 4 * fitting)), MOST_ROWS)
    return [slice(start, start + size) for start in range(0, len(table), size)]


def map_blocks(job: Callable[[slice], Result], table: np.ndarray, k: int) -> Iterator[Result]:
    """Do ``map(job, blocks(table))``, side by side if k centroids make that worthwhile."""
    parts = blocks(table)
    threads = min(thread_count(table.size * k), len(parts), MOST_BLOCKS_AT_ONCE)
    return _map_in_threads(job, parts, threads)


def map_runs(
    job: Callable[[Any], Result], starts: Iterable[Any], X: np.ndarray, k: int, n_starts: int
) -> Iterator[Result]:
    """Do ``map(job, starts)``, side by side if runs of Lloyd's algorithm on ``X`` gain by it."""
    steps = round_cost(X, k)
    threads = thread_count(TYPICAL_ROUNDS * steps * n_starts) if steps in SIDE_BY_SIDE else 1
    return _map_in_threads(job, starts, min(threads, n_starts))


def _map_in_threads(
    job: Callable[[Any], Result], items: Iterable[Any], threads: int
) -> Iterator[Result]:
    """Yield ``job(item)`` for each item in order, doing several short jobs at once."""
    if threads == 1:
        yield from map(job, items)
        return
    waiting, most = iter(items), RESULTS_PER_THREAD * threads
    while results := _share(lambda item, _: job(item), islice(waiting, most), threads):
        yield from results
        if len(results) < most:
            break


def _share(job: Callable[[Any, int], Result], items: Iterable[Any], threads: int) -> list[Result]:
    """List ``job(item, thread)`` for each item. The caller is thread 0, and works with the rest."""
    waiting, lock, is_over = enumerate(items), Lock(), Event()
    results: dict[int, Result] = {}

    def work(thread: int) -> None:
        was_sharing, _this_thread.is_sharing = getattr(_this_thread, "is_sharing", False), True
        try:
            while not is_over.is_set():
                with lock:
                    numbered = next(waiting, None)
                if numbered is None:
                    break
                results[numbered[0]] = job(numbered[1], thread)
        finally:
            is_over.set()  # After an error or an interrupt too, no thread takes another item.
            _this_thread.is_sharing = was_sharing

    others = [_pool(os.getpid()).submit(work, thread) for thread in range(1, threads)]
    work(0)
    for other in others:
        if not other.cancel():
            other.result()
    return [results[number] for number in range(len(results))]


@cache
def _pool(process_id: int) -> ThreadPoolExecutor:
    """Return this process's threads: a forked child inherits none that run."""
    return ThreadPoolExecutor(os.cpu_count(), thread_name_prefix=f"kmeans-lessons-{process_id}")
