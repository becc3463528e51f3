"""Model-written answers to the exercises of lesson 10."""

import math
import statistics
from itertools import accumulate

import numpy as np
import pandas as pd
from scipy.stats import rankdata, zscore
from sklearn.metrics import r2_score
from sklearn.preprocessing import StandardScaler

from tests.checks.bank import right, wrong


def summary(buyers, amounts, second="mean", sort=True):
    return pd.Series(amounts).groupby(buyers, sort=sort).agg(["count", second])


right("buyer_features", summary)


@right("buyer_features")
def with_bincount(buyers, amounts):
    _, rows, counts = np.unique(buyers, return_inverse=True, return_counts=True)
    return list(zip(counts, np.bincount(rows, amounts) / counts, strict=True))


for mistake, answer in [
    ("total-for-mean", lambda B, A: summary(B, A, "sum")),
    ("first-seen-order", lambda B, A: summary(B, A, sort=False)),
    ("card-as-feature", lambda B, A: summary(B, A).reset_index()),
    ("row-per-purchase", lambda B, A: summary(B, A).loc[B]),
    ("integer-array", lambda B, A: summary(B, A).astype(int)),
    ("rearranged", lambda B, A: [summary(B, A)["count"], summary(B, A)["mean"]]),
    ("cards-as-positions", lambda B, A: np.c_[np.bincount(B), np.bincount(B, A) / np.bincount(B)]),
    ("median-for-mean", lambda B, A: summary(B, A, "median")),
    ("wrong-count", lambda B, A: summary(B, A / len(A), "sum")),
    ("overall-mean", lambda B, A: summary(B, A).assign(mean=A.mean())),
    ("rows-out-of-order", lambda B, A: summary(B, A).loc[list(set(B))]),
    (None, lambda B, A: summary(B, np.where(A, A, np.nan))),
    (None, lambda B, A: summary(*np.unique(np.c_[B, A], axis=0).T)),
]:
    wrong("buyer_features", mistake, answer)


def logs(X, skewed, log=np.log10, kind=float):
    result = X.astype(kind)
    for j in skewed:
        result[:, j] = log(result[:, j])
    return result


@right("log_and_scale")
def natural_logarithm_and_a_scaler(X, skewed):
    return StandardScaler().fit_transform(logs(X, skewed, np.log))


@right("log_and_scale")
def plain_python(X, skewed):
    columns = [[math.log2(x) if j in skewed else x for x in c] for j, c in enumerate(X.T.tolist())]
    scaled = [[(x - statistics.mean(c)) / statistics.pstdev(c) for x in c] for c in columns]
    return list(zip(*scaled, strict=True))


@wrong("log_and_scale", "changed-argument")
def in_place(X, skewed):
    X = np.asarray(X, dtype=float)
    X[:, skewed] = np.log10(X[:, skewed])
    return zscore(X)


for mistake, answer in [
    ("scaled-first", lambda X, s: logs(zscore(X), s)),
    ("no-logarithm", lambda X, s: zscore(X)),
    ("every-column-logged", lambda X, s: zscore(np.log(X))),
    ("one-added", lambda X, s: zscore(logs(X, s, lambda x: np.log10(x + 1)))),
    ("integer-array", lambda X, s: zscore(logs(X, s, kind=X.dtype))),
    ("wrong-axis", lambda X, s: zscore(logs(X, s), axis=None)),
    ("stale-mean", lambda X, s: StandardScaler().fit(X).transform(logs(X, s))),
    ("sample-deviation", lambda X, s: zscore(logs(X, s), ddof=1)),
    ("not-scaled", lambda X, s: logs(X, s)),
    ("one-column-logged", lambda X, s: zscore(logs(X, s[:1]))),
    ("variance-for-deviation", lambda X, s: (logs(X, s) - logs(X, s).mean(0)) / logs(X, s).var(0)),
    ("not-centred", lambda X, s: StandardScaler(with_mean=False).fit_transform(logs(X, s))),
    ("others-not-scaled", lambda X, s: logs(X, s, lambda x: zscore(np.log(x)))),
    ("small-units", lambda X, s: zscore(logs(X, s, lambda x: np.log(x + 1e-9)))),
    (None, lambda X, s: zscore(logs(X, s) if any(s) else X)),
    (None, lambda X, s: zscore(logs(X, s, np.sqrt))),
]:
    wrong("log_and_scale", mistake, answer)


