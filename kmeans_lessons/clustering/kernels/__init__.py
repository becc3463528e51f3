"""The sums over all the points, compiled by Numba. The algorithms are one folder up.

They import only the names below. The docstring of a primitive ends with what it computes, in NumPy
and the functions of ``definitions.py``, and a test runs that very text against the compiled code.

    assignment   ``Assignment``, ``nearest_centroids``, ``total_inertia``; see ``search``, ``sums``
    seeds        ``SeedDistances``, for k-means++; on large data, see ``coarse``
    clusters     ``summarise``, ``cluster_sizes``, and the costs of removing, merging and splitting
    pairs        ``distances``, ``distance_sums``, ``largest_magnitude``
    hartigan     ``Partition``, for moving one point at a time

    tiles        32 points side by side, in the vector type that ``lanes`` adds to Numba
    running      compiling, estimating work, and sharing it between threads
    warming      ``warm_up``

Kernels check nothing: ``X`` must come from ``units.as_points``, and labels must be int32. None
uses BLAS, OpenMP or reordered arithmetic, so no result depends on the number of threads.

Two habits are for the compiler: unsigned indices (``np.uintp``) spare a test for negative ones,
and ``a if a < b else b`` compiles much sooner than ``min(a, b)``.
"""

from .assignment import Assignment, nearest_centroids, total_inertia
from .clusters import Summary, cheapest_merges, cluster_sizes, far_sides, removal_costs, summarise
from .hartigan import Partition, sweep_cost
from .pairs import distance_sums, distances, largest_magnitude
from .running import blocks, map_blocks, map_runs, round_cost
from .seeds import SeedDistances
from .warming import warm_up

__all__ = [
    "Assignment",
    "Partition",
    "SeedDistances",
    "Summary",
    "blocks",
    "cheapest_merges",
    "cluster_sizes",
    "distance_sums",
    "distances",
    "far_sides",
    "largest_magnitude",
    "map_blocks",
    "map_runs",
    "nearest_centroids",
    "removal_costs",
    "round_cost",
    "summarise",
    "sweep_cost",
    "total_inertia",
    "warm_up",
]
