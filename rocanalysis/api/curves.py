"""Whole curves: the five estimators, the binormal fits and the bands."""

import math
from dataclasses import dataclass
from typing import Literal

from numpy.typing import ArrayLike

from rocanalysis.api.alignment import rows_aligned
from rocanalysis.api.inputs import (
    Direction,
    check_choice,
    check_confidence,
    check_transform,
    refusing,
    resamples_from,
    sample_from,
)
from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.bands import Band, fpr_grid, joint_region
from rocanalysis.stats.binormal import BinormalCurve
from rocanalysis.stats.curve import area
from rocanalysis.stats.empirical import pointwise_band
from rocanalysis.stats.estimate import Estimate, Estimates, UndefinedError, html_table
from rocanalysis.stats.estimators import ASSUME_NORMALITY, ESTIMATORS, fit
from rocanalysis.stats.normal_model import NormalModel, Transform
from rocanalysis.stats.ordinal import OrdinalFit, fit_ordinal
from rocanalysis.stats.rules import YOUDEN
from rocanalysis.stats.sample import Sample
from rocanalysis.stats.scale import classes
from rocanalysis.stats.smooth_cutoff import smooth_cutoff


@dataclass(frozen=True)
class Curve:
    """A ROC curve from (0, 0) to (1, 1)."""

    fpr: Floats
    sensitivity: Floats
    auc: float
    youden: Estimates
    """For a smooth estimator, its best cut-off with J, sensitivity and specificity. See `cutoff` otherwise."""

    def _repr_html_(self) -> str:
        return html_table({"auc": Estimate(self.auc)} | self.youden)


@rows_aligned
def roc_curve(
    is_positive: ArrayLike,
    score: ArrayLike,
    estimator: Literal["empirical", "piecewise_linear", "kernel", "binormal", "unbiased"] = "empirical",
    *,
    transform: Transform = "auto",
    direction: Direction = "higher",
    count: ArrayLike | None = None,
) -> Curve:
    """The curve by one estimator. `transform` applies to `binormal` and `unbiased`."""
    check_choice("estimator", estimator, tuple(ESTIMATORS))
    sample = sample_from(is_positive, score, direction, count, None)
    if estimator == "empirical":
        fpr, sensitivity = sample.tally.rates[:, ::-1]
        return Curve(fpr, sensitivity, float(area(sample.tally.counts[None])[0]), Estimates())
    with refusing(f"The {estimator} curve"):
        scale = normal_model_from(sample, transform).scale if estimator in ASSUME_NORMALITY else None
        pair = fit(estimator, *classes(sample.tally), scale)
    fpr, sensitivity = (rates[0] for rates in pair.curve())
    return Curve(fpr, sensitivity, float(pair.area()[0]), smooth_cutoff(sample, pair, YOUDEN))


@rows_aligned
def binormal(
    is_positive: ArrayLike,
    score: ArrayLike,
    *,
    transform: Transform = "auto",
    direction: Direction = "higher",
    count: ArrayLike | None = None,
) -> BinormalCurve:
    """The binormal curve of a continuous marker: `a`, `b`, their `covariance`, and areas and bands from them."""
    with refusing("The binormal curve"):
        return normal_model_from(sample_from(is_positive, score, direction, count, None), transform).curve


@rows_aligned
def ordinal_binormal(
    is_positive: ArrayLike,
    rating: ArrayLike,
    *,
    direction: Direction = "higher",
    count: ArrayLike | None = None,
) -> OrdinalFit:
    """The maximum-likelihood binormal `curve` of ratings, with its `goodness_of_fit`."""
    with refusing("The binormal curve"):
        return fit_ordinal(sample_from(is_positive, rating, direction, count, None))


@rows_aligned
def band(
    is_positive: ArrayLike,
    score: ArrayLike,
    method: Literal["bootstrap", "kolmogorov_smirnov", "binormal", "working_hotelling"] = "bootstrap",
    *,
    transform: Transform = "auto",
    direction: Direction = "higher",
    confidence: float = 0.95,
    replicates: int = 2000,
    seed: int = 0,
    count: ArrayLike | None = None,
    cluster: ArrayLike | None = None,
) -> Band:
    """A confidence band. `bootstrap` and `binormal` are pointwise, the other two simultaneous."""
    check_choice("method", method, ("bootstrap", "kolmogorov_smirnov", "binormal", "working_hotelling"))
    check_confidence(confidence)
    sample = sample_from(is_positive, score, direction, count, cluster)
    with refusing("The band"):
        if method == "bootstrap":
            return pointwise_band(resamples_from(sample, replicates, seed), fpr_grid(), confidence)
        if cluster is not None:
            raise UndefinedError("this method assumes independent rows")
        if method == "kolmogorov_smirnov":
            region = joint_region(sample.tally.counts[None], fpr_grid(), math.sqrt(confidence))
            return Band(region.fpr, region.lower[0], region.upper[0], region.simultaneous)
        curve = normal_model_from(sample, transform).curve
    return curve.band(fpr_grid()[1:-1], confidence, simultaneous=method == "working_hotelling")


def normal_model_from(sample: Sample, transform: Transform) -> NormalModel:
    check_transform(transform)
    return NormalModel.fitted(sample, transform)
