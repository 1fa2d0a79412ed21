"""The maximum-likelihood binormal curve for ratings (Dorfman and Alf 1969; thesis 9.2).

Negatives are N(0, 1) and positives N(a / b, 1 / b^2) on a hidden scale, which thresholds cut into the
categories. The parameters are (a, b, thresholds).
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.binormal import BinormalCurve
from rocanalysis.stats.estimate import Estimate, UndefinedError
from rocanalysis.stats.intervals import chi_square_test
from rocanalysis.stats.sample import Sample

MAX_CATEGORIES = 200
_DEGENERATE = "the ratings are degenerate: no binormal curve with finite parameters fits them best"
_SPREAD_BIAS = 0.5
"""Maximum likelihood understates the log SD of n subjects. The limits of b allow this much, over n, for that."""
_BAND_DF = 1.5
"""Welch's degrees of freedom are too few for the whole band by this factor. Both were chosen by simulation."""


@dataclass(frozen=True)
class OrdinalFit:
    curve: BinormalCurve
    thresholds: Floats
    expected: Floats
    """The fitted counts of negatives and positives in each category that was used."""
    goodness_of_fit: Estimate
    """Pearson's chi-square."""

    def _repr_html_(self) -> str:
        return self.curve._repr_html_()


def fit_ordinal(sample: Sample) -> OrdinalFit:
    """Raises UndefinedError for too few categories, or where the likelihood has no maximum."""
    counts = sample.tally.counts
    if not 3 <= counts.shape[1] <= MAX_CATEGORIES:
        raise UndefinedError(f"the fit needs 3 to {MAX_CATEGORIES} categories in use")
    if _degenerate(sample.tally.rates):
        raise UndefinedError(_DEGENERATE)
    parameters = _maximise(counts)
    information = _derivatives(parameters, counts)[1]
    expected = category_shares(parameters) * counts.sum(axis=1, keepdims=True)
    clustered = "the fit's errors assume independent rows" * (sample.cluster is not None)
    a, b = parameters[:2].tolist()
    covariance = np.asarray(np.linalg.inv(information)[:2, :2], dtype=np.float64)
    n0, n1 = sample.sizes
    bias = _SPREAD_BIAS * (1 / n1 - 1 / n0)
    curve = BinormalCurve(a, b, covariance, _welch_df(n0, n1), clustered, log_b_bias=bias, band_df_factor=_BAND_DF)
    return OrdinalFit(curve, parameters[2:], expected, _pearson(counts, expected, clustered))


def _welch_df(n0: int, n1: int) -> int:
    """For classes of equal spread. A class of one is degenerate, and never gets here."""
    return round((1 / n0 + 1 / n1) ** 2 / (1 / (n0**2 * (n0 - 1)) + 1 / (n1**2 * (n1 - 1))))


def _degenerate(rates: Floats) -> bool:
    """Whether a limit of binormal curves, a level or an upright line along the edges, fits every point."""
    inside = rates[:, ((rates > 0) & (rates < 1)).all(axis=0)]
    if not inside.size:
        return True
    for across, along in (rates, rates[::-1]):
        crossing = along[(across > 0) & (across < 1)]
        if np.ptp(crossing) == 0:
            return True
    return False


def _deviates(parameters: Floats) -> Floats:
    a, b, thresholds = parameters[0], parameters[1], parameters[2:]
    return np.stack([thresholds, b * thresholds - a])


def category_shares(parameters: Floats) -> Floats:
    edges = np.pad(_deviates(parameters), ((0, 0), (1, 1)), constant_values=(-np.inf, np.inf))
    # Each from its nearer tail, where the difference keeps its digits.
    shares = np.where(edges[:, :-1] > 0, -np.diff(special.ndtr(-edges)), np.diff(special.ndtr(edges)))
    return np.maximum(shares, 1e-150)


def _log_likelihood(parameters: Floats, counts: Floats) -> float:
    if parameters[1] <= 0 or (np.diff(parameters[2:]) <= 0).any():
        return -math.inf
    return float(np.sum(counts * np.log(category_shares(parameters))))


def _derivatives(parameters: Floats, counts: Floats) -> tuple[Floats, Floats, Floats]:
    """The score, the observed information and the expected information."""
    size, cuts = len(parameters), len(parameters) - 2
    deviates, shares = _deviates(parameters), category_shares(parameters)
    density = np.exp(-(deviates**2) / 2) / math.sqrt(2 * math.pi)
    deviate_slopes = np.stack([np.eye(cuts, size, 2), parameters[1] * np.eye(cuts, size, 2)])
    deviate_slopes[1, :, 0], deviate_slopes[1, :, 1] = -1, parameters[2:]
    share_slopes = np.diff(density[:, :, None] * deviate_slopes, axis=1, prepend=0, append=0)
    pull = -np.diff(counts / shares) * density

    def outer(weights: Floats, slopes: Floats) -> Floats:
        return np.asarray(np.einsum("ck,cki,ckj->ij", weights, slopes, slopes))

    observed = outer(counts / shares**2, share_slopes) + outer(pull * deviates, deviate_slopes)
    observed[1, 2:] -= pull[1]
    observed[2:, 1] -= pull[1]
    expected = outer(counts.sum(axis=1, keepdims=True) / shares, share_slopes)
    return np.einsum("ck,cki->i", pull, deviate_slopes), observed, expected


def _maximise(counts: Floats) -> Floats:
    """Newton's method with step halving, and Fisher scoring where the likelihood is not concave."""
    smoothed = counts + 0.5
    negative, positive = special.ndtri(np.cumsum(smoothed, axis=1)[:, :-1] / smoothed.sum(axis=1, keepdims=True))
    a = np.mean(negative - positive)
    parameters = np.concatenate([[a, 1], (negative + positive + a) / 2])
    for _ in range(200):
        score, observed, expected = _derivatives(parameters, counts)
        concave = np.linalg.eigvalsh(observed)[0] > 0
        step = np.linalg.lstsq(observed if concave else expected, score)[0]
        if concave and np.abs(step).max() < 1e-8:
            if np.linalg.cond(observed) > 1e14:
                break
            return np.asarray(parameters + step)
        height = _log_likelihood(parameters, counts)
        while not _log_likelihood(parameters + step, counts) >= height - 1e-13 * abs(height):
            step /= 2
        parameters = parameters + step
    raise UndefinedError("the fit did not converge")


def _pearson(counts: Floats, expected: Floats, not_independent: str) -> Estimate:
    df = counts.shape[1] - 3
    if not_independent or not df:
        return Estimate.undefined(not_independent or "with three categories the curve fits any data")
    statistic = float(np.sum((counts - expected) ** 2 / expected))
    note = "approximate: some expected counts are below 5" * bool((expected < 5).any())
    return chi_square_test(statistic, df).noting(note)
