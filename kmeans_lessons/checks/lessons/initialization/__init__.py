"""Exercises of lesson 3: random starts, restarts, k-means++ and swaps."""

from .draws import plusplus_centroids, random_centroids
from .search import best_restart, removal_costs, restarts_needed, trapped_start
from .weights import seeding_probabilities

EXERCISES = [
    trapped_start,
    random_centroids,
    best_restart,
    restarts_needed,
    seeding_probabilities,
    plusplus_centroids,
    removal_costs,
]
