"""Areas and heights of one marker's curve.

Every function takes `is_positive` and `score`, one entry for each row. Missing scores are left out and
infinite ones ranked. `count` gives the subjects that a row stands for; rows with the same `cluster`
label are not taken as independent.
"""

from typing import get_args

from numpy.typing import ArrayLike

from rocanalysis.api.alignment import rows_aligned
from rocanalysis.api.inputs import (
    Direction,
    check_between,
    check_choice,
    check_confidence,
    check_flag,
    check_prevalence,
    check_resampling,
    pair_from,
    resamples_from,
    sample_from,
)
from rocanalysis.errors import InputError
from rocanalysis.stats import curve
from rocanalysis.stats.auc import AucInterval, bootstrap_auc, empirical_auc
from rocanalysis.stats.empirical import empirical_summary
from rocanalysis.stats.estimate import Estimate
from rocanalysis.stats.summaries import Height, PartialArea


@rows_aligned
def auc(
    is_positive: ArrayLike,
    score: ArrayLike,
    direction: Direction = "higher",
    interval: AucInterval = "score",
    confidence: float = 0.95,
    replicates: int = 2000,
    seed: int = 0,
    *,
    count: ArrayLike | None = None,
    cluster: ArrayLike | None = None,
) -> Estimate:
    """The area under the empirical ROC curve, its interval, and the matching test against 0.5."""
    check_choice("interval", interval, get_args(AucInterval))
    check_confidence(confidence)
    check_resampling(replicates, seed)
    sample = sample_from(is_positive, score, direction, count, cluster)
    if interval == "bootstrap":
        return bootstrap_auc(resamples_from(sample, replicates, seed), confidence)
    return empirical_auc(sample, interval, confidence)


@rows_aligned
def partial_auc(
    is_positive: ArrayLike,
    score: ArrayLike,
    *,
    fpr: tuple[float, float] | None = None,
    sensitivity: tuple[float, float] | None = None,
    standardized: bool = False,
    direction: Direction = "higher",
    confidence: float = 0.95,
    replicates: int = 2000,
    seed: int = 0,
    count: ArrayLike | None = None,
    cluster: ArrayLike | None = None,
) -> Estimate:
    """The empirical area over a range of `fpr` or of `sensitivity`, tested against the diagonal.

    `standardized` gives McClish's index, which is 0.5 on the diagonal and at most 1.
    """
    check_confidence(confidence)
    check_flag("standardized", standardized)
    area = partial_area_from(fpr, sensitivity)
    sample = sample_from(is_positive, score, direction, count, cluster)
    raw = empirical_summary(resamples_from(sample, replicates, seed), area, confidence)
    return area.standardized(raw) if standardized else raw


@rows_aligned
def roc_point(
    is_positive: ArrayLike,
    score: ArrayLike,
    *,
    specificity: float | None = None,
    sensitivity: float | None = None,
    direction: Direction = "higher",
    confidence: float = 0.95,
    replicates: int = 2000,
    seed: int = 0,
    count: ArrayLike | None = None,
    cluster: ArrayLike | None = None,
) -> Estimate:
    """The sensitivity at a given `specificity`, or the specificity at a given `sensitivity`."""
    check_confidence(confidence)
    height = height_from(specificity, sensitivity)
    sample = sample_from(is_positive, score, direction, count, cluster)
    return empirical_summary(resamples_from(sample, replicates, seed), height, confidence)


@rows_aligned
def average_precision(
    is_positive: ArrayLike,
    score: ArrayLike,
    *,
    prevalence: float | None = None,
    direction: Direction = "higher",
    count: ArrayLike | None = None,
) -> Estimate:
    """The area under the precision-recall curve, at a stated prevalence or else at the sample's."""
    check_prevalence(prevalence)
    tally = sample_from(is_positive, score, direction, count, None).tally
    return Estimate(curve.average_precision(tally, prevalence))


def partial_area_from(fpr: tuple[float, float] | None, sensitivity: tuple[float, float] | None) -> PartialArea:
    limits = fpr if sensitivity is None else sensitivity
    if limits is None or (fpr is not None and sensitivity is not None):
        raise InputError("Give a range for either fpr or sensitivity, such as fpr=(0, 0.2).")
    low, high = pair_from("A range", limits, "(from, to)")
    if not 0 <= low < high <= 1:
        raise InputError(f"A range is (from, to) with 0 <= from < to <= 1, not {limits!r}.")
    return PartialArea("fpr" if sensitivity is None else "sensitivity", low, high)


def height_from(specificity: float | None, sensitivity: float | None) -> Height:
    level = specificity if sensitivity is None else sensitivity
    if level is None or (specificity is not None and sensitivity is not None):
        raise InputError("Give either specificity or sensitivity, such as specificity=0.9.")
    height = Height("specificity" if sensitivity is None else "sensitivity", level)
    check_between(height.given, level, 0, 1)
    return height
