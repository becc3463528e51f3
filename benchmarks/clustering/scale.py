"""Time and peak memory at ten times the sizes of the speed rows (three or five for silhouette)."""

import tempfile
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kmeans_lessons import clustering as ours

from . import datasets

HEADER = "| work | seconds | input, MB | peak beyond it, MB | limit, MB |\n|---|---|---|---|---|"
MB = 1e6


@dataclass(frozen=True)
class Footprint:
    """One row of the table, in seconds and bytes."""

    title: str
    seconds: float
    size: int
    peak: int
    limit: float

    @property
    def agrees(self) -> bool:
        return self.peak < self.limit

    def __str__(self) -> str:
        sizes = " | ".join(f"{size / MB:,.0f}" for size in (self.size, self.peak, self.limit))
        return f"| {self.title} | {self.seconds:.2f} | {sizes}{'' if self.agrees else ' MISSED'} |"


def measure(
    title: str, X: np.ndarray, job: Callable[[np.ndarray], object], limit: float | None = None
) -> Footprint:
    """Run a job once under tracemalloc, which sees NumPy's arrays and those made by kernels."""
    ours.warm_up()
    tracemalloc.start()
    start = time.perf_counter()
    job(X)
    seconds, peak = time.perf_counter() - start, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return Footprint(title, seconds, X.nbytes, peak, limit or 2 * 8 * X.size)


def lloyd(name: str, X: np.ndarray, k: int) -> Footprint:
    start = datasets.random_rows(X, k)
    return measure(f"Lloyd, {name}, k={k}", X, lambda X: ours.lloyd(X, start))


def kmeans(name: str, X: np.ndarray, k: int) -> Footprint:
    return measure(
        f"kmeans with swaps, {name}, k={k}", X, lambda X: ours.kmeans(X, k, random_state=0)
    )


def seeding() -> Footprint:
    X = datasets.overlapping_blobs(2_000_000)
    title = "k-means++, 2,000,000×32, k=50"
    return measure(title, X, lambda X: ours.kmeans_plusplus(X, 50, random_state=0))


def silhouette(n: int, d: int) -> Footprint:
    X, labels = datasets.blobs(n, d, 10), np.arange(n) % 10
    return measure(
        f"silhouette, {n:,}×{d}", X, lambda X: ours.silhouette_score(X, labels), 100 * MB
    )


def mapped_minibatch() -> Footprint:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "points.npy"
        np.save(path, datasets.blobs(10_000_000, 16, 50, spread=3.0).astype(np.float32))
        X = np.load(path, mmap_mode="r")
        title = "mini-batch, 10,000,000×16 float32, memory-mapped, k=50"
        return measure(
            title, X, lambda X: ours.minibatch_kmeans(X, 50, random_state=0), X.nbytes / 4
        )


ROWS: dict[str, Callable[[], Footprint]] = {
    "lloyd-pixels": lambda: lloyd("2,732,800 pixels", datasets.pixels(10), 64),
    "lloyd-blobs": lambda: lloyd("2,000,000×32 blobs", datasets.overlapping_blobs(2_000_000), 50),
    "lloyd-noise": lambda: lloyd("500,000×128 noise", datasets.noise(500_000), 100),
    "kmeans-pixels": lambda: kmeans(
        "2,732,800 uint8 pixels", (datasets.pixels(10) * 256).astype(np.uint8), 16
    ),
    "kmeans-line": lambda: kmeans("2,000,000×1", datasets.blobs(2_000_000, 1, 8, 0.2), 8),
    "kmeans-blobs": lambda: kmeans("2,000,000×32 blobs", datasets.overlapping_blobs(2_000_000), 50),
    "seeding": seeding,
    "silhouette-32": lambda: silhouette(60_000, 32),
    "silhouette-2": lambda: silhouette(100_000, 2),
    "minibatch": mapped_minibatch,
}
