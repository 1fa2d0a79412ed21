"""Alert rules, and the test of drift against SciPy and seeded simulations."""

import json
import os
import time

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from rocanalysis.archive.drift import drifts, sketch
from rocanalysis.ingest.dataset import Column, Dataset

DAY = 24 * 60 * 60


def fired(project, *rules, **keys):
    project.write_config(alerts=list(rules), **keys)
    project.publish()
    return [(alert["rule"], alert["kind"]) for alert in project.alerts()]


def test_floors(finished):
    auc = next(row for row in finished.read("results.json")["rows"] if row["quantity"] == "auc")
    rules = [{"min_lower": auc["lower"]}, {"min_lower": auc["lower"] + 1e-6}, {"min_estimate": auc["lower"] + 1e-6}]
    assert fired(finished, *rules, {"marker": "ptc", "min_lower": 0}) == [(2, "min_lower"), (4, "unmatched")]
    floor, typo = finished.alerts()
    assert floor["value"] == auc["lower"]
    assert "Did you mean 'pct'?" in typo["message"]
    for page in (finished.study / "changes.html", finished.out / "index.html"):
        assert "under the floor" in page.read_text("utf-8")
    assert "under the floor" not in (finished.study / "report.html").read_text("utf-8")
    assert json.loads((finished.out / "status.json").read_text("utf-8"))["studies"]["sepsis"]["state"] == "alert"


def test_a_limit_that_became_undefined_is_no_all_clear(project):
    project.write_data([row for row in project.patients(40) if row[1] == "none" or row[0] == "MRN-00001"])
    assert fired(project, {"min_lower": 0.01}) == [(1, "min_lower")]


def test_a_drop_is_measured_from_the_run_named(finished):
    finished.publish(finished.patients(40, separation=0.2))
    finished.write_data(finished.patients(40, separation=0.19))
    rules = [{"max_drop": 0.1, "since": since} for since in ("previous", "first", 2, 40)]
    assert fired(finished, *rules) == [(2, "max_drop"), (4, "unmatched")]


def test_a_drop_holds_until_the_estimate_recovers(finished):
    rule = {"max_drop": 0.1}
    for size, separation, expected in [(40, 0.2, [1]), (42, 0.2, [1]), (44, 0.8, [])]:
        finished.write_data(finished.patients(size, separation=separation))
        fired(finished, rule)
        assert [alert["since"] for alert in finished.alerts()] == expected


def test_a_small_class_that_drifts_is_not_hidden_by_a_large_one_that_hardly_does():
    status = np.r_[np.zeros(20_000), np.ones(200)]
    values = stats.norm.ppf(np.r_[np.linspace(0.001, 0.999, 20_000), np.linspace(0.001, 0.999, 200)])
    earlier = sketch(dataset(status, values), ["x"]).markers["x"]
    large, small = drifts(dataset(status, values - 0.15 - 0.65 * status), "x", earlier, retained=False)
    # Normal distributions that are d apart differ by at most 2 Phi(d / 2) - 1.
    assert (large.distance, small.distance) == approx(2 * stats.norm.cdf([0.15 / 2, 0.8 / 2]) - 1, abs=0.01)
    assert small.among_positives
    assert small.p_value < 0.001


def test_a_drift_that_was_found_is_not_lost_to_the_correction_for_more_runs(project):
    def accumulate(size):
        project.write_data(project.patients(200) + project.patients(size, first=200, factor=0.8))
        return fired(project, {"max_drift": 0.1, "significance": level})

    def markers(rows):
        return dataset([row[1] == "sepsis" for row in rows], [row[2] for row in rows])

    old, new = project.patients(200), project.patients(202, first=200, factor=0.8)
    p_values = [drift_between(markers(old), markers(old + new[:size])).p_value for size in (200, 202)]
    level = 1.01 * max(p_values)
    assert 2 * p_values[1] > level
    project.publish(old)
    assert accumulate(200) == accumulate(202) == [(1, "max_drift")]


def test_an_assay_that_reads_low_keeps_its_auc_but_drifts_and_ruins_a_fixed_cutoff(project):
    fixed = {"quantity": "sensitivity", "setting": "fixed 2", "max_drop": 0.05}
    keys = {"id": "mrn", "markers": {"pct": {"cutoffs": [2]}}}
    rules = [{"max_drop": 0.01}, {"max_drift": 0.1}, fixed]
    assert fired(project, *rules, **keys) == []
    project.write_data(project.patients(40, factor=0.8))
    assert fired(project, *rules, **keys) == [(2, "max_drift"), (3, "max_drop")]


