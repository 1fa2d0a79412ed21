"""Curves adjusted for covariates."""

from collections.abc import Sequence

from rocanalysis.report.document import Block, Figure, Paragraph, Section, Table
from rocanalysis.report.numbers import AREA, class_sizes, estimate_cell, has_estimate, undefined
from rocanalysis.report.plots import Grid, roc_panel
from rocanalysis.report.sections.curves import roc_line
from rocanalysis.report.sections.findings import side_of_chance
from rocanalysis.report.sections.models.subject import Subject, first_areas
from rocanalysis.report.text import Strong, Text, joined
from rocanalysis.report.view import Contribution, StudyView
from rocanalysis.words import listing

METHOD = "janes_pepe"
_MODELS = {
    "categories": "Within categories",
    "strata": "Within fifths",
    "linear": "Linear regression",
    "log_linear": "Linear regression of the logarithm",
}
_READINGS = {
    1: " It tells the classes apart beyond what the covariates explain.",
    0: " The interval includes 0.5: it is not settled whether it tells the classes apart beyond the covariates.",
    -1: " The interval lies below 0.5: it points the opposite way to the one declared.",
    None: "",
}


def contribute(view: StudyView) -> Contribution:
    markers = [Subject(view, name) for name in view.markers]
    markers = [marker for marker in markers if marker.find("adjusted_auc", METHOD)]
    if not markers:
        return Contribution()
    covariates = listing(map(view.label, dict.fromkeys(view.study.covariates)))
    adjusted = [marker for marker in markers if has_estimate(marker.row("adjusted_auc", METHOD))]
    opening = (
        f"The adjusted curve compares each positive with the results to be expected of negatives of like {covariates}. "
        "It shows what a marker achieves when its cut-off varies accordingly, at one common specificity."
    )
    blocks: list[Block] = [Paragraph(opening), Paragraph(joined(map(_finding, markers)))]
    summary: list[Text] = []
    if adjusted:
        blocks += [_table(view, adjusted, covariates), _figure(adjusted, covariates)]
        summary = [[f"Adjusted for {covariates}, the AUC was ", first_areas(adjusted, "adjusted_auc", METHOD)]]
    return Contribution([Section("covariates", "Adjustment for covariates", blocks)], summary)


def _finding(marker: Subject) -> Text:
    row = marker.row("adjusted_auc", METHOD)
    if not has_estimate(row):
        return f"The adjusted AUC of {marker.label} is {undefined(row.note)}."
    adjusted = Strong(marker.phrase("adjusted_auc", METHOD, ci=True))
    unadjusted = marker.phrase("unadjusted_auc", METHOD)
    reading = _READINGS[side_of_chance(row)]
    return [f"{marker.label} had an adjusted AUC of ", adjusted, f", against {unadjusted} unadjusted.{reading}"]


def _table(view: StudyView, markers: Sequence[Subject], covariates: str) -> Table:
    rows: list[list[Text]] = []
    for marker in markers:
        row, curve = marker.row("adjusted_auc", METHOD), marker.curve("adjusted_roc", METHOD)
        # The model has a column of its own, and is the last remark of the note.
        shown = row.model_copy(update={"note": row.note.rpartition("; ")[0]})
        model = _MODELS[curve.labels[0]] if curve else ""
        rows.append(
            [marker.label, model, class_sizes(row), marker.cell("unadjusted_auc", METHOD), estimate_cell(shown, AREA)]
        )
    header = ["Marker", "Adjustment", "Positives + negatives", "Unadjusted AUC", f"Adjusted AUC ({view.ci})"]
    notes = [f"Both areas leave out {view.noun}s that lack a covariate."]
    return Table(f"Areas with and without adjustment for {covariates}.", header, rows, notes, "llccc")


def _figure(markers: Sequence[Subject], covariates: str) -> Figure:
    panels = []
    for marker in markers:
        curves = (
            (marker.curve("roc", "empirical"), "Unadjusted", 1),
            (marker.curve("adjusted_roc", METHOD), "Adjusted", 0),
        )
        lines = [roc_line(curve, label, series) for curve, label, series in curves if curve]
        panels.append(roc_panel(lines, marker.label))
    caption = f"ROC curves with and without adjustment for {covariates}."
    if len(panels) == 1:
        return Figure("Adjusted ROC curve", panels[0], caption)
    return Figure("Adjusted ROC curves", Grid(panels, 2 if len(panels) in (2, 4) else 3), caption, "page")
