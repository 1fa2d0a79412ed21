"""A marker's cut-offs: their 2×2 tables and every measure of accuracy."""

import math
import re
from collections.abc import Sequence

from rocanalysis.report.document import Block, Paragraph, Section, Subhead, Table
from rocanalysis.report.marker_view import MarkerView
from rocanalysis.report.numbers import (
    ERROR,
    PERCENT,
    PROPORTION,
    RATIO,
    Style,
    class_sizes,
    count,
    estimate_phrase,
    fraction,
    has_interval,
    level,
    undefined,
)
from rocanalysis.report.sections import findings
from rocanalysis.report.sections.thresholds import explorer, rating_table
from rocanalysis.report.text import Noted, Text, capitalized
from rocanalysis.results import RuleInfo
from rocanalysis.results.records import prevalence_setting
from rocanalysis.words import listing

Measures = Sequence[tuple[str, str, Style]]
_APPARENT: Measures = (
    ("sensitivity", "Sensitivity", PERCENT),
    ("specificity", "Specificity", PERCENT),
    ("youden", "Youden's J", PROPORTION),
    ("positive_likelihood_ratio", "Positive likelihood ratio", RATIO),
    ("negative_likelihood_ratio", "Negative likelihood ratio", RATIO),
    ("diagnostic_odds_ratio", "Diagnostic odds ratio", RATIO),
    ("expected_cost", "Expected cost per test", ERROR),
)
_VALIDATED: Measures = [(f"{quantity}_validated", name, style) for quantity, name, style in _APPARENT[:3]]
_PREDICTIVE: Measures = (
    ("ppv", "Positive predictive value", PERCENT),
    ("npv", "Negative predictive value", PERCENT),
    ("accuracy", "Accuracy", PERCENT),
)
_ABOUT_CHOSEN = (
    "At a data-driven cut-off, the intervals allow for the rule that chose it. The figures for new subjects average "
    "over the cut-offs that the rule chose in resamples, so they can lie outside the intervals for this one."
)
_RULES_PER_TABLE = 3
_MOST_TIES_LISTED = 6


def cutoffs_section(marker: MarkerView) -> list[Section]:
    rules = sorted(marker.usable_rules, key=lambda rule: rule.kind != "fixed")
    texts = [] if marker.view.single else findings.rule_findings(marker)
    lacking: dict[str, list[str]] = {}
    for rule in marker.rules:
        if not rule.positive_when:
            lacking.setdefault(undefined(marker.why_no_cutoff(rule)), []).append(rule.description)
    texts += [f"{capitalized('; '.join(names))}: the cut-off is {reason}." for reason, names in lacking.items()]
    blocks: list[Block] = [Paragraph(text) for text in texts if text]
    if rules:
        blocks.append(_two_by_two(marker, rules))
        # Where the corner rule only confirms Youden's cut-off, a second column would repeat the first.
        youden = [rule.positive_when for rule in rules if rule.kind == "youden"]
        rules = [rule for rule in rules if rule.kind != "closest_topleft" or rule.positive_when not in youden]
        width = math.ceil(len(rules) / math.ceil(len(rules) / _RULES_PER_TABLE))
        blocks += [_measures(marker, rules[first : first + width], first > 0) for first in range(0, len(rules), width)]
    blocks += [*rating_table(marker), *explorer(marker)]
    return [Section("cutoffs", "Accuracy" if marker.info.scale == "binary" else "Cut-offs", blocks)]


def _two_by_two(marker: MarkerView, rules: Sequence[RuleInfo]) -> Table:
    by_cutoff: dict[str, list[RuleInfo]] = {}
    for rule in rules:
        by_cutoff.setdefault(marker.when(rule), []).append(rule)
    rows: list[list[Text] | Subhead] = []
    for when, same in by_cutoff.items():
        tp, fn, fp, tn = marker.cells(same[0])
        rows += [
            Subhead(f"{when}: {'; '.join(rule.description for rule in same)}"),
            ["Test positive", fraction(tp, tp + fn), fraction(fp, fp + tn), count(tp + fp)],
            ["Test negative", fraction(fn, tp + fn), fraction(tn, fp + tn), count(fn + tn)],
        ]
    caption = f"{marker.label} against the true status{', at each cut-off' * (len(by_cutoff) > 1)}."
    return Table(caption, ["", *marker.view.class_names.values(), "Total"], rows, widths=(25, 30, 30, 15))


