"""Intervals for parts of the empirical curve, from the Bayesian bootstrap."""

from dataclasses import replace

import numpy as np

from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.bands import Band
from rocanalysis.stats.curve import trace
from rocanalysis.stats.estimate import Estimate, UndefinedError
from rocanalysis.stats.intervals import percentile, percentile_limits
from rocanalysis.stats.resampling import Resamples, Scheme
from rocanalysis.stats.sample import Sample
from rocanalysis.stats.summaries import PartialArea, Summary

_FEWEST_IN_CLASS = 5
_FEWEST_IN_RANGE = 3


def empirical_summary(resamples: Resamples, summary: Summary, confidence: float) -> Estimate:
    """A partial area or a height of the empirical curve, with its interval and the test against the diagonal."""
    sample = resamples.sample
    estimate = summary.of_counts(sample.tally.counts[None])[0]
    if reason := _too_few(sample) or _too_thin(sample, summary):
        return Estimate(estimate).without_interval(reason)
    draws = resamples.apply(summary.of_counts, Scheme.BAYESIAN)
    result = percentile(estimate, draws, confidence, name="bayesian_bootstrap", null=summary.chance)
    if result.interval:
        result = _allowing_unseen(result, summary, sample, confidence)
    return result.noting(resamples.note)


def pointwise_band(resamples: Resamples, fpr: Floats, confidence: float) -> Band:
    """Limits for the sensitivity at each of the rising `fpr`, one at a time."""
    if reason := _too_few(resamples.sample):
        raise UndefinedError(reason)
    draws = resamples.apply(lambda counts: trace(counts, fpr)[0], Scheme.BAYESIAN)
    lower, upper = percentile_limits(draws[~np.isnan(draws).any(axis=1)], confidence)
    if np.isnan(lower).any():
        raise UndefinedError("there are too few replicates for this confidence level")
    heights = trace(resamples.sample.tally.counts[None], fpr)[0][0]
    highest_lower, lowest_upper = _bounds_on_limits(fpr, *resamples.sample.effective_sizes, confidence)
    lower, upper = np.min([lower, heights, highest_lower], axis=0), np.max([upper, heights, lowest_upper], axis=0)
    return Band(fpr, lower, upper, simultaneous=False)


def _bounds_on_limits(fpr: Floats, negatives: float, positives: float, confidence: float) -> tuple[Floats, Floats]:
    """The highest lower limit and the lowest upper one, as a sample can miss about 3 / n of a class altogether.

    If the negatives that it missed may hold the cut-off, every positive may lie above it.
    """
    seen_negatives, seen_positives = (1 - confidence) ** (1 / np.array([negatives, positives]))
    return np.where(fpr < 1, seen_positives, 1), np.where(fpr > seen_negatives, 1, 1 - seen_positives)


def _allowing_unseen(result: Estimate, summary: Summary, sample: Sample, confidence: float) -> Estimate:
    """Limits within those bounds on the summary's mean height, and the test that inverts them."""
    across, along = sample.effective_sizes[:: -1 if summary.mirror else 1]
    start, chance = summary.error_rates[0], summary.chance / summary.maximum
    highest_lower, lowest_upper = np.multiply(_bounds_on_limits(start, across, along, confidence), summary.maximum)
    least_p = chance**along if result.estimate > summary.chance else max((1 - chance) ** along, start**across)
    lower, upper = min(result.lower, highest_lower), max(result.upper, lowest_upper)
    return replace(result, lower=lower, upper=upper, p_value=max(result.p_value, least_p))


def _too_few(sample: Sample) -> str:
    if sample.no_interval or min(sample.units) >= _FEWEST_IN_CLASS:
        return sample.no_interval
    return f"resampling a class of fewer than {_FEWEST_IN_CLASS} subjects gives limits that are too narrow"


def _too_thin(sample: Sample, summary: Summary) -> str:
    if not isinstance(summary, PartialArea):
        return ""
    low, high = summary.error_rates
    if round(sample.effective_sizes[summary.mirror] * min(high, 1 - low), 9) >= _FEWEST_IN_RANGE:
        return ""
    return f"this range rests on fewer than {_FEWEST_IN_RANGE} {'positives' if summary.mirror else 'negatives'}"
