"""The small functions answer as a whole study does, also with missing values, directions, counts and clusters."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import special

import rocanalysis as roc
from tests.samples import row


@pytest.mark.parametrize("design", ["count", "cluster"])
def test_they_give_the_numbers_of_a_study(design):
    rng, y = np.random.default_rng(0), np.repeat([False, True], 45)
    low, risk, age = np.exp(rng.normal(-1.0 * y)).round(1), special.expit(rng.normal(y)), rng.normal(50, 9, 90)
    low[::11], arm = np.nan, rng.choice(["a", "b"], 90)
    weights = rng.integers(1, 3, 90) if design == "count" else rng.integers(0, 60, 90)
    estimates = roc.analyze(
        pd.DataFrame({"y": y, "low": low, "risk": risk, "age": age, "arm": arm, "w": weights}),
        outcome="y",
        markers={"low": {"direction": "lower"}, "risk": {"probability": True}},
        groups="arm",
        covariates="age",
        scores={"both": {"base": "age", "predictors": "low"}},
        cross_validation={"folds": 3, "repeats": 1},
        partial_auc={"sensitivity": [0.7, 1]},
        cutoff_rules={"costs": {"false_negative": 4}},
        prevalence=0.2,
        replicates=100,
        **{design: "w"},
    ).estimates
    rows = {design: weights}
    one = rows | {"direction": "lower", "replicates": 100}
    two, pair = one | {"direction": ["lower", "higher"]}, {"versus": "risk"}
    cost, cheapest = "cost 4:1 at prevalence 0.2", roc.cutoff(y, low, costs=(4, 1), prevalence=0.2, **one)
    score = roc.logistic_score(
        y, {"age": age, "low": low}, base="age", markers={"low": "lower"}, folds=3, repeats=1, **rows
    )
    for found, key, subject in [
        (roc.auc(y, low, interval="bootstrap", **one), ("auc", "empirical", "interval bootstrap"), {}),
        (roc.partial_auc(y, low, sensitivity=(0.7, 1), **one), ("partial_auc", "empirical", "sensitivity 0.7-1"), {}),
        (cheapest.cutoff, ("cutoff", "empirical", cost), {}),
        (cheapest.measures["npv"], ("npv", "empirical", f"{cost}, prevalence 0.2"), {}),
        (roc.compare_auc(y, low, risk, **two), ("auc_difference", "score"), pair),
        (roc.compare_auc(y, low, risk, method="bootstrap", **two), ("auc_difference", "bootstrap"), pair),
        (roc.compare_curves(y, low, risk, **two), ("curve_equality", "venkatraman"), pair),
        (
            roc.compare_roc_point(y, low, risk, specificity=0.9, **two),
            ("sensitivity_at_specificity_difference", "score", "specificity 0.9"),
            pair,
        ),
        (roc.compare_auc(y, low, group=arm, **one), ("auc_difference", "score"), {"group": "arm=a", "versus": "arm=b"}),
        (roc.adjusted_roc(y, low, {"age": age}, direction="lower", **rows).auc, ("adjusted_auc", "janes_pepe"), {}),
        (roc.calibration(y, risk, **rows).measures["brier"], ("brier", "probability"), {"marker": "risk"}),
        (score.auc, ("auc", "cross_validated"), {"marker": "both"}),
    ]:
        in_study = row(estimates, *key, **{"marker": "low"} | subject)
        names = ["estimate", "lower", "upper", "p_value"]
        assert [getattr(found, name) for name in names] == approx(in_study[names].tolist(), nan_ok=True), key
