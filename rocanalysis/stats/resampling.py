"""The bootstrap: weights on units, reduced to counts a chunk at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

import numpy as np

from rocanalysis.stats.arrays import Counts, Floats
from rocanalysis.stats.curve import area
from rocanalysis.stats.draws import exponential_weights, times_drawn
from rocanalysis.stats.parallel import side_by_side
from rocanalysis.stats.sample import Sample, Tally
from rocanalysis.stats.units import BATCHES, Layout, Subjects, by_runs, lay_out

_CHUNK_CELLS = 100_000
_BATCHED_CHUNK = 250
_KEPT_CELLS = 5_000_000
_BEYOND_ALL = 1 / 8
"""The chance that a class gains a subject beyond all values at a given end."""
_AMONG_OTHERS = 1 / 2
"""The chance that it gains one among the other class's most extreme. Both were chosen by simulation."""


class Scheme(Enum):
    STRATIFIED = auto()
    """Units drawn with replacement within their stratum."""
    LEFT_OUT = auto()
    """The units that the same draw missed."""
    BAYESIAN = auto()
    """Exponential weights, and at either end a further value that holds a prior."""


@dataclass(frozen=True, eq=False)
class Resamples:
    """The resamples of one sample. Those from one call of `resample` are paired replicate by replicate."""

    sample: Sample
    replicates: int
    seed: int
    layout: Layout
    index: int
    _kept: dict[tuple[Scheme, int], Counts] = field(default_factory=dict)

    @property
    def tally(self) -> Tally:
        """The counts that are resampled: the sample's own, or their bins in a large sample."""
        return self.layout.tallies[self.index]

    @property
    def note(self) -> str:
        return f"large-sample bootstrap, of up to {BATCHES} random batches a class" if self.layout.batched else ""

    def apply(self, statistic: Callable[..., Floats], *schemes: Scheme) -> Floats:
        """The statistic of every replicate, given one `Counts` for each scheme."""
        cells = max(self.tally.counts.size, int(self.layout.bounds[-1]))
        step = _BATCHED_CHUNK if self.layout.batched else max(_CHUNK_CELLS // cells, 1)

        def of_chunk(first: int) -> Floats:
            stop = min(first + step, self.replicates)
            return statistic(*(self._counts(scheme, first, stop) for scheme in schemes))

        return np.concatenate(side_by_side(of_chunk, range(0, self.replicates, step)))

    def areas(self) -> Floats:
        """The AUC of every stratified replicate."""
        contents = self.layout.contents[self.index]
        if not isinstance(contents, Subjects):
            return self.apply(area, Scheme.STRATIFIED)
        tally, contents = by_runs(self.tally, contents)
        merged = Layout(self.layout.bounds, [tally], [contents], batched=False)
        return Resamples(self.sample, self.replicates, self.seed, merged, 0).apply(area, Scheme.STRATIFIED)

    def _counts(self, scheme: Scheme, first: int, stop: int) -> Counts:
        if (scheme, first) in self._kept:
            return self._kept[scheme, first]
        counts = self._totals(scheme, first, stop).reshape(stop - first, 2, -1)
        if scheme is Scheme.BAYESIAN:
            counts = _with_prior(counts, self._prior[first:stop], *self._overlap)
        if self.replicates * self.tally.counts.size <= _KEPT_CELLS:
            self._kept[scheme, first] = counts
        return counts

    def _totals(self, scheme: Scheme, first: int, stop: int) -> Floats:
        bounds, contents = self.layout.bounds, self.layout.contents[self.index]
        units = int(bounds[-1])
        if scheme is Scheme.BAYESIAN:
            return contents.totals(exponential_weights(self.seed, first, stop, units))
        if scheme is Scheme.STRATIFIED and isinstance(contents, Subjects):
            return times_drawn(self.seed, first, stop, bounds, contents.slot, contents.slots)
        weights = times_drawn(self.seed, first, stop, bounds, np.arange(units), units)
        return contents.totals(weights if scheme is Scheme.STRATIFIED else (weights == 0).astype(np.float64))

    @cached_property
    def _prior(self) -> Floats:
        """Shape (replicates, 2, 3): each class's weight below all values, above them all, and to be spread.

        A resample now and then gains a subject more extreme than any seen. Evenly spaced chances, shuffled,
        keep a limit that hangs on these few resamples from moving much with the seed.
        """
        evenly = np.broadcast_to((np.arange(self.replicates) + 0.5) / self.replicates, (2, 2, self.replicates))
        below, above = np.random.default_rng([self.seed, self.index]).permuted(evenly, axis=2)
        among_others = 1 - np.stack([above[0], below[1]])
        weights = -np.log(np.minimum([below / _BEYOND_ALL, above / _BEYOND_ALL, among_others / _AMONG_OTHERS], 1))
        return np.asarray(weights.T * np.divide(self.sample.sizes, self.sample.effective_sizes)[:, None])

    @cached_property
    def _overlap(self) -> tuple[int, int]:
        """Indices of the lowest value of a positive and the highest of a negative."""
        negatives, positives = self.tally.counts
        return int(np.flatnonzero(positives)[0]), int(np.flatnonzero(negatives)[-1])


def _with_prior(counts: Counts, prior: Floats, lowest_positive: int, highest_negative: int) -> Counts:
    """Spreading a subject over those of the other class who lie beyond its own makes that end of the curve straight."""
    counts = np.concatenate([prior[:, :, :1], counts, prior[:, :, 1:2]], axis=2)
    for status, beyond in enumerate((slice(highest_negative + 2, None), slice(lowest_positive + 1))):
        rows = np.flatnonzero(prior[:, status, 2])
        # Where nobody lies beyond, the end value takes it all.
        others = counts[rows, 1 - status, beyond] + 1e-100
        counts[rows, status, beyond] += others * (prior[rows, status, 2] / others.sum(axis=1))[:, None]
    return counts


def resample(samples: Sequence[Sample], replicates: int, seed: int) -> list[Resamples]:
    """Resamples of samples over the same rows, each with both classes. Nothing is drawn until it is asked for."""
    layout = lay_out(samples, seed)
    return [Resamples(sample, replicates, seed, layout, index) for index, sample in enumerate(samples)]
