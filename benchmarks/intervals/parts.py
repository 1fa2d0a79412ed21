"""The parts of the benchmark: which checks run on which designs, and how often."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from benchmarks.intervals import checks
from benchmarks.intervals.designs import Design, binormal_designs, rank_designs, rating_designs, two_sided_designs

Check = Callable[[Design, np.random.Generator], checks.Trials]


@dataclass(frozen=True)
class Part:
    title: str
    checks: list[Check]
    designs: list[Design]
    runs: int
    """The studies of each design that the means rest on."""


_RANKED, _BINORMAL = list(rank_designs()), list(binormal_designs())
_NOT_BINARY = [design for design in _RANKED if design.scale != "binary"]
_CHOSEN: list[Check] = [partial(checks.chosen, name) for name in checks.RULES]
_OPTIMA: list[Check] = [partial(checks.optimum, name) for name in list(checks.RULES)[:2]]

PARTS = {
    "auc": Part("The empirical AUC", [checks.auc], _RANKED, 1500),
    "curve": Part("Parts of the empirical curve", [checks.curve], _RANKED, 250),
    "chosen": Part("Cut-offs chosen on the data", _CHOSEN, _NOT_BINARY, 120),
    "two_sided": Part("Two-sided rules", [checks.two_sided], list(two_sided_designs()), 400),
    "fixed": Part("Cut-offs fixed in advance", [checks.fixed], _RANKED, 400),
    "cohort": Part("Measures at a cohort's own prevalence", [checks.cohort], _RANKED, 150),
    "binormal": Part("The binormal curve", [checks.binormal], _BINORMAL, 250),
    "optimum": Part("The binormal model's cut-offs", _OPTIMA, _BINORMAL, 70),
    "ratings": Part("The binormal curve of ratings", [checks.ratings], list(rating_designs()), 250),
}
