"""What a learner reads and sees when a check fails."""

from __future__ import annotations

import re
import sys
import textwrap
import traceback
from contextlib import suppress
from typing import Any

import numpy as np

from .compare import as_numbers
from .exercise import Exercise, Mistake, Trial
from .guard import Borrowed, OutOfTime

WIDTH = 88
_MOST_LINES = 12
_PLAIN_WORDS = {
    "truth value of": "`if`, `and` and `or` need one True or False, and got a whole array. Compare "
    "two arrays with `np.array_equal`, and combine masks with `&` and `|`.",
    "could not be broadcast": "NumPy lines up shapes from the last axis, and each pair of lengths "
    "must be equal or include a 1. Indexing with `None` adds an axis of length 1.",
    "arrays used as indices must be of integer": "An array of positions must hold integers, and "
    "`np.zeros` makes floats unless it is given `dtype=int`.",
}


def summarise(mistake: Mistake | None, trial: Trial) -> str:
    """The verdict with nothing of the input or the result in it, so feedback may show it."""
    if mistake:
        return mistake.message
    if trial.error is not None:
        built_in = next(kind for kind in type(trial.error).__mro__ if kind.__module__ == "builtins")
        return f"Your code raised {'an error' if built_in is Exception else built_in.__name__}."
    return "Your answer is not right yet."


def explain(exercise: Exercise, summary: str, trial: Trial, namespace: dict[str, Any]) -> str:
    """The whole message: the verdict, the failing input, what came back and what should have."""
    blocks = [wrap(f"✗ {exercise.name}: {summary}")]
    if isinstance(trial.error, Borrowed):
        blocks.append(f"It called into {trial.error}.")
    elif exercise.is_value:
        blocks += _value_blocks(exercise, summary, trial)
    else:
        inputs = "\n".join(_named(name, value) for name, value in trial.inputs.items())
        blocks.append(_section("With this input", inputs))
        blocks += _result_blocks(exercise, trial, namespace)
    if trial.printed.strip():
        blocks.append(_section("It printed", _shorten(trial.printed.rstrip())))
    blocks.append(f'For a hint, run hint("{exercise.name}").')
    return "\n\n".join(blocks)


def wrap(text: str) -> str:
    """Prose in lines short enough for a notebook's page."""
    return textwrap.fill(text, WIDTH, subsequent_indent="  ", break_on_hyphens=False)


def _value_blocks(exercise: Exercise, summary: str, trial: Trial) -> list[str]:
    is_named = any(mistake.message == summary for mistake in exercise.mistakes)
    given = _section("You answered", _format(trial.got))
    return [given] if is_named or not exercise.judge else [given, wrap(str(trial.problem))]


def _result_blocks(exercise: Exercise, trial: Trial, namespace: dict[str, Any]) -> list[str]:
    if isinstance(trial.error, OutOfTime):
        return []
    if trial.error is not None:
        advice = [wrap(text) for sign, text in _PLAIN_WORDS.items() if sign in str(trial.error)]
        return [_section("It stopped here", _locate(trial.error, namespace)), *advice]
    blocks = [_section("It returned", _format_result(exercise, trial.got))]
    if trial.expected is not None and not trial.is_right:
        heading = "One right result is" if exercise.judge else "It should return"
        blocks.append(_section(heading, _format_result(exercise, trial.expected)))
    is_obvious = trial.got is None or not (exercise.judge or trial.changed or _needs_pointer(trial))
    return blocks if is_obvious else [*blocks, wrap(str(trial.problem))]


def _needs_pointer(trial: Trial) -> bool:
    """Whether the difference is one of form, or lies among too many numbers to spot."""
    if isinstance(trial.expected, tuple | dict):
        return True
    expected, got = as_numbers(trial.expected), as_numbers(trial.got)
    if expected is None:
        return False
    return got is None or got.shape != expected.shape or expected.size > 4


