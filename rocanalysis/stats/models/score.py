"""A logistic score from several columns: its formula, its terms, and how it does under cross-validation."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from rocanalysis.stats.accuracy import CELLS, Table
from rocanalysis.stats.arrays import Bools, Floats, Ints
from rocanalysis.stats.curve import area
from rocanalysis.stats.cutoffs import useful_optima
from rocanalysis.stats.estimate import Estimate, Estimates, UndefinedError, html_table
from rocanalysis.stats.models.cross_validation import (
    CrossValidated,
    Learner,
    best_marker,
    cross_validate,
    deal_folds,
    default_repeats,
)
from rocanalysis.stats.models.inference import added_value, coefficient_estimates, variance_inflation
from rocanalysis.stats.models.logistic import LogisticFit, fit_logistic, one_thread
from rocanalysis.stats.models.predictors import Formula, Predictor, in_order, row_worth, taken
from rocanalysis.stats.models.printing import fit_to_print
from rocanalysis.stats.optimism import validated_measures
from rocanalysis.stats.rules import YOUDEN
from rocanalysis.stats.sample import Sample

INTERCEPT = "(intercept)"
BASE, BEST_SINGLE = "base", "best single marker"
_FEWEST_IN_A_CLASS = 3
_INFLATED = 10
_RATES = ("sensitivity", "specificity", "youden")


@dataclass(frozen=True)
class Recipe:
    """What to fit. The first `base` predictors are the base model."""

    predictors: Sequence[Predictor]
    base: int = 0
    log: tuple[str, ...] = ()
    markers: Mapping[str, Floats] = field(default_factory=dict)
    """The candidates for the best single marker, oriented so that higher points to positive."""


@dataclass(frozen=True)
class FittedScore:
    formula: Formula
    digits: int
    """The significant digits to which its weights may be rounded."""
    coefficients: Estimates
    """By term: `age`, `ln(ndka)`, `sex=M`. The first category is the reference."""
    odds_ratios: Estimates
    penalized: bool
    """Whether the classes are separated, so that the fit is Firth's."""
    collinear: tuple[str, ...]
    """Numeric terms with a variance inflation factor above 10."""
    redundant: tuple[str, ...]
    parameters: int
    apparent_auc: float
    cross_validated: CrossValidated
    rivals: dict[str, CrossValidated]
    """The base model and the best single marker, on the same folds."""
    chosen: dict[str, float]
    """The share of training folds in which each marker was the best."""
    tests: Estimates
    """Of the terms added to a base model, by name. The first leads."""
    at_cutoff: Estimates
    sizes: tuple[int, int]
    units: tuple[int, int]
    folds: int
    repeats: int

    @property
    def auc(self) -> Estimate:
        """The cross-validated AUC."""
        return self.cross_validated.auc

    @property
    def added_value(self) -> Estimate | None:
        """The leading test of the added terms; None without a base model."""
        return next(iter(self.tests.values()), None)

    @property
    def gains(self) -> Estimates:
        """The cross-validated AUC less that of each rival."""
        reason = "the usual variance of a difference in AUC does not hold for nested or cross-validated scores"
        gains = {name: self.auc.estimate - rival.auc.estimate for name, rival in self.rivals.items()}
        return Estimates({name: Estimate(gain).without_interval(reason) for name, gain in gains.items()})

    def _repr_html_(self) -> str:
        shown = {"cross-validated AUC": self.auc} | {f"gain over {name}": gain for name, gain in self.gains.items()}
        shown |= self.tests
        return html_table(shown | {f"odds ratio, {term}": ratio for term, ratio in self.odds_ratios.items()})


@dataclass(frozen=True)
class _Term:
    name: str
    predictor: str
    level: str | None
    column: Floats | None
    """None for a reference category."""


