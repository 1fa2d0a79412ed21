"""Where each row stands among the other class, and what that implies for the variance of an area."""

import numpy as np

from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.delong import AreaVariance
from rocanalysis.stats.sample import Sample


def placements(sample: Sample) -> Floats:
    """For each row, the share of the other class against which it is ranked rightly. Ties count half."""
    rates = sample.tally.rates
    negatives_above, positives_above = (rates[:, :-1] + rates[:, 1:])[:, sample.position] / 2
    return np.asarray(np.where(sample.is_positive, 1 - negatives_above, positives_above))


def variance_from(area: float, sample: Sample, influence: Floats) -> AreaVariance:
    """The variance of an area, given the pull on it of one subject in each row."""
    if area in (0, 1):
        # The area cannot move either way from its bound, whatever the influences say.
        return AreaVariance(area, 0, 0)
    by_class = [influence * rows for rows in (~sample.is_positive, sample.is_positive)]
    if sample.cluster is None:
        count = 1 if sample.count is None else sample.count
        return AreaVariance(area, *(float(np.sum(count * part**2)) for part in by_class))
    negatives, positives = (sample.by_cluster(part) for part in by_class)
    return AreaVariance(
        area, float(np.sum(negatives**2)), float(np.sum(positives**2)), 2 * float(np.sum(negatives * positives))
    )
