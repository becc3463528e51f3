"""Model-written answers to the exercises of lesson 5."""

from collections import Counter
from functools import reduce
from itertools import permutations

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans, MiniBatchKMeans
from sklearn.metrics import confusion_matrix

import kmeans_lessons
from tests.checks.bank import right, unanswered, wrong

absorb_points = unanswered


def built(k, size, **options):
    if size is None:
        return KMeans(k, **options)
    return MiniBatchKMeans(k, batch_size=size, **options)


@right("kmeans_clustering")
def with_settings(data, n_clusters=3, batch_size=None):
    model = built(n_clusters, batch_size, init="random", n_init=3, max_iter=2, random_state=42)
    print(model.fit_predict(data))
    return model


@right("kmeans_clustering")
def without_copy_or_labels(data, k, size):
    return built(k, size, **({"compute_labels": False} if size else {"copy_x": False})).fit(data)


@right("kmeans_clustering")
def shuffled_frame(data, k, size):
    return built(k, size).fit(pd.DataFrame(data, dtype="float32").add_prefix("x").sample(frac=1))


@right("kmeans_clustering")
def by_partial_fit(data, k, size):
    if size is None:
        return KMeans(k).fit(data)
    model = MiniBatchKMeans(k, batch_size=min(size, len(data)))
    for first in range(0, len(data), size):
        model.partial_fit(data[first : first + size])
    return model


@wrong("kmeans_clustering", "package-class")
def from_the_course(X, k, size):
    if size is None:
        return kmeans_lessons.KMeans(k).fit(X)
    return kmeans_lessons.MiniBatchKMeans(k, batch_size=size).fit(X)


model = MiniBatchKMeans(2, batch_size=100, random_state=0).fit(np.eye(3))


@wrong("kmeans_clustering", "notebook-variable")
def returns_the_lessons_model(data, n_clusters, batch_size):
    km = built(n_clusters, batch_size)
    km.fit(data)
    return model


for mistake, answer in [
    (None, lambda X, k, b: built(k, b).fit(X, batch_size=b) if b else KMeans(k).fit(X)),
    (None, lambda X, k, b: built(k, b).fit(X) if b else print(end="")[0]),
    ("always-kmeans", lambda X, k, b: KMeans(k).fit(X)),
    ("always-kmeans", lambda X, k, b: KMeans()),
    ("always-minibatch", lambda X, k, b: MiniBatchKMeans(k, batch_size=b).fit(X)),
    ("always-minibatch", lambda X, k, b: built(k, b or len(X)).fit(X)),
    ("always-minibatch", lambda X, k, b: MiniBatchKMeans(k).fit(X)),
    ("branches-swapped", lambda X, k, b: built(k, None if b else 100).fit(X)),
    (
        "branches-swapped",
        lambda X, k, b: (KMeans(k) if b else MiniBatchKMeans(k, batch_size=b)).fit(X),
    ),
    ("batch-size-to-kmeans", lambda X, k, b: KMeans(k, batch_size=b).fit(X)),
    ("none-as-number", lambda X, k, b: built(k, b if b > 0 else None).fit(X)),
    ("labels-returned", lambda X, k, b: built(k, b).fit_predict(X)),
    ("labels-returned", lambda X, k, b: built(k, b).fit(X).labels_.tolist()),
    ("not-the-model", lambda X, k, b: built(k, b).fit(X).cluster_centers_),
    ("not-the-model", lambda X, k, b: (km := built(k, b).fit(X), km.labels_)),
    ("not-fitted", lambda X, k, b: built(k, b)),
    ("not-fitted", lambda X, k, b: built(k, b) if b else KMeans(k).fit(X)),
    ("n-clusters-not-passed", lambda X, k, b: built(3, b).fit(X)),
    ("n-clusters-not-passed", lambda X, k, b: built(8 if b else k, b).fit(X)),
    ("batch-size-not-passed", lambda X, k, b: (MiniBatchKMeans if b else KMeans)(k).fit(X)),
    ("batch-size-not-passed", lambda X, k, b: built(k, b and 100).fit(X)),
    ("other-data", lambda X, k, b: built(k, b).fit(X[:b])),
    ("other-data", lambda X, k, b: built(k, b).fit(X - X.mean(0))),
    ("other-data", lambda X, k, b: built(k, b).fit(X[:, :2])),
    ("other-data", lambda X, k, b: built(k, b).partial_fit(X[:b]) if b else KMeans(k).fit(X)),
    ("printed", lambda X, k, b: print(built(k, b).fit(X))),
    (None, lambda X, k, b: (MiniBatchKMeans(k, b) if b else KMeans(k)).fit(X)),
]:
    wrong("kmeans_clustering", mistake, answer)


