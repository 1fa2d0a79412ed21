"""The first page: findings, one figure, one table and the cautions."""

from collections.abc import Sequence

from rocanalysis.report.document import Block, Cautions, Columns, Paragraph, Section, Stack, Table
from rocanalysis.report.marker_view import MarkerView
from rocanalysis.report.numbers import (
    AREA,
    PERCENT,
    PROPORTION,
    count,
    estimate_phrase,
    has_estimate,
    has_interval,
    undefined,
)
from rocanalysis.report.sections import findings
from rocanalysis.report.sections.cautions import summary_cautions
from rocanalysis.report.sections.curves import marker_roc, markers_roc
from rocanalysis.report.sections.data import subjects_behind
from rocanalysis.report.text import Muted, Noted, Text, joined, paragraphs_of, plain
from rocanalysis.report.view import StudyView
from rocanalysis.results import RuleInfo
from rocanalysis.words import counted, listing

_LINES_BESIDE_THE_FIGURE, _LETTERS_PER_LINE = 21, 52


def summary_section(view: StudyView, markers: Sequence[MarkerView], further: Sequence[Text]) -> Section:
    """`further` holds the findings of the other topics."""
    lead, *others = _one(markers[0]) if view.single else _several(view, markers)
    story: list[Paragraph | Cautions] = [
        Paragraph(_subjects(view, markers)),
        Paragraph(lead, "lead"),
        *(Paragraph(text) for text in (*others, *further) if text),
        summary_cautions(view),
    ]
    blocks: list[Block] = [Paragraph(text) for text in paragraphs_of(view.study.text.summary)]
    if figure := marker_roc(markers[0]) if view.single else markers_roc(markers):
        beside = _how_many_fit(story)
        blocks += [Columns([Stack(story[:beside]), figure]), *story[beside:]]
    else:
        blocks += story
    return Section("summary", "Summary", [*blocks, *([_table(view, markers)] if markers else [])])


