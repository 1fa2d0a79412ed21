from fractions import Fraction

import numpy as np
import pytest
from pytest import approx

import rocanalysis as roc
from rocanalysis.stats.sample import Sample
from rocanalysis.stats.two_sided import looks_two_sided
from tests.samples import CKBB_ARRAYS, error_rates, random_marker

LOSSES = [
    ({}, lambda miss, alarm: miss + alarm),
    ({"rule": "closest_topleft"}, lambda miss, alarm: miss**2 + alarm**2),
    ({"weights": (3, 2)}, lambda miss, alarm: 3 * miss + 2 * alarm),
    ({"costs": (10, 1), "prevalence": 0.1}, lambda miss, alarm: miss + Fraction(9, 10) * alarm),
    ({"min_sensitivity": 0.8}, lambda miss, alarm: (miss > Fraction(1, 5), alarm, miss)),
    ({"min_specificity": 0.8}, lambda miss, alarm: (alarm > Fraction(1, 5), miss, alarm)),
]


@pytest.mark.parametrize(("options", "loss"), LOSSES)
def test_each_rule_finds_every_optimum_that_exhaustive_search_does(options, loss):
    compared = 0
    for seed in range(40):
        truth, score = random_marker(seed, most=16)
        rates = error_rates(truth, score)
        least = min(loss(*pair) for pair in [*rates.values(), (1, 0)])
        # A requirement is answered by any cut-off that splits the sample; other rules must beat chance.
        answers = max if any(name.startswith("min_") for name in options) else sum
        best = [value for value, pair in rates.items() if loss(*pair) == least and answers(pair) < 1]
        result = roc.cutoff(truth, score, **options, replicates=100)
        if best:
            compared += 1
            assert [result.cutoff.estimate, *result.tied] == best
            assert result.cutoff.lower <= best[0] <= best[-1] <= result.cutoff.upper
        else:
            assert "undefined, because" in result.cutoff.note
    assert compared > 25


def test_ckbb_cutoffs_agree_with_the_thesis_and_with_proc():
    youden = roc.cutoff(*CKBB_ARRAYS)
    assert (youden.next_value, youden.cutoff.estimate, youden.measures["youden"].estimate) == (286, 303, approx(0.525))
    corner = roc.cutoff(*CKBB_ARRAYS, "closest_topleft")
    assert (corner.next_value + corner.cutoff.estimate) / 2 == 149.5


def test_lower_direction_gives_the_mirrored_cutoff():
    truth, score = CKBB_ARRAYS
    higher, lower = roc.cutoff(truth, score), roc.cutoff(truth, -score, direction="lower")
    assert (lower.cutoff.estimate, lower.cutoff.lower) == (-higher.cutoff.estimate, -higher.cutoff.upper)
    assert repr(lower.measures) == repr(higher.measures)


def test_thesis_example_3_21():
    """Its Table 2, and Harańczyk's definitions written out."""
    found = {name: each.estimate for name, each in roc.two_by_two(92, 28, 9, 71).items()}
    assert (found["sensitivity"], found["specificity"]) == approx((0.767, 0.887), abs=6e-4)
    assert (found["ppv"], found["npv"], found["accuracy"], found["prevalence"]) == approx(
        (92 / 101, 71 / 99, 0.815, 0.6)
    )
    assert found["positive_likelihood_ratio"] == approx((92 / 120) / (9 / 80))
    assert found["negative_likelihood_ratio"] == approx((28 / 120) / (71 / 80))
    assert found["diagnostic_odds_ratio"] == approx(92 * 71 / (28 * 9))


def test_wilson_limits_agree_with_r():
    """R prop.test(92, 120, correct = FALSE)."""
    sensitivity = roc.two_by_two(92, 28, 9, 71)["sensitivity"]
    assert (sensitivity.lower, sensitivity.upper) == approx((0.683445529241854, 0.833344248668171))


