"""How well predicted probabilities agree with what happened, and what acting on them is worth.

A sample's score is here the predicted log odds of being positive: infinite for a probability of 0 or 1.
A `prevalence` reweights the classes to it; without one, the sample's own holds.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy import special

from rocanalysis.stats.accuracy import Table
from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.estimate import Estimate, Estimates, UndefinedError, html_table
from rocanalysis.stats.intervals import on_logit_scale, wald
from rocanalysis.stats.models.inference import coefficient_estimates
from rocanalysis.stats.models.logistic import fit_logistic, one_thread
from rocanalysis.stats.models.placements import variance_from
from rocanalysis.stats.models.predictors import quantile_groups, row_worth, subjects_in, taken
from rocanalysis.stats.sample import Sample

_MOST_GROUPS = 10
_GROUP_SIZE = 20
_FEWEST_FOR_A_SPLINE = 20
THRESHOLDS = np.arange(1, 100) / 100


@dataclass(frozen=True)
class Calibration:
    measures: Estimates
    """`calibration_intercept`, `observed_to_expected`, `brier`, and `brier_reference` for the prevalence alone."""
    groups: dict[str, Floats]
    """Subjects grouped by prediction: `predicted`, `observed`, its `lower` and `upper` limit, and `size`."""
    smooth: dict[str, Floats]
    """`predicted` and `observed` along a spline. Empty in a small sample."""

    def _repr_html_(self) -> str:
        return html_table(self.measures)


@dataclass(frozen=True)
class DecisionCurve:
    """Vickers and Elkin's (2006) net benefit of treating from each risk `threshold` on. Treating nobody has 0."""

    threshold: Floats
    net_benefit: Floats
    treat_all: Floats

    @property
    def useful_range(self) -> tuple[float, float] | None:
        """The longest run of thresholds at which the predictions beat treating both all and none."""
        better = self.net_benefit > np.maximum(self.treat_all, 0) + 1e-12
        starts, stops = np.flatnonzero(np.diff(np.r_[False, better, False])).reshape(-1, 2).T
        if not len(starts):
            return None
        longest = np.argmax(stops - starts)
        return float(self.threshold[starts[longest]]), float(self.threshold[stops[longest] - 1])


def log_odds_of(probabilities: Sample) -> Sample:
    """With direction `lower`, the values are probabilities of being negative."""
    sign = probabilities.sign
    return replace(probabilities, score=sign * special.logit(sign * probabilities.score), sign=1)


def calibration(predictions: Sample, prevalence: float | None, confidence: float) -> Calibration:
    sample = _condensed(predictions)
    n0, n1 = sample.sizes
    share = n1 / (n0 + n1) if prevalence is None else prevalence
    weights = np.where(sample.is_positive, share / n1, (1 - share) / n0)
    # Sampling by outcome adds a constant to everyone's log odds.
    shift = 0.0 if prevalence is None else math.log(n1 / n0) - special.logit(prevalence)
    risk, by_class = special.expit(sample.score), prevalence is not None
    expected = float(np.sum(subjects_in(sample) * weights * risk))
    with one_thread():
        found = Estimates(
            calibration_intercept=_coefficient(sample, partial(_intercept, shift=shift, by_class=by_class), confidence),
            observed_to_expected=Estimate(share / expected) if expected else Estimate.undefined("every risk is 0"),
            brier=_brier(sample, weights, confidence, by_class=by_class),
            brier_reference=Estimate(share * (1 - share)),
        )
        return Calibration(found, _groups(sample, weights, shift, confidence), _smooth(sample, shift))


def calibration_slope(predictions: Sample, confidence: float) -> Estimate:
    """The one measure of calibration that does not depend on the prevalence."""
    with one_thread():
        return _coefficient(_condensed(predictions), _slope, confidence)


def decision_curve(predictions: Sample, prevalence: float | None, thresholds: Floats = THRESHOLDS) -> DecisionCurve:
    tally = predictions.tally
    share = tally.sizes[1] / sum(tally.sizes) if prevalence is None else prevalence
    # The margin keeps a prediction that equals the threshold on its side, whatever the rounding.
    alarms, hits = tally.rates[:, np.searchsorted(tally.values, special.logit(thresholds) - 1e-12)]
    harm = (1 - share) * thresholds / (1 - thresholds)
    return DecisionCurve(thresholds, share * hits - harm * alarms, share - harm)


def _condensed(sample: Sample) -> Sample:
    """The same subjects, none missing, in an order that depends on their values alone."""
    if sample.cluster is None:
        status, place = np.nonzero(sample.tally.counts)
        return Sample(status == 1, sample.tally.values[place], 1, sample.tally.counts[status, place].astype(np.int64))
    order = np.lexsort((subjects_in(sample), sample.score, sample.is_positive, sample.cluster))
    return taken(sample, order[sample.present[order]])


def _uncertain(sample: Sample) -> Sample:
    """Without predictions of 0 and 1: those that came true add nothing to the likelihood."""
    certain = np.isinf(sample.score)
    if (certain & ((sample.score > 0) != sample.is_positive)).any():
        raise UndefinedError("an outcome that was given a probability of 0 occurred")
    rest = taken(sample, np.flatnonzero(~certain))
    if not min(rest.sizes):
        raise UndefinedError("a class has no prediction strictly between 0 and 1")
    return rest


