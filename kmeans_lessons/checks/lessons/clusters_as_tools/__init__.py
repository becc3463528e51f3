"""Exercises of lesson 9: clusters as a step towards something else."""

from .features import honest_features, similarity_features
from .labelling import pick_representatives, spread_classes
from .outliers import flag_unusual, repeated_fault
from .shortcut import surely_nearest

EXERCISES = [
    similarity_features,
    honest_features,
    pick_representatives,
    spread_classes,
    flag_unusual,
    repeated_fault,
    surely_nearest,
]
