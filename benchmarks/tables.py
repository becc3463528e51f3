"""`read_table` beside `pandas.read_csv`: ``python -m benchmarks.tables [--rows N]``.

Each time is the least processor time of several calls, taken in turns. Each memory figure is
how far one call raises the peak of a fresh process.
"""

import argparse
import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from kmeans_lessons import read_table


def tables(rows: int) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Yield each kind of file, its text, and the options that pandas needs to read it."""
    rng = np.random.default_rng(0)
    floats = pd.DataFrame(rng.normal(50, 20, (rows, 10))).add_prefix("x")
    short = floats.round(3)
    mixed = short.mask(rng.random(short.shape) < 0.02).assign(
        x0=[f"customer {number}" for number in range(rows)],
        x1=rng.choice(["Zürich", "Leeds", "Lyon", "Washington, D.C."], rows),
        x2=rng.integers(0, 500, rows),
    )
    yield "floats, 17 digits", floats.to_csv(index=False), {}
    yield "floats, 3 decimals", short.to_csv(index=False), {}
    yield "whole numbers", (floats * 100).astype(int).to_csv(index=False), {}
    yield "names, quotes and gaps", mixed.to_csv(index=False), {}
    german = {"sep": ";", "decimal": ","}
    text = floats.round(2).to_csv(index=False, lineterminator="\r\n", **german)
    yield "title, decimal commas, CRLF", f"Umsatz\r\n{text}", {**german, "skiprows": 1}
    yield "a cell of two lines", mixed.to_csv(index=False).replace("n, D", "n,\nD", 1), {}


def seconds(calls: list[Callable[[], Any]], repeats: int) -> list[float]:
    """Return the least time of each call."""
    times = np.empty((repeats, len(calls)))
    for repeat, position in np.ndindex(times.shape):
        start = time.process_time()
        calls[position]()
        times[repeat, position] = time.process_time() - start
    return times.min(axis=0).tolist()


def _megabytes(call: Callable[[], Any]) -> float:
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    call()
    grown = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
    return grown / (2**20 if sys.platform == "darwin" else 2**10)


def main() -> None:
    """Print a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=200_000)
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    print("| file | MB | ms | pandas, ms | times as long | peak MB | pandas, peak MB |")
    print("|---" * 7 + "|")
    # Workers forked from a server do not inherit this process's peak.
    pool = multiprocessing.get_context("forkserver").Pool(1, maxtasksperchild=1)
    with tempfile.TemporaryDirectory() as folder, pool:
        path = Path(folder, "table.csv")
        for kind, text, settings in tables(options.rows):
            size = path.write_bytes(text.encode()) / 2**20
            calls = [partial(read_table, path), partial(pd.read_csv, path, **settings)]
            pd.testing.assert_frame_equal(calls[0](), calls[1]())
            ours, theirs = seconds(calls, options.repeats)
            peak, their_peak = (pool.apply(_megabytes, [call]) for call in calls)
            print(
                f"| {kind} | {size:.0f} | {1000 * ours:,.0f} | {1000 * theirs:,.0f} "
                f"| {ours / theirs:.1f} | {peak:,.0f} | {their_peak:,.0f} |"
            )


if __name__ == "__main__":
    main()
