"""What the workbook library does not tell: a sheet's size before loading it, its formulas, ODS merges."""

import re
import zipfile
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO
from xml.etree import ElementTree

from rocanalysis.ingest.limits import MAX_BYTES, MAX_SHEET_CELLS, check_limit, check_sheet

Place = tuple[int, int]
"""Row and column, from 0."""


@dataclass(frozen=True)
class SheetFacts:
    uncalculated: list[Place] = field(default_factory=list)
    merged: list[tuple[Place, Place]] = field(default_factory=list)
    summing_rows: frozenset[int] = frozenset()


_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ODS_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
_BOOK, _LINKS = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>')
_FORMULA = re.compile(rb'<c r="([A-Z]{1,3})(\d+)"([^>]*)><f[^>]*(?:/>|>[^<]*</f>)(?:<v>([^<]*)</v>)?')
_SUMMING = re.compile(rb'<c r="([A-Z]{1,3})(\d+)"[^>]*><f[^>]*>[^<]*?(?<![A-Z])\$?\1\$?\d+:\$?\1\$?\d')
_ODS_RANGE = re.compile(rb"\[\.\$?([A-Z]{1,3})\$?\d+:\.\$?\1\$?\d")
_DIMENSION = re.compile(rb'<dimension ref="(?:\w+:)?([A-Z]{1,3})(\d+)"')


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters)))


def inspect_archive(path: Path) -> dict[str, SheetFacts]:
    """Check a zipped workbook against the limits, and gather the facts of each sheet by its name."""
    with zipfile.ZipFile(path) as archive:
        check_limit(sum(part.file_size for part in archive.filelist), MAX_BYTES, "bytes when unzipped", path.name)
        parts = set(archive.namelist())
        if "content.xml" in parts:
            with archive.open("content.xml") as content:
                return _inspect_ods(content, path.name)
        return _inspect_xlsx(archive, path.name) if {_BOOK, _LINKS} <= parts else {}


def _inspect_ods(content: IO[bytes], file: str) -> dict[str, SheetFacts]:
    facts = {}
    merged: list[tuple[Place, Place]] = []
    summing: set[int] = set()
    top = width = 0
    for _, element in ElementTree.iterparse(content):
        if element.tag == f"{_ODS}table-row":
            column, bottom = 0, top + int(element.get(f"{_ODS}number-rows-repeated", 1))
            for cell in element:
                if (height := int(cell.get(f"{_ODS}number-rows-spanned", 1))) > 1:
                    merged.append(((top, column), (top + height - 1, column)))
                if column + 1 in map(_column_number, _ODS_RANGE.findall(cell.get(f"{_ODS}formula", "").encode())):
                    summing.add(top + 1)
                column += int(cell.get(f"{_ODS}number-columns-repeated", 1))
                if cell.get(_ODS_VALUE_TYPE):
                    width = max(width, column)
                    check_sheet(bottom, width, file)
            top = bottom
            element.clear()
        elif element.tag == f"{_ODS}table":
            facts[element.get(f"{_ODS}name", "")] = SheetFacts(merged=merged, summing_rows=frozenset(summing))
            merged, summing, top, width = [], set(), 0, 0
    return facts


def _inspect_xlsx(archive: zipfile.ZipFile, file: str) -> dict[str, SheetFacts]:
    book = ElementTree.fromstring(archive.read(_BOOK))
    links = {link.get("Id"): link.get("Target", "") for link in ElementTree.fromstring(archive.read(_LINKS))}
    # Programs that write formulas without calculating them store 0 and ask for a recalculation.
    never_calculated = book.find("{*}calcPr[@fullCalcOnLoad='1']") is not None
    facts = {}
    for sheet in book.iterfind("{*}sheets/{*}sheet"):
        link = next((value for key, value in sheet.attrib.items() if key.endswith("}id")), None)
        part = str(PurePosixPath("xl") / links.get(link, "")).lstrip("/")
        if part in archive.namelist():
            content = archive.read(part)
            _check_extent(content, file)
            facts[sheet.get("name", "")] = _formulas(content, never_calculated)
    return facts


def _check_extent(content: bytes, file: str) -> None:
    """One stray value in the far corner would make the library ask for more memory than there is."""
    stated = _DIMENSION.search(content[:4096])
    if stated and 1 < _column_number(stated[1]) * int(stated[2]) <= MAX_SHEET_CELLS:
        return
    columns, last_row = set(), 0
    for cell in _FILLED_CELL.finditer(content):
        columns.add(cell[1])
        last_row = max(last_row, int(cell[2]))
    check_sheet(last_row, max(map(_column_number, columns), default=0), file)


def _formulas(content: bytes, never_calculated: bool) -> SheetFacts:
    if b"</f>" not in content:
        return SheetFacts()
    uncalculated = [
        (int(row) - 1, _column_number(column) - 1)
        for column, row, attributes, result in _FORMULA.findall(content)
        if (not result and b't="str"' not in attributes) or (never_calculated and result == b"0")
    ]
    return SheetFacts(uncalculated, summing_rows=frozenset(int(row) for _, row in _SUMMING.findall(content)))
