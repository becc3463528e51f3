"""Model-written answers to the exercises of lesson 3."""

import random

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

from kmeans_lessons import kmeans_plusplus, lloyd
from tests.checks.bank import harmless, right, unanswered, wrong

seeding_probabilities = random_centroids = unanswered

right("trapped_start", np.array([8, 4, 6]))
wrong("trapped_start", "border-only", [0, 1, 6])
wrong("trapped_start", "escapes", [0, 3, 4])
wrong("trapped_start", None, [6, 6, 0])
wrong("trapped_start", None, [6, 7, 9])
wrong("trapped_start", None, "1, 6, 7")


def without_lesson_two(X, *_):
    return squared_distances(X, X)  # noqa: F821


for name in ("best_restart", "seeding_probabilities", "plusplus_centroids", "removal_costs"):
    wrong(name, "not-copied", without_lesson_two)


def tilted(chances):
    """The last row is favoured by 30% over the first."""
    weights = chances * np.linspace(1, 1.3, len(chances))
    return weights / weights.sum()


right("random_centroids", lambda X, k, rng: rng.choice(X, k, replace=False))
right("random_centroids", lambda X, k, rng: X[np.sort(rng.random(len(X)).argsort()[:k])].tolist())


@right("random_centroids")
def draw_until_new(X, k, rng):
    rows = set()
    while len(rows) < k:
        rows.add(rng.integers(len(X)))
    return pd.DataFrame(X[list(rows)]) if len(X) > 15 else [X[row] for row in rows]


@wrong("random_centroids", "changed-argument")
def shuffles_the_data(X, k, rng):
    rng.shuffle(X)
    return X[:k]


for mistake, answer in [
    ("indices-returned", lambda X, k, rng: rng.permutation(len(X))[:k]),
    ("not-rows", lambda X, k, rng: rng.uniform(X.min(0), X.max(0), (k, X.shape[1]))),
    ("not-rows", lambda X, k, rng: rng.permuted(X, axis=0)[:k]),
    ("first-rows", lambda X, k, rng: X[:k]),
    ("fixed-seed", lambda X, k, rng: np.random.default_rng(42).permutation(X)[:k]),
    ("rng-ignored", lambda X, k, rng: random.sample(list(X), k)),
    ("with-replacement", lambda X, k, rng: X[rng.integers(len(X), size=k)]),
    ("rows-left-out", lambda X, k, rng: X[rng.choice(len(X) - 1, k, replace=False)]),
    ("uneven", lambda X, k, rng: np.roll(X, rng.integers(len(X)), axis=0)[:k]),
    ("uneven", lambda X, k, rng: rng.choice(X, k, replace=False, p=tilted(np.ones(len(X))))),
]:
    wrong("random_centroids", mistake, answer)


def runs(X, starts):
    return [lloyd(X, start) for start in starts]


@right("best_restart")
def by_argmin(X, starts):
    results = runs(X, starts)
    return results[np.argmin([result.inertia for result in results])].centroids.tolist()


@right("best_restart")
def with_scikit_learn(X, starts):
    models = [KMeans(len(start), init=start, tol=0).fit(X) for start in starts]
    return min(models, key=lambda model: model.inertia_).cluster_centers_


@wrong("best_restart", "wrong-bar")
def against_the_previous(X, starts):
    previous = np.inf
    for result in runs(X, starts):
        if result.inertia < previous:
            best = result
        previous = result.inertia
    return best.centroids


for mistake, answer in [
    ("highest-kept", lambda X, starts: max(runs(X, starts), key=lambda r: r.inertia).centroids),
    ("last-kept", lambda X, starts: runs(X, starts)[-1].centroids),
    ("first-kept", lambda X, starts: lloyd(X, starts[0]).centroids),
    ("start-returned", lambda X, starts: min(starts, key=lambda s: lloyd(X, s).inertia)),
    (
        "judged-at-the-start",
        lambda X, S: lloyd(X, min(S, key=lambda s: (cdist(X, s).min(1) ** 2).sum())).centroids,
    ),
    ("underscore", lambda X, starts: min(runs(X, starts), key=lambda r: r.inertia_).centroids),
    ("whole-result", lambda X, starts: min(runs(X, starts), key=lambda r: r.inertia)),
    ("wrong-part", lambda X, starts: min(result.inertia for result in runs(X, starts))),
    ("draw-raises", lambda X, starts: min((r.inertia, r.centroids) for r in runs(X, starts))[1]),
    (None, lambda X, starts: min(runs(X, starts)).centroids),
    (None, lambda X, starts: min(runs(X, starts), key=lambda r: int(r.inertia)).centroids),
]:
    wrong("best_restart", mistake, answer)

