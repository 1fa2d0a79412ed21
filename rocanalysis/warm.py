"""Imports are most of a small run. A helper process does them once, and forks each step.

Snakemake still decides what runs and when. Its job merely hands its arguments over, if a helper is listening.
"""

import json
import os
import select
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

_ADDRESS = "ROCANALYSIS_HELPER"

Main = Callable[[Sequence[str]], int]
Preparations = Mapping[str, Sequence[Callable[[], object]]]
"""By step, in the order in which a run comes to them."""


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
def helper(main: Main, preparations: Preparations, *, ahead: bool) -> Iterator[None]:
    """While this lasts, `hand_over` reaches a process that prepares for each step once.

    With `ahead` it does so before it is asked, which pays if there is work to do and a core to spare.
    """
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
                _serve(listener, ended, main, preparations, ahead)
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


def start_apart(command: Sequence[str]) -> None:
    """A helper for a process that is not ours to fork. `command` calls `serve_apart`, and ends with this process."""
    import atexit
    from subprocess import DEVNULL, PIPE, Popen

    if sys.platform != "linux" or _ADDRESS in os.environ:
        return
    process = Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, text=True)
    atexit.register(process.communicate)
    if process.stdout and (address := process.stdout.readline().rstrip("\n")):
        os.environ[_ADDRESS] = address


def serve_apart(main: Main, preparations: Preparations, *, ahead: bool) -> None:
    """Print the helper's address, and keep it up until standard input closes."""
    with helper(main, preparations, ahead=ahead):
        print(os.environ.get(_ADDRESS, ""), flush=True)
        sys.stdin.read()


def _serve(listener: socket.socket, ended: int, main: Main, preparations: Preparations, ahead: bool) -> None:
    """Until the pipe `ended` closes, which it does however the run ends."""
    _let_go_of_files(but={ended, listener.fileno()})
    pending = {step: list(needs) for step, needs in preparations.items()}
    while True:
        upcoming = next(filter(None, pending.values()), None) if ahead else None
        ready, _, _ = select.select([listener.fileno(), ended], [], [], 0 if upcoming else None)
        if ended in ready:
            return
        if ready:
            # A job that is stopped while it hands over is no reason to fail the others.
            with listener.accept()[0] as connection, suppress(OSError, ValueError):
                _start_step(connection, listener, main, pending)
        elif upcoming:
            _prepare(upcoming)
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass


def _let_go_of_files(but: set[int]) -> None:
    """Above all, the lock of the run must not outlive it here."""
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 1)
        os.dup2(nowhere.fileno(), 2)
    for descriptor in {int(link.name) for link in Path("/proc/self/fd").iterdir()} - {0, 1, 2} - but:
        with suppress(OSError):
            os.close(descriptor)


def _prepare(needs: list[Callable[[], object]]) -> None:
    """If this fails, the step will meet the same error and tell of it."""
    with suppress(Exception):
        needs.pop(0)()


def _start_step(
    connection: socket.socket, listener: socket.socket, main: Main, pending: dict[str, list[Callable[[], object]]]
) -> None:
    _, outputs, _, _ = socket.recv_fds(connection, 1, 2)
    with connection.makefile("rb") as request:
        arguments, folder, environment = json.load(request)
    while needs := pending.get(arguments[0]):
        _prepare(needs)
    if os.fork():
        for output in outputs:
            os.close(output)
        return
    status = 1
    try:
        listener.close()
        for number, output in enumerate(outputs, 1):
            os.dup2(output, number)
        os.chdir(folder)
        os.environ.clear()
        os.environ.update(environment)
        threading.Thread(target=_end_with_job, args=[connection], daemon=True).start()
        status = main(arguments)
        sys.stderr.flush()
        connection.sendall(str(status).encode())
    finally:
        os._exit(status)


def _end_with_job(connection: socket.socket) -> None:
    """Snakemake can stop only the job that handed the step over. Its socket then hangs up."""
    watch = select.poll()
    watch.register(connection, select.POLLHUP)
    watch.poll()
    os._exit(1)
