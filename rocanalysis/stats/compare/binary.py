"""Comparing the sensitivities or the specificities of two yes-or-no rules."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from rocanalysis.stats.arrays import Bools, Floats
from rocanalysis.stats.compare.difference import Difference, Tested, Withheld
from rocanalysis.stats.compare.score import Share, correlations, score_difference
from rocanalysis.stats.estimate import Estimate
from rocanalysis.stats.proportions import cluster_residuals, effective_size
from rocanalysis.stats.sample import Sample, kish_size

MEASURES = ("specificity", "sensitivity")
"""By class: negatives, then positives."""
_ONE_SUBJECT = "there is only one subject of this class"


@dataclass(frozen=True, eq=False)
class Verdicts:
    """A rule's results on the subjects of one class of a sample."""

    sample: Sample
    status: int
    tests_positive: Bools

    @cached_property
    def rows(self) -> Bools:
        return self.sample.present & np.equal(self.sample.is_positive, bool(self.status))

    @cached_property
    def right(self) -> Bools:
        return self.rows & np.equal(self.tests_positive, bool(self.status))

    def totals(self, rows: Bools) -> Floats:
        """The subjects among these rows: for each cluster, or else all together."""
        if self.sample.cluster is not None:
            return self.sample.by_cluster(rows)
        return np.array([np.count_nonzero(rows) if self.sample.count is None else self.sample.count[rows].sum()], float)


def paired_difference(first: Verdicts, second: Verdicts) -> Difference:
    """Tango's (1998) score interval, whose test at zero is McNemar's. Clusters inflate its variance."""
    wins, losses, sizes = _discordant(first, second)
    n, won, lost = float(sizes.sum()), float(wins.sum()), float(losses.sum())
    estimate = (won - lost) / n
    if first.sample.units[first.status] < 2:
        return Withheld.because(_ONE_SUBJECT, estimate)
    plain = max((won + lost) / n - estimate**2, 0) / n
    effect = 1.0 if first.sample.cluster is None else _design_effect(wins, losses, sizes, plain)

    def variance(null: float) -> float:
        linear = (2 * n - won + lost) * null - won - lost
        likeliest_lost = (math.sqrt(max(linear**2 + 8 * n * lost * null * (1 - null), 0)) - linear) / (4 * n)
        return effect * (2 * likeliest_lost + null * (1 - null)) / n

    return Tested(estimate, math.sqrt(effect * plain), "tango", variance)


def exact_mcnemar(first: Verdicts, second: Verdicts) -> Estimate:
    """The binomial test on the subjects whom only one of the rules gets right."""
    if first.sample.cluster is not None:
        return Estimate.undefined("the exact test assumes independent rows")
    won, lost, n = (float(each.sum()) for each in _discordant(first, second))
    p_value = min(2 * float(special.betainc(max(won, lost), min(won, lost) + 1, 0.5)), 1) if won != lost else 1
    return Estimate(
        (won - lost) / n, p_value=p_value, note=f"only the first is right in {won:.0f}, only the second in {lost:.0f}"
    )


def unpaired_difference(first: Verdicts, second: Verdicts) -> Difference:
    """The score interval for different rows, which may yet come from the same clusters."""
    pair = first, second
    counts = [(each.totals(each.right), each.totals(each.rows)) for each in pair]
    estimates = [float(right.sum() / sizes.sum()) for right, sizes in counts]
    if min(each.sample.units[each.status] for each in pair) < 2:
        return Withheld.because(_ONE_SUBJECT, estimates[0] - estimates[1])
    correlation, sizes = 0.0, [float(each.sum()) for _, each in counts]
    if first.sample.cluster is not None:
        sizes = [effective_size(*each) for each in counts]
        residuals = np.stack([cluster_residuals(*each) for each in counts])
        covariance = np.einsum("ik,jk->ij", residuals, residuals)
        correlation = float(correlations(covariance, [first.sample, second.sample])[0, 1])
    # Miettinen and Nurminen's factor N / (N - 1) on the variance.
    one, other = (Share.binomial(share, n * (1 - 1 / sum(sizes))) for share, n in zip(estimates, sizes, strict=True))
    errors = [math.sqrt(share * (1 - share) / n) for share, n in zip(estimates, sizes, strict=True)]
    se = math.sqrt(errors[0] ** 2 + errors[1] ** 2 - 2 * correlation * errors[0] * errors[1])
    return score_difference(one, other, correlation, se, skewed=True)


def _discordant(first: Verdicts, second: Verdicts) -> tuple[Floats, Floats, Floats]:
    return (
        first.totals(first.right & ~second.right),
        first.totals(second.right & ~first.right),
        first.totals(first.rows),
    )


def _design_effect(wins: Floats, losses: Floats, sizes: Floats, plain: float) -> float:
    """Obuchowski's (1998) variance over that of independent rows.

    Few discordant clusters say little about it, so it starts from that of identical rows.
    """
    worst, clusters = float(sizes.sum()) / kish_size(sizes), int(np.count_nonzero(sizes))
    if not plain:
        return worst
    estimated = float(np.square(cluster_residuals(wins - losses, sizes)).sum()) * clusters / (clusters - 1) / plain
    weight = int(np.count_nonzero(wins + losses)) - 1
    return max((weight * estimated + 2 * worst) / (weight + 2), 1)
