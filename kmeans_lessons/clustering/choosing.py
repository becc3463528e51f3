"""Cluster at each k, and gather the evidence on whether there are clusters, and how many.

``valleys.py`` and ``gap.py`` hold the two tests, ``verdict.py`` the rules that read them, and
``reason.py`` the words.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .fitting import kmeans
from .gap import Gap, GapStatistic
from .inputs import Seed, as_count, as_generator, distinct_rows, too_few_distinct
from .reason import explain
from .result import Clustering
from .sampling import sample_rows
from .silhouette import silhouette_scores
from .units import as_points
from .valleys import FEWEST_ROWS, Valleys
from .variance_ratio import variance_ratio
from .verdict import Evidence, best_split, weigh

SILHOUETTE_ROWS, SILHOUETTE_ROWS_PER_CLUSTER = 10_000, 10
GAP_ROWS, GAP_ROWS_PER_CLUSTER, GAP_COLUMNS = 2_000, 40, 100
FURTHER, FURTHER_ROWS_PER_CLUSTER = 4, 20
DOMINANT_SHARE = 0.95


@dataclass(frozen=True, eq=False)
class Choice:
    """The best number of clusters, and the evidence.

    Attributes
    ----------
    best_k : int
        1 exactly when ``evidence`` is "none".
    reason : str
        The verdict in words, with any close call and any k that was not judged.
    table : DataFrame
        Indexed by k: ``inertia``, ``silhouette``, ``calinski_harabasz``, ``groups`` (how many are
        parted by valleys), ``gap``, ``gap_error`` and ``gap_needed``.
    evidence : str
        "separate" if valleys part groups, "overlapping" if there is more structure than in one
        cloud but no valley was shown, and "none" if neither.
    split_k : int
        The best k above 1, for cutting the data into segments whatever the evidence.
    """

    best_k: int
    reason: str
    table: pd.DataFrame
    evidence: Evidence
    split_k: int


def compare_ks(
    X: ArrayLike,
    ks: Iterable[int] = range(1, 11),
    *,
    random_state: Seed = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Choice:
    """Cluster ``X`` at each k and choose between them: ``choose_k`` without the plot.

    For each k it notes the silhouette, how many groups are parted by valleys, and the gap
    statistic. To read the rules that then decide, or likewise ``valleys`` or ``gap``:

        from kmeans_lessons.clustering import verdict
        verdict??
    """
    (X, units), rng = as_points(X), as_generator(random_state)
    n, d = X.shape
    ks, notes = _possible_ks(ks, X)
    total = kmeans(X, 1, random_state=rng).inertia
    valleys = Valleys(X, rng)
    columns = ["inertia", "silhouette", "calinski_harabasz", "groups", *Gap._fields]
    table = pd.DataFrame(np.nan, index=pd.Index(ks, name="k"), columns=columns)

    fits = {}
    for done, k in enumerate(ks):
        on_progress(done, 2 * len(ks))
        fit = fits[k] = kmeans(X, k, random_state=rng)
        table.loc[k, "inertia"] = units.restore_inertia(fit.inertia)
        if 1 < k < n:
            ratio = variance_ratio(total - fit.inertia, fit.inertia, n, k)
            table.loc[k, "calinski_harabasz"] = ratio
        if k == 1 or _can_be_judged(fit):
            table.loc[k, "groups"] = valleys.groups(fit)

    rows = _silhouette_sample(fits[ks[-1]].labels, rng)
    labelings = {k: fit.labels[rows] for k, fit in fits.items() if 1 < k < len(rows)}
    scores = silhouette_scores(X[rows], labelings.values())
    table.loc[list(labelings), "silhouette"] = scores

    # In this order, the first k with support is the best, and later gaps need only be rough.
    gap_sample = _gap_sample(X, ks[-1], rng)
    gap = GapStatistic(gap_sample, rng)
    order = table["silhouette"].sort_values(ascending=False).index
    for done, k in enumerate(order):
        on_progress(len(ks) + done, 2 * len(ks))
        if k == 1 or _can_be_judged(fits[k]):
            is_open = not order[: done + 1].isin(weigh(table)[1]).any()
            table.loc[k, list(Gap._fields)] = gap.at(k, settle=is_open)

    (evidence, _), split_k = weigh(table), best_split(table)
    best_k = 1 if evidence == "none" else split_k
    notes += _look_further(gap_sample, ks[-1], best_k)
    if evidence != "separate":
        notes += _scaling_advice(gap_sample)
    for name, used, whole, unit in (
        ("silhouette", len(rows), n, "rows"),
        ("gap statistic", len(gap_sample), n, "rows"),
        ("gap statistic", gap_sample.shape[1], d, "columns"),
    ):
        if used < whole:
            notes.append(f"The {name} uses {used:,} of the {whole:,} {unit}.")
    reason = " ".join([*explain(table, fits, valleys), *notes])
    return Choice(best_k, reason, table, evidence, split_k)


def _can_be_judged(fit: Clustering) -> bool:
    """Say whether the clusters have enough rows on average, and at least two of them do."""
    sizes = np.bincount(fit.labels)
    return bool(sizes.mean() >= FEWEST_ROWS and np.count_nonzero(sizes >= FEWEST_ROWS) > 1)


def _gap_sample(X: np.ndarray, largest_k: int, rng: np.random.Generator) -> np.ndarray:
    """Return some rows at random, with the columns that vary most."""
    rows = sample_rows(len(X), max(GAP_ROWS, GAP_ROWS_PER_CLUSTER * largest_k), rng)
    sample = X[rows]
    return sample[:, np.sort(np.argsort(-sample.var(axis=0), kind="stable")[:GAP_COLUMNS])]


def _silhouette_sample(finest: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Draw row numbers at random, and then more from any small cluster that the draw slighted."""
    rows = sample_rows(len(finest), SILHOUETTE_ROWS, rng)
    drawn = np.bincount(finest[rows], minlength=finest.max() + 1)
    for cluster in np.flatnonzero(drawn < SILHOUETTE_ROWS_PER_CLUSTER):
        members = np.flatnonzero(finest == cluster)
        rows = np.union1d(
            rows, members[sample_rows(len(members), SILHOUETTE_ROWS_PER_CLUSTER, rng)]
        )
    return rows


