"""Checks and hints for the exercises, and the pieces that declare an exercise."""

from .engine import CheckFailed, check, hint
from .exercise import Case, Exercise, Mistake, Trial
from .questions import choice
from .registry import find_exercise

__all__ = [
    "Case",
    "CheckFailed",
    "Exercise",
    "Mistake",
    "Trial",
    "check",
    "choice",
    "find_exercise",
    "hint",
]
