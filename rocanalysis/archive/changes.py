"""What differs between two runs."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rocanalysis.archive.history import Account, Findings
from rocanalysis.archive.manifest import Manifest, with_paths
from rocanalysis.results import Caution, Row
from rocanalysis.results.account import ByStatus

NUMBERS = ("estimate", "se", "lower", "upper", "statistic", "df", "p_value", "p_adjusted")
LEADING_METHODS = ("empirical", "score", "mcnemar", "delong")


@dataclass(frozen=True)
class Difference:
    """Before and after, as text; None where it is absent."""

    name: str
    before: str | None
    after: str | None


def differences(before: Any, after: Any, name: str = "") -> Iterator[Difference]:
    """Where two JSON values differ, key by key."""
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            yield from differences(before.get(key), after.get(key), f"{name}.{key}" if name else key)
    elif before != after:
        yield Difference(name, _text(before), _text(after))


def _text(value: Any) -> str | None:
    if isinstance(value, dict):
        value = {key: part for key, part in value.items() if part not in (None, [], {})}
    return value if value is None or isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def config_changes(before: Manifest, after: Manifest) -> list[Difference]:
    """Files go by name here: where they are changes nothing."""
    old, new = (with_paths(side.config, lambda path: path.rpartition("/")[2]) for side in (before, after))
    return list(differences(old, new))


def software_changes(before: Manifest, after: Manifest) -> list[Difference]:
    old, new = (side.versions | {"rocanalysis code": side.code} for side in (before, after))
    return list(differences(old, new))


def moved(before: Findings, after: Findings) -> list[tuple[Row | None, Row | None]]:
    """The rows whose estimate or limits differ, with those that only one run has."""
    pairs = [(before.by_key.get(key), after.by_key.get(key)) for key in after.by_key | before.by_key]
    return [(old, new) for old, new in pairs if not (old and new and _same_estimate(old, new))]


def _same_estimate(old: Row, new: Row) -> bool:
    return all(same_number(getattr(old, part), getattr(new, part)) for part in ("estimate", "lower", "upper"))


def same_number(one: float, other: float) -> bool:
    """But for rounding, which may vary with the processor."""
    return math.isclose(one, other, rel_tol=1e-9, abs_tol=1e-14) or (math.isnan(one) and math.isnan(other))


def verdict(row: Row, confidence: float) -> str:
    """What a row's test concludes; empty if it has none."""
    p_value = row.p_value if math.isnan(row.p_adjusted) else row.p_adjusted
    if math.isnan(p_value):
        return ""
    significant = p_value < 1 - confidence
    if row.quantity.endswith(("equivalence", "noninferiority")):
        return "shown" if significant else "not shown"
    if not significant:
        return "not significant"
    if row.quantity == "auc" or "difference" in row.quantity:
        null = 0.5 if row.quantity == "auc" else 0
        return f"significantly {'above' if row.estimate > null else 'below'} {null}"
    return "significant"


def caution_changes(before: Findings, after: Findings) -> tuple[list[Caution], list[Caution]]:
    """The cautions that are new, and those that have gone. New numbers in one do not make it new."""
    old, new = ({(c.kind, c.marker, c.versus, c.group): c for c in side.cautions} for side in (before, after))
    return [new[key] for key in new if key not in old], [old[key] for key in old if key not in new]


def counts(account: Account, prefix: str = "") -> dict[str, ByStatus]:
    """Each line of the account of subjects."""
    lines = {"Read": account.read}
    lines |= {f"Excluded: {step.reason}": step.excluded for step in account.exclusions}
    lines["Analysed"] = account.kept
    for marker, own in account.markers.items():
        lines |= {f"Excluded for {marker}: {step.reason}": step.excluded for step in own.exclusions}
    lines = {prefix + name: count for name, count in lines.items()}
    return lines | (counts(account.validation, "Validation. ") if account.validation else {})


def is_leading(row: Row, findings: Findings) -> bool:
    """Whether the report leads with this row, rather than keeping it among the alternatives."""
    if row.quantity == "added_value":
        return True
    present = (method for method in LEADING_METHODS if (*row.key[:4], method, row.setting) in findings.by_key)
    return row.method == next(present, None) and "interval " not in row.setting
