"""Exercises of lesson 6: preparing a real table, and judging its clusters."""

from .agreement import adjusted_rand
from .blanks import fill_with_medians
from .newcomers import label_newcomers
from .questions import tree_features, when_not_to_scale
from .scaling import in_original_units, standardise

EXERCISES = [
    fill_with_medians,
    standardise,
    when_not_to_scale,
    tree_features,
    label_newcomers,
    in_original_units,
    adjusted_rand,
]
