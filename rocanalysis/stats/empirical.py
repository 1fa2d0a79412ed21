"""Intervals for parts of the empirical curve, from the Bayesian bootstrap."""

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
    return Band(fpr, np.minimum(lower, heights), np.maximum(upper, heights), simultaneous=False)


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
