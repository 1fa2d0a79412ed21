"""Paired comparisons between markers."""

from rocanalysis.analysis.findings import Findings
from rocanalysis.analysis.marker import MarkerRun
from rocanalysis.config import Study


def compare_markers(markers: list[MarkerRun], study: Study, findings: Findings) -> None:
    pass
