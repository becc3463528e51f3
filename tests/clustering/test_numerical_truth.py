"""Any offset, scale, type or layout gives the same clusters."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmeans_lessons import (
    KMeans,
    MiniBatchKMeans,
    kmeans,
    kmeans_plusplus,
    minibatch_kmeans,
    silhouette_samples,
    silhouette_score,
)
from kmeans_lessons.clustering import calinski_harabasz
from tests.clustering.helpers import assert_identical, column, grid_blobs, quick, same_groups, seeds

PAIRS = column(0, 1, 4, 5)
WHOLE_NUMBERS = np.random.default_rng(0).integers(0, 120, (90, 3))


@pytest.mark.parametrize("X", [PAIRS + 1.7e9, (PAIRS + 1e5).astype("f4"), PAIRS - 1e15])
def test_two_pairs_far_from_zero(X):
    result = kmeans(X, 2, random_state=0)
    assert same_groups(result.labels, [0, 0, 1, 1])
    assert result.inertia == 1
    np.testing.assert_array_equal(result.predict(X), result.labels)
    assert silhouette_score(X, result.labels) == pytest.approx(0.746031746)
    assert calinski_harabasz(X, result.labels) == 32
    assert minibatch_kmeans(X, 2, random_state=0).inertia == 1
    assert KMeans(2).fit(X).transform(X).min(axis=1).tolist() == [0.5] * 4


def test_bytes_do_not_wrap_around():
    result = kmeans(column(0, 16, 240, 255, dtype=np.uint8), 2)
    assert sorted(result.centroids.ravel()) == [8, 247.5]
    assert result.inertia == 240.5


@pytest.mark.parametrize(
    "fit",
    [
        lambda X: kmeans(X, 3),
        lambda X: kmeans(X, 3, init="random"),
        lambda X: kmeans(X, 3, init=X[1:4]),
        lambda X: kmeans_plusplus(X, 3),
        lambda X: minibatch_kmeans(X, 3),
        lambda X: minibatch_kmeans(X, 3, init=X[1:4]),
        lambda X: KMeans(3).fit(X),
        lambda X: MiniBatchKMeans(3).partial_fit(X),
    ],
)
@pytest.mark.parametrize("X", [column(0, 0, 0, 7, 7), column(0.1, 0.1, 0.1, -0.0, 0.0)])
def test_two_distinct_points_cannot_make_three_clusters(fit, X):
    with pytest.raises(ValueError, match="only 2 distinct points"):
        fit(X)


def test_copies_of_a_point_have_no_inertia():
    assert kmeans(column(*[0.1] * 3, *[0.7] * 49), 2).inertia == 0


@pytest.mark.parametrize("fit", [kmeans, minibatch_kmeans])
@pytest.mark.parametrize(
    "X",
    [
        *(WHOLE_NUMBERS.astype(kind) for kind in ("i1", "u2", "f2", "f4", ">f8", "g", object)),
        WHOLE_NUMBERS.tolist(),
        np.asfortranarray(WHOLE_NUMBERS, dtype=float),
        np.repeat(WHOLE_NUMBERS.astype(float), 2, axis=1)[:, ::2],
        WHOLE_NUMBERS.astype(float)[::-1].copy()[::-1],
        np.frombuffer(b"x" + WHOLE_NUMBERS.astype(float).tobytes(), offset=1).reshape(-1, 3),
        np.ma.array(WHOLE_NUMBERS),
        pd.DataFrame(WHOLE_NUMBERS),
        pd.DataFrame(WHOLE_NUMBERS).astype({0: "Int64", 1: "float32", 2: object}),
    ],
)
def test_type_and_layout_change_nothing(fit, X):
    assert_identical(fit(X, 4, random_state=0), fit(WHOLE_NUMBERS * 1.0, 4, random_state=0))


@quick
@given(
    seeds,
    st.sampled_from([1e-300, 1e-160, 1e-22, 3.7, 1e25, 1e155, 1e300]),
    st.sampled_from([0, -1e3, 1e6]),
    st.sampled_from([kmeans, minibatch_kmeans]),
)
def test_results_follow_translation_and_scaling(seed, scale, shift, fit):
    X, _ = grid_blobs(side=2, size=15, spread=0.2, seed=seed)
    moved = (X + shift) * scale
    before = moved.copy()
    plain, result = fit(X, 4, random_state=seed), fit(moved, 4, random_state=seed)
    np.testing.assert_array_equal(result.labels, plain.labels)
    np.testing.assert_array_equal(result.predict(moved), plain.labels)
    np.testing.assert_allclose(result.centroids / scale - shift, plain.centroids, atol=1e-7)
    assert result.inertia == pytest.approx(plain.inertia * scale * scale, rel=1e-7, abs=1e-320)
    silhouettes = [silhouette_samples(data, plain.labels) for data in (X, moved)]
    np.testing.assert_allclose(*silhouettes, atol=1e-7)
    np.testing.assert_array_equal(moved, before)


@pytest.mark.parametrize("fit", [kmeans, minibatch_kmeans])
def test_a_huge_constant_column_and_a_wild_outlier_hide_nothing(fit):
    X = np.column_stack([np.full(5, 1e200), [0, 1, 4, 5, 1e40]])
    result = fit(X, 3, random_state=0)
    assert same_groups(result.labels, [0, 0, 1, 1, 2])
    assert result.inertia == 1
