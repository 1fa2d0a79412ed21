"""Comparisons, subgroups and the screen in a study: their rows, and what the report says of them."""

import math

import numpy as np
import pandas as pd
import pytest

import rocanalysis as roc
from rocanalysis.report.document import Paragraph, Table, walk
from rocanalysis.report.study import study_document
from rocanalysis.report.text import plain
from tests.samples import pair_scores, row


def analyse(frame, markers=("a", "b"), **keys):
    """The estimates, and all the text of the report."""
    analysis = roc.analyze(frame, outcome="y", markers=markers, replicates=200, **keys)
    assert not analysis.estimates.duplicated(["group", "marker", "versus", "quantity", "method", "setting"]).any()
    blocks = list(walk(study_document(analysis.results).sections))
    texts = [plain(block.text) for block in blocks if isinstance(block, Paragraph)]
    texts += [plain(cell) for block in blocks if isinstance(block, Table) for cell in block.cells]
    return analysis.estimates, " ".join([*texts, *analysis.cautions])


def test_three_markers_get_every_pair_holm_and_the_joint_test(frame):
    """Expected values from pROC, as in test_reference_values.py."""
    estimates, text = analyse(frame, ["a", "b", "c"], partial_auc={"fpr": [[0, 0.3]]})
    pairs = estimates.query("quantity == 'auc_difference' and method == 'delong'")
    assert list(zip(pairs.marker, pairs.versus, strict=True)) == [("a", "b"), ("a", "c"), ("b", "c")]
    assert pairs.p_adjusted.min() == pytest.approx(3 * 0.0833426723837)
    assert row(estimates, "auc_joint", "delong").statistic == pytest.approx(3.43738886438)
    assert row(estimates, "curve_equality", "venkatraman", marker="a", versus="b").statistic == 370
    assert row(estimates, "auc_difference", "binormal", marker="a", versus="c").se > 0
    assert "No two markers differ clearly in AUC after Holm's adjustment, which does not show" in text


def test_each_pair_uses_its_own_complete_rows(frame):
    frame.loc[:9, "c"] = np.nan
    estimates, _ = analyse(frame, ["a", "b", "c"])
    assert row(estimates, "auc_difference", "delong", marker="a", versus="b").p_value == pytest.approx(0.0833426723837)
    for found in (
        row(estimates, "auc_difference", "score", marker="a", versus="c"),
        row(estimates, "auc_joint", "score"),
    ):
        assert found.n_positive + found.n_negative == 70


def test_a_difference_on_fewer_rows_says_so(frame):
    assert "in the 80 subjects" not in analyse(frame)[1]
    frame.loc[:9, "b"] = np.nan
    assert "in the 70 subjects with both results" in analyse(frame)[1]


def test_markers_without_common_rows_stop_nothing(frame):
    frame.loc[:39, "a"] = frame.loc[40:, "b"] = np.nan
    estimates, text = analyse(frame, ["a", "b", "c"], equivalence={"margin": 0.1})
    assert "for both markers" in row(estimates, "auc_difference", "delong", marker="a", versus="b").note
    assert "joint test of all the markers compared is undefined" in text


def test_the_reference_is_subtracted_from_each_other_marker(frame):
    estimates, _ = analyse(frame, ["a", "b", "c"], reference="a")
    pairs = estimates.query("quantity == 'auc_difference' and method == 'delong'")
    assert list(zip(pairs.marker, pairs.versus, strict=True)) == [("b", "a"), ("c", "a")]
    assert pairs.statistic.iloc[0] == pytest.approx(-1.7316119764823)


@pytest.mark.parametrize(
    ("markers", "margin", "claim"),
    [
        ("ab", 0.3, "a and b are equivalent within ±0.3"),
        ("ab", [-0.05, 0.1], "a is non-inferior to b at a margin of 0.05"),
        ("ba", {"lower": -0.05, "upper": 0.3}, "b was shown neither equivalent nor non-inferior to a"),
        ("by", 0.05, "b is worse than y by more than the margin"),
    ],
)
def test_the_verdict_follows_the_margins(frame, markers, margin, claim):
    named = {name: {"label": "y"} if name == "c" else {} for name in markers.replace("y", "c")}
    _, text = analyse(frame.assign(c=frame.y + frame.a / 9), named, equivalence={"margin": margin})
    assert claim in text


@pytest.mark.parametrize("keys", [{}, {"margin": -0.1}, {"margin": [0.1, 0.2]}, {"sensitivity": "5%"}])
def test_bad_margins_are_refused(frame, keys):
    with pytest.raises(roc.InputError, match="margin"):
        analyse(frame, equivalence=keys)


