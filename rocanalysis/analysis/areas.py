"""The empirical curve of a marker: its areas, its heights and its bands."""

import math
from collections.abc import Iterable
from typing import get_args

import numpy as np

from rocanalysis.analysis.findings import Findings, thinned
from rocanalysis.analysis.marker import MarkerRun
from rocanalysis.results.records import prevalence_setting
from rocanalysis.stats.auc import AucInterval
from rocanalysis.stats.bands import Band, fpr_grid, joint_region
from rocanalysis.stats.curve import average_precision
from rocanalysis.stats.empirical import empirical_summary, pointwise_band
from rocanalysis.stats.estimate import Estimate, UndefinedError
from rocanalysis.stats.sample import Sample, Tally
from rocanalysis.stats.summaries import PartialArea, Summary

NO_OWN_PREVALENCE = "a case-control sample has no prevalence of its own"


def analyse_areas(marker: MarkerRun, findings: Findings) -> None:
    """All but the leading AUC, which every marker of a study gets."""
    study = marker.study
    for interval in get_args(AucInterval):
        if interval != study.auc_interval:
            findings.add("auc", "empirical", marker.auc_with(interval), f"interval {interval}")
    for summary in marker.summaries:
        add_summary(findings, "empirical", summary, empirical_summary(marker.resamples, summary, study.confidence))
        if isinstance(summary, PartialArea):
            findings.add("partial_auc_chance", "", Estimate(summary.chance), summary.setting)
            findings.add("partial_auc_maximum", "", Estimate(summary.maximum), summary.setting)
    _bands(marker, findings)


def add_summary(findings: Findings, method: str, summary: Summary, result: Estimate) -> None:
    findings.add(summary.quantity, method, result, summary.setting)
    if isinstance(summary, PartialArea):
        findings.add("partial_auc_standardized", method, summary.standardized(result), summary.setting)


def add_curve(findings: Findings, sample: Sample, cutoffs: Iterable[float] = ()) -> None:
    """The empirical curve from (0, 0) to (1, 1), with the points of these cut-offs among its own."""
    fpr, sensitivity = sample.tally.rates[:, stored_points(sample, cutoffs)[::-1]]
    findings.add_series("roc", "empirical", {"fpr": fpr, "sensitivity": sensitivity})


def stored_points(sample: Sample, cutoffs: Iterable[float]) -> list[int]:
    """Indices into `at_or_above` that trace the curve closely and hold these cut-offs."""
    reported = np.searchsorted(sample.tally.values, sample.sign * np.array(list(cutoffs)))
    return list(thinned(-sample.tally.rates.sum(axis=0), reported))


def add_band(findings: Findings, method: str, name: str, band: Band, note: str = "") -> None:
    kind = "simultaneous" if band.simultaneous else "pointwise"
    columns = {"fpr": band.fpr, "lower": band.lower.ravel(), "upper": band.upper.ravel()}
    findings.add_series("band", method, columns, name, labels=[kind], note=note)


def add_average_precision(marker: MarkerRun, findings: Findings) -> None:
    tally = marker.sample.tally
    if reason := marker.lacks_a_class:
        findings.add("average_precision", "empirical", Estimate.undefined(reason))
        return
    own = Estimate(average_precision(tally), note=own_prevalence_note(tally))
    case_control = marker.study.design == "case_control"
    findings.add("average_precision", "empirical", Estimate.undefined(NO_OWN_PREVALENCE) if case_control else own)
    for setting, prevalence in by_setting(marker.study.prevalence).items():
        findings.add("average_precision", "empirical", Estimate(average_precision(tally, prevalence)), setting)


def by_setting(prevalences: Iterable[float]) -> dict[str, float]:
    return {prevalence_setting(each): each for each in prevalences}


def own_prevalence_note(tally: Tally) -> str:
    return f"at the sample's own prevalence, {tally.sizes[1] / sum(tally.sizes):.3g}"


def _bands(marker: MarkerRun, findings: Findings) -> None:
    sample, confidence = marker.sample, marker.study.confidence
    try:
        band = pointwise_band(marker.resamples, fpr_grid(), confidence)
    except UndefinedError as reason:
        findings.add_series("band", "empirical", {}, "bootstrap", note=Estimate.undefined(reason).note)
    else:
        add_band(findings, "empirical", "bootstrap", band, marker.resamples.note)
    if sample.cluster is None and not sample.no_interval:
        # Each class at the root of the level, so that the two together have it.
        region = joint_region(sample.tally.counts[None], fpr_grid(201), math.sqrt(confidence))
        add_band(findings, "empirical", "kolmogorov_smirnov", region)
