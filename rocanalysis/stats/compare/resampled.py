"""Comparing empirical curves by the bootstrap: areas, parts of the curve, and where two curves cross."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rocanalysis.stats.arrays import Counts, Floats
from rocanalysis.stats.compare.areas import no_interval
from rocanalysis.stats.compare.difference import Difference, Drawn, Withheld, contrast_variance
from rocanalysis.stats.compare.score import Share, correlations, score_difference
from rocanalysis.stats.curve import trace
from rocanalysis.stats.estimate import Estimate
from rocanalysis.stats.intervals import critical_value
from rocanalysis.stats.resampling import Resamples, Scheme
from rocanalysis.stats.sample import Sample
from rocanalysis.stats.summaries import Height, Summary

_FPR = np.array([0.01, 0.025, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95])
# These three were set by simulation.
_SPARE_SUBJECTS = 6
"""One curve's interval allows for the steps of its thresholds, which largely cancel in a difference."""
_HALF_SPARED_AT = 8
_HALF_BELIEVED_AT = 20
_FEWEST_FOR_MARGINS = 10
_SMALLEST_CROSSING = 0.02
"""A curve that is ahead by less sensitivity than this is not worth a caution, however large the sample."""


@dataclass(frozen=True, eq=False)
class Redrawn:
    """One curve in each of the resamples that it shares with others. One pass serves every comparison."""

    resamples: Resamples
    summaries: Sequence[Summary] = ()

    @property
    def sample(self) -> Sample:
        return self.resamples.sample

    @cached_property
    def observed(self) -> Floats:
        """The heights at _FPR, the area, then the summaries."""
        return np.asarray(self._statistics(self.sample.tally.counts[None])[0])

    @cached_property
    def draws(self) -> Floats:
        return self.resamples.apply(self._statistics, Scheme.STRATIFIED)

    def _statistics(self, counts: Counts) -> Floats:
        heights, areas = trace(counts, np.append(_FPR, 1))
        return np.column_stack([heights[:, :-1], areas[:, -1], *(each.of_counts(counts) for each in self.summaries)])


def bootstrap_difference(first: Redrawn, second: Redrawn) -> Difference:
    """The difference in area, by the stratified percentile bootstrap."""
    column = len(_FPR)
    estimate = float(first.observed[column] - second.observed[column])
    if reason := no_interval([first.sample, second.sample]):
        return Withheld.because(reason, estimate)
    return Drawn(estimate, first.draws[:, column] - second.draws[:, column], "bootstrap", first.resamples.note)


def summary_difference(
    first: Redrawn, second: Redrawn, summary: Summary, own: Sequence[Estimate], confidence: float
) -> Difference:
    """By the score method, from each curve's `own` interval and the correlation between their resamples."""
    for each in own:
        if math.isnan(each.lower):
            return Withheld(Estimate(own[0].estimate - own[1].estimate, note=each.note))
    draws = np.stack([each.draws[:, len(_FPR) + 1 + each.summaries.index(summary)] for each in (first, second)])
    covariance = np.cov(draws[:, ~np.isnan(draws).any(axis=0)].round(13))
    samples = first.sample, second.sample
    correlation = float(correlations(covariance, samples)[0, 1])
    one, other = (_as_share(*each, summary, confidence) for each in zip(own, samples, strict=True))
    se = math.sqrt(contrast_variance(covariance))
    fewest = min(min(sample.units) for sample in samples)
    few, doubt = fewest < _FEWEST_FOR_MARGINS, _HALF_BELIEVED_AT / (_HALF_BELIEVED_AT + fewest)
    return replace(
        score_difference(one, other, correlation, se, summary.maximum, skewed=True, doubt=doubt),
        note=first.resamples.note,
        no_margins=f"a margin for a part of the curve needs {_FEWEST_FOR_MARGINS} subjects in each class" * few,
    )


def _as_share(own: Estimate, sample: Sample, summary: Summary, confidence: float) -> Share:
    """A binomial share of about the size at which Wilson's interval would have the curve's own limits."""
    lower, estimate, upper = np.clip(np.divide([own.lower, own.estimate, own.upper], summary.maximum), 0, 1).tolist()
    # On the arcsine scale, the angle between Wilson's limits has the tangent z / sqrt(size).
    angle = math.asin(math.sqrt(upper)) - math.asin(math.sqrt(lower))
    size = (critical_value(confidence) / math.tan(angle)) ** 2
    # One class sets the thresholds and the other is counted. Steps matter as far as the first is scarce in the range.
    setting, counted = (sample.effective_sizes[status] for status in (summary.mirror, not summary.mirror))
    scarcity = counted / (counted + setting * float(summary.error_rates[-1]))
    size += _SPARE_SUBJECTS * scarcity * size / (size + _HALF_SPARED_AT)
    return Share.binomial(estimate, min(size, counted) if isinstance(summary, Height) else size)


def crossing(first: Redrawn, second: Redrawn, confidence: float) -> Estimate:
    """A false positive rate at which the curves cross, if each is clearly above the other somewhere.

    Both claims must pass a one-sided test that holds over all the rates examined at once.
    """
    if reason := no_interval([first.sample, second.sample]):
        return Estimate.undefined(reason)
    gaps, draws = (first.observed - second.observed)[: len(_FPR)], (first.draws - second.draws)[:, : len(_FPR)]
    draws = draws[~np.isnan(draws).any(axis=1)]
    # Where every positive is found, or none, resamples do not vary; one more positive could change that.
    errors = np.sqrt(draws.var(axis=0) + sum(each.sample.effective_sizes[1] ** -2 for each in (first, second)))
    noise, leads = (draws - draws.mean(axis=0)) / errors, []
    for side in (1, -1):
        needed = np.maximum(errors * np.quantile((side * noise).max(axis=1), confidence), _SMALLEST_CROSSING)
        if not (side * gaps > needed).any():
            return Estimate.undefined("the data show no clear crossing")
        leads.append(int(np.argmax(side * gaps / needed)))
    start, stop = sorted(leads)
    changes = start + np.flatnonzero(np.diff(gaps[start : stop + 1] > 0))
    at = changes[len(changes) // 2]
    rate = _FPR[at] + (_FPR[at + 1] - _FPR[at]) * gaps[at] / (gaps[at] - gaps[at + 1])
    return Estimate(rate, note=f"the {'first' if leads[0] < leads[1] else 'second'} is higher at lower rates")
