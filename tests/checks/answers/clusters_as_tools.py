"""Model-written answers to the exercises of lesson 9."""

import math

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist, pdist
from sklearn.cluster import KMeans
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import StandardScaler, normalize

import kmeans_lessons
from tests.checks.bank import harmless, right, wrong


@right("similarity_features")
def entry_by_entry(X, centroids, width):
    return [[math.exp(-((math.dist(x, c) / width) ** 2) / 2) for c in centroids] for x in X]


right("similarity_features", lambda X, C, w: rbf_kernel(X, C, gamma=0.5 / w**2))

for mistake, answer in [
    ("distance-not-squared", lambda X, C, w: np.exp(-cdist(X, C) / (2 * w**2))),
    ("wrong-width", lambda X, C, w: np.exp(-(cdist(X, C) ** 2) / (2 * w))),
    ("wrong-width", lambda X, C, w: np.exp(-(cdist(X, C) ** 2) / w**2)),
    ("wrong-width", lambda X, C, w: np.exp(-(cdist(X, C) ** 2) / 2 * w**2)),
    ("sign-lost", lambda X, C, w: np.exp((-cdist(X, C) / w) ** 2 / 2)),
    ("transposed", lambda X, C, w: np.exp(-((cdist(C, X) / w) ** 2) / 2)),
    ("nearest-only", lambda X, C, w: np.exp(-((cdist(X, C).min(1) / w) ** 2) / 2)),
    ("summed-before-squaring", lambda X, C, w: np.exp(-(((X[:, None] - C).sum(2) / w) ** 2) / 2)),
    ("wrong-width", lambda X, C, w: rbf_kernel(X, C, gamma=w)),
    ("wrong-height", lambda X, C, w: np.exp(-(cdist(X, C) ** 2)) / (2 * w**2)),
    ("squared-twice", lambda X, C, w: np.exp(-((cdist(X, C, "sqeuclidean") / w) ** 2) / 2)),
    ("rows-normalised", lambda X, C, w: normalize(entry_by_entry(X, C, w), "l1")),
    ("exponent-only", lambda X, C, w: -((cdist(X, C) / w) ** 2) / 2),
    ("integer-array", lambda X, C, w: np.array(entry_by_entry(X, C, w), dtype=X.dtype)),
    (None, lambda X, C, w: np.exp(-((cdist(X, C, "cityblock") / w) ** 2) / 2)),
]:
    wrong("similarity_features", mistake, answer)


@right("honest_features")
def with_the_package(X_train, X_test, start):
    mean, spread = X_train.mean(axis=0), X_train.std(axis=0)
    centroids = kmeans_lessons.lloyd((X_train - mean) / spread, start).centroids
    return [cdist((part - mean) / spread, centroids) for part in (X_train, X_test)]


def fitted(rows, start, **options):
    return KMeans(len(start), **{"init": start, "tol": 0, **options}).fit(rows)


def featuring(scaled_on=lambda a, b: a, clustered_on=lambda a, b: a, **options):
    def features(X_train, X_test, start):
        scaler = StandardScaler().fit(scaled_on(X_train, X_test))
        train, test = scaler.transform(X_train), scaler.transform(X_test)
        model = fitted(clustered_on(train, test), start, **options)
        return model.transform(train), model.transform(test)

    return features


def both(train, test):
    return np.concatenate([train, test])


right("honest_features", featuring())
right("honest_features", featuring(algorithm="elkan"))


@wrong("honest_features", "stopped-early")
def until_the_centroids_are_close(X_train, X_test, start):
    scaler = StandardScaler().fit(X_train)
    train, old, new = scaler.transform(X_train), np.inf, start
    while not np.allclose(old, new):
        labels = cdist(train, new).argmin(axis=1)
        old, new = new, np.array([train[labels == j].mean(axis=0) for j in range(len(start))])
    return cdist(train, new), cdist(scaler.transform(X_test), new)


@wrong("honest_features", "neither-scaled")
def raw_points_transformed(X_train, X_test, start):
    model = fitted(StandardScaler().fit_transform(X_train), start)
    return model.transform(X_train), model.transform(X_test)


@wrong("honest_features", "sample-deviation")
def scaled_with_pandas(X_train, X_test, start):
    known = pd.DataFrame(X_train)
    train, test = ((pd.DataFrame(part) - known.mean()) / known.std() for part in (X_train, X_test))
    model = fitted(train, start)
    return model.transform(train), model.transform(test)


@wrong("honest_features", "never-moved")
def to_the_start(X_train, X_test, start):
    scaler = StandardScaler().fit(X_train)
    return [cdist(scaler.transform(part), start) for part in (X_train, X_test)]


