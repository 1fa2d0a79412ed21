"""A file's columns under their names, whatever its format, and the part of them that a study uses."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from rocanalysis.config.data import DataKeys
from rocanalysis.errors import suggestion
from rocanalysis.ingest import arrow
from rocanalysis.ingest.arrow import Indices, Mask
from rocanalysis.ingest.cells import Cells
from rocanalysis.ingest.findings import Findings, first_few, quoted
from rocanalysis.ingest.notation import marks_shown
from rocanalysis.words import PADDING, fold

# Columns that a layout makes have names that no config can give.
CLASS, COUNT = "\0class", "\0count"
_SAMPLED_ROWS = 1000
_SAMPLED_COLUMNS = 200


class NameIndex:
    """Finds a name as typed, or failing that in another case or spacing."""

    def __init__(self, names: Iterable[str]) -> None:
        self._exact: dict[str, list[int]] = {}
        self._folded: dict[str, list[int]] = {}
        for place, name in enumerate(names):
            self._exact.setdefault(name.strip(PADDING), []).append(place)
            self._folded.setdefault(fold(name), []).append(place)

    def find(self, name: str) -> list[int]:
        return self._exact.get(name.strip(PADDING)) or self._folded.get(fold(name), [])


@dataclass(frozen=True)
class Table:
    file: str
    names: Sequence[str]
    load: Callable[[int], Cells]
    """Converts the column at a place. Columns that are never asked for may hold anything."""
    rows: Indices
    reading: list[str]
    """How the file was read, a sentence each."""
    usual_decimal: str | None = None
    """The decimal mark that goes with the file's separator."""
    problems: list[str] = field(default_factory=list)
    guessed_encoding: str = ""
    """The code page, if neither the file nor the config states it."""
    summing_rows: frozenset[int] = frozenset()
    """The rows with a formula over the cells above it in its own column."""

    @cached_property
    def index(self) -> NameIndex:
        return NameIndex(self.names)

    def cells(self, place: int) -> Cells:
        return replace(self.load(place), name=" ".join(self.names[place].split()), rows=self.rows)

    def column(self, name: str, findings: Findings) -> Cells:
        places = self.index.find(name)
        if len(places) == 1:
            return self.cells(places[0])
        if places:
            findings.problems.append(
                f"Column '{name}' appears {len(places)} times (columns {first_few(p + 1 for p in places)}). "
                "Rename all but one."
            )
        else:
            findings.problems.append(f"There is no column '{name}'.{self._hint(name)}")
        return Cells(arrow.blanks(len(self.rows)), name=name, rows=self.rows, absent=True)

    def _hint(self, name: str) -> str:
        names = [" ".join(held.split()) for held in self.names if held.strip()]
        # Such as 'CRP (mg/l)' for 'CRP'.
        longer = [held for held in names if re.search(rf"(?<![^\W_]){re.escape(fold(name))}(?![^\W_])", fold(held))]
        if longer and len(names) == 1 and re.search("[,;|]", longer[0]):
            return " The whole table stands in one column. Split it, as with Excel's Text to Columns."
        if longer:
            return f" Did you mean {quoted(longer[:1])}?"
        return suggestion(name, names) or " Check its spelling, and that the table has a header row."

    def take(self, kept: Mask) -> "Table":
        if kept.all():
            return self
        places = np.flatnonzero(kept)
        return replace(self, load=lambda place: self.cells(place).take(places), rows=self.rows[places])

    @cached_property
    def decimal_marks(self) -> set[str]:
        """The decimal marks that the file's columns of numbers show beyond doubt."""
        columns = range(min(len(self.names), _SAMPLED_COLUMNS))
        return {mark for place in columns for mark in marks_shown(self.load(place).text[:_SAMPLED_ROWS])}


@dataclass(frozen=True)
class Source:
    """The columns that a study uses, under the config's names for them, with a row for each observation."""

    table: Table
    keys: DataKeys
    findings: Findings
    columns: dict[str, Cells]

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def take(self, kept: Mask) -> "Source":
        if kept.all():
            return self
        places = np.flatnonzero(kept)
        return replace(self, columns={name: cells.take(places) for name, cells in self.columns.items()})
