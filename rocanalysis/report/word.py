"""A document for Word: real headings, captions and journal-style tables, ready to edit and paste."""

from collections.abc import Iterable, Mapping
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Mm
from docx.text.paragraph import Paragraph as WordParagraph

from rocanalysis.report import word_styles as styles
from rocanalysis.report.document import (
    Block,
    Cautions,
    Columns,
    Details,
    Document,
    Facts,
    Figure,
    Items,
    Paragraph,
    References,
    Section,
    Stack,
    Subhead,
    Table,
)
from rocanalysis.report.logo import read_logo
from rocanalysis.report.text import Cite, Code, Muted, Noted, Strong, Text, plain, printable, sentence, spans

_ALIGNMENT = {"l": WD_ALIGN_PARAGRAPH.LEFT, "c": WD_ALIGN_PARAGRAPH.CENTER, "r": WD_ALIGN_PARAGRAPH.RIGHT}
_ROWS_KEPT_TOGETHER = 16


def write_docx(document: Document, figures_folder: Path, base_dir: Path, path: Path) -> None:
    """`figures_folder` holds what `draw_figures(..., for_word=True)` drew."""
    writer = _Writer(document, figures_folder)
    writer.title(read_logo(document.logo, base_dir) if document.logo else None)
    writer.blocks(document.sections, 1)
    writer.file.save(archive := BytesIO())
    # Packed again without the clock time that each member was stamped with.
    with ZipFile(archive) as stamped, ZipFile(path, "w") as repeatable:
        for name in stamped.namelist():
            repeatable.writestr(ZipInfo(name), stamped.read(name), ZIP_DEFLATED)


def _longest_span(text: Text) -> str:
    return max(map(plain, spans(text)), key=len, default="")


class _Writer:
    def __init__(self, document: Document, figures_folder: Path) -> None:
        self.document = document
        self.figures_folder = figures_folder
        self.file = styles.new_file(printable(document.title), printable(", ".join(document.authors)))
        # python-docx searches all styles whenever one is set by name, which would take most of the time.
        self.style_ids = {style.name: style.style_id for style in self.file.styles}

    def title(self, logo: bytes | None) -> None:
        if logo:
            picture = self.file.add_picture(BytesIO(logo), height=Mm(14))
            if picture.width > Mm(60):
                picture.width, picture.height = Mm(60), Mm(14 * Mm(60) / picture.width)
        self.paragraph(self.document.title, "Title")
        self.paragraph(", ".join(self.document.authors))
        for line in (*self.document.affiliations, self.document.subtitle):
            self.paragraph(line, styles.NOTE)

    def blocks(self, blocks: Iterable[Block], level: int) -> None:
        for block in blocks:
            match block:
                case Section():
                    self.paragraph(block.title, f"Heading {level}")
                    self.blocks(block.blocks, level + 1)
                case Details(printed=True):
                    self.paragraph(block.title, f"Heading {level}")
                    self.blocks(block.blocks, level + 1)
                case Columns() | Stack():
                    self.blocks(block.blocks, level)
                case Table():
                    self.table(block)
                case Figure():
                    self.figure(block)
                case _:
                    for text, style in self.paragraphs_of(block):
                        self.paragraph(text, style)

    def paragraphs_of(self, block: Block) -> list[tuple[Text, str]]:
        match block:
            case Paragraph():
                return [(block.text, styles.NOTE if block.style == "note" else "Normal")]
            case Items():
                return [(item, "List Bullet") for item in block.items]
            case Cautions() if block.items:
                return [(block.title, "Heading 3"), *((item, "List Bullet") for item in block.items)]
            case Facts():
                return [([Strong(f"{term}: "), value], "Normal") for term, value in block.pairs]
            case References():
                return [(f"{n}.\t{entry.text}", styles.NUMBERED) for entry, n in self.document.references.items()]
            case _:
                return []

    def paragraph(self, text: Text, style: str = "Normal") -> None:
        if text:
            self.fill(self.file.add_paragraph(), text, style)

    def fill(
        self, paragraph: WordParagraph, text: Text, style: str, footnotes: Mapping[str, str] | None = None
    ) -> WordParagraph:
        paragraph._p.style = self.style_ids[style]
        for span in spans(text):
            if isinstance(span, Cite):
                paragraph.add_run(f"\u00a0[{','.join(map(str, self.document.citation_numbers(span)))}]")
            elif words := printable(plain(span)):
                run = paragraph.add_run(words)
                if isinstance(span, Strong):
                    run.bold = True
                if isinstance(span, Code):
                    run.font.name = "Courier New"
            if isinstance(span, Noted) and span.note and footnotes:
                paragraph.add_run(footnotes[span.note]).font.superscript = True
            elif isinstance(span, Noted) and span.note:
                paragraph.add_run(f" ({printable(span.note)})")
        return paragraph

    def caption(self, block: Table | Figure) -> WordParagraph:
        label = Strong(f"{self.document.labels[block]}. ")
        return self.fill(self.file.add_paragraph(), [label, block.caption], "Caption")

    def figure(self, figure: Figure) -> None:
        paragraph = self.file.add_paragraph()
        paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
        paragraph.paragraph_format.keep_with_next = True
        paragraph.paragraph_format.space_before = Mm(4)
        image = self.figures_folder / f"{self.document.figures[figure]}.png"
        picture = paragraph.add_run().add_picture(str(image), width=Mm(figure.millimetres))
        if picture.height > styles.TALLEST_FIGURE:
            shrink = styles.TALLEST_FIGURE / picture.height
            picture.width, picture.height = Mm(figure.millimetres * shrink), styles.TALLEST_FIGURE
        for side in ("distL", "distR"):
            picture._inline.set(side, "0")  # Or LibreOffice pushes a full-width figure into the margin.
        picture._inline.docPr.set("descr", printable(figure.name))
        self.caption(figure)

    def table(self, table: Table) -> None:
        if table.caption:
            layout = self.caption(table).paragraph_format
            layout.keep_with_next, layout.space_before = True, Mm(5)
        widest = _longest_span if table.stacked else plain
        rows = [[widest(cell) for cell in row] for row in table.rows if not isinstance(row, Subhead)]
        shares = table.widths or styles.column_shares([plain(cell) for cell in table.header], rows)
        grid = styles.add_table(self.file, shares)
        for place, row in enumerate([table.header, *table.rows]):
            cells: Any = styles.add_row(grid, header=place == 0).cells
            if isinstance(row, Subhead):
                cells, row = [cells[0].merge(cells[-1])], [Strong(row.text)]
            for cell, text, align in zip(cells, row, table.alignment, strict=False):
                style = styles.CELL if place else styles.HEADER_CELL
                if table.stacked and place:
                    text = [["\n", span] if isinstance(span, Muted) else span for span in spans(text)]
                layout = self.fill(cell.paragraphs[0], text, style, table.footnotes).paragraph_format
                layout.alignment = _ALIGNMENT[align]
                layout.keep_with_next = place == 0 or len(row) == 1 or len(table.rows) <= _ROWS_KEPT_TOGETHER
        notes = self.fill(self.file.add_paragraph(), [[note, " "] for note in table.notes], styles.NOTE)
        for note, letter in table.footnotes.items():
            notes.add_run(letter).font.superscript = True
            notes.add_run(f"\u00a0{printable(sentence(note))} ")
