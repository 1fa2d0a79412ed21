"""Puts rows in an order that their contents alone decide, so that resampling ignores the file's order."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocanalysis.ingest.arrow import Indices
from rocanalysis.ingest.dataset import Column, Dataset


def _hash_rows(columns: Iterable[NDArray[Any] | None], length: int) -> NDArray[np.uint64]:
    state = np.zeros(length, np.uint64)
    for column in columns:
        if column is not None:
            # NaN has many bit patterns, and zero has two.
            state ^= np.where(np.isnan(column), np.nan, column + 0.0).view(np.uint64)
            # SplitMix64's mixing step.
            state += np.uint64(0x9E3779B97F4A7C15)
            for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
                state ^= state >> np.uint64(shift)
                state *= np.uint64(factor)
            state ^= state >> np.uint64(31)
    return state


def _canonical_order(data: Dataset) -> Indices:
    length = len(data.is_positive)
    markers = [held for column in data.markers.values() for held in (column.values, column.indeterminate)]
    main = _hash_rows([data.is_positive, data.count, data.cluster, *markers], length)
    described = [*(group.index for group in data.groups.values()), *(c.values for c in data.covariates.values())]
    # These only break ties, so adding a subgroup or a covariate leaves the markers' resamples as they were.
    return np.lexsort((_hash_rows(described, length), main)) if described else np.argsort(main)


def in_canonical_order(data: Dataset) -> Dataset:
    order = _canonical_order(data)

    def reorder(held: NDArray[Any] | None) -> NDArray[Any] | None:
        return None if held is None else held[order]

    def reorder_all(columns: dict[str, Column]) -> dict[str, Column]:
        return {
            name: replace(column, values=column.values[order] + 0.0, indeterminate=reorder(column.indeterminate))
            for name, column in columns.items()
        }

    return replace(
        data,
        is_positive=data.is_positive[order],
        markers=reorder_all(data.markers),
        count=reorder(data.count),
        cluster=reorder(data.cluster),
        groups={name: replace(group, index=group.index[order]) for name, group in data.groups.items()},
        covariates=reorder_all(data.covariates),
        subject_id=reorder(data.subject_id),
    )
