"""Bad input gets a ValueError that names the cause."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import kmeans_lessons as kl
from kmeans_lessons.clustering import calinski_harabasz, stability

GOOD = np.array([[0.0, 0], [1, 0], [5, 5]])
TAKES_DATA = [
    lambda X: kl.kmeans(X, 2),
    lambda X: kl.lloyd(X, GOOD[:2]),
    lambda X: kl.lloyd_steps(X, GOOD[:2]),
    lambda X: kl.kmeans_plusplus(X, 2),
    lambda X: kl.minibatch_kmeans(X, 2),
    lambda X: kl.silhouette_score(X, [0, 0, 1]),
    lambda X: calinski_harabasz(X, [0, 0, 1]),
    lambda X: stability(X, 2),
    lambda X: kl.choose_k(X),
    lambda X: kl.kmeans(GOOD, 2).predict(X),
    lambda X: kl.KMeans(2).fit(X),
    lambda X: kl.MiniBatchKMeans(2).partial_fit(X),
]


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ([[0, 0], [1, np.nan], [5, 5]], "NaN .* column 1"),
        ([[0, 0], [1, None], [5, 5]], "NaN"),
        (pd.DataFrame({"a": [0, 1, 2], "b": pd.array([1, None, 3], "Int64")}), "NaN"),
        ([[0, 0], [-np.inf, 0], [5, 5]], "infinity in column 0"),
        (np.ma.masked_equal(GOOD, 1), "masked"),
        ([["a", "b"]] * 3, "text"),
        ([["1", "2"]] * 3, "text"),
        (pd.DataFrame({"a": [0, 1, 2], "island": list("xyz")}), "'island' .* text"),
        (pd.DataFrame({"a": [0, 1, 2], "day": pd.date_range("2020", periods=3)}), "'day'"),
        (GOOD * 1j, "omplex"),
        (np.empty((0, 2)), "empty"),
        (pd.DataFrame(), "empty"),
        ([0, 1, 5], r"reshape\(-1, 1\)"),
        (pd.Series([0, 1, 5]), r"reshape\(-1, 1\)"),
        (np.zeros((4, 4, 3)), r"reshape\(-1, 3\)"),
        ([[0, 0], [1], [5, 5]], "differ in length"),
        (sparse.csr_array(GOOD), "toarray"),
    ],
)
def test_bad_data(X, message):
    for call in TAKES_DATA:
        with pytest.raises(ValueError, match=message):
            call(X)


@pytest.mark.parametrize("k", [0, -1, 4, 2.5, "2", None, True])
@pytest.mark.parametrize("fit", [kl.kmeans, kl.kmeans_plusplus, kl.minibatch_kmeans])
def test_impossible_k(fit, k):
    with pytest.raises(ValueError, match="n_clusters"):
        fit(GOOD, k)


@pytest.mark.parametrize("fit", [kl.kmeans, kl.minibatch_kmeans])
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"init": "best"}, "init must be"),
        ({"init": GOOD}, "3 centroids but n_clusters is 2"),
        ({"init": [[0], [1]]}, "2 columns but the centroids have 1"),
        ({"init": [[0, 0], [np.nan, 1]]}, "centroids contains NaN"),
        ({"n_init": 0}, "n_init"),
        ({"max_iter": 0}, "max_iter"),
        ({"random_state": -1}, "random_state"),
        ({"random_state": "seven"}, "random_state"),
    ],
)
def test_bad_options(fit, options, message):
    with pytest.raises(ValueError, match=message):
        fit(GOOD, 2, **options)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([0, 1], "one label per point"),
        ([0, 0, 0], "at least 2 clusters"),
        ([0, 1, 2], "fewer clusters than points"),
        ([0, 0, np.nan], "missing"),
        (["a", "a", None], "missing"),
    ],
)
def test_bad_labels(labels, message):
    with pytest.raises(ValueError, match=message):
        kl.silhouette_score(GOOD, labels)
