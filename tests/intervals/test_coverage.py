"""A few of the benchmark's hardest cells. Each floor is about three Monte Carlo errors under what the cell achieves."""

import math
from functools import partial
from statistics import fmean

import numpy as np
import pytest
from scipy import special

from benchmarks.intervals import checks, large_sample, tables, truths
from benchmarks.intervals.__main__ import main
from benchmarks.intervals.cells import Count, measure_part, screen, simulate
from benchmarks.intervals.designs import Design
from benchmarks.intervals.parts import PARTS, Part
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
    (chosen("weighted 3:1"), design("SD doubled", 0.6, (50, 50)), 1500, 0.85),
    (chosen("sensitivity at least 0.9"), design("SD doubled", 0.6, (50, 50)), 250, 0.89),
    (chosen("specificity at least 0.9"), design("normal", 0.76, (100, 100), "tied"), 150, 0.89),
    (checks.fixed, design("normal", 0.9, (10, 10)), 400, 0.9),
    (checks.cohort, design("SD doubled", 0.76, (50, 30), correlation=0.9, mixed=True), 150, 0.88),
    (checks.binormal, design("SD doubled", 0.6, (90, 10), power=0), 200, 0.88),
    (partial(checks.optimum, "Youden"), design("normal", 0.6, (90, 10)), 120, 0.87),
    (checks.ratings, design("normal", 0.76, (90, 10), "ordinal"), 250, 0.88),
]


@pytest.mark.parametrize(("check", "cell", "runs", "floor"), CELLS, ids=[str(each[1]) for each in CELLS])
def test_hard_cells_are_covered(check, cell, runs, floor):
    counts = simulate(check, cell, runs, np.random.default_rng(0))
    judged = {key: count.coverage for key, count in counts.items() if count.given >= 30 and "Wald" not in key[0]}
    assert judged
    assert {key: coverage for key, coverage in judged.items() if coverage < floor} == {}


@pytest.mark.parametrize("check", [checks.auc, chosen("Youden"), checks.binormal], ids=["auc", "chosen", "binormal"])
def test_coverage_does_not_come_from_needless_width(check):
    counts = simulate(check, design("normal", 0.76, (100, 100)), 400, np.random.default_rng(0))
    assert 0.92 < fmean(each.coverage for each in counts.values()) < 0.985


def test_the_benchmark_finds_the_known_failure_of_wald():
    score, wald = screen(checks.auc, design("normal", 0.97, (10, 10)), 200, 0)
    assert wald.falls_short
    assert not tables.misses("auc", {"auc": [wald]})[1:]
    assert "10/10" in tables.misses("auc", {"auc": [wald]})[0]
    assert not score.falls_short


def covering(chance):
    """A check whose one interval covers with a known chance."""
    return lambda _, rng: iter([checks.Trial("toy", bool(rng.random() < chance))])


def toy_part(chance, designs):
    return Part("Toy", [covering(chance)], [design("normal", 0.76, (size, 10)) for size in range(designs)], 100)


@pytest.mark.parametrize(("chance", "fewest", "most"), [(0.9, 50, 60), (0.925, 0, 4), (0.95, 0, 0)])
def test_the_two_stages_find_a_faulty_cell_and_spare_a_sound_one(chance, fewest, most):
    """By the design of the stages: at least 92% of cells at 90%, and at most 2.5% of those at the floor."""
    cells = measure_part(toy_part(chance, 60), None, 1, 0)["toy"]
    assert fewest <= sum(cell.falls_short for cell in cells) <= most


def test_a_verdict_shares_no_study_with_the_screen():
    drawn = []

    def unlucky_at_first(_, rng):
        drawn.append(rng.random())
        yield checks.Trial("toy", len(drawn) > 500)

    (cell,) = measure_part(Part("Toy", [unlucky_at_first], [design("normal", 0.76, (9, 9))], 100), None, 1, 0)["toy"]
    assert (cell.first.coverage, cell.verdict.coverage, cell.verdict.given) == (0, 1, 2000)
    assert len(set(drawn)) == len(drawn) == 3000


def test_a_cell_is_cleared_by_a_likelihood_ratio_of_20():
    """(0.95 / 0.9)^55 is 19.6."""
    assert [Count(hits, hits, hits).clears for hits in (55, 56)] == [False, True]


@pytest.mark.parametrize(("chance", "status"), [(0.85, 1), (0.95, 0), (0.995, 1)])
def test_the_command_fails_on_a_low_cell_or_a_high_mean(chance, status, monkeypatch, capsys):
    monkeypatch.setitem(PARTS, "fixed", toy_part(chance, 20))
    monkeypatch.setattr("sys.argv", ["", "--part=fixed"])
    assert main() == status
    assert ("MISSED" in capsys.readouterr().out) == bool(status)


def test_the_command_prints_a_table_and_writes_its_cells(monkeypatch, capsys, tmp_path):
    monkeypatch.setattr("sys.argv", ["", "--part=auc", "--group=binary", "--effort=0.05", f"--cells={tmp_path}"])
    main()
    assert "| auc | 6 |" in capsys.readouterr().out
    assert (tmp_path / "auc.csv").read_text().count(",first,") == 2 * 6


def test_true_values_match_closed_forms():
    normal, shift = population("normal", 0.76), math.sqrt(2) * special.ndtri(0.76)
    assert truths.parameters(normal) == pytest.approx((shift, 1), abs=1e-4)
    assert truths.cutoff(normal, YOUDEN, 0) == pytest.approx(shift / 2, abs=5e-3)
    # Uniform classes on (0, 1) and (0.2, 1.2): every cut-off in their overlap is best.
    flat = [truths.cutoff(population("uniform", 0.68), YOUDEN, chosen) for chosen in (0, 0.6, 2)]
    assert flat == pytest.approx([0.2, 0.6, 1], abs=1e-3)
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