def fit_score(
    subjects: Sample, recipe: Recipe, *, folds: int, repeats: int | None, seed: int, confidence: float
) -> FittedScore:
    """Fit on the rows of `subjects` that have every predictor. Raises UndefinedError."""
    # By oriented values, so that negating a marker and its direction leaves the folds as they are.
    oriented = [replace(each, values=recipe.markers.get(each.name, each.values)) for each in recipe.predictors]
    rows = in_order(subjects, oriented)
    # Folds split subjects, not the rows that stand for several.
    rows = rows if subjects.count is None else np.repeat(rows, subjects.count[rows])
    sample = taken(replace(subjects, count=None), rows)
    if not len(rows) or min(sample.units) < _FEWEST_IN_A_CLASS:
        raise UndefinedError(f"a class has fewer than {_FEWEST_IN_A_CLASS} subjects with all the predictors")
    predictors = [each.at(rows) for each in recipe.predictors]
    terms = [term for each in predictors for term in _terms(each, log=each.name in recipe.log)]
    fitted = [term for term in terms if term.column is not None]
    columns = np.array([term.column for term in fitted]).reshape(len(fitted), len(rows)).T
    base_names = [each.name for each in predictors[: recipe.base]]
    base_columns = sum(term.predictor in base_names for term in fitted)
    folds, repeats = min(folds, *sample.units), repeats or default_repeats(len(rows))
    dealt = deal_folds(sample, folds, repeats, seed)
    chosen: Counter[str] = Counter()
    # Only Firth's penalty feels this weight: it must be set against subjects, not against their rows.
    weights = np.full(len(rows), float(row_worth(sample)))
    with one_thread():
        fit = fit_logistic(sample.is_positive, columns, weights)
        if len(fit.kept) == 1:
            raise UndefinedError("every predictor is constant")
        if len(fit.kept) >= sum(sample.units):
            raise UndefinedError("there are no more subjects than coefficients")
        judged = cross_validate(sample, _refit(sample, columns, fit), dealt, confidence)
        learners = {}
        if recipe.base:
            base = columns[:, :base_columns]
            learners[BASE] = _refit(sample, base, fit_logistic(sample.is_positive, base, weights))
        if recipe.markers and len(predictors) > 1:
            markers = {name: replace(sample, score=score[rows]) for name, score in recipe.markers.items()}
            learners[BEST_SINGLE] = best_marker(markers, chosen)
        rivals = {name: cross_validate(sample, learn, dealt, confidence) for name, learn in learners.items()}
        names = [INTERCEPT, *(term.name for term in fitted)]
        estimates = dict(zip(names, coefficient_estimates(fit, sample.cluster, confidence), strict=True))
        tests = added_value(fit, base_columns, sample.cluster) if recipe.base else Estimates()
        inflated = fit.kept[variance_inflation(fit) > _INFLATED]
    coefficients = Estimates({INTERCEPT: estimates[INTERCEPT]})
    coefficients.update({term.name: estimates.get(term.name, Estimate(0, note="reference")) for term in terms})
    redundant = tuple(name for place, name in enumerate(names) if place not in fit.kept)
    odds_ratios = Estimates({term.name: _exponential(coefficients[term.name]) for term in terms})
    odds_ratios.update(dict.fromkeys(redundant, Estimate.undefined("it is constant, or determined by earlier terms")))
    formula = _formula(terms, coefficients, recipe.log)
    scored = replace(sample, score=formula.apply(predictors))
    cutoff, at_cutoff = _youden_cutoff(scored, judged, confidence)
    formula, digits = fit_to_print(replace(formula, cutoff=cutoff), predictors, scored.score)
    if formula.cutoff is not None:
        at_cutoff["cutoff"] = Estimate(formula.cutoff)
    return FittedScore(
        formula=formula,
        digits=digits,
        coefficients=coefficients,
        odds_ratios=odds_ratios,
        penalized=fit.penalized,
        collinear=tuple(names[place] for place in inflated if fitted[place - 1].level is None),
        redundant=redundant,
        parameters=len(fit.kept) - 1,
        apparent_auc=float(area(scored.tally.counts[None])[0]),
        cross_validated=judged,
        rivals=rivals,
        chosen={name: times / (folds * repeats) for name, times in chosen.most_common()},
        tests=tests,
        at_cutoff=at_cutoff,
        sizes=sample.sizes,
        units=sample.units,
        folds=folds,
        repeats=repeats,
    )


def _terms(predictor: Predictor, *, log: bool) -> list[_Term]:
    name = predictor.name
    if not predictor.levels:
        return [_Term(f"ln({name})" if log else name, name, None, predictor.numbers(log=log))]
    codes: Ints = np.unique(predictor.values).astype(np.int64)
    return [
        _Term(f"{name}={level}", name, level, None if code == codes[0] else 1.0 * (predictor.values == code))
        for code, level in ((code, predictor.levels[code - 1]) for code in codes)
    ]


def _refit(sample: Sample, columns: Floats, whole: LogisticFit) -> Learner:
    def learn(training: Bools) -> Floats:
        weights = whole.problem.count[training]
        return fit_logistic(sample.is_positive[training], columns[training], weights, like=whole).predict(columns)

    return learn


def _formula(terms: Sequence[_Term], coefficients: Estimates, log: tuple[str, ...]) -> Formula:
    weights: dict[str, float | Mapping[str, float]] = {}
    categories: dict[str, dict[str, float]] = {}
    for term in terms:
        weight = coefficients[term.name].estimate
        if term.level is not None:
            categories.setdefault(term.predictor, {})[term.level] = weight
        weights[term.predictor] = categories.get(term.predictor, weight)
    return Formula(coefficients[INTERCEPT].estimate, weights, log)


def _exponential(coefficient: Estimate) -> Estimate:
    with np.errstate(over="ignore"):
        estimate, lower, upper = np.exp([coefficient.estimate, coefficient.lower, coefficient.upper])
    return replace(coefficient, estimate=estimate, se=np.nan, lower=lower, upper=upper)


def _youden_cutoff(scored: Sample, judged: CrossValidated, confidence: float) -> tuple[float | None, Estimates]:
    """The rates at the cut-off, with limits that allow for having fitted the score and chosen the cut-off."""
    try:
        best = useful_optima(scored, YOUDEN)[0]
    except UndefinedError as reason:
        return None, Estimates(cutoff=Estimate.undefined(reason))
    cutoff = float(scored.tally.values[best])
    expected = (scored.tally.rates[:, best] - judged.optimism).clip(0, 1)
    measures = validated_measures(Table.of(scored, scored.score >= cutoff), expected[None], confidence, "")
    found = Estimates({"cutoff": Estimate(cutoff)} | {cell: measures[cell] for cell in CELLS})
    for name in _RATES:
        found[name] = replace(measures[name], interval=measures[name].interval.replace("out_of_bag", "cross_validated"))
        found[f"{name}_validated"] = Estimate(
            measures[f"{name}_validated"].estimate, note="less its cross-validated optimism"
        )
    return cutoff, found
