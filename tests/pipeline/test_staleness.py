"""A change reaches the stages that depend on it, and no others."""

import os
import shutil

import grimp
import pytest

from rocanalysis import digest, jobs
from rocanalysis.steps import preparations

STAGES = ["check", "analysis", "report", "publish"]


def digests(project, name="sepsis"):
    return [stage.digest for stage in project.plan().stages.values() if stage.name == name]


def stale(before, after):
    return [stage for stage, old, new in zip(STAGES, before, after, strict=True) if old != new]


@pytest.mark.parametrize(
    ("change", "first"),
    [
        ({"positive": "none"}, "check"),
        ({"baseline": ["mrn"]}, "check"),
        ({"seed": 1}, "analysis"),
        ({"markers": {"pct": {"cutoffs": [2]}}}, "analysis"),
        ({"title": "New"}, "report"),
        ({"markers": {"pct": {"label": "PCT", "unit": "ng/ml"}}}, "report"),
        ({"alerts": [{"min_lower": 0.7}]}, "publish"),
        ({"formats": ["html", "pdf"]}, "publish"),
    ],
)
def test_a_config_key(project, change, first):
    before = digests(project)
    project.write_config(**change)
    assert stale(before, digests(project)) == STAGES[STAGES.index(first) :]


def test_data_counts_by_its_contents_alone(project, tmp_path):
    before = digests(project)
    project.data.touch()
    assert digests(project) == before
    assert digests(type(project)(shutil.copytree(project.folder, tmp_path / "moved"))) == before
    project.data.write_text(project.data.read_text().replace("none,1", "none,2", 1))
    os.utime(project.data, (0, 0))
    assert stale(before, digests(project)) == STAGES


def test_other_files_of_the_user(project):
    own = project.folder / "own"
    (own / "parts").mkdir(parents=True)
    project.write_config(templates="own", logo="logo.png", validation={"data": "later.csv"})
    for path, first in {
        own / "summary.html": 2,
        own / "parts" / "included.html": 2,
        project.folder / "logo.png": 2,
        project.folder / "later.csv": 0,
    }.items():
        path.write_text("a")
        before = digests(project)
        path.write_text("b")
        assert stale(before, digests(project)) == STAGES[first:]


def test_another_study_is_left_alone(project):
    before = digests(project)
    project.write_config(others={"other": project.keys(seed=3)})
    assert digests(project) == before


@pytest.mark.parametrize(
    ("source", "first"),
    [
        ("ingest/read.py", 0),
        ("config/study.py", 0),
        ("stats/auc.py", 1),
        ("report/html.py", 2),
        ("templates/style.css", 2),
        ("archive/alerts.py", 3),
    ],
)
def test_code_and_templates(project, monkeypatch, source, first):
    before, sources = digests(project), digest._sources()
    monkeypatch.setattr(digest, "_sources", lambda: sources | {source: (sources[source][0], "edited")})
    assert stale(before, digests(project)) == STAGES[first:]


@pytest.mark.parametrize(("library", "first"), [("numpy", 0), ("scipy", 1), ("matplotlib", 2)])
def test_library_versions(project, monkeypatch, library, first):
    before, version = digests(project), digest._version
    monkeypatch.setattr(digest, "_version", lambda name: "0" if name == library else version(name))
    assert stale(before, digests(project)) == STAGES[first:]


def test_the_data_step_calls_no_code_that_its_digest_leaves_out():
    graph = grimp.build_graph("rocanalysis", cache_dir=None, exclude_type_checking_imports=True)
    reached = graph.find_upstream_modules("rocanalysis.ingest", as_package=True)
    assert {module.split(".")[1] for module in reached if "." in module}.isdisjoint(digest.LIBRARIES)


def test_data_that_changes_between_digest_and_reading_is_refused(project):
    plan = project.plan()
    plan.workspace.work.mkdir(parents=True)
    plan.write_orders()
    project.write_data(project.patients(50))
    folder = next(iter(plan.stages.values())).folder
    assert jobs.main(["rocanalysis.steps:check_data", str(folder / "log"), str(folder / "dataset")]) == 2
    assert not (folder / "dataset").exists()
    assert "patients.csv changed during the run" in plan.workspace.failures()["sepsis"].message


@pytest.mark.parametrize("name", ["report.html", "alerts.json"])
def test_a_deleted_report_or_damaged_alerts_are_published_again(finished, name):
    finished.plan().write_orders()
    assert list(finished.study.glob(".published-*"))
    (finished.study / name).unlink()
    if name == "alerts.json":
        (finished.study / name).touch()
    finished.plan().write_orders()
    assert not list(finished.study.glob(".published-*"))


def test_all_that_the_helper_prepares_exists():
    assert all(prepare() is not None for needs in preparations(["html"]).values() for prepare in needs)
