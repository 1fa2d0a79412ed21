"""Running the Snakefile in this process, and finding out what became of each study."""

import argparse
import io
import os
import shutil
import signal
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, redirect_stderr, suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from rocanalysis import jobs
from rocanalysis.archive.index import update_index
from rocanalysis.archive.status import Status, statuses
from rocanalysis.digest import code_digest
from rocanalysis.errors import InputError
from rocanalysis.files import write_json
from rocanalysis.jobs import QUIET, failure_of
from rocanalysis.plan import hold_run_lock
from rocanalysis.resources import BUNDLED
from rocanalysis.steps import preparations
from rocanalysis.warm import helper
from rocanalysis.workspace import STAMP, Failure, Workspace

_LOG = ".work/.snakemake.log"
_DISK_FULL = "The disk is full. Free some space and run again."
_PROFILES = BUNDLED / "profiles"


@dataclass(frozen=True)
class Outcome:
    out: Path
    studies: dict[str, Status]
    """Those of this run."""
    failures: dict[str, Failure]
    """By study; under '' for the run as a whole."""
    unchanged: set[str]


def run_workflow(
    keys: Mapping[str, Any], out: Path, formats: Sequence[str], options: argparse.Namespace, work_expected: bool = True
) -> Outcome:
    """`keys` is the config. Snakemake works inside `<out>/.work`, so no path of the user's reaches a shell."""
    workspace = Workspace(out.absolute())
    try:
        workspace.work.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{out} cannot be the output folder: {error.strerror}.") from None
    hold_run_lock(workspace.work.resolve())
    # Under the lock, all that Snakemake remembers of other runs is of no use.
    shutil.rmtree(workspace.work / ".snakemake", ignore_errors=True)
    config = workspace.work / ".config.json"
    write_json(config, {**keys, "out": ".."})
    workspace.plan_file.unlink(missing_ok=True)
    (workspace.out / _LOG).unlink(missing_ok=True)
    before = {stamp: stamp.stat().st_mtime_ns for stamp in workspace.out.glob(f"*/{STAMP}*")}
    _find_cache_folder(workspace)
    if options.quiet:
        os.environ[QUIET] = "1"

    log, succeeded = io.StringIO(), False
    try:
        silenced = nullcontext() if options.verbose else redirect_stderr(log)
        with _helper(options, formats, work_expected), silenced, _interruptible():
            succeeded = _snakemake(workspace, config, options)
    finally:
        config.unlink()
        # Its logs hold absolute paths and the steps' messages. Those of a cluster are needed after a failure.
        if succeeded or not _is_remote(options):
            shutil.rmtree(workspace.work / ".snakemake", ignore_errors=True)
    if not workspace.plan_file.exists():
        # A dry run, a drawing of the rules, or options that Snakemake refused.
        failure = Failure(2 if options.snakemake else 1, _last_lines(log.getvalue()))
        return Outcome(out, {}, {} if succeeded else {"": failure}, set())
    stamps = {name: workspace.stamp(name, digest) for name, digest in workspace.planned().items()}
    failures = _failures(workspace, stamps, log.getvalue()) if not succeeded else {}
    try:
        update_index(workspace, failures)
    except (InputError, OSError) as error:
        failures[""] = failure_of(error)
    found = statuses(workspace, failures).studies
    done = {name: stamp.stat().st_mtime_ns for name, stamp in stamps.items() if stamp.exists()}
    unchanged = {name for name, time in done.items() if before.get(stamps[name]) == time}
    studies = {name: found[name] for name in stamps if name in found and (name in done or name in failures)}
    return Outcome(out, studies, {name: _in_full(workspace, one) for name, one in failures.items()}, unchanged)


def _in_full(workspace: Workspace, failure: Failure) -> Failure:
    """A message that may quote the data is told once, and then leaves the output folder."""
    log = workspace.out / failure.log
    if failure.status != 2 or not failure.log:
        return failure
    with suppress(OSError):
        failure = Failure(2, log.read_text(errors="replace").strip() or failure.message)
        log.unlink()
    return failure


def _find_cache_folder(workspace: Workspace) -> None:
    """Snakemake does not start without one, and a scheduled job's account often has no home."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111 (never raises)
    if not os.access(cache if os.access(cache, os.F_OK) else cache.parent, os.W_OK):
        os.environ["XDG_CACHE_HOME"] = str(workspace.work / ".cache")
        os.environ.setdefault("MPLCONFIGDIR", str(workspace.work / ".cache" / "matplotlib"))


def _is_remote(options: argparse.Namespace) -> bool:
    chosen = any(option.startswith(("--profile", "--executor", "-e")) for option in options.snakemake)
    return chosen or "SNAKEMAKE_PROFILE" in os.environ


def _helper(options: argparse.Namespace, formats: Sequence[str], work_expected: bool) -> AbstractContextManager[None]:
    """Only where forking is safe."""
    if sys.platform != "linux" or _is_remote(options):
        return nullcontext()
    # Read before the helper imports anything, so that no digest vouches for newer code than a step has.
    code_digest(())
    spare_core = options.cores != "1" and len(os.sched_getaffinity(0)) > 1
    return helper(jobs.main, preparations(formats), ahead=work_expected and spare_core)


def _snakemake(workspace: Workspace, config: Path, options: argparse.Namespace) -> bool:
    from snakemake.cli import main

    extra = list(options.snakemake)
    for place, (option, value) in enumerate(pairwise(options.snakemake), 1):
        if option == "--profile" and value == "slurm" and not Path(value).exists():
            extra[place] = str(_PROFILES / value)
    arguments = [
        *("--snakefile", BUNDLED / "Snakefile", "--configfile", config, "--directory", workspace.work),
        *("--workflow-profile", _PROFILES / "default"),
        *(() if _is_remote(options) and options.cores == "all" else ("--cores", options.cores)),
        "--nocolor",
        *extra,
    ]
    try:
        main([str(argument) for argument in arguments])
    except SystemExit as end:
        return not end.code
    return True


@contextmanager
def _interruptible() -> Iterator[None]:
    """Snakemake turns Ctrl-C into a plain failure."""
    interrupted = False

    def note(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        raise KeyboardInterrupt

    earlier = signal.signal(signal.SIGINT, note)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, earlier)
    if interrupted:
        raise KeyboardInterrupt


def _failures(workspace: Workspace, stamps: dict[str, Path], log: str) -> dict[str, Failure]:
    """A job that was killed, or met a full disk, may have left no record."""
    recorded = workspace.failures()
    failures = {name: recorded.get(name) for name, stamp in stamps.items() if not stamp.exists()}
    full = shutil.disk_usage(workspace.work).free < 1e6 or "No space left" in log
    cause = _DISK_FULL if full else "It was stopped, or ran out of memory."
    unexplained = Failure(1, f"A step ended without a word. {cause}", "" if full else _LOG)
    if not all(failures.values()):
        with suppress(OSError):
            (workspace.out / _LOG).write_text(log, "utf-8")
    return {name: failure or unexplained for name, failure in failures.items()}


def _last_lines(log: str) -> str:
    if "No space left" in log:
        return _DISK_FULL
    text = log.rpartition(": error: ")[2].strip()
    advice = ["Install snakemake-executor-plugin-slurm."] * ("invalid choice: 'slurm'" in text)
    return "\n".join(["Snakemake did not start:", *text.splitlines()[-8:], *advice])
