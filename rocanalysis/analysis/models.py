"""Covariate adjustment, fitted scores, validation and calibration."""

from collections.abc import Callable

from rocanalysis.analysis.findings import Findings
from rocanalysis.analysis.marker import MarkerRun
from rocanalysis.config import Study
from rocanalysis.ingest.dataset import Dataset


def analyse_models(
    markers: list[MarkerRun],
    dataset: Dataset,
    study: Study,
    findings: Findings,
    progress: Callable[[str], None],
) -> None:
    pass
