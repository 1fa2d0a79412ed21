"""A marker's cut-offs, and how each performs."""

import math
from dataclasses import replace
from typing import Final

import numpy as np

from rocanalysis.analysis.areas import NO_OWN_PREVALENCE, by_setting, own_prevalence_note, stored_points
from rocanalysis.analysis.findings import Findings
from rocanalysis.analysis.marker import MarkerRun
from rocanalysis.analysis.rules import Asked, asked_rules, fixed_value
from rocanalysis.analysis.wording import level_note, positive_when, same_split
from rocanalysis.results import RuleInfo
from rocanalysis.stats.accuracy import AT_SAMPLE_PREVALENCE, CELLS, at_prevalence, expected_cost, threshold_table
from rocanalysis.stats.arrays import Bools
from rocanalysis.stats.cutoffs import Cutoff, chosen_cutoff, fixed_cutoff
from rocanalysis.stats.estimate import Estimate, Estimates, UndefinedError
from rocanalysis.stats.grey_zone import grey_zone_shares
from rocanalysis.stats.rules import Rule
from rocanalysis.stats.two_sided import fixed_two_sided_rule, looks_two_sided, two_sided_rule

TWO_SIDED: Final = "two_sided"
LIMITS = ("cutoff_low", "cutoff_high")


def analyse_decisions(marker: MarkerRun, findings: Findings) -> None:
    """Also fills `marker.cutoffs`."""
    asked = asked_rules(marker)
    for rule in asked:
        _apply(marker, rule, findings)
    _grey_zone(marker, findings)
    two_sided = _two_sided(marker, findings)
    _thresholds(marker, asked, [*marker.cutoffs.values(), *two_sided], findings)


def add_measures(marker: MarkerRun, found: Estimates, setting: str, findings: Findings) -> None:
    """The measures of a 2x2 table, each labelled with the prevalence that it assumes."""
    if marker.lacks_a_class:
        findings.add_all("empirical", {name: found[name] for name in (*CELLS, "sensitivity", "specificity")}, setting)
        return
    for name, result in found.items():
        if name not in AT_SAMPLE_PREVALENCE:
            findings.add(name, "empirical", result, setting)
        elif marker.study.design != "case_control":
            label = own_prevalence_note(marker.sample.tally) * (name != "prevalence")
            findings.add(name, "empirical", result.noting(label), setting)
    for stated, prevalence in by_setting(marker.study.prevalence).items():
        findings.noting(f"at {stated}").add_all("empirical", at_prevalence(found, prevalence), f"{setting}, {stated}")


def _apply(marker: MarkerRun, asked: Asked, findings: Findings) -> None:
    setting, confidence = asked.info.setting, marker.study.confidence
    try:
        if isinstance(asked.how, Rule):
            result = chosen_cutoff(marker.resamples, asked.how, confidence)
        else:
            result = fixed_cutoff(marker.sample, asked.how, confidence)
    except UndefinedError as reason:
        findings.rules.append(asked.info)
        findings.add("cutoff", "empirical", Estimate.undefined(reason), setting)
        return
    info = _described(asked.info, result, marker)
    findings.rules.append(info)
    marker.cutoffs[setting] = result.cutoff.estimate
    remarks = [
        f"positive when {info.positive_when}",
        "pre-specified" if info.prespecified else "data-driven",
        f"same split {info.same_split}" * bool(info.same_split),
        f"tied with {', '.join(info.tied)}" * bool(info.tied),
        level_note(marker),
    ]
    findings.add("cutoff", "empirical", result.cutoff.noting(*remarks), setting)
    add_measures(marker, result.measures, setting, findings)
    if asked.cost_prevalence is not None and (costs := marker.study.cutoff_rules.costs):
        cost = expected_cost(result.measures, costs.false_negative, costs.false_positive, asked.cost_prevalence)
        findings.add("expected_cost", "empirical", cost, setting)


def _described(rule: RuleInfo, result: Cutoff, marker: MarkerRun) -> RuleInfo:
    cutoff = result.cutoff.estimate
    if rule.prespecified:
        return rule.model_copy(update={"positive_when": marker.info.rule_text(cutoff)})
    leading, *tied = (positive_when(marker, value) for value in (cutoff, *result.tied))
    return rule.model_copy(update={"positive_when": leading, "same_split": same_split(marker, cutoff), "tied": tied})


