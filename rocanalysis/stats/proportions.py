"""Intervals for proportions and their ratios, which behave at zero counts and allow for clusters."""

import math
from dataclasses import replace
from functools import cache

import numpy as np
from scipy import special

from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.estimate import Estimate
from rocanalysis.stats.intervals import boundary, critical_value
from rocanalysis.stats.sample import kish_size

_DEEPEST_DIP = 1.5
"""A proportion's limits miss at most this many times as often as their level says."""
_DIPS_UP_TO = 50
"""In more subjects the Poisson limits alone see to that, at 95%."""


def wilson(share: float, size: float, confidence: float) -> Estimate:
    """Wilson's (1927) score interval for a share of `size` independent subjects."""
    pull = critical_value(confidence) ** 2 / size
    centre = (share + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * (share * (1 - share) + pull / 4)) / (1 + pull)
    lower, upper = 0 if share == 0 else centre - margin, 1 if share == 1 else centre + margin
    return Estimate(share, math.sqrt(share * (1 - share) / size), lower, upper, "wilson")


def modified_wilson(share: float, size: float, confidence: float) -> Estimate:
    """Wilson's interval, with a limit moved out where its coverage would dip: to 84% near 0 and 1, and 89% elsewhere.

    Beside a count under 3, or under 4 in over 50 subjects, the limit is Poisson's (Brown, Cai and DasGupta 2001).
    """
    plain, subjects = wilson(share, size, confidence), round(size, 9)

    def safe_limit(count: float) -> float:
        count = round(count, 9)
        if 0 < count < (4 if subjects > _DIPS_UP_TO else 3):
            return float(special.gammaincinv(count, 1 - confidence)) / size
        if count and subjects <= _DIPS_UP_TO and count % 1 == subjects % 1 == 0:
            return _exact_score_limit(int(count), int(subjects), _DEEPEST_DIP * (1 - confidence))
        return 1

    lower = min(plain.lower, safe_limit(share * size))
    upper = max(plain.upper, 1 - safe_limit((1 - share) * size))
    if (lower, upper) == (plain.lower, plain.upper):
        return plain
    return replace(plain, lower=lower, upper=upper, interval="modified_wilson")


@cache
def _exact_score_limit(count: int, size: int, risk: float) -> float:
    """The least share at which a count this far from its expectation, on either side, is likelier than `risk`."""

    def likely(share: float, other: int) -> bool:
        below = special.bdtr(other, size, share) if other >= 0 else 0
        return bool(below + special.bdtrc(count - 1, size, share) > risk)

    # A lower count is just as far out when the expectation lies midway between the two.
    other = next((low for low in range(count) if likely((low + count) / (2 * size), low)), count)
    start = (other - 1 + count) / (2 * size) if other else 0
    return boundary(lambda share: likely(share, other - 1), (other + count) / (2 * size), start)


def likeliest_counts(share: float, size: int, confidence: float) -> tuple[int, int]:
    """The shortest range that holds a binomial count with at least this probability (Sterne 1954)."""
    reach = 6 * math.sqrt(size * share * (1 - share)) + 6
    counts = np.arange(max(int(size * share - reach), 0), min(int(size * share + reach), size) + 1)
    logs = special.xlogy(counts, share) + special.xlog1py(size - counts, -share)
    chances = special.softmax(logs - special.gammaln(counts + 1) - special.gammaln(size - counts + 1))
    order = np.argsort(-chances, kind="stable")
    kept = counts[order[: np.searchsorted(np.cumsum(chances[order]), confidence) + 1]]
    return int(kept.min()), int(kept.max())


def cluster_residuals(successes: Floats, totals: Floats) -> Floats:
    """Each cluster's pull on a proportion. Their squares add up to its variance."""
    return np.asarray((successes - totals * successes.sum() / totals.sum()) / totals.sum())


def effective_size(successes: Floats, totals: Floats) -> float:
    """The number of independent subjects that a proportion over clusters is worth.

    Few informative clusters say little about their own correlation, so the design effect starts
    from that of identical rows and moves to the estimated one as they grow in number.
    """
    rows, clusters = float(totals.sum()), int(np.count_nonzero(totals))
    share, worst = successes.sum() / rows, rows / kish_size(totals)
    if clusters < 2 or share in (0, 1):
        return rows / worst
    estimated = np.square(cluster_residuals(successes, totals)).sum() * rows / (share * (1 - share))
    weight = 4 * share * (1 - share) * (clusters - 1)
    return float(rows / max((weight * estimated + 5 * worst) / (weight + 5), 1))


def complement(share: Estimate) -> Estimate:
    return share.rescaled(1, -1)


def odds(share: Estimate) -> Estimate:
    estimate, lower, upper = (quotient(p, 1 - p) for p in (share.estimate, share.lower, share.upper))
    return Estimate(estimate, lower=lower, upper=upper)


def quotient(top: float, bottom: float) -> float:
    """Division that gives infinity for a positive number over zero, and NaN for zero over zero."""
    return top / bottom if bottom else top * math.inf


def mover_ratio(top: Estimate, bottom: Estimate, correlation: float = 0) -> Estimate:
    """Limits for a ratio of non-negative quantities, recovered from the limits of each (Donner and Zou 2012)."""
    return Estimate(
        quotient(top.estimate, bottom.estimate),
        lower=_lower_ratio_limit(top, bottom, correlation),
        upper=quotient(1, _lower_ratio_limit(bottom, top, correlation)),
        interval="mover",
    )


def _lower_ratio_limit(top: Estimate, bottom: Estimate, correlation: float) -> float:
    """The ratio r at which the lower limit of top - r * bottom is zero."""
    if top.lower <= 0 or math.isinf(bottom.upper):
        return 0
    if math.isinf(top.estimate):
        # The formula has no finite value here; the two limits together are safe.
        return top.lower / bottom.upper
    linear = top.estimate * bottom.estimate - correlation * (top.estimate - top.lower) * (
        bottom.upper - bottom.estimate
    )
    constant = top.lower * (2 * top.estimate - top.lower)
    square = bottom.upper * (2 * bottom.estimate - bottom.upper)
    root = math.sqrt(max(linear**2 - square * constant, 0))
    # Two forms of the same solution, each free of cancellation on its own side.
    return constant / (linear + root) if linear > 0 else quotient(root - linear, -square)
