"""Intervals and tests for the coefficients of a logistic fit."""

import math
from dataclasses import replace

import numpy as np
from scipy import special

from rocanalysis.stats.arrays import Floats, Ints
from rocanalysis.stats.estimate import Estimate, Estimates, UndefinedError
from rocanalysis.stats.intervals import chi_square_test, critical_value, wald
from rocanalysis.stats.models.logistic import LogisticFit, Problem, firth, fit_logistic

_MANY_CLUSTERS = 5000
_ONE_CLUSTER = "it rests on a single subject's rows"
_SEPARATED_CLUSTERS = "cluster-robust errors do not hold when the classes are separated"


def coefficient_estimates(
    fit: LogisticFit, cluster: Ints | None, confidence: float, nulls: Floats | None = None
) -> list[Estimate]:
    """The intercept and each column's coefficient, tested against `nulls`, or else against 0."""
    found = [Estimate(0, note="left out: constant, or determined by the terms before it")] * len(fit.coefficients)
    if fit.penalized:
        for place, column in enumerate(fit.kept):
            value = Estimate(fit.coefficients[column])
            if cluster is not None:
                found[column] = value.without_interval(_SEPARATED_CLUSTERS)
            elif column:
                found[column] = _profile(fit, place, confidence)
            else:
                found[column] = value.without_interval("the penalised likelihood is profiled for the predictors only")
        return found
    covariance, blind = (np.linalg.inv(fit.information), None) if cluster is None else _robust(fit, cluster)
    name, df = ("wald", math.inf) if cluster is None else ("cluster_robust", _cluster_df(fit, cluster))
    for column in fit.kept:
        value, size = fit.coefficients[column], np.abs(fit.restore[column]).max()
        weights = fit.restore[column] / size
        if blind is not None and weights @ blind @ weights > 1e-9:
            found[column] = Estimate(value).without_interval(_ONE_CLUSTER)
        else:
            se = size * math.sqrt(weights @ covariance @ weights)
            found[column] = wald(value, se, confidence, name=name, null=0 if nulls is None else nulls[column], df=df)
    return found


def added_value(fit: LogisticFit, base_columns: int, cluster: Ints | None) -> Estimates:
    """The tests that all coefficients after the first `base_columns` columns are 0, by name. The first leads."""
    added = np.flatnonzero(fit.kept > base_columns)
    name = "penalized_likelihood_ratio" if fit.penalized else "bartlett_likelihood_ratio"
    name = name if cluster is None else "cluster_robust_wald"
    try:
        if not len(added):
            raise UndefinedError("the added terms are constant, or determined by the base model")
        if cluster is not None:
            return Estimates({name: _robust_test(fit, added, cluster)})
        if fit.penalized:
            return Estimates({name: chi_square_test(_penalized_ratio(fit, added, 0), len(added))})
        ratio, factor = _likelihood_ratio(fit, int(added[0]))
    except UndefinedError as reason:
        return Estimates({name: Estimate.undefined(reason)})
    return Estimates(
        {name: chi_square_test(ratio / factor, len(added)), "likelihood_ratio": chi_square_test(ratio, len(added))}
    )


def variance_inflation(fit: LogisticFit) -> Floats:
    """For each kept column, how many times the others multiply its coefficient's variance."""
    return np.diag(np.linalg.inv(fit.problem.products(fit.problem.count / fit.problem.count.sum())))


def _likelihood_ratio(fit: LogisticFit, in_base: int) -> tuple[float, float]:
    """The statistic against the first `in_base` columns, and Bartlett's factor, by which chance inflates it."""
    problem = fit.problem
    base = fit_logistic(problem.is_positive, problem.design[:, 1:in_base], problem.count)
    gain = problem.log_likelihood(fit.standardized) - base.problem.log_likelihood(base.standardized)
    under_null = np.pad(base.coefficients, (0, len(fit.kept) - in_base))
    excess = _excess_mean(problem, under_null) - _excess_mean(base.problem, base.standardized)
    return 2 * gain, 1 + max(excess, 0) / (len(fit.kept) - in_base)


def _excess_mean(problem: Problem, truth: Floats) -> float:
    """By how much the statistic for the true coefficients exceeds their number on average (Cordeiro 1983)."""
    risk, variances = special.expit(problem.log_odds(truth)), problem.variances(truth)
    third, fourth = variances * (1 - 2 * risk), variances * (1 - 6 * risk * (1 - risk))
    sizes, axes = np.linalg.eigh(problem.products(variances))
    whitened = problem.design @ (axes / np.sqrt(sizes.clip(min=1e-14 * sizes[-1])))
    lengths = np.square(whitened).sum(axis=1)
    traced = np.square((third * lengths) @ whitened).sum()
    untraced = sum(np.square((whitened.T * (third * column)) @ whitened).sum() for column in whitened.T)
    return float(3 * traced + 2 * untraced - 3 * fourth @ lengths**2) / 12


