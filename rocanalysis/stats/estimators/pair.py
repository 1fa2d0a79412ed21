"""What follows from two distribution functions, however they were fitted: curve, area and cut-off."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.estimate import UndefinedError
from rocanalysis.stats.rules import Rule
from rocanalysis.stats.scale import Observed, Scale

RESOLUTION = 2000
CHANCE_YOUDEN = 1e-9
"""An optimum's index must exceed this to be more than rounding error."""


class Distribution(Protocol):
    """A batch of fitted distribution functions. Arrays have shape (batch, points)."""

    def cdf(self, x: Floats) -> Floats:
        """P(X <= x). Fastest where the points of each row rise."""

    def knots(self, resolution: int) -> Floats:
        """Points between which the function is straight, or nearly so if about `resolution` must do."""


def require_spread(observed: Observed, fewest: int) -> None:
    if observed.size < fewest:
        raise UndefinedError(f"this estimator needs {fewest} subjects in each class")
    if (observed.values[:, 0] == observed.values[:, -1]).any():
        raise UndefinedError("all subjects of a class have the same value")


def just_below(x: Floats) -> Floats:
    return np.nextafter(x, -np.inf)


@dataclass(frozen=True)
class Optimum:
    """A cut-off as a score, and its error rates. Arrays have shape (batch,)."""

    cutoff: Floats
    sensitivity: Floats
    specificity: Floats

    @property
    def youden(self) -> Floats:
        return self.sensitivity + self.specificity - 1


@dataclass(frozen=True)
class FittedPair:
    negative: Distribution
    positive: Distribution
    scale: Scale

    def cdfs(self, scores: Floats) -> tuple[Floats, Floats]:
        """Both classes' P(score <= x), at (batch, points) scores."""
        mapped = self.scale.forward(scores)
        return self.negative.cdf(mapped), self.positive.cdf(mapped)

    def curve(self, resolution: int = RESOLUTION) -> tuple[Floats, Floats]:
        """False positive rates and sensitivities, from (0, 0) to (1, 1)."""
        grid = self._grid(resolution)
        fpr, sensitivity = (
            np.pad(1 - fitted.cdf(grid)[:, ::-1], ((0, 0), (1, 1)), constant_values=(0, 1))
            for fitted in (self.negative, self.positive)
        )
        return fpr, sensitivity

    def area(self, resolution: int = RESOLUTION) -> Floats:
        fpr, sensitivity = self.curve(resolution)
        return np.asarray(np.clip(np.trapezoid(sensitivity, fpr, axis=1), 0, 1))

    def optimum(self, rule: Rule, resolution: int = RESOLUTION) -> Optimum:
        """The best cut-off on the real line: the first of equals, and the middle of a level stretch."""
        grid = self._grid(resolution)
        losses = self._loss(rule, grid)
        rows = np.arange(len(grid))
        level = losses <= losses.min(axis=1, keepdims=True) + 1e-15
        first = level.argmax(axis=1)
        last = first + (level & (np.cumsum(~level, axis=1) == first[:, None])).sum(axis=1) - 1
        best = ((grid[rows, first] + grid[rows, last]) / 2)[:, None]
        least = self._loss(rule, best)
        # Two knots on, since the classes may share one.
        low, high = grid[rows, np.maximum(first - 2, 0)], grid[rows, np.minimum(last + 2, grid.shape[1] - 1)]
        reach = np.maximum(best - low[:, None], high[:, None] - best)
        for _ in range(12):
            probes = best + reach * np.linspace(-1, 1, 9)
            losses = self._loss(rule, probes)
            found = losses.min(axis=1, keepdims=True)
            best = np.where(found < least - 1e-15, probes[rows, losses.argmin(axis=1), None], best)
            least, reach = np.minimum(found, least), reach / 4
        below = just_below(best)
        return Optimum(self.scale.back(best)[:, 0], 1 - self.positive.cdf(below)[:, 0], self.negative.cdf(below)[:, 0])

    def _grid(self, resolution: int) -> Floats:
        knots = [self.negative.knots(resolution), self.positive.knots(resolution)]
        return np.sort(np.concatenate(knots, axis=1), axis=1)

    def _loss(self, rule: Rule, cutoffs: Floats) -> Floats:
        below = just_below(cutoffs)
        return rule.loss(self.positive.cdf(below), 1 - self.negative.cdf(below))