@wrong("honest_features", "test-rescaled")
def fit_transform_twice(X_train, X_test, start):
    train, test = StandardScaler().fit_transform(X_train), StandardScaler().fit_transform(X_test)
    model = fitted(train, start)
    return model.transform(train), model.transform(test)


@wrong("honest_features", "test-reclustered")
def each_set_alone(X_train, X_test, start):
    return [featuring()(part, part, start)[0] for part in (X_train, X_test)]


@wrong("honest_features", "test-not-scaled")
def raw_test_set(X_train, X_test, start):
    train = StandardScaler().fit_transform(X_train)
    model = fitted(train, start)
    return model.transform(train), model.transform(X_test)


for mistake, answer in [
    ("both-leak", featuring(both, both)),
    ("scaler-leaks", featuring(scaled_on=both)),
    ("centroids-leak", featuring(clustered_on=both)),
    ("stopped-early", featuring(tol=1e-4)),
    ("stopped-early", featuring(max_iter=30)),
    ("other-start", featuring(init="k-means++", n_init=10, random_state=0)),
    ("labels-for-features", lambda *case: [part.argmin(1) for part in with_the_package(*case)]),
    ("test-features-only", lambda train, test, start: with_the_package(train, train, start)),
    ("squared", lambda *case: [part**2 for part in with_the_package(*case)]),
    ("swapped", lambda *case: with_the_package(*case)[::-1]),
    (None, lambda train, test, start: (cdist(train, start), cdist(test, start))),
]:
    wrong("honest_features", mistake, answer)


@right("pick_representatives")
def by_group(X, labels, centroids):
    return pd.Series(((X - centroids[labels]) ** 2).sum(axis=1)).groupby(labels).idxmin()


def picking(choose=min, distance=math.dist):
    def pick(X, labels, centroids):
        return [
            choose((i for i in range(len(X)) if labels[i] == j), key=lambda i: distance(X[i], c))
            for j, c in enumerate(centroids)
        ]

    return pick


right("pick_representatives", picking())


@right("pick_representatives")
def last_of_equals(X, labels, centroids):
    return len(X) - 1 - by_group(X[::-1], labels[::-1], centroids)


def to_own(X, labels, centroids):
    return np.linalg.norm(X - centroids[labels], axis=1)


def best_distances(X, labels, centroids):
    return pd.Series(to_own(X, labels, centroids)).groupby(labels).min().to_numpy()


@wrong("pick_representatives", "not-a-member")
def best_distance_looked_up(X, labels, centroids):
    table = cdist(centroids, X)
    return [list(row).index(row[labels == j].min()) for j, row in enumerate(table)]


@wrong("pick_representatives", None)
def all_the_tied_members(X, labels, centroids):
    is_best = to_own(X, labels, centroids) == best_distances(X, labels, centroids)[labels]
    return sorted(np.flatnonzero(is_best), key=labels.__getitem__)


for mistake, answer in [
    (
        "place-in-cluster",
        lambda X, L, C: [cdist(X[j == L], C)[:, j].argmin() for j in range(len(C))],
    ),
    ("outsider", lambda X, L, C: cdist(X, C).argmin(axis=0)),
    ("farthest", picking(choose=max)),
    ("points-for-rows", lambda X, L, C: X[by_group(X, L, C)]),
    ("wrong-axis", lambda X, L, C: cdist(X, C).argmin(axis=1)),
    ("manhattan", picking(distance=lambda x, c: sum(abs(x - c)))),
    ("first-or-last-member", lambda X, L, C: [list(L).index(j) for j in range(len(C))]),
    ("out-of-order", lambda X, L, C: np.sort(by_group(X, L, C))),
    ("min-for-argmin", best_distances),
    ("signed-differences", picking(distance=lambda x, c: sum(x - c) ** 2)),
    ("centroids-ignored", lambda X, L, C: by_group(X, L, pd.DataFrame(X).groupby(L).mean().values)),
    ("not-a-member", lambda X, L, C: (cdist(X, C) * np.eye(len(C))[L]).argmin(axis=0)),
    (None, lambda X, L, C: pd.Series(cdist(X, C).min(axis=1)).groupby(L).idxmin()),
]:
    wrong("pick_representatives", mistake, answer)


@right("spread_classes")
def by_rank(labels, distances, answers, most):
    rank = pd.Series(distances).groupby(labels).rank(method="first")
    return pd.Series(answers[labels]).where(rank <= most, -1)


