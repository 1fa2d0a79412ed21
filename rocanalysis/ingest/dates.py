"""Columns that put rows in order: numbers, or dates."""

import re
from datetime import UTC, datetime

import numpy as np

from rocanalysis.ingest import arrow
from rocanalysis.ingest.arrow import Floats
from rocanalysis.ingest.categories import categorise
from rocanalysis.ingest.cells import Cells
from rocanalysis.ingest.table import Source

DAY = 86_400.0
_DATE = r"^\d{1,4}[-./] ?\d\d?[-./] ?(\d\d?|\d{4})([ T]|$)"
_YEAR_FIRST = re.compile(r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?P<time>[ T].+)?")
# With points the day comes first everywhere. With slashes it depends on the country.
_DAY_FIRST = re.compile(r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>\d{4})(?P<time>[ T].+)?")


def seconds(text: str) -> float:
    """The moment that `text` names, in seconds from 1970; NaN if it is not surely a date."""
    parts = _YEAR_FIRST.fullmatch(text) or _DAY_FIRST.fullmatch(text)
    if not parts:
        return np.nan
    time = re.sub(r"^(?=\d:)", "0", (parts["time"] or " 00:00")[1:])
    try:
        moment = datetime.fromisoformat(f"{parts['year']}-{parts['month']:0>2}-{parts['day']:0>2}T{time}")
    except ValueError:
        return np.nan
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def holds_dates(cells: Cells) -> bool:
    return bool(arrow.matches(cells.text, _DATE).any())


def read_dates(cells: Cells, source: Source) -> Floats:
    found = categorise(cells)
    missing = found.missing(source.keys.missing)[found.index]
    moments = np.array([seconds(name) for name in found.names])[found.index]
    # Dates can identify a person, so none is quoted.
    source.findings.refuse(
        cells,
        np.isnan(moments) & ~missing,
        "not a date, or one whose day and month could be swapped. Write dates as 2024-01-31.",
    )
    return np.where(missing, np.nan, moments)
