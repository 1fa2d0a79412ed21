"""The page, the styles and the table rules of the Word report."""

from collections.abc import Sequence
from datetime import datetime

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Mm, Pt, RGBColor
from docx.table import Table, _Row

NOTE, CELL, HEADER_CELL, NUMBERED = "Note", "Table Text", "Table Heading", "Numbered"
TALLEST_FIGURE = Mm(230)
_TEXT_WIDTH_MM, _PADDING_MM, _LETTER_MM, _DIGIT_MM = 174, 4, 1.9, 1.5
_W = nsdecls("w")

# Size, bold, and the space before and after, in points.
_STYLES = {
    "Normal": (10, False, 0, 6),
    "Title": (18, True, 0, 8),
    "Heading 1": (14, True, 16, 6),
    "Heading 2": (11.5, True, 12, 4),
    "Heading 3": (10, True, 10, 3),
    "Caption": (9, False, 3, 8),
    NOTE: (8, False, 3, 6),
    CELL: (8.5, False, 1.5, 1.5),
    HEADER_CELL: (8.5, True, 2, 2),
    NUMBERED: (9, False, 0, 2),
}


def new_file(title: str, author: str) -> Document:
    file = docx.Document()
    properties = file.core_properties
    properties.title, properties.author, properties.comments = title[:255], author[:255], ""
    properties.created = properties.modified = datetime(2000, 1, 1)
    page = file.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(18)
    page.footer_distance = Mm(9)
    for name, (size, bold, before, after) in _STYLES.items():
        known = name in file.styles
        style = file.styles[name] if known else file.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        # The template's own run properties name theme fonts, which would win over ours.
        style.element._remove_rPr()
        style.font.name, style.font.size, style.font.bold = "Arial", Pt(size), bold
        style.font.color.rgb = RGBColor(0, 0, 0)
        layout = style.paragraph_format
        layout.space_before, layout.space_after = Pt(before), Pt(after)
        layout.line_spacing = 1.1 if name == "Normal" else 1
    numbered = file.styles[NUMBERED].paragraph_format
    numbered.left_indent, numbered.first_line_indent = Mm(7), Mm(-7)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    footer._p.append(parse_xml(f'<w:fldSimple {_W} w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'))
    return file


def column_shares(header: Sequence[str], rows: Sequence[Sequence[str]]) -> list[float]:
    """Each column gets room for its longest word or interval. The rest goes by the length of its text."""
    least, wanted = [], []
    for heading, *cells in zip(header, *rows, strict=True):
        word = max(len(word) for text in (heading, *cells) for word in text.split(" "))
        interval = max((len(text) for text in cells if " to " in text and len(text) < 26), default=0)
        least.append(_PADDING_MM + max(_LETTER_MM * min(word, 18), _DIGIT_MM * interval))
        wanted.append(max(min(max([len(heading) / 2, *map(len, cells)]), 45) - max(word, interval), 0) + 1)
    spare = max(_TEXT_WIDTH_MM - sum(least), 0)
    return [width + spare * more / sum(wanted) for width, more in zip(least, wanted, strict=True)]


def add_table(file: Document, shares: Sequence[float]) -> Table:
    """An empty table with a rule above and below, as journals set them."""
    table: Table = file.add_table(0, len(shares))
    table.autofit = False
    for column, share in zip(table.columns, shares, strict=True):
        column.width = Mm(_TEXT_WIDTH_MM * share / sum(shares))
    rules = parse_xml(f"<w:tblBorders {_W}>{_rule('top', 8)}{_rule('bottom', 8)}</w:tblBorders>")
    table._tbl.tblPr.insert_element_before(rules, "w:tblLayout", "w:tblLook")
    return table


def add_row(table: Table, *, header: bool) -> _Row:
    """A row that is never split between pages. A header has a rule below, and repeats on each page."""
    row: _Row = table.add_row()  # type: ignore[no-untyped-call]
    for flag in ("cantSplit", "tblHeader") if header else ("cantSplit",):
        row._tr.get_or_add_trPr().append(parse_xml(f"<w:{flag} {_W}/>"))
    for cell in row.cells if header else ():
        cell._tc.get_or_add_tcPr().append(parse_xml(f"<w:tcBorders {_W}>{_rule('bottom', 4)}</w:tcBorders>"))
        cell._tc.get_or_add_tcPr().append(parse_xml(f'<w:vAlign {_W} w:val="bottom"/>'))
    return row


def _rule(side: str, eighths_of_a_point: int) -> str:
    return f'<w:{side} w:val="single" w:sz="{eighths_of_a_point}" w:space="0" w:color="000000"/>'
