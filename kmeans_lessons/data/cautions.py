"""What could mislead k-means in a prepared table: one caution of each kind, the gravest first."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from kmeans_lessons.data import features as rules

if TYPE_CHECKING:
    from kmeans_lessons.data.preparation import Prepared

FAR_OUT = 6
"""How many standard deviations from the mean make a value worth a second look."""
LONG_TAIL = 1.5
"""The skewness past which a column has a long tail."""
SAME_MEASURE = 0.95
"""The correlation past which two columns say the same thing."""

RARE = 0.05
"""The share of the rows under which a column's departures from its usual value are rare."""

_MOST_COMPARED = 500
_NINES = re.compile(r"-?9{2,}(\.9+)?")
_NORTH = {"lat", "latitude", "latitud", "breitengrad", "northing"}
_EAST = {"lon", "lng", "long", "longitude", "longitud", "längengrad", "easting"}


def cautions_for(prepared: Prepared) -> list[str]:
    """Return the cautions. Each names the columns, the risk and what to do."""
    kinds = [
        _missing_value_codes,
        _lost_rows,
        _coordinates,
        _possible_identifiers,
        _repeated_measures,
        _sums,
        _rare_values,
        _outliers,
        _long_tails,
        _few_values,
        _one_column,
    ]
    return [caution for kind in kinds if (caution := kind(prepared))]


def _listed(names: Sequence[str], most: int = 3) -> str:
    shown = [*names[:most], f"{len(names) - most} more"] if len(names) > most + 1 else list(names)
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def _have(names: Sequence[str]) -> str:
    return f"{_listed(names)} {'has' if len(names) == 1 else 'have'}"


def _missing_value_codes(prepared: Prepared) -> str | None:
    """Find an extreme such as -999 that stands well clear of the other values."""
    found: dict[str, list[str]] = {}
    for name in prepared.features:
        values = np.unique(prepared.features[name])
        for end, rest in [(values[0], values[1:]), (values[-1], values[:-1])]:
            is_clear = len(rest) > 1 and np.abs(rest - end).min() > np.ptp(rest) / 2
            if is_clear and _NINES.fullmatch(f"{end:.10g}"):
                found.setdefault(name, []).append(f"{end:.10g}")
    if not found:
        return None
    codes = ", ".join(sorted({code for codes in found.values() for code in codes}))
    return (
        f"{_have([*found])} the value {codes}, far from the rest. If it stands for 'missing', "
        f"open the file with missing=[{codes}]."
    )


def _lost_rows(prepared: Prepared) -> str | None:
    share = 1 - len(prepared.features) / len(prepared.row_reasons)
    if share <= 0.1:
        return None
    gaps = prepared.gaps[prepared.gaps.sum(axis=1) == 1].sum()
    remedy = (
        f"leave_out={[gaps.idxmax()]} would bring back {gaps.max():,}."
        if 4 * gaps.max() >= len(prepared.gaps) and len(gaps) > 1
        else "Say so in your report, or fill in their values first."
    )
    return f"{share:.0%} of the rows are left out, and they may differ from the rest. {remedy}"


def _coordinates(prepared: Prepared) -> str | None:
    words = {name: set(rules.name_words(name)) for name in prepared.features}
    pair = [next((name for name in words if words[name] & axis), "") for axis in (_NORTH, _EAST)]
    if not all(pair) or pair[0] == pair[1] or set(pair) <= set(prepared.same_scale):
        return None
    return (
        f"{_listed(pair)} are scaled apart, which stretches the map. Pass same_scale={pair}, or "
        "leave both out if place is not part of your question."
    )


def _possible_identifiers(prepared: Prepared) -> str | None:
    features = prepared.features
    if not (names := [name for name in features if rules.may_be_codes(features[name].to_numpy())]):
        return None
    return (
        f"{_have(names)} a different whole number in each row. Is it an identifier? If so, pass "
        f"leave_out={names[:4]}."
    )


