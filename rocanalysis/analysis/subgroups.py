"""Results by subgroup."""

from rocanalysis.analysis.findings import Findings
from rocanalysis.analysis.marker import MarkerRun
from rocanalysis.config import Study
from rocanalysis.ingest.dataset import Dataset


def analyse_subgroups(markers: list[MarkerRun], dataset: Dataset, study: Study, findings: Findings) -> None:
    pass
