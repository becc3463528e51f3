"""Model-written answers to the exercises of lesson 6."""

import statistics
from collections import Counter
from itertools import combinations, combinations_with_replacement, permutations, product
from math import comb

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.impute import SimpleImputer
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler, minmax_scale, scale

from tests.checks.bank import harmless, right, unanswered, wrong

standardise = unanswered


@right("fill_with_medians")
def column_by_column(X):
    columns = []
    for column in X.T:
        middle = statistics.median(value for value in column if value == value)
        columns.append([value if value == value else middle for value in column])
    return list(zip(*columns, strict=True))


right("fill_with_medians", lambda X: pd.DataFrame(X).fillna(pd.DataFrame(X).median()))
right("fill_with_medians", lambda X: SimpleImputer(strategy="median").fit_transform(X))


def fill(X, values):
    return np.where(np.isnan(X), values, X)


@wrong("fill_with_medians", "changed-argument")
def in_place(X):
    for column in X.T:
        column[np.isnan(column)] = np.nanmedian(column)
    return X


for mistake, answer in [
    ("blanks-remain", lambda X: np.where(np.nan == X, np.nanmedian(X, axis=0), X)),
    ("blanks-remain", lambda X: fill(X, np.median(X, axis=0))),
    ("mean-for-median", lambda X: SimpleImputer().fit_transform(X)),
    ("zeros", lambda X: np.nan_to_num(X)),
    ("one-median", lambda X: fill(X, np.nanmedian(X))),
    ("wrong-axis", lambda X: fill(X, np.nanmedian(X, axis=1, keepdims=True))),
    ("blanks-counted-as-zero", lambda X: fill(X, np.median(np.nan_to_num(X), axis=0))),
    ("complete-rows-only", lambda X: fill(X, pd.DataFrame(X).dropna().median())),
    ("one-middle-value", lambda X: fill(X, [statistics.median_high(c[c == c]) for c in X.T])),
    ("rows-dropped", lambda X: pd.DataFrame(X).dropna()),
    ("some-blanks-remain", lambda X: pd.DataFrame(X).fillna({0: np.nanmedian(X[:, 0])})),
    ("other-column", lambda X: fill(X, np.nanmedian(X[:, 0]))),
    (None, lambda X: pd.DataFrame(X).ffill().bfill()),
    ("known-values-changed", lambda X: np.where(np.nan_to_num(X) == 0, np.nanmedian(X, axis=0), X)),
]:
    wrong("fill_with_medians", mistake, answer)


def counts(first, second, pairs=combinations):
    kinds = Counter(
        (bool(first[i] == first[j]), bool(second[i] == second[j]))
        for i, j in pairs(range(len(first)), 2)
    )
    s = kinds[True, True]
    return s, s + kinds[True, False], s + kinds[False, True], kinds.total()


def formula(s, a, b, N):
    return (s - a * b / N) / ((a + b) / 2 - a * b / N)


@right("adjusted_rand")
def from_a_crosstab(first, second):
    table = pd.crosstab(first, second).to_numpy()
    parts = (table.ravel(), table.sum(axis=1), table.sum(axis=0), [len(first)])
    return formula(*(sum(comb(m, 2) for m in sizes) for sizes in parts))


right("adjusted_rand", lambda x, y: formula(*counts(x, y, permutations)))


@wrong("adjusted_rand", "not-adjusted")
def plain_rand(first, second):
    s, a, b, N = counts(first, second)
    return (s + (N - a - b + s)) / N


@wrong("adjusted_rand", "counts-exclude-each-other")
def with_elif(first, second):
    s, a, b, N = counts(first, second)
    return formula(s, a - s, b - s, N) if a + b > 2 * s else 1.0


@wrong("adjusted_rand", "apart-counted")
def agreements(first, second):
    pairs = combinations(range(len(first)), 2)
    s = sum((first[i] == first[j]) == (second[i] == second[j]) for i, j in pairs)
    return formula(s, *counts(first, second)[1:])


def halving_only_one(s, a, b, N):
    return (s - a * b / N) / (a + b / 2 - a * b / N)