def test_predictive_values_at_a_prevalence_are_those_of_a_table_which_has_it():
    stated, table = roc.two_by_two(90, 10, 20, 80, prevalence=0.1), roc.two_by_two(90, 10, 180, 720)
    for name in ("ppv", "npv", "accuracy"):
        assert stated[name].estimate == approx(table[name].estimate)


@pytest.mark.parametrize(
    "cells", [(10, 0, 0, 10), (0, 10, 10, 0), (10, 0, 3, 7), (6, 4, 0, 9), (0, 5, 2, 3), (1, 0, 0, 1)]
)
@pytest.mark.parametrize("prevalence", [None, 0.2])
def test_limits_hold_the_estimate_and_have_width_at_empty_cells(cells, prevalence):
    found = roc.two_by_two(*cells, prevalence=prevalence)
    for name in ("sensitivity", "ppv", "npv", "youden", "positive_likelihood_ratio", "diagnostic_odds_ratio"):
        assert found[name].lower <= found[name].estimate <= found[name].upper
        assert found[name].lower < found[name].upper


def test_validated_youden_is_near_what_the_cutoff_truly_achieves():
    """The truth is the known normal classes at each chosen cut-off."""
    from scipy.special import ndtr

    rng, truth, figures = np.random.default_rng(0), np.repeat([False, True], 10), []
    for _ in range(300):
        result = roc.cutoff(truth, rng.normal(truth), replicates=100)
        if result.measures:
            at = result.cutoff.estimate
            figures.append(
                [result.measures[n].estimate for n in ("youden", "youden_validated")] + [ndtr(at) - ndtr(at - 1)]
            )
    apparent, validated, achieved = np.mean(figures, axis=0)
    assert apparent > achieved + 0.15
    assert validated == approx(achieved, abs=0.06)


def test_grey_zone_counts_those_between_the_thresholds():
    truth, score = CKBB_ARRAYS
    zone = {name: each.estimate for name, each in roc.grey_zone(truth, score, sensitivity=0.9, specificity=0.9).items()}
    assert (score[truth] >= zone["rule_out"]).mean() >= 0.9 <= (score[~truth] < zone["rule_in"]).mean()
    assert zone["grey_zone_share"] == ((score >= zone["rule_out"]) & (score < zone["rule_in"])).mean() > 0


@pytest.mark.parametrize("seed", range(9))
def test_two_sided_rule_equals_exhaustive_search(seed):
    rng, truth = np.random.default_rng(seed), np.repeat([False, True], [30, 25])
    score = rng.normal(0, np.where(truth, 4, 1)).round(seed % 3)

    def youden(low, high):
        called = (score <= low) | (score >= high)
        return called[truth].mean() - called[~truth].mean()

    rule = roc.two_sided_cutoffs(truth, score, replicates=100)
    assert youden(rule.low, rule.high) == approx(max(youden(low, high) for low in score for high in score))
    assert rule.measures["youden"].estimate == approx(youden(rule.low, rule.high))


def test_two_sided_markers_are_recognised_and_ordinary_ones_left_alone():
    rng = np.random.default_rng(0)

    def share_flagged(size, shift, spread):
        truth = np.repeat([False, True], size)
        scores = rng.normal(truth * shift, np.where(truth, spread, 1), (200, 2 * size))
        return np.mean([looks_two_sided(Sample(truth, score)) for score in scores])

    for size in (15, 60, 1000):
        assert max(share_flagged(size, *marker) for marker in [(0, 1), (1, 1), (-1, 1), (1.5, 2), (1, 0.5)]) <= 0.01
    assert share_flagged(100, 0, 4) > 0.85


def test_accuracy_at_even_odds_is_youdens_index_rescaled_also_when_clusters_span_the_classes():
    rng, cluster = np.random.default_rng(0), np.arange(300) // 6
    truth = rng.random(300) < 0.5
    score = rng.normal(truth, 0.3) + rng.normal(size=50)[cluster]
    found = roc.cutoff(truth, score, at=0.5, prevalence=0.5, cluster=cluster).measures
    assert (found["accuracy"].lower, found["accuracy"].se) == approx(
        ((1 + found["youden"].lower) / 2, found["youden"].se / 2)
    )
