"""Cut-offs as text that reproduces their 2x2 table."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal

import numpy as np

from rocanalysis.analysis.marker import MarkerRun
from rocanalysis.results.records import Direction

_TYPED_DIGITS = 8
_FEWEST_DIGITS = 6


def positive_when(marker: MarkerRun, cutoff: float, direction: Direction | None = None) -> str:
    """The rule of an observed cut-off, such as '≥ 303'."""
    direction = direction or marker.info.direction
    if marker.info.measured(cutoff):
        cutoff = _shortened(cutoff, _next_negative(marker, cutoff, direction))
    return marker.info.rule_text(cutoff, direction)


def level_note(marker: MarkerRun) -> str:
    return "the number is the place among the levels, from 1" * bool(marker.info.levels)


def same_split(marker: MarkerRun, cutoff: float) -> str:
    """The cut-offs that give the same table as this observed one; empty where values have no gaps."""
    info = marker.info
    start = _next_negative(marker, cutoff, info.direction)
    if info.scale != "continuous" or not (info.measured(cutoff) and info.measured(start)):
        return ""
    end = _shortened(cutoff, start)
    beyond, reach = ("above", "up") if info.direction == "higher" else ("below", "down")
    return f"{beyond} {info.value_text(_shortened(start, end))} and {reach} to {info.value_text(end)}"


def _next_negative(marker: MarkerRun, cutoff: float, direction: str) -> float:
    sign, scores = marker.sample.sign, marker.sample.tally.values
    index = int(np.searchsorted(scores, sign * cutoff)) + (-1 if direction == marker.info.direction else 1)
    return sign * float(scores[index]) if 0 <= index < len(scores) else cutoff


def _shortened(value: float, limit: float) -> float:
    """A computed value, such as a ratio, rounded towards `limit` but not as far. A typed one stays as it is."""
    exact = Decimal(repr(value))
    if len(exact.normalize().as_tuple().digits) > _TYPED_DIGITS:
        for digits in range(_FEWEST_DIGITS, 17):
            rounded = float(Context(digits, ROUND_FLOOR if limit < value else ROUND_CEILING).plus(exact))
            if min(value, limit) < rounded < max(value, limit):
                return rounded
    return value