@right("absorb_points")
def one_at_a_time(mean, count, points):
    for seen, point in enumerate(points, count + 1):
        mean += (point - mean) / seen
    return list(mean)


right("absorb_points", lambda c, v, P: np.average([c, *P], axis=0, weights=[v] + [1] * len(P)))

for mistake, answer in [
    ("old-mean-forgotten", lambda c, v, P: P.mean(0)),
    ("unweighted", lambda c, v, P: (c + P.mean(0)) / 2),
    ("unweighted", lambda c, v, P: np.vstack([c, P]).mean(0)),
    ("old-count", lambda c, v, P: c + (P - c).sum(0) / v),
    ("batch-as-one-point", lambda c, v, P: (v * c + P.mean(0)) / (v + 1)),
    ("sum-without-axis", lambda c, v, P: (v * c + np.sum(P)) / (v + len(P))),
    ("old-sum-lost", lambda c, v, P: (c + P.sum(0)) / (v + len(P))),
    ("count-not-raised", lambda c, v, P: reduce(lambda c, x: (v * c + x) / (v + 1), P, c)),
    ("entries-counted", lambda c, v, P: (v * c + P.sum(0)) / (v + P.size)),
    ("sum-and-count-differ", lambda c, v, P: (v * c + P.mean(0)) / (v + len(P))),
    ("brackets-missing", lambda c, v, P: v * c + P.sum(0) / (v + len(P))),
    (None, lambda c, v, P: (max(v, 1) * c + P.sum(0)) / (max(v, 1) + len(P))),
]:
    wrong("absorb_points", mistake, answer)


def labels_of(batch, centroids):
    return cdist(batch, centroids).argmin(1)


def by_point(rate, *, reassigns=False):
    """Sculley's loop, in place. ``rate`` is given the count before the point is added."""

    def step(batch, centroids, counts):
        for x, j in zip(batch, labels_of(batch, centroids), strict=True):
            j = labels_of([x], centroids)[0] if reassigns else j
            eta = rate(counts[j])
            counts[j] += 1
            centroids[j] = (1 - eta) * centroids[j] + eta * x
        return centroids, counts

    return step


def running(c, v, P):
    return (v * c + P.sum(0)) / (v + len(P))


def by_cluster(move=running, count=lambda v, m: v + m, *, skips_idle=True):
    def step(batch, centroids, counts):
        labels = labels_of(batch, centroids)
        for j in set(labels) if skips_idle else range(len(centroids)):
            won = batch[labels == j]
            centroids[j], counts[j] = move(centroids[j], counts[j], won), count(counts[j], len(won))
        return centroids, counts

    return step


def one_hot(batch, centroids, counts, least=1e-12):
    member = np.eye(len(centroids))[labels_of(batch, centroids)]
    total = counts + member.sum(0)
    return (counts[:, None] * centroids + member.T @ batch) / (total[:, None] + least), total


right("minibatch_step", by_point(lambda v: 1 / (v + 1)))
right("minibatch_step", by_cluster(lambda c, v, P: absorb_points(c, v, P)))


@right("minibatch_step")
def float_counts_in_a_column(batch, centroids, counts):
    moved, total = one_hot(batch, centroids, counts)
    return [np.where(total[:, None] > 0, moved, centroids).astype(np.float32), total[:, None]]


@right("minibatch_step")
def with_pandas(batch, centroids, counts):
    groups = pd.DataFrame(batch).groupby(labels_of(batch, centroids))
    total = pd.Series(counts).add(groups.size(), fill_value=0)
    sums = pd.DataFrame(centroids * counts[:, None]).add(groups.sum(), fill_value=0)
    return sums.div(total, axis=0).fillna(pd.DataFrame(centroids)), total


@right("minibatch_step")
def plain_lists(batch, centroids, counts):
    moved, total = centroids.tolist(), counts.tolist()
    for x in batch.tolist():
        j = min(range(len(total)), key=lambda j: sum((x - centroids[j]) ** 2))
        total[j] += 1
        moved[j] = [c + (value - c) / total[j] for c, value in zip(moved[j], x, strict=True)]
    return moved, total


@wrong("minibatch_step", "borrowed")
def with_partial_fit(batch, centroids, counts):
    model = MiniBatchKMeans(len(centroids), init=centroids).partial_fit(batch)
    return model.cluster_centers_, counts


@wrong("minibatch_step", "assigned-while-moving")
def assigns_for_each_centroid(batch, centroids, counts):
    for j in range(len(centroids)):
        if len(won := batch[labels_of(batch, centroids) == j]):
            centroids[j], counts[j] = running(centroids[j], counts[j], won), counts[j] + len(won)
    return centroids, counts


