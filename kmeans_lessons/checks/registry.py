"""Finding an exercise's declaration by its name."""

from __future__ import annotations

import difflib
import importlib
import pkgutil
from collections.abc import Iterator
from functools import cache

from . import lessons
from .exercise import Exercise


def all_exercises() -> Iterator[Exercise]:
    """Every exercise declared in a module of ``checks/lessons``."""
    for module in pkgutil.iter_modules(lessons.__path__):
        yield from importlib.import_module(f"{lessons.__name__}.{module.name}").EXERCISES


@cache
def find_exercise(name: str) -> Exercise:
    """The exercise of this name."""
    names = []
    for exercise in all_exercises():
        if exercise.name == name:
            return exercise
        names.append(exercise.name)
    if not isinstance(name, str):
        raise ValueError('Give the name of the exercise first, in quotes: "assign_clusters", say.')
    near = difflib.get_close_matches(name, names, n=1)
    advice = f"Did you mean {near[0]!r}?" if near else "Is the package as new as the lesson?"
    raise ValueError(f"There is no exercise called {name!r}. {advice}")
