"""The empirical AUC with each of its intervals. The test against 0.5 always inverts the interval."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from rocanalysis.stats.delong import AreaVariance, area_variance, hanley_mcneil_variance
from rocanalysis.stats.estimate import Estimate
from rocanalysis.stats.intervals import (
    boundary,
    clipped,
    critical_value,
    on_logit_scale,
    percentile,
    two_sided_p,
    wald,
)
from rocanalysis.stats.resampling import Resamples
from rocanalysis.stats.sample import Sample

FormulaInterval = Literal["score", "wald", "logit", "hanley_mcneil"]
AucInterval = Literal[FormulaInterval, "bootstrap"]
CHANCE = 0.5


def empirical_auc(sample: Sample, interval: FormulaInterval, confidence: float) -> Estimate:
    """The AUC with an interval from a formula. The standard error is DeLong's, except for `hanley_mcneil`."""
    variance = area_variance(sample)
    if sample.no_interval:
        return Estimate(variance.area).without_interval(sample.no_interval)
    return _FORMULAS[interval](sample, variance, confidence)


def bootstrap_auc(resamples: Resamples, confidence: float) -> Estimate:
    """The AUC with its stratified percentile interval, and DeLong's standard error."""
    plain = empirical_auc(resamples.sample, "wald", confidence)
    if resamples.sample.no_interval:
        return plain
    result = percentile(plain.estimate, resamples.areas(), confidence, name="bootstrap", null=CHANCE)
    return replace(result, se=plain.se).noting(resamples.note)


def score_variance(sample: Sample, variance: AreaVariance) -> Callable[[float], float]:
    """The variance that the area would have at each true value.

    It is Newcombe's (2006), times a ratio that moves from a prior value to the one that DeLong's
    variance implies as the information in the sample grows. The constants were chosen by simulation.
    """
    n0, n1 = sample.effective_sizes
    mean_size = (n0 + n1) / 2

    def newcombe(auc: float) -> float:
        return hanley_mcneil_variance(auc, mean_size, mean_size) * mean_size**2 / (n0 * n1)

    ratio = 1.05 + 1.25 * ((n0 - n1) / (n0 + n1)) ** 2
    if variance.total > 0:
        parts = variance.from_negatives, variance.from_positives
        welch = sum(parts) ** 2 / sum(part**2 / (n - 1) for part, n in zip(parts, sample.units, strict=True))
        weight = 4 * variance.area * (1 - variance.area) * min(welch, 2 * (min(sample.units) - 1))
        ratio = (weight * variance.total / newcombe(variance.area) + 4 * ratio) / (weight + 4)
    return lambda auc: ratio * newcombe(auc)


def score_interval(sample: Sample, variance: AreaVariance, confidence: float) -> Estimate:
    """The true values from which the area lies within z of their own standard errors.

    Near 1, one misplaced subject drags the area far down, so a limit that faces the nearer end gets an
    allowance for skewness. It is zero at 0.5, and so leaves the test against chance as it is.
    """
    auc, at, z = variance.area, score_variance(sample, variance), critical_value(confidence)

    def plausible(true: float) -> bool:
        faces_end = (true - auc) * (true - CHANCE) > 0 and 0 < true < 1
        skew = z * z * abs(2 * true - 1) * at(true) / (16 * true * (1 - true)) if faces_end else 0
        return abs(auc - true) <= z * math.sqrt(at(true)) + skew

    lower, upper = (boundary(plausible, auc, end) for end in (0, 1))
    statistic = (auc - CHANCE) / math.sqrt(at(CHANCE))
    se = math.sqrt(variance.total)
    return Estimate(auc, se, lower, upper, "score", statistic, p_value=two_sided_p(statistic))


def _wald(sample: Sample, variance: AreaVariance, confidence: float) -> Estimate:
    return clipped(wald(variance.area, math.sqrt(variance.total), confidence, name="wald", null=CHANCE), 0, 1)


def _logit(sample: Sample, variance: AreaVariance, confidence: float) -> Estimate:
    return on_logit_scale(variance.area, math.sqrt(variance.total), confidence, null=CHANCE)


def _hanley_mcneil(sample: Sample, variance: AreaVariance, confidence: float) -> Estimate:
    if sample.cluster is not None:
        return Estimate(variance.area).without_interval("this formula assumes independent rows")
    se = math.sqrt(hanley_mcneil_variance(variance.area, *sample.sizes))
    return clipped(wald(variance.area, se, confidence, name="hanley_mcneil", null=CHANCE), 0, 1)


_FORMULAS = {"score": score_interval, "wald": _wald, "logit": _logit, "hanley_mcneil": _hanley_mcneil}
