"""Measures of each cluster: its size and spread, and the cost of removing, merging or splitting."""

from typing import NamedTuple

import numpy as np

from .lanes import LANES, store
from .running import kernel, map_blocks, run_in_parts
from .search import two_nearest
from .tiles import count_from, squared_distance


class Summary(NamedTuple):
    """Facts about each cluster. One whose radius is 0 has no meaningful ``farthest``."""

    sizes: np.ndarray
    inertias: np.ndarray
    radii: np.ndarray
    farthest: np.ndarray


def summarise(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> Summary:
    """Return each cluster's size and inertia, how far its farthest member is, and that member.

    In NumPy:
        members = membership(labels, len(centroids))
        D2 = members * squared_distances(centroids, X)
        members.sum(axis=1), D2.sum(axis=1), np.sqrt(D2.max(axis=1)), X[D2.argmax(axis=1)]
    """
    k = len(centroids)
    sizes, rows = np.zeros(k, np.int64), np.zeros(k, np.intp)
    inertias, largest = np.zeros(k), np.zeros(k)
    _summarise(X, labels, centroids, sizes, inertias, largest, rows)
    return Summary(sizes, inertias, np.sqrt(largest), X[rows])


def cluster_sizes(labels: np.ndarray, k: int) -> np.ndarray:
    """Return the number of points in each cluster, without copying the labels.

    In NumPy:
        np.bincount(labels, minlength=k)
    """
    sizes = np.zeros(k, np.int64)
    _count(labels, sizes)
    return sizes


def removal_costs(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Return how much the inertia would rise if each centroid alone were removed.

    In NumPy:
        first, second = np.sort(squared_distances(X, centroids), axis=1).T[:2]
        membership(nearest(X, centroids), len(centroids)) @ (second - first)
    """

    def measure(rows: slice) -> np.ndarray:
        costs = np.zeros(len(centroids))
        _add_removal_costs(X[rows], centroids, costs)
        return costs

    return sum(map_blocks(measure, X, len(centroids)), np.zeros(len(centroids)))


def cheapest_merges(centroids: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each cluster's cheapest partner to merge with, and the inertia that would add.

    In NumPy:
        costs = np.outer(sizes, sizes) / np.add.outer(sizes, sizes)
        costs *= squared_distances(centroids, centroids) + np.diag([np.inf] * len(sizes))
        costs.argmin(axis=1), costs.min(axis=1)
    """
    k = len(centroids)
    partners, costs = np.empty(k, np.intp), np.empty(k)
    run_in_parts(_find_merges, (centroids, sizes, partners, costs), k, 10 * k * centroids.size)
    return partners, costs


def far_sides(
    X: np.ndarray, labels: np.ndarray, centroids: np.ndarray, far: np.ndarray, near: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Count and add up each cluster's members that are nearer to its ``far`` than its ``near``.

    All are measured from the cluster's centroid. ``far`` and ``near`` have the shape (tries, k, d).

    In NumPy:
        x = X - centroids[labels]
        is_far = np.sum((x - far[:, labels]) ** 2, 2) < np.sum((x - near[:, labels]) ** 2, 2)
        members = membership(labels, len(centroids)) & is_far[:, None]
        members.sum(axis=2), members @ x
    """
    normals, offsets = far - near, np.add.reduce(far * far - near * near, axis=2) / 2
    counts, sums = np.zeros(offsets.shape), np.zeros(normals.shape)
    _sum_beyond_planes(X, labels, centroids, normals, offsets, sums, counts)
    return counts, sums


@kernel
def _summarise(
    X: np.ndarray,
    labels: np.ndarray,
    centroids: np.ndarray,
    sizes: np.ndarray,
    inertias: np.ndarray,
    largest: np.ndarray,
    rows: np.ndarray,
) -> None:
    for i in range(X.shape[0]):
        own = np.uint32(labels[i])
        error = squared_distance(X, i, centroids, np.intp(own))
        sizes[own] += 1
        inertias[own] += error
        if error > largest[own]:
            rows[own], largest[own] = i, error


@kernel
def _count(labels: np.ndarray, sizes: np.ndarray) -> None:
    for i in range(labels.shape[0]):
        sizes[np.uint32(labels[i])] += 1


@kernel
def _add_removal_costs(X: np.ndarray, centroids: np.ndarray, costs: np.ndarray) -> None:
    n, d = X.shape
    tile, found = np.empty((d, LANES), np.float64), np.empty((2, LANES), np.float64)
    rows = np.empty(LANES, np.intp)
    for first in range(0, n, LANES):
        count_from(rows, first, n)
        label, best, second = two_nearest(tile, X, rows, centroids)
        store(found, 0, label)
        store(found, 1, second - best)
        for lane in range(LANES if first + LANES < n else n - first):
            costs[np.uintp(found[0, lane])] += found[1, lane]


@kernel
def _find_merges(
    centroids: np.ndarray,
    sizes: np.ndarray,
    partners: np.ndarray,
    costs: np.ndarray,
    start: int,
    stop: int,
    thread: int,
) -> None:
    for a in range(start, stop):
        partners[a], costs[a] = a, np.inf
        for b in range(centroids.shape[0]):
            weight = sizes[a] * sizes[b] / (sizes[a] + sizes[b])
            cost = weight * squared_distance(centroids, a, centroids, b)
            if b != a and cost < costs[a]:
                partners[a], costs[a] = b, cost


@kernel
def _sum_beyond_planes(
    X: np.ndarray,
    labels: np.ndarray,
    centroids: np.ndarray,
    normals: np.ndarray,
    offsets: np.ndarray,
    sums: np.ndarray,
    counts: np.ndarray,
) -> None:
    """Count and add up the members beyond each cluster's planes, relative to its centroid.

    The last four arrays are indexed by plane, then cluster.
    """
    for i in range(X.shape[0]):
        own = np.uint32(labels[i])
        for plane in range(normals.shape[0]):
            height = 0.0
            for feature in range(X.shape[1]):
                height += (X[i, feature] - centroids[own, feature]) * normals[plane, own, feature]
            beyond = np.float64(height > offsets[plane, own])
            counts[plane, own] += beyond
            for feature in range(X.shape[1]):
                sums[plane, own, feature] += (X[i, feature] - centroids[own, feature]) * beyond
