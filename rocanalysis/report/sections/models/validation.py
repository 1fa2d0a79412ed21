"""Cut-offs and scores judged on new subjects, and scores that were fixed in advance."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from rocanalysis.report.document import Block, Columns, Details, Figure, Paragraph, Section, Stack, Subhead, Table
from rocanalysis.report.marker_view import MarkerView
from rocanalysis.report.numbers import PERCENT, RATIO, class_sizes, count, given, has_estimate, level
from rocanalysis.report.plots import Mark, Points, roc_panel
from rocanalysis.report.sections.curves import roc_line
from rocanalysis.report.sections.models import probabilities
from rocanalysis.report.sections.models.scores import CROSS_VALIDATED, formula, frozen_terms
from rocanalysis.report.sections.models.subject import Subject, first_areas
from rocanalysis.report.text import Code, Muted, Noted, Strong, Text
from rocanalysis.report.view import Contribution, StudyView
from rocanalysis.results.records import VALIDATION, prevalence_setting
from rocanalysis.words import counted

_EMPIRICAL = "empirical"
_RATES = (("sensitivity", "true_positives", "false_negatives"), ("specificity", "true_negatives", "false_positives"))


@dataclass(frozen=True)
class _Judged:
    """A rule as it did on the subjects that judge it."""

    subject: Subject
    setting: str
    when: str
    origin: str

    @property
    def defined(self) -> bool:
        return self.subject.find("true_positives", _EMPIRICAL, self.setting) is not None


def contribute(view: StudyView) -> Contribution:
    apart = view.results.data.validation
    group = VALIDATION if apart else ""
    names = [*view.markers, *view.study.scores] if apart else list(view.study.scores)
    subjects = [each for each in (Subject(view, name, group) for name in names) if each.find("auc", _EMPIRICAL)]
    if not subjects:
        return Contribution()
    if apart:
        clustered = f" from {counted(apart.clusters, 'subject')}" if apart.clusters else ""
        title, where = "Validation on new subjects", f"On {counted(apart.kept.total, view.noun)} kept apart"
        opening = (
            f"{counted(apart.kept.total, view.noun)}{clustered} had no part in any result above. "
            "Each rule was applied to them unchanged."
        )
    else:
        title, where = "Scores fixed in advance", "With its formula fixed in advance"
        opening = (
            "These scores were applied as the config states them. Their results are free of optimism only if "
            "none of these subjects helped to derive them."
        )
    blocks: list[Block] = [Paragraph(opening), *_formulas(subjects)]
    findings = [Paragraph(_finding(subject)) for subject in subjects]
    figure = _figure(subjects)
    blocks += [Columns([Stack(findings[:4]), figure]), *findings[4:]] if figure else findings
    blocks += [_areas(view, subjects)] if apart else []
    blocks += _rule_tables(view, [rule for subject in subjects for rule in _rules(subject)])
    blocks += _freezing(subjects)
    for subject in subjects:
        if subject.find("calibration_slope", probabilities.METHOD):
            calibration = probabilities.calibration_blocks(subject)
            blocks.append(Section("calibration", f"Calibration of {subject.label}", calibration))
    return Contribution([Section("validation", title, blocks)], _summary(subjects, where))


def _rules(subject: Subject) -> list[_Judged]:
    """The leading one first: a pre-specified rule, or else Youden's."""
    view = subject.view
    if keys := view.study.scores.get(subject.name):
        if not (cutoff := subject.find("cutoff", _EMPIRICAL, "fixed")):
            return []
        origin = "fixed in advance" if keys.coefficients else "highest Youden index"
        return [_Judged(subject, "fixed", f"≥\u00a0{given(cutoff.estimate)}", origin)]
    marker = MarkerView(view, subject.name)
    by_text: dict[str, _Judged] = {}
    for rule in sorted(marker.usable_rules, key=lambda rule: (not rule.prespecified, rule.kind != "two_sided")):
        when = marker.when(rule)
        if when in by_text:
            by_text[when] = replace(by_text[when], origin=f"{by_text[when].origin}; {rule.description}")
        elif any(subject.find(name, _EMPIRICAL, rule.setting) for name in ("cutoff", "cutoff_low")):
            by_text[when] = _Judged(subject, rule.setting, when, rule.description)
    return list(by_text.values())


def _summary(subjects: Sequence[Subject], where: str) -> list[Text]:
    defined = [subject for subject in subjects if has_estimate(subject.row("auc", _EMPIRICAL))]
    # A score is what a study with one set out to validate.
    defined.sort(key=lambda subject: subject.name not in subject.view.study.scores)
    if len(defined) == 1:
        return [[f"{where}, {defined[0].label}", _result(defined[0])]]
    return (
        [[f"{where.replace('its', 'each')}, the AUC was ", first_areas(defined, "auc", _EMPIRICAL)]] if defined else []
    )


def _finding(subject: Subject) -> Text:
    if has_estimate(subject.row("auc", _EMPIRICAL)):
        return [subject.opening, _result(subject)]
    return [f"The AUC of {subject.label} is {subject.phrase('auc', _EMPIRICAL)}.", _leading_rule(subject)]


def _result(subject: Subject) -> Text:
    return [" had an AUC of ", Strong(subject.phrase("auc", _EMPIRICAL, ci=True)), ".", _leading_rule(subject)]


