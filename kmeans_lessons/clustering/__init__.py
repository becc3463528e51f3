"""K-means and its measures, from scratch. Arrays in, arrays out.

Start reading at ``lloyd.py``. Names load on first use; ``__init__.pyi`` lists them.
"""

import sys
from types import ModuleType

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


class _Package(ModuleType):
    """Keeps ``lloyd`` the function, where importing ``lloyd.py`` would make it the module."""

    def __setattr__(self, name: str, value: object) -> None:
        if name in __all__ and isinstance(value, ModuleType):
            value = getattr(value, name)
        super().__setattr__(name, value)


sys.modules[__name__].__class__ = _Package
