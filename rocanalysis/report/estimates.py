"""`estimates.csv`: every reported number, in full precision."""

import csv
import math
from pathlib import Path

from rocanalysis.results import Results, Row

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_estimates(results: Results, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(Row.model_fields)
        writer.writerows([_cell(value) for _, value in row] for row in results.rows)


def _cell(value: str | float | None) -> str | float | None:
    if isinstance(value, str):
        # A spreadsheet would run such text as a formula; the apostrophe keeps it text.
        return f"'{value}" if value.startswith(_FORMULA_STARTS) else value
    return None if value is None or math.isnan(value) else value
