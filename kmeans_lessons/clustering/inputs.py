"""Check what callers pass in, and say what to do when it will not serve."""

from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .kernels import blocks

Seed = int | np.random.Generator | np.random.RandomState | None


def as_table(X: ArrayLike, name: str = "X") -> np.ndarray:
    """Return a two-dimensional array of numbers. An array of numbers is neither copied nor read."""
    if type(X) is np.ndarray and X.ndim == 2 and X.size and X.dtype.kind == "f":
        return X
    if hasattr(X, "toarray"):
        raise ValueError(f"{name} is a sparse matrix. Make it dense with {name}.toarray().")
    if isinstance(X, np.ma.MaskedArray) and np.ma.is_masked(X):
        raise ValueError(f"{name} has masked (missing) values. Drop those rows or fill them in.")
    if hasattr(X, "select_dtypes"):
        X = _frame_values(X, name)
    try:
        table = np.asarray(X)
    except ValueError:
        raise ValueError(f"The rows of {name} differ in length. Make them all the same.") from None
    if table.size == 0:
        raise ValueError(f"{name} is empty. Give at least one row and one column.")
    if table.dtype.kind not in "biuf":
        table = _as_floats(table, name)
    if table.ndim != 2:
        advice = (
            f"For a single feature use {name}.reshape(-1, 1); for a single point, (1, -1)."
            if table.ndim < 2
            else f"For an image's pixels use {name}.reshape(-1, {table.shape[-1]})."
        )
        raise ValueError(
            f"{name} must be two-dimensional, one row per point, "
            f"but has shape {table.shape}. {advice}"
        )
    return table


def _frame_values(frame: Any, name: str) -> np.ndarray:
    """Return a DataFrame's values, with one copy at most."""
    dtypes = set(frame.dtypes)
    if len(dtypes) == 1 and all(isinstance(t, np.dtype) and t.kind in "biuf" for t in dtypes):
        return frame.to_numpy()
    table = np.empty(frame.shape)
    for i, (title, column) in enumerate(frame.items()):
        if column.dtype.kind in "biuf":
            table[:, i] = column.to_numpy(np.float64, na_value=np.nan)
        else:
            values = column.astype(object).to_numpy(na_value=np.nan)
            table[:, i] = _as_floats(values, f"Column {title!r} of {name}")
    return table


def _as_floats(values: np.ndarray, name: str) -> np.ndarray:
    """Convert Python objects that are numbers, and refuse all else, even text such as "7"."""
    advice = "K-means needs real numbers: drop such columns, or encode them as numbers."
    text = next((value for value in values.flat if isinstance(value, str | bytes)), None)
    if text is not None:
        raise ValueError(f"{name} holds text, such as {str(text)[:40]!r}. {advice}")
    if values.dtype != object:
        raise ValueError(f"{name} holds {values.dtype} values. {advice}")
    try:
        return values.astype(np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} holds something that is not a number. {advice}") from error


def not_finite(table: np.ndarray, name: str) -> ValueError:
    """Return the error for a table that holds NaN or infinity."""
    column = np.isfinite(table).all(axis=0).argmin()
    problem = "NaN (a missing value)" if np.isnan(table[:, column]).any() else "infinity"
    return ValueError(
        f"{name} contains {problem} in column {column}, counting from 0. "
        "Drop those rows or fill the values in."
    )


def as_centroids(centroids: ArrayLike, table: np.ndarray, k: int | None = None) -> np.ndarray:
    """Return a float64 copy of centroids that fit the table, and number ``k`` if given."""
    result = as_table(centroids, "centroids").astype(np.float64, "C")
    if result.shape[1] != table.shape[1]:
        raise ValueError(
            f"X has {table.shape[1]} columns but the centroids have {result.shape[1]}. "
            "Give both the same features."
        )
    if k is not None and len(result) != k:
        raise ValueError(
            f"init has {len(result)} centroids but n_clusters is {k}. Make them agree."
        )
    return result


def as_count(value: Any, name: str, least: int = 1) -> int:
    """Return a whole number that is at least ``least``."""
    if isinstance(value, bool) or not isinstance(value, (int, Integral)) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(value)


def as_cluster_count(n_clusters: Any, n_points: int) -> int:
    """Return a number of clusters that so many points can fill."""
    k = as_count(n_clusters, "n_clusters")
    if k > n_points:
        raise ValueError(
            f"Cannot make {k} clusters from n_samples={n_points} points. "
            f"Use n_clusters={n_points} or fewer, or more data."
        )
    return k


def distinct_rows(table: np.ndarray, enough: int) -> np.ndarray:
    """Return ``enough`` different rows, or all there are, reading no further than it must."""
    found = np.unique(table[: 2 * enough], axis=0)
    for rows in blocks(table):
        if len(found) >= enough:
            break
        found = np.unique(np.concatenate([found, table[rows]]), axis=0)
    return found[:enough]


def require_distinct(table: np.ndarray, k: int) -> np.ndarray:
    """Return k different rows, or raise the error that says there are too few."""
    rows = distinct_rows(table, k)
    if len(rows) < k:
        raise too_few_distinct(len(rows), k)
    return rows


def too_few_distinct(n_distinct: int, k: int) -> ValueError:
    """Return the error for data whose duplicates leave fewer points than clusters."""
    points = "1 distinct point" if n_distinct == 1 else f"{n_distinct} distinct points"
    return ValueError(
        f"X has only {points}, which cannot make {k} clusters. "
        f"Use n_clusters={n_distinct} or fewer."
    )


def as_codes(labels: ArrayLike, n_points: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Number any labels 0, 1, 2, ... and return those numbers with each cluster's size."""
    values = np.asarray(labels)
    if values.ndim != 1 or len(values) != (n_points or len(values)) or not len(values):
        raise ValueError(
            f"labels has shape {values.shape}. Give one label per point: ({n_points or 'n'},)."
        )
    try:
        names, codes, sizes = np.unique(values, return_inverse=True, return_counts=True)
        if (names == names).all():
            return codes, sizes
    except TypeError:
        pass
    raise ValueError("labels has missing values or mixes types. Use all numbers or all text.")


def as_generator(random_state: Seed) -> np.random.Generator:
    """Return a Generator: the one given, or one seeded by a number, a RandomState or chance."""
    if isinstance(random_state, np.random.RandomState):
        return np.random.default_rng(random_state.randint(2**32, size=4, dtype=np.uint32))
    try:
        return np.random.default_rng(random_state)
    except (TypeError, ValueError):
        raise ValueError(
            "random_state must be None, a whole number (0 or more), a Generator or a "
            f"RandomState, not {random_state!r}."
        ) from None


def as_partition(labels: ArrayLike, n_points: int, measure: str) -> tuple[np.ndarray, np.ndarray]:
    """Like ``as_codes``, for a measure that compares spread within and between clusters."""
    codes, sizes = as_codes(labels, n_points)
    if not 1 < len(sizes) < n_points:
        raise ValueError(
            f"{measure} needs at least 2 clusters, and fewer clusters than points, "
            f"but these labels put {n_points} points in {len(sizes)}. Use another k."
        )
    return codes, sizes
