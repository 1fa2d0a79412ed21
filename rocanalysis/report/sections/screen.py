"""The ranked screen of many markers."""

import math
from collections.abc import Sequence
from itertools import dropwhile

from rocanalysis.report.document import Block, Details, Figure, Paragraph, Section, Table
from rocanalysis.report.numbers import AREA, class_sizes, count, estimate_cell, has_estimate, level, p_cell
from rocanalysis.report.plots import Axis, Band, Line, Mark, Panel, Points, Rule
from rocanalysis.report.references import cite
from rocanalysis.report.sections.forests import forest_row, forests
from rocanalysis.report.text import Strong, Text
from rocanalysis.report.view import Contribution, StudyView
from rocanalysis.results import Row
from rocanalysis.words import counted, listing

_PRINTED_WHOLE, _PRINTED_TOP, _PRINTED_REVERSED = 40, 25, 10


def contribute(view: StudyView) -> Contribution:
    rows = [row for name in view.results.markers if (row := view.results.row("auc", "empirical", marker=name))]
    if len(view.markers) == len(rows) and all(math.isnan(row.p_adjusted) for row in rows):
        return Contribution()
    ranked = sorted(rows, key=lambda row: -row.estimate if has_estimate(row) else math.inf)
    shown = ranked if len(ranked) <= _PRINTED_WHOLE else ranked[:_PRINTED_TOP]
    finding = _finding(view, ranked)
    which = "the markers" if shown is ranked else f"the first {len(shown)} of {count(len(ranked))} markers"
    blocks: list[Block] = [Paragraph(finding, "lead")]
    if shown is not ranked:
        blocks.append(_profile(view, ranked))
    blocks += [*_forest(view, shown, which), _table(view, ranked, shown, f"The screen: {which}, ranked by AUC.")]
    if against := [row for row in ranked[len(shown) :][::-1] if _side(view, row) < 0][:_PRINTED_REVERSED]:
        blocks.append(_table(view, ranked, against, "The markers that run furthest against their declared direction."))
    if shown is not ranked:
        blocks.append(Details(f"All {count(len(ranked))} markers", [_table(view, ranked, ranked, "")], printed=False))
        blocks.append(Paragraph("Every marker is listed in the HTML report and in estimates.csv.", "note"))
    tested = sum(not math.isnan(row.p_value) for row in rows)
    methods: Text = [
        f"{'All' if tested == len(rows) else f'{count(tested)} of the'} {count(len(rows))} markers were tested against "
        "an AUC of 0.5, with false discovery rates by the method of Benjamini and Hochberg",
        cite("benjamini1995"),
        f"; those with the highest AUC were then analysed in full{_singled_out(view, ranked)}" * view.screened + ".",
    ]
    return Contribution([Section("screen", "Screen of all markers", blocks)], [finding], [methods])


def _singled_out(view: StudyView, ranked: Sequence[Row]) -> str:
    """Names the markers that were analysed in full although a marker that ranks above them was not."""
    below = dropwhile(lambda row: row.marker in view.markers, ranked)
    names = listing(view.label(row.marker) for row in below if row.marker in view.markers)
    return f", together with {names}, named in advance" * bool(names)


def _side(view: StudyView, row: Row) -> int:
    """1 for a discovery, -1 for one against its direction."""
    return 0 if not view.significant(row.p_adjusted) else 1 if row.estimate > 0.5 else -1


def _finding(view: StudyView, ranked: Sequence[Row]) -> str:
    sides, untested = [_side(view, row) for row in ranked], sum(math.isnan(row.p_value) for row in ranked)
    better, against = sides.count(1), sides.count(-1)
    text = (
        f"Of {count(len(ranked))} markers screened, {count(better) if better else 'none'} "
        f"{'was shown to do' if not better else 'did'} better than chance at a false discovery rate of {_rate(view)}."
    )
    if against:
        text += f" At the same rate, {counted(against, 'marker')} ran against the declared direction."
    return text + f" {counted(untested, 'marker')} could not be tested." * bool(untested)


def _rate(view: StudyView) -> str:
    return level(view.alpha)


def _profile(view: StudyView, ranked: Sequence[Row]) -> Figure:
    rows = [row for row in ranked if has_estimate(row)]
    ranks = range(1, len(rows) + 1)
    marks: list[Mark] = [
        Band(ranks, [row.lower for row in rows], [row.upper for row in rows], view.ci, None),
        Rule(y=0.5),
        Line(ranks, [row.estimate for row in rows], "AUC", None, dash="solid"),
    ]
    if found := [(rank, row.estimate) for rank, row in zip(ranks, rows, strict=True) if _side(view, row)]:
        x, y = zip(*found, strict=True)
        marks.append(Points(x, y, f"False discovery rate under {_rate(view)}", 0, small=True))
    caption = "Every marker's AUC, from the highest to the lowest. Chance alone puts some well away from 0.5."
    return Figure("AUC by rank", Panel(Axis("Rank"), Axis("AUC"), marks, aspect=0.35), caption, "page")


def _forest(view: StudyView, shown: Sequence[Row], which: str) -> list[Figure]:
    rows = [forest_row(view.label(row.marker), row, AREA, 0 if _side(view, row) else None) for row in shown]
    caption = (
        f"AUC of {which}, with unadjusted {view.ci}s. Grey marks those that do not reach a false discovery rate "
        f"of {_rate(view)}; the dashed line is chance."
    )
    return forests("Ranked AUCs", rows, Axis("AUC"), caption, f"AUC ({view.ci})", reference=0.5)


def _table(view: StudyView, ranked: Sequence[Row], shown: Sequence[Row], caption: str) -> Table:
    ranks = {row.marker: rank for rank, row in enumerate(ranked, 1)}
    rows: list[list[Text]] = [
        [
            Strong(view.label(row.marker)) if view.results.markers[row.marker].in_full else view.label(row.marker),
            count(ranks[row.marker]),
            class_sizes(row),
            estimate_cell(row),
            p_cell(row, view.confidence),
            p_cell(row, view.confidence, adjusted=True),
        ]
        for row in shown
    ]
    note = (
        f"n: positive + negative {view.noun}s. p tests the AUC against 0.5, on both sides. FDR: the lowest false "
        "discovery rate at which the marker counts as a finding. Markers in bold are analysed in full."
    )
    return Table(caption, ["Marker", "Rank", "n", f"AUC ({view.ci})", "p", "FDR"], rows, [note], "lrcc")
