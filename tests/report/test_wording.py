"""That what a report says is true of what was computed. Expected values come from SciPy or from the test's own data."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import rocanalysis
from rocanalysis.report.document import Cautions, Figure, Paragraph, Section, Subhead, Table, walk
from rocanalysis.report.study import study_document
from rocanalysis.report.text import plain


class Said:
    """A study's report as words, with nothing drawn. Call it with the name of a section."""

    def __init__(self, data, **keys):
        keys = {"outcome": "y", "replicates": 200, "estimators": "empirical"} | keys
        self.results = rocanalysis.analyze(data, **keys).results
        self.blocks = list(walk(study_document(self.results).sections))

    def __call__(self, name):
        sections = [block for block in self.blocks if isinstance(block, Section) and block.name == name]
        return " ".join(plain(text) for block in walk(sections) for text in texts_of(block)).replace("\u00a0", " ")


def texts_of(block):
    if isinstance(block, Cautions):
        return block.items
    if isinstance(block, Table):
        cells = [cell for row in block.rows for cell in ([row.text] if isinstance(row, Subhead) else row)]
        return [block.caption, *block.header, *cells, *block.notes]
    return [block.text] if isinstance(block, Paragraph) else [block.caption] if isinstance(block, Figure) else []


@pytest.fixture
def data(frame):
    """`x` and two noisier copies of it, ratings, two yes-or-no tests, subgroups and clusters."""
    noise = np.random.default_rng(5).normal(size=(5, 60))
    return frame.assign(
        a=frame.x + 0.5 * noise[0],
        b=frame.x + 0.5 * noise[1],
        rated=np.clip(np.rint(frame.x + 2 + noise[2]), 1, 5),
        test=(frame.x > 0.5) * 1,
        other=(frame.x + noise[3] > 0.5) * 1,
        sex=["F", "M"] * 30,
        id=np.arange(60) // 2,
    )


def test_only_a_statistic_referred_to_chi_square_is_called_one(data):
    said = Said(data, markers=["x", "a", "b"], estimators="binormal")
    text = said("comparisons")
    ((statistic, df, p),) = re.findall(r"χ² = ([\d.]+) on (\d) df, p = ([\d.]+\d)", text)
    assert stats.chi2.sf(float(statistic), int(df)) == pytest.approx(float(p), abs=0.006)
    found = re.search(r"score T² = ([\d.]+) for 2 contrasts, p = ([\d.]+) \(p from Hotelling's \D+([\d.]+)", text)
    statistic, p, df = map(float, found.groups())
    assert stats.f.sf(statistic * (df - 1) / (2 * df), 2, df - 1) == pytest.approx(p, abs=0.006)
    assert "Binormal T²" in text
    assert "Binormal χ²" not in text
    assert said("methods").count("referred to Hotelling's T² distribution") == 2


def test_ratings_are_compared_by_a_true_chi_square(data):
    said = Said(data, markers=["rated"], groups=["sex"], estimators="ordinal_binormal")
    (row,) = said.results.find_rows(quantity="curve_equality", method="ordinal_binormal")
    assert row.p_value == pytest.approx(stats.chi2.sf(row.statistic, 2))
    assert "Binormal χ²" in said("subgroups")
    assert "Hotelling's" not in said("methods")


def test_independent_subgroups_have_no_correlation_and_a_true_chi_square(data):
    said = Said(data.assign(site=[*"ABC"] * 20), markers=["x"], groups=["site"])
    row = said.results.row("auc_joint", "score", marker="x", group="site")
    assert row.p_value == pytest.approx(stats.chi2.sf(row.statistic, 2))
    assert "jointly by a score statistic, referred to chi-square." in said("methods")
    assert "DeLong's correlation" not in said("methods")


