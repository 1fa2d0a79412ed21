"""Finds the table in rows that people typed: its header, and the rows that are not data."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from rocanalysis.ingest import arrow
from rocanalysis.ingest.arrow import Indices, Mask
from rocanalysis.ingest.cells import Cells
from rocanalysis.ingest.findings import rows_text
from rocanalysis.ingest.labels import MISSING_WORDS
from rocanalysis.ingest.table import NameIndex, Table
from rocanalysis.words import counted, fold

Rows = Sequence[Sequence[str]]

HEAD_ROWS = 200
"""The header is looked for in this many rows."""
HAND_MADE_ROWS = 50_000
"""A longer table is not searched for subtotals, nor for a summary with no label."""
_FOOT_ROWS = 30
_EXAMINED_COLUMNS = 50
_NUMBER = re.compile(r"[<>≤≥=\s]*[-+−]?[.,]?\d[\d.,\s]*([eE][-+]?\d+)?%?")
_SUMMARY = re.compile(
    r"((grand )?totals?|sum|mean|average|median|celkem|součet|průměr|medián|razem|suma|ogółem|średnia|mediana"
    r"|gesamt|summe|mittelwert|moyenne):?"
)
_STATISTIC = re.compile(r"(n|count|sd|s\.d\.|se|sem|std|stdev|iqr|cv|min|max|minimum|maximum|variance):?")
"""These could be a subject's initials or name, so they count only next to a `_SUMMARY`."""
_NOTE = re.compile(r"[*†‡].*\w.*|# .*|\(\d+ rows?.*\)|[^\W\d].*: .*|.*[^\W\d]{2}\S* +\S+ +\S.*", re.DOTALL)


def looks_numeric(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.strip()) is not None


def is_note(text: str) -> bool:
    return _NOTE.fullmatch(text[:200]) is not None


def _filled(row: Sequence[str]) -> int:
    return sum(1 for cell in row if cell.strip())


def find_header(head: Rows, wanted: Sequence[str]) -> tuple[int, int]:
    """The header's place, and how many of the wanted names it has. With none, it is the first full row."""
    names = {fold(name) for name in wanted}
    place, most = 0, 0
    for candidate, row in enumerate(head if names else ()):
        found = len(names.intersection(map(fold, row)))
        # A title may be a column's name by chance, but it does not fill a row.
        if found > most or (found == most > 0 and _filled(head[place]) == 1 < _filled(row)):
            place, most = candidate, found
        if most == len(names) and _filled(head[place]) > 1:
            break
    if most:
        return place, most
    widths = [_filled(row) for row in head]
    usual = Counter(width for width in widths if width).most_common(1)
    return next((place for place, width in enumerate(widths) if usual and width >= usual[0][0]), 0), 0


def tidy(table: Table, above: Rows, wanted: Sequence[str]) -> Table:
    """Leave out what is not data, and say so. `above` is the rows over the header, from row 1 on."""
    index = NameIndex(table.names)
    used = [places[0] for places in map(index.find, wanted) if places]
    empty = _empty_rows(table)
    filled = np.flatnonzero(~empty)
    headers = _repeated_headers(table, used[:3])
    skipped = {
        ("row", " above the header"): sum(map(bool, map(_filled, above))),
        ("repeated header row", ""): int(headers.sum()),
    }
    dropped = empty | headers
    doubts: list[str] = []
    if len(filled) > 1 and used:
        units = _units_row(table, filled, used[0])
        footer, doubts = _footer(table, filled, used[0])
        dropped[units] = dropped[footer] = True
        subtotals, like_subjects = _subtotals(table, ~dropped, used[0])
        dropped |= subtotals
        doubts = doubts or _summary_doubt(table.rows[like_subjects])
        skipped["row", " of units"] = len(units)
        skipped["row", " of subtotals"] = int(subtotals.sum())
        skipped["row", " of totals or notes at the end"] = len(footer)
    skipped["empty row", ""] = int(empty[: filled.max(initial=0)].sum())
    notes = [f"Skipped {counted(rows, noun)}{which}." for (noun, which), rows in skipped.items() if rows]
    table = table.take(~dropped)
    problems = table.problems + doubts + _data_above(table, above, used)
    return replace(table, reading=table.reading + notes, problems=problems)


def _row_texts(table: Table, places: Indices, columns: Sequence[int]) -> Rows:
    held = [table.cells(column).take(places).spelled().to_pylist() for column in columns]
    return list(zip(*held, strict=True))


def _empty_rows(table: Table) -> Mask:
    empty = np.ones(len(table.rows), np.bool_)
    for place in range(len(table.names)):
        if not empty.any():
            break
        empty &= table.load(place).is_empty()
    return empty


def _repeated_headers(table: Table, used: Sequence[int]) -> Mask:
    """Files pasted one under another repeat their header. In another column order it stays, to be refused."""
    # Under classes named 0 and 1, a row of 0 and 1 holds results.
    has_words = any(name and not looks_numeric(name) for name in table.names)
    repeated = np.full(len(table.rows), has_words and len(used) > 1)
    for place in used:
        if repeated.any():
            repeated &= arrow.to_mask(pc.starts_with(table.load(place).text, table.names[place].strip()))
    if repeated.any():
        header = tuple(map(fold, table.names))
        rows = _row_texts(table, np.flatnonzero(repeated), range(len(header)))
        repeated[repeated] = [tuple(map(fold, row)) == header for row in rows]
    return repeated


