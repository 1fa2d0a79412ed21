"""Results by subgroup."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from rocanalysis.config.data import Group
from rocanalysis.report.document import Block, Columns, Figure, Paragraph, Section, Stack, Subhead, Table
from rocanalysis.report.marker_view import MarkerView
from rocanalysis.report.numbers import AREA, PERCENT, class_sizes, estimate_cell, has_estimate
from rocanalysis.report.pair_view import AUC, Pair, findings, group_name, joint_finding, pairs_of
from rocanalysis.report.plots import Axis, ForestRow, Grid, Mark, Points, roc_panel
from rocanalysis.report.sections.curves import roc_line
from rocanalysis.report.sections.differences import auc_table, further_blocks
from rocanalysis.report.sections.findings import basis
from rocanalysis.report.sections.forests import forest_row, forests
from rocanalysis.report.sections.margins import margin_blocks
from rocanalysis.report.text import Strong, Text, joined
from rocanalysis.report.view import Contribution, StudyView
from rocanalysis.results import Row, RuleInfo
from rocanalysis.words import counted, listing

_MOST_CURVES, _MOST_PANELS, _MOST_IN_SUMMARY = 6, 6, 2


@dataclass(frozen=True)
class _Division:
    """The subgroups by one column."""

    view: StudyView
    keys: Group

    @cached_property
    def areas(self) -> dict[str, list[Row]]:
        """Each marker's AUC in each subgroup."""
        results = self.view.results
        rows = {
            marker: [row for name in self.names if (row := results.row("auc", "empirical", marker=marker, group=name))]
            for marker in self.view.markers
        }
        return {marker: own for marker, own in rows.items() if own}

    @cached_property
    def names(self) -> list[str]:
        listed = self.view.results.curve("subgroups", "", group=self.keys.column)
        return listed.labels if listed else []

    @cached_property
    def pairs(self) -> list[Pair]:
        return pairs_of(self.view, self.names)

    def row(self, quantity: str, of: Row, setting: str = "") -> Row | None:
        shared = self.keys.cases_only and quantity == "specificity"
        group = "" if shared else of.group
        return self.view.results.row(quantity, "empirical", marker=of.marker, group=group, setting=setting)

    def rules(self, marker: str) -> list[RuleInfo]:
        own = (rule for rule in self.view.results.rules if rule.marker == marker)
        return [rule for rule in own if self.row("sensitivity", self.areas[marker][0], rule.setting)]

    def with_overall(self, marker: str) -> list[Row]:
        overall = self.view.results.row("auc", "empirical", marker=marker)
        return [*self.areas[marker], *([overall] if overall else [])]

    @property
    def leaves_some_out(self) -> bool:
        """Whether anyone with a result is in no subgroup. Negatives that are shared are in all of them."""
        for marker, areas in self.areas.items():
            analysed = self.view.results.data.markers[marker].analysed
            held = sum((row.n_positive or 0) + (row.n_negative or 0) * (not self.keys.cases_only) for row in areas)
            if held < (analysed.positive if self.keys.cases_only else analysed.total):
                return True
        return False

    @property
    def finding(self) -> str:
        return findings(self.pairs) if self.pairs else "There is only one subgroup, so nothing is compared."


def contribute(view: StudyView) -> Contribution:
    divisions = _divisions(view)
    if not divisions:
        return Contribution()
    sections = [Section("subgroups", f"Subgroups by {each.keys.column}", _blocks(each)) for each in divisions]
    methods = [f"Subgroups were formed by {listing(each.keys.column for each in divisions)}.", *_applied(divisions)]
    if shared := listing(each.keys.column for each in divisions if each.keys.cases_only):
        methods.append(f"Those by {shared} divide the positives only; their tests allow for the shared negatives.")
    summary: list[Text] = [[Strong(f"By {each.keys.column}: "), each.finding] for each in divisions[:_MOST_IN_SUMMARY]]
    return Contribution(sections, summary, methods)


def _applied(divisions: Sequence[_Division]) -> list[str]:
    """Which of the whole sample's cut-offs were judged in the subgroups, and how."""
    used = {basis(rule) for each in divisions for marker in each.areas for rule in each.rules(marker)}
    kinds = [name for key, name in (("pre-specified", "pre-specified"), ("data-driven", "Youden")) if key in used]
    widened = (
        " The CIs at a Youden cut-off were widened to include those of rates lowered by the whole sample's "
        "out-of-bag estimate of optimism."
    ) * any(
        row.group and row.method == "empirical" and row.interval.endswith("out_of_bag")
        for row in divisions[0].view.results.rows
    )
    return [f"The whole sample's {listing(kinds)} cut-offs were applied unchanged in each.{widened}"] * bool(kinds)


def subgroup_pairs(view: StudyView) -> list[Pair]:
    return [pair for division in _divisions(view) for pair in division.pairs]


def _divisions(view: StudyView) -> list[_Division]:
    return [division for keys in view.study.groups if (division := _Division(view, keys)).areas]


