"""One simulated study, analysed by the functions that a report calls, and each result beside its true value."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from benchmarks.intervals import truths
from benchmarks.intervals.designs import Design
from rocanalysis.stats import rules
from rocanalysis.stats.accuracy import at_prevalence, expected_cost
from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.auc import empirical_auc
from rocanalysis.stats.bands import Band, fpr_grid, joint_region
from rocanalysis.stats.binormal import WHOLE_AREA, BinormalCurve
from rocanalysis.stats.cutoffs import chosen_cutoff, fixed_cutoff
from rocanalysis.stats.empirical import empirical_summary, pointwise_band
from rocanalysis.stats.estimate import Estimate, Estimates, UndefinedError
from rocanalysis.stats.normal_model import NormalModel
from rocanalysis.stats.ordinal import fit_ordinal
from rocanalysis.stats.resampling import Resamples, resample
from rocanalysis.stats.sample import Sample
from rocanalysis.stats.summaries import Height, PartialArea, Summary
from rocanalysis.stats.two_sided import two_sided_rule

LEVEL = 0.95
AREAS = (PartialArea("fpr", 0, 0.2), PartialArea("fpr", 0.1, 0.3), PartialArea("sensitivity", 0.9, 1))
HEIGHTS = (Height("specificity", 0.9), Height("sensitivity", 0.9))
BAND_FPR = np.array([0.01, 0.05, 0.2, 0.5, 0.8])
RULES = {
    "Youden": rules.YOUDEN,
    "closest to the corner": rules.NAMED["closest_topleft"],
    "weighted 3:1": rules.weighted(Fraction(3), Fraction(1)),
    "sensitivity at least 0.9": rules.min_sensitivity(0.9),
    "specificity at least 0.9": rules.min_specificity(0.9),
}
_FIXED_AT_FPR = (0.2, 0.02)
_FOR_LIMITS, _FOR_MEANS = 400, 100
"""Replicates. Fewer than a report's 2,000 save time; the percentiles of 400 have the same level."""
_COHORT_MEASURES = ("ppv", "npv", "accuracy", "prevalence")


@dataclass(frozen=True)
class Trial:
    """One interval. It was withheld if `covered` is None, or if the study yields no trial for it."""

    quantity: str
    covered: bool | None
    width: float = math.nan
    detail: str = ""
    """Tells apart the cells of one design."""


Trials = Iterator[Trial]


def _trial(quantity: str, result: Estimate, truth: float, detail: str = "") -> Trials:
    if math.isnan(result.lower):
        yield Trial(quantity, None, detail=detail)
    elif not math.isnan(truth):
        covered = result.lower - 1e-12 <= truth <= result.upper + 1e-12
        yield Trial(quantity, covered, result.upper - result.lower, detail)


def _resamples(sample: Sample, replicates: int, rng: np.random.Generator) -> Resamples:
    return resample([sample], replicates, int(rng.integers(2**32)))[0]


def _summaries(design: Design, estimate: Callable[[Summary], Estimate], latent: bool = False) -> Trials:
    population = design.latent if latent else design.population
    for summary in AREAS if design.scale == "binary" else AREAS + HEIGHTS:
        truth = truths.summary(population, summary)
        yield from _trial(f"{summary.quantity}, {summary.setting}", estimate(summary), truth)


def _pointwise(quantity: str, band: Band, truth: Floats) -> Trials:
    for fpr, lower, upper, height in zip(band.fpr, band.lower, band.upper, truth, strict=True):
        yield from _trial(quantity, Estimate(lower=lower, upper=upper), height, f"FPR {fpr}")


def _simultaneous(quantity: str, band: Band, truth: Floats) -> Trial:
    inside = (band.lower - 1e-9 <= truth) & (truth <= band.upper + 1e-9)
    return Trial(quantity, bool(inside.all()), float(np.mean(band.upper - band.lower)))


def auc(design: Design, rng: np.random.Generator) -> Trials:
    sample, truth = design.draw(rng), design.population.auc
    yield from _trial("auc", empirical_auc(sample, "score", LEVEL), truth)
    wald = empirical_auc(sample, "wald", LEVEL)
    # Other programs print a point where we withhold Wald's interval.
    point = Estimate(lower=wald.estimate, upper=wald.estimate)
    yield from _trial("auc by Wald, for comparison", wald if wald.interval else point, truth)


def curve(design: Design, rng: np.random.Generator) -> Trials:
    sample, population = design.draw(rng), design.population
    resamples = _resamples(sample, _FOR_LIMITS, rng)
    yield from _summaries(design, lambda summary: empirical_summary(resamples, summary, LEVEL))
    with suppress(UndefinedError):
        band = pointwise_band(resamples, BAND_FPR, LEVEL)
        yield from _pointwise("pointwise band", band, population.sensitivity(BAND_FPR))
        if sample.cluster is None:
            region = joint_region(sample.tally.counts[None], fpr_grid(201), math.sqrt(LEVEL))
            yield _simultaneous("Kolmogorov-Smirnov band", region, population.sensitivity(region.fpr))


