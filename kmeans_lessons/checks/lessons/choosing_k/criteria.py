"""Two ways to rank values of k from sums of squares: the elbow, and Calinski-Harabasz."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from ...exercise import Case, Exercise, Function, Mistake
from ...geometry import Array, means, points_and_centroids, squared


def _depths(ks: Array, inertias: Array) -> Array:
    return np.interp(ks, ks[[0, -1]], inertias[[0, -1]]) - inertias


def _bend(ks: Array, inertias: Array) -> int:
    return int(ks[np.argsort(_depths(ks, inertias))[-1]])


def _bend_if_even(ks: Array, inertias: Array) -> int:
    return int(ks[_depths(np.arange(len(ks)), inertias).argmax()])


def _curves(rng: Generator) -> Iterator[Case]:
    """Falling curves with one deepest point. Uneven steps in k always make a difference."""
    uneven = (np.array([1, 2, 3, 4, 6, 10, 20, 40]), np.array([2, 3, 4, 5, 10, 25, 60]))
    even = (np.arange(4, 7), np.arange(1, 13), np.arange(3, 19), np.arange(5, 70, 5))
    for ks in (*even, *even[1:], *uneven):
        while True:
            drops = -np.diff(ks ** -rng.uniform(0.3, 1)) * rng.uniform(0.6, 1.4, len(ks) - 1)
            inertias = (
                np.append(drops[::-1].cumsum()[::-1], 0) * 900 + rng.uniform(20, 400)
            ).round(1)
            second, first = np.sort(_depths(ks, inertias))[-2:]
            is_telling = np.ptp(np.diff(ks)) == 0 or _bend_if_even(ks, inertias) != _bend(
                ks, inertias
            )
            if first > second + 0.2 and is_telling:
                break
        yield ks, inertias
    # This curve begins above its line, by more than it later falls below it.
    yield np.arange(2, 8), np.array([100, 99, 97, 40, 12, 8]) * rng.integers(2, 9)


deepest_bend = Exercise(
    name="deepest_bend",
    reference=_bend,
    examples=[(np.array([2, 3, 4, 5, 6]), np.array([100.0, 60.0, 30.0, 25.0, 20.0]))],
    cases=_curves,
    from_scratch=True,
    hints=(
        "The line starts at the first inertia, and falls by the same amount for each unit of k.",
        "Compute the line's height at every k at once, and subtract the inertias.",
        "`argmax` gives the position of the largest depth. The answer is the k at that position.",
    ),
    mistakes=[
        Mistake(
            "position-for-k",
            "You return a position in the array. Look up which k stands there: `ks` need not "
            "start at 1 or go up in ones.",
            like=[
                lambda ks, inertias: _depths(ks, inertias).argmax(),
                lambda ks, inertias: _depths(ks, inertias).argmax() + 1,
                lambda ks, inertias: _depths(ks, inertias).argmax() + ks[0],
            ],
        ),
        Mistake(
            "even-steps",
            "Your line falls equally from each entry to the next, but the values of k need not "
            "be evenly spaced. Compute its height from k itself.",
            like=_bend_if_even,
        ),
        Mistake(
            "depth-for-k",
            "You return how deep the bend is. Return the k at which it lies.",
            like=lambda ks, inertias: _depths(ks, inertias).max(),
        ),
        Mistake(
            "above-the-line",
            "You pick a point above the line. Only depth below it counts, so keep the sign.",
            when=lambda t: (
                _depths(t["ks"], t["inertias"])[t["ks"] == t.got].item() < -1e-6
                and t.got == t["ks"][np.abs(_depths(t["ks"], t["inertias"])).argmax()]
            ),
        ),
        Mistake(
            "end-of-range",
            "You pick an end of the range, where the curve touches the line. Look for the point "
            "that is farthest below it, and check which way round you subtract.",
            when=lambda t: t.got in t["ks"][[0, -1]],
        ),
    ],
)


def _index(
    X: Array,
    labels: Array,
    *,
    weigh: Function = lambda sizes: sizes,
    middle: Function = lambda X, centroids: X.mean(0),
    power: float = 1,
    ratio: Function = lambda B, J, n, k: B * (n - k) / (J * (k - 1)),
) -> float:
    """The index. The defaults are right, and each keyword is a part that can be got wrong."""
    sizes = np.bincount(labels)
    centroids = means(X, labels, X[: len(sizes)])
    between = weigh(sizes) @ squared(centroids, [middle(X, centroids)])[:, 0] ** power
    within = np.sum(squared(X, centroids)[np.arange(len(X)), labels] ** power)
    return float(ratio(between, within, len(X), len(sizes)))


def _unequal_clusters(rng: Generator) -> Iterator[Case]:
    for sizes, d in (((2, 4), 1), ((3, 1, 4), 2), ((2, 5, 3, 7), 3), ((9, 2, 4, 3, 6), 4)):
        labels = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
        spread, centroids = points_and_centroids(rng, len(labels), len(sizes), d)
        yield spread + 2 * centroids[labels], labels
    yield (spread + 2 * centroids[labels]).astype(np.int64), labels


calinski_harabasz_index = Exercise(
    name="calinski_harabasz_index",
    reference=lambda X, labels: _index(X, labels),
    examples=[(np.array([[0.0], [2], [9], [11], [13]]), np.array([0, 0, 1, 1, 1]))],
    cases=_unequal_clusters,
    from_scratch=True,
    hints=(
        "Go through the clusters. Each adds one term to B and one to J, both from its centroid.",
        "A cluster's term in B is its size times the squared distance from its centroid to the "
        "mean of all the points. Or use the fact that B and J add up to the total.",
    ),
    mistakes=[
        Mistake(
            "sizes-left-out",
            "In your B every centroid counts once. It should count once for each of its points.",
            like=partial(_index, weigh=np.ones_like),
        ),
        Mistake(
            "mean-of-centroids",
            "Your B is measured from the wrong place. Use the mean of all the points, feature by "
            "feature, which is not the mean of the centroids when sizes differ.",
            like=[
                partial(_index, middle=lambda X, centroids: centroids.mean(0)),
                partial(_index, middle=lambda X, centroids: np.full(X.shape[1], X.mean())),
            ],
        ),
        Mistake(
            "not-squared",
            "You add up distances. Both B and J add up squared distances.",
            like=partial(_index, power=0.5),
        ),
        Mistake(
            "divisors",
            "Your B and J are right, but not what they are divided by: k - 1 for B, and n - k "
            "for J. Mind the brackets.",
            like=[
                partial(_index, ratio=ratio)
                for ratio in (
                    lambda B, J, n, k: B / J,
                    lambda B, J, n, k: B / k / (J / (n - k)),
                    lambda B, J, n, k: B / (n - k) / (J / (k - 1)),
                    lambda B, J, n, k: B / (k - 1) / J / (n - k),
                )
            ],
        ),
        Mistake(
            "upside-down",
            "Your ratio is upside down. The spread between the clusters goes on top.",
            like=lambda X, labels: 1 / _index(X, labels),
        ),
        Mistake(
            "total-for-between",
            "You use the total sum of squares for B. The total is B and J together.",
            like=partial(_index, ratio=lambda B, J, n, k: (B + J) / (k - 1) / (J / (n - k))),
        ),
    ],
)
