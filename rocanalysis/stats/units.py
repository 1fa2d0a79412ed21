"""What a resample draws: subjects, clusters or, in a large sample, random batches of either.

Units stand in an order that depends on their values alone. Samples laid out together share their
units, so their resamples are paired wherever their rows are.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from rocanalysis.stats.arrays import Floats, Ints
from rocanalysis.stats.compiled import compiled
from rocanalysis.stats.draws import deal
from rocanalysis.stats.sample import Sample, Tally

EXACT_UP_TO = 20_000
BATCHES = 2_000
BINS_PER_CLASS = 500


@dataclass(frozen=True)
class Entries:
    """Unit `unit[i]` holds `subjects[i]` subjects at `slot[i]`, an index into a tally's flattened counts."""

    unit: Ints
    slot: Ints
    subjects: Floats
    slots: int

    def totals(self, weights: Floats) -> Floats:
        return _scatter(weights, self.unit, self.slot, self.subjects, self.slots)


@dataclass(frozen=True)
class Subjects:
    """The same for units of one subject: each one's slot, or -1 if this sample lacks it."""

    slot: Ints
    slots: int

    def totals(self, weights: Floats) -> Floats:
        return self._entries.totals(weights)

    @cached_property
    def _entries(self) -> Entries:
        units = np.flatnonzero(self.slot >= 0)
        return Entries(units, self.slot[units], np.ones(len(units)), self.slots)


@dataclass(frozen=True)
class Hands:
    """The same for batches, which hold subjects at most slots: a (units, slots) block for each stratum."""

    blocks: list[tuple[slice, slice, Floats]]
    slots: int

    def totals(self, weights: Floats) -> Floats:
        totals = np.zeros((len(weights), self.slots))
        for units, slots, subjects in self.blocks:
            totals[:, slots] += weights[:, units] @ subjects
        return totals


@dataclass(frozen=True)
class Layout:
    bounds: Ints
    """Where each stratum's units start, and where the last one's end."""
    tallies: list[Tally]
    contents: Sequence[Subjects | Entries | Hands]
    batched: bool


def lay_out(samples: Sequence[Sample], seed: int) -> Layout:
    """The units of samples over the same rows."""
    batched = max(sum(sample.units) for sample in samples) > EXACT_UP_TO
    bins = [_bins(sample.tally) if batched else np.arange(len(sample.tally.values)) for sample in samples]
    tallies = [_binned(s.tally, b) if batched else s.tally for s, b in zip(samples, bins, strict=True)]
    sizes = [tally.counts.size for tally in tallies]
    if samples[0].cluster is not None:
        slots = np.stack([_row_slots(sample, b) for sample, b in zip(samples, bins, strict=True)])
        bounds, entries = _by_cluster(samples[0], slots, sizes, seed, batched)
        return Layout(bounds, tallies, entries, batched)
    if len(samples) == 1:
        slots = np.flatnonzero(tallies[0].counts)[None]
        subjects = tallies[0].counts.ravel()[slots[0]].astype(np.int64)
    else:
        slots, subjects = _sorted_rows(samples, bins, sizes)
    kinds = _kinds(slots, sizes)
    starts = np.flatnonzero(np.r_[True, (kinds[:, 1:] != kinds[:, :-1]).any(axis=0), True])
    strata = [(slots[:, start:stop], subjects[start:stop]) for start, stop in pairwise(starts)]
    units = [min(each.sum(), BATCHES) if batched else each.sum() for _, each in strata]
    bounds = np.r_[0, np.cumsum(units)]
    contents = [
        _hands(strata, index, size, bounds, seed) if batched else Subjects(np.repeat(slots[index], subjects), size)
        for index, size in enumerate(sizes)
    ]
    return Layout(bounds, tallies, contents, batched)


def by_runs(tally: Tally, subjects: Subjects) -> tuple[Tally, Subjects]:
    """Neighbouring values that one class has to itself, merged. No resample's curve changes, and the work shrinks."""
    held_by = np.sign(tally.counts[0]) - np.sign(tally.counts[1])
    runs = np.r_[0, np.cumsum(held_by[1:] * held_by[:-1] != 1)]
    merged = _binned(tally, runs)
    return merged, Subjects(np.r_[runs, runs + len(merged.values), -1][subjects.slot], merged.counts.size)


