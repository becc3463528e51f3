"""Compare numbers of clusters by several criteria, and say which is best and why."""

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
from .verdict import verdict

SILHOUETTE_ROWS = 10_000
GAP_ROWS = 2_000
GAP_ROWS_PER_CLUSTER = 40
DOMINANT_SHARE = 0.95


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
        Indexed by k: ``inertia``, ``silhouette``, ``calinski_harabasz``, ``gap``, ``gap_error``.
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
    for done, k in enumerate(ks):
        on_progress(done, len(ks))
        fit = kmeans(points.values, k, random_state=rng)
        labels = fit.labels[silhouette_rows]
        if 1 < len(np.unique(labels)) < len(labels):
            labelings[k] = labels
        ratio = np.nan
        if 1 < k < points.n:
            ratio = variance_ratio(total - fit.inertia, fit.inertia, points.n, k)
        rows[k] = fit.inertia, np.nan, ratio, *gap.at(k)

    columns = ["inertia", "silhouette", "calinski_harabasz", "gap", "gap_error"]
    table = pd.DataFrame(rows.values(), index=pd.Index(ks, name="k"), columns=columns)
    scores = silhouette_scores(points.values[silhouette_rows], labelings.values())
    table.loc[list(labelings), "silhouette"] = scores
    for name, sample in ("silhouette", silhouette_rows), ("gap statistic", gap_rows):
        if len(sample) < points.n:
            notes.append(f"The {name} uses a sample of {len(sample):,} of the {points.n:,} rows.")

    best_k, reason = verdict(table, gap)
    table["inertia"] = table["inertia"].map(points.unscaled_inertia)
    if best_k == 1:
        notes += _scaling_advice(points.values[gap_rows])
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


def _scaling_advice(X: np.ndarray) -> list[str]:
    """Warn if one column drowns the rest, which is the usual way for clusters to hide."""
    variances = X.var(axis=0)
    if len(variances) == 1 or variances.max() <= DOMINANT_SHARE * variances.sum():
        return []
    return ["One column holds nearly all the variance: if units differ, scale the columns first."]
