"""The score method for a difference of two shares, after Miettinen and Nurminen (1985).

An estimate near 0 or 1 has a small estimated variance just when it is too extreme. So each null
value is tested with the variances of the likeliest two true values that differ by that much.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.compare.difference import Tested
from rocanalysis.stats.sample import Sample


@dataclass(frozen=True)
class Share:
    """An estimate between 0 and 1, with the variance that it would have at each true value."""

    estimate: float
    variance: Callable[[float], float]

    @classmethod
    def binomial(cls, estimate: float, size: float) -> "Share":
        return cls(estimate, lambda true: true * (1 - true) / size)

    @property
    def weight(self) -> float:
        return 1 / self.variance(0.5)


def score_difference(first: Share, second: Share, correlation: float, se: float, top: float = 1) -> Tested:
    """first - second, times `top`."""
    ratio = second.weight / first.weight

    def variance(null: float) -> float:
        likeliest = _likeliest_first(first.estimate, second.estimate, ratio, null / top)
        one, other = first.variance(likeliest), second.variance(min(max(likeliest - null / top, 0), 1))
        return top**2 * (one + other - 2 * correlation * math.sqrt(one * other))

    return Tested(top * (first.estimate - second.estimate), se, "score", variance, top)


def correlations(covariance: Floats, samples: Sequence[Sample], doubt: int = 1) -> Floats:
    """Estimated correlations. Positive ones narrow an interval, so they shrink as if `doubt` more subjects had none."""
    errors = np.sqrt(np.diag(covariance).clip(min=1e-150))
    estimated = (covariance / np.outer(errors, errors)).clip(-1, 1)
    fewest = np.array([min(sample.units) for sample in samples])
    trust = np.sqrt(fewest / (fewest + doubt))
    shrunk = np.minimum(estimated, estimated * np.outer(trust, trust))
    np.fill_diagonal(shrunk, 1)
    return np.asarray(shrunk)


def _likeliest_first(first: float, second: float, ratio: float, gap: float) -> float:
    """The first of two binomial shares `gap` apart that maximise the likelihood (Farrington and Manning 1990)."""
    total = 1 + ratio
    b = -(total + first + ratio * second + gap * (ratio + 2)) / total
    c = (gap**2 + gap * (2 * first + total) + first + ratio * second) / total
    d = -first * gap * (1 + gap) / total
    v = b**3 / 27 - b * c / 6 + d / 2
    u = math.copysign(math.sqrt(max(b**2 / 9 - c / 3, 1e-30)), v)
    root = 2 * u * math.cos((math.pi + math.acos(min(v / u**3, 1))) / 3) - b / 3
    return min(max(root, gap, 0), 1 + gap, 1)
