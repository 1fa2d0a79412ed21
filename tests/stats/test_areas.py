import numpy as np
import pytest
from pytest import approx

import rocanalysis as roc
from rocanalysis.stats.multiplicity import false_discovery_rates, holm
from tests.samples import CKBB_ARRAYS, RATING_COUNTS, RATINGS, pair_scores, random_marker

INTERVALS = ("score", "wald", "logit", "hanley_mcneil", "bootstrap")


def test_ckbb_agrees_with_proc():
    """R pROC: ci.auc, var, auc(partial.auc=) and coords."""
    result = roc.auc(*CKBB_ARRAYS, interval="wald")
    assert (result.lower, result.estimate, result.upper, result.se) == approx(
        (0.7191457138342551, 0.8243421052631579, 0.9295384966920607, 0.0536726145269396), rel=1e-12
    )
    for limits, raw, standardized in [
        ({"fpr": (0, 0.2)}, 0.1125, 0.756944444444444),
        ({"fpr": (0.1, 0.3)}, 0.129473684210526, 0.779605263157895),
        ({"sensitivity": (0.9, 1)}, 0.0309210526315789, 0.6364265927977839),
    ]:
        assert roc.partial_auc(*CKBB_ARRAYS, **limits).estimate == approx(raw)
        assert roc.partial_auc(*CKBB_ARRAYS, **limits, standardized=True).estimate == approx(standardized)
    assert roc.roc_point(*CKBB_ARRAYS, specificity=0.6).estimate == approx(0.815)
    assert roc.roc_point(*CKBB_ARRAYS, sensitivity=0.83).estimate == approx(0.578947368421053)


def test_ratings_agree_with_hanley_and_mcneil_and_with_proc():
    published = roc.auc(*RATINGS, count=RATING_COUNTS, interval="hanley_mcneil")
    assert (published.estimate, published.se) == approx((0.893, 0.032), abs=6e-4)
    assert roc.auc(*RATINGS, count=RATING_COUNTS).se == approx(0.0307244083793811)
    assert roc.roc_point(*RATINGS, count=RATING_COUNTS, specificity=0.9).estimate == approx(0.72156862745098)


def test_average_precision_agrees_with_scikit_learn():
    assert roc.average_precision(*CKBB_ARRAYS).estimate == approx(0.918837466364713)


def test_average_precision_at_a_prevalence_is_that_of_a_sample_which_has_it():
    truth, score = CKBB_ARRAYS
    reweighted = roc.average_precision(truth, score, count=np.where(truth, 19, 40 * 9))
    assert roc.average_precision(truth, score, prevalence=0.1).estimate == approx(reweighted.estimate)


def test_adjusted_p_values_agree_with_r():
    """R p.adjust."""
    p_values = np.array([0.01, 0.04, np.nan, 0.03, 0.005, 0.5])
    assert holm(p_values) == approx([0.04, 0.09, np.nan, 0.09, 0.025, 0.5], nan_ok=True)
    assert false_discovery_rates(p_values) == approx([0.025, 0.05, np.nan, 0.05, 0.025, 0.5], nan_ok=True)


@pytest.mark.parametrize("seed", range(12))
def test_area_and_delong_variance_equal_pair_counting(seed):
    truth, score = random_marker(seed)
    score[:2] = np.inf, -np.inf
    pairs = pair_scores(truth, score)
    variance = sum(pairs.mean(axis).var(ddof=1) / pairs.shape[1 - axis] for axis in (0, 1))
    result = roc.auc(truth, score)
    assert (result.estimate, result.se**2) == approx((pairs.mean(), variance))


@pytest.mark.parametrize("seed", range(6))
def test_clustered_variance_equals_obuchowskis_formula_written_out(seed):
    truth, score = random_marker(seed, fewest=15)
    cluster = np.random.default_rng(seed).integers(0, 9, len(truth))
    pairs = pair_scores(truth, score)
    of_positives = np.bincount(cluster[truth], pairs.mean(1) - pairs.mean(), 9) / truth.sum()
    of_negatives = np.bincount(cluster[~truth], pairs.mean(0) - pairs.mean(), 9) / (~truth).sum()
    with_positives, with_negatives, clusters = (len(set(c)) for c in (cluster[truth], cluster[~truth], cluster))
    variance = (
        with_positives / (with_positives - 1) * of_positives @ of_positives
        + with_negatives / (with_negatives - 1) * of_negatives @ of_negatives
        + 2 * clusters / (clusters - 1) * of_positives @ of_negatives
    )
    assert roc.auc(truth, score, cluster=cluster).se ** 2 == approx(variance)


@pytest.mark.parametrize("interval", INTERVALS)
@pytest.mark.parametrize("seed", range(4))
def test_monotone_transforms_shuffles_and_counts_change_nothing(seed, interval):
    truth, score = random_marker(seed, fewest=12)
    rng = np.random.default_rng(seed)
    count, order = rng.integers(0, 4, len(truth)), rng.permutation(len(truth))
    expanded = roc.auc(truth.repeat(count), score.repeat(count), interval=interval)
    assert repr(roc.auc(truth[order], np.exp(score[order]), interval=interval, count=count[order])) == repr(expanded)


@pytest.mark.parametrize("seed", range(6))
def test_flipping_the_direction_mirrors_the_area_and_its_interval(seed):
    truth, score = random_marker(seed)
    higher, lower = roc.auc(truth, score), roc.auc(truth, score, "lower")
    assert (lower.estimate, lower.lower, lower.p_value) == approx(
        (1 - higher.estimate, 1 - higher.upper, higher.p_value)
    )


@pytest.mark.parametrize("interval", INTERVALS)
def test_the_test_agrees_with_the_interval(interval):
    verdicts = []
    for seed in range(150):
        result = roc.auc(*random_marker(seed, most=14), interval=interval, confidence=0.9, replicates=199)
        if result.interval:
            verdicts.append(result.p_value < 0.1)
            assert verdicts[-1] == (not result.lower <= 0.5 <= result.upper)
    assert 20 < sum(verdicts) < len(verdicts) - 20


@pytest.mark.parametrize("seed", range(6))
def test_partial_areas_add_up_to_the_whole(seed):
    truth, score = random_marker(seed)
    for axis in ("fpr", "sensitivity"):
        parts = [roc.partial_auc(truth, score, **{axis: r}, replicates=100) for r in ((0, 0.13), (0.13, 0.7), (0.7, 1))]
        assert sum(part.estimate for part in parts) == approx(pair_scores(truth, score).mean())


def test_a_specificity_on_a_step_takes_the_top_of_it():
    truth = np.repeat([False, True], [10, 4])
    score = np.array([*range(10), 8.2, 8.4, 8.6, 20])
    assert roc.roc_point(truth, score, specificity=0.9).estimate == 1


@pytest.mark.parametrize("interval", INTERVALS[1:])
def test_perfect_separation_never_gives_an_interval_of_one_point(interval):
    result = roc.auc([0, 0, 0, 1, 1, 1], range(6), interval=interval)
    assert result.estimate == 1
    assert np.isnan([result.lower, result.upper, result.p_value]).all()
    assert "undefined, because" in result.note


def test_a_class_of_four_gets_no_resampled_limits():
    truth, score = np.repeat([False, True], [40, 4]), np.random.default_rng(0).normal(size=44)
    assert "fewer than 5" in roc.roc_point(truth, score, specificity=0.9).note
    with pytest.raises(roc.InputError, match="fewer than 5"):
        roc.band(truth, score)
