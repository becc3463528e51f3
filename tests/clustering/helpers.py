"""Plain NumPy answers to test against, and data to test on."""

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st

quick = settings(max_examples=60, deadline=None, derandomize=True, database=None)
seeds = st.integers(0, 2**32 - 1)


def column(*values, dtype=float):
    return np.array(values, dtype=dtype).reshape(-1, 1)


def squared_distances(X, centroids):
    return ((np.asarray(X, float)[:, None] - centroids) ** 2).sum(axis=2)


def same_groups(labels, other):
    return len(set(zip(labels, other, strict=True))) == len(set(labels)) == len(set(other))


def assert_consistent(X, result):
    """The labels are the nearest of the centroids, and the inertia is theirs."""
    distances = squared_distances(X, result.centroids)
    own = distances[np.arange(len(distances)), result.labels]
    np.testing.assert_allclose(own, distances.min(axis=1), rtol=1e-13)
    np.testing.assert_allclose(result.inertia, own.sum(), rtol=1e-11)


def assert_identical(result, other):
    np.testing.assert_array_equal(result.labels, other.labels)
    np.testing.assert_array_equal(result.centroids, other.centroids)
    assert (result.inertia, result.n_iter) == (other.inertia, other.n_iter)


def grid_blobs(side, size, spread, seed=0):
    """Return points around a square grid of centres, and the centres."""
    centres = np.indices((side, side)).reshape(2, -1).T.astype(float)
    X = np.repeat(centres, size, axis=0)
    return X + np.random.default_rng(seed).normal(0, spread, X.shape), centres


@st.composite
def problems(draw):
    """Draw (X, k): smooth, tied, far from zero, or spread over many orders of magnitude."""
    rng = np.random.default_rng(draw(seeds))
    shape = draw(st.integers(3, 200)), draw(st.sampled_from([1, 2, 3, 9, 40]))
    noise = rng.normal(size=shape)
    kinds = {
        "smooth": noise,
        "tied": np.round(noise * 2),
        "offset": noise + 1e12,
        "far groups": noise + 1e7 * rng.integers(3, size=(shape[0], 1)),
        "wild": noise * 10.0 ** rng.integers(-25, 25, size=(shape[0], 1)),
    }
    X = kinds[draw(st.sampled_from(list(kinds)))]
    return X, draw(st.integers(1, min(12, len(np.unique(X, axis=0)))))
