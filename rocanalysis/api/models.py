"""Covariate adjustment, logistic scores and predicted probabilities.

`covariates` and `predictors` are a DataFrame, or a dict of columns by name. A column of text holds
categories, as does any column named in `categorical`. Rows with a missing value are left out.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rocanalysis.analysis.marker import looks_like_ratings
from rocanalysis.analysis.predictors import as_categories, check_categories, check_fittable, frozen_formula, matched
from rocanalysis.api.alignment import rows_aligned
from rocanalysis.api.inputs import (
    Direction,
    array_from,
    check_choice,
    check_confidence,
    check_prevalence,
    check_seed,
    numbers_from,
    refusing,
    sample_from,
    truth_from,
    with_both_classes,
)
from rocanalysis.config import parse
from rocanalysis.config.models import CrossValidation, Score
from rocanalysis.errors import InputError, suggestion
from rocanalysis.ingest.labels import spell
from rocanalysis.stats.accuracy import AT_SAMPLE_PREVALENCE
from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.auc import empirical_auc
from rocanalysis.stats.curve import average_precision, precision
from rocanalysis.stats.cutoffs import fixed_cutoff
from rocanalysis.stats.estimate import Estimate, Estimates
from rocanalysis.stats.models import calibration as risks
from rocanalysis.stats.models.adjusted import AdjustedCurve, Model, adjusted_curve
from rocanalysis.stats.models.predictors import Formula, Predictor
from rocanalysis.stats.models.score import FittedScore, Recipe, fit_score
from rocanalysis.stats.sample import Sample

Columns = Mapping[str, ArrayLike] | pd.DataFrame


@dataclass(frozen=True)
class PrecisionRecall:
    """A point for each observed value as the cut-off, the most specific first."""

    cutoff: Floats
    recall: Floats
    precision: Floats
    average_precision: float


@rows_aligned
def adjusted_roc(
    is_positive: ArrayLike,
    score: ArrayLike,
    covariates: Columns,
    *,
    categorical: Sequence[str] = (),
    model: Model = "auto",
    direction: Direction = "higher",
    confidence: float = 0.95,
    count: ArrayLike | None = None,
    cluster: ArrayLike | None = None,
) -> AdjustedCurve:
    """Janes and Pepe's covariate-adjusted curve and its `auc`. For ratings, `auto` is `strata`."""
    check_choice("model", model, ("auto", "linear", "log_linear", "strata"))
    check_confidence(confidence)
    sample = sample_from(is_positive, score, direction, count, cluster)
    columns = _predictors(covariates, len(sample.score), categorical)
    model = "strata" if model == "auto" and looks_like_ratings(sample) else model
    with refusing("The adjusted curve"):
        return adjusted_curve(sample, columns, model, confidence)


@rows_aligned
def logistic_score(
    is_positive: ArrayLike,
    predictors: Columns,
    *,
    base: Sequence[str] = (),
    log: Sequence[str] = (),
    categorical: Sequence[str] = (),
    markers: Mapping[str, Direction] | Sequence[str] = (),
    folds: int = 10,
    repeats: int | None = None,
    confidence: float = 0.95,
    seed: int = 0,
    count: ArrayLike | None = None,
    cluster: ArrayLike | None = None,
) -> FittedScore:
    """A logistic score of all the `predictors`: its `formula`, `odds_ratios` and cross-validated `auc`.

    `base` names those of a base model, for the test of the others' `added_value`. `markers` names those
    that compete as the best single marker, with their directions if any is `lower`. See `gains` for both.
    """
    check_confidence(confidence)
    check_seed(seed)
    plan = parse(CrossValidation, {"folds": folds, "repeats": repeats}, "logistic_score")
    subjects = _subjects(is_positive, count, cluster)
    columns = {each.name: each for each in _predictors(predictors, len(subjects.score), categorical)}
    base, log = _named("base", base, columns), _named("log", log, columns)
    if len(base) == len(columns):
        raise InputError("Every predictor is in `base`, so there is nothing to add to it.")
    directions = markers if isinstance(markers, Mapping) else {}
    candidates = {}
    for name in _named("markers", markers, columns):
        check_choice("A marker's direction", direction := directions.get(name, "higher"), ("higher", "lower"))
        candidates[name] = columns[name].values * (1 if direction == "higher" else -1)
    ordered = [columns[name] for name in dict.fromkeys([*base, *columns])]
    check_fittable(ordered, log, subjects.count, "logistic_score")
    recipe = Recipe(ordered, len(base), tuple(log), candidates)
    with refusing("The score"):
        return fit_score(subjects, recipe, folds=plan.folds, repeats=plan.repeats, seed=seed, confidence=confidence)