def _coefficient(sample: Sample, fit: Callable[[Sample, float], Estimate], confidence: float) -> Estimate:
    try:
        sample = _uncertain(sample)
        result = fit(sample, confidence)
    except UndefinedError as reason:
        return Estimate.undefined(reason)
    return Estimate(result.estimate).without_interval(sample.no_interval) if min(sample.units) < 2 else result


def _slope(sample: Sample, confidence: float) -> Estimate:
    """Tested against 1."""
    fit = fit_logistic(sample.is_positive, sample.score[:, None], subjects_in(sample))
    if len(fit.kept) < 2:
        raise UndefinedError("every prediction is the same")
    if fit.penalized:
        raise UndefinedError("the predictions separate the classes completely")
    return coefficient_estimates(fit, sample.cluster, confidence, np.array([0.0, 1.0]))[1]


def _intercept(sample: Sample, confidence: float, *, shift: float, by_class: bool) -> Estimate:
    """At a slope of 1, tested against 0."""
    from scipy.optimize import brentq

    count, offset = subjects_in(sample), sample.score + shift
    # Newton's method can overshoot when predictions are far off; this root is bracketed.
    reach = np.abs(offset).max() + 50
    value = brentq(lambda a: np.sum(count * (sample.is_positive - special.expit(offset + a))), -reach, reach)
    risk = special.expit(offset + value)
    information = np.sum(count * risk * (1 - risk))
    if information < 1e-9:
        raise UndefinedError("the predictions are too close to 0 and 1 to determine it")
    # The sandwich variance, since the slope need not be 1.
    variance, df = _variance(sample, (sample.is_positive - risk) / information, by_class=by_class)
    name = "robust" if sample.cluster is None else "cluster_robust"
    return wald(value, math.sqrt(variance), confidence, name=name, null=0, df=df)


def _variance(sample: Sample, pulls: Floats, *, by_class: bool) -> tuple[float, float]:
    """The variance of a total over subjects, and its degrees of freedom. `by_class` if class sizes were fixed."""
    count, fewest = subjects_in(sample), min(sample.units)
    stratum = sample.is_positive * np.int64(by_class)
    centred = pulls - (np.bincount(stratum, count * pulls) / np.bincount(stratum, count))[stratum]
    parts = variance_from(math.nan, sample, centred)
    df = max(2 * (fewest - 1), 1)
    return parts.total * (df + 1 + by_class) / df, df


def _brier(sample: Sample, weights: Floats, confidence: float, *, by_class: bool) -> Estimate:
    errors = weights * special.expit(np.where(sample.is_positive, -sample.score, sample.score)) ** 2
    brier = float(np.sum(subjects_in(sample) * errors))
    if min(sample.units) < 2:
        return Estimate(brier).without_interval(sample.no_interval)
    variance, df = _variance(sample, errors, by_class=by_class)
    se = math.sqrt(variance) * (variance > 1e-24 * brier**2)
    return on_logit_scale(brier, se, confidence, df=df)


def _groups(sample: Sample, weights: Floats, shift: float, confidence: float) -> dict[str, Floats]:
    count = subjects_in(sample)
    groups = round(count.sum() * row_worth(sample)) // _GROUP_SIZE
    group = quantile_groups(sample.score, count, min(max(groups, 3), _MOST_GROUPS))
    points = []
    for rows in (group == number for number in np.unique(group)):
        predicted = np.average(special.expit(sample.score[rows]), weights=(count * weights)[rows])
        share = Table.of(sample, rows).share("ppv", confidence)
        observed = special.expit(special.logit([share.estimate, share.lower, share.upper]) - shift)
        points.append([predicted, *observed, count[rows].sum()])
    return dict(zip(("predicted", "observed", "lower", "upper", "size"), np.array(points).T, strict=True))


def _smooth(sample: Sample, shift: float) -> dict[str, Floats]:
    """A logistic fit on a natural cubic spline of the log odds, with three knots, over the middle 98%."""
    sample = taken(sample, np.flatnonzero(np.isfinite(sample.score)))
    if min(sample.units) < _FEWEST_FOR_A_SPLINE:
        return {}
    count = subjects_in(sample)
    shares = [0.01, 0.1, 0.5, 0.9, 0.99]
    start, low, middle, high, end = np.quantile(sample.score, shares, weights=count, method="inverted_cdf")
    if not low < middle < high:
        return {}

    def basis(values: Floats) -> Floats:
        first, second, last = ((values - knot).clip(0) ** 3 for knot in (low, middle, high))
        return np.column_stack([values, (first - last) / (high - low) - (second - last) / (high - middle)])

    fit = fit_logistic(sample.is_positive, basis(sample.score), count)
    if fit.penalized:
        return {}
    grid = np.linspace(start, end, 200)
    return {"predicted": special.expit(grid), "observed": special.expit(fit.predict(basis(grid)) - shift)}
