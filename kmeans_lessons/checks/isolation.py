"""Keeping a check from leaving any trace: on variables, on random state or on the screen."""

from __future__ import annotations

import copy
import dis
import functools
import gc
import inspect
import io
import logging
import random
import re
import sys
import warnings
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from types import BuiltinMethodType, CodeType, FunctionType, ModuleType
from typing import Any, NoReturn

import numpy as np

from .guard import Stopped

_KEPT_CHARACTERS = 600
_CACHED = type(functools.cache(abs))


class Uncopyable(Stopped):
    """Raised when an answer uses a generator or a file, which it would use up."""


def namespace_of(answer: Any) -> dict[str, Any]:
    """The global variables that an answer sees, through any decorator or ``partial``."""
    if not callable(answer):
        return {}
    function = inspect.unwrap(getattr(answer, "func", answer))
    if not hasattr(function, "__globals__"):
        function = type(function).__call__
    namespace: dict[str, Any] = getattr(function, "__globals__", {})
    return namespace


def _code_objects(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _code_objects(constant)


def names_in(function: FunctionType, operation: str) -> list[Any]:
    """The arguments of a function's instructions of this kind. Python fuses some, with two each."""
    return [
        name
        for code in _code_objects(function.__code__)
        for each in dis.get_instructions(code)
        if operation in each.opname
        for name in (each.argval if isinstance(each.argval, tuple) else [each.argval])
    ]


@contextmanager
def isolated(answer: Any, stand_ins: Mapping[str, Any]) -> Iterator[Any]:
    """The answer, among the stand-ins and copies of all that it can reach. Then all is put back."""
    namespace = namespace_of(answer)
    before = dict(namespace)
    with ExitStack() as undo:
        try:
            namespace.update(stand_ins)
            yield _Copier(namespace, undo).copy(answer, "the answer")
        finally:
            for name in namespace.keys() - before.keys():
                del namespace[name]
            namespace.update(before)


class _Copier:
    """Deep-copies values, and follows the learner's functions and classes to what they hold.

    ``deepcopy`` stops at a function or a class. So their globals, defaults, closures and attributes
    are replaced by copies where they stand, until ``undo`` closes.
    """

    def __init__(self, namespace: dict[str, Any], undo: ExitStack) -> None:
        self._namespace, self._undo = namespace, undo
        kept = [namespace, *sys.modules.values()]
        self._memo: dict[int, Any] = dict(zip(map(id, kept), kept, strict=True))
        self._copied: list[Any] = self._memo.setdefault(id(self._memo), [])
        self._seen: set[int | str] = set()

    def copy(self, value: Any, name: str) -> Any:
        if isinstance(value, ModuleType):
            return value
        if isinstance(value, BuiltinMethodType) and value.__self__ is not None:
            return getattr(self.copy(value.__self__, name), value.__name__, value)
        if isinstance(value, _CACHED):
            return functools.lru_cache(**value.cache_parameters())(
                self.copy(value.__wrapped__, name)
            )
        if self._is_own(compiled_from := inspect.getattr_static(value, "py_func", None)):
            return self.copy(compiled_from, name)  # Numba would compile the copies into it.
        start = len(self._copied)
        duplicate = self._deep_copy(value, name)
        parts = [value, *self._copied[start:]]
        for item in [value, *map(type, parts), *gc.get_referents(*parts)]:
            if callable(item):
                self._enter(item)
        return duplicate

    def _deep_copy(self, value: Any, name: str, *, by_parts: bool = True) -> Any:
        known = len(self._memo)
        with suppress(Exception):
            return copy.deepcopy(value, self._memo)
        for key in list(self._memo)[known:]:  # Half-made copies must not be handed out.
            del self._memo[key]
        self._memo[id(value)] = value  # A lock or a pool of threads is shared.
        if isinstance(value, io.IOBase) and not value.closed and value.writable():
            self._memo[id(value)] = _Head() if isinstance(value, io.TextIOBase) else io.BytesIO()
        elif isinstance(value, Iterator):
            self._memo[id(value)] = _Withheld(name)
        elif by_parts and (isinstance(value, list | tuple | dict) or self._is_own(type(value))):
            for part in gc.get_referents(value):
                self._deep_copy(part, name)
            del self._memo[id(value)]
            return self._deep_copy(value, name, by_parts=False)
        return self._memo[id(value)]

    def _is_own(self, item: Any) -> bool:
        """Whether this is a function or a class of the learner's."""
        if isinstance(item, type):
            return item.__module__ == self._namespace.get("__name__")
        return isinstance(item, FunctionType) and item.__globals__ is self._namespace

    def _is_new(self, key: int | str) -> bool:
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new

    def _enter(self, item: Any) -> None:
        if not self._is_new(id(item)):
            return
        if self._is_own(item):
            (self._enter_class if isinstance(item, type) else self._enter_function)(item)
        elif wrapped := inspect.getattr_static(item, "__wrapped__", None):
            self._enter(wrapped)

    def _enter_function(self, function: FunctionType) -> None:
        names = {*names_in(function, "LOAD_GLOBAL"), *names_in(function, "LOAD_NAME")}
        if names & {"globals", "eval", "exec"}:  # These reach a variable by its name as text.
            names.update(re.findall(r"\w+", str(names_in(function, "LOAD_CONST"))))
        for name in filter(self._is_new, sorted(names & self._namespace.keys())):
            if not name.startswith("__"):
                self._namespace[name] = self.copy(self._namespace[name], name)
        for attribute in ("__defaults__", "__kwdefaults__", "__dict__"):
            self._replace(function, attribute, function.__name__)
        for name, cell in zip(
            function.__code__.co_freevars, function.__closure__ or (), strict=True
        ):
            if self._is_new(id(cell)):
                self._replace(cell, "cell_contents", name)

    def _enter_class(self, owner: type) -> None:
        before = dict(vars(owner))

        @self._undo.callback
        def remove_additions() -> None:
            for name in vars(owner).keys() - before.keys():
                delattr(owner, name)

        for name, value in before.items():
            if hasattr(type(value), "__get__"):  # A method or a property.
                for item in filter(callable, [value, *gc.get_referents(value)]):
                    self._enter(item)
            elif not name.startswith("__"):
                self._replace(owner, name, name)
        for base in owner.__bases__:
            self._enter(base)

    def _replace(self, owner: Any, attribute: str, name: str) -> None:
        with suppress(AttributeError, TypeError, ValueError):  # It is read-only, or not set.
            value = getattr(owner, attribute)
            setattr(owner, attribute, self.copy(value, name))
            self._undo.callback(setattr, owner, attribute, value)


class _Withheld:
    """Takes the place of an iterator that cannot be copied, and stops an answer that uses it."""

    def __init__(self, name: str) -> None:
        vars(self)["_name"] = name

    def _refuse(self, *_: Any) -> NoReturn:
        raise Uncopyable(vars(self)["_name"])

    __getattr__ = __setattr__ = __getitem__ = __setitem__ = _refuse
    __iter__ = __next__ = __len__ = __enter__ = __exit__ = _refuse


@contextmanager
def undisturbed() -> Iterator[None]:
    """Leave nothing behind of what an answer prints, logs, plots, displays or draws at random."""
    with ExitStack() as stack:
        for context in (_steady_randomness(), quiet(), np.printoptions()):
            stack.enter_context(context)
        stack.callback(logging.disable, logging.root.manager.disable)
        logging.disable()
        if "IPython" in sys.modules:
            from IPython.utils.capture import capture_output

            stack.enter_context(capture_output(stdout=False, stderr=False))
        if figures := _open_figures():
            sys.modules["matplotlib.pyplot"].figure()  # Or the answer would draw on one of those.
        try:
            yield
        finally:
            for number in _open_figures() - figures:
                sys.modules["matplotlib.pyplot"].close(number)


def _open_figures() -> set[int]:
    pyplot = sys.modules.get("matplotlib.pyplot")
    return set(pyplot.get_fignums()) if pyplot else set()


@contextmanager
def _steady_randomness() -> Iterator[None]:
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