def _locate(error: BaseException, namespace: dict[str, Any]) -> str:
    """The learner's own lines on the way to an exception, and none of a library's."""
    frames = traceback.walk_tb(error.__traceback__)
    own = traceback.StackSummary.extract(pair for pair in frames if pair[0].f_globals is namespace)
    lines = [f"{frame.name}, line {frame.lineno}:  {frame.line}" for frame in own[-3:]]
    return "\n".join([*lines, _shorten(wrap(f"{type(error).__name__}: {error}"))])


def _section(heading: str, body: str) -> str:
    return f"{heading}:\n{textwrap.indent(body, '    ')}"


def _format_result(exercise: Exercise, result: Any) -> str:
    names = exercise.returns
    if names and isinstance(result, tuple | list) and len(result) == len(names):
        return "\n".join(_named(name, part) for name, part in zip(names, result, strict=True))
    return _format(result)


def _named(name: str, value: Any) -> str:
    return f"{name} = " + _format(value).replace("\n", "\n" + " " * (len(name) + 3))


def _format(value: Any) -> str:
    """A value as Python that can be pasted where it is small, and in outline where it is not."""
    if isinstance(value, np.random.Generator):
        return "a random generator"
    if hasattr(value, "cluster_centers_"):
        return f"a fitted {type(value).__name__} with centroids\n{_format(value.cluster_centers_)}"
    if isinstance(value, np.generic):
        value = value.item()
    if not isinstance(value, np.ndarray):
        return _shorten(f"{value:z.7g}" if isinstance(value, float) else repr(_plain(value)))
    with np.printoptions(formatter={"float_kind": _decimal, "int_kind": str}):
        text = np.array2string(value, WIDTH - 20, separator=", ", threshold=48, edgeitems=3)
    flat = " ".join(text.split())
    if len(flat) <= WIDTH - 20 or text.count("\n") >= _MOST_LINES - 2:
        rows_whole = re.sub(r"(?<!\],) ", "\0", flat) if value.ndim > 1 else flat
        lines = textwrap.fill(rows_whole, WIDTH - 20, subsequent_indent=" ", break_long_words=False)
        text = _shorten(lines.replace("\0", " "))
    return f"{text}  (shape {value.shape})" if "..." in text else text


def _plain(value: Any) -> Any:
    """Python's own numbers and lists in place of NumPy's, which are wordy inside a list."""
    if type(value) in (list, tuple):
        return type(value)(map(_plain, value))
    if isinstance(value, float):
        return float(f"{value:z.7g}")
    return _plain(value.tolist()) if isinstance(value, np.ndarray | np.generic) else value


def _decimal(number: Any) -> str:
    text = f"{number:z.6g}"
    return f"{text}." if text.lstrip("-").isdigit() else text


def _shorten(text: str) -> str:
    lines = text.splitlines()
    kept = [line if len(line) <= 2 * WIDTH else f"{line[: 2 * WIDTH]} ..." for line in lines]
    return "\n".join(kept if len(kept) <= _MOST_LINES else [*kept[:_MOST_LINES], "..."])


def show_picture(exercise: Exercise, trial: Trial) -> None:
    """In a notebook, draw the result beside the expected one, if both can be drawn."""
    ipython = sys.modules.get("IPython")
    if not (exercise.picture and ipython and hasattr(ipython.get_ipython(), "kernel")):
        return
    points = as_numbers(next(iter(trial.inputs.values()), None))
    if trial.error or trial.is_right or points is None or points.shape[1:] != (2,):
        return
    from matplotlib.figure import Figure

    from ..visuals.style import roomy_layout, show

    figure = Figure(figsize=(6.4, 2.6), layout=roomy_layout())
    left, right = figure.subplots(1, 2, sharex=True, sharey=True)
    # A result of the wrong form has no picture, and the message says so in words.
    with suppress(ArithmeticError, LookupError, TypeError, ValueError):
        for ax, title, result in ((left, "Yours", trial.got), (right, "Expected", trial.expected)):
            exercise.picture(ax, trial, result)
            ax.set_title(title, fontsize=11)
        show("Your result beside the expected one, for the input below.", figure)
