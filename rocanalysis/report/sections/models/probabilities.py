"""Predicted probabilities: calibration, decision curve and precision."""

from rocanalysis.report.document import Block, Figure, Paragraph, Section, Table
from rocanalysis.report.numbers import (
    PERCENT,
    PROPORTION,
    RATIO,
    Style,
    has_estimate,
    has_interval,
    level,
)
from rocanalysis.report.plots import Axis, Grid, Line, Mark, Panel, Points, Rule, diagonal
from rocanalysis.report.sections.models.subject import MOST_IN_SUMMARY, Subject
from rocanalysis.report.text import Code, Strong, Text, joined
from rocanalysis.report.view import Contribution, StudyView
from rocanalysis.results import Series
from rocanalysis.results.records import prevalence_setting
from rocanalysis.words import listing

METHOD = "probability"
_SLOPE = Style(2, landmarks=(0, 1))
_INTERCEPT = Style(2, landmarks=(0,))
_MEASURES = (
    ("calibration_intercept", "Calibration intercept", _INTERCEPT, "0"),
    ("observed_to_expected", "Observed over expected positives", RATIO, "1"),
    ("brier", "Brier score", PROPORTION, "0"),
    ("brier_reference", "Brier score of the prevalence alone", PROPORTION, ""),
)


def contribute(view: StudyView) -> Contribution:
    markers = [Subject(view, name) for name in view.markers]
    markers = [marker for marker in markers if marker.find("calibration_slope", METHOD)]
    if not markers:
        return Contribution()
    parts = [Section("calibration", marker.label, calibration_blocks(marker)) for marker in markers]
    blocks = parts[0].blocks if len(parts) == 1 else parts
    summary = joined(calibration_finding(marker) for marker in markers[:MOST_IN_SUMMARY])
    return Contribution([Section("probabilities", "Predicted probabilities", blocks)], [summary])


def calibration_blocks(subject: Subject) -> list[Block]:
    settings = _settings(subject)
    texts = [calibration_finding(subject), *(_net_benefit(subject, *each) for each in settings.items())]
    info = subject.view.results.markers.get(subject.name)
    if info and info.direction == "lower":
        texts.append("Its values are probabilities of being negative, so the risk is one minus each.")
    if not settings and subject.view.study.design == "case_control":
        hint: Text = [" State one with the key ", Code("prevalence"), "."] if info else ""
        texts.append(["Everything else depends on the prevalence, which a case-control sample lacks.", hint])
    blocks: list[Block] = [Paragraph(joined(texts))]
    for setting, assumed in settings.items():
        blocks += [_table(subject, setting, assumed), _figure(subject, setting, assumed)]
    return blocks


def calibration_finding(subject: Subject) -> Text:
    slope, intercept = subject.row("calibration_slope", METHOD), subject.row("calibration_intercept", METHOD)
    if not has_estimate(slope):
        reason = subject.phrase("calibration_slope", METHOD)
        brier = subject.phrase("brier", METHOD, style=PROPORTION, ci=True)
        known = f" Its Brier score was {brier}." * has_estimate(subject.row("brier", METHOD))
        return f"The calibration slope of {subject.label} is {reason}.{known}"
    text: list[Text] = [
        f"{subject.opening} had a calibration slope of ",
        Strong(subject.phrase("calibration_slope", METHOD, style=_SLOPE, ci=True)),
    ]
    if has_estimate(intercept):
        text += [" and an intercept of ", Strong(subject.phrase("calibration_intercept", METHOD, style=_INTERCEPT))]
    faults = {
        "in the wrong order": slope.upper < 0,
        "too extreme": 0 <= slope.upper < 1,
        "too moderate": slope.lower > 1,
        "too high on average": intercept.upper < 0,
        "too low on average": intercept.lower > 0,
    }
    if found := [fault for fault, shown in faults.items() if shown]:
        return [text, f": its risks are {listing(found)}."]
    ideal = "ideal values, 1 and 0" if has_interval(intercept) else "ideal slope, 1"
    return [text, f": the data are compatible with the {ideal}." if has_interval(slope) else "."]


def _settings(subject: Subject) -> dict[str, str]:
    """The prevalences at which there are results, each with its description."""
    named = {prevalence_setting(share): f"a prevalence of {level(share)}" for share in subject.view.study.prevalence}
    named = {"": f"the sample's own prevalence, {PERCENT(_prevalence(subject, ''))}"} | named
    return {setting: text for setting, text in named.items() if subject.curve("calibration", "groups", setting)}


