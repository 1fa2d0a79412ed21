"""The estimators that smooth a marker's curve, and the checks of their models."""

from collections.abc import Callable
from functools import partial

import numpy as np

from rocanalysis.analysis.areas import add_band, add_summary
from rocanalysis.analysis.findings import Findings
from rocanalysis.analysis.marker import MarkerRun
from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.bands import fpr_grid
from rocanalysis.stats.binormal import WHOLE_AREA
from rocanalysis.stats.estimate import Estimate, Estimates, UndefinedError
from rocanalysis.stats.estimators import ASSUME_NORMALITY, ESTIMATORS, fit
from rocanalysis.stats.normality import check_normality
from rocanalysis.stats.rules import NAMED, Rule
from rocanalysis.stats.scale import classes
from rocanalysis.stats.smooth_cutoff import smooth_cutoff

POOR_FIT = "the normal model fits these data poorly"


def analyse_smooth(marker: MarkerRun, findings: Findings) -> None:
    suited = ESTIMATORS if marker.info.scale == "continuous" else [marker.binormal_method]
    methods = [name for name in suited if name != "empirical" and name in marker.study.estimators]
    poor_fit = any(name in methods for name in ASSUME_NORMALITY) and _check_normality(marker, findings)
    for method in methods:
        noted = findings.noting(POOR_FIT) if poor_fit and method in ASSUME_NORMALITY else findings
        try:
            (_binormal if method == marker.binormal_method else _distribution_pair)(marker, method, noted)
        except UndefinedError as reason:
            findings.add("auc", method, Estimate.undefined(reason))


def _distribution_pair(marker: MarkerRun, method: str, findings: Findings) -> None:
    marker.require_measured_values()
    if method == "unbiased" and marker.sample.effective_sizes != marker.sample.sizes:
        raise UndefinedError("it is unbiased only for independent rows")
    scale = marker.normal_model.scale if method in ASSUME_NORMALITY else None
    pair = fit(method, *classes(marker.sample.tally), scale, marker.sample.effective_sizes)
    fpr, sensitivity = pair.curve()
    findings.add("auc", method, Estimate(pair.area()[0]))
    _add_curve(findings, method, lambda grid: np.interp(grid, fpr[0], sensitivity[0]))
    _add_cutoffs(findings, method, partial(smooth_cutoff, marker.sample, pair))


def _binormal(marker: MarkerRun, method: str, findings: Findings) -> None:
    curve, confidence = marker.binormal_curve, marker.study.confidence
    findings.add("auc", method, curve.summary(WHOLE_AREA, confidence))
    findings.add_all(method, curve.parameters(confidence))
    for summary in marker.summaries:
        add_summary(findings, method, summary, curve.summary(summary, confidence))
    _add_curve(findings, method, curve.sensitivity)
    if not curve.no_interval:
        for name, simultaneous in (("pointwise", False), ("working_hotelling", True)):
            add_band(findings, method, name, curve.band(fpr_grid()[1:-1], confidence, simultaneous=simultaneous))
    if method == "binormal":
        _add_cutoffs(findings, method, partial(marker.normal_model.optimum, confidence=confidence))
    else:
        findings.add("goodness_of_fit", method, marker.ordinal_fit.goodness_of_fit)
    if curve.hooked:
        findings.caution(
            "hooked",
            f"The binormal curve is hooked: it crosses the diagonal at a false positive rate of "
            f"{curve.chance_crossing:.2f}, which may come from the model and not from the test.",
        )


def _add_curve(findings: Findings, method: str, height: Callable[[Floats], Floats]) -> None:
    fpr = fpr_grid(201)
    findings.add_series("roc", method, {"fpr": np.append(0, fpr), "sensitivity": np.append(0, height(fpr))})


def _add_cutoffs(findings: Findings, method: str, optimum: Callable[[Rule], Estimates]) -> None:
    for setting, rule in NAMED.items():
        findings.add_all(method, optimum(rule), setting)


def _check_normality(marker: MarkerRun, findings: Findings) -> bool:
    """Adds the checks on the model's scale, and says whether its fit is poor."""
    try:
        model = marker.normal_model
    except UndefinedError:
        return False
    if model.power is not None:
        findings.add("boxcox_lambda", "binormal", model.power)
    poor = False
    groups = {"negative": model.negatives, "positive": model.positives}
    for (status, group), size in zip(groups.items(), marker.sample.effective_sizes, strict=True):
        check = check_normality(model.scale.of(group), size)
        findings.add("normality", "shapiro_francia", check.shapiro_francia, status)
        findings.add("misfit", "binormal", Estimate(check.misfit, note=POOR_FIT * check.poor), status)
        findings.add_series("qq", "binormal", {"expected": check.expected, "observed": check.observed}, status)
        poor |= check.poor
    if poor:
        findings.caution("poor_fit", "The normal model fits poorly: do not rely on the estimators that assume it.")
    return poor
