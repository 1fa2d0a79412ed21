"""Estimators of a ROC curve. Each is a way to fit a distribution function to one class."""

from collections.abc import Callable

from rocanalysis.stats.estimators.empirical import Empirical
from rocanalysis.stats.estimators.kernel import Kernel
from rocanalysis.stats.estimators.normal import Normal
from rocanalysis.stats.estimators.pair import Distribution, FittedPair
from rocanalysis.stats.estimators.piecewise_linear import PiecewiseLinear
from rocanalysis.stats.estimators.unbiased import Unbiased
from rocanalysis.stats.scale import Observed, Scale, own_scale

ESTIMATORS: dict[str, Callable[[Observed], Distribution]] = {
    "empirical": Empirical,
    "piecewise_linear": PiecewiseLinear,
    "kernel": Kernel,
    "binormal": Normal.fitted,
    "unbiased": Unbiased,
}
ASSUME_NORMALITY = ("binormal", "unbiased")
_SMOOTHERS: dict[str, Callable[[Observed, float], Distribution]] = {
    "piecewise_linear": PiecewiseLinear,
    "kernel": Kernel,
}
"""These smooth less as the independent subjects grow in number."""


def fit(
    estimator: str,
    negatives: Observed,
    positives: Observed,
    scale: Scale | None = None,
    worth: tuple[float, float] | None = None,
) -> FittedPair:
    """Fit both classes, on their own scale by default. Raises UndefinedError where the estimator cannot.

    `worth` is the number of independent subjects that each class amounts to, if its rows come in clusters.
    """
    scale = scale or own_scale([negatives, positives])
    groups = scale.of(negatives), scale.of(positives)
    if worth and estimator in _SMOOTHERS:
        negative, positive = map(_SMOOTHERS[estimator], groups, worth)
    else:
        negative, positive = map(ESTIMATORS[estimator], groups)
    return FittedPair(negative, positive, scale)
