"""Coverage of the intervals, and size of the tests, for adjusted curves, fitted scores and calibration.

Usage: python -m benchmarks.models [adjusted|scores|terms|calibration] [RUNS]
"""

import sys
from functools import partial

import numpy as np
from scipy.special import expit, ndtr

from rocanalysis.api.models import adjusted_roc, calibration, logistic_score


def covers(result, truth):
    return np.nan if np.isnan(result.lower) else result.lower <= truth <= result.upper


def classes(rng, n0, n1, visits):
    """Status, cluster labels, and a source of N(0, 1) noise that is correlated 0.7 within subjects."""
    subject = np.repeat(np.arange(n0 + n1), rng.integers(1, 2 * visits, n0 + n1))

    def noise():
        return 0.7**0.5 * rng.normal(size=n0 + n1)[subject] + 0.3**0.5 * rng.normal(size=len(subject))

    return subject >= n0, subject if visits > 1 else None, noise


def adjusted(rng, n0, n1, shift, kind, visits=1, confounding=1):
    ill, cluster, noise = classes(rng, n0, n1, visits)
    covariate = noise() + confounding * ill
    if kind == "categories":
        covariate = np.digitize(covariate, [-0.5, 0.5, 1.5])
    if kind == "pairs":
        covariate = np.arange(n0 + n1) % n0
    marker = 2 + (covariate % 3 if kind == "pairs" else covariate) + noise() + shift * ill
    marker = np.exp(marker) if kind == "log-normal" else marker
    categorical = ["x"] if kind in ("categories", "pairs") else []
    curve = adjusted_roc(ill, marker, {"x": covariate}, categorical=categorical, cluster=cluster)
    return {"adjusted AUC": covers(curve.auc, ndtr(shift / 2**0.5))}


def scores(rng, n0, n1, shift, columns, visits=1):
    """The truth is what the fitted formula achieves in the population."""
    ill, cluster, noise = classes(rng, n0, n1, visits)
    shifts = np.r_[shift, shift / 2, np.zeros(columns)][:columns]
    data = {str(place): noise() + each * ill for place, each in enumerate(shifts)}
    score = logistic_score(ill, data, cluster=cluster, repeats=3)
    weights = np.array(list(score.formula.coefficients.values()))
    size = np.linalg.norm(weights)
    found = {"AUC": covers(score.auc, ndtr(weights @ shifts / size / 2**0.5)), "(mean AUC)": score.auc.estimate}
    if score.formula.cutoff is not None:
        gap = (score.formula.cutoff - score.formula.intercept) / size
        found["sensitivity"] = covers(score.at_cutoff["sensitivity"], ndtr(weights @ shifts / size - gap))
        found["specificity"] = covers(score.at_cutoff["specificity"], ndtr(gap))
    return found


def terms(rng, n0, n1, visits=1):
    """With unit variances, a predictor's coefficient is its shift between the classes."""
    ill, cluster, noise = classes(rng, n0, n1, visits)
    data = {"a": noise() + ill, "b": noise(), "c": noise()}
    score = logistic_score(ill, data, base=["a"], cluster=cluster, folds=2, repeats=1)
    return {"odds ratio": covers(score.odds_ratios["a"], np.e), "(test size)": score.added_value.p_value < 0.05}


def calibrated(rng, subjects, mean, visits=1):
    subject = np.repeat(np.arange(subjects), visits)
    log_odds = rng.normal(mean, 1.5, subjects)
    ill = rng.random(subjects) < expit(log_odds)
    cluster = subject if visits > 1 else None
    found = calibration(ill[subject], expit(log_odds)[subject], cluster=cluster).measures
    nodes, weights = np.polynomial.hermite_e.hermegauss(60)
    risks = expit(mean + 1.5 * nodes)
    brier = np.average(risks * (1 - risks), weights=weights)
    truths = {"calibration_slope": 1, "calibration_intercept": 0, "brier": brier}
    return {name: covers(found[name], truth) for name, truth in truths.items()}


SIZES = ((20, 20), (90, 15), (100, 100))
CELLS = {
    "adjusted": [
        partial(adjusted, n0=40, n1=40, shift=1, kind="linear", confounding=2),
        *(
            partial(adjusted, n0=n0, n1=n1, shift=shift, kind=kind)
            for kind in ("linear", "categories", "log-normal")
            for n0, n1 in SIZES
            for shift in (0, 1, 2.3)
        ),
        partial(adjusted, n0=40, n1=40, shift=1, kind="pairs"),
        *(partial(adjusted, n0=30, n1=30, shift=1, kind=kind, visits=4) for kind in ("linear", "categories")),
    ],
    "scores": [
        *(partial(scores, n0=n0, n1=n1, shift=shift, columns=4) for n0, n1 in SIZES for shift in (0, 0.5, 1.5)),
        *(partial(scores, n0=50, n1=50, shift=shift, columns=columns) for shift in (0, 0.3) for columns in (1, 2)),
        partial(scores, n0=50, n1=50, shift=0.7, columns=10),
        *(partial(scores, n0=30, n1=30, shift=shift, columns=4, visits=4) for shift in (0, 1)),
    ],
    "terms": [partial(terms, n0=n0, n1=n1, visits=visits) for visits in (1, 4) for n0, n1 in SIZES],
    "calibration": [
        *(partial(calibrated, subjects=size, mean=mean) for size, mean in ((50, 0), (150, -3), (500, -1), (1000, -4))),
        partial(calibrated, subjects=60, mean=-1, visits=4),
    ],
}

if __name__ == "__main__":
    runs = int(sys.argv[2]) if len(sys.argv) > 2 else 500
    for part in sys.argv[1:2] or CELLS:
        for number, cell in enumerate(CELLS[part]):
            rng = np.random.default_rng(number)
            results = [cell(rng) for _ in range(runs)]
            shares = {name: np.nanmean([each.get(name, np.nan) for each in results]) for name in results[0]}
            print(part, cell.keywords, *(f"{name} {share:.1%};" for name, share in shares.items()), flush=True)
