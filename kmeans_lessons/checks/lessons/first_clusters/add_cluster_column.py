"""A labelled copy of a table."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from ...compare import difference
from ...exercise import Case, Exercise, Trial
from ...geometry import Array


def _tables(rng: Generator) -> Iterator[Case]:
    import pandas as pd

    for index in ([0, 1, 2], [2, 0, 1], [10, 30, 20], list("qpr"), [5, 2, 5, 3]):
        n = len(index)
        columns = {"width": rng.permutation(9)[:n] + 1, "site": rng.choice(["east", "west"], n)}
        yield pd.DataFrame(columns, index=index), np.array([1, 2, 0, 1][:n])
    width = rng.integers(1, 9)
    yield pd.DataFrame({"width": [width, np.nan, width, 9]}), np.array([1, 0, 1, 0])
    yield pd.DataFrame({"width": [width + 0.125, 9], "count": [7, 3]}), np.array([1, 0])


def _judge_table(trial: Trial) -> str | None:
    got, table = trial.got, trial["table"]
    if not isinstance(got, type(table)):
        return f"The result should be a DataFrame, not this {type(got).__name__}."
    if list(got.columns) != [*table.columns, "cluster"]:
        return f"The columns are {list(got.columns)}, but should be {[*table.columns, 'cluster']}."
    if not got.index.equals(table.index):
        return f"The index is {got.index.tolist()}, but should be {table.index.tolist()}."
    for name, column in table.items():
        if got[name].dtype != column.dtype:
            return f'The type of "{name}" has changed from {column.dtype} to {got[name].dtype}.'
        if not got[name].equals(column):
            return f'The values in the column "{name}" have changed.'
    return difference(got["cluster"], trial["labels"], what='The column "cluster"')


add_cluster_column = Exercise(
    name="add_cluster_column",
    reference=lambda table, labels: table.assign(cluster=labels),
    cases=_tables,
    judge=_judge_table,
    shapes={"labels": None},
    hints=(
        '`table["name"] = values` adds a column, but to the table itself.',
        "`table.copy()` gives you a table that you are free to change. Remember to return it.",
    ),
)


def _counts_from_zero(table: Any) -> bool:
    return list(table.index) == list(range(len(table)))


@add_cluster_column.trait
def repeats_in_index(table: Any, labels: Array) -> bool:
    """Two rows have the same index."""
    return table.index.has_duplicates


@add_cluster_column.trait
def has_own_index(table: Any, labels: Array) -> bool:
    """The index is not 0, 1, 2 and so on."""
    return not _counts_from_zero(table)


@add_cluster_column.trait
def has_a_blank(table: Any, labels: Array) -> bool:
    """The table has a blank (NaN)."""
    return table.isna().any(axis=None)


@add_cluster_column.symptom
def column_missing(trial: Trial) -> bool:
    """Your table has no new column. Is the table that gets the column the one that you return?
    `assign` gives a new table, and leaves the old one as it was."""
    return list(trial.got.columns) == list(trial["table"].columns)


@add_cluster_column.symptom
def column_name(trial: Trial) -> bool:
    """Your table has one more column, but its last is not called "cluster". The new column needs
    exactly that name, and that place."""
    columns = trial.got.columns
    return len(columns) == len(trial.expected.columns) and columns[-1] != "cluster"


@add_cluster_column.symptom
def index_lost(trial: Trial) -> bool | None:
    """Your table has a new index, which counts from 0. Keep the index that it came with."""
    if _counts_from_zero(trial["table"]):
        return None
    return len(trial.got) == len(trial["table"]) and _counts_from_zero(trial.got)


@add_cluster_column.symptom
def matched_by_index(trial: Trial) -> bool | None:
    """The labels have gone to the rows whose index is 0, 1, 2 and so on, wherever those are. Is
    there a Series, or `.loc`? pandas matches those by index; a plain array goes in row by row."""
    if trial.error or _counts_from_zero(trial["table"]):
        return None
    labels = dict(enumerate(trial["labels"]))
    matches = [label == labels[row] for row, label in trial.got["cluster"].items() if row in labels]
    return all(matches) if matches else None