def in_whole_numbers(s, a, b, N):
    return (s - a * b // N) / ((a + b) / 2 - a * b // N)


def joined_as_text(first, second):
    joined = Counter(f"{x}{y}" for x, y in zip(first, second, strict=True))
    return formula(sum(comb(m, 2) for m in joined.values()), *counts(first, second)[1:])


def from_i_onwards(first, second):
    return formula(*counts(first, second, combinations_with_replacement)[:3], comb(len(first), 2))


for mistake, answer in [
    ("labels-compared", lambda x, y: sum(p == q for p, q in zip(x, y, strict=True)) / len(x)),
    ("paired-with-itself", lambda x, y: formula(*counts(x, y, combinations_with_replacement))),
    ("paired-with-itself", lambda x, y: formula(*counts(x, y, lambda r, _: product(r, r)))),
    ("paired-with-itself", from_i_onwards),
    ("wrong-total", lambda x, y: formula(*counts(x, y)[:3], len(x) * (len(x) - 1))),
    ("brackets", lambda x, y: halving_only_one(*counts(x, y))),
    ("floor-division", lambda x, y: in_whole_numbers(*counts(x, y))),
    (None, joined_as_text),
    ("never-negative", lambda x, y: max(0, formula(*counts(x, y)))),
    ("borrowed", lambda x, y: adjusted_rand_score(x, y)),
    (None, lambda x, y: formula(*counts(x.astype(int), y.astype(int)))),
    (None, lambda x, y: round(formula(*counts(x, y)), 2)),
]:
    wrong("adjusted_rand", mistake, answer)


@right("standardise")
def with_statistics(X):
    columns = [(statistics.mean(c), statistics.pstdev(c)) for c in X.T.tolist()]
    return [[(x - m) / s if s else 0 for x, (m, s) in zip(row, columns, strict=True)] for row in X]


right("standardise", lambda X: np.nan_to_num((X - X.mean(0)) / X.std(0)))
right(
    "standardise", lambda X: pd.DataFrame(X).apply(lambda c: (c - c.mean()) / (c.std(ddof=0) or 1))
)
right("standardise", lambda X: StandardScaler().fit_transform(X))


def safe(spread):
    return np.where(spread > 0, spread, 1)


@wrong("standardise", "integer-array")
def into_a_copy(X):
    Z = X.copy()
    Z[:] = scale(X)
    return Z


for mistake, answer in [
    ("constant-to-nan", lambda X: (X - X.mean(0)) / X.std(0)),
    ("constant-kept", lambda X: np.array([scale(c) if c.std() else c for c in X.T]).T),
    ("constant-dropped", lambda X: scale(X)[:, X.std(0) > 0]),
    ("no-axis", lambda X: (X - X.mean()) / X.std()),
    ("wrong-axis", lambda X: scale(X, axis=1)),
    ("n-minus-one", lambda X: (X - X.mean(0)) / safe(pd.DataFrame(X).std())),
    ("variance", lambda X: (X - X.mean(0)) / safe(X.var(0))),
    ("not-centred", lambda X: X - X.mean(0) / X.std(0)),
    ("not-divided", lambda X: scale(X, with_std=False)),
    ("by-range", lambda X: minmax_scale(X)),
    ("padded", lambda X: (X - X.mean(0)) / (X.std(0) + 1e-8)),
    (None, lambda X: np.abs(scale(X))),
]:
    wrong("standardise", mistake, answer)

harmless(
    "standardise",
    {
        "deviations[deviations == 0] = 2": "zero divided by any other number is zero",
        "deviations[deviations <= 0] = 1": "a standard deviation is never negative",
    },
)

right("when_not_to_scale", "B")
for letter in "acd":
    wrong("when_not_to_scale", f"option-{letter}", letter)

SIZES = ["height_m", "trunk_cm", "crown_m"]
right("tree_features", SIZES)
right("tree_features", {"crown_m", "height_ft", "trunk_cm"})
right("tree_features", pd.Index(SIZES))
for mistake, answer in [
    ("identifier", ["tag", *SIZES]),
    ("category-as-number", [*SIZES, "species_code"]),
    ("category-as-number", ["postcode"]),
    ("counted-twice", [*SIZES, "height_ft"]),
    ("counted-twice", ["height_m", "trunk_cm", "trunk_cm"]),
    ("measurement-left-out", ["height_m", "crown_m"]),
    (None, ["height", "trunk", "crown"]),
    (None, "height_m, trunk_cm, crown_m"),
]:
    wrong("tree_features", mistake, answer)


def model(k):
    return KMeans(n_clusters=k, random_state=1)


@right("label_newcomers")
def with_a_pipeline(known, new, k):
    pipeline = make_pipeline(StandardScaler(), KMeans(k, n_init=10, random_state=0)).fit(known)
    return [pipeline.predict(known), pipeline.predict(new)]


@right("label_newcomers")
def by_hand_and_from_one(known, new, k):
    fitted = model(k).fit(standardise(known))
    distances = cdist((new - known.mean(0)) / known.std(0), fitted.cluster_centers_)
    return list(fitted.labels_ + 1), pd.Series(distances.argmin(1) + 1)


def starting(**settings):
    def label(known, new, k):
        pipeline = make_pipeline(StandardScaler(), KMeans(k, **settings)).fit(known)
        return pipeline.predict(known), pipeline.predict(new)

    return label


for seed in (0, 1, 58, 89):
    right("label_newcomers", starting(init="random", n_init=1, random_state=seed))


def preparing(old, fresh):
    def label(known, new, k):
        fitted = model(k).fit(old(known))
        return fitted.labels_, fitted.predict(fresh(new))

    return label


@wrong("label_newcomers", "clustered-again")
def fit_predict_twice(known, new, k):
    pipeline = make_pipeline(StandardScaler(), model(k))
    return pipeline.fit_predict(known), pipeline.fit_predict(new)


@wrong("label_newcomers", "pooled")
def all_together(known, new, k):
    return np.split(model(k).fit_predict(scale(np.vstack([known, new]))), [len(known)])


@wrong("label_newcomers", "pooled")
def scaled_together(known, new, k):
    scaler = StandardScaler().fit(np.vstack([known, new]))
    return preparing(scaler.transform, scaler.transform)(known, new, k)


@wrong("label_newcomers", "numbered-apart")
def known_renumbered(known, new, k):
    known_labels, new_labels = with_a_pipeline(known, new, k)
    return (known_labels + 1) % k, new_labels


@wrong("label_newcomers", None)
def nearest_known_point(known, new, k):
    labels, scaler = with_a_pipeline(known, new, k)[0], StandardScaler().fit(known)
    return labels, labels[cdist(scaler.transform(new), scaler.transform(known)).argmin(1)]


@wrong("label_newcomers", None)
def scaled_only_for_the_new(known, new, k):
    labels, scaler = model(k).fit_predict(known), StandardScaler().fit(known)
    centroids = pd.DataFrame(scaler.transform(known)).groupby(labels).mean()
    return labels, cdist(scaler.transform(new), centroids).argmin(1)


@wrong("label_newcomers", "by-range")
def by_range(known, new, k):
    scaler = MinMaxScaler().fit(known)
    return preparing(scaler.transform, scaler.transform)(known, new, k)


wrong("label_newcomers", "scaled-by-themselves", preparing(scale, scale))
wrong("label_newcomers", "new-not-scaled", preparing(scale, np.array))
wrong("label_newcomers", "never-scaled", preparing(np.array, np.array))
wrong("label_newcomers", None, lambda *case: by_hand_and_from_one(*case)[1])

right("in_original_units", lambda C, X: StandardScaler().fit(X).inverse_transform(C))
right("in_original_units", lambda C, X: [list(X.mean(0) + row * np.sqrt(X.var(0))) for row in C])
for mistake, answer in [
    ("mean-not-added", lambda C, X: C * X.std(0)),
    ("not-multiplied", lambda C, X: C + X.mean(0)),
    ("wrong-order", lambda C, X: (C + X.mean(0)) * X.std(0)),
    ("standardised-again", lambda C, X: StandardScaler().fit(X).transform(C)),
    ("variance", lambda C, X: C * X.var(0) + X.mean(0)),
    ("n-minus-one", lambda C, X: C * pd.DataFrame(X).std().to_numpy() + X.mean(0)),
    ("no-axis", lambda C, X: C * X.std() + X.mean()),
    ("centroids-own-spread", lambda C, X: C * C.std(0) + C.mean(0)),
    ("exchanged", lambda C, X: C * X.mean(0) + X.std(0)),
    ("unchanged", lambda C, X: StandardScaler().fit(scale(X)).inverse_transform(C)),
    ("by-range", lambda C, X: MinMaxScaler().fit(X).inverse_transform(C)),
    ("constant-lost", lambda C, X: (C * X.std(0) + X.mean(0)) * (X.std(0) > 0)),
    ("changed-argument", lambda C, X: np.add(C * X.std(0), X.mean(0), out=C)),
    (None, lambda C, X: C * X.std(0) + np.median(X, axis=0)),
]:
    wrong("in_original_units", mistake, answer)


@wrong("standardise", "small-taken-for-constant")
def small_taken_for_constant(X):
    return (X - X.mean(0)) / np.where(np.isclose(X.std(0), 0), 1, X.std(0))


@wrong("in_original_units", "no-axis")
def one_spread_for_all(centroids, X):
    return centroids * X.std() + X.mean(0)