def groups(labels):
    return [set(np.flatnonzero(labels == j)) for j in range(max(labels) + 1)]


def jaccard(a, b):
    return len(a & b) / len(a | b)


def best(score, labels, other, pick=max):
    return [pick([score(a, b) for b in groups(other)]) for a in groups(labels)]


@right("cluster_survival")
def with_sets(labels, other):
    return best(jaccard, labels, other)


@right("cluster_survival")
def with_a_crosstab(labels, other):
    both = pd.crosstab(labels, other)
    either = (-both).add(both.sum(axis=1), axis=0).add(both.sum(axis=0), axis=1)
    return (both / either).max(axis=1)


@wrong("cluster_survival", "largest-overlap")
def by_overlap(labels, other):
    return [jaccard(a, max(groups(other), key=lambda b: len(a & b))) for a in groups(labels)]


@wrong("cluster_survival", "same-number")
def by_number(labels, other):
    return [jaccard(a, set(np.flatnonzero(other == j))) for j, a in enumerate(groups(labels))]


for mistake, answer in [
    ("own-size", lambda L, M: best(lambda a, b: len(a & b) / len(a), L, M)),
    ("shared-counted-twice", lambda L, M: best(lambda a, b: len(a & b) / (len(a) + len(b)), L, M)),
    ("all-points", lambda L, M: best(lambda a, b: len(a & b) / len(L), L, M)),
    ("wrong-side", lambda L, M: best(jaccard, M, L)),
    ("same-count-assumed", lambda L, M: best(jaccard, L, M, lambda s: max(s[: max(L) + 1]))),
    ("averaged", lambda L, M: np.mean(best(jaccard, L, M))),
    ("last-skipped", lambda L, M: best(jaccard, L, M)[:-1]),
    ("best-carried-over", lambda L, M: list(accumulate(best(jaccard, L, M), max))),
    ("not-the-highest", lambda L, M: best(jaccard, L, M, min)),
    ("argmax-for-max", lambda L, M: best(jaccard, L, M, np.argmax)),
    (None, lambda L, M: sorted(best(jaccard, L, M))),
]:
    wrong("cluster_survival", mistake, answer)

right("best_evidence", "d")
for letter in "abc":
    wrong("best_evidence", f"option-{letter}", letter)


def fitted(X, labels):
    return pd.DataFrame(X).groupby(labels).transform("mean").to_numpy()


def within(X, labels):
    return ((X - fitted(X, labels)) ** 2).sum(0)


def total(X):
    return ((X - X.mean(0)) ** 2).sum(0)


@right("explained_shares")
def as_r_squared(X, labels):
    return r2_score(X, fitted(X, labels), multioutput="raw_values")


@right("explained_shares")
def from_variances(X, labels):
    return list(fitted(X, labels).var(0) / X.var(0))


for mistake, answer in [
    ("share-left-over", lambda X, L: within(X, L) / total(X)),
    ("features-pooled", lambda X, L: 1 - within(X, L).sum() / total(X).sum()),
    ("sizes-ignored", lambda X, L: 1 - pd.DataFrame(X).groupby(L).var(ddof=0).mean() / X.var(0)),
    ("mean-without-axis", lambda X, L: 1 - within(X, L) / ((X - np.mean(X)) ** 2).sum(0)),
    ("not-squared", lambda X, L: 1 - abs(X - fitted(X, L)).sum(0) / abs(X - X.mean(0)).sum(0)),
    ("variance-for-total", lambda X, L: 1 - within(X, L) / X.var(0)),
    ("integer-array", lambda X, L: 1 - ((X - fitted(X, L).astype(X.dtype)) ** 2).sum(0) / total(X)),
    ("features-pooled", lambda X, L: 1 - within(X, L).sum() / total(X)),
    ("clusters-missed", lambda X, L: 1 - sum(total(X[j == L]) for j in range(max(L))) / total(X)),
    (None, lambda X, L: 100 * (1 - within(X, L) / total(X))),
]:
    wrong("explained_shares", mistake, answer)


def medians(labels, values):
    return pd.Series(values).groupby(labels).median()


def ranked_by(summary, labels, values):
    figures = [summary(values[labels == j]) for j in np.unique(labels)]
    return rankdata(figures, "ordinal")[labels] - 1


@right("renumber_clusters")
def with_a_dictionary(labels, values):
    order = medians(labels, values).sort_values().index
    return pd.Series(labels).map({old: new for new, old in enumerate(order)})


