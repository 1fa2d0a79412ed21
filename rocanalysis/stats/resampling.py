"""The bootstrap: weights on units, reduced to counts a chunk at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

import numpy as np

from rocanalysis.stats.arrays import Counts, Floats
from rocanalysis.stats.draws import exponential_weights, times_drawn
from rocanalysis.stats.parallel import side_by_side
from rocanalysis.stats.sample import Sample, Tally
from rocanalysis.stats.units import BATCHES, Layout, lay_out

_CHUNK_CELLS = 100_000
_BATCHED_CHUNK = 250
_KEPT_CELLS = 5_000_000


class Scheme(Enum):
    STRATIFIED = auto()
    """Units drawn with replacement within their stratum."""
    LEFT_OUT = auto()
    """The units that the same draw missed."""
    BAYESIAN = auto()
    """Exponential weights, and Jeffreys' prior: a further value at either end, with Gamma(1/2) of each class."""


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

    def _counts(self, scheme: Scheme, first: int, stop: int) -> Counts:
        if (scheme, first) in self._kept:
            return self._kept[scheme, first]
        if scheme is Scheme.BAYESIAN:
            weights = exponential_weights(self.seed, first, stop, int(self.layout.bounds[-1]))
        else:
            weights = times_drawn(self.seed, first, stop, self.layout.bounds)
            if scheme is Scheme.LEFT_OUT:
                weights = (weights == 0).astype(np.float64)
        counts = self.layout.contents[self.index].totals(weights).reshape(stop - first, 2, -1)
        if scheme is Scheme.BAYESIAN:
            ends = self._prior_ends[first:stop]
            counts = np.concatenate([ends[:, :, :1], counts, ends[:, :, 1:]], axis=2)
        if self.replicates * self.tally.counts.size <= _KEPT_CELLS:
            self._kept[scheme, first] = counts
        return counts

    @cached_property
    def _prior_ends(self) -> Floats:
        rows_per_unit = np.divide(self.sample.sizes, self.sample.effective_sizes)
        gamma = np.random.default_rng([self.seed, self.index]).standard_gamma(0.5, (self.replicates, 2, 2))
        return np.asarray(gamma * rows_per_unit[:, None])


def resample(samples: Sequence[Sample], replicates: int, seed: int) -> list[Resamples]:
    """Resamples of samples over the same rows, each with both classes. Nothing is drawn until it is asked for."""
    layout = lay_out(samples, seed)
    return [Resamples(sample, replicates, seed, layout, index) for index, sample in enumerate(samples)]