def _blocks(division: _Division) -> list[Block]:
    column, pairs = division.keys.column, division.pairs
    shared = "The subgroups divide the positives only, and each is set against all the negatives."
    remarks = joined([*_joint_findings(division), shared * division.keys.cases_only])
    texts = [Paragraph(division.finding, "lead"), *([Paragraph(remarks)] if remarks else [])]
    curves = _curves(division)
    forest, table = _forest(division), _accuracy_table(division)
    if len(forest) == 1 and curves and curves[0].width == "column":
        blocks: list[Block] = [Columns([Stack([*texts, replace(forest[0], width="column")]), curves[0]]), table]
    else:
        blocks = [*texts, *forest, table, *curves]
    if pairs:
        if estimated := [pair for pair in pairs if has_estimate(pair.row(AUC))]:
            blocks.append(auc_table(estimated, f"Differences in AUC between subgroups by {column}."))
        blocks += [*further_blocks(pairs, folded=True), *margin_blocks(pairs)]
    return blocks


def _joint_findings(division: _Division) -> list[str]:
    view, texts = division.view, []
    for marker, areas in division.areas.items():
        if row := view.results.row("auc_joint", "score", marker=marker, group=division.keys.column):
            subgroups = counted(sum(map(has_estimate, areas)), "subgroup")
            texts.append(joint_finding(view, row, f"the {subgroups} of {view.label(marker)}"))
    return texts


def _forest(division: _Division) -> list[Figure]:
    view, column = division.view, division.keys.column
    rows: list[ForestRow | str] = []
    for marker in division.areas:
        rows.append(view.label(marker))
        for row in division.with_overall(marker):
            rows.append(forest_row(group_name(view, row.group), row, AREA, view.series(marker) if row.group else None))
    caption = f"AUC in the subgroups by {column}, with {view.ci}s. The dashed line is chance."
    ends = [row.lower if row.lower >= 0 else row.estimate for row in rows if isinstance(row, ForestRow)]
    lowest = min([0.5, *(end for end in ends if end >= 0)])
    axis = Axis("AUC", (max(lowest - 0.03, 0), 1))
    return forests(f"AUC by {column}", rows, axis, caption, f"AUC ({view.ci})", reference=0.5)


def _accuracy_table(division: _Division) -> Table:
    view = division.view
    rows: list[Sequence[Text] | Subhead] = []
    for marker in division.areas:
        rules: list[RuleInfo | None] = [*division.rules(marker)] or [None]
        for rule in rules:
            rows.append(Subhead(view.label(marker) + (_rule_heading(MarkerView(view, marker), rule) if rule else "")))
            for area in division.with_overall(marker):
                sizes = class_sizes(area)
                rates = [
                    division.row(name, area, rule.setting) if rule else None for name in ("sensitivity", "specificity")
                ]
                rows.append(
                    [
                        group_name(view, area.group),
                        sizes,
                        estimate_cell(area),
                        *(estimate_cell(row, PERCENT) for row in rates),
                    ]
                )
    judged = any(division.rules(marker) for marker in division.areas)
    note = f"n: positive + negative {view.noun}s. In brackets: {view.ci}s."
    note += " Every subgroup is judged at the same cut-off." * judged
    note += f" ‘All’ includes those with no value of {division.keys.column}." * division.leaves_some_out
    header = ["Subgroup", "n", "AUC", "Sensitivity", "Specificity"][: 5 if judged else 3]
    rows = [row if isinstance(row, Subhead) else row[: len(header)] for row in rows]
    return Table(f"Accuracy in the subgroups by {division.keys.column}.", header, rows, [note], "lcccc"[: len(header)])


def _rule_heading(marker: MarkerView, rule: RuleInfo) -> str:
    origin = basis(rule) if rule.prespecified else "chosen in the whole sample"
    return f", positive when {marker.when(rule)}" + f" ({origin})" * bool(origin)


def _curves(division: _Division) -> list[Figure]:
    view, panels = division.view, []
    if len(division.names) > _MOST_CURVES or len(division.areas) > _MOST_PANELS:
        return []
    for marker, areas in division.areas.items():
        marks: list[Mark] = []
        for series, area in enumerate(areas):
            if curve := view.results.curve("roc", "empirical", marker=marker, group=area.group):
                label = group_name(view, area.group)
                marks.append(roc_line(curve, label, series))
                hits, passes = (division.row(name, area, "youden") for name in ("sensitivity", "specificity"))
                if hits and passes:
                    marks.append(Points([1 - passes.estimate], [hits.estimate], label, series))
        panels.append(roc_panel(marks, view.label(marker)))
    name = f"ROC curves by {division.keys.column}"
    points = "test" if view.yes_or_no else "Youden cut-off of the whole sample"
    marked = any(isinstance(mark, Points) for panel in panels for mark in panel.marks)
    caption = f"Empirical {name}." + f" Points mark the {points}." * marked
    if len(panels) == 1:
        return [Figure(name, panels[0], caption)]
    return [Figure(name, Grid(panels, 2 if len(panels) == 2 else 3), caption, "page")]