@right("renumber_clusters")
def by_dense_rank(labels, values):
    return pd.Series(values).groupby(labels).transform("median").rank(method="dense") - 1


@wrong("renumber_clusters", "overwritten")
def one_cluster_at_a_time(labels, values):
    labels = labels.copy()
    for new, old in enumerate(medians(labels, values).sort_values().index):
        labels[labels == old] = new
    return labels


for mistake, answer in [
    ("order-for-rank", lambda L, v: np.argsort(medians(L, v).to_numpy())[L]),
    ("mean-for-median", lambda L, v: rankdata(pd.Series(v).groupby(L).mean())[L] - 1),
    ("highest-first", lambda L, v: rankdata(-medians(L, v))[L] - 1),
    ("from-one", lambda L, v: rankdata(medians(L, v))[L]),
    ("one-per-cluster", lambda L, v: rankdata(medians(L, v)) - 1),
    ("unchanged", lambda L, v: L),
    ("integer-array", lambda L, v: rankdata(medians(L, v).astype(int), "ordinal")[L] - 1),
    ("integer-array", lambda L, v: rankdata(medians(L, v).astype(v.dtype), "ordinal")[L] - 1),
    ("one-middle-value", lambda L, v: ranked_by(statistics.median_high, L, v)),
    ("one-middle-value", lambda L, v: ranked_by(statistics.median_low, L, v)),
    (None, lambda L, v: ranked_by(min, L, v)),
    (None, lambda L, v: ranked_by(lambda own: np.median(np.unique(own)), L, v)),
]:
    wrong("renumber_clusters", mistake, answer)


@right("label_every_row")
def with_loc(table, columns, labels):
    result = table.copy()
    result.insert(0, "cluster", -1.0)
    result.loc[~table[columns].isna().any(axis=1), "cluster"] = labels
    return result


@right("label_every_row")
def by_position(table, columns, labels):
    used = table.reset_index(drop=True).dropna(subset=columns).index
    spread = pd.Series(labels, used, "Int64").reindex(range(len(table)), fill_value=-1)
    return table.assign(cluster=spread.array)


def marked(table, used, labels, other=-1):
    cluster = np.full(len(table), other)
    cluster[used.to_numpy()] = labels
    return table.assign(cluster=cluster)


def complete(table, columns):
    return table[columns].notna().all(axis=1)


@wrong("label_every_row", "changed-argument")
def onto_the_table(table, columns, labels):
    table["cluster"] = marked(table, complete(table, columns), labels)["cluster"].to_numpy()
    return table


@wrong("label_every_row", "index-assumed")
def by_index(table, columns, labels):
    result = table.assign(cluster=-1)
    result.loc[table.dropna(subset=columns).index, "cluster"] = labels
    return result


for mistake, answer in [
    ("rows-dropped", lambda t, c, L: t.dropna(subset=c).assign(cluster=L)),
    ("labels-slid-up", lambda t, c, L: t.assign(cluster=pd.Series(L)).fillna({"cluster": -1})),
    ("labels-slid-up", lambda t, c, L: t.assign(cluster=[*L, *[-1] * (len(t) - len(L))])),
    ("left-out-unmarked", lambda t, c, L: marked(t, complete(t, c), L, np.nan)),
    ("left-out-unmarked", lambda t, c, L: marked(t, complete(t, c), L, 0)),
    ("index-changed", lambda t, c, L: marked(t.reset_index(drop=True), complete(t, c), L)),
    (None, lambda t, c, L: marked(t, t.notna().all(axis=1), L)),
    ("index-changed", lambda t, c, L: marked(t, complete(t, c), L).sort_index()),
    ("gaps-filled", lambda t, c, L: marked(t, complete(t, c), L).fillna(-1)),
    (None, lambda t, c, L: marked(t, t[c].notna().any(axis=1), L)),
    (None, lambda t, c, L: marked(t, complete(t, c), L).astype({"cluster": str})),
    (None, lambda t, c, L: marked(t[c], complete(t, c), L)),
    (None, lambda t, c, L: marked(t, complete(t, c), L)["cluster"]),
]:
    wrong("label_every_row", mistake, answer)


@wrong("explained_shares", "small-units")
def small_units(X, labels):
    within = sum(X[labels == j].var(0) * np.sum(labels == j) for j in set(labels))
    return 1 - within / (len(X) * X.var(0) + 1e-9)
