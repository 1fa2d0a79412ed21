"""Permutation tests that two whole curves are equal: Venkatraman and Begg (1996), and Venkatraman (2000).

The statistic is the distance between the two markers' error rates, summed over all ranks of the
cut-off. Tied subjects are spread evenly over the ranks that they share, just as the curve crosses
a tie in a straight line. So no tie is ever broken, and the order of the rows plays no part.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rocanalysis.stats.arrays import Floats, Ints
from rocanalysis.stats.compare.areas import no_interval
from rocanalysis.stats.compiled import compiled
from rocanalysis.stats.estimate import Estimate, UndefinedError
from rocanalysis.stats.parallel import side_by_side
from rocanalysis.stats.sample import Sample

MOST_SUBJECTS = 10_000_000
_CHUNK_CELLS = 500_000
Moves = NDArray[np.uint8]


@dataclass(frozen=True)
class _Design:
    """Two tallies on one scale of ranks, and the units that a permutation may move to the other curve."""

    counts: tuple[Floats, Floats]
    edges: tuple[Floats, Floats]
    """Where on the scale each of a tally's values starts, and where the last one ends."""
    weights: Floats
    """Shape (curve, class): the length of scale that one subject takes up."""
    units: tuple[Ints, Ints]
    slots: tuple[Ints, Ints]
    """Unit `units[curve][i]` holds a subject at `slots[curve][i]` of that curve's flattened counts."""
    draw: Callable[[np.random.Generator, int], Moves]
    """Which units move, in each of so many permutations."""
    factor: float = 1


