"""The covariate-adjusted ROC curve (Janes and Pepe 2009).

Each positive is placed among the negatives of its own stratum. Continuous covariates are first taken out
by a linear regression among the negatives, or else cut into strata themselves.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from rocanalysis.stats.arrays import Bools, Floats, Ints
from rocanalysis.stats.auc import score_interval
from rocanalysis.stats.curve import area
from rocanalysis.stats.estimate import Estimate, UndefinedError, html_table
from rocanalysis.stats.models.logistic import independent_columns, one_thread, standardize
from rocanalysis.stats.models.placements import variance_from
from rocanalysis.stats.models.predictors import Predictor, in_order, quantile_groups, subjects_in, taken
from rocanalysis.stats.sample import Sample, kish_size

Model = Literal["auto", "linear", "log_linear", "strata"]
_GROUPS = 5
_SPARE_NEGATIVES = 5
"""Negatives that a regression needs for each slope, beyond one for each stratum."""
_TOLERABLE_MISFIT = 0.05


@dataclass(frozen=True)
class AdjustedCurve:
    auc: Estimate
    fpr: Floats
    sensitivity: Floats
    model: str
    """`categories`, `linear`, `log_linear` or `strata`."""
    misfits: bool
    """Whether the negatives' residuals still depend clearly on the covariates."""
    unadjusted_auc: float
    """On all the rows that have every covariate."""
    unmatched: int
    """Positives left out because their stratum has no negative."""
    sizes: tuple[int, int]

    def _repr_html_(self) -> str:
        return html_table({"adjusted AUC": self.auc, "unadjusted AUC": Estimate(self.unadjusted_auc)})


