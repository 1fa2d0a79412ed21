"""Whether each sample's confidence bands hold the true curve."""

import math
from dataclasses import replace

import numpy as np

from rocanalysis.config.simulation import SimulationMethods
from rocanalysis.simulation.accuracy import Measured
from rocanalysis.simulation.populations import Truth
from rocanalysis.simulation.samples import Batch
from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.bands import joint_region
from rocanalysis.stats.binormal import BinormalCurve

FPR = np.arange(1, 100) / 100
"""Where the true curve is checked."""


def measure_bands(batch: Batch, truth: Truth, methods: SimulationMethods) -> Measured:
    true = truth.sensitivity(FPR)
    for name, limits in band_limits(batch, methods).items():
        lower, upper = limits[:, 0], limits[:, 1]
        inside = np.where(np.isnan(lower), np.nan, (lower <= true + 1e-12) & (true <= upper + 1e-12))
        yield "coverage", name, inside.min(axis=1)
        yield "coverage_pointwise", name, inside.mean(axis=1)
        yield "width", name, (upper - lower).mean(axis=1)


def band_limits(batch: Batch, methods: SimulationMethods) -> dict[str, Floats]:
    """Each band's lower and upper limits at FPR, with shape (batch, 2, points)."""
    modelled = any(not name.endswith("joint_region") for name in methods.bands)
    curves = [model.curve for model in batch.normal_models()] if modelled else []
    limits: dict[str, Floats] = {}
    for name in methods.bands:
        corrected, level = not name.startswith("thesis_"), methods.confidence
        if name.endswith("joint_region"):
            ranked = np.argsort(batch.values, axis=1) >= batch.negatives.size
            counts = np.stack([~ranked, ranked], axis=1).astype(np.float64)
            region = joint_region(counts, FPR, math.sqrt(level) if corrected else level)
            limits[name] = np.stack([region.lower, region.upper], axis=1)
        else:
            used = curves if corrected else map(large_sample, curves)
            bands = (curve.band(FPR, level, simultaneous=name.endswith("working_hotelling")) for curve in used)
            limits[name] = np.array([(band.lower, band.upper) for band in bands])
    return limits


def large_sample(curve: BinormalCurve) -> BinormalCurve:
    """The curve whose bands are the thesis's, with no allowance for small samples."""
    return replace(curve, df=math.inf)
