"""Lloyd's algorithm: update the centroids, assign the points, and repeat until nothing changes."""

from collections.abc import Iterator

from numpy.typing import ArrayLike

from .assignment import Assignment, first_assignment
from .inputs import as_count
from .result import Clustering


def rounds(clusters: Assignment, max_iter: int) -> Iterator[tuple[int, bool]]:
    """Improve ``clusters`` in place, yielding (updates so far, converged) along the way."""
    yield 0, False
    for n_iter in range(1, max_iter + 1):
        centroids = clusters.means()
        n_changed = clusters.assign_to_nearest(centroids)
        yield n_iter, n_changed == 0
        if n_changed == 0:
            return


def run_rounds(clusters: Assignment, max_iter: int) -> tuple[int, bool]:
    """Run all the rounds, and return the last (updates so far, converged)."""
    *_, last = rounds(clusters, max_iter)
    return last


def lloyd(X: ArrayLike, centroids: ArrayLike, *, max_iter: int = 300) -> Clustering:
    """Cluster ``X`` from these centroids, until no label changes or for ``max_iter`` updates.

    A cluster that has no points keeps its centroid.
    """
    clusters = first_assignment(X, centroids)
    n_iter, converged = run_rounds(clusters, as_count(max_iter, "max_iter", least=0))
    return Clustering.of(clusters, n_iter, converged).named_like(X)


def lloyd_steps(X: ArrayLike, centroids: ArrayLike, *, max_iter: int = 300) -> Iterator[Clustering]:
    """Yield the start, then the clustering after each update. The last is what ``lloyd`` gives."""
    clusters = first_assignment(X, centroids)
    steps = rounds(clusters, as_count(max_iter, "max_iter", least=0))
    return (Clustering.of(clusters, *step).named_like(X) for step in steps)
