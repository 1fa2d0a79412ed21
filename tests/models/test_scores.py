"""Fits are checked against R's glm, statsmodels' GEE, closed forms and brute force."""

from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import expit, log_expit
from scipy.stats import chi2, chi2_contingency, mannwhitneyu
from statsmodels.discrete.discrete_model import Logit
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_estimating_equations import GEE

from rocanalysis import InputError
from rocanalysis.api.models import logistic_score
from rocanalysis.stats.models.cross_validation import best_marker, deal_folds
from rocanalysis.stats.sample import Sample

QUICK = {"folds": 3, "repeats": 1}


def test_added_value_matches_r():
    """R: anova(glm(y ~ radius), glm(y ~ radius + log(texture)), test = "LRT") and confint.default."""
    data = pd.read_csv(Path(__file__).parents[2] / "data" / "wdbc.csv")
    score = logistic_score(
        data.diagnosis == "malignant",
        data[["mean_radius", "mean_texture"]],
        base="mean_radius",
        log="mean_texture",
        **QUICK,
    )
    ratio = score.odds_ratios["ln(mean_texture)"]
    plain = score.tests["likelihood_ratio"]
    assert (plain.statistic, plain.df) == pytest.approx((44.7231612, 1), rel=1e-6)
    assert (ratio.estimate, ratio.lower, ratio.upper) == pytest.approx(
        (110.9827922, 24.68661364, 498.9416668), rel=1e-4
    )


def test_in_a_table_bartletts_correction_is_that_of_williams():
    """Williams (1976) divides the G statistic of a two-way table by a closed form in its margins."""
    table = np.array([[9, 4, 6], [3, 8, 5]])
    ill, site = (np.repeat(each.ravel(), table.ravel()) for each in np.indices(table.shape))
    score = logistic_score(ill, {"none": 0 * site, "site": site}, base="none", categorical="site", **QUICK)
    g, _, df, _ = chi2_contingency(table, correction=False, lambda_="log-likelihood")
    n = table.sum()
    q = 1 + np.prod([n * np.sum(1 / table.sum(axis)) - 1 for axis in (0, 1)]) / (6 * n * df)
    assert (score.added_value.statistic, score.added_value.df) == pytest.approx((g / q, df))


def test_the_cross_validated_area_is_the_mean_over_folds(cohort):
    rows = cohort.sort_values(["ill", "noise", "crp"])
    ill, design = rows.ill.to_numpy(), np.column_stack([np.ones(240), rows.noise, rows.crp])
    areas = []
    for fold_of in deal_folds(Sample(ill, np.zeros(240)), 4, 2, seed=5):
        for test in (fold_of == fold for fold in range(4)):
            held_out = design[test] @ Logit(ill[~test], design[~test]).fit(disp=False).params
            positives, negatives = held_out[ill[test]], held_out[~ill[test]]
            areas.append(mannwhitneyu(positives, negatives).statistic / positives.size / negatives.size)
    score = logistic_score(cohort.ill, cohort[["noise", "crp"]], folds=4, repeats=2, seed=5)
    assert score.auc.estimate == pytest.approx(np.mean(areas))


def test_noise_centres_on_one_half_and_the_interval_holds_it():
    rng = np.random.default_rng(0)
    ill, names = np.arange(60) < 25, list("abcde")
    scores = [
        logistic_score(ill, dict(zip(names, rng.normal(size=(5, 60)), strict=True)), markers=names, folds=5, repeats=1)
        for _ in range(100)
    ]
    assert np.mean([score.apparent_auc for score in scores]) > 0.63
    assert np.mean([score.auc.estimate for score in scores]) == pytest.approx(0.5, abs=0.03)
    best = [score.rivals["best single marker"].auc.estimate for score in scores]
    assert np.mean(best) == pytest.approx(0.5, abs=0.03)
    assert np.mean([score.auc.lower < 0.5 < score.auc.upper for score in scores]) >= 0.9