def test_the_methods_name_a_comparison_just_if_it_gave_a_result(data):
    markers = {"x": {"cutoffs": [0.5]}, "a": {"cutoffs": [0.5]}, "b": {}}
    margins = {"margin": [-0.05, 0.1], "sensitivity": 0.2, "alpha": 0.025}
    run = Said(data, markers=markers, estimators="binormal", equivalence=margins)("methods")
    assert "within −0.05 to 0.1 in AUC and ±0.2 in sensitivity" in run
    assert "at 2.5% each, which match a 95% CI" in run
    assert "the exact McNemar test" in run
    not_run = Said(data[24:], markers=markers, estimators="binormal", equivalence=margins)("methods")
    for words in ("score method", "jointly", "Parts of the", "200 permutations", "binormal fits"):
        assert words in run
        assert words not in not_run


def test_no_claim_is_made_about_pairs_that_were_not_tested(data):
    assert "No two markers differ clearly" in Said(data, markers=["x", "a", "b"])("summary")
    assert "No marker differs clearly from x in AUC" in Said(data, markers=["x", "a", "b"], reference="x")("summary")
    with_flat = Said(data.assign(flat=1.5), markers=["x", "a", "b", "flat"])
    assert "None of the 3 pairs tested differs clearly" in with_flat("summary")


def test_a_difference_on_fewer_subjects_says_so(data):
    data = data.assign(a=(-data.x).where(data.index >= 4))
    assert "in the 56 subjects with both results" in Said(data, markers=["x", "a", "b"])("summary")
    pair = Said(data, markers=["x", "a"], equivalence={"margin": 0.05})
    assert "in the 56 subjects with both results" in pair("equivalence")


def test_verdicts_against_margins_are_explained(data):
    text = Said(data.assign(a=-data.x), markers=["x", "a", "b"], equivalence={"margin": [-0.05, 0.1]})("equivalence")
    assert "within −0.05 to 0.1 (first minus second)" in text
    assert "Superior and inferior mean that the whole interval lies beyond a margin" in text


def test_a_margin_that_was_not_tested_gets_its_reason_and_no_table(data):
    text = Said(data, markers=["x"], groups=["sex"], equivalence={"specificity": 0.1})("subgroups")
    assert "could not be tested, because a margin needs a cut-off fixed in advance." in text
    assert "Verdict" not in text


def test_a_marker_singled_out_of_a_screen_is_not_called_one_of_the_best(data):
    noise = {f"m{k}": data.x + np.random.default_rng(k).normal(size=60) for k in range(10)}
    data = data.assign(**noise, worst=-data.x, flat=1.5)
    said = Said(data, markers=[*noise, "worst", "flat"], reference="worst", permutation_test=False)
    assert "Among the 6 of 12 markers analysed in full" in said("summary")
    assert "11 of the 12 markers were tested" in said("methods")
    assert "together with worst, named in advance" in said("methods")


def test_overlapping_thresholds_do_not_rule_one_result_both_out_and_in():
    frame = pd.DataFrame({"y": np.repeat([0, 1], 20), "x": np.arange(40) + 0.5})
    text = Said(frame, markers=["x"], grey_zone={"sensitivity": 0.8, "specificity": 0.8})("summary")
    assert "no grey zone in this sample: the cut-off ≥ 20.5 has both a sensitivity of at least 80%" in text
    assert "rule out" not in text


def test_the_text_gives_the_validated_index_of_the_table(data):
    said = Said(data.assign(x=np.random.default_rng(3).normal(size=60)), markers=["x"])
    (shown,) = re.findall(r"validated (−[\d.]+)", said("summary"))
    assert f"about {shown}, no better than chance," in said("summary")


def test_a_yes_or_no_test_has_no_cutoff_that_anyone_set(data):
    said = Said(data, markers=["test", "other"], groups=["sex"])
    for name in ("summary", "marker", "comparisons", "subgroups", "methods"):
        assert not re.search("pre-specified|overall cut-off|Youden cut-off|≥", said(name))


