"""The scale on which an estimator works: the marker's own, or a Box-Cox transform of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.estimate import UndefinedError
from rocanalysis.stats.sample import Tally

LAMBDA_LIMIT = 5.0


@dataclass(frozen=True, eq=False)
class Observed:
    """One class: rising `values` of shape (batch, m), each held by `weights` (m,) subjects."""

    values: Floats
    weights: Floats

    @classmethod
    def of_draws(cls, draws: Floats) -> "Observed":
        """From a (batch, n) array with one value for each subject."""
        return cls(np.sort(draws, axis=1), np.ones(draws.shape[1]))

    @cached_property
    def size(self) -> float:
        return float(self.weights.sum())

    def average(self, quantity: Floats) -> Floats:
        """The mean over subjects, with shape (batch, 1)."""
        return np.asarray(np.einsum("bm,m->b", quantity, self.weights)[:, None] / self.size)

    @cached_property
    def mean(self) -> Floats:
        return self.average(self.values)

    @cached_property
    def sd(self) -> Floats:
        return np.asarray(np.sqrt(self.average((self.values - self.mean) ** 2) * self.size / (self.size - 1)))

    def quantiles(self, levels: Floats) -> Floats:
        """By Hazen's rule, as MATLAB and the thesis take them."""
        return self.at_ranks(np.clip(levels * self.size + 0.5, 1, self.size))

    def at_ranks(self, ranks: Floats) -> Floats:
        """Order statistics, counted from 1, and points on the straight line between them."""
        ends = np.cumsum(self.weights)
        below, above = (self.values[:, np.searchsorted(ends, r)] for r in (np.floor(ranks), np.ceil(ranks)))
        with np.errstate(invalid="ignore"):
            return np.where(below == above, below, below * (1 - ranks % 1) + above * (ranks % 1))


def classes(tally: Tally) -> tuple[Observed, Observed]:
    negatives, positives = (Observed(tally.values[held > 0][None], held[held > 0]) for held in tally.counts)
    return negatives, positives


@dataclass(frozen=True, eq=False)
class Scale:
    """A rising map of scores. Dividing by `unit` changes no result, and keeps the arithmetic in range."""

    unit: Floats
    power: Floats | None = None
    """Box-Cox lambda, of shape (batch, 1)."""
    sign: int = 1
    """Box-Cox applies to the marker, which is the score times this."""

    def forward(self, scores: Floats) -> Floats:
        if self.power is None:
            return scores / self.unit
        return self.sign * _box_cox(np.log(self.sign * scores) - np.log(self.unit), self.power)

    def back(self, mapped: Floats) -> Floats:
        """The inverse. Beyond the transform's range, the marker is 0 or infinite."""
        if self.power is None:
            return mapped * self.unit
        power = _off_zero(self.power)
        with np.errstate(divide="ignore", over="ignore"):
            logs = np.log1p(np.maximum(power * self.sign * mapped, -1)) / power
            return np.asarray(self.sign * self.unit * np.exp(logs))

    def of(self, observed: Observed) -> Observed:
        return Observed(self.forward(observed.values), observed.weights)


def own_scale(groups: Sequence[Observed]) -> Scale:
    largest = np.max([np.abs(group.values[:, [0, -1]]).max(axis=1, keepdims=True) for group in groups], axis=0)
    if np.isinf(largest).any():
        raise UndefinedError("infinite values can be ranked but not placed on a scale")
    # A power of two divides exactly.
    return Scale(np.ldexp(0.5, np.frexp(largest)[1]))


def box_cox_scale(groups: Sequence[Observed], power: Floats | float, sign: int = 1) -> Scale:
    centre = np.mean([group.average(_logs(group, sign)) for group in groups], axis=0)
    return Scale(np.exp(centre), np.broadcast_to(power, centre.shape), sign)


class Profile:
    """The log-likelihood of one Box-Cox lambda for classes that each have their own mean and variance."""

    def __init__(self, groups: Sequence[Observed], sign: int = 1) -> None:
        logs = [_logs(group, sign) for group in groups]
        centres = [group.average(values) for group, values in zip(groups, logs, strict=True)]
        self._groups = groups
        # About each class's geometric mean, the transform's Jacobian drops out.
        self._centred = [values - centre for values, centre in zip(logs, centres, strict=True)]
        spread = np.max([np.abs(values).max(axis=1, keepdims=True) for values in self._centred], axis=0)
        # Keep the transformed classes within the range and the precision of floating point.
        self._limit = 1 / np.maximum(np.maximum(spread / 150, np.ptp(centres, axis=0) / 40), 1 / LAMBDA_LIMIT)

    def __call__(self, power: Floats) -> Floats:
        total = np.zeros_like(power)
        for group, logs in zip(self._groups, self._centred, strict=True):
            total -= group.size * np.log(Observed(_box_cox(logs, power), group.weights).sd)
        return total

    @cached_property
    def best(self) -> Floats:
        return _golden_section(self, -self._limit, self._limit)

    def standard_error(self) -> Floats:
        """From the curvature at the maximum; no wider than the range that was searched."""
        step = self._limit / 500
        curvature = (2 * self(self.best) - self(self.best - step) - self(self.best + step)) / step**2
        return np.asarray(1 / np.sqrt(np.maximum(curvature, 1 / self._limit**2)))


def _logs(group: Observed, sign: int) -> Floats:
    if (sign * group.values <= 0).any():
        raise UndefinedError("a log or Box-Cox transform needs values above zero")
    return np.log(sign * group.values)


def _off_zero(power: Floats) -> Floats:
    """At a power this small the formula equals its limit, the logarithm, to the last digit."""
    return np.where(power == 0, 1e-100, power)


def _box_cox(logs: Floats, power: Floats) -> Floats:
    power = _off_zero(power)
    with np.errstate(over="ignore"):
        return np.asarray(np.expm1(power * logs) / power)


def _golden_section(height: Callable[[Floats], Floats], low: Floats, high: Floats) -> Floats:
    """The maximum of a function with one peak, for a whole batch at once."""
    share = (3 - 5**0.5) / 2
    best = low + share * (high - low)
    at_best = height(best)
    for _ in range(34):
        probe = low + high - best
        at_probe = height(probe)
        better = at_probe > at_best
        best, loser = np.where(better, probe, best), np.where(better, best, probe)
        at_best = np.maximum(at_probe, at_best)
        low, high = np.where(loser < best, loser, low), np.where(loser > best, loser, high)
        # Placing the point afresh stops rounding errors from growing with each reflection.
        best = np.where(best - low < high - best, low + share * (high - low), high - share * (high - low))
    return best
