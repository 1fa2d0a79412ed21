"""The config's alert rules, held against the results and their history."""

import math
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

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


class _Breach(NamedTuple):
    kind: str
    value: float
    limit: float
    text: str
    since: int | None = None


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
        if isinstance(rule.since, int) and rule.since > (latest := watch.history[-1].run.number) + 1:
            message = f"Alert rule {number} compares with run {rule.since}, but the latest run is {latest}."
            alerts.append(Alert(rule=number, kind="unmatched", message=message))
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
        key = {part: getattr(row, part) for part in _KEY_PARTS}
        for breach in (*_under_floors(rule, row), *_drop(watch, rule, row, key)):
            yield Alert(
                rule=number,
                kind=breach.kind,
                message=f"{watch.name_of(row)} {breach.text}.",
                key=key,
                value=None if math.isnan(breach.value) else breach.value,
                limit=breach.limit,
                since=breach.since,
            )


def _under_floors(rule: AlertRule, row: Row) -> Iterator[_Breach]:
    """A number that has become undefined is a breach too: silence must mean that all is well."""
    floors = {
        "min_lower": (rule.min_lower, row.lower, "has a lower limit of"),
        "min_estimate": (rule.min_estimate, row.estimate, "is"),
    }
    for kind, (floor, value, verb) in floors.items():
        if floor is not None and math.isnan(value):
            yield _Breach(kind, value, floor, f"cannot be held to the floor of {given(floor)}: {undefined(row.note)}")
        elif floor is not None and value < floor - _ROUNDING:
            text = Style(3, significant=True, landmarks=(floor,))(value)
            yield _Breach(kind, value, floor, f"{verb} {text}, under the floor of {given(floor)}")


def _drop(watch: Watch, rule: AlertRule, row: Row, key: dict[str, str]) -> Iterator[_Breach]:
    """Unless `since` names the run, a drop holds until the estimate recovers: the next night's data does not end it."""
    if (limit := rule.max_drop) is None:
        return
    held = watch.alerted_since("max_drop", key) if rule.since is None else []
    for entry in (*held, *watch.earlier(rule.since or "previous")[:1]):
        before = entry.findings.by_key.get(row.key)
        if before and not math.isnan(before.estimate) and not row.estimate >= before.estimate - limit - _ROUNDING:
            text = (
                f"fell from {MEASURE(before.estimate)} in run {entry.run.number} to {MEASURE(row.estimate)}; "
                f"the limit is a drop of {given(limit)}"
            )
            yield _Breach("max_drop", before.estimate - row.estimate, limit, text, entry.run.number)
            return


def _on_distributions(watch: Watch, rule: AlertRule, limit: float, number: int) -> Iterator[Alert]:
    if rule.marker is not None and rule.marker not in watch.dataset.markers:
        yield _unmatched(number, "marker", rule.marker, set(watch.dataset.markers))
        return
    markers = watch.findings.in_full if rule.marker is None else [rule.marker]
    earlier = watch.earlier(rule.since or "first")
    references = _references(earlier)
    for marker in markers:
        key = {"marker": marker}
        # A drift that was found is followed up: that is one test, and not a search among runs and markers.
        held = [entry for entry in watch.alerted_since("max_drift", key) if entry in earlier]
        tests = dict.fromkeys(references, len(references) * len(markers)) | dict.fromkeys(held, 1)
        breaches = [
            (found.p_value, entry.run.number, revised, found)
            for entry, among in tests.items()
            for found in watch.drifts_since(entry, marker)
            if found.distance > limit + _ROUNDING
            and ((revised := watch.same_rows_as(entry)) or found.p_value * among <= rule.significance)
        ]
        if breaches:
            _, run, revised, found = min(breaches, key=lambda breach: breach[:2])
            evidence = "the same subjects, with revised values" if revised else p_phrase(found.p_value)
            message = (
                f"{watch.label(marker)} has drifted since run {run}: {watch.drift_text(marker, found)} ({evidence})."
            )
            yield Alert(
                rule=number, kind="max_drift", message=message, key=key, value=found.distance, limit=limit, since=run
            )


def _references(earlier: list[Entry]) -> list[Entry]:
    """The runs 1, 2, 4, ... back, and the oldest: a night's few subjects say little, but a month's do."""
    steps = {2**power for power in range(len(earlier).bit_length())} | {len(earlier)}
    return [earlier[-step] for step in sorted(steps) if step]


def _unmatched(number: int, part: str, wanted: str, valid: set[str]) -> Alert:
    choices = sorted(filter(None, valid))
    hint = suggestion(wanted, choices) or (f" There are: {', '.join(choices[:10])}." if choices else "")
    message = f"Alert rule {number} watches nothing: no result has the {part} '{wanted}'.{hint}"
    return Alert(rule=number, kind="unmatched", message=message)
