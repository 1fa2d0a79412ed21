"""The figures of ROC curves."""

from collections.abc import Sequence

from rocanalysis.report.document import Figure
from rocanalysis.report.marker_view import ESTIMATORS, MarkerView
from rocanalysis.report.numbers import level
from rocanalysis.report.plots import Annotation, Band, Line, Mark, Points, roc_panel
from rocanalysis.results import RuleInfo, Series

_BANDS = (
    ("empirical", "kolmogorov_smirnov", "Kolmogorov–Smirnov", 2),
    ("", "working_hotelling", "Working–Hotelling", 1),
    ("", "pointwise", "Binormal", 3),
)
"""Method (empty for the marker's binormal one), setting, name and colour."""
MARKED_RULES = {"youden": "Youden cut-off", "fixed": "Pre-specified cut-off", "two_sided": "Two-sided rule"}
_LONGEST_ANNOTATION = 32


def marker_roc(marker: MarkerView) -> Figure | None:
    """The empirical curve with its band and its leading cut-offs."""
    if not (curve := marker.curve("roc")):
        return None
    marks: list[Mark] = []
    caption = f"Empirical ROC curve of {marker.label}"
    if marker.info.scale != "binary" and (band := marker.curve("band", "bootstrap")):
        name = f"{level(marker.view.confidence)} {band.labels[0]} band"
        marks.append(_band(band, name, 0))
        caption += f", with its {name}"
    marks.append(roc_line(curve, "Empirical curve", 0))
    if marker.info.scale == "ordinal":
        marks.append(Points(curve.columns["fpr"][1:-1], curve.columns["sensitivity"][1:-1], small=True))
    marks += _cutoff_marks(marker)
    return Figure(f"ROC curve of {marker.label}", roc_panel(marks), f"{caption}. The dotted diagonal is chance.")


def markers_roc(markers: Sequence[MarkerView]) -> Figure | None:
    marks: list[Mark] = []
    for marker in markers:
        if curve := marker.curve("roc"):
            series = marker.view.series(marker.name)
            marks.append(roc_line(curve, marker.label, series))
            for rule in marker.leading_rules:
                if rule.kind == "youden":
                    x, y = _place(marker, rule)
                    marks.append(Points([x], [y], marker.label, series))
    points = "tests" if all(marker.info.scale == "binary" for marker in markers) else "Youden cut-offs"
    marked = f" Points mark the {points}." * any(isinstance(mark, Points) for mark in marks)
    caption = f"Empirical ROC curves.{marked} The dotted diagonal is chance."
    return Figure("ROC curves", roc_panel(marks), caption) if marks else None


def estimators_roc(marker: MarkerView) -> Figure | None:
    marks = [
        roc_line(curve, name, None if method == "empirical" else (place - 1) % 4)
        for place, (method, name) in enumerate(ESTIMATORS.items())
        if (curve := marker.curve("roc", "", method))
    ]
    caption = f"ROC curve of {marker.label} by each estimator."
    return Figure(f"Estimators of {marker.label}", roc_panel(marks), caption) if len(marks) > 1 else None


def bands_roc(marker: MarkerView) -> Figure | None:
    marks: list[Mark] = [
        _band(band, f"{name}, {band.labels[0]}", series, outline=True)
        for method, setting, name, series in _BANDS
        if (band := marker.curve("band", setting, method or marker.binormal_method))
    ]
    if not marks or marker.info.scale == "binary":
        return None
    for method, name, series in (("empirical", "Empirical", None), (marker.binormal_method, "Binormal", 0)):
        if curve := marker.curve("roc", "", method):
            marks.append(roc_line(curve, f"{name} curve", series))
    caption = (
        f"Other {level(marker.view.confidence)} bands for {marker.label}. A simultaneous band covers the whole "
        "curve at once; a pointwise one, each point by itself."
    )
    return Figure(f"Bands of {marker.label}", roc_panel(marks), caption)


def _cutoff_marks(marker: MarkerView) -> list[Mark]:
    """One cut-off is named beside its point; several, which may lie close together, in the legend."""
    rules = marker.leading_rules
    marks: list[Mark] = []
    for place, rule in enumerate(rules):
        (x, y), when = _place(marker, rule), marker.when(rule)
        name = "Operating point" if marker.info.scale == "binary" else MARKED_RULES[rule.kind]
        series = 1 if rule.kind == "youden" else 2 + place
        if len(rules) == 1 and len(when) <= _LONGEST_ANNOTATION:
            marks += [Points([x], [y], name, series), Annotation(x, y, when, "below right")]
        else:
            marks.append(Points([x], [y], f"{name}, {when}", series))
    return marks


def _place(marker: MarkerView, rule: RuleInfo) -> tuple[float, float]:
    return 1 - marker.row("specificity", rule.setting).estimate, marker.row("sensitivity", rule.setting).estimate


def roc_line(curve: Series, label: str, series: int | None) -> Line:
    return Line(curve.columns["fpr"], curve.columns["sensitivity"], label, series)


def _band(band: Series, label: str, series: int, *, outline: bool = False) -> Band:
    return Band(band.columns["fpr"], band.columns["lower"], band.columns["upper"], label, series, outline)
