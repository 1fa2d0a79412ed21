"""What must hold for any data, and quick versions of benchmarks/comparisons.py."""

import math
from collections import defaultdict
from functools import partial

import numpy as np
import pytest

import rocanalysis as roc
from benchmarks import comparisons as benchmark
from benchmarks.comparison_designs import Comparison
from benchmarks.error_rates import MOST_ERRORS
from rocanalysis.stats.compare.areas import Areas
from rocanalysis.stats.sample import Sample
from tests.samples import random_marker

FEW = {"replicates": 200}
DIFFERENCES = [
    roc.compare_auc,
    partial(roc.compare_auc, method="delong"),
    partial(roc.compare_auc, method="bootstrap", **FEW),
    partial(roc.compare_auc, method="binormal"),
    partial(roc.compare_partial_auc, fpr=(0, 0.5), **FEW),
    partial(roc.compare_roc_point, sensitivity=0.8, **FEW),
]
COMPARISONS = [*DIFFERENCES, partial(roc.compare_curves, **FEW), partial(roc.compare_curves, method="binormal")]


def random_pair(seed):
    truth, score = random_marker(seed, fewest=12)
    rng = np.random.default_rng(seed + 1000)
    return truth, score, (score + rng.normal(0, 2, len(score))).round(seed % 2), rng


def numbers(result):
    return pytest.approx([result.estimate, result.lower, result.upper, result.p_value], nan_ok=True, abs=1e-6)


@pytest.mark.parametrize("compare", DIFFERENCES)
def test_tests_agree_with_their_intervals(compare):
    verdicts = set()
    for seed in range(12):
        truth, a, b, _ = random_pair(seed)
        result = compare(truth, a, b)
        assert result.lower <= result.estimate + 1e-12 <= result.upper + 2e-12
        assert (result.p_value < 0.05) == (result.lower > 0 or result.upper < 0)
        equivalence, noninferiority = (
            compare(truth, a, b, equivalence=(-0.1, 0.3)),
            compare(truth, b, a, noninferiority=0.2),
        )
        assert (equivalence.p_value < 0.05) == (equivalence.lower > -0.1 and equivalence.upper < 0.3)
        assert (noninferiority.p_value < 0.05) == (noninferiority.lower > -0.2)
        verdicts |= {test.p_value < 0.05 for test in (result, equivalence, noninferiority)}
    assert verdicts == {True, False}


@pytest.mark.parametrize("compare", COMPARISONS)
@pytest.mark.parametrize("design", ["paired", "unpaired", "shared"])
def test_shuffled_and_expanded_rows_equal_counts(compare, design):
    for seed in range(3):
        truth, a, b, rng = random_pair(seed)
        count, group = rng.integers(0, 4, len(a)), np.arange(len(a)) % 2

        def on(rows, truth=truth, a=a, b=b, group=group, **options):
            other = (
                {"score_b": b[rows]} if design == "paired" else {"group": group[rows], "cases_only": design == "shared"}
            )
            return compare(truth[rows], a[rows], **other, **options)

        counted, expanded = on(slice(None), count=count), on(rng.permutation(np.repeat(np.arange(len(a)), count)))
        assert numbers(counted).expected == numbers(expanded)