def _units_row(table: Table, filled: Indices, outcome: int) -> list[int]:
    """A first row whose every word stands above a number."""
    (status, *first), (next_status, *second) = _row_texts(table, filled[:2], [outcome, *_examined_columns(table)])
    # A dash is the unit of a pure number.
    absent = MISSING_WORDS - {"-"}
    words = [(cell, below) for cell, below in zip(first, second, strict=True) if fold(cell) not in absent]
    is_units = words and all(looks_numeric(below) and not looks_numeric(cell) for cell, below in words)
    is_legend = (
        len(words) > 1 and looks_numeric(next_status) and not looks_numeric(status) and fold(status) not in absent
    )
    return [int(filled[0])] if is_units and (status in ("", "-") or is_legend) else []


def _examined_columns(table: Table) -> range:
    return range(min(len(table.names), _EXAMINED_COLUMNS))


def _footer(table: Table, filled: Indices, outcome: int) -> tuple[Indices, list[str]]:
    """The last rows, as far as they are totals, other statistics or notes; and any doubt about them."""
    last = filled[1:][-_FOOT_ROWS:][::-1]
    length, has_summary = 0, False
    like_subjects: list[int] = []
    for reached, (status, *row) in enumerate(_row_texts(table, last, [outcome, *_examined_columns(table)]), 1):
        words = ((place, cell) for place, cell in enumerate(row) if cell and not looks_numeric(cell))
        column, label = next(words, (0, ""))
        is_summary = bool(_SUMMARY.fullmatch(fold(label)))
        is_remark = _filled(row) == 1 and is_note(label)
        # A word that the column holds more than once is one of its values.
        if not (is_summary or is_remark or _STATISTIC.fullmatch(fold(label))) or _times(table, column, label) > 1:
            break
        if status and _times(table, outcome, status) > 1 and len(table.load(outcome).spelled().unique()) < 10:
            like_subjects.append(reached - 1)
        has_summary |= is_summary
        if (has_summary or is_remark) and not like_subjects:
            length = reached
        # Max alone may be a name, but not with Min, with a mean or under an empty row.
        is_set_off = last[reached - 1] - 1 not in filled[-_FOOT_ROWS - 1 :]
        if like_subjects and (has_summary or len(like_subjects) > 1 or is_set_off):
            return last[:reached], _summary_doubt(table.rows[last[like_subjects]])
    return last[:length], []


def _subtotals(table: Table, kept: Mask, outcome: int) -> tuple[Mask, Mask]:
    """Rows such as 'Mean of controls' among numbered subjects: those with no outcome, and those with one."""
    first, nothing = table.load(0), np.zeros_like(kept)
    if outcome == 0 or len(kept) > HAND_MADE_ROWS:
        return nothing, nothing
    named = kept & arrow.matches(first.text, rf"(?i)^({_SUMMARY.pattern}|{_STATISTIC.pattern})( |$)")
    has_summary = (named & arrow.matches(first.text, rf"(?i)^{_SUMMARY.pattern}( |$)")).any()
    if not (has_summary and is_numbered(first)[kept & ~named].all() and 2 * named.sum() < kept.sum()):
        return nothing, nothing
    empty = table.load(outcome).is_empty()
    return named & empty, named & ~empty


def is_numbered(cells: Cells) -> Mask:
    numbered: Mask = arrow.matches(cells.text, r"\d") | ~np.isnan(cells.stored_numbers())
    return numbered


def _summary_doubt(rows: Indices) -> list[str]:
    fix = "Delete it or, if it is a subject, rename it."
    return [f"There seems to be a summary in {rows_text(rows)}. {fix}"] if len(rows) else []


def _times(table: Table, column: int, text: str) -> int:
    return int(arrow.to_mask(pc.is_in(table.load(column).spelled(), arrow.strings([text]))).sum())


def _data_above(table: Table, above: Rows, used: Sequence[int]) -> list[str]:
    """Sorting a sheet together with its header leaves subjects above it."""
    if not (above and used and len(table.rows)):
        return []
    used = used[:_EXAMINED_COLUMNS]
    body = _row_texts(table, np.arange(min(len(table.rows), HEAD_ROWS)), used)
    shapes = {tuple(map(looks_numeric, row)) for row in body}
    outcomes = {row[0] for row in body}
    like_data = []
    for number, row in enumerate(above, 1):
        cells = [row[place].strip() if place < len(row) else "" for place in used]
        shape = tuple(map(looks_numeric, cells))
        if all(cells) and shape in shapes and (all(shape) or cells[0] in outcomes):
            like_data.append(number)
    if not like_data:
        return []
    return [f"There seem to be data above the header, in {rows_text(np.array(like_data))}. Move or delete them."]
