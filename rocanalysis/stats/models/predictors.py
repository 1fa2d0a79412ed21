"""The columns that a model reads, and the formula that turns them into a score."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from rocanalysis.stats.arrays import Bools, Floats, Ints
from rocanalysis.stats.estimate import UndefinedError
from rocanalysis.stats.sample import Sample, kish_size

_DIGITS = 14
_EXACT_POWERS = 22


@dataclass(frozen=True, eq=False)
class Predictor:
    """A column of numbers or, with `levels`, of categories numbered from 1. NaN is missing."""

    name: str
    values: Floats
    levels: tuple[str, ...] = ()
    unmeasured: Bools | None = None
    """Rows beyond the measuring range."""

    def at(self, rows: Ints | Bools) -> "Predictor":
        unmeasured = None if self.unmeasured is None else self.unmeasured[rows]
        return replace(self, values=self.values[rows], unmeasured=unmeasured)

    def numbers(self, *, log: bool = False) -> Floats:
        """The values on a scale. Raises UndefinedError if some have no place on it."""
        if self.unmeasured is not None and self.unmeasured.any():
            raise UndefinedError(f"results of '{self.name}' beyond the measuring range cannot be placed on a scale")
        if np.isinf(self.values).any():
            raise UndefinedError(f"infinite values of '{self.name}' cannot be placed on a scale")
        if log and (self.values <= 0).any():
            raise UndefinedError(f"'{self.name}' has zero or negative values, which have no logarithm")
        return np.log(self.values) if log else self.values


@dataclass(frozen=True)
class Formula:
    """A score: the intercept plus each predictor's weight times its value, or the weight of its category."""

    intercept: float
    coefficients: Mapping[str, float | Mapping[str, float]]
    log: tuple[str, ...] = ()
    cutoff: float | None = None

    def apply(self, predictors: Sequence[Predictor]) -> Floats:
        """The score of each row; NaN if a value is missing, or its category has no weight."""
        usable = complete_rows(predictors)
        total = np.full(np.count_nonzero(usable), self.intercept)
        size = np.abs(total)
        # Term by term in the order of their names, so that the same formula always gives the same bits.
        for predictor in sorted((each.at(usable) for each in predictors), key=lambda each: each.name):
            weight = self.coefficients[predictor.name]
            if isinstance(weight, Mapping):
                weights = np.array([weight.get(level, np.nan) for level in predictor.levels])
                term = weights[predictor.values.astype(np.int64) - 1]
            else:
                term = weight * predictor.numbers(log=predictor.name in self.log)
            total, size = total + term, size + np.abs(term)
        score = np.full(len(usable), np.nan)
        score[usable] = _as_on_paper(total, size)
        return score


def _as_on_paper(total: Floats, size: Floats) -> Floats:
    """A sum without the error of binary arithmetic, so that 0.7 + 0.1 ties with 0.8 and meets that cut-off."""
    power = 10.0 ** np.clip(_DIGITS - 1 - np.floor(np.log10(size.clip(1e-300))), 0, _EXACT_POWERS)
    return np.asarray(np.round(total * power) / power + 0.0)


def complete_rows(predictors: Sequence[Predictor]) -> Bools:
    return np.asarray(~np.any([np.isnan(each.values) for each in predictors], axis=0))


def in_order(sample: Sample, predictors: Sequence[Predictor]) -> Ints:
    """The rows that have every value, in an order that depends on their contents alone.

    The first predictors decide it, so that models with the same base are judged on the same folds.
    """
    rows = np.flatnonzero(sample.present & complete_rows(predictors))
    keys = [sample.is_positive, sample.cluster, *(each.values for each in predictors), sample.score, sample.count]
    return rows[np.lexsort([key[rows] for key in reversed(keys) if key is not None])]


def taken(sample: Sample, rows: Ints) -> Sample:
    count, cluster = (None if each is None else each[rows] for each in (sample.count, sample.cluster))
    return Sample(sample.is_positive[rows], sample.score[rows], sample.sign, count, cluster)


def subjects_in(sample: Sample) -> Floats:
    """The subjects that each row stands for."""
    return np.ones(len(sample.score)) if sample.count is None else sample.count.astype(np.float64)


def row_worth(sample: Sample) -> float:
    """What one row is worth in independent subjects, if a cluster's rows all say the same."""
    return 1 if sample.cluster is None else kish_size(sample.cluster_sizes.sum(axis=0)) / sum(sample.sizes)


def quantile_groups(values: Floats, weights: Floats, groups: int) -> Ints:
    """Groups from 0 of about equal weight. Equal values stay together."""
    position = np.unique(values, return_inverse=True)[1]
    totals = np.bincount(position, weights)
    middles = (np.cumsum(totals) - totals / 2) / totals.sum()
    return np.asarray(np.minimum((groups * middles).astype(np.int64), groups - 1)[position])


def everyone(is_positive: Bools, count: Ints | None, cluster: Ints | None) -> Sample:
    """All rows, before any has a score."""
    return Sample(is_positive, np.zeros(len(is_positive)), 1, count, cluster)
