"""Model-written answers to the exercises of lesson 2."""

import warnings

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from tests.checks.bank import right, unanswered, wrong

squared_distances = assign_clusters = update_centroids = unanswered


def apart(X, centroids):
    return X[:, None] - centroids


@right("squared_distances")
def loops(X, centroids):
    return [[sum((a - b) ** 2 for a, b in zip(x, c, strict=True)) for c in centroids] for x in X]


@right("squared_distances")
def expanded(X, centroids):
    return (X**2).sum(1)[:, None] - 2 * X @ centroids.T + (centroids**2).sum(1)


@right("squared_distances")
def noisy_frame(X, centroids):
    print("shape", X.shape)
    warnings.warn("careful", stacklevel=1)
    return pd.DataFrame(cdist(X, centroids) ** 2)


for mistake, answer in [
    ("transposed", lambda X, C: cdist(C, X) ** 2),
    ("wrong-axis", lambda X, C: (apart(X, C) ** 2).sum(1)),
    ("root-taken", lambda X, C: np.linalg.norm(apart(X, C), axis=2)),
    ("mean-for-sum", lambda X, C: (apart(X, C) ** 2).mean(2)),
    ("integer-array", lambda X, C: (apart(X, C) ** 2).sum(2).astype(X.dtype)),
    ("manhattan", lambda X, C: cdist(X, C, "cityblock")),
    ("summed-before-squaring", lambda X, C: apart(X, C).sum(2) ** 2),
    ("not-squared", lambda X, C: apart(X, C).sum(2)),
    ("two-features", lambda X, C: apart(X, C)[..., 0] ** 2 + apart(X, C)[..., 1] ** 2),
    ("same-result", lambda X, C: np.array([[1, 13], [9.25, 21.25], [41, 9]])),
    ("printed", lambda X, C: print(cdist(X, C) ** 2)),
    (None, lambda X, C: (cdist(X, C) ** 2).round(2)),
    (None, lambda X, C: ((X - C) ** 2).sum(1)),
]:
    wrong("squared_distances", mistake, answer)


@right("assign_clusters")
def min_with_a_key(X, centroids):
    return tuple(min(range(len(centroids)), key=lambda j: sum((x - centroids[j]) ** 2)) for x in X)


@right("assign_clusters")
def float_column(X, centroids):
    return squared_distances(X, centroids).argmin(1).astype(float)[:, None]


@right("assign_clusters")
def last_of_ties(X, centroids):
    return pd.Series(len(centroids) - 1 - cdist(X, centroids[::-1]).argmin(1), dtype="int32")


def searching_from(start):
    def search(X, centroids):
        labels = []
        for x in X:
            best, label = start, -1
            for j, centroid in enumerate(centroids):
                if (distance := np.linalg.norm(x - centroid)) < best:
                    best, label = distance, j
            labels.append(label)
        return labels

    return search


right("assign_clusters", searching_from(float("inf")))


@wrong("assign_clusters", "borrowed")
def with_scikit_learn(X, centroids):
    from sklearn.metrics import pairwise_distances_argmin as closest

    return closest(X, centroids)


for mistake, answer in [
    ("wrong-axis", lambda X, C: squared_distances(X, C).argmin(0)),
    ("min-for-argmin", lambda X, C: squared_distances(X, C).min(1)),
    ("farthest", lambda X, C: squared_distances(X, C).argmax(1)),
    ("labels-from-one", lambda X, C: cdist(X, C).argmin(1) + 1),
    ("centroids-for-labels", lambda X, C: C[cdist(X, C).argmin(1)]),
    ("finite-start", searching_from(1000)),
    ("finite-start", searching_from(1e10)),
    ("manhattan", lambda X, C: cdist(X, C, "cityblock").argmin(1)),
    ("summed-before-squaring", lambda X, C: (apart(X, C).sum(2) ** 2).argmin(1)),
    ("not-squared", lambda X, C: apart(X, C).sum(2).argmin(1)),
    ("two-features", lambda X, C: cdist(X[:, :2], C[:, :2]).argmin(1)),
    (None, lambda X, C: cdist(X, C, "chebyshev").argmin(1)),
    (None, lambda X, C: (X @ C.T).argmax(1)),
    (None, lambda X, C: np.where(cdist(X, C) == cdist(X, C).min(1, keepdims=True))[1]),
]:
    wrong("assign_clusters", mistake, answer)


