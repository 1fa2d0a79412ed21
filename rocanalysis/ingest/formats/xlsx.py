"""What the workbook library does not tell: the size of a sheet before loading it, and uncalculated formulas."""

import re
import zipfile
from pathlib import Path, PurePosixPath
from xml.etree import ElementTree

from rocanalysis.ingest.limits import MAX_BYTES, MAX_SHEET_CELLS, check_limit

Formulas = list[tuple[int, int]]
"""Row and column, from 0, of the formulas that have no result."""

_BOOK, _LINKS = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>')
_FORMULA = re.compile(rb'<c r="([A-Z]{1,3})(\d+)"([^>]*)><f[^>]*(?:/>|>[^<]*</f>)(?:<v>([^<]*)</v>)?')
_DIMENSION = re.compile(rb'<dimension ref="(?:\w+:)?([A-Z]{1,3})(\d+)"')


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters)))


def inspect_archive(path: Path) -> dict[str, Formulas]:
    """Check a zipped workbook against the limits, and find each sheet's uncalculated formulas."""
    with zipfile.ZipFile(path) as archive:
        check_limit(sum(part.file_size for part in archive.filelist), MAX_BYTES, "bytes when unzipped", path.name)
        parts = set(archive.namelist())
        if not {_BOOK, _LINKS} <= parts:
            return {}
        book = ElementTree.fromstring(archive.read(_BOOK))
        links = {link.get("Id"): link.get("Target", "") for link in ElementTree.fromstring(archive.read(_LINKS))}
        # Programs that write formulas without calculating them store 0 and ask for a recalculation.
        never_calculated = book.find("{*}calcPr[@fullCalcOnLoad='1']") is not None
        formulas = {}
        for sheet in book.iterfind("{*}sheets/{*}sheet"):
            link = next((value for key, value in sheet.attrib.items() if key.endswith("}id")), None)
            part = str(PurePosixPath("xl") / links.get(link, "")).lstrip("/")
            if part in parts:
                content = archive.read(part)
                _check_extent(content, path.name)
                formulas[sheet.get("name", "")] = _uncalculated(content, never_calculated)
        return formulas


def _check_extent(content: bytes, file: str) -> None:
    """One stray value in the far corner would make the library ask for more memory than there is."""
    stated = _DIMENSION.search(content[:4096])
    if stated and 1 < _column_number(stated[1]) * int(stated[2]) <= MAX_SHEET_CELLS:
        return
    columns, last_row = set(), 0
    for cell in _FILLED_CELL.finditer(content):
        columns.add(cell[1])
        last_row = max(last_row, int(cell[2]))
    extent = last_row * max(map(_column_number, columns), default=0)
    check_limit(extent, MAX_SHEET_CELLS, "cells in a sheet, up to its last value", file)


def _uncalculated(content: bytes, never_calculated: bool) -> Formulas:
    if b"</f>" not in content:
        return []
    return [
        (int(row) - 1, _column_number(column) - 1)
        for column, row, attributes, result in _FORMULA.findall(content)
        if (not result and b't="str"' not in attributes) or (never_calculated and result == b"0")
    ]
