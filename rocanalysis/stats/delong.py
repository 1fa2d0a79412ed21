"""The variance of empirical areas from placements: DeLong et al. 1988, and Obuchowski 1997 for clusters."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rocanalysis.stats.arrays import Bools, Floats, Ints
from rocanalysis.stats.compiled import compiled, inlined
from rocanalysis.stats.curve import area
from rocanalysis.stats.parallel import side_by_side
from rocanalysis.stats.sample import Sample


@dataclass(frozen=True)
class AreaVariance:
    """An area and the parts of its variance. They are NaN for a class of one."""

    area: float
    from_negatives: float
    from_positives: float
    between: float = 0
    """Twice the covariance of the two parts, where a cluster holds both classes."""

    @property
    def total(self) -> float:
        return max(self.from_negatives + self.from_positives + self.between, 0)


def area_variance(sample: Sample) -> AreaVariance:
    counts = sample.tally.counts
    whole = float(area(counts[None])[0])
    if min(sample.units) < 2:
        return AreaVariance(whole, math.nan, math.nan)
    if sample.cluster is None:
        squares = _sums_of_squares(counts, *sample.sizes, whole)
        return AreaVariance(whole, *(squares * _small_sample_factors(sample)))
    negatives, positives = _cluster_influence(sample)
    factors = _small_sample_factors(sample)
    return AreaVariance(
        whole,
        float(factors[0] * np.sum(negatives**2)),
        float(factors[1] * np.sum(positives**2)),
        float(2 * _cross_factor(sample) * np.sum(negatives * positives)),
    )


def area_covariance(samples: Sequence[Sample]) -> Floats:
    """The covariance matrix of the areas of samples over the same rows, however much they overlap.

    Each sample needs two units of each class.
    """
    if samples[0].cluster is None:
        rows = len(samples[0].score)
        scaled = np.stack(
            side_by_side(lambda s: _row_influence(s, np.sqrt(_small_sample_factors(s))), samples, rows=rows)
        )
        weighted = scaled if samples[0].count is None else scaled * samples[0].count
        return _products(weighted, scaled)
    sums = np.stack([_cluster_influence(sample) for sample in samples])
    within = sums * np.sqrt([_small_sample_factors(sample) for sample in samples])[:, :, None]
    across = sums * np.sqrt([_cross_factor(sample) for sample in samples])[:, None, None]
    between = _products(across[:, 0], across[:, 1])
    flat = within.reshape(len(samples), -1)
    return np.asarray(_products(flat, flat) + between + between.T)


def hanley_mcneil_variance(auc: float, n0: float, n1: float) -> float:
    """The variance of an area if both classes are exponential (Hanley and McNeil 1982)."""
    shared_negative, shared_positive = (1 - auc) / (2 - auc), auc / (1 + auc)
    return auc * (1 - auc) * (1 + (n1 - 1) * shared_negative + (n0 - 1) * shared_positive) / (n0 * n1)


def _products(left: Floats, right: Floats) -> Floats:
    # Not BLAS, whose order of summation depends on the number of threads.
    return np.asarray(np.einsum("ik,jk->ij", left, right))


def _small_sample_factors(sample: Sample) -> Floats:
    units = np.array(sample.units, dtype=np.float64)
    return units / (units - 1)


def _cross_factor(sample: Sample) -> float:
    clusters = int(np.count_nonzero(sample.cluster_sizes.sum(axis=0)))
    return clusters / (clusters - 1)


def _row_influence(sample: Sample, factors: Floats) -> Floats:
    """Each row's placement less the area, over its class's size, times its class's factor."""
    counts = sample.tally.counts
    table = _influence_table(counts, *sample.sizes, area(counts[None])[0], factors, np.empty(counts.shape[::-1]))
    return _look_up(table, sample.position, sample.is_positive, np.empty(len(sample.score)))


def _cluster_influence(sample: Sample) -> Floats:
    influence = _row_influence(sample, np.ones(2))
    return np.stack([sample.by_cluster(influence * rows) for rows in (~sample.is_positive, sample.is_positive)])


@inlined
def _influence(passed: float, tied: float, others: int, own: int, whole: float) -> float:
    """The pull on the area of a subject who is ranked rightly against `passed` of the other class."""
    return ((passed + tied / 2) / others - whole) * (1 / own)


@compiled
def _influence_table(counts: Floats, n0: int, n1: int, whole: float, factors: Floats, table: Floats) -> Floats:
    negatives_below, positives_above = 0.0, float(n1)
    for k in range(counts.shape[1]):
        positives_above -= counts[1, k]
        table[k, 0] = _influence(positives_above, counts[1, k], n1, n0, whole) * factors[0]
        table[k, 1] = _influence(negatives_below, counts[0, k], n0, n1, whole) * factors[1]
        negatives_below += counts[0, k]
    return table


@compiled
def _sums_of_squares(counts: Floats, n0: int, n1: int, whole: float) -> Floats:
    negatives_below, positives_above = 0.0, float(n1)
    of_negatives = of_positives = 0.0
    for k in range(counts.shape[1]):
        positives_above -= counts[1, k]
        of_negatives += counts[0, k] * _influence(positives_above, counts[1, k], n1, n0, whole) ** 2
        of_positives += counts[1, k] * _influence(negatives_below, counts[0, k], n0, n1, whole) ** 2
        negatives_below += counts[0, k]
    return np.array([of_negatives, of_positives])


@compiled
def _look_up(table: Floats, position: Ints, is_positive: Bools, found: Floats) -> Floats:
    for row in range(len(position)):
        found[row] = table[np.uint64(max(position[row], 0)), np.uint64(is_positive[row])] * (position[row] >= 0)
    return found
