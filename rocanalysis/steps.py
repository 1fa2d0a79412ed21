"""One entry point for each rule. Every step is a process of its own, so each imports only what it uses."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from rocanalysis.errors import InputError
from rocanalysis.files import write_json
from rocanalysis.jobs import NOTICE, SUMMARY, DataRefusedError, Job, load, save

if TYPE_CHECKING:
    from rocanalysis.config import Study
    from rocanalysis.report.document import Document
    from rocanalysis.results import Results


def preparations(formats: Sequence[str]) -> dict[str, list[Callable[[], object]]]:
    """What each of a study's steps spends its first moments on."""

    def imports(*modules: str) -> list[Callable[[], object]]:
        return [partial(import_module, module, __package__) for module in modules]

    def load_compiled_code() -> object:
        return import_module("rocanalysis.api.areas").auc([False, True], [0.0, 1.0])

    needs = {
        check_data: imports(".ingest.read", ".ingest.formats.delimited"),
        analyse: [*imports(".analysis.study"), load_compiled_code],
        draw: imports(".report.drawing", "matplotlib.backends.backend_svg", ".report.study"),
        tabulate: imports(".report.workbook"),
        assemble_html: imports(".report.html"),
        publish: imports(".archive.publish", ".archive.record"),
        print_pdf: imports("weasyprint") if "pdf" in formats else [],
    }
    return {f"{__name__}:{step.__name__}": calls for step, calls in needs.items()}


def refuse(job: Job) -> None:
    raise InputError(job.order["problems"])


def check_data(job: Job) -> None:
    """Identifiers go no further than this process."""
    job.progress("reading the data")
    from rocanalysis.archive.secret import unseal, with_identifiers
    from rocanalysis.config import Study
    from rocanalysis.ingest.read import read_dataset

    with job.output_folder() as folder:
        study = Study.model_validate(with_identifiers(job.order["study"], unseal))
        try:
            dataset = read_dataset(study, job.base_dir)
        except InputError as error:
            if all(job.order["files"].values()):
                raise DataRefusedError(str(error)) from None
            raise
        if dataset.subject_id is not None:
            from rocanalysis.archive.pseudonyms import roster_of

            roster_of(dataset).save(folder)
        validation = dataset.validation and replace(dataset.validation, subject_id=None)
        save(folder, replace(dataset, subject_id=None, validation=validation))


def analyse(job: Job) -> None:
    job.progress("analysing")
    from rocanalysis.analysis import study

    with job.output_folder() as folder:
        save(folder, study.analyse(load(job.inputs[0]), _study(job), job.progress))


def tabulate(job: Job) -> None:
    from rocanalysis.report.estimates import write_estimates
    from rocanalysis.report.workbook import write_workbook

    results = _results(job)
    with job.output_folder() as folder:
        (folder / "results.json").write_bytes(results.model_dump_json().encode())
        write_estimates(results, folder / "estimates.csv")
        write_workbook(results, folder / "tables.xlsx")


def compose_study(job: Job, folder: Path) -> tuple["Document", list[str]]:
    """A study's document and headlines, for `draw`."""
    from rocanalysis.report.headlines import headlines
    from rocanalysis.report.study import study_document

    results = _results(job)
    document = replace(study_document(results), logo=job.order["logo"], templates=job.order["templates"])
    return document, [str(headline) for headline in headlines(results)]


def draw(job: Job) -> None:
    """The order's composer builds the document, and may put further files to publish in the folder."""
    job.progress("drawing the figures")
    from rocanalysis.report.drawing import draw_figures

    with job.output_folder() as folder:
        document, headlines = resolve_name(job.order["composer"])(job, folder)
        draw_figures(document, folder / "figures", for_word=job.order["for_word"])
        save(folder, document)
        write_json(folder / SUMMARY, {"title": document.title, "headlines": headlines})


def assemble_html(job: Job) -> None:
    from rocanalysis.report.html import render_html

    (drawn,) = job.inputs
    with job.output_folder() as folder:
        (folder / "report.html").write_bytes(render_html(load(drawn), drawn / "figures", job.base_dir).encode())


def print_pdf(job: Job) -> None:
    job.progress("printing the PDF")
    from rocanalysis.report import pdf

    with job.output_folder() as folder:
        try:
            pdf.print_pdf((job.inputs[0] / "report.html").read_bytes().decode(), folder / "report.pdf")
        except pdf.PangoMissingError as error:
            (folder / NOTICE).write_text(str(error), "utf-8")


def write_word(job: Job) -> None:
    job.progress("writing the Word file")
    from rocanalysis.report.word import write_docx

    (drawn,) = job.inputs
    with job.output_folder() as folder:
        write_docx(load(drawn), drawn / "figures", job.base_dir, folder / "report.docx")


def publish(job: Job) -> None:
    from rocanalysis.archive import publish

    publish.publish(job)


def _study(job: Job) -> "Study":
    from rocanalysis.config import Study

    return Study.model_validate(job.order["study"])


def _results(job: Job) -> "Results":
    """The analysis, with the titles and provenance that it was not told of."""
    from rocanalysis.results.study import Provenance

    results: Results = load(job.inputs[0])
    provenance = Provenance.model_validate(job.order["provenance"])
    return results.model_copy(update={"study": _study(job), "provenance": provenance})