@right("spread_classes")
def with_quotas(labels, distances, answers, most):
    classes, left = [-1] * len(labels), [most] * len(answers)
    for i in sorted(range(len(labels)), key=lambda i: distances[i]):
        if left[labels[i]]:
            left[labels[i]] -= 1
            classes[i] = answers[labels[i]]
    return classes


@wrong("spread_classes", "written-to-a-copy")
def indexed_twice(labels, distances, answers, most):
    classes = np.full(len(labels), -1)
    for j in set(labels):
        classes[labels == j][distances[labels == j].argsort()[:most]] = answers[j]
    return classes


def spreading(rows, unknown=-1):
    def spread(labels, distances, answers, most):
        classes = np.full(len(labels), unknown)
        for j in set(labels):
            members = np.where(labels == j)[0]
            classes[rows(members, distances[members], most)] = answers[j]
        return classes

    return spread


for mistake, answer in [
    ("everyone", lambda L, D, A, most: [A[j] for j in L]),
    ("labels-for-classes", lambda L, D, A, most: np.where(by_rank(L, D, A, most) < 0, -1, L)),
    ("farthest", spreading(lambda rows, D, most: rows[D.argsort()[-most:]])),
    ("not-by-cluster", lambda L, D, A, most: np.where(D.argsort().argsort() < most, A[L], -1)),
    ("place-in-cluster", spreading(lambda rows, D, most: D.argsort()[:most])),
    ("order-for-rank", spreading(lambda rows, D, most: rows[D.argsort() < most])),
    ("not-sorted", spreading(lambda rows, D, most: rows[:most])),
    ("zero-for-unknown", spreading(lambda rows, D, most: rows[D.argsort()[:most]], unknown=0)),
    ("off-by-one", spreading(lambda rows, D, most: rows[D.argsort()[: most + 1]])),
    (None, spreading(lambda rows, D, most: rows[D.astype(int).argsort()[:most]])),
    ("most-as-distance", spreading(lambda rows, D, most: rows[most > D])),
    (None, lambda L, D, A, most: by_rank(A[L], D, np.arange(A.max() + 1), most)),
    (None, lambda L, D, A, most: np.where(A[L] > 0, by_rank(L, D, A, most), -1)),
]:
    wrong("spread_classes", mistake, answer)


def score(X, centroids, metric="euclidean"):
    return cdist(X, centroids, metric).min(axis=1)


@wrong("flag_unusual", "quantile-of-squares")
def squared_throughout(X_train, X_new, centroids, share):
    limit = np.percentile(score(X_train, centroids) ** 2, 100 * share)
    return [int(value**2 > limit) for value in score(X_new, centroids)]


@right("flag_unusual")
def threshold_squared(X_train, X_new, centroids, share):
    limit = np.percentile(score(X_train, centroids), 100 * share)
    return [int(value > limit**2) for value in cdist(X_new, centroids, "sqeuclidean").min(axis=1)]


@wrong("flag_unusual", "manhattan")
def by_city_blocks(X_train, X_new, centroids, share):
    train, new = (score(X, centroids, "cityblock") for X in (X_train, X_new))
    return new > np.quantile(train, share)


@right("flag_unusual")
def outside_every_disc(X_train, X_new, centroids, share):
    limit = pd.Series(score(X_train, centroids)).quantile(share)
    return pd.DataFrame(cdist(X_new, centroids) > limit).all(axis=1)


def cut(X, centroids, share, **options):
    return np.quantile(score(X, centroids), share, **options)


for mistake, answer in [
    ("threshold-from-new", lambda X, new, C, q: score(new, C) > cut(new, C, q)),
    ("percentile", lambda X, new, C, q: score(new, C) > np.percentile(score(X, C), q)),
    ("wrong-tail", lambda X, new, C, q: score(new, C) > cut(X, C, 1 - q)),
    ("inverted", lambda X, new, C, q: score(new, C) < cut(X, C, q)),
    ("not-the-nearest", lambda X, new, C, q: score(new, C) > np.quantile(cdist(X, C), q)),
    ("mixed-units", lambda X, new, C, q: score(new, C) ** 2 > cut(X, C, q)),
    ("on-the-threshold", lambda X, new, C, q: score(new, C) >= cut(X, C, q)),
    ("not-a-mask", lambda X, new, C, q: np.where(score(new, C) > cut(X, C, q))[0]),
    ("share-of-highest", lambda X, new, C, q: score(new, C) > q * score(X, C).max()),
    ("fixed-threshold", lambda X, new, C, q: score(new, C) > q),
    ("other-threshold", lambda X, new, C, q: score(new, C) > score(X, C).mean()),
    ("training-flagged", lambda X, new, C, q: score(X, C) > cut(X, C, q)),
    ("not-interpolated", lambda X, new, C, q: score(new, C) > cut(X, C, q, method="lower")),
    ("not-interpolated", lambda X, new, C, q: score(new, C) > cut(X, C, q, method="nearest")),
    ("other-threshold", lambda X, new, C, q: score(new, C) > cut(X, C, q).round(2)),
    ("other-threshold", lambda X, new, C, q: score(new, C) > cut(X, C, 0.99)),
    (None, lambda X, new, C, q: (cdist(new, C) > cut(X, C, q)).any(axis=1)),
]:
    wrong("flag_unusual", mistake, answer)

