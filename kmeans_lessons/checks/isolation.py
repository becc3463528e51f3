"""Keeping a check from leaving any trace: on variables, on random state or on the screen."""

from __future__ import annotations

import copy
import inspect
import io
import random
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from types import CodeType
from typing import Any

import numpy as np

_KEPT_CHARACTERS = 600
_DATA = (np.ndarray, list, dict, set, np.random.Generator, np.random.RandomState, random.Random)


def namespace_of(answer: Any) -> dict[str, Any]:
    """The global variables that an answer sees, through any decorator or ``partial``."""
    if not callable(answer):
        return {}
    function = inspect.unwrap(getattr(answer, "func", answer))
    if not hasattr(function, "__globals__"):
        function = type(function).__call__
    namespace: dict[str, Any] = getattr(function, "__globals__", {})
    return namespace


@contextmanager
def borrowed_namespace(answer: Any, stand_ins: Mapping[str, Any]) -> Iterator[None]:
    """Give the answer copies of the data it names, and the stand-ins; then put all back."""
    namespace = namespace_of(answer)
    before = dict(namespace)
    try:
        for name in _names_reached(answer, namespace):
            if isinstance(before[name], _DATA) or hasattr(before[name], "iloc"):
                with suppress(Exception):
                    namespace[name] = copy.deepcopy(before[name])
        namespace.update(stand_ins)
        yield
    finally:
        for name in namespace.keys() - before.keys():
            del namespace[name]
        namespace.update(before)


def _names_reached(answer: Any, namespace: dict[str, Any]) -> set[str]:
    """The globals that the answer mentions, or that the learner's helpers do."""
    names: set[str] = set()
    waiting = [answer]
    while waiting:
        item = waiting.pop()
        if isinstance(item, CodeType):
            new = (namespace.keys() & item.co_names) - names
            names |= new
            waiting += [namespace[name] for name in new]
            waiting += [inner for inner in item.co_consts if isinstance(inner, CodeType)]
        elif inspect.isfunction(item) and namespace_of(item) is namespace:
            waiting.append(inspect.unwrap(item).__code__)
    return names


@contextmanager
def steady_randomness() -> Iterator[None]:
    """Seed the two global generators, so that a verdict repeats, and restore them afterwards."""
    python, numpy = random.getstate(), np.random.get_state()  # noqa: NPY002
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002
    try:
        yield
    finally:
        random.setstate(python)
        np.random.set_state(numpy)  # noqa: NPY002


class _Head(io.StringIO):
    """Keeps only the start of what is written, so that a flood of prints costs nothing."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, _KEPT_CHARACTERS - self.tell())])
        return len(text)


@contextmanager
def quiet() -> Iterator[io.StringIO]:
    """Silence warnings and stderr, and collect the start of what is printed."""
    printed = _Head()
    with (
        redirect_stdout(printed),
        redirect_stderr(_Head()),
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
    ):
        yield printed
