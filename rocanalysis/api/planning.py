"""Sample sizes. `ratio` is the negatives for each positive, and `sd_ratio` the positives' SD over the negatives'."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from html import escape

from rocanalysis.api.inputs import check_between, check_confidence, refusing
from rocanalysis.errors import InputError
from rocanalysis.stats.planning import (
    MOST_PER_CLASS,
    Design,
    nearly_separated,
    power_against,
    power_between,
    simulated_power_between,
    smallest_design,
)
from rocanalysis.stats.proportions import modified_wilson


@dataclass(frozen=True)
class SampleSize:
    """Subjects needed. For an unpaired comparison, in each of the two groups."""

    positives: int
    negatives: int
    achieved: float
    """The power, or the width of the interval, at these sizes."""
    statement: str
    """A sentence for a study protocol."""

    @property
    def total(self) -> int:
        return self.positives + self.negatives

    def _repr_html_(self) -> str:
        return f"<p>{escape(self.statement)}</p>"


def sample_size_auc(
    auc: float,
    null: float = 0.5,
    *,
    power: float = 0.8,
    confidence: float = 0.95,
    ratio: float = 1,
    sd_ratio: float = 1,
) -> SampleSize:
    """To show that an AUC differs from `null`, by the two-sided test that matches the default interval."""
    _check_shares(auc=auc, null=null)
    if auc == null:
        raise InputError("auc must differ from null.")
    return _for_power(
        lambda design: power_against(design, auc, null, confidence),
        f"to tell an AUC of {auc:g} from {null:g} at the two-sided {_percent(1 - confidence)} level",
        _Request(power, confidence, ratio, sd_ratio),
    )


def sample_size_auc_width(
    auc: float, width: float, *, confidence: float = 0.95, ratio: float = 1, sd_ratio: float = 1
) -> SampleSize:
    """For the default AUC interval to span `width`, from its lower limit to its upper, in a typical sample."""
    _check_shares(auc=auc, width=width)
    request = _Request(0.5, confidence, ratio, sd_ratio)

    def span(design: Design) -> float:
        interval = design.interval(auc, confidence)
        return interval.upper - interval.lower

    design = request.smallest(lambda design: span(design) <= width)
    aim = f"an expected width of {span(design):.3g} for the {_percent(confidence)} confidence interval"
    return _answer(design, span(design), f"give {aim} of an AUC of {auc:g}, {request.assumption}")


def sample_size_comparison(
    auc_a: float,
    auc_b: float,
    *,
    correlation: float | None = None,
    power: float = 0.8,
    confidence: float = 0.95,
    ratio: float = 1,
    sd_ratio: float = 1,
) -> SampleSize:
    """To show that two AUCs differ.

    For two markers on the same subjects, give the `correlation` between them within a class. Leave it
    out for two separate groups.
    """
    _check_shares(auc_a=auc_a, auc_b=auc_b)
    if auc_a == auc_b:
        raise InputError("The two AUCs must differ. To show that they are alike, plan for equivalence.")
    aucs = max(auc_a, auc_b), min(auc_a, auc_b)
    return _for_difference(
        aucs,
        (0, math.inf),
        confidence,
        f"to tell AUCs of {auc_a:g} and {auc_b:g} apart at the two-sided {_percent(1 - confidence)} level",
        _Request(power, confidence, ratio, sd_ratio, correlation, separate_groups=correlation is None),
    )


def sample_size_noninferiority(
    auc_a: float,
    auc_b: float,
    margin: float,
    *,
    correlation: float | None = None,
    power: float = 0.8,
    confidence: float = 0.95,
    ratio: float = 1,
    sd_ratio: float = 1,
) -> SampleSize:
    """To show that AUC a is less than `margin` below AUC b, by a one-sided test at 1 - `confidence`."""
    _check_shares(auc_a=auc_a, auc_b=auc_b, margin=margin)
    if round(auc_a - auc_b + margin, 12) <= 0:
        raise InputError("auc_a must be less than the margin below auc_b, or no study can show that it is.")
    return _for_difference(
        (auc_a, auc_b),
        (-margin, math.inf),
        2 * confidence - 1,
        f"to show that an AUC of {auc_a:g} is not inferior to one of {auc_b:g} by a margin of {margin:g}, "
        f"at the one-sided {_percent(1 - confidence)} level",
        _Request(power, confidence, ratio, sd_ratio, correlation, separate_groups=correlation is None),
    )


def sample_size_equivalence(
    auc_a: float,
    auc_b: float,
    margin: float,
    *,
    correlation: float | None = None,
    power: float = 0.8,
    confidence: float = 0.95,
    ratio: float = 1,
    sd_ratio: float = 1,
) -> SampleSize:
    """To show that two AUCs lie within `margin` of each other, by two one-sided tests at 1 - `confidence`."""
    _check_shares(auc_a=auc_a, auc_b=auc_b, margin=margin)
    if round(margin - abs(auc_a - auc_b), 12) <= 0:
        raise InputError("The two AUCs must lie within the margin of each other, or no study can show that they do.")

    return _for_difference(
        (auc_a, auc_b),
        (-margin, margin),
        2 * confidence - 1,
        f"to show that AUCs of {auc_a:g} and {auc_b:g} are equivalent within {margin:g}, "
        f"by two one-sided tests at the {_percent(1 - confidence)} level",
        _Request(power, confidence, ratio, sd_ratio, correlation, separate_groups=correlation is None),
    )


def sample_size_accuracy(
    sensitivity: float, specificity: float, width: float, *, prevalence: float | None = None, confidence: float = 0.95
) -> SampleSize:
    """For the intervals of a fixed cut-off's sensitivity and specificity each to span at most `width`.

    With `prevalence`, the classes are those expected among consecutive subjects (Buderer 1996).
    """
    _check_shares(sensitivity=sensitivity, specificity=specificity, width=width)
    request = _Request(0.5, confidence, 1, 1)

    def span(share: float, subjects: int) -> float:
        interval = modified_wilson(share, subjects, confidence)
        return interval.upper - interval.lower

    def needed(share: float) -> int:
        return request.smallest(lambda design: span(share, design.positives) <= width).positives

    positives, negatives, among = needed(sensitivity), needed(specificity), ""
    if prevalence is not None:
        _check_shares(prevalence=prevalence)
        subjects = max(positives / prevalence, negatives / (1 - prevalence))
        if subjects > MOST_PER_CLASS:
            raise InputError(f"At this prevalence it would take more than {MOST_PER_CLASS:,} subjects.")
        total = math.ceil(round(subjects, 9))
        positives = round(total * prevalence)
        negatives, among = total - positives, f", as expected at a prevalence of {_percent(prevalence)},"
    widest = max(span(sensitivity, positives), span(specificity, negatives))
    return _answer(
        Design(negatives, positives),
        widest,
        f"give {_percent(confidence)} confidence intervals at most {100 * widest:.3g} percentage points wide, if the "
        f"sensitivity turns out to be {_percent(sensitivity)} and the specificity {_percent(specificity)}",
        among,
    )


@dataclass(frozen=True)
class _Request:
    power: float
    confidence: float
    ratio: float
    sd_ratio: float
    correlation: float | None = None
    separate_groups: bool = False

    def __post_init__(self) -> None:
        check_between("power", self.power, 0.5, 0.9999, closed=True)
        check_confidence(self.confidence)
        check_between("ratio", self.ratio, 1e-4, 1e4, closed=True)
        check_between("sd_ratio", self.sd_ratio, 0.1, 10, closed=True)
        if self.correlation is not None:
            check_between("correlation", self.correlation, -1, 1)

    @property
    def assumption(self) -> str:
        spread = "equal SDs" if self.sd_ratio == 1 else f"an SD in positives {self.sd_ratio:g} times that in negatives"
        paired = "" if self.correlation is None else f" and a correlation of {self.correlation:g} within each class"
        return f"assuming binormal results with {spread}{paired}"

    def smallest(self, enough: Callable[[Design], bool]) -> Design:
        with refusing("The sample size"):
            return smallest_design(enough, self.ratio, self.sd_ratio)


def _for_difference(
    aucs: tuple[float, float], bounds: tuple[float, float], level: float, aim: str, request: _Request
) -> SampleSize:
    @cache
    def power_of(design: Design) -> float:
        power = power_between(design, aucs, request.correlation or 0, bounds, level)
        if (
            request.correlation
            and power >= request.power
            and nearly_separated(design, max(aucs, key=lambda a: abs(a - 0.5)))
        ):
            return min(power, simulated_power_between(design, aucs, request.correlation, bounds, level))
        return power

    return _for_power(power_of, aim, request)


def _for_power(power_of: Callable[[Design], float], aim: str, request: _Request) -> SampleSize:
    design = request.smallest(lambda design: power_of(design) >= request.power)
    power = power_of(design)
    claim = f"give at least {_percent(request.power)} power {aim}, {request.assumption}"
    return _answer(design, power, claim, groups=2 if request.separate_groups else 1)


def _answer(design: Design, achieved: float, claim: str, where: str = "", groups: int = 1) -> SampleSize:
    subjects = f"{design.positives:,} positive and {design.negatives:,} negative subjects"
    each = " in each of the two groups" * (groups == 2)
    statement = f"{subjects}{each} ({groups * (design.positives + design.negatives):,} in all){where} {claim}."
    return SampleSize(design.positives, design.negatives, achieved, statement)


def _check_shares(**values: float) -> None:
    for name, value in values.items():
        check_between(name, value, 0, 1)


def _percent(share: float) -> str:
    return f"{100 * share:.6g}%"
