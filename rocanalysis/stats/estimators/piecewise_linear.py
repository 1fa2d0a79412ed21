"""The piecewise linear distribution function (thesis 4.2): k/m halfway between values k and k + 1."""

import numpy as np

from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.estimators.pair import just_below, require_spread
from rocanalysis.stats.scale import Observed


class PiecewiseLinear:
    def __init__(self, observed: Observed, worth: float | None = None) -> None:
        require_spread(observed, 2)
        values, weights = observed.values, observed.weights
        one_subject = observed.size / worth if worth else 1
        tied = weights > one_subject * (1 + 1e-9)
        first = values[:, :1] if tied[0] else (3 * values[:, :1] - values[:, 1:2]) / 2
        last = values[:, -1:] if tied[-1] else (3 * values[:, -1:] - values[:, -2:-1]) / 2
        halfway = np.concatenate([first, (values[:, :-1] + values[:, 1:]) / 2, last], axis=1)
        passed = np.append(0, np.cumsum(weights))
        # Halfway between two tied values is the value itself, so k ties make a jump of (k - 2) / m there.
        places = np.repeat(np.flatnonzero(tied), 2)
        ramp = np.minimum(one_subject, weights[tied] / 2)
        within = np.column_stack([passed[:-1][tied] + ramp, passed[1:][tied] - ramp]).ravel()
        self._knots = np.insert(halfway, places + 1, values[:, places], axis=1)
        self._levels = np.insert(passed, places + 1, within) / observed.size
        self._jumps = values[:, tied]

    def cdf(self, x: Floats) -> Floats:
        rows = zip(x, self._knots, strict=True)
        return np.array([np.interp(points, knots, self._levels, left=0) for points, knots in rows])

    def knots(self, resolution: int) -> Floats:
        # Both sides of each jump: the curve crosses it straight, and a cut-off may fall on either.
        return np.concatenate([self._knots, just_below(self._jumps), np.nextafter(self._jumps, np.inf)], axis=1)
