"""Normal classes that could have given a sample: generalised pivotal quantities (Weerahandi 1993)."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
from scipy import special

from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.estimators.normal import Normal
from rocanalysis.stats.estimators.pair import FittedPair
from rocanalysis.stats.intervals import critical_value
from rocanalysis.stats.scale import Observed, Scale

_IN_EACH_TAIL = 15
_LAMBDA_SCORES = special.ndtri((np.arange(15) + 0.5) / 15)
_LAMBDA_SCORES /= _LAMBDA_SCORES.std()


def pivotal_pairs(groups: Sequence[Observed], scale: Scale, lambda_se: float, confidence: float) -> FittedPair:
    """A batch over which the percentiles of any quantity are its limits. An estimated lambda varies too."""
    count = round(2 * _IN_EACH_TAIL / (1 - confidence))
    scales = [scale]
    if scale.power is not None and lambda_se:
        scales = [replace(scale, power=scale.power + score * lambda_se) for score in _LAMBDA_SCORES]
    with np.errstate(over="ignore", invalid="ignore"):
        mapped = ([each.of(group) for group in groups] for each in scales)
        moments = np.array([[(group.mean.item(), group.sd.item()) for group in both] for both in mapped])
    # A lambda far from the estimate may overflow, or squeeze a class into one value.
    usable = np.flatnonzero((np.isfinite(moments).all(axis=2) & (moments[:, :, 1] > 0)).all(axis=1))
    chosen = np.resize(usable, count)
    normals = []
    for status, group in enumerate(groups):
        mean, sd = moments[chosen, status].T
        shift, stretch = _pivots(group.size, bool(lambda_se), status, count)
        normals.append(Normal((mean + sd * shift)[:, None], (sd * stretch)[:, None]))
    if scale.power is not None:
        scale = replace(scale, power=np.vstack([np.asarray(each.power) for each in scales])[chosen])
    return FittedPair(normals[0], normals[1], scale)


def limits_allowing_bias(estimate: float, draws: Floats, confidence: float) -> tuple[Floats, Floats]:
    """Percentile limits, each moved out to the bias-corrected one (Efron 1981) if that lies further."""
    below = (np.count_nonzero(draws < estimate) + 0.5) / (len(draws) + 1)
    bias, z = 2 * float(special.ndtri(below)), critical_value(confidence)
    ranks = np.rint((len(draws) + 1) * special.ndtr([min(bias, 0) - z, max(bias, 0) + z])).astype(np.int64)
    lower, upper = np.sort(draws)[np.clip(ranks, 1, len(draws)) - 1]
    return lower, upper


@lru_cache(maxsize=8)
def _pivots(size: float, lambda_estimated: bool, status: int, count: int) -> tuple[Floats, Floats]:
    """Errors of the mean and factors of the SD. An evenly spread sequence stands in for random numbers."""
    steps = np.sqrt([[2, 3], [5, 7]])[status]
    for_mean, for_sd = (np.arange(1, count + 1) * steps[:, None]) % 1
    stretch = np.sqrt((size - 1) / special.chdtri(max(size - 1 - lambda_estimated, 1), for_sd))
    return stretch * special.ndtri(for_mean) / math.sqrt(size), stretch
