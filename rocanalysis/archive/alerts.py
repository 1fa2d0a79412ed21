"""The config's alert rules, held against the results and their history."""

import math
from collections.abc import Iterator
from datetime import datetime

from rocanalysis.archive.changes import LEADING_METHODS
from rocanalysis.archive.history import Entry
from rocanalysis.archive.manifest import time_text
from rocanalysis.archive.status import Alert
from rocanalysis.archive.watch import Watch
from rocanalysis.config.alerts import AlertRule
from rocanalysis.errors import suggestion
from rocanalysis.report.numbers import MEASURE, Style, given, p_phrase, undefined
from rocanalysis.results import Row

_KEY_PARTS = ("quantity", "marker", "group", "method", "setting", "versus")
_LEADING = {"group": ("",), "method": LEADING_METHODS, "setting": ("",), "versus": ("",)}
_ROUNDING = 1e-12


def fired(watch: Watch, overdue: list[int], refreshed: datetime) -> list[Alert]:
    """Every alert that holds. `overdue` has the numbers of the rules for which the data is too old."""
    alerts: list[Alert] = []
    for number, rule in enumerate(watch.rules, 1):
        if number in overdue:
            message = (
                f"The data was last refreshed on {time_text(refreshed)}. "
                f"The limit is {given(rule.max_age_days or 0)} days."
            )
            alerts.append(Alert(rule=number, kind="max_age_days", message=message, limit=rule.max_age_days))
        alerts += _on_estimates(watch, rule, number)
        if rule.max_drift is not None:
            alerts += _on_distributions(watch, rule, rule.max_drift, number)
    return alerts


def _on_estimates(watch: Watch, rule: AlertRule, number: int) -> Iterator[Alert]:
    if rule.min_lower is None and rule.min_estimate is None and rule.max_drop is None:
        return
    rows = watch.findings.rows
    for part in _KEY_PARTS:
        wanted, present = getattr(rule, part), {getattr(row, part) for row in rows}
        if wanted is None:
            wanted = next((usual for usual in _LEADING.get(part, ()) if usual in present), None)
        elif wanted not in present:
            yield _unmatched(number, part, wanted, present)
            return
        rows = [row for row in rows if wanted in (None, getattr(row, part))]
    for row in rows:
        for kind, value, limit, text in _breaches(watch, rule, row):
            key = {part: getattr(row, part) for part in _KEY_PARTS}
            message = f"{watch.name_of(row)} {text}."
            defined = None if math.isnan(value) else value
            yield Alert(rule=number, kind=kind, message=message, key=key, value=defined, limit=limit)


def _breaches(watch: Watch, rule: AlertRule, row: Row) -> Iterator[tuple[str, float, float, str]]:
    """A number that has become undefined is a breach too: silence must mean that all is well."""
    floors = {
        "min_lower": (rule.min_lower, row.lower, "has a lower limit of"),
        "min_estimate": (rule.min_estimate, row.estimate, "is"),
    }
    for kind, (floor, value, verb) in floors.items():
        if floor is not None and math.isnan(value):
            yield kind, value, floor, f"cannot be held to the floor of {given(floor)}: {undefined(row.note)}"
        elif floor is not None and value < floor - _ROUNDING:
            text = Style(3, significant=True, landmarks=(floor,))(value)
            yield kind, value, floor, f"{verb} {text}, under the floor of {given(floor)}"
    for entry in watch.earlier(rule.since or "previous")[:1] if rule.max_drop is not None else ():
        before, limit = entry.findings.by_key.get(row.key), rule.max_drop or 0
        if before and not math.isnan(before.estimate) and not row.estimate >= before.estimate - limit - _ROUNDING:
            text = f"fell from {MEASURE(before.estimate)} in run {entry.run.number} to {MEASURE(row.estimate)}"
            yield "max_drop", before.estimate - row.estimate, limit, f"{text}; the limit is a drop of {given(limit)}"


def _on_distributions(watch: Watch, rule: AlertRule, limit: float, number: int) -> Iterator[Alert]:
    if rule.marker is not None and rule.marker not in watch.dataset.markers:
        yield _unmatched(number, "marker", rule.marker, set(watch.dataset.markers))
        return
    markers = watch.findings.in_full if rule.marker is None else [rule.marker]
    references = _references(watch.earlier(rule.since or "first"))
    for marker in markers:
        breaches = []
        for entry in references:
            found = watch.drift_since(entry, marker)
            if found and found.distance > limit + _ROUNDING:
                p_value = min(1.0, found.p_value * len(references) * len(markers))
                if (revised := watch.same_rows_as(entry)) or p_value <= rule.significance:
                    breaches.append((p_value, entry.run.number, revised, found))
        if breaches:
            p_value, run, revised, found = min(breaches, key=lambda breach: breach[:2])
            evidence = "the same subjects, with revised values" if revised else p_phrase(p_value)
            message = (
                f"{watch.label(marker)} has drifted since run {run}: {watch.drift_text(marker, found)} ({evidence})."
            )
            key = {"marker": marker}
            yield Alert(rule=number, kind="max_drift", message=message, key=key, value=found.distance, limit=limit)


def _references(earlier: list[Entry]) -> list[Entry]:
    """The runs 1, 2, 4, ... back, and the oldest: a night's few subjects say little, but a month's do."""
    steps = {2**power for power in range(len(earlier).bit_length())} | {len(earlier)}
    return [earlier[-step] for step in sorted(steps) if step]


def _unmatched(number: int, part: str, wanted: str, valid: set[str]) -> Alert:
    choices = sorted(filter(None, valid))
    hint = suggestion(wanted, choices) or (f" There are: {', '.join(choices[:10])}." if choices else "")
    message = f"Alert rule {number} watches nothing: no result has the {part} '{wanted}'.{hint}"
    return Alert(rule=number, kind="unmatched", message=message)
