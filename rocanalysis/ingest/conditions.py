"""The conditions under `where`."""

import operator
from collections.abc import Iterator

import numpy as np

from rocanalysis.config.base import Label
from rocanalysis.config.data import Condition
from rocanalysis.errors import suggestion
from rocanalysis.ingest import dates
from rocanalysis.ingest.arrow import Mask
from rocanalysis.ingest.categories import Categories, categorise
from rocanalysis.ingest.cells import Cells
from rocanalysis.ingest.censoring import read_numbers, refuse_cuts_beyond
from rocanalysis.ingest.findings import QUOTABLE_VALUES, Findings, quoted
from rocanalysis.ingest.labels import label_text, spell
from rocanalysis.ingest.table import Source
from rocanalysis.results.records import Caution

_BOUNDS = {
    "above": (operator.gt, "not above"),
    "at_least": (operator.ge, "below"),
    "below": (operator.lt, "not below"),
    "at_most": (operator.le, "above"),
}
_ROWS_TO_TELL_IDENTIFIERS = 20
Step = tuple[str, Mask]
"""A reason for exclusion, and the rows that it applies to."""


def failures(name: str, cells: Cells, condition: Condition, source: Source) -> Iterator[Step]:
    subject = f"a positive's {name}" if condition.cases_only else name
    if condition.one_of or condition.none_of:
        yield from _value_failures(subject, cells, condition, source)
    if bounds := condition.bounds():
        yield from _bound_failures(subject, cells, bounds, source)


def _bound_failures(subject: str, cells: Cells, bounds: dict[str, float | str], source: Source) -> Iterator[Step]:
    if dates.holds_dates(cells) or any(isinstance(bound, str) for bound in bounds.values()):
        values = dates.read_dates(cells, source, local=True)
        limits = {key: dates.seconds(str(bound), local=True) for key, bound in bounds.items()}
        if np.isnan(list(limits.values())).any():
            source.findings.refuse_column(
                cells, "needs bounds in `where` of its own kind: numbers, or dates such as 2024-01-31."
            )
        timed = {key for key, bound in bounds.items() if ":" in str(bound)}
        # A bound without a time of day stands for that whole day.
        compared = {key: values if key in timed else dates.midnight(values) for key in bounds}
    else:
        column = read_numbers(cells, source)
        values, limits = column.values, {key: float(bound) for key, bound in bounds.items()}
        refuse_cuts_beyond(cells, column, list(limits.values()), source.findings)
        compared = dict.fromkeys(bounds, values)
    yield f"{subject} missing", np.isnan(values)
    for key, limit in limits.items():
        holds, failure = _BOUNDS[key]
        bound = "the bound" if cells.identifies else spell(bounds[key])
        yield f"{subject} {failure} {bound}", ~holds(compared[key], limit)


def _holding(labels: list[Label], cells: Cells, found: Categories, source: Source) -> Mask:
    """The cells that hold one of the labels. A date matches its whole day, however the file writes it."""
    held: Mask = found.matching(labels)[found.index]
    days = [day for label in labels if (day := dates.seconds(spell(label))) % dates.DAY == 0]
    if days and dates.holds_dates(cells):
        held |= np.isin(dates.midnight(dates.read_dates(cells, source, local=True)), days)
    return held


def _value_failures(subject: str, cells: Cells, condition: Condition, source: Source) -> Iterator[Step]:
    def named(labels: list[Label]) -> str:
        return "one of those listed" if cells.identifies else " or ".join(map(label_text, labels))

    found = categorise(cells)
    if condition.one_of:
        wanted = _holding(condition.one_of, cells, found, source)
        yield f"{subject} missing", found.missing(source.keys.missing)[found.index] & ~wanted
        yield f"{subject} is not {named(condition.one_of)}", ~wanted
    if condition.none_of:
        yield f"{subject} is {named(condition.none_of)}", _holding(condition.none_of, cells, found, source)


def refuse_naming_subjects(cells: Cells, found: Categories, source: Source) -> None:
    """The values that a config lists are printed in the report, unless their column is known to identify."""
    if len(found.codes) == len(found.index) >= _ROWS_TO_TELL_IDENTIFIERS and not dates.holds_dates(cells):
        source.findings.refuse_column(
            cells,
            "differs in every row, so the values listed for it would name subjects in the report. "
            f"Set `id: {cells.name}`, or list the subjects by the `id` column. A code for no result goes in `missing`.",
        )


def caution_unmatched(name: str, cells: Cells, condition: Condition, source: Source) -> None:
    """A value that the whole file lacks may be misspelt. One that earlier conditions removed is not."""
    labels = condition.one_of + condition.none_of
    if not labels:
        return
    whole = source.table.column(name, source.findings)
    found = categorise(whole)
    if not cells.identifies:
        refuse_naming_subjects(whole, found, source)
    quiet = Source(source.table, source.keys, Findings(""), {})
    if unmatched := [label_text(label) for label in labels if not _holding([label], whole, found, quiet).any()]:
        named = "an identifier" if cells.identifies else quoted(unmatched)
        few = found.names if len(found.names) <= QUOTABLE_VALUES and not cells.identifies else []
        hint = suggestion(unmatched[0], few) or " Check its spelling."
        text = f"The condition on '{cells.name}' names {named}, which no row holds.{hint}"
        text = " ".join([text, *source.findings.encoding_advice(text)])
        source.findings.cautions.append(Caution(kind="unmatched_condition", text=text))
