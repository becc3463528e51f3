"""Lloyd's algorithm (lesson 2): assign the points, update the centroids, and repeat."""

from collections.abc import Iterator

from numpy.typing import ArrayLike

from .inputs import as_count
from .kernels import Assignment
from .result import Clustering
from .units import as_start


def lloyd(X: ArrayLike, centroids: ArrayLike, *, max_iter: int = 300) -> Clustering:
    """Cluster ``X`` from these centroids, until no label changes or for ``max_iter`` rounds.

    Neither step of a round can raise the inertia, so the labels settle, in a local minimum.
    ``Assignment`` keeps the labels and does the sums fast. The comments give the same in NumPy.
    """
    # Check the arguments. Numbers too large or small to square are rescaled, until `in_units`.
    X, centroids, units = as_start(X, centroids)
    max_iter = as_count(max_iter, "max_iter", least=0)

    # Assign: give each point the label of its nearest centroid.
    #   labels = ((X[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)
    clusters = Assignment(X, centroids)

    n_iter, converged = 0, False
    while n_iter < max_iter and not converged:
        # Update: move each centroid to the mean of its points. An empty cluster keeps its own.
        #   centroids[j] = X[labels == j].mean(axis=0)
        centroids = clusters.means()

        # Assign again. If no label changes, the means will not change either.
        n_changed = clusters.assign_to_nearest(centroids)
        converged = n_changed == 0
        n_iter += 1

    #   inertia = ((X - centroids[labels]) ** 2).sum()
    inertia = clusters.inertia()
    return Clustering(centroids, clusters.labels, inertia, n_iter, converged).in_units(units)


def lloyd_steps(X: ArrayLike, centroids: ArrayLike, *, max_iter: int = 300) -> Iterator[Clustering]:
    """Yield a snapshot of the start, and one after each round. The last is what ``lloyd`` gives.

    ``lloyd??`` explains the two steps of a round.
    """
    X, centroids, units = as_start(X, centroids)
    max_iter = as_count(max_iter, "max_iter", least=0)
    clusters = Assignment(X, centroids)

    def snapshots() -> Iterator[Clustering]:
        converged = False
        for n_iter in range(max_iter + 1):
            if n_iter > 0:
                converged = clusters.assign_to_nearest(clusters.means()) == 0
            state = clusters.centroids.copy(), clusters.labels.copy(), clusters.inertia()
            yield Clustering(*state, n_iter, converged).in_units(units)
            if converged:
                return

    return snapshots()
