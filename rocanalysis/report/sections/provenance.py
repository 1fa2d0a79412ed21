"""What the report was made from."""

from rocanalysis.report.document import Facts, Paragraph, Section
from rocanalysis.report.text import Code, Text
from rocanalysis.report.view import StudyView


def provenance_section(view: StudyView) -> Section:
    provenance = view.results.provenance
    facts: list[tuple[str, Text]] = [
        ("Data", [f"{name}, SHA-256 ", Code(checksum)]) for name, checksum in provenance.data_sha256.items()
    ] or [("Data", view.results.data.file)]
    if provenance.versions:
        facts.append(("Software", ", ".join(f"{name} {version}" for name, version in provenance.versions.items())))
    files: Text = [
        ["Every estimate is in ", Code("estimates.csv"), " in full precision, and in ", Code("tables.xlsx")],
        [" with the coordinates of the curves. ", Code("manifest.json"), " holds the settings, from which "],
        [Code("rocanalysis verify"), " recomputes the study."],
    ]
    return Section("provenance", "Provenance", [Facts(facts), Paragraph(files, "note")])
