"""The plots of a simulation."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from rocanalysis.report.marker_view import ESTIMATORS
from rocanalysis.report.numbers import count
from rocanalysis.report.plots import Axis, Grid, Line, Mark, Panel, Points, Rule, roc_panel
from rocanalysis.simulation.records import Design, Trace
from rocanalysis.simulation.view import BANDS, METHODS, STATISTICS, ScenarioView, design_text

ERROR_BARS = "Bars span two Monte Carlo standard errors either way."
_MOST_TICKS = 6
_PALE_BLUE = 6


def series_of(method: str) -> int:
    """A method keeps its colour in every figure."""
    return list(BANDS if method in BANDS else ESTIMATORS).index(method)


def small_roc_panel(marks: Sequence[Mark], title: str) -> Panel:
    """For a grid of three or more columns."""
    ticks = [(0.0, "0"), (0.5, "0.5"), (1.0, "1")]
    x, y = Axis("False positive rate", (0, 1), ticks=ticks), Axis("Sensitivity", (0, 1), ticks=ticks)
    return replace(roc_panel(marks, title), x=x, y=y)


def gallery(view: ScenarioView, methods: Sequence[str], designs: Sequence[Design], columns: int = 3) -> Grid:
    """The first replicates' curves or bands beside the truth, for each method and design."""
    panels = [
        small_roc_panel(
            [
                *_bundles(view.outcome.traces(view.name, design, method), method),
                Line(*view.truth.curve, "True curve", series=1, dash="solid"),
            ],
            f"{METHODS[method]}, {design_text(design)}",
        )
        for method in methods
        for design in designs
    ]
    return Grid(panels, columns)


def _bundles(traces: Sequence[Trace], method: str) -> list[Line]:
    if method in BANDS:
        return [_bundle(traces[::2], "Lower limit from one sample"), _bundle(traces[1::2], "Upper limit", _PALE_BLUE)]
    return [_bundle(traces, "Estimate from one sample")]


def _bundle(traces: Iterable[Trace], label: str, series: int | None = None) -> Line:
    x, y = [], []
    for across, up in traces:
        x += [*across, math.nan]
        y += [*up, math.nan]
    return Line(x, y, label, series, dash="solid", thin=True)


def by_size(view: ScenarioView, quantity: str, statistic: str, axis: Axis, aim: Rule | None = None) -> Panel:
    """One statistic against the size of the sample, at the first prevalence, with a line for each method."""
    marks: list[Mark] = [aim] if aim else []
    sizes, methods = sorted(view.simulation.sizes), view.methods(quantity)
    findings = [each for design in view.leading_designs for each in view.across(design, quantity, statistic)]
    if any(each.estimate <= 2 * each.mc_error for each in findings):
        axis = replace(axis, log=False)
    for place, method in enumerate(methods):
        # A little aside, so that error bars do not hide each other; on a steep line that would mislead.
        step = 1.04 if len(sizes) == 1 else 1 if axis.log else (sizes[-1] / sizes[0]) ** 0.008
        aside = step ** (place - (len(methods) - 1) / 2)
        found = [each for each in findings if each.method == method]
        x, y = [(each.n_negative + each.n_positive) * aside for each in found], [each.estimate for each in found]
        lower, upper = ([each.estimate + side * each.mc_error for each in found] for side in (-2, 2))
        label, series = METHODS[method], series_of(method)
        marks += [Line(x, y, label, series), Points(x, y, label, series, small=len(x) > 1, lower=lower, upper=upper)]
    apart = all(larger / smaller > (sizes[-1] / sizes[0]) ** 0.13 for smaller, larger in pairwise(sizes))
    ticks = [(float(size), count(size)) for size in sizes] if apart and len(sizes) <= _MOST_TICKS else None
    across = Axis("Subjects, both classes together", (sizes[0] / 1.15, sizes[-1] * 1.15), log=True, ticks=ticks)
    return Panel(across, axis, marks, aspect=0.62)


def curve_errors(view: ScenarioView) -> Grid:
    labels = {"mean": "Mean error of the curve", "sd": "SD of the error"}
    return Grid([by_size(view, "curve_error", name, Axis(label, log=True)) for name, label in labels.items()])


def mean_and_error(view: ScenarioView, quantity: str, noun: str) -> Grid:
    """Where the estimates lie on average, and how far one of them is from the truth."""
    truth = Rule(y=view.truth.values[quantity], label="True value")
    mean = by_size(view, quantity, "mean", Axis(f"Mean {noun}"), truth)
    return Grid([mean, by_size(view, quantity, "rmse", Axis(STATISTICS["rmse"], log=True))])


def coverage_and_width(view: ScenarioView) -> Grid:
    nominal = Rule(y=view.simulation.confidence, label="Nominal level")
    coverage = by_size(view, "coverage", "mean", Axis("Whole true curve inside", percent=True), nominal)
    return Grid([coverage, by_size(view, "width", "mean", Axis("Mean width"))])
