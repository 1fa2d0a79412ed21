"""The normal distribution function, which makes the binormal curve (thesis 4.4)."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.estimators.pair import require_spread
from rocanalysis.stats.scale import Observed


@dataclass(frozen=True)
class Normal:
    mean: Floats
    sd: Floats

    @classmethod
    def fitted(cls, observed: Observed) -> "Normal":
        require_spread(observed, 2)
        return cls(observed.mean, observed.sd)

    def cdf(self, x: Floats) -> Floats:
        return np.asarray(special.ndtr((x - self.mean) / self.sd))

    def knots(self, resolution: int) -> Floats:
        return self.mean + self.sd * np.linspace(-8, 8, resolution)
