"""Putting a fitted model to use."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from ...compare import difference
from ...exercise import Case, Exercise, Mistake, Trial
from ...geometry import Array, nearest, points_and_centroids, squared
from ...questions import choice


def _fitted(centroids: Array) -> Any:
    from sklearn.cluster import KMeans

    return KMeans(len(centroids), init=centroids, n_init=1).fit(centroids)


def _models(rng: Generator) -> Iterator[Case]:
    for size in ((4, 2, 2), (7, 3, 1), (4, 4, 4), (2, 3, 5), (20, 5, 3)):
        X, centroids = points_and_centroids(rng, *size)
        yield _fitted(centroids), X


def _table(model: Any, X: Array) -> Array:
    return np.sqrt(squared(X, model.cluster_centers_))


_REFITTED = Mistake(
    "refitted",
    "You fit a model to the new points, which finds new centroids. The fitted model's centroids "
    "should stay as they are, and only be used.",
    when=lambda t: t.changed == "model" or "n_clusters=" in str(t.error),
)

nearest_distances = Exercise(
    name="nearest_distances",
    reference=lambda model, X: _table(model, X).min(1),
    cases=_models,
    hints=(
        "`model.transform(X)` has a row for each point and a column for each centroid.",
        "You want the smallest number of each row. `min` takes an `axis`, as `mean` does.",
    ),
    mistakes=[
        Mistake(
            "whole-table",
            "You return each point's distance to every centroid. Keep only the nearest.",
            like=_table,
        ),
        Mistake(
            "wrong-axis",
            "You take the minimum along the wrong axis. Each point, that is each row, needs one.",
            like=(lambda *case: _table(*case).min(0), lambda *case: _table(*case).min()),
        ),
        Mistake(
            "argmin-for-min",
            "You return which centroid is nearest. Return how far away it is.",
            like=lambda *case: _table(*case).argmin(1),
        ),
        Mistake(
            "squared",
            "These are squared distances. The exercise asks for the distances themselves.",
            like=lambda *case: _table(*case).min(1) ** 2,
        ),
        _REFITTED,
    ],
)

label_new_points = Exercise(
    name="label_new_points",
    reference=lambda model, X: nearest(X, model.cluster_centers_),
    cases=_models,
    hints=(
        "Compare `model.cluster_centers_` before and after a call of `fit_predict`.",
        "Every method with `fit` in its name starts again and finds new centroids. Which method "
        "gives labels without fitting?",
    ),
    mistakes=[
        _REFITTED,
        Mistake(
            "old-labels",
            "`labels_` holds the labels of the points that the model was fitted on, not of X.",
            like=lambda model, X: model.labels_,
        ),
        Mistake(
            "distances-returned",
            "You return distances. Return the number of each point's nearest centroid.",
            like=(_table, lambda *case: _table(*case).min(1)),
        ),
    ],
)

far_flower = choice(
    "far_flower",
    right="b",
    because="Every point gets a label, so look at the distance before you trust one.",
    wrong={
        "a": "K-means has no label for 'none of these', and no distance beyond which it gives "
        "up. Some other clustering methods do.",
        "c": "`predict` never changes the model. It has the k centroids that fitting gave it.",
        "d": "The model checks that there are four numbers. It knows nothing of what is "
        "possible for a flower.",
    },
    hints=(
        "What rule does `predict` follow? Does the rule have any exceptions?",
        "However far away a point is, one of the centroids is the nearest.",
    ),
)


def _tables(rng: Generator) -> Iterator[Case]:
    import pandas as pd

    for index in ([0, 1, 2], [2, 0, 3, 1], [10, 20, 30, 40], list("pqrst")):
        n = len(index)
        columns = {"width": rng.uniform(1, 9, n).round(1), "site": rng.choice(["east", "west"], n)}
        yield pd.DataFrame(columns, index=index), rng.permutation(n)


def _judge_table(trial: Trial) -> str | None:
    got, table = trial.got, trial["table"]
    if not isinstance(got, type(table)):
        return "The result should be a DataFrame."
    if list(got.columns) != [*table.columns, "cluster"]:
        return f"The columns should be {[*table.columns, 'cluster']}."
    if not got[table.columns].equals(table):
        return "The rows, their index and their values should be those of the table."
    return difference(got["cluster"], trial["labels"], what='The column "cluster"')


add_cluster_column = Exercise(
    name="add_cluster_column",
    reference=lambda table, labels: table.assign(cluster=labels),
    cases=_tables,
    judge=_judge_table,
    hints=(
        '`table["name"] = values` adds a column, but to the table itself.',
        "`table.copy()` gives you a table that you are free to change. Remember to return it.",
    ),
    mistakes=[
        Mistake(
            "column-name",
            'The new column should come last and be called "cluster", exactly.',
            when=lambda t: (
                t.got.shape[1] == t["table"].shape[1] + 1 and t.got.columns[-1] != "cluster"
            ),
        ),
        Mistake(
            "matched-by-index",
            "The labels land on the wrong rows. pandas matches a Series to a table by index, "
            "not by position; a plain array goes in row by row.",
            when=lambda t: (
                t.got["cluster"].dropna().to_dict().items() <= dict(enumerate(t["labels"])).items()
                and not t.got.index.equals(t["table"].reset_index().index)
            ),
        ),
        Mistake(
            "index-lost",
            "Your table has a new index, which counts from 0. Keep the index that it came with.",
            when=lambda t: t.got.equals(t.expected.reset_index(drop=True)),
        ),
    ],
)
