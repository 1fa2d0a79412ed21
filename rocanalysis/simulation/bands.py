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
from rocanalysis.stats.estimate import UndefinedError
from rocanalysis.stats.normal_model import NormalModel
from rocanalysis.stats.sample import Sample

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
    is_positive = np.arange(batch.values.shape[1]) >= batch.negatives.size
    modelled = any(not name.endswith("joint_region") for name in methods.bands)
    curves = [
        _binormal_curve(batch, row, Sample(is_positive, batch.values[row], batch.sign))
        for row in range(len(batch) * modelled)
    ]
    limits = {}
    for name in methods.bands:
        corrected = not name.startswith("thesis_")
        if name.endswith("joint_region"):
            ranked = is_positive[np.argsort(batch.values, axis=1)]
            counts = np.stack([~ranked, ranked], axis=1).astype(np.float64)
            region = joint_region(counts, FPR, math.sqrt(methods.confidence) if corrected else methods.confidence)
            limits[name] = np.stack([region.lower, region.upper], axis=1)
            continue
        limits[name] = np.full((len(batch), 2, len(FPR)), np.nan)
        for row, curve in enumerate(curves):
            if curve is not None:
                used = curve if corrected else large_sample(curve)
                band = used.band(FPR, methods.confidence, simultaneous=name.endswith("working_hotelling"))
                limits[name][row] = band.lower, band.upper
    return limits


def large_sample(curve: BinormalCurve) -> BinormalCurve:
    """The curve with the thesis's normal and chi-square quantiles."""
    return replace(curve, df=math.inf)


def _binormal_curve(batch: Batch, row: int, sample: Sample) -> BinormalCurve | None:
    try:
        if batch.transform != "boxcox_mean":
            return NormalModel.fitted(sample, batch.transform).curve
        assert batch.model_scale.power is not None
        return NormalModel.fitted(sample, batch.model_scale.power[row].item()).curve
    except UndefinedError:
        return None
