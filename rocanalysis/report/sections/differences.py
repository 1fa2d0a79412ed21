"""The tables and figures of pairs of curves, whether of markers or of subgroups."""

from collections.abc import Sequence

from rocanalysis.report.document import Block, Details, Figure, Paragraph, Subhead, Table
from rocanalysis.report.numbers import (
    PERCENT,
    STATISTIC,
    Style,
    by_hotelling,
    class_sizes,
    estimate_cell,
    has_estimate,
    has_interval,
    limits,
    p_cell,
    p_phrase,
    undefined,
)
from rocanalysis.report.pair_view import AUC, LEADING, MOST_NAMED, Measure, Pair, compared, findings, measures_of
from rocanalysis.report.plots import Axis, ForestRow, Line, Panel, Rule
from rocanalysis.report.sections.forests import forest_row, forests
from rocanalysis.report.text import Noted, Text, capitalized, plain
from rocanalysis.results import Row
from rocanalysis.words import listing

MOST_PRINTED = 10
"""With more pairs, the measures other than the AUC are left to the HTML page and the workbook."""
_MOST_LINES = 6
BINORMAL = ("binormal", "ordinal_binormal")
_METHODS = {
    "bootstrap": "percentile bootstrap",
    "binormal": "binormal",
    "ordinal_binormal": "binormal",
    "mcnemar_exact": "exact McNemar",
}


def auc_forest(pairs: Sequence[Pair]) -> list[Figure]:
    view, many = pairs[0].view, len(pairs) > MOST_NAMED
    ci = view.ci
    rows = [
        forest_row(pair.label, row, AUC.style, None if many and not view.significant(row.p_adjusted) else 0)
        for pair, row in compared(pairs, AUC)
    ]
    caption = f"Differences in AUC with {ci}s. To the right of zero, the first of the pair is higher."
    caption += " Grey marks those that are not significant after Holm's adjustment." * many
    return forests("Differences in AUC", rows, Axis("Difference in AUC"), caption, f"Difference ({ci})")


def auc_table(pairs: Sequence[Pair], caption: str) -> Table:
    view, rows = pairs[0].view, []
    for pair, row in compared(pairs, AUC):
        classical = pair.row(AUC, methods=["delong"])
        interval = limits(classical, AUC.style) if classical and has_interval(classical) else "–"
        sizes = class_sizes(row)
        cells = [estimate_cell(row, AUC.style), *_p_cells(pairs, row)]
        rows.append([pair.label, sizes, *cells, interval, p_cell(classical, view.confidence)])
    classical_name = "Obuchowski" if view.study.cluster else "DeLong"
    header = ["Comparison", "n", f"Difference ({view.ci})", *_p_headers(pairs)]
    note = (
        f"n: the positive + negative {view.noun}s compared. The last two columns are the classical z test, for "
        "matching other software; in small samples its interval can be too narrow."
    )
    return Table(caption, [*header, f"{classical_name} CI", f"{classical_name} p"], rows, [note], "lcc")


def further_blocks(pairs: Sequence[Pair], *, folded: bool = False) -> list[Block]:
    """Parts of the curves, and whole curves. Folded, or with many pairs, they come without figures."""
    printed = len(pairs) <= MOST_PRINTED
    measures = [measure for measure in measures_of(pairs) if measure != AUC]
    texts = [Paragraph(text) for text in (findings(pairs, measures), _whole_finding(pairs)) if text]
    parts, whole = _parts_table(pairs, measures), _whole_table(pairs)
    if folded or not printed:
        tables = [*parts, *whole, *([] if printed else _other_table(pairs))]
        blocks: list[Block] = [
            *texts,
            *([Details("Parts of the curves, and whole curves", tables, printed)] if tables else []),
        ]
    else:
        blocks = [*texts[: len(parts)], *_parts_forest(pairs, measures), *parts]
        blocks += [*texts[len(parts) :], *_gap_figure(pairs), *whole]
    if printed and (other := _other_table(pairs)):
        blocks.append(Details("The same differences by other methods", other, len(pairs) <= 3))
    return blocks


