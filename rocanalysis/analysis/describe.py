"""How a marker or a baseline column is distributed in each class."""

import operator

import numpy as np

from rocanalysis.analysis.findings import MAX_POINTS, Findings
from rocanalysis.analysis.marker import sample_of
from rocanalysis.ingest.dataset import Column, Dataset
from rocanalysis.results.records import exact_text
from rocanalysis.stats.arrays import Bools, Floats
from rocanalysis.stats.estimate import Estimate, Estimates
from rocanalysis.stats.sample import Tally
from rocanalysis.stats.scale import Observed, classes, own_scale

_QUANTILES = {"minimum": 0, "lower_quartile": 0.25, "median": 0.5, "upper_quartile": 0.75, "maximum": 1}


def describe(column: Column, tally: Tally, findings: Findings, *, as_categories: bool) -> None:
    """`tally` holds the column's own values, not oriented ones."""
    findings = findings.about(tally.sizes)
    if not column.levels:
        for status, group in zip(("negative", "positive"), classes(tally), strict=True):
            if group.size:
                findings.add_all("descriptive", _location_and_spread(group, column), status)
    if as_categories and len(tally.values) <= MAX_POINTS:
        _categories(column, tally, findings)
    elif np.isfinite(tally.values).any():
        _histogram(tally, findings)


def describe_baseline(name: str, dataset: Dataset, findings: Findings) -> None:
    column = dataset.covariates.get(name) or dataset.markers[name]
    tally = sample_of(column, dataset).tally
    describe(
        column,
        tally,
        findings.about(marker=name),
        as_categories=bool(column.levels) or len(tally.values) <= 2,
    )


def _location_and_spread(group: Observed, column: Column) -> Estimates:
    # The quartiles of R, NumPy and spreadsheets, which readers will check against.
    ranks = 1 + (group.size - 1) * np.array(list(_QUANTILES.values()))
    exact, under, over = group.at_ranks(np.concatenate([ranks, np.floor(ranks), np.ceil(ranks)])).reshape(3, -1)
    unknown = (under != over) & (_outside_range(under, column) | _outside_range(over, column))
    found = Estimates()
    for name, value, withheld in zip(_QUANTILES, exact, unknown, strict=True):
        known = Estimate(value, note=_beyond_range(value, column))
        found[name] = Estimate.undefined("it rests on a result with no measured value") if withheld else known
    if _outside_range(group.values[0, [0, -1]], column).any():
        found["mean"] = found["sd"] = Estimate.undefined("some results have no measured value")
        return found
    scale = own_scale([group])
    scaled, unit = scale.of(group), scale.unit.item()
    found["mean"] = Estimate(scaled.mean.item() * unit)
    found["sd"] = Estimate(scaled.sd.item() * unit) if group.size > 1 else Estimate.undefined("there is one subject")
    return found


def _beyond_range(value: float, column: Column) -> str:
    """Such a value is held as the next float past the limit, which must not pass for a measurement."""
    for limit, side, beyond in ((column.below, "below", operator.lt), (column.above, "above", operator.gt)):
        if limit is not None and beyond(value, limit):
            return f"known only to lie {side} {exact_text(limit)}"
    return ""


def _outside_range(values: Floats, column: Column) -> Bools:
    below = -np.inf if column.below is None else column.below
    above = np.inf if column.above is None else column.above
    return np.isinf(values) | (values < below) | (values > above)


def _categories(column: Column, tally: Tally, findings: Findings) -> None:
    values = np.arange(1.0, len(column.levels) + 1) if column.levels else tally.values
    counts = np.zeros((2, len(values)))
    counts[:, np.searchsorted(values, tally.values)] = tally.counts
    columns = {"value": values, "negative": counts[0], "positive": counts[1]}
    findings.add_series("categories", "descriptive", columns, labels=column.levels)


def _histogram(tally: Tally, findings: Findings) -> None:
    """Counts in even bins, of the logarithm for skewed positive values. The end bins hold far outliers too."""
    finite = np.isfinite(tally.values)
    pooled = Observed(tally.values[finite][None], tally.counts.sum(axis=0)[finite])
    least, low, lower, median, upper, high, most = pooled.quantiles(np.array([0, 0.05, 0.25, 0.5, 0.75, 0.95, 1]))[0]
    logarithmic = bool(least > 0 and high > 10 * low and high - median > 3 * (median - low))
    mapped = np.log10([least, lower, upper, most]) if logarithmic else np.array([least, lower, upper, most])
    # In halves, so that the widest range of floats cannot overflow.
    least, lower, upper, most = (mapped / 2).tolist()
    fence = 10 * (upper - lower) or np.inf
    start, end = max(least, lower - fence), min(most, upper + fence)
    margin = 0 if end > start else max(abs(start), 1) / 4
    edges = 2 * np.linspace(start - margin, end + margin, int(np.clip(2 * pooled.size ** (1 / 3), 8, 40)) + 1)
    edges = 10**edges if logarithmic else edges
    bins = np.searchsorted(edges[1:-1], tally.values, side="right")
    negative, positive = (np.bincount(bins, counts, len(edges) - 1) for counts in tally.counts)
    beyond = start > least or end < most or not finite.all()
    findings.add_series(
        "histogram",
        "descriptive",
        {"left": edges[:-1], "right": edges[1:], "negative": negative, "positive": positive},
        "log" if logarithmic else "",
        note="the end bins also hold the values beyond them" * beyond,
    )
