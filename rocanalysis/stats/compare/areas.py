"""Comparing empirical areas by formula: DeLong's classical tests, and score tests that hold in small samples."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.auc import score_variance
from rocanalysis.stats.compare.difference import Difference, Withheld, chi_square, contrast_variance, wald_difference
from rocanalysis.stats.compare.score import Share, correlations, score_difference
from rocanalysis.stats.delong import AreaVariance, area_covariance, area_variance
from rocanalysis.stats.estimate import Estimate
from rocanalysis.stats.sample import Sample


@dataclass(frozen=True, eq=False)
class Areas:
    """The areas of samples over the same rows, each with both classes. `pair` picks two by their places."""

    samples: Sequence[Sample]

    def delong(self, pair: tuple[int, int] = (0, 1)) -> Difference:
        if reason := self._too_few(pair):
            return Withheld.because(reason, self._gap(pair))
        return wald_difference(self._gap(pair), self._covariance[np.ix_(pair, pair)], "wald")

    def score(self, pair: tuple[int, int] = (0, 1)) -> Difference:
        if reason := no_interval([self.samples[place] for place in pair]):
            return Withheld.because(reason, self._gap(pair))
        se = math.sqrt(contrast_variance(self._covariance[np.ix_(pair, pair)]))
        return score_difference(self._shares[pair[0]], self._shares[pair[1]], float(self._correlation[pair]), se)

    def joint_delong(self) -> Estimate:
        """The chi-square test that all the areas are equal."""
        if reason := self._too_few(range(len(self.samples))):
            return Estimate.undefined(reason)
        return self._joint(self._covariance, math.inf)

    def joint_score(self) -> Estimate:
        """The same test, with the variances that the areas would have at their common value."""
        if reason := no_interval(self.samples):
            return Estimate.undefined(reason)
        areas, weights = np.array([(share.estimate, share.weight) for share in self._shares]).T
        common = float(np.clip(np.average(areas, weights=weights), 1e-9, 1 - 1e-9))
        errors = np.sqrt([share.variance(common) for share in self._shares])
        return self._joint(self._correlation * np.outer(errors, errors), self._correlation_df)

    @property
    def _correlation_df(self) -> float:
        """Welch's degrees of freedom: many correlations cannot be learnt from few subjects."""
        if np.array_equal(self._correlation, np.eye(len(self.samples))):
            return math.inf
        parts = np.mean([(each.from_negatives, each.from_positives) for each in self._variances], axis=0)
        units = np.mean([sample.units for sample in self.samples], axis=0)
        return float(parts.sum() ** 2 / np.sum(parts**2 / (units - 1)))

    def _joint(self, covariance: Floats, df: float) -> Estimate:
        contrasts = np.diff(np.eye(len(self.samples)), axis=0)
        gaps = contrasts @ [share.estimate for share in self._shares]
        return chi_square(gaps, contrasts @ covariance @ contrasts.T, float(np.trace(covariance)), df)

    def _gap(self, pair: tuple[int, int]) -> float:
        return self._shares[pair[0]].estimate - self._shares[pair[1]].estimate

    def _too_few(self, places: Sequence[int]) -> str:
        return no_interval([self.samples[place] for place in places if min(self.samples[place].units) < 2])

    @cached_property
    def _variances(self) -> list[AreaVariance]:
        return [area_variance(sample) for sample in self.samples]

    @cached_property
    def _shares(self) -> list[Share]:
        return [
            Share(variance.area, (lambda _: math.nan) if sample.no_interval else score_variance(sample, variance))
            for sample, variance in zip(self.samples, self._variances, strict=True)
        ]

    @cached_property
    def _covariance(self) -> Floats:
        usable = [place for place, sample in enumerate(self.samples) if min(sample.units) > 1]
        covariance = np.zeros((len(self.samples),) * 2)
        covariance[np.ix_(usable, usable)] = area_covariance([self.samples[place] for place in usable])
        return covariance

    @cached_property
    def _correlation(self) -> Floats:
        return correlations(self._covariance, self.samples)


def no_interval(samples: Sequence[Sample]) -> str:
    """Why these samples cannot be compared with an interval; empty if they can."""
    reasons = (sample.no_interval.replace("the marker", "a marker") for sample in samples)
    return next(filter(None, reasons), "")
