"""Two normal classes, perhaps after a Box-Cox transform, with delta-method errors that allow for its lambda."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.binormal import BinormalCurve, at_the_end
from rocanalysis.stats.estimate import Estimate, Estimates, UndefinedError
from rocanalysis.stats.estimators.normal import Normal
from rocanalysis.stats.estimators.pair import FittedPair, require_spread
from rocanalysis.stats.intervals import percentile_limits
from rocanalysis.stats.pivotal import limits_allowing_bias, pivotal_pairs
from rocanalysis.stats.rules import Rule
from rocanalysis.stats.sample import Sample
from rocanalysis.stats.scale import Observed, Profile, Scale, box_cox_scale, classes, own_scale
from rocanalysis.stats.smooth_cutoff import unusable

Transform = Literal["auto", "none", "log", "boxcox"] | float

_STEP = 0.01
_FINE, _COARSE = 400, 17
"""Points for each class at which the search for an optimum starts."""


@dataclass(frozen=True, eq=False)
class NormalModel:
    negatives: Observed
    positives: Observed
    scale: Scale
    sign: int = 1
    lambda_se: float = 0
    """Zero unless lambda was estimated."""
    no_interval: str = ""

    @classmethod
    def fitted(cls, sample: Sample, transform: Transform) -> "NormalModel":
        """Raises UndefinedError where a class has no spread or the transform does not apply."""
        groups = classes(sample.tally)
        scale, lambda_se = own_scale(groups), 0.0
        for group in groups:
            require_spread(group, 2)
        if transform == "auto":
            transform = "boxcox" if (sample.sign * sample.tally.values > 0).all() else "none"
        if transform == "boxcox":
            profile = Profile(groups, sample.sign)
            scale, lambda_se = (
                box_cox_scale(groups, profile.best, sample.sign),
                profile.standard_error().item(),
            )
        elif transform != "none":
            scale = box_cox_scale(groups, 0.0 if transform == "log" else transform, sample.sign)
        with np.errstate(over="ignore", invalid="ignore"):
            if not all(0 < scale.of(group).sd.item() < math.inf for group in groups):
                raise UndefinedError("the transform leaves a class with no measurable spread")
        clustered = "the binormal model's errors assume independent rows" * (sample.cluster is not None)
        return cls(*groups, scale, sample.sign, lambda_se, clustered)

    @property
    def power(self) -> Estimate | None:
        """The Box-Cox lambda, if there is one."""
        if self.scale.power is None:
            return None
        se = self.lambda_se if self.lambda_se and not self.no_interval else math.nan
        return Estimate(self.scale.power.item(), se, note="estimated" if self.lambda_se else "given")

    @cached_property
    def _nudged(self) -> tuple[Normal, Normal, Scale]:
        """A batch of the fit, then the fit moved up and down a little along each source of error in `loadings`."""
        moves = _STEP * np.vstack([np.zeros(5), np.eye(5), -np.eye(5)])
        scale = self.scale
        powers = [scale.power] * 3
        if scale.power is not None:
            powers = [scale.power + side * _STEP * self.lambda_se for side in (-1, 0, 1)]
            scale = replace(scale, power=scale.power + moves[:, 4:] * self.lambda_se)
        normals = []
        for group, (mean_move, sd_move) in ((self.negatives, moves.T[:2]), (self.positives, moves.T[2:4])):
            mapped = (replace(self.scale, power=power).of(group) for power in powers)
            moments = np.array([(each.mean.item(), each.sd.item()) for each in mapped])
            mean, sd = moments[1 + np.sign(moves[:, 4]).astype(int)].T
            mean = mean + mean_move * sd / math.sqrt(group.size)
            normals.append(Normal(mean[:, None], (sd * np.exp(sd_move / math.sqrt(2 * group.size)))[:, None]))
        return normals[0], normals[1], scale

    @cached_property
    def _parameters(self) -> Floats:
        negative, positive, _ = self._nudged
        return np.hstack([(positive.mean - negative.mean) / positive.sd, negative.sd / positive.sd]).T

    @property
    def loadings(self) -> Floats:
        """Shape (2, 5): how far a and b move with one standard error of each independent source of error.

        These are the negatives' mean and log SD, the positives' mean and log SD, and lambda, which moves all four.
        """
        return _loadings(self._parameters)

    @cached_property
    def curve(self) -> BinormalCurve:
        a, b = self._parameters[:, 0].tolist()
        df = min(self.negatives.size, self.positives.size) - 1
        return BinormalCurve(a, b, self.loadings @ self.loadings.T, df, self.no_interval, parameter_df=2 * df)

    def optimum(self, rule: Rule, confidence: float) -> Estimates:
        """The model's best cut-off, in the marker's own units, and its accuracy.

        A weak marker's optimum is far from linear in the parameters, so its limits are not the delta method's.
        """
        pair, unit = FittedPair(*self._nudged), self.scale.unit.item()
        best = pair.optimum(rule, _FINE)
        if reason := unusable(best, pair):
            return reason
        pairs = pivotal_pairs((self.negatives, self.positives), self.scale, self.lambda_se, confidence)
        others = pairs.optimum(rule, _COARSE)
        # Every pair has a best J above zero. The J of this one cut-off can show that it may be useless.
        passes, misses = pairs.cdfs(np.full((len(others.cutoff), 1), best.cutoff[0]))

        def limited(nudged: Floats, limits: tuple[Floats, Floats], unit: float = 1) -> Estimate:
            value, se = nudged[0], float(np.linalg.norm(_loadings(nudged / unit))) * unit
            lower, upper = min(limits[0].min(), value), max(limits[1].max(), value)
            if lower == upper:
                return self.curve.vetted(at_the_end(value))
            return self.curve.vetted(Estimate(value, se, lower, upper, "pivotal"))

        def corrected(nudged: Floats, draws: Floats, unit: float = 1) -> Estimate:
            return limited(nudged, limits_allowing_bias(nudged[0], draws, confidence), unit)

        return Estimates(
            cutoff=corrected(best.cutoff, others.cutoff, unit).rescaled(0, self.sign),
            youden=limited(
                best.youden, percentile_limits(np.column_stack([others.youden, passes - misses]), confidence)
            ),
            sensitivity=corrected(best.sensitivity, others.sensitivity),
            specificity=corrected(best.specificity, others.specificity),
        )


def _loadings(values: Floats) -> Floats:
    return (values[..., 1:6] - values[..., 6:]) / (2 * _STEP)