def _leading_rule(subject: Subject) -> Text:
    rule = next((rule for rule in _rules(subject) if rule.defined), None)
    if rule is None:
        return ""
    rates = [
        f"{name} {subject.phrase(name, _EMPIRICAL, rule.setting, PERCENT)}"
        for name, _, _ in _RATES
        if has_estimate(subject.row(name, _EMPIRICAL, rule.setting))
    ]
    return [" The rule ", Strong(rule.when), f" gave {' and '.join(rates)}."]


def _formulas(subjects: Sequence[Subject]) -> list[Block]:
    blocks: list[Block] = []
    for subject in subjects:
        if (keys := subject.view.study.scores.get(subject.name)) and keys.coefficients:
            rule = "" if keys.cutoff is None else f"; positive from {given(keys.cutoff)} on"
            blocks.append(Paragraph(["Fixed in advance: ", formula(subject, frozen_terms(keys), given), rule, "."]))
    return blocks


def _figure(subjects: Sequence[Subject]) -> Figure | None:
    marks: list[Mark] = []
    for place, subject in enumerate(subjects):
        if curve := subject.curve("roc", _EMPIRICAL):
            label = subject.view.label(subject.name)
            marks.append(roc_line(curve, label, place))
            for rule in [rule for rule in _rules(subject) if rule.defined][:1]:
                hits, passes = (subject.row(name, _EMPIRICAL, rule.setting).estimate for name, _, _ in _RATES)
                marks.append(Points([1 - passes], [hits], label, place))
    caption = f"Empirical ROC curves{subjects[0].where}. Points mark the leading rule of each."
    return Figure("Validation", roc_panel(marks), caption) if marks else None


def _areas(view: StudyView, subjects: Sequence[Subject]) -> Table:
    rows: list[list[Text]] = []
    for subject in subjects:
        derived = replace(subject, group="")
        before = derived.cell("auc", _EMPIRICAL)
        if derived.find("auc", CROSS_VALIDATED):
            before = [derived.cell("auc", CROSS_VALIDATED), Noted("", "cross-validated")]
        after = subject.row("auc", _EMPIRICAL)
        rows.append([view.label(subject.name), before, subject.cell("auc", _EMPIRICAL), class_sizes(after)])
    header = ["", "Derivation", "Validation", "Positives + negatives in validation"]
    return Table(f"AUCs in the two parts of the data, with {view.ci}s.", header, rows, align="lccc")


def _rule_tables(view: StudyView, rules: Sequence[_Judged]) -> list[Block]:
    if not rules:
        return []
    rows: list[list[Text] | Subhead] = []
    for name, own in groupby(rules, key=lambda rule: rule.subject.name):
        rows.append(Subhead(view.label(name)))
        rows += [[[rule.when, " ", Muted(rule.origin)], *_accuracy(rule)] for rule in own]
    where = rules[0].subject.where
    header = ["Test positive", "Sensitivity", "Specificity", "Positive likelihood ratio", "Negative likelihood ratio"]
    tables: list[Block] = [
        Table(f"Accuracy of each rule{where}, with {view.ci}s.", header, rows, (), "lcccc", True, (26, 21, 21, 16, 16))
    ]
    assumed = {f", {prevalence_setting(share)}": level(share) for share in view.study.prevalence}
    predictive: list[list[Text] | Subhead] = [
        [
            [view.label(rule.subject.name), " ", rule.when],
            share or rule.subject.cell("prevalence", _EMPIRICAL, rule.setting, PERCENT),
            *(rule.subject.cell(name, _EMPIRICAL, rule.setting + suffix, PERCENT) for name in ("ppv", "npv")),
        ]
        for rule in rules
        for suffix, share in ({"": ""} | assumed).items()
        if rule.subject.find("ppv", _EMPIRICAL, rule.setting + suffix)
    ]
    header = ["Test positive", "At a prevalence of", "Positive predictive value", "Negative predictive value"]
    if predictive:
        table = Table(f"Predictive values{where}, with {view.ci}s.", header, predictive, align="lccc")
        tables.append(Details("Predictive values", [table]))
    return tables


def _accuracy(rule: _Judged) -> list[Text]:
    subject, setting = rule.subject, rule.setting
    if not rule.defined:
        limit = subject.find("cutoff", _EMPIRICAL, setting) or subject.row("cutoff_low", _EMPIRICAL, setting)
        return [Noted("undefined", limit.note), "–", "–", "–"]
    cells: list[Text] = []
    for name, right, wrong in _RATES:
        hits, misses = (subject.row(cell, _EMPIRICAL, setting).estimate for cell in (right, wrong))
        cells.append([f"{count(hits)}/{count(hits + misses)}, ", subject.cell(name, _EMPIRICAL, setting, PERCENT)])
    ratios = (f"{sign}_likelihood_ratio" for sign in ("positive", "negative"))
    return [*cells, *(subject.cell(name, _EMPIRICAL, setting, RATIO) for name in ratios)]


def _freezing(subjects: Sequence[Subject]) -> list[Block]:
    lines: list[Block] = []
    for subject in subjects:
        frozen = replace(subject, group="").curve("frozen", "yaml")
        if frozen and subject.name not in subject.view.study.scores:
            lines += [Paragraph(["Under ", Code(subject.name), ": ", Code(line)]) for line in frozen.labels]
    how = (
        "Data-driven cut-offs are derived again on every run, and move if the derivation data are revised. "
        "To keep them as they are now, put these keys under their markers in the config."
    )
    return [Details("Keeping the cut-offs fixed", [Paragraph(how), *lines])] if lines else []
