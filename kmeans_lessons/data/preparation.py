"""From a table to the array that k-means needs, with a reason for everything left out."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from kmeans_lessons.data import features as rules

FEWEST_ROWS = 10
FAR_OUT = 6
"""How many standard deviations from the mean make a value worth a second look."""


@dataclass(frozen=True, eq=False)
class Prepared:
    """A table made ready for k-means. Print it for an account of what was done.

    Attributes
    ----------
    features : DataFrame
        The rows and columns in use, in their original units.
    X : ndarray
        The same, with logarithms taken of the ``logged`` columns, and then standardised.
    columns_left_out : dict
        The reason for each column that is not in use.
    row_reasons : Series
        For every row of the table, why it is not in use, or "" if it is.
    """

    features: pd.DataFrame
    X: NDArray[np.float64]
    logged: list[str]
    columns_left_out: dict[str, str]
    row_reasons: pd.Series

    @property
    def obstacle(self) -> str | None:
        """Why the table cannot be clustered, or None if it can."""
        rows, columns = self.features.shape
        if rows < FEWEST_ROWS:
            return f"Too few rows to look for clusters: {rows}, where {FEWEST_ROWS} is the least."
        return None if columns else "No column holds measurements, so there is nothing to cluster."

    def row_labels(self, labels: ArrayLike) -> pd.Series:
        """Spread the labels of ``X`` over all the table's rows, with <NA> for those left out.

        Clusters are numbered by their median of the first feature, lowest first, so that
        the same grouping always gets the same numbers.
        """
        given = np.asarray(labels)
        if given.shape != (len(self.features),):
            raise ValueError(f"Give one label for each of the {len(self.features)} rows of X.")
        medians = self.features.groupby(given).median()
        order = medians.sort_values(list(medians.columns)).index
        spread = pd.Series(pd.NA, index=self.row_reasons.index, dtype="Int64", name="cluster")
        spread[self._is_used] = order.get_indexer(pd.Index(given))
        return spread

    def profiles(self, row_labels: pd.Series) -> pd.DataFrame:
        """Return each cluster's number of rows and its medians, in the original units."""
        groups = self.features.groupby(self.used_labels(row_labels))
        profiles = groups.median().rename_axis("cluster")
        profiles.insert(0, "rows", groups.size(), allow_duplicates=True)
        return profiles

    def used_labels(self, row_labels: pd.Series) -> NDArray[np.int64]:
        """Return the entries of `row_labels` that belong to the rows of ``X``."""
        return row_labels[self._is_used].to_numpy(dtype=np.int64)

    @property
    def _is_used(self) -> NDArray[np.bool_]:
        return (self.row_reasons == "").to_numpy()

    def __repr__(self) -> str:
        used = [f"{name} (logarithm)" if name in self.logged else name for name in self.features]
        sections: dict[str, list[Any]] = {
            f"Using {len(self.features):,} of {len(self.row_reasons):,} rows, and these columns, "
            "each standardised": used,
            "Columns left out": [f"{name}: {why}" for name, why in self.columns_left_out.items()],
            "Rows left out": list(self._rows_left_out()),
            "Take care": [self.obstacle] if self.obstacle else list(self._cautions()),
        }
        return "\n".join(
            "\n  ".join([f"{title}:", *map(str, lines)])
            for title, lines in sections.items()
            if lines
        )

    def _rows_left_out(self) -> Iterator[str]:
        reasons = self.row_reasons[~self._is_used]
        groups = sorted(reasons.groupby(reasons.to_numpy()), key=lambda group: -len(group[1]))
        for reason, rows in groups[:10]:
            yield f"{len(rows):,} with {reason} ({_some(rows.index)})"
        if others := sum(len(rows) for _, rows in groups[10:]):
            yield f"{others:,} with other values missing; see .row_reasons"

    def _cautions(self) -> Iterator[str]:
        if self.features.shape[1] == 1:
            yield "With one column, clusters are just ranges of its values."
        if (share := 1 - self._is_used.mean()) > 0.1:
            yield f"{share:.0%} of the rows are left out, and they may differ from the rest."
        for (name, column), scores in zip(self.features.items(), self.X.T, strict=True):
            if (count := column.nunique()) <= min(rules.FEW_VALUES, len(column) / 5):
                yield f"{name} has only {count} values. Steps like these can pass for clusters."
            if rules.may_be_codes(column.to_numpy()):
                yield f"{name} has a different whole number in each row. Is it an identifier?"
            if (far := np.abs(scores) > FAR_OUT).any():
                worst = column.iloc[int(np.abs(scores).argmax())]
                yield (
                    f"{name} has values far from the rest, such as {worst:g} "
                    f"({_some(column.index[far])}). Are they errors, or codes for missing?"
                )
            elif abs(rules.skew(scores)) > 1.5:
                yield f"{name} has a long tail, which k-means may cut into clusters of its own."


