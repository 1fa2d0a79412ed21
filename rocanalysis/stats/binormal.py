"""A binormal curve, ROC(t) = Phi(a + b Phi^-1(t)), and what the delta method says about it."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.bands import Band
from rocanalysis.stats.estimate import Estimate, Estimates, html_table
from rocanalysis.stats.intervals import critical_value, mapped_back, wald
from rocanalysis.stats.summaries import PartialArea, Summary

WHOLE_AREA = PartialArea("fpr", 0, 1)


@dataclass(frozen=True)
class BinormalCurve:
    """Estimates of a and b with their covariance matrix."""

    a: float
    b: float
    covariance: Floats
    df: float = math.inf
    """Degrees of freedom of the t and F quantiles that stand in for the normal and chi-square ones."""
    no_interval: str = ""
    """Why the covariance must not be used, if so."""

    def sensitivity(self, fpr: Floats) -> Floats:
        return np.asarray(special.ndtr(self.a + self.b * special.ndtri(fpr)))

    def parameters(self, confidence: float) -> Estimates:
        se_a, se_b = np.sqrt(np.diag(self.covariance))
        log_b = wald(math.log(self.b), se_b / self.b, confidence, name="delta_log", df=self.df)
        return Estimates(
            binormal_a=self.vetted(wald(self.a, se_a, confidence, name="delta", df=self.df)),
            binormal_b=self.vetted(mapped_back(log_b, np.exp, self.b, se_b)),
        )

    def gradient(self, summary: Summary) -> Floats:
        """The summary's derivatives in a and in b."""
        step_a, step_b = 1e-5, 1e-5 * self.b
        values = summary.of_binormal(
            self.a + step_a * np.array([1, -1, 0, 0]), self.b + step_b * np.array([0, 0, 1, -1])
        )
        return np.asarray((values[::2] - values[1::2]) / (2 * np.array([step_a, step_b])))

    def summary(self, summary: Summary, confidence: float) -> Estimate:
        """An area or a height, with limits made on the probit scale and the test against the diagonal."""
        value = float(summary.of_binormal(np.array([self.a]), np.array([self.b]))[0])
        gradient = self.gradient(summary)
        se = math.sqrt(max(float(gradient @ self.covariance @ gradient), 0))
        top = summary.maximum
        return self.vetted(probit_interval(value / top, se / top, confidence, summary.chance / top, self.df)).rescaled(
            0, top
        )

    def band(self, fpr: Floats, confidence: float, *, simultaneous: bool) -> Band:
        """Pointwise limits, or the Working-Hotelling band, at false positive rates strictly inside (0, 1)."""
        z = special.ndtri(fpr)
        (var_a, cov), (_, var_b) = self.covariance
        multiple = _working_hotelling(confidence, self.df) if simultaneous else critical_value(confidence, self.df)
        centre, margin = self.a + self.b * z, multiple * np.sqrt(var_a + 2 * z * cov + z * z * var_b)
        return Band(fpr, special.ndtr(centre - margin), special.ndtr(centre + margin), simultaneous)

    @property
    def chance_crossing(self) -> float:
        """The false positive rate at which the curve crosses the diagonal; NaN if it never does."""
        return math.nan if self.b == 1 else float(special.ndtr(self.a / (1 - self.b)))

    @property
    def hooked(self) -> bool:
        """Whether the curve visibly dips under the diagonal: |a / (1 - b)| < 2 (Hillis and Berbaum 2011)."""
        return 0 < self.a < 2 * abs(1 - self.b)

    def vetted(self, result: Estimate) -> Estimate:
        """The result, less its uncertainty if this curve's covariance must not be used."""
        return Estimate(result.estimate).without_interval(self.no_interval) if self.no_interval else result

    def _repr_html_(self) -> str:
        return html_table(self.parameters(0.95) | {"auc": self.summary(WHOLE_AREA, 0.95)})


def probit_interval(share: float, se: float, confidence: float, null: float, df: float) -> Estimate:
    """Limits for a quantity between 0 and 1, symmetric on the probit scale."""
    if not 1e-10 < share < 1 - 1e-10:
        return Estimate(share).without_interval("the fitted value is at the end of its range")
    probit = float(special.ndtri(share))
    slope = math.sqrt(2 * math.pi) * math.exp(probit**2 / 2)
    linked = wald(probit, se * slope, confidence, name="delta_probit", null=special.ndtri(null), df=df)
    return mapped_back(linked, special.ndtr, share, se)


def _working_hotelling(confidence: float, df: float) -> float:
    """The root of 2 F(2, df), which tends to the thesis's sqrt(-2 ln alpha)."""
    log_alpha = math.log(1 - confidence)
    return math.sqrt(-2 * log_alpha if math.isinf(df) else df * math.expm1(-2 * log_alpha / df))
