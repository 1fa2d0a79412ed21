"""Each interval method against an independent calculation, and against its own test."""

import math
from dataclasses import replace
from fractions import Fraction
from itertools import combinations_with_replacement, product
from pathlib import Path

import numpy as np
import pytest
from scipy import optimize, special, stats

from benchmarks.intervals import checks
from benchmarks.intervals.designs import Design
from rocanalysis.stats.accuracy import Table, at_prevalence, expected_cost
from rocanalysis.stats.auc import empirical_auc
from rocanalysis.stats.binormal import WHOLE_AREA, BinormalCurve
from rocanalysis.stats.cutoffs import chosen_cutoff
from rocanalysis.stats.empirical import empirical_summary, pointwise_band
from rocanalysis.stats.estimate import UndefinedError
from rocanalysis.stats.normal_model import NormalModel
from rocanalysis.stats.optimism import rates_and_optimism, validated_measures
from rocanalysis.stats.proportions import likeliest_counts, modified_wilson, mover_ratio
from rocanalysis.stats.resampling import Scheme, resample
from rocanalysis.stats.rules import YOUDEN, min_sensitivity, weighted
from rocanalysis.stats.sample import Sample
from rocanalysis.stats.summaries import Height


def sample_of(negatives, positives):
    return Sample(np.repeat([False, True], [len(negatives), len(positives)]), np.r_[negatives, positives].astype(float))


def resamples_of(sample, replicates=2000, seed=0):
    return resample([sample], replicates, seed)[0]


def awkward_samples():
    rng = np.random.default_rng(0)
    for auc, sizes, scale in product((0.6, 0.97), ((2, 3), (12, 9), (40, 60)), ("continuous", "tied")):
        sample = Design("", "normal", auc, sizes, scale).draw(rng)
        yield sample
        yield replace(sample, score=-sample.score, sign=-1)


@pytest.mark.parametrize(("count", "size", "modified"), [(1, 10, 1), (2, 50, 1), (4, 50, 0), (3, 51, 1), (4, 900, 0)])
def test_modified_wilson_follows_brown_cai_and_dasgupta(count, size, modified):
    """SciPy gives Wilson's limits and the chi-square quantile of their section 4.1.1."""
    lower, upper = stats.binomtest(count, size).proportion_ci(method="wilson")
    lower = stats.chi2.ppf(0.05, 2 * count) / (2 * size) if modified else lower
    low, high = (modified_wilson(each / size, size, 0.95) for each in (count, size - count))
    assert (low.lower, low.upper) == pytest.approx((lower, upper))
    assert (high.lower, high.upper) == pytest.approx((1 - upper, 1 - lower))
    assert low.interval == high.interval == ("modified_wilson" if modified else "wilson")


def proportion_limits(size):
    results = [modified_wilson(count / size, size, 0.95) for count in range(size + 1)]
    return np.array([(each.lower, each.upper) for each in results]).T


def exact_coverage(size, shares):
    lower, upper = proportion_limits(size)[:, :, None]
    chances = stats.binom.pmf(np.arange(size + 1)[:, None], size, shares)
    return (chances * ((lower <= shares) & (shares <= upper))).sum(axis=0)


def test_exact_coverage_of_a_proportion_never_dips_under_the_floor():
    """Coverage is lowest just outside a limit."""
    for size in [*range(1, 121), 400]:
        lower, upper = proportion_limits(size)
        assert exact_coverage(size, np.r_[lower[1:] - 1e-9, upper[:-1] + 1e-9]).min() >= 0.925 - 1e-7, size


@pytest.mark.parametrize("size", [10, 19, 40, 100])
def test_limits_of_a_proportion_stay_close_to_wilsons(size):
    wilson = [stats.binomtest(count, size).proportion_ci(method="wilson").low for count in range(size + 1)]
    moved = wilson - proportion_limits(size)[0]
    assert -1e-12 < moved.min() < moved.max() < 0.025
    assert np.count_nonzero(moved > 1e-12) <= 5
    assert 0.95 < exact_coverage(size, np.linspace(0.0005, 0.9995, 2000)).mean() < 0.97


