"""A slip that any function of this lesson can show."""

from __future__ import annotations

from ...exercise import Trial

LESSON_2 = (
    "squared_distances",
    "assign_clusters",
    "update_centroids",
    "compute_inertia",
    "run_lloyd",
)


def not_copied(trial: Trial) -> bool:
    """Your code needs a function of lesson 2, which is not defined here. Each notebook stands
    alone, so copy it into your answer's cell."""
    return isinstance(trial.error, NameError) and trial.error.name in LESSON_2