def _p_headers(pairs: Sequence[Pair]) -> list[str]:
    return ["p", "Holm p"] if len(pairs) > 1 else ["p"]


def _p_cells(pairs: Sequence[Pair], row: Row | None) -> list[Text]:
    confidence = pairs[0].view.confidence
    return [p_cell(row, confidence), p_cell(row, confidence, adjusted=True)][: len(_p_headers(pairs))]


def _parts_forest(pairs: Sequence[Pair], measures: Sequence[Measure]) -> list[Figure]:
    rows: list[ForestRow | str] = []
    for measure in measures:
        rows.append(capitalized(measure.name))
        rows += [forest_row(pair.label, row, measure.style) for pair, row in compared(pairs, measure)]
    ci = pairs[0].view.ci
    name = _parts_name(measures)
    return forests(name, rows, Axis("Difference"), f"{name}, with {ci}s.", f"Difference ({ci})")


def _parts_name(measures: Sequence[Measure]) -> str:
    only_rates = all(measure.yes_or_no for measure in measures)
    return f"Differences in {listing(each.name for each in measures) if only_rates else 'parts of the curves'}"


def _parts_table(pairs: Sequence[Pair], measures: Sequence[Measure]) -> list[Table]:
    rows: list[Sequence[Text] | Subhead] = []
    for measure in measures:
        rows.append(Subhead(capitalized(measure.name)))
        rows += [
            [pair.label, estimate_cell(row, measure.style), *_p_cells(pairs, row)]
            for pair, row in compared(pairs, measure)
        ]
    header = ["Comparison", f"Difference ({pairs[0].view.ci})", *_p_headers(pairs)]
    by_mcnemar = any(row.method == "mcnemar" for pair in pairs for row in pair.rows)
    where = (
        "For sensitivity and specificity"
        if pairs[0].view.yes_or_no
        else "At each marker's (first) pre-specified cut-off"
    )
    notes = [f"{where}, the test is McNemar's, without continuity correction, and the interval Tango's."] * by_mcnemar
    return [Table(f"{_parts_name(measures)}.", header, rows, notes, "lc")] if rows else []


def _whole_finding(pairs: Sequence[Pair]) -> str:
    view = pairs[0].view
    tests = [
        (pair, row) for pair in pairs if (row := pair.whole("curve_equality", "venkatraman")) and has_estimate(row)
    ]
    differing = [pair for pair, row in tests if view.significant(row.p_adjusted)]
    texts = []
    skipped = (row for pair in pairs if (row := pair.whole("curve_equality", "venkatraman")))
    if not tests and (reason := next(skipped, None)):
        texts.append(f"Venkatraman's test of whole curves is {undefined(reason.note)}.")
    elif len(tests) == 1:
        (pair, row), verdict = tests[0], "differ" if differing else "show no clear difference"
        curves = f"the curves of {f'{pair.context} in ' * bool(pair.context)}{listing(pair.names)}"
        texts.append(f"As a whole, {curves} {verdict} (Venkatraman's test, {p_phrase(row.p_value, view.confidence)}).")
    elif tests and not view.significant(len(tests) / (view.study.replicates + 1)):
        texts.append(f"Too few permutations were run for any of {len(tests)} whole-curve tests to pass adjustment.")
    elif tests:
        verdict = f"differ in {len(differing)}" if differing else "show a clear difference in none"
        texts.append(f"As a whole, the curves {verdict} of {len(tests)} pairs (Venkatraman's test, Holm-adjusted).")
    crossings = [(pair, row) for pair in pairs if (row := pair.whole("curve_crossing", "bootstrap"))]
    if len(crossings) > _MOST_LINES:
        return " ".join([*texts, f"The curves cross in {len(crossings)} pairs."])
    for pair, row in crossings:
        ahead, behind = pair.names if "first" in row.note else pair.names[::-1]
        texts.append(
            f"The curves{f' of {pair.context}' * bool(pair.context)} cross near a specificity of {_specificity(row)}: "
            f"{ahead} has the higher sensitivity above that, and {behind} below it."
        )
    return " ".join(texts)