def test_a_growing_validation_file_is_watched(project):
    later = type(project)(project.folder)
    later.data = project.folder / "later.csv"
    rules = [{"group": "validation", "min_estimate": 0.7}, {"min_estimate": 0.7}, {"max_drift": 0.1}]
    keys = {"id": "mrn", "validation": {"data": "later.csv"}}
    later.write_data(project.patients(60, first=40))
    assert fired(project, *rules, **keys) == []
    later.write_data(project.patients(60, first=40) + project.patients(200, first=100, separation=0))
    assert fired(project, *rules, **keys) == [(1, "min_estimate"), (3, "max_drift")]
    assert project.alerts()[0]["key"]["group"] == "validation"
    assert json.loads((project.runs()[1] / "run.json").read_text())["turnover"]["added"] == 200


def test_drift_among_added_rows_needs_no_identifier_and_can_be_accepted(project):
    rules = [{"max_drift": 0.1}, {"max_drift": 0.1, "since": 3}]
    rows = project.patients(600)
    project.publish(rows[:300])
    project.write_data(rows)
    assert fired(project, *rules) == []
    project.write_data(rows + project.patients(300, first=600, factor=0.8))
    assert fired(project, *rules) == [(1, "max_drift")]
    assert "among the 150 added since" in project.alerts()[0]["message"]


def test_a_file_that_stopped_being_refreshed(finished):
    rule = {"max_age_days": 2}
    assert fired(finished, rule) == []
    fresh = finished.plan().targets()
    os.utime(finished.data, (time.time() - 3 * DAY,) * 2)
    assert finished.plan().targets() != fresh
    assert fired(finished, rule) == [(1, "max_age_days")]

    # Writing the same bytes again refreshes nothing.
    manifest = finished.read("manifest.json") | {"data_since": "2020-01-01T00:00:00Z"}
    (finished.study / "manifest.json").write_text(json.dumps(manifest))
    finished.data.touch()
    assert fired(finished, rule) == [(1, "max_age_days")]
    assert "2020-01-01" in finished.alerts()[0]["message"]
    finished.write_data(finished.patients(42))
    assert fired(finished, rule) == []


def dataset(is_positive, values, count=None):
    return Dataset(np.asarray(is_positive, bool), {"x": Column(np.asarray(values, float))}, None, count)


def drift_between(earlier, later):
    return drifts(later, "x", sketch(earlier, ["x"]).markers["x"], retained=None)[0]


@pytest.mark.parametrize("accumulating", [True, False])
def test_the_distance_is_that_of_scipy(accumulating):
    rng = np.random.default_rng(0)
    old, new = rng.normal(size=80), rng.normal(0.5, 1, 50)
    later = np.r_[old, new] if accumulating else new
    found = drift_between(dataset(np.ones(80), old), dataset(np.ones(len(later)), later))
    assert (found.added_only, found.subjects) == (accumulating, 50)
    assert found.distance == approx(stats.ks_2samp(old, new).statistic)


def test_a_frequency_table_drifts_like_its_rows():
    status, values, old, new = [0, 0, 1, 1], [1, 2, 1, 2], np.array([30, 10, 10, 30]), np.array([40, 40, 20, 60])
    tables = (dataset(status, values, count) for count in (old, new))
    rows = (dataset(np.repeat(status, count), np.repeat(values, count)) for count in (old, new))
    found = drift_between(*tables)
    assert found == drift_between(*rows)
    assert found.shares == (30 / 40, 10 / 40)


@pytest.mark.parametrize("kept", [slice(0, 600), slice(300, 600), slice(100, 600), slice(0, 330), slice(30, 360)])
@pytest.mark.parametrize("ties", [False, True])
def test_new_subjects_with_another_case_mix_raise_few_false_alarms(kept, ties):
    rng, alarms = np.random.default_rng(1), 0
    for _ in range(200):
        status = np.r_[rng.random(300) < 0.2, rng.random(300) < 0.6]
        values = rng.normal(status, 1)
        values = values.round() if ties else values
        found = drift_between(dataset(status[:300], values[:300]), dataset(status[kept], values[kept]))
        alarms += found.p_value < 0.05
    assert alarms <= stats.binom.ppf(0.99, 200, 0.05)
