"""Concept questions, declared as exercises whose answer is a letter."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial

from .exercise import Exercise, Mistake, Trial


def choice(
    name: str, *, right: str, because: str, wrong: Mapping[str, str], hints: Sequence[str]
) -> Exercise:
    """A question with one right option. ``wrong`` gives each other letter its explanation."""
    options = sorted([right, *wrong])
    letters = ", ".join(f'"{letter}"' for letter in options)

    def judge(trial: Trial) -> str | None:
        return None if _chose(right, trial) else f"Answer with one letter in quotes: {letters}."

    mistakes = [
        Mistake(f"option-{letter}", explanation, when=partial(_chose, letter))
        for letter, explanation in wrong.items()
    ]
    return Exercise(
        name=name,
        hints=hints,
        is_value=True,
        options=options,
        judge=judge,
        mistakes=mistakes,
        praise=because,
    )


def _chose(letter: str, trial: Trial) -> bool:
    return isinstance(trial.got, str) and trial.got.strip(" \n().").lower() == letter