def _bins(tally: Tally) -> Ints:
    """A bin for each value. Bins narrow towards each class's tails, as the sampling error does."""
    middles = (tally.rates[:, :-1] + tally.rates[:, 1:]) / 2
    steps = (np.arccos(2 * middles - 1) * (BINS_PER_CLASS / np.pi)).astype(np.int64).sum(axis=0)
    return np.asarray(np.r_[0, np.cumsum(steps[1:] != steps[:-1])])


def _binned(tally: Tally, bins: Ints) -> Tally:
    starts = np.searchsorted(bins, np.arange(bins[-1] + 1))
    return Tally(tally.values[starts], np.add.reduceat(tally.counts, starts, axis=1))


def _row_slots(sample: Sample, bins: Ints) -> Ints:
    return np.where(sample.present, bins[sample.position] + (bins[-1] + 1) * sample.is_positive, -1)


def _kinds(slots: Ints, sizes: list[int]) -> Ints:
    """Negative (0), positive (1) or absent (-1) in each sample. Rows of one kind form a stratum."""
    return np.asarray((slots >= np.array(sizes)[:, None] // 2).astype(np.int8) - (slots < 0))


def _sorted_rows(samples: Sequence[Sample], bins: list[Ints], sizes: list[int]) -> tuple[Ints, Ints]:
    slots = np.stack([_row_slots(sample, b) for sample, b in zip(samples, bins, strict=True)])
    # The narrowest type lets NumPy sort by radix.
    narrow = slots.astype(np.min_scalar_type(-max(sizes)))
    order = np.lexsort((*narrow, *_kinds(slots, sizes)))
    order = order[narrow.max(axis=0)[order] >= 0]
    count = samples[0].count
    return narrow[:, order].astype(np.int64), np.ones(len(order), np.int64) if count is None else count[order]


def _hands(strata: list[tuple[Ints, Ints]], index: int, size: int, bounds: Ints, seed: int) -> Hands:
    blocks = []
    for stratum, (all_slots, subjects) in enumerate(strata):
        slots = np.ascontiguousarray(all_slots[index])
        if slots[0] < 0:
            continue
        hands = np.zeros((size, bounds[stratum + 1] - bounds[stratum]))
        if subjects.sum() > BATCHES:
            deal(seed, stratum, slots, subjects, hands)
        else:
            hands[np.repeat(slots, subjects), np.arange(hands.shape[1])] = 1
        used = slice(slots.min(), slots.max() + 1)
        blocks.append((slice(bounds[stratum], bounds[stratum + 1]), used, hands[used].T.copy()))
    return Hands(blocks, size)


def _by_cluster(
    rows: Sample, slots: Ints, sizes: list[int], seed: int, batched: bool
) -> tuple[Ints, list[Entries | Hands]]:
    """Clusters with a positive and clusters without are the two strata."""
    assert rows.cluster is not None
    used = slots.max(axis=0) >= 0
    kind = np.sign(np.bincount(rows.cluster, used)) + np.sign(np.bincount(rows.cluster, used & rows.is_positive))
    unit_of = np.zeros(len(kind), np.int64)
    bounds = [0]
    for clusters in (np.flatnonzero(kind == 1), np.flatnonzero(kind == 2)):
        units = min(len(clusters), BATCHES) if batched else len(clusters)
        unit_of[clusters] = bounds[-1] + np.random.default_rng(seed).permutation(len(clusters)) % max(units, 1)
        bounds.append(bounds[-1] + units)
    subjects = np.ones(len(used)) if rows.count is None else rows.count.astype(np.float64)
    contents: list[Entries | Hands] = []
    for sample_slots, size in zip(slots, sizes, strict=True):
        kept = sample_slots >= 0
        entries = Entries(unit_of[rows.cluster[kept]], sample_slots[kept], subjects[kept], size)
        contents.append(_dense(entries, bounds[-1]) if batched else entries)
    return np.array(bounds), contents


def _dense(entries: Entries, units: int) -> Hands:
    cells = np.bincount(entries.unit * entries.slots + entries.slot, entries.subjects, units * entries.slots)
    return Hands([(slice(None), slice(None), cells.astype(np.float64).reshape(units, -1))], entries.slots)


@compiled
def _scatter(weights: Floats, unit: Ints, slot: Ints, subjects: Floats, slots: int) -> Floats:
    totals = np.zeros((len(weights), slots))
    for row in range(len(weights)):
        for entry in range(len(unit)):
            # Unsigned indices skip the check for negative ones.
            totals[row, np.uint64(slot[entry])] += weights[row, np.uint64(unit[entry])] * subjects[entry]
    return totals
