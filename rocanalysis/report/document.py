"""A report as sections of blocks. HTML, PDF and Word are all rendered from it, so they share one wording."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_lowercase
from typing import Literal

from rocanalysis.report.plots import Plot
from rocanalysis.report.text import Cite, Noted, Reference, Text, Tone, slug, spans


@dataclass(frozen=True, eq=False)
class Paragraph:
    text: Text
    style: Literal["body", "lead", "note"] = "body"
    """A lead states a finding, in larger type; a note is small print."""


@dataclass(frozen=True, eq=False)
class Items:
    items: Sequence[Text]


@dataclass(frozen=True, eq=False)
class Facts:
    """Terms with their values."""

    pairs: Sequence[tuple[str, Text]]


@dataclass(frozen=True, eq=False)
class Cautions:
    """A box that must not be missed. Without items it is left out."""

    items: Sequence[Text]
    title: str = "Cautions"
    tone: Tone = "warning"


@dataclass(frozen=True)
class Subhead:
    """A row that names the rows below it."""

    text: str


@dataclass(frozen=True, eq=False)
class Table:
    """A table is numbered if it has a caption. The first cell of a row is the row's heading."""

    caption: Text
    header: Sequence[Text]
    rows: Sequence[Sequence[Text] | Subhead]
    notes: Sequence[Text] = ()
    align: str = ""
    """'l', 'c' or 'r' for each column. By default the first is to the left and the rest to the right."""
    stacked: bool = False
    """Whether `Muted` text, such as an interval, always takes its own line: for many columns of estimates."""
    widths: Sequence[int] = ()
    """Percentages of the table's width. By default, columns fit their contents."""

    @property
    def groups(self) -> list[list[Sequence[Text] | Subhead]]:
        """The rows, split before each subhead: where a page may best end."""
        groups: list[list[Sequence[Text] | Subhead]] = []
        for row in self.rows:
            if not groups or isinstance(row, Subhead):
                groups.append([])
            groups[-1].append(row)
        return groups

    @property
    def alignment(self) -> str:
        return (self.align or "l").ljust(len(self.header), "r")

    @property
    def cells(self) -> list[Text]:
        return [*self.header, *(cell for row in self.rows if not isinstance(row, Subhead) for cell in row)]

    @cached_property
    def footnotes(self) -> dict[str, str]:
        """The letter of each distinct note in the cells."""
        notes = dict.fromkeys(span.note for span in spans(self.cells) if isinstance(span, Noted) and span.note)
        return {note: ascii_lowercase[place % 26] * (place // 26 + 1) for place, note in enumerate(notes)}


@dataclass(frozen=True, eq=False)
class Figure:
    name: str
    """Any text: the file is named after the figure's number and a safe form of this."""
    plot: Plot
    caption: Text
    width: Literal["column", "page"] = "column"
    """A journal's single column, or its full width."""

    @property
    def millimetres(self) -> int:
        return 85 if self.width == "column" else 174


@dataclass(frozen=True, eq=False)
class Columns:
    """Blocks side by side, two to a row, such as figures of column width. On a phone they stack."""

    blocks: Sequence["Block"]


@dataclass(frozen=True, eq=False)
class Stack:
    """Several blocks that share one of two `Columns`."""

    blocks: Sequence["Block"]


@dataclass(frozen=True, eq=False)
class Details:
    """Folded away on screen, and in small type on paper."""

    title: str
    blocks: Sequence["Block"]
    printed: bool = True
    """If false it is in the HTML only, and its tables and figures are not numbered."""


@dataclass(frozen=True, eq=False)
class Explorer:
    """Every threshold of one marker, for the reader to move through. Only on screen, with JavaScript."""

    name: str
    rules: Sequence[str]
    true_positives: Sequence[int]
    false_positives: Sequence[int]
    positives: int
    negatives: int
    positive_label: str
    negative_label: str
    start: int
    """The place in `rules` that is shown first."""
    prevalence: float | None
    unfolded: bool = False
    note: str = ""


@dataclass(frozen=True, eq=False)
class References:
    """The list of everything that the document cites."""


@dataclass(frozen=True, eq=False)
class Section:
    name: str
    """Names the template that may override it: `<name>.html`."""
    title: str
    blocks: Sequence["Block"]
    new_page: bool = False


Block = (
    Paragraph | Items | Facts | Cautions | Table | Figure | Columns | Stack | Details | Explorer | References | Section
)


@dataclass(frozen=True, eq=False)
class Document:
    title: str
    sections: Sequence[Section]
    subtitle: str = ""
    authors: Sequence[str] = ()
    affiliations: Sequence[str] = ()
    logo: str | None = None
    templates: str | None = None
    """The logo and the folder of overriding templates, relative to the renderer's `base_dir`."""
    contents: bool = True
    """Whether a table of contents follows the first section."""
    figure_formats: Sequence[str] = ()
    """'pdf' or 'png', for figures in those formats as well as in SVG."""

    @cached_property
    def figures(self) -> dict[Figure, str]:
        """Each figure with the stem of its files. Those that are printed come first, as they are numbered."""
        blocks = dict.fromkeys([*walk(self.sections, printed_only=True), *walk(self.sections)])
        figures = [block for block in blocks if isinstance(block, Figure)]
        return {figure: f"{n:02d}-{slug(figure.name) or 'figure'}" for n, figure in enumerate(figures, 1)}

    @cached_property
    def labels(self) -> dict[Block, str]:
        """'Figure 1', 'Table 1' and so on; '2' or '2.1' for a section."""
        printed = list(walk(self.sections, printed_only=True))
        tables = [block for block in printed if isinstance(block, Table) and block.caption]
        figures = [block for block in printed if isinstance(block, Figure)]
        labels: dict[Block, str] = dict(_section_numbers(self.sections, ""))
        labels.update((table, f"Table {number}") for number, table in enumerate(tables, 1))
        labels.update((figure, f"Figure {number}") for number, figure in enumerate(figures, 1))
        return labels

    @cached_property
    def references(self) -> dict[Reference, int]:
        """Everything cited, numbered by first citation."""
        texts = [_texts(block) for block in walk(self.sections)]
        cited = (entry for span in spans(texts) if isinstance(span, Cite) for entry in span.references)
        return {entry: number for number, entry in enumerate(dict.fromkeys(cited), 1)}

    @cached_property
    def interactive(self) -> bool:
        return any(isinstance(block, Explorer) for block in walk(self.sections))

    def citation_numbers(self, citation: Cite) -> list[int]:
        return sorted({self.references[entry] for entry in citation.references})


def walk(blocks: Iterable[Block], *, printed_only: bool = False) -> Iterator[Block]:
    """The blocks and all that they hold, in reading order."""
    for block in blocks:
        if printed_only and isinstance(block, Details) and not block.printed:
            continue
        yield block
        if isinstance(block, Section | Columns | Stack | Details):
            yield from walk(block.blocks, printed_only=printed_only)


def _section_numbers(blocks: Iterable[Block], prefix: str) -> Iterator[tuple[Block, str]]:
    for number, section in enumerate((block for block in blocks if isinstance(block, Section)), 1):
        yield section, f"{prefix}{number}"
        yield from _section_numbers(section.blocks, f"{prefix}{number}.")


def _texts(block: Block) -> Text:
    match block:
        case Paragraph():
            return block.text
        case Items() | Cautions():
            return block.items
        case Facts():
            return [value for _, value in block.pairs]
        case Table():
            return [block.caption, block.cells, block.notes]
        case Figure():
            return block.caption
        case _:
            return ""
