"""Cut-offs and their 2x2 tables."""

import math
from dataclasses import replace
from fractions import Fraction
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from rocanalysis.api.alignment import rows_aligned
from rocanalysis.api.inputs import (
    Direction,
    check_between,
    check_choice,
    check_confidence,
    check_prevalence,
    pair_from,
    refusing,
    resamples_from,
    sample_from,
)
from rocanalysis.errors import InputError
from rocanalysis.stats import rules
from rocanalysis.stats.accuracy import Table, at_prevalence, measures
from rocanalysis.stats.cutoffs import Cutoff, chosen_cutoff, fixed_cutoff, useful_optima
from rocanalysis.stats.estimate import Estimate, Estimates, UndefinedError
from rocanalysis.stats.grey_zone import grey_zone_shares
from rocanalysis.stats.sample import Sample
from rocanalysis.stats.two_sided import TwoSidedRule, two_sided_rule


@rows_aligned
def cutoff(
    is_positive: ArrayLike,
    score: ArrayLike,
    rule: Literal["youden", "closest_topleft"] | None = None,
    *,
    at: float | None = None,
    min_sensitivity: float | None = None,
    min_specificity: float | None = None,
    weights: tuple[float, float] | None = None,
    costs: tuple[float, float] | None = None,
    prevalence: float | None = None,
    direction: Direction = "higher",
    confidence: float = 0.95,
    replicates: int = 2000,
    seed: int = 0,
    count: ArrayLike | None = None,
    cluster: ArrayLike | None = None,
) -> Cutoff:
    """A cut-off with its 2x2 table and measures. By default, the one with the highest Youden index.

    Or give one of: a named `rule`; `at`, a cut-off fixed in advance; `min_sensitivity`; `min_specificity`;
    `weights` or `costs`, each for (false negative, false positive). Predictive values, accuracy and costs
    are at `prevalence`, or else at the sample's.
    """
    check_confidence(confidence)
    if sum(way is not None for way in (rule, at, min_sensitivity, min_specificity, weights, costs)) > 1:
        raise InputError("Give only one of rule, at, min_sensitivity, min_specificity, weights and costs.")
    check_prevalence(prevalence)
    sample = sample_from(is_positive, score, direction, count, cluster)
    if at is not None:
        check_between("at", at, -math.inf, math.inf, closed=True)
        # As a float32, 0.7 is less than the float 0.7, yet must meet a cut-off of 0.7.
        dtype = np.asarray(score).dtype
        stored = float(np.asarray(at, dtype=dtype)) if dtype.kind == "f" else at
        result = replace(fixed_cutoff(sample, stored, confidence), cutoff=Estimate(at))
    else:
        chosen = _limited(min_sensitivity, min_specificity) or _weighted(sample, weights, costs, prevalence)
        rule = "youden" if rule is None else rule
        check_choice("rule", rule, tuple(rules.NAMED))
        try:
            resamples = resamples_from(sample, replicates, seed)
            result = chosen_cutoff(resamples, chosen or rules.NAMED[rule], confidence)
        except UndefinedError as reason:
            return Cutoff(Estimate.undefined(reason), Estimates())
    return replace(result, measures=_restated(result.measures, prevalence))


def two_by_two(
    true_positives: int,
    false_negatives: int,
    false_positives: int,
    true_negatives: int,
    *,
    prevalence: float | None = None,
    confidence: float = 0.95,
) -> Estimates:
    """Every measure of a 2x2 table, with intervals. Predictive values are at `prevalence`, or else the table's."""
    check_confidence(confidence)
    cells = (true_positives, false_negatives, false_positives, true_negatives)
    for cell in cells:
        check_between("A count", cell, 0, 1e15, closed=True)
        if cell % 1:
            raise InputError(f"The table holds counts of subjects, which are whole numbers, not {cell!r}.")
    if not (true_positives + false_negatives and false_positives + true_negatives):
        raise InputError("The table needs both positive and negative subjects.")
    check_prevalence(prevalence)
    return _restated(measures(Table(np.array(cells, dtype=np.float64)), confidence), prevalence)


@rows_aligned
def grey_zone(
    is_positive: ArrayLike,
    score: ArrayLike,
    *,
    sensitivity: float = 0.95,
    specificity: float = 0.95,
    prevalence: float | None = None,
    direction: Direction = "higher",
    count: ArrayLike | None = None,
) -> Estimates:
    """A `rule_out` and a `rule_in` threshold, and the shares of subjects between them.

    `grey_zone_share` is at `prevalence`, or else at the sample's.
    """
    check_prevalence(prevalence)
    sample = sample_from(is_positive, score, direction, count, None)
    found = Estimates(
        rule_out=_threshold(sample, rules.min_sensitivity(_least(sensitivity))),
        rule_in=_threshold(sample, rules.min_specificity(_least(specificity))),
    )
    found.update(grey_zone_shares(sample, found["rule_out"].estimate, found["rule_in"].estimate, prevalence))
    return found


@rows_aligned
def two_sided_cutoffs(
    is_positive: ArrayLike,
    score: ArrayLike,
    *,
    confidence: float = 0.95,
    replicates: int = 2000,
    seed: int = 0,
    count: ArrayLike | None = None,
    cluster: ArrayLike | None = None,
) -> TwoSidedRule:
    """The low and the high cut-off of a marker that is abnormal at both ends."""
    check_confidence(confidence)
    sample = sample_from(is_positive, score, "higher", count, cluster)
    with refusing("A two-sided rule"):
        return two_sided_rule(resamples_from(sample, replicates, seed), confidence)


def _threshold(sample: Sample, rule: rules.Rule) -> Estimate:
    try:
        return Estimate(sample.sign * sample.tally.values[useful_optima(sample, rule)[0]] + 0.0)
    except UndefinedError as reason:
        return Estimate.undefined(reason)


def _least(level: float) -> float:
    check_between("A least sensitivity or specificity", level, 0.01, 1, closed=True)
    return level


def _limited(sensitivity: float | None, specificity: float | None) -> rules.Rule | None:
    for level, make in ((sensitivity, rules.min_sensitivity), (specificity, rules.min_specificity)):
        if level is not None:
            return make(_least(level))
    return None


def _weighted(
    sample: Sample,
    weights: tuple[float, float] | None,
    costs: tuple[float, float] | None,
    prevalence: float | None,
) -> rules.Rule | None:
    name, given = ("costs", costs) if weights is None else ("weights", weights)
    if given is None:
        return None
    pair = pair_from(name, given, "(false negative, false positive)")
    for value in pair:
        check_between("A weight or cost", value, 0, math.inf)
    if costs is None:
        return rules.weighted(*map(rules.as_typed, pair))
    own = Fraction(sample.sizes[1], sum(sample.sizes))
    return rules.least_cost(*pair, own if prevalence is None else rules.as_typed(prevalence))


def _restated(found: Estimates, prevalence: float | None) -> Estimates:
    if prevalence is None:
        return found
    stated = {
        name: each.noting(f"at prevalence {prevalence:g}") for name, each in at_prevalence(found, prevalence).items()
    }
    return Estimates(found | stated | {"prevalence": Estimate(prevalence, note="stated")})
