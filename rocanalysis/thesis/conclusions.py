"""The thesis's conclusions, each put to a stated test on the computed numbers."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rocanalysis.report.numbers import MEASURE, PERCENT, Style
from rocanalysis.simulation.records import Finding
from rocanalysis.simulation.summary import leaders
from rocanalysis.simulation.view import ScenarioView, design_text
from rocanalysis.thesis.checks import STANDARD_ERRORS
from rocanalysis.thesis.ckbb import Ckbb
from rocanalysis.thesis.reproduction import Reproduction
from rocanalysis.thesis.sources import RMSE_TABLES

HOLDS, IN_PART, FAILS = "Holds", "Holds in part", "Not supported"
_ALIKE = 0.05
_PRECISE = 0.25
"""In standard deviations of a class, which is also the distance between the class means."""
_TWO_DECIMALS = Style(2)


@dataclass(frozen=True)
class Conclusion:
    where: str
    claim: str
    cases: Sequence[bool]
    """Whether the claim is borne out in each case that it covers."""
    evidence: str

    @property
    def verdict(self) -> str:
        return HOLDS if all(self.cases) else IN_PART if any(self.cases) else FAILS


def conclusions(reproduction: Reproduction) -> list[Conclusion]:
    return [
        _ckbb_gap(reproduction.ckbb),
        *_curves([reproduction.curves[name] for name in RMSE_TABLES.values()]),
        _kernel_start(list(reproduction.start.values())),
        *_bands(reproduction.bands),
        *_optima(reproduction.cutoffs),
    ]


def _of(cases: Sequence[bool]) -> str:
    return f"{sum(cases)} of {len(cases)}"


def _span(findings: Sequence[Finding], style: Style) -> str:
    low, high = (style(end(each.estimate for each in findings)) for end in (min, max))
    return low if low == high else f"{low} to {high}"


def _beyond_chance(gap: float, *findings: Finding) -> bool:
    return gap > STANDARD_ERRORS * math.hypot(*(each.mc_error for each in findings))


def _ckbb_gap(ckbb: Ckbb) -> Conclusion:
    empirical, model = ckbb.empirical.cutoff, [ckbb.optima[name].cutoff.item() for name in ("binormal", "unbiased")]
    outside = [not empirical.lower <= cutoff <= empirical.upper for cutoff in model]
    return Conclusion(
        "7.28",
        "The CK-BB cut-offs differ because the non-parametric estimators fit the curve badly.",
        outside,
        f"The 95% interval of the empirical cut-off, {empirical.lower:g} to {empirical.upper:g}, holds "
        f"{_of([not each for each in outside])} model-based ones ({' and '.join(map(MEASURE, model))})."
        + " Chance is enough to explain the gap."
        * (not any(outside)),
    )


def _curves(views: Sequence[ScenarioView]) -> Iterator[Conclusion]:
    cells = [
        {each.method: each for each in view.across(design, "curve_error")}
        for view in views
        for design in view.simulation.designs
    ]
    ranks = [[each.method for each in sorted(cell.values(), key=lambda each: each.estimate)] for cell in cells]
    best = [set(rank[:2]) == {"binormal", "unbiased"} for rank in ranks]
    places = [f"{view.label}, {design_text(design)}" for view in views for design in view.simulation.designs]
    exceptions = "; ".join(place for place, met in zip(places, best, strict=True) if not met)
    yield Conclusion(
        "10.1, 11",
        "The binormal and best unbiased estimators are the most accurate.",
        best,
        f"They have the two smallest mean errors in {_of(best)} designs"
        + f" (not in: {exceptions})" * bool(exceptions)
        + ". The scenarios favour them: their model is true, or nearly so.",
    )
    gaps = [abs(cell["unbiased"].estimate / cell["binormal"].estimate - 1) for cell in cells]
    yield Conclusion(
        "10.1",
        "Those two give much the same results.",
        [gap < _ALIKE for gap in gaps],
        f"Their mean errors differ by at most {PERCENT(max(gaps))}; we ask for under {_ALIKE:.0%}.",
    )
    rough = [set(rank[-2:]) == {"empirical", "piecewise_linear"} for rank in ranks]
    smallest = min(views[0].simulation.sizes)
    small = [each for cell in cells if (each := cell["empirical"]).n_negative + each.n_positive == smallest]
    yield Conclusion(
        "10.1, 11",
        "The empirical and piecewise linear curves are only rough estimates.",
        rough,
        f"They have the two largest mean errors in {_of(rough)} designs. With {smallest} subjects the empirical "
        f"curve is off by {_span(small, _TWO_DECIMALS)}.",
    )


def _kernel_start(views: Sequence[ScenarioView]) -> Conclusion:
    biases = [view.get(design, "sensitivity", "kernel", "bias") for view in views for design in view.simulation.designs]
    low = [_beyond_chance(-bias.estimate, bias) for bias in biases]
    return Conclusion(
        "10.1, 11",
        "The kernel estimate misses the steep start of the curve.",
        low,
        f"At {views[0].simulation.at_specificity:.0%} specificity its sensitivity is too low, beyond chance, in "
        f"{_of(low)} designs. The bias is {_span(biases, Style(3))}.",
    )


def _bands(view: ScenarioView) -> Iterator[Conclusion]:
    def found(band: str, quantity: str = "coverage") -> list[Finding]:
        return [view.get(design, quantity, f"thesis_{band}") for design in view.simulation.designs]

    level = view.simulation.confidence
    pointwise, simultaneous, joint = found("pointwise"), found("working_hotelling"), found("joint_region")
    short = [_beyond_chance(level - each.estimate, each) for each in pointwise]
    yield Conclusion(
        "10.2",
        f"Pointwise limits hold the whole curve less than {level:.0%} of the time.",
        short,
        f"They hold it in {_span(pointwise, PERCENT)} of samples. They promise only one point at a time, and hold "
        f"that in {_span(found('pointwise', 'coverage_pointwise'), PERCENT)}.",
    )
    short = [_beyond_chance(level - each.estimate, each) for each in simultaneous]
    yield Conclusion(
        "10.2",
        f"The Working–Hotelling band never reaches {level:.0%} either.",
        short,
        f"It covers {PERCENT(simultaneous[0].estimate)} in the smallest samples and "
        f"{PERCENT(simultaneous[-1].estimate)} in the largest, and is short beyond chance at {_of(short)} sizes.",
    )
    ratios = [
        a.estimate / b.estimate
        for a, b in zip(found("joint_region", "width"), found("working_hotelling", "width"), strict=True)
    ]
    yield Conclusion(
        "10.2, 11",
        "The joint region all but always covers, and is the widest.",
        [each.estimate >= 0.99 and ratio > 1 for each, ratio in zip(joint, ratios, strict=True)],
        f"It covers {_span(joint, PERCENT)}, at {min(ratios):.1f} to {max(ratios):.1f} times the width of the "
        "Working–Hotelling band.",
    )


def _optima(view: ScenarioView) -> Iterator[Conclusion]:
    designs = view.simulation.designs
    small, large = designs[0], designs[-1]
    best = [any(each.method == "binormal" for each in leaders(view.across(d, "youden", "rmse"))) for d in designs]
    yield Conclusion(
        "10.3",
        "The binormal model estimates Youden’s index best.",
        best,
        f"Its error is the least, or within Monte Carlo error of the least, at {_of(best)} sizes.",
    )
    first, last = (view.across(design, "youden", "bias") for design in (small, large))
    high = [_beyond_chance(a.estimate, a) and abs(b.estimate) < a.estimate for a, b in zip(first, last, strict=True)]
    yield Conclusion(
        "10.3",
        "Youden’s index is overestimated, less so as samples grow.",
        high,
        f"True of {_of(high)} estimators: the bias is {_span(first, Style(3))} with {sum(small)} subjects and "
        f"{_span(last, Style(3))} with {sum(large)}.",
    )
    named = ("kernel", "binormal", "unbiased")
    biases, errors = ([view.get(small, "cutoff", name, statistic) for name in named] for statistic in ("bias", "rmse"))
    centred = [not _beyond_chance(abs(bias.estimate), bias) for bias in biases]
    yield Conclusion(
        "10.3",
        "The kernel, binormal and best unbiased cut-offs are accurate even in small samples.",
        [*centred, *(error.estimate < _PRECISE for error in errors)],
        f"With {sum(small)} subjects, {_of(centred)} are right on average. One sample’s cut-off is off by "
        f"{_span(errors, _TWO_DECIMALS)} SD; we ask for under {_PRECISE}.",
    )
