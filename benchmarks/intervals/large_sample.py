"""The large-sample bootstrap against the exact one, on the same data."""

from unittest import mock

import numpy as np

from benchmarks.intervals.checks import AREAS, BAND_FPR, HEIGHTS, LEVEL
from benchmarks.intervals.designs import Design
from rocanalysis.stats import units
from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.auc import bootstrap_auc
from rocanalysis.stats.cutoffs import chosen_cutoff
from rocanalysis.stats.empirical import empirical_summary, pointwise_band
from rocanalysis.stats.resampling import resample
from rocanalysis.stats.rules import YOUDEN
from rocanalysis.stats.sample import Sample

DESIGNS = [
    Design("large", "SD doubled", 0.76, (12_000, 12_000)),
    Design("large", "exponential", 0.97, (24_000, 200)),
    Design("large", "normal", 0.9, (15_000, 9_000), "tied"),
    Design("large", "normal", 0.9, (12_000, 9_000), "tied", correlation=0.6),
]


def limits(sample: Sample, replicates: int, seed: int, *, exact: bool) -> Floats:
    """The lower and the upper limit of each resampled quantity."""
    with mock.patch.object(units, "EXACT_UP_TO", np.inf if exact else units.EXACT_UP_TO):
        resamples = resample([sample], replicates, seed)[0]
    assert resamples.layout.batched != exact
    at_cutoff = chosen_cutoff(resamples, YOUDEN, LEVEL).measures
    results = [
        bootstrap_auc(resamples, LEVEL),
        *(empirical_summary(resamples, summary, LEVEL) for summary in (AREAS[0], AREAS[2], HEIGHTS[0])),
        *(at_cutoff[name] for name in ("youden", "sensitivity", "specificity")),
    ]
    band = pointwise_band(resamples, BAND_FPR, LEVEL)
    return np.vstack([[(each.lower, each.upper) for each in results], np.column_stack([band.lower, band.upper])])


def agreement(design: Design, seed: int, replicates: int = 2000) -> Floats:
    """Against the exact limits: those of the large-sample bootstrap, then exact ones with another seed.

    For each: the mean and the largest shift of a limit over its interval's width, and the mean ratio of widths.
    """
    sample = design.draw(np.random.default_rng(seed))
    exact = limits(sample, replicates, seed, exact=True)
    others = np.stack([limits(sample, replicates, seed, exact=False), limits(sample, replicates, seed + 1, exact=True)])
    shifts = np.abs(others - exact) / np.diff(exact)
    widths = np.diff(others) / np.diff(exact)
    return np.column_stack([shifts.mean(axis=(1, 2)), shifts.max(axis=(1, 2)), widths.mean(axis=(1, 2))])
