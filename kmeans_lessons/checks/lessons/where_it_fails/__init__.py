"""Exercises of lesson 7: the assumptions of k-means, and the methods that drop them."""

from .density import cluster_rings, core_distances
from .medoids import find_medoid
from .questions import ignored_gap, tool_for_the_job
from .shapes import elongation, mixture_memberships

EXERCISES = [
    elongation,
    ignored_gap,
    mixture_memberships,
    cluster_rings,
    core_distances,
    find_medoid,
    tool_for_the_job,
]
