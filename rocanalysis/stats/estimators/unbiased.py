"""Kolmogorov's best unbiased estimate of a normal distribution function (thesis 4.5)."""

import numpy as np
from scipy import special

from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.estimators.pair import require_spread
from rocanalysis.stats.scale import Observed


class Unbiased:
    def __init__(self, observed: Observed) -> None:
        require_spread(observed, 3)
        self._size = observed.size
        self._mean = observed.mean
        self._reach = observed.sd * (observed.size - 1) / observed.size**0.5

    def cdf(self, x: Floats) -> Floats:
        q = np.clip((x - self._mean) / self._reach, -1, 1)
        return np.asarray(0.5 + 0.5 * np.sign(q) * special.betainc(0.5, self._size / 2 - 1, q * q))

    def knots(self, resolution: int) -> Floats:
        # Even steps of the angle follow the steep ends in a small sample; past 8 SD there is nothing left.
        widest = min(np.pi / 2, 8 / (self._size - 2) ** 0.5)
        return np.asarray(self._mean + self._reach * np.sin(np.linspace(-widest, widest, resolution)))
