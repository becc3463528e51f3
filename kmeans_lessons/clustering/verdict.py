"""Read the table of criteria: what kind of clusters are there, and how many?

1. The evidence is "separate" if valleys part the clusters at some k. If not, it is "overlapping"
   if the gap statistic beats a single cloud at some k, and otherwise "none".
2. A k must be large enough to show the valleys: no less than the most groups that they part.
3. A larger k than the valleys call for needs the gap statistic's support.
4. Of the ks that are left, the one with the highest silhouette is the best.
"""

from typing import Literal

import pandas as pd

Evidence = Literal["separate", "overlapping", "none"]


def weigh(table: pd.DataFrame) -> tuple[Evidence, list[int]]:
    """Return the evidence, and the ks that it supports."""
    groups, tighter = table["groups"], table["gap"] > table["gap_needed"]
    if groups.max() > 1:
        fewest, enough = max((groups > 1).idxmax(), groups.max()), groups.idxmax()
        ks = [k for k in judged(table) if k >= fewest and (k <= enough or tighter[k])]
        return "separate", ks
    return "overlapping" if tighter.any() else "none", table.index[tighter].tolist()


def judged(table: pd.DataFrame) -> list[int]:
    """Return the ks that were tested."""
    return table.index[table["groups"].notna() & (table.index > 1)].tolist()


def best_split(table: pd.DataFrame) -> int:
    """Return the best k above 1, or 1 if the table has none.

    With no evidence, any k that was judged may serve. If none was, the fewest cuts are the safest.
    """
    ks = weigh(table)[1] or judged(table)
    if not ks:
        return int(next((k for k in table.index if k > 1), 1))
    return int(table["silhouette"].loc[ks].idxmax())
