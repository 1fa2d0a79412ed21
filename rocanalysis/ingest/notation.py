"""How numbers are written: decimal marks, thousands separators, '<' and '%'."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rocanalysis.ingest import arrow
from rocanalysis.ingest.arrow import Floats, Mask
from rocanalysis.ingest.labels import MISSING_WORDS
from rocanalysis.words import fold

OTHER_MARK = {".": ",", ",": "."}
MARK_NAMES = {".": "point", ",": "comma"}
_SPACES = " \u00a0\u2009\u202f"
_APOSTROPHES = "'’"
_MINUSES = "−–"


def _pattern(mark: str) -> str:
    plain = rf"(\d+([{mark}]\d*)?|[{mark}]\d+)([eE][-+−]?\d+)?"
    grouped = "|".join(
        rf"[1-9]\d{{0,2}}([{separators}]\d{{3}})+([{mark}]\d+)?"
        for separators in (OTHER_MARK[mark], _SPACES, _APOSTROPHES)
    )
    return rf"^(([<>]=?|[≤≥])[{_SPACES}]*)?[-+{_MINUSES}]?({plain}|{grouped})([{_SPACES}]*%)?$"


_PATTERNS = {mark: _pattern(mark) for mark in OTHER_MARK}


def readable(text: pa.Array) -> dict[str, Mask]:
    """For each decimal mark, the cells that are numbers under it."""
    return {mark: arrow.matches(text, pattern) for mark, pattern in _PATTERNS.items()}


def marks_shown(text: pa.Array) -> set[str]:
    """The decimal mark, if this is a column of numbers that can be read in one way only."""
    fits = readable(text)
    words = arrow.subset(text, ~(fits["."] | fits[","])).unique().to_pylist()
    shown = {mark for mark, other in OTHER_MARK.items() if (fits[mark] & ~fits[other]).any()}
    return shown if len(shown) == 1 and all(fold(word) in MISSING_WORDS for word in words) else set()


@dataclass(frozen=True)
class Written:
    """Numbers, and the signs written with them."""

    values: Floats
    below: Mask
    above: Mask
    or_equal: Mask
    percent: Mask
    grouped: Mask
    """Has the other mark between its thousands."""


def parse(text: pa.Array, chosen: Mask, mark: str) -> Written:
    """Read the chosen cells, which are `readable` under `mark`. The others are NaN."""
    numbers = arrow.subset(text, chosen)
    content = arrow.content(numbers)

    def occurring(signs: str) -> list[str]:
        return [sign for sign in signs if sign.encode() in content]

    def having(signs: str) -> Mask:
        return chosen & arrow.matches(text, f"[{signs}]") if occurring(signs) else np.zeros_like(chosen)

    for sign in occurring(f"<>=≤≥%{_SPACES}{_APOSTROPHES}{OTHER_MARK[mark]}"):
        numbers = pc.replace_substring(numbers, sign, "")
    for sign in occurring("," + _MINUSES):
        numbers = pc.replace_substring(numbers, sign, "." if sign == "," else "-")
    values = np.full(len(text), np.nan)
    values[chosen] = arrow.to_floats(numbers)
    return Written(values, having("<≤"), having(">≥"), having("=≤≥"), having("%"), having(OTHER_MARK[mark]))
