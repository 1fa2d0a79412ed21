"""`tables.xlsx`: the estimates, the threshold tables, and the coordinates behind the figures."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import xlsxwriter

from rocanalysis.report.text import capitalized, printable
from rocanalysis.results import Results, Row, Series

Cell = str | float | None

_KEY = ("group", "marker", "versus", "method", "setting")
_SERIES_SHEETS = {
    "thresholds": ("Thresholds", "Cut-offs with their 2×2 tables. Any ppv and npv are at the sample's prevalence."),
    "roc": ("ROC curves", "The points of each curve; fpr is 1 − specificity."),
    "band": ("Bands", "Lower and upper limits of sensitivity at each fpr."),
    "qq": ("Q–Q plots", "Standardised values against the normal quantiles."),
    "roc_difference": ("Gaps between curves", "The difference in sensitivity at each fpr."),
}
_AS_TYPED = ("cutoff", "value", "left", "right", "p_value", "p_adjusted")
"""Columns that four decimals would not do justice to."""
_ROWS_PER_SHEET = 1_000_000
_ROWS_MEASURED = 200


@dataclass(frozen=True)
class _Sheet:
    name: str
    about: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]


def write_workbook(results: Results, path: Path) -> None:
    """Numbers are stored in full and only shown rounded. Text is always stored as text, never as a formula."""
    about = "Every reported number, as in estimates.csv. An undefined one is empty, and its note says why."
    rows = [[value for _, value in row] for row in results.rows]
    sheets = [_Sheet("Estimates", about, list(Row.model_fields), rows), *_series_sheets(results)]
    contents = _Sheet("Contents", "", ["Sheet", "Holds"], [[sheet.name, sheet.about] for sheet in sheets])
    with xlsxwriter.Workbook(path, {"in_memory": True}) as book:
        book.set_properties({"title": printable(results.study.title or ""), "created": datetime(2000, 1, 1)})
        for sheet in [*sheets, contents]:
            _write(book, sheet)


def _series_sheets(results: Results) -> Iterator[_Sheet]:
    """One for each kind of series, or several if it outgrows a sheet."""
    for quantity in dict.fromkeys([*_SERIES_SHEETS, *(series.quantity for series in results.series)]):
        tables = [_columns(series) for series in results.find_curves(quantity=quantity) if series.columns]
        names = dict.fromkeys(name for table in tables for name in table)
        header = [name for name in names if any(cell != "" for table in tables for cell in table.get(name, ()))]
        rows = [
            row
            for table in tables
            for row in zip(*(table.get(name, [None] * len(table["marker"])) for name in header), strict=True)
        ]
        name, about = _SERIES_SHEETS.get(quantity, (capitalized(quantity.replace("_", " ")), "The data of a figure."))
        for part, first in enumerate(range(0, len(rows), _ROWS_PER_SHEET), 1):
            yield _Sheet(name[:27] + f" {part}" * (part > 1), about, header, rows[first : first + _ROWS_PER_SHEET])


def _columns(series: Series) -> dict[str, Sequence[Cell]]:
    length = len(next(iter(series.columns.values())))
    columns: dict[str, Sequence[Cell]] = {part: [getattr(series, part)] * length for part in _KEY}
    label = "positive_when" if series.quantity == "thresholds" else "label"
    columns[label] = series.labels if len(series.labels) == length else [", ".join(series.labels)] * length
    return columns | series.columns | {"note": [series.note] * length}


def _write(book: xlsxwriter.Workbook, sheet: _Sheet) -> None:
    page = book.add_worksheet(sheet.name)
    heading = book.add_format({"bold": True, "font_color": "white", "bg_color": "#123A5C"})
    decimals = book.add_format({"num_format": "0.0000"})
    for column, name in enumerate(sheet.header):
        cells = [row[column] for row in sheet.rows]
        longest = max((len(cell) for cell in cells[:_ROWS_MEASURED] if isinstance(cell, str)), default=9)
        page.set_column(column, column, min(max(longest + 1, len(name) + 4), 90))
        page.write_string(0, column, name, heading)
        rounded = name not in _AS_TYPED and any(isinstance(cell, float) and 0 < cell % 1 < 1 for cell in cells)
        for line, cell in enumerate(cells, 1):
            if isinstance(cell, str):
                if cell:
                    page.write_string(line, column, printable(cell))
            elif cell is not None and math.isfinite(cell):
                page.write_number(line, column, cell, decimals if rounded and not 0 < abs(cell) < 1e-3 else None)
            elif cell is not None and math.isinf(cell):
                page.write_string(line, column, "∞" if cell > 0 else "−∞")
    page.freeze_panes(1, 0)
    page.autofilter(0, 0, len(sheet.rows), len(sheet.header) - 1)
