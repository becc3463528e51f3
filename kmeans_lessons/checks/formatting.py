"""Writing inputs and results so that a learner can read them, and paste them."""

from __future__ import annotations

import re
import textwrap
from typing import Any

import numpy as np

from .reply import WIDTH

_MOST_LINES = 12


def format_named(name: str, value: Any) -> str:
    """A value as an assignment to this name."""
    return f"{name} = " + format_value(value).replace("\n", "\n" + " " * (len(name) + 3))


def format_value(value: Any) -> str:
    """A value as Python that can be pasted where it is small, and in outline where it is not."""
    try:
        return _format(value)
    except Exception:  # A list may hold itself, and any object may have a broken `repr`.
        return f"a {type(value).__name__} that cannot be shown"


def _format(value: Any) -> str:
    if isinstance(value, np.random.Generator):
        return "a random generator"
    if hasattr(value, "cluster_centers_"):
        centroids = format_value(value.cluster_centers_)
        return f"a fitted {type(value).__name__} with centroids\n{centroids}"
    if isinstance(value, np.generic):
        value = value.item()
    if not isinstance(value, np.ndarray):
        return shorten(f"{value:z.7g}" if isinstance(value, float) else repr(_plain(value)))
    with np.printoptions(formatter={"float_kind": _decimal, "int_kind": str}):
        text = np.array2string(value, WIDTH - 20, separator=", ", threshold=48, edgeitems=3)
    flat = " ".join(text.split())
    if len(flat) <= WIDTH - 20 or text.count("\n") >= _MOST_LINES - 2:
        rows_whole = re.sub(r"(?<!\],) ", "\0", flat) if value.ndim > 1 else flat
        lines = textwrap.fill(rows_whole, WIDTH - 20, subsequent_indent=" ", break_long_words=False)
        text = shorten(lines.replace("\0", " "))
    notes = [f"shape {value.shape}"] if "..." in text else []
    notes += [str(value.dtype)] if value.dtype.kind in "iuf" and value.itemsize < 8 else []
    return f"{text}  # {', '.join(notes)}" if notes else text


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


def shorten(text: str) -> str:
    """The start of a text that has too many lines, or too long ones."""
    lines = text.splitlines()
    kept = [line if len(line) <= 2 * WIDTH else f"{line[: 2 * WIDTH]} ..." for line in lines]
    return "\n".join(kept if len(kept) <= _MOST_LINES else [*kept[:_MOST_LINES], "..."])
