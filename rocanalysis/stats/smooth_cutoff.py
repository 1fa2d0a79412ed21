"""The best cut-off of a smooth estimator, as a study reports it."""

import numpy as np

from rocanalysis.stats.estimate import Estimate, Estimates
from rocanalysis.stats.estimators.pair import CHANCE_YOUDEN, FittedPair, Optimum, just_below
from rocanalysis.stats.rules import Rule
from rocanalysis.stats.sample import Sample


def unusable(best: Optimum, pair: FittedPair) -> Estimates | None:
    """What to report in place of an optimum that is no cut-off; None if it is one."""
    if best.youden[0] <= CHANCE_YOUDEN:
        return Estimates(cutoff=Estimate.undefined("no cut-off does better than chance"))
    if not np.isfinite(best.cutoff).all() or (pair.scale.power is not None and not best.cutoff.all()):
        return Estimates(cutoff=Estimate.undefined("the model's optimum lies outside the marker's range"))
    return None


def smooth_cutoff(sample: Sample, pair: FittedPair, rule: Rule) -> Estimates:
    """The cut-off in the marker's own units, with Youden's J, sensitivity and specificity there."""
    best = pair.optimum(rule)
    score, note = best.cutoff[0], ""
    if pair.scale.power is None:
        # Tied values make the function jump, and the optimum may lie just past the jump.
        before = pair.scale.back(just_below(pair.scale.forward(best.cutoff))).item()
        if before in sample.tally.values:
            score, note = before, "this value itself tests negative"
    return unusable(best, pair) or Estimates(
        cutoff=Estimate(sample.sign * score + 0.0, note=note),
        youden=Estimate(best.youden[0]),
        sensitivity=Estimate(best.sensitivity[0]),
        specificity=Estimate(best.specificity[0]),
    )
