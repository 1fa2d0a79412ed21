"""CSV and other delimited text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from rocanalysis.config.data import DataKeys
from rocanalysis.errors import InputError
from rocanalysis.ingest import arrow, grid
from rocanalysis.ingest.arrow import Indices
from rocanalysis.ingest.cells import Cells, from_text
from rocanalysis.ingest.findings import Findings, rows_text
from rocanalysis.ingest.formats.split_numbers import split_numbers
from rocanalysis.ingest.formats.text import read_text
from rocanalysis.ingest.limits import check_shape
from rocanalysis.ingest.table import NameIndex, Table
from rocanalysis.words import PADDING

_SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "vertical bars", " ": "spaces"}
_USUAL_DECIMAL = {",": ".", ";": ","}
_SEPARATOR_LINE = re.compile(rb'"?sep=([\t -~])"?[,;\t ]*\r?\n', re.IGNORECASE)
_HEAD_BYTES = 1 << 22
_BLOCK_BYTES = 1 << 24
_QUOTE_FIX = "opens a quotation mark that it does not close, which swallows the rows below. Remove the mark."


@dataclass(frozen=True)
class _Head:
    """The first rows of the file, as one separator splits them."""

    separator: str
    rows: list[list[str]]
    header: int
    header_lines: int
    """Lines up to the end of the header: more than its rows, if a cell has a line break."""
    names_found: int

    @property
    def body(self) -> list[list[str]]:
        return [row for row in self.rows[self.header + 1 :] if any(map(str.strip, row))]

    def fitness(self) -> tuple[int, int]:
        width = len(self.rows[self.header])
        return self.names_found, sum(len(row) == width > 1 for row in self.body)

    def numeric_columns(self) -> set[int]:
        return {place for row in self.body for place, cell in enumerate(row) if grid.looks_numeric(cell)}


def read_delimited(path: Path, keys: DataKeys, wanted: Sequence[str]) -> Table:
    head, names, body, encoding = _open(path, keys, wanted)
    columns, rows, problems = _read_body(body, head, names, wanted, path.name)
    del body
    problems += _swallowed_rows(columns, rows, head)
    unread = dict(enumerate(columns))
    del columns

    @cache
    def load(place: int) -> Cells:
        text = unread.pop(place).combine_chunks()
        # Laboratory systems write ="0.5" to keep a spreadsheet from reformatting a cell.
        if b'="' in arrow.content(text):
            text = pc.replace_substring_regex(text, r'^="([^"]*)"$', r"\1")
        return from_text(text)

    for place in range(len(head.rows[head.header]), len(names)):
        if not names[-1] and (filled := ~load(place).is_empty()).any():
            problems.append(_ragged(rows[filled], "more", head.separator))
            if filled.all():
                # The names may all stand over the wrong columns, so nothing else can be judged.
                Findings(path.name, problems).stop_if_refused()
    separated_by = _SEPARATORS.get(head.separator, f"'{head.separator}'")
    reading = [f"Read as text in {encoding}, with {separated_by} between the columns."]
    guessed = "" if keys.encoding or encoding.startswith("UTF") else encoding
    if guessed:
        reading.append("The file does not state its encoding: if accented letters look wrong, set `encoding`.")
    table = Table(path.name, names, load, rows, reading, _USUAL_DECIMAL.get(head.separator), problems, guessed)
    table = grid.tidy(table, head.rows[: head.header], wanted)
    if head.separator == "," and keys.decimal != ".":
        used = {place for name in wanted for place in table.index.find(name)}
        table.problems.extend(split_numbers(table, used, len(head.rows[head.header])))
    return table


def _open(path: Path, keys: DataKeys, wanted: Sequence[str]) -> tuple[_Head, list[str], pa.Buffer, str]:
    """The first rows, the column names, the text under them, and its encoding."""
    content, encoding = read_text(path, keys.encoding)
    declared = _SEPARATOR_LINE.match(content)
    # The line keeps its place, so that rows keep their numbers.
    content = b"\n" + content[declared.end() :] if declared else content
    lines = [line.decode(errors="ignore") for line in content[:_HEAD_BYTES].splitlines()[: 2 * grid.HEAD_ROWS]]
    if not any(line.strip(PADDING) for line in lines):
        raise InputError(f"{path.name} is empty: it has no rows. Export it again.")
    separators = [declared[1].decode()] if declared else [s for s in _SEPARATORS if s in "".join(lines)]
    head = max((_split(lines, separator, wanted) for separator in separators or ","), key=_Head.fitness)
    names = _names(head, lines)
    check_shape((content.count(b"\n") or content.count(b"\r")) - head.header_lines, len(names), path.name)
    return head, names, _body(content, head, lines), encoding


def _split(lines: list[str], separator: str, wanted: Sequence[str]) -> _Head:
    if separator == " ":
        lines = [line.replace("\t", " ").strip() for line in lines]
    reader = csv.reader((line + "\n" for line in lines), delimiter=separator, skipinitialspace=True)
    rows: list[list[str]] = []
    ends: list[int] = []
    try:
        for row in islice(reader, grid.HEAD_ROWS):
            rows.append(row)
            ends.append(reader.line_num)
    except csv.Error:
        # A cell too long for this reader: the header can only be in the rows before it.
        rows, ends = rows or [[]], ends or [0]
    header, found = grid.find_header(rows, wanted)
    return _Head(separator, rows, header, ends[header], found)


def _names(head: _Head, lines: list[str]) -> list[str]:
    """The header, widened for R's row names or for a separator that ends every row but the header."""
    names = head.rows[head.header] or [""]
    widths = Counter(len(row) for row in head.body if len(row) > 1)
    if not widths or min(widths) <= len(names):
        return names
    below = [line for line in lines[head.header_lines : head.header_lines + 20] if line]
    # Between commas, the extra cell could also be half of a number.
    row_name = r'"\d+"' if head.separator == "," else '"'
    are_named = lines[head.header_lines - 1].startswith('"') and all(re.match(row_name, line) for line in below)
    if are_named and set(widths) == {len(names) + 1} and any(row[-1] for row in head.body):
        return ["", *names]
    return names + [""] * (min(widths) - len(names))