@pytest.mark.parametrize(("share", "size"), [(0, 8), (0.1, 5), (0.1, 19), (0.05, 100), (0.5, 31), (0.99, 60)])
def test_likeliest_counts_is_the_shortest_range(share, size):
    chances = stats.binom.pmf(np.arange(size + 1), size, share)
    ranges = [(a, b) for a, b in combinations_with_replacement(range(size + 1), 2) if chances[a : b + 1].sum() >= 0.95]
    fewest, most = likeliest_counts(share, size, 0.95)
    assert (fewest, most) in ranges
    assert most - fewest == min(b - a for a, b in ranges)


def test_a_required_sensitivity_gets_order_statistics_for_limits():
    """Of 100 positives, 5 to 16 lie under their 10th percentile with probability 0.956."""
    sample = sample_of(np.arange(100) - 80.5, np.arange(1, 101))
    result = chosen_cutoff(resamples_of(sample, 100), min_sensitivity(0.9), 0.95).cutoff
    assert (result.lower, result.estimate, result.upper) == (5, 11, 17)


def test_optimism_and_out_of_bag_rates_match_a_plain_loop():
    sample = Design("", "normal", 0.76, (16, 8)).draw(np.random.default_rng(0))
    resamples, gaps, left_out = resamples_of(sample, 100), [], []
    for drawn in resamples.apply(lambda counts: counts, Scheme.STRATIFIED):

        def rates(counts, k):
            return counts[:, k:].sum(axis=1) / counts.sum(axis=1)

        best = max(np.flatnonzero(drawn[1]), key=lambda k, drawn=drawn: np.diff(rates(drawn, k))[0])
        gaps.append(rates(drawn, best) - rates(sample.tally.counts, best))
        with np.errstate(invalid="ignore"):
            left_out.append(rates(sample.tally.counts * (drawn == 0), best))
    found_left_out, optimism, _ = rates_and_optimism(resamples, YOUDEN)
    assert optimism == pytest.approx(np.mean(gaps, axis=0))
    np.testing.assert_allclose(found_left_out, left_out)


def test_the_share_of_resamples_without_a_cutoff_matches_its_exact_chance():
    """With misses weighted 30:1, a cut-off is reported just when the lowest positive is not drawn."""
    sample = sample_of(np.arange(1, 21), np.r_[0, np.arange(30, 39)])
    unreported = rates_and_optimism(resamples_of(sample), weighted(Fraction(30), Fraction(1)))[2]
    assert unreported == pytest.approx(1 - 0.9**10, abs=0.03)


def test_a_required_sensitivity_is_answered_even_where_the_marker_is_poor():
    """By hand: 9 of 10 positives are at 3 or more, and 1 of 20 negatives is lower."""
    sample = sample_of(np.r_[2, np.arange(19) + 3.5], np.r_[1, np.arange(9) * 5 + 3])
    result = chosen_cutoff(resamples_of(sample, 100), min_sensitivity(0.9), 0.95)
    assert (result.cutoff.estimate, result.measures["specificity"].estimate) == (3, 0.05)
    assert "no better than chance" in result.cutoff.note


def test_cost_and_accuracy_at_a_chosen_cutoff_agree_with_youdens_index():
    """At a prevalence of a half, accuracy is (1 + J) / 2, and the cost of unit errors is the rest."""
    sample = Design("", "normal", 0.76, (30, 20)).draw(np.random.default_rng(0))
    found = chosen_cutoff(resamples_of(sample, 200), YOUDEN, 0.95).measures
    accuracy, cost = at_prevalence(found, 0.5)["accuracy"], expected_cost(found, 1, 1, 0.5)
    limits = (1 + np.array([found["youden"].lower, found["youden"].upper])) / 2
    assert [accuracy.lower, accuracy.upper] == pytest.approx(limits)
    assert [1 - cost.upper, 1 - cost.lower] == pytest.approx(limits)


