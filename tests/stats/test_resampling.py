import numpy as np
import pytest
from pytest import approx

from rocanalysis.stats import units
from rocanalysis.stats.curve import area
from rocanalysis.stats.delong import area_covariance
from rocanalysis.stats.resampling import Scheme, resample
from rocanalysis.stats.sample import Sample
from tests.samples import pair_scores, random_marker


def correlated_markers(rows, cluster_size):
    rng = np.random.default_rng(1)
    cluster = np.arange(rows) // cluster_size
    truth = rng.random(rows // cluster_size)[cluster] + rng.normal(0, 0.1, rows) < 0.3
    shared = rng.normal(size=rows // cluster_size)[cluster]
    scores = truth + shared + rng.normal(0, 0.7, (2, rows))
    scores[1, rng.random(rows) < 0.2] = np.nan
    return [Sample(truth, score, cluster=cluster if cluster_size > 1 else None) for score in scores]


@pytest.mark.parametrize("cluster_size", [1, 4])
@pytest.mark.parametrize("batched", [False, True])
def test_bootstrap_covariance_agrees_with_the_placement_formula(monkeypatch, batched, cluster_size):
    """Two independent routes to one matrix, on partly overlapping rows."""
    monkeypatch.setattr(units, "EXACT_UP_TO", 0 if batched else 10**6)
    monkeypatch.setattr(units, "BATCHES", 600)
    samples = correlated_markers(4000, cluster_size)
    draws = np.array([each.apply(area, Scheme.STRATIFIED) for each in resample(samples, 1500, 0)])
    assert np.cov(draws) == approx(area_covariance(samples), rel=0.2)
    assert draws.mean(axis=1) == approx([area(each.tally.counts[None])[0] for each in samples], abs=1.5e-3)


def test_bootstrap_agrees_with_a_plain_loop():
    truth, score = random_marker(1, fewest=20)
    pairs, rng = pair_scores(truth, score), np.random.default_rng(0)
    n1, n0 = pairs.shape
    plain = [pairs[np.ix_(rng.integers(n1, size=n1), rng.integers(n0, size=n0))].mean() for _ in range(4000)]
    ours = resample([Sample(truth, score)], 4000, 0)[0].apply(area, Scheme.STRATIFIED)
    assert np.quantile(ours, [0.05, 0.5, 0.95]) == approx(np.quantile(plain, [0.05, 0.5, 0.95]), abs=0.01)


def test_left_out_units_are_exactly_those_not_drawn():
    resamples = resample([Sample(*random_marker(0))], 100, 0)[0]
    seen = resamples.apply(lambda drawn, rest: (drawn > 0) + rest, Scheme.STRATIFIED, Scheme.LEFT_OUT)
    assert (seen == resamples.tally.counts).all()


@pytest.mark.parametrize("batched", [False, True])
@pytest.mark.parametrize("scheme", [Scheme.STRATIFIED, Scheme.BAYESIAN])
def test_draws_depend_on_the_seed_but_not_on_threads_or_row_order(monkeypatch, scheme, batched):
    monkeypatch.setattr(units, "EXACT_UP_TO", 0 if batched else 10**6)
    monkeypatch.setattr(units, "BATCHES", 100)
    samples = correlated_markers(600, 1)
    order = np.random.default_rng(0).permutation(600)

    def draws(samples, threads, seed=0):
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        return resample(samples, 600, seed)[1].apply(area, scheme).tolist()

    assert draws(samples, "1") == draws([Sample(s.is_positive[order], s.score[order]) for s in samples], "3")
    assert draws(samples, "1") != draws(samples, "1", seed=1)


@pytest.mark.parametrize("rows", [1, 7, 500, 20_000])
def test_positions_agree_with_numpy_even_between_adjacent_floats(rows):
    rng = np.random.default_rng(rows)
    awkward = [0.0, -0.0, np.inf, -np.inf, np.nan, -np.nan, 5e-324, -5e-324]
    close = rng.choice([-1.0, 1.0], rows) * (1 + rng.integers(0, rows, rows) * 2.0**-52)
    score = np.where(rng.random(rows) < 0.3, rng.choice(awkward, rows), close)
    sample, (values, ranks) = Sample(rng.random(rows) < 0.5, score), np.unique(score, return_inverse=True)
    assert sample.position.tolist() == np.where(np.isnan(score), -1, ranks).tolist()
    assert sample.tally.values.tolist() == values[~np.isnan(values)].tolist()


@pytest.mark.parametrize("seed", range(3))
def test_merging_runs_changes_no_replicates_area(seed):
    truth, score = random_marker(seed)
    sample = Sample(truth, score)
    for resamples in resample([sample, sample.only(np.arange(len(truth)) % 3 > 0)], 100, 0):
        assert resamples.areas().tolist() == resamples.apply(area, Scheme.STRATIFIED).tolist()
