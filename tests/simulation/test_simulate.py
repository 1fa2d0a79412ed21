"""Simulations against SciPy's distributions, closed forms, a plain loop and the functions that serve studies."""

import numpy as np
import pytest
from scipy import integrate, optimize, special, stats

import rocanalysis
from benchmarks.simulation import plain_loop
from rocanalysis.api.simulation import simulate
from rocanalysis.config.simulation import Population, Scenario, SimulationMethods
from rocanalysis.simulation.bands import FPR, band_limits
from rocanalysis.simulation.populations import TrueDistribution, Truth
from rocanalysis.simulation.run import replicate, statistics
from rocanalysis.simulation.samples import batches

LAWS = {
    "normal": ({"mean": 1.5, "sd": 2}, stats.norm(1.5, 2)),
    "lognormal": ({"meanlog": 0.3, "sdlog": 0.7}, stats.lognorm(0.7, scale=np.exp(0.3))),
    "exponential": ({"mean": 3}, stats.expon(scale=3)),
    "gamma": ({"shape": 2.5, "scale": 1.5}, stats.gamma(2.5, scale=1.5)),
    "beta": ({"alpha": 2, "beta": 5}, stats.beta(2, 5)),
}


def law(family):
    return {"distribution": family, **LAWS[family][0]}


def normal(mean, sd=1):
    return {"distribution": "normal", "mean": mean, "sd": sd}


def samples(scenario, design, replicates):
    """Each replicate as a study would get it: true status, and the marker in its own units."""
    (batch,) = batches(scenario, design, 0, replicates, replicates)
    return [(np.arange(sum(design)) >= design[0], batch.sign * values) for values in batch.values]


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("family", LAWS)
def test_distributions_are_scipys(family, sign):
    ours, theirs = TrueDistribution(Population(**law(family)), sign), LAWS[family][1]
    at, levels = np.linspace(-3, 9, 49), np.linspace(0.01, 0.99, 9)
    assert ours.cdf(at) == pytest.approx(theirs.cdf(at) if sign > 0 else theirs.sf(-at))
    assert ours.quantile(levels) == pytest.approx(theirs.ppf(levels) if sign > 0 else -theirs.isf(levels))
    assert stats.kstest(sign * ours.draw(np.random.default_rng(0), (1, 4000))[0], theirs.cdf).pvalue > 0.001


@pytest.mark.parametrize(("low", "high"), [("beta", "lognormal"), ("lognormal", "gamma"), ("normal", "exponential")])
def test_truth_by_integration_and_search(low, high):
    one, other = LAWS[low][1], LAWS[high][1]
    area = integrate.quad(lambda p: other.sf(one.ppf(p)), 0, 1)[0]
    grid = np.linspace(0, 10, 1001)
    start = grid[np.argmax(one.cdf(grid) - other.cdf(grid))]
    best = optimize.minimize_scalar(lambda c: other.cdf(c) - one.cdf(c), bounds=(start - 0.01, start + 0.01))
    for truth in (
        Truth(Scenario(negatives=law(low), positives=law(high))),
        Truth(Scenario(negatives=law(high), positives=law(low), direction="lower")),
    ):
        assert truth.area == pytest.approx(area, abs=1e-6)
        assert truth.optimum.youden.item() == pytest.approx(-best.fun, abs=1e-5)
        assert truth.sign * truth.optimum.cutoff.item() == pytest.approx(best.x, abs=1e-4)


@pytest.mark.parametrize("transform", ["none", "boxcox_mean"])
def test_curve_errors_are_those_of_a_plain_loop(transform):
    scenario = Scenario(negatives=law("exponential"), positives=law("exponential") | {"mean": 1}, transform=transform)
    ours = replicate(scenario, (9, 25), SimulationMethods(measures="curve", replicates=20))
    for row, errors in enumerate(plain_loop(scenario, (9, 25), 0, 20)):
        assert {name: ours["curve_error", name][row] for name in errors} == pytest.approx(errors, abs=1e-6)