def test_ten_positives_claim_no_more_than_at_a_known_cutoff():
    """SciPy's exact one-sided limit for 10 of 10."""
    resamples = resamples_of(sample_of(np.arange(200), np.arange(10) + 200))
    exact = stats.binomtest(10, 10, alternative="greater").proportion_ci().low
    assert pointwise_band(resamples, np.array([0.8, 1]), 0.95).lower == pytest.approx([exact, 1])
    height = empirical_summary(resamples, Height("specificity", 0.2), 0.95)
    assert (height.lower, height.p_value) == pytest.approx((exact, 0.8**10))


def test_ten_negatives_cannot_bound_the_sensitivity_from_above_at_20_percent_specificity():
    """All ten lie over their 20th percentile in 11% of studies."""
    resamples = resamples_of(sample_of(np.arange(10) + 100.5, np.arange(200)))
    assert pointwise_band(resamples, np.array([0.8]), 0.95).upper == 1
    height = empirical_summary(resamples, Height("specificity", 0.2), 0.95)
    assert (height.upper, height.p_value) == pytest.approx((1, 0.8**10))


@pytest.mark.parametrize(("count", "other", "correlation"), [(0.01, 0, 0.5), (3, 0, 0.9), (3, 8, 0.4), (0.01, 1, -0.5)])
def test_a_ratios_limit_solves_its_equation_even_for_a_sliver_of_a_subject(count, other, correlation):
    """A corrected table holds fractions of a subject. The root is SciPy's."""
    top, bottom = (modified_wilson(each / 20, 20, 0.95) for each in (count, other))
    down, up = top.estimate - top.lower, bottom.upper - bottom.estimate

    def lower_limit_of_difference(ratio):
        margin = math.sqrt(down**2 + (ratio * up) ** 2 - 2 * correlation * down * ratio * up)
        return top.estimate - ratio * bottom.estimate - margin

    expected = optimize.brentq(lower_limit_of_difference, 1e-9 if correlation > 0 else 0, 10)
    assert mover_ratio(top, bottom, correlation).lower == pytest.approx(expected, abs=1e-9)


def test_a_table_without_negatives_can_be_validated():
    found = validated_measures(Table(np.array([8.0, 2, 0, 0])), np.array([[0.3, 0.5]]), 0.95, "")
    assert found["sensitivity"].lower == pytest.approx(stats.binomtest(5, 10).proportion_ci(method="wilson").low)


@pytest.mark.parametrize("seed", range(3))
def test_ckbb_has_a_useful_lower_limit_at_90_percent_specificity(seed):
    status, value = np.loadtxt(Path(__file__).parents[2] / "data/ckbb.csv", str, delimiter=",", skiprows=1).T
    sample = Sample(status == "sequelae", value.astype(float))
    assert 0.2 < empirical_summary(resamples_of(sample, seed=seed), Height("specificity", 0.9), 0.95).lower < 0.35


def test_ten_negatives_cannot_bound_the_sensitivity_at_90_percent_specificity():
    """All ten lie under their 90th percentile in 35% of studies, and nothing is known of the curve before them."""
    separated = resamples_of(sample_of(np.arange(10), np.arange(50) + 10))
    assert empirical_summary(separated, Height("specificity", 0.9), 0.95).lower < 0.05


@pytest.mark.parametrize("confidence", [0.5, 0.95, 0.995])
def test_intervals_hold_their_estimate_and_agree_with_their_test(confidence):
    tested = 0
    for sample in awkward_samples():
        resamples = resamples_of(sample, 500)
        results = [(empirical_auc(sample, "score", confidence), 0.5)]
        results += [(empirical_summary(resamples, s, confidence), s.chance) for s in checks.HEIGHTS + checks.AREAS[:1]]
        for attempt in (_chosen_results, _model_results):
            try:
                results += attempt(resamples, confidence)
            except UndefinedError:
                continue
        for result, null in results:
            if result.interval:
                assert result.lower <= result.estimate <= result.upper
                if not math.isnan(null):
                    assert (result.p_value < 1 - confidence) == (not result.lower <= null <= result.upper)
                    tested += 1
    assert tested > 100