def venkatraman(first: Sample, second: Sample, replicates: int, seed: int) -> Estimate:
    """The test for samples that share all of their rows, only their negatives, or none."""
    try:
        design = _design(first, second)
    except UndefinedError as reason:
        return Estimate.undefined(reason)
    distances = _distance_function(design)
    units = design.draw(np.random.default_rng(seed), 1).shape[1]
    step = max(_CHUNK_CELLS // units, 1)

    def of_chunk(start: int) -> Floats:
        return distances(design.draw(np.random.default_rng([seed, start]), min(step, replicates - start)))

    observed = float(distances(np.zeros((1, units), np.uint8))[0])
    permuted = np.concatenate(side_by_side(of_chunk, range(0, replicates, step)))
    as_far = int(np.count_nonzero(permuted >= observed * (1 - 1e-9) - 1e-6))
    statistic = round(observed, 6) * design.factor
    return Estimate(statistic, statistic=statistic, p_value=(as_far + 1) / (replicates + 1))


def _design(first: Sample, second: Sample) -> _Design:
    if reason := no_interval([first, second]):
        raise UndefinedError(reason)
    if max(sum(first.sizes), sum(second.sizes)) > MOST_SUBJECTS:
        raise UndefinedError(f"the permutation test takes at most {MOST_SUBJECTS:,} subjects")
    if np.array_equal(first.present, second.present):
        return _paired(first, second)
    if first.cluster is not None:
        raise UndefinedError("the permutation test of subgroups assumes independent rows")
    return _shared_negatives(first, second) if (first.present & second.present).any() else _unpaired(first, second)


def _paired(first: Sample, second: Sample) -> _Design:
    """A subject, or a whole cluster, exchanges its ranks by the two markers."""
    rows = np.flatnonzero(first.present)
    one, other = (each.position[rows] + len(each.tally.values) * each.is_positive[rows] for each in (first, second))
    order = np.lexsort((other, one))
    if first.count is not None:
        order = np.repeat(order, first.count[rows[order]])
    unit = np.arange(len(order))
    if first.cluster is not None:
        unit = np.unique(first.cluster[rows[order]], return_inverse=True)[1]
    units = int(unit.max()) + 1

    def draw(rng: np.random.Generator, permutations: int) -> Moves:
        return np.unpackbits(rng.integers(0, 256, (permutations, units // 8 + 1), np.uint8), axis=1, count=units)

    counts, weights = (first.tally.counts, second.tally.counts), np.ones((2, 2))
    return _Design(counts, _rank_edges(counts, weights), weights, (unit, unit), (one[order], other[order]), draw)


def _unpaired(first: Sample, second: Sample) -> _Design:
    """Both groups are ranked as if they had the pooled prevalence, and subjects are dealt afresh within class."""
    counts, sizes = (first.tally.counts, second.tally.counts), np.array([first.sizes, second.sizes])
    weights = sizes.sum(axis=0) / sizes
    return _dealt(counts, _rank_edges(counts, weights), weights, (0, 1))


def _shared_negatives(first: Sample, second: Sample) -> _Design:
    """The negatives stay, and give the positives of both groups a common scale to be dealt on."""
    values = np.union1d(first.tally.values, second.tally.values)
    counts = np.zeros((2, len(values))), np.zeros((2, len(values)))
    for spread, sample in zip(counts, (first, second), strict=True):
        spread[:, np.searchsorted(values, sample.tally.values)] = sample.tally.counts
    sizes, edges = np.array([first.sizes, second.sizes]), np.arange(len(values) + 1.0)
    return _dealt(counts, (edges, edges), sizes.sum(axis=0) / sizes, (1,))


def _dealt(
    counts: tuple[Floats, Floats], edges: tuple[Floats, Floats], weights: Floats, moving: tuple[int, ...]
) -> _Design:
    one, other = (
        np.repeat(np.arange(each.size), (each * np.isin([[0], [1]], moving)).ravel().astype(np.int64))
        for each in counts
    )
    status = np.r_[one // counts[0].shape[1], other // counts[1].shape[1]]
    home = np.repeat(np.array([0, 1], np.uint8), [len(one), len(other)])
    classes = [np.flatnonzero(status == each) for each in moving]

    def draw(rng: np.random.Generator, permutations: int) -> Moves:
        dealt = np.tile(home, (permutations, 1))
        for members in classes:
            dealt[:, members] = rng.permuted(dealt[:, members], axis=1)
        return dealt ^ home

    units = np.arange(len(one)), len(one) + np.arange(len(other))
    length = float(weights[0] @ counts[0].sum(axis=1))
    return _Design(counts, edges, weights, units, (one, other), draw, 1 / length**2)


def _rank_edges(counts: tuple[Floats, Floats], weights: Floats) -> tuple[Floats, Floats]:
    # Rounded, so that edges which are equal in exact arithmetic meet.
    one, other = (
        np.r_[0, (np.cumsum(each, axis=1) * weight[:, None]).sum(axis=0)].round(6)
        for each, weight in zip(counts, weights, strict=True)
    )
    other[-1] = one[-1]
    return one, other


def _distance_function(design: _Design) -> Callable[[Moves], Floats]:
    """Cuts the scale into pieces that each lie within one value of either tally."""
    knots = np.union1d(*design.edges)
    blocks = np.stack([np.searchsorted(edges, knots[:-1], side="right") - 1 for edges in design.edges])
    shares = np.stack([np.diff(knots) / np.diff(edges)[at] for edges, at in zip(design.edges, blocks, strict=True)])
    # The two tallies lie end to end in one flat array.
    widths = np.array([each.shape[1] for each in design.counts])
    starts = np.array([0, 2 * widths[0]])
    pieces = np.stack([starts[curve] + status * widths[curve] + blocks[curve] for curve in (0, 1) for status in (0, 1)])
    counts = np.concatenate([each.ravel() for each in design.counts])
    units, slots = np.concatenate(design.units), np.r_[design.slots[0], starts[1] + design.slots[1]]
    ranks = round(float(design.weights[0] @ design.counts[0].sum(axis=1)))
    indices = units.astype(np.uint32), slots.astype(np.uint32), np.ascontiguousarray(pieces.T, np.uint32)
    return lambda moves: _distances(moves, *indices, counts, shares.T.copy(), design.weights, ranks)


@compiled
def _distances(
    moves: Moves,
    units: NDArray[np.uint32],
    slots: NDArray[np.uint32],
    pieces: NDArray[np.uint32],
    counts: Floats,
    shares: Floats,
    weights: Floats,
    ranks: int,
) -> Floats:
    distances = np.empty(len(moves))
    moved, missed = np.empty(len(counts)), np.zeros((2, ranks + 4))
    for row in range(len(moves)):
        moved[:] = 0
        for entry in range(len(units)):
            moved[slots[entry]] += moves[row, units[entry]]
        for curve in range(2):
            other, rank, positives = 1 - curve, 0.0, 0.0
            for piece in range(len(pieces)):
                own, foreign = shares[piece, curve], shares[piece, other]
                at = pieces[piece, 2 * curve]
                width = weights[curve, 0] * ((counts[at] - moved[at]) * own + moved[pieces[piece, 2 * other]] * foreign)
                at = pieces[piece, 2 * curve + 1]
                rise = weights[curve, 1] * (
                    (counts[at] - moved[at]) * own + moved[pieces[piece, 2 * other + 1]] * foreign
                )
                width += rise
                slope, start = rise / (width + 1e-300), int(rank) + 1
                # Always writing two ranks spares most pieces a branch. A later piece overwrites what is not ours.
                missed[curve, np.uint64(start)] = positives + slope * (start - rank)
                missed[curve, np.uint64(start + 1)] = positives + slope * (start + 1 - rank)
                for k in range(start + 2, int(rank + width) + 1):
                    missed[curve, k] = positives + slope * (k - rank)
                rank += width
                positives += rise
        total = 0.0
        for k in range(1, ranks):
            total += abs(missed[0, k] - missed[1, k])
        # Each further positive below a rank means one more negative above it.
        distances[row] = 2 * total
    return distances
