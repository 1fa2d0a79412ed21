import numpy as np
import pytest
from pytest import approx

import rocanalysis as roc
from benchmarks.power import PLANS
from rocanalysis.cli import main
from rocanalysis.stats.planning import Design


@pytest.mark.parametrize("plan", [PLANS[i] for i in (0, 2, 6, 8, 9, 11)], ids=lambda plan: plan.question)
def test_planned_power_is_what_the_reported_test_has_in_simulation(plan):
    assert plan.simulated_power(600) == approx(plan.size().achieved, abs=0.055)


def test_a_paired_plan_keeps_its_power_when_the_markers_often_separate_the_classes():
    assert PLANS[13].simulated_power(600) > 0.76


def test_a_useless_marker_has_the_mann_whitney_variance():
    assert Design(12, 7).variance(0.5) == approx((12 + 7 + 1) / (12 * 12 * 7))


def test_size_is_near_that_of_proc():
    """R pROC power.roc.test(auc = 0.75, power = 0.8) gives 19 cases for the Wald test."""
    assert 19 <= roc.sample_size_auc(0.75).positives <= 22


def test_the_planned_width_is_the_mean_width_in_simulation():
    size, rng = roc.sample_size_auc_width(0.76, 0.2, ratio=2), np.random.default_rng(0)
    truth = np.repeat([False, True], [size.negatives, size.positives])
    results = [roc.auc(truth, rng.normal(truth)) for _ in range(200)]
    assert np.mean([each.upper - each.lower for each in results]) == approx(0.2, abs=0.008)


def test_accuracy_is_near_buderers_formula():
    """Buderer (1996): z^2 p (1 - p) / half-width^2 subjects of the class, over its prevalence."""
    size = roc.sample_size_accuracy(0.8, 0.9, 0.1, prevalence=0.25)
    assert size.total == approx(1.96**2 * 0.16 / 0.05**2 / 0.25, rel=0.02)


@pytest.mark.parametrize(
    "ask",
    [
        lambda: roc.sample_size_auc(0.5),
        lambda: roc.sample_size_auc(80),
        lambda: roc.sample_size_accuracy(0.9, 0.9, 0.1, prevalence=1e-320),
        lambda: roc.sample_size_auc(0.5 + 1e-7),
        lambda: roc.sample_size_equivalence(0.9, 0.8, 0.1),
        lambda: roc.sample_size_noninferiority(0.7, 0.8, 0.05),
        lambda: roc.sample_size_comparison(0.9, 0.8, correlation=1),
    ],
)
def test_impossible_plans_are_refused(ask):
    with pytest.raises(roc.InputError):
        ask()


def test_the_command_prints_the_functions_sentence(capsys):
    assert main(["sample-size", "auc-width", "--auc", "0.8", "--width", "0.1", "--ratio", "2"]) == 0
    assert capsys.readouterr().out.split() == roc.sample_size_auc_width(0.8, 0.1, ratio=2).statement.split()
