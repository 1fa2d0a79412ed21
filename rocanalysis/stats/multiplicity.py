"""Adjusting p-values for the number of tests. NaN stays NaN and is not counted."""

import numpy as np

from rocanalysis.stats.arrays import Floats


def holm(p_values: Floats) -> Floats:
    """Holm's (1979) step-down adjustment, which controls the chance of any false finding."""
    order = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))]
    adjusted = np.full(len(p_values), np.nan)
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return adjusted.clip(max=1)


def false_discovery_rates(p_values: Floats) -> Floats:
    """Benjamini and Hochberg's (1995) adjustment, which controls the expected share of false findings."""
    order = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))][::-1]
    adjusted = np.full(len(p_values), np.nan)
    adjusted[order] = np.minimum.accumulate(p_values[order] * len(order) / np.arange(len(order), 0, -1))
    return adjusted