def _body(content: bytes, head: _Head, lines: list[str]) -> pa.Buffer:
    """What follows the header, without the padding that Arrow would take for cells or for text."""
    if head.separator == " ":
        content = re.sub(rb"(?m)^ | (?=\r|$)", b"", re.sub(rb"[ \t]+", b" ", content))
    elif any(f'{head.separator} "' in line for line in lines):
        content = re.sub(rb'(?<=%b) +"' % re.escape(head.separator.encode()), b'"', content)
    ends = [end.end() for end in islice(re.finditer(rb"\r\n|\r|\n|\Z", content), head.header_lines)]
    return pa.py_buffer(content)[ends[-1] if ends else 0 :]


def _parse(body: pa.Buffer, separator: str, width: int) -> tuple[pa.Table, dict[int, str]]:
    """The rows that have `width` cells, and the text of each other row by its number from 1."""
    ragged: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        ragged[row.number] = row.text
        return "skip"

    names = [str(place) for place in range(width)]
    table = pyarrow.csv.read_csv(
        body if body.size else io.BytesIO(b"\n"),
        # Only a single thread knows the number of a row.
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=_BLOCK_BYTES),
        pyarrow.csv.ParseOptions(
            delimiter=separator, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=set_aside
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )
    return table, ragged


def _read_body(
    body: pa.Buffer, head: _Head, names: list[str], wanted: Sequence[str], file: str
) -> tuple[list[pa.ChunkedArray], Indices, list[str]]:
    """The columns, the number of each row, and the problems with rows of the wrong length."""
    separator, width, offset = head.separator, len(names), head.header + 1
    try:
        table, ragged = _parse(body, separator, width)
    except pa.ArrowInvalid:
        raise InputError(f"{file}: a cell {_QUOTE_FIX}") from None
    rows = np.arange(1, len(table) + len(ragged) + 1)
    if not ragged:
        return table.columns, rows + offset, []
    index = NameIndex(names)
    needed = 1 + max([*head.numeric_columns(), *(place for name in wanted for place in index.find(name))] or [0])
    # If no row reaches the last name, a separator may have split an earlier one. Spaces can hide any cell.
    if separator == " " or not any(arrow.matches(column.combine_chunks(), ".").any() for column in table.columns):
        needed = max(place + 1 for place, name in enumerate(names) if name.strip() or not place)
    padded: dict[int, str] = {}
    faults: dict[str, list[int]] = {}
    for number, text in ragged.items():
        repaired, fault = _repair(text, separator, width, min(needed, width))
        if fault:
            faults.setdefault(fault, []).append(number + offset)
        else:
            padded[number] = repaired
    rows = np.concatenate([np.delete(rows, np.array(list(ragged)) - 1), np.array(list(padded), np.int64)])
    if padded:
        extra, _ = _parse(pa.py_buffer("\n".join(padded.values()).encode()), separator, width)
        table = pa.concat_tables([table, extra]).take(arrow.from_numpy(np.argsort(rows)))
    problems = [_ragged(np.array(numbers), fault, separator) for fault, numbers in faults.items()]
    return table.columns, np.sort(rows) + offset, problems


