"""A binormal curve, ROC(t) = Phi(a + b Phi^-1(t)), and the limits that the errors of a and b imply."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import special

from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.bands import Band
from rocanalysis.stats.estimate import Estimate, Estimates, html_table
from rocanalysis.stats.intervals import boundary, critical_value, mapped_back, two_sided_p, wald
from rocanalysis.stats.summaries import PartialArea, Summary

WHOLE_AREA = PartialArea("fpr", 0, 1)
_ANGLES = np.linspace(0, 2 * np.pi, 72, endpoint=False)
_CIRCLE = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_LARGEST_LOG_B = 15
_FARTHEST = 1e6
AT_THE_END = 1e-10


@dataclass(frozen=True)
class BinormalCurve:
    """Estimates of a and b with their covariance matrix."""

    a: float
    b: float
    covariance: Floats
    df: float = math.inf
    """Degrees of freedom of the t and F quantiles for areas, heights and bands; infinite for large-sample ones."""
    no_interval: str = ""
    """Why the covariance must not be used, if so."""
    parameter_df: float = math.inf
    """The same for a and b themselves, which need less allowance."""
    log_b_bias: float = 0
    """By how much the fit tends to overstate log b. The limits of b allow for it."""
    band_df_factor: float = 1
    """The Working-Hotelling band has this many times `df`."""

    def sensitivity(self, fpr: Floats) -> Floats:
        return np.asarray(special.ndtr(self.a + self.b * special.ndtri(fpr)))

    def parameters(self, confidence: float) -> Estimates:
        se_a, se_b = np.sqrt(np.diag(self.covariance))
        centre = math.log(self.b) - self.log_b_bias
        log_b = wald(centre, se_b / self.b, confidence, name="delta_log", df=self.parameter_df)
        # A handful of subjects can leave b without any finite upper limit.
        with np.errstate(over="ignore"):
            b = mapped_back(log_b, np.exp, self.b, se_b)
        b = replace(b, lower=min(b.lower, self.b), upper=max(b.upper, self.b))
        return Estimates(
            binormal_a=self.vetted(wald(self.a, se_a, confidence, name="delta", df=self.parameter_df)),
            binormal_b=self.vetted(b),
        )

    def gradient(self, summary: Summary) -> Floats:
        """The summary's derivatives in a and in b."""
        step_a, step_b = 1e-5, 1e-5 * self.b
        values = summary.of_binormal(
            self.a + step_a * np.array([1, -1, 0, 0]), self.b + step_b * np.array([0, 0, 1, -1])
        )
        return np.asarray((values[::2] - values[1::2]) / (2 * np.array([step_a, step_b])))

    def summary(self, summary: Summary, confidence: float) -> Estimate:
        """An area or a height with its limits, and the test against the diagonal that inverts them."""
        result = self.limits(summary, confidence)
        if result.interval != "ellipse":
            return result

        def excludes_chance(radius: float) -> bool:
            values = summary.of_binormal(*self._ellipse(radius))
            return not values.min() <= summary.chance <= values.max()

        critical = critical_value(confidence, self.df)
        radius = boundary(excludes_chance, *((critical, _FARTHEST) if excludes_chance(critical) else (0, critical)))
        statistic = math.copysign(radius, result.estimate - summary.chance)
        df = self.df if math.isfinite(self.df) else math.nan
        return replace(result, statistic=statistic, df=df, p_value=two_sided_p(statistic, self.df))

    def limits(self, summary: Summary, confidence: float) -> Estimate:
        """An area or a height, with its least and greatest values on the confidence ellipse."""
        value = float(summary.of_binormal(np.array([self.a]), np.array([self.b]))[0])
        gradient = self.gradient(summary)
        se = math.sqrt(max(float(gradient @ self.covariance @ gradient), 0))
        if summary == WHOLE_AREA:
            return self.vetted(probit_interval(value, se, confidence, summary.chance, self.df))
        values = np.append(summary.of_binormal(*self._ellipse(critical_value(confidence, self.df))), value)
        if not np.ptp(values) > AT_THE_END * summary.maximum:
            return self.vetted(at_the_end(value))
        return self.vetted(Estimate(value, se, values.min(), values.max(), "ellipse"))

    def band(self, fpr: Floats, confidence: float, *, simultaneous: bool) -> Band:
        """Pointwise limits, or the Working-Hotelling band, at false positive rates strictly inside (0, 1).

        With infinite `df` they are the classical ones (Ma and Hall 1993), whose ellipse is that of a and b.
        """
        z = special.ndtri(fpr)
        band_df = self.band_df_factor * self.df
        radius = _working_hotelling(confidence, band_df) if simultaneous else critical_value(confidence, self.df)
        if math.isinf(self.df):
            (var_a, cov), (_, var_b) = self.covariance
            margin = radius * np.sqrt(var_a + 2 * z * cov + z * z * var_b)
            deviates = self.a + self.b * z + np.array([-margin, margin])
        else:
            a, b = self._ellipse(radius)
            deviates = a[:, None] + b[:, None] * z
        return Band(fpr, special.ndtr(deviates.min(axis=0)), special.ndtr(deviates.max(axis=0)), simultaneous)

    def _ellipse(self, radius: float) -> tuple[Floats, Floats]:
        """The a and b of curves this many standard errors away, in the probit of the AUC and the log of b.

        On these scales the errors are close to normal, and the two classes are treated alike.
        """
        probit, log_b = self._centre_and_steps[0] + radius * self._centre_and_steps[1]
        b = np.exp(np.clip(log_b, -_LARGEST_LOG_B, _LARGEST_LOG_B))
        return probit * np.hypot(1, b), b

    @cached_property
    def _centre_and_steps(self) -> tuple[Floats, Floats]:
        root = math.hypot(1, self.b)
        slopes = np.array([[1 / root, -self.a * self.b / root**3], [0, 1 / self.b]])
        (var_probit, cov), (_, var_log_b) = slopes @ self.covariance @ slopes.T
        along = cov / math.sqrt(var_probit)
        factor = np.array([[math.sqrt(var_probit), 0], [along, math.sqrt(max(var_log_b - along**2, 0))]])
        return np.array([[self.a / root], [math.log(self.b)]]), factor @ _CIRCLE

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


def at_the_end(value: float) -> Estimate:
    return Estimate(value).without_interval("the fitted value is at the end of its range")


def probit_interval(share: float, se: float, confidence: float, null: float, df: float) -> Estimate:
    """Limits for a quantity between 0 and 1, symmetric on the probit scale."""
    if not AT_THE_END < share < 1 - AT_THE_END:
        return at_the_end(share)
    probit = float(special.ndtri(share))
    slope = math.sqrt(2 * math.pi) * math.exp(probit**2 / 2)
    linked = wald(probit, se * slope, confidence, name="delta_probit", null=special.ndtri(null), df=df)
    return mapped_back(linked, special.ndtr, share, se)


def _working_hotelling(confidence: float, df: float) -> float:
    """The root of 2 F(2, df), which tends to the thesis's sqrt(-2 ln alpha)."""
    log_alpha = math.log(1 - confidence)
    return math.sqrt(-2 * log_alpha if math.isinf(df) else df * math.expm1(-2 * log_alpha / df))