@rows_aligned
def validate_score(
    is_positive: ArrayLike,
    predictors: Columns,
    formula: Formula | Mapping[str, object],
    *,
    design: Literal["cohort", "case_control"] = "cohort",
    confidence: float = 0.95,
    count: ArrayLike | None = None,
    cluster: ArrayLike | None = None,
) -> Estimates:
    """The AUC, calibration and 2x2 measures of a score on new subjects.

    `formula` comes from `logistic_score`, or is a dict with the config keys of a frozen score. `unscored`
    counts the subjects who lack a predictor, or whose category has no weight. With `case_control`, nothing is
    computed at the sample's own prevalence.
    """
    check_choice("design", design, ("cohort", "case_control"))
    check_confidence(confidence)
    if not isinstance(formula, Formula):
        keys = parse(Score, dict(formula) if isinstance(formula, Mapping) else {}, "formula")
        if not keys.coefficients:
            raise InputError("formula needs `intercept` and `coefficients`.")
        formula = frozen_formula(keys)
    subjects = _subjects(is_positive, count, cluster)
    given = _by_name(predictors)
    used = {name: given[name] for name in _named("formula", list(formula.coefficients), given)}
    with refusing("The score"):
        score = formula.apply(matched(_predictors(used, len(subjects.score), ()), formula, "formula"))
    sample = with_both_classes(replace(subjects, score=score + subjects.score))
    found = Estimates(auc=empirical_auc(sample, "score", confidence))
    if formula.cutoff is not None:
        found.update(fixed_cutoff(sample, formula.cutoff, confidence).measures)
    if design == "cohort":
        found.update(_with_slope(sample, None, confidence).measures)
    else:
        found = Estimates({name: each for name, each in found.items() if name not in AT_SAMPLE_PREVALENCE})
        found["calibration_slope"] = risks.calibration_slope(sample, confidence)
    found["unscored"] = Estimate(sum(subjects.sizes) - sum(sample.sizes))
    return found


@rows_aligned
def calibration(
    is_positive: ArrayLike,
    probability: ArrayLike,
    *,
    prevalence: float | None = None,
    direction: Direction = "higher",
    confidence: float = 0.95,
    count: ArrayLike | None = None,
    cluster: ArrayLike | None = None,
) -> risks.Calibration:
    """The calibration slope, intercept and curve, and the Brier score.

    For a case-control sample, give the `prevalence`. With `direction="lower"`, the values are
    probabilities of being negative.
    """
    check_confidence(confidence)
    check_prevalence(prevalence)
    return _with_slope(_log_odds(is_positive, probability, direction, count, cluster), prevalence, confidence)


@rows_aligned
def decision_curve(
    is_positive: ArrayLike,
    probability: ArrayLike,
    *,
    thresholds: ArrayLike = risks.THRESHOLDS,
    prevalence: float | None = None,
    direction: Direction = "higher",
    count: ArrayLike | None = None,
) -> risks.DecisionCurve:
    """The net benefit of acting on the probabilities from each risk threshold on, and of treating everyone."""
    check_prevalence(prevalence)
    levels = np.sort(numbers_from("thresholds", np.atleast_1d(array_from("thresholds", thresholds))))
    if not ((levels > 0) & (levels < 1)).all():
        raise InputError("thresholds must lie between 0 and 1.")
    return risks.decision_curve(_log_odds(is_positive, probability, direction, count, None), prevalence, levels)


