"""Logistic regression: statsmodels' maximum likelihood, or Firth's (1993) penalty where that has no maximum."""

import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
from scipy import special
from threadpoolctl import ThreadpoolController

from rocanalysis.stats.arrays import Bools, Floats, Ints
from rocanalysis.stats.estimate import UndefinedError

_ALIASED = 1e-10
"""A column is redundant if those before it leave less than this share of its variance."""
_NEWTON_STEPS = 30
"""A finite maximum takes about seven. Under separation each adds one to the log odds, without end."""
_FIRTH_STEPS = 1000


@dataclass(frozen=True, eq=False)
class Problem:
    """An outcome and its columns, the first of which is the constant 1."""

    is_positive: Bools
    design: Floats
    count: Floats

    def log_odds(self, coefficients: Floats) -> Floats:
        return np.asarray(self.design @ coefficients)

    def log_likelihood(self, coefficients: Floats) -> float:
        signed = np.where(self.is_positive, 1, -1) * self.log_odds(coefficients)
        return float(np.sum(self.count * special.log_expit(signed)))

    def residuals(self, coefficients: Floats) -> Floats:
        return np.asarray(self.count * (self.is_positive - special.expit(self.log_odds(coefficients))))

    def variances(self, coefficients: Floats) -> Floats:
        log_odds = self.log_odds(coefficients)
        return np.asarray(self.count * special.expit(log_odds) * special.expit(-log_odds))

    def products(self, weights: Floats) -> Floats:
        return np.asarray((self.design.T * weights) @ self.design)

    def penalized_likelihood(self, coefficients: Floats) -> float:
        sign, size = np.linalg.slogdet(self.products(self.variances(coefficients)))
        return self.log_likelihood(coefficients) + float(size) / 2 if sign > 0 else -math.inf


@dataclass(frozen=True, eq=False)
class LogisticFit:
    problem: Problem
    """On standardised columns, without the redundant ones."""
    standardized: Floats
    penalized: bool
    kept: Ints
    """The given columns that are in `problem`, counting the constant as 0."""
    restore: Floats
    """Takes standardised coefficients to those of the constant and all the given columns."""

    @cached_property
    def coefficients(self) -> Floats:
        """The intercept, then one for each column: 0 for a redundant one."""
        return self.restore @ self.standardized

    @cached_property
    def information(self) -> Floats:
        return self.problem.products(self.problem.variances(self.standardized))

    def predict(self, columns: Floats) -> Floats:
        total = np.full(len(columns), self.coefficients[0])
        # Not a matrix product, which may round equal rows differently and so break their tie.
        for coefficient, column in zip(self.coefficients[1:], columns.T, strict=True):
            total += coefficient * column
        return total


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_thread() -> Iterator[None]:
    """BLAS sums in an order that depends on its number of threads, and no result may."""
    with _blas().limit(limits=1):
        yield


def fit_logistic(
    is_positive: Bools, columns: Floats, count: Floats | None = None, *, like: LogisticFit | None = None
) -> LogisticFit:
    """Fit an intercept and the columns. `like`, a fit to more of the same rows, only saves steps."""
    weights = np.ones(len(is_positive)) if count is None else count
    design, restore = standardize(columns, weights)
    products = (design.T * weights) @ design / weights.sum()
    kept = independent_columns(products)
    problem = Problem(is_positive, design[:, kept], weights)
    start = np.zeros(len(kept))
    if like is not None and np.array_equal(like.kept, kept):
        start[:] = np.linalg.solve(restore[np.ix_(kept, kept)], like.coefficients[kept])
    found = None
    # Rows that are separated stay so when some are taken away.
    if like is None or not like.penalized:
        root = np.linalg.cholesky(products[np.ix_(kept, kept)])
        found = _maximum_likelihood(problem, root, start)
        if found is None and start.any():
            found = _maximum_likelihood(problem, root, 0 * start)
    if found is None:
        return LogisticFit(problem, firth(problem, 0 * start), True, kept, restore[:, kept])
    return LogisticFit(problem, found, False, kept, restore[:, kept])


def standardize(columns: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """A constant and the columns with mean 0 and variance 1; and the matrix that undoes it for coefficients."""
    design, restore = np.ones((len(columns), columns.shape[1] + 1), order="F"), np.eye(columns.shape[1] + 1)
    for place, column in enumerate(columns.T, 1):
        # Scaled first, so that squares cannot overflow. A constant column then becomes exactly 0.
        size = np.abs(column).max() or 1.0
        scaled = column / size
        mean = (scaled * weights).sum() / weights.sum()
        spread = math.sqrt((np.square(scaled - mean) * weights).sum() / weights.sum()) or 1.0
        design[:, place] = (scaled - mean) / spread
        restore[[0, place], place] = -mean / spread, 1 / spread / size
    return design, restore


def independent_columns(products: Floats) -> Ints:
    """Given the mean products of standardised columns, those that the earlier ones do not determine."""
    left, kept = products.copy(), []
    for place in range(len(left)):
        if left[place, place] > _ALIASED:
            kept.append(place)
            left -= np.outer(left[place], left[place]) / left[place, place]
    return np.array(kept, dtype=np.int64)


def _maximum_likelihood(problem: Problem, root: Floats, start: Floats) -> Floats | None:
    from statsmodels.genmod.families import Binomial
    from statsmodels.genmod.generalized_linear_model import GLM

    # On uncorrelated columns only separation, and not collinearity, can keep the steps from shrinking.
    whiten = np.linalg.inv(root).T
    model = GLM(
        problem.is_positive.astype(np.float64),
        problem.design @ whiten,
        family=Binomial(),
        freq_weights=problem.count,
        hasconst=True,
    )
    options = {"max_start_irls": 0, "optim_hessian": "eim", "ridge_factor": 0, "skip_hessian": True}
    try:
        with warnings.catch_warnings(action="ignore"):
            result = model.fit(root.T @ start, _NEWTON_STEPS, "newton", **options)
    except np.linalg.LinAlgError:
        return None
    found = np.asarray(whiten @ result.params)
    if not (result.mle_retvals["converged"] and np.isfinite(found).all()):
        return None
    # The steps also stop when the fitted risks of separated rows round to 0 or 1.
    information = whiten.T @ problem.products(problem.variances(found)) @ whiten
    return found if np.linalg.eigvalsh(information)[0] > 1e-12 else None


def firth(problem: Problem, start: Floats, held: Ints | None = None) -> Floats:
    """Maximise the likelihood times Jeffreys' prior. The `held` coefficients keep their values in `start`."""
    free = np.setdiff1d(np.arange(len(start)), [] if held is None else held)
    point, height = start, problem.penalized_likelihood(start)
    for _ in range(_FIRTH_STEPS if math.isfinite(height) else 0):
        variances = problem.variances(point)
        whitened = problem.design @ np.linalg.inv(problem.products(variances))
        leverage = variances * (whitened * problem.design).sum(axis=1)
        # The penalty acts as half a positive and half a negative for each unit of leverage.
        padded = replace(problem, count=problem.count + leverage)
        slope = (problem.residuals(point) + leverage * (0.5 - special.expit(problem.log_odds(point)))) @ problem.design
        step = np.zeros(len(point))
        step[free] = np.linalg.solve(problem.products(padded.variances(point))[np.ix_(free, free)], slope[free])
        if step @ slope < 1e-12 * max(1, abs(height)):
            return point
        while (reached := problem.penalized_likelihood(point + step)) < height:
            step /= 2
        if reached == height:
            return point
        point, height = point + step, reached
    raise UndefinedError("the fit did not converge")
