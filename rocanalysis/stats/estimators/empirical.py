"""The empirical distribution function (thesis 4.1)."""

import numpy as np

from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.scale import Observed


class Empirical:
    def __init__(self, observed: Observed) -> None:
        self._values = observed.values
        self._levels = np.append(0, np.cumsum(observed.weights)) / observed.size

    def cdf(self, x: Floats) -> Floats:
        passed = [values.searchsorted(points, "right") for values, points in zip(self._values, x, strict=True)]
        return np.asarray(self._levels[np.array(passed)])

    def knots(self, resolution: int) -> Floats:
        return self._values
