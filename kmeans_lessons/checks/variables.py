"""Where an answer gets its data: the parameters it never reads, and the notebook's that it does."""

from __future__ import annotations

import inspect
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from .isolation import names_in


@dataclass(frozen=True)
class Variables:
    """What the compiled code of an answer, and of the learner's helpers, is seen to read."""

    from_notebook: Mapping[str, Any] = field(default_factory=dict)
    unused: Sequence[str] = ()

    @property
    def replace_inputs(self) -> bool:
        """Whether a notebook's variable is more than a constant, or a parameter goes unread."""
        is_data = not all(map(np.isscalar, self.from_notebook.values()))
        return is_data or bool(self.from_notebook and self.unused)


def variables_of(answer: Any, stand_ins: Collection[str]) -> Variables:
    """Read an answer's code. The functions that stand-ins replace are not followed."""
    function = inspect.unwrap(answer) if callable(answer) else None
    if not isinstance(function, FunctionType):
        return Variables()
    namespace, found = function.__globals__, {}
    seen, waiting = set(stand_ins), [function]
    while waiting:
        for name in names_in(waiting.pop(), "LOAD_GLOBAL"):
            if name in namespace and name not in seen:
                seen.add(name)
                value = namespace[name]
                if isinstance(value, FunctionType) and value.__globals__ is namespace:
                    waiting.append(value)
                elif not (callable(value) or isinstance(value, ModuleType)):
                    found[name] = value
    code = function.__code__
    read = {*names_in(function, "LOAD_FAST"), *code.co_cellvars}
    required = code.co_varnames[: code.co_argcount - len(function.__defaults__ or ())]
    return Variables(found, [name for name in required if name not in read])
