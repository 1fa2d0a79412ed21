"""Which rows the study keeps, and the account of those that it does not."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from rocanalysis.config.data import Visit
from rocanalysis.ingest import dates
from rocanalysis.ingest.arrow import Floats, Indices, Mask
from rocanalysis.ingest.cells import Cells
from rocanalysis.ingest.censoring import read_numbers
from rocanalysis.ingest.conditions import Step, caution_unmatched, failures
from rocanalysis.ingest.outcome import Outcome, read_outcome
from rocanalysis.ingest.ratings import rank
from rocanalysis.ingest.subjects import identify, read_counts
from rocanalysis.ingest.table import COUNT, Source
from rocanalysis.results.account import ByStatus, Exclusion


@dataclass(frozen=True)
class Classes:
    """Counts subjects by their true status."""

    positive: Mask
    negative: Mask
    count: Indices | None

    def of(self, rows: Mask) -> ByStatus:
        positive, negative, total = (
            int(np.count_nonzero(chosen) if self.count is None else self.count[chosen].sum())
            for chosen in (rows & self.positive, rows & self.negative, rows)
        )
        return ByStatus(positive=positive, negative=negative, unknown=total - positive - negative)

    def exclusions(self, steps: list[Step]) -> list[Exclusion]:
        counts = ((reason, self.of(rows)) for reason, rows in steps if rows.any())
        return [Exclusion(reason=reason, excluded=lost) for reason, lost in counts if lost.total]

    def take(self, kept: Mask) -> "Classes":
        return Classes(self.positive[kept], self.negative[kept], None if self.count is None else self.count[kept])


@dataclass(frozen=True)
class Selection:
    outcome: Outcome
    classes: Classes
    kept: Mask
    exclusions: list[Exclusion]


def select(source: Source, apart: Mask | None = None) -> Selection:
    """Apply the conditions, drop unknown outcomes, then choose visits. A row counts under its first reason."""
    keys = source.keys
    kept = np.ones(len(source), np.bool_)
    steps: list[Step] = []

    def exclude(reason: str, rows: Mask) -> None:
        steps.append((reason, rows & kept))
        kept[rows] = False

    def apply(candidates: Mask, new_steps: Iterator[Step]) -> None:
        places = np.flatnonzero(candidates)
        for reason, failed in new_steps:
            rows = np.zeros_like(kept)
            rows[places[failed]] = True
            exclude(reason, rows)

    def apply_conditions(cases_only: bool, among: Mask) -> None:
        for name, condition in keys.where.items():
            if condition.cases_only == cases_only and not source.columns[name].absent:
                cells = source.columns[name].take(np.flatnonzero(kept & among))
                apply(kept & among, failures(name, cells, condition, source))
                caution_unmatched(name, cells, condition, source)

    counted_in = COUNT if keys.count_columns else keys.count
    count = read_counts(source.columns[counted_in], source) if counted_in else None
    if count is not None:
        kept &= count > 0
    if apart is not None:
        exclude("kept apart for validation", apart)
    apply_conditions(False, kept)
    outcome = read_outcome(source, kept)
    exclude("outcome missing", outcome.missing)
    apply_conditions(True, outcome.positive)
    if keys.visit:
        apply(kept, _other_visits(keys.visit, source, np.flatnonzero(kept)))
    classes = Classes(outcome.positive, outcome.negative, count)
    return Selection(outcome, classes, kept, classes.exclusions(steps))


def _visit_times(visit: Visit, cells: Cells, source: Source) -> Floats:
    if visit.order:
        return rank(cells, visit.order, "visit.order", source.keys.missing, source.findings)
    if dates.holds_dates(cells):
        return dates.read_dates(cells, source)
    return read_numbers(cells, source, further_fix=". List named visits under `visit.order`").values


def _other_visits(visit: Visit, source: Source, places: Indices) -> Iterator[Step]:
    cells = source.columns[visit.by].take(places)
    subject = identify(source.columns[source.keys.id or source.keys.cluster or ""].take(places), source.findings)
    times = _visit_times(visit, cells, source)
    if cells.absent:
        return
    yield f"{visit.by} missing", np.isnan(times)
    times = times if visit.keep == "last" else -times
    latest = np.full(len(subject.names), np.nan)
    np.fmax.at(latest, subject.index, times)
    chosen = times == latest[subject.index]
    source.findings.refuse(
        cells,
        chosen & (np.bincount(subject.index, chosen)[subject.index] > 1) & ~subject.missing,
        f"one subject has several rows that tie for its {visit.keep} visit. Remove the extra rows, or order "
        "the visits by a finer column.",
    )
    yield f"not the subject's {visit.keep} visit", ~chosen
