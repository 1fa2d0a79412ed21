"""Small awkward tables. Expected values are exact pair counts, or R pROC's where a standard error is given."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import rocanalysis as roc
from rocanalysis.results import Results
from tests.samples import row

DATA = Path(__file__).parents[1] / "data"


def analysed(name, markers=("score",), **keys):
    return roc.analyze(DATA / f"{name}.csv", outcome="label", positive=1, markers=markers, replicates=200, **keys)


@pytest.mark.parametrize(
    ("name", "keys", "area", "se"),
    [
        ("ties", {}, 13 / 18, 0.15112745009706047),
        ("adjacent-floats", {}, 8 / 9, 0.15713484026367722),
        ("ci-above-one", {}, 0.96, 0.0565685424949238),
        ("overflow-counts", {"count": "count"}, 38 / 49, 0.001179956320117406),
        ("repeated-subjects", {"cluster": "subject"}, 0.8, 0.15491933384829668),
        (
            "ordinal-text",
            {"markers": {"score": {"levels": ["none", "mild", "moderate", "high"]}}},
            11 / 12,
            0.07453559924999299,
        ),
    ],
)
def test_areas(name, keys, area, se):
    auc = row(analysed(name, **keys).estimates, "auc")
    assert (auc.estimate, auc.se) == approx((area, se))
    assert 0 < auc.lower < area < auc.upper <= 1


def test_a_marker_against_its_direction_is_flagged_and_not_flipped():
    result = analysed("auto-direction")
    assert row(result.estimates, "auc").estimate == approx(0.24)
    assert "against_direction" in [caution.kind for caution in result.results.cautions]
    assert "undefined" in row(result.estimates, "cutoff", setting="youden").note


def test_perfect_separation_keeps_its_uncertainty():
    auc = row(analysed("perfect-separation").estimates, "auc")
    assert auc.estimate == auc.upper == 1
    assert 0.4 < auc.lower < 0.9


def test_missing_scores_are_left_out_and_counted():
    auc = row(analysed("missing-scores").estimates, "auc")
    assert (auc.estimate, auc.n_positive, auc.n_negative) == (approx(11 / 12), 3, 4)


def test_a_class_of_one_has_no_intervals():
    estimates = analysed("single-case").estimates
    assert row(estimates, "auc").estimate == 0.75
    assert estimates.lower.isna().all()


def test_a_partial_area_may_lie_under_the_diagonal():
    estimates = analysed("pauc-below-diagonal", partial_auc={"fpr": [[0, 0.5]]}).estimates
    assert row(estimates, "partial_auc", setting="fpr 0-0.5").estimate == approx(0.1)
    assert row(estimates, "partial_auc_standardized", setting="fpr 0-0.5").estimate == approx(7 / 15)


def test_a_cutoff_is_an_observed_value_with_its_gap():
    rule = analysed("threshold-convention").results.rules[0]
    assert (rule.positive_when, rule.same_split) == ("≥ 1.234", "above 1.231 and up to 1.234")


def test_tied_optima_lead_with_the_most_sensitive():
    rule = analysed("tied-optima").results.rules[0]
    assert [rule.positive_when, *rule.tied] == ["≥ 5", "≥ 9", "≥ 13", "≥ 17"]


def awkward_markers():
    rng, truth = np.random.default_rng(0), np.repeat([0, 1], 12)
    plain = rng.normal(truth)
    return truth, {
        "constant": np.full(24, 2.5),
        "constant_negatives": np.where(truth, plain, 0.5),
        "mostly_zero": np.where(plain > 1.2, plain, 0),
        "infinite": np.r_[-np.inf, plain[1:-2], np.inf, np.inf],
        "only_infinite": np.where(plain > 0.5, np.inf, -np.inf),
        "huge": plain * 1e300,
        "tiny": np.exp(plain) * 1e-305,
        "far_apart": np.exp(plain + 60 * truth),
        "narrow": 1e9 + plain * 1e-3,
        "reversed": -plain - 3 * truth,
        "no_positives": np.where(truth, np.nan, plain),
        "binary": (plain > 0.5) * 1.0,
        "outlier": np.r_[plain[:-1], 1e30],
    }


@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize("name", awkward_markers()[1])
def test_awkward_markers_give_a_number_or_a_reason(name, direction):
    truth, markers = awkward_markers()
    result = roc.analyze(
        pd.DataFrame({"ill": truth, "x": markers[name], "other": np.arange(24)}),
        outcome="ill",
        markers={"x": {"direction": direction, "cutoffs": 0.7, "two_sided": True}, "other": None},
        partial_auc={"fpr": [[0, 0.4]], "sensitivity": [[0.6, 1]]},
        cutoff_rules={"costs": {"false_negative": 4}, "min_specificity": 1},
        grey_zone={},
        prevalence=0.1,
        replicates=100,
    )
    estimates = result.estimates
    assert not estimates.duplicated(list(estimates.columns[:6])).any()
    assert estimates[estimates.estimate.isna()].note.str.contains("undefined, because").all()
    limited = estimates[estimates.interval != ""]
    assert limited[~((limited.lower <= limited.estimate) & (limited.estimate <= limited.upper))].empty
    stored = result.results.model_dump_json()
    assert Results.model_validate_json(stored).model_dump_json() == stored


@pytest.mark.parametrize(
    ("no", "yes", "keys"),
    [("0", "1", {}), ("5", "3", {"direction": "lower"}), ("b", "a", {"levels": ["a", "b"], "direction": "lower"})],
)
def test_indeterminate_results_of_a_binary_test_join_one_of_its_two_results(no, yes, keys):
    """By hand: the AUC of a binary test is the mean of its sensitivity and specificity."""
    results = [yes] * 6 + [no] * 2 + ["unclear"] * 2 + [no] * 7 + [yes] * 2 + ["unclear"]
    table = pd.DataFrame({"ill": [1] * 10 + [0] * 10, "test": results})
    found = roc.analyze(table, outcome="ill", markers={"test": keys | {"indeterminate": "unclear"}}, replicates=200)
    areas = found.estimates.query("quantity == 'auc'").set_index("setting").estimate
    assert areas["indeterminate as positive"] == approx((0.8 + 0.7) / 2)
    assert areas["indeterminate as negative"] == approx((0.6 + 0.8) / 2)


@pytest.mark.parametrize(("with_cutoffs", "cautioned"), [(0, True), (11, False)])
def test_a_screen_is_called_selected_only_if_it_left_a_marker_out(with_cutoffs, cautioned):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 11))).add_prefix("m").assign(ill=[0, 1] * 15)
    markers = {f"m{number}": {"cutoffs": [0] * (number < with_cutoffs)} for number in range(11)}
    found = roc.analyze(table, outcome="ill", markers=markers, replicates=100, estimators=["empirical"])
    assert ("selected" in {caution.kind for caution in found.results.cautions}) == cautioned
