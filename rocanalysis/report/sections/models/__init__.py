"""Covariate adjustment, fitted scores, validation and probabilities."""

from rocanalysis.report.sections.models import covariates, probabilities, scores, validation
from rocanalysis.report.sections.models.methods import methods
from rocanalysis.report.view import Contribution, StudyView


def contribute(view: StudyView) -> Contribution:
    parts = [topic.contribute(view) for topic in (covariates, scores, probabilities, validation)]
    return Contribution(
        sections=[section for part in parts for section in part.sections],
        summary=[text for part in parts for text in part.summary],
        methods=methods(view),
    )
