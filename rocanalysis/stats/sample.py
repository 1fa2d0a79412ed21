"""One marker's values, sorted once: the source of every rank statistic."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rocanalysis.stats.arrays import Bools, Floats, Ints
from rocanalysis.stats.compiled import compiled


@dataclass(frozen=True, eq=False)
class Tally:
    """How many negatives (`counts[0]`) and positives (`counts[1]`) have each of the rising `values`."""

    values: Floats
    counts: Floats

    @cached_property
    def sizes(self) -> tuple[int, int]:
        """The numbers of negatives and of positives."""
        negatives, positives = self.counts.sum(axis=1)
        return int(negatives), int(positives)

    @cached_property
    def at_or_above(self) -> Floats:
        """False and true positives with each value as the cut-off, and with one beyond them all."""
        totals = np.zeros((2, len(self.values) + 1))
        np.cumsum(self.counts[:, ::-1], axis=1, out=totals[:, -2::-1])
        return totals

    @cached_property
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

    @cached_property
    def present(self) -> Bools:
        return ~np.isnan(self.score)

    @cached_property
    def tally(self) -> Tally:
        by_class = [_sorted(self.score.compress(rows)) for rows in (~self.is_positive, self.is_positive)]
        values, counts = _merge(*by_class)
        if self.count is not None:
            slots = (self.position + len(values) * self.is_positive)[self.present]
            totals = np.bincount(slots, self.count[self.present], counts.size)
            counts = totals.astype(np.float64).reshape(counts.shape)
        return Tally(values, counts)

    @cached_property
    def position(self) -> Ints:
        """Each row's index into the tally; -1 for a row left out."""
        if self.present.all():
            return _dense_ranks(self.score, np.argsort(self.score))
        # NaN would turn NumPy's vectorised sort into a much slower one.
        rows = np.flatnonzero(self.present)
        return _dense_ranks(self.score, rows[np.argsort(self.score[rows])])

    @property
    def sizes(self) -> tuple[int, int]:
        return self.tally.sizes

    def by_cluster(self, per_row: Floats | Bools) -> Floats:
        """Totals of a per-row quantity over each cluster's subjects in this sample."""
        assert self.cluster is not None
        weighted = per_row if self.count is None else per_row * self.count
        return np.bincount(self.cluster, np.where(self.present, weighted, 0)).astype(np.float64)

    @cached_property
    def cluster_sizes(self) -> Floats:
        """The negatives and the positives in each cluster."""
        return np.stack([self.by_cluster(~self.is_positive), self.by_cluster(self.is_positive)])

    @cached_property
    def units(self) -> tuple[int, int]:
        """Independent sources of negatives and of positives: subjects, or clusters."""
        if self.cluster is None:
            return self.sizes
        negatives, positives = np.count_nonzero(self.cluster_sizes, axis=1)
        return int(negatives), int(positives)

    @cached_property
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


def _sorted(scores: Floats) -> Floats:
    scores.sort()
    return scores[: np.searchsorted(scores, np.nan)]


@compiled
def _merge(negatives: Floats, positives: Floats) -> tuple[Floats, Floats]:
    total = len(negatives) + len(positives)
    values = np.empty(total)
    counts = np.zeros(2 * total)
    i = j = 0
    last, previous = -1, np.nan
    for _ in range(total):
        # Free of branches that depend on the data, which mispredict half the time on mixed classes.
        negative = negatives[i] if i < len(negatives) else np.inf
        positive = positives[j] if j < len(positives) else np.nan
        from_positives = int((positive <= negative) | (i == len(negatives)))
        value = positive if from_positives else negative
        last += int(value != previous)
        values[last] = previous = value
        counts[from_positives * total + last] += 1
        j += from_positives
        i += 1 - from_positives
    distinct = last + 1
    if distinct < total:
        for k in range(distinct):
            counts[distinct + k] = counts[total + k]
    return values[:distinct], counts[: 2 * distinct].reshape(2, distinct)


@compiled
def _dense_ranks(scores: Floats, order: Ints) -> Ints:
    ranks = np.full(len(scores), -1)
    rank, previous = -1, np.nan
    for row in order:
        rank += int(scores[row] != previous)
        ranks[row], previous = rank, scores[row]
    return ranks
