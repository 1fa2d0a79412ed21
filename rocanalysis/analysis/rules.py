"""The cut-off rules that a study's keys ask for."""

import math
from dataclasses import dataclass
from fractions import Fraction

from rocanalysis.analysis.areas import by_setting
from rocanalysis.analysis.marker import MarkerRun
from rocanalysis.config.base import Label
from rocanalysis.errors import InputError
from rocanalysis.ingest.labels import label_position
from rocanalysis.results import RuleInfo
from rocanalysis.stats import rules
from rocanalysis.stats.rules import Rule, as_typed


@dataclass(frozen=True)
class Asked:
    """A rule to optimise, or a value fixed in advance."""

    info: RuleInfo
    how: Rule | float
    cost_prevalence: float | None = None


def asked_rules(marker: MarkerRun) -> list[Asked]:
    """Youden's index first, which leads the report."""
    study, asked = marker.study, {}

    def ask(kind: str, detail: str, description: str, how: Rule | float, prevalence: float | None = None) -> None:
        setting = f"{kind} {detail}".strip()
        about = {"marker": marker.name, "setting": setting, "kind": kind, "description": description}
        info = RuleInfo.model_validate(about | {"prespecified": not isinstance(how, Rule)})
        asked[setting] = Asked(info, how, prevalence)

    if marker.info.scale == "binary":
        values = (1.0, 2.0) if marker.info.levels else marker.sample.sign * marker.sample.tally.values
        ask("youden", "", "the test's only cut-off", float(max(values, key=lambda v: marker.sample.sign * v)))
    else:
        ask("youden", "", "highest Youden index", rules.YOUDEN)
    for typed in marker.keys.cutoffs:
        value = fixed_value(marker, typed)
        ask("fixed", marker.info.value_text(value), "fixed in advance", value)
    if marker.info.scale == "binary":
        return list(asked.values())
    ask("closest_topleft", "", "closest to the top left corner", rules.NAMED["closest_topleft"])
    if weights := study.cutoff_rules.weights:
        ratio = f"{weights.false_negative:.10g}:{weights.false_positive:.10g}"
        rule = rules.weighted(as_typed(weights.false_negative), as_typed(weights.false_positive))
        ask("weighted", ratio, f"false negative and false positive rates weighted {ratio}", rule)
    if costs := study.cutoff_rules.costs:
        ratio, (n0, n1) = f"{costs.false_negative:.10g}:{costs.false_positive:.10g}", marker.sample.sizes
        stated = {at: as_typed(share) for at, share in by_setting(study.prevalence).items()}
        for at, share in (stated or {"sample prevalence": Fraction(n1, n0 + n1)}).items():
            rule = rules.least_cost(costs.false_negative, costs.false_positive, share)
            description = f"least cost, with a miss and a false alarm costing {ratio} at {at}"
            ask("cost", f"{ratio} at {at}", description, rule, float(share))
    zone = study.grey_zone
    for kind, measure, make, levels in (
        ("min_sensitivity", "sensitivity", rules.min_sensitivity, study.cutoff_rules.min_sensitivity),
        ("min_specificity", "specificity", rules.min_specificity, study.cutoff_rules.min_specificity),
        ("rule_out", "sensitivity", rules.min_sensitivity, [zone.sensitivity] if zone else []),
        ("rule_in", "specificity", rules.min_specificity, [zone.specificity] if zone else []),
    ):
        for level in levels:
            purpose = f"{kind.replace('_', '-')} threshold: " if kind.startswith("rule") else ""
            ask(kind, f"{level:.10g}", f"{purpose}{measure} of at least {100 * level:.10g}%", make(level))
    return list(asked.values())


def fixed_value(marker: MarkerRun, typed: Label, key: str = "cutoffs") -> float:
    """A cut-off from the marker's keys as a number. Raises InputError if it does not suit the data."""
    info, where = marker.info, f"markers.{marker.name}.{key}"
    if info.levels:
        position = label_position(typed, info.levels)
        if position is None:
            raise InputError(f"{where}: '{typed}' is not one of the levels {', '.join(info.levels)}.")
        return position + 1.0
    try:
        value = float(typed)
    except ValueError:
        value = math.nan
    # YAML reads `yes` as True, which is the value 1 of a binary test alone.
    if not math.isfinite(value) or (isinstance(typed, bool) and info.scale != "binary"):
        raise InputError(f"{where}: '{typed}' is not a number. Write it with a decimal point.")
    if not info.measured(value):
        raise InputError(f"{where}: {typed} lies beyond the measuring range, where results cannot be told apart.")
    return value
