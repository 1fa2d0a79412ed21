"""Confidence bands around a ROC curve, and the one that needs no model."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from rocanalysis.stats.arrays import Counts, Floats
from rocanalysis.stats.curve import trace


@dataclass(frozen=True)
class Band:
    """Limits of sensitivity at each false positive rate. `lower` and `upper` may have a leading batch axis."""

    fpr: Floats
    lower: Floats
    upper: Floats
    simultaneous: bool
    """Whether the level holds for the whole curve at once, and not just for each point."""


def fpr_grid(points: int = 101) -> Floats:
    """False positive rates from 0 to 1, closest together at the ends, where curves bend most."""
    return np.asarray((1 - np.cos(np.linspace(0, np.pi, points))) / 2).round(12)


def kolmogorov_critical_value(n: int, alpha: float) -> float:
    """The distance that a sample's distribution function exceeds with probability alpha.

    Twice the exact one-sided tail, as in Miller's (1956) table; in large samples, Massart's bound.
    """
    if n > 10_000:
        return math.sqrt(math.log(2 / alpha) / (2 * n))
    return float(special.smirnovi(n, alpha / 2))


def joint_region(counts: Counts, fpr: Floats, level_each: float) -> Band:
    """The region swept by Kolmogorov-Smirnov limits on both classes. Its level is `level_each` squared."""
    across, up = (kolmogorov_critical_value(int(n), 1 - level_each) for n in counts[0].sum(axis=1))
    upper = trace(counts, np.minimum(fpr + across, 1))[0] + up
    lower = np.where(fpr > across, trace(counts, np.maximum(fpr - across, 0))[0] - up, 0)
    return Band(fpr, np.clip(lower, 0, 1), np.clip(upper, 0, 1), simultaneous=True)
