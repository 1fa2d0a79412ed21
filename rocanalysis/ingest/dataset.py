"""The checked arrays that the analysis starts from. All have one entry per kept row."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from rocanalysis.results.account import DataAccount


@dataclass(frozen=True)
class Column:
    """A marker or covariate. NaN is missing; named categories are numbered from 1."""

    values: NDArray[np.float64]
    levels: tuple[str, ...] = ()
    below: float | None = None
    above: float | None = None
    """Limits of the measuring range, where results fell beyond them. Those hold the next float outside."""
    indeterminate: NDArray[np.bool_] | None = None
    """Rows whose test gave no verdict. They are NaN in `values`."""

    def is_censored(self) -> NDArray[np.bool_]:
        low = -np.inf if self.below is None else self.below
        high = np.inf if self.above is None else self.above
        return (self.values < low) | (self.values > high)


@dataclass(frozen=True)
class Grouping:
    """Subgroups by one column."""

    names: tuple[str, ...]
    """Such as 'sex=F' or 'age≥65', in sorted order: numbers and bins ascending, then text."""
    index: NDArray[np.int64]
    """Each row's place in `names`; -1 for a row in no subgroup."""
    cases_only: bool = False
    """Whether every subgroup also holds all the negatives."""


@dataclass(frozen=True)
class Dataset:
    """Rows stand in an order that depends on their contents alone, so the file's order affects no result."""

    is_positive: NDArray[np.bool_]
    markers: dict[str, Column]
    account: DataAccount
    count: NDArray[np.int64] | None = None
    cluster: NDArray[np.int64] | None = None
    """Numbered from 0 in the sorted order of the identifiers."""
    groups: dict[str, Grouping] = field(default_factory=dict)
    covariates: dict[str, Column] = field(default_factory=dict)
    subject_id: NDArray[np.object_] | None = None
    """The `id` (or else the `cluster`) as text. Only the history reads it, and never in the clear."""
    validation: "Dataset | None" = None
    """The subjects kept apart by `validation`; they are in none of the arrays above.

    Its categories are numbered as here. Any that only it has come after them.
    """
