"""Keys and arguments either do what they say or are refused. Expected values are counted by hand."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import rocanalysis as roc
from tests.samples import pair_scores, row

TRUTH = np.repeat([False, True], 20)
SCORE, OTHER = np.random.default_rng(0).normal(TRUTH, size=(2, 40))
GRADE = np.repeat([0, 1, 2, 3] * 2, [12, 6, 1, 1, 1, 2, 8, 9])


def analysed(markers="x", columns=None, **keys):
    frame = pd.DataFrame({"ill": TRUTH, "x": SCORE, "z": OTHER, "grade": GRADE} | (columns or {}))
    return roc.analyze(frame, outcome="ill", markers=markers, replicates=100, **keys)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"markers": {"x": {"transform": False}}}, "Give auto, none"),
        ({"markers": {"x": {"cutoffs": "nan"}}}, "not a number"),
        ({"markers": {"x": {"cutoffs": True}}}, "not a number"),
        ({"covariate_model": "strata"}, "needs `covariates`"),
        ({"scores": {"s": ["x", "ill"]}}, "is the outcome"),
        ({"scores": {"s": {"intercept": 0, "coefficients": {"grade": {0: 0, 1: 1}}, "log": "grade"}}}, "logarithm"),
    ],
)
def test_keys_that_would_mislead_are_refused(keys, message):
    with pytest.raises(roc.InputError, match=message):
        analysed(**keys)


@pytest.mark.parametrize(
    "call",
    [
        lambda: roc.auc(TRUTH, SCORE, cluster=["a", "b", np.nan, "c"] * 10),
        lambda: roc.auc(TRUTH, np.arange(40).astype("M8[D]")),
        lambda: roc.auc([[1], [0, 1]], SCORE),
        lambda: roc.auc(TRUTH, SCORE, np.array(["higher", "lower"])),
        lambda: roc.compare_auc(TRUTH, SCORE, group=["a", np.nan] * 20),
        lambda: roc.partial_auc(TRUTH, SCORE, fpr="01"),
        lambda: roc.partial_auc(TRUTH, SCORE, fpr=(0, 0.2), standardized="no"),
        lambda: roc.binormal(TRUTH, np.exp(SCORE), transform=False),
        lambda: roc.two_by_two(0.9, 0.1, 0.2, 0.8),
        lambda: roc.grey_zone(TRUTH, SCORE, sensitivity=None),
        lambda: roc.logistic_score(TRUTH, {"x": SCORE}, base=None),
        lambda: roc.validate_score(TRUTH, SCORE, {"intercept": 0, "coefficients": {"x": 1}}),
        lambda: roc.validate_score(TRUTH, {"x": SCORE}, "x + 1"),
    ],
)
def test_bad_arguments_are_refused(call):
    with pytest.raises(roc.InputError):
        call()


def test_short_forms_of_keys_mean_the_long_ones():
    short = analysed(grey_zone=True, partial_auc={"fpr": [0, 0.5]}).estimates
    assert short.equals(analysed(grey_zone={}, partial_auc={"fpr": [[0, 0.5]]}).estimates)


def test_a_cutoff_that_is_a_levels_place_says_so():
    found = row(
        analysed({"grade": {"levels": [3, 2, 1, 0], "direction": "lower"}}).estimates, "cutoff", setting="youden"
    )
    assert (found.estimate, "place among the levels" in found.note) == (2, True)


def test_a_result_beyond_the_range_does_not_pass_for_a_measurement():
    estimates = analysed({"x": {"range": [0, None]}}).estimates
    assert row(estimates, "minimum", "descriptive", "negative").note == "known only to lie below 0"


def test_keys_for_measurements_are_not_dropped_in_silence():
    assert "ordinal: false" in " ".join(analysed({"grade": {"transform": "none"}}).cautions)
    assert "ordinal: false" in " ".join(analysed("grade", estimators="binormal").cautions)
    assert "ordinal: false" not in " ".join(analysed("grade").cautions)


def test_a_screen_keeps_the_markers_that_have_keys_of_their_own():
    columns = {f"m{i}": SCORE + i for i in range(10)} | {"risk": np.tile([0.2, 0.6], 20)}
    markers = dict.fromkeys(columns) | {"risk": {"probability": True}}
    estimates = analysed(markers, columns, estimators="empirical", permutation_test=False).estimates
    assert row(estimates, "brier", "probability").estimate == approx((0.04 + 0.36 + 0.64 + 0.16) / 4)


def test_nothing_is_compared_in_place_of_a_reference_that_lacks_a_class():
    result = analysed(["x", "z", "old"], {"old": np.where(TRUTH, np.nan, SCORE)}, reference="old")
    assert (result.estimates.versus == "").all()


def test_validation_on_one_class_gives_no_predictive_values():
    new = np.arange(40) % 2 == 1
    columns = {"new": new, "x": np.where(new & ~TRUTH, np.nan, SCORE)}
    result = analysed({"x": {"cutoffs": 1}, "z": None}, columns, validation={"column": "new", "value": True})
    found = result.estimates.query("group == 'validation' and marker == 'x' and setting == 'fixed 1'")
    assert found.set_index("quantity").estimate["sensitivity"] == (SCORE[new & TRUTH] >= 1).mean()
    assert not {"ppv", "prevalence"} & set(found.quantity)


def test_without_a_rule_in_threshold_even_infinite_results_stay_undecided():
    truth, score = [0, 0, 0, 0, 1, 1, 1, 1], [1, 2, 3, np.inf, 4, 5, 6, 7]
    found = roc.grey_zone(truth, score, prevalence=0.2)
    assert found["rule_out"].estimate == 4
    assert "undefined" in found["rule_in"].note
    assert found["grey_zone_share"].estimate == approx(0.2 + 0.8 / 4)


def test_the_unbiased_estimator_is_withheld_for_repeated_visits():
    estimates = analysed(columns={"subject": np.arange(40) // 2}, cluster="subject").estimates
    assert "independent rows" in row(estimates, "auc", "unbiased").note


def test_a_float32_value_meets_the_cutoff_that_it_prints_as():
    found = roc.cutoff([0, 1, 1], np.float32([0.3, 0.7, 0.9]), at=0.7)
    assert (found.cutoff.estimate, found.measures["true_positives"].estimate) == (0.7, 2)


def test_a_published_score_adds_up_as_on_paper():
    items = np.random.default_rng(0).integers(0, 2, (3, 40))
    tenths = np.array([7, 1, 8]) @ items
    formula = {"intercept": 0, "coefficients": {"a": 0.7, "b": 0.1, "c": 0.8}, "cutoff": 0.8}
    found = roc.validate_score(TRUTH, dict(zip("abc", items, strict=True)), formula, design="case_control")
    assert found["true_positives"].estimate == (tenths[TRUTH] >= 8).sum()
    assert found["auc"].estimate == approx(pair_scores(TRUTH, tenths).mean())
    assert not {"ppv", "brier"} & set(found)


def test_ratings_are_adjusted_alike_in_a_study_and_alone():
    in_study = row(analysed("grade", covariates="z").estimates, "adjusted_auc", "janes_pepe")
    assert roc.adjusted_roc(TRUTH, GRADE, {"z": OTHER}).auc.estimate == in_study.estimate


def test_margins_are_not_tested_where_one_sided_tests_err_too_often():
    result = analysed(
        {"x": {"cutoffs": 0.5}}, {"arm": np.arange(40) % 4 > 0}, groups="arm", equivalence={"sensitivity": 0.2}
    )
    tests = result.estimates.query("quantity.str.endswith('_noninferiority')").set_index("setting")
    assert tests.p_value.notna().to_dict() == {
        "specificity 0.9, margin 0.2": False,
        "youden, margin 0.2": False,
        "fixed 0.5, margin 0.2": True,
    }
