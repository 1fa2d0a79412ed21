"""Kolmogorov's best unbiased estimate of a normal distribution function (thesis 4.5)."""

from functools import lru_cache

import numpy as np
from scipy import special

from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.compiled import compiled
from rocanalysis.stats.estimators.pair import require_spread
from rocanalysis.stats.scale import Observed

_STEPS = 2048


class Unbiased:
    """Written in the angle whose sine is the thesis's Q, it is a smooth function that depends on the size alone."""

    def __init__(self, observed: Observed) -> None:
        require_spread(observed, 3)
        self._size = observed.size
        self._mean = observed.mean
        self._reach = observed.sd * (observed.size - 1) / observed.size**0.5
        # Past 8.5 SD there is nothing left.
        self._widest = min(np.pi / 2, 8.5 / (self._size - 2) ** 0.5)

    def cdf(self, x: Floats) -> Floats:
        angles = np.arcsin(np.clip((x - self._mean) / self._reach, -1, 1))
        places = angles.ravel() / self._widest * _STEPS
        return _from_tails(places, *_tails(self._size, self._widest)).reshape(angles.shape)

    def knots(self, resolution: int) -> Floats:
        # Even steps of the angle follow the steep ends in a small sample.
        return np.asarray(self._mean + self._reach * np.sin(np.linspace(-self._widest, self._widest, resolution)))


@lru_cache(maxsize=64)
def _tails(size: float, widest: float) -> tuple[Floats, Floats]:
    """The tail probability at even steps of the angle, and its change per step."""
    squared_sines, shape = np.sin(np.linspace(0, widest, _STEPS + 1)) ** 2, size / 2 - 1
    density = np.exp(special.xlog1py(shape - 0.5, -squared_sines) - special.betaln(0.5, shape))
    return special.betaincc(0.5, shape, squared_sines) / 2, -density * widest / _STEPS


@compiled
def _from_tails(places: Floats, tails: Floats, slopes: Floats) -> Floats:
    """Cubic Hermite interpolation: within 1e-11 of the incomplete beta function, and far cheaper."""
    levels = np.empty(len(places))
    for i, place in enumerate(places):
        tail = 0.0
        if abs(place) < _STEPS:
            k = int(abs(place))
            t, rise = abs(place) - k, tails[k + 1] - tails[k]
            bend = (1 - t) * (slopes[k] - rise) - t * (slopes[k + 1] - rise)
            tail = max(tails[k] + t * (rise + (1 - t) * bend), 0.0)
        levels[i] = tail if place < 0 else 1 - tail if place >= 0 else np.nan
    return levels