def test_each_measure_has_its_own_margin_and_an_unused_one_is_pointed_out(frame):
    margins = {"partial_auc": 0.05, "sensitivity": 0.2, "specificity": 0.1, "alpha": 0.025}
    estimates, text = analyse(frame, partial_auc={"fpr": [[0, 0.3]]}, equivalence=margins)
    tested = row(estimates, "partial_auc_equivalence", "score", "fpr 0-0.3, margin 0.05", versus="b")
    assert tested.lower == pytest.approx(
        row(estimates, "partial_auc_difference", "score", "fpr 0-0.3", versus="b").lower
    )
    assert "sensitivity_at_specificity_noninferiority" in set(estimates.quantity)
    assert "Nothing was tested against specificity" in text


def test_a_binary_test_meets_a_fixed_cutoff_in_mcnemars_test(frame):
    frame["a"] = (frame.a > 0.4).astype(int)
    estimates, text = analyse(frame, {"a": {}, "b": {"cutoffs": [0.2]}})
    gaps = (frame.a - (frame.b >= 0.2))[~frame.y]
    found = row(estimates, "specificity_difference", "mcnemar", "fixed", versus="b")
    assert found.statistic == pytest.approx(-gaps.sum() / math.sqrt(gaps.abs().sum()))
    assert "McNemar's test" in text


def test_the_permutation_test_of_a_large_sample_runs_on_request(frame):
    large = {"markers": ["a", "c"], "count": "n", "estimators": "empirical"}
    frame["n"] = 126
    assert "permutation_test" in row(analyse(frame, **large)[0], "curve_equality", "venkatraman", versus="c").note
    estimates, text = analyse(frame, **large, permutation_test=True)
    assert row(estimates, "curve_equality", "venkatraman", versus="c").p_value < 0.01
    assert "The curves cross near" in text


def test_subgroups_use_the_overall_cutoff_and_survive_a_missing_class(frame):
    frame.loc[frame.index[~frame.y][:5], "half"] = "none"
    estimates, text = analyse(frame, ["a"], groups=["half"], equivalence={"margin": 0.1})
    cutoff = row(estimates, "cutoff", setting="youden").estimate
    for name, part in frame.groupby("half"):
        found = row(estimates, "specificity", setting="youden", group=f"half={name}")
        assert found.estimate == pytest.approx((part.a[~part.y] < cutoff).mean())
        assert found.lower < found.upper
    late = frame[frame.half == "late"]
    assert row(estimates, "auc", group="half=late").estimate == pytest.approx(
        pair_scores(late.y.values, late.a.values).mean()
    )
    assert "no positive" in row(estimates, "auc", group="half=none").note
    assert "lacks a class" in row(estimates, "auc_difference", "delong", group="half=late", versus="half=none").note
    assert "The subgroup has no AUC" in text


def test_subgroups_of_cases_share_the_controls(frame):
    estimates, text = analyse(frame, ["a"], groups=[{"column": "b", "cuts": [0, 1], "cases_only": True}])
    grouped = estimates[estimates.group != ""]
    assert set(grouped.n_negative) == {48}
    assert row(estimates, "auc_joint", "score", group="b").n_positive == 32
    assert not {"ppv", "prevalence", "specificity_difference"} & set(grouped.quantity)
    assert "b (under 0) − b (0 to under 1)" in text
    assert "set against all the negatives" in text


def test_subjects_that_span_subgroups_are_paired(frame):
    """The second visit all but repeats the first, so the subgroups' areas move together."""
    first = frame.assign(id=frame.index, visit=1)
    visits = pd.concat([first, first.assign(a=frame.a + frame.b / 20, visit=2)])
    estimates, _ = analyse(visits, ["a"], cluster="id", groups=["visit"])
    paired = roc.compare_auc(frame.y, frame.a, frame.a + frame.b / 20, method="delong")
    assert row(estimates, "auc_difference", "delong", group="visit=1", versus="visit=2").se == pytest.approx(paired.se)


def test_a_screen_counts_its_discoveries_in_both_directions():
    rng = np.random.default_rng(0)
    truth = np.arange(120) < 60
    shifts = [2, 2, 2, -2, *[0] * 41]
    frame = pd.DataFrame(
        {f"m{place}": np.tile(rng.normal(size=60), 2) + shift * truth for place, shift in enumerate(shifts)}
    )
    _, text = analyse(frame.assign(y=truth, m44=1.0), list(frame), estimators="empirical", permutation_test=False)
    assert "Of 45 markers screened, 3 did better than chance" in text
    assert "1 marker ran against the declared direction. 1 marker could not be tested." in text
