"""Tables of a marker's areas, and of its curve's height at given points."""

import math
import re

from rocanalysis.report.document import Table
from rocanalysis.report.marker_view import MarkerView, without_routine_notes
from rocanalysis.report.numbers import (
    AREA,
    ERROR,
    PERCENT,
    PROPORTION,
    Style,
    given,
    has_estimate,
    has_interval,
    level,
    limits,
    p_value,
)
from rocanalysis.report.text import Noted, Strong, Text
from rocanalysis.results import Row
from rocanalysis.results.records import prevalence_setting

AUC_INTERVALS = {
    "score": "score interval",
    "wald": "Wald interval",
    "logit": "logit interval",
    "hanley_mcneil": "Hanley–McNeil interval",
    "bootstrap": "bootstrap interval",
}
_HEIGHTS = {"sensitivity_at_specificity": "Sensitivity", "specificity_at_sensitivity": "Specificity"}


def areas_table(marker: MarkerView) -> Table:
    study = marker.view.study
    rows = [line(marker, [Strong("AUC"), f", {AUC_INTERVALS[study.auc_interval]}"], marker.auc)]
    if marker.has("auc", "interval wald"):
        rows.append(line(marker, "AUC, classical Wald interval", marker.row("auc", "interval wald")))
    rows += part_lines(marker, "empirical")
    precision = {"": "the sample's prevalence"} if has_estimate(marker.row("average_precision")) else {}
    precision |= {prevalence_setting(share): f"a prevalence of {level(share)}" for share in study.prevalence}
    for setting, prevalence in precision.items():
        rows.append(
            line(marker, f"Average precision at {prevalence}", marker.row("average_precision", setting), PROPORTION)
        )
    error = "Obuchowski's, which allows for clustering" if study.cluster else "DeLong's"
    resampled = any(row.method == "empirical" and row.interval == "bayesian_bootstrap" for row in marker.rows)
    others = "; the others are bootstrap standard deviations" * resampled
    notes = [f"The AUC's standard error (SE) is {error}{others}. Each p tests against chance, the diagonal."]
    if has_interval(marker.row("auc", "interval wald")):
        notes.append("The Wald figures are for matching other software.")
    if any(row.quantity == "partial_auc" for row in marker.rows):
        notes.append("A standardised partial AUC is 0.5 on the diagonal and 1 at its maximum.")
    return Table(f"The empirical ROC curve of {marker.label} in numbers.", header(marker), rows, notes)


def header(marker: MarkerView) -> list[Text]:
    return ["Measure", "Estimate", marker.view.ci, "SE", "p"]


def line(marker: MarkerView, name: Text, row: Row, style: Style = AREA) -> list[Text]:
    error = "–" if math.isnan(row.se) else Style(1, percent=True)(row.se) if style.percent else ERROR(row.se)
    p = "–" if math.isnan(row.p_value) else p_value(row.p_value, marker.view.confidence)
    note = Noted("", without_routine_notes(row).note)
    return [name, [style(row.estimate), note], limits(row, style) if has_interval(row) else "–", error, p]


def part_lines(marker: MarkerView, method: str) -> list[list[Text]]:
    """The partial areas and heights by one estimator."""
    lines = []
    for row in marker.rows:
        if row.method == method and row.quantity == "partial_auc":
            chance, most = (marker.row(f"partial_auc_{end}", row.setting, "").estimate for end in ("chance", "maximum"))
            style = Style(3 if most >= 0.1 else 4, landmarks=(0, chance, most))
            name = f"Partial AUC, {range_name(row.setting)} (chance {given(chance)}, maximum {given(most)})"
            standardised = marker.row("partial_auc_standardized", row.setting, method)
            lines += [
                line(marker, name, row, style),
                line(marker, f"Standardised partial AUC, {range_name(row.setting)}", standardised),
            ]
        elif row.method == method and row.quantity in _HEIGHTS:
            fixed, _, share = row.setting.partition(" ")
            name = f"{_HEIGHTS[row.quantity]} at {level(float(share))} {fixed}"
            lines.append(line(marker, name, row, PERCENT.beside(1 - float(share))))
    return lines


def range_name(setting: str) -> str:
    """'false positive rate 0 to 0.2' for 'fpr 0-0.2'."""
    axis, _, ends = setting.partition(" ")
    return f"{'false positive rate' if axis == 'fpr' else axis} {re.sub('(?<!e)-', ' to ', ends)}"
