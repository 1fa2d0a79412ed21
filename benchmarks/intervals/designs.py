"""The simulated studies: a population, the class sizes and how subjects are sampled."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from benchmarks.intervals.populations import Population, population
from rocanalysis.stats.sample import Sample

_MOST_VISITS = 6
_CATEGORIES = {"binary": 2, "ordinal": 5, "7 ratings": 7}


@dataclass(frozen=True)
class Design:
    group: str
    family: str
    auc: float
    """Before any rounding."""
    sizes: tuple[int, int]
    """Negatives and positives; with clusters, the subjects and not their rows."""
    scale: str = "continuous"
    correlation: float | None = None
    """Between the normal scores of a subject's 1 to 6 rows; None for one row each."""
    mixed: bool = False
    """Whether a subject's rows may be of both classes."""
    power: float | None = None
    """The Box-Cox lambda that makes the classes normal."""

    def __str__(self) -> str:
        parts = [self.family, f"AUC {self.auc}", "{}/{}".format(*self.sizes)]
        parts += [self.scale] * (self.scale != "continuous") + [f"lambda {self.power}"] * (self.power is not None)
        parts += [f"{'mixed ' * self.mixed}clusters r {self.correlation}"] * (self.correlation is not None)
        return ", ".join(parts)

    @property
    def latent(self) -> Population:
        """Before any rounding or transform."""
        return population(self.family, self.auc)

    @cached_property
    def population(self) -> Population:
        plain = self.latent
        if self.scale in _CATEGORIES:
            return plain.in_categories(_CATEGORIES[self.scale])
        if self.scale == "tied":
            return plain.rounded()
        return plain if self.power is None else plain.transformed(self.power)

    @property
    def prevalence(self) -> float:
        return self.sizes[1] / sum(self.sizes)

    def draw(self, rng: np.random.Generator, *, cohort: bool = False) -> Sample:
        """One study, with both classes. In a cohort the class sizes are random too."""
        subjects = sum(self.sizes)
        is_positive = rng.random(subjects) < self.prevalence if cohort else np.arange(subjects) >= self.sizes[0]
        scores, cluster = rng.standard_normal(subjects), None
        if self.correlation is not None:
            cluster = np.repeat(np.arange(subjects), rng.integers(1, _MOST_VISITS + 1, subjects))
            own = rng.standard_normal(len(cluster))
            scores = math.sqrt(self.correlation) * scores[cluster] + math.sqrt(1 - self.correlation) * own
            is_positive = is_positive[cluster]
            if self.mixed:
                is_positive = np.where(rng.random(len(own)) < 0.5, is_positive, rng.random(len(own)) < self.prevalence)
        if is_positive.all() or not is_positive.any():
            return self.draw(rng, cohort=cohort)
        return Sample(is_positive, self.population.results(scores, is_positive), cluster=cluster)


_AUCS = (0.6, 0.76, 0.9, 0.97)
SIZES = ((10, 10), (20, 20), (19, 40), (90, 10), (50, 50), (100, 100))
FEW_SIZES = ((20, 20), (90, 10), (100, 100))
GRID_FAMILIES = ("normal", "SD doubled", "exponential")
_UNSEEN_AUCS = (0.68, 0.84, 0.94)
_UNSEEN_SIZES = ((15, 15), (60, 25), (12, 45), (250, 150))


def rank_designs() -> Iterator[Design]:
    """For the methods that assume no model."""
    for cell in product(GRID_FAMILIES, _AUCS, SIZES):
        yield Design("grid", *cell)
    for cell in product(("SD ratio 4", "mixture"), (0.76, 0.9, 0.97), FEW_SIZES):
        yield Design("hard", *cell)
    for cell in product(("normal", "exponential"), (0.995,), FEW_SIZES):
        yield Design("hard", *cell)
    for scale, auc, sizes in product(("tied", "ordinal", "binary"), (0.76, 0.97), FEW_SIZES):
        yield Design(scale, "SD doubled" if scale == "ordinal" else "normal", auc, sizes, scale)
    for cell in product(("normal", "SD doubled"), (0.76, 0.97), ((500, 10), (10, 500), (200, 5))):
        yield Design("unbalanced", *cell)
    for auc, sizes, correlation, mixed in product((0.76, 0.97), ((10, 10), (50, 30)), (0.3, 0.9), (False, True)):
        yield Design("clustered", "SD doubled", auc, sizes, correlation=correlation, mixed=mixed)
    for index, (family, auc) in enumerate(product(("SD halved", "t3", "logistic", "gamma", "uniform"), _UNSEEN_AUCS)):
        for step in (0, 1):
            yield Design("unseen", family, auc, _UNSEEN_SIZES[(index + 2 * step) % 4])


def two_sided_designs() -> Iterator[Design]:
    """Positives that lie on both sides of the negatives."""
    for cell in product(("SD doubled", "SD ratio 4"), (0.55,), SIZES):
        yield Design("hard", *cell)


def binormal_designs() -> Iterator[Design]:
    """Classes that are normal after a Box-Cox transform, or as they are."""
    for cell in product(("normal", "SD doubled"), _AUCS, SIZES):
        yield Design("grid", *cell, power=0)
    for cell in product(("normal", "SD doubled"), (0.6, 0.97), ((10, 10), (90, 10))):
        yield Design("untransformed", *cell)
    for cell in product(("normal", "SD doubled"), (0.76,), ((500, 10), (10, 500))):
        yield Design("unbalanced", *cell, power=0)
    for index, (auc, sizes) in enumerate(product(_UNSEEN_AUCS, _UNSEEN_SIZES)):
        yield Design("unseen", "SD halved", auc, sizes, power=(0.5, 1, 0.25)[index % 3])


def rating_designs() -> Iterator[Design]:
    """Ratings of normal classes."""
    for cell in product(("normal", "SD doubled"), _AUCS, SIZES):
        yield Design("grid", *cell, "ordinal")
    for cell in product(("normal", "SD doubled"), (0.76,), ((500, 10), (10, 500))):
        yield Design("unbalanced", *cell, "ordinal")
    for cell in product(("SD halved",), _UNSEEN_AUCS, _UNSEEN_SIZES):
        yield Design("unseen", *cell, "7 ratings")
