"""Values that are read as they stand, but may not be measurements."""

import re
from collections.abc import Iterator
from itertools import compress

import numpy as np

from rocanalysis.ingest.arrow import Floats, Indices
from rocanalysis.results.records import exact_text
from rocanalysis.words import counted

_CODE = re.compile(r"-?(9{2,}[789]?|7{3,}|8{3,})(\.9+)?|-?9\.9{2,}|-(1|9|77|88|98)")
_NEIGHBOURS = 5
_PILE_RATIO = 5
"""A pile is this many times as frequent as any of its neighbours."""
_PILE_SHARE = 0.02
_RATING_VALUES = 15
"""With fewer distinct values, many ties at an end are ordinary."""
_INNER_CODES = np.array([99, 99.9, 99.99, 99.999, 999, 999.9, 9999, 99999], np.float64)


def oddities(values: Floats, count: Indices | None, open_ends: tuple[bool, bool]) -> Iterator[tuple[str, str]]:
    """The kind and the text of each caution. Piles are looked for at the `open_ends`: (lowest, highest)."""
    finite = np.isfinite(values)
    if count is None:
        distinct, frequency = np.unique(values[finite], return_counts=True)
    else:
        distinct, index = np.unique(values[finite], return_inverse=True)
        frequency = np.bincount(index, count[finite]).astype(np.int64)
    if len(distinct) < 3:
        return
    codes = _codes_at_ends(distinct)
    codes += [place for place in _inner_codes(distinct, frequency) if place not in codes]
    for place in codes:
        yield (
            "code_like_value",
            f"The value {exact_text(distinct[place])} ({counted(int(frequency[place]), 'result')}) looks like a "
            "code, but was analysed as a measurement. If it is a code, list it under `missing`.",
        )
    for place, end in compress([(0, "lowest"), (len(distinct) - 1, "highest")], open_ends):
        if place not in codes and _is_pile(frequency, place, max(5, _PILE_SHARE * frequency.sum())):
            yield (
                "pile_up",
                f"{frequency[place]:,} of {frequency.sum():,} results share the {end} value, "
                f"{exact_text(distinct[place])}. If that is a limit of measurement, give a `range` that "
                "leaves it outside: model-based estimates now take it for an exact result.",
            )


def _is_pile(frequency: Indices, place: int, least: float) -> bool:
    near = np.r_[frequency[max(place - _NEIGHBOURS, 0) : place], frequency[place + 1 : place + 1 + _NEIGHBOURS]]
    return len(frequency) >= _RATING_VALUES and bool(frequency[place] >= max(least, _PILE_RATIO * near.max()))


def _inner_codes(distinct: Floats, frequency: Indices) -> list[int]:
    places = np.minimum(np.searchsorted(distinct, _INNER_CODES), len(distinct) - 1)
    return [place for place in places[distinct[places] == _INNER_CODES].tolist() if _is_pile(frequency, place, 5)]


def _codes_at_ends(distinct: Floats) -> list[int]:
    """Runs of nines and the like that stand well apart from the other values."""
    low, high = 0, len(distinct) - 1
    while high - low > 1 and _CODE.fullmatch(exact_text(distinct[low])):
        low += 1
    while high - low > 1 and _CODE.fullmatch(exact_text(distinct[high])):
        high -= 1
    smallest, largest = float(distinct[low]), float(distinct[high])

    def stands_apart(value: float) -> bool:
        if value < 0 <= smallest and (value < -1 or smallest >= 1 or (distinct[low:high] % 1).any()):
            return True
        # A skewed marker's highest value is often 99 by chance, and seldom 9999.
        margin = 1.5 if abs(value) < 100 and value.is_integer() else 0.25
        return max(smallest - value, value - largest) > margin * (largest - smallest)

    ends = [*range(low), *range(high + 1, len(distinct))]
    return [place for place in ends if stands_apart(float(distinct[place]))]
