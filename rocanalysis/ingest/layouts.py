"""Brings every layout to one: a row for each observation, with its outcome and its markers."""

from dataclasses import replace

import numpy as np

from rocanalysis.config.data import ClassColumns, LongForm
from rocanalysis.config.study import Study
from rocanalysis.errors import InputError, suggestion
from rocanalysis.ingest import arrow
from rocanalysis.ingest.arrow import Indices
from rocanalysis.ingest.categories import categorise
from rocanalysis.ingest.cells import Cells, concatenate, from_values
from rocanalysis.ingest.findings import Findings, counted, quoted
from rocanalysis.ingest.labels import fold
from rocanalysis.ingest.numeric import scan
from rocanalysis.ingest.subjects import identify
from rocanalysis.ingest.table import NameIndex, Source, Table

# Columns made here have names that no config can give.
CLASS, COUNT = "\0class", "\0count"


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
    named = [
        study.outcome,
        study.count,
        study.id,
        study.cluster,
        study.visit.by if study.visit else None,
        study.validation.column if study.validation else None,
        *study.where,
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
    others = _other_columns(study)
    if twice := set(classes).intersection([*others, *([] if study.class_columns else markers)]):
        raise InputError(f"{quoted(sorted(twice))} is the column of one class, so no other key can name it.")
    return list(dict.fromkeys([*others[:1], *classes, *([] if study.class_columns else markers), *others]))


def arrange(table: Table, study: Study, findings: Findings) -> Source:
    columns = {name: table.column(name, findings) for name in header_names(study)}
    identifying = [columns[name].name for name in (study.id, study.cluster) if name]
    columns |= {name: replace(cells, identifies=True) for name, cells in columns.items() if cells.name in identifying}
    source = Source(table, study, findings, columns)
    if study.class_columns:
        return _stack(source, study.class_columns, marker_columns(study)[0])
    if study.count_columns:
        return _stack(source, study.count_columns, COUNT)
    return _spread(source, study.long, study) if study.long else source


def _stack(source: Source, classes: ClassColumns, stacked: str) -> Source:
    """One class's column under the other's. Empty cells only pad the shorter column."""
    names = [*classes.positive, *classes.negative]
    parts = [source.take(~source.columns[name].is_empty()).columns for name in names]
    columns = {name: concatenate([part[name] for part in parts]) for name in source.columns if name not in names}
    held = [part[name] for part, name in zip(parts, names, strict=True)]
    for cells in held if stacked != COUNT else ():
        _refuse_own_summary(cells, source)
    columns[stacked] = replace(concatenate(held), name="' or '".join(names))
    is_positive = np.repeat([float(name in classes.positive) for name in names], list(map(len, held)))
    columns[CLASS] = replace(columns[stacked], text=arrow.blanks(len(is_positive)), numbers=is_positive)
    what = "counts" if stacked == COUNT else "results"
    source.table.reading.append(
        f"The {what} of positives came from {quoted(classes.positive)}, "
        f"and those of negatives from {quoted(classes.negative)}."
    )
    return replace(source, columns=columns)


def _refuse_own_summary(cells: Cells, source: Source) -> None:
    """A sum or a mean under a column of results has no outcome to give it away."""
    values = scan(cells, replace(source, findings=Findings(""))).written.values
    for place in range(max(len(values) - 3, 4), len(values)):
        value, above = values[place], values[:place][np.isfinite(values[:place])]
        if len(np.unique(above)) < 4:
            continue
        # Straight under the results, only a mean with many decimals is more than a coincidence.
        is_set_off = cells.rows[place] > cells.rows[place - 1] + 1 and np.ptp(np.diff(cells.rows[:place])) == 0
        is_mean = np.isclose(value, above.mean(), rtol=5e-3 if is_set_off else 1e-7, atol=0)
        is_sum = above.min() > 0 and len(above) > 5 and np.isclose(value, above.sum(), rtol=1e-9, atol=0)
        if is_sum or (is_mean and (is_set_off or round(value, 3) != value)):
            source.findings.refuse(
                cells,
                np.arange(len(values)) == place,
                "this is the sum or the mean of the cells above it. Delete it or, if it is a result, move it up.",
            )


def _pick(cells: Cells, places: Indices, first: Indices) -> Cells:
    """A cell for each sample: the one at its place, or an empty one where that is -1."""
    padded = concatenate([cells, replace(from_values([None]), rows=np.zeros(1, np.int64))])
    picked = padded.take(np.where(places < 0, len(cells), places))
    return replace(picked, rows=np.where(places < 0, first, picked.rows))


def _sample_numbers(source: Source, form: LongForm) -> Indices:
    subject = source.keys.id or source.keys.cluster or ""
    sample = identify(source.columns[subject], source.findings).index
    for name in [*form.sample, *([source.keys.visit.by] if source.keys.visit else [])]:
        found = categorise(source.columns[name])
        sample = np.unique(sample * len(found.codes) + found.index, return_inverse=True)[1]
    return sample


def _spread(source: Source, form: LongForm, study: Study) -> Source:
    """From a row for each subject and marker to a row for each subject."""
    findings, values = source.findings, source.columns[form.value]
    sample = _sample_numbers(source, form)
    findings.stop_if_refused()
    first = values.rows[np.unique(sample, return_index=True)[1]]
    markers = categorise(source.columns[form.marker])
    findings.refuse(
        source.columns[form.marker],
        np.array([not code for code in markers.codes])[markers.index] & ~values.is_empty(),
        "a result with no marker's name. Fill it in.",
    )
    by_marker = np.split(np.argsort(markers.index, kind="stable"), np.cumsum(np.bincount(markers.index)))
    names = NameIndex(markers.names)
    columns = {}
    unused = np.ones(len(values), np.bool_)
    for name in marker_columns(study):
        if found := names.find(name) or np.flatnonzero(markers.matching([name])).tolist():
            own = by_marker[found[0]]
            unused[own] = False
            places = np.full(len(first), -1)
            places[sample[own]] = np.arange(len(own))
            cells = values.take(own)
            findings.refuse(
                cells,
                np.bincount(sample[own])[sample[own]] > 1,
                f"a subject has more than one result for '{name}'. Remove the extra rows, or list the "
                "columns that tell its samples apart under `long.sample`.",
            )
            columns[name] = replace(_pick(cells, places, first), name=f"{values.name}: {name}")
        elif source.table.index.find(name):
            columns[name] = _shared(source.table.column(name, findings), sample, first, source)
        else:
            hint = suggestion(name, markers.names)
            findings.refuse_column(source.columns[form.marker], f"never names the marker '{name}'.{hint}")
    for name in _other_columns(study):
        columns[name] = columns.get(name) or _shared(source.columns[name], sample, first, source)
    findings.stop_if_refused()
    source.table.reading.append(
        f"The {counted(len(values), 'row')}, one for each result, were gathered into {len(first):,}, one for "
        f"each {'sample' if form.sample or study.visit else 'subject'}."
    )
    if unused.any():
        others = counted(int(unused.sum()), "row")
        source.table.reading.append(f"The results in {others} belong to none of the study's markers.")
    return replace(source, columns=columns)


def _shared(cells: Cells, sample: Indices, first: Indices, source: Source) -> Cells:
    """A column that describes the sample: its rows must agree, though some may leave it empty."""
    filled = np.flatnonzero(~cells.is_empty())
    places = np.full(len(first), -1)
    places[sample[filled]] = filled
    if fold(cells.name) != fold(source.keys.id or source.keys.cluster or ""):
        index = categorise(cells).index
        disputed = sample[filled][index[filled] != index[places[sample[filled]]]]
        source.findings.refuse(
            cells,
            np.isin(sample, disputed),
            "the rows of one subject disagree. Correct them or, if they are separate samples, list the "
            "columns that tell them apart under `long.sample`.",
        )
    return _pick(cells, places, first)