def _measures(marker: MarkerView, rules: Sequence[RuleInfo], continued: bool) -> Table:
    def lines(measures: Measures, suffix: str = "") -> list[list[Text]]:
        return [
            [name, *(marker.cell(quantity, rule.setting + suffix, style) for rule in rules)]
            for quantity, name, style in measures
            if any(marker.has(quantity, rule.setting + suffix) for rule in rules)
        ]

    rows: list[list[Text] | Subhead] = [["Rule", *(rule.description for rule in rules)]]
    if any(map(findings.basis, rules)):
        rows.append(["Basis", *map(findings.basis, rules)])
    if any(has_interval(marker.row("cutoff", rule.setting)) for rule in rules):
        rows.append([f"{marker.view.ci} of the cut-off", *(_cutoff_limits(marker, rule) for rule in rules)])
    rows += lines(_APPARENT)
    own = estimate_phrase(marker.row("prevalence", rules[0].setting), PERCENT)
    groups = {
        "Expected on new subjects (out-of-bag bootstrap)": lines(_VALIDATED),
        f"At the sample's own prevalence, {own}": lines(_PREDICTIVE),
    }
    for share in marker.view.study.prevalence:
        groups[f"At a prevalence of {level(share)}"] = lines(_PREDICTIVE, f", {prevalence_setting(share)}")
    for heading, group in groups.items():
        rows += [Subhead(heading), *group] if group else []
    where = "further cut-offs" if continued else "its cut-offs" if len(rules) > 1 else "its cut-off"
    caption = f"Accuracy of {marker.label} at {where}, with {marker.view.ci}s."
    chosen = any(not rule.prespecified and has_interval(marker.row("sensitivity", rule.setting)) for rule in rules)
    notes = [_ABOUT_CHOSEN] if chosen else []
    header: list[Text] = ["Test positive", *(Noted(marker.when(rule), _remarks(marker, rule)) for rule in rules)]
    return Table(caption, header, rows, notes, "l" + "c" * len(rules), widths=[25, *[75 // len(rules)] * len(rules)])


def _remarks(marker: MarkerView, rule: RuleInfo) -> str:
    tied = rule.tied
    if len(tied) > _MOST_TIES_LISTED:
        tied = [*tied[: _MOST_TIES_LISTED - 1], f"{count(len(tied) - _MOST_TIES_LISTED + 1)} more (see estimates.csv)"]
    remarks = [
        f"any cut-off {rule.same_split} gives the same table" * bool(rule.same_split),
        f"tied with {listing(tied)}, of which the most sensitive is shown" * bool(tied),
        "in this sample the cut-off does no better than chance" * (marker.row("youden", rule.setting).estimate <= 0),
    ]
    return re.sub(r"(?<= )-(?=\d)", "−", "; ".join(filter(None, remarks)))


def _cutoff_limits(marker: MarkerView, rule: RuleInfo) -> Text:
    row, table = marker.row("cutoff", rule.setting), marker.curve("thresholds")
    if not has_interval(row):
        return "–"
    lower, upper = row.lower, row.upper
    if marker.info.scale == "ordinal" and table:
        # The limit on the negative side is itself outside the interval, which matters for whole categories.
        outside = lower if marker.info.direction == "higher" else upper
        inside = [value for value in table.columns["cutoff"] if lower <= value <= upper and value != outside]
        lower, upper = min(inside, default=lower), max(inside, default=upper)
    unbounded = "an infinite limit lies somewhere beyond the observed values" * math.isinf(abs(lower) + abs(upper))
    return Noted(" to ".join(dict.fromkeys([marker.value(lower), marker.value(upper)])), unbounded)


def indeterminate_section(marker: MarkerView) -> list[Section]:
    if not marker.has_indeterminate:
        return []
    readings = ["", "indeterminate as positive", "indeterminate as negative"]
    sizes = (marker.row("auc", reading) for reading in readings)
    rows: list[list[Text]] = [
        ["Positives + negatives", *map(class_sizes, sizes)],
        ["AUC", *(marker.cell("auc", reading) for reading in readings)],
    ]
    for rule in marker.usable_rules:
        settings = [", ".join(filter(None, [rule.setting, reading])) for reading in readings]
        rows += [
            [f"{name} at {marker.when(rule)}", *(marker.cell(quantity, setting, style) for setting in settings)]
            for quantity, name, style in _APPARENT[:2]
            if marker.has(quantity, settings[1])
        ]
    text = (
        "Indeterminate results are left out everywhere else, which can flatter a test. "
        "Here they are also counted as positive tests, and then as negative ones."
    )
    caption = f"{marker.label} with its indeterminate results read each way, with {marker.view.ci}s."
    ranked = "For the AUC, they are ranked beyond all the other results, on the positive side or on the negative."
    notes = [ranked] * (marker.info.scale != "binary")
    if any(not rule.prespecified and rule.kind == "youden" for rule in marker.usable_rules):
        notes.append("A data-driven cut-off is not chosen again, and has no intervals under these readings.")
    table = Table(caption, ["", "Left out", "Read as positive", "Read as negative"], rows, notes, "lccc")
    return [Section("indeterminate", "Indeterminate results", [Paragraph(text), table])]