@rows_aligned
def precision_recall(
    is_positive: ArrayLike,
    score: ArrayLike,
    *,
    prevalence: float | None = None,
    direction: Direction = "higher",
    count: ArrayLike | None = None,
) -> PrecisionRecall:
    """The precision-recall curve of any marker, at a stated prevalence or else at the sample's."""
    check_prevalence(prevalence)
    sample = sample_from(is_positive, score, direction, count, None)
    tally = sample.tally
    points = sample.sign * tally.values + 0.0, tally.rates[1, :-1], precision(tally, prevalence)
    cutoffs, recall, precisions = (each[::-1] for each in points)
    return PrecisionRecall(cutoffs, recall, precisions, average_precision(tally, prevalence))


def _subjects(is_positive: ArrayLike, count: ArrayLike | None, cluster: ArrayLike | None) -> Sample:
    """A score of 0 for every row that has subjects."""
    truth = truth_from(is_positive)
    return sample_from(truth, np.zeros(len(truth)), "higher", count, cluster)


def _by_name(table: Columns) -> dict[str, ArrayLike]:
    if not isinstance(table, Mapping | pd.DataFrame) or not len(table.keys()):
        raise InputError("Give the columns as a DataFrame, or as a dict such as {'age': ages, 'sex': sexes}.")
    found: dict[str, ArrayLike] = {str(name): values for name, values in table.items()}
    if len(found) < len(table.keys()):
        raise InputError("Two of the columns have the same name.")
    return found


def _predictors(table: Columns, rows: int, categorical: Sequence[str]) -> list[Predictor]:
    found = {name: _predictor(name, values, rows) for name, values in _by_name(table).items()}
    categorical = _named("categorical", categorical, found)
    return [as_categories(each) if name in categorical else each for name, each in found.items()]


def _predictor(name: str, values: ArrayLike, rows: int) -> Predictor:
    if array_from(name, values).shape != (rows,):
        raise InputError(f"{name} must be a flat list of {rows} values, like is_positive.")
    cells = pd.Series(values)
    kind = pd.api.types.infer_dtype(cells)
    if kind in ("integer", "floating", "mixed-integer-float", "boolean", "decimal", "empty"):
        return Predictor(name, np.asarray(cells.to_numpy(np.float64, na_value=np.nan), dtype=np.float64))
    if kind not in ("string", "categorical"):
        raise InputError(f"{name} must hold either numbers or text, not {kind} values.")
    categories = pd.Categorical(cells)
    check_categories(name, len(categories.categories))
    codes = np.where(categories.codes < 0, np.nan, categories.codes + 1.0)
    return Predictor(name, codes, tuple(map(spell, categories.categories)))


def _named(option: str, names: Iterable[str], columns: Collection[str]) -> list[str]:
    several = isinstance(names, Iterable) and not isinstance(names, str)
    listed = list(dict.fromkeys(map(str, names if several else [names])))
    for name in listed:
        if name not in columns:
            raise InputError(f"`{option}` names '{name}', which is not among the columns.{suggestion(name, columns)}")
    return listed


def _log_odds(
    is_positive: ArrayLike,
    probability: ArrayLike,
    direction: Direction,
    count: ArrayLike | None,
    cluster: ArrayLike | None,
) -> Sample:
    sample = sample_from(is_positive, probability, direction, count, cluster)
    values = sample.sign * sample.tally.values
    if values.min() < 0 or values.max() > 1:
        raise InputError("probability must hold numbers from 0 to 1. Divide percentages by 100.")
    return risks.log_odds_of(sample)


def _with_slope(log_odds: Sample, prevalence: float | None, confidence: float) -> risks.Calibration:
    found = risks.calibration(log_odds, prevalence, confidence)
    slope = risks.calibration_slope(log_odds, confidence)
    return replace(found, measures=Estimates(calibration_slope=slope, **found.measures))
