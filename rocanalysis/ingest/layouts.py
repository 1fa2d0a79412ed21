"""Brings every layout to one: a row for each observation, with its outcome and its markers."""

from dataclasses import replace

import numpy as np

from rocanalysis.config.data import ClassColumns
from rocanalysis.config.study import Study
from rocanalysis.errors import InputError
from rocanalysis.ingest import arrow
from rocanalysis.ingest.cells import concatenate
from rocanalysis.ingest.findings import Findings, quoted
from rocanalysis.ingest.long_form import spread
from rocanalysis.ingest.subjects import caution_merged
from rocanalysis.ingest.summaries import refuse_summary_in, without_summary
from rocanalysis.ingest.table import CLASS, COUNT, Source, Table


def marker_columns(study: Study) -> list[str]:
    """The columns that the markers are read or derived from."""
    columns: list[str] = []
    earlier: set[str] = set()
    for name, marker in study.markers.items():
        operands = marker.operands()
        columns += [held for held in operands if held not in earlier] if operands else [marker.column or name]
        earlier.add(name)
    return list(dict.fromkeys(columns))


def _other_columns(study: Study) -> list[str]:
    """The columns that describe subjects, apart from those that only `where` uses."""
    named = [
        study.outcome,
        study.count,
        study.id,
        study.cluster,
        study.visit.by if study.visit else None,
        study.validation.column if study.validation else None,
        *(group.column for group in study.groups),
        *study.covariate_columns(),
    ]
    return list(dict.fromkeys(name for name in named if name))


def header_names(study: Study) -> list[str]:
    """The names that the file's header should have, the outcome's first."""
    if not (study.outcome or study.class_columns or study.count_columns):
        raise InputError("Set `outcome` to the column with each subject's true status.")
    markers = marker_columns(study)
    if study.class_columns and len(markers) > 1:
        raise InputError("`class_columns` holds one marker. Make a study for each, or use a row per subject.")
    if study.long:
        markers = [study.long.marker, study.long.value, *study.long.sample]
    by_class = study.class_columns or study.count_columns
    classes = [*by_class.positive, *by_class.negative] if by_class else []
    others = [*_other_columns(study), *study.where]
    if twice := set(classes).intersection([*others, *([] if study.class_columns else markers)]):
        raise InputError(f"{quoted(sorted(twice))} is the column of one class, so no other key can name it.")
    return list(dict.fromkeys([*others[:1], *classes, *([] if study.class_columns else markers), *others]))


def arrange(table: Table, study: Study, findings: Findings) -> Source:
    columns = {name: table.column(name, findings) for name in header_names(study)}
    identifying = [columns[name].name for name in (study.id, study.cluster) if name]
    columns |= {name: replace(cells, identifies=True) for name, cells in columns.items() if cells.name in identifying}
    # Without these keys, a repeated identifier is refused.
    if subject := study.cluster or ((study.visit or study.long) and study.id):
        caution_merged(columns[subject], findings)
    source = Source(table, study, findings, columns)
    if study.class_columns:
        return _stack(source, study.class_columns, marker_columns(study)[0])
    source = without_summary(source, study.outcome or marker_columns(study)[0])
    if study.count_columns:
        return _stack(source, study.count_columns, COUNT)
    return spread(source, study.long, marker_columns(study), _other_columns(study)) if study.long else source


def _stack(source: Source, classes: ClassColumns, stacked: str) -> Source:
    """One class's column under the other's. Empty cells only pad the shorter column."""
    names = [*classes.positive, *classes.negative]
    parts = [source.take(~source.columns[name].is_empty()).columns for name in names]
    columns = {name: concatenate([part[name] for part in parts]) for name in source.columns if name not in names}
    held = [part[name] for part, name in zip(parts, names, strict=True)]
    for cells in held if stacked != COUNT else ():
        refuse_summary_in(cells, source)
    columns[stacked] = replace(concatenate(held), name="' or '".join(names), absent=any(cells.absent for cells in held))
    is_positive = np.repeat([float(name in classes.positive) for name in names], list(map(len, held)))
    columns[CLASS] = replace(columns[stacked], text=arrow.blanks(len(is_positive)), numbers=is_positive)
    what = "counts" if stacked == COUNT else "results"
    source.table.reading.append(
        f"The {what} of positives came from {quoted(classes.positive)}, "
        f"and those of negatives from {quoted(classes.negative)}."
    )
    return replace(source, columns=columns)