right("repeated_fault", "d.")
for letter in "abc":
    wrong("repeated_fault", f"option-{letter}", letter)


@right("surely_nearest")
def against_every_neighbour(X, labels, centroids):
    return [
        all(
            2 * math.dist(x, centroids[own]) <= math.dist(centroids[own], other)
            for other in np.delete(centroids, own, axis=0)
        )
        for x, own in zip(X, labels, strict=True)
    ]


def own(X, labels, centroids):
    return cdist(X, centroids)[range(len(X)), labels]


def gap(centroids):
    return np.sort(cdist(centroids, centroids), axis=1)[:, 1]


right("surely_nearest", lambda X, L, C: 4 * own(X, L, C) ** 2 < gap(C)[L] ** 2)


@right("surely_nearest")
def zeros_skipped(X, labels, centroids):
    radii = np.array([row[row > 0].min() / 2 for row in cdist(centroids, centroids)])
    return own(X, labels, centroids) < radii[labels]


@wrong("surely_nearest", None)
def empty_clusters_forgotten(X, labels, centroids):
    used, numbers = np.unique(labels, return_inverse=True)
    return zeros_skipped(X, numbers, centroids[used])


for mistake, answer in [
    ("own-neighbour", lambda X, L, C: own(X, L, C) < cdist(C, C).min(1)[L] / 2),
    ("not-halved", lambda X, L, C: own(X, L, C) < gap(C)[L]),
    ("squares-halved", lambda X, L, C: own(X, L, C) ** 2 < gap(C)[L] ** 2 / 2),
    ("mixed-units", lambda X, L, C: own(X, L, C) ** 2 < gap(C)[L] / 2),
    ("one-radius", lambda X, L, C: own(X, L, C) < pdist(C).min() / 2),
    ("farthest-neighbour", lambda X, L, C: own(X, L, C) < cdist(C, C).max(1)[L] / 2),
    ("full-search", lambda X, L, C: own(X, L, C) == score(X, C)),
    ("labels-ignored", lambda X, L, C: (cdist(X, C) < gap(C) / 2).any(axis=1)),
    ("inverted", lambda X, L, C: own(X, L, C) > gap(C)[L] / 2),
    ("labels-ignored", lambda X, L, C: score(X, C) < gap(C)[L] / 2),
    ("everyone", lambda X, L, C: own(X, L, C) < (cdist(C, C) + np.inf).min(1)[L] / 2),
    ("not-a-mask", lambda X, L, C: np.flatnonzero(zeros_skipped(X, L, C))),
    (None, lambda X, L, C: own(X, L, C) < gap(C).mean() / 2),
]:
    wrong("surely_nearest", mistake, answer)

harmless(
    "honest_features",
    {
        "clusters = KMeans(n_clusters=len(start), init=start, n_init=2, tol=0)": (
            "scikit-learn runs once from given centroids"
        )
    },
)
harmless(
    "surely_nearest",
    {
        "radius = between.min(axis=0) / 2": "the table is symmetric",
        "return own <= radius[labels]": "either answer is allowed on the edge",
    },
)


@wrong("spread_classes", "ties-all-taken")
def ties_all_taken(labels, distances, answers, most):
    ranks = pd.Series(distances).groupby(labels).rank(method="min")
    return np.where(ranks <= most, answers[labels], -1)


@right("spread_classes")
def last_of_equals_first(labels, distances, answers, most):
    ranks = pd.Series(distances)[::-1].groupby(labels[::-1]).rank(method="first")[::-1]
    return np.where(ranks <= most, answers[labels], -1)


@wrong("spread_classes", "outsiders-fill-up")
def outsiders_at_infinity(labels, distances, answers, most):
    classes = np.full(len(labels), -1)
    for j, answer in enumerate(answers):
        masked = distances.copy()
        masked[labels != j] = np.inf
        classes[np.argsort(masked)[:most]] = answer
    return classes
