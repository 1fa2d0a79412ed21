"""Numbers that sum up a part of a curve: a partial area, or its height at one point.

Each is defined for counts and for a binormal curve, so estimation and comparison are written once.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import special

from rocanalysis.stats.arrays import Counts, Floats
from rocanalysis.stats.curve import mirrored, trace
from rocanalysis.stats.estimate import Estimate


@dataclass(frozen=True)
class PartialArea:
    """The area over a range of false positive rates, or beside a range of sensitivities."""

    axis: Literal["fpr", "sensitivity"]
    low: float
    high: float
    quantity = "partial_auc"

    @property
    def setting(self) -> str:
        return f"{self.axis} {self.low:.10g}-{self.high:.10g}"

    @property
    def mirror(self) -> bool:
        """Whether the range is one of errors among the positives."""
        return self.axis == "sensitivity"

    @property
    def error_rates(self) -> Floats:
        return np.array([1 - self.high, 1 - self.low] if self.mirror else [self.low, self.high], dtype=float)

    @property
    def maximum(self) -> float:
        return self.high - self.low

    @property
    def chance(self) -> float:
        """The area under the diagonal."""
        return self.maximum * float(self.error_rates.mean())

    def of_counts(self, counts: Counts) -> Floats:
        areas = trace(mirrored(counts) if self.mirror else counts, self.error_rates)[1]
        return np.asarray(np.minimum(areas[:, 1] - areas[:, 0], self.maximum))

    def of_binormal(self, a: Floats, b: Floats) -> Floats:
        a, b = (a / b, 1 / b) if self.mirror else (a, b)
        start, end = (_binormal_area_to(rate, a, b) for rate in self.error_rates)
        return np.asarray(np.clip(end - start, 0, self.maximum))

    def standardized(self, raw: Estimate) -> Estimate:
        """McClish's (1989) index: 0.5 on the diagonal and 1 at the maximum."""
        factor = 0.5 / (self.maximum - self.chance)
        index = raw.rescaled(1 - factor * self.maximum, factor)
        return index.noting("below 0.5: the curve lies under the diagonal here" * (raw.estimate < self.chance))


@dataclass(frozen=True)
class Height:
    """The sensitivity at a given specificity, or the reverse."""

    given: Literal["specificity", "sensitivity"]
    level: float
    maximum = 1.0

    @property
    def quantity(self) -> str:
        return "specificity_at_sensitivity" if self.mirror else "sensitivity_at_specificity"

    @property
    def setting(self) -> str:
        return f"{self.given} {self.level:.10g}"

    @property
    def mirror(self) -> bool:
        return self.given == "sensitivity"

    @property
    def error_rates(self) -> Floats:
        return np.array([round(1 - self.level, 15)])

    @property
    def chance(self) -> float:
        return float(self.error_rates[0])

    def of_counts(self, counts: Counts) -> Floats:
        return trace(mirrored(counts) if self.mirror else counts, self.error_rates)[0][:, 0]

    def of_binormal(self, a: Floats, b: Floats) -> Floats:
        a, b = (a / b, 1 / b) if self.mirror else (a, b)
        return np.asarray(special.ndtr(a + b * special.ndtri(self.chance)))


Summary = PartialArea | Height


def _binormal_area_to(fpr: float, a: Floats, b: Floats) -> Floats:
    """A bivariate normal probability with correlation -b / sqrt(1 + b^2), by Owen's (1956) T function."""
    root = np.hypot(1, b)
    if fpr in (0, 1):
        return np.asarray(fpr * special.ndtr(a / root))
    # The formula is continuous at zero but divides by these two.
    h, k = (np.where(value == 0, 1e-14, value) for value in (a / root, special.ndtri(fpr)))
    owen = special.owens_t(h, k * root / h + b) + special.owens_t(k, h * root / k + b)
    return np.asarray((special.ndtr(h) + fpr) / 2 - owen - 0.5 * (h * k < 0))
