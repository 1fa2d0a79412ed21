"""Where things are in an output folder, and the locks and records that its runs share."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from rocanalysis.files import write_json

ALERTS = "alerts.json"
MANIFEST = "manifest.json"
ORDER = "order.json"
STAMP = ".published-"


@dataclass(frozen=True)
class Failure:
    """Why a study's last run failed. Snakemake turns every job's status into 1; this keeps it."""

    status: int
    """2 for bad input or config, 1 for anything else."""
    message: str
    log: str = ""
    """The file with the traceback or, with status 2, the full message; relative to the output folder."""


@dataclass(frozen=True)
class Workspace:
    """One output folder."""

    out: Path

    @property
    def work(self) -> Path:
        return self.out / ".work"

    @property
    def plan_file(self) -> Path:
        return self.work / ".plan.json"

    def stamp(self, name: str, digest: str) -> Path:
        """The file that says that `name` is published as of `digest`."""
        return self.out / name / f"{STAMP}{digest}"

    def void_stamps(self, name: str) -> None:
        """Make the next run publish `name` again."""
        for stamp in (self.out / name).glob(f"{STAMP}*"):
            stamp.unlink(missing_ok=True)

    def planned(self) -> dict[str, str]:
        """The digest that the latest run wants published, by name."""
        planned: dict[str, str] = json.loads(self.plan_file.read_bytes()) if self.plan_file.exists() else {}
        return planned

    def failures(self) -> dict[str, Failure]:
        """The error records, by name."""
        records = sorted(self.work.glob("*/error.json"))
        return {record.parent.name: Failure(**json.loads(record.read_bytes())) for record in records}

    def record_failure(self, name: str, failure: Failure) -> None:
        write_json(self.work / name / "error.json", asdict(failure))

    def clear_failure(self, name: str) -> None:
        (self.work / name / "error.json").unlink(missing_ok=True)

    @contextmanager
    def locked(self, name: str = "") -> Iterator[None]:
        """Keep other processes from publishing `name` or, with no name, from writing the index."""
        from filelock import FileLock

        with FileLock(self.work / name / ".lock"):
            yield


def folder_name(text: str) -> str:
    """`text` with all that a study's name may not hold made harmless."""
    return re.sub(r"[^\w .-]", "_", text)[:80].lstrip("_-. ").rstrip(". ") or "study"
