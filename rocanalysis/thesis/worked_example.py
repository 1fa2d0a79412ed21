"""Chapters 4 to 7 on the CK-BB data: Examples 4.25, 5.26, 5.27 and 7.28, and Figures 4 to 11."""

from collections.abc import Sequence

import numpy as np

from rocanalysis.api.areas import auc, partial_auc
from rocanalysis.api.curves import roc_curve
from rocanalysis.report import plots
from rocanalysis.report.document import Block, Columns, Figure, Paragraph, Section, Table
from rocanalysis.report.marker_view import ESTIMATORS
from rocanalysis.report.numbers import AREA, MEASURE, PROPORTION, STATISTIC, level, p_phrase
from rocanalysis.report.plots import Annotation, Axis, Grid, Line, Mark, Panel, Points, Rule, Shade, roc_panel
from rocanalysis.report.references import cite
from rocanalysis.report.text import Text
from rocanalysis.simulation.figures import series_of, small_roc_panel
from rocanalysis.stats.bands import Band, fpr_grid, joint_region, kolmogorov_critical_value
from rocanalysis.stats.summaries import PartialArea
from rocanalysis.thesis.checks import Check
from rocanalysis.thesis.ckbb import Ckbb
from rocanalysis.thesis.tables import compared_table, numbered
from rocanalysis.thesis.theory import curve_line, normal_truth

_LEVEL = 0.95
_PARTIAL = PartialArea("fpr", 0.1, 0.4)


def point_estimates_section(ckbb: Ckbb) -> Section:
    (n0, n1), study_power = ckbb.sample.sizes, ckbb.study_power
    text: Text = [
        f"Example 4.25 has the enzyme CK-BB, measured a day after a head injury, in {n0} patients who recovered and ",
        f"{n1} with lasting sequelae. Each estimator fits a distribution function to each class. The two that assume ",
        ["normality give the thesis’s numbers after a Box–Cox transform", cite("box1964")],
        f" with λ = {MEASURE(ckbb.power)}, the mean of the two classes’ own estimates. The thesis does not say so: we ",
        f"inferred it. A study report fits one λ to both classes, here {MEASURE(study_power)}.",
    ]
    rows = [
        [f"{name} ({rows.sum()})", ", ".join(f"{value:g}" for value in np.sort(ckbb.values[rows]))]
        for name, rows in (("Recovered", ~ckbb.is_positive), ("Sequelae", ckbb.is_positive))
    ]
    data = Table(numbered(3, "The CK-BB values, in rising order."), ["Outcome", "CK-BB"], rows, align="ll")
    each = Grid([small_roc_panel([_curve(ckbb, name, labelled=False)], ESTIMATORS[name]) for name in ckbb.pairs], 3)
    groups = ("kernel", "binormal", "unbiased"), ("empirical", "piecewise_linear")
    together = Grid([roc_panel([_curve(ckbb, name) for name in group]) for group in groups])
    figures = [
        Figure("five estimates", each, "Example 4.25. The five estimates of the ROC curve of CK-BB.", "page"),
        Figure(
            "estimates compared",
            together,
            "The three smooth estimates (left), two of which nearly coincide, and the others (right).",
            "page",
        ),
    ]
    return Section("estimates", "Point estimates", [Paragraph(text), data, *figures])


