"""Against R (pROC 1.19.1, stats), published tables and brute force."""

from functools import partial

import numpy as np
import pytest
from pytest import approx
from scipy import optimize, special, stats

import rocanalysis as roc
from rocanalysis.stats.summaries import PartialArea
from tests.samples import pair_scores


def test_delong_matches_proc(waves):
    untied = roc.compare_auc(waves.y, waves.a, waves.b, method="delong")
    assert (untied.statistic, untied.p_value) == approx((1.7316119764823, 0.0833426723837))
    assert (untied.lower, untied.upper) == approx((-0.0134791557273, 0.2179062390606))
    assert roc.compare_auc(waves.y, waves.a, waves.c, method="delong").statistic == approx(-0.139262794419)
    assert roc.compare_auc(waves.y, waves.a, group=waves.half, method="delong").statistic == approx(0.369716383311)


def test_joint_test_matches_procs_covariances(waves):
    joint = roc.joint_auc_test(waves.y, waves.a, waves.b, waves.c, method="delong")
    assert (joint.statistic, joint.df, joint.p_value) == approx((3.43738886438, 2, 0.179300083586))


def test_a_repeated_marker_costs_the_joint_test_a_degree_of_freedom(waves):
    joint = roc.joint_auc_test(waves.y, waves.a, waves.b, 2 * waves.a, method="delong")
    assert (joint.statistic, joint.df) == approx((1.7316119764823**2, 1))


def test_classical_margin_tests_follow_from_procs_interval(waves):
    difference, se = (0.2179062390606 - 0.0134791557273) / 2, (0.2179062390606 + 0.0134791557273) / 2 / 1.959963985
    pair = waves.y, waves.a, waves.b
    equivalence = roc.compare_auc(*pair, method="delong", equivalence=(-0.05, 0.2))
    assert equivalence.p_value == approx(special.ndtr((difference - 0.2) / se))
    assert equivalence.upper == approx(difference + 1.644853627 * se)
    noninferiority = roc.compare_auc(*pair, method="delong", noninferiority=0.05)
    assert noninferiority.p_value == approx(special.ndtr(-(difference + 0.05) / se))


def test_parts_of_the_curve_match_proc(waves):
    assert roc.compare_partial_auc(waves.y, waves.a, waves.b, fpr=(0, 0.3)).estimate == approx(0.0755208333333)
    assert roc.compare_roc_point(waves.y, waves.a, waves.b, specificity=0.9).estimate == approx(0.28125)


def test_venkatraman_matches_proc(waves):
    """pROC's p-values come from 3,000 permutations."""
    paired, unpaired = (
        roc.compare_curves(waves.y, waves.a, waves.b),
        roc.compare_curves(waves.y, waves.b, group=waves.half),
    )
    assert (paired.statistic, unpaired.statistic) == approx((370, 0.0525))
    assert paired.p_value == approx(0.063, abs=0.02)
    assert unpaired.p_value == approx(0.583, abs=0.04)


def test_venkatraman_with_ties_compares_the_mean_error_counts_over_tie_breaks(waves):
    rng = np.random.default_rng(0)
    broken = np.mean([np.cumsum(waves.y[np.argsort(waves.c + rng.random(80) / 2)]) for _ in range(4000)], axis=0)
    expected = 2 * np.abs(broken - np.cumsum(waves.y[np.argsort(waves.a)])).sum()
    assert roc.compare_curves(waves.y, waves.a, waves.c).statistic == approx(expected, rel=0.01)


def test_shared_controls_match_brute_force_placements(waves):
    scores = [pair_scores(waves.y[rows], waves.a[rows]) for rows in (~waves.y | ~waves.half, ~waves.y | waves.half)]
    variance = np.var(scores[0].mean(axis=0) - scores[1].mean(axis=0), ddof=1) / 48
    variance += sum(np.var(each.mean(axis=1), ddof=1) / 16 for each in scores)
    result = roc.compare_auc(waves.y, waves.a, group=waves.half, cases_only=True, method="delong")
    assert (result.estimate, result.se) == approx((scores[0].mean() - scores[1].mean(), np.sqrt(variance)))


def two_tests(both, first_only, second_only, neither):
    """These counts among the positives, and two negatives."""
    arrays = [1, 1, 1, 1, 0], [1, 1, 0, 0, 0], [1, 0, 1, 0, 0]
    return {
        "is_positive": arrays[0],
        "test_a": arrays[1],
        "test_b": arrays[2],
        "count": [both, first_only, second_only, neither, 2],
    }


def test_mcnemar_matches_r():
    table = two_tests(20, 12, 3, 5)
    assert roc.compare_binary_tests(**table)["sensitivity"].p_value == approx(0.0201367515503)
    assert roc.compare_binary_tests(**table, exact=True)["sensitivity"].p_value == approx(0.03515625)


@pytest.mark.parametrize("cells", [(20, 12, 3, 5), (9, 4, 0, 2), (30, 0, 0, 1)])
def test_tangos_limits_match_a_numerical_likelihood(cells):
    (_, won, lost, _), n = cells, sum(cells)
    result = roc.compare_binary_tests(**two_tests(*cells))["sensitivity"]
    for limit in (result.lower, result.upper):
        share = optimize.minimize_scalar(
            lambda q, d=limit: -special.xlogy([won, lost, n - won - lost], [q + d, q, 1 - 2 * q - d]).sum(),
            bounds=(max(0, -limit), (1 - limit) / 2),
            options={"xatol": 1e-10},
        ).x
        assert abs(won - lost - n * limit) / np.sqrt(n * (2 * share + limit - limit**2)) == approx(1.959964, rel=1e-5)