def test_the_first_interval_is_labelled_and_each_direction_explained(data):
    data = data.assign(apart=data.x + 100 * data.y, a=-data.a)
    said = Said(data, markers={"apart": {}, "a": {"direction": "lower"}}, auc_interval="logit", estimators="binormal")
    assert re.search(r"1\.000 for apart and [\d.]+ \(95% CI ", said("summary"))
    assert "has a higher value" in said("marker")
    assert "has a lower value" in said("marker")
    assert "Q–Q plot of a on its own scale, with its sign reversed" in said("marker")


def test_counted_subjects_are_not_called_rows(data):
    assert "All subjects, by true status. Subjects Positive Negative Total Read 50 70 120" in Said(
        data.assign(n=2), markers=["x"], count="n"
    )("data")


def test_subgroups_speak_only_of_the_cutoffs_that_they_were_given(data):
    judged = Said(data.assign(sex=data.sex.where(data.index > 0)), markers=["x"], groups=["sex"])
    assert "Youden cut-offs were applied unchanged in each. The CIs at a Youden cut-off were widened" in judged(
        "methods"
    )
    assert "‘All’ includes those with no value of sex" in judged("subgroups")
    without = Said(data.assign(x=-data.x - 9 * data.y), markers=["x"], groups=["sex"])
    assert "applied unchanged" not in without("methods")
    assert not re.search("cut-off|‘All’", without("subgroups"))


def test_curves_that_cross_between_subgroups_are_named_as_such():
    status, site = np.tile([0, 1], 600), np.repeat(["A", "B"], 600)
    x = np.random.default_rng(1).normal(status, np.where(status, np.where(site == "A", 4, 0.3), 1))
    said = Said(
        pd.DataFrame({"y": status, "x": x, "site": site}), markers=["x"], groups=["site"], permutation_test=False
    )
    assert "x (site=A against site=B): The curves cross" in said("summary")
    assert "Curves were said to cross where" in said("methods")


def test_the_methods_name_only_the_intervals_and_checks_that_were_made(data):
    plain_rows, clustered = (
        Said(data, markers=["x"], estimators="binormal", confidence=0.9, cluster=column)("methods")
        for column in (None, "id")
    )
    for words in (
        "Shapiro–Francia",
        "Hanley–McNeil",
        "delta method",
        "t quantiles",
        "Limits of binormal points and bands",
    ):
        assert words in plain_rows
        assert words not in clustered
    assert "for comparison: Wald, logit, percentile bootstrap." in clustered
    assert "partial areas" not in plain_rows
    assert "two-sided at the 10% level" in plain_rows


def test_the_methods_of_a_tiny_sample():
    frame = pd.DataFrame({"y": [0, 0, 0, 0, 1, 1, 1], "x": np.arange(7) + 0.5})
    validated = Said(frame, markers=["x"], estimators="binormal")("methods")
    assert "200 replicates" in validated
    assert "Normality was examined by Q–Q plots," in validated
    single = Said(frame[:5], markers=["x"])
    assert not re.search("variance|replicates|tests are", single("methods"))
    assert "intervals allow" not in single("summary")


def test_a_two_sided_rule_that_the_data_suggested_is_declared(frame):
    frame["x"] = np.r_[np.arange(12) - 50.5, np.arange(13) + 50.5, np.arange(35) - 17.5]
    assert "because the data suggested it" in Said(frame, markers=["x"])("methods")
    assert "because the data suggested it" not in Said(frame, markers={"x": {"two_sided": True}})("methods")


def test_an_indeterminate_result_is_ranked_as_the_note_says(data):
    said = Said(
        data.assign(x=data.x.astype(object).where(data.index % 20 > 0, "?")), markers={"x": {"indeterminate": "?"}}
    )
    assert "ranked beyond all the other results" in said("indeterminate")
    filled = data.x.where(data.index % 20 > 0, 99)
    area = stats.mannwhitneyu(filled[:25], filled[25:]).statistic / (25 * 35)
    assert f" {area:.3f} (" in said("indeterminate")
