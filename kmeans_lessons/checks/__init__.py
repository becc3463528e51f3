"""Checks and hints for the exercises, and the pieces that declare an exercise.

``engine`` runs these in order:

- ``registry`` finds the ``exercise`` in ``lessons/``.
- ``trials`` calls the answer on its cases, in ``isolation`` and under a ``guard``, and ``compare``
  judges the results.
- ``diagnosis`` matches failures to a known mistake. ``leads`` and ``variables`` add what was
  observed, and ``shrinking`` finds a small input, with the help of its ``shapes``.
- ``message`` chooses the words, ``formatting`` writes the values, ``reply`` lays them out, and
  ``notebook`` shows them.

``questions``, ``geometry``, ``groupings``, ``units`` and ``chance`` help to declare exercises.
"""

from .engine import CheckFailed, check, hint
from .exercise import Case, Exercise, Mistake, Trial
from .notebook import explain_answer_cells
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

explain_answer_cells()
