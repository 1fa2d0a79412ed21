"""Excel and OpenDocument workbooks."""

import zipfile
import zlib
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from xml.etree.ElementTree import ParseError

import numpy as np
import python_calamine as calamine

from rocanalysis.config.data import DataKeys
from rocanalysis.errors import InputError
from rocanalysis.ingest import grid
from rocanalysis.ingest.cells import Cells, from_values
from rocanalysis.ingest.findings import damaged, quoted
from rocanalysis.ingest.formats.zipped import Place, SheetFacts, inspect_archive
from rocanalysis.ingest.labels import spell
from rocanalysis.ingest.limits import check_sheet
from rocanalysis.ingest.table import NameIndex, Table

_DAMAGE = (calamine.CalamineError, zipfile.BadZipFile, zlib.error, ParseError, EOFError, RuntimeError, UnicodeError)


def read_workbook(path: Path, keys: DataKeys, wanted: Sequence[str]) -> Table:
    try:
        facts = inspect_archive(path) if zipfile.is_zipfile(path) else {}
        with path.open("rb") as file, calamine.CalamineWorkbook.from_filelike(file) as book:
            sheet = _choose_sheet(book, keys.sheet, wanted, path.name)
            known = facts.get(sheet.name, SheetFacts())
            rows = _values(sheet, known, path.name)
    except calamine.PasswordError:
        raise InputError(f"{path.name} is protected by a password. Save a copy without one.") from None
    except _DAMAGE:
        raise damaged(path.name, "a workbook") from None
    if not rows:
        raise InputError(f"{path.name}: sheet '{sheet.name}' is empty: it has no rows.")
    head = _head(rows)
    header, _ = grid.find_header(head, wanted)
    body = rows[header + 1 :]

    @cache
    def load(place: int) -> Cells:
        column = (row[place] for row in body)
        return from_values(cell.value if isinstance(cell, calamine.CellError) else cell for cell in column)

    numbers = np.arange(header + 2, len(rows) + 1)
    reading = [f"Read from the workbook's sheet '{sheet.name}'."]
    table = Table(path.name, head[header], load, numbers, reading, summing_rows=known.summing_rows)
    return grid.tidy(table, head[:header], wanted)


def _head(rows: Sequence[Sequence[object]]) -> grid.Rows:
    return [[spell(cell) for cell in row] for row in rows[: grid.HEAD_ROWS]]


def _load(book: calamine.CalamineWorkbook, name: str) -> calamine.CalamineSheet:
    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except calamine.MergedCellsNotSupported:
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _merged(sheet: calamine.CalamineSheet) -> list[tuple[Place, Place]]:
    try:
        return sheet.merged_cell_ranges or []
    except (calamine.MergedCellsNotSupported, calamine.MergedCellsNotLoaded):
        return []


def _choose_sheet(
    book: calamine.CalamineWorkbook, named: str | None, wanted: Sequence[str], file: str
) -> calamine.CalamineSheet:
    about = [sheet for sheet in book.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in about]
    load = partial(_load, book)
    if named is not None:
        places = NameIndex(names).find(named) or NameIndex(map(str, range(1, len(names) + 1))).find(named)
        if not places:
            raise InputError(f"{file} has no sheet '{named}'. Set `sheet` to one of {quoted(names, 20)}.")
        return load(names[places[0]])
    visible = [sheet.name for sheet in about if sheet.visible == calamine.SheetVisibleEnum.Visible]
    sheets = [sheet for sheet in map(load, visible or names) if sheet.height]
    if not sheets:
        raise InputError(f"{file} is empty: it has no rows. Export it again.")
    found = [grid.find_header(_head(sheet.to_python(nrows=grid.HEAD_ROWS)), wanted)[1] for sheet in sheets]
    best = [sheet for sheet, names_found in zip(sheets, found, strict=True) if names_found == max(found)]
    if len(best) > 1 and (max(found) or not wanted):
        rivals = quoted((sheet.name for sheet in best), 20)
        raise InputError(f"{file}: the data could be on several sheets. Set `sheet` to one of {rivals}.")
    return best[0]


def _values(sheet: calamine.CalamineSheet, facts: SheetFacts, file: str) -> list[list[object]]:
    """The cells from A1 on, as the user sees them."""
    last_row, last_column = sheet.end or (0, 0)
    check_sheet(last_row + 1, last_column + 1, file)
    rows: list[list[object]] = [list(row) for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)]
    for row, column in facts.uncalculated:
        if row < len(rows) and column < len(rows[row]):
            rows[row][column] = "=formula"
    # A cell merged downwards holds for each of its rows.
    for (top, column), (bottom, _) in facts.merged or _merged(sheet):
        for below in rows[top + 1 : bottom + 1]:
            if column < len(below):
                below[column] = rows[top][column]
    return rows
