"""Populations whose ROC curve is known. Nothing here uses the code under test."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
from scipy import optimize, special

from rocanalysis.stats.arrays import Bools, Floats

Z = np.linspace(-7, 7, 7001)
"""A class is given by its values at these normal scores, and is straight between them."""
_EXPONENTIAL = -special.log_ndtr(-Z)
_LOGISTIC = special.log_ndtr(Z) + _EXPONENTIAL


@cache
def _student() -> Floats:
    return np.asarray(-np.sign(Z) * special.stdtrit(3, special.ndtr(-np.abs(Z))))


def _gamma(shape: float) -> Floats:
    return np.asarray(special.gammaincinv(shape, special.ndtr(Z)))


def _mixture(share: float, distance: float) -> Floats:
    """A share of the class lies `distance` above the rest, which is standard normal."""
    values = np.linspace(-7, 5 + distance, 4001)
    below = (1 - share) * special.ndtr(values) + share * special.ndtr(values - distance)
    return np.asarray(np.interp(Z, special.ndtri(below), values) + 1e-9 * Z)


FAMILIES: dict[str, Callable[[float], tuple[Floats, Floats]]] = {
    # The negatives and the positives, which draw apart as the argument goes from 0 to 1.
    "normal": lambda apart: (Z, Z + 8 * apart),
    "SD doubled": lambda apart: (Z, 2 * Z + 12 * apart),
    "exponential": lambda apart: (_EXPONENTIAL, _EXPONENTIAL / (1 - apart)),
    "SD ratio 4": lambda apart: (Z, 4 * Z + 20 * apart),
    "mixture": lambda apart: (Z, _mixture(apart, 4)),
    "SD halved": lambda apart: (Z, Z / 2 + 8 * apart),
    "t3": lambda apart: (_student(), _student() + 20 * apart),
    "logistic": lambda apart: (_LOGISTIC, 1.3 * _LOGISTIC + 15 * apart),
    "gamma": lambda apart: (_gamma(2), _gamma(2 + 20 * apart)),
    "uniform": lambda apart: (special.ndtr(Z), special.ndtr(Z) + apart),
}


@dataclass(frozen=True, eq=False)
class Population:
    negatives: Floats
    positives: Floats
    edges: Floats | None = None
    """If given, a subject's result is the number of these that its value exceeds."""

    def results(self, scores: Floats, is_positive: Bools) -> Floats:
        """The results of subjects with these standard normal scores within their class."""
        values = np.where(is_positive, np.interp(scores, Z, self.positives), np.interp(scores, Z, self.negatives))
        return values if self.edges is None else np.searchsorted(self.edges, values).astype(float)

    @cached_property
    def cutoffs(self) -> Floats:
        """Rising, from one that calls everyone positive to one that calls nobody."""
        if self.edges is None:
            return np.concatenate([[-np.inf], np.union1d(self.negatives, self.positives), [np.inf]])
        return np.append(np.arange(len(self.edges) + 1.0), np.inf)

    def rates(self, cutoffs: Floats | float) -> Floats:
        """The false positive rate and the sensitivity when results at or above a cut-off test positive."""
        if self.edges is not None:
            cutoffs = np.r_[-np.inf, self.edges, np.inf][np.searchsorted(self.cutoffs, cutoffs)]
        scores = [np.interp(cutoffs, values, Z, -np.inf, np.inf) for values in (self.negatives, self.positives)]
        return np.asarray(special.ndtr(-np.array(scores)))

    @cached_property
    def curve(self) -> Floats:
        return self.rates(self.cutoffs)

    @cached_property
    def auc(self) -> float:
        return -float(np.trapezoid(*self.curve[::-1]))

    def sensitivity(self, fpr: Floats | float) -> Floats:
        return np.asarray(np.interp(fpr, *self.curve[:, ::-1]))

    def specificity(self, sensitivity: Floats | float) -> Floats:
        return np.asarray(1 - np.interp(sensitivity, *self.curve[::-1, ::-1]))

    def in_categories(self, count: int) -> "Population":
        """Ratings, cut at equal steps between the negatives' lower tercile and the positives' upper one."""
        low, high = np.interp(-0.43, Z, self.negatives), np.interp(0.43, Z, self.positives)
        return replace(self, edges=np.linspace(low, high, count - 1) if count > 2 else np.array([(low + high) / 2]))

    def rounded(self) -> "Population":
        """Read to half of the negatives' spread, with their lowest third under a detection limit."""
        low, high = np.interp([-0.43, 0.57], Z, self.negatives)
        return replace(self, edges=np.arange(low, np.interp(3, Z, self.positives), (high - low) / 2))

    def transformed(self, power: float) -> "Population":
        """Positive values that a Box-Cox transform with this lambda turns back into the present ones."""
        both = np.stack([self.negatives, self.positives])
        return Population(*(np.exp(both / 2) if power == 0 else (both - both.min() + 0.1) ** (1 / power)))


@cache
def population(family: str, auc: float) -> Population:
    apart = optimize.brentq(lambda apart: Population(*FAMILIES[family](apart)).auc - auc, 0, 0.9999, xtol=1e-9)
    return Population(*FAMILIES[family](apart))