def test_the_best_marker_is_chosen_on_the_training_rows_alone():
    ill = np.tile([False, True], 6)
    first = np.arange(12) < 4
    markers = {"early": Sample(ill, 1.0 * (ill == first)), "late": Sample(ill, 1.0 * (ill != first))}
    chosen = Counter()
    best_marker(markers, chosen)(first)
    assert chosen == {"early": 1}


def test_folds_keep_clusters_whole_and_hold_both_classes():
    rng = np.random.default_rng(1)
    for _ in range(30):
        cluster = rng.integers(0, 25, 60)
        sample = Sample(np.arange(60) < 8, np.zeros(60), cluster=cluster)
        folds = min(sample.units)
        for fold_of in deal_folds(sample, folds, 2, seed=0):
            assert pd.Series(fold_of).groupby(cluster).nunique().max() == 1
            assert set(fold_of[:8]) == set(fold_of[8:]) == set(range(folds))


def test_cluster_robust_errors_match_the_bias_reduced_gee(cohort):
    design = np.column_stack([np.ones(240), cohort.age, cohort.crp])
    gee = GEE(cohort.ill * 1.0, design, cohort.person, family=Binomial()).fit(cov_type="bias_reduced", ctol=1e-10)
    score = logistic_score(cohort.ill, cohort[["age", "crp"]], base="age", cluster=cohort.person, **QUICK)
    assert [each.se for each in score.coefficients.values()] == pytest.approx(list(gee.bse), rel=1e-5)
    assert list(score.tests) == ["cluster_robust_wald"]
    assert score.added_value.statistic == pytest.approx(gee.tvalues.iloc[2] ** 2, rel=1e-5)
    assert score.added_value.p_value == pytest.approx(score.odds_ratios["crp"].p_value)


def test_copies_of_a_subject_add_no_evidence(cohort):
    def fitted(rows):
        return logistic_score(rows.ill, rows[["age", "crp"]], base="age", cluster=rows.index, **QUICK)

    once, fivefold = fitted(cohort), fitted(cohort.loc[cohort.index.repeat(5)])
    assert fivefold.added_value.p_value == pytest.approx(once.added_value.p_value)
    assert (fivefold.auc.lower, fivefold.auc.upper) == pytest.approx((once.auc.lower, once.auc.upper))


def test_a_category_of_one_cluster_has_no_interval(cohort):
    mixed = cohort.groupby("person").ill.nunique().idxmax()
    columns = {"crp": cohort.crp, "rare": cohort.person == mixed}
    score = logistic_score(cohort.ill, columns, base="crp", cluster=cohort.person, **QUICK)
    assert "single subject" in score.odds_ratios["rare"].note
    assert "single subject" in score.added_value.note
    assert score.odds_ratios["crp"].lower > 1


def test_separation_gives_firths_estimate_and_its_profile_limits():
    """In a 2x2 table, Firth's penalty adds one half to each cell."""
    exposed = np.repeat([1, 0, 0], [6, 5, 14])
    ill = np.repeat([1, 1, 0], [6, 5, 14])
    score = logistic_score(ill, {"exposed": exposed}, **QUICK)
    ratio = score.odds_ratios["exposed"]
    assert score.penalized
    assert ratio.estimate == pytest.approx((6.5 * 14.5) / (0.5 * 5.5), rel=1e-4)

    def profile(slope):
        def loss(intercept):
            log_odds, design = intercept + slope * exposed, np.column_stack([np.ones(25), exposed])
            information = (design.T * expit(log_odds) * expit(-log_odds)) @ design
            return -log_expit((2 * ill - 1) * log_odds).sum() - np.linalg.slogdet(information)[1] / 2

        return minimize(loss, [0.0]).fun

    for limit in (ratio.lower, ratio.upper):
        assert 2 * (profile(np.log(limit)) - profile(np.log(ratio.estimate))) == pytest.approx(chi2.ppf(0.95, 1), 1e-3)


