"""The true value of each quantity in a population, by brute force."""

import math
from functools import cache

import numpy as np
from scipy import special

from benchmarks.intervals.populations import Population
from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.rules import Rule
from rocanalysis.stats.summaries import Height, Summary

STATED_PREVALENCE = 0.1
COSTS = (5.0, 1.0)
"""Of a false negative and of a false positive."""
_EQUAL_LOSS = 1e-6
"""The error of a population's straight pieces, within which two losses cannot be told apart."""


@cache
def summary(population: Population, asked: Summary) -> float:
    height = population.specificity if asked.mirror else population.sensitivity
    if isinstance(asked, Height):
        return float(height(asked.level if asked.mirror else 1 - asked.level))
    edges = np.linspace(asked.low, asked.high, 100_001)
    return float(height((edges[1:] + edges[:-1]) / 2).mean()) * (asked.high - asked.low)


def cutoff(population: Population, rule: Rule, chosen: float) -> float:
    """The best cut-off; infinite if it is best to give everyone the same result.

    Where a whole range is best, limits that hold any of it are right, so the one nearest the `chosen` is taken.
    """
    best = _best_cutoffs(population, rule)
    return float(best[np.abs(best - chosen).argmin()])


@cache
def _best_cutoffs(population: Population, rule: Rule) -> Floats:
    alarms, misses = population.curve[0], 1 - population.curve[1]
    loss = float(rule.miss_weight) * misses + float(rule.alarm_weight) * alarms
    loss += float(rule.square_weight) * (misses**2 + alarms**2)
    allowed = (misses <= float(rule.max_misses)) & (alarms <= float(rule.max_alarms))
    if rule.constrained:
        return np.asarray(population.cutoffs[allowed][[-1 if rule.max_misses < 1 else 0]])
    return np.asarray(population.cutoffs[loss <= loss.min() + _EQUAL_LOSS])


@cache
def cutoff_near(population: Population, fpr: float) -> float:
    return float(population.cutoffs[1 + np.abs(population.curve[0, 1:-1] - fpr).argmin()])


@cache
def parameters(population: Population) -> tuple[float, float]:
    """The binormal a and b of a population that has them."""
    a, one_further = special.ndtri(population.sensitivity(special.ndtr(np.array([0.0, -1.0]))))
    return float(a), float(a - one_further)


def measures(fpr: float, sensitivity: float, *, prevalence: float = STATED_PREVALENCE) -> dict[str, float]:
    hit, alarm = float(sensitivity), float(fpr)
    tp, fn, fp, tn = prevalence * hit, prevalence * (1 - hit), (1 - prevalence) * alarm, (1 - prevalence) * (1 - alarm)
    return {
        "sensitivity": hit,
        "specificity": 1 - alarm,
        "youden": hit - alarm,
        "positive_likelihood_ratio": _over(hit, alarm),
        "negative_likelihood_ratio": _over(1 - hit, 1 - alarm),
        "diagnostic_odds_ratio": _over(tp * tn, fn * fp),
        "ppv": _over(tp, tp + fp),
        "npv": _over(tn, tn + fn),
        "accuracy": tp + tn,
        "prevalence": prevalence,
        "expected_cost": COSTS[0] * fn + COSTS[1] * fp,
    }


def _over(top: float, bottom: float) -> float:
    return top / bottom if bottom else top * math.inf