def _repeated_measures(prepared: Prepared) -> str | None:
    names = prepared.features.columns
    if not 1 < len(names) <= _MOST_COMPARED:
        return None
    is_alike = np.abs(np.corrcoef(prepared.X, rowvar=False)) >= SAME_MEASURE
    groups, is_free = [], np.ones(len(names), dtype=bool)
    for position, alike in enumerate(is_alike):
        if is_free[position]:
            groups.append(names[alike & is_free].tolist())
            is_free &= ~alike
    groups = [g for g in groups if len(g) > 1 and not set(g) <= set(prepared.same_scale)]
    if not groups:
        return None
    largest = max(groups, key=len)
    others = len(groups) - 1
    more = f" So it is with {others} more set{'s' * (others > 1)} of columns." if others else ""
    spare = [name for group in groups for name in group[1:]]
    remedy = f"pass leave_out={spare}" if len(spare) <= 12 else "leave out all but one of each set"
    return (
        f"{_have(largest[1:])} a correlation of {SAME_MEASURE} or more with {largest[0]}. If they "
        f"measure one thing, it gets {len(largest)} votes.{more} For one vote each, {remedy}."
    )


def _sums(prepared: Prepared) -> str | None:
    """Find a column that is a weighted sum of others, by the least eigenvector of correlation."""
    rows, columns = prepared.features.shape
    if not 2 < columns <= min(_MOST_COMPARED, rows // 2):
        return None
    scores = rules.standardise(prepared.features.to_numpy())
    variances, directions = np.linalg.eigh(scores.T @ scores / rows)
    weights = directions[:, 0] / directions[np.abs(directions[:, 0]).argmax(), 0]
    names = prepared.features.columns
    totals, parts = names[weights > 0.01].tolist(), names[weights < -0.01].tolist()
    if variances[0] > 1e-4 or len(totals) != 1 or len(parts) < 2:
        return None
    return (
        f"{totals[0]} adds up {_listed(parts)}, which therefore count twice. Pass "
        f"leave_out={totals}."
    )


def _is_mostly_one_value(prepared: Prepared) -> np.ndarray:
    differing = (prepared.features != prepared.features.median()).mean()
    return (differing < RARE).to_numpy()


def _rare_values(prepared: Prepared) -> str | None:
    names = prepared.features.columns[_is_mostly_one_value(prepared)]
    if not (names := names.difference(prepared.same_scale, sort=False).tolist()):
        return None
    return (
        f"{_have(names)} one value in nearly every row, so standardising makes the other rows "
        "outliers. Leave such columns out, or name all the counts of one kind in same_scale."
    )


def _outliers(prepared: Prepared) -> str | None:
    distances = np.abs(rules.standardise(prepared.X)) * ~_is_mostly_one_value(prepared)
    far_rows = (distances > FAR_OUT).any(axis=1).sum()
    if not far_rows:
        return None
    row, column = np.unravel_index(distances.argmax(), distances.shape)
    features = prepared.features
    return (
        f"{far_rows:,} {'row lies' if far_rows == 1 else 'rows lie'} over {FAR_OUT} standard "
        f"deviations out, and may get a cluster to {'itself' if far_rows == 1 else 'themselves'}. "
        f"The farthest has {features.columns[column]} = {features.iat[row, column]:.10g} "
        f"({prepared.name_rows(features.index[[row]])}). Look it up, and mend or remove it if "
        "it is an error."
    )


def _long_tails(prepared: Prepared) -> str | None:
    """Name only the tails that a logarithm would even out: for others there is nothing to do."""
    names = []
    for name in prepared.features.columns.difference(prepared.logged, sort=False):
        values = prepared.features[name].to_numpy()
        skew = rules.skew(values)
        is_skewed = (
            values.min() >= 0 and skew > LONG_TAIL and len(np.unique(values)) > rules.FEW_VALUES
        )
        if is_skewed and abs(rules.skew(rules.logarithm(values))) < 2 / 3 * skew:
            names.append(name)
    if not names:
        return None
    wanted = prepared.logged + names
    return f"{_have(names)} a long tail, which k-means may cut into clusters of its own. " + (
        f"Try log={wanted}." if len(wanted) <= 12 else "Try naming them in log=."
    )


def _few_values(prepared: Prepared) -> str | None:
    counts: pd.Series = prepared.features.nunique()
    counts = counts[counts <= min(rules.FEW_VALUES, len(prepared.features) / 5)]
    if counts.empty:
        return None
    return (
        f"{_have(counts.index.tolist())} only {counts.max()} values"
        f"{' or fewer' * (counts.nunique() > 1)}. Ratings and counts can stay, but codes for "
        "categories have no order: name those in leave_out."
    )


def _one_column(prepared: Prepared) -> str | None:
    if prepared.features.shape[1] > 1:
        return None
    return "With one column, clusters are just ranges of its values. Look at its histogram first."