def test_an_interval_holds_just_the_values_that_its_test_keeps():
    """Also at high areas, strong correlations and heavy ties, where the statistic could waver."""
    for seed in range(40):
        truth, a, b, _ = random_pair(seed)
        shift, noise = seed % 4, [0.05, 1][seed % 8 // 4]
        difference = Areas([Sample(truth, a + shift * truth), Sample(truth, a + noise * b + seed % 3 * truth)]).score()
        result = difference.against(0, 0.95)
        for value in np.linspace(-0.99, 0.99, 100):
            assert (result.lower <= value <= result.upper) == (abs(difference.statistic(value)) <= 1.959964)


def test_swapping_the_markers_mirrors_the_result(waves):
    forward, backward = roc.compare_auc(waves.y, waves.a, waves.c), roc.compare_auc(waves.y, waves.c, waves.a)
    assert numbers(forward).expected == numbers(backward.rescaled(0, -1))


@pytest.mark.parametrize("compare", COMPARISONS)
def test_direction_is_set_for_each_marker(compare, waves):
    flipped = compare(waves.y, waves.a, -waves.b, direction=("higher", "lower"))
    assert numbers(flipped).expected == numbers(compare(waves.y, waves.a, waves.b))


def test_the_score_test_tends_to_delongs():
    rng = np.random.default_rng(0)
    truth = rng.random(30_000) < 0.3
    a, b = rng.normal(size=30_000) + rng.normal(size=(2, 30_000)) + truth
    score, delong = roc.compare_auc(truth, a, b), roc.compare_auc(truth, a, b, method="delong")
    assert score.se == delong.se
    assert (score.lower, score.upper) == pytest.approx((delong.lower, delong.upper), abs=2e-5)


def test_copies_of_a_row_add_nothing_within_a_cluster(waves):
    rows = np.repeat(np.arange(80), 3)
    for compare in (roc.compare_auc, partial(roc.compare_auc, method="delong")):
        copied = compare(waves.y[rows], waves.a[rows], waves.b[rows], cluster=rows)
        assert numbers(copied).expected == numbers(compare(waves.y, waves.a, waves.b))
    tests = waves.y, waves.a > 0.4, waves.b > 0.4
    copied = roc.compare_binary_tests(*(each[rows] for each in tests), cluster=rows)["sensitivity"]
    assert copied.p_value == pytest.approx(roc.compare_binary_tests(*tests)["sensitivity"].p_value, abs=0.02)


def test_methods_for_independent_rows_are_withheld_with_clusters(waves):
    cluster, pair = np.arange(80) // 2, (waves.y, waves.a, waves.b)
    for result in (
        roc.compare_auc(*pair, method="binormal", cluster=cluster),
        roc.compare_curves(*pair, method="binormal", cluster=cluster),
        roc.compare_curves(waves.y, waves.a, group=waves.half, cluster=cluster),
        roc.compare_binary_tests(waves.y, waves.a > 0, waves.b > 0, exact=True, cluster=cluster)["sensitivity"],
    ):
        assert math.isnan(result.p_value)
        assert "independent rows" in result.note


def test_degenerate_pairs(waves):
    same = roc.compare_auc(waves.y, waves.a, waves.a, method="delong")
    assert same.estimate == 0
    assert math.isnan(same.p_value)
    assert "variance" in same.note
    assert roc.compare_curves(waves.y, waves.c, waves.c, **FEW).p_value == 1
    separated = roc.compare_auc(waves.y, waves.y + waves.a / 9, waves.y + waves.b / 9)
    assert separated.lower < 0 == separated.estimate < separated.upper
    assert "constant" in roc.compare_auc(waves.y, waves.a, np.ones(80)).note
    assert "one positive" in roc.compare_auc([1, 0, 0], [3, 1, 2], [1, 2, 3], method="delong").note


def test_a_margin_wider_than_the_range_shows_nothing(waves):
    result = roc.compare_partial_auc(waves.y, waves.a, waves.b, fpr=(0, 0.1), equivalence=0.1, **FEW)
    assert math.isnan(result.p_value)
    assert "margin" in result.note


def test_a_crossing_is_found_where_it_is():
    """The curves of N(1, 2^2) and N(1, 1) against N(0, 1) cross at a false positive rate of Phi(-1)."""
    rng = np.random.default_rng(0)
    truth = np.arange(4000) < 2000
    found = roc.curve_crossing(truth, rng.normal(truth, 1 + truth), rng.normal(truth), **FEW)
    assert found.estimate == pytest.approx(0.159, abs=0.04)
    assert "first is higher at lower" in found.note


@pytest.mark.parametrize(
    ("part", "design", "methods"),
    [
        ("areas", Comparison("", "SD doubled", (0.76, 0.76), (90, 15), 0.8), ["AUC, score"]),
        ("areas", Comparison("", "normal", (0.9, 0.76), (30, 30), "unpaired", within=0.6), ["AUC, score"]),
        ("joint", Comparison("", "normal", (0.7,) * 3, (50, 50), 0.5), ["Joint of 3, score"]),
        ("permutations", Comparison("", "normal", (0.76, 0.76), (30, 30), 0.6, "ordinal"), ["Venkatraman, paired"]),
        ("permutations", Comparison("", "normal", (0.76, 0.76), (30, 15), "unequal"), ["Venkatraman, unpaired"]),
        (
            "binary",
            Comparison("", "normal", (0.7, 0.7), (5, 40), 0.6, "binary", 0.8),
            ["At a cut-off, McNemar and Tango"],
        ),
        (
            "parts",
            Comparison("", "normal", (0.7, 0.7), (60, 40), 0.6),
            [f"{name}, score" for name in benchmark.PARTS_OF_CURVE],
        ),
    ],
)
def test_sizes_are_near_their_level(part, design, methods):
    rng, seen = np.random.default_rng(0), defaultdict(list)
    for run in range(250):
        for name, what, erred in benchmark.trial(benchmark.PARTS[part][0], design, rng, run):
            seen[name, what].append(erred)
    errors = [np.mean(outcomes) for (name, _), outcomes in seen.items() if name in methods]
    assert 0.005 < np.mean(errors) < 0.08
    assert max(errors) < 0.095
    assert sum(seen["Crossing, false alarms", "size"]) <= 2


def test_a_partial_area_covers_where_few_negatives_set_its_thresholds():
    design, rng = Comparison("", "SD halved", (0.94, 0.84), (16, 45), "unequal"), np.random.default_rng(0)
    outcomes = (each for run in range(400) for each in benchmark.trial(benchmark.parts, design, rng, run))
    missed = [erred for *what, erred in outcomes if what == ["Partial AUC, FPR 0 to 0.2, score", "coverage"]]
    assert np.mean(missed) <= MOST_ERRORS


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda w: roc.compare_auc(w.y, w.a), "two markers"),
        (lambda w: roc.compare_auc(w.y, w.a, w.b, group=w.half), "two markers"),
        (lambda w: roc.compare_auc(w.y, w.a, w.b[1:]), "79 values"),
        (lambda w: roc.compare_auc(w.y, w.a, group=np.arange(80) % 3), "two labels"),
        (lambda w: roc.compare_auc(w.y, w.a, group=w.y), "both classes"),
        (lambda w: roc.compare_auc(w.y, w.a, w.b, direction=["lower"]), "for each marker"),
        (lambda w: roc.compare_auc(w.y, w.a, w.b, equivalence=(0.1, 0.2)), "lower margin"),
        (lambda w: roc.compare_auc(w.y, w.a, w.b, equivalence=0.1, noninferiority=0.1), "only one"),
        (lambda w: roc.compare_curves(w.y, w.a, w.b, fpr=0.1), "binormal"),
        (lambda w: roc.compare_binary_tests(w.y, w.a, w.b), "True and False"),
        (lambda w: roc.adjust_p_values([5]), "between 0 and 1"),
    ],
)
def test_bad_input_is_named(call, words, waves):
    with pytest.raises(roc.InputError, match=words):
        call(waves)
