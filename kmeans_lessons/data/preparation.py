"""From a table to the array that k-means needs, with a reason for everything left out."""

import textwrap
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from kmeans_lessons.data import features as rules
from kmeans_lessons.data.cautions import cautions_for
from kmeans_lessons.data.table import Source

FEWEST_ROWS = 10
MOST_CAUTIONS = 5
MOST_LINES = 20
"""A longer list of columns is printed as a paragraph."""
FINGERPRINTS = "feature_fingerprints"
"""The key in a result's ``attrs`` by which `save_labelled` knows the table that it belongs to."""


@dataclass(frozen=True, eq=False)
class Prepared:
    """A table made ready for k-means. Print it for an account of what was done.

    Attributes
    ----------
    features : DataFrame
        The rows and columns in use, in their original units.
    X : ndarray
        The same, with logarithms taken of the ``logged`` columns, and then standardised.
        The ``same_scale`` columns are all divided by one standard deviation.
    columns_left_out : dict
        The reason for each column that is not in use.
    row_reasons : Series
        For every row of the table, why it is not in use, or "" if it is.
    gaps : DataFrame
        For the rows that are not in use, which values they lack.
    lines : Series or None
        Each row's line in its file, if `prepare` was given a `Source`.
    """

    features: pd.DataFrame
    X: NDArray[np.float64]
    logged: list[str]
    columns_left_out: dict[str, str]
    row_reasons: pd.Series
    gaps: pd.DataFrame
    same_scale: list[str]
    lines: pd.Series | None

    @cached_property
    def cautions(self) -> list[str]:
        """What could mislead k-means, and what to do about it, the gravest first."""
        return [self.obstacle] if self.obstacle else cautions_for(self)

    @property
    def obstacle(self) -> str | None:
        """Why the table cannot be clustered, or None if it can."""
        rows, columns = self.features.shape
        if rows < FEWEST_ROWS:
            return f"Too few rows to look for clusters: {rows}, where {FEWEST_ROWS} is the least."
        if columns:
            return None
        return (
            "No column holds measurements, so there is nothing to cluster. If a column of numbers "
            "was left out wrongly, name it in keep."
        )

    def row_labels(self, labels: ArrayLike) -> pd.Series:
        """Spread the labels of ``X`` over all the table's rows, with <NA> for those left out.

        Clusters are numbered by their median of the first feature, lowest first, so that
        the same grouping always gets the same numbers.
        """
        given = np.asarray(labels)
        if given.shape != (len(self.features),):
            raise ValueError(f"Give one label for each of the {len(self.features)} rows of X.")
        groups = self.features.groupby(given)
        middles = pd.concat([groups.median(), groups.mean()], axis=1, ignore_index=True)
        order = middles.sort_values(list(middles.columns)).index
        spread = pd.Series(pd.NA, index=self.row_reasons.index, dtype="Int64", name="cluster")
        spread[self._is_used] = order.get_indexer(pd.Index(given))
        spread.attrs = dict(self.row_reasons.attrs)
        return spread

    def profiles(self, row_labels: pd.Series) -> pd.DataFrame:
        """Return each cluster's number of rows and its medians, in the original units.

        Where all clusters have one median, as with counts that are mostly 0, the column holds
        their means, and is named so.
        """
        groups = self.features.groupby(self.used_labels(row_labels))
        profiles = groups.median().rename_axis("cluster")
        tied = self.tied_medians(row_labels)
        profiles[tied] = groups[tied].mean()
        profiles = profiles.rename(columns={name: f"{name} (mean)" for name in tied})
        profiles.insert(0, "rows", groups.size(), allow_duplicates=True)
        return profiles

    def tied_medians(self, row_labels: pd.Series) -> list[str]:
        """Return the features whose median is the same in every cluster, of two or more."""
        medians = self.features.groupby(self.used_labels(row_labels)).median()
        return medians.columns[medians.nunique() == 1].tolist() if len(medians) > 1 else []

    def used_labels(self, row_labels: pd.Series) -> NDArray[np.int64]:
        """Return the entries of `row_labels` that belong to the rows of ``X``."""
        return row_labels[self._is_used].to_numpy(dtype=np.int64)

    def name_rows(self, index: pd.Index) -> str:
        """Name the first few of these rows for a message: by line, if the file is known."""
        kind, names = ("index", index) if self.lines is None else ("line", self.lines[index])
        return f"{kind} " + ", ".join(map(str, names[:5])) + (", ..." if len(index) > 5 else "")

    @property
    def _is_used(self) -> NDArray[np.bool_]:
        return (self.row_reasons == "").to_numpy()

    def __repr__(self) -> str:
        used = [
            name
            + " (logarithm)" * (name in self.logged)
            + " (shared scale)" * (name in self.same_scale)
            for name in self.features
        ]
        cautions = self.cautions[:MOST_CAUTIONS]
        if lesser := len(self.cautions) - len(cautions):
            cautions.append(f"See .cautions for {lesser} more.")
        sections: dict[str, list[Any]] = {
            f"Using {len(self.features):,} of {len(self.row_reasons):,} rows, and these columns, "
            "each standardised": used if len(used) <= MOST_LINES else _wrapped(used),
            "Columns left out": self._columns_left_out(),
            "Rows left out": list(self._rows_left_out()),
            "Take care": cautions,
        }
        return "\n".join(
            "\n  ".join([f"{title}:", *map(str, lines)])
            for title, lines in sections.items()
            if lines
        )

    def _columns_left_out(self) -> list[str]:
        reasons = self.columns_left_out
        if len(reasons) <= MOST_LINES:
            return [f"{name}: {why}" for name, why in reasons.items()]
        lines = []
        for why in dict.fromkeys(reasons.values()):
            *names, last = [name for name in reasons if reasons[name] == why]
            lines += _wrapped([*names, f"{last}: {why}"])
        return lines

    def _rows_left_out(self) -> Iterator[str]:
        reasons = self.row_reasons[~self._is_used]
        groups = sorted(reasons.groupby(reasons.to_numpy()), key=lambda group: -len(group[1]))
        for reason, rows in groups[:5]:
            yield f"{len(rows):,} with {reason} ({self.name_rows(rows.index)})"
        if others := sum(len(rows) for _, rows in groups[5:]):
            yield f"{others:,} with other values missing; see .row_reasons"


