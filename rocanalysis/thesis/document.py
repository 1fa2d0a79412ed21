"""The reproduction's report, with sections, tables and figures numbered as in the thesis."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from rocanalysis.report.document import Block, Document, Paragraph, References, Section, Table
from rocanalysis.report.references import cite
from rocanalysis.report.text import Code, Text
from rocanalysis.simulation.document import provenance_section
from rocanalysis.thesis import worked_example
from rocanalysis.thesis.misprints import misprints_section
from rocanalysis.thesis.reproduction import Reproduction
from rocanalysis.thesis.scoreboard import scoreboard_section
from rocanalysis.thesis.studies import appendix_section, simulations_section
from rocanalysis.thesis.tables import Caption
from rocanalysis.thesis.theory import theory_section


@dataclass(frozen=True, eq=False)
class ThesisDocument(Document):
    @cached_property
    def labels(self) -> dict[Block, str]:
        """The thesis's Table 5 has no counterpart, so counting the tables would go wrong from there on."""
        labels = dict(super().labels)
        for block in labels:
            if isinstance(block, Table) and isinstance(block.caption, Caption):
                labels[block] = f"Table {block.caption.number}"
        return labels


def thesis_document(reproduction: Reproduction, versions: Mapping[str, str]) -> Document:
    ckbb = reproduction.ckbb
    files: Text = [
        [Code("reproduction.csv"), " has every printed result beside ours, and ", Code("simulation.csv")],
        " every simulated one with its Monte Carlo error.",
    ]
    sections = [
        scoreboard_section(reproduction),
        misprints_section(reproduction),
        theory_section(reproduction.table(2)),
        worked_example.point_estimates_section(ckbb),
        worked_example.bands_section(ckbb),
        worked_example.areas_section(ckbb),
        worked_example.cutoff_section(ckbb, reproduction.table(4)),
        *_chapters_without_numbers(),
        simulations_section(reproduction),
        appendix_section(reproduction),
        provenance_section(files, versions),
        Section("references", "References", [References()]),
    ]
    subtitle = "A reproduction of David Kutálek’s master’s thesis (Brno University of Technology, 2010)"
    return ThesisDocument("Statistical analysis of ROC curves", sections, subtitle)


def _chapters_without_numbers() -> list[Section]:
    comparison: Text = [
        "This chapter has no numbers to reproduce. It describes tests of two areas, of the binormal parameters and of ",
        "two curves at one point, and tests of equivalence and non-inferiority. A study with several markers ",
        ["reports them, with the corrections of section 2: see the bundled study ", Code("breast_cancer"), "."],
    ]
    ordinal: Text = [
        "This chapter has no numbers either. It describes the empirical curve of ratings, and a binormal curve for ",
        [
            "the continuous values taken to lie behind them. A study fits that by maximum likelihood",
            cite("dorfman1969"),
        ],
        [": see the bundled study ", Code("ct_ratings"), "."],
    ]
    return [
        Section("comparison", "Comparing two curves", [Paragraph(comparison)]),
        Section("ordinal", "Ordinal data", [Paragraph(ordinal)]),
    ]
