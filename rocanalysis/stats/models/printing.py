"""A formula is printed rounded. A reader who works with it must still get the reported risks and 2x2 table."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import ROUND_FLOOR, Context

import numpy as np

from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.models.predictors import Formula, Predictor

_DIGITS = range(5, 13)
_TOLERATED_LOG_ODDS = 0.002
"""This moves a risk by at most 0.05 percentage points."""


def fit_to_print(formula: Formula, predictors: Sequence[Predictor], score: Floats) -> tuple[Formula, int]:
    """The significant digits that the weights need, and the formula with its cut-off rounded down to as many."""
    for digits in _DIGITS:
        printed = _rounded(formula, digits).apply(predictors)
        if np.abs(printed - score).max() > _TOLERATED_LOG_ODDS:
            continue
        if formula.cutoff is None:
            return formula, digits
        positive, both = score >= formula.cutoff, np.stack([score, printed])
        cutoff = float(Context(digits, ROUND_FLOOR).create_decimal(str(both[:, positive].min())))
        if (both[:, ~positive] < cutoff).all():
            return replace(formula, cutoff=cutoff), digits
    return formula, _DIGITS[-1]


def _rounded(formula: Formula, digits: int) -> Formula:
    def short(weight: float) -> float:
        return float(f"{weight:.{digits}g}")

    weights = {
        name: {level: short(each) for level, each in weight.items()} if isinstance(weight, Mapping) else short(weight)
        for name, weight in formula.coefficients.items()
    }
    return replace(formula, intercept=short(formula.intercept), coefficients=weights)
