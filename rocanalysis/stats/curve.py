"""The empirical ROC curve of weighted counts: its height, its area and its precision."""

import numpy as np

from rocanalysis.stats.arrays import Counts, Floats
from rocanalysis.stats.compiled import compiled, vectorised
from rocanalysis.stats.sample import Tally


@vectorised
def _total(weights: Floats) -> float:
    total = 0.0
    for k in range(len(weights)):
        total += weights[k]
    return total


@compiled
def trace(counts: Counts, fpr: Floats) -> tuple[Floats, Floats]:
    """The curve's height at each of the rising `fpr`, and the area up to there.

    Ties are crossed in a straight line, and the height on a vertical step is that of its top.
    """
    heights = np.empty((len(counts), len(fpr)))
    areas = np.empty_like(heights)
    for row in range(len(counts)):
        negatives, positives = counts[row, 0], counts[row, 1]
        n0, n1 = _total(negatives), _total(positives)
        false = true = area = 0.0
        k = len(negatives) - 1
        for point in range(len(fpr)):
            target = fpr[point] * n0
            # 1 - 0.9 falls just short of 0.1, and must still reach the step that stands there.
            reach = target * (1 + 1e-13)
            while k >= 0:
                # An unsigned index skips the check for a negative one.
                across, up = negatives[np.uint64(k)], positives[np.uint64(k)]
                if false + across > reach:
                    break
                area += across * (true + up / 2)
                false += across
                true += up
                k -= 1
            run = max(target - false, 0.0) if k >= 0 else 0.0
            rise = positives[k] * run / negatives[k] if run > 0 else 0.0
            heights[row, point] = (true + rise) / n1 if n0 > 0 else np.nan
            areas[row, point] = (area + run * (true + rise / 2)) / (n0 * n1)
    return heights, areas


def area(counts: Counts) -> Floats:
    """The area under the whole curve: the chance that a positive outranks a negative, ties counting half."""
    return trace(counts, np.ones(1))[1][:, 0]


def mirrored(counts: Counts) -> Counts:
    """The counts whose curve is specificity against the false negative rate."""
    return np.ascontiguousarray(counts[:, ::-1, ::-1])


def precision(tally: Tally, prevalence: float | None = None) -> Floats:
    """The PPV with each value as the cut-off, at a stated prevalence or else at the sample's."""
    false, true = tally.at_or_above[:, :-1]
    if prevalence is not None:
        false, true = tally.rates[0, :-1] * (1 - prevalence), tally.rates[1, :-1] * prevalence
    return np.asarray(true / (true + false))


def average_precision(tally: Tally, prevalence: float | None = None) -> float:
    """The mean, over the positives, of the precision at their own value."""
    return float(np.sum(tally.counts[1] * precision(tally, prevalence)) / tally.sizes[1])
