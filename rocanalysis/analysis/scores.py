"""A logistic score fitted to the study's subjects."""

from rocanalysis.analysis.covariates import caution_about_losses
from rocanalysis.analysis.findings import Findings
from rocanalysis.analysis.marker import sample_of
from rocanalysis.analysis.predictors import config_line, formula_keys, predictors_in
from rocanalysis.config import Study
from rocanalysis.ingest.dataset import Dataset
from rocanalysis.stats.estimate import Estimate, UndefinedError
from rocanalysis.stats.models.predictors import Formula, everyone
from rocanalysis.stats.models.score import BEST_SINGLE, INTERCEPT, FittedScore, Recipe, fit_score

_CROSS_VALIDATED = "cross_validated"
_SUBJECTS_PER_TERM = 10


def analyse_score(name: str, dataset: Dataset, study: Study, findings: Findings) -> Formula | None:
    """Returns the formula, unless it is undefined."""
    keys, plan = study.scores[name], study.cross_validation
    markers = {
        each: sample_of(dataset.markers[each], dataset, study.markers[each].direction).score
        for each in keys.columns()
        if each in study.markers
    }
    recipe = Recipe(predictors_in(dataset, keys.columns(), study), len(keys.base), tuple(keys.log), markers)
    subjects = everyone(dataset.is_positive, dataset.count, dataset.cluster)
    try:
        score = fit_score(
            subjects, recipe, folds=plan.folds, repeats=plan.repeats, seed=study.seed, confidence=study.confidence
        )
    except UndefinedError as reason:
        findings.add("auc", _CROSS_VALIDATED, Estimate.undefined(reason))
        findings.caution("no_score", f"The score could not be fitted, because {reason}.")
        return None
    findings = findings.about(score.sizes)
    _add_performance(score, findings)
    _add_terms(score, study, findings)
    findings.add_series("frozen", "yaml", {}, labels=[config_line(name, formula_keys(score.formula))])
    caution_about_losses(findings, sum(subjects.sizes), sum(score.sizes), "The score", "a predictor")
    _caution_about(score, findings)
    return score.formula


def _add_performance(score: FittedScore, findings: Findings) -> None:
    for setting, judged in ({"": score.cross_validated} | score.rivals).items():
        findings.add("auc", _CROSS_VALIDATED, judged.auc, setting)
        findings.add_series("roc", _CROSS_VALIDATED, {"fpr": judged.fpr, "sensitivity": judged.sensitivity}, setting)
    findings.add("auc", "apparent", Estimate(score.apparent_auc, note="on the subjects that it was fitted to"))
    for setting, gain in score.gains.items():
        findings.add("auc_gain", _CROSS_VALIDATED, gain, setting)
    for marker, share in score.chosen.items():
        findings.add("share_of_folds", _CROSS_VALIDATED, Estimate(share), f"{BEST_SINGLE} {marker}")
    findings.add_all(_CROSS_VALIDATED, {"folds": Estimate(score.folds), "repeats": Estimate(score.repeats)})
    for method, test in score.tests.items():
        findings.add("added_value", method, test)
    findings.add_all("logistic", score.at_cutoff, "youden")


def _add_terms(score: FittedScore, study: Study, findings: Findings) -> None:
    method = "firth" if score.penalized else "logistic"
    for term, coefficient in score.coefficients.items():
        if term == INTERCEPT and study.design == "case_control":
            coefficient = Estimate(coefficient.estimate, note="set by the ratio of cases to controls, not by any risk")
        findings.add("coefficient", method, coefficient, term)
    for term, ratio in score.odds_ratios.items():
        findings.add("odds_ratio", method, ratio, term)
    findings.add("formula_digits", method, Estimate(score.digits))


def _caution_about(score: FittedScore, findings: Findings) -> None:
    if score.penalized:
        findings.caution(
            "separated_score",
            "Its predictors separate some or all subjects of one class from the other, so the usual fit has no "
            "finite coefficients. Firth's penalised fit is shown; the largest odds ratios are very uncertain.",
        )
    if score.redundant:
        findings.caution(
            "redundant_terms",
            f"Left out as constant or determined by the other terms: {', '.join(score.redundant)}.",
        )
    if score.collinear:
        findings.caution(
            "collinear",
            f"These terms nearly repeat others, so their separate odds ratios are unstable: "
            f"{', '.join(score.collinear)}.",
        )
    if (fewest := min(score.units)) < _SUBJECTS_PER_TERM * score.parameters:
        findings.caution(
            "overfitted",
            f"The smaller class has {fewest} subjects, fewer than {_SUBJECTS_PER_TERM} for each of the score's "
            f"coefficients, so its odds ratios may be exaggerated.",
        )
