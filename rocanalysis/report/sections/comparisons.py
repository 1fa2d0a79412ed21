"""Comparisons between markers."""

from rocanalysis.report.document import Block, Paragraph, Section
from rocanalysis.report.numbers import STATISTIC, by_hotelling, count, has_estimate, p_phrase
from rocanalysis.report.pair_view import AUC, findings, joint_finding, measures_of, pairs_of
from rocanalysis.report.sections.comparison_methods import comparison_methods
from rocanalysis.report.sections.differences import auc_forest, auc_table, further_blocks
from rocanalysis.report.sections.margins import judged, margin_blocks
from rocanalysis.report.sections.subgroups import subgroup_pairs
from rocanalysis.report.text import joined
from rocanalysis.report.view import Contribution, StudyView
from rocanalysis.results import Row
from rocanalysis.words import counted


def contribute(view: StudyView) -> Contribution:
    pairs = pairs_of(view)
    methods = comparison_methods(view, [*pairs, *subgroup_pairs(view)])
    if not pairs:
        return Contribution(methods=methods)
    joint = view.results.row("auc_joint", "score")
    together = joint_finding(view, joint, "all the markers compared") if joint else ""
    blocks: list[Block] = [
        Paragraph(joined([together, findings(pairs)]), "lead"),
        *_selection_note(view),
        *auc_forest(pairs),
        auc_table(pairs, "Differences in AUC between markers."),
        *_joint_note(view),
    ]
    if further := further_blocks(pairs):
        blocks.append(Section("curve-comparisons", "Beyond the AUC", further))
    if against_margins := margin_blocks(pairs):
        blocks.append(Section("equivalence", "Equivalence and non-inferiority", against_margins))
    against = f"with {pairs[0].names[1]}" if pairs[0].to_reference else "in pairs"
    design = f"Markers were compared {against}, on the {view.noun}s with both results."
    # The few markers of a screen were selected for their AUC, so their differences are no finding.
    at_cutoffs = [measure for measure in measures_of(pairs) if measure.setting == "fixed"]
    leading = at_cutoffs if view.yes_or_no and at_cutoffs else [AUC, *at_cutoffs]
    summary = [] if view.screened else [findings(pairs, leading)]
    summary += [each.finding() for each in judged(pairs)[:1]]
    return Contribution([Section("comparisons", "Comparison of markers", blocks)], summary, [design, *methods])


def _selection_note(view: StudyView) -> list[Paragraph]:
    text = "Markers were selected for their AUC in the same data, which the tests below do not allow for."
    return [Paragraph(text, "note")] if view.screened else []


def _joint_note(view: StudyView) -> list[Paragraph]:
    rows = {
        name: view.results.row("auc_joint", method) for name, method in (("score", "score"), ("classical", "delong"))
    }
    tests = [f"{name} {_joint_test(view, row)}" for name, row in rows.items() if row and has_estimate(row)]
    if not tests or not (row := rows["score"]):
        return []
    sizes = f"{count(row.n_positive or 0)} positive and {count(row.n_negative or 0)} negative {view.noun}s"
    return [Paragraph(f"Joint test, on the {sizes} with every result: {'; '.join(tests)}.", "note")]


def _joint_test(view: StudyView, row: Row) -> str:
    value, p = STATISTIC(row.statistic), p_phrase(row.p_value, view.confidence)
    if by_hotelling(row):
        return f"T²\u00a0=\u00a0{value} for {counted(row.df, 'contrast')}, {p} ({row.note})"
    return f"χ²\u00a0=\u00a0{value} on {count(row.df)}\u00a0df, {p}"