def _grey_zone(marker: MarkerRun, findings: Findings) -> None:
    zone = marker.study.grey_zone
    if zone is None or marker.info.scale == "binary":
        return
    by_kind = {setting.split()[0]: value for setting, value in marker.cutoffs.items()}
    rule_out, rule_in = (by_kind.get(kind, math.nan) for kind in ("rule_out", "rule_in"))
    shares = grey_zone_shares(marker.sample, rule_out, rule_in)
    if marker.study.design == "case_control":
        shares["grey_zone_share"] = Estimate.undefined(NO_OWN_PREVALENCE)
    else:
        shares["grey_zone_share"] = shares["grey_zone_share"].noting(own_prevalence_note(marker.sample.tally))
    findings.add_all("empirical", shares)
    for setting, prevalence in by_setting(marker.study.prevalence).items():
        share = grey_zone_shares(marker.sample, rule_out, rule_in, prevalence)["grey_zone_share"]
        findings.add("grey_zone_share", "empirical", share, setting)


def _two_sided(marker: MarkerRun, findings: Findings) -> list[float]:
    """Adds the two-sided rule where it applies, and returns its cut-offs."""
    asked, seen, confidence = marker.keys.two_sided, looks_two_sided(marker.sample), marker.study.confidence
    if seen:
        findings.caution(
            "two_sided",
            "Both low and high values point to a positive, so the AUC and a single cut-off understate this marker.",
        )
    if not (seen if asked is None else asked):
        return []
    fixed = isinstance(asked, tuple)
    description = "fixed in advance" if fixed else "highest Youden index with a low and a high cut-off"
    info = RuleInfo(marker=marker.name, setting=TWO_SIDED, kind=TWO_SIDED, description=description, prespecified=fixed)
    if isinstance(asked, tuple):
        low, high = (fixed_value(marker, typed, TWO_SIDED) for typed in asked)
        rule = fixed_two_sided_rule(marker.sample, low, high, confidence)
        when = f"{marker.info.rule_text(low, 'lower')} or {marker.info.rule_text(high, 'higher')}"
    else:
        try:
            rule = two_sided_rule(marker.resamples, confidence)
        except UndefinedError as reason:
            findings.rules.append(info)
            findings.add_all("empirical", dict.fromkeys(LIMITS, Estimate.undefined(reason)), TWO_SIDED)
            return []
        when = f"{positive_when(marker, rule.low, 'lower')} or {positive_when(marker, rule.high, 'higher')}"
    findings.rules.append(info.model_copy(update={"positive_when": when}))
    remarks = f"positive when {when}", "pre-specified" if fixed else "data-driven", level_note(marker)
    for name, limit in zip(LIMITS, (rule.low, rule.high), strict=True):
        findings.add(name, "empirical", Estimate(limit).noting(*remarks), TWO_SIDED)
    add_measures(marker, rule.measures, TWO_SIDED, findings)
    return [rule.low, rule.high]


def _thresholds(marker: MarkerRun, asked: list[Asked], reported: list[float], findings: Findings) -> None:
    sample, study = marker.sample, marker.study
    points = [point for point in stored_points(sample, reported) if point < len(sample.tally.values)]
    columns = {"cutoff": sample.sign * sample.tally.values[points] + 0.0} | threshold_table(sample.tally, points)
    if study.design == "case_control":
        columns = {name: values for name, values in columns.items() if name not in AT_SAMPLE_PREVALENCE}
    for rule in asked:
        if (share := rule.cost_prevalence) is not None and (costs := study.cutoff_rules.costs):
            misses, alarms = 1 - columns["sensitivity"], 1 - columns["specificity"]
            columns[rule.info.setting] = (
                costs.false_negative * share * misses + costs.false_positive * (1 - share) * alarms
            )
    note = f"{len(points)} of the {len(sample.tally.values)} cut-offs" * (len(points) < len(sample.tally.values))
    labels = (positive_when(marker, cutoff) for cutoff in columns["cutoff"].tolist())
    findings.add_series("thresholds", "empirical", columns, labels=labels, note=note)


def analyse_indeterminate(marker: MarkerRun, rows: Bools, findings: Findings) -> None:
    """The AUC and each cut-off again, with indeterminate results read first as positive, then as negative."""
    lowest, highest = -math.inf, math.inf
    if marker.info.scale == "binary":
        # Such a test has no ranks beyond its two results.
        lowest, highest = sorted(
            marker.sample.sign * np.array([1, 2]) if marker.info.levels else marker.sample.tally.values
        )
    for reading, score in (("positive", highest), ("negative", lowest)):
        filled = replace(marker, sample=replace(marker.sample, score=np.where(rows, score, marker.sample.score)))
        setting, found = f"indeterminate as {reading}", findings.about(filled.sample.sizes)
        found.add("auc", "empirical", filled.auc, setting)
        for rule in asked_rules(marker):
            if rule.info.setting in marker.cutoffs and rule.info.kind in ("youden", "fixed"):
                measures = fixed_cutoff(
                    filled.sample, marker.cutoffs[rule.info.setting], marker.study.confidence
                ).measures
                for name in ("sensitivity", "specificity"):
                    result = measures[name] if rule.info.prespecified else Estimate(measures[name].estimate)
                    found.add(name, "empirical", result, f"{rule.info.setting}, {setting}")
