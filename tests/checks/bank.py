"""Collects the model-written right and wrong answers in answers/, one module for each lesson."""

import importlib
from dataclasses import dataclass
from pathlib import Path

_NO_VALUE = object()


@dataclass(frozen=True)
class Answer:
    exercise: str
    answer: object
    mistake: str | None = None

    def __str__(self):
        return f"{self.exercise}-{getattr(self.answer, '__name__', type(self.answer).__name__)}"


RIGHT = []
WRONG = []
HARMLESS = {}


def _filed(shelf, exercise, mistake, value):
    def file(answer):
        shelf.append(Answer(exercise, answer, mistake))
        return answer

    return file if value is _NO_VALUE else file(value)


def right(exercise, value=_NO_VALUE):
    """File a right answer: as a decorator of a function, or given a value."""
    return _filed(RIGHT, exercise, None, value)


def wrong(exercise, mistake, value=_NO_VALUE):
    """File a wrong answer, with the id that the check should give it (None: no diagnosis)."""
    return _filed(WRONG, exercise, mistake, value)


def harmless(exercise, reasons):
    """File mutants of a solution that still meet the contract: {mutated line: why}."""
    HARMLESS[exercise] = reasons


def unanswered(*_arguments):
    """Stands for an earlier exercise that the learner has not done."""
    raise NotImplementedError


def load():
    for path in sorted(Path(__file__).with_name("answers").glob("*.py")):
        importlib.import_module(f"tests.checks.answers.{path.stem}")