def _chosen_results(resamples, confidence):
    result = chosen_cutoff(resamples, checks.RULES["closest to the corner"], confidence)
    return [(each, math.nan) for each in (result.cutoff, *result.measures.values())]


def _model_results(resamples, confidence):
    model = NormalModel.fitted(resamples.sample, "none")
    summaries = (WHOLE_AREA, checks.AREAS[2], checks.HEIGHTS[0])
    results = [(model.curve.summary(each, confidence), each.chance) for each in summaries]
    return results + [(each, math.nan) for each in model.optimum(YOUDEN, min(confidence, 0.95)).values()]


def test_the_ellipse_tends_to_the_delta_method():
    curve = BinormalCurve(1.2, 0.7, np.array([[4, 1], [1, 2]]) * 1e-6, df=1e9)
    for summary in checks.AREAS + checks.HEIGHTS:
        result = curve.summary(summary, 0.95)
        margins = result.estimate - result.lower, result.upper - result.estimate
        assert margins == pytest.approx([1.96 * result.se] * 2, rel=0.01)
    for simultaneous in (False, True):
        ours, classical = (
            each.band(checks.BAND_FPR, 0.95, simultaneous=simultaneous) for each in (curve, replace(curve, df=math.inf))
        )
        assert ours.upper - ours.lower == pytest.approx(classical.upper - classical.lower, rel=0.005)


def test_the_ellipse_test_is_the_level_at_which_a_limit_meets_chance():
    curve, summary = BinormalCurve(0.9, 0.8, np.array([[0.09, 0.01], [0.01, 0.04]]), df=19), checks.AREAS[0]
    level = 1 - curve.summary(summary, 0.95).p_value
    assert curve.limits(summary, level).lower == pytest.approx(summary.chance)


def test_pivotal_limits_match_a_plain_simulation():
    """With the closed form of Youden's cut-off for two normal classes, and 200,000 random pivots."""
    rng = np.random.default_rng(0)
    groups = rng.normal(0, 1, 40), rng.normal(2, 1.5, 30)
    sds = [np.sqrt((len(x) - 1) * x.var(ddof=1) / rng.chisquare(len(x) - 1, 200_000)) for x in groups]
    means = [rng.normal(x.mean(), sd / math.sqrt(len(x))) for x, sd in zip(groups, sds, strict=True)]
    a, b = (means[1] - means[0]) / sds[1], sds[0] / sds[1]
    deviate = (a * a - 2 * np.log(b)) / (a * b + np.sqrt(a * a + 2 * (b * b - 1) * np.log(b)))
    found = NormalModel.fitted(sample_of(*groups), "none").optimum(YOUDEN, 0.95)
    for name, draws in (("cutoff", means[0] + sds[0] * deviate), ("sensitivity", special.ndtr(a - b * deviate))):
        limits = np.quantile(draws, [0.025, 0.975])
        assert (found[name].lower, found[name].upper) == pytest.approx(limits, abs=0.1 * np.ptp(limits))


def test_measures_derived_from_rates_without_limits_say_why():
    found = chosen_cutoff(resamples_of(sample_of([1, 2, 3], [4])), YOUDEN, 0.95).measures
    for result in (at_prevalence(found, 0.1)["accuracy"], expected_cost(found, 5, 1, 0.1)):
        assert (result.interval, result.note) == ("", "interval undefined, because there is only one positive subject")


def test_far_separated_classes_get_no_interval_of_one_point():
    found = NormalModel.fitted(sample_of(np.arange(20), np.arange(20) + 1000), "none").optimum(YOUDEN, 0.95)
    assert math.isnan(found["youden"].lower)
    assert "end of its range" in found["youden"].note