@pytest.mark.parametrize(
    ("cells", "limits"),
    [((56, 14, 48, 32), (0.0528, 0.3382)), ((9, 1, 3, 7), (0.17, 0.8406)), ((10, 0, 0, 20), (0.7156, 1))],
)
def test_unpaired_rates_span_the_score_limits_with_and_without_skewness(cells, limits):
    """Without: Newcombe (1998), Stat Med 17:873, Table II. With: Gart and Nam's equation, solved numerically."""
    hits, sizes = np.array(cells[::2]), np.add(cells[::2], cells[1::2])
    observed, worth = hits[0] / sizes[0] - hits[1] / sizes[1], sizes * (1 - 1 / sizes.sum())

    def excess(gap, z):
        def loss(first):
            return -stats.binom.logpmf(hits, sizes, [first, first - gap]).sum()

        bounds = max(gap, 0), min(1 + gap, 1)
        shares = optimize.minimize_scalar(loss, bounds=bounds, options={"xatol": 1e-9}).x - np.array([0, gap])
        variances = shares * (1 - shares) / worth
        skewness = (variances * (1 - 2 * shares) / worth) @ [1, -1] / variances.sum() ** 1.5
        return (observed - gap) / np.sqrt(variances.sum()) - z - skewness * (z * z - 1) / 6

    lower = optimize.brentq(excess, limits[0] - 0.05, limits[0] + 0.05, 1.959964)
    upper = 1 if observed == 1 else optimize.brentq(excess, limits[1] - 0.05, limits[1] + 0.05, -1.959964)
    limits = min(lower, limits[0]), max(upper, limits[1])
    found = roc.compare_binary_tests([1, 1, 1, 1, 0, 0], [1, 0, 1, 0, 0, 0], group=list("aabbab"), count=[*cells, 2, 2])
    assert (found["sensitivity"].lower, found["sensitivity"].upper) == approx(limits, abs=1e-4)


@pytest.mark.parametrize("method", ["binormal", "ordinal_binormal"])
def test_a_binormal_difference_has_the_limits_of_zou_and_donner(waves, method):
    """Independent curves' distances to their own limits add in squares. The test inverts the limits."""
    marker, fit = (waves.a, roc.binormal) if method == "binormal" else (waves.c, roc.ordinal_binormal)
    fits = [fit(waves.y[rows], marker[rows]) for rows in (~waves.half, waves.half)]
    one, other = (getattr(each, "curve", each).limits(PartialArea("fpr", 0, 0.3), 0.95) for each in fits)
    compare = partial(roc.compare_partial_auc, waves.y, marker, group=waves.half, fpr=(0, 0.3), method=method)
    found = compare()
    assert found.estimate - found.lower == approx(np.hypot(one.estimate - one.lower, other.upper - other.estimate))
    assert found.upper - found.estimate == approx(np.hypot(one.upper - one.estimate, other.estimate - other.lower))
    assert compare(noninferiority=-compare(confidence=0.998).lower).p_value == approx(0.001, rel=1e-3)


def test_paired_binormal_variance_matches_the_bivariate_normal_formula():
    """Obuchowski and McClish (1997), for a1 = a2 = 1 and b1 = b2 = 1. At FPR 0.5 the gap is a1 - a2."""
    n, rho, rng = 20_000, 0.7, np.random.default_rng(1)
    truth = np.arange(2 * n) < n
    a, b = rng.multivariate_normal([0, 0], [[1, rho], [rho, 1]], 2 * n).T + truth
    variance = 2 * (2.5 / n - (2 * rho + rho**2 / 2) / n)
    assert roc.compare_curves(truth, a, b, method="binormal", fpr=0.5).se == approx(np.sqrt(variance), rel=0.02)


@pytest.mark.parametrize("method", ["binormal", "ordinal_binormal"])
def test_paired_fits_give_the_error_of_a_brute_force_jackknife(method):
    rng = np.random.default_rng(2)
    truth = np.arange(6000) % 2 == 0
    normal = rng.multivariate_normal([0, 0], [[1, 0.8], [0.8, 1]], 6000).T + truth
    a, b = np.exp(normal) if method == "binormal" else np.digitize(normal, [-0.5, 0.3, 1, 1.8])
    fit = roc.binormal if method == "binormal" else lambda *arrays: roc.ordinal_binormal(*arrays).curve
    gaps = []
    for block in range(60):
        kept = np.arange(6000) // 100 != block
        one, other = fit(truth[kept], a[kept]), fit(truth[kept], b[kept])
        gaps.append(one.a - other.a + special.ndtri(0.1) * (one.b - other.b))
    assert roc.compare_curves(truth, a, b, method=method, fpr=0.1).se == approx(np.sqrt(59 * np.var(gaps)), rel=0.2)


def test_adjustments_match_r():
    p_values = [0.01, 0.04, 0.03, np.nan, 0.5]
    assert roc.adjust_p_values(p_values) == approx([0.04, 0.09, 0.09, np.nan, 0.5], nan_ok=True)
    assert roc.adjust_p_values(p_values, "fdr") == approx([0.04, 0.16 / 3, 0.16 / 3, np.nan, 0.5], nan_ok=True)
