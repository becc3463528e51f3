"""Making child processes use the Python environment that holds this package."""

import os
import sys
import sysconfig
from pathlib import Path


def use_this_environment() -> None:
    """Put this environment's programs and kernel first, whether or not it is activated.

    nbgrader runs ``alembic`` from PATH, and Jupyter takes the first kernel called ``python3``,
    which may otherwise be one that the user once installed for another Python.
    """
    _put_first("PATH", sysconfig.get_path("scripts"))
    _put_first("JUPYTER_PATH", str(Path(sys.prefix, "share", "jupyter")))


def _put_first(variable: str, folder: str) -> None:
    entries = os.environ.get(variable, "").split(os.pathsep)
    others = [entry for entry in entries if entry and entry != folder]
    os.environ[variable] = os.pathsep.join([folder, *others])
