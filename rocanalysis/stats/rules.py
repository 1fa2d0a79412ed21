"""Rules for choosing a cut-off, and the search for it among observed values."""

from dataclasses import astuple, dataclass
from fractions import Fraction
from functools import cached_property
from typing import TypeVar

import numpy as np

from rocanalysis.stats.arrays import Bools, Counts, Floats, Ints
from rocanalysis.stats.compiled import compiled, inlined
from rocanalysis.stats.sample import Tally

Rate = TypeVar("Rate", float, Fraction, Floats)

OUT_OF_BOUNDS = 8
"""Added to the loss of a cut-off that breaks a limit; more than any other loss."""
_ROUNDING = 1e-13


@dataclass(frozen=True)
class Rule:
    """Minimise a loss in the false negative and false positive rates, keeping each within a limit."""

    miss_weight: Fraction = Fraction(0)
    alarm_weight: Fraction = Fraction(0)
    square_weight: Fraction = Fraction(0)
    max_misses: Fraction = Fraction(1)
    max_alarms: Fraction = Fraction(1)

    @property
    def constrained(self) -> bool:
        return min(self.max_misses, self.max_alarms) < 1

    @cached_property
    def terms(self) -> tuple[float, float, float, float, float]:
        miss, alarm, square, max_misses, max_alarms = map(float, astuple(self))
        return miss, alarm, square, max_misses + _ROUNDING, max_alarms + _ROUNDING

    def loss(self, misses: Floats, alarms: Floats) -> Floats:
        return _loss(misses, alarms, *self.terms)

    def reports(self, alarms: Floats, hits: Floats) -> Bools:
        """Whether an optimum with these false and true positive rates is an answer: one that beats chance.

        Under a limit it need only find a positive and clear a negative. That is what was asked, however poor.
        """
        return (hits > 0) & (alarms < 1) if self.constrained else hits > alarms


def as_typed(value: float) -> Fraction:
    """The decimal that the user wrote, not the binary fraction nearest to it."""
    return Fraction(repr(float(value)))


def weighted(false_negative: Fraction, false_positive: Fraction) -> Rule:
    """Minimise false_negative * (1 - sensitivity) + false_positive * (1 - specificity)."""
    total = false_negative + false_positive
    return Rule(2 * false_negative / total, 2 * false_positive / total)


def least_cost(false_negative: float, false_positive: float, prevalence: Fraction) -> Rule:
    """Minimise the expected cost of errors for each subject tested."""
    return weighted(as_typed(false_negative) * prevalence, as_typed(false_positive) * (1 - prevalence))


def min_sensitivity(level: float) -> Rule:
    return Rule(alarm_weight=Fraction(1), max_misses=1 - as_typed(level))


def min_specificity(level: float) -> Rule:
    return Rule(miss_weight=Fraction(1), max_alarms=1 - as_typed(level))


YOUDEN = weighted(Fraction(1), Fraction(1))
NAMED = {"youden": YOUDEN, "closest_topleft": Rule(square_weight=Fraction(1))}


@inlined
def _loss(
    misses: Rate,
    alarms: Rate,
    miss: Rate | float,
    alarm: Rate | float,
    square: Rate | float,
    max_misses: Rate | float,
    max_alarms: Rate | float,
) -> Rate:
    broken = (misses > max_misses) | (alarms > max_alarms)
    return misses * (miss + square * misses) + alarms * (alarm + square * alarms) + OUT_OF_BOUNDS * broken  # type: ignore[return-value]


def optima(tally: Tally, rule: Rule) -> Ints:
    """Every best cut-off, most sensitive first, as indices into `tally.at_or_above`.

    Floating point makes a short list, and exact fractions decide it.
    """
    # A cut-off that no positive has is beaten by the next one up.
    candidates = np.flatnonzero(np.append(tally.counts[1], 1))
    alarms, hits = tally.rates[:, candidates]
    losses = rule.loss(1 - hits, alarms)
    n0, n1 = tally.sizes
    exact = {}
    for index in candidates[losses <= losses.min() + _ROUNDING]:
        false, true = map(int, tally.at_or_above[:, index])
        exact[index] = _loss(Fraction(n1 - true, n1), Fraction(false, n0), *astuple(rule))
    least = min(exact.values())
    best = np.array([index for index, loss in exact.items() if loss == least])
    # Under a limit the others are as specific as the first but less sensitive: no true ties.
    return best[:1] if rule.constrained else best


@compiled
def choose_in_resamples(drawn: Counts, left_out: Counts, terms: tuple[float, float, float, float, float]) -> Floats:
    """For each resample: both rates in it, both among those left out, and the index of its best cut-off."""
    found = np.empty((len(drawn), 5))
    for row in range(len(drawn)):
        negatives, positives = drawn[row, 0], drawn[row, 1]
        n0 = n1 = 0.0
        for k in range(len(negatives)):
            n0 += negatives[k]
            n1 += positives[k]
        per_negative, per_positive = 1 / n0, 1 / n1
        false = true = left_false = left_true = 0.0
        best, least = (0.0, 0.0, 0.0, 0.0, len(negatives)), _loss(1.0, 0.0, *terms)
        for k in range(len(negatives) - 1, -1, -1):
            false += negatives[k]
            true += positives[k]
            left_false += left_out[row, 0, k]
            left_true += left_out[row, 1, k]
            loss = _loss(1 - true * per_positive, false * per_negative, *terms)
            if loss <= least + _ROUNDING and positives[k] > 0:
                best, least = (false, true, left_false, left_true, k), loss
        # One by one: assigning a whole row would take seconds more to compile.
        found[row, 0], found[row, 1], found[row, 4] = best[0] / n0, best[1] / n1, best[4]
        found[row, 2], found[row, 3] = best[2] / left_false, best[3] / left_true
    return found
