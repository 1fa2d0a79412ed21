"""Repeated stratified cross-validation: the folds, and what scores achieve on the rows held out."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from rocanalysis.stats.arrays import Bools, Floats, Ints
from rocanalysis.stats.auc import CHANCE, score_interval
from rocanalysis.stats.bands import fpr_grid
from rocanalysis.stats.curve import area, trace
from rocanalysis.stats.estimate import Estimate
from rocanalysis.stats.intervals import critical_value, two_sided_p
from rocanalysis.stats.models.placements import placements, variance_from
from rocanalysis.stats.rules import YOUDEN, optima
from rocanalysis.stats.sample import Sample, Tally

_REPEATS = 20
_HELD_OUT_IN_ALL = 100_000
"""Bounds the work. A large sample needs fewer repeats, and the interval allows for their number."""
_MOST_DEPENDENCE = 1.5

Learner = Callable[[Bools], Floats]
"""Learns from the marked rows, and scores all rows."""


@dataclass(frozen=True)
class CrossValidated:
    """Means over all folds."""

    auc: Estimate
    fpr: Floats
    sensitivity: Floats
    optimism: Floats
    """The false and true positive rates at the training rows' Youden cut-off, less those in the held-out rows."""


def default_repeats(rows: int) -> int:
    return min(_REPEATS, math.ceil(_HELD_OUT_IN_ALL / rows))


def deal_folds(sample: Sample, folds: int, repeats: int, seed: int) -> list[Ints]:
    """Each row's fold in each repeat. A cluster stays whole, and every fold gets both classes."""
    unit = np.arange(len(sample.score)) if sample.cluster is None else sample.cluster
    negatives, positives = (np.bincount(unit, rows) > 0 for rows in (~sample.is_positive, sample.is_positive))
    # Clusters with both classes are dealt between the others, so that each class is dealt without a break.
    strata = [np.flatnonzero(kind) for kind in (negatives & ~positives, negatives & positives, ~negatives & positives)]
    dealt = []
    for repeat in range(repeats):
        generator = np.random.default_rng([seed, repeat])
        order = np.concatenate([generator.permutation(units) for units in strata])
        fold_of = np.zeros(len(negatives), np.int64)
        fold_of[order] = np.arange(len(order)) % folds
        dealt.append(fold_of[unit])
    return dealt


def cross_validate(sample: Sample, learn: Learner, dealt: Sequence[Ints], confidence: float) -> CrossValidated:
    """Judge a learner on each fold in turn. Scores of different folds are never pooled: that biases the area."""
    fpr, folds, rows = fpr_grid(), int(dealt[0].max()) + 1, len(sample.score)
    heights, areas, optimism = [], [], []
    held_out, refitting = np.zeros(rows), np.zeros(rows)
    for fold_of in dealt:
        total, squares = np.zeros(rows), np.zeros(rows)
        for fold in range(folds):
            test = fold_of == fold
            scored = replace(sample, score=learn(~test))
            counts = counts_among(scored, test)
            height, area_to = trace(counts[None], fpr)
            heights.append(height[0])
            areas.append(area_to[0, -1])
            training = Tally(scored.tally.values, scored.tally.counts - counts)
            cutoff = optima(training, YOUDEN)[0]
            optimism.append(training.rates[:, cutoff] - counts[:, cutoff:].sum(axis=1) / counts.sum(axis=1))
            placed = placements(scored)
            held_out[test] += placed[test] / len(dealt)
            total += placed
            squares += placed**2
        # The jackknife over folds: how far each row's placement depends on the subjects that were fitted.
        refitting += (squares - total**2 / folds).clip(0) * (folds - 1) / folds / len(dealt)
    auc = _with_interval(float(np.mean(areas)), sample, held_out, refitting, (folds - 1) / len(dealt), confidence)
    return CrossValidated(auc, fpr, np.mean(heights, axis=0), np.mean(optimism, axis=0))


def counts_among(sample: Sample, rows: Bools) -> Floats:
    """The sample's tally, counting these rows only."""
    slots = sample.position + len(sample.tally.values) * sample.is_positive
    return np.bincount(slots[rows], minlength=sample.tally.counts.size).reshape(2, -1).astype(np.float64)


def best_marker(markers: Mapping[str, Sample], chosen: Counter[str]) -> Learner:
    """Picks the marker with the highest AUC in the training rows, and records each pick in `chosen`."""

    def learn(training: Bools) -> Floats:
        name = max(markers, key=lambda name: area(counts_among(markers[name], training)[None])[0])
        chosen[name] += 1
        return markers[name].score

    return learn


def _with_interval(
    auc: float, sample: Sample, held_out: Floats, refitting: Floats, pairs_missed: float, confidence: float
) -> Estimate:
    """Sampling error from the held-out placements (LeDell et al. 2015), widened for what they leave out.

    Each subject is tested once and also trains the other folds. That adds as much variance as refitting
    gives the placements, which doubles it when the predictors are noise. And a fold compares only its own
    pairs: `pairs_missed` is the ratio of the others to them, over the repeats.
    """
    status = sample.is_positive.astype(np.int64)
    sizes, units = np.array(sample.sizes), np.array(sample.units)
    deviations = (held_out - (np.bincount(status, held_out) / sizes)[status]) / sizes[status]
    variance = variance_from(auc, sample, deviations * np.sqrt(units / (units - 1))[status])
    widening = 1.0
    if variance.total > 0:
        dependence = min(np.sum(refitting / sizes[status] ** 2) / np.sum(deviations**2), _MOST_DEPENDENCE)
        pairing = pairs_missed * auc * (1 - auc) / (3 * units.prod())
        widening = math.sqrt(1 + dependence + min(pairing / variance.total, pairs_missed))
    level = min(1 - two_sided_p(widening * critical_value(confidence)), 1 - 1e-15)
    plain = score_interval(sample, variance, level)
    if auc < CHANCE:
        # With no signal, what the training folds see by chance is reversed in the one held out. That drags
        # the estimate down, but is no evidence that the score is worse than chance.
        plain = replace(plain, upper=score_interval(sample, replace(variance, area=CHANCE), level).upper, statistic=0)
    statistic, name = plain.statistic / widening, "score_cross_validated"
    return replace(plain, se=widening * plain.se, interval=name, statistic=statistic, p_value=two_sided_p(statistic))
