"""The entry point of the reproduction's report."""

from pathlib import Path

from rocanalysis.jobs import Job, load
from rocanalysis.report.document import Document
from rocanalysis.simulation.records import Finding, Outcome, write_table
from rocanalysis.thesis.checks import COLUMNS
from rocanalysis.thesis.document import thesis_document
from rocanalysis.thesis.reproduction import Reproduction
from rocanalysis.thesis.scoreboard import headlines


def compose(job: Job, folder: Path) -> tuple[Document, list[str]]:
    """The reproduction's document and headlines, for `draw`."""
    parts: dict[str, list[Outcome]] = {}
    for name, output in zip(job.order["parts"], job.inputs, strict=True):
        parts.setdefault(name, []).append(load(output))
    outcomes = {name: Outcome.joined(own) for name, own in parts.items()}
    reproduction = Reproduction.of(outcomes)
    write_table(folder / "reproduction.csv", COLUMNS, reproduction.checks)
    findings = [finding for outcome in outcomes.values() for finding in outcome.findings]
    write_table(folder / "simulation.csv", list(Finding.model_fields), findings)
    return thesis_document(reproduction, job.order["versions"]), headlines(reproduction)