def _prevalence(subject: Subject, setting: str) -> float:
    row = subject.row("calibration_slope", METHOD)
    own = (row.n_positive or 0) / ((row.n_positive or 0) + (row.n_negative or 0) or 1)
    return {prevalence_setting(share): share for share in subject.view.study.prevalence}.get(setting, own)


def _net_benefit(subject: Subject, setting: str, assumed: str) -> str:
    start, end = (subject.row(name, METHOD, setting) for name in ("net_benefit_from", "net_benefit_to"))
    opening = f"At {assumed}, acting on its risks"
    if not has_estimate(start):
        return f"{opening} had no more net benefit than treating everyone or no one, at any threshold."
    span = " to ".join(dict.fromkeys(level(row.estimate) for row in (start, end)))
    return f"{opening} had more net benefit in this sample than treating everyone or no one at thresholds of {span}."


def _table(subject: Subject, setting: str, assumed: str) -> Table:
    rows: list[list[Text]] = [["Calibration slope", subject.cell("calibration_slope", METHOD, style=_SLOPE), "1"]]
    rows += [[name, subject.cell(quantity, METHOD, setting, style), best] for quantity, name, style, best in _MEASURES]
    if subject.find("average_precision", "empirical", setting):
        rows.append(["Average precision", subject.cell("average_precision", "empirical", setting, PROPORTION), "1"])
    header = ["Measure", f"Estimate ({subject.view.ci})", "Ideal"]
    note = "The intercept is on the scale of log odds, with the slope held at 1."
    return Table(f"Calibration of {subject.label}{subject.where}, at {assumed}.", header, rows, [note], "lcc")


def _figure(subject: Subject, setting: str, assumed: str) -> Figure:
    groups, decisions, precision = (
        subject.curve(*key, setting)
        for key in (("calibration", "groups"), ("decision_curve", METHOD), ("precision_recall", METHOD))
    )
    assert groups
    assert decisions
    assert precision
    share = _prevalence(subject, setting)
    panels = [
        _calibration(groups, subject.curve("calibration", "spline", setting)),
        _decisions(decisions, share),
        _precision(precision, share),
    ]
    caption = (
        f"The risks predicted by {subject.label}{subject.where}, at {assumed}. Left: the observed share of positives "
        f"in groups of similar risk, with {subject.view.ci}s; the dotted diagonal is perfect calibration. Middle: the "
        "net benefit of treating from each threshold on. Right: precision (positive predictive value) against recall; "
        "the horizontal line is chance."
    )
    return Figure(f"Calibration of {subject.name}", Grid(panels, 3), caption, "page")


def _calibration(groups: Series, spline: Series | None) -> Panel:
    points = groups.columns
    top = min(1.1 * max(*points["predicted"], *points["upper"]), 1)
    marks: list[Mark] = [diagonal()]
    if spline:
        marks.append(Line(spline.columns["predicted"], spline.columns["observed"]))
    marks.append(Points(points["predicted"], points["observed"], lower=points["lower"], upper=points["upper"]))
    x, y = (Axis(name, (0, top), percent=True) for name in ("Predicted risk", "Observed share"))
    return Panel(x, y, marks, "Calibration", aspect=1)


def _decisions(curve: Series, prevalence: float) -> Panel:
    threshold, benefit = curve.columns["threshold"], curve.columns["net_benefit"]
    # Beyond the highest prediction nobody is treated, and there is nothing to see.
    last = max((at for at, net in zip(threshold, benefit, strict=True) if net), default=1)
    marks: list[Mark] = [
        Line(threshold, benefit, "By predicted risk"),
        Line(threshold, curve.columns["treat_all"], "Treat everyone", 1),
        Line((0, 1), (0, 0), "Treat no one", None),
    ]
    x = Axis("Risk threshold", (0, min(max(1.1 * last, 2 * prevalence, 0.05), 1)), percent=True)
    return Panel(x, Axis("Net benefit", (-0.15 * prevalence, 1.05 * prevalence)), marks, "Decision curve", aspect=1)


def _precision(curve: Series, prevalence: float) -> Panel:
    recall, precision = curve.columns["recall"], curve.columns["precision"]
    marks: list[Mark] = [Rule(y=prevalence), Line([0, *recall], [precision[0], *precision], step="pre")]
    return Panel(Axis("Recall (sensitivity)", (0, 1)), Axis("Precision", (0, 1)), marks, "Precision-recall", aspect=1)
