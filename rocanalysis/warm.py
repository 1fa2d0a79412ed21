"""Imports are most of a small run. A helper process does them once, while Snakemake starts, and forks each step.

Snakemake still decides what runs and when. Its job merely hands its arguments over, if a helper is listening.
"""

import json
import os
import select
import signal
import socket
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

_ADDRESS = "ROCANALYSIS_HELPER"

Main = Callable[[Sequence[str]], int]


def hand_over(arguments: Sequence[str]) -> int | None:
    """Have the helper run a step with this process's folder, environment and output. None if there is no helper."""
    if _ADDRESS not in os.environ:
        return None
    with socket.socket(socket.AF_UNIX) as connection:
        try:
            connection.connect(os.environ[_ADDRESS])
        except OSError:
            return None
        socket.send_fds(connection, [b"."], [1, 2])
        connection.sendall(json.dumps([list(arguments), str(Path.cwd()), dict(os.environ)]).encode())
        connection.shutdown(socket.SHUT_WR)
        return int(connection.recv(8) or 1)


@contextmanager
def helper(main: Main, preparations: Sequence[Callable[[], object]]) -> Iterator[None]:
    """While this lasts, `hand_over` reaches a process that has made `preparations`, or is making them."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(prefix="rocanalysis-") as private, socket.socket(socket.AF_UNIX) as listener:
        address = Path(private) / "steps"
        try:
            listener.bind(str(address))
        except OSError:
            yield
            return
        listener.listen(socket.SOMAXCONN)
        ended, alive = os.pipe()
        if not (process := os.fork()):
            try:
                _serve(listener, ended, main, list(preparations))
            finally:
                with suppress(OSError):
                    address.unlink()
                    address.parent.rmdir()
                os._exit(0)
        listener.close()
        os.environ[_ADDRESS] = str(address)
        try:
            yield
        finally:
            del os.environ[_ADDRESS]
            os.kill(process, signal.SIGKILL)
            os.waitpid(process, 0)
            os.close(ended)
            os.close(alive)


def _serve(listener: socket.socket, ended: int, main: Main, preparations: list[Callable[[], object]]) -> None:
    """Until the pipe `ended` closes, which it does however the run ends."""
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 1)
        os.dup2(nowhere.fileno(), 2)
    # Above all, the lock of the run must not outlive it here.
    for descriptor in {int(link.name) for link in Path("/proc/self/fd").iterdir()} - {
        0,
        1,
        2,
        ended,
        listener.fileno(),
    }:
        with suppress(OSError):
            os.close(descriptor)
    # A process with threads is not safe to fork.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    while True:
        ready, _, _ = select.select([listener.fileno(), ended], [], [], 0 if preparations else 0.02)
        if ended in ready:
            return
        if ready:
            connection, _ = listener.accept()
            with connection:
                if not os.fork():
                    listener.close()
                    _run_step(connection, main)
        elif preparations:
            # The step that needs it will meet the same error, and tell of it.
            with suppress(Exception):
                preparations.pop(0)()
        with suppress(ChildProcessError):
            os.waitpid(-1, os.WNOHANG)


def _run_step(connection: socket.socket, main: Main) -> None:
    status = 1
    try:
        _, (output, errors), _, _ = socket.recv_fds(connection, 1, 2)
        os.dup2(output, 1)
        os.dup2(errors, 2)
        arguments, folder, environment = json.loads(connection.makefile("rb").read())
        os.chdir(folder)
        os.environ.clear()
        os.environ.update(environment)
        status = main(arguments)
        sys.stderr.flush()
        connection.sendall(str(status).encode())
    finally:
        os._exit(status)
