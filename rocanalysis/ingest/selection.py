"""Which rows the study keeps, and the account of those that it does not."""

import operator
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from rocanalysis.config.data import Condition, Visit
from rocanalysis.ingest import dates
from rocanalysis.ingest.arrow import Indices, Mask
from rocanalysis.ingest.categories import categorise
from rocanalysis.ingest.cells import Cells
from rocanalysis.ingest.censoring import read_numbers, refuse_cuts_beyond
from rocanalysis.ingest.findings import quoted
from rocanalysis.ingest.labels import label_text, spell
from rocanalysis.ingest.layouts import COUNT
from rocanalysis.ingest.outcome import Outcome, read_outcome
from rocanalysis.ingest.subjects import identify, read_counts
from rocanalysis.ingest.table import Source
from rocanalysis.results.account import ByStatus, Exclusion
from rocanalysis.results.records import Caution

_BOUNDS = {
    "above": (operator.gt, "not above"),
    "at_least": (operator.ge, "below"),
    "below": (operator.lt, "not below"),
    "at_most": (operator.le, "above"),
}
Step = tuple[str, Mask]
"""A reason for exclusion, and the rows that it applies to."""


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
                apply(kept & among, _failures(name, cells, condition, source))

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


def _failures(name: str, cells: Cells, condition: Condition, source: Source) -> Iterator[Step]:
    subject = f"a positive's {name}" if condition.cases_only else name
    if condition.one_of or condition.none_of:
        yield from _value_failures(subject, cells, condition, source)
    bounds = condition.bounds()
    if not bounds:
        return
    if dates.holds_dates(cells) or any(isinstance(bound, str) for bound in bounds.values()):
        values = dates.read_dates(cells, source)
        limits = {key: dates.seconds(str(bound)) for key, bound in bounds.items()}
        if np.isnan(list(limits.values())).any():
            source.findings.refuse_column(
                cells, "needs bounds in `where` of its own kind: numbers, or dates such as 2024-01-31."
            )
        # A bound without a time of day stands for that whole day.
        if not any(limit % dates.DAY for limit in limits.values()):
            values = np.floor(values / dates.DAY) * dates.DAY
    else:
        column = read_numbers(cells, source)
        values, limits = column.values, {key: float(bound) for key, bound in bounds.items()}
        refuse_cuts_beyond(cells, column, list(limits.values()), source.findings)
    yield f"{subject} missing", np.isnan(values)
    for key, limit in limits.items():
        holds, failure = _BOUNDS[key]
        bound = "the bound" if cells.identifies else spell(bounds[key])
        yield f"{subject} {failure} {bound}", ~holds(values, limit)


def _value_failures(subject: str, cells: Cells, condition: Condition, source: Source) -> Iterator[Step]:
    found = categorise(cells)
    if condition.one_of:
        wanted = found.matching(condition.one_of)
        named = "one of those listed" if cells.identifies else " or ".join(map(label_text, condition.one_of))
        yield f"{subject} missing", (found.missing(source.keys.missing) & ~wanted)[found.index]
        yield f"{subject} is not {named}", ~wanted[found.index]
    if condition.none_of:
        named = "one of those listed" if cells.identifies else " or ".join(map(label_text, condition.none_of))
        yield f"{subject} is {named}", found.matching(condition.none_of)[found.index]
    unmatched = [label for label in condition.one_of + condition.none_of if not found.matching([label]).any()]
    if unmatched:
        named = "an identifier" if cells.identifies else quoted(map(label_text, unmatched))
        text = f"The condition on '{cells.name}' names {named}, which no remaining row holds. Check its spelling."
        source.findings.cautions.append(Caution(kind="unmatched_condition", text=text))


def _other_visits(visit: Visit, source: Source, places: Indices) -> Iterator[Step]:
    cells = source.columns[visit.by].take(places)
    subject = identify(source.columns[source.keys.id or source.keys.cluster or ""].take(places), source.findings)
    times = dates.read_dates(cells, source) if dates.holds_dates(cells) else read_numbers(cells, source).values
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
