"""A column as categories."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from rocanalysis.config.base import Label
from rocanalysis.ingest import arrow
from rocanalysis.ingest.arrow import Indices, Mask
from rocanalysis.ingest.cells import Cells
from rocanalysis.ingest.labels import FALSE_WORDS, MISSING_WORDS, TRUE_WORDS, is_numeric, label_key, label_keys

_INITIALS = ({"y", "n"}, {"t", "f"})
"""Yes and no only as a pair: T and N are tumour and normal."""


@dataclass(frozen=True)
class Categories:
    """The distinct values of a column: numbers in ascending order, then text in alphabetical order."""

    index: Indices
    """Each cell's category."""
    codes: list[str]
    """What the cells hold, as `label_key` gives it."""
    names: list[str]
    """The value label, or else the commonest spelling."""
    keys: list[str]
    """`label_key` of each name."""

    def matching(self, labels: Iterable[Label]) -> Mask:
        """The categories that any of the config's `labels` names, by value label or by code."""
        found = np.zeros(len(self.codes), np.bool_)
        for label in labels:
            found[self._find(label)] = True
        return found

    def _find(self, label: Label) -> list[int]:
        key = label_key(label)
        spellings = label_keys(label)
        for keys in (self.codes, self.keys) if is_numeric(key) else (self.keys, self.codes):
            if found := [place for place, held in enumerate(keys) if held in spellings]:
                return found
        if key in TRUE_WORDS | FALSE_WORDS | {"0", "1"}:
            yes, no = self.truth()
            # Among 1 and 2, or M and F, nothing stands for yes or no.
            if (yes | no | self.missing([])).all():
                return np.flatnonzero(yes if key in TRUE_WORDS | {"1"} else no).tolist()
        return []

    def truth(self) -> tuple[Mask, Mask]:
        """The categories that say yes, and those that say no. Labels outrank codes: 1 may be labelled 'No'."""
        words = set(self.keys) - MISSING_WORDS
        initials = words if words in _INITIALS else set()
        keys = self.keys if initials or words & (TRUE_WORDS | FALSE_WORDS) else self.codes
        yes, no = TRUE_WORDS | {"1"} | initials & {"y", "t"}, FALSE_WORDS | {"0"} | initials & {"n", "f"}
        return np.array([key in yes for key in keys], np.bool_), np.array([key in no for key in keys], np.bool_)

    def missing(self, declared: Sequence[Label]) -> Mask:
        """The categories that mean 'missing'. Beside a plus sign, a dash is a result."""
        words = MISSING_WORDS - {"-", "–", "--"} if {"+", "++"}.intersection(self.keys) else MISSING_WORDS
        return np.array([key in words for key in self.keys], np.bool_) | self.matching(declared)

    def present(self, chosen: Mask | None = None) -> Mask:
        """The categories that the chosen cells hold."""
        index = self.index if chosen is None else self.index[chosen]
        return np.bincount(index, minlength=len(self.codes)) > 0

    def named(self, chosen: Mask) -> list[str]:
        return [self.names[place] for place in np.flatnonzero(chosen)]


def categorise(cells: Cells) -> Categories:
    index, held = arrow.distinct(cells.spelled())
    spellings: list[str] = held.to_pylist()
    frequency = np.bincount(index, minlength=len(spellings)).tolist()
    keys = [label_key(spelling) for spelling in spellings]
    name_of: dict[str, str] = {}
    for _, spelling, key in sorted(zip(frequency, spellings, keys, strict=True), reverse=True):
        tidy = key if is_numeric(key) else " ".join(unicodedata.normalize("NFC", spelling).split())
        name_of.setdefault(key, cells.labels.get(spelling) or tidy)
    codes = sorted(name_of, key=lambda key: (float(key) if is_numeric(key) else np.inf, key))
    place = {key: number for number, key in enumerate(codes)}
    names = [name_of[key] for key in codes]
    merged = np.array([place[key] for key in keys], np.int64)[index]
    return Categories(merged, codes, names, [label_key(name) for name in names] if cells.labels else codes)
