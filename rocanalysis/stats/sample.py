"""One marker's values, sorted once: the source of every rank statistic."""

from dataclasses import dataclass, replace

import numpy as np

from rocanalysis.stats.arrays import Bools, Floats, Ints
from rocanalysis.stats.compiled import compiled
from rocanalysis.stats.parallel import Cached, side_by_side
from rocanalysis.stats.sorting import rough_order, sorted_values

_FEW_VALUES = 2048
"""So few stay in the fastest cache, where looking each row up beats sorting the rows."""
_CHEAPER_THAN_MOST = 10
"""Sorting needs this many times more rows than other work before a thread pays."""


@dataclass(frozen=True, eq=False)
class Tally:
    """How many negatives (`counts[0]`) and positives (`counts[1]`) have each of the rising `values`."""

    values: Floats
    counts: Floats

    @Cached
    def sizes(self) -> tuple[int, int]:
        """The numbers of negatives and of positives."""
        negatives, positives = self.counts.sum(axis=1)
        return int(negatives), int(positives)

    @Cached
    def at_or_above(self) -> Floats:
        """False and true positives with each value as the cut-off, and with one beyond them all."""
        totals = np.zeros((2, len(self.values) + 1))
        np.cumsum(self.counts[:, ::-1], axis=1, out=totals[:, -2::-1])
        return totals

    @Cached
    def rates(self) -> Floats:
        """The points of the empirical curve: `at_or_above` as shares of each class."""
        return self.at_or_above / self.at_or_above[:, :1]


@dataclass(frozen=True, eq=False)
class Sample:
    """A marker over the rows of a study. Samples over the same rows can be compared."""

    is_positive: Bools
    score: Floats
    """The marker times `sign`, so that higher points to positive. NaN leaves a row out."""
    sign: int = 1
    count: Ints | None = None
    """Subjects that each row stands for, at least 1."""
    cluster: Ints | None = None
    """Rows with the same number, from 0 up, are not independent."""

    def only(self, rows: Bools) -> "Sample":
        """The same marker with the other rows left out."""
        return self if rows[self.present].all() else replace(self, score=np.where(rows, self.score, np.nan))

    @Cached
    def present(self) -> Bools:
        return ~np.isnan(self.score)

    @Cached
    def tally(self) -> Tally:
        if self.count is None:
            return self._unweighted
        values = self._unweighted.values
        slots = (self.position + len(values) * self.is_positive)[self.present]
        totals = np.bincount(slots, self.count[self.present], 2 * len(values))
        return Tally(values, totals.astype(np.float64).reshape(2, len(values)))

    @Cached
    def _unweighted(self) -> Tally:
        negatives, positives = side_by_side(
            lambda rows: sorted_values(self.score.compress(rows)),
            [~self.is_positive, self.is_positive],
            rows=len(self.score) / _CHEAPER_THAN_MOST,
        )
        total = len(negatives) + len(positives)
        return Tally(*_merge(negatives, positives, np.empty(total), np.empty(2 * total)))

    @Cached
    def position(self) -> Ints:
        """Each row's index into the tally; -1 for a row left out."""
        if len(self._unweighted.values) <= _FEW_VALUES:
            return _search(self._unweighted.values, self.score, np.zeros(len(self.score), np.int64))
        order = rough_order(self.score)
        nearly_sorted = self.score.take(order)
        return _dense_ranks(nearly_sorted, order, nearly_sorted.argsort(kind="stable"), np.empty_like(order))

    @property
    def sizes(self) -> tuple[int, int]:
        return self.tally.sizes

    def by_cluster(self, per_row: Floats | Bools) -> Floats:
        """Totals of a per-row quantity over each cluster's subjects in this sample."""
        assert self.cluster is not None
        weighted = per_row if self.count is None else per_row * self.count
        return np.bincount(self.cluster, np.where(self.present, weighted, 0)).astype(np.float64)

    @Cached
    def cluster_sizes(self) -> Floats:
        """The negatives and the positives in each cluster."""
        return np.stack([self.by_cluster(~self.is_positive), self.by_cluster(self.is_positive)])

    @Cached
    def units(self) -> tuple[int, int]:
        """Independent sources of negatives and of positives: subjects, or clusters."""
        if self.cluster is None:
            return self.sizes
        negatives, positives = np.count_nonzero(self.cluster_sizes, axis=1)
        return int(negatives), int(positives)

    @Cached
    def effective_sizes(self) -> tuple[float, float]:
        """The class sizes that the sample is worth if a cluster's rows all say the same (Kish)."""
        if self.cluster is None:
            return self.sizes
        negatives, positives = (kish_size(sizes) for sizes in self.cluster_sizes)
        return negatives, positives

    @property
    def no_interval(self) -> str:
        """Why this sample supports no interval at all; empty if it does."""
        if min(self.units) < 2:
            return f"there is only one {'negative' if self.units[0] < 2 else 'positive'} subject"
        return "the marker is constant" if len(self.tally.values) < 2 else ""


def kish_size(cluster_sizes: Floats) -> float:
    return float(cluster_sizes.sum() ** 2 / max(np.square(cluster_sizes).sum(), 1))


@compiled
def _merge(negatives: Floats, positives: Floats, values: Floats, counts: Floats) -> tuple[Floats, Floats]:
    total = len(values)
    i = j = distinct = 0
    while i + j < total:
        negative = negatives[i] if i < len(negatives) else np.inf
        positive = positives[j] if j < len(positives) else np.inf
        value, first_i, first_j = min(negative, positive), i, j
        # The first step has no branch, which would mispredict all the time where the classes mix.
        i += int((negative == value) & (i < len(negatives)))
        j += int((positive == value) & (j < len(positives)))
        while i < len(negatives) and negatives[i] == value:
            i += 1
        while j < len(positives) and positives[j] == value:
            j += 1
        values[distinct], counts[distinct], counts[total + distinct] = value, i - first_i, j - first_j
        distinct += 1
    if distinct < total:
        for k in range(distinct):
            counts[distinct + k] = counts[total + k]
    return values[:distinct], counts[: 2 * distinct].reshape(2, distinct)


@compiled
def _search(values: Floats, scores: Floats, places: Ints) -> Ints:
    for start in range(0, len(scores), 1024):
        block, found = scores[start : start + 1024], places[start : start + 1024]
        span = len(values)
        while span > 1:
            half = span >> 1
            span -= half
            # One halving for many rows at a time. Row by row, as in np.searchsorted, each would be a branch.
            for row in range(len(block)):
                found[row] += half * (values[np.uint64(found[row] + half)] <= block[row])
        for row in range(len(block)):
            found[row] -= np.isnan(block[row])
    return places


@compiled
def _dense_ranks(scores: Floats, rows: Ints, order: Ints, ranks: Ints) -> Ints:
    rank, previous = -1, np.nan
    for place in order:
        score = scores[place]
        rank += int(score != previous)
        ranks[rows[place]], previous = -1 if np.isnan(score) else rank, score
    return ranks
