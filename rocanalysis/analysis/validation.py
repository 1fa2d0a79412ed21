"""Cut-offs and scores judged, unchanged, on subjects that had no part in making them."""

import math

import numpy as np

from rocanalysis.analysis.areas import add_average_precision, add_curve
from rocanalysis.analysis.covariates import caution_about_losses
from rocanalysis.analysis.decisions import LIMITS, TWO_SIDED, add_measures
from rocanalysis.analysis.findings import Findings
from rocanalysis.analysis.marker import MarkerRun, sample_of
from rocanalysis.analysis.predictors import config_line, matched, predictors_in
from rocanalysis.analysis.probabilities import analyse_probability, judge_predictions
from rocanalysis.analysis.wording import level_note
from rocanalysis.config import Study
from rocanalysis.ingest.dataset import Column, Dataset
from rocanalysis.results import MarkerInfo
from rocanalysis.results.records import VALIDATION
from rocanalysis.stats.cutoffs import fixed_cutoff
from rocanalysis.stats.estimate import Estimate, UndefinedError
from rocanalysis.stats.models.predictors import Formula, complete_rows, subjects_in
from rocanalysis.stats.sample import Sample
from rocanalysis.stats.two_sided import fixed_two_sided_rule

_UNDECIDED = Estimate.undefined("results beyond the measuring range could lie on either side of the cut-off")


def validate_marker(derived: MarkerRun, apart: Dataset, findings: Findings) -> None:
    """`findings` is about the marker in the derivation data, and already holds its rules."""
    column, confidence = apart.markers[derived.name], derived.study.confidence
    limits = [row.estimate for row in findings.rows if row.marker == derived.name and row.quantity in LIMITS][:2]
    limits = [limit for limit in limits if not math.isnan(limit)]
    _add_frozen(derived, limits, findings)
    info = derived.info.model_copy(update={"below": column.below, "above": column.above})
    marker = MarkerRun(info, derived.study, sample_of(column, apart, info.direction))
    findings = findings.about(marker.sample.sizes, group=VALIDATION)
    if len(column.levels) > len(info.levels):
        findings.add("auc", "empirical", Estimate.undefined("it has ratings that the derivation data do not rank"))
        return
    if not _add_area(marker, findings):
        return
    for setting, cutoff in derived.cutoffs.items():
        if _undecided(column, cutoff, marker.sample.sign):
            findings.add("cutoff", "empirical", _UNDECIDED, setting)
        else:
            _add_cutoff(marker, cutoff, setting, findings)
    if limits and (_undecided(column, limits[0], -1) or _undecided(column, limits[1], 1)):
        findings.add_all("empirical", dict.fromkeys(LIMITS, _UNDECIDED), TWO_SIDED)
    elif limits:
        findings.add_all("empirical", dict(zip(LIMITS, map(Estimate, limits), strict=True)), TWO_SIDED)
        rule = fixed_two_sided_rule(marker.sample, limits[0], limits[1], confidence)
        add_measures(marker, rule.measures, TWO_SIDED, findings)
    if marker.keys.probability and not marker.lacks_a_class:
        analyse_probability(marker, findings)


def judge_score(name: str, formula: Formula, subjects: Dataset, study: Study, findings: Findings) -> None:
    predictors = matched(predictors_in(subjects, list(formula.coefficients), study), formula, f"scores.{name}")
    try:
        sample = Sample(subjects.is_positive, formula.apply(predictors), 1, subjects.count, subjects.cluster)
    except UndefinedError as reason:
        findings.add("auc", "empirical", Estimate.undefined(reason))
        findings.caution("no_score", f"The score could not be computed, because {reason}.")
        return
    score = MarkerRun(MarkerInfo(name=name, direction="higher", scale="continuous", in_full=True), study, sample)
    findings, count = findings.about(sample.sizes), subjects_in(sample)
    complete = int(count[complete_rows(predictors)].sum())
    caution_about_losses(findings, int(count.sum()), complete, "The score", "a predictor")
    if unknown := complete - sum(sample.sizes):
        findings.caution(
            "new_category",
            f"{unknown:,} of {complete:,} could not be scored and were left out: they are in a category for which "
            "the formula has no weight.",
        )
    if not _add_area(score, findings):
        return
    if formula.cutoff is not None:
        _add_cutoff(score, formula.cutoff, "fixed", findings)
    if not score.lacks_a_class:
        # An intercept fitted to cases and controls predicts no risk, whatever prevalence is stated.
        judge_predictions(sample, study, findings, stated=[])


def _add_area(marker: MarkerRun, findings: Findings) -> bool:
    """Whether anyone has a value. With one class alone, its own rate at a cut-off can still be judged."""
    findings.add("auc", "empirical", marker.auc)
    if not marker.lacks_a_class:
        add_curve(findings, marker.sample)
        add_average_precision(marker, findings)
    return sum(marker.sample.sizes) > 0


def _add_cutoff(marker: MarkerRun, cutoff: float, setting: str, findings: Findings) -> None:
    result = fixed_cutoff(marker.sample, cutoff, marker.study.confidence)
    findings.add("cutoff", "empirical", result.cutoff.noting(level_note(marker)), setting)
    add_measures(marker, result.measures, setting, findings)


def _undecided(column: Column, cutoff: float, sign: int) -> bool:
    """Whether the cut-off falls among the values that results beyond the measuring range may have."""
    low = -math.inf if column.below is None else column.below
    high = math.inf if column.above is None else column.above
    # 'Above the range' is itself a rule for higher values, and 'below it' for lower ones.
    low, high = (low, np.nextafter(high, math.inf)) if sign > 0 else (np.nextafter(low, -math.inf), high)
    return not low <= cutoff <= high


def _add_frozen(marker: MarkerRun, limits: list[float], findings: Findings) -> None:
    """The marker's keys that would fix all its rules as they are now."""
    info, lines = marker.info, []
    cutoffs = [value for value in dict.fromkeys(marker.cutoffs.values()) if info.measured(value)]
    if cutoffs and info.scale != "binary":
        lines.append(config_line("cutoffs", [info.value_text(each) if info.levels else each for each in cutoffs]))
    if limits and not info.levels and all(map(info.measured, limits)):
        lines.append(config_line(TWO_SIDED, limits))
    if lines:
        findings.add_series("frozen", "yaml", {}, labels=lines)
