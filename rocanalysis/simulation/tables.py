"""The tables of a simulation: a row for each design and a column for each method."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median

from rocanalysis.report.document import Subhead, Table
from rocanalysis.report.numbers import PERCENT, Style, count
from rocanalysis.report.text import Muted, Noted, Text
from rocanalysis.simulation.records import Finding
from rocanalysis.simulation.view import METHODS, ScenarioView, design_text

_ROWS_KEPT_WHOLE = 16
_FINEST = 1e-7
"""Below this share of the estimate, a Monte Carlo error is only rounding."""


def findings_tables(view: ScenarioView, caption: str, parts: Sequence[tuple[str, str, str]]) -> list[Table]:
    """Each part is a subhead with its quantity and statistic. Long ones get a table each, to stay whole on paper."""
    header = ["Negatives + positives", *(METHODS[method] for method in view.methods(parts[0][1]))]
    notes = ["± is one Monte Carlo standard error."]
    blocks = [[Subhead(subhead), *_rows(view, quantity, statistic)] for subhead, quantity, statistic in parts]
    if sum(map(len, blocks)) <= _ROWS_KEPT_WHOLE:
        blocks = [[row for block in blocks for row in block]]
    return [Table(caption, header, rows, notes) for rows in blocks]


def _rows(view: ScenarioView, quantity: str, statistic: str) -> Iterator[Sequence[Text] | Subhead]:
    designs = view.simulation.designs
    style = _style([each for design in designs for each in view.across(design, quantity, statistic)])
    for design in designs:
        found = (view.find(design, quantity, method, statistic) for method in view.methods(quantity))
        yield [design_text(design), *(_cell(each, style, view.simulation.replicates) for each in found)]


def _style(findings: Sequence[Finding]) -> Style:
    """As many decimals as the Monte Carlo errors support."""
    if findings and findings[0].quantity.startswith("coverage"):
        return PERCENT
    errors = [each.mc_error for each in findings if each.mc_error > _FINEST * abs(each.estimate)]
    if not errors:
        return Style(3)
    digits = max(-math.floor(math.log10(max(min(errors), median(errors) / 10))), 0)
    on_unit_scale = findings[0].quantity != "cutoff"
    return Style(min(digits, 5)) if on_unit_scale or digits <= 5 else Style(3, significant=True)


def _cell(finding: Finding | None, style: Style, replicates: int) -> Text:
    if finding is None:
        return Noted("–", "undefined in all samples, or in all but one")
    fewer = Muted(f" in {count(finding.replicates)}") if finding.replicates < replicates else ""
    marked = Noted("", "the number of samples in which it was defined; the others are left out") if fewer else ""
    error = replace(style, landmarks=(), proportion=False)(finding.mc_error).removesuffix("%")
    return [style(finding.estimate), " ", Muted(f"±{error}"), fewer, marked]