def _some(index: pd.Index) -> str:
    return "index " + ", ".join(map(str, index[:5])) + (", ..." if len(index) > 5 else "")


def prepare(
    table: pd.DataFrame,
    *,
    leave_out: Collection[str] = (),
    keep: Collection[str] = (),
    log: Collection[str] | None = None,
) -> Prepared:
    """Choose a table's columns and rows for k-means, and scale them.

    Text, constants, identifiers, dates, categories and columns with many gaps are left out,
    and then the rows that still have a gap. These are guesses: ``leave_out`` names more columns
    to drop, and ``keep`` names numeric ones to use regardless. ``log`` names the columns to take
    logarithms of; by default, those that span a factor of 100 with a long tail.
    """
    table = table.rename(columns=str)
    if not table.columns.is_unique:
        raise ValueError("Two columns have the same name. Rename one.")
    leave_out, keep = _columns(table, leave_out, "leave_out"), _columns(table, keep, "keep")
    left_out = _column_reasons(table, leave_out, keep)
    numbers = table.drop(columns=list(left_out)).astype(float)
    row_reasons = _row_reasons(numbers)
    features = numbers[(row_reasons == "").to_numpy()]
    constant = features.columns[features.nunique() == 1].tolist() if len(features) > 1 else []
    left_out |= dict.fromkeys(constant, "the same in every complete row")
    features = features.drop(columns=constant)
    if len(features) < 2:
        return Prepared(features, np.zeros(features.shape), [], left_out, row_reasons)

    logged = _logged(features, None if log is None else _columns(table, log, "log"))
    X = features.to_numpy(dtype=float, copy=True)
    for position in features.columns.get_indexer(pd.Index(logged)):
        X[:, position] = rules.logarithm(X[:, position])
    return Prepared(features, rules.standardise(X), logged, left_out, row_reasons)


def _columns(table: pd.DataFrame, given: Collection[str], option: str) -> list[str]:
    names = [given] if isinstance(given, str) else [str(name) for name in given]
    if unknown := [name for name in names if name not in table]:
        raise ValueError(f"{option} names {unknown}, but the columns are {list(table.columns)}.")
    return names


def _column_reasons(table: pd.DataFrame, leave_out: list[str], keep: list[str]) -> dict[str, str]:
    measured = table.select_dtypes("number").notna().any(axis=1).to_numpy()
    reasons = {}
    for name in table.columns:
        reason = "your choice" if name in leave_out else rules.why_unusable(table[name])
        if reason and name in keep:
            raise ValueError(f"keep names {name!r}, which cannot be used: {reason}.")
        if not reason and name not in keep:
            reason = rules.why_unsuitable(name, table[name][measured | table[name].notna()])
        if reason:
            reasons[name] = reason
    return reasons


def _row_reasons(numbers: pd.DataFrame) -> pd.Series:
    gaps = ~np.isfinite(numbers.to_numpy(dtype=float))
    names = numbers.columns.to_numpy()
    reasons = np.full(len(numbers), "", dtype=object)
    for row in np.flatnonzero(gaps.any(axis=1)):
        lacking = names[gaps[row]]
        listed = ", ".join(lacking[:3]) + (" and more" if len(lacking) > 3 else "")
        reasons[row] = f"no usable value for {'any column in use' if gaps[row].all() else listed}"
    return pd.Series(reasons, index=numbers.index, dtype=object, name="left_out_because")


def _logged(features: pd.DataFrame, asked: list[str] | None) -> list[str]:
    if asked is None:
        return [
            name for name in features.columns if rules.needs_logarithm(features[name].to_numpy())
        ]
    logged = [name for name in features.columns if name in asked]
    if negative := [name for name in logged if features[name].min() < 0]:
        raise ValueError(f"log names {negative}, but a negative number has no logarithm.")
    return logged
