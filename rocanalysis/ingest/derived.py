"""Markers computed from other columns."""

import numpy as np

from rocanalysis.config.data import MarkerSource
from rocanalysis.ingest.arrow import Floats
from rocanalysis.ingest.cells import Cells
from rocanalysis.ingest.censoring import clip
from rocanalysis.ingest.dataset import Column
from rocanalysis.ingest.findings import Findings

_DIGITS = 12
_DIFFERENCE_DIGITS = 14
_EXACT_POWERS = 22


def formula(marker: MarkerSource) -> str:
    if marker.log:
        return f"the natural logarithm of '{marker.log}'"
    sign = "/" if marker.ratio else "−" if marker.difference else "×"
    return f" {sign} ".join(f"'{name}'" for name in marker.operands())


def _round(values: Floats, scale: Floats, digits: int) -> Floats:
    """Undo the error of binary arithmetic, so that 0.3 - 0.1 and 0.4 - 0.2 tie as they do on paper."""
    decimals = digits - 1 - np.floor(np.log10(np.abs(scale)))
    power = 10.0**decimals
    return np.where((decimals >= 0) & (decimals <= _EXACT_POWERS), np.round(values * power) / power, values)


def _logarithm(cells: Cells, column: Column, findings: Findings) -> Column:
    below = -np.inf if column.below is None else column.below
    above = np.inf if column.above is None else column.above
    findings.refuse(cells, column.values < 0, "a negative number has no logarithm. Use the marker as it is.")
    values = np.log(column.values)
    values[column.values < below], values[column.values > above] = -np.inf, np.inf
    low, high = (None if limit is None else float(np.log(limit)) for limit in (column.below, column.above))
    return clip(values, (low, high))


def derive(name: str, marker: MarkerSource, operands: list[tuple[Cells, Column]], findings: Findings) -> Column:
    """Zero over zero is NaN. Any other division by zero, and the logarithm of zero, rank at the ends."""
    for cells, column in operands:
        if column.levels:
            findings.refuse_column(cells, f"holds categories, so '{name}' cannot be computed from it.")
    with np.errstate(all="ignore"):
        if marker.log:
            return _logarithm(*operands[0], findings)
        for cells, column in operands:
            findings.refuse(
                cells,
                column.is_censored(),
                f"'{name}' cannot be computed from a result beyond the measuring range ({{values}}). Replace "
                "such results with numbers, or list them under `missing` to exclude them.",
            )
        # Adding zero turns a rounded '-0.00' into 0, which would else send a ratio to the wrong end.
        first, second = (column.values + 0.0 for _, column in operands)
        if marker.difference:
            return Column(_round(first - second, np.maximum(abs(first), abs(second)), _DIFFERENCE_DIGITS))
        values = first / second if marker.ratio else first * second
        return Column(_round(values, values, _DIGITS))
