"""Exercises of lesson 2: Lloyd's algorithm from scratch."""

from .distances import assign_clusters, squared_distances
from .loop import run_lloyd
from .questions import emptying_start, round_cost
from .update import compute_inertia, update_centroids

EXERCISES = [
    squared_distances,
    assign_clusters,
    update_centroids,
    compute_inertia,
    run_lloyd,
    emptying_start,
    round_cost,
]
