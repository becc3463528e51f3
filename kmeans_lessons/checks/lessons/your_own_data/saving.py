"""Putting labels back on the rows that they belong to."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from numpy.random import Generator

from ...compare import difference
from ...exercise import Case, Exercise, Mistake, Trial
from ...geometry import Array

if TYPE_CHECKING:
    from pandas import DataFrame


def _is_complete(table: DataFrame, columns: list[str]) -> Array:
    return np.isfinite(table[columns].to_numpy(dtype=float)).all(1)


def _labelled(table: DataFrame, columns: list[str], labels: Array) -> DataFrame:
    remaining = iter(labels)
    return table.assign(
        cluster=[next(remaining) if ok else -1 for ok in _is_complete(table, columns)]
    )


def _tables(rng: Generator) -> Iterator[Case]:
    """Gaps in the used columns and in the others, under every kind of index."""
    import pandas as pd

    for n, index in (
        (4, None),
        (6, None),
        (7, None),
        (8, list("pqrstuvw")),
        (9, rng.permutation(9) * 2),
        (10, np.arange(10) % 4),
    ):
        table = pd.DataFrame(rng.uniform(1, 99, (n, 2)).round(1), index, ["height", "mass"])
        first, second, third = rng.permutation(n - 1)[:3].tolist()
        table.iloc[first, 0] = table.iloc[second, 1] = np.nan
        table["note"] = [None if row == third else "seen" for row in range(n)]
        for columns in (["height", "mass"], ["mass"]):
            yield table, columns, (rng.permutation(_is_complete(table, columns).sum()) + 1) % 3
    yield table.fillna(1.0), ["height"], rng.permutation(n) % 3


def _judge(trial: Trial) -> str | None:
    import pandas as pd

    got, table = trial.got, trial["table"]
    if not isinstance(got, pd.DataFrame) or list(got.columns).count("cluster") != 1:
        return "The result should be a DataFrame with a column called cluster."
    if not got.drop(columns="cluster").equals(table):
        return "Apart from the cluster column, the result should equal the table, index included."
    labels = pd.to_numeric(got["cluster"]).to_numpy(dtype=float, na_value=np.nan)
    return difference(labels, trial.expected["cluster"], what="The cluster column")


def _clusters(trial: Trial) -> Array:
    return trial.got["cluster"].to_numpy(dtype=float, na_value=np.nan)


def _slid_up(trial: Trial) -> bool | None:
    """Whether the labels fill the first rows, or the rows with index 0, 1, 2 and so on."""
    labels, table = trial["labels"], trial["table"]
    if list(table.index) != list(range(len(table))):
        return None
    return np.array_equal(_clusters(trial)[: len(labels)], labels) and len(trial.got) == len(table)


def _gaps_unmarked(trial: Trial) -> bool:
    is_used = _is_complete(trial["table"], trial["columns"])
    got = _clusters(trial)
    return np.array_equal(got[is_used], trial["labels"]) and (got[~is_used] != -1).any()


def _needs_plain_index(trial: Trial) -> bool:
    return list(trial["table"].index) != list(range(len(trial["table"])))


label_every_row = Exercise(
    name="label_every_row",
    reference=_labelled,
    cases=_tables,
    judge=_judge,
    praise="Every label is on its own row, and no row is lost.",
    hints=(
        "`labels` is shorter than the table. Which of the table's rows does it describe?",
        "`table[columns].notna()` marks the cells that are present. Reduce that to one True or "
        "False for each row.",
        "Make an array of -1 as long as the table, and use that mask to put the labels into it.",
    ),
    mistakes=[
        Mistake(
            "rows-dropped",
            "Your result has lost rows. Those that were left out of the clustering stay in the "
            "table, with the label -1.",
            when=lambda t: "cluster" in t.got and len(t.got) < len(t["table"]),
        ),
        Mistake(
            "labels-slid-up",
            "The labels fill the table from the top, so after the first incomplete row each "
            "lands on another row. They belong to the complete rows only.",
            when=_slid_up,
        ),
        Mistake(
            "left-out-unmarked",
            "The clustered rows have the right labels, but the others do not have -1.",
            when=_gaps_unmarked,
        ),
        Mistake(
            "index-assumed",
            "Your function works when the index counts 0, 1, 2, but not when it holds names or "
            "repeats. Pick rows by a mask, and leave the index as it is.",
            when=_needs_plain_index,
        ),
    ],
)
