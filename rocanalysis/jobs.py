"""What surrounds every step: its order, its progress, its output folder and its error record."""

import atexit
import errno
import gc
import json
import os
import pickle
import sys
import time
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from rocanalysis.errors import InputError
from rocanalysis.files import whole_folder
from rocanalysis.workspace import ORDER, Failure, Workspace

QUIET = "ROCANALYSIS_QUIET"
"""The environment variable that silences progress."""

SUMMARY = ".summary.json"
"""The title and headlines of a report. Like every name with a leading dot, it is not published."""
NOTICE = ".notice"
"""Stands in for a form of the report that cannot be made until something is installed."""

_HANDED_ON = ".value.pickle"
_SECONDS_BETWEEN_PROGRESS = 2


class DataRefusedError(InputError):
    """Its message may quote any cell, a subject's name too, so it is told to the user but not published."""


class Job:
    """One run of one rule."""

    def __init__(self, log: Path, output: Path, inputs: Sequence[Path]) -> None:
        self.home = log.parent.resolve()
        """The stage's folder, `<out>/.work/<name>/<digest>`. Paths in the order are relative to it."""
        self.name = self.home.parent.name
        self.workspace = Workspace(log.parents[3])
        self.output = output
        self.inputs = list(inputs)
        self.order: dict[str, Any] = json.loads((self.home / ORDER).read_bytes())
        self._last_progress = -float(_SECONDS_BETWEEN_PROGRESS)

    @property
    def base_dir(self) -> Path:
        """The folder that the config's paths are relative to."""
        return (self.home / str(self.order["base_dir"])).resolve()

    def progress(self, message: str) -> None:
        """Say what is going on, unless something was said a moment ago."""
        now = time.monotonic()
        if now - self._last_progress >= _SECONDS_BETWEEN_PROGRESS and not os.environ.get(QUIET):
            self._last_progress = now
            # A reader that has gone, as after `| head`, is no reason to fail.
            with suppress(OSError):
                os.write(1, f"{self.name}: {message}\n".encode(errors="replace"))

    @contextmanager
    def output_folder(self) -> Iterator[Path]:
        """A folder to fill. It becomes the output only if the user's files are still those of the digest."""
        with whole_folder(self.output) as folder:
            try:
                yield folder
            except Exception:
                self._check_files()
                raise
            self._check_files()

    def _check_files(self) -> None:
        if not self.order["files"]:
            return
        from rocanalysis.digest import content_digest

        for name, planned in self.order["files"].items():
            if content_digest(self.base_dir / name) != planned:
                raise InputError(
                    f"{Path(name).name} changed during the run. Run again once it is complete. Whatever "
                    "refreshes it should write under another name and then rename."
                )


def save(folder: Path, value: object) -> None:
    """Hand a value on to later steps. The digests see to it that they run the same code."""
    with (folder / _HANDED_ON).open("wb") as file:
        pickle.dump(value, file, pickle.HIGHEST_PROTOCOL)


def load(folder: Path) -> Any:
    """The value that a step saved in its output folder."""
    with (folder / _HANDED_ON).open("rb") as file:
        return pickle.load(file)


def failure_of(error: Exception) -> Failure:
    """What to tell the user about an exception."""
    if isinstance(error, DataRefusedError):
        return Failure(2, "The data was refused. `rocanalysis check` says why.", log="message")
    if isinstance(error, InputError):
        return Failure(2, str(error))
    cause: BaseException | None = error
    while cause is not None:
        if isinstance(cause, OSError) and cause.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            return Failure(1, f"A file could not be written: {cause.strerror}. Free some space and run again.")
        cause = cause.__cause__ or cause.__context__
    if isinstance(error, PermissionError):
        return Failure(2, f"{Path(str(error.filename)).name}: {error.strerror}.")
    if isinstance(error, MemoryError):
        return Failure(1, "There was not enough memory.")
    return Failure(1, f"An internal failure ({type(error).__name__}). Please report it.", log="traceback")


def tune_process() -> None:
    """Call before NumPy is imported. Most of what such a process makes is modules, which are never garbage."""
    # Sums that BLAS splits among threads round differently with their number, and threads make forking unsafe.
    os.environ.update(dict.fromkeys(("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"))
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)


def main(arguments: Sequence[str]) -> int:
    """Run `module:function LOG OUTPUT [INPUT ...]`, and give the exit status."""
    step, log, output, *inputs = arguments
    job = Job(Path(log), Path(output), [Path(path) for path in inputs])
    try:
        resolve_name(step)(job)
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        failure = failure_of(error)
        details = {"traceback": traceback.format_exc(), "message": str(error)}
        print(details.get(failure.log, failure.message), file=sys.stderr)
        if failure.log:
            failure = Failure(failure.status, failure.message, "/".join(Path(log).parts[-4:]))
        job.workspace.record_failure(job.name, failure)
        return failure.status
    return 0
