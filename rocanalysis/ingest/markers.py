"""Each marker's values, and the account of the subjects that it loses."""

from dataclasses import replace

import numpy as np

from rocanalysis.config.base import Label
from rocanalysis.config.data import MarkerSource
from rocanalysis.config.study import Study
from rocanalysis.ingest import arrow
from rocanalysis.ingest.arrow import Mask
from rocanalysis.ingest.categories import categorise
from rocanalysis.ingest.cells import Cells
from rocanalysis.ingest.censoring import censor, clip
from rocanalysis.ingest.dataset import Column
from rocanalysis.ingest.derived import derive, formula
from rocanalysis.ingest.labels import label_text
from rocanalysis.ingest.numeric import Numbers, refuse_words, scan
from rocanalysis.ingest.oddities import oddities
from rocanalysis.ingest.ratings import rank
from rocanalysis.ingest.selection import Classes
from rocanalysis.ingest.table import Source
from rocanalysis.results.account import MarkerAccount
from rocanalysis.results.records import Caution
from rocanalysis.words import fold

_BINARY_RESULTS = (("false", "true"), ("no", "yes"), ("negative", "positive"), ("neg", "pos"), ("-", "+"))
_RATING_SPELLINGS = 20
_RATING_FIX = "For a rating, list its categories from lowest to highest, in the marker's `levels` or with --levels."
_WORD_FIX = (
    "Correct the cells, or say what such a value means: `missing`, or the marker's `indeterminate`, "
    "`undetected` or `levels`."
)


def read_markers(source: Source, study: Study, classes: Classes) -> tuple[dict[str, Column], dict[str, MarkerAccount]]:
    read: dict[str, tuple[Cells, Column]] = {}
    accounts = {}
    # What a marker declares about its column, such as a missing code, also holds for what is derived from it.
    declared = {fold(each.column or name): each for name, each in study.markers.items() if not each.operands()}
    for name, marker in study.markers.items():
        undefined = np.zeros(len(source), np.bool_)
        if marker.operands():
            operands = [
                read.get(held)
                or (source.columns[held], _read(name, held, declared.get(fold(held), MarkerSource()), source, classes))
                for held in marker.operands()
            ]
            cells, column = _derived(name, marker, operands, source)
            undefined = np.isnan(column.values) & ~np.isnan([held.values for _, held in operands]).any(axis=0)
        else:
            cells = source.columns[marker.column or name]
            column = _read(name, marker.column or name, marker, source, classes)
        if marker.probability:
            source.findings.refuse(
                cells,
                ((column.values < 0) | (column.values > 1)) & ~column.is_censored(),
                "a probability must lie from 0 to 1. Divide percentages by 100, or remove `probability`.",
            )
        read[name] = cells, column
        accounts[name] = _account(column, undefined, classes)
    return {name: column for name, (_, column) in read.items()}, accounts


def _account(column: Column, undefined: Mask, classes: Classes) -> MarkerAccount:
    lost = np.isnan(column.values)
    indeterminate = np.zeros_like(lost) if column.indeterminate is None else column.indeterminate
    steps = [
        ("result missing", lost & ~indeterminate & ~undefined),
        ("result indeterminate", indeterminate),
        ("result undefined, such as 0/0", undefined),
    ]
    return MarkerAccount(exclusions=classes.exclusions(steps), analysed=classes.of(~lost))


def _derived(
    name: str, marker: MarkerSource, operands: list[tuple[Cells, Column]], source: Source
) -> tuple[Cells, Column]:
    column = derive(name, marker, operands, source.findings)
    if marker.range != (None, None) and not column.is_censored().any():
        column = clip(column.values, marker.range)
    verdictless = [held.indeterminate for _, held in operands if held.indeterminate is not None]
    source.findings.note(f"the values were computed as {formula(marker)}", name)
    cells = replace(operands[0][0], name=name, text=arrow.blanks(len(source)), numbers=column.values)
    return cells, replace(column, indeterminate=np.any(verdictless, axis=0) if verdictless else None)


def _read(name: str, column_name: str, marker: MarkerSource, source: Source, classes: Classes) -> Column:
    cells = source.columns[column_name]
    if cells.identifies:
        source.findings.refuse_column(cells, "identifies subjects, so it cannot be a marker.")
    if marker.levels:
        return _read_levels(cells, marker.levels, marker, source)
    numbers = scan(cells, source, marker)
    if levels := _implied_levels(cells, numbers, marker, source):
        source.findings.note(f"the results rank as {' < '.join(map(label_text, levels))}", cells.name)
        return _read_levels(cells, levels, marker, source)
    written = numbers.written
    is_rating = np.isnan(written.values).all() and len(cells.text.unique()) <= _RATING_SPELLINGS
    refuse_words(cells, numbers, source, _RATING_FIX if is_rating else _WORD_FIX)
    if marker.probability and written.percent.any():
        fractions = np.round(np.clip(written.values / 100, -1, 2), 15).astype(np.float64)
        numbers = replace(numbers, written=replace(written, values=fractions))
    column = censor(cells, numbers, marker.range, source.findings)
    measured = np.where(written.below | written.above, np.nan, written.values)
    open_ends = (False, False) if marker.probability else (column.below is None, column.above is None)
    for kind, text in oddities(measured, classes.count, open_ends):
        origin = "" if column_name == name else f"In '{cells.name}': "
        source.findings.cautions.append(Caution(kind=kind, text=origin + text, marker=name))
    return replace(column, indeterminate=numbers.indeterminate if numbers.indeterminate.any() else None)


def _implied_levels(cells: Cells, numbers: Numbers, marker: MarkerSource, source: Source) -> list[Label]:
    """The order of a column of words, where the file states it or the words leave no doubt."""
    if not numbers.words.any():
        return []
    if cells.order:
        stated = categorise(Cells(arrow.strings(cells.order), rows=np.arange(len(cells.order))))
        coded = stated.matching([*source.keys.missing, *marker.missing, *marker.indeterminate])[stated.index]
        return [level for level, is_code in zip(cells.order, coded, strict=True) if not is_code]
    if np.isnan(numbers.written.values).all():
        words = set(categorise(cells.take(np.flatnonzero(numbers.words))).keys)
        return next((list(pair) for pair in _BINARY_RESULTS if words <= set(pair)), [])
    return []


def _read_levels(cells: Cells, levels: list[Label], marker: MarkerSource, source: Source) -> Column:
    codes = [*source.keys.missing, *marker.missing, *marker.indeterminate]
    ranks = rank(cells, levels, "levels", codes, source.findings)
    column = _as_numbered(ranks, tuple(map(label_text, levels)))
    if marker.indeterminate:
        found = categorise(cells)
        if (indeterminate := found.matching(marker.indeterminate)[found.index]).any():
            return replace(column, values=np.where(indeterminate, np.nan, column.values), indeterminate=indeterminate)
    return column


def _as_numbered(ranks: arrow.Floats, names: tuple[str, ...]) -> Column:
    """Levels that are rising numbers keep them: the cut-off '≥ 2' of a 0 to 3 scale must not be reported as 3."""
    try:
        numbers = np.array(names, dtype=np.float64)
    except ValueError:
        return Column(ranks, names)
    if not (np.isfinite(numbers).all() and (np.diff(numbers) > 0).all()):
        return Column(ranks, names)
    return Column(np.append(np.nan, numbers)[np.nan_to_num(ranks).astype(np.int64)])
