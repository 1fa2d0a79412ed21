"""Ways of making an interval and its matching test, whatever the quantity."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy import special

from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.estimate import Estimate


def critical_value(confidence: float, df: float = math.inf) -> float:
    """The two-sided quantile of Student's t, or of the normal distribution."""
    level = (1 + confidence) / 2
    return float(special.ndtri(level) if math.isinf(df) else special.stdtrit(df, level))


def two_sided_p(statistic: float, df: float = math.inf) -> float:
    return 2 * float(special.ndtr(-abs(statistic)) if math.isinf(df) else special.stdtr(df, -abs(statistic)))


def wald(
    estimate: float, se: float, confidence: float, *, name: str, null: float = math.nan, df: float = math.inf
) -> Estimate:
    """The estimate plus and minus a multiple of its standard error, and the test against `null`."""
    if not se > 0:
        return Estimate(estimate, se).without_interval("the estimated variance is zero")
    margin, statistic = critical_value(confidence, df) * se, (estimate - null) / se
    shown_df = df if math.isfinite(df) and not math.isnan(null) else math.nan
    return Estimate(
        estimate,
        se,
        estimate - margin,
        estimate + margin,
        name,
        statistic,
        shown_df,
        two_sided_p(statistic, df),
    )


def mapped_back(linked: Estimate, inverse: Callable[[float], float], estimate: float, se: float) -> Estimate:
    """An interval made on another scale, returned to the scale of `estimate`."""
    return replace(linked, estimate=estimate, se=se, lower=inverse(linked.lower), upper=inverse(linked.upper))


def on_logit_scale(
    share: float, se: float, confidence: float, *, null: float = math.nan, df: float = math.inf
) -> Estimate:
    """Wald's interval and test for the log odds of a share, as limits for the share."""
    slope = 1 / (share * (1 - share)) if se else 0
    linked = wald(special.logit(share), se * slope, confidence, name="logit", null=special.logit(null), df=df)
    return mapped_back(linked, special.expit, share, se)


def chi_square_test(statistic: float, df: int) -> Estimate:
    statistic = max(statistic, 0)
    return Estimate(statistic, statistic=statistic, df=df, p_value=float(special.chdtrc(df, statistic)))


def clipped(result: Estimate, lowest: float, highest: float) -> Estimate:
    return replace(result, lower=max(result.lower, lowest), upper=min(result.upper, highest))


def percentile_limits(draws: Floats, confidence: float) -> tuple[Floats, Floats]:
    """Order statistics along the first axis, chosen so that they exclude a value just when its p < alpha."""
    rank = math.ceil(round((len(draws) + 1) * (1 - confidence) / 2, 9)) - 1
    if rank < 1:
        return np.full(draws.shape[1:], np.nan), np.full(draws.shape[1:], np.nan)
    ordered = np.sort(draws, axis=0)
    return ordered[rank - 1], ordered[-rank]


def percentile(estimate: float, draws: Floats, confidence: float, *, name: str, null: float = math.nan) -> Estimate:
    """The percentile interval, stretched to hold the estimate, and the test that inverts it."""
    draws = draws[~np.isnan(draws)]
    lower, upper = map(float, percentile_limits(draws, confidence))
    if math.isnan(lower):
        return Estimate(estimate).without_interval("there are too few replicates for this confidence level")
    if lower == upper:
        return Estimate(estimate).without_interval("the resamples do not vary")
    beyond = np.count_nonzero((draws - null) * np.sign(estimate - null) <= 0)
    p_value = math.nan if math.isnan(null) else min(1, 2 * (int(beyond) + 1) / (len(draws) + 1))
    se = float(draws.std(ddof=1))
    return Estimate(estimate, se, min(lower, estimate), max(upper, estimate), name, p_value=p_value)


def mover_difference(first: Estimate, second: Estimate, correlation: float = 0) -> Estimate:
    """Limits for first - second, recovered from the limits of each (Zou and Donner 2008)."""

    def margin(one: float, other: float) -> float:
        return math.sqrt(max(one**2 + other**2 - 2 * correlation * one * other, 0))

    difference = first.estimate - second.estimate
    return Estimate(
        difference,
        se=margin(first.se, second.se),
        lower=difference - margin(first.estimate - first.lower, second.upper - second.estimate),
        upper=difference + margin(first.upper - first.estimate, second.estimate - second.lower),
        interval="mover",
    )


def boundary(holds: Callable[[float], bool], inside: float, outside: float, steps: int = 60) -> float:
    """The point between `inside` and `outside` at which a condition stops holding, by bisection."""
    for _ in range(steps):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if holds(middle) else (inside, middle)
    return inside
