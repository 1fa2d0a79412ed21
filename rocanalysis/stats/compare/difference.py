"""A difference whose interval and tests all come from one source, so that they cannot disagree."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.estimate import Estimate, Estimates
from rocanalysis.stats.intervals import boundary, chi_square_test, critical_value, percentile, two_sided_p

Margins = tuple[float, float]
ZERO_VARIANCE = "the estimated variance of the difference is zero"
_FARTHEST = 7.0
"""Beyond this normal deviate a confidence level rounds towards 1, so a statistic is extrapolated."""


@dataclass(frozen=True)
class Withheld:
    """A difference that supports no interval and no test."""

    result: Estimate

    @classmethod
    def because(cls, reason: str, estimate: float = math.nan) -> "Withheld":
        return cls(Estimate.undefined(reason) if math.isnan(estimate) else Estimate(estimate).without_interval(reason))

    def against(self, null: float, confidence: float) -> Estimate:
        return self.result


@dataclass(frozen=True)
class Tested:
    """A difference with a test of every true value. Its interval holds the values that are not rejected."""

    estimate: float
    se: float
    name: str
    variance: Callable[[float], float]
    """The variance that the estimate would have at a true value."""
    largest: float = 1
    note: str = ""
    no_margins: str = ""
    """Why a one-sided test would err too often, if so."""

    def statistic(self, null: float) -> float:
        gap, variance = self.estimate - null, self.variance(null) if abs(null) < self.largest else 0
        return gap / math.sqrt(variance) if variance > 0 else math.copysign(math.inf, gap) if gap else 0

    def against(self, null: float, confidence: float) -> Estimate:
        critical, statistic = critical_value(confidence), self.statistic(null)

        def limit(end: float) -> float:
            # Splitting the search at the null keeps the limit on the test's side even where the statistic wavers.
            inside = self.estimate
            if (null - inside) * (end - null) > 0:
                inside, end = (null, end) if abs(statistic) <= critical else (inside, null)
            return boundary(lambda value: abs(self.statistic(value)) <= critical, inside, end)

        limits = limit(-self.largest), limit(self.largest)
        return Estimate(
            self.estimate, self.se, *limits, self.name, statistic, p_value=two_sided_p(statistic), note=self.note
        )


@dataclass(frozen=True)
class Drawn:
    """A difference with its value in each resample."""

    estimate: float
    draws: Floats
    name: str
    note: str = ""

    def against(self, null: float, confidence: float) -> Estimate:
        # Equal areas can differ in their last digit, and must still count as equal.
        estimate, draws = round(self.estimate, 13), np.round(self.draws, 13)
        return percentile(estimate, draws, confidence, name=self.name, null=null).noting(self.note)


@dataclass(frozen=True)
class Recovered:
    """A difference with limits at every confidence. Its p-value is the level at which a limit meets the null."""

    estimate: float
    se: float
    limits: Callable[[float], Estimate]
    largest: float = 1

    def against(self, null: float, confidence: float) -> Estimate:
        found = replace(self.limits(confidence), se=self.se)
        gap = self.estimate - null

        def implied(z: float, at_z: Estimate) -> float:
            """The statistic, if the limit moved in proportion to z."""
            margin = at_z.estimate - at_z.lower if gap > 0 else at_z.upper - at_z.estimate
            return z * abs(gap) / margin if margin > 0 else math.inf if gap else 0

        z = critical_value(confidence)
        statistic = implied(z, found)
        # Starting from the interval's own level keeps the test on its side even where the limits waver.
        low, high = (z, math.inf) if statistic > z else (0.0, z)
        last = z, statistic - z
        while low < (z := min(statistic, _FARTHEST)) < high and abs(last[1]) > 1e-4:
            miss = implied(z, self.limits(1 - two_sided_p(z))) - z
            low, high = (z, high) if miss > 0 else (low, z)
            secant = z - miss * (z - last[0]) / (miss - last[1]) if miss != last[1] else math.nan
            usable = z < _FARTHEST and low < secant < high
            statistic, last = secant if usable else z + miss if math.isinf(high) else (low + high) / 2, (z, miss)
        return replace(found, statistic=math.copysign(statistic, gap), p_value=two_sided_p(statistic))


Difference = Withheld | Tested | Drawn | Recovered


def wald_difference(estimate: float, covariance: Floats, name: str) -> Difference:
    """The classical z test, from the 2x2 covariance matrix of the two estimates."""
    variance = contrast_variance(covariance)
    if not variance:
        return Withheld.because(ZERO_VARIANCE, estimate)
    return Tested(estimate, math.sqrt(variance), name, lambda _: variance)


def contrast_variance(covariance: Floats) -> float:
    """The variance of first - second; zero where only rounding error is left of it."""
    total = float(np.trace(covariance))
    variance = total - 2 * float(covariance[0, 1])
    return variance if variance > 1e-13 * total else 0.0


def margin_tests(difference: Difference, margins: Margins, alpha: float) -> Estimates:
    """Two one-sided tests (Schuirmann 1987), and the lower one alone, with the 1 - 2 alpha interval that they match."""
    if isinstance(difference, Tested | Recovered):
        too_wide = "no difference could exceed the margin" * (max(-margins[0], margins[1]) >= difference.largest)
        if reason := too_wide or (difference.no_margins if isinstance(difference, Tested) else ""):
            difference = Withheld.because(reason, difference.estimate)
    low, high = (difference.against(margin, 1 - 2 * alpha) for margin in margins)
    above, below = _one_sided(low, low.estimate > margins[0]), _one_sided(high, high.estimate < margins[1])
    weaker = max(above, below, key=lambda test: test.p_value)
    return Estimates(equivalence=replace(weaker, lower=low.lower, upper=high.upper), noninferiority=above)


def _one_sided(test: Estimate, favourable: bool) -> Estimate:
    statistic = abs(test.statistic) if favourable else -abs(test.statistic)
    return replace(test, statistic=statistic, p_value=test.p_value / 2 if favourable else 1 - test.p_value / 2)


def chi_square(gaps: Floats, covariance: Floats, scale: float, df: float = math.inf) -> Estimate:
    """The test that all `gaps` are zero. Variance far below `scale` is rounding error, and costs a degree of freedom.

    With finite `df`, the statistic is referred to Hotelling's distribution.
    """
    variances, axes = np.linalg.eigh(covariance)
    along, varies = gaps @ axes, variances > 1e-11 * scale
    rank = int(np.count_nonzero(varies))
    if not rank or (np.abs(along[~varies]) > 1e-4 * math.sqrt(scale)).any():
        return Estimate.undefined(ZERO_VARIANCE)
    statistic = float(np.sum(along[varies] ** 2 / variances[varies]))
    if math.isinf(df):
        return chi_square_test(statistic, rank)
    if df < rank:
        return Estimate.undefined("there are too few subjects for this many comparisons")
    p_value = special.fdtrc(rank, df - rank + 1, statistic * (df - rank + 1) / (df * rank))
    return Estimate(statistic, statistic=statistic, df=rank, p_value=float(p_value)).noting(
        f"p from Hotelling's distribution with {df:.1f} degrees of freedom"
    )
