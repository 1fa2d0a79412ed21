"""The biweight kernel estimate of a distribution function (thesis 4.3)."""

import numpy as np

from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.compiled import compiled
from rocanalysis.stats.estimators.pair import require_spread
from rocanalysis.stats.scale import Observed


class Kernel:
    def __init__(self, observed: Observed) -> None:
        require_spread(observed, 2)
        self._observed = observed
        self._passed = np.append(0, np.cumsum(observed.weights))
        iqr = np.diff(observed.quantiles(np.array([0.25, 0.75])))
        # Heavy ties can make the IQR zero; the SD then sets the bandwidth alone.
        spread = np.where(iqr > 0, np.minimum(observed.sd, iqr / 1.34), observed.sd)
        self.bandwidth: Floats = 0.9 * spread / observed.size**0.2

    def cdf(self, x: Floats) -> Floats:
        values, weights = np.ascontiguousarray(self._observed.values), self._observed.weights
        return _smoothed_cdf(values, weights, self._passed, self.bandwidth[:, 0].copy(), np.ascontiguousarray(x))

    def knots(self, resolution: int) -> Floats:
        centres = self._observed.values
        if centres.shape[1] > resolution // 3:
            centres = self._observed.quantiles(np.linspace(0, 1, resolution // 3))
        offsets = np.linspace(-1, 1, resolution // centres.shape[1])
        return np.asarray(centres[:, :, None] + self.bandwidth[:, :, None] * offsets).reshape(len(centres), -1)


@compiled
def _smoothed_cdf(values: Floats, weights: Floats, passed: Floats, bandwidths: Floats, x: Floats) -> Floats:
    levels = np.empty(x.shape)
    for row in range(len(x)):
        centres, bandwidth = values[row], bandwidths[row]
        for point in range(x.shape[1]):
            at, per_width = x[row, point], 1 / bandwidth
            start, stop = np.searchsorted(centres, at - bandwidth), np.searchsorted(centres, at + bandwidth)
            within = 0.0
            for i in range(np.uint64(start), np.uint64(stop)):
                v = (at - centres[i]) * per_width
                within += weights[i] * (8 + v * (15 + v * v * (3 * v * v - 10)))
            levels[row, point] = min(max((passed[start] + within / 16) / passed[-1], 0.0), 1.0)
    return levels