def bands_section(ckbb: Ckbb) -> Section:
    curve, at = ckbb.binormal, np.array([0.1])
    height = curve.sensitivity(at).item()
    narrow, wide = (curve.band(at, _LEVEL, simultaneous=each) for each in (False, True))
    limits = [f"{PROPORTION(band.lower.item())} to {PROPORTION(band.upper.item())}" for band in (narrow, wide)]
    across, up = (kolmogorov_critical_value(n, 1 - _LEVEL) for n in ckbb.sample.sizes)
    model: Text = [
        f"Example 5.26 adds {level(_LEVEL)} limits to the binormal curve, which has a = {PROPORTION(curve.a)} and ",
        f"b = {PROPORTION(curve.b)}. At 90% specificity the sensitivity is {PROPORTION(height)}, ",
        [f"with pointwise limits of {limits[0]}. The Working–Hotelling band", cite("ma1993"), ", which is meant to "],
        f"hold the whole curve, runs from {limits[1]} there. Unlike a study report’s, both take λ as known.",
    ]
    joint: Text = [
        ["Example 5.27 needs no model. Kolmogorov–Smirnov limits for each class", cite("campbell1994"), " put a "],
        f"rectangle of ±{PROPORTION(across)} by ±{PROPORTION(up)} around each point. With {level(_LEVEL)} for each ",
        f"class, the joint level is {level(_LEVEL**2)}. A study report widens both to make it {level(_LEVEL)}.",
    ]
    pointwise, simultaneous = (curve.band(fpr_grid(201)[1:-1], _LEVEL, simultaneous=each) for each in (False, True))
    inner, line = _band(pointwise, "Pointwise limits", 3), _curve(ckbb, "binormal")
    both = Grid(
        [
            roc_panel([inner, line]),
            roc_panel([inner, _band(simultaneous, "Working–Hotelling band", 2, outline=True), line]),
        ]
    )
    region = joint_region(ckbb.sample.tally.counts[None], np.linspace(0, 1, 801), _LEVEL)
    around = roc_panel([_band(region, "Joint region", 1), _curve(ckbb, "piecewise_linear")])
    caption = (
        "Example 5.27. The joint region for CK-BB, built on the empirical points, with the piecewise linear curve."
    )
    blocks: list[Block] = [
        Paragraph(model),
        Figure(
            "binormal bands", both, "Example 5.26. Pointwise limits (left), and the band beside them (right).", "page"
        ),
        Paragraph(joint),
        Columns([_construction(), Figure("joint region", around, caption)]),
    ]
    return Section("bands", "Interval estimates", blocks)


def areas_section(ckbb: Ckbb) -> Section:
    data = ckbb.is_positive, ckbb.values
    wald, score = (auc(*data, interval=interval) for interval in ("wald", "score"))
    part, model = partial_auc(*data, fpr=(_PARTIAL.low, _PARTIAL.high)), ckbb.binormal.summary(_PARTIAL, _LEVEL)
    text: Text = [
        f"The thesis gives the formulas but no results. For CK-BB the empirical area is {AREA(wald.estimate)}. With ",
        ["DeLong’s standard error", cite("delong1988"), f", {PROPORTION(wald.se)}, its test against 0.5 gives "],
        f"z = {STATISTIC(wald.statistic)} ({p_phrase(wald.p_value)}) and the interval {AREA(wald.lower)} to ",
        f"{AREA(wald.upper)}. A study report leads with a score interval, {AREA(score.lower)} to {AREA(score.upper)}.",
    ]
    partial: Text = [
        [
            "The partial area",
            cite("mcclish1989"),
            f" for false positive rates from {_PARTIAL.low} to {_PARTIAL.high} is ",
        ],
        f"{PROPORTION(part.estimate)}, or {PROPORTION(model.estimate)} by the binormal model. It can be at most ",
        f"{PROPORTION(_PARTIAL.maximum)}, and the diagonal gives {PROPORTION(_PARTIAL.chance)} ",
        f"({p_phrase(part.p_value)} for the empirical area against that).",
    ]
    areas = Table(
        "",
        ["Estimator", *(ESTIMATORS[name] for name in ckbb.pairs)],
        [["Area", *(AREA(pair.area().item()) for pair in ckbb.pairs.values())]],
    )
    x = np.linspace(_PARTIAL.low, _PARTIAL.high, 31)
    tops = {
        "(a) The most possible": np.ones_like(x),
        "(b) CK-BB, binormal": ckbb.binormal.sensitivity(x),
        "(c) The diagonal": x,
    }
    line = _curve(ckbb, "binormal", labelled=False)
    panels = [
        small_roc_panel([plots.Band(list(x), [0] * len(x), list(top)), line], title) for title, top in tops.items()
    ]
    figure = Figure(
        "partial areas", Grid(panels, 3), "A partial area between its maximum and the value of chance.", "page"
    )
    return Section("areas", "The area under the curve", [Paragraph(text), areas, Paragraph(partial), figure])