@right("update_centroids")
def with_pandas(X, labels, centroids):
    means = pd.DataFrame(X).groupby(labels).mean().reindex(range(len(centroids)))
    return means.fillna(pd.DataFrame(centroids))


@right("update_centroids")
def running_sums(X, labels, centroids):
    sums = np.zeros(centroids.shape)
    np.add.at(sums, labels, X)
    counts = np.bincount(labels, minlength=len(centroids))[:, None]
    return np.where(counts > 0, sums / counts, centroids)


def updating(start=lambda C: C.astype(float), summary=lambda P: P.mean(0), rows=slice(None)):
    def update(X, labels, centroids):
        new = start(centroids)
        for j in range(len(centroids))[rows]:
            if (labels == j).any():
                new[j] = summary(X[labels == j])
        return new

    return update


for mistake, answer in [
    ("mean-without-axis", updating(summary=np.mean)),
    ("mean-without-axis", lambda X, L, C: [X[j == L].mean() for j in range(len(C))]),
    ("integer-array", updating(start=np.copy)),
    ("empty-to-nan", lambda X, L, C: np.array([X[j == L].mean(0) for j in range(len(C))])),
    ("empty-to-origin", updating(start=lambda C: np.zeros(C.shape))),
    ("empty-dropped", lambda X, L, C: pd.DataFrame(X).groupby(L).mean()),
    ("empty-moved", updating(start=lambda C: np.ones(C.shape))),
    ("median", updating(summary=lambda P: np.median(P, axis=0))),
    ("sum-for-mean", updating(summary=lambda P: P.sum(0))),
    ("first-skipped", updating(rows=slice(1, None))),
    ("last-skipped", updating(rows=slice(-1))),
    ("labels-ignored", lambda X, L, C: updating()(X, cdist(X, C).argmin(1), C)),
    ("changed-argument", updating(start=lambda C: C)),
    ("changed-argument", updating(start=lambda C: np.asarray(C, dtype=float))),
    (None, updating(summary=lambda P: np.unique(P, axis=0).mean(0))),
]:
    wrong("update_centroids", mistake, answer)


@right("compute_inertia")
def cluster_by_cluster(X, labels, centroids):
    return sum(np.linalg.norm(X[labels == j] - c) ** 2 for j, c in enumerate(centroids))


@right("compute_inertia")
def from_the_table(X, labels, centroids):
    return squared_distances(X, centroids)[range(len(X)), labels].sum(keepdims=True)


for mistake, answer in [
    ("not-squared", lambda X, L, C: np.linalg.norm(X - C[L], axis=1).sum()),
    ("squared-twice", lambda X, L, C: (((X - C[L]) ** 2).sum(1) ** 2).sum()),
    ("mean-for-sum", lambda X, L, C: ((X - C[L]) ** 2).sum(1).mean()),
    ("all-centroids", lambda X, L, C: squared_distances(X, C).sum()),
    ("labels-ignored", lambda X, L, C: squared_distances(X, C).min(1).sum()),
    ("centroids-ignored", lambda X, L, C: ((X - updating()(X, L, C)[L]) ** 2).sum()),
    ("root-taken", lambda X, L, C: np.linalg.norm(X - C[L])),
    ("summed-before-squaring", lambda X, L, C: ((X - C[L]).sum(1) ** 2).sum()),
    ("not-added-up", lambda X, L, C: ((X - C[L]) ** 2).sum(1)),
    (None, lambda X, L, C: int(((X - C[L]) ** 2).sum())),
]:
    wrong("compute_inertia", mistake, answer)


def looping(stop=np.array_equal, rounds=lambda max_iter: max_iter, assigns=True):
    def loop(X, centroids, max_iter):
        for _ in range(rounds(max_iter)):
            labels = assign_clusters(X, centroids)
            old, centroids = centroids, update_centroids(X, labels, centroids)
            if stop(old, centroids):
                break
        return centroids, assign_clusters(X, centroids) if assigns else labels

    return loop