right("restarts_needed", np.float64(21))
wrong("restarts_needed", "chances-added", 5)
wrong("restarts_needed", "success-for-failure", 3)
wrong("restarts_needed", "rounded-down", 20)
wrong("restarts_needed", "not-whole", 20.7)
wrong("restarts_needed", "too-few", 7)
wrong("restarts_needed", "too-many", 22)
wrong("restarts_needed", "quoted-number", "21")
wrong("restarts_needed", None, "many")


def weighting(weigh, metric="euclidean"):
    def chances(X, centroids):
        weights = weigh(cdist(X, centroids, metric))
        return weights / weights.sum()

    return chances


def d_squared(D):
    return D.min(1) ** 2


def cancelling(point, centroid):
    return abs(sum(point - centroid))


BAD_WEIGHTS = {
    "not-squared": lambda D: D.min(1),
    "squared-twice": lambda D: D.min(1) ** 4,
    "farthest-taken": lambda D: np.arange(len(D)) == D.min(1).argmax(),
    "first-centroid-only": lambda D: D[:, 0] ** 2,
    "last-centroid-only": lambda D: D[:, -1] ** 2,
    "summed-over-centroids": lambda D: (D**2).mean(1),
    "farthest-centroid": lambda D: D.max(1) ** 2,
}


@right("seeding_probabilities")
def point_by_point(X, centroids):
    weights = [min((x - c) @ (x - c) for c in centroids) for x in X]
    return [weight / sum(weights) for weight in weights]


for mistake, answer in [
    *((mistake, weighting(weigh)) for mistake, weigh in BAD_WEIGHTS.items()),
    ("not-normalised", lambda X, C: cdist(X, C).min(1) ** 2),
    ("not-normalised", lambda X, C: (cdist(X, C).min(1) / cdist(X, C).min(1).sum()) ** 2),
    ("wrong-total", lambda X, C: cdist(X, C).min(1) / (cdist(X, C).min(1) ** 2).sum()),
    ("manhattan", weighting(d_squared, "cityblock")),
    ("summed-before-squaring", weighting(d_squared, cancelling)),
    (None, lambda X, C: weighting(lambda D: d_squared(D) * [x not in C for x in X])(X, C)),
    ("cumulative", lambda X, C: np.cumsum(point_by_point(X, C))),
    ("wrong-axis", weighting(lambda D: D.min(0) ** 2)),
    ("two-features", lambda X, C: weighting(d_squared)(X[:, :2], C[:, :2])),
    (None, weighting(lambda D: np.exp(-D.min(1)))),
]:
    wrong("seeding_probabilities", mistake, answer)


harmless(
    "seeding_probabilities",
    {"table = ((X[:, None, :] - centroids) ** 2).mean(axis=2)": "a common factor cancels"},
)


def uniformly(n, rng):
    return rng.integers(n)


def seeding(weigh=d_squared, first=uniformly, extra=0, skip_taken=False, metric="euclidean"):
    def seed(X, k, rng):
        rows = [first(len(X), rng)]
        for _ in range(k - 1 + extra):
            weights = weigh(cdist(X, X[rows], metric)).astype(float)
            weights[rows] *= not skip_taken
            rows.append(np.searchsorted(weights.cumsum(), rng.random() * weights.sum()))
        return X[rows]

    return seed


right("plusplus_centroids", seeding())


@right("plusplus_centroids")
def by_rejection_and_sorted(X, k, rng):
    centroids = list(random_centroids(X, 1, rng))
    while len(centroids) < k:
        row, chances = rng.integers(len(X)), seeding_probabilities(X, centroids)
        if rng.random() * chances.max() < chances[row]:
            centroids.append(X[row])
    return sorted(map(tuple, centroids))


@wrong("plusplus_centroids", "unfilled-rows")
def into_zeros(X, k, rng):
    centroids = np.zeros((k, X.shape[1]))
    centroids[0] = X[rng.integers(len(X))]
    for j in range(1, k):
        centroids[j] = X[rng.choice(len(X), p=seeding_probabilities(X, centroids))]
    return centroids


@wrong("plusplus_centroids", "wrong-odds")
def largest_random_product(X, k, rng):
    rows = [rng.integers(len(X))]
    while len(rows) < k:
        rows.append(np.argmax(seeding_probabilities(X, X[rows]) * rng.random(len(X))))
    return X[rows]


@wrong("plusplus_centroids", "greedy")
def best_of_two(X, k, rng):
    rows = [rng.integers(len(X))]
    for _ in range(k - 1):
        candidates = rng.choice(len(X), 2, p=seeding_probabilities(X, X[rows]))
        rows.append(min(candidates, key=lambda c: d_squared(cdist(X, X[[*rows, c]])).sum()))
    return X[rows]


