"""Rules on new subjects, checked by counting; and frozen rules, which must not move."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from statsmodels.discrete.discrete_model import Logit

import rocanalysis
from rocanalysis.api.models import logistic_score, validate_score
from rocanalysis.config.yaml_file import read_yaml

APART = {"validation": {"column": "part", "value": "new"}}
PANEL = {"panel": {"predictors": ["crp", "age", "site"], "log": "crp"}}


def pasted(results, name, folder):
    file = folder / "pasted.yaml"
    file.write_text("\n".join(results.curve("frozen", "yaml", marker=name).labels), encoding="utf-8")
    return read_yaml(file)[0]


def revised(cohort):
    """The same validation subjects, beside quite different derivation data."""
    old = cohort.part == "old"
    return cohort.assign(crp=cohort.crp.mask(old, cohort.crp * 3))[~old | (cohort.site != cohort.site.min())]


def judged(results, name, setting):
    rows = results.find_rows(group="validation", marker=name, setting=setting)
    assert rows
    return repr([(row.quantity, row.estimate, row.lower, row.upper, row.n_positive) for row in rows])


@pytest.mark.parametrize("sign", [1, -1])
def test_a_derived_cutoff_is_applied_unchanged(cohort, analyze, sign):
    cohort["crp"] *= sign
    markers = {"crp": {"direction": "higher" if sign > 0 else "lower"}}
    results = analyze(cohort, markers=markers, **APART).results
    old, new = (cohort[cohort.part == part] for part in ("old", "new"))
    cutoff = rocanalysis.cutoff(old.ill, old.crp, replicates=100, **markers["crp"]).cutoff.estimate
    found = {row.quantity: row for row in results.find_rows(group="validation", setting="youden")}
    positive = sign * new.crp >= sign * cutoff
    assert found["cutoff"].estimate == cutoff
    assert found["true_positives"].estimate == (positive & new.ill).sum()
    assert found["true_negatives"].estimate == (~positive & ~new.ill).sum()
    assert found["prevalence"].estimate == pytest.approx(new.ill.mean())


def test_a_fitted_score_is_applied_unchanged(cohort, analyze):
    results = analyze(cohort, scores=PANEL, **APART).results
    design = np.column_stack(
        [np.ones(240), np.log(cohort.crp), cohort.age, cohort.site == "north", cohort.site == "south"]
    )
    old, ill = (cohort.part == "old").to_numpy(), cohort.ill.to_numpy()
    score = design[~old] @ Logit(ill[old], design[old]).fit(disp=False).params
    found = {row.quantity: row.estimate for row in results.find_rows(group="validation", marker="panel")}
    assert found["brier"] == pytest.approx(np.mean((ill[~old] - expit(score)) ** 2))
    assert found["auc"] == pytest.approx(np.mean(score[ill[~old], None] > score[~ill[~old]]))
    assert found["false_positives"] == np.sum(score[~ill[~old]] >= found["cutoff"])


@pytest.mark.parametrize("sites", [["east", "north", "south"], ["No", "a: {b}, 'c'", "Žilina #1"], [1, 2.5, 10]])
def test_a_pasted_score_gives_the_same_numbers_whatever_becomes_of_the_derivation_data(
    cohort, analyze, tmp_path, sites
):
    cohort["site"] = cohort.site.map(dict(zip(["east", "north", "south"], sites, strict=True)))
    cohort["age"] *= 1e6
    derived = analyze(cohort, scores=PANEL, categorical="site", **APART).results
    frozen = analyze(revised(cohort), scores=pasted(derived, "panel", tmp_path), **APART).results
    for setting in ("", "fixed"):
        assert judged(frozen, "panel", setting) == judged(derived, "panel", setting)


def test_pasted_cutoffs_give_the_same_numbers(cohort, analyze, tmp_path):
    cohort["crp"] = np.where(cohort.ill, 3, 1) * cohort.noise / 3
    derived = analyze(cohort, markers={"crp": {"two_sided": True}}, **APART).results
    keys = pasted(derived, "crp", tmp_path)
    frozen = analyze(revised(cohort), markers={"crp": keys}, **APART).results
    assert judged(frozen, "crp", "youden") != judged(derived, "crp", "youden")
    assert judged(frozen, "crp", f"fixed {keys['cutoffs'][0]}") == judged(derived, "crp", "youden")
    assert judged(frozen, "crp", "two_sided") == judged(derived, "crp", "two_sided")
    new, (low, high) = cohort[cohort.part == "new"], keys["two_sided"]
    found = derived.row("true_positives", "empirical", group="validation", marker="crp", setting="two_sided")
    assert found.estimate == (new.ill & ((new.crp <= low) | (new.crp >= high))).sum()


def test_categories_are_matched_by_name_and_new_ones_left_out(cohort, analyze, tmp_path):
    old, new = cohort[cohort.part == "old"], cohort[(cohort.part == "new") & (cohort.site != "east")]
    typed = pd.concat([new.assign(site=new.site.str.upper()), new[:7].assign(site="Abroad")])
    typed.to_csv(tmp_path / "new.csv", index=False)
    analysis = analyze(old, scores=PANEL, validation={"data": str(tmp_path / "new.csv")})
    formula = logistic_score(old.ill, old[["crp", "age", "site"]], log="crp", folds=2, repeats=1).formula
    brier = analysis.results.row("brier", "probability", group="validation", marker="panel")
    assert brier.estimate == pytest.approx(validate_score(new.ill, new, formula)["brier"].estimate)
    assert brier.n_positive + brier.n_negative == len(new)
    assert any("7 of" in caution and "no weight" in caution for caution in analysis.cautions)
    assert validate_score(typed.ill, typed, formula)["unscored"].estimate == 7


def test_a_frozen_score_without_validation_is_judged_on_all_subjects(cohort, analyze):
    keys = {"intercept": -3, "coefficients": {"crp": 0.5, "site": {"east": 0, "north": 1, "south": -1}}, "cutoff": 1}
    score = -3 + 0.5 * cohort.crp + cohort.site.map(keys["coefficients"]["site"])
    results = analyze(cohort, scores={"known": keys}).results
    found = results.row("true_positives", "empirical", marker="known", setting="fixed")
    assert found.estimate == (cohort.ill & (score >= 1)).sum()
    assert validate_score(cohort.ill, cohort, keys)["true_positives"].estimate == found.estimate


def test_a_cutoff_among_censored_results_is_withheld(cohort, analyze):
    cohort["crp"] = cohort.crp.astype(str).mask((cohort.part == "new") & (cohort.crp < 4), "<4")
    results = analyze(cohort, markers={"crp": {"cutoffs": [3, 4]}}, **APART).results
    (undecided,) = results.find_rows(group="validation", setting="fixed 3")
    assert "either side" in undecided.note
    assert results.find_rows(group="validation", setting="fixed 4", quantity="sensitivity")