def _wrapped(names: list[str]) -> list[str]:
    return textwrap.wrap(", ".join(names), 90, break_on_hyphens=False)


def prepare(
    table: pd.DataFrame | Source,
    *,
    leave_out: Collection[str] = (),
    keep: Collection[str] = (),
    log: Collection[str] | None = None,
    same_scale: Collection[str] = (),
) -> Prepared:
    """Choose a table's columns and rows for k-means, and scale them.

    Text, constants, identifiers, dates, categories and columns with many gaps are left out,
    and then the rows that still have a gap. These are guesses: ``leave_out`` names more columns
    to drop, and ``keep`` names numeric ones to use regardless. ``log`` names the columns to take
    logarithms of; by default, those that span a factor of 100 with a long tail. ``same_scale``
    names columns in one unit, such as latitude and longitude, which keep their proportions.

    Given a `Source`, it prepares its table, and the report names rows by their lines in the file.
    """
    lines = None
    if isinstance(table, Source):
        lines = table.lines if table.table.index.is_(table.as_read.index) else None
        table = table.table
    if not isinstance(table, pd.DataFrame):
        raise ValueError(
            f"Give a DataFrame, or what open_table returns, not {type(table).__name__}."
        )
    table = table.rename(columns=str)
    if not table.columns.is_unique:
        raise ValueError("Two columns have the same name. Rename one.")
    leave_out, keep = _columns(table, leave_out, "leave_out"), _columns(table, keep, "keep")
    left_out = _column_reasons(table, leave_out, keep)
    numbers = table.drop(columns=list(left_out)).astype(float)
    gaps = ~np.isfinite(numbers)
    row_reasons = _row_reasons(gaps)
    row_reasons.attrs[FINGERPRINTS] = {name: fingerprint(numbers[name]) for name in numbers}
    is_used = (row_reasons == "").to_numpy()
    features, gaps = numbers[is_used], gaps[~is_used]
    constant = features.columns[features.nunique() == 1].tolist() if len(features) > 1 else []
    left_out |= dict.fromkeys(constant, "the same in every complete row")
    features = features.drop(columns=constant)
    if len(features) < 2:
        return Prepared(
            features, np.zeros(features.shape), [], left_out, row_reasons, gaps, [], lines
        )

    logged = _logged(features, None if log is None else _columns(table, log, "log"))
    X = features.to_numpy(dtype=float, copy=True)
    for position in features.columns.get_indexer(pd.Index(logged)):
        X[:, position] = rules.logarithm(X[:, position])
    shared = features.columns.isin(_columns(table, same_scale, "same_scale"))
    scaled = rules.standardise(X)
    if shared.any():
        spreads = X[:, shared].std(axis=0)
        scaled[:, shared] *= spreads / np.sqrt(np.mean(spreads**2))
    together = features.columns[shared].tolist()
    return Prepared(features, scaled, logged, left_out, row_reasons, gaps, together, lines)


def fingerprint(column: pd.Series) -> int:
    """Hash which row has which value, whatever the order in which the rows are listed."""
    values = column.to_numpy(dtype=float, na_value=np.nan)
    values = np.where(np.isnan(values), np.nan, values)
    return int(pd.util.hash_pandas_object(pd.Series(values, column.index)).to_numpy().sum())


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


def _row_reasons(is_gap: pd.DataFrame) -> pd.Series:
    gaps, names = is_gap.to_numpy(dtype=bool), is_gap.columns.to_numpy()
    reasons = np.full(len(gaps), "", dtype=object)
    for row in np.flatnonzero(gaps.any(axis=1)):
        lacking = names[gaps[row]]
        listed = ", ".join(lacking[:3]) + (" and more" if len(lacking) > 3 else "")
        reasons[row] = f"no usable value for {'any column in use' if gaps[row].all() else listed}"
    return pd.Series(reasons, index=is_gap.index, dtype=object, name="left_out_because")


def _logged(features: pd.DataFrame, asked: list[str] | None) -> list[str]:
    if asked is None:
        return [
            name for name in features.columns if rules.needs_logarithm(features[name].to_numpy())
        ]
    logged = [name for name in features.columns if name in asked]
    if negative := [name for name in logged if features[name].min() < 0]:
        raise ValueError(f"log names {negative}, but a negative number has no logarithm.")
    return logged
