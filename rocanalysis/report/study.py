"""A study's report, put together from its topics."""

from rocanalysis.report.document import Document, Paragraph, References, Section
from rocanalysis.report.marker_view import marker_views
from rocanalysis.report.sections import comparisons, models, screen, subgroups
from rocanalysis.report.sections.data import data_section
from rocanalysis.report.sections.marker import marker_section
from rocanalysis.report.sections.methods import methods_section
from rocanalysis.report.sections.provenance import provenance_section
from rocanalysis.report.sections.stard import stard_section
from rocanalysis.report.sections.summary import summary_section
from rocanalysis.report.text import paragraphs_of
from rocanalysis.report.view import StudyView
from rocanalysis.results import Results


def study_document(results: Results) -> Document:
    view, study = StudyView(results), results.study
    markers = marker_views(view)
    topics = [topic.contribute(view) for topic in (screen, comparisons, subgroups, models)]
    sections = [
        summary_section(view, markers, [text for topic in topics for text in topic.summary]),
        data_section(view, markers),
        *topics[0].sections,
        *map(marker_section, markers),
    ]
    sections += [section for topic in topics[1:] for section in topic.sections]
    if discussion := paragraphs_of(study.text.discussion):
        sections.append(Section("discussion", "Discussion", [Paragraph(text) for text in discussion]))
    sections.append(methods_section(view, markers, [text for topic in topics for text in topic.methods]))
    sections += [Section("references", "References", [References()]), provenance_section(view)]
    if study.stard is not None:
        sections.append(stard_section(view, study.stard))
    return Document(
        study.title or f"ROC analysis of {results.data.file}",
        sections,
        authors=study.authors,
        affiliations=study.affiliations,
        logo=study.logo,
        templates=study.templates,
        figure_formats=study.figure_formats,
    )
