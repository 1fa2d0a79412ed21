"""With `cluster`, copies of a subject's rows are no new evidence. The expected values are those without copies."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import rocanalysis

KEYS = {
    "outcome": "ill",
    "cluster": "person",
    "markers": {
        "crp": {"cutoffs": [12]},
        "grade": {"cutoffs": [3]},
        "risk": {"probability": True},
        "sodium": {"two_sided": True},
    },
    "groups": ["site", {"column": "age", "cuts": [60], "cases_only": True}],
    "partial_auc": {"fpr": [[0, 0.3]]},
    "at_sensitivity": 0.8,
    "replicates": 100,
    "prevalence": 0.1,
    "cutoff_rules": {"costs": {"false_negative": 5}, "min_sensitivity": 0.9, "min_specificity": 0.9},
    "grey_zone": {"sensitivity": 0.9, "specificity": 0.9},
    "equivalence": {"margin": 0.1, "partial_auc": 0.05, "sensitivity": 0.15, "specificity": 0.15},
    "covariates": ["age", "site"],
    "scores": {
        "added": {"base": ["age", "site"], "predictors": ["crp"], "log": ["crp"]},
        "separated": {"base": ["age"], "predictors": ["sign"]},
    },
    "cross_validation": {"folds": 3, "repeats": 1},
    "validation": {"column": "part", "value": "new"},
}
COUNTS_OF_ROWS = "quantity.str.contains('true_|false_') or method == 'descriptive'"
FROM_MOMENTS = "method in ('binormal', 'kernel', 'shapiro_francia')"
"""Their standard deviations and quartiles interpolate among rows, which moves them by the order of 1 / rows."""
OF_RATES = (
    "setting.str.contains('youden|fixed|topleft|cost|min_|rule_|two_sided|grey') and method != 'piecewise_linear'"
)
"""A rate's design effect is at least 1, a floor that copies lift it off."""
BESIDE_A_TIE = "quantity == 'cutoff' and method == 'empirical' and setting.str.contains('min_specificity|rule_in')"


@pytest.fixture(scope="module")
def once_and_copied():
    rng = np.random.default_rng(0)
    person = np.repeat(np.arange(100), rng.integers(1, 4, 100))
    rows = len(person)
    ill = np.where(rng.random(rows) < 0.85, (rng.random(100) < 0.45)[person], rng.random(rows) < 0.45)
    noise = 0.8 * rng.normal(size=(4, 100))[:, person] + 0.6 * rng.normal(size=(4, rows))
    frame = pd.DataFrame(
        {
            "person": person,
            "ill": ill,
            "crp": np.exp(2 + noise[0] + 1.2 * ill).round(2),
            "grade": np.digitize(noise[1] + ill, [-0.5, 0.2, 0.9, 1.6]) + 1,
            "risk": expit(noise[2] + ill - 0.5).round(3),
            "sodium": (140 + noise[3] * (2 + 5 * ill)).round(1),
            "age": rng.integers(40, 80, 100)[person],
            "site": rng.choice([*"abc"], rows),
            "sign": 1 * (ill & (rng.random(rows) < 0.3)),
            "part": np.where(person < 75, "old", "new"),
        }
    )
    return [rocanalysis.analyze(each, **KEYS) for each in (frame, frame.loc[frame.index.repeat(6)])]


def tables(analyses, query):
    identity = ["group", "marker", "versus", "quantity", "method", "setting"]
    return [
        each.estimates.set_index(identity).drop(columns=["n_positive", "n_negative"]).query(query) for each in analyses
    ]


def test_copies_change_no_estimate_limit_test_or_note(once_and_copied):
    exceptions = " or ".join(f"({each})" for each in (COUNTS_OF_ROWS, FROM_MOMENTS, BESIDE_A_TIE))
    once, copied = tables(once_and_copied, f"not ({exceptions} or method == 'venkatraman')")
    assert {"firth", "janes_pepe", "piecewise_linear", "probability", "mcnemar"} < set(once.reset_index().method)
    # A rate that leaves the floor has a slightly different size, at which Wilson's limits may need no widening.
    unmodified = (each.assign(interval=each.interval.str.removeprefix("modified_")) for each in (once, copied))
    pd.testing.assert_frame_equal(*unmodified, rtol=0.05, atol=0.01)
    pd.testing.assert_frame_equal(*(each.query(f"not ({OF_RATES})") for each in (once, copied)), atol=1e-5)


def test_copies_hardly_move_what_depends_on_the_spacing_of_rows(once_and_copied):
    once, copied = tables(once_and_copied, FROM_MOMENTS)
    pd.testing.assert_frame_equal(once, copied, rtol=0.03, atol=0.03)
    once, copied = tables(once_and_copied, "method == 'kernel' and quantity == 'auc'")
    assert list(copied.estimate) == pytest.approx(list(once.estimate), abs=0.004)
    once, copied = tables(once_and_copied, "method == 'venkatraman'")
    assert list(copied.p_value) == pytest.approx(list(once.p_value), abs=0.03, nan_ok=True)
    once, copied = tables(once_and_copied, BESIDE_A_TIE)
    assert once.estimate.equals(copied.estimate)
    assert not ((copied.lower > once.lower) | (copied.upper < once.upper)).any()


def test_copies_change_no_caution_and_no_calibration_curve(once_and_copied):
    once, copied = (each.results for each in once_and_copied)
    assert [(each.kind, each.marker) for each in once.cautions] == [
        (each.kind, each.marker) for each in copied.cautions
    ]
    for one, other in zip(*(each.find_curves(quantity="calibration") for each in (once, copied)), strict=True):
        assert other.columns["observed"] == pytest.approx(one.columns["observed"], abs=1e-5)
