"""Compare numbers of clusters by several criteria, and say which is best and why."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .criteria import variance_ratio
from .fitting import kmeans
from .gap import GapStatistic
from .inputs import Seed, as_count, as_generator, as_table, too_few_distinct
from .points import Points, distinct_rows
from .seeding import sample_rows
from .silhouette import silhouette_scores

SILHOUETTE_ROWS = 10_000
GAP_ROWS = 2_000
GAP_ROWS_PER_CLUSTER = 40
# A gap is clear if it passes this many standard errors, plus a small allowance.
CLEAR_ERRORS, CLEAR_ALLOWANCE = 3.0, 0.02
CRITERIA = {"calinski_harabasz": "Calinski-Harabasz", "silhouette": "silhouette", "gap": "gap"}


@dataclass(frozen=True, eq=False)
class Choice:
    """The best number of clusters, and the evidence.

    Attributes
    ----------
    best_k : int
        1 means that no clusters were found.
    reason : str
        One line: which criteria agree, and anything to beware of.
    table : DataFrame
        A row for each k: ``inertia``, ``silhouette``, ``calinski_harabasz``, ``gap``, ``gap_error``.
    """

    best_k: int
    reason: str
    table: pd.DataFrame


def compare_ks(
    X: ArrayLike,
    ks: Iterable[int] = range(1, 11),
    *,
    random_state: Seed = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Choice:
    """Cluster ``X`` at each k and choose between them: ``choose_k`` without the plot."""
    points, rng = Points(as_table(X)), as_generator(random_state)
    ks, notes = _possible_ks(ks, points)
    silhouette_rows = sample_rows(points.n, SILHOUETTE_ROWS, rng)
    gap_rows = sample_rows(points.n, max(GAP_ROWS, GAP_ROWS_PER_CLUSTER * ks[-1]), rng)
    gap = GapStatistic(points.values[gap_rows], rng)
    total = kmeans(points.values, 1, random_state=rng).inertia

    rows, labelings = {}, {}
    for k in ks:
        on_progress(len(rows), len(ks))
        fit = kmeans(points.values, k, random_state=rng)
        labels = fit.labels[silhouette_rows]
        if 1 < len(np.unique(labels)) < len(labels):
            labelings[k] = labels
        ratio = np.nan
        if 1 < k < points.n:
            ratio = variance_ratio(total - fit.inertia, fit.inertia, points.n, k)
        rows[k] = points.unscaled_inertia(fit.inertia), np.nan, ratio, *gap.at(k)

    columns = ["inertia", "silhouette", "calinski_harabasz", "gap", "gap_error"]
    table = pd.DataFrame(rows.values(), index=pd.Index(ks, name="k"), columns=columns)
    scores = silhouette_scores(points.values[silhouette_rows], labelings.values())
    table.loc[list(labelings), "silhouette"] = scores
    for name, sample in ("silhouette", silhouette_rows), ("gap statistic", gap_rows):
        if len(sample) < points.n:
            notes.append(f"The {name} uses a sample of {len(sample):,} of the {points.n:,} rows.")

    best_k, reason = _verdict(table, gap, len(gap_rows))
    return Choice(best_k, " ".join([reason, *notes]), table)


def _possible_ks(ks: Iterable[int], points: Points) -> tuple[list[int], list[str]]:
    """Sort the ks, and leave out, with a note, any that the data has too few points for."""
    if not isinstance(ks, Iterable) or not (wanted := sorted({as_count(k, "Each k") for k in ks})):
        raise ValueError("ks must list the numbers of clusters to try, such as range(1, 11).")
    limit = len(distinct_rows(points.values, wanted[-1]))
    if limit < wanted[0]:
        raise too_few_distinct(limit, wanted[0])
    notes = [f"There are too few distinct points for k above {limit}."]
    return [k for k in wanted if k <= limit], notes if limit < wanted[-1] else []


def _is_clear(gap: float | pd.Series, error: float | pd.Series) -> bool | pd.Series:
    return gap > CLEAR_ERRORS * error + CLEAR_ALLOWANCE


def _verdict(table: pd.DataFrame, gap: GapStatistic, n_rows: int) -> tuple[int, str]:
    """Let the gap statistic say whether there are clusters, and all three criteria how many."""
    low, high = int(table.index[0]), int(table.index[-1])
    # With under two points to a cluster, every criterion is mostly chance.
    usable = table[(table.index > 1) & (table.index <= n_rows // 2)]
    if not np.any(_is_clear(usable["gap"], usable["gap_error"])):
        further = (k for k in (2 * high, 4 * high, 8 * high) if 20 * k <= n_rows)
        if clear := next((k for k in further if _is_clear(*gap.at(k))), None):
            return high, (
                f"k = {high} is at the edge of the range, and too few: no k tried beats "
                f"uniform noise, but k = {clear} does. Try a wider range."
            )
        return 1, f"No clusters: no k up to {high} fits clearly better than on uniform noise."

    peaks = {
        name: int(usable[column].idxmax())
        for column, name in CRITERIA.items()
        if usable[column].notna().any()
    }
    votes = Counter(peaks.values())
    best = max(votes, key=lambda k: (votes[k], k != high))
    backers = [name for name, k in peaks.items() if k == best]
    if len(votes) == 1:
        reason = f"k = {best}: {_listed(backers)} all peak there."
    else:
        others = [f"{name} prefers {k}" for name, k in peaks.items() if k != best]
        reason = f"k = {best} by {_listed(backers)}, but the criteria disagree: {_listed(others)}."
    if best == high or best == low > 2:
        reason += " That is at the edge of the range, so try a wider one."
    return best, reason


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