def test_a_far_outlier_is_not_taken_for_separation(cohort):
    cohort.loc[cohort.crp[cohort.ill].idxmax(), "crp"] = 1e5
    score = logistic_score(cohort.ill, cohort[["crp"]], **QUICK)
    rest = cohort[cohort.crp < 1e5]
    expected = Logit(rest.ill, np.column_stack([np.ones(239), rest.crp])).fit(disp=False).params
    assert not score.penalized
    assert score.formula.coefficients["crp"] == pytest.approx(expected.iloc[1])


def test_redundant_columns_are_left_out_and_near_copies_named(cohort):
    columns = {"age": cohort.age, "crp": cohort.crp, "months": 12 * cohort.age, "constant": np.full(240, 0.1)}
    score = logistic_score(cohort.ill, columns, base="age", **QUICK)
    plain = logistic_score(cohort.ill, cohort[["age", "crp"]], base="age", **QUICK)
    assert score.redundant == ("months", "constant")
    assert np.isnan(score.odds_ratios["months"].estimate)
    assert (score.added_value.df, score.auc.estimate) == (1, pytest.approx(plain.auc.estimate))
    near = logistic_score(cohort.ill, {"age": cohort.age, "again": cohort.age + cohort.noise / 1000}, **QUICK)
    assert (near.collinear, near.penalized) == (("age", "again"), False)


def test_order_count_and_missing_rows_change_nothing(cohort):
    def fitted(rows, **options):
        score = logistic_score(rows.ill, rows[["crp", "site"]], base="site", markers=["crp"], **QUICK, **options)
        return repr((score.formula, score.auc, score.gains, score.added_value, score.at_cutoff))

    expanded = cohort.loc[cohort.index.repeat(cohort.n)].sample(frac=1, random_state=0)
    incomplete = pd.concat([cohort, cohort[:9].assign(crp=np.nan), cohort[:5].assign(site=None, crp=np.inf)])
    assert fitted(expanded) == fitted(cohort, count=cohort.n) == fitted(incomplete, count=incomplete.n)


def test_scores_with_one_base_judge_it_alike(cohort, analyze):
    scores = {name + "_score": {"base": ["age", "site"], "predictors": name} for name in ("crp", "noise")}
    first, second = analyze(cohort, scores=scores).results.find_rows(quantity="auc", setting="base")
    assert first.estimate == second.estimate


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda crp: crp.astype(str).mask(crp < 3, "<3"), "beyond the measuring range"),
        (lambda crp: crp.mask(crp > 30, np.inf), "infinite"),
        (lambda crp: crp - 5, "no logarithm"),
        (lambda crp: crp.where(crp.index < 4), "fewer than 3"),
    ],
)
def test_a_score_that_cannot_be_fitted_says_why_and_stops_nothing(cohort, analyze, change, reason):
    cohort["crp"] = change(cohort.crp)
    scores = {"bad": {"predictors": ["crp", "age"], "log": "crp"}, "good": ["age"]}
    results = analyze(cohort, scores=scores).results
    assert reason in results.row("auc", "cross_validated", marker="bad").note
    assert results.row("auc", "cross_validated", marker="good").estimate > 0


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"scores": {"crp": ["age"]}}, "name of its own"),
        ({"scores": {"s": {"base": "age", "predictors": "age"}}}, "listed twice"),
        ({"scores": {"s": {"predictors": "age", "log": "aeg"}}}, "Did you mean 'age'"),
        ({"scores": {"s": {"predictors": "site", "log": "site"}}}, "no logarithm"),
        ({"scores": {"s": {"predictors": "age", "cutoff": 1}}}, "Give either"),
        ({"scores": {"s": {"coefficients": {"age": 1}}}}, "intercept"),
        ({"scores": {"s": {"intercept": 0, "coefficients": {"site": 1}}}}, "a weight for each"),
        ({"scores": {"s": ["noise"]}, "categorical": "noise"}, "100"),
        ({"scores": {"s": ["age"]}, "count": "many"}, "at most 2,000,000"),
        ({"covariates": "age", "categorical": "site"}, "neither"),
    ],
)
def test_keys_that_do_not_suit_are_refused(cohort, analyze, keys, message):
    with pytest.raises(InputError, match=message):
        analyze(cohort.assign(many=10_000), **keys)