@dataclass(frozen=True, eq=False)
class _Strata:
    """Scores that are compared within strata only. Every stratum has a negative."""

    sample: Sample
    index: Ints

    @cached_property
    def count(self) -> Floats:
        return subjects_in(self.sample)

    def totals(self, per_row: Floats | Bools) -> Floats:
        """For each row, the total over its stratum's subjects."""
        return np.asarray(np.bincount(self.index, self.count * per_row)[self.index], dtype=np.float64)

    @cached_property
    def sizes(self) -> Floats:
        return np.stack([self.totals(~self.sample.is_positive), self.totals(self.sample.is_positive)])

    @cached_property
    def units(self) -> Floats:
        """The same as `sizes`, counting clusters."""
        cluster, is_positive = self.sample.cluster, self.sample.is_positive
        if cluster is None:
            return self.sizes
        width, strata = cluster.max() + 1, self.index.max() + 1
        pairs = (np.unique(self.index[rows] * width + cluster[rows]) for rows in (~is_positive, is_positive))
        return np.array([np.bincount(each // width, minlength=strata)[self.index] for each in pairs], np.float64)

    @cached_property
    def rates(self) -> Floats:
        """Shape (2, 2, rows): the shares of each class in a row's stratum above it, and at or above it."""
        width = self.sample.position.max() + 1
        keyed = replace(self.sample, score=(self.index * width + self.sample.position).astype(np.float64))
        ends = np.searchsorted(keyed.tally.values, np.arange(1, self.index.max() + 2) * width)
        above = keyed.tally.at_or_above
        within = above[:, [keyed.position + 1, keyed.position]] - above[:, None, ends[self.index]]
        return np.asarray(within / self.sizes[:, None].clip(1))

    @cached_property
    def placements(self) -> Floats:
        negatives_above, positives_above = self.rates.mean(axis=1)
        return np.asarray(np.where(self.sample.is_positive, 1 - negatives_above, positives_above))

    @cached_property
    def area(self) -> float:
        return float(np.average(self.placements, weights=self.count * self.sample.is_positive))

    def scoring(self, score: Floats) -> "_Strata":
        return replace(self, sample=replace(self.sample, score=score))


@dataclass(frozen=True)
class _Adjustment:
    model: str
    strata: _Strata
    slope_influence: Floats | float = 0.0
    misfit: float = 0


def adjusted_curve(
    marker: Sample, covariates: Sequence[Predictor], model: Model, confidence: float, *, ranks_only: str = ""
) -> AdjustedCurve:
    """`ranks_only` says why the marker's values have no scale, if so. Raises UndefinedError."""
    rows = in_order(marker, covariates)
    sample, covariates = taken(marker, rows), [each.at(rows) for each in covariates]
    if not min(sample.sizes):
        raise UndefinedError("a class has no subject with all the covariates")
    continuous = [each for each in covariates if not each.levels and len(np.unique(each.values)) > 2]
    if np.isinf(sample.score).any():
        ranks_only = "infinite values cannot be placed on a scale"
    if not continuous or (model == "auto" and ranks_only):
        model = "strata"
    codes: list[Floats | Ints] = [each.values for each in covariates if each not in continuous]
    if model == "strata":
        codes += [quantile_groups(each.values, subjects_in(sample), _GROUPS) for each in continuous]
    strata, matched = _stratify(sample, codes)
    if model == "strata":
        adjustment = _Adjustment("strata" if continuous else "categories", strata)
    elif ranks_only:
        raise UndefinedError(ranks_only)
    else:
        with one_thread():
            adjustment = _regress(strata, np.array([each.at(matched).numbers() for each in continuous]).T, model)
    return AdjustedCurve(
        _area_estimate(adjustment, confidence),
        *_curve(adjustment.strata),
        model=adjustment.model,
        misfits=adjustment.misfit > _TOLERABLE_MISFIT,
        unadjusted_auc=float(area(sample.tally.counts[None])[0]),
        unmatched=sample.sizes[1] - strata.sample.sizes[1],
        sizes=strata.sample.sizes,
    )


def _stratify(sample: Sample, codes: Sequence[Floats | Ints]) -> tuple[_Strata, Ints]:
    """The strata that have negatives, and their rows."""
    index = np.zeros(len(sample.score), np.int64)
    for code in codes:
        index = np.unique(index * len(index) + np.unique(code, return_inverse=True)[1], return_inverse=True)[1]
    usable = np.bincount(index, ~sample.is_positive) > 0
    rows = np.flatnonzero(usable[index])
    if not sample.is_positive[rows].any():
        raise UndefinedError("no positive has a negative with the same covariates")
    return _Strata(taken(sample, rows), (np.cumsum(usable) - 1)[index[rows]]), rows


def _regress(strata: _Strata, covariates: Floats, model: Model) -> _Adjustment:
    sample = strata.sample
    values = sample.sign * sample.score
    fits = [] if model == "log_linear" else [_linear("linear", strata, covariates)]
    if model == "log_linear" or (model == "auto" and fits[0].misfit > 0):
        if (values > 0).all():
            fits.append(_linear("log_linear", strata.scoring(sample.sign * np.log(values)), covariates))
        elif not fits:
            raise UndefinedError("zero and negative values have no logarithm")
    return min(fits, key=lambda fit: fit.misfit)


def _linear(name: str, strata: _Strata, covariates: Floats) -> _Adjustment:
    """Least squares among the negatives, with common slopes and an intercept for each stratum."""
    sample = strata.sample
    negative = ~sample.is_positive
    weights = strata.count * negative
    scaled = standardize(np.column_stack([sample.score, covariates]), strata.count)[0][:, 1:]
    score, *centred = (column - strata.totals(column * negative) / strata.sizes[0] for column in scaled.T)
    columns = np.array(centred)
    columns = columns[independent_columns((columns * weights) @ columns.T / weights.sum())]
    if not len(columns):
        raise UndefinedError("the continuous covariates do not vary among comparable negatives")
    spare = np.sum(strata.units[0, np.unique(strata.index, return_index=True)[1]] - 1)
    if min(spare, sample.units[0] - 1) < _SPARE_NEGATIVES * len(columns):
        raise UndefinedError("there are too few negatives to estimate the effect of the covariates")
    inverse = np.linalg.inv((columns * weights) @ columns.T)

    def predicted(slopes: Floats) -> Floats:
        # Not a matrix product, which may round equal rows differently and so break their tie.
        return np.asarray(sum(slope * column for slope, column in zip(slopes, columns, strict=True)))

    fitted = predicted(inverse @ (columns @ (weights * score)))
    residuals = score - fitted
    spread = math.sqrt(np.sum(weights * residuals**2) / spare)
    if spread < 1e-12:
        raise UndefinedError("among negatives the covariates determine the marker")
    # The area is a step function of the slopes, so its gradient is taken across their own sampling error.
    axes = np.linalg.cholesky(inverse).T
    gradient = [
        (strata.scoring(residuals - shift).area - strata.scoring(residuals + shift).area) / (2 * spread)
        for shift in (predicted(spread * axis) for axis in axes)
    ]
    # A residual is smaller than the error behind it, the more so the more its row pulls on the fit.
    leverage = 1 / strata.sizes[0] + np.square(axes @ columns).sum(axis=0)
    if sample.cluster is not None:
        leverage = sample.by_cluster(leverage * negative)[sample.cluster]
    errors = residuals * negative / (1 - leverage).clip(0.1)
    adjusted = strata.scoring(residuals)
    return _Adjustment(name, adjusted, gradient @ axes @ columns * errors, _misfit(adjusted, columns))


def _misfit(strata: _Strata, covariates: Floats) -> float:
    """How far, beyond chance, the negatives in a third of any covariate stray from the common residuals."""
    negative = ~strata.sample.is_positive
    weights, standing = strata.count[negative], strata.rates[0].mean(axis=0)[negative]
    position = np.unique(standing, return_inverse=True)[1]
    common = np.cumsum(np.bincount(position, weights)) / weights.sum()
    gaps = [0.0]
    for covariate in covariates:
        third = quantile_groups(covariate[negative], weights, 3)
        for own in (weights * (third == group) for group in np.unique(third)):
            share = own.sum() / weights.sum()
            gap = np.abs(np.cumsum(np.bincount(position, own)) / own.sum() - common).max()
            # Kolmogorov's 5% point for a part against the whole.
            gaps.append(gap - 1.36 * math.sqrt((1 / share - 1) / strata.sample.units[0]))
    return max(gaps)


def _area_estimate(adjustment: _Adjustment, confidence: float) -> Estimate:
    strata = adjustment.strata
    sample, auc, (negatives, positives) = strata.sample, strata.area, strata.sizes
    negative = ~sample.is_positive
    compared = sample.only(positives > 0)
    if compared.no_interval:
        return Estimate(auc).without_interval(compared.no_interval)
    n1, (units, positive_units) = sample.sizes[1], strata.units
    own_area = strata.totals(strata.placements * negative) / negatives
    # A lone negative has no others to differ from: its positives share an error, measured from the whole area.
    deviations = np.where(
        units > 1,
        (strata.placements - own_area) * np.sqrt(units / (units - 1).clip(1)),
        (strata.placements - auc) * np.sqrt(1 - 1 / positive_units.clip(1)),
    )
    of_negatives = deviations * positives / (n1 * negatives)
    of_positives = (strata.placements - auc) / n1 * math.sqrt(sample.units[1] / (sample.units[1] - 1))
    influence = np.where(negative, of_negatives, of_positives)
    known_slopes, variance = (variance_from(auc, sample, influence + each) for each in (0, adjustment.slope_influence))
    inflation = max(variance.total / known_slopes.total, 1) if known_slopes.total else 1
    return score_interval(_of_equal_worth(strata, inflation), variance, confidence)


def _of_equal_worth(strata: _Strata, inflation: float) -> Sample:
    """A plain sample with the same information.

    Negatives count for less where there are few to many positives, and everyone does where estimating the
    slopes has inflated the variance.
    """
    sample = strata.sample
    weights = strata.sizes[1] / strata.sizes[0] * ~sample.is_positive
    if sample.cluster is None:
        negatives = np.sum(strata.count * weights) ** 2 / np.sum(strata.count * weights**2)
    else:
        negatives = kish_size(sample.by_cluster(weights))
    worth = np.array([negatives, sample.effective_sizes[1]])
    # The last term of Mann and Whitney's variance, 1 / n0 + 1 / n1 + 1 / (n0 n1), matters in small strata.
    pairing = np.average(1 / strata.units[0], weights=strata.count * sample.is_positive) / worth[1]
    sizes = (worth / inflation / (1 + pairing / np.sum(1 / worth))).round().clip(2).astype(np.int64)
    return Sample(np.array([False, True]), np.array([0.0, 1.0]), count=sizes)


def _curve(strata: _Strata) -> tuple[Floats, Floats]:
    """The distribution of the positives' false positive rates. One tied with negatives spreads over their range."""
    positive = strata.sample.is_positive
    (starts, ends), shares = strata.rates[0][:, positive], strata.count[positive] / strata.sample.sizes[1]
    knots = np.unique(np.concatenate([[0, 1], starts, ends]))
    first, last, tied = np.searchsorted(knots, starts), np.searchsorted(knots, ends), ends > starts
    steps = np.bincount(first[~tied], shares[~tied], len(knots))
    density = shares[tied] / (ends - starts)[tied]
    slopes = np.cumsum(np.bincount(first[tied], density, len(knots)) - np.bincount(last[tied], density, len(knots)))
    rises = np.append(0, slopes[:-1].clip(0) * np.diff(knots))
    return np.repeat(knots, 2), np.cumsum(np.column_stack([rises, steps])).clip(0, 1)
