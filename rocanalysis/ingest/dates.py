"""Columns that put rows in order: numbers, or dates."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

import numpy as np

from rocanalysis.ingest import arrow
from rocanalysis.ingest.arrow import Floats
from rocanalysis.ingest.categories import categorise
from rocanalysis.ingest.cells import Cells
from rocanalysis.ingest.table import Source

DAY = 86_400.0
_EPOCH = datetime.fromtimestamp(0, UTC)
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_DATE = rf"(?i)^\d{{1,4}}([-./] ?\d\d?[-./] ?|[- ]?({'|'.join(_MONTHS)})[a-z]*[- ]?)(\d\d?|\d{{4}})([ T:]|$)"
_MONTH_AND_YEAR = r"^((0?[1-9]|1[0-2])\.(19|20)\d\d|\D*)$"
_TIME = r"(?P<time>[ T:].+?)? ?(?P<half>[AaPp][Mm])?"
_SURE_FORMS = [
    re.compile(form + _TIME, re.IGNORECASE)
    for form in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        r"(?P<year>(19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)",
        # With points the day comes first everywhere. With slashes it depends on the country.
        r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>\d{4})",
        rf"(?P<day>\d\d?)[- ]?(?P<month>{'|'.join(_MONTHS)})[a-z]*[- ]?(?P<year>\d{{4}})",
    )
]
_LOCAL_FORMS = [
    re.compile(rf"(?P<{first}>\d\d?)[-/](?P<{second}>\d\d?)[-/](?P<year>\d{{4}}){_TIME}")
    for first, second in (("day", "month"), ("month", "day"))
]


def seconds(text: str, forms: Sequence[re.Pattern[str]] = _SURE_FORMS, *, local: bool = False) -> float:
    """The moment that `text` names, in seconds from 1970; NaN if it is no date in any of the forms.

    `local` takes the date and time as they are written, whatever their time zone.
    """
    parts = next(filter(None, (form.fullmatch(text) for form in forms)), None)
    if not parts:
        return np.nan
    month = int(parts["month"]) if parts["month"].isdigit() else _MONTHS.index(parts["month"].lower()) + 1
    time = re.sub(r"^(?=\d:)", "0", (parts["time"] or " 00:00")[1:])
    try:
        moment = datetime.fromisoformat(f"{parts['year']}-{month:02}-{parts['day']:0>2}T{time}")
    except ValueError:
        return np.nan
    if parts["half"]:
        moment = moment.replace(hour=moment.hour % 12 + 12 * (parts["half"].lower() == "pm"))
    return moment.replace(tzinfo=UTC if local else moment.tzinfo or UTC).timestamp()


def midnight(moments: Floats) -> Floats:
    return np.floor(moments / DAY) * DAY


def holds_dates(cells: Cells) -> bool:
    # As numbers, 12.2023 would come after 01.2024.
    months = arrow.matches(cells.text, _MONTH_AND_YEAR).all() and arrow.matches(cells.text, r"\d").any()
    return bool(months or arrow.matches(cells.text, _DATE).any())


def _half_converted(converted: Floats, left_as_text: Floats) -> bool:
    """A spreadsheet set for another country converts 01/02/2024 wrongly, and leaves 13/02/2024 as it is."""
    early, late = ([(_EPOCH + timedelta(seconds=s)).day for s in held.tolist()] for held in (converted, left_as_text))
    return bool(early and late) and max(early) <= 12 < min(late)


def read_dates(cells: Cells, source: Source, *, local: bool = False) -> Floats:
    found = categorise(cells)
    missing = found.missing(source.keys.missing)
    moments = np.array([seconds(name, local=local) for name in found.names])
    unread = np.isnan(moments) & ~missing
    # A day after the 12th settles the order of day and month for the whole column.
    readings = (np.array([seconds(name, [form], local=local) for name in found.named(unread)]) for form in _LOCAL_FORMS)
    if len(possible := [reading for reading in readings if not np.isnan(reading).any()]) == 1:
        if _half_converted(moments[~np.isnan(moments) & ~missing], possible[0]):
            source.findings.refuse_column(
                cells,
                "writes its dates in one form up to the 12th of a month, and in another after it. A spreadsheet "
                "has probably swapped day and month in the former. Import them again, as text.",
            )
        moments[unread] = possible[0]
    # Dates can identify a person, so none is quoted.
    source.findings.refuse(
        cells,
        (np.isnan(moments) & ~missing)[found.index],
        "not a date with a full year, or one whose day and month could be swapped. Write dates as 2024-01-31.",
    )
    return np.where(missing, np.nan, moments)[found.index]