for mistake, answer in [
    *((mistake, seeding(weigh)) for mistake, weigh in BAD_WEIGHTS.items()),
    ("first-centroid-only", seeding(BAD_WEIGHTS["first-centroid-only"], skip_taken=True)),
    ("manhattan", seeding(metric="cityblock")),
    ("manhattan", seeding(BAD_WEIGHTS["not-squared"], metric="cityblock")),
    ("summed-before-squaring", seeding(metric=cancelling)),
    ("two-features", seeding(metric=lambda a, b: np.linalg.norm((a - b)[:2]))),
    ("wrong-power", seeding(lambda D: D.min(1) ** 2.5)),
    ("wrong-power", seeding(lambda D: D.min(1) ** 1.5)),
    ("wrong-odds", seeding(lambda D: tilted(d_squared(D)))),
    ("first-not-uniform", seeding(first=lambda n, rng: rng.choice(n, p=tilted(np.ones(n))))),
    ("uniform", lambda X, k, rng: rng.permutation(X)[:k]),
    ("indices-returned", lambda X, k, rng: cdist(seeding()(X, k, rng), X).argmin(1)),
    ("not-rows", lambda X, k, rng: seeding()(X, k, rng).astype(int)),
    ("first-rows", lambda X, k, rng: X[:k]),
    ("fixed-seed", lambda X, k, rng: seeding()(X, k, np.random.default_rng(0))),
    ("rng-ignored", seeding(first=lambda n, rng: random.randrange(n))),
    ("first-not-uniform", seeding(first=lambda n, rng: 0)),
    ("first-not-uniform", seeding(first=lambda n, rng: rng.integers(n - 1))),
    ("extra-axis", lambda X, k, rng: [random_centroids(X, 1, rng) for _ in range(k)]),
    ("not-normalised", lambda X, k, rng: rng.choice(X, k, p=d_squared(cdist(X, X[:1])))),
    ("wrong-count", seeding(extra=1)),
    ("borrowed", lambda X, k, rng: kmeans_plusplus(X, k, random_state=rng)),
]:
    wrong("plusplus_centroids", mistake, answer)


def inertia(X, centroids, power=2):
    return (cdist(X, centroids).min(1) ** power).sum()


def without(X, centroids, power=2):
    keep = ~np.eye(len(centroids), dtype=bool)
    return np.array([inertia(X, centroids[rows], power) for rows in keep])


def by_cluster(X, centroids, rank):
    labels, ranked = cdist(X, centroids).argmin(1), np.sort(cdist(X, centroids) ** 2)
    return np.array([ranked[labels == j, rank].sum() for j in range(len(centroids))])


right("removal_costs", lambda X, C: list(by_cluster(X, C, 1) - by_cluster(X, C, 0)))
right("removal_costs", lambda X, C: without(X, C) - inertia(X, C))
for mistake, answer in [
    ("total-for-rise", without),
    ("old-distance-kept", lambda X, C: by_cluster(X, C, 1)),
    ("own-error", lambda X, C: by_cluster(X, C, 0)),
    ("not-squared", lambda X, C: without(X, C, 1) - inertia(X, C, 1)),
    ("sign-flipped", lambda X, C: inertia(X, C) - without(X, C)),
    ("mean-for-sum", lambda X, C: (without(X, C) - inertia(X, C)) / len(X)),
    ("fractions-lost", lambda X, C: (without(X, C) - inertia(X, C) + 1e-9).astype(C.dtype)),
]:
    wrong("removal_costs", mistake, answer)


@wrong("removal_costs", "removals-pile-up")
def never_put_back(X, centroids):
    table, costs = cdist(X, centroids, "sqeuclidean"), []
    for j in range(len(centroids)):
        table[:, j] = np.inf
        costs.append(table.min(1).sum() - inertia(X, centroids))
    return costs


@wrong("removal_costs", "moved-together")
def to_the_next_centroid(X, centroids):
    table, costs = cdist(X, centroids, "sqeuclidean"), []
    for j, gaps in enumerate(cdist(centroids, centroids)):
        own = table[table.argmin(1) == j]
        costs.append((own[:, np.argsort(gaps)[1]] - own[:, j]).sum())
    return costs


@wrong("removal_costs", "centroids-moved")
def with_new_means(X, centroids):
    costs = []
    for j in range(len(centroids)):
        labels = cdist(X, np.delete(centroids, j, axis=0)).argmin(1)
        costs.append(sum(X[labels == i].var(0).sum() * sum(labels == i) for i in set(labels)))
    return np.array(costs) - inertia(X, centroids)


@wrong("removal_costs", None)
def ties_merged(X, centroids):
    costs = np.zeros(len(centroids))
    for row in cdist(X, centroids, "sqeuclidean"):
        costs[row.argmin()] += np.unique(row)[1] - row.min()
    return costs


@wrong("removal_costs", "idle-centroid-missing")
def idle_centroid_missing(X, centroids):
    D = ((X[:, None] - centroids) ** 2).sum(2)
    return np.bincount(D.argmin(1), np.sort(D)[:, 1] - D.min(1))
