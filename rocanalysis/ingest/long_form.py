"""From a row for each subject and marker to a row for each subject, or for each of its samples."""

from dataclasses import dataclass, replace
from difflib import SequenceMatcher

import numpy as np

from rocanalysis.config.data import LongForm
from rocanalysis.errors import suggestion
from rocanalysis.ingest.arrow import Indices, Mask
from rocanalysis.ingest.categories import Categories, categorise
from rocanalysis.ingest.cells import Cells, concatenate, from_values
from rocanalysis.ingest.conditions import failures
from rocanalysis.ingest.findings import quoted
from rocanalysis.ingest.subjects import identify
from rocanalysis.ingest.table import NameIndex, Source
from rocanalysis.words import counted, fold

_ALIKE = 0.8
_ALIKE_IF_SINGLE = 0.6
"""A name that occurs only once is more likely a slip: this lets one letter in three differ."""


@dataclass(frozen=True)
class _Samples:
    index: Indices
    """Each row's sample."""
    first: Indices
    """Each sample's first row, as a place."""

    def places(self, rows: Indices) -> Indices:
        """One of these rows for each sample, or -1."""
        places = np.full(len(self.first), -1)
        places[self.index[rows]] = rows
        return places

    def pick(self, cells: Cells, rows: Indices) -> Cells:
        """Each sample's cell among these rows, or else an empty one."""
        places = self.places(rows)
        held = places >= 0
        blank = replace(from_values([None]), rows=np.zeros(1, np.int64))
        picked = concatenate([cells.take(places[held]), blank]).take(np.where(held, held.cumsum() - 1, held.sum()))
        return replace(picked, rows=np.where(held, picked.rows, cells.rows[self.first]))

    def disputed(self, cells: Cells, rows: Indices) -> Mask:
        """The rows of the samples that have different values among these rows."""
        values, sample = categorise(cells).index, self.index[rows]
        return np.isin(self.index, sample[values[rows] != values[self.places(rows)[sample]]])


def _number_samples(source: Source, form: LongForm) -> _Samples:
    index = identify(source.columns[source.keys.id or source.keys.cluster or ""], source.findings).index
    for name in [*form.sample, *([source.keys.visit.by] if source.keys.visit else [])]:
        found = categorise(source.columns[name])
        index = np.unique(index * len(found.codes) + found.index, return_inverse=True)[1]
    return _Samples(index, np.unique(index, return_index=True)[1])


def spread(source: Source, form: LongForm, markers: list[str], others: list[str]) -> Source:
    """`markers` are values of the column `form.marker`, or else columns. `others` describe the samples."""
    samples = _number_samples(source, form)
    source.findings.stop_if_refused()
    rows = len(source)
    each = "sample" if form.sample or source.keys.visit else "subject"
    source.table.reading.append(
        f"The {counted(rows, 'row')}, one for each result, were gathered into {len(samples.first):,}, one for "
        f"each {each}."
    )
    passes, varying = _choose_results(source, form, samples, others)
    # A sample with no result left keeps one failing row, so that `where` excludes and counts it.
    shown = passes.copy()
    shown[samples.first[samples.places(np.flatnonzero(passes)) < 0]] = True
    columns = _marker_columns(source, form, markers, samples, passes)
    for name in [*others, *source.keys.where]:
        cells = source.columns[name]
        if name not in columns:
            columns[name] = _shared(cells, samples, source, shown if name in varying else None)
    source.findings.stop_if_refused()
    return replace(source, columns=columns)


def _choose_results(source: Source, form: LongForm, samples: _Samples, others: list[str]) -> tuple[Mask, set[str]]:
    """Apply the conditions on columns that vary within a sample, such as a result's status, and name those."""
    passes = np.ones(len(source), np.bool_)
    varying: set[str] = set()
    if not source.keys.where:
        return passes, varying
    # In a file that repeats the outcome on each row, an empty cell is a value and no ditto.
    every_row = np.arange(len(source))
    has_dittos = samples.disputed(source.columns[source.keys.outcome or ""], every_row).any()
    for name, condition in source.keys.where.items():
        cells = source.columns[name]
        names_tests = fold(name) == fold(form.marker)
        is_free = not condition.cases_only and name not in others
        if is_free and (names_tests or samples.disputed(cells, _filled(cells) if has_dittos else every_row).any()):
            varying.add(name)
            places = np.flatnonzero(passes)
            for reason, failed in failures(name, cells.take(places), condition, source):
                if lost := int(passes[places[failed]].sum()):
                    source.table.reading.append(f"Left out {counted(lost, 'result')}: {reason}.")
                passes[places[failed]] = False
    return passes, varying