def _penalized_ratio(fit: LogisticFit, held: Ints, value: float) -> float:
    """Twice the fall in the penalised likelihood when the `held` coefficients are set to `value`."""
    # With the others at their regression on the held ones, the start lies near the ridge of the likelihood.
    along = np.linalg.inv(fit.information)[:, held]
    start = fit.standardized + along @ np.linalg.solve(along[held], value - fit.standardized[held])
    plain = np.zeros(len(start))
    plain[held] = start[held] = value
    height = fit.problem.penalized_likelihood
    return 2 * (height(fit.standardized) - height(firth(fit.problem, max(start, plain, key=height), held)))


def _profile(fit: LogisticFit, place: int, confidence: float) -> Estimate:
    """Heinze and Schemper's (2002) limits: the values that the penalised likelihood-ratio test accepts."""
    from scipy.optimize import brentq

    centre, held, z = fit.standardized[place], np.array([place]), critical_value(confidence)
    se, unit = math.sqrt(np.linalg.inv(fit.information)[place, place]), fit.restore[fit.kept[place], place]

    def excess(value: float) -> float:
        return math.sqrt(max(_penalized_ratio(fit, held, value), 0)) - z

    def limit(step: float) -> float:
        inside = centre
        while excess(inside + step) < 0:
            inside, step = inside + step, 1.5 * step
        return float(brentq(excess, inside, inside + step, xtol=1e-6 * se))

    try:
        test = chi_square_test(_penalized_ratio(fit, held, 0), 1)
        found = replace(test, estimate=centre, se=se, lower=limit(-se), upper=limit(se), interval="penalized_profile")
    except (UndefinedError, np.linalg.LinAlgError):
        found = Estimate(centre, se).without_interval("the likelihood is too flat to find its limits")
    return found.rescaled(0, unit)


def _cluster_df(fit: LogisticFit, cluster: Ints) -> float:
    """One fewer than the clusters, or than twice those that hold the rarer class."""
    is_positive = fit.problem.is_positive
    everyone, *by_class = (len(np.unique(rows)) for rows in (cluster, cluster[is_positive], cluster[~is_positive]))
    return float(max(min(everyone, 2 * min(by_class)) - 1, 1))


def _robust(fit: LogisticFit, cluster: Ints) -> tuple[Floats, Floats]:
    """Mancl and DeRouen's (2001) sandwich, from the shift in the fit as each cluster is left out.

    The second matrix spans the directions that one cluster alone informs, whose variance is unknown.
    """
    problem = fit.problem
    whiten = np.linalg.inv(np.linalg.cholesky(fit.information)).T
    columns = (problem.design @ whiten).T
    cluster = np.cumsum(np.bincount(cluster) > 0)[cluster] - 1
    residuals, variances = problem.residuals(fit.standardized), problem.variances(fit.standardized)
    shifts = np.stack([np.bincount(cluster, residuals * column) for column in columns], axis=1)
    # Among many clusters, the correction matters only for those that hold the most information.
    leverage = np.bincount(cluster, variances * np.square(columns).sum(axis=0))
    largest = np.argsort(-leverage, kind="stable")[:_MANY_CLUSTERS]
    own = np.array([[np.bincount(cluster, variances * a * b)[largest] for a in columns] for b in columns])
    remaining, axes = np.linalg.eigh(np.eye(len(columns)) - own.T)
    known = remaining > 1e-8
    along = np.einsum("gij,gi->gj", axes, shifts[largest]) / np.where(known, remaining, np.inf)
    shifts[largest] = np.einsum("gij,gj->gi", axes, along)
    moved, blind = shifts @ whiten.T, axes.transpose(0, 2, 1)[~known] @ whiten.T
    return np.asarray(moved.T @ moved), blind.T @ blind


def _robust_test(fit: LogisticFit, added: Ints, cluster: Ints) -> Estimate:
    """Wald's statistic, referred to F as Hotelling's is."""
    if fit.penalized:
        raise UndefinedError(_SEPARATED_CLUSTERS)
    covariance, blind = (matrix[np.ix_(added, added)] for matrix in _robust(fit, cluster))
    terms, df = len(added), _cluster_df(fit, cluster)
    if np.trace(blind) > 1e-9:
        raise UndefinedError(_ONE_CLUSTER)
    if df < terms or np.linalg.matrix_rank(covariance) < terms:
        raise UndefinedError("there are too few subjects for so many added terms")
    spare = df - terms + 1
    distance = float(fit.standardized[added] @ np.linalg.solve(covariance, fit.standardized[added]))
    statistic = distance * spare / (df * terms)
    note = f"F on {terms} and {spare:.0f} degrees of freedom"
    p_value = float(special.fdtrc(terms, spare, statistic))
    return Estimate(statistic, statistic=statistic, df=terms, p_value=p_value, note=note)
