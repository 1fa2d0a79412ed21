import numpy as np
import pytest
from pytest import approx
from scipy import integrate, optimize, stats

import rocanalysis as roc
from rocanalysis.stats.estimators import ESTIMATORS
from rocanalysis.stats.normal_model import NormalModel
from rocanalysis.stats.normality import check_normality
from rocanalysis.stats.sample import Sample
from rocanalysis.stats.scale import Observed
from rocanalysis.stats.summaries import PartialArea
from tests.samples import CKBB_ARRAYS, RATING_COUNTS, RATINGS, random_marker

SMOOTH = ("piecewise_linear", "kernel", "binormal", "unbiased")


@pytest.mark.parametrize(
    ("estimator", "youden", "cutoff", "slack"),
    [
        ("piecewise_linear", 0.53, 286, 3),
        ("kernel", 0.486, 304.3, 0.15),
        ("binormal", 0.514, 201.3, 0.1),
        ("unbiased", 0.513, 207.2, 3),
    ],
)
def test_thesis_table_4(estimator, youden, cutoff, slack):
    """The thesis names the value below the knot for one, and the last one's optimum is flat."""
    best = roc.roc_curve(*CKBB_ARRAYS, estimator, transform=0.2759).youden
    assert best["youden"].estimate == approx(youden, abs=1e-3)
    assert best["cutoff"].estimate == approx(cutoff, abs=slack)


def written_out(estimator, values, x):
    """The thesis's definitions, directly."""
    values, n, sd = np.sort(values), len(values), np.std(values, ddof=1)
    if estimator == "piecewise_linear":
        padded = np.r_[2 * values[0] - values[1], values, 2 * values[-1] - values[-2]]
        return np.interp(x, (padded[1:] + padded[:-1]) / 2, np.arange(n + 1) / n)
    if estimator == "kernel":
        iqr = np.subtract(*np.quantile(values, [0.75, 0.25], method="hazen"))
        v = (x[:, None] - values) / (0.9 * (min(sd, iqr / 1.34) or sd) * n**-0.2)
        return stats.beta(3, 3, -1, 2).cdf(v).mean(axis=1)
    if estimator == "binormal":
        return stats.norm(values.mean(), sd).cdf(x)
    reach = sd * (n - 1) / np.sqrt(n)
    return stats.beta(n / 2 - 1, n / 2 - 1, values.mean() - reach, 2 * reach).cdf(x)


@pytest.mark.parametrize("estimator", SMOOTH)
@pytest.mark.parametrize("seed", range(3))
def test_area_and_optimum_equal_a_fine_grid_over_the_definition(estimator, seed):
    truth, score = random_marker(seed, fewest=12, most=20)
    x = np.linspace(-15, 15, 30_001) + 1e-5
    negative, positive = (written_out(estimator, score[rows], x) for rows in (~truth, truth))
    curve = roc.roc_curve(truth, score, estimator, transform="none")
    assert curve.auc == approx(np.trapezoid(negative, positive), abs=3e-4)
    assert curve.youden["youden"].estimate == approx((negative - positive).max(), abs=5e-4)


@pytest.mark.parametrize("estimator", SMOOTH)
@pytest.mark.parametrize("factor", [1e-200, 1e200])
def test_units_and_direction_only_move_the_cutoff(estimator, factor):
    truth, score = CKBB_ARRAYS
    plain = roc.roc_curve(truth, score, estimator, transform="none")
    moved = roc.roc_curve(truth, -factor * score, estimator, direction="lower")
    assert moved.auc == approx(plain.auc)
    assert moved.youden["cutoff"].estimate / -factor == approx(plain.youden["cutoff"].estimate)


def test_box_cox_applies_to_the_marker_whatever_its_direction():
    truth, score = CKBB_ARRAYS
    plain, turned = roc.roc_curve(truth, score, "binormal"), roc.roc_curve(~truth, score, "binormal", direction="lower")
    assert turned.auc == approx(plain.auc)
    assert turned.youden["cutoff"].estimate == approx(plain.youden["cutoff"].estimate)


def test_a_zero_iqr_still_has_a_kernel_curve():
    values = np.array([0.0] * 9 + [1, 4])
    x = np.linspace(-2, 6, 9)
    fitted = ESTIMATORS["kernel"](Observed.of_draws(values[None]))
    assert fitted.cdf(x[None])[0] == approx(written_out("kernel", values, x))


def test_the_unbiased_estimator_is_unbiased():
    draws = np.random.default_rng(0).normal(size=(40_000, 4))
    fitted = ESTIMATORS["unbiased"](Observed.of_draws(draws))
    assert fitted.cdf(np.full((len(draws), 1), 0.8)).mean() == approx(stats.norm.cdf(0.8), abs=3e-3)


