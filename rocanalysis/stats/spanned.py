"""Measures whose limits span those of several plausible 2x2 tables."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from rocanalysis.stats.estimate import Estimate, Estimates


class Spanned(Estimates):
    """Keeps the tables' own measures, so that a further measure can span its limits in each too."""

    tables: Sequence[Estimates]
    suffix: str


def widened(found: Estimates, others: Sequence[Estimates], suffix: str) -> Estimates:
    """The apparent measures, each with an interval that holds it and its intervals in all the `others`."""
    spanned = Spanned(found)
    spanned.tables, spanned.suffix = others, suffix
    for name, apparent in found.items():
        if apparent.interval and name != "prevalence":
            spanned[name] = _spanning(apparent, [each[name] for each in others], suffix)
    return spanned


def derived(found: Estimates, measure: Callable[[Estimates], Estimate]) -> Estimate:
    """A measure that follows from the `found` ones, with limits made in the same way as theirs."""
    apparent = measure(found)
    if not (isinstance(found, Spanned) and apparent.interval):
        return apparent
    return _spanning(apparent, [measure(each) for each in found.tables], found.suffix)


def _spanning(apparent: Estimate, limits: list[Estimate], suffix: str) -> Estimate:
    """The apparent value with an interval that holds it and all of these intervals."""
    limits = [each for each in limits if each.interval] or [apparent]
    lower = min(apparent.estimate, *(each.lower for each in limits))
    upper = max(apparent.estimate, *(each.upper for each in limits))
    # The longer name is that of the modified interval, if any of them is.
    name = max((each.interval for each in limits), key=len)
    return replace(apparent, lower=lower, upper=upper, interval=f"{name}_{suffix}")
