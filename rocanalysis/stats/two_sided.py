"""Markers that are abnormal both when low and when high (Harańczyk's figure 3)."""

import math
from dataclasses import dataclass

import numpy as np

from rocanalysis.stats.accuracy import Table, measures
from rocanalysis.stats.arrays import Counts, Floats
from rocanalysis.stats.compiled import compiled
from rocanalysis.stats.estimate import Estimates, UndefinedError, html_table
from rocanalysis.stats.optimism import apparent_only, honest_measures
from rocanalysis.stats.resampling import Resamples, Scheme
from rocanalysis.stats.sample import Sample

_FALSE_ALARMS = 0.005
_SMALLEST_GAIN = 0.1


@dataclass(frozen=True)
class TwoSidedRule:
    """A subject tests positive at or below `low`, and at or above `high`."""

    low: float
    high: float
    measures: Estimates

    def _repr_html_(self) -> str:
        return f"<p>Positive if ≤ {self.low!r} or ≥ {self.high!r}</p>{html_table(self.measures)}"


def looks_two_sided(sample: Sample) -> bool:
    """Whether the curve runs clearly above the diagonal at high values and clearly under it at low ones."""
    tally, (n0, n1) = sample.tally, sample.effective_sizes
    low, high = (int(index) for index in _best_gaps(tally.counts[None])[0])
    youden = tally.rates[1] - tally.rates[0]
    weaker_side = min(youden[high], -youden[low])
    # Smirnov's one-sided tail. Under any one-way relation, one of the two sides is at most chance.
    return bool(weaker_side > _SMALLEST_GAIN and math.exp(-2 * weaker_side**2 / (1 / n0 + 1 / n1)) < _FALSE_ALARMS)


def fixed_two_sided_rule(sample: Sample, low: float, high: float, confidence: float) -> TwoSidedRule:
    """The performance of two cut-offs that were set without looking at these data."""
    values = sample.sign * sample.score
    return TwoSidedRule(low, high, measures(Table.of(sample, (values <= low) | (values >= high)), confidence))


def two_sided_rule(resamples: Resamples, confidence: float) -> TwoSidedRule:
    """The pair of cut-offs with the highest Youden index. Raises UndefinedError if one cut-off does as well."""
    sample, values = resamples.sample, resamples.sample.tally.values
    low, high = _best_gaps(sample.tally.counts[None])[0].astype(int)
    if not 0 < low < high < len(values):
        raise UndefinedError("a second cut-off adds nothing")
    table = Table.of(sample, (sample.score < values[low]) | (sample.score >= values[high]))
    if sample.no_interval:
        found = apparent_only(table, sample.no_interval)
    else:
        found = honest_measures(table, *_rates_and_optimism(resamples), confidence, resamples.note)
    lower, upper = sorted(float(sample.sign * value + 0.0) for value in (values[low - 1], values[high]))
    return TwoSidedRule(lower, upper, found)


def _rates_and_optimism(resamples: Resamples) -> tuple[Floats, Floats]:
    """As `optimism.rates_and_optimism`, with each resample choosing two cut-offs."""

    def rates(drawn: Counts, left_out: Counts) -> Floats:
        low, high = _best_gaps(drawn).T[:, :, None, None]
        index = np.arange(drawn.shape[2])
        called = (index < low) | (index >= high)
        with np.errstate(invalid="ignore"):
            judged = (drawn, left_out, resamples.tally.counts[None])
            return np.stack([(counts * called).sum(axis=2) / counts.sum(axis=2) for counts in judged], axis=1)

    found = resamples.apply(rates, Scheme.STRATIFIED, Scheme.LEFT_OUT)
    in_bag, left_out, in_sample = found[~np.isnan(found[:, 0]).any(axis=1)].swapaxes(0, 1)
    return left_out, (in_bag - in_sample).sum(axis=0) / max(len(in_bag), 1)


@compiled
def _best_gaps(counts: Counts) -> Floats:
    """The run of values [low, high) to call negative: the maximum subarray of each value's gain in J."""
    gaps = np.zeros((len(counts), 2))
    for row in range(len(counts)):
        negatives, positives = counts[row, 0], counts[row, 1]
        n0, n1 = negatives.sum(), positives.sum()
        best = run = 0.0
        start = 0
        for k in range(len(negatives)):
            run += negatives[k] * n1 - positives[k] * n0
            if run <= 0 and positives[k] > 0:
                run, start = 0.0, k + 1
            elif run > best or (run == best and gaps[row, 1] == k and positives[k] == 0):
                best, gaps[row, 0], gaps[row, 1] = run, start, k + 1
    return gaps