def test_lambda_maximises_scipys_joint_likelihood():
    truth, score = CKBB_ARRAYS
    best = optimize.minimize_scalar(lambda p: -stats.boxcox_llf(p, score[truth]) - stats.boxcox_llf(p, score[~truth]))
    assert NormalModel.fitted(Sample(truth, score), "auto").power.estimate == approx(best.x, abs=1e-5)


def test_binormal_covariance_is_the_textbook_one_when_lambda_is_known():
    """Zhou, Obuchowski and McClish (2002), as thesis 5.1 with its class sizes the right way round."""
    curve, (n0, n1) = roc.binormal(*CKBB_ARRAYS, transform="log"), (19, 40)
    a, b = curve.a, curve.b
    var_a, var_b = (n0 * (a * a + 2) + 2 * n1 * b * b) / (2 * n0 * n1), (n0 + n1) * b * b / (2 * n0 * n1)
    assert curve.covariance.ravel() == approx([var_a, a * b / (2 * n1), a * b / (2 * n1), var_b], rel=1e-4)


def test_binormal_errors_allow_for_an_estimated_lambda():
    """Against the spread over simulated samples, which the known-lambda formula understates."""
    rng, truth = np.random.default_rng(0), np.repeat([False, True], 100)
    curves = [roc.binormal(truth, np.exp(rng.normal(truth * 2.5))) for _ in range(300)]
    variance = np.var([curve.b for curve in curves])
    assert np.mean([curve.covariance[1, 1] for curve in curves]) == approx(variance, rel=0.25)
    assert variance > 1.5 * 200 / (2 * 100 * 100)


@pytest.mark.parametrize(("a", "b"), [(1.2, 0.7), (0, 1), (-0.5, 3), (2, 0.2)])
def test_binormal_partial_areas_equal_quadrature(a, b):
    def height(t):
        return stats.norm.cdf(a + b * stats.norm.ppf(t))

    def specificity(s):
        return stats.norm.sf((stats.norm.ppf(s) - a) / b)

    for axis, function in (("fpr", height), ("sensitivity", specificity)):
        for limits in ((0, 0.2), (0.3, 0.5), (0.5, 1)):
            ours = PartialArea(axis, *limits).of_binormal(np.array([a]), np.array([b]))
            assert ours[0] == approx(integrate.quad(function, *limits)[0], abs=1e-7)


def test_normality_test_has_its_nominal_size_and_misfit_marks_only_real_misfit():
    rng = np.random.default_rng(0)

    def checks(draws):
        return [check_normality(Observed.of_draws(values[None]), len(values)) for values in draws]

    normal = checks(rng.normal(size=(1500, 30)))
    assert np.mean([check.shapiro_francia.p_value < 0.05 for check in normal]) == approx(0.05, abs=0.017)
    assert np.mean([check.poor for check in normal]) < 0.02
    assert not checks(rng.standard_t(20, (1, 50_000)))[0].poor
    assert all(check.poor for check in checks(rng.lognormal(size=(5, 200))))


def test_ordinal_fit_agrees_with_r_ordinal():
    """R ordinal::clm with a probit link and a scale effect."""
    curve = roc.ordinal_binormal(*RATINGS, count=RATING_COUNTS).curve
    assert (curve.a, curve.b) == approx((1.6567822, 0.7130022), rel=1e-4)
    assert np.sqrt(np.diag(curve.covariance)) == approx([0.3104559, 0.2158819], rel=2e-4)


def test_three_categories_are_fitted_exactly():
    counts = np.array([[30, 15, 5], [4, 10, 26]])
    fit = roc.ordinal_binormal(np.repeat([0, 1], 3), [1, 2, 3] * 2, count=counts.ravel())
    assert fit.expected == approx(counts)


@pytest.mark.parametrize("counts", [[20, 5, 0, 0, 4, 9], [20, 5, 0, 3, 0, 9], [9, 0, 2, 0, 5, 9], [9, 3, 0, 0, 0, 7]])
def test_degenerate_ratings_get_no_fit(counts):
    with pytest.raises(roc.InputError, match="degenerate"):
        roc.ordinal_binormal(np.repeat([0, 1], 3), [1, 2, 3] * 2, count=counts)


def test_kolmogorov_smirnov_region_is_the_curve_moved_by_scipys_critical_values():
    band = roc.band(*CKBB_ARRAYS, "kolmogorov_smirnov")
    across, up = (stats.kstwo(n).ppf(0.95**0.5) for n in (19, 40))
    curve = roc.roc_curve(*CKBB_ARRAYS)
    expected = np.interp(band.fpr - across, curve.fpr, curve.sensitivity, left=0) - up
    assert band.lower == approx(expected.clip(0), abs=1e-5)
