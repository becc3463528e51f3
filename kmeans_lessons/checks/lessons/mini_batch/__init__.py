"""Exercises of lesson 5: mini-batch k-means."""

from .estimator import kmeans_clustering
from .mean import absorb_points
from .measures import matched_share, streamed_error
from .questions import sorted_file, starving_order
from .step import minibatch_step

EXERCISES = [
    kmeans_clustering,
    absorb_points,
    minibatch_step,
    starving_order,
    matched_share,
    streamed_error,
    sorted_file,
]
