"""Each row's true status."""

from dataclasses import dataclass

import numpy as np

from rocanalysis.config.base import Label
from rocanalysis.errors import suggestion
from rocanalysis.ingest.arrow import Mask
from rocanalysis.ingest.categories import Categories, categorise
from rocanalysis.ingest.cells import Cells
from rocanalysis.ingest.findings import QUOTABLE_VALUES, contents, quoted
from rocanalysis.ingest.labels import label_text
from rocanalysis.ingest.table import CLASS, Source


@dataclass(frozen=True)
class Outcome:
    """A row may be none of the three, if it is refused or a condition leaves it out."""

    positive: Mask
    negative: Mask
    missing: Mask
    positive_label: str
    negative_label: str
    cells: Cells


def read_outcome(source: Source, eligible: Mask) -> Outcome:
    """Only the `eligible` rows have to hold one of the two classes."""
    keys = source.keys
    if classes := keys.class_columns or keys.count_columns:
        cells = source.columns[CLASS]
        is_positive = cells.stored_numbers() == 1
        labels = _join(classes.positive), _join(classes.negative)
        return Outcome(is_positive, ~is_positive, np.zeros_like(is_positive), *labels, cells)
    cells = source.columns[keys.outcome or ""]
    found = categorise(cells)
    negative = found.matching(keys.negative)
    positive = found.matching(keys.positive) if keys.positive else _implied_positive(found, eligible, source)
    missing = found.missing(keys.missing) & ~positive & ~negative
    held = found.present(eligible)
    unnamed = held & ~(positive | negative | missing)
    if (positive & negative).any():
        both = quoted(found.named(positive & negative))
        source.findings.refuse_column(cells, f"has {both} under both `positive` and `negative`. Remove one.")
    elif not positive.any() and unnamed.any() and (keys.positive or (unnamed & ~found.truth()[1]).any()):
        _refuse_no_positive(cells, found, (held & ~missing)[found.index], source)
    else:
        if not keys.negative and unnamed.any():
            # The commonest is only a guess for the message below: with a second value, the file is refused.
            negative[np.argmax(np.bincount(found.index[eligible], minlength=len(held)) * unnamed)] = True
        third = eligible & (unnamed & ~negative)[found.index]
        _refuse_third_values(cells, found, third, positive | negative, source)
    _refuse_unmatched(cells, found, source)
    return Outcome(
        positive[found.index],
        negative[found.index],
        missing[found.index] & (not cells.absent),
        _join(found.named(positive)),
        _join(found.named(negative)),
        cells,
    )


def _join(names: list[str]) -> str:
    return " or ".join(names)


def _implied_positive(found: Categories, eligible: Mask, source: Source) -> Mask:
    """Yes, true or 1, when the other class is its opposite. A stray value beside both is refused later, by its rows."""
    known = found.present(eligible) & ~found.missing(source.keys.missing)
    yes, no = found.truth()
    has_both = (known & yes).any() and (known & no).any() and not source.keys.negative
    return yes if has_both or not (known & ~yes & ~no).any() else np.zeros_like(yes)


def _refuse_no_positive(cells: Cells, found: Categories, known: Mask, source: Source) -> None:
    holds = f"holds {contents(cells, known)}"
    wanted: list[Label] = source.keys.positive
    if wanted:
        few = found.names if len(found.names) <= QUOTABLE_VALUES else []
        problem = (
            f"{holds}, but never {quoted(map(label_text, wanted))}, which `positive` names."
            f"{suggestion(label_text(wanted[0]), few)} A study needs both positives and negatives."
        )
    else:
        problem = f"{holds}. Set `positive` to the value of the subjects who have the condition."
    source.findings.refuse_column(cells, problem)


def _refuse_third_values(cells: Cells, found: Categories, third: Mask, classes: Mask, source: Source) -> None:
    if found.present(third).sum() > QUOTABLE_VALUES:
        problem = "{values} besides `positive`. An outcome has two classes: is this the right column?"
    else:
        names = quoted(found.named(classes))
        problem = (
            f"a third outcome value ({{values}}) besides {names}. Correct the cells, list each class's values "
            "under `positive` and `negative`, or list this under `missing` to exclude the rows."
        )
    source.findings.refuse(cells, third, problem)


def _refuse_unmatched(cells: Cells, found: Categories, source: Source) -> None:
    """With several positive values, a misspelt one would pass for the negatives' value."""
    unmatched = [label for label in source.keys.positive if not found.matching([label]).any()]
    if unmatched and len(unmatched) < len(source.keys.positive) and not source.keys.negative:
        source.findings.refuse_column(
            cells,
            f"never holds {quoted(map(label_text, unmatched))}, which `positive` names. Correct the spelling "
            "or, if it is right, also set `negative`.",
        )