def _repair(text: str, separator: str, width: int, needed: int) -> tuple[str, str]:
    """The row at its full width, or else its fault.

    A short row may lack only trailing remarks: had it lost a cell among its numbers, they would have moved.
    """
    if not text.strip(PADDING + separator):
        return separator * (width - 1), ""
    try:
        cells = next(csv.reader([text], delimiter=separator, strict=True))
    except csv.Error:
        return "", "quote"
    is_note = grid.is_note(text) and not any(map(grid.looks_numeric, cells))
    if is_note and len(cells) < needed:
        cells = [separator.join(cells)]
    elif not needed <= len(cells) < width:
        return "", "more" if len(cells) > width else "fewer"
    escaped = ['"' + cell.replace('"', '""') + '"' for cell in cells]
    return separator.join(escaped + [""] * (width - len(cells))), ""


def _ragged(rows: Indices, fault: str, separator: str) -> str:
    if fault == "quote":
        return f"A cell in {rows_text(rows)} {_QUOTE_FIX}"
    signs = _SEPARATORS.get(separator, f"'{separator}'")
    fixes = {
        "more": f"Name every column, even R's row names, and put any cell that contains {signs} in double quotes.",
        "fewer": f"Give every row a cell for each column, even an empty one, and put any name that contains {signs} "
        "in double quotes. The file may also be cut short.",
    }
    return f"There are {fault} cells in {rows_text(rows)} than in the header. {fixes[fault]}"


def _swallowed_rows(columns: list[pa.ChunkedArray], rows: Indices, head: _Head) -> list[str]:
    """Tell a remark of several lines from rows caught between two stray quotation marks."""
    width, separator = len(columns), head.separator
    opened = []
    numeric = cache(head.numeric_columns)
    for place, column in enumerate(columns):
        if not any(b"\n" in held or b"\r" in held for held in map(arrow.content, column.chunks)):
            continue
        text = column.combine_chunks()
        broken = arrow.matches(text, r"[\r\n]")
        for row, cell in zip(rows[broken], arrow.subset(text, broken).to_pylist(), strict=True):
            # The lines as they would be split, were the marks not there.
            lines = (separator * place + cell + separator * (width - 1 - place)).splitlines()
            split = [cells for line in lines if len(cells := line.split(separator)) >= width]
            numbers = (cells[at] for cells in split for at in numeric() if at < len(cells))
            if len(split) > 1 and (not numeric() or any(map(grid.looks_numeric, numbers))):
                opened.append(row)
    return [_ragged(np.array(opened), "quote", separator)] if opened else []