step = by_cluster()
for mistake, answer in [
    ("integer-array", by_cluster(lambda c, v, P: running(c, v, P).astype(P.dtype))),
    ("integer-array", by_cluster(lambda c, v, P: (v * c + P.sum(0)) // (v + len(P)))),
    ("integer-array", lambda B, C, v: step(B, C.astype(B.dtype), v)),
    (None, lambda B, C, v: step(B.squeeze(0) if len(B) == 1 else B, C, v)),
    ("counts-reset", lambda B, C, v: by_point(lambda v: 1 / (v + 1))(B, C, np.zeros(len(C)))),
    ("counts-reset", by_cluster(count=lambda v, m: m)),
    ("counts-reset", by_cluster(lambda c, v, P: P.mean(0), lambda v, m: m)),
    ("batch-mean", by_cluster(lambda c, v, P: P.mean(0))),
    ("batch-mean", by_cluster(lambda c, v, P: P.mean(0), skips_idle=False)),
    ("rate-before-count", by_point(lambda v: 1 / v)),
    ("rate-before-count", by_point(lambda v: 1 / int(v))),
    ("rate-before-count", by_point(lambda v: 1 / v if v else 1)),
    ("rate-before-count", by_cluster(lambda c, v, P: c + (P - c).sum(0) / max(v, 1))),
    ("rate-before-count", by_cluster(lambda c, v, P: (v * c + P.sum(0)) / v)),
    ("counted-twice", by_cluster(lambda c, v, P: running(c, v + len(P), P))),
    ("counted-twice", by_cluster(lambda c, v, P: c + P.sum(0) / (v + len(P)))),
    ("batch-as-one-point", by_cluster(lambda c, v, P: c + (P.mean(0) - c) / (v + len(P)))),
    ("counts-not-updated", by_cluster(count=lambda v, m: v)),
    ("counts-not-updated", by_cluster(count=lambda v, m: v + 1)),
    ("assigned-while-moving", by_point(lambda v: 1 / (v + 1), reassigns=True)),
    ("never-moves", lambda B, C, v: (C, step(B, C.copy(), v)[1])),
    ("swapped", lambda B, C, v: step(B, C, v)[::-1]),
    ("counts-missing", lambda B, C, v: step(B, C, v)[0]),
    ("idle-centroid", by_cluster(skips_idle=False)),
    ("idle-centroid", one_hot),
    (
        "idle-centroid",
        lambda B, C, v: (step(B, C.copy(), v * 1)[0], v + np.bincount(labels_of(B, C))),
    ),
    ("fixed-rate", by_point(lambda v: 0.1)),
    ("fixed-rate", by_cluster(lambda c, v, P: (c + P.mean(0)) / 2)),
    ("no-return", lambda B, C, v: step(B, C, v) and None),
    (None, by_point(lambda v: max(1 / (v + 1), 0.01))),
    (None, lambda B, C, v: step(np.unique(B, axis=0), C, v)),
    (None, by_cluster(lambda c, v, P: running(c, max(v, 1), P))),
]:
    wrong("minibatch_step", mistake, answer)

right("starving_order", (2, 0, 1, 12, 11, 10))
right("starving_order", np.array([[2.0], [0], [10], [1], [11], [12]]))
wrong("starving_order", "other-points", [10, 11, 12])
wrong("starving_order", "first-point-lost", [0, 1, 2, 10, 11, 12])
wrong("starving_order", "first-point-high", [12, 11, 10, 2, 1, 0])
wrong("starving_order", "first-point-high", [10, 11, 12, 0, 1, 2])
wrong("starving_order", "pulled-away", [2, 12, 11, 10, 1, 0])


def crosstab(first, second):
    return pd.crosstab(first, second).to_numpy(copy=True)


def paired(table, maximize=True):
    return table[linear_sum_assignment(table, maximize=maximize)].sum()


right("matched_share", lambda a, b, k: paired(crosstab(a, b)) / len(a))


@right("matched_share")
def every_renumbering(first, second, k):
    return max(np.mean(np.array(names)[first] == second) for names in permutations(range(k)))


@wrong("matched_share", "greedy")
def largest_first(first, second, k):
    taken = {}
    for (i, j), size in sorted(Counter(zip(first, second, strict=True)).items(), key=by_size):
        if all(i != row and j != column for row, column in taken):
            taken[i, j] = size
    return sum(taken.values()) / len(first)


def by_size(item):
    return -item[1], item[0]


@wrong("matched_share", "paired-backwards")
def renumbers_the_wrong_side(first, second, k):
    _, columns = linear_sum_assignment(confusion_matrix(first, second, labels=range(k)), True)
    return np.mean(columns[second] == first)


@wrong("matched_share", None)
def unused_numbers_dropped(first, second, k):
    _, columns = linear_sum_assignment(crosstab(first, second), maximize=True)
    return np.mean(columns[first] == second)


@wrong("matched_share", "repeats-lost")
def indexed_add(first, second, k):
    table = np.zeros((k, k))
    table[first, second] += 1
    return paired(table) / len(first)


for mistake, answer in [
    ("not-matched", lambda a, b, k: (a == b).sum() / len(a)),
    ("minimised", lambda a, b, k: paired(crosstab(a, b), maximize=False) / len(a)),
    ("many-to-one", lambda a, b, k: crosstab(a, b).max(axis=1).sum() / len(a)),
    ("not-a-share", lambda a, b, k: paired(crosstab(a, b))),
    ("frame-indexed", lambda a, b, k: paired(pd.crosstab(a, b)) / len(a)),
    ("wrong-divisor", lambda a, b, k: paired(crosstab(a, b)) / k),
]:
    wrong("matched_share", mistake, answer)


def errors(chunk, centroids):
    return cdist(chunk, centroids).min(1) ** 2


@right("streamed_error")
def weighted_means(chunks, centroids):
    means, sizes = np.transpose([(errors(chunk, centroids).mean(), len(chunk)) for chunk in chunks])
    return np.average(means, weights=sizes)


@wrong("streamed_error", "no-points-counted")
def read_twice(chunks, centroids):
    return float(sum(errors(chunk, centroids).sum() for chunk in chunks)) / sum(map(len, chunks))


@right("streamed_error")
def point_by_point(chunks, centroids):
    return np.mean([min(((x - centroids) ** 2).sum(1)) for chunk in chunks for x in chunk])


@right("streamed_error")
def keeps_only_the_errors(chunks, centroids):
    tables = [pd.DataFrame(cdist(pd.DataFrame(chunk), centroids) ** 2) for chunk in chunks]
    return pd.concat(tables).min(axis=1).mean()


@right("streamed_error")
def leaves_garbage(chunks, centroids):
    totals = np.zeros(2)
    for chunk in chunks:
        cycle = [chunk]
        cycle.append(cycle)
        totals += errors(chunk, centroids).sum(), len(chunk)
    return totals[0] / totals[1]


@wrong("streamed_error", "nothing-added")
def counts_first(chunks, centroids):
    n = sum(map(len, chunks))
    return sum(errors(chunk, centroids).sum() for chunk in chunks) / n


def with_totals(error=lambda chunk, C: errors(chunk, C).sum(), size=len, kept=(1, 1)):
    """The usual loop. A 0 in ``kept`` overwrites the total or the count, in place of adding."""

    def answer(chunks, centroids):
        total = n = 0
        for chunk in chunks:
            total, n = kept[0] * total + error(chunk, centroids), kept[1] * n + size(chunk)
        return total / n

    return answer


for mistake, answer in [
    ("entries-counted", with_totals(size=np.size)),
    ("chunks-counted", with_totals(size=lambda chunk: 1)),
    ("total-overwritten", with_totals(kept=(0, 1))),
    ("count-overwritten", with_totals(kept=(1, 0))),
    ("means-added", with_totals(lambda chunk, C: errors(chunk, C).mean())),
    ("not-nearest", with_totals(lambda chunk, C: (cdist(chunk, C).min(0) ** 2).sum())),
    ("stream-as-list", lambda chunks, C: sum(errors(c, C).sum() for c in chunks) / len(chunks)),
    (
        "chunks-kept",
        lambda chunks, C: errors(reduce(lambda *two: np.vstack(two), chunks), C).mean(),
    ),
    ("chunks-kept", lambda chunks, C: errors([x for c in chunks for x in c.tolist()], C).mean()),
    ("mean-of-means", lambda chunks, C: np.mean([errors(chunk, C).mean() for chunk in chunks])),
    ("not-per-point", lambda chunks, C: sum(errors(chunk, C).sum() for chunk in chunks)),
    ("one-chunk", lambda chunks, C: errors(next(chunks), C).mean()),
    ("not-squared", lambda chunks, C: np.hstack([cdist(c, C).min(1) for c in chunks]).mean()),
    ("chunks-kept", lambda chunks, C: errors(np.vstack(list(chunks)), C).mean()),
    (None, lambda chunks, C: np.median(np.hstack([errors(c, C) for c in chunks]))),
]:
    wrong("streamed_error", mistake, answer)

right("sorted_file", "B")
for letter in "acd":
    wrong("sorted_file", f"option-{letter}", letter)
