"""A published folder, held against its manifest, its data and a fresh computation."""

import csv
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rocanalysis.archive.changes import NUMBERS, same_number, software_changes
from rocanalysis.archive.folder import was_interrupted
from rocanalysis.archive.history import RESULTS, rounded_results
from rocanalysis.archive.manifest import FORMAT_VERSION, read_manifest, with_paths
from rocanalysis.archive.secret import unseal, with_identifiers
from rocanalysis.digest import file_sha256
from rocanalysis.errors import InputError
from rocanalysis.workspace import MANIFEST

_KEY_COLUMNS = 6


class Verification:
    """Each `of_` method gives the differences that it finds, a sentence each."""

    def __init__(self, folder: Path, moved: dict[str, Path | None]) -> None:
        manifest = read_manifest(folder)
        if manifest is None:
            if was_interrupted(folder):
                raise InputError(f"{folder}: publishing was interrupted. Run the study again to complete it.")
            raise InputError(f"{folder} has no readable {MANIFEST}. Give a study's folder, such as results/sepsis.")
        if manifest.format_version > FORMAT_VERSION:
            raise InputError(f"{folder} was written by a later version of rocanalysis. Upgrade to verify it.")
        self.folder, self.manifest = folder, manifest
        self._data = {role: moved.get(role) or folder / file.path for role, file in manifest.data.items()}
        self.remarks = [] if manifest.data else ["It reads no data file, so it was not recomputed."]
        self.checked = f"{len(manifest.files)} files match their checksums"

    def of_files(self) -> list[str]:
        found = ["Publishing was interrupted. Run the study again to complete it."] * was_interrupted(self.folder)
        for name, recorded in self.manifest.files.items():
            present = file_sha256(self.folder / name)
            if present != recorded:
                found.append(f"{name} {'has changed since it was published' if present else 'is missing'}.")
        return found

    def of_data(self) -> list[str]:
        found = []
        for role, path in self._data.items():
            present, recorded = file_sha256(path), self.manifest.data[role].sha256
            if present is None:
                option = {"data": "--data", "validation": "--validation-data"}.get(role)
                advice = f"Say where it is with {option} FILE." if option else "Put it back."
                raise InputError(f"{path}: this file of the study cannot be read. {advice}")
            if present != recorded:
                found.append(f"The data file {path.name} has changed: its SHA-256 was {recorded}, and is {present}.")
        return found

    def config(self, scratch: Path) -> dict[str, Any]:
        """The config that recomputes the study. Data keeps its recorded name, which the report shows."""
        study = with_paths(self.manifest.config, lambda path: str((self.folder / path).absolute()))
        study = with_identifiers(study, unseal)
        for role, path in self._data.items():
            link = scratch / role / Path(self.manifest.data[role].path).name
            link.parent.mkdir()
            link.symlink_to(path.resolve())
            block, key = (study["validation"], "data") if role == "validation" else (study, role)
            block[key] = str(link)
        for key in ("logo", "templates"):
            if study.get(key) and not Path(study[key]).exists():
                self.remarks.append(f"The {key} could not be found, so report.html was not made again.")
                study[key] = None
        keys = {"config_file": None, "formats": ["html"]}
        return keys | {"studies": {self.manifest.name: study | {"alerts": []}}}

    def of_results(self, fresh: Path) -> list[str]:
        """With the same software every byte must agree; with other software, every number."""
        recomputed = read_manifest(fresh)
        assert recomputed is not None
        software = software_changes(self.manifest, recomputed)
        self.remarks += [f"Other software: {each.name} was {each.before}, and is {each.after}." for each in software]
        stored, rows = (_estimates(folder / "estimates.csv") for folder in (self.folder, fresh))
        found = list(_estimate_differences(stored, rows))
        self.checked += f", and all {len(rows):,} rows of estimates were recomputed from the same data"
        if found or self.remarks or not self.manifest.has_data(recomputed.data):
            return found
        found = [f"The summary in {MANIFEST}"] * (self.manifest.headlines != recomputed.headlines)
        same = {name: file_sha256(self.folder / name) == recomputed.files[name] for name in (RESULTS, "report.html")}
        if not same[RESULTS] and _differs_by_rounding(self.folder, fresh):
            self.remarks.append("The numbers differ by rounding, as on another processor, so report.html may too.")
        else:
            found += [name for name in same if name in self.manifest.files and not same[name]]
        return [f"{name} is not what the data and the config give." for name in found]


def _differs_by_rounding(stored: Path, fresh: Path) -> bool:
    try:
        return bool(rounded_results(stored) == rounded_results(fresh))
    except (OSError, ValueError):
        return False


def _estimates(path: Path) -> dict[tuple[str, ...], dict[str, str]]:
    if not path.is_file():
        return {}
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        rows = csv.DictReader(file, restval="")
        return {tuple(map(str, row.values()))[:_KEY_COLUMNS]: row for row in rows}


def _estimate_differences(
    stored: dict[tuple[str, ...], dict[str, str]], fresh: dict[tuple[str, ...], dict[str, str]]
) -> Iterator[str]:
    told: set[tuple[str, str, str]] = set()
    for key in fresh | stored:
        name = " ".join(filter(None, key))
        if key not in stored or key not in fresh:
            yield f"{name}: {'stored but not recomputed' if key in stored else 'recomputed but not stored'}."
            continue
        for column, value in fresh[key].items():
            recorded = stored[key].get(column, "")
            if recorded != value and not (column in NUMBERS and same_number(_number(recorded), _number(value))):
                # Most rows share their numbers of subjects, which would crowd out all else.
                if column.startswith("n_") and (column, recorded, value) in told:
                    continue
                told.add((column, recorded, value))
                yield f"{name}: {column} is stored as {recorded or 'empty'}, recomputed as {value or 'empty'}."


def _number(text: str) -> float:
    try:
        return float(text or "nan")
    except ValueError:
        return -math.inf
