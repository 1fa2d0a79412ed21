"""Comparisons between markers."""

from rocanalysis.report.view import Contribution, StudyView


def contribute(view: StudyView) -> Contribution:
    return Contribution()
