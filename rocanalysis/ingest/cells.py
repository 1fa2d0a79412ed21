"""One column as the file holds it, before anything is made of its contents."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from numbers import Real

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rocanalysis.ingest import arrow
from rocanalysis.ingest.arrow import Floats, Indices, Mask
from rocanalysis.ingest.labels import spell
from rocanalysis.words import PADDING

_EXACT_INTEGERS = 2**53


@dataclass(frozen=True)
class Cells:
    """Each cell is text, a number that the file stores as such, or empty."""

    text: pa.Array
    """Without padding; empty where the cell is a number."""
    numbers: Floats | None = None
    """NaN where the cell is not a number."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """Value labels, by the text of their code."""
    order: tuple[str, ...] = ()
    """The categories from lowest to highest, where the file states that."""
    name: str = ""
    rows: Indices = field(default_factory=lambda: np.empty(0, np.int64))
    """The row of each cell, as the user's own program numbers it."""
    identifies: bool = False
    """Whether these are subjects' identifiers, which must stay out of all output."""
    absent: bool = False
    """Stands in for a column that was not found, so that the others can still be checked."""

    def __len__(self) -> int:
        return len(self.text)

    def take(self, places: Indices) -> "Cells":
        return replace(
            self,
            text=self.text.take(arrow.from_numpy(places)),
            numbers=None if self.numbers is None else self.numbers[places],
            rows=self.rows[places],
        )

    def stored_numbers(self) -> Floats:
        return np.full(len(self), np.nan) if self.numbers is None else self.numbers

    def is_empty(self) -> Mask:
        no_text: Mask = arrow.to_indices(pc.binary_length(self.text)) == 0
        return no_text if self.numbers is None else no_text & np.isnan(self.numbers)

    def spelled(self) -> pa.Array:
        """Every cell as text."""
        if self.numbers is None:
            return self.text
        index, numbers = arrow.distinct(arrow.from_numpy(self.numbers))
        spellings = arrow.strings([spell(number) for number in numbers.to_pylist()])
        nothing = arrow.blanks(1)[0]
        return pc.binary_join_element_wise(self.text, spellings.take(arrow.from_numpy(index)), nothing)


def from_text(text: pa.Array) -> Cells:
    return Cells(pc.utf8_trim(text, PADDING))


def _is_number(value: object) -> bool:
    # Long integers stay text, since two identifiers must not round to one float.
    if isinstance(value, int):
        return not isinstance(value, bool) and abs(value) < _EXACT_INTEGERS
    return isinstance(value, float | Decimal | Real)


def from_values(values: Iterable[object]) -> Cells:
    """Cells from Python values of any mix of types."""
    held = np.fromiter(values, np.object_)
    is_number = np.fromiter(map(_is_number, held), np.bool_, len(held))
    numbers = np.where(is_number, held, np.nan).astype(np.float64)
    if is_number.all():
        return Cells(arrow.blanks(len(held)), numbers)
    text = arrow.strings([spell(value) for value in np.where(is_number, "", held)])
    return Cells(text, numbers if is_number.any() else None)


def single_precision(numbers: Floats) -> Floats:
    """The decimals that were typed before they were stored in 32 bits: 0.1, not 0.10000000149."""
    return arrow.to_floats(arrow.from_numpy(numbers.astype(np.float32)).cast(pa.string()))


def concatenate(parts: Sequence[Cells]) -> Cells:
    has_numbers = any(part.numbers is not None for part in parts)
    return replace(
        parts[0],
        text=pa.concat_arrays([part.text for part in parts]),
        numbers=np.concatenate([part.stored_numbers() for part in parts]) if has_numbers else None,
        rows=np.concatenate([part.rows for part in parts]),
    )
