import operator

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import rocanalysis as roc
from tests.samples import CKBB, CKBB_ARRAYS, random_marker, row

EVERY_RULE = {
    "cutoff_rules": {
        "weights": {"false_negative": 2},
        "costs": {"false_negative": 8},
        "min_sensitivity": 0.9,
        "min_specificity": 0.9,
    },
    "grey_zone": {"sensitivity": 0.9, "specificity": 0.9},
    "partial_auc": {"fpr": [[0, 0.3]]},
    "prevalence": 0.1,
}


def analysed(truth, score, marker=None, columns=None, **keys):
    frame = pd.DataFrame({"ill": truth, "x": score} | (columns or {}))
    return roc.analyze(frame, outcome="ill", markers={"x": marker}, replicates=200, **keys)


@pytest.mark.parametrize("seed", range(6))
def test_each_printed_cutoff_reproduces_its_own_table(seed):
    truth, score = random_marker(seed, fewest=15)
    direction, sign = [("higher", 1), ("lower", -1)][seed % 2]
    score = sign * score / 3
    result = analysed(truth, score, {"direction": direction, "cutoffs": 0.1}, **EVERY_RULE)
    rules = [rule for rule in result.results.rules if rule.positive_when]
    assert len(rules) >= 7
    for rule in rules:
        symbol, printed = rule.positive_when.split()
        called = {"≥": operator.ge, "≤": operator.le}[symbol](score, float(printed))
        for cell, rows in (("true_positives", truth), ("false_positives", ~truth)):
            assert row(result.estimates, cell, setting=rule.setting).estimate == called[rows].sum()


@pytest.mark.parametrize("seed", range(3))
def test_count_equals_the_expanded_rows_in_any_order(seed):
    truth, score = random_marker(seed, fewest=10)
    rng = np.random.default_rng(seed)
    count = rng.integers(0, 4, len(truth))
    order = rng.permutation(count.sum())
    counted = analysed(truth, np.exp(score), columns={"n": count}, count="n", **EVERY_RULE)
    expanded = analysed(truth.repeat(count)[order], np.exp(score).repeat(count)[order], **EVERY_RULE)
    pd.testing.assert_frame_equal(counted.estimates, expanded.estimates, check_exact=True)


def test_a_study_and_the_small_functions_give_the_same_numbers():
    estimates = analysed(*CKBB_ARRAYS, partial_auc={"fpr": [[0, 0.2]]}).estimates
    area = roc.partial_auc(*CKBB_ARRAYS, fpr=(0, 0.2), replicates=200)
    assert row(estimates, "partial_auc", setting="fpr 0-0.2").lower == area.lower
    validated = roc.cutoff(*CKBB_ARRAYS, replicates=200).measures["youden_validated"]
    assert row(estimates, "youden_validated", setting="youden").estimate == validated.estimate


def test_the_description_agrees_with_r():
    """R quantile, mean and sd."""
    estimates = roc.analyze(CKBB, outcome="outcome", positive="sequelae", markers=["ckbb"]).estimates
    described = estimates.query("method == 'descriptive' and setting == 'positive'").estimate
    assert described.tolist() == approx([16, 155.25, 303, 551.25, 1560, 429.15, 377.246471156458])


def test_a_case_control_study_uses_only_the_stated_prevalence():
    result = analysed(*CKBB_ARRAYS, design="case_control", **EVERY_RULE)
    estimates = result.estimates.dropna(subset="estimate")
    dependent = ["ppv", "npv", "accuracy", "prevalence", "average_precision", "grey_zone_share", "expected_cost"]
    settings = estimates[estimates.quantity.isin(dependent)].setting
    assert len(settings) > 20
    assert settings.str.endswith("prevalence 0.1").all()
    assert "ppv" not in result.results.find_curves(quantity="thresholds")[0].columns


def test_costs_without_any_prevalence_are_refused():
    with pytest.raises(roc.InputError, match="prevalence"):
        analysed(*CKBB_ARRAYS, design="case_control", cutoff_rules={"costs": {"false_negative": 2}})


