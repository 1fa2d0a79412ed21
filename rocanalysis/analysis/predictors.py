"""A study's columns as its models read them, and formulas as its config states them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import yaml

from rocanalysis.config import Study
from rocanalysis.config.models import Score
from rocanalysis.errors import InputError
from rocanalysis.ingest.dataset import Dataset
from rocanalysis.ingest.labels import label_position
from rocanalysis.ingest.limits import MAX_CATEGORIES
from rocanalysis.results.records import exact_text
from rocanalysis.stats.arrays import Ints
from rocanalysis.stats.models.predictors import Formula, Predictor

MOST_COUNTED = 2_000_000


def predictors_in(dataset: Dataset, names: Sequence[str], study: Study) -> list[Predictor]:
    found = []
    for name in names:
        column = dataset.markers.get(name) or dataset.covariates[name]
        predictor = Predictor(name, column.values, column.levels, column.is_censored())
        has_levels = name in study.markers and study.markers[name].levels
        found.append(as_categories(predictor) if has_levels or name in study.categorical else predictor)
    return found


def as_categories(predictor: Predictor) -> Predictor:
    """Each distinct number as a category."""
    if predictor.levels:
        return predictor
    missing = np.isnan(predictor.values)
    distinct = np.unique(predictor.values[~missing])
    check_categories(predictor.name, len(distinct))
    codes = np.where(missing, np.nan, np.searchsorted(distinct, predictor.values) + 1)
    return Predictor(predictor.name, codes, tuple(map(exact_text, distinct)))


def check_categories(name: str, categories: int) -> None:
    if categories > MAX_CATEGORIES:
        raise InputError(f"'{name}' has {categories:,} categories, and a model takes at most {MAX_CATEGORIES}.")


def check_fittable(predictors: Sequence[Predictor], log: Sequence[str], count: Ints | None, where: str) -> None:
    for predictor in predictors:
        if predictor.levels and predictor.name in log:
            raise InputError(f"{where}: '{predictor.name}' holds categories, which have no logarithm.")
    if count is not None and count.sum() > max(MOST_COUNTED, len(count)):
        raise InputError(
            f"{where}: cross-validation deals out single subjects, so `count` may add up to at most "
            f"{MOST_COUNTED:,}, not {count.sum():,}."
        )


def frozen_formula(keys: Score) -> Formula:
    return Formula(keys.intercept or 0.0, keys.coefficients, tuple(keys.log), keys.cutoff)


def matched(predictors: Sequence[Predictor], formula: Formula, where: str) -> list[Predictor]:
    """The predictors with their categories spelled as in the formula. Raises InputError if they do not suit it."""
    found = []
    for predictor in predictors:
        weight = formula.coefficients[predictor.name]
        if isinstance(weight, Mapping):
            predictor = as_categories(predictor)
            levels = tuple(_spelled_as(level, list(weight)) for level in predictor.levels)
            predictor = replace(predictor, levels=levels)
        elif predictor.levels:
            raise InputError(
                f"{where}: '{predictor.name}' holds categories, so it needs a weight for each, "
                f"such as {{{predictor.levels[0]}: 0, {predictor.levels[-1]}: 0.5}}."
            )
        found.append(predictor)
    return found


def _spelled_as(level: str, known: list[str]) -> str:
    place = None if level in known else label_position(level, known)
    return level if place is None else known[place]


def formula_keys(formula: Formula) -> dict[str, object]:
    """The config keys of a frozen score."""
    keys = {"intercept": formula.intercept, "coefficients": formula.coefficients, "log": list(formula.log)}
    return {key: value for key, value in (keys | {"cutoff": formula.cutoff}).items() if value not in (None, [])}


def config_line(key: str, value: object) -> str:
    """`key: value` on one line, so that it can be pasted at any indentation. Numbers keep every digit."""
    text = yaml.safe_dump({key: value}, default_flow_style=True, width=math.inf, allow_unicode=True, sort_keys=False)
    return text.strip()[1:-1]
