"""Covariate adjustment, fitted scores, validation and calibration."""

from collections.abc import Callable

from rocanalysis.analysis.covariates import adjust_for_covariates
from rocanalysis.analysis.findings import Findings
from rocanalysis.analysis.marker import MarkerRun
from rocanalysis.analysis.predictors import check_fittable, frozen_formula, matched, predictors_in
from rocanalysis.analysis.probabilities import analyse_probability
from rocanalysis.analysis.rules import fixed_value
from rocanalysis.analysis.scores import analyse_score
from rocanalysis.analysis.validation import judge_score, validate_marker
from rocanalysis.config import Study
from rocanalysis.errors import InputError
from rocanalysis.ingest.dataset import Dataset
from rocanalysis.results.records import VALIDATION


def check_models(dataset: Dataset, study: Study) -> None:
    """Raises InputError if a fixed cut-off or the keys of a model do not suit the data. Fits nothing."""
    for name, marker in study.markers.items():
        limits = marker.two_sided if isinstance(marker.two_sided, tuple) else ()
        if typed := [*(("cutoffs", each) for each in marker.cutoffs), *(("two_sided", each) for each in limits)]:
            run = MarkerRun.of(name, dataset, study)
            for key, value in typed:
                fixed_value(run, value, key)
    if study.outcome in study.model_columns():
        raise InputError(f"'{study.outcome}' is the outcome, so it cannot be a covariate or a predictor.")
    predictors_in(dataset, study.covariates, study)
    for name, keys in study.scores.items():
        where = f"scores.{name}"
        if not name or name in study.markers:
            raise InputError(f"{where}: a score needs a name of its own, which no marker has.")
        if keys.coefficients:
            judged = dataset.validation or dataset
            matched(predictors_in(judged, keys.columns(), study), frozen_formula(keys), where)
        else:
            check_fittable(predictors_in(dataset, keys.columns(), study), keys.log, dataset.count, where)


def analyse_models(
    markers: list[MarkerRun],
    dataset: Dataset,
    study: Study,
    findings: Findings,
    progress: Callable[[str], None],
) -> None:
    apart = findings.about(group=VALIDATION)
    for marker in markers:
        own = findings.about(marker.sample.sizes, marker=marker.name)
        if study.covariates:
            progress(f"adjusting {marker.name}")
            adjust_for_covariates(marker, dataset, own)
        if marker.keys.probability:
            analyse_probability(marker, own)
        if dataset.validation:
            validate_marker(marker, dataset.validation, own)
    for name, keys in study.scores.items():
        progress(f"judging {name}")
        own = findings.about(marker=name)
        formula = frozen_formula(keys) if keys.coefficients else analyse_score(name, dataset, study, own)
        if formula and dataset.validation:
            judge_score(name, formula, dataset.validation, study, apart.about(marker=name))
        elif formula and keys.coefficients:
            judge_score(name, formula, dataset, study, own)
