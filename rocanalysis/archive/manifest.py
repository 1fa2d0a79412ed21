"""`manifest.json`: what a published folder holds, and what it was made from."""

import json
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from rocanalysis.digest import file_sha256
from rocanalysis.workspace import ALERTS, MANIFEST

FORMAT_VERSION = 1


class Stored(BaseModel):
    """A record that later versions must open, so it knows nothing of the config's model and allows new keys."""

    model_config = ConfigDict(frozen=True, extra="ignore", ser_json_inf_nan="strings", defer_build=True)

    def write(self, path: Path) -> None:
        path.write_bytes(self.model_dump_json(indent=1).encode() + b"\n")


class DataFile(Stored):
    path: str
    """Relative to the manifest."""
    sha256: str


class Manifest(Stored):
    generator: Literal["rocanalysis"]
    format_version: int = FORMAT_VERSION
    name: str
    title: str
    published: datetime
    run: int | None = None
    """The number in the history under which these results are kept."""
    headlines: list[str] = []
    notices: list[str] = []
    """Why a form of the report that was asked for is missing."""
    data: dict[str, DataFile] = {}
    """Under 'data', 'validation' and 'catalog'. Empty for a report that reads no data file."""
    data_since: datetime | None = None
    """When data with these checksums was first published."""
    config: dict[str, Any] = {}
    """Every key, defaults too. Its paths are relative to the manifest."""
    formats: list[str]
    seed: int | None = None
    versions: dict[str, str] = {}
    code: str = ""
    files: dict[str, str] = {}
    """The SHA-256 of each file."""

    def has_data(self, data: dict[str, DataFile]) -> bool:
        """Whether it was made from files with these contents, wherever they were."""
        return [file.sha256 for file in self.data.values()] == [file.sha256 for file in data.values()]


def read_manifest(folder: Path) -> Manifest | None:
    """None if the folder has no manifest of ours."""
    try:
        return Manifest.model_validate(json.loads((folder / MANIFEST).read_bytes()))
    except (OSError, ValueError):
        return None


def is_complete(folder: Path) -> bool:
    """Whether all that was asked for was published and is still there. The exit status rests on the alerts' file."""
    manifest = read_manifest(folder)
    if manifest is None or manifest.notices:
        return False
    return all(
        file_sha256(folder / name) == checksum if name == ALERTS else (folder / name).exists()
        for name, checksum in manifest.files.items()
    )


def data_paths(config: dict[str, Any]) -> dict[str, str]:
    """The data files that a study's keys name, by role."""
    paths = {"data": config["data"], "validation": (config.get("validation") or {}).get("data")}
    return {role: path for role, path in (paths | {"catalog": config.get("catalog")}).items() if path}


def with_paths(config: dict[str, Any], change: Callable[[str], str]) -> dict[str, Any]:
    """A study's keys with `change` applied to each path."""
    changed = config | {key: change(config[key]) for key in ("data", "catalog", "logo", "templates") if config.get(key)}
    if config.get("validation"):
        changed["validation"] = with_paths(config["validation"], change)
    return changed


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def time_text(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M} UTC"
