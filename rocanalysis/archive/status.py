"""How each study in an output folder stands: `alerts.json` and `status.json`."""

from datetime import datetime
from pathlib import Path
from typing import Literal

from rocanalysis.archive.folder import was_interrupted
from rocanalysis.archive.manifest import FORMAT_VERSION, Stored, read_manifest
from rocanalysis.workspace import ALERTS, Failure, Workspace

CHANGES = "changes.html"


class Alert(Stored):
    rule: int
    """Its place in the study's `alerts`, from 1."""
    kind: str
    message: str
    key: dict[str, str] = {}
    value: float | None = None
    limit: float | None = None
    since: int | None = None
    """The run that a drop or a drift is measured from."""


class Alerts(Stored):
    format_version: int = FORMAT_VERSION
    alerts: list[Alert]


def read_alerts(folder: Path) -> list[Alert]:
    try:
        return Alerts.model_validate_json((folder / ALERTS).read_bytes()).alerts
    except (OSError, ValueError):
        return []


class Status(Stored):
    """With `error`, the rest describes the last good report, if there is one."""

    state: Literal["ok", "alert", "failed"]
    in_last_run: bool = True
    """If not, it was removed or renamed or is another config's, and may no longer be watched."""
    error: str = ""
    title: str = ""
    published: datetime | None = None
    reports: list[str] = []
    """Relative to the output folder."""
    changes: str = ""
    headlines: list[str] = []
    notices: list[str] = []
    alerts: list[Alert] = []


class Statuses(Stored):
    generator: Literal["rocanalysis"]
    format_version: int = FORMAT_VERSION
    studies: dict[str, Status]


def statuses(workspace: Workspace, failures: dict[str, Failure]) -> Statuses:
    """Of every report in the output folder, whichever config made it, and of every study that failed."""
    names = {folder.name for folder in workspace.out.iterdir()} | failures.keys()
    planned = workspace.planned() or names
    found = {name: _status(workspace.out / name, failures.get(name), name in planned) for name in sorted(names)}
    return Statuses(generator="rocanalysis", studies={name: one for name, one in found.items() if one})


def _status(folder: Path, failure: Failure | None, in_last_run: bool) -> Status | None:
    manifest = read_manifest(folder)
    error = failure.message if failure else ""
    if manifest is None:
        return Status(state="failed", error=error) if error else None
    if not error and was_interrupted(folder):
        error = "Publishing has not finished. The next run completes it."
    alerts = read_alerts(folder)
    forms = [f"report.{form}" for form in ("html", "pdf", "docx")]
    return Status(
        state="failed" if error else "alert" if alerts else "ok",
        in_last_run=in_last_run,
        error=error,
        title=manifest.title,
        published=manifest.published,
        reports=[f"{folder.name}/{form}" for form in forms if form in manifest.files],
        changes=f"{folder.name}/{CHANGES}" if CHANGES in manifest.files else "",
        headlines=manifest.headlines,
        notices=manifest.notices,
        alerts=alerts,
    )
