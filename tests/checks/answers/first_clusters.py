"""Model-written answers to the exercises of lesson 1."""

import copy
import itertools

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import scale

from tests.checks.bank import harmless, right, wrong

right("centroid_of", lambda points: [sum(column) / len(column) for column in points.T])
right("centroid_of", lambda points: pd.DataFrame(points).mean())
for mistake, answer in [
    ("mean-without-axis", lambda points: points.mean()),
    ("wrong-axis", lambda points: np.mean(points, axis=1)),
    ("sum-for-mean", lambda points: sum(points)),
    ("wrong-divisor", lambda points: points.sum(0) / len(points[0])),
    ("wrong-divisor", lambda points: points.sum(0) / points.size),
    ("fractions-lost", lambda points: points.sum(0) // len(points)),
    ("fractions-lost", lambda points: points.mean(0).astype(points.dtype)),
    ("median", lambda points: pd.DataFrame(points).median()),
    ("two-features", lambda points: (points[:, 0].mean(), points[:, 1].mean())),
    ("same-result", lambda points: [2, 4]),
    ("middle-of-range", lambda points: (points.min(0) + points.max(0)) / 2),
]:
    wrong("centroid_of", mistake, answer)

right("find_clusters", lambda X, k: KMeans(k).fit(X).labels_.tolist())
right("find_clusters", lambda X, k: pd.Series(KMeans(k, n_init=3).fit(X).predict(X)))
right("find_clusters", lambda X, k: KMeans(k, init="random", n_init=10).fit_predict(X))
right("find_clusters", lambda X, k: KMeans(k, init="random", n_init=1).fit_predict(X))
right("find_clusters", lambda X, k: KMeans(k, init=X[:k]).fit_transform(X).argmin(1))
for mistake, answer in [
    ("model-returned", lambda X, k: KMeans(k).fit(X)),
    ("centroids-returned", lambda X, k: KMeans(k).fit(X).cluster_centers_),
    ("table-returned", lambda X, k: KMeans(k).fit_transform(X)),
    ("not-fitted", lambda X, k: KMeans(k).predict(X)),
    ("not-fitted", lambda X, k: KMeans(k).labels_),
    ("k-ignored", lambda X, k: KMeans().fit_predict(X)),
    ("k-ignored", lambda X, k: KMeans(3).fit_predict(X)),
    ("k-ignored", lambda X, k: KMeans(k - 1).fit_predict(X)),
    (None, lambda X, k: KMeans(k).fit_predict(X[:, :1])),
    ("two-features", lambda X, k: KMeans(k).fit_predict(X[:, :2])),
    (None, lambda X, k: KMeans(k).fit_predict(X.T)),
    (None, lambda X, k: KMeans(k).fit_predict(scale(X))),
    ("kmeans-unused", lambda X, k: AgglomerativeClustering(k).fit_predict(X)),
    ("from-one", lambda X, k: KMeans(k).fit_predict(X) + 1),
]:
    wrong("find_clusters", mistake, answer)
harmless(
    "find_clusters",
    {
        "model = KMeans(n_clusters=k, n_init=9, random_state=0)": "any number of starts will do",
        "model = KMeans(n_clusters=k, n_init=11, random_state=0)": "any number of starts will do",
        "model = KMeans(n_clusters=k, n_init=10, random_state=1)": "any seed will do",
    },
)

right("same_grouping", lambda a, b: np.isclose(adjusted_rand_score(a, b), 1))
right("same_grouping", lambda a, b: (pd.factorize(a)[0] == pd.factorize(b)[0]).all())


@wrong("same_grouping", "always-true")
def returns_in_the_loop(a, b):
    for i in range(len(a)):
        for j in range(len(a)):
            if (a[i] == a[j]) != (b[i] == b[j]):  # noqa: SIM103
                return False
            else:  # noqa: RET505
                return True
    return None


@wrong("same_grouping", "neighbours-only")
def neighbours_only(a, b):
    return all((a[i] == a[i - 1]) == (b[i] == b[i - 1]) for i in range(1, len(a)))


@wrong("same_grouping", "one-direction")
def together_in_a_stay_together(a, b):
    pairs = itertools.combinations(range(len(a)), 2)
    return all(b[i] == b[j] for i, j in pairs if a[i] == a[j])


for mistake, answer in [
    ("numbers-compared", lambda a, b: (a == b).all()),
    (
        "sizes-compared",
        lambda a, b: [*pd.Series(a).value_counts()] == [*pd.Series(b).value_counts()],
    ),
    ("sizes-compared", lambda a, b: len(set(a)) == len(set(b))),
    ("always-false", lambda a, b: all(a == a[0]) and a is b),
    ("opposite", lambda a, b: adjusted_rand_score(a, b) < 1),
    ("first-pairs-only", lambda a, b: (a[0] == a[1]) == (b[0] == b[1])),
    ("first-pairs-only", lambda a, b: all((a == a[0]) == (b == b[0]))),
    ("last-pairs-only", lambda a, b: all((a == a[-1]) == (b == b[-1]))),
    ("end-skipped", lambda a, b: adjusted_rand_score(a[:-1], b[:-1]) == 1),
    (None, lambda a, b: len(set(a - b)) == 1),
    (None, lambda a, b: str(adjusted_rand_score(a, b) == 1)),
]:
    wrong("same_grouping", mistake, answer)

right("nearest_distances", lambda model, X: [min(row) for row in model.transform(X)])
right(
    "nearest_distances",
    lambda model, X: np.linalg.norm(X - model.cluster_centers_[model.predict(X)], axis=1),
)
for mistake, answer in [
    ("whole-table", lambda model, X: model.transform(X)),
    ("wrong-axis", lambda model, X: model.transform(X).min(axis=0)),
    ("argmin-for-min", lambda model, X: model.predict(X)),
    ("squared", lambda model, X: model.transform(X).min(axis=1) ** 2),
    ("refitted", lambda model, X: model.set_params(init="random").fit_transform(X).min(axis=1)),
    ("model-changed", lambda model, X: model.set_params(max_iter=1).transform(X).min(axis=1)),
    ("root-taken", lambda model, X: np.sqrt(model.transform(X).min(axis=1))),
    ("farthest", lambda model, X: model.transform(X).max(axis=1)),
    ("one-centroid", lambda model, X: model.transform(X)[:, 0]),
    ("all-centroids", lambda model, X: model.transform(X).mean(axis=1)),
    (
        "running-minimum",
        lambda model, X: [model.transform(X)[: i + 1].min() for i in range(len(X))],
    ),
    ("old-labels", lambda model, X: list(map(np.take, model.transform(X), model.labels_))),
    (None, lambda model, X: cdist(X, model.cluster_centers_, "cityblock").min(1)),
]:
    wrong("nearest_distances", mistake, answer)

right("label_new_points", lambda model, X: cdist(X, model.cluster_centers_).argmin(1))
for mistake, answer in [
    ("refitted", lambda model, X: model.fit_predict(X)),
    ("refitted", lambda model, X: model.fit(X).predict(X)),
    ("old-labels", lambda model, X: model.labels_),
    ("distances-returned", lambda model, X: model.transform(X)),
    ("wrong-axis", lambda model, X: model.transform(X).argmin(axis=0)),
    ("farthest", lambda model, X: model.transform(X).argmax(axis=1)),
    ("manhattan", lambda model, X: cdist(X, model.cluster_centers_, "cityblock").argmin(1)),
    ("clustered-afresh", lambda model, X: copy.deepcopy(model).fit_predict(X)),
    ("clustered-afresh", lambda model, X: KMeans(model.n_clusters).fit_predict(X)),
    (None, lambda model, X: model.predict(X) + 1),
]:
    wrong("label_new_points", mistake, answer)


@wrong("label_new_points", "model-changed")
def stores_the_labels(model, X):
    model.labels_ = model.predict(X)
    return model.labels_


right("far_flower", "B")
for letter in "acd":
    wrong("far_flower", f"option-{letter}", letter)


@right("add_cluster_column")
def side_by_side(table, labels):
    return pd.concat([table, pd.Series(labels, index=table.index, name="cluster")], axis=1)


@wrong("add_cluster_column", "changed-argument")
def in_place(table, labels):
    table["cluster"] = labels
    return table


for mistake, answer in [
    ("column-missing", lambda table, labels: table.copy()),
    ("column-name", lambda table, labels: table.assign(Cluster=labels)),
    ("matched-by-index", lambda table, labels: table.assign(cluster=pd.Series(labels))),
    (None, lambda table, labels: table.assign(cluster=labels).sort_values("cluster")),
    (None, lambda table, labels: table.assign(cluster=labels).to_numpy()),
    (None, lambda table, labels: table.assign(cluster=labels).dropna()),
    (None, lambda table, labels: table.join(pd.Series(labels, table.index, name="cluster"))),
]:
    wrong("add_cluster_column", mistake, answer)


@wrong("add_cluster_column", "index-lost")
def index_lost(table, labels):
    return table.reset_index(drop=True).assign(cluster=labels)
