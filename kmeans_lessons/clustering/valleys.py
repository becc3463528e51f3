"""Are the clusters separate? Look for a valley: a stretch between two where the points thin out.

Walk from one centroid to its neighbour. In a single cloud, however skewed, the density on the way
never falls below that at both ends. If it does, by more than chance allows, there is a valley.
Counting points in windows, unlike a test on a whole sample, also sees a group of a few rows.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import bdtrc

from .result import Clustering

FEWEST_ROWS = 3  # One or two rows by themselves are outliers, not a group.
ENOUGH_ROWS = 2_000  # Of the smaller cluster of a pair. More would only take longer.

# The line runs from 0 at one centroid to 1 at the other.
VALLEY_WIDTHS = np.array([0.25, 0.4, 0.6, 0.8])  # Around the point where a valley should lie.
PEAK_RADII = np.array([[0.75], [1.5]])  # Around its ends, in standard deviations of the cluster.
HAIR = 1e-9  # So that equal points have a width, and rounding moves none out of a window.


class Standard(NamedTuple):
    """What counts as a valley: how rarely chance makes it, and its density beside the peaks'."""

    significance: float
    density: float


USUAL = Standard(0.004, 0.75)
# A count of groups that changes under either of these is a close call.
STRICT, LENIENT = Standard(0.0004, 0.65), Standard(0.02, 0.85)


class Valleys:
    """Some data, ready to be searched for valleys between the clusters of any clustering."""

    def __init__(self, X: np.ndarray, rng: np.random.Generator) -> None:
        self._order = rng.random(len(X)).argsort()  # So that the first rows are a random sample.
        self._X = spread_ties(X[self._order], rng)

    def groups(self, fit: Clustering, standard: Standard = USUAL) -> int:
        """Join all neighbouring clusters with no valley between them, and count the groups left."""
        labels, sizes = fit.labels[self._order], np.bincount(fit.labels)
        clusters = np.flatnonzero(sizes >= FEWEST_ROWS)
        group = np.arange(len(clusters))
        # More clusters give chance more borders at which to fake a valley.
        significance = standard.significance / max(1, len(clusters) - 1) ** 1.5
        for i, j in _neighbours(fit.centroids[clusters]):
            if group[i] != group[j]:
                pair = clusters[[i, j]]
                n = len(labels) * ENOUGH_ROWS // sizes[pair].min()
                members = labels[:n] == pair[:, None]
                views = _views(self._X[:n], members, fit.centroids[pair], sizes[pair])
                p_values = (_p_value(*view, sizes[pair], standard.density) for view in views)
                if all(p > significance for p in p_values):
                    group[group == group[j]] = group[i]
        return max(1, len(set(group)))


def _neighbours(centroids: np.ndarray) -> list[tuple[int, int]]:
    """List the pairs whose midpoint has no other centroid nearer to it (the Gabriel graph)."""
    squares = cdist(centroids, centroids, "sqeuclidean")
    pairs = combinations(range(len(centroids)), 2)
    return [(i, j) for i, j in pairs if (squares[i] + squares[j]).min() >= squares[i, j]]


def _views(
    X: np.ndarray, members: np.ndarray, ends: np.ndarray, sizes: np.ndarray
) -> Iterator[tuple[np.ndarray, list[float]]]:
    """Look along the line between two centroids, and along the column in which they differ most.

    A view is the sorted places of the points near the line, and each cluster's spread along it.
    Points of any cluster count, since a third cluster may fill the space between the two.
    """
    first, second = members
    length = np.linalg.norm(ends[1] - ends[0])
    offsets, direction = (X - ends[0]) / length, (ends[1] - ends[0]) / length
    places = offsets @ direction
    aside = np.einsum("ij,ij->i", offsets, offsets) - places**2  # Squared distance from the line.
    is_near = aside <= aside[first | second].max() + HAIR
    spreads = [places[first].std(), places[second].std()]

    # With many columns, k-means can find a line that parts any points, for each one tilts the line
    # by pulling on its centroid. Take that pull back twice: it also chose the point's cluster.
    places[first] += 2 * aside[first] / sizes[0]
    places[second] -= 2 * aside[second] / sizes[1]
    yield np.sort(places[is_near]), spreads

    column = np.abs(direction).argmax()
    places = offsets[:, column] / direction[column]
    yield np.sort(places[is_near]), [places[first].std(), places[second].std()]


def _p_value(places: np.ndarray, spreads: list[float], sizes: np.ndarray, density: float) -> float:
    """Return how rarely an even density would leave the middle so much emptier than both ends.

    With an even density, a point that is in a peak's window or the valley's falls in each in
    proportion to its width, so the count is binomial. One point is spent on placing the peak.
    """

    def count(start: np.ndarray, stop: np.ndarray) -> np.ndarray:
        return places.searchsorted(stop, "right") - places.searchsorted(start, "left")

    middle = 0.25 + 0.5 * sizes[0] / sizes.sum()  # The larger cluster's slope reaches further.
    low = middle * (1 - VALLEY_WIDTHS)
    high = low + VALLEY_WIDTHS
    in_valley = count(low, high)
    first, second = (PEAK_RADII * spread + HAIR for spread in spreads)
    p_values = []
    for start, stop in (-first, np.minimum(first, low)), (np.maximum(1 - second, high), 1 + second):
        in_peak, width = count(start, stop), stop - start
        p = bdtrc(in_peak - 2, in_peak + in_valley - 1, width / (width + VALLEY_WIDTHS))
        is_deep = in_valley / VALLEY_WIDTHS < density * (in_peak - 1) / width
        p_values.append(np.where(is_deep, p, 1).min(axis=0))
    return float(np.maximum(*p_values).min())


def spread_ties(X: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Spread equal values evenly over their step, so that 4 out of 5 stands for 3.5 to 4.5.

    Otherwise every step of a rating or a count would be a valley. Steps may be uneven, as after a
    logarithm, but a space over twice as wide as those beside it is a real one, and stays open.
    """
    spread = X.copy()
    for column in spread.T:
        values, counts = np.unique(column, return_counts=True)
        if 1 < len(values) < len(column):
            steps = np.pad(np.diff(values), 1, mode="reflect")
            steps = np.pad(
                np.minimum(steps[1:-1], 2 * np.maximum(steps[:-2], steps[2:])), 1, "edge"
            )
            ranks = values.searchsorted(column)
            below, above = steps[ranks] / 2, steps[ranks + 1] / 2
            column += (counts[ranks] > 1) * (rng.random(len(column)) * (below + above) - below)
    return spread
