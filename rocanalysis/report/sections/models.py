"""Covariate adjustment, fitted scores, validation and probabilities."""

from rocanalysis.report.view import Contribution, StudyView


def contribute(view: StudyView) -> Contribution:
    return Contribution()