def _measures(where: str, found: Estimates, truth: dict[str, float], detail: str) -> Trials:
    """Those that do not depend on the sample's own prevalence."""
    for name, result in found.items():
        if name in truth and name not in _COHORT_MEASURES:
            yield from _trial(f"{name} at {where}", result, truth[name], detail)
    stated = at_prevalence(found, truths.STATED_PREVALENCE)
    stated["expected_cost"] = expected_cost(found, *truths.COSTS, truths.STATED_PREVALENCE)
    for name, result in stated.items():
        yield from _trial(f"{name} at {where}, stated prevalence", result, truth[name], detail)


def chosen(name: str, design: Design, rng: np.random.Generator) -> Trials:
    with suppress(UndefinedError):
        result = chosen_cutoff(_resamples(design.draw(rng), _FOR_MEANS, rng), RULES[name], LEVEL)
        best = truths.cutoff(design.population, RULES[name], result.cutoff.estimate)
        yield from _trial(f"cutoff, {name}", result.cutoff, best)
        achieved = truths.measures(*design.population.rates(result.cutoff.estimate))
        yield from _measures("a chosen cut-off", result.measures, achieved, name)


def two_sided(design: Design, rng: np.random.Generator) -> Trials:
    with suppress(UndefinedError):
        rule = two_sided_rule(_resamples(design.draw(rng), _FOR_MEANS, rng), LEVEL)
        achieved = truths.measures(*(1 - design.population.rates(rule.low) + design.population.rates(rule.high)))
        yield from _measures("a two-sided rule", rule.measures, achieved, "")


def _fixed_cutoffs(design: Design) -> dict[str, float]:
    if design.scale == "binary":
        return {"": 1.0}
    return {f"near FPR {fpr}": truths.cutoff_near(design.population, fpr) for fpr in _FIXED_AT_FPR}


def fixed(design: Design, rng: np.random.Generator) -> Trials:
    sample = design.draw(rng)
    for detail, value in _fixed_cutoffs(design).items():
        truth = truths.measures(*design.population.rates(value))
        yield from _measures("a fixed cut-off", fixed_cutoff(sample, value, LEVEL).measures, truth, detail)


def cohort(design: Design, rng: np.random.Generator) -> Trials:
    sample = design.draw(rng, cohort=True)
    results = {"fixed": fixed_cutoff(sample, next(iter(_fixed_cutoffs(design).values())), LEVEL)}
    if design.scale != "binary":
        with suppress(UndefinedError):
            results["chosen"] = chosen_cutoff(_resamples(sample, _FOR_MEANS, rng), rules.YOUDEN, LEVEL)
    for kind, result in results.items():
        truth = truths.measures(*design.population.rates(result.cutoff.estimate), prevalence=design.prevalence)
        for name in _COHORT_MEASURES:
            quantity = name if name == "prevalence" else f"{name} at a {kind} cut-off"
            if (name, kind) != ("prevalence", "chosen"):
                yield from _trial(quantity, result.measures[name], truth[name])


def _binormal_curve(design: Design, fitted: BinormalCurve) -> Trials:
    population = design.latent
    yield from _trial("auc", fitted.limits(WHOLE_AREA, LEVEL), population.auc)
    for (name, result), truth in zip(fitted.parameters(LEVEL).items(), truths.parameters(population), strict=True):
        yield from _trial(name, result, truth)
    yield from _summaries(design, lambda summary: fitted.limits(summary, LEVEL), latent=True)
    if not fitted.no_interval:
        band = fitted.band(BAND_FPR, LEVEL, simultaneous=False)
        yield from _pointwise("pointwise band", band, population.sensitivity(band.fpr))
        band = fitted.band(fpr_grid()[1:-1], LEVEL, simultaneous=True)
        yield _simultaneous("Working-Hotelling band", band, population.sensitivity(band.fpr))


def _normal_model(design: Design, rng: np.random.Generator) -> NormalModel:
    return NormalModel.fitted(design.draw(rng), "none" if design.power is None else "auto")


def binormal(design: Design, rng: np.random.Generator) -> Trials:
    yield from _binormal_curve(design, _normal_model(design, rng).curve)


def optimum(name: str, design: Design, rng: np.random.Generator) -> Trials:
    found = _normal_model(design, rng).optimum(RULES[name], LEVEL)
    best = truths.cutoff(design.population, RULES[name], found["cutoff"].estimate)
    truth = truths.measures(*design.population.rates(best)) | {"cutoff": best}
    for quantity, result in found.items():
        yield from _trial(quantity, result, truth[quantity], name)


def ratings(design: Design, rng: np.random.Generator) -> Trials:
    with suppress(UndefinedError):
        yield from _binormal_curve(design, fit_ordinal(design.draw(rng)).curve)
