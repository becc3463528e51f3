"""The data that the rows run on."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import load_iris, load_sample_image, load_wine, make_blobs

Labelled = tuple[np.ndarray, np.ndarray]


def blobs(n: int, d: int, k: int, spread: float = 1.0) -> np.ndarray:
    return make_blobs(n, d, centers=k, cluster_std=spread, random_state=0)[0]


def overlapping_blobs(n: int) -> np.ndarray:
    return blobs(n, 32, 50, spread=8.0)


def noise(n: int) -> np.ndarray:
    return np.random.default_rng(0).normal(size=(n, 128))


def pixels(copies: int = 1) -> np.ndarray:
    """A photo's 273,280 colours, shifted by under one level so that no two distances tie."""
    colours = np.tile(load_sample_image("china.jpg").reshape(-1, 3), (copies, 1))
    return (colours + np.random.default_rng(0).random(colours.shape)) / 256


def without_groups(kind: str) -> np.ndarray:
    """5,000 points in a plane, with no clear groups for many clusters to find."""
    rng, n = np.random.default_rng(2), 5000
    if kind == "spiral":
        angles = np.sqrt(rng.random(n)) * 8 * np.pi
        arm = angles[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
        return rng.normal(arm, 0.5)
    if kind == "map":  # Houses in 400 towns, whose sizes follow Zipf's law.
        sizes = 1 / np.arange(1, 401)
        towns = rng.choice(400, n, p=sizes / sizes.sum())
        return rng.normal(rng.random((400, 2))[towns], 0.06 * sizes[towns, None] ** 0.4)
    return {"uniform": rng.uniform, "normal": rng.normal}[kind](size=(n, 2))


def random_rows(X: np.ndarray, k: int) -> np.ndarray:
    return X[np.random.default_rng(0).choice(len(X), k, replace=False)]


def labelled_sets(folder: Path | None) -> list[Labelled]:
    """Return the folder's labelled sets, or else six of the kinds that such suites hold."""
    if folder:
        tables = [pd.read_csv(path).to_numpy(float) for path in sorted(folder.glob("*.csv.gz"))]
        return [(np.ascontiguousarray(table[:, :-1]), table[:, -1]) for table in tables]
    return [
        _scattered([333] * 15, 2, apart=7),
        _scattered([333] * 15, 2, apart=3.5),
        _scattered([150] * 20, 2, apart=4.5),
        _scattered([150] * 50, 2, apart=4.5),
        _scattered([2000] * 3 + [100] * 5, 2, apart=15),
        _scattered([64] * 16, 32, apart=12),
    ]


def _scattered(sizes: list[int], d: int, apart: float) -> Labelled:
    """Unit Gaussians, with centres drawn from a box that grows until all are far enough apart."""
    rng, width = np.random.default_rng(0), 1.0
    centres = [np.zeros(d)]
    while len(centres) < len(sizes):
        centre, width = rng.random(d) * width, width * 1.002
        if np.linalg.norm(centres - centre, axis=1).min() >= apart:
            centres.append(centre)
    return make_blobs(sizes, centers=np.array(centres), random_state=0)


def small_cases(folder: Path | None) -> list[tuple[np.ndarray, int, float]]:
    """Return (X, k, least inertia). With no folder of proven optima, the last is infinity."""
    iris = load_iris().data
    if not folder:
        tables = iris, load_wine().data, blobs(75, 2, 4)
        return [(X, k, np.inf) for X in tables for k in range(2, 11)]
    return [
        (iris if name == "iris" else pd.read_csv(folder / f"{name}.csv").to_numpy(float), k, least)
        for name, k, least in pd.read_csv(folder / "optima.csv").itertuples(index=False)
    ]
