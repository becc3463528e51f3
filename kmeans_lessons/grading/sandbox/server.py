"""The warm process from which workers are forked (Linux).

It is started afresh with a bare environment, and is told only folders and import statements. Work
and tests go straight from the grader to a worker, so no worker inherits anything of another's.
"""

import gc
import json
import os
import shutil
import signal
import socket
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from kmeans_lessons.grading.sandbox import confine
from kmeans_lessons.grading.sandbox.outcomes import Limits
from kmeans_lessons.grading.sandbox.seal import Seal
from kmeans_lessons.grading.sandbox.shell import Shell
from kmeans_lessons.grading.sandbox.worker import Worker, move_into, preload, warm_up

_LONGEST_REQUEST = 2**16


class Server:
    """Loads libraries, forks workers and collects them, as the grader asks."""

    def __init__(self, limits: Limits, is_confined: bool) -> None:
        self._limits = limits
        self._is_confined = is_confined
        self._children: set[int] = set()
        gc.disable()  # Loading libraries makes many objects and little garbage. Workers collect.
        warm_up()
        self._shell = Shell()
        if is_confined:
            with suppress(Exception):  # A worker will meet the same fault, and report it.
                confine.prepare()
        self._preload("")

    def serve(self, control: socket.socket) -> None:
        """Serve until the grader closes the socket or dies. Then end every worker."""
        try:
            while (received := socket.recv_fds(control, _LONGEST_REQUEST, 2))[0]:
                match json.loads(received[0]):
                    case ["preload", imports]:
                        answer = self._preload(imports)
                    case ["fork", scratch]:
                        answer = self._fork(Path(scratch), *received[1])
                    case ["collect", pid]:
                        answer = self._collect(pid)
                control.send(str(answer).encode())
        finally:
            for pid in list(self._children):
                self._collect(pid)

    def _preload(self, imports: str) -> int:
        preload(imports)
        self._seal = Seal()
        gc.freeze()  # Or a worker's first collection would copy every page that holds an object.
        return 0

    def _fork(self, scratch: Path, requests: int, replies: int) -> int:
        parent = os.getpid()
        pid = os.fork()
        if pid == 0:
            try:
                self._become_worker(parent, scratch, requests, replies)
            finally:
                os._exit(1)
        os.close(requests)
        os.close(replies)
        self._children.add(pid)
        return pid

    def _become_worker(self, parent: int, scratch: Path, requests: int, replies: int) -> NoReturn:
        gc.enable()
        os.setsid()
        confine.die_with(parent)
        move_into(scratch)  # This also replaces the control socket, which is standard input.
        os.set_inheritable(requests, False)
        os.set_inheritable(replies, False)
        worker = Worker(requests, replies, self._limits)
        if self._is_confined:
            try:
                confine.confine(scratch, self._limits)
            except Exception as error:
                worker.stop({"result": "unconfined", "message": str(error)})
        worker.serve(self._shell, self._seal)

    def _collect(self, pid: int) -> int:
        """End a worker and its group, and return its exit code."""
        for kill in (os.kill, os.killpg):
            with suppress(ProcessLookupError):
                kill(pid, signal.SIGKILL)
        self._children.discard(pid)
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def main(settings: dict[str, Any]) -> NoReturn:
    """Serve on standard input, then delete the scratch folders, which a killed grader cannot."""
    with suppress(ConnectionError):
        Server(Limits(**settings["limits"]), settings["is_confined"]).serve(socket.socket(fileno=0))
    shutil.rmtree(settings["folder"], ignore_errors=True)
    os._exit(0)
