"""Exercises of lesson 10: a whole study, from the question to the saved rows."""

from .describing import explained_shares, renumber_clusters
from .preparing import buyer_features, log_and_scale
from .saving import label_every_row
from .trusting import best_evidence, cluster_survival

EXERCISES = [
    buyer_features,
    log_and_scale,
    cluster_survival,
    best_evidence,
    explained_shares,
    renumber_clusters,
    label_every_row,
]
