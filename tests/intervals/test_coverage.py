"""A few of the benchmark's hardest cells. Each floor is about three Monte Carlo errors under what the cell achieves."""

import math
from functools import partial
from statistics import fmean

import numpy as np
import pytest
from scipy import special

from benchmarks.intervals import checks, large_sample, tables, truths
from benchmarks.intervals.__main__ import main
from benchmarks.intervals.cells import measure
from benchmarks.intervals.designs import Design
from benchmarks.intervals.populations import population
from rocanalysis.stats.rules import YOUDEN
from rocanalysis.stats.summaries import Height, PartialArea


def chosen(name):
    return partial(checks.chosen, name)


def design(*cell, **options):
    return Design("grid", *cell, **options)


CELLS = [
    (checks.auc, design("mixture", 0.985, (90, 10)), 600, 0.93),
    (checks.auc, design("SD ratio 4", 0.8, (90, 10)), 600, 0.91),
    (checks.auc, design("SD doubled", 0.76, (10, 10), correlation=0.9), 300, 0.91),
    (checks.curve, design("exponential", 0.995, (20, 20)), 150, 0.89),
    (checks.curve, design("SD doubled", 0.6, (90, 10)), 150, 0.88),
    (chosen("Youden"), design("normal", 0.6, (20, 20)), 200, 0.89),
    (chosen("closest to the corner"), design("normal", 0.97, (200, 5)), 150, 0.89),
    (chosen("weighted 3:1"), design("SD doubled", 0.76, (10, 500)), 150, 0.85),
    (chosen("specificity at least 0.9"), design("normal", 0.76, (100, 100), "tied"), 150, 0.89),
    (checks.fixed, design("normal", 0.9, (10, 10)), 400, 0.9),
    (checks.cohort, design("SD doubled", 0.76, (50, 30), correlation=0.9, mixed=True), 150, 0.88),
    (checks.binormal, design("SD doubled", 0.6, (90, 10), power=0), 200, 0.88),
    (partial(checks.optimum, "Youden"), design("normal", 0.6, (90, 10)), 120, 0.87),
    (checks.ratings, design("normal", 0.76, (90, 10), "ordinal"), 250, 0.88),
]


@pytest.mark.parametrize(("check", "cell", "runs", "floor"), CELLS, ids=[str(each[1]) for each in CELLS])
def test_hard_cells_are_covered(check, cell, runs, floor):
    judged = [each for each in measure(check, cell, runs, 0, rounds=1) if each.judged and "Wald" not in each.quantity]
    assert judged
    assert {each.quantity: each.coverage for each in judged if each.coverage < floor} == {}


@pytest.mark.parametrize("check", [checks.auc, chosen("Youden"), checks.binormal], ids=["auc", "chosen", "binormal"])
def test_coverage_does_not_come_from_needless_width(check):
    cells = measure(check, design("normal", 0.76, (100, 100)), 200, 0, rounds=1)
    assert 0.92 < fmean(each.coverage for each in cells) < 0.985


def test_the_benchmark_finds_the_known_failure_of_wald():
    score, wald = measure(checks.auc, design("normal", 0.97, (10, 10)), 200, 0)
    assert wald.falls_short
    assert not tables.misses("auc", {"auc": [wald]})[1:]
    assert "10/10" in tables.misses("auc", {"auc": [wald]})[0]
    assert not score.falls_short


def test_the_command_prints_a_table_and_writes_its_cells(monkeypatch, capsys, tmp_path):
    monkeypatch.setattr("sys.argv", ["", "--part=auc", "--group=binary", "--effort=0.05", f"--cells={tmp_path}"])
    main()
    assert "| auc | 6 |" in capsys.readouterr().out
    assert len((tmp_path / "auc.csv").read_text().splitlines()) == 1 + 2 * 6


def test_true_values_match_closed_forms():
    normal, shift = population("normal", 0.76), math.sqrt(2) * special.ndtri(0.76)
    assert truths.parameters(normal) == pytest.approx((shift, 1), abs=1e-4)
    assert truths.cutoff(normal, YOUDEN) == pytest.approx(shift / 2, abs=2e-3)
    # Exponential classes with an AUC of 0.75 have the curve t^(1/3).
    exponential = population("exponential", 0.75)
    assert truths.summary(exponential, Height("sensitivity", 0.9)) == pytest.approx(1 - 0.9**3, abs=1e-5)
    assert truths.summary(exponential, PartialArea("fpr", 0, 0.2)) == pytest.approx(0.75 * 0.2 ** (4 / 3), abs=1e-5)


@pytest.mark.parametrize("scale", ["continuous", "tied", "ordinal", "binary"])
def test_studies_are_drawn_from_their_population(scale):
    cell = design("mixture", 0.8, (10_000, 10_000), scale, correlation=0.3, mixed=True)
    sample, cutoff = cell.draw(np.random.default_rng(0)), truths.cutoff_near(cell.population, 0.2)
    observed = [np.mean(sample.score[rows] >= cutoff) for rows in (~sample.is_positive, sample.is_positive)]
    assert observed == pytest.approx(cell.population.rates(cutoff), abs=0.012)


def test_the_large_sample_bootstrap_agrees_with_the_exact_one():
    (mean, largest, width), _ = large_sample.agreement(design("normal", 0.9, (15_000, 6_000), "tied"), 0, 400)
    assert mean < 0.06
    assert largest < 0.2
    assert width == pytest.approx(1, abs=0.08)
