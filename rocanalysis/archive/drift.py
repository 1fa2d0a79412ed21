"""Whether a marker's distribution has moved, within each class, so that a change of case mix is no drift.

A run keeps a sketch of each distribution: the counts at and between some of its values. Where data
only accumulates, taking an old sketch's counts from today's leaves just the rows added since.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rocanalysis.archive.manifest import Stored
from rocanalysis.ingest.dataset import Dataset
from rocanalysis.stats.arrays import Floats

_POINTS = 101
_REVEALING_CELLS = 20
_TOLERATED_LOSS = 0.1
"""Data still counts as accumulating if corrections and removals are no more than this share."""


class Sketch(Stored):
    points: list[float]
    counts: list[int]
    """Subjects below the first point, at it, between it and the next, and so on."""


class Distributions(Stored):
    """`distributions.json`: by marker, a sketch of the negatives and one of the positives."""

    markers: dict[str, tuple[Sketch, Sketch]]


@dataclass(frozen=True)
class Drift:
    distance: float
    """The largest change in this class's sensitivity or specificity that any cut-off would see."""
    p_value: float
    among_positives: bool
    cutoff: float
    inclusive: bool
    shares: tuple[float, float]
    """Of that class, the shares below `cutoff` (or at it, if `inclusive`) then and now."""
    subjects: int
    added_only: bool
    """Whether `subjects` are those added since, rather than all."""


def sketch(dataset: Dataset, markers: list[str]) -> Distributions:
    def of_class(marker: str, positive: bool) -> Sketch:
        values, weights = _class_values(dataset, marker, positive)
        ranks = np.linspace(0, len(values) - 1, min(_POINTS, len(values))).round().astype(int)
        points = np.unique(np.sort(values)[ranks])
        return Sketch(points=points.tolist(), counts=_cells(points, values, weights).astype(int).tolist())

    return Distributions(markers={name: (of_class(name, False), of_class(name, True)) for name in markers})


def drifts(dataset: Dataset, marker: str, earlier: tuple[Sketch, Sketch], *, retained: bool | None) -> list[Drift]:
    """Today's values against earlier sketches, for each class that has new ones. The clearest comes first.

    `retained` says whether the earlier subjects are still there; None if no identifier tells.
    """
    then = [np.array(old.counts, dtype=float) for old in earlier]
    whole = [_cells(np.array(earlier[side].points), *_class_values(dataset, marker, bool(side))) for side in (0, 1)]
    added_only = retained is not False and _accumulated(then, whole)
    now = [np.maximum(new - old, 0) for old, new in zip(then, whole, strict=True)] if added_only else whole
    sides = [side for side in (0, 1) if then[side].sum() and now[side].sum()]
    if not sides:
        return []
    sides.sort(key=lambda side: -_size(then[side], now[side]) * _distance(then[side], now[side]) ** 2)
    # Had subjects been exchanged unseen, the difference of the counts would be noisier than a sample.
    tested = now if retained or _would_show_exchange(then, whole) else whole
    # A subject's rows are taken to be worth no more than one, which errs on the side of silence.
    rows_each = 1.0 if dataset.cluster is None else len(dataset.cluster) / len(np.unique(dataset.cluster))
    joint = _p_value([(then[side], tested[side]) for side in sides], rows_each)

    def of_class(side: int) -> Drift:
        # The joint test speaks for the clearer class. The other must also pass a test of its own.
        p_value = joint if side == sides[0] else max(joint, _p_value([(then[side], tested[side])], rows_each))
        before, after = _shares_below(then[side]), _shares_below(now[side])
        cell = int(np.abs(after - before).argmax())
        return Drift(
            _distance(then[side], now[side]),
            p_value,
            bool(side),
            earlier[side].points[cell // 2],
            bool(cell % 2),
            (float(before[cell]), float(after[cell])),
            int(now[side].sum()),
            added_only,
        )

    return [of_class(side) for side in sides]


def _p_value(classes: list[tuple[Floats, Floats]], rows_each: float) -> float:
    """The rank-sum test, stratified by class, sees a shift best; Kolmogorov and Smirnov's sees any change."""
    sized = [(_size(*pair) / rows_each, pair) for pair in classes]
    shift = sum(size * (_superiority(*pair) - 0.5) for size, pair in sized)
    p_values = [
        math.erfc(abs(shift) / math.sqrt(sum(size for size, _ in sized) / 12) / math.sqrt(2)),
        *(2 * math.exp(-2 * size * _distance(*pair) ** 2) for size, pair in sized),
    ]
    return min(1.0, len(p_values) * min(p_values))


def _class_values(dataset: Dataset, marker: str, positive: bool) -> tuple[Floats, NDArray[np.int64] | None]:
    values = dataset.markers[marker].values
    rows = (dataset.is_positive == positive) & ~np.isnan(values)
    return values[rows], None if dataset.count is None else dataset.count[rows]


def _cells(points: Floats, values: Floats, weights: NDArray[np.int64] | None) -> Floats:
    cell = np.searchsorted(points, values, "left") + np.searchsorted(points, values, "right")
    return np.bincount(cell, weights, minlength=2 * len(points) + 1).astype(float)


def _accumulated(then: list[Floats], now: list[Floats]) -> bool:
    """Whether the earlier values are still there, but for a loss that is small beside what was added."""
    at_points = sum(old[1::2].sum() for old in then)
    gains = [new - old for old, new in zip(then, now, strict=True)]
    lost_at_points = -sum(np.minimum(gain[1::2], 0).sum() for gain in gains)
    lost, added = (sum(np.maximum(sign * gain, 0).sum() for gain in gains) for sign in (-1, 1))
    return bool(lost_at_points <= _TOLERATED_LOSS * at_points and lost <= _TOLERATED_LOSS * added)


def _would_show_exchange(then: list[Floats], now: list[Floats]) -> bool:
    """Whether many counts are so small that other subjects' values would leave some of them short."""
    old = np.concatenate(then)
    growth = max(np.concatenate(now).sum() / old.sum() - 1, 1e-9)
    return bool(np.count_nonzero((old > 0) & (old <= max(2 / growth**2, 1))) >= _REVEALING_CELLS)


def _size(then: Floats, now: Floats) -> float:
    return float(1 / (1 / then.sum() + 1 / now.sum()))


def _distance(then: Floats, now: Floats) -> float:
    return float(np.abs(_shares_below(now) - _shares_below(then)).max())


def _shares_below(cells: Floats) -> Floats:
    return np.asarray(np.cumsum(cells)[:-1] / cells.sum())


def _superiority(then: Floats, now: Floats) -> float:
    """The chance that a value of now exceeds one of then, as in the rank-sum test."""
    return float((np.cumsum(then) - then / 2) @ now / then.sum() / now.sum())
