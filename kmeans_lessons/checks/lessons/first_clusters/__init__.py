"""Exercises of lesson 1: centroids, and scikit-learn's KMeans from the outside."""

from .grouping import centroid_of, find_clusters, same_grouping
from .model import add_cluster_column, far_flower, label_new_points, nearest_distances

EXERCISES = [
    centroid_of,
    find_clusters,
    same_grouping,
    nearest_distances,
    label_new_points,
    far_flower,
    add_cluster_column,
]
