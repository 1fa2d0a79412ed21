"""Sorting many floats at the same speed on every processor.

On AMD's Zen 4, NumPy's sort takes four times as long with AVX-512 as without it, and a library cannot turn that off.
So a radix sort by the leading bits does most of the work, and a merge sort mends the rest in about one pass.
"""

import numpy as np

from rocanalysis.stats.arrays import Floats, Ints
from rocanalysis.stats.compiled import compiled, inlined

_DIGIT_BITS = 11
_DIGITS = 3
_LARGEST_DIGIT = (1 << _DIGIT_BITS) - 1


def sorted_values(scores: Floats) -> Floats:
    """The rising values without NaN. `scores` is overwritten."""
    rising = _by_leading_bits(scores.view(np.int64), np.empty(len(scores), np.int64)).view(np.float64)
    rising.sort(kind="stable")
    return rising[: np.searchsorted(rising, np.nan)]


def rough_order(scores: Floats) -> Ints:
    """The rows by rising score, though scores that differ only in their later bits may be out of place."""
    # Keys that carry their row in the last bits sort several times faster than an argsort.
    last_bits = (1 << len(scores).bit_length()) - 1
    keys = scores.view(np.int64) & ~last_bits
    keys |= np.arange(len(scores))
    order = _by_leading_bits(keys, np.empty_like(keys))
    order &= last_bits
    return order


@inlined
def _digit(bits: int, place: int) -> np.uint64:
    """Of a float's leading bits, turned so that they rise with its value. Place 0 is the least significant."""
    rising = bits ^ ((bits >> 63) | (-1 << 63))
    return np.uint64((rising >> (64 - _DIGIT_BITS * (_DIGITS - place))) & _LARGEST_DIGIT)


@compiled
def _by_leading_bits(floats: Ints, spare: Ints) -> Ints:
    """Sorts the bit patterns of floats back and forth between the two arrays, and gives the one that ends up sorted."""
    counts = np.zeros((_DIGITS, _LARGEST_DIGIT + 1), np.uint64)
    for bits in floats:
        for place in range(_DIGITS):
            counts[place, _digit(bits, place)] += np.uint64(1)
    for place in range(_DIGITS):
        next_free, start = counts[place], np.uint64(0)
        for value in range(len(next_free)):
            next_free[value], start = start, start + next_free[value]
        for bits in floats:
            digit = _digit(bits, place)
            spare[next_free[digit]] = bits
            next_free[digit] += np.uint64(1)
        floats, spare = spare, floats
    return floats
