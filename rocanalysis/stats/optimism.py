"""How much a cut-off flatters itself on the data that chose it, and limits that allow for that."""

from dataclasses import replace

import numpy as np

from rocanalysis.stats.accuracy import Table, measures
from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.estimate import Estimate, Estimates
from rocanalysis.stats.resampling import Resamples, Scheme
from rocanalysis.stats.rules import Rule, choose_in_resamples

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


def corrected_measures(table: Table, optimism: Floats, confidence: float) -> Estimates:
    """The apparent measures, with the limits of a table from whose rates the optimism has been taken."""
    found = measures(table, confidence)
    rates = np.array([1 - found["specificity"].estimate, found["sensitivity"].estimate])
    corrected = [measures(table.with_rates(*np.clip(rates - k * optimism, 0, 1)), confidence) for k in _MULTIPLES]
    for name, apparent in found.items():
        if apparent.interval and name != "prevalence":
            found[name] = spanning(apparent, [each[name] for each in corrected], "optimism")
    return found


def spanning(apparent: Estimate, limits: list[Estimate], suffix: str) -> Estimate:
    """The apparent value with an interval that holds it and all of these intervals."""
    limits = [each for each in limits if each.interval] or [apparent]
    lower = min(apparent.estimate, *(each.lower for each in limits))
    upper = max(apparent.estimate, *(each.upper for each in limits))
    # The longer name is that of the modified interval, if any of them is.
    name = max((each.interval for each in limits), key=len)
    return replace(apparent, lower=lower, upper=upper, interval=f"{name}_{suffix}")
