"""The decorators for the few loops that NumPy cannot run fast enough.

Loops over all rows are handed their output arrays, because NumPy gets large ones from the system much faster.
"""

from collections.abc import Callable
from typing import TypeVar, cast

import numba
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., object])


def compiled(function: Function) -> Function:
    """Compile on first use and keep the result on disk. Threads may run it side by side."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def vectorised(function: Function) -> Function:
    """As `compiled`, but free to add in any order. Sums of whole numbers are exact all the same."""
    return cast(Function, numba.njit(cache=True, nogil=True, fastmath={"reassoc"})(function))


def inlined(function: Function) -> Function:
    """Leave a function as it is, but let compiled ones in the same file call it."""
    return register_jitable(function)
