"""Put a verdict into words. Every sentence states something that was measured."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from .result import Clustering
from .valleys import FEWEST_ROWS, LENIENT, STRICT, Valleys
from .verdict import best_split, judged, weigh

CLOSE_SILHOUETTE = 0.02
CLOSE_GAP = 1.5  # A gap within this factor of the one needed.
SMALL_CLUSTER = 10  # Rows.


def explain(table: pd.DataFrame, fits: dict[int, Clustering], valleys: Valleys) -> list[str]:
    """Return the sentences of the reason: the verdict, any doubts, and what was not judged."""
    if not judged(table):
        return [
            "No clusters were shown, because no k above 1 could be judged.",
            *_limits(table, fits),
        ]
    sentences = [*_verdict(table)]
    if doubts := [*_rival_ks(table), *_weak_evidence(table, fits, valleys)]:
        sentences.append(f"It is a close call: {'; '.join(doubts)}.")
    return [*sentences, *_small_clusters(table, fits), *_limits(table, fits)]


def _verdict(table: pd.DataFrame) -> Iterator[str]:
    (evidence, _), k = weigh(table), best_split(table)
    if evidence == "none":
        yield (
            f"No clusters: at k = {_runs(judged(table))}, no valley parts the clusters, and they "
            "are not clearly tighter than those of a single cloud."
        )
        yield f"If you need segments all the same, k = {k} makes the best cut."
        return
    groups = int(table["groups"][k])
    if evidence == "overlapping":
        yield (
            f"Overlapping groups: k = {k}. The clusters are tighter than those of a single cloud, "
            "but no valley was shown to part them, so treat their borders as a convenience."
        )
    elif groups == k:
        yield f"Separate groups: k = {k}. A valley parts each cluster from its neighbours."
    else:
        most = table["groups"].loc[:k].max()
        seen = k if groups == most else table["groups"].loc[:k].idxmax()
        yield (
            f"Separate groups: k = {k}. Valleys part {most:.0f} groups at k = {seen}, "
            f"but not every one of the {k} clusters from its neighbours."
        )
    silhouette, index = table["silhouette"].idxmax(), table["calinski_harabasz"].idxmax()
    if silhouette == index:
        yield f"The silhouette and Calinski-Harabasz both peak at {index}."
    else:
        yield f"The silhouette peaks at {silhouette}, and Calinski-Harabasz at {index}."


def _rival_ks(table: pd.DataFrame) -> Iterator[str]:
    """Name the other ks whose silhouette is higher, or nearly as high."""
    (evidence, supported), k = weigh(table), best_split(table)
    if evidence == "none":
        return
    leads = table["silhouette"].loc[judged(table)].drop(k) - table["silhouette"][k]
    higher = leads.index[leads > 0]
    is_too_few = higher < (supported[0] if evidence == "separate" else 0)
    for ks, lack in (
        (higher[is_too_few], "that is too few to show all the valleys"),
        (higher[~is_too_few], "the gap statistic does not support that"),
    ):
        if len(ks):
            yield f"the silhouette is higher at k = {_runs(ks)}, but {lack}"
    if near := leads.index[leads.between(-CLOSE_SILHOUETTE, 0)].tolist():
        yield f"the silhouette is nearly as high at k = {_runs(near)}"


def _weak_evidence(
    table: pd.DataFrame, fits: dict[int, Clustering], valleys: Valleys
) -> Iterator[str]:
    """Say if a slightly stricter or more lenient test would have given another verdict."""
    (evidence, _), k = weigh(table), best_split(table)
    if evidence == "separate" and valleys.groups(fits[k], STRICT) == 1:
        yield "the valleys only just pass the test"
    # Only more groups than this could change the evidence, or rule the chosen k out.
    enough = k if evidence == "separate" else 1
    for other in judged(table):
        if other > enough and (groups := valleys.groups(fits[other], LENIENT)) > enough:
            yield f"a more lenient test finds {groups} separate groups at k = {other}"
            break
    shares = table["gap"] / table["gap_needed"]
    if evidence != "separate" and 1 / CLOSE_GAP < shares.max() < CLOSE_GAP:
        outcome = "falls just short" if evidence == "none" else "only just passes"
        yield f"the gap statistic {outcome} at k = {shares.idxmax()}"


def _small_clusters(table: pd.DataFrame, fits: dict[int, Clustering]) -> Iterator[str]:
    k = best_split(table)
    sizes = np.bincount(fits[k].labels)
    if sizes.mean() < SMALL_CLUSTER:
        if table["groups"][k] < k:
            yield "With so few rows to a cluster, a valley is hard to show."
    elif strays := np.flatnonzero(sizes[fits[k].labels] < FEWEST_ROWS).tolist():
        rows = f"row {strays[0]}" if len(strays) == 1 else f"rows {_runs(strays)}"
        yield (
            f"Check for an outlier in {rows} of X, counting from 0: "
            f"k = {k} spends a cluster on fewer than {FEWEST_ROWS} rows."
        )


def _limits(table: pd.DataFrame, fits: dict[int, Clustering]) -> Iterator[str]:
    """Say which ks in the table were not judged, and if a better one may lie outside it."""
    ks = judged(table)
    if unjudged := [k for k in table.index if k > 1 and k not in ks]:
        yield (
            f"Not judged: k = {_runs(unjudged)}, as too few of the clusters "
            f"would have {FEWEST_ROWS} rows or more."
        )
    if weigh(table)[0] != "none":
        k = best_split(table)
        if k == table.index[-1] and fits[k].inertia > 0 or k == table.index[0] > 2:
            yield f"k = {k} is at the edge of the range, so try a wider one."


def _runs(numbers: Iterable[int]) -> str:
    """Write rising numbers as "2, 3 and 5 to 9"."""
    rising = np.array(list(numbers))
    parts: list[str] = []
    for run in np.split(rising, np.flatnonzero(np.diff(rising) > 1) + 1):
        parts += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else map(str, run)
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
