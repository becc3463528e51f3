"""Exercises of lesson 4: choosing the number of clusters."""

from .criteria import calinski_harabasz_index, deepest_bend
from .noise import noise_like
from .questions import fair_comparison, nearest_yet_negative, survey_verdict
from .silhouette import silhouette_values

EXERCISES = [
    fair_comparison,
    deepest_bend,
    silhouette_values,
    nearest_yet_negative,
    calinski_harabasz_index,
    noise_like,
    survey_verdict,
]
