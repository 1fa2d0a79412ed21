"""The reader's entry points."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rocanalysis.config.data import DataKeys, Validation
from rocanalysis.config.study import Study
from rocanalysis.errors import InputError
from rocanalysis.ingest import dates
from rocanalysis.ingest.assemble import Part, assemble
from rocanalysis.ingest.categories import categorise
from rocanalysis.ingest.cells import Cells
from rocanalysis.ingest.conditions import refuse_naming_subjects
from rocanalysis.ingest.dataset import Column, Dataset
from rocanalysis.ingest.findings import QUOTABLE_VALUES, Findings, contents, quoted
from rocanalysis.ingest.formats import open_table
from rocanalysis.ingest.formats.typed import DATAFRAME, read_frame
from rocanalysis.ingest.labels import label_key, label_text
from rocanalysis.ingest.layouts import arrange, header_names
from rocanalysis.ingest.numeric import scan
from rocanalysis.ingest.order import in_canonical_order
from rocanalysis.ingest.table import Source, Table
from rocanalysis.ingest.variables import with_levels_of
from rocanalysis.words import counted

if TYPE_CHECKING:
    import pandas as pd


def read_dataset(study: Study, base_dir: Path, frame: "pd.DataFrame | None" = None) -> Dataset:
    """Read the study's data file, or `frame` in its place. Raises one InputError with all the problems."""
    source = _arrange(_open(study, base_dir) if frame is None else read_frame(frame), study)
    validation = study.validation
    if validation is None:
        return in_canonical_order(assemble(source, study).data)
    if validation.column:
        main, apart, findings = _split(source, study, validation)
    else:
        main = assemble(source, study)
        file = {"data": validation.data or study.data, "sheet": validation.sheet}
        second = _arrange(_open(study.model_copy(update=file), base_dir), study)
        apart, findings = assemble(second, study), second.findings
    negatives = [part.data.account.negative_label for part in (main, apart)]
    if study.positive and not study.negative and len(set(map(label_key, negatives))) > 1:
        findings.problems.append(
            f"The outcome's other value is {quoted(negatives[1:])} here, but {quoted(negatives[:1])} for the other "
            "subjects. If both mean negative, list them under `negative`."
        )
    return _join(main, apart, findings)


def _open(study: Study, base_dir: Path) -> Table:
    if not study.data:
        raise InputError("Set `data` to the file that holds the results.")
    return open_table(base_dir / study.data, study, header_names(study), base_dir)


def _arrange(table: Table, study: Study) -> Source:
    heading = f"{DATAFRAME} (rows count from 0)" if table.file == DATAFRAME else table.file
    findings = Findings(heading, list(table.problems), guessed_encoding=table.guessed_encoding)
    if not len(table.rows):
        findings.problems = findings.problems or ["There are no rows of data under the header."]
        findings.stop_if_refused()
    return arrange(table, study, findings)


def _split(source: Source, study: Study, validation: Validation) -> tuple[Part, Part, Findings]:
    cells = source.columns[validation.column or ""]
    found = categorise(cells)
    if not cells.identifies:
        refuse_naming_subjects(cells, found, source)
    marked = found.matching(validation.value)[found.index]
    if not marked.any():
        named = quoted(map(label_text, validation.value))
        source.findings.refuse_column(
            cells, f"never holds {named}, which `validation` names. It holds {contents(cells, ~marked)}."
        )
    main = assemble(source, study, marked)
    findings = Findings(f"{source.findings.heading}, validation rows")
    return main, assemble(replace(source.take(marked), findings=findings), study), findings


def _join(main: Part, apart: Part, findings: Findings) -> Dataset:
    for name, identifiers in apart.identifiers.items():
        findings.refuse(
            identifiers.cells,
            identifiers.among(main.identifiers[name]),
            "these subjects are also among those that the study is derived on. Validation needs new "
            "subjects: move them, or give different subjects different identifiers.",
        )

    def aligned(models: dict[str, Column], columns: dict[str, Column]) -> dict[str, Column]:
        for name, column in columns.items():
            if bool(column.levels) != bool(models[name].levels) and not np.isnan(column.values).all():
                findings.problems.append(f"'{name}' holds numbers in one part and categories in the other.")
        findings.stop_if_refused()
        return {
            name: with_levels_of(models[name], column) if models[name].levels else column
            for name, column in columns.items()
        }

    second = replace(
        apart.data,
        markers=aligned(main.data.markers, apart.data.markers),
        covariates=aligned(main.data.covariates, apart.data.covariates),
    )
    account = main.data.account.model_copy(update={"validation": second.account})
    return in_canonical_order(replace(main.data, account=account, validation=in_canonical_order(second)))


class Candidate(NamedTuple):
    name: str
    description: str


def candidate_columns(path: Path, keys: DataKeys) -> list[Candidate]:
    """The columns that could be markers: numbers, or a few categories that `levels` could rank."""
    roles = [keys.outcome, keys.count, keys.id, keys.cluster, keys.long.marker if keys.long else None]
    if by_class := keys.count_columns:
        roles += [*by_class.positive, *by_class.negative]
    wanted = [name for name in roles if name]
    table = open_table(path, keys, wanted, Path())
    source = Source(table, keys, Findings(table.file), {})
    named = {name: table.column(name, source.findings) for name in wanted}
    source.findings.stop_if_refused()
    if keys.long:
        found = categorise(named[keys.long.marker])
        rows = np.bincount(found.index).tolist()
        return [Candidate(name, counted(n, "row")) for name, n in zip(found.names, rows, strict=True) if name]
    taken = {place for name in wanted for place in table.index.find(name)}
    columns = (table.cells(place) for place, name in enumerate(table.names) if name and place not in taken)
    return [Candidate(cells.name, about) for cells in columns if (about := _describe(cells, source))]


def _describe(cells: Cells, source: Source) -> str:
    numbers = scan(cells, source)
    values, words = int((~np.isnan(numbers.written.values)).sum()), int(numbers.words.sum())
    missing = len(cells) - values - words
    if values > words:
        kind = (
            "numeric" + (f" but for {counted(words, 'cell')}" if words else "") + (", labelled" if cells.labels else "")
        )
    else:
        found = categorise(cells)
        categories = int((~found.missing(source.keys.missing)).sum())
        if not 2 <= categories <= min(QUOTABLE_VALUES, words - 1) or dates.holds_dates(cells):
            return ""
        kind = f"{categories} categories"
    return kind + (f", {missing:,} missing" if missing else "")