@pytest.mark.parametrize("direction", ["higher", "lower"])
def test_each_replicate_is_what_a_study_would_report(direction):
    # Some of these samples are all above zero and some are not, so `auto` goes both ways.
    means = (2, 3) if direction == "higher" else (3, 2)
    scenario = Scenario(negatives=normal(means[0]), positives=normal(means[1], 1.2), direction=direction)
    methods = SimulationMethods(replicates=20)
    ours, drawn = replicate(scenario, (10, 14), methods), samples(scenario, (10, 14), 20)
    assert {bool((values > 0).all()) for _, values in drawn} == {True, False}
    true = Truth(scenario).sensitivity(FPR)
    for row, data in enumerate(drawn):
        for name in methods.estimators:
            curve = rocanalysis.roc_curve(*data, name, direction=direction)
            assert ours["auc", name][row] == pytest.approx(curve.auc, abs=1e-7)
            if name != "empirical":
                assert ours["cutoff", name][row] == pytest.approx(
                    curve.youden["cutoff"].estimate, abs=1e-4, nan_ok=True
                )
        chosen = rocanalysis.cutoff(*data, direction=direction, replicates=100)
        assert ours["cutoff", "empirical"][row] == chosen.cutoff.estimate
        assert ours["cutoff_exclusive", "empirical"][row] == chosen.next_value
        assert ours["youden", "empirical"][row] == pytest.approx(chosen.measures["youden"].estimate)
        height = rocanalysis.roc_point(*data, specificity=0.9, direction=direction, replicates=100).estimate
        assert ours["sensitivity", "empirical"][row] == pytest.approx(height)
        model = rocanalysis.binormal(*data, direction=direction)
        for name, simultaneous in (("pointwise", False), ("working_hotelling", True)):
            band = model.band(FPR, 0.95, simultaneous=simultaneous)
            assert ours["width", name][row] == pytest.approx(np.mean(band.upper - band.lower), abs=1e-5)
            assert ours["coverage", name][row] == ((band.lower <= true) & (true <= band.upper)).all()


def test_the_thesis_bands_follow_its_corrected_formulas():
    (n0, n1), z = (8, 30), special.ndtri(1 - FPR)
    (batch,) = batches(Scenario(negatives=normal(0), positives=normal(1), transform="none"), (n0, n1), 0, 5, 5)
    names = ["thesis_pointwise", "thesis_working_hotelling", "thesis_joint_region"]
    limits = band_limits(batch, SimulationMethods(bands=names))
    for row, (x0, x1) in enumerate(zip(batch.negatives.values, batch.positives.values, strict=True)):
        a, b = (x1.mean() - x0.mean()) / x1.std(ddof=1), x0.std(ddof=1) / x1.std(ddof=1)
        variance = (n0 * (a * a + 2) + 2 * n1 * b * b + z * z * (n0 + n1) * b * b - 2 * z * a * b * n0) / (2 * n0 * n1)
        for name, multiple in zip(names, (1.959964, np.sqrt(-2 * np.log(0.05))), strict=False):
            expected = [1 - special.ndtr(b * z - a + side * multiple * np.sqrt(variance)) for side in (1, -1)]
            assert limits[name][row] == pytest.approx(np.array(expected), abs=1e-4)
        # The upper left corners of the rectangles around every empirical point.
        cutoffs = np.append(np.concatenate([x0, x1]), np.inf)[:, None]
        across = (x0 >= cutoffs).mean(axis=1) - stats.kstwo.isf(0.05, n0)
        up = (x1 >= cutoffs).mean(axis=1) + stats.kstwo.isf(0.05, n1)
        assert limits[names[2]][row, 1] == pytest.approx([min(up[across <= t].max(), 1) for t in FPR], abs=1e-5)


