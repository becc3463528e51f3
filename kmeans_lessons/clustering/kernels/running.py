"""Compile kernels, and share their rows out between threads.

Kernels release the GIL and run on ordinary Python threads. Numba's own ``prange`` is avoided
because it does not survive a fork, or two callers at once.
"""

import os
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from threading import current_thread
from typing import Any, TypeVar

from numba import njit

from .lanes import LANES

# Work is counted in steps: about one coordinate of one distance, or a tenth of a nanosecond.
STEPS_WORTH_A_THREAD = 3_000_000
STEPS_BETWEEN_INTERRUPTS = 400_000_000
THREAD_NAME = "kmeans-lessons"

Result = TypeVar("Result")


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use, and keep the machine code on disk if any folder will take it."""
    # Numba notices a change only to the kernel's own file, but helpers come from the others too.
    function.__qualname__ += f"_{_sources_checksum():08x}"
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        return njit(cache=True, **options)(function)
    except RuntimeError:
        return njit(**options)(function)


@cache
def _sources_checksum() -> int:
    sources = sorted(Path(__file__).parent.glob("*.py"))
    return zlib.crc32(b"".join(source.read_bytes() for source in sources))


def helper(function: Callable[..., Any]) -> Any:
    """Compile a function that only kernels call, to be inlined into them."""
    options: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    return njit(error_model="numpy", forceinline=True, **options)(function)


def thread_count(steps: int) -> int:
    """Return how many threads this much work deserves, within the limits set on the process."""
    if steps < 2 * STEPS_WORTH_A_THREAD or current_thread().name.startswith(THREAD_NAME):
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    settings = (os.environ.get(name, "") for name in ("OMP_NUM_THREADS", "NUMBA_NUM_THREADS"))
    limits = [int(setting) for setting in settings if setting.isdecimal()]
    return max(1, min(cores or 1, steps // STEPS_WORTH_A_THREAD, *limits))


def run_in_parts(
    task: Callable[[int, int, int], Any], n_rows: int, steps: int, threads: int | None = None
) -> list[Any]:
    """Call ``task(start, stop, thread)`` on parts that cover the rows, and list the results.

    Parts start on a multiple of ``LANES``, and are short enough that Python soon sees an
    interrupt. ``thread`` numbers the caller from 0, so that each can own a scratch array.
    """
    threads = threads or thread_count(steps)
    n_parts = threads * (1 + steps // (threads * STEPS_BETWEEN_INTERRUPTS))
    if n_parts == 1:
        return [task(0, n_rows, 0)]

    size = LANES * -(-n_rows // (n_parts * LANES))
    starts = range(0, n_rows, size)
    waiting = iter(starts)
    results = {}

    def work(thread: int) -> None:
        for start in waiting:
            results[start] = task(start, min(start + size, n_rows), thread)

    try:
        others = [_pool(os.getpid()).submit(work, thread) for thread in range(1, threads)]
        work(0)
    finally:
        deque(waiting, maxlen=0)  # After an interrupt, leave the other threads nothing to take.
    for other in others:
        if not other.cancel():
            other.result()
    return [results[start] for start in starts]


def map_in_threads(
    job: Callable[[Any], Result], items: Iterable[Any], threads: int
) -> Iterator[Result]:
    """Yield ``job(item)`` for each item in order, doing several short jobs at once."""
    if threads == 1:
        yield from map(job, items)
        return
    pool = ThreadPoolExecutor(threads, thread_name_prefix=THREAD_NAME)
    try:
        yield from pool.map(job, items)
    finally:
        pool.shutdown(cancel_futures=True)


@cache
def _pool(process_id: int) -> ThreadPoolExecutor:
    """Return this process's threads: a forked child inherits none that run."""
    return ThreadPoolExecutor(os.cpu_count(), thread_name_prefix=f"{THREAD_NAME}-{process_id}")
