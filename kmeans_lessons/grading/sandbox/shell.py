"""Run a learner's statements in one namespace, and each part of a test in another."""

import __future__

import ast
import builtins
import copy
import inspect
import linecache
import random
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from types import CodeType, ModuleType
from typing import Any
from unittest.mock import MagicMock

import numpy as np

Reply = dict[str, Any]
Uses = Sequence[Sequence[str]]

_BUILT_INS = dict(vars(builtins))
_LONGEST_MESSAGE = 4_000
_ANSWER_FILE = "<ipython-input-{}>"
_TEST_FILE = "<test>"
# What IPython adds to a namespace. Magics and hooks are accepted, and do nothing.
_NOTEBOOK_NAMES = {"__name__": "__main__", "display": print, "get_ipython": MagicMock}


class Shell:
    """One submission's variables, and the state in which each test is to find them."""

    def __init__(self, main: ModuleType) -> None:
        self.names = vars(main)
        self.names.update(_NOTEBOOK_NAMES)
        self._flags = 0
        self._count = 0
        self._tools = dict(_BUILT_INS)
        self._lesson_modules: set[str] = set()
        self._handed: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {}
        random.seed(0)
        np.random.seed(0)  # noqa: NPY002

    def step(self, code: str, binds: Sequence[str], uses: Uses, is_trusted: bool) -> Reply:
        """Run one statement. It is trusted if it is the lesson's own."""
        self._count += 1
        file = _ANSWER_FILE.format(self._count)
        linecache.cache[file] = (len(code), None, f"{code}\n".splitlines(keepends=True), file)
        try:
            compiled = compile(code, file, "exec", self._flags)
            self._flags = compiled.co_flags & __future__.annotations.compiler_flag
            with self._tools_restored(uses):
                exec(compiled, self.names)
        except BaseException as error:
            return _failure(error)
        for name in binds:
            value = self.names.get(name)
            is_tool = callable(value) or isinstance(value, ModuleType)
            if is_tool and (is_trusted or name not in self._lesson_modules):
                self._tools[name] = value
            if is_trusted and isinstance(value, ModuleType):
                self._lesson_modules.add(name)
        return {"result": "passed"}

    def hand_over(self, test: str, takes: Sequence[str], uses: Uses) -> Reply:
        """Keep the answers as they are now, whatever later statements do to them."""
        with self._tools_restored(uses):
            answers = {name: self.names[name] for name in takes if name in self.names}
            self._handed[test] = (dict(self.names), _copied(answers))
        return {"result": "passed"}

    def test(self, test: str, takes: Sequence[str], setup: Sequence[str], code: str) -> Reply:
        """Run part of a test where the learner's names, but for the answers, cannot reach it."""
        names, answers = self._handed[test]
        self.names.clear()
        self.names.update(names)
        space = {**_NOTEBOOK_NAMES, "__builtins__": dict(_BUILT_INS)}
        try:
            body, last = _compile_test(code)
        except SyntaxError as error:
            return {**_failure(error), "result": "error"}
        try:
            space.update(_copied(answers))
            for statement in setup:
                exec(compile(statement, _TEST_FILE, "exec"), space)
        except BaseException as error:
            is_answer = bool(_answer_frames(error)) or getattr(error, "name", None) in takes
            return _failure(error) if is_answer else {**_failure(error), "result": "error"}
        try:
            linecache.cache[_TEST_FILE] = (len(code), None, code.splitlines(True), _TEST_FILE)
            exec(body, space)
            return {"result": "passed", "value": _as_points(eval(last, space))}
        except BaseException as error:
            if _is_fault_of_test(error, takes):
                return {**_failure(error), "result": "error"}
            return _failure(error)

    @contextmanager
    def _tools_restored(self, uses: Uses) -> Iterator[None]:
        """Undo, for a moment, a rebinding such as ``sum = 0`` where code calls ``sum``."""
        hidden = {}
        for name in {name for name, _ in uses} & self.names.keys() & self._tools.keys():
            value, tool = self.names[name], self._tools[name]
            wanted = [attribute for each, attribute in uses if each == name]
            is_unfit = name in self._lesson_modules or not _has(value, wanted)
            if value is not tool and is_unfit and _has(tool, wanted):
                hidden[name], self.names[name] = value, tool
        try:
            yield
        finally:
            for name, value in hidden.items():
                if self.names.get(name) is self._tools[name]:
                    self.names[name] = value


def _has(value: Any, attributes: list[str]) -> bool:
    try:
        return all(hasattr(value, attribute) for attribute in attributes)
    except Exception:
        return False


def _copied(answers: dict[str, Any]) -> dict[str, Any]:
    """Copies of the data. Functions stay themselves, and so does whatever cannot be copied."""
    memo: dict[int, Any] = {}
    copies = dict(answers)
    for name, value in answers.items():
        if not (callable(value) or inspect.ismodule(value)):
            with suppress(Exception):
                copies[name] = copy.deepcopy(value, memo)
    return copies


def _compile_test(code: str) -> tuple[CodeType, CodeType]:
    """The test's statements, and its final expression, which nbgrader reads as partial credit."""
    tree = ast.parse(code, _TEST_FILE)
    last: ast.expr = ast.Constant(None)
    if (
        tree.body
        and isinstance(final := tree.body[-1], ast.Expr)
        and not code.rstrip().endswith(";")
    ):
        last = final.value
        tree.body.pop()
    expression = ast.fix_missing_locations(ast.Expression(last))
    return compile(tree, _TEST_FILE, "exec"), compile(expression, _TEST_FILE, "eval")


def _as_points(value: Any) -> float | None:
    return float(value) if type(value) in (int, float) else None


def _answer_frames(error: BaseException) -> list[traceback.FrameSummary]:
    frames = traceback.extract_tb(error.__traceback__)
    return [frame for frame in frames if frame.filename.startswith(_ANSWER_FILE[:-3])]


def _is_fault_of_test(error: BaseException, takes: Sequence[str]) -> bool:
    """Whether the test itself is broken: a name or module it lacks, or a crash in the checker."""
    if isinstance(error, AssertionError | NotImplementedError | MemoryError) or _answer_frames(
        error
    ):
        return False
    if isinstance(error, NameError):
        return error.name not in takes
    frames = traceback.walk_tb(error.__traceback__)
    modules = [str(frame.f_globals.get("__name__")) for frame, _ in frames]
    in_checker = any(module.startswith("kmeans_lessons.checks") for module in modules)
    return in_checker or isinstance(error, ImportError | OSError)


def _failure(error: BaseException) -> Reply:
    kind = next(each for each in type(error).__mro__ if each.__module__ == "builtins")
    reply = {"result": "failed", "exception": kind.__name__, "message": kind.__name__}
    with suppress(Exception):
        if isinstance(error, AssertionError) and hasattr(error, "mistake"):
            summary = str(getattr(error, "summary", ""))[:_LONGEST_MESSAGE]
            reply.update(
                mistake=str(error.mistake or "")[:100], summary=summary, message=str(error)
            )
        else:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [f"    {f.line}\n" for f in frames if f.filename.startswith("<") and f.line]
            last = traceback.format_exception_only(error)
            reply["message"] = "".join(
                lines[-3:] + [x for x in last if '  File "' not in x]
            ).rstrip()
    reply["message"] = reply["message"][:_LONGEST_MESSAGE]
    return reply