def _filled(cells: Cells) -> Indices:
    return np.flatnonzero(~cells.is_empty())


def _marker_columns(
    source: Source, form: LongForm, markers: list[str], samples: _Samples, passes: Mask
) -> dict[str, Cells]:
    findings, values, named = source.findings, source.columns[form.value], source.columns[form.marker]
    tests = categorise(named)
    unnamed = np.array([not code for code in tests.codes])[tests.index]
    findings.refuse(named, passes & unnamed & ~values.is_empty(), "a result with no marker's name. Fill it in.")
    in_order = np.flatnonzero(passes)[np.argsort(tests.index[passes], kind="stable")]
    by_test = np.split(in_order, np.cumsum(np.bincount(tests.index[passes], minlength=len(tests.names))))
    names = NameIndex(tests.names)
    columns, used = {}, set()
    for name in markers:
        if found := names.find(name) or np.flatnonzero(tests.matching([name])).tolist():
            used.add(found[0])
            own = by_test[found[0]]
            findings.refuse(
                values.take(own),
                np.bincount(samples.index[own])[samples.index[own]] > 1,
                f"a subject has more than one result for '{name}'. Choose among them with `where`, or list the "
                "columns that tell its samples apart under `long.sample`.",
            )
            columns[name] = replace(samples.pick(values, own), name=f"{values.name}: {name}")
        elif source.table.index.find(name):
            columns[name] = _shared(source.table.column(name, findings), samples, source)
        else:
            findings.refuse_column(named, f"never names the marker '{name}'.{suggestion(name, tests.names)}")
    unused = [test for test in range(len(tests.names)) if test not in used and len(by_test[test])]
    if unused:
        others = counted(sum(len(by_test[test]) for test in unused), "row")
        source.table.reading.append(f"The results in {others} belong to none of the study's markers.")
        _refuse_misspelt(named, tests, [samples.index[rows] for rows in by_test], sorted(used), unused, source)
    return columns


def _refuse_misspelt(
    named: Cells, tests: Categories, samples_of: list[Indices], used: list[int], unused: list[int], source: Source
) -> None:
    """Another name that resembles a marker's, and occurs only where that is lacking, may be the same test."""
    one_sample = np.array([samples_of[other][0] for other in unused])
    for test in used:
        for other in np.array(unused)[~np.isin(one_sample, samples_of[test])]:
            name, other_name = tests.names[test], tests.names[other]
            least = _ALIKE_IF_SINGLE if len(samples_of[other]) == 1 else _ALIKE
            if _resemble(name, other_name, least) and not np.isin(samples_of[other], samples_of[test]).any():
                source.findings.refuse(
                    named,
                    tests.index == other,
                    f"is {quoted([other_name])} another spelling of {quoted([name])}? If so, correct the cells. "
                    f"If it is another test, list it in `where: {{{named.name}: {{none_of: [...]}}}}`.",
                )


def _resemble(name: str, other: str, least: float) -> bool:
    short, long = sorted(("".join(filter(str.isalnum, fold(text))) for text in (name, other)), key=len)
    digits = ["".join(filter(str.isdigit, text)) for text in (short, long)]
    if all(digits) and digits[0] != digits[1]:
        return False  # IL-6 and IL-8 are two tests.
    is_part = len(short) > 2 and short in long
    return is_part or sorted(short) == sorted(long) or SequenceMatcher(None, short, long).ratio() >= least


def _shared(cells: Cells, samples: _Samples, source: Source, among: Mask | None = None) -> Cells:
    """A column that describes the sample: its rows must agree, though some may leave it empty.

    One that `where` has judged row by row need not agree, and is taken from the rows `among`.
    """
    keys = source.keys
    rows = _filled(cells) if among is None else np.flatnonzero(among & ~cells.is_empty())
    is_subject = fold(cells.name) == fold(keys.id or keys.cluster or "")
    if not is_subject and among is None:
        source.findings.refuse(
            cells,
            samples.disputed(cells, rows),
            "the rows of one subject disagree. Correct them or, if they are separate samples, list the "
            "columns that tell them apart under `long.sample`.",
        )
    return samples.pick(cells, rows)
