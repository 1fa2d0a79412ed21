"""Results beyond the measuring range, which tie at the ends."""

import numpy as np

from rocanalysis.ingest.arrow import Floats, Mask
from rocanalysis.ingest.cells import Cells
from rocanalysis.ingest.dataset import Column
from rocanalysis.ingest.findings import Findings
from rocanalysis.ingest.numeric import Numbers, refuse_words, scan
from rocanalysis.ingest.table import Source
from rocanalysis.results.records import exact_text
from rocanalysis.words import counted

Range = tuple[float | None, float | None]


def clip(values: Floats, limits: Range) -> Column:
    """Tie the values beyond each limit at the next float outside it."""
    low, high = limits
    low = low if low is not None and (values < low).any() else None
    high = high if high is not None and (values > high).any() else None
    floor = -np.inf if low is None else np.nextafter(low, -np.inf)
    ceiling = np.inf if high is None else np.nextafter(high, np.inf)
    return Column(np.clip(values, floor, ceiling), below=low, above=high)


def _lower_limit(values: Floats, censored: Mask, or_equal: Mask, declared: float) -> tuple[float, Mask]:
    """The limit that all the censored cells lie under, and those of them that cannot be ranked."""
    limit = float(np.max(values[censored], initial=declared))
    lowest = np.min(values[~censored & (values >= declared)], initial=np.inf)
    return limit, censored & ((values > lowest) | (or_equal & (values == lowest)))


def censor(cells: Cells, numbers: Numbers, declared: Range, findings: Findings) -> Column:
    written = numbers.written
    if declared == (None, None) and not (written.below.any() or written.above.any()):
        return Column(written.values)
    values = written.values.copy()
    values[numbers.undetected] = -np.inf
    limits: list[float | None] = []
    # The upper end is the lower end of the negated values.
    ends = (1, written.below, declared[0], "below"), (-1, written.above, declared[1], "above")
    for sign, censored, stated, side in ends:
        floor = -np.inf if stated is None else sign * stated
        limit, unranked = _lower_limit(sign * written.values, censored, written.or_equal, floor)
        shown = exact_text(sign * limit)
        example = f"[{shown}, null]" if sign == 1 else f"[null, {shown}]"
        findings.refuse(
            cells,
            unranked,
            f"{{values}} cannot be ranked, because other results were measured at or {side} that limit. "
            f"Correct the cells, or tie all such results by giving the marker a range, as in `range: {example}`.",
        )
        values[censored] = -sign * np.inf
        limits.append(sign * limit if np.isfinite(limit) else None)
        if np.isfinite(limit) and (beyond := int((sign * values < limit).sum())):
            findings.note(f"results {side} {shown} ({counted(beyond, 'row')}) were ranked as ties", cells.name)
    return clip(values, (limits[0], limits[1]))


def read_numbers(cells: Cells, source: Source, numbers: Numbers | None = None, further_fix: str = "") -> Column:
    """A numeric column that is not a marker. `numbers` is its scan, if that has been made."""
    numbers = numbers or scan(cells, source)
    refuse_words(cells, numbers, source, f"Correct the cells, or list such values under `missing`{further_fix}.")
    return censor(cells, numbers, (None, None), source.findings)


def refuse_cuts_beyond(cells: Cells, column: Column, cuts: list[float], findings: Findings) -> None:
    """Nothing tells on which side of 95 a '>89' lies."""
    for sign, limit in (1, column.below), (-1, column.above):
        if limit is not None and any(sign * cut < sign * limit for cut in cuts):
            findings.refuse(
                cells,
                sign * column.values < sign * limit,
                "{values} could lie on either side of a bound in the config. Move that bound within the "
                "measuring range.",
            )
