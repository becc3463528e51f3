"""Notice when a learner's code changes the checker, or anything that a test leans on."""

import builtins
import sys
from collections.abc import Iterator, Mapping
from operator import attrgetter, is_
from types import FunctionType
from typing import Any

# This module's own copy, so that patching the built-ins cannot blind it.
globals()["__builtins__"] = dict(vars(builtins))

_LIBRARIES = """
    builtins contextlib copy json math operator kmeans_lessons
    numpy numpy.linalg numpy._core.numeric numpy._core.fromnumeric numpy._core._methods
"""
_TEST_CODE = ("kmeans_lessons.checks", "kmeans_lessons.grading.sandbox", "numpy.testing")
_BUILT_INS = dict(vars(builtins))
_code_of = attrgetter("__code__")


class Seal:
    """A record of those modules, and of the test code's functions, classes and exercises."""

    def __init__(self) -> None:
        self._modules = {
            name: module
            for name, module in sys.modules.items()
            if name in _LIBRARIES.split() or name.startswith(_TEST_CODE)
        }
        spaces: list[Mapping[str, Any]] = [vars(module) for module in self._modules.values()]
        owned = list({id(each): each for each in self._owned()}.values())
        self._functions = [each for each in owned if isinstance(each, FunctionType)]
        self._code = list(map(_code_of, self._functions))
        spaces += [vars(each) for each in owned if not isinstance(each, FunctionType)]
        self._spaces = [(space, dict(space)) for space in spaces]

    def _owned(self) -> Iterator[Any]:
        for name, module in self._modules.items():
            for value in vars(module).values() if name.startswith(_TEST_CODE) else ():
                for each in value if isinstance(value, list | tuple) else [value]:
                    home = getattr(each, "__module__", None)
                    if (
                        isinstance(home, str)
                        and home.startswith(_TEST_CODE)
                        and hasattr(each, "__dict__")
                    ):
                        yield each

    def is_intact(self) -> bool:
        """Whether all is as recorded. Modules may gain names, as lazy loading makes them do."""
        if sys.gettrace() or sys.getprofile():
            return False
        if not all(map(is_, map(sys.modules.get, self._modules), self._modules.values())):
            return False
        for space, record in self._spaces:
            if not all(map(is_, map(space.get, record), record.values())):
                return False
            added = space.keys() - record.keys() if len(space) != len(record) else set()
            if any(space[name] is not _BUILT_INS[name] for name in added & _BUILT_INS.keys()):
                return False
        return all(map(is_, map(_code_of, self._functions), self._code))
