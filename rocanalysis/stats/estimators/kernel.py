"""The biweight kernel estimate of a distribution function (thesis 4.3)."""

import numpy as np

from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.compiled import compiled
from rocanalysis.stats.estimators.pair import require_spread
from rocanalysis.stats.scale import Observed


class Kernel:
    def __init__(self, observed: Observed, worth: float | None = None) -> None:
        require_spread(observed, 2)
        self._observed = observed
        self._passed = np.append(0, np.cumsum(observed.weights))
        iqr = np.diff(observed.quantiles(np.array([0.25, 0.75])))
        # Heavy ties can make the IQR zero; the SD then sets the bandwidth alone.
        spread = np.where(iqr > 0, np.minimum(observed.sd, iqr / 1.34), observed.sd)
        self.bandwidth: Floats = 0.9 * spread / (worth or observed.size) ** 0.2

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
    """The kernel's integral is a quintic, so six moments of the values within reach give its sum.

    While the points rise, the moments slide along with them, and each value is visited only a few times.
    """
    levels = np.empty(x.shape)
    for row in range(len(x)):
        centres, width = values[row], bandwidths[row]
        start = stop = 0
        previous = origin = np.nan
        m0 = m1 = m2 = m3 = m4 = m5 = 0.0
        for point, at in enumerate(x[row]):
            # Moments about a distant origin would lose their precision.
            if not previous <= at <= origin + width / 2:
                start = stop = int(np.searchsorted(centres, at - width))
                origin = at + width / 2
                m0 = m1 = m2 = m3 = m4 = m5 = 0.0
            previous = at
            while True:
                if stop < len(centres) and centres[stop] < at + width:
                    moved, weight, stop = stop, weights[stop], stop + 1
                elif start < stop and centres[start] < at - width:
                    moved, weight, start = start, -weights[start], start + 1
                else:
                    break
                u = (origin - centres[moved]) / width
                square = u * u
                m0, m1, m2 = m0 + weight, m1 + weight * u, m2 + weight * square
                m3, m4, m5 = m3 + weight * square * u, m4 + weight * square**2, m5 + weight * square**2 * u
            # The sum of 8 + 15 v - 10 v^3 + 3 v^5, where v = u + d.
            d = (at - origin) / width
            cubes = m3 + d * (3 * m2 + d * (3 * m1 + d * m0))
            fifths = m5 + d * (5 * m4 + d * (10 * m3 + d * (10 * m2 + d * (5 * m1 + d * m0))))
            within = (8 * m0 + 15 * (m1 + d * m0) - 10 * cubes + 3 * fifths) / 16
            levels[row, point] = (passed[start] + (min(max(within, 0.0), m0) if start < stop else 0.0)) / passed[-1]
    return levels