def test_named_levels_name_their_cutoffs_and_may_be_empty():
    levels = ["none", "unused", "mild", "severe"]
    score = np.repeat(["none", "mild", "severe"] * 2, [20, 8, 2, 3, 7, 20])
    result = analysed(np.repeat([0, 1], 30), score, {"levels": levels, "cutoffs": "Severe"})
    assert {rule.setting: rule.positive_when for rule in result.results.rules}["fixed severe"] == "≥ severe"
    assert set(result.estimates.query("quantity == 'auc'").method) == {"empirical", "ordinal_binormal"}
    with pytest.raises(roc.InputError, match="moderate"):
        analysed(np.repeat([0, 1], 30), score, {"levels": levels, "cutoffs": "moderate"})


def test_a_binary_test_has_one_prespecified_cutoff():
    result = analysed([1, 1, 0, 0], [1, 0, 1, 0], columns={"n": [92, 28, 9, 71]}, count="n")
    assert [rule.prespecified for rule in result.results.rules] == [True]
    assert row(result.estimates, "sensitivity", setting="youden").lower == approx(0.683445529241854)


def test_a_two_sided_marker_gets_its_rule_unasked():
    rng, truth = np.random.default_rng(0), np.repeat([0, 1], 100)
    result = analysed(truth, rng.normal(truth * rng.choice([-4, 4], 200)))
    assert row(result.estimates, "cutoff_low", setting="two_sided").estimate == approx(-2, abs=1)
    assert row(result.estimates, "youden", setting="two_sided").estimate > 0.85


def test_a_two_sided_rule_can_be_fixed_in_advance():
    truth, score = CKBB_ARRAYS
    result = analysed(truth, score, {"two_sided": [16, 300], "direction": "lower"})
    called = (score <= 16) | (score >= 300)
    assert row(result.estimates, "true_positives", setting="two_sided").estimate == called[truth].sum()
    assert result.results.rules[-1].prespecified


def test_a_screen_ranks_every_marker_and_analyses_the_best_five():
    rng, truth = np.random.default_rng(0), np.repeat([0, 1], 60)
    frame = pd.DataFrame({f"m{i}": rng.normal(truth * 2 * (i >= 9)) for i in range(14)} | {"ill": truth})
    result = roc.analyze(frame, outcome="ill", markers=list(frame)[:-1], replicates=100, estimators="empirical")
    assert [name for name, info in result.results.markers.items() if info.in_full] == [f"m{i}" for i in range(9, 14)]
    leading = result.estimates.query("quantity == 'auc' and setting == ''")
    assert (leading.p_adjusted < 0.001).tolist() == [False] * 9 + [True] * 5


def test_stored_curves_are_thinned_but_keep_every_reported_cutoff():
    rng = np.random.default_rng(0)
    truth = rng.random(5000) < 0.3
    result = analysed(truth, rng.normal(truth), estimators="empirical", **EVERY_RULE)
    stored = result.results.find_curves(quantity="thresholds")[0].columns["cutoff"]
    assert 1900 < len(stored) <= 2000
    assert set(result.estimates.query("quantity == 'cutoff'").estimate) <= set(stored)


def test_repeating_each_subjects_row_adds_no_information():
    truth, score = random_marker(0, fewest=25)
    subject = np.arange(len(truth))
    once = analysed(truth, score, {"cutoffs": 0.5}).estimates
    repeated = analysed(truth.repeat(5), score.repeat(5), {"cutoffs": 0.5}, {"id": subject.repeat(5)}, cluster="id")
    both = once.merge(repeated.estimates, on=["quantity", "method", "setting"]).dropna(subset=["lower_x", "lower_y"])
    both = both[np.isfinite(both.upper_x - both.lower_x)]
    assert len(both) > 30
    assert ((both.upper_y - both.lower_y) / (both.upper_x - both.lower_x)).between(0.7, 1.4).all()
