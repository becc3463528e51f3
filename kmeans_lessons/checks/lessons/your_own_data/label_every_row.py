"""Putting labels back on the rows that they belong to."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from numpy.random import Generator

from ...compare import as_numbers
from ...exercise import Case, Exercise, Trial
from ...geometry import Array

if TYPE_CHECKING:
    from pandas import DataFrame

GAP = np.nan


def _is_complete(table: DataFrame, columns: list[str]) -> Array:
    return ~table[columns].isna().to_numpy().any(1)


def _labelled(table: DataFrame, columns: list[str], labels: Array) -> DataFrame:
    remaining = iter(labels)
    return table.assign(
        cluster=[next(remaining) if ok else -1 for ok in _is_complete(table, columns)]
    )


def _tables(rng: Generator) -> Iterator[Case]:
    """Gaps in the used columns and in the others, and then some of the same under other indexes."""
    import pandas as pd

    a, b, c = np.sort(rng.choice(np.arange(1.0, 99), 3, replace=False))
    one = pd.DataFrame({"name": ["cat", "yeti", "fox", "dog"], "mass": [b, GAP, a, c]})
    two = pd.DataFrame({"height": [GAP, c, 0, a], "mass": [a, GAP, b, c]})
    gaps = [(one, ["mass"], np.array([1, 2, 0])), (two, ["height", "mass"], np.array([1, 0]))]
    yield from gaps
    yield two, ["height"], np.array([2, 0, 1])
    yield one.assign(mass=[b, a, a, GAP]), ["mass"], np.array([1, 0, 0])
    yield one.assign(name=["cat", None, "fox", "dog"], mass=c), ["mass"], np.array([1, 0, 2, 1])
    yield two.assign(height=[GAP, a, GAP, c], mass=[GAP, b, GAP, a]), list(two), np.array([1, 0])
    for index in (list("qpsr"), [2, 0, 3, 1], [40, 10, 30, 20], [7, 7, 0, 0]):
        for table, columns, labels in gaps:
            yield table.set_axis(index), columns, labels


def _clusters(trial: Trial) -> Array:
    """The cluster column, with NaN for every entry that is not a number."""
    entries = (as_numbers(entry, 0) for entry in trial.got["cluster"])
    return np.array([GAP if entry is None else entry for entry in entries])


def _judge_table(trial: Trial) -> str | None:
    import pandas as pd

    got, table = trial.got, trial["table"]
    if not isinstance(got, pd.DataFrame):
        return f"The result should be a DataFrame, and its type is {type(got).__name__}."
    names = list(got.columns)
    if names.count("cluster") != 1 or [name for name in names if name != "cluster"] != list(table):
        return f"The columns are {names}, and should be {[*table, 'cluster']}."
    if not got.index.equals(table.index):
        return f"The index is {got.index.tolist()}, and should be {table.index.tolist()}."
    for name in table:
        if not got[name].equals(table[name]):
            return f"The column {name!r} has other values, or another dtype, than it had."
    for row in np.flatnonzero(_clusters(trial) != trial.expected["cluster"].to_numpy()):
        found, due = (each["cluster"].tolist()[row] for each in (got, trial.expected))
        return f"The row at position {row} has the cluster {found!r}, and should have {due}."
    return None


label_every_row = Exercise(
    name="label_every_row",
    reference=_labelled,
    cases=_tables,
    judge=_judge_table,
    shapes={"labels": None},
    praise="Every label is on its own row, and no row is lost.",
    hints=(
        "`labels` is shorter than the table. Which of the table's rows does it describe?",
        "`table[columns].notna()` marks the cells that are present. Reduce that to one True or "
        "False for each row.",
        "Make an array of -1 as long as the table, and use that mask to put the labels into it.",
    ),
)


@label_every_row.trait
def gap_elsewhere(table: DataFrame, columns: list[str], labels: Array) -> bool:
    """A clustered row has a missing value outside `columns`."""
    return _is_complete(table, list(table)).sum() < len(labels)


@label_every_row.trait
def partly_missing(table: DataFrame, columns: list[str], labels: Array) -> bool:
    """A row has values in some of `columns`, but not in all."""
    return table[columns].notna().to_numpy().any(1).sum() > len(labels)


@label_every_row.trait
def repeated_index(table: DataFrame, columns: list[str], labels: Array) -> bool:
    """The index has repeats."""
    return table.index.has_duplicates


@label_every_row.trait
def other_index(table: DataFrame, columns: list[str], labels: Array) -> bool:
    """The index is not 0, 1, 2 and so on."""
    return list(table.index) != list(range(len(table)))


@label_every_row.trait
def rows_left_out(table: DataFrame, columns: list[str], labels: Array) -> bool:
    """Some row was left out of the clustering."""
    return len(labels) < len(table)


@label_every_row.symptom
def rows_dropped(trial: Trial) -> bool:
    """Your result has fewer rows than the table. Those that were left out of the clustering stay in
    it, with the label -1."""
    return "cluster" in trial.got.columns and len(trial.got) < len(trial["table"])


@label_every_row.symptom
def index_changed(trial: Trial) -> bool:
    """The index of your result is not the table's, in the table's order. Is it reset, or are the
    rows sorted, joined or put together from parts?"""
    return "cluster" in trial.got.columns and not trial.got.index.equals(trial["table"].index)


@label_every_row.symptom
def labels_slid_up(trial: Trial) -> bool | None:
    """The labels fill the table from the top, so after the first incomplete row each lands on
    another row. They belong to the complete rows only."""
    labels = trial["labels"].tolist()
    if other_index(**trial.inputs) or trial.expected["cluster"].tolist()[: len(labels)] == labels:
        return None
    return not index_changed(trial) and _clusters(trial)[: len(labels)].tolist() == labels


@label_every_row.symptom
def left_out_unmarked(trial: Trial) -> bool:
    """The clustered rows have the right labels, but the others do not have the number -1."""
    is_used, got = _is_complete(trial["table"], trial["columns"]), _clusters(trial)
    are_placed = not index_changed(trial) and np.array_equal(got[is_used], trial["labels"])
    return are_placed and (got[~is_used] != -1).any()


@label_every_row.symptom
def gaps_filled(trial: Trial) -> bool:
    """Some of the table's own missing values are filled in your result, and should stay missing. Is
    `fillna` applied to more than the new column?"""
    table = trial["table"]
    is_same_rows = trial.got.index.equals(table.index)
    return is_same_rows and trial.got[list(table)].count().sum() > table.count().sum()


@label_every_row.symptom
def index_assumed(trial: Trial) -> bool:
    """Your function goes wrong on some tables whose index is not 0, 1, 2 and so on. Are rows picked
    or lined up by their index? A NumPy mask goes by position, whatever the index is."""
    return other_index(**trial.inputs)
