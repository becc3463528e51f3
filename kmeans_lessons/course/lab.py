"""Opening JupyterLab on a work folder."""

import signal
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote

from .environment import use_this_environment
from .lessons import choose_lessons

# Makes the glossary and the other pages open rendered, and turns off Jupyter's news prompt.
_SETTINGS = Path(__file__).with_name("lab_settings")
_WARM_UP = "from kmeans_lessons.clustering import warm_up; warm_up()"


def lab_command(folder: Path) -> list[str]:
    """The command that serves a folder in JupyterLab with the course's settings."""
    return [
        sys.executable,
        "-P",  # A learner's own random.py in the folder must not stand in for Python's.
        "-m",
        "jupyterlab",
        "--allow-root",  # In a container, root is often the only user.
        f"--ServerApp.root_dir={folder.resolve()}",
        f"--LabApp.app_settings_dir={_SETTINGS}",
    ]


def open_lab(folder: Path) -> int:
    """Run JupyterLab at the first lesson until it is shut down, and return its exit status.

    Meanwhile another process compiles the clustering code, so the first cells need not wait.
    """
    first = choose_lessons(folder)[0].path.relative_to(folder)
    command = [*lab_command(folder), f"--LabApp.default_url=/lab/tree/{quote(first.as_posix())}"]
    use_this_environment()
    warm_up = subprocess.Popen([sys.executable, "-P", "-c", _WARM_UP], stderr=subprocess.DEVNULL)
    try:
        return _wait_for(subprocess.Popen(command, cwd=folder))
    finally:
        warm_up.terminate()
        warm_up.wait()


def _wait_for(lab: subprocess.Popen[bytes]) -> int:
    """Leave Ctrl-C to JupyterLab, which asks before it stops, and pass on a request to end."""
    on_interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)
    on_terminate = signal.signal(signal.SIGTERM, lambda *_: lab.terminate())
    try:
        return lab.wait()
    finally:
        signal.signal(signal.SIGINT, on_interrupt)
        signal.signal(signal.SIGTERM, on_terminate)
