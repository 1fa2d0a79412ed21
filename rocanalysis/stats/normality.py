"""How far one class is from normal."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.estimate import Estimate
from rocanalysis.stats.estimators.normal import Normal
from rocanalysis.stats.scale import Observed

_MISFIT_THAT_MATTERS = 0.03


@dataclass(frozen=True)
class NormalityCheck:
    shapiro_francia: Estimate
    misfit: float
    """The largest gap between the fitted distribution function and the observed one."""
    poor: bool
    """Whether the gap is large, beyond what chance gives in a sample of this size."""
    expected: Floats
    observed: Floats
    """Normal and standardised observed quantiles, for a Q-Q plot."""


def check_normality(group: Observed, effective_size: float, points: int = 100) -> NormalityCheck:
    midway = (np.cumsum(group.weights) - group.weights / 2) / group.size
    misfit = float(np.abs(Normal.fitted(group).cdf(group.values) - midway).max())
    shown = min(int(group.size), points)
    levels = (np.arange(shown) + 0.5) / shown
    test = _shapiro_francia(group)
    if effective_size < group.size:
        test = Estimate(test.estimate, note="p undefined, because the test assumes independent rows")
    return NormalityCheck(
        test,
        misfit,
        # 0.9 / sqrt(n) is about the 95th percentile of the gap in normal samples (Lilliefors 1967).
        misfit > _MISFIT_THAT_MATTERS + 0.9 / math.sqrt(effective_size),
        np.asarray(special.ndtri(levels), dtype=np.float64),
        ((group.quantiles(levels) - group.mean) / group.sd)[0],
    )


def _shapiro_francia(group: Observed) -> Estimate:
    """The squared correlation of the Q-Q plot, with Royston's (1993) p-value."""
    n = int(group.size)
    if not 5 <= n <= 5000:
        return Estimate.undefined("the test holds for 5 to 5000 subjects")
    values = np.repeat(((group.values - group.mean) / group.sd)[0], group.weights.astype(np.int64))
    scores = special.ndtri((np.arange(1, n + 1) - 3 / 8) / (n + 1 / 4))
    w = min(float(np.sum(values * scores) ** 2 / ((n - 1) * np.sum(scores**2))), 1 - 1e-16)
    u, v = math.log(n), math.log(math.log(n))
    z = (math.log(1 - w) + 1.2725 - 1.0521 * (v - u)) / (1.0308 - 0.26758 * (v + 2 / u))
    return Estimate(w, statistic=z, p_value=special.ndtr(-z))