def _how_many_fit(story: Sequence[Paragraph | Cautions]) -> int:
    lines = 0
    for place, block in enumerate(story):
        texts = [block.text] if isinstance(block, Paragraph) else ["", "", "", *block.items]
        lines += sum(len(plain(text)) // _LETTERS_PER_LINE + 1 for text in texts)
        if place > 1 and lines > _LINES_BESIDE_THE_FIGURE:
            return place
    return len(story)


def _subjects(view: StudyView, markers: Sequence[MarkerView]) -> str:
    data = view.results.data
    kept = data.markers[markers[0].name].analysed if view.single else data.kept
    positive, negative = (name[0].lower() + name[1:] for name in view.class_names.values())
    text = (
        f"The analysis covers {counted(kept.total, view.noun)}: "
        f"{count(kept.positive)} {positive} and {count(kept.negative)} {negative}."
    )
    if data.clusters:
        text += f" They come from {'at most ' * (kept != data.kept)}{subjects_behind(data)}."
    split = view.study.validation and not view.study.validation.data
    apart = data.validation.read.total if data.validation and split else 0
    fates = {"left out": data.read.total - kept.total - apart, "kept apart for validation": apart}
    if lost := [f"{count(n)} {'was' if n == 1 else 'were'} {fate}" for fate, n in fates.items() if n]:
        text += f" Of the {count(data.read.total)} read, {listing(lost)}."
    if any(data.markers[marker.name].analysed != kept for marker in markers):
        text += " Some lack a marker's result, so the numbers differ by marker."
    return text


def _one(marker: MarkerView) -> list[Text]:
    lacking = [
        f"The best cut-off is {undefined(marker.why_no_cutoff(rule))}."
        for rule in marker.rules
        if rule.kind == "youden" and not rule.positive_when
    ]
    meaning = Muted(findings.auc_meaning(marker)) if has_estimate(marker.auc) else ""
    return [findings.auc_finding(marker), *lacking, *findings.rule_findings(marker), meaning]


def _several(view: StudyView, markers: Sequence[MarkerView]) -> list[Text]:
    ranked = sorted((each for each in markers if has_estimate(each.auc)), key=lambda each: -each.auc.estimate)
    if len(ranked) < 2:
        return [findings.auc_finding(marker) for marker in ranked] or ["No marker has an area under its ROC curve."]

    shown = ranked if len(ranked) <= 3 else [ranked[0], ranked[-1]]
    labelled = next((m for m in shown if has_interval(m.auc)), None)
    named = [(estimate_phrase(m.auc, AREA, view.confidence if m is labelled else None), m.label) for m in shown]
    if shown is ranked:
        areas = ["was ", findings.areas_listing(named)]
    else:
        areas = ["ranged from ", findings.areas_listing(named[:1]), " down to ", findings.areas_listing(named[1:])]
    among = f"Among the {len(markers)} of {count(len(view.results.markers))} markers analysed in full, the"
    opening = among if view.screened else "The"
    text = [f"{opening} area under the ROC curve (AUC) ", areas, "."]
    # Markers selected for their AUC are judged against chance by the screen, which allows for that.
    unadjusted = "These intervals do not allow for the number of markers." * (len(ranked) > 3)
    return [text, "" if view.screened else joined([*_against_chance(ranked), unadjusted])]


def _against_chance(markers: Sequence[MarkerView]) -> list[str]:
    sides = {side: [m for m in markers if findings.side_of_chance(m.auc) == side] for side in (1, 0, -1)}
    if len(sides[1]) == len(markers):
        return ["Each tells the two classes apart better than chance: every interval lies above 0.5."]
    readings = {
        1: "The interval lies above 0.5, the value of chance, for {}.",
        0: "The interval includes 0.5 for {}, which neither shows nor rules out doing better than chance.",
        -1: "The interval lies below 0.5 for {}, against the declared direction.",
    }
    # The AUC says little about a two-sided marker, as its caution explains.
    named = {side: listing(m.label for m in own if side == 1 or not m.is_two_sided) for side, own in sides.items()}
    return [readings[side].format(labels) for side, labels in named.items() if labels]


def _table(view: StudyView, markers: Sequence[MarkerView]) -> Table:
    rows: list[list[Text]] = []
    for marker in markers:
        analysed = view.results.data.markers[marker.name].analysed
        sizes = Muted(f"({count(analysed.positive)} + {count(analysed.negative)})")
        lines = [_rule_cells(marker, rule) for rule in marker.leading_rules] or [_no_rule_cells(marker)]
        rows.append([[marker.label, " ", sizes], marker.cell("auc"), *lines[0]])
        rows += [["", "", *line] for line in lines[1:]]
    chosen = [(m, rule) for m in markers for rule in m.leading_rules if not rule.prespecified]
    notes = [
        f"In brackets: the numbers of positive + negative {view.noun}s, and {view.ci}s. "
        "J = sensitivity + specificity − 1."
    ]
    if any(has_estimate(marker.row("youden_validated", rule.setting)) for marker, rule in chosen):
        notes.append(
            "A data-driven cut-off was chosen for the highest J in this sample, and its intervals allow for that. Its "
            "validated J, from the out-of-bag bootstrap, is what it can be expected to achieve on new subjects."
        )
    header = ["Marker", "AUC", "Test positive", "Sensitivity", "Specificity", "Youden's J"]
    return Table(
        "Accuracy of " + (markers[0].label if len(markers) == 1 else "each marker") + ".",
        header,
        rows,
        notes,
        "lccccc",
        stacked=True,
    )


def _rule_cells(marker: MarkerView, rule: RuleInfo) -> list[Text]:
    youden, validated = (marker.row(name, rule.setting) for name in ("youden", "youden_validated"))
    outlook: Text = [" ", Muted(f"validated {PROPORTION(validated.estimate)}")] if has_estimate(validated) else []
    return [
        [marker.when(rule), [" ", Muted(basis)] if (basis := findings.basis(rule)) else []],
        marker.cell("sensitivity", rule.setting, PERCENT),
        marker.cell("specificity", rule.setting, PERCENT),
        [PROPORTION(youden.estimate), outlook],
    ]


def _no_rule_cells(marker: MarkerView) -> list[Text]:
    reason = marker.why_no_cutoff(marker.rules[0]) if marker.rules else marker.auc.note
    return [Noted("undefined", reason), "–", "–", "–"]
