"""The runs that changed a study's results, a numbered folder each."""

import json
import re
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from rocanalysis.archive.drift import Distributions
from rocanalysis.archive.manifest import FORMAT_VERSION, Manifest, Stored
from rocanalysis.archive.roster import Turnover
from rocanalysis.digest import digest_of
from rocanalysis.errors import InputError
from rocanalysis.results import Caution, MarkerInfo, Row
from rocanalysis.results.account import ByStatus, Exclusion
from rocanalysis.results.records import exact_text
from rocanalysis.workspace import MANIFEST

HISTORY = "history"
RUN = "run.json"
DISTRIBUTIONS = "distributions.json"
RESULTS = "results.json"

Kind = TypeVar("Kind", bound=Stored)


class MarkerCounts(Stored):
    exclusions: list[Exclusion] = []


class Account(Stored):
    read: ByStatus
    exclusions: list[Exclusion] = []
    kept: ByStatus
    clusters: int | None = None
    markers: dict[str, MarkerCounts] = {}
    validation: "Account | None" = None


class Findings(Stored):
    """As much of `results.json` as runs are compared on."""

    data: Account
    markers: dict[str, MarkerInfo]
    rows: list[Row]
    cautions: list[Caution]

    @cached_property
    def by_key(self) -> dict[tuple[str, ...], Row]:
        return {row.key: row for row in self.rows}

    @property
    def in_full(self) -> list[str]:
        return [name for name, marker in self.markers.items() if marker.in_full]

    def value_text(self, marker: str, value: float) -> str:
        """A value of a marker or of a fitted score."""
        return self.markers[marker].value_text(value) if marker in self.markers else exact_text(value)

    def row(self, marker: str, quantity: str, setting: str = "") -> Row | None:
        """The empirical result on the whole sample."""
        return self.by_key.get(("", marker, "", quantity, "empirical", setting))


class Run(Stored):
    """`run.json`: what is small enough to read for every run, and what could not be worked out later."""

    format_version: int = FORMAT_VERSION
    number: int
    time: datetime
    fingerprint: str
    kept: ByStatus
    areas: list[Row]
    turnover: Turnover | None = None
    unmatched: str = ""
    """Why there is no turnover."""
    new_subjects: list[Row] = []

    @property
    def folder_name(self) -> str:
        return f"{self.number:04d}_{self.time:%Y-%m-%d}"


@dataclass(frozen=True)
class Entry:
    """One run's folder. Its larger files are read only if they are asked for."""

    folder: Path

    @cached_property
    def run(self) -> Run:
        return self._read(Run, RUN)

    @cached_property
    def manifest(self) -> Manifest:
        return self._read(Manifest, MANIFEST)

    @cached_property
    def findings(self) -> Findings:
        return self._read(Findings, RESULTS)

    @cached_property
    def distributions(self) -> Distributions:
        return self._read(Distributions, DISTRIBUTIONS)

    def _read(self, kind: type[Kind], name: str) -> Kind:
        place = f"{HISTORY}/{self.folder.name}/{name}"
        try:
            stored = json.loads((self.folder / name).read_bytes())
            if stored.get("format_version", FORMAT_VERSION) <= FORMAT_VERSION:
                return kind.model_validate(stored)
        except (FileNotFoundError, ValueError):
            raise InputError(
                f"{place} is missing or damaged. Restore it, or move that run's folder out of the history."
            ) from None
        raise InputError(f"{place} was written by a later version of rocanalysis. Upgrade to go on.")


def entries(study_folder: Path) -> list[Entry]:
    """The history, oldest first."""
    folders = (study_folder / HISTORY).glob("*")
    numbered = [folder for folder in folders if re.fullmatch(r"\d{4,}_\d{4}-\d\d-\d\d", folder.name)]
    return [Entry(folder) for folder in sorted(numbered, key=lambda path: int(path.name.partition("_")[0]))]


def rounded_results(folder: Path) -> Any:
    """`results.json` without the last digits, which vary with the processor."""
    return json.loads((folder / RESULTS).read_bytes(), parse_float=lambda text: float(f"{float(text):.10g}"))


def fingerprint(folder: Path) -> str:
    """Changes with any number, but not with a title, a version or the way the file was saved."""
    results = rounded_results(folder)
    counts = Account.model_validate(results["data"]).model_dump()
    return digest_of(results["rows"], results["series"], counts)
