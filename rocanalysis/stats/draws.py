"""Random numbers for resampling.

Each (seed, replicate, stratum) has its own SplitMix64 stream (Steele, Lea and Flood 2014), so a
replicate is the same however the work is cut into chunks or threads.
"""

import numpy as np

from rocanalysis.stats.arrays import Floats, Ints
from rocanalysis.stats.compiled import compiled, inlined

_STEP = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)
_LOW_HALF = np.uint64(0xFFFFFFFF)


def _exponential_table(size: int) -> Floats:
    """Means of equally likely slices of Exp(1), as binary fractions so that their sums are exact."""
    tails = np.arange(size, 0, -1) / size
    return np.asarray(np.round(-np.diff(tails * (1 - np.log(tails)), append=0) * size * 2**16) / 2**16)


_EXPONENTIALS = _exponential_table(4096)


@inlined
def _mix(state: np.uint64) -> np.uint64:
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state ^ (state >> np.uint64(31))


@inlined
def _stream(seed: int, replicate: int, stratum: int) -> np.uint64:
    return _mix(_mix(_mix(np.uint64(seed) + _STEP) + np.uint64(replicate)) + np.uint64(stratum))


@inlined
def _below(bits: np.uint64, size: int) -> np.uint64:
    """32 random bits as a whole number below `size`."""
    return (bits * np.uint64(size)) >> _HALF


@compiled
def times_drawn(seed: int, first: int, stop: int, bounds: Ints, places: Ints, width: int) -> Floats:
    """Resample every stratum, between two `bounds`, to its own size, and count each draw at its unit's place.

    A stratum whose places are negative is passed over.
    """
    weights = np.zeros((stop - first, width))
    for replicate in range(first, stop):
        drawn = weights[replicate - first]
        for stratum in range(len(bounds) - 1):
            # Unsigned indices skip the check for negative ones.
            place = places[bounds[stratum] : bounds[stratum + 1]].view(np.uint64)
            state, size = _stream(seed, replicate, stratum), len(place)
            if size == 0 or places[bounds[stratum]] < 0:
                continue
            for _ in range(size // 2):
                state += _STEP
                bits = _mix(state)
                drawn[place[_below(bits >> _HALF, size)]] += 1
                drawn[place[_below(bits & _LOW_HALF, size)]] += 1
            if size % 2:
                drawn[place[_below(_mix(state + _STEP) >> _HALF, size)]] += 1
    return weights


@compiled
def exponential_weights(seed: int, first: int, stop: int, units: int) -> Floats:
    """The weights of Rubin's Bayesian bootstrap, before they are normalised."""
    weights = np.empty((stop - first, units))
    for replicate in range(first, stop):
        state = _stream(seed, replicate, -1)
        for unit in range(units):
            state += _STEP
            weights[replicate - first, unit] = _EXPONENTIALS[_below(_mix(state) >> _HALF, len(_EXPONENTIALS))]
    return weights


@compiled
def deal(seed: int, stratum: int, slots: Ints, subjects: Ints, hands: Floats) -> None:
    """Deal the `subjects` at each of the `slots` at random into the columns of `hands`."""
    state = _stream(seed, -1, stratum)
    for entry in range(len(slots)):
        for _ in range(subjects[entry]):
            state += _STEP
            hands[slots[entry], _below(_mix(state) >> _HALF, hands.shape[1])] += 1
