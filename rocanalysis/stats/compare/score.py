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


def score_difference(
    first: Share,
    second: Share,
    correlation: float,
    se: float,
    top: float = 1,
    *,
    skewed: bool = False,
    doubt: float = 0,
) -> Tested:
    """first - second, times `top`. `skewed` allows for the long tail of binomial shares near 0 and 1.

    `doubt` is the part not believed of a correlation higher than yes-or-no results with the true shares could have.
    """
    ratio = second.weight / first.weight

    def variance(null: float) -> float:
        likeliest = _likeliest_first(first.estimate, second.estimate, ratio, null / top)
        its_pair = min(max(likeliest - null / top, 0), 1)
        one, other = first.variance(likeliest), second.variance(its_pair)
        believed = correlation - doubt * max(correlation - _highest_correlation(likeliest, its_pair), 0)
        total = one + other - 2 * believed * math.sqrt(one * other)
        if skewed and total > 0:
            # A binomial share's third cumulant is its variance times (1 - 2 t) / n, and `weight` is 4 n.
            third = 4 * (one * (1 - 2 * likeliest) / first.weight - other * (1 - 2 * its_pair) / second.weight)
            z = (first.estimate - second.estimate - null / top) / math.sqrt(total)
            total *= _long_tail(z, third / (one + other) ** 1.5) ** 2
        return top**2 * total

    return Tested(top * (first.estimate - second.estimate), se, "score", variance, top)


def _highest_correlation(first: float, second: float) -> float:
    """Fréchet's bound for two yes-or-no results with these chances."""
    low, high = sorted((first, second))
    return math.sqrt(low * (1 - high) / (high * (1 - low))) if low < high else 1


def _long_tail(z: float, skewness: float) -> float:
    """The factor by which skewness inflates a statistic in the longer tail (Gart and Nam 1990); 1 in the other."""
    bend = math.copysign(1, z) * skewness / 6
    if abs(z) <= 1 or bend <= 0:
        return 1
    # The root of |z| = x + bend (x^2 - 1), Cornish and Fisher's expansion.
    return abs(z) * (1 + math.sqrt(1 + 4 * bend * (abs(z) + bend))) / (2 * (abs(z) + bend))


def correlations(covariance: Floats, samples: Sequence[Sample]) -> Floats:
    """Estimated correlations. Positive ones narrow an interval, so they shrink as if one more subject had none."""
    errors = np.sqrt(np.diag(covariance).clip(min=1e-150))
    estimated = (covariance / np.outer(errors, errors)).clip(-1, 1)
    fewest = np.array([min(sample.units) for sample in samples])
    trust = np.sqrt(fewest / (fewest + 1))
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