def _specificity(crossing: Row) -> str:
    return Style(0, landmarks=PERCENT.landmarks, percent=True)(1 - crossing.estimate)


def _whole_table(pairs: Sequence[Pair]) -> list[Table]:
    rows: list[list[Text]] = []
    for pair in (pair for pair in pairs if pair.gap):
        model, crossing = pair.whole("curve_equality", *BINORMAL), pair.whole("curve_crossing", "bootstrap")
        statistic = Noted(STATISTIC(model.statistic) if has_estimate(model) else "–", model.note) if model else "–"
        permuted = _p_cells(pairs, pair.whole("curve_equality", "venkatraman"))
        rows.append(
            [pair.label, *permuted, statistic, *_p_cells(pairs, model), _specificity(crossing) if crossing else "–"]
        )
    holm = _p_headers(pairs)[1:]
    models = [row for pair in pairs if (row := pair.whole("curve_equality", *BINORMAL)) and has_estimate(row)]
    symbols = " or ".join(sorted({"T²" if by_hotelling(row) else "χ²" for row in models}))
    header = ["Comparison", "Venkatraman p", *holm, f"Binormal {symbols}", "p", *holm, "Cross at specificity"]
    note = "A crossing is given only where each curve is clearly above the other somewhere."
    # A column that no pair has a number for says nothing; estimates.csv gives the reason.
    filled = [place for place in range(len(header)) if any(plain(row[place]) != "–" for row in rows)]
    header, cells = [header[place] for place in filled], [[row[place] for place in filled] for row in rows]
    notes = ["The binormal test is of the parameters a and b together."] * bool(models)
    notes += [note] * any(pair.whole("curve_crossing", "bootstrap") for pair in pairs)
    return [Table("Tests that two whole curves are equal.", header, cells, notes)] if len(filled) > 1 else []


def _gap_figure(pairs: Sequence[Pair]) -> list[Figure]:
    gaps = [(pair.label, gap.columns) for pair in pairs if (gap := pair.gap)]
    if not 0 < len(gaps) <= _MOST_LINES:
        return []
    lines = [Line(gap["fpr"], gap["difference"], label, place) for place, (label, gap) in enumerate(gaps)]
    x, y = Axis("False positive rate (1 − specificity)", (0, 1)), Axis("Difference in sensitivity")
    caption = (
        "The gap between the empirical curves. Above zero the first of the pair is higher; small swings are noise."
    )
    return [Figure("Gap between the curves", Panel(x, y, [Rule(y=0), *lines], aspect=0.24), caption, "page")]


def _other_table(pairs: Sequence[Pair]) -> list[Table]:
    rows: list[Sequence[Text] | Subhead] = []
    for pair in pairs:
        own = [
            row for row in pair.rows if row.quantity.endswith("_difference") and row.method not in (*LEADING, "delong")
        ]
        rows += [Subhead(pair.label)] * bool(own)
        for row in own:
            measure = pair.measure_of(row)
            rows.append(
                [
                    capitalized(measure.name),
                    _METHODS[row.method],
                    estimate_cell(row, measure.style),
                    *_p_cells(pairs, row),
                ]
            )
    header = ["Measure", "Method", f"Difference ({pairs[0].view.ci})", *_p_headers(pairs)]
    note = "The percentile bootstrap can be too narrow in small samples."
    if any(row.method in BINORMAL for pair in pairs for row in pair.rows):
        note += " Binormal results hold only if their model does."
    return [Table("Differences by other methods.", header, rows, [note], "llc")] if rows else []
