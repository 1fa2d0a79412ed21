"""The true distributions of a scenario. They pair up like fitted ones, so the truth comes from the same code."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from rocanalysis.config.simulation import PARAMETERS, Population, Scenario
from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.estimators.pair import FittedPair, Optimum
from rocanalysis.stats.rules import YOUDEN
from rocanalysis.stats.scale import Scale

_FINE = 20_000


@dataclass(frozen=True)
class _Family:
    """Each function takes its argument and then the family's parameters."""

    draw: Callable[..., Floats]
    cdf: Callable[..., Floats]
    quantile: Callable[..., Floats]
    support: tuple[float, float] = (0, np.inf)


_FAMILIES = {
    "normal": _Family(
        np.random.Generator.normal,
        lambda x, mean, sd: special.ndtr((x - mean) / sd),
        lambda p, mean, sd: mean + sd * special.ndtri(p),
        (-np.inf, np.inf),
    ),
    "lognormal": _Family(
        np.random.Generator.lognormal,
        lambda x, mean, sd: special.ndtr((np.log(x) - mean) / sd),
        lambda p, mean, sd: np.exp(mean + sd * special.ndtri(p)),
    ),
    "exponential": _Family(
        np.random.Generator.exponential, lambda x, mean: -np.expm1(-x / mean), lambda p, mean: -mean * np.log1p(-p)
    ),
    "gamma": _Family(
        np.random.Generator.gamma,
        lambda x, shape, scale: special.gammainc(shape, x / scale),
        lambda p, shape, scale: scale * special.gammaincinv(shape, p),
    ),
    "beta": _Family(
        np.random.Generator.beta,
        lambda x, alpha, beta: np.asarray(special.betainc(alpha, beta, x)),
        lambda p, alpha, beta: np.asarray(special.betaincinv(alpha, beta, p)),
        (0, 1),
    ),
}


class TrueDistribution:
    """One class's scores: its marker times `sign`."""

    def __init__(self, population: Population, sign: int) -> None:
        self._family = _FAMILIES[population.distribution]
        self._parameters = [population.parameters[name] for name in PARAMETERS[population.distribution]]
        self._sign = sign

    def draw(self, generator: np.random.Generator, shape: tuple[int, int]) -> Floats:
        return self._sign * self._family.draw(generator, *self._parameters, shape)

    def cdf(self, x: Floats) -> Floats:
        with np.errstate(divide="ignore"):
            below = self._family.cdf(np.clip(self._sign * x, *self._family.support), *self._parameters)
        return below if self._sign > 0 else 1 - below

    def quantile(self, levels: Floats) -> Floats:
        return self._sign * self._family.quantile(levels if self._sign > 0 else 1 - levels, *self._parameters)

    def knots(self, resolution: int) -> Floats:
        return self.quantile(special.ndtr(np.linspace(-7, 7, resolution)))[None]


class Truth:
    """What the estimators of a scenario aim at."""

    def __init__(self, scenario: Scenario) -> None:
        self.sign = 1 if scenario.direction == "higher" else -1
        self.negative = TrueDistribution(scenario.negatives, self.sign)
        self.positive = TrueDistribution(scenario.positives, self.sign)
        self.pair = FittedPair(self.negative, self.positive, Scale(np.ones((1, 1))))

    def sensitivity(self, fpr: Floats) -> Floats:
        return 1 - self.positive.cdf(self.negative.quantile(1 - fpr))

    @cached_property
    def area(self) -> float:
        return float(self.pair.area(_FINE)[0])

    @cached_property
    def optimum(self) -> Optimum:
        return self.pair.optimum(YOUDEN)
