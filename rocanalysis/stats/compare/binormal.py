"""Comparing two binormal curves, with the covariance between them where they share subjects."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import special

from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.binormal import AT_THE_END, BinormalCurve
from rocanalysis.stats.compare.difference import (
    Difference,
    Recovered,
    Withheld,
    chi_square,
    contrast_variance,
)
from rocanalysis.stats.compare.score import correlations
from rocanalysis.stats.estimate import Estimate
from rocanalysis.stats.intervals import mover_difference, wald
from rocanalysis.stats.normal_model import NormalModel
from rocanalysis.stats.ordinal import OrdinalFit, category_shares
from rocanalysis.stats.sample import Sample
from rocanalysis.stats.summaries import Summary


@dataclass(frozen=True, eq=False)
class Fitted:
    """A binormal fit, of either kind, and the sample that it was fitted to."""

    sample: Sample
    fit: NormalModel | OrdinalFit

    @property
    def curve(self) -> BinormalCurve:
        return self.fit.curve

    @cached_property
    def influence(self) -> Floats:
        """Shape (2, rows): each row's pull on a and on b, scaled so that it gives the fit's own covariance."""
        sample, counts = self.sample, self.sample.tally.counts
        table = _normal_pull(self.fit, counts) if isinstance(self.fit, NormalModel) else _ordinal_pull(self.fit, counts)
        root = _power(self.curve.covariance, 0.5)
        whitened = np.einsum("ij,jk->ik", _power(self.curve.covariance, -0.5), table.reshape(2, -1))
        spread = np.einsum("ik,jk->ij", whitened * counts.ravel(), whitened)
        scaled = np.einsum("ij,jk->ik", root @ _power(spread, -0.5), whitened)
        return np.asarray(scaled[:, sample.position + counts.shape[1] * sample.is_positive] * sample.present)


@dataclass(frozen=True, eq=False)
class BinormalPair:
    first: Fitted
    second: Fitted

    def difference(self, summary: Summary) -> Difference:
        """Of an area or a height, with limits recovered from those of the two curves."""
        curves, top = (self.first.curve, self.second.curve), summary.maximum
        values = [float(summary.of_binormal(np.array([curve.a]), np.array([curve.b]))[0]) / top for curve in curves]
        at_end = not all(AT_THE_END < value < 1 - AT_THE_END for value in values)
        if reason := self._no_interval or "a fitted value is at the end of its range" * at_end:
            return Withheld.because(reason, top * (values[0] - values[1]))
        covariance = self._covariance_along(*(curve.gradient(summary) / top for curve in curves))
        correlation = float(correlations(covariance, [self.first.sample, self.second.sample])[0, 1])

        def limits(confidence: float) -> Estimate:
            one, other = (_or_point(curve.limits(summary, confidence)) for curve in curves)
            return mover_difference(one, other, correlation)

        return Recovered(top * (values[0] - values[1]), top * math.sqrt(contrast_variance(covariance)), limits, top)

    def at_fpr(self, fpr: float, confidence: float) -> Estimate:
        """The gap between the curves at one false positive rate on the probit scale, a12 + b12 z (thesis 8.1)."""
        along = np.array([1, special.ndtri(fpr)])
        gap = float(along @ self._gaps)
        if self._no_interval:
            return Estimate(gap).without_interval(self._no_interval)
        se = math.sqrt(contrast_variance(self._covariance_along(along, along)))
        return wald(gap, se, confidence, name="delta", null=0, df=self._df)

    def equality(self) -> Estimate:
        """The chi-square test that a and b are the same in both curves (Metz, Wang and Kronman 1984)."""
        if self._no_interval:
            return Estimate.undefined(self._no_interval)
        contrast = np.hstack([np.eye(2), -np.eye(2)])
        covariance = contrast @ self._covariance @ contrast.T
        return chi_square(self._gaps, covariance, float(np.trace(self._covariance)), self._df)

    @property
    def _no_interval(self) -> str:
        return self.first.curve.no_interval or self.second.curve.no_interval

    @property
    def _df(self) -> float:
        return min(self.first.curve.parameter_df, self.second.curve.parameter_df)

    @property
    def _gaps(self) -> Floats:
        return np.array([self.first.curve.a - self.second.curve.a, self.first.curve.b - self.second.curve.b])

    @cached_property
    def _covariance(self) -> Floats:
        """Of the first curve's a and b, then the second's."""
        between, rows = np.zeros((2, 2)), self.first.sample
        if (rows.present & self.second.sample.present).any():
            weighted = self.first.influence if rows.count is None else self.first.influence * rows.count
            between = np.einsum("ik,jk->ij", weighted, self.second.influence)
        return np.block([[self.first.curve.covariance, between], [between.T, self.second.curve.covariance]])

    def _covariance_along(self, one: Floats, other: Floats) -> Floats:
        gradients = np.block([[one, np.zeros(2)], [np.zeros(2), other]])
        return np.asarray(gradients @ self._covariance @ gradients.T)


def _or_point(own: Estimate) -> Estimate:
    """At a very low confidence, a curve's limits are too close together for it to give them."""
    return replace(own, lower=own.estimate, upper=own.estimate) if math.isnan(own.lower) else own


def _power(matrix: Floats, exponent: float) -> Floats:
    """Of a covariance matrix. A direction without variance stays without."""
    variances, axes = np.linalg.eigh(matrix)
    varies = variances > 1e-13 * variances[-1]
    return np.asarray((axes[:, varies] * variances[varies] ** exponent) @ axes[:, varies].T)


def _normal_pull(model: NormalModel, counts: Floats) -> Floats:
    """Shape (2, class, value), from the scores of each class's mean and log SD, and the profile score of lambda."""
    pull, on_lambda, loadings = np.zeros((2, *counts.shape)), np.zeros(counts.shape), model.loadings
    for status, group in enumerate((model.negatives, model.positives)):
        held, mapped = counts[status] > 0, model.scale.of(group)
        z = ((mapped.values - mapped.mean) / mapped.sd)[0]
        scores = np.stack([z, (z**2 - 1 + 1 / group.size) / math.sqrt(2)]) / math.sqrt(group.size)
        pull[:, status, held] = np.einsum("is,sk->ik", loadings[:, 2 * status : 2 * status + 2], scores)
        if model.lambda_se and model.scale.power is not None:
            step = 1e-3 * model.lambda_se
            nudged = replace(model.scale, power=model.scale.power + step).of(group)
            squares = ((nudged.values - nudged.mean) / nudged.sd)[0] ** 2 - z**2
            score = np.log(model.sign * group.values[0]) - squares / (2 * step)
            on_lambda[status, held] = (score - group.average(score[None]).item()) * model.lambda_se
    return np.asarray(pull + loadings[:, 4, None, None] * on_lambda)


def _ordinal_pull(fit: OrdinalFit, counts: Floats) -> Floats:
    """Shape (2, class, category): each category's score, through the inverse of the expected information."""
    parameters = np.r_[fit.curve.a, fit.curve.b, fit.thresholds]
    steps = 1e-6 * np.eye(len(parameters))
    slopes = np.stack([category_shares(parameters + step) - category_shares(parameters - step) for step in steps])
    scores = slopes / (2e-6 * category_shares(parameters))
    information = np.einsum("ick,jck->ij", scores * fit.expected, scores)
    return np.asarray(np.einsum("ij,jck->ick", np.linalg.pinv(information, hermitian=True)[:2], scores))
