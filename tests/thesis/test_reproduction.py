"""The reproduction against the thesis's printed numbers, and whether it can tell when they are wrong."""

import csv
import pickle
from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from rocanalysis.config import Config
from rocanalysis.jobs import save
from rocanalysis.plan import Plan
from rocanalysis.report.document import Figure, Table
from rocanalysis.report.text import plain
from rocanalysis.simulation.records import Outcome
from rocanalysis.thesis import checks
from rocanalysis.thesis.conclusions import FAILS, HOLDS, conclusions
from rocanalysis.thesis.misprints import variance_of_a
from rocanalysis.thesis.plan import add_thesis
from rocanalysis.thesis.reproduction import Reproduction
from rocanalysis.thesis.steps import compose


def test_every_printed_result_has_one_row(reproduction):
    rows = reproduction.checks
    assert Counter(c.table for c in rows) == {2: 4, 4: 10, 6: 150, 7: 15, 8: 51, 9: 51, 10: 300, 11: 150, 12: 150}
    assert len({(c.table, c.cell) for c in rows}) == len(rows)
    assert all(c.note for c in rows if not c.agrees)
    assert all("inferred" in c.note for c in reproduction.table(12))


def test_the_simulated_cells_agree(reproduction):
    assert np.mean([c.agrees for c in reproduction.checks if c.mc_error is not None]) >= 0.93
    for table in (6, 11, 12):
        assert np.mean([c.agrees for c in reproduction.table(table)]) >= 0.93


def test_another_scenario_does_not_agree(reproduction):
    means = [c for c in checks.curve_error_table(6, reproduction.curves["far"]) if c.part == "Mean"]
    assert not any(c.agrees for c in means)


def test_the_tolerance_is_three_errors_of_the_difference_and_the_rounding(reproduction):
    first = reproduction.table(6)[0]
    sd = reproduction.curves["near"].get((10, 10), "curve_error", "empirical", "sd").estimate
    assert first.printed == "0.1686"
    assert first.tolerance == pytest.approx(3 * sd * (2 / 500) ** 0.5 + 0.00005)
    assert not replace(first, computed=0.1686 + first.tolerance * 1.001).agrees


def test_table_4(reproduction):
    # The thesis's values. Three of its cut-offs are beside the optimum, and 0.514 is 0.5148 cut short.
    youden, cutoff = ([c.computed for c in reproduction.table(4)[start::2]] for start in (0, 1))
    assert youden[:2] == pytest.approx([0.53, 0.53], abs=0.0051)
    assert youden[2:] == pytest.approx([0.486, 0.514, 0.513], abs=0.001)
    assert cutoff == pytest.approx([286, 286, 304.3, 201.3, 207.2], rel=0.012)
    assert (cutoff[0], round(cutoff[3], 1)) == (286, 201.3)
    ckbb = reproduction.ckbb
    own = [stats.boxcox_normmax(ckbb.values[rows], method="mle") for rows in (ckbb.is_positive, ~ckbb.is_positive)]
    assert ckbb.power == pytest.approx(np.mean(own), abs=1e-5)
    assert variance_of_a(ckbb.binormal.a, ckbb.binormal.b, 19, 40) == pytest.approx(
        ckbb.binormal.covariance[0, 0], 1e-4
    )


def test_tables_2_and_10_agree_but_for_three_misprints(reproduction):
    wrong = {c.cell: c for c in (*reproduction.table(2), *reproduction.table(10)) if not c.agrees}
    places = {f"n={n}; alpha={alpha}": stats.kstwo.isf(alpha, n) for n, alpha in ((10, 0.01), (11, 0.02), (48, 0.02))}
    assert {cell: c.computed for cell, c in wrong.items()} == pytest.approx(places, abs=1e-6)
    assert {c.verdict for c in wrong.values()} == {"misprint"}


def test_conclusions_follow_the_numbers(outcomes, reproduction):
    def verdict(of, words):
        (found,) = (each for each in conclusions(of) if words in each.claim)
        return found.verdict

    def renamed(name, swap):
        findings = [f.model_copy(update={"method": swap.get(f.method, f.method)}) for f in outcomes[name].findings]
        return Reproduction.of(
            outcomes | {name: Outcome(truths=outcomes[name].truths, findings=findings, galleries=[])}
        )

    swapped = renamed("curves", {"empirical": "binormal", "binormal": "empirical"})
    assert (verdict(reproduction, "only rough"), verdict(swapped, "only rough")) == (HOLDS, FAILS)
    assert verdict(swapped, "most accurate") == FAILS
    swapped = renamed("bands", {"thesis_pointwise": "thesis_joint_region", "thesis_joint_region": "thesis_pointwise"})
    assert (verdict(reproduction, "joint region"), verdict(swapped, "joint region")) == (HOLDS, FAILS)
    assert verdict(swapped, "Pointwise") == FAILS


def test_the_report_and_its_table_of_numbers(outcomes, tmp_path):
    for name, outcome in outcomes.items():
        (tmp_path / name).mkdir()
        save(tmp_path / name, outcome)
    job = SimpleNamespace(order={"parts": list(outcomes), "versions": {}}, inputs=[tmp_path / n for n in outcomes])
    document, headlines = compose(job, tmp_path)
    document = pickle.loads(pickle.dumps(document))

    with (tmp_path / "reproduction.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert list(rows[0]) == ["table", "cell", "printed", "computed", "tolerance", "verdict", "note"]
    agree = [abs(float(row["printed"]) - float(row["computed"])) <= float(row["tolerance"]) for row in rows]
    assert agree == [row["verdict"] == "agrees" for row in rows]
    assert headlines[0].startswith(f"{sum(agree)} of the 881 ")

    assert document.sections[0].title == "Scoreboard"
    figures = {label: plain(block.caption) for block, label in document.labels.items() if isinstance(block, Figure)}
    assert list(figures) == [f"Figure {number}" for number in range(1, 20)]
    for number, example in {1: "3.15", 3: "3.20", 4: "4.25", 6: "5.26", 8: "5.27"}.items():
        assert figures[f"Figure {number}"].startswith(f"Example {example}.")
    tables = dict.fromkeys(label for block, label in document.labels.items() if isinstance(block, Table))
    assert list(tables) == [f"Table {number}" for number in range(1, 13) if number != 5]


def test_the_jobs_run_chapter_10_at_full_size(tmp_path):
    plan = Plan(Config(out=str(tmp_path), thesis=True), cores=1)
    add_thesis(plan)
    jobs = [stage.order for stage in plan.stages.values() if "scenario" in stage.order]
    curves = [job for job in jobs if job["methods"]["measures"] == ["curve"]]
    assert {(len(j["designs"]), len(j["methods"]["estimators"]), j["methods"]["replicates"]) for j in curves} == {
        (15, 5, 500)
    }
    assert len(jobs) == 9
    assert list(plan.published) == ["thesis"]
