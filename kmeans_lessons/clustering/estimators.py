"""The clustering functions as scikit-learn estimators, for pipelines and grid searches."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    ClusterMixin,
    TransformerMixin,
)
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from .fitting import kmeans
from .inputs import Seed, as_centroids, as_cluster_count, as_count, as_generator, as_table
from .kernels import cluster_sizes
from .labelling import distance_table, label_table, survey, table_inertia
from .minibatch import minibatch_kmeans, minibatch_step
from .minibatch_start import cluster_sample, draw_sample
from .result import Clustering


def _stock_complaint(X: Any) -> str:
    """Return scikit-learn's own words for bad data, which its tools look for."""
    if not hasattr(X, "columns") and not hasattr(X, "toarray"):
        try:
            check_array(X)
        except ValueError as error:
            return f"({error})"
    return ""


class _CentroidModel(
    ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator
):
    """What can be done with fitted centroids, however they were found."""

    n_init: int | str

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return the label of the nearest centroid to each row."""
        return label_table(self._new_table(X), self.cluster_centers_)

    def transform(self, X: ArrayLike) -> np.ndarray:
        """Return the distance from each row to every centroid, with shape (n, n_clusters)."""
        return distance_table(self._new_table(X), self.cluster_centers_)

    def score(self, X: ArrayLike, y: Any = None) -> float:
        """Return minus the inertia of ``X``, so that higher is better."""
        return -table_inertia(self._new_table(X), self.cluster_centers_)

    def _table(self, X: Any, reset: bool) -> np.ndarray:
        """Check ``X``, and record or compare the number and names of its columns."""
        try:
            table = as_table(X)
        except ValueError as error:
            raise ValueError(f"{error} {_stock_complaint(X)}".strip()) from None
        validate_data(
            self, X if hasattr(X, "columns") else table, reset=reset, skip_check_array=True
        )
        return table

    def _new_table(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self, "cluster_centers_")
        return self._table(X, reset=False)

    def _n_starts(self) -> int:
        return 1 if self.n_init == "auto" else as_count(self.n_init, "n_init")

    def _keep(self, result: Clustering) -> None:
        self.cluster_centers_, self.labels_ = result.centroids, result.labels
        self.inertia_, self.n_iter_ = result.inertia, result.n_iter
        self._n_features_out = len(result.centroids)


class KMeans(_CentroidModel):
    """``kmeans`` as an estimator. For the parameters and the algorithm:

        from kmeans_lessons import kmeans
        kmeans??

    ``fit`` sets ``cluster_centers_``, ``labels_``, ``inertia_`` and ``n_iter_``.
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: str | ArrayLike = "k-means++",
        n_init: int | str = 1,
        swap: bool = True,
        max_iter: int = 300,
        random_state: Seed = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.swap = swap
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        """Cluster the rows of ``X``. ``y`` is ignored."""
        result = kmeans(
            self._table(X, reset=True),
            self.n_clusters,
            init=self.init,
            n_init=self._n_starts(),
            swap=self.swap,
            max_iter=self.max_iter,
            random_state=self.random_state,
        )
        self._keep(result)
        return self


class MiniBatchKMeans(_CentroidModel):
    """``minibatch_kmeans`` as an estimator. For the parameters and the algorithm:

        from kmeans_lessons import minibatch_kmeans
        minibatch_kmeans??

    It sets the attributes of ``KMeans``. As in scikit-learn, ``n_steps_`` counts the batches, and
    ``n_iter_`` the passes over the data that they add up to.
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: str | ArrayLike = "k-means++",
        n_init: int | str = 1,
        batch_size: int = 1024,
        max_iter: int = 100,
        random_state: Seed = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.batch_size = batch_size
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        """Cluster the rows of ``X`` afresh. ``y`` is ignored."""
        table = self._table(X, reset=True)
        result = minibatch_kmeans(
            table,
            self.n_clusters,
            batch_size=self.batch_size,
            init=self.init,
            n_init=self._n_starts(),
            max_iter=self.max_iter,
            random_state=self.random_state,
        )
        self._keep(result)
        self.n_steps_ = result.n_iter
        self.n_iter_ = -(-result.n_iter * min(self.batch_size, len(table)) // len(table))
        self._counts = cluster_sizes(result.labels, len(result.centroids))
        return self

    def partial_fit(self, X: ArrayLike, y: Any = None) -> Self:
        """Update the centroids with ``X`` as one batch.

        ``labels_`` and ``inertia_`` then describe that batch. The first batch also chooses the
        start, so it should be a fair sample of the whole.
        """
        is_first = not hasattr(self, "cluster_centers_")
        batch = self._table(X, reset=is_first)
        if is_first:
            k = as_count(self.n_clusters, "n_clusters")
            size, rng = as_count(self.batch_size, "batch_size"), as_generator(self.random_state)
            n_init = self._n_starts()
            if isinstance(self.init, str):
                sample = draw_sample(batch, as_cluster_count(k, len(batch)), size, rng)
                centroids = cluster_sample(sample, k, self.init, n_init, rng)
            else:
                centroids = as_centroids(self.init, batch, k)
            counts, n_steps = np.zeros(k, np.int64), 0
        else:
            centroids, counts, n_steps = self.cluster_centers_, self._counts, self.n_steps_
        centroids, self._counts, is_calm = minibatch_step(batch, centroids, counts)
        fit = survey(batch, centroids)
        self._keep(Clustering(centroids, fit.labels, fit.inertia, 1, is_calm))
        self.n_steps_ = n_steps + 1
        return self