right("run_lloyd", looping())
right("run_lloyd", looping(stop=lambda old, new: ((new - old) ** 2).sum() == 0))


@right("run_lloyd")
def all_in_lists(X, centroids, max_iter):
    labels, done = None, 0
    while (new := list(min_with_a_key(X, centroids))) != labels and done < max_iter:
        labels, done = new, done + 1
        centroids = running_sums(X, np.array(labels), centroids)
    return [centroids.tolist(), new]


@wrong("run_lloyd", "one-round")
def aliased(X, centroids, max_iter):
    centroids = centroids.astype(float)
    for _ in range(max_iter):
        old = centroids
        centroids[:] = update_centroids(X, assign_clusters(X, centroids), centroids)
        if np.array_equal(old, centroids):
            break
    return centroids, assign_clusters(X, centroids)


@wrong("run_lloyd", "zero-labels")
def starts_from_zero_labels(X, centroids, max_iter):
    labels = np.zeros(len(X))
    for _ in range(max_iter):
        old, labels = labels, assign_clusters(X, centroids)
        if np.array_equal(old, labels):
            break
        centroids = update_centroids(X, labels, centroids)
    return centroids, assign_clusters(X, centroids)


@wrong("run_lloyd", "sizes-watched")
def watches_the_sizes(X, centroids, max_iter):
    def sizes(centroids):
        return list(np.bincount(assign_clusters(X, centroids)))

    return looping(stop=lambda old, new: sizes(old) == sizes(new))(X, centroids, max_iter)


@wrong("run_lloyd", "one-round")
def keeps_the_first_labels(X, centroids, max_iter):
    labels = assign_clusters(X, centroids)
    for _ in range(max_iter):
        centroids = update_centroids(X, labels, centroids)
        new_labels = assign_clusters(X, centroids)
        if np.array_equal(labels, new_labels):
            break
    return centroids, new_labels


@wrong("run_lloyd", "borrowed")
def with_the_package(X, centroids, max_iter):
    import kmeans_lessons

    result = kmeans_lessons.lloyd(X, centroids, max_iter=max_iter)
    return result.centroids, result.labels


for mistake, answer in [
    ("stale-labels", looping(assigns=False)),
    ("never-updates", lambda X, C, most: (C, assign_clusters(X, C))),
    ("any-still", looping(stop=lambda old, new: (old == new).all(1).any())),
    ("any-still", looping(stop=lambda old, new: np.any(old == new))),
    ("signed-shift", looping(stop=lambda old, new: (new - old).sum() < 1e-6)),
    ("signed-shift", looping(stop=lambda old, new: np.max(old - new) < 1e-4)),
    ("signed-shift", looping(stop=lambda old, new: abs((new - old).sum()) < 1e-12)),
    ("max-iter-ignored", looping(rounds=lambda most: 300)),
    ("fixed-rounds", looping(rounds=lambda most: 10)),
    ("off-by-one", looping(rounds=lambda most: most + 1)),
    ("swapped", lambda X, C, most: looping()(X, C, most)[::-1]),
    ("tolerance", looping(stop=lambda old, new: np.linalg.norm(new - old) < 1e-3)),
    ("tolerance", looping(stop=np.allclose)),
    ("tolerance", looping(stop=lambda old, new: ((new - old) ** 2).sum() < 1e-12)),
    ("fixed-rounds", looping(rounds=lambda most: min(most, 30))),
    ("no-early-stop", looping(stop=lambda old, new: False)),
    ("never-ends", looping(stop=lambda old, new: old is new, rounds=lambda most: 10**12)),
    ("no-return", lambda X, C, most: None),
]:
    wrong("run_lloyd", mistake, answer)

right("emptying_start", (13.2, -1, 6))
right("emptying_start", np.array([[0], [5], [14]]))
wrong("emptying_start", "empty-from-the-start", [0, 10, 100])
wrong("emptying_start", "never-empties", [0, 3, 10])
wrong("emptying_start", None, [-1, 6])
wrong("emptying_start", None, [0, 6, 12])

right("round_cost", " (C) ")
for letter in "abd":
    wrong("round_cost", f"option-{letter}", letter)
wrong("round_cost", None, 10)