def _possible_ks(ks: Iterable[int], X: np.ndarray) -> tuple[list[int], list[str]]:
    """Sort the ks, and leave out, with a note, any that the data has too few points for."""
    if not isinstance(ks, Iterable) or not (wanted := sorted({as_count(k, "Each k") for k in ks})):
        raise ValueError("ks must list the numbers of clusters to try, such as range(1, 11).")
    limit = len(distinct_rows(X, wanted[-1]))
    if limit < wanted[0]:
        raise too_few_distinct(limit, wanted[0])
    notes = [f"Not judged: k above {limit}, as there are too few distinct points."]
    return [k for k in wanted if k <= limit], notes if limit < wanted[-1] else []


def _look_further(X: np.ndarray, largest_k: int, best_k: int) -> list[str]:
    """Try one much larger k, since many small groups can look like a few, or like one cloud."""
    k = len(distinct_rows(X, max(1, min(FURTHER * largest_k, len(X) // FURTHER_ROWS_PER_CLUSTER))))
    if k <= largest_k:
        return []
    rng = np.random.default_rng(0)
    groups = Valleys(X, rng).groups(kmeans(X, k, random_state=rng))
    if groups <= best_k:
        return []
    return [f"A trial at k = {k} shows {groups} separate groups, so try a wider range."]


def _scaling_advice(X: np.ndarray) -> list[str]:
    """Warn if one column drowns the rest, which is the usual way for clusters to hide."""
    variances = X.var(axis=0)
    if len(variances) == 1 or variances.max() <= DOMINANT_SHARE * variances.sum():
        return []
    return ["One column holds nearly all the variance: if units differ, scale the columns first."]
