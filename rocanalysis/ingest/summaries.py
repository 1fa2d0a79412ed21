"""Sums, means and the like at the foot of a table, with no label to give them away."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf

import numpy as np

from rocanalysis.ingest.arrow import Floats, Indices, Mask
from rocanalysis.ingest.categories import categorise
from rocanalysis.ingest.cells import Cells
from rocanalysis.ingest.findings import Findings, rows_text
from rocanalysis.ingest.grid import HAND_MADE_ROWS, is_numbered
from rocanalysis.ingest.numeric import scan
from rocanalysis.ingest.table import Source
from rocanalysis.words import counted

_EXAMINED_COLUMNS = 10
_FOOT_ROWS = 6
_LEAST_ABOVE = 4
_DIGITS = 10
_CHANCE_TO_REFUSE = 1e-5
_CHANCE_TO_SKIP = 1e-2
"""Such rows could not be analysed anyway, so a mistake costs little."""
_CHANCE_OF_A_TIE = 0.02
"""At the least: in a sorted table, ties with the maximum come last."""
_FIX = "the sum, the mean or another statistic of the rows above. Delete it or, if it is a result, move it higher up."


def without_summary(source: Source, key: str) -> Source:
    """Skip a summary that has no valid value in the column `key`, and refuse one that could pass for a subject."""
    if not _LEAST_ABOVE < len(source) <= HAND_MADE_ROWS:
        return source
    table, cells = source.table, source.columns[key]
    columns = [_numbers(held, source) for held in list(source.columns.values())[:_EXAMINED_COLUMNS]]
    for start, chances in _candidates(columns, categorise(cells).index):
        if not _is_void(cells, start, source):
            is_apart = _is_set_off(table.rows, start, table.summing_rows) or _lacks_name(table.cells(0), start)
            if _is_summary(chances, is_apart=is_apart):
                rows = rows_text(table.rows[start:])
                source.findings.problems.append(f"There seems to be a summary in {rows}: {_FIX}")
                break
        elif max(chances) < inf and min(chances) < _CHANCE_TO_SKIP:
            kept = np.arange(len(source)) < start
            table.reading.append(f"Skipped {counted(len(chances), 'row')} of statistics of the rows above, at the end.")
            return replace(source.take(kept), table=table.take(kept))
    return source


def refuse_summary_in(cells: Cells, source: Source) -> None:
    """For one class's column of results, without its empty cells."""
    if len(cells) > HAND_MADE_ROWS:
        return
    for start, chances in _candidates([_numbers(cells, source)], np.arange(len(cells))):
        if _is_summary(chances, is_apart=_is_set_off(cells.rows, start, source.table.summing_rows)):
            source.findings.refuse(cells, np.arange(len(cells)) >= start, f"this seems to be {_FIX}")
            return


def _numbers(cells: Cells, source: Source) -> Floats:
    """A formula takes a missing code for a number too."""
    return scan(cells, replace(source, findings=Findings("")), codes=False).written.values


def _is_void(cells: Cells, start: int, source: Source) -> bool:
    """Whether the cells from `start` on are all empty, or numbers that are neither of an outcome's two classes."""
    keys, found = source.keys, categorise(cells)
    classes = found.present(np.arange(len(cells)) < start) & ~found.missing(keys.missing)
    is_other = ~(classes | found.matching([*keys.positive, *keys.negative]))[found.index]
    is_third = is_other & ~np.isnan(_numbers(cells, source)) & bool(keys.outcome and classes.sum() > 1)
    return bool((cells.is_empty() | is_third)[start:].all())


def _is_summary(chances: Sequence[float], *, is_apart: bool) -> bool:
    return chances[0] < _CHANCE_TO_REFUSE or (is_apart and max(chances) < inf)


def _is_set_off(rows: Indices, start: int, summing_rows: frozenset[int]) -> bool:
    """By a formula over its own column, or by the table's first empty row."""
    steps = np.diff(rows[: start + 1])
    return int(rows[start]) in summing_rows or bool(steps[:-1].max() == 1 < steps[-1])


def _lacks_name(first: Cells, start: int) -> bool:
    """Whether the first column, which names or numbers the rows above, is empty here or has a mere word."""
    empty = first.is_empty()
    numbered = is_numbered(first)
    is_blank = empty[start:].all() and not empty[:start].any()
    return bool(is_blank or (not numbered[start:].any() and numbered[:start].mean() > 0.9))


def _candidates(columns: Sequence[Floats], classes: Indices) -> Iterator[tuple[int, list[float]]]:
    """Each place where a summary could start, with the chance of each row from there on.

    A summary covers all the rows above it, or those of its class.
    """

    def chance(row: int, start: int) -> float:
        above = np.arange(len(classes)) < start
        return min(_row_chance(columns, row, among) for among in (above, above & (classes == classes[row])))

    for start in range(max(len(classes) - _FOOT_ROWS, _LEAST_ABOVE), len(classes)):
        if chance(start, start) < inf:
            yield start, [chance(row, start) for row in range(start, len(classes))]


def _row_chance(columns: Sequence[Floats], row: int, among: Mask) -> float:
    filled = [values for values in columns if not np.isnan(values[row])]
    joint = 1.0 if filled else inf
    # The outcome comes first, and seldom rules a row out.
    for values in reversed(filled):
        if (chance := _chance(values[row], values[among])) == inf:
            return inf
        joint *= chance
    return joint


@np.errstate(over="ignore", invalid="ignore")
def _chance(value: float, above: Floats) -> float:
    """Roughly how often a real result would be this statistic of those above it. Infinite if it is none of them."""
    above = above[np.isfinite(above)]
    if len(above) < _LEAST_ABOVE or not np.isfinite(value):
        return inf
    decimals = len(np.format_float_positional(value, _DIGITS, fractional=False, trim="-").partition(".")[2])
    step = 10.0**-decimals
    total, count = above.sum(), len(above)
    statistics = np.array([total, count, above.mean(), np.median(above), above.std(ddof=1), above.min(), above.max()])
    if not (np.abs(statistics - value) <= step * 0.501 + abs(value) * 10.0**-_DIGITS).any():
        return inf
    if value > 2 * above.max() > 0 and np.isclose(value, total, rtol=1e-4, atol=0):
        return 0
    distances = np.abs(above - value)
    # Where values repeat, as ratings do, one more repeat says nothing. Nor does the next of 0, 1, 2, ...
    if distances.min() < step / 2 or value == count == above.max() + 1:
        return max(1 - (len(np.unique(above)) - 1) / count, float((distances < step / 2).mean()), _CHANCE_OF_A_TIE)
    density = 3 / count / (2 * np.partition(distances, 2)[2] + step)
    # One result in so many has more decimals than all before it.
    is_finest = (np.round(above, decimals - 1) == above).all()
    return float(density * step / (count if is_finest else 1))
