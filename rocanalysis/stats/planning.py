"""Power and precision of the intervals that a report leads with, if the markers are binormal.

A test rejects when a confidence limit clears a bound. So power is the chance that the estimates
land beyond the point at which the limit, computed as for real data, just touches that bound.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from rocanalysis.stats.auc import score_interval, score_variance
from rocanalysis.stats.compare.areas import Areas
from rocanalysis.stats.compare.difference import Tested, contrast_variance
from rocanalysis.stats.compare.score import Share, correlations, score_difference
from rocanalysis.stats.delong import AreaVariance
from rocanalysis.stats.estimate import Estimate, UndefinedError
from rocanalysis.stats.intervals import boundary, critical_value
from rocanalysis.stats.sample import Sample

MOST_PER_CLASS = 10**8
FEWEST_PER_CLASS = 5
_STUDIES = 3000
_MOST_SIMULATED = 20_000
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(32)


@dataclass(frozen=True)
class Design:
    negatives: int
    positives: int
    sd_ratio: float = 1
    """The positives' SD over the negatives'."""

    def covariance(self, first: float, second: float, correlation: float) -> tuple[float, float]:
        """The exact covariance of two empirical areas, as its parts from negatives and from positives."""
        share = 1 / (1 + self.sd_ratio**2)
        pair, negative, positive = (_joint_excess(first, second, correlation * s) for s in (1, share, 1 - share))
        pairs = self.negatives * self.positives
        from_negatives = (pair / 2 + (self.positives - 1) * negative) / pairs
        from_positives = (pair / 2 + (self.negatives - 1) * positive) / pairs
        return from_negatives, from_positives

    def variance(self, auc: float) -> float:
        return sum(self.covariance(auc, auc, 1))

    def typical(self, auc: float) -> tuple[Sample, AreaVariance]:
        """What the intervals need to know of a typical sample with this empirical area."""
        sizes = Sample(np.array([False, True]), np.arange(2.0), count=np.array([self.negatives, self.positives]))
        return sizes, AreaVariance(auc, *self.covariance(auc, auc, 1))

    def interval(self, auc: float, confidence: float) -> Estimate:
        return score_interval(*self.typical(auc), confidence)

    @property
    def discounted(self) -> "Design":
        """Estimating the variance costs a test about one subject of each class (Guenther 1981)."""
        return replace(self, negatives=self.negatives - 1, positives=self.positives - 1)


def power_against(design: Design, auc: float, null: float, confidence: float) -> float:
    """The chance that the AUC's interval lies wholly on the true side of `null`."""
    design = design.discounted
    if auc < null:
        auc, null = 1 - auc, 1 - null
    if design.interval(1 - 1e-9, confidence).lower <= null:
        return 0
    critical = boundary(lambda seen: design.interval(seen, confidence).lower <= null, null, 1 - 1e-9, steps=24)
    # The beta distribution with the area's mean and variance follows its skew near 1.
    concentration = auc * (1 - auc) / design.variance(auc) - 1
    return float(special.betaincc(auc * concentration, (1 - auc) * concentration, critical))


def power_between(
    design: Design, aucs: tuple[float, float], correlation: float, bounds: tuple[float, float], confidence: float
) -> float:
    """The chance that the interval for the first AUC less the second lies within `bounds`."""
    above = _power_to_exceed(design, aucs, correlation, bounds[0], confidence)
    below = 1 if math.isinf(bounds[1]) else _power_to_exceed(design, aucs[::-1], correlation, -bounds[1], confidence)
    return above + below - 1


def nearly_separated(design: Design, auc: float) -> bool:
    """Whether so few subjects are out of place that the correlation of two areas is often estimated badly."""
    informative = 4 * auc * (1 - auc) * min(design.negatives, design.positives)
    return informative < 25 and design.negatives + design.positives <= _MOST_SIMULATED


def simulated_power_between(
    design: Design, aucs: tuple[float, float], correlation: float, bounds: tuple[float, float], confidence: float
) -> float:
    """`power_between` for paired markers, as the share of seeded studies that pass the report's own test."""
    truth = np.repeat([False, True], [design.negatives, design.positives])
    shifts = special.ndtri(aucs)[:, None] * math.hypot(1, design.sd_ratio) * truth
    rng, critical, passed = np.random.default_rng(0), critical_value(confidence), 0
    for _ in range(_STUDIES):
        first, other = rng.normal(size=(2, len(truth))) * np.where(truth, design.sd_ratio, 1)
        scores = shifts + np.stack([first, correlation * first + math.sqrt(1 - correlation**2) * other])
        test = Areas([Sample(truth, score) for score in scores]).score()
        assert isinstance(test, Tested)
        passed += test.statistic(bounds[0]) > critical and test.statistic(bounds[1]) < -critical
    return passed / _STUDIES


def _power_to_exceed(
    design: Design, aucs: tuple[float, float], correlation: float, bound: float, confidence: float
) -> float:
    """The chance that the lower limit for the first AUC less the second lies above `bound`."""
    design = design.discounted
    between = sum(design.covariance(*aucs, correlation))
    covariance = np.array([[design.variance(aucs[0]), between], [between, design.variance(aucs[1])]])
    se = math.sqrt(contrast_variance(covariance))
    # How each area moves, on average, when their difference is one standard error high.
    drift = covariance @ [1, -1] / se
    shrunk = correlations(covariance, [design.typical(auc)[0] for auc in aucs])[0, 1]

    def falls_short(errors: float) -> bool:
        seen = np.clip(aucs + errors * drift, 1e-9, 1 - 1e-9)
        first, second = (Share(auc, score_variance(*design.typical(auc))) for auc in seen)
        return score_difference(first, second, shrunk, se).statistic(bound) <= critical_value(confidence)

    return float(special.ndtr(-boundary(falls_short, -6, 6, steps=24)))


def smallest_design(enough: Callable[[Design], bool], ratio: float, sd_ratio: float = 1) -> Design:
    """The fewest positives, with `ratio` negatives to each, that are enough."""

    def design(positives: int) -> Design:
        return Design(math.ceil(round(positives * ratio, 9)), positives, sd_ratio)

    high = max(FEWEST_PER_CLASS, math.ceil(FEWEST_PER_CLASS / ratio))
    low = high - 1
    while not enough(design(high)):
        low, high = high, 2 * high
        if high * max(ratio, 1) > MOST_PER_CLASS:
            raise UndefinedError(f"it would take more than {MOST_PER_CLASS:,} subjects in a class")
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if enough(design(middle)) else (middle, high)
    return design(high)


def _joint_excess(first: float, second: float, correlation: float) -> float:
    """P(both) - P(first) P(second) for two normal events, by Sheppard's integral over the correlation."""
    h, k = special.ndtri([first, second])
    half = math.asin(correlation) / 2
    angles = half * (_NODES + 1)
    heights = np.exp(-((h - k) ** 2 / (2 * np.cos(angles) ** 2) + h * k / (1 + np.sin(angles))))
    return float(half * np.sum(_WEIGHTS * heights) / (2 * math.pi))
