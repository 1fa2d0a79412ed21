"""How much a cut-off flatters itself on the data that chose it, and limits that allow for that."""

import math
from dataclasses import replace

import numpy as np

from rocanalysis.stats.accuracy import Table, measures
from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.estimate import Estimate, Estimates
from rocanalysis.stats.resampling import Resamples, Scheme
from rocanalysis.stats.rules import Rule, choose_in_resamples
from rocanalysis.stats.spanned import widened

_VALIDATED = ("youden", "sensitivity", "specificity")
_NONE_LEFT_OUT = "no resample left out subjects of both classes"
_LEAST, _MOST = 0.85, 1.15
"""The optimism is itself an estimate, so the limits allow for these multiples of it."""
_LUCK = 2.5
"""Further margins of error, if no resample would report a cut-off. All three were chosen by simulation."""


def rates_and_optimism(resamples: Resamples, rule: Rule) -> tuple[Floats, Floats, float]:
    """For the false and true positive rates at each resample's own cut-off: those of the subjects left out,
    and the mean by which those in the resample exceed the whole sample's (Efron 1983).

    Last comes the share of resamples that would report no cut-off.
    """
    terms = rule.terms
    found = resamples.apply(
        lambda drawn, rest: choose_in_resamples(drawn, rest, terms), Scheme.STRATIFIED, Scheme.LEFT_OUT
    )
    found = found[~np.isnan(found[:, :2]).any(axis=1)]
    in_sample = resamples.tally.rates[:, found[:, 4].astype(np.int64)].T
    count, unreported = max(len(found), 1), np.count_nonzero(~rule.reports(found[:, 0], found[:, 1]))
    return found[:, 2:4], (found[:, :2] - in_sample).sum(axis=0) / count, float(unreported / count)


def honest_measures(
    table: Table, left_out: Floats, optimism: Floats, confidence: float, note: str, unreported: float = 0
) -> Estimates:
    """The apparent measures with limits that allow for the optimism, and the out-of-bag ones."""
    expected = _expected_measures(table, left_out, confidence)
    if expected is None:
        return apparent_only(table, _NONE_LEFT_OUT)
    return _with_validated(corrected_measures(table, optimism, confidence, unreported), expected, note)


def validated_measures(table: Table, left_out: Floats, confidence: float, note: str) -> Estimates:
    """The apparent measures, with limits stretched to hold those of the out-of-bag rates as well."""
    expected = _expected_measures(table, left_out, confidence)
    if expected is None:
        return apparent_only(table, _NONE_LEFT_OUT)
    found = measures(table, confidence)
    return _with_validated(widened(found, [found, expected], "out_of_bag"), expected, note)


def apparent_only(table: Table, reason: str) -> Estimates:
    """The measures of a chosen rule that cannot be validated, and so has no honest limits."""
    found = measures(table, 0.95)
    for name, measure in found.items():
        if measure.interval:
            found[name] = replace(measure, se=math.nan).without_interval(reason)
    found.update({f"{name}_validated": Estimate.undefined(reason) for name in _VALIDATED})
    return found


def corrected_measures(table: Table, optimism: Floats, confidence: float, unreported: float = 0) -> Estimates:
    """The apparent measures, with the limits of tables from whose rates the optimism has been taken.

    A cut-off that a share of resamples leaves `unreported` may be here by luck, which no resample of it can show.
    """
    found = measures(table, confidence)
    passes, hits = found["specificity"], found["sensitivity"]
    rates = np.array([1 - passes.estimate, hits.estimate])
    luck = _LUCK * unreported * np.array([passes.lower - passes.estimate, hits.estimate - hits.lower])
    shifts = _LEAST * optimism, _MOST * optimism + luck
    corrected = [measures(table.with_rates(*np.clip(rates - shift, 0, 1)), confidence) for shift in shifts]
    return widened(found, corrected, "optimism")


def _expected_measures(table: Table, left_out: Floats, confidence: float) -> Estimates | None:
    usable = left_out[~np.isnan(left_out).any(axis=1)]
    return measures(table.with_rates(*usable.mean(axis=0)), confidence) if len(usable) else None


def _with_validated(found: Estimates, expected: Estimates, note: str) -> Estimates:
    # A table that lacks a class has no J.
    for name in (name for name in _VALIDATED if name in expected):
        found[f"{name}_validated"] = Estimate(expected[name].estimate).noting("out-of-bag bootstrap", note)
    return found
