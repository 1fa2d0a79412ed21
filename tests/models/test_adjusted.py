"""Expected values come from counting pairs by brute force, and from the models that made the data."""

import numpy as np
import pytest
from scipy.special import ndtr

from rocanalysis import InputError, auc, roc_curve
from rocanalysis.api.models import adjusted_roc


def within_strata(ill, score, stratum):
    placements = [
        np.mean((value > others) + (value == others) / 2)
        for value, own in zip(score[ill], stratum[ill], strict=True)
        if len(others := score[~ill & (stratum == own)])
    ]
    return np.mean(placements)


def test_categories_with_ties_and_a_stratum_without_negatives():
    rng = np.random.default_rng(0)
    ill, stratum = rng.random(150) < 0.4, rng.choice(list("abc"), 150)
    stratum[np.flatnonzero(ill)[:4]] = "d"
    score = rng.integers(0, 5, 150) + ill + (stratum == "b")
    curve = adjusted_roc(ill, score, {"site": stratum})
    assert curve.auc.estimate == pytest.approx(within_strata(ill, score, stratum))
    assert np.trapezoid(curve.sensitivity, curve.fpr) == pytest.approx(curve.auc.estimate)
    assert (curve.unmatched, curve.sizes[1]) == (4, ill.sum() - 4)


@pytest.mark.parametrize(("model", "scale"), [("linear", np.asarray), ("log_linear", np.log)])
def test_regression_among_negatives(cohort, model, scale):
    ill, values, site = cohort.ill.to_numpy(), scale(cohort.crp.to_numpy()), cohort.site.to_numpy()
    design = np.column_stack([cohort.age, *(site == name for name in np.unique(site))])
    slope = np.linalg.lstsq(design[~ill], values[~ill])[0][0]
    curve = adjusted_roc(ill, cohort.crp, cohort[["age", "site"]], model=model)
    assert curve.auc.estimate == pytest.approx(within_strata(ill, values - slope * cohort.age.to_numpy(), site))


@pytest.mark.parametrize("clustered", [False, True])
def test_one_stratum_gives_the_ordinary_curve(cohort, clustered):
    cluster = cohort.person if clustered else None
    curve = adjusted_roc(cohort.ill, cohort.crp, {"site": ["one"] * len(cohort)}, cluster=cluster)
    plain, points = auc(cohort.ill, cohort.crp, cluster=cluster), roc_curve(cohort.ill, cohort.crp)
    assert curve.auc.estimate == pytest.approx(plain.estimate)
    assert curve.auc.se == pytest.approx(plain.se, rel=0.01 if clustered else 1e-9)
    between = np.linspace(0.0013, 0.9987, 50)
    assert np.interp(between, curve.fpr, curve.sensitivity) == pytest.approx(
        np.interp(between, points.fpr, points.sensitivity)
    )


def test_order_count_direction_and_units_change_nothing(cohort):
    def adjusted(rows, scale=1, **options):
        return adjusted_roc(rows.ill, scale * rows.crp, rows[["age", "site"]], model="linear", **options).auc

    counted = adjusted(cohort, count=cohort.n)
    shuffled = cohort.sample(frac=1, random_state=1)
    assert repr(adjusted(shuffled, count=shuffled.n)) == repr(counted)
    expanded = cohort.loc[cohort.index.repeat(cohort.n)]
    for other in (adjusted(expanded), adjusted(cohort, -1e200, direction="lower", count=cohort.n)):
        assert (other.estimate, other.lower, other.upper) == pytest.approx(
            (counted.estimate, counted.lower, counted.upper)
        )


def test_a_multiplicative_effect_is_adjusted_on_the_log_scale():
    rng = np.random.default_rng(1)
    ill = np.arange(4000) < 1500
    age = rng.normal(size=4000) + ill
    curve = adjusted_roc(ill, np.exp(age + rng.normal(size=4000)), {"age": age})
    assert curve.unadjusted_auc > 0.65
    assert (curve.model, curve.misfits) == ("log_linear", False)
    assert curve.auc.estimate == pytest.approx(0.5, abs=0.03)


def test_the_interval_covers_although_the_slope_is_estimated():
    rng = np.random.default_rng(2)
    ill, covered = np.arange(80) < 40, []
    for _ in range(250):
        age = rng.normal(size=80) + 2 * ill
        result = adjusted_roc(ill, age + rng.normal(size=80) + ill, {"age": age}, model="linear").auc
        covered.append(result.lower <= ndtr(0.5**0.5) <= result.upper)
    assert 0.915 <= np.mean(covered) <= 0.99


def test_complete_separation_has_an_interval_that_is_not_a_point():
    rng = np.random.default_rng(3)
    ill, age = np.arange(40) < 20, rng.normal(size=40)
    result = adjusted_roc(ill, age + rng.random(40) + 1.3 * ill, {"age": age}).auc
    assert result.lower < result.estimate == 1


def test_no_comparable_negative_is_refused():
    with pytest.raises(InputError, match="no positive has a negative"):
        adjusted_roc([0, 0, 1, 1], [1, 2, 3, 4], {"site": list("aabb")})


def test_values_without_a_scale_are_compared_within_fifths(cohort, analyze):
    cohort["grade"] = np.digitize(cohort.crp, [4, 8, 16])
    cohort["limited"] = cohort.crp.astype(str).mask(cohort.crp < 3, "<3")
    cohort["endless"] = cohort.crp.mask(cohort.crp > 30, np.inf)
    cohort["age"] = np.random.default_rng(0).permutation(240)
    markers = ["grade", "limited", "endless"]
    results = analyze(cohort, markers=markers, covariates="age").results
    assert [curve.labels for curve in results.find_curves(quantity="adjusted_roc")] == [["strata"]] * 3
    expected = within_strata(cohort.ill.to_numpy(), cohort.grade.to_numpy(), cohort.age.to_numpy() // 48)
    assert results.row("adjusted_auc", "janes_pepe", marker="grade").estimate == pytest.approx(expected)
    forced = analyze(cohort, markers=markers, covariates="age", covariate_model="linear").results
    assert [row.note.startswith("undefined") for row in forced.find_rows(quantity="adjusted_auc")] == [True] * 3
