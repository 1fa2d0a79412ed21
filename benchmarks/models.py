"""Coverage of the intervals, and size of the tests, for adjusted curves, fitted scores and calibration.

The exit status is 1 if a target is missed.
"""

import argparse
import sys
from functools import partial

import numpy as np
from scipy.special import expit, ndtr

from benchmarks.error_rates import HEADER, measure, report, verdict
from rocanalysis.api.models import adjusted_roc, calibration, logistic_score


def judge(name, result, truth):
    if not np.isnan(result.lower):
        yield name, "coverage", not result.lower <= truth <= result.upper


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
    yield from judge("Adjusted AUC", curve.auc, ndtr(shift / 2**0.5))


def scores(rng, n0, n1, shift, columns, visits=1):
    """The truth is what the fitted formula achieves in the population."""
    ill, cluster, noise = classes(rng, n0, n1, visits)
    shifts = np.r_[shift, shift / 2, np.zeros(columns)][:columns]
    data = {str(place): noise() + each * ill for place, each in enumerate(shifts)}
    score = logistic_score(ill, data, cluster=cluster, repeats=3)
    weights = np.array(list(score.formula.coefficients.values()))
    size = np.linalg.norm(weights)
    yield from judge("Cross-validated AUC (3 repeats)", score.auc, ndtr(weights @ shifts / size / 2**0.5))
    if score.formula.cutoff is not None:
        gap = (score.formula.cutoff - score.formula.intercept) / size
        for name, truth in {"sensitivity": ndtr(weights @ shifts / size - gap), "specificity": ndtr(gap)}.items():
            yield from judge(f"{name.capitalize()} at a score's cut-off", score.at_cutoff[name], truth)


def terms(rng, n0, n1, visits=1, shift=1, useless=2):
    """With unit variances, a predictor's coefficient is its shift between the classes."""
    ill, cluster, noise = classes(rng, n0, n1, visits)
    data = {"a": noise() + shift * ill} | {str(place): noise() for place in range(useless)}
    score = logistic_score(ill, data, base=["a"], cluster=cluster, folds=2, repeats=1)
    yield from judge("Odds ratio", score.odds_ratios["a"], np.exp(shift))
    if not np.isnan(score.added_value.p_value):
        yield "Added value", "size", score.added_value.p_value < 0.05
    if plain := score.tests.get("likelihood_ratio"):
        yield "Added value, uncorrected", "size", plain.p_value < 0.05


def calibrated(rng, subjects, mean, visits=1):
    subject = np.repeat(np.arange(subjects), visits)
    log_odds = rng.normal(mean, 1.5, subjects)
    ill = rng.random(subjects) < expit(log_odds)
    cluster = subject if visits > 1 else None
    found = calibration(ill[subject], expit(log_odds)[subject], cluster=cluster).measures
    nodes, weights = np.polynomial.hermite_e.hermegauss(60)
    risks = expit(mean + 1.5 * nodes)
    brier = np.average(risks * (1 - risks), weights=weights)
    yield from judge("Calibration slope", found["calibration_slope"], 1)
    yield from judge("Calibration intercept", found["calibration_intercept"], 0)
    yield from judge("Brier score", found["brier"], brier)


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
    "terms": [
        *(partial(terms, n0=n0, n1=n1, visits=visits) for visits in (1, 4) for n0, n1 in SIZES),
        partial(terms, n0=10, n1=10, useless=1),
        partial(terms, n0=20, n1=20, shift=2.5),
        partial(terms, n0=30, n1=30, useless=6),
    ],
    "calibration": [
        *(partial(calibrated, subjects=size, mean=mean) for size, mean in ((50, 0), (150, -3), (500, -1), (1000, -4))),
        partial(calibrated, subjects=60, mean=-1, visits=4),
    ],
}

RUNS = {"adjusted": 500, "scores": 300, "terms": 1000, "calibration": 1000}


def cells(part, runs):
    for number, design in enumerate(CELLS[part]):
        name = ", ".join(f"{key} {value}" for key, value in design.keywords.items())
        yield from measure(lambda rng, _, design=design: design(rng), name, np.random.default_rng(number), runs)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.models", description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(CELLS), metavar="PART", help=", ".join(CELLS))
    parser.add_argument("--runs", type=int)
    parser.add_argument("--worst", type=int, default=0, help="also list each method's worst designs")
    options, missed = parser.parse_args(), []
    print(HEADER)
    for part in options.parts:
        missed += report(cells(part, options.runs or RUNS[part]), options.worst)
    return verdict(missed)


if __name__ == "__main__":
    sys.exit(main())
