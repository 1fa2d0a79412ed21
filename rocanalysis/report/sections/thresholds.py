"""A marker at every threshold: plots against the cut-off, and the explorer."""

import math
from collections.abc import Sequence

from rocanalysis.report.document import Explorer, Figure, Table
from rocanalysis.report.marker_view import MarkerView
from rocanalysis.report.numbers import PROPORTION, RATIO, fraction, has_estimate
from rocanalysis.report.plots import Axis, Line, Mark, Panel, Points, Rule, Shade
from rocanalysis.report.sections.curves import MARKED_RULES
from rocanalysis.report.text import Text, capitalized

_MOST_LISTED = 20


def threshold_figures(marker: MarkerView, *, alone: bool) -> list[Figure]:
    """`alone` says that no other figure will stand beside these."""
    table = _rising(marker)
    if table is None:
        return []
    costs = [rule for rule in marker.rules if rule.kind == "cost" and rule.setting in table]
    wide = alone and not costs
    aspect = 0.28 if wide else 0.7 if alone else 0.9
    marks = [
        *_landmarks(marker),
        *_trace(marker, table, "sensitivity", "Sensitivity", 1),
        *_trace(marker, table, "specificity", "Specificity", 0),
    ]
    x, sign = _axis(marker, table["cutoff"]), "at or above" if marker.info.direction == "higher" else "at or below"
    panel = Panel(x, Axis("Sensitivity, specificity", (0, 1), percent=True), marks, aspect=aspect)
    caption = f"Sensitivity and specificity when {marker.label} {sign} the cut-off is called positive."
    figures = [Figure(f"Thresholds of {marker.label}", panel, caption, "page" if wide else "column")]
    if costs:
        marks = []
        for series, rule in enumerate(costs):
            name = capitalized(rule.setting.partition(" at ")[2])
            best = marker.row("cutoff", rule.setting).estimate, marker.row("expected_cost", rule.setting).estimate
            marks += [*_trace(marker, table, rule.setting, name, series), Points([best[0]], [best[1]], name, series)]
        panel = Panel(x, Axis("Expected cost per test"), marks, aspect=aspect)
        caption = f"Expected cost of the errors at each cut-off of {marker.label}. Points mark the least."
        figures.append(Figure(f"Costs of {marker.label}", panel, caption))
    return figures


def rating_table(marker: MarkerView) -> list[Table]:
    """A rating has few enough cut-offs to list them all, but for the one that calls everyone positive."""
    table = marker.curve("thresholds")
    if table is None or marker.info.scale != "ordinal" or not 2 < len(table.columns["cutoff"]) <= _MOST_LISTED:
        return []
    rows: list[list[Text]] = []
    for place in range(1, len(table.columns["cutoff"])):
        at = {name: values[place] for name, values in table.columns.items()}
        rows.append(
            [
                marker.view.rule(marker.name, at["cutoff"]),
                fraction(at["true_positives"], at["true_positives"] + at["false_negatives"]),
                fraction(at["true_negatives"], at["true_negatives"] + at["false_positives"]),
                PROPORTION(at["youden"]),
                RATIO(at["positive_likelihood_ratio"]),
                RATIO(at["negative_likelihood_ratio"]),
            ]
        )
    header = ["Test positive", "Sensitivity", "Specificity", "Youden's J", "Positive LR", "Negative LR"]
    return [Table(f"{marker.label} at every cut-off.", header, rows, ["LR: likelihood ratio."])]


def explorer(marker: MarkerView) -> list[Explorer]:
    table, series, view = _rising(marker), marker.curve("thresholds"), marker.view
    if table is None or series is None:
        return []
    cutoffs = table["cutoff"]
    youden, own = marker.row("cutoff", "youden").estimate, marker.row("prevalence", "youden")
    worded = dict(zip(series.columns["cutoff"], series.labels, strict=True))
    analysed = view.results.data.markers[marker.name].analysed
    return [
        Explorer(
            name=marker.label,
            rules=[view.with_unit(marker.name, worded[cutoff]) for cutoff in cutoffs],
            true_positives=[int(n) for n in table["true_positives"]],
            false_positives=[int(n) for n in table["false_positives"]],
            positives=analysed.positive,
            negatives=analysed.negative,
            positive_label=view.class_names["positive"],
            negative_label=view.class_names["negative"],
            start=cutoffs.index(youden) if youden in cutoffs else len(cutoffs) // 2,
            prevalence=next(iter(view.study.prevalence), own.estimate if has_estimate(own) else None),
            note=f"It offers {series.note}." if series.note else "",
            unfolded=len(view.markers) == 1,
        )
    ]


def _rising(marker: MarkerView) -> dict[str, list[float]] | None:
    """The threshold table in the order of the marker's own values; None if there is nothing to choose from."""
    table = marker.curve("thresholds")
    if table is None or marker.info.scale == "binary" or len(table.columns["cutoff"]) < 2:
        return None
    step = 1 if marker.info.direction == "higher" else -1
    return {name: values[::step] for name, values in table.columns.items()}


def _axis(marker: MarkerView, cutoffs: Sequence[float]) -> Axis:
    label = f"Cut-off of {marker.view.label_with_unit(marker.name)}"
    if bins := marker.histogram:
        log = bins.setting == "log"
        marked = [marker.row("cutoff", rule.setting).estimate for rule in marker.usable_rules]
        shown = [bins.columns["left"][0], bins.columns["right"][-1]]
        shown += [value for value in marked if math.isfinite(value) and (value > 0 or not log)]
        return Axis(label + ", log scale" * log, (min(shown), max(shown)), log)
    if not marker.info.levels:
        return Axis(label)
    return Axis(label, (cutoffs[0] - 0.4, cutoffs[-1] + 0.4), ticks=[(c, marker.value(c)) for c in cutoffs])


def _trace(marker: MarkerView, table: dict[str, list[float]], column: str, label: str, series: int) -> list[Mark]:
    x, y = table["cutoff"], table[column]
    if marker.info.scale == "ordinal":
        return [Line(x, y, label, series), Points(x, y, label, series, small=True)]
    return [Line(x, y, label, series, step="pre" if marker.info.direction == "higher" else "post")]


def _landmarks(marker: MarkerView) -> list[Mark]:
    places = [(rule.kind, marker.row("cutoff", rule.setting).estimate) for rule in marker.usable_rules]
    marks: list[Mark] = [
        Rule(x=place, label=MARKED_RULES[kind], series=None if kind == "youden" else 2)
        for kind, place in places
        if kind in MARKED_RULES and kind != "two_sided"
    ]
    ends = [place for kind, place in places if kind in ("rule_out", "rule_in")]
    if len(ends) == 2 and marker.row("grey_zone_positives").estimate + marker.row("grey_zone_negatives").estimate:
        marks.append(Shade(x=(min(ends), max(ends)), label="Grey zone"))
    return marks
