"""Read the criteria: the gap statistic says whether there are clusters, and all vote on k."""

from typing import Any

import numpy as np
import pandas as pd

from .gap import GapStatistic

CRITERIA: dict[Any, str] = {
    "calinski_harabasz": "Calinski-Harabasz",
    "silhouette": "silhouette",
    "gap": "gap",
}
CLEAR_ERRORS, CLEAR_ALLOWANCE = 3.5, 0.01  # What a gap must pass to be more than chance.
SHARP_BEND = 3.0  # How much faster inertia falls before a sharp elbow than after it.
CLOSE = 0.15  # Two values of k that differ by this share tell the same story.


def verdict(table: pd.DataFrame, gap: GapStatistic) -> tuple[int, str]:
    """Return the best k and the reason."""
    low, high = int(table.index[0]), int(table.index[-1])
    # Chance alone makes clusters of a few points look good, unless they stand well apart.
    size = gap.n_rows / table.index
    is_usable = (table.index > 1) & ((size >= 5) | (size >= 2) & (table["silhouette"] > 0.6))
    usable = table[is_usable]
    if usable.empty and high > 1:
        return 1, f"No clusters can be told from chance in {gap.n_rows} points at these k."

    warning = ""
    errors = usable["gap_error"]
    if usable.empty or not _is_clear(usable["gap"], errors.clip(lower=errors.median())):
        further = (k for k in (2 * high, 4 * high, 8 * high) if 20 * k <= gap.n_rows)
        clear = next((k for k in further if _is_clear(*gap.at(k))), None)
        if clear is None:
            return 1, f"No clusters: no k up to {high} fits clearly better than on uniform noise."
        warning = f" No k up to {high} beats uniform noise but k = {clear} does: try a wider range."
        if usable.empty:
            return 1, warning.strip()

    peaks = usable[list(CRITERIA)].dropna(axis=1, how="all").idxmax().to_dict()
    falls = -table["inertia"].diff() / table.index.to_series().diff()
    is_sharp = bool((falls > SHARP_BEND * falls.shift(-1))[peaks["gap"]])
    if not is_sharp:
        peaks["gap"] = _first_plateau(usable["gap"], errors.median())
    best = _vote(peaks, is_sharp)
    backers = _listed([CRITERIA[column] for column, k in peaks.items() if k == best])
    others = [f"{CRITERIA[column]} prefers {k}" for column, k in peaks.items() if k != best]
    reason = f"k = {best}: {backers} all agree."
    if others:
        reason = f"k = {best} by {backers}, but the criteria disagree: {_listed(others)}."
    if best == high and table["inertia"][best] > 0 or best == low > 2:
        reason += " That is at the edge of the range" + (
            "." if warning else ", so try a wider one."
        )
    return best, reason + warning


def _is_clear(gaps: float | pd.Series, errors: float | pd.Series) -> bool:
    return bool(np.any(gaps > CLEAR_ERRORS * errors + CLEAR_ALLOWANCE))


def _first_plateau(gaps: pd.Series, error: float) -> int:
    """Return the first k where the gap stops rising, unless a later gap is clearly higher."""
    has_stopped = ~(gaps.shift(-1) > gaps + error)
    is_high = gaps >= gaps.max() - CLEAR_ERRORS * np.sqrt(2) * error
    return int(gaps.index[has_stopped & is_high][0])


def _vote(peaks: dict[Any, int], gap_is_sharp: bool) -> int:
    """Take the middle of the three peaks, but let each criterion lead where it is strong.

    With many features the other two lean to k = 2, so the gap wins if a sharp elbow backs it.
    Between near neighbours, Calinski-Harabasz is the finest judge: it is never sampled.
    """
    middle = sorted(peaks.values())[len(peaks) // 2]
    if gap_is_sharp and peaks["gap"] > middle:
        middle = peaks["gap"]
    finest = peaks["calinski_harabasz"]
    return finest if abs(finest - middle) <= CLOSE * middle else middle


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
