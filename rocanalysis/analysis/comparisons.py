"""Paired comparisons between markers."""

from itertools import combinations

from rocanalysis.analysis.findings import Findings
from rocanalysis.analysis.marker import MarkerRun
from rocanalysis.config import Study
from rocanalysis.stats.compare.areas import Areas


def compare_markers(markers: list[MarkerRun], study: Study, findings: Findings) -> None:
    for first, second in combinations(markers, 2):
        samples = [first.sample.only(second.sample.present), second.sample.only(first.sample.present)]
        if min(samples[0].sizes):
            areas, about = Areas(samples), findings.about(samples[0].sizes, marker=first.name, versus=second.name)
            about.add("auc_difference", "score", areas.score().against(0, study.confidence))
            about.add("auc_difference", "delong", areas.delong().against(0, study.confidence))
