"""Expected values come from statsmodels called directly, and from the definitions by brute force."""

import numpy as np
import pytest
from scipy.special import expit, logit
from statsmodels.discrete.discrete_model import Logit

from rocanalysis import InputError
from rocanalysis.api.models import calibration, decision_curve, precision_recall


def values(found):
    return {name: each.estimate for name, each in found.measures.items()}


def test_slope_intercept_and_brier(cohort):
    ill, risk = cohort.ill.to_numpy() * 1.0, cohort.risk.to_numpy().clip(0.001, 0.999)
    found = calibration(ill, risk)
    free = Logit(ill, np.column_stack([np.ones(240), logit(risk)])).fit(disp=False)
    held = Logit(ill, np.ones(240), offset=logit(risk)).fit(disp=False)
    slope = found.measures["calibration_slope"]
    assert (slope.estimate, slope.lower, slope.upper) == pytest.approx((free.params[1], *free.conf_int()[1]))
    assert slope.statistic == pytest.approx((free.params[1] - 1) / free.bse[1])
    assert values(found)["calibration_intercept"] == pytest.approx(held.params[0])
    assert values(found)["brier"] == pytest.approx(np.mean((ill - risk) ** 2))
    assert values(found)["observed_to_expected"] == pytest.approx(ill.sum() / risk.sum())
    assert found.groups["size"] @ found.groups["observed"] == pytest.approx(ill.sum())
    assert found.groups["size"] @ found.groups["predicted"] == pytest.approx(risk.sum())


def test_direction_count_and_order_change_nothing(cohort):
    expanded = cohort.loc[cohort.index.repeat(cohort.n)].sample(frac=1, random_state=0)
    counted = calibration(cohort.ill, cohort.risk, count=cohort.n)
    assert repr(calibration(expanded.ill, expanded.risk)) == repr(counted)
    flipped = calibration(cohort.ill, 1 - cohort.risk, direction="lower", count=cohort.n)
    assert values(flipped) == pytest.approx(values(counted))


def test_certain_predictions(cohort):
    ill, risk = cohort.ill.to_numpy(), cohort.risk.to_numpy().clip(0.001, 0.999)
    right = values(calibration([*ill, True, False], [*risk, 1, 0]))
    assert right["calibration_slope"] == pytest.approx(values(calibration(ill, risk))["calibration_slope"])
    wrong = calibration([*ill, True], [*risk, 0]).measures
    assert "probability of 0 occurred" in wrong["calibration_slope"].note
    assert wrong["brier"].estimate == pytest.approx((np.sum((ill - risk) ** 2) + 1) / 241)


@pytest.mark.parametrize(
    ("risks", "reason"),
    [([0.3] * 6, "the same"), ([0.1, 0.2, 0.3, 0.6, 0.7, 0.8], "separate"), ([0, 0, 0, 1, 1, 1], "strictly between")],
)
def test_degenerate_predictions_have_no_slope(risks, reason):
    found = calibration([0, 0, 0, 1, 1, 1], risks).measures
    assert reason in found["calibration_slope"].note
    assert found["brier"].estimate == pytest.approx(np.mean((np.repeat([0, 1], 3) - risks) ** 2))


def test_a_stated_prevalence_undoes_sampling_by_outcome():
    rng = np.random.default_rng(0)
    risk = expit(rng.normal(-3, 1.2, 200_000))
    ill = rng.random(200_000) < risk
    sampled = ill | (rng.random(200_000) < 0.05)
    found = calibration(ill[sampled], risk[sampled], prevalence=ill.mean())
    assert values(found)["calibration_intercept"] == pytest.approx(0, abs=0.04)
    assert values(found)["brier"] == pytest.approx(np.mean((ill - risk) ** 2), rel=0.02)
    assert found.groups["observed"] == pytest.approx(found.groups["predicted"], rel=0.25)
    assert found.smooth["observed"] == pytest.approx(found.smooth["predicted"], rel=0.15)
    whole = decision_curve(ill, risk).net_benefit[:30]
    assert decision_curve(ill[sampled], risk[sampled], prevalence=ill.mean()).net_benefit[:30] == pytest.approx(
        whole, abs=0.002
    )


def test_copies_of_a_subject_do_not_narrow_the_intervals(cohort):
    copies = cohort.loc[cohort.index.repeat(5)]
    once, fivefold = (calibration(rows.ill, rows.risk, cluster=rows.index) for rows in (cohort, copies))
    for name in ("calibration_slope", "calibration_intercept", "brier"):
        assert fivefold.measures[name].lower == pytest.approx(once.measures[name].lower)


def test_net_benefit_treats_a_risk_that_equals_the_threshold(cohort):
    ill, risk = cohort.ill.to_numpy(), cohort.risk.to_numpy().round(1)
    thresholds = np.arange(1, 10) / 10
    expected = [np.mean((risk >= at) * np.where(ill, 1, -at / (1 - at))) for at in thresholds]
    assert decision_curve(ill, risk, thresholds=thresholds).net_benefit == pytest.approx(expected)
    flipped = decision_curve(ill, (1 - risk).round(1), thresholds=thresholds, direction="lower")
    assert flipped.net_benefit == pytest.approx(expected)
    assert flipped.treat_all == pytest.approx([np.mean(np.where(ill, 1, -at / (1 - at))) for at in thresholds])


def test_precision_and_recall_at_every_cutoff(cohort):
    ill, value = cohort.ill.to_numpy(), -cohort.crp.to_numpy()
    curve = precision_recall(ill, value, direction="lower")
    assert list(curve.cutoff) == sorted(set(value))
    assert curve.precision == pytest.approx([ill[value <= at].mean() for at in curve.cutoff])
    assert curve.recall == pytest.approx([(value[ill] <= at).mean() for at in curve.cutoff])


def test_percentages_are_refused():
    with pytest.raises(InputError, match="from 0 to 1"):
        calibration([0, 1], [20, 80])


def test_a_case_control_study_computes_nothing_at_its_own_prevalence(cohort, analyze):
    keys = {"markers": {"risk": {"probability": True}}, "design": "case_control", "prevalence": 0.1}
    results = analyze(cohort, **keys).results
    own = [row for row in results.find_rows(method="probability", setting="") if not np.isnan(row.estimate)]
    assert [row.quantity for row in own] == ["calibration_slope"]
    assert {curve.setting for curve in results.find_curves(method="probability")} == {"prevalence 0.1"}
    errors = (cohort.ill - cohort.risk) ** 2
    brier = results.row("brier", "probability", marker="risk", setting="prevalence 0.1")
    assert brier.estimate == pytest.approx(0.1 * errors[cohort.ill].mean() + 0.9 * errors[~cohort.ill].mean())
