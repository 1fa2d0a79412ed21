"""What each estimator makes of each sample."""

from collections.abc import Iterator

import numpy as np

from rocanalysis.config.simulation import SimulationMethods
from rocanalysis.simulation.populations import Truth
from rocanalysis.simulation.samples import Batch
from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.estimators.pair import CHANCE_YOUDEN, FittedPair
from rocanalysis.stats.rules import YOUDEN

Measured = Iterator[tuple[str, str, Floats]]
"""A quantity, a method, and its value in each sample of a batch; NaN where it is undefined."""


def measure_estimators(batch: Batch, truth: Truth, methods: SimulationMethods) -> Measured:
    measures = set(methods.measures) - {"bands"}
    true_levels = truth.pair.cdfs(batch.pooled) if "curve" in measures else None
    for estimator in methods.estimators if measures else ():
        pair = batch.fitted(estimator)
        if true_levels:
            yield "curve_error", estimator, _curve_error(pair.cdfs(batch.pooled), true_levels)
        if "auc" in measures:
            yield "auc", estimator, pair.area()
        if "sensitivity" in measures:
            yield "sensitivity", estimator, _height(pair, 1 - methods.at_specificity)
        if "cutoff" in measures:
            yield from _cutoffs(batch, truth, estimator, pair)


def _curve_error(fitted: tuple[Floats, Floats], true: tuple[Floats, Floats]) -> Floats:
    """The root mean square distance from the true ROC point to its estimate, over the sample's own values."""
    errors = fitted[0] - true[0], fitted[1] - true[1]
    return np.asarray(np.sqrt(sum(np.einsum("bn,bn->b", error, error) for error in errors) / true[0].shape[1]))


def _height(pair: FittedPair, fpr: float) -> Floats:
    # A hair to the right, so that on a vertical step it is the top that counts, as in a study.
    return np.array([np.interp(fpr + 1e-13, *curve) for curve in zip(*pair.curve(), strict=True)])


def _cutoffs(batch: Batch, truth: Truth, estimator: str, pair: FittedPair) -> Measured:
    best = pair.optimum(YOUDEN)
    in_range = np.isfinite(best.cutoff) & ((best.cutoff != 0) | (pair.scale.power is None))
    scores = np.where((best.youden > CHANCE_YOUDEN) & in_range, best.cutoff, np.nan)
    yield "youden", estimator, best.youden
    specificity, misses = truth.pair.cdfs(scores[:, None])
    yield "youden_achieved", estimator, (specificity - misses)[:, 0]
    yield "cutoff", estimator, batch.sign * scores
    if estimator == "empirical":
        below = np.where(batch.pooled < scores[:, None], batch.pooled, np.nan)
        yield "cutoff_exclusive", estimator, batch.sign * np.fmax.reduce(below, axis=1)
