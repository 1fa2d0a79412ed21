"""How much a cut-off flatters itself on the data that chose it, and limits that allow for that."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rocanalysis.stats.accuracy import Table, measures
from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.estimate import Estimate, Estimates
from rocanalysis.stats.resampling import Resamples, Scheme
from rocanalysis.stats.rules import Rule, choose_in_resamples

_VALIDATED = ("youden", "sensitivity", "specificity")
_NONE_LEFT_OUT = "no resample left out subjects of both classes"
_MULTIPLES = (1, 1.5)
"""The bootstrap finds only about two thirds of the optimism in a maximum, so the limits allow for both."""


def rates_and_optimism(resamples: Resamples, rule: Rule) -> tuple[Floats, Floats]:
    """For the false and true positive rates at each resample's own cut-off: those of the subjects left out,
    and the mean by which those in the resample exceed the whole sample's (Efron 1983).
    """
    terms = rule.terms
    found = resamples.apply(
        lambda drawn, rest: choose_in_resamples(drawn, rest, terms), Scheme.STRATIFIED, Scheme.LEFT_OUT
    )
    found = found[~np.isnan(found[:, :2]).any(axis=1)]
    in_sample = resamples.tally.rates[:, found[:, 4].astype(np.int64)].T
    return found[:, 2:4], (found[:, :2] - in_sample).sum(axis=0) / max(len(found), 1)


def honest_measures(table: Table, left_out: Floats, optimism: Floats, confidence: float, note: str) -> Estimates:
    """The apparent measures with limits that allow for the optimism, and the out-of-bag ones."""
    expected = _expected_measures(table, left_out, confidence)
    if expected is None:
        return apparent_only(table, _NONE_LEFT_OUT)
    return _with_validated(corrected_measures(table, optimism, confidence), expected, note)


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


def widened(found: Estimates, others: Sequence[Estimates], suffix: str) -> Estimates:
    """The apparent measures, each with an interval that holds it and its intervals in all the `others`."""
    spanned = {
        name: _spanning(apparent, [each[name] for each in others], suffix)
        for name, apparent in found.items()
        if apparent.interval and name != "prevalence"
    }
    return Estimates(found | spanned)


def corrected_measures(table: Table, optimism: Floats, confidence: float) -> Estimates:
    """The apparent measures, with the limits of a table from whose rates the optimism has been taken."""
    found = measures(table, confidence)
    rates = np.array([1 - found["specificity"].estimate, found["sensitivity"].estimate])
    corrected = [measures(table.with_rates(*np.clip(rates - k * optimism, 0, 1)), confidence) for k in _MULTIPLES]
    return widened(found, corrected, "optimism")


def _spanning(apparent: Estimate, limits: list[Estimate], suffix: str) -> Estimate:
    """The apparent value with an interval that holds it and all of these intervals."""
    limits = [each for each in limits if each.interval] or [apparent]
    lower = min(apparent.estimate, *(each.lower for each in limits))
    upper = max(apparent.estimate, *(each.upper for each in limits))
    # The longer name is that of the modified interval, if any of them is.
    name = max((each.interval for each in limits), key=len)
    return replace(apparent, lower=lower, upper=upper, interval=f"{name}_{suffix}")


def _expected_measures(table: Table, left_out: Floats, confidence: float) -> Estimates | None:
    usable = left_out[~np.isnan(left_out).any(axis=1)]
    return measures(table.with_rates(*usable.mean(axis=0)), confidence) if len(usable) else None


def _with_validated(found: Estimates, expected: Estimates, note: str) -> Estimates:
    # A table that lacks a class has no J.
    for name in (name for name in _VALIDATED if name in expected):
        found[f"{name}_validated"] = Estimate(expected[name].estimate).noting("out-of-bag bootstrap", note)
    return found
