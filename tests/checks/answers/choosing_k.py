"""Model-written answers to the exercises of lesson 4."""

import math

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn import metrics

import kmeans_lessons
from tests.checks.bank import harmless, right, wrong

for name, letter, others in [("fair_comparison", "d", "abc"), ("survey_verdict", "a", "bcd")]:
    right(name, letter.upper())
    for other in others:
        wrong(name, f"option-{other}", other)


def depths(ks, J):
    return np.polyval(np.polyfit(ks[[0, -1]], J[[0, -1]], 1), ks) - J


right("deepest_bend", lambda ks, J: float(pd.Series(depths(ks, J), index=ks).idxmax()))


@right("deepest_bend")
def lowest_after_tilting(ks, inertias):
    slope = (inertias[-1] - inertias[0]) / (ks[-1] - ks[0])
    return min(zip(inertias - slope * ks, ks, strict=True))[1]


for mistake, answer in [
    ("position-for-k", lambda ks, J: np.argmax(depths(ks, J))),
    ("position-for-k", lambda ks, J: np.argmax(depths(ks, J)) + 1),
    ("even-steps", lambda ks, J: ks[np.argmax(np.linspace(J[0], J[-1], len(J)) - J)]),
    ("depth-for-k", lambda ks, J: max(depths(ks, J))),
    ("above-the-line", lambda ks, J: ks[np.argmax(abs(depths(ks, J)))]),
    ("end-of-range", lambda ks, J: ks[np.argmin(depths(ks, J))]),
    ("end-of-range", lambda ks, J: ks[np.argmin(J)]),
    ("borrowed", lambda ks, J: kmeans_lessons.elbow(ks, J)),
    ("depth-for-k", lambda ks, J: J[np.argmax(depths(ks, J))]),
    ("sharpest-turn", lambda ks, J: ks[1 + np.argmax(np.diff(J, 2))]),
    (None, lambda ks, J: ks[depths(ks, J) > 1e-9][-1]),
    (None, lambda ks, J: ks[np.argmax((J[-1] - J[0]) * ks / ks[-1] - J)]),
    (None, lambda ks, J: ks[np.argmax((J[-1] - J[0]) * (ks - 1) / (ks[-1] - 1) - J)]),
    (None, lambda ks, J: ks[np.argmax((J[-1] - J[0]) // (ks[-1] - ks[0]) * ks - J)]),
]:
    wrong("deepest_bend", mistake, answer)


shifted = "It moves the whole line up or down, which leaves the deepest point where it is."
harmless(
    "deepest_bend",
    {
        "along = (ks + ks[0]) / (ks[-1] - ks[0])": shifted,
        "along = (ks - ks[1]) / (ks[-1] - ks[0])": shifted,
        "along = (ks - ks[-1]) / (ks[-1] - ks[0])": shifted,
        "line = inertias[1] + (inertias[-1] - inertias[0]) * along": shifted,
        "line = inertias[-1] + (inertias[-1] - inertias[0]) * along": shifted,
    },
)


def mean_to_others(x, own, distance):
    return distance([x], own).sum() / (len(own) - 1)


def nearest_mean(x, others, distance):
    return min(distance([x], other).mean() for other in others)


def by_point(
    a=mean_to_others,
    b=nearest_mean,
    *,
    distance=cdist,
    score=lambda a, b: (b - a) / max(a, b),
    alone=0,
    names=np.unique,
):
    """The usual loop, with any of its parts replaced. ``alone=None`` has no rule for one point."""

    def silhouettes(X, labels):
        values = []
        for x, label in zip(X, labels, strict=True):
            own, others = X[labels == label], [X[labels == j] for j in names(labels) if j != label]
            is_alone = len(own) == 1 and alone is not None
            values.append(alone if is_alone else score(a(x, own, distance), b(x, others, distance)))
        return np.array(values)

    return silhouettes


usual = right("silhouette_values", by_point())


@right("silhouette_values")
def plain_python(X, labels):
    values = []
    for i, x in enumerate(X):
        found = {}
        for j, y in enumerate(X):
            if i != j:
                found.setdefault(labels[j], []).append(math.dist(x, y))
        means = {label: sum(each) / len(each) for label, each in found.items()}
        a, b = means.pop(labels[i], None), min(means.values())
        values.append(0 if a is None else (b - a) / max(a, b))
    return values


@right("silhouette_values")
def expanded_and_one_hot(X, labels):
    lengths = (X**2).sum(1)
    D = np.sqrt(np.maximum(lengths[:, None] + lengths - 2 * X @ X.T, 0))
    member = labels[:, None] == np.unique(labels)
    sums, sizes = D @ member, member.sum(0)
    a = sums[member] / (member @ sizes - 1)
    b = np.where(member, np.inf, sums / sizes).min(1)
    return np.where(member @ sizes > 1, (b - a) / (np.maximum(a, b) + 1e-12), 0)[:, None]


@right("silhouette_values")
def with_pandas(X, labels):
    D = pd.DataFrame(squareform(pdist(X)) + np.diag(np.full(len(X), np.nan)))
    means = D.groupby(labels).mean().to_numpy().T
    own = labels[:, None] == np.unique(labels)
    a, b = means[own], np.where(own, np.inf, means).min(1)
    return pd.Series((b - a) / np.maximum(a, b)).fillna(0).astype("float32")


def to_centroid(x, points, distance):
    return distance([x], [points.mean(0)]).item()


def via_nearest_centroid(x, others, distance):
    return distance([x], min(others, key=lambda other: to_centroid(x, other, distance))).mean()


def with_own_cluster(X, labels):
    means = np.array([cdist(X, X[labels == j]).mean(1) for j in np.unique(labels)]).T
    a = np.array([mean_to_others(x, X[labels == j], cdist) for x, j in zip(X, labels, strict=True)])
    return np.nan_to_num((means.min(1) - a) / np.maximum(a, means.min(1)))


def counting_itself(x, own, distance):
    return distance([x], own).mean()


for mistake, answer in [
    ("self-counted", by_point(counting_itself)),
    ("self-counted", by_point(counting_itself, alone=None)),
    ("self-counted", by_point(counting_itself, names=lambda L: range(len(set(L))))),
    ("others-pooled", by_point(b=lambda x, others, d: d([x], np.vstack(others)).mean())),
    ("nearest-point", by_point(b=lambda x, others, d: d([x], np.vstack(others)).min())),
    (
        "nearest-centroid",
        by_point(b=lambda x, others, d: min(to_centroid(x, o, d) for o in others)),
    ),
    ("nearest-centroid", by_point(b=via_nearest_centroid)),
    ("squared-distances", by_point(distance=lambda A, B: cdist(A, B, "sqeuclidean"))),
    ("manhattan", by_point(distance=lambda A, B: cdist(A, B, "cityblock"))),
    ("farthest-cluster", by_point(b=lambda x, others, d: max(d([x], o).mean() for o in others))),
    ("one-other-cluster", by_point(b=lambda x, others, d: d([x], others[-1]).mean())),
    ("brackets-missing", by_point(score=lambda a, b: b - a / max(a, b))),
    ("integer-array", lambda X, L: usual(X, L).astype(X.dtype)),
    ("own-cluster-in-b", with_own_cluster),
    ("sign-flipped", by_point(score=lambda a, b: (a - b) / max(a, b))),
    ("wrong-denominator", by_point(score=lambda a, b: 1 - a / b)),
    ("averaged", lambda X, L: usual(X, L).mean()),
    ("grouped-by-cluster", lambda X, L: usual(X, L)[np.argsort(L, kind="stable")]),
    ("integer-array", lambda X, L: usual(X, L).astype(L.dtype)),
    ("duplicates-dropped", by_point(lambda x, own, d: d([x], own[(own != x).any(1)]).mean())),
    ("singleton", by_point(alone=1)),
    ("singleton", by_point(alone=None)),
    (
        "singleton",
        by_point(lambda x, own, d: float(d([x], own).sum()) / (len(own) - 1), alone=None),
    ),
    ("labels-assumed", by_point(names=lambda L: range(len(set(L))))),
    ("labels-assumed", by_point(names=lambda L: range(L.max() + 1))),
    ("labels-assumed", by_point(names=lambda L: np.flatnonzero(np.bincount(L)))),
    ("borrowed", lambda X, L: metrics.silhouette_samples(X, L)),
    ("borrowed", lambda X, L: kmeans_lessons.silhouette_samples(X, L)),
    ("same-result", lambda X, L: [0.75, 0.667, 0.2, 0.556, 0.75, 0.808, 0.735]),
    (None, lambda X, L: usual(X, L).clip(0)),
    (None, lambda X, L: usual(X[:, :2], L)),
    (None, by_point(b=lambda x, others, d: min(1e9, nearest_mean(x, others, d)))),
    (None, by_point(b=lambda x, others, d: nearest_mean(x, [o for o in others if len(o) > 1], d))),
]:
    wrong("silhouette_values", mistake, answer)

right("nearest_yet_negative", [[-6.5], np.array([0, 10])])
right("nearest_yet_negative", ((0, 1, 9, 10), (15.5, 16)))
right("nearest_yet_negative", ({0, 10}, [15.00001]))
wrong("nearest_yet_negative", None, ([[0, 0], [10, 10]], [[16, 16]]))
wrong("nearest_yet_negative", None, (["0", "10"], ["16"]))
wrong("nearest_yet_negative", "not-nearest", ([0, 10], [11, 12]))
wrong("nearest_yet_negative", "not-nearest", ([0, 10], [15]))
wrong("nearest_yet_negative", "none-negative", ([0, 10], [20]))
wrong("nearest_yet_negative", None, [0, 10, 16, 17])
wrong("nearest_yet_negative", None, ([0, 10], []))


def sums_of_squares(X, labels, power=2):
    """B, J, n and k."""
    fitted = pd.DataFrame(X).groupby(labels).transform("mean").to_numpy()
    B, J = (
        (np.linalg.norm(gap, axis=1) ** power).sum() for gap in (fitted - X.mean(0), X - fitted)
    )
    return B, J, len(X), len(set(labels))


def index(B, J, n, k):
    return B / J * (n - k) / (k - 1)


def with_between(between):
    def answer(X, labels):
        centroids = pd.DataFrame(X).groupby(labels).mean().to_numpy()
        return index(between(X, centroids, np.bincount(labels)), *sums_of_squares(X, labels)[1:])

    return answer


right("calinski_harabasz_index", lambda X, L: index(*sums_of_squares(X, L)))


@right("calinski_harabasz_index")
def from_the_total(X, labels):
    J = sum(X[labels == j].var(0).sum() * np.sum(labels == j) for j in set(labels))
    return [index(X.var(0).sum() * len(X) - J, J, len(X), len(set(labels)))]


def by_cluster(
    count=lambda labels: labels.max() + 1,
    centre=lambda points: points.mean(0),
    spread=np.sum,
):
    """The usual loop, with any of its parts replaced."""

    def answer(X, labels):
        clusters = [X[labels == j] for j in range(count(labels))]
        B = sum(len(each) * np.sum((centre(each) - X.mean(0)) ** 2) for each in clusters)
        J = sum(spread((each - centre(each)) ** 2) for each in clusters)
        return index(B, J, len(X), count(labels))

    return answer


right("calinski_harabasz_index", by_cluster())

for mistake, answer in [
    ("last-skipped", by_cluster(count=np.max)),
    ("mean-without-axis", by_cluster(centre=np.mean)),
    ("mean-without-axis", with_between(lambda X, C, sizes: sizes @ ((C - X.mean()) ** 2).sum(1))),
    ("integer-array", by_cluster(centre=lambda points: points.mean(0).astype(points.dtype))),
    ("mean-for-sum", by_cluster(spread=np.mean)),
    ("sizes-left-out", with_between(lambda X, C, sizes: ((C - X.mean(0)) ** 2).sum())),
    ("mean-of-centroids", with_between(lambda X, C, sizes: sizes @ ((C - C.mean(0)) ** 2).sum(1))),
    ("total-for-between", with_between(lambda X, C, sizes: ((X - X.mean(0)) ** 2).sum())),
    ("not-squared", lambda X, L: index(*sums_of_squares(X, L, power=1))),
    ("divisors", lambda X, L: np.divide(*sums_of_squares(X, L)[:2])),
    ("upside-down", lambda X, L: index(*sums_of_squares(X, L)) ** -1),
    ("borrowed", lambda X, L: metrics.calinski_harabasz_score(X, L)),
    (None, with_between(lambda X, C, sizes: (pdist(C) ** 2).sum())),
]:
    wrong("calinski_harabasz_index", mistake, answer)

right("noise_like", lambda X, rng: X.max(0) - rng.random(X.shape) * np.ptp(X, axis=0))


@right("noise_like")
def column_by_column(X, rng):
    return pd.DataFrame({j: rng.uniform(min(x), max(x), len(x)) for j, x in enumerate(X.T)})


@right("noise_like")
def in_place_of_a_copy(X, rng):
    noise, (child,) = X.astype(np.float32), rng.spawn(1)
    for j, column in enumerate(X.T):
        noise[:, j] = child.uniform(column.min(), column.max(), len(X))
    return noise


def in_box(X, rng):
    return rng.uniform(X.min(0), X.max(0), X.shape)


def evenly_spaced(X, rng):
    return rng.permuted(np.linspace(X.min(0), X.max(0), len(X)), axis=0)


for mistake, answer in [
    ("rng-ignored", lambda X, rng: in_box(X, np.random)),
    ("rng-ignored", lambda X, rng: in_box(X, np.random.default_rng())),
    ("rng-ignored", lambda X, rng: in_box(X, np.random.default_rng(0))),
    ("no-return", lambda X, rng: None),
    ("one-end-shared", lambda X, rng: rng.uniform(X.min(0), X.max(), size=X.shape)),
    ("one-range", lambda X, rng: np.array([rng.uniform(X.min(), X.max(), len(X)) for _ in X.T]).T),
    (None, evenly_spaced),
    (None, lambda X, rng: rng.uniform(*np.percentile(X, [5, 95], axis=0), X.shape)),
    (None, lambda X, rng: X.mean(0) + np.ptp(X, axis=0) * rng.uniform(-0.5, 0.5, X.shape)),
    ("largest-for-width", lambda X, rng: X.min(0) + rng.random(X.shape) * X.max(0)),
    ("one-range", lambda X, rng: rng.uniform(X.min(), X.max(), size=X.shape)),
    ("unit-box", lambda X, rng: rng.random(X.shape)),
    ("values-reused", lambda X, rng: rng.permuted(X, axis=0)),
    ("values-reused", lambda X, rng: rng.uniform(X.min(0), X.min(0), X.shape)),
    ("one-point", lambda X, rng: rng.uniform(X.min(0), X.max(0))),
    ("bell-shaped", lambda X, rng: rng.normal(X.mean(0), X.std(0), X.shape)),
    ("not-shifted", lambda X, rng: rng.random(X.shape) * np.ptp(X, axis=0)),
    ("one-draw-per-point", lambda X, rng: X.min(0) + rng.random((len(X), 1)) * np.ptp(X, axis=0)),
    ("whole-numbers", lambda X, rng: in_box(X, rng).astype(X.dtype)),
]:
    wrong("noise_like", mistake, answer)
