"""Forest plots of any estimates."""

import math
from collections.abc import Sequence

from rocanalysis.report.document import Figure
from rocanalysis.report.numbers import UNDEFINED, Style, estimate_phrase, has_estimate
from rocanalysis.report.plots import Axis, Forest, ForestRow
from rocanalysis.results import Row

_ROWS_PER_FIGURE = 30


def forest_row(label: str, row: Row, style: Style, series: int | None = 0) -> ForestRow:
    text = estimate_phrase(row, style) if has_estimate(row) else UNDEFINED
    return ForestRow(label, row.estimate, row.lower, row.upper, text, series)


def forests(
    name: str,
    rows: Sequence[ForestRow | str],
    axis: Axis,
    caption: str,
    heading: str,
    *,
    reference: float = 0,
    margins: tuple[float, float] | None = None,
) -> list[Figure]:
    """A forest plot, in as many figures of one scale as it takes to fit on pages."""
    values = [value for row in rows if isinstance(row, ForestRow) for value in (row.estimate, row.lower, row.upper)]
    if not (values := [value for value in values if math.isfinite(value)]):
        return []
    size = math.ceil(len(rows) / math.ceil(len(rows) / _ROWS_PER_FIGURE))
    if size < len(rows) and axis.limits is None:
        low, high = (end(*values, reference, *(margins or ())) for end in (min, max))
        axis = Axis(axis.label, (low - 0.04 * (high - low) - 1e-3, high + 0.04 * (high - low) + 1e-3))
    figures = []
    for start in range(0, len(rows), size):
        headings = [row for row in rows[:start] if isinstance(row, str)]
        part = [*(headings[-1:] if isinstance(rows[start], ForestRow) else ()), *rows[start : start + size]]
        plot = Forest(part[:-1] if isinstance(part[-1], str) else part, axis, reference, margins, heading)
        figures.append(Figure(name, plot, caption + " Continued." * bool(start), "page"))
    return figures
