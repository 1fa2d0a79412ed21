"""`tables.xlsx`: the estimates, and the coordinates behind the figures."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import xlsxwriter

from rocanalysis.results import Results, Row

Cell = str | float | None


@dataclass(frozen=True)
class Sheet:
    name: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]


def write_workbook(results: Results, path: Path) -> None:
    estimates = Sheet("Estimates", list(Row.model_fields), [[v for _, v in row] for row in results.rows])
    _write([estimates], path)


def _write(sheets: Iterable[Sheet], path: Path) -> None:
    with xlsxwriter.Workbook(path, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})
        for sheet in sheets:
            page = book.add_worksheet(sheet.name)
            for line, row in enumerate([sheet.header, *sheet.rows]):
                for column, value in enumerate(row):
                    if isinstance(value, str):
                        page.write_string(line, column, value)
                    elif value is not None and math.isfinite(value):
                        page.write_number(line, column, value)
