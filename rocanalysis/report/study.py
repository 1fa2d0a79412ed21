"""A study's report, put together from its topics."""

from rocanalysis.report.document import Document, Paragraph, References, Section
from rocanalysis.report.sections import comparisons, models, screen, subgroups
from rocanalysis.report.view import StudyView
from rocanalysis.results import Results


def study_document(results: Results) -> Document:
    view, study = StudyView(results), results.study
    topics = [topic.contribute(view) for topic in (screen, comparisons, subgroups, models)]
    sections = [
        Section("summary", "Summary", [Paragraph(text) for topic in topics for text in topic.summary]),
        *(section for topic in topics for section in topic.sections),
        Section("methods", "Methods", [*(Paragraph(topic.methods) for topic in topics), References()]),
    ]
    return Document(
        study.title or "ROC analysis",
        sections,
        logo=study.logo,
        templates=study.templates,
        figure_formats=study.figure_formats,
    )
