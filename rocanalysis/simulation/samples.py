"""Drawing the replicates of one design, a batch at a time."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rocanalysis.config.simulation import Scenario, Transform
from rocanalysis.errors import InputError
from rocanalysis.simulation.populations import Truth
from rocanalysis.simulation.records import Design
from rocanalysis.stats.arrays import Bools, Floats
from rocanalysis.stats.estimators import ASSUME_NORMALITY, fit
from rocanalysis.stats.estimators.pair import FittedPair
from rocanalysis.stats.normal_model import NormalModel
from rocanalysis.stats.scale import Observed, Profile, Scale, box_cox_scale, own_scale


@dataclass(frozen=True, eq=False)
class Batch:
    """Samples of one design, one to a row, that share a kind of transform."""

    negatives: Observed
    positives: Observed
    sign: int
    transform: Transform

    def __len__(self) -> int:
        return len(self.negatives.values)

    @cached_property
    def values(self) -> Floats:
        """Each sample's negatives, then its positives."""
        return np.hstack([self.negatives.values, self.positives.values])

    @cached_property
    def pooled(self) -> Floats:
        return np.sort(self.values, axis=1)

    @cached_property
    def _profile(self) -> Profile:
        return Profile([self.negatives, self.positives], self.sign)

    @cached_property
    def model_scale(self) -> Scale:
        groups = [self.negatives, self.positives]
        power: Floats | float
        match self.transform:
            case "boxcox":
                power = self._profile.best
            case "boxcox_mean":
                power = np.mean([Profile([group], self.sign).best for group in groups], axis=0)
            case "log":
                power = 0.0
            case str():
                return own_scale(groups)
            case given:
                power = given
        scale = box_cox_scale(groups, power, self.sign)
        with np.errstate(over="ignore", invalid="ignore"):
            spreads = np.hstack([np.ptp(scale.forward(group.values[:, [0, -1]]), axis=1) for group in groups])
        if not ((spreads > 0) & (spreads < 1e150)).all():
            raise InputError(
                f"In some samples the transform '{self.transform}' leaves a class with no measurable spread. "
                "Use 'auto' for this scenario."
            )
        return scale

    def normal_models(self) -> Iterator[NormalModel]:
        """Each sample's model, as `NormalModel.fitted` gives it but with one search for all the lambdas."""
        scale = self.model_scale
        errors = self._profile.standard_error() if self.transform == "boxcox" else np.zeros(len(self))
        for row, error in enumerate(errors.ravel().tolist()):
            negatives, positives = (Observed(c.values[[row]], c.weights) for c in (self.negatives, self.positives))
            own = replace(scale, unit=scale.unit[[row]], power=None if scale.power is None else scale.power[[row]])
            yield NormalModel(negatives, positives, own, self.sign, error)

    def fitted(self, estimator: str) -> FittedPair:
        scale = self.model_scale if estimator in ASSUME_NORMALITY else None
        return fit(estimator, self.negatives, self.positives, scale)

    def by_transform(self) -> Iterator[tuple[Bools, "Batch"]]:
        """The rows that `auto` transforms and those that it leaves, as in a study, each with its batch."""
        if self.transform != "auto":
            yield np.ones(len(self), dtype=bool), self
            return
        above_zero = np.asarray((self.sign * self.values > 0).all(axis=1))
        for rows in (above_zero, ~above_zero):
            if rows.any():
                negatives, positives = (Observed(c.values[rows], c.weights) for c in (self.negatives, self.positives))
                yield rows, Batch(negatives, positives, self.sign, "boxcox" if rows is above_zero else "none")


def batches(scenario: Scenario, design: Design, seed: int, replicates: int, at_once: int) -> Iterator[Batch]:
    """Each class has its own stream of numbers, set by the seed, the two distributions and the design.

    So no draw depends on `at_once`, on the other scenarios and sizes, or on which job makes it.
    """
    truth = Truth(scenario)
    laws = [(each.distribution, sorted(each.parameters.items())) for each in (scenario.negatives, scenario.positives)]
    key = hashlib.sha256(repr((seed, laws, *design)).encode()).digest()
    streams = np.random.default_rng(int.from_bytes(key)).spawn(2)
    for done in range(0, replicates, at_once):
        negatives, positives = (
            Observed.of_draws(law.draw(stream, (min(at_once, replicates - done), size)))
            for law, stream, size in zip((truth.negative, truth.positive), streams, design, strict=True)
        )
        yield Batch(negatives, positives, truth.sign, scenario.transform)
