"""Arrays are matched by position. pandas objects also carry row labels, which must not say otherwise."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import wraps
from itertools import combinations
from typing import TYPE_CHECKING, ParamSpec, TypeVar

from rocanalysis.errors import InputError

if TYPE_CHECKING:
    from pandas import Index

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def rows_aligned(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Refuse Series and DataFrames that pair up in one way by position and in another by their indexes."""

    @wraps(function)
    def checked(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        indexes = _indexes([*args, *kwargs.values()])
        if any(_disagree(first, second) for first, second in combinations(indexes, 2)):
            raise InputError(
                "The indexes of the pandas objects put the rows in different orders. Take all from one DataFrame, "
                "or pass .to_numpy() if the rows do match by position."
            )
        return function(*args, **kwargs)

    return checked


def _indexes(arguments: Iterable[object]) -> Iterator["Index"]:
    # A caller with plain arrays should not wait for pandas to be imported.
    if pandas := sys.modules.get("pandas"):
        for argument in arguments:
            if isinstance(argument, pandas.Series | pandas.DataFrame):
                yield argument.index
            elif isinstance(argument, Mapping):
                yield from _indexes(argument.values())


def _disagree(first: "Index", second: "Index") -> bool:
    """Beside other labels, plain row numbers are no labels: they come with any Series made from an array."""
    if len(first) != len(second) or first.equals(second):
        return False
    shared = first.to_flat_index().isin(second.to_flat_index())
    numbered = any(index.equals(sys.modules["pandas"].RangeIndex(len(index))) for index in (first, second))
    return bool(shared.all() if numbered else shared.any())
