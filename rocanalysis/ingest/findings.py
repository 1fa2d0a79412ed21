"""What reading has to tell the user: problems, all at once, and notes on how the file was read."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from rocanalysis.errors import InputError
from rocanalysis.ingest.arrow import Indices, Mask
from rocanalysis.ingest.cells import Cells
from rocanalysis.results.records import Caution
from rocanalysis.words import counted, listing

_SHOWN_PROBLEMS = 20
_SHOWN_CHARACTERS = 40
QUOTABLE_VALUES = 12
"""A column with more distinct wrong values than this may hold names, so none of them is quoted."""


def first_few(items: Iterable[object], shown: int = 6) -> str:
    """'a, b and c', or the first few and how many more there are."""
    texts = [str(item) for item in items]
    if len(texts) > shown:
        texts[shown:] = [f"{len(texts) - shown:,} more"]
    return listing(texts)


def quoted(texts: Iterable[object], shown: int = 6) -> str:
    def shorten(text: str) -> str:
        line = "".join(letter if letter.isprintable() else " " for letter in text[: _SHOWN_CHARACTERS + 1])
        return line if len(line) <= _SHOWN_CHARACTERS else line[:-1] + "…"

    return first_few((f"'{shorten(str(text))}'" for text in texts), shown)


def rows_text(rows: Indices) -> str:
    numbers = np.unique(rows)
    return f"row{'' if len(numbers) == 1 else 's'} {first_few(numbers.tolist())}"


def contents(cells: Cells, chosen: Mask) -> str:
    """The chosen cells' values, for a message."""
    values = cells.take(np.flatnonzero(chosen)).spelled().unique()
    if len(values) > QUOTABLE_VALUES or cells.identifies:
        return counted(len(values), "different value")
    return quoted(cells.labels.get(value, value) for value in values.to_pylist())


@dataclass
class Findings:
    """Problems may be stored with the results, so they never quote a subject's identifier."""

    heading: str
    problems: list[str] = field(default_factory=list)
    cautions: list[Caution] = field(default_factory=list)
    guessed_encoding: str = ""
    _notes: dict[str, list[str]] = field(default_factory=dict)

    def refuse(self, cells: Cells, chosen: Mask, problem: str) -> None:
        """Record a problem with the chosen cells, if there are any. `{values}` stands for their contents."""
        if chosen.any() and not cells.absent:
            if "{values}" in problem:
                problem = problem.replace("{values}", contents(cells, chosen))
            self.problems.append(f"Column '{cells.name}', {rows_text(cells.rows[chosen])}: {problem}")

    def refuse_column(self, cells: Cells, problem: str) -> None:
        if not cells.absent:
            self.problems.append(f"Column '{cells.name}' {problem}")

    def stop_if_refused(self) -> None:
        problems = list(dict.fromkeys(self.problems))
        if len(problems) > _SHOWN_PROBLEMS:
            problems[_SHOWN_PROBLEMS:] = [f"... and {len(problems) - _SHOWN_PROBLEMS:,} more."]
        if problems:
            raise InputError("\n  ".join([f"{self.heading}:", *problems, *self.encoding_advice("".join(problems))]))

    def encoding_advice(self, message: str) -> list[str]:
        """What to add to a message that may be due to a wrongly guessed code page."""
        if message.isascii() or not self.guessed_encoding:
            return []
        return [
            f"The file was read as {self.guessed_encoding}. If letters came out wrong, set `encoding`: cp1252 "
            "(Western European), cp1250 (Central European), cp1251 (Cyrillic) or another."
        ]

    def note(self, clause: str, column: str) -> None:
        """Say how a column was read. Columns with the same clause share one sentence."""
        self._notes.setdefault(clause, []).append(column)

    def notes(self) -> list[str]:
        return [f"In {quoted(dict.fromkeys(names))}, {clause}." for clause, names in self._notes.items()]


def damaged(file: str, kind: str) -> InputError:
    return InputError(f"{file} cannot be read as {kind}: it is damaged or incomplete. Save or export it again.")
