"""The fitted distribution functions against the thesis's formulas, written out term by term."""

import numpy as np
import pytest
from scipy import special, stats

from rocanalysis.stats.bands import kolmogorov_critical_value
from rocanalysis.stats.estimators.kernel import Kernel
from rocanalysis.stats.estimators.unbiased import Unbiased
from rocanalysis.stats.scale import Observed

SHAPES = {
    "normal": lambda rng, n: rng.normal(size=n),
    "skewed": lambda rng, n: rng.lognormal(0, 2, n),
    "tied": lambda rng, n: rng.poisson(2, n) + np.arange(n) % 2.0,
    "far from zero": lambda rng, n: 1e6 + rng.normal(size=n),
}


def observed(sample):
    values, counts = np.unique(sample, return_counts=True)
    return Observed(values[None], counts.astype(float))


@pytest.mark.parametrize("order", ["rising", "falling", "shuffled"])
@pytest.mark.parametrize("size", [4, 60, 900])
@pytest.mark.parametrize("shape", SHAPES)
def test_kernel_is_the_sum_of_its_bumps(shape, size, order):
    rng = np.random.default_rng(size)
    sample = SHAPES[shape](rng, size)
    at = np.sort(np.concatenate([sample[:200], np.linspace(sample.min() - 3, sample.max() + 3, 300)]))
    at = {"rising": at, "falling": at[::-1], "shuffled": rng.permutation(at)}[order]
    iqr = np.ptp(np.quantile(sample, [0.25, 0.75], method="hazen"))
    bandwidth = 0.9 * min(sample.std(ddof=1), iqr / 1.34) / size**0.2
    v = np.clip((at[:, None] - sample) / bandwidth, -1, 1)
    expected = ((8 + 15 * v - 10 * v**3 + 3 * v**5) / 16).mean(axis=1)
    tolerance = 1e-9 if shape == "far from zero" else 1e-13
    assert Kernel(observed(sample)).cdf(at[None])[0] == pytest.approx(expected, abs=tolerance)


def test_kernel_is_exactly_level_where_no_value_is_within_reach():
    sample = np.append(np.random.default_rng(0).normal(size=99), 50)
    levels = Kernel(observed(sample)).cdf(np.array([[-np.inf, -20, *np.linspace(-3, 3, 50), 20, 30, 99, np.inf]]))[0]
    assert [*levels[:2], *levels[-4:]] == [0, 0, 0.99, 0.99, 1, 1]


@pytest.mark.parametrize("size", [3, 4, 5, 6, 19, 31, 32, 400, 10**7])
def test_unbiased_is_the_incomplete_beta_function(size):
    fitted = Observed(np.array([[-1.0, 0.0, 2.0]]), np.array([size // 3, size // 3, size - 2 * (size // 3)], float))
    mean, sd = fitted.mean.item(), fitted.sd.item()
    at = np.concatenate([[-np.inf], mean + sd * np.linspace(-10, 10, 2001), [np.inf]])
    q = np.clip((at - mean) * size**0.5 / ((size - 1) * sd), -1, 1)
    levels = Unbiased(fitted).cdf(at[None])[0]
    assert levels == pytest.approx(0.5 + np.sign(q) * special.betainc(0.5, size / 2 - 1, q * q) / 2, abs=1e-11)
    assert (levels[0], levels[-1]) == (0, 1)
    assert (np.diff(levels) >= 0).all()


@pytest.mark.parametrize("n", [1, 2, 10, 19, 48, 59, 400, 10_000, 10_001, 10**6])
@pytest.mark.parametrize("alpha", [0.2, 0.05, 0.0253, 0.01])
def test_kolmogorov_critical_value_is_scipys_or_a_hair_above(n, alpha):
    exact = stats.kstwo.isf(alpha, n)
    assert exact * (1 - 1e-6) <= kolmogorov_critical_value(n, alpha) <= exact * (1.002 if n > 10_000 else 1.0003)
