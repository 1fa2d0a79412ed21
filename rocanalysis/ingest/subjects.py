"""Who a row is about, and how many subjects it stands for."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rocanalysis.ingest import arrow
from rocanalysis.ingest.arrow import Indices, Mask
from rocanalysis.ingest.cells import Cells
from rocanalysis.ingest.findings import Findings
from rocanalysis.ingest.labels import MISSING_WORDS
from rocanalysis.ingest.limits import MAX_COUNT
from rocanalysis.ingest.numeric import refuse_words, scan
from rocanalysis.ingest.table import Source
from rocanalysis.results.records import Caution
from rocanalysis.words import counted


@dataclass(frozen=True)
class Identifiers:
    index: Indices
    """Each row's place in `names`."""
    names: pa.Array
    """Distinct and sorted, in lower case."""
    cells: Cells
    missing: Mask

    def repeated(self) -> Mask:
        return (np.bincount(self.index)[self.index] > 1) & ~self.missing

    def among(self, others: "Identifiers") -> Mask:
        return arrow.to_mask(pc.is_in(self.names, others.names))[self.index]


def _normalised(text: pa.Array) -> pa.Array:
    """What a spreadsheet or a typist may change tells no subjects apart: case, leading zeros, a final '.0'."""
    if not arrow.content(text).isascii():
        text = pc.utf8_normalize(text, "NFKC")
    text = pc.utf8_lower(text)
    if arrow.matches(text, r"^0\d|\.0+$").any():
        text = pc.replace_substring_regex(text, r"^0*(\d+)(\.0+)?$", r"\1")
    return text


def identify(cells: Cells, findings: Findings) -> Identifiers:
    index, names = arrow.distinct(_normalised(cells.spelled()))
    unnamed = arrow.to_mask(pc.is_in(names, arrow.strings(list(MISSING_WORDS))))
    findings.refuse(cells, unnamed[index], "the identifier is missing. Fill it in on every row.")
    findings.refuse(
        cells,
        arrow.matches(names, r"^\d[.,]\d{1,5}e\+\d\d$")[index] & np.isnan(cells.stored_numbers()),
        "a spreadsheet has rounded the identifiers, as in 1.23457E+12. Export them as text.",
    )
    order = pc.array_sort_indices(names)
    rank = np.empty(len(names), np.int64)
    rank[arrow.to_indices(order)] = np.arange(len(names))
    return Identifiers(rank[index], names.take(order), cells, unnamed[index])


def caution_merged(cells: Cells, findings: Findings) -> None:
    """Some systems do give 'aB3' and 'Ab3', or '007' and '7', to different subjects."""
    subjects, _ = arrow.distinct(_normalised(cells.spelled().unique()))
    if merged := int((np.bincount(subjects) > 1).sum()):
        text = (
            f"In '{cells.name}', identifiers that differ only in letter case, leading zeros or a final .0 "
            f"were taken as one, for {counted(merged, 'subject')}. If they are different people, rename them."
        )
        findings.cautions.append(Caution(kind="merged_identifiers", text=text))


def check_independence(subject: Identifiers, cluster: Identifiers | None, source: Source) -> None:
    """Rows of one subject that were taken for separate subjects would make every interval too narrow."""
    if cluster is None:
        source.findings.refuse(
            subject.cells,
            subject.repeated(),
            f"a subject has more than one row. Set `cluster: {source.keys.id}` to use them all, or keep one "
            "with `visit: {keep: last, by: COLUMN}`.",
        )
    else:
        cluster_of = np.empty(len(subject.names), np.int64)
        cluster_of[subject.index] = cluster.index
        split = subject.index[cluster_of[subject.index] != cluster.index]
        source.findings.refuse(
            subject.cells,
            np.isin(subject.index, split) & ~subject.missing,
            f"one subject is in several clusters of '{cluster.cells.name}'. Give each subject its own "
            "identifier, or remove `id`.",
        )


def read_counts(cells: Cells, source: Source) -> Indices:
    numbers = scan(cells, source, codes=False)
    written = numbers.written
    refuse_words(cells, numbers, source, "Give the number of subjects.")
    counts = written.values
    empty = np.isnan(counts) & ~numbers.words
    source.findings.refuse(cells, empty, "the count is missing. Write 0 where there are no subjects.")
    whole = np.isfinite(counts) & (counts >= 0) & (np.floor(counts) == counts)
    whole &= ~(written.below | written.above | written.percent)
    source.findings.refuse(
        cells, ~whole & ~np.isnan(counts), "a count must be a whole number, 0 or more (found {values})."
    )
    subjects: Indices = np.minimum(np.where(whole, counts, 1), MAX_COUNT + 1).astype(np.int64)
    if subjects.sum() > MAX_COUNT:
        source.findings.refuse_column(cells, f"adds up to more than {MAX_COUNT:,} subjects, which is the limit.")
    return subjects
