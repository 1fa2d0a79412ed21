"""What stands behind a marker's leading answer: the other intervals, estimators and bands, and model checks."""

import math

from rocanalysis.report.document import Block, Columns, Details, Figure, Paragraph, Stack, Subhead, Table
from rocanalysis.report.marker_view import ESTIMATORS, MarkerView
from rocanalysis.report.numbers import (
    MEASURE,
    PERCENT,
    PROPORTION,
    STATISTIC,
    Style,
    count,
    estimate_cell,
    has_estimate,
    has_interval,
    p_cell,
    p_phrase,
    undefined,
)
from rocanalysis.report.plots import Axis, Mark, Panel, Points, diagonal
from rocanalysis.report.sections import areas
from rocanalysis.report.sections.cautions import model_cautions
from rocanalysis.report.sections.curves import bands_roc, estimators_roc
from rocanalysis.report.text import Text
from rocanalysis.report.view import StudyView
from rocanalysis.results import Row

_PARAMETER = Style(3, landmarks=(0, 1))
_SMOOTH_RULES = {"youden": "Highest Youden index", "closest_topleft": "Closest to the top left corner"}
_MOST_PRINTED_IN_FULL = 3
_JUST_PAST = "this value itself tests negative"


def printed_in_full(view: StudyView) -> bool:
    """With many markers, these details stay in the HTML and the workbook, so that the PDF stays readable."""
    return len(view.markers) <= _MOST_PRINTED_IN_FULL


def estimator_details(marker: MarkerView) -> list[Block]:
    figures = [figure for figure in (estimators_roc(marker), bands_roc(marker)) if figure]
    cutoffs, normality = _smooth_cutoffs(marker), _normality(marker)
    if len(figures) == 1 and normality:
        blocks: list[Block] = [_areas(marker), Columns([*figures, Stack(normality)]), *cutoffs]
    else:
        blocks = [_areas(marker), Columns(figures), *cutoffs, Columns(normality), *_goodness_of_fit(marker)]
    title = "Other intervals and estimators" if marker.smooth_methods else "Other intervals"
    return [Details(title, [model_cautions(marker.view, marker.name), *blocks], printed_in_full(marker.view))]


def _areas(marker: MarkerView) -> Table:
    rows: list[list[Text] | Subhead] = [Subhead("Empirical AUC")]
    for interval, name in areas.AUC_INTERVALS.items():
        if interval != "wald" and marker.has("auc", f"interval {interval}"):
            rows.append(areas.line(marker, f"With the {name}", marker.row("auc", f"interval {interval}")))
    if marker.smooth_methods:
        rows.append(Subhead("AUC by the other estimators"))
        rows += [areas.line(marker, ESTIMATORS[m], marker.row("auc", "", m)) for m in marker.smooth_methods]
    method, has_error = marker.binormal_method, not math.isnan(marker.auc.se)
    if marker.has("binormal_a", "", method):
        rows.append(Subhead("Binormal model: sensitivity = Φ(a + b Φ⁻¹(false positive rate))"))
        for quantity, name in (("binormal_a", "a"), ("binormal_b", "b"), ("boxcox_lambda", "Box–Cox λ")):
            if marker.has(quantity, "", method):
                row = marker.row(quantity, "", method)
                if quantity == "boxcox_lambda":
                    name, row = f"{name}, {row.note}", row.without_note()
                rows.append(areas.line(marker, name, row, _PARAMETER))
        rows += areas.part_lines(marker, method)
    notes = [
        "The empirical AUC has the same SE under each interval but Hanley and McNeil's, and p inverts the interval."
    ]
    return Table(f"Areas of {marker.label} by the other methods.", areas.header(marker), rows, notes * has_error)


def _smooth_cutoffs(marker: MarkerView) -> list[Table]:
    rows: list[list[Text] | Subhead] = []
    for setting, heading in _SMOOTH_RULES.items():
        methods = [method for method in marker.smooth_methods if marker.has("cutoff", setting, method)]
        rows += [Subhead(heading)] if methods else []
        for method in methods:
            measures = (("sensitivity", PERCENT), ("specificity", PERCENT), ("youden", PROPORTION))
            cells = [marker.cell(quantity, setting, style, method) for quantity, style in measures]
            rows.append([ESTIMATORS[method], _smooth_rule(marker, marker.row("cutoff", setting, method)), *cells])
    caption = f"Data-driven cut-offs of {marker.label} by the other estimators."
    unit = marker.view.unit(marker.name)
    header = ["Estimator", f"Cut-off ({unit})" if unit else "Cut-off", "Sensitivity", "Specificity", "Youden's J"]
    notes = ["These values are read from the fitted distributions, and are not counts of subjects."]
    if has_interval(marker.row("youden", "youden", "binormal")):
        notes.append(f"In brackets: {marker.view.ci}s.")
    return [Table(caption, header, rows, notes, "lcccc")] if rows else []


def _smooth_rule(marker: MarkerView, cutoff: Row) -> Text:
    strict = cutoff.note == _JUST_PAST
    operator = ("≥>" if marker.info.direction == "higher" else "≤<")[strict]
    shown = cutoff.without_note() if strict else cutoff
    return [f"{operator}\u00a0" * has_estimate(cutoff), estimate_cell(shown, MEASURE)]


def _normality(marker: MarkerView) -> list[Block]:
    marks: list[Mark] = []
    rows: list[list[Text]] = []
    for series, status in ((1, "positive"), (0, "negative")):
        if not (quantiles := marker.curve("qq", status, "binormal")):
            return []
        name, test = marker.view.class_names[status], marker.row("normality", status, "shapiro_francia")
        marks.append(Points(quantiles.columns["expected"], quantiles.columns["observed"], name, series, small=True))
        misfit = marker.cell("misfit", status, PROPORTION, "binormal")
        rows.append([name, misfit, PROPORTION(test.estimate), p_cell(test, marker.view.confidence)])
    scale = "after the transform" if marker.has("boxcox_lambda", "", "binormal") else "on its own scale"
    notes = [
        "Misfit is the largest gap between the fitted distribution function and the middle of an observed step. "
        "W′ and p are those of the Shapiro–Francia test. The fit is judged by its misfit, and not by p."
    ]
    table = Table(f"Normality of {marker.label} {scale}.", ["Class", "Misfit", "W′", "p"], rows, notes)
    marks.insert(0, diagonal(-2.6, 2.6))
    panel = Panel(Axis("Normal quantile"), Axis("Standardised value"), marks, aspect=0.45, legend="upper left")
    caption = (
        f"Normal Q–Q plot of {marker.label} {scale}{', with its sign reversed' * (marker.info.direction == 'lower')}."
    )
    return [table, Figure(f"Normality of {marker.label}", panel, caption)]


def _goodness_of_fit(marker: MarkerView) -> list[Paragraph]:
    if not marker.has("goodness_of_fit", "", "ordinal_binormal"):
        return []
    row = marker.row("goodness_of_fit", "", "ordinal_binormal")
    chi_square = row.estimate if math.isnan(row.statistic) else row.statistic
    if math.isnan(chi_square):
        return [Paragraph(f"The goodness of fit of the binormal model is {undefined(row.note)}.")]
    parts = [f"Pearson's χ² = {STATISTIC(chi_square)}"]
    parts += [] if math.isnan(row.df) else [f"{count(row.df)} df"]
    parts += [] if math.isnan(row.p_value) else [p_phrase(row.p_value, marker.view.confidence)]
    remark = f" ({row.note})" if row.note else ""
    return [Paragraph(f"Goodness of fit of the binormal model: {', '.join(parts)}{remark}.")]