def test_draws_do_not_depend_on_batches_or_on_other_sizes():
    scenario = Scenario(negatives=law("gamma"), positives=law("beta"))
    whole, pieces = (np.vstack([b.values for b in batches(scenario, (5, 7), 3, 20, at_once)]) for at_once in (20, 3))
    assert (whole == pieces).all()
    keys = {"measures": "curve", "replicates": 30}
    alone, among, reseeded = (
        simulate(law("gamma"), law("beta"), sizes=sizes, seed=seed, **keys).query("n_positive == 10").estimate.tolist()
        for sizes, seed in (([20], 0), ([8, 20, 50], 0), ([20], 1))
    )
    assert alone == among != reseeded


def test_the_empirical_auc_has_its_exact_mean_and_variance():
    # Between identical classes: 1/2, and (n0 + n1 + 1) / (12 n0 n1), as for the Mann-Whitney statistic.
    keys = {"sizes": 20, "prevalences": 0.25, "estimators": "empirical", "measures": "auc", "replicates": 2000}
    found = simulate(normal(0), normal(0), **keys).set_index("statistic")
    assert set(zip(found.n_negative, found.n_positive, strict=True)) == {(15, 5)}
    for statistic, expected in {"mean": 0.5, "bias": 0, "sd": (21 / 900) ** 0.5, "rmse": (21 / 900) ** 0.5}.items():
        assert abs(found.estimate[statistic] - expected) < 3 * found.mc_error[statistic] < 0.011


def test_monte_carlo_errors_are_the_spread_between_runs():
    runs = np.random.default_rng(0).gamma(4, size=(1000, 500))
    found = np.array([[numbers for _, *numbers in statistics(run, 3.0)] for run in runs])
    assert found[:, :, 1].mean(axis=0) == pytest.approx(found[:, :, 0].std(axis=0), rel=0.08)


def test_samples_without_a_cutoff_are_counted_and_left_out():
    scenario = {"negatives": normal(0), "positives": normal(0.2)}
    found = simulate(**scenario, sizes=6, estimators="empirical", measures="cutoff", replicates=100)
    drawn = samples(Scenario(**scenario), (3, 3), 100)
    useful = sum(any((x[3:] >= c).sum() > (x[:3] >= c).sum() for c in x) for _, x in drawn)
    counts = found.groupby("quantity").replicates.max()
    assert counts["cutoff"] == useful < counts["youden"] == 100


def test_progress_counts_the_replicates():
    told = []
    simulate(normal(0), normal(1), sizes=[4000], measures="curve", replicates=40, progress=told.append)
    assert len(told) > 1
    assert told[-1].endswith("design 1 of 1 (2,000 + 2,000): 40 of 40 replicates")


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"negatives": {"distribution": "normal", "mean": 0}}, "takes 'mean' and 'sd', but got 'mean'"),
        ({"negatives": {"distribution": "exponential", "rate": 2}}, "exponential distribution takes 'mean'"),
        ({"negatives": {"distribution": "exponential", "mean": -2}}, "'mean' must be above zero"),
        ({"negatives": law("gamma") | {"sd": 1}}, "takes 'shape' and 'scale'"),
        ({"negatives": {"distribution": "weibull"}}, "'gamma' or 'beta'"),
        ({"negatives": normal(1e9)}, "rounding would tie"),
        ({"transform": "log"}, "needs values above zero"),
        ({"sizes": [20], "prevalences": 0.1}, "18 negatives and 2 positives"),
        ({"sizes": [20, 20]}, "20 is listed twice"),
        ({"sizes": [10**6], "replicates": 10**5}, "limit is 10,000,000,000"),
        ({"replicate": 50}, "Did you mean 'replicates'"),
        ({"scenarios": {}}, "once for each"),
        ({"negatives": law("beta"), "positives": normal(1e9, 1e4), "transform": -5}, "no measurable spread"),
    ],
)
def test_mistakes_are_named(keys, words):
    with pytest.raises(rocanalysis.InputError, match=words):
        simulate(**{"negatives": normal(0), "positives": normal(1)} | keys)
