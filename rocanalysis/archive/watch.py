"""A study's data and history as of the run being published."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from rocanalysis.archive.drift import Drift, drifts
from rocanalysis.archive.history import Entry, Findings
from rocanalysis.archive.manifest import Manifest
from rocanalysis.archive.status import Alert
from rocanalysis.config.alerts import AlertRule
from rocanalysis.ingest.dataset import Dataset
from rocanalysis.report.numbers import PERCENT, count
from rocanalysis.results import Row

_REPLACED_SHARE = 0.1


@dataclass(frozen=True)
class Watch:
    manifest: Manifest
    dataset: Dataset
    history: list[Entry]
    """Its last entry has today's results."""
    standing: list[Alert]
    """The alerts that held when the study was last published."""

    @property
    def findings(self) -> Findings:
        return self.history[-1].findings

    @property
    def confidence(self) -> float:
        return float(self.manifest.config["confidence"])

    @cached_property
    def rules(self) -> list[AlertRule]:
        return rules_of(self.manifest)

    def earlier(self, since: Literal["previous", "first"] | int) -> list[Entry]:
        """The runs from `since` up to the previous one."""
        before = self.history[:-1]
        if isinstance(since, int):
            return [entry for entry in before if entry.run.number >= since]
        return before if since == "first" else before[-1:]

    def alerted_since(self, kind: str, key: dict[str, str]) -> list[Entry]:
        """The runs that standing alerts on `key` compare with."""
        numbers = {alert.since for alert in self.standing if (alert.kind, alert.key) == (kind, key)}
        return [entry for entry in self.history[:-1] if entry.run.number in numbers] if numbers else []

    def drifts_since(self, entry: Entry, marker: str) -> list[Drift]:
        sketches = entry.distributions.markers.get(marker)
        if sketches is None or marker not in self.dataset.markers:
            return []
        turnovers = [later.run.turnover for later in self._after(entry)]
        gone = sum(turnover.removed for turnover in turnovers if turnover)
        retained = gone <= _REPLACED_SHARE * entry.run.kept.total if all(turnovers) else None
        return drifts(self.dataset, marker, sketches, retained=retained)

    def same_rows_as(self, entry: Entry) -> bool:
        """Whether only values were revised since then, so that no change can be put down to sampling."""
        turnovers = [later.run.turnover for later in self._after(entry)]
        return all(turnover and not (turnover.added or turnover.removed) for turnover in turnovers)

    def _after(self, entry: Entry) -> list[Entry]:
        return self.history[self.history.index(entry) + 1 :]

    def label(self, marker: str) -> str:
        return str(self.manifest.config["markers"].get(marker, {}).get("label") or marker)

    def name_of(self, row: Row) -> str:
        """Such as 'PCT: sensitivity (youden) in sex=F'."""
        subject = " against ".join(self.label(name) for name in (row.marker, row.versus) if name)
        quantity = row.quantity.replace("_", " ").replace("auc", "AUC")
        details = ", ".join(part for part in (row.method, row.setting) if part not in ("", "empirical"))
        return (
            f"{subject + ': ' if subject else ''}{quantity}"
            f"{f' ({details})' if details else ''}{f' in {row.group}' if row.group else ''}"
        )

    def drift_text(self, marker: str, found: Drift) -> str:
        """Such as 'the share of positives with a value ≤ 3.2 went from 50% to 68% among the 80 added since'."""
        rule = f"{'≤' if found.inclusive else '<'} {self.findings.value_text(marker, found.cutoff)}"
        among = f" among the {count(found.subjects)} added since" if found.added_only else ""
        return (
            f"the share of {'positives' if found.among_positives else 'negatives'} with a value {rule} "
            f"went from {PERCENT(found.shares[0])} to {PERCENT(found.shares[1])}{among}"
        )


def rules_of(manifest: Manifest) -> list[AlertRule]:
    return [AlertRule.model_validate(rule) for rule in manifest.config["alerts"]]