def cutoff_section(ckbb: Ckbb, table_4: Sequence[Check]) -> Section:
    chosen = ckbb.empirical
    untransformed = roc_curve(ckbb.is_positive, ckbb.values, "binormal", transform="none").youden["youden"].estimate
    introduction: Text = [
        ["Raising the cut-off trades sensitivity for specificity. Youden’s index", cite("youden1950")],
        ", J = sensitivity + specificity − 1, is the height of the curve above the diagonal, and Example 7.28 takes "
        "the cut-off at which it is greatest.",
    ]
    remarks = (
        f"The thesis counts values above {chosen.next_value:g} as positive. A study report gives the same split as "
        f"≥ {chosen.cutoff.estimate:g}, and adds that a cut-off chosen on the data flatters itself: on new patients, "
        f"expect J to be about {PROPORTION(chosen.measures['youden_validated'].estimate)} instead of "
        f"{PROPORTION(chosen.measures['youden'].estimate)}. The transform matters too: without it, the binormal model "
        f"gives J = {PROPORTION(untransformed)}."
    )
    table = compared_table(table_4, "Example 7.28. The best cut-off for CK-BB by each estimator.", "Estimator")
    return Section(
        "cutoffs",
        "The optimal cut-off",
        [Paragraph(introduction), Columns(_youden_figures(ckbb)), table, Paragraph(remarks)],
    )


def _curve(ckbb: Ckbb, name: str, *, labelled: bool = True) -> Line:
    line = curve_line(ckbb.pairs[name], ESTIMATORS[name] * labelled, series_of(name), points=1521)
    return line if labelled else Line(line.x, line.y, series=line.series, dash="solid")


def _band(band: Band, label: str, series: int, *, outline: bool = False) -> plots.Band:
    return plots.Band(list(band.fpr), list(band.lower.ravel()), list(band.upper.ravel()), label, series, outline)


def _construction(size: int = 200) -> Figure:
    truth, reach = normal_truth(1.2), kolmogorov_critical_value(size, 1 - _LEVEL)
    line, fpr = curve_line(truth.pair, "Curve"), np.array([0.1, 0.35, 0.65])
    x, y, heights = np.array(line.x), np.array(line.y), truth.sensitivity(fpr)
    marks: list[Mark] = [
        Shade((across - reach, across + reach), (up - reach, up + reach), "Limits around one point", 0)
        for across, up in zip(fpr, heights, strict=True)
    ]
    marks += [Line(list(x - side), list(y + side), "Edges of the region", 1, thin=True) for side in (-reach, reach)]
    caption = f"How the joint region is made, here for {size} in each class: its edges join the rectangles’ corners."
    return Figure(
        "construction of the joint region", roc_panel([*marks, line, Points(list(fpr), list(heights))]), caption
    )


def _youden_figures(ckbb: Ckbb) -> list[Figure]:
    cutoff, sensitivity, specificity = (value.item() for value in vars(ckbb.optima["binormal"]).values())
    x = np.geomspace(ckbb.values.min(), ckbb.values.max(), 200)
    passes, misses = (levels[0] for levels in ckbb.pairs["binormal"].cdfs(x[None]))
    rates = {"Sensitivity": 1 - misses, "Specificity": passes, "Youden’s index": passes - misses}
    lines: list[Mark] = [Line(list(x), list(y), name, series) for series, (name, y) in enumerate(rates.items())]
    trade = Panel(
        Axis("Cut-off for CK-BB", log=True), Axis("Proportion", (0, 1)), [*lines, Rule(x=cutoff)], aspect=0.86
    )
    fpr = 1 - specificity
    marks: list[Mark] = [
        _curve(ckbb, "binormal", labelled=False),
        Line([fpr, fpr], [fpr, sensitivity], series=0),
        Points([fpr], [sensitivity]),
        Annotation(fpr, sensitivity, f"c = {MEASURE(cutoff)}", "below right"),
        Annotation(fpr, (fpr + sensitivity) / 2, f"J = {PROPORTION(sensitivity - fpr)}"),
    ]
    return [
        Figure(
            "rates against the cut-off",
            trade,
            "Sensitivity and specificity against the cut-off, by the binormal model.",
        ),
        Figure("youden index", roc_panel(marks), "Youden’s index and its cut-off on the same model’s curve."),
    ]
