"""Two ways to start a worker: forked from a warm server, or from nothing where that cannot be."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO, Any

import psutil

from kmeans_lessons import bundled
from kmeans_lessons.grading.sandbox.outcomes import Limits

# What Python and its libraries need to start and to find their caches. Nothing else is passed on.
_PASSED_ON = """
    HOME USERPROFILE APPDATA LOCALAPPDATA SYSTEMROOT XDG_CACHE_HOME NUMBA_CACHE_DIR MPLCONFIGDIR
    LD_LIBRARY_PATH PYTHONHOME PYTHONPYCACHEPREFIX PYTHONUSERBASE PYTHONNOUSERSITE
"""
_ONE_THREAD = (
    "OMP_NUM_THREADS OPENBLAS_NUM_THREADS MKL_NUM_THREADS NUMBA_NUM_THREADS MALLOC_ARENA_MAX"
)
_SETTINGS = {
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",
    "MPLBACKEND": "agg",
    "JOBLIB_MULTIPROCESSING": "0",
    **dict.fromkeys(_ONE_THREAD.split(), "1"),
}


# Use this very copy of the package, but let no other file beside it shadow a library.
_START = """
import json, sys
sys.path.insert(0, sys.argv[1])
import kmeans_lessons
del sys.path[0]
from {module} import main
main(json.loads(sys.argv[2]))
"""


@dataclass(eq=False)
class Process:
    """A running worker. ``collect`` ends it and returns its exit code."""

    pid: int
    requests: IO[bytes]
    replies: IO[bytes]
    scratch: Path
    collect: Callable[[], int]
    is_ready: bool = False


class Launcher(ABC):
    """Starts and ends workers, each in a scratch folder of its own. Threads may share it."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self._folder = tempfile.TemporaryDirectory(
            prefix="kmeans-lessons-", ignore_cleanup_errors=True
        )
        self.folder = Path(self._folder.name)
        self._lock = threading.RLock()

    @abstractmethod
    def start(self) -> Process:
        """A worker that has run nothing of any other learner's."""

    @abstractmethod
    def preload(self, imports: str) -> None:
        """Have every later worker start with these import statements already run."""

    def release(self, process: Process) -> None:
        """Take back a worker that is still sound."""
        self.end(process)

    def end(self, process: Process) -> int:
        """Kill a worker, delete its files and return its exit code."""
        try:
            return process.collect()
        finally:
            for pipe in (process.requests, process.replies):
                with suppress(OSError):
                    pipe.close()
            with suppress(RecursionError):
                shutil.rmtree(process.scratch, ignore_errors=True)

    def close(self) -> None:
        """End every worker."""
        with suppress(RecursionError):
            self._folder.cleanup()

    def _scratch(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.folder))

    def _python(
        self, module: str, settings: dict[str, Any], **streams: Any
    ) -> subprocess.Popen[bytes]:
        argument = json.dumps({**settings, "limits": asdict(self.limits)})
        start = _START.format(module=f"{__package__}.{module}")
        return subprocess.Popen(
            [sys.executable, "-P", "-Wignore", "-c", start, str(bundled.PACKAGE.parent), argument],
            env={**_environment(), "IPYTHONDIR": str(self.folder)},
            cwd=self.folder,
            start_new_session=True,
            **streams,
        )


class ForkLauncher(Launcher):
    """Forks each worker from a server that starts loading libraries at once."""

    def __init__(self, limits: Limits, is_confined: bool) -> None:
        super().__init__(limits)
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        settings = {"is_confined": is_confined, "folder": self._folder.name}
        with theirs:
            self._server = self._python("server", settings, stdin=theirs, stdout=subprocess.DEVNULL)

    def start(self) -> Process:
        scratch = self._scratch()
        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        pipes = os.fdopen(requests, "wb"), os.fdopen(replies, "rb")
        try:
            pid = self._ask("fork", str(scratch), their_requests, their_replies)
        finally:
            os.close(their_requests)
            os.close(their_replies)
        return Process(pid, *pipes, scratch, lambda: self._ask("collect", pid))

    def preload(self, imports: str) -> None:
        self._ask("preload", imports)

    def close(self) -> None:
        self._control.shutdown(socket.SHUT_RDWR)
        self._server.kill()  # The kernel then kills its workers.
        self._server.wait()
        self._control.close()
        super().close()

    def _ask(self, action: str, argument: str | int, *descriptors: int) -> int:
        with self._lock:
            socket.send_fds(self._control, [json.dumps([action, argument]).encode()], descriptors)
            if answer := self._control.recv(64):
                return int(answer)
        raise ConnectionError("the process that starts workers has stopped")


class SpawnLauncher(Launcher):
    """Starts a new Python for each worker. With ``reuse``, sound ones serve again."""

    def __init__(self, limits: Limits, reuse: bool) -> None:
        super().__init__(limits)
        self._reuse = reuse
        self._imports = ""
        self._idle: list[Process] = []
        self._running: set[subprocess.Popen[bytes]] = set()

    def start(self) -> Process:
        with self._lock:
            if self._idle:
                return self._idle.pop()
            scratch = self._scratch()
            settings = {"grader": os.getpid(), "imports": self._imports, "scratch": str(scratch)}
            child = self._python("worker", settings, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            self._running.add(child)
        assert child.stdin and child.stdout
        return Process(child.pid, child.stdin, child.stdout, scratch, lambda: self._collect(child))

    def preload(self, imports: str) -> None:
        self._imports += f"{imports}\n"

    def release(self, process: Process) -> None:
        if self._reuse:
            self._idle.append(process)
        else:
            self.end(process)

    def close(self) -> None:
        with self._lock:
            while self._idle:
                self.end(self._idle.pop())
            for child in list(self._running):
                self._collect(child)
            super().close()

    def _collect(self, child: subprocess.Popen[bytes]) -> int:
        if child.poll() is None:
            kill_family(child.pid)
        self._running.discard(child)
        return child.wait()


def kill_family(pid: int) -> None:
    """Kill a process and all that it started."""
    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        for process in [*parent.children(recursive=True), parent]:
            with suppress(psutil.Error):
                process.kill()


def _environment() -> dict[str, str]:
    names = _PASSED_ON.split() + ([] if os.name == "posix" else ["PATH"])
    kept = {name: os.environ[name] for name in names if name in os.environ}
    paths = [
        str(Path(p).resolve()) for p in os.environ.get("PYTHONPATH", "").split(os.pathsep) if p
    ]
    return {"PATH": os.defpath, **kept, **_SETTINGS, "PYTHONPATH": os.pathsep.join(paths)}
