"""The history and changes.html. Expected values are counted by hand or by brute force."""

import json
import os
import re
import shutil
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from rocanalysis import jobs
from rocanalysis.archive import secret
from rocanalysis.archive.history import fingerprint
from rocanalysis.archive.roster import Roster, turnover
from rocanalysis.archive.verify import Verification


def text_of(page):
    return " ".join(re.sub(r"<style>.*?</style>|<[^>]+>", " ", page.read_text("utf-8"), flags=re.S).split())


@pytest.fixture
def other_key(monkeypatch):
    def use(key):
        monkeypatch.setenv(secret.KEY_VARIABLE, key)
        secret._secret.cache_clear()

    yield use
    secret._secret.cache_clear()


def test_only_a_changed_result_makes_a_run(finished):
    first = finished.published()
    finished.write_config(title="A new title")
    finished.publish(finished.patients(40)[::-1])
    assert len(finished.runs()) == 1
    assert "A new title" in text_of(finished.study / "report.html")

    finished.write_config()
    finished.publish(finished.patients(60))
    finished.publish(finished.patients(40))
    assert [run.name[:4] for run in finished.runs()] == ["0001", "0002", "0003"]
    for name in ("report.html", "estimates.csv", "results.json"):
        assert first[name] == (finished.study / name).read_bytes() == (finished.runs()[0] / name).read_bytes()
    stored = json.loads((finished.runs()[1] / "manifest.json").read_text())
    assert (finished.runs()[1] / stored["data"]["data"]["path"]).samefile(finished.data)
    assert len([path for path in (finished.out / ".work" / "sepsis").iterdir() if path.is_dir()]) == 4


@pytest.mark.parametrize(("factor", "same"), [(1 + 4e-16, True), (1 + 1e-6, False)])
def test_the_rounding_of_another_processor_is_no_change(finished, original, factor, same):
    results = finished.read("results.json")
    next(row for row in results["rows"] if row["quantity"] == "auc")["se"] *= factor
    (finished.study / "results.json").write_text(json.dumps(results))
    assert (fingerprint(finished.study) == fingerprint(original.study)) == same
    assert (Verification(finished.study, {}).of_results(original.study) == []) == same


def test_subjects_are_followed_without_their_identifiers(project):
    project.write_config(id="mrn", where={"MRN": {"none_of": ["MRN-00039"]}})
    old, new = project.patients(40), project.patients(30, first=40)
    project.publish(old)
    cutoff = next(row["estimate"] for row in project.read("results.json")["rows"] if row["quantity"] == "cutoff")
    old[5][2] += 1
    old[6][1] = "sepsis"
    project.publish(old[3:] + new)

    run = json.loads((project.runs()[1] / "run.json").read_text())
    assert run["turnover"] == {"added": 30, "removed": 3, "revised": 2, "new_subjects": 30, "lost_subjects": 3}
    negatives, positives = ([row[2] for row in new if row[1] == status] for status in ("none", "sepsis"))
    assert {row["quantity"]: row["estimate"] for row in run["new_subjects"]} == approx(
        {
            "auc": np.mean([(p > n) + (p == n) / 2 for p, n in product(positives, negatives)]),
            "cutoff": cutoff,
            "sensitivity": np.mean([value >= cutoff for value in positives]),
            "specificity": np.mean([value < cutoff for value in negatives]),
        }
    )
    assert project.subjects() == 66
    page = text_of(project.study / "changes.html")
    for words in ("Rows revised 2", "new subjects alone", "Repeated looks", "Data changed", "Config unchanged"):
        assert words in page

    key = Path(os.environ["XDG_CONFIG_HOME"], "rocanalysis", "key")
    assert key.stat().st_mode & 0o077 == 0
    for file in filter(Path.is_file, project.out.rglob("*")):
        for forbidden in ("MRN-", key.read_text().strip(), str(project.folder)):
            assert forbidden.encode() not in file.read_bytes(), file


def test_another_key_matches_nobody_rather_than_finding_everybody_new(project, other_key):
    project.write_config(id="mrn")
    other_key("one")
    project.publish()
    sealed = secret.seal("MRN-1")
    assert secret.unseal(sealed) == "MRN-1"
    other_key("two")
    project.publish(project.patients(50))
    assert json.loads((project.runs()[1] / "run.json").read_text())["turnover"] is None
    assert "another key" in text_of(project.study / "changes.html")
    with pytest.raises(ValueError, match="ROCANALYSIS_KEY"):
        secret.unseal(sealed)


def test_identifiers_are_sealed_under_every_spelling_that_finds_their_column(project):
    project.data.write_text(project.data.read_text().replace("mrn", "patient's number"))
    project.write_config(id="patient's number", where={"Patient’s  number": {"none_of": ["MRN-00039"]}})
    project.publish()
    assert project.subjects() == 39
    assert [name for name, content in project.published().items() if b"MRN-00039" in content] == []


def test_an_id_named_later_serves_the_very_next_comparison(finished):
    finished.write_config(id="mrn")
    finished.publish()
    finished.publish(finished.patients(44))
    assert json.loads((finished.runs()[1] / "run.json").read_text())["turnover"]["added"] == 4


def test_a_key_that_cannot_be_kept_still_reaches_the_steps(project):
    project.write_config(id="mrn", where={"mrn": {"none_of": ["MRN-00039"]}})
    project.run("run", env={"XDG_CONFIG_HOME": str(project.data)})
    assert project.subjects() == 39


def test_turnover_with_several_rows_for_a_subject():
    def roster(rows):
        return Roster(*np.array([(subject, 100 * subject + value) for subject, value in rows], np.uint64).T, 0, 0)

    before = roster([(1, 1), (1, 1), (1, 2), (2, 1), (3, 1), (3, 2)])
    after = roster([(1, 1), (1, 2), (2, 5), (2, 6), (4, 1)])
    expected = {"added": 2, "removed": 3, "revised": 1, "new_subjects": 1, "lost_subjects": 1}
    assert turnover(before, after).model_dump() == expected


def test_a_flipped_conclusion_a_new_exclusion_and_a_config_change_are_shown(finished):
    finished.write_config(seed=5, markers={"pct": {"label": "<b>{{ 7*7 }}"}})
    finished.publish([*finished.patients(40, separation=0), ["MRN-9", "", 1.0]])
    page = text_of(finished.study / "changes.html")
    assert "&lt;b&gt;{{ 7*7 }}: AUC significantly above 0.5 not significant" in page
    assert "seed 0 5" in page
    assert re.search(r"Excluded: [^(]* 0 \(0 / 0\) 1 \(0 / 0\) \+1", page)
    assert "Software unchanged" in page


def test_a_damaged_history_is_named_and_the_report_stays(finished):
    before = finished.published()
    (finished.runs()[0] / "run.json").write_text("{")
    finished.write_data(finished.patients(50))
    assert jobs.main(finished.prepare()) == 2
    assert "run.json is missing or damaged" in finished.plan().workspace.failures()["sepsis"].message
    assert finished.published() == before


def test_a_history_of_format_1_still_opens(project, other_key):
    """stored/format-1 was made by `python tests/pipeline/store_history.py`. Once released, never make it again."""
    shutil.copytree(Path(__file__).with_name("stored") / "format-1", project.study)
    other_key("stored history")
    project.write_config(id="mrn", alerts=[{"max_drop": 0.05, "since": "first"}, {"max_drift": 0.3}])
    project.publish(project.patients(60) + project.patients(100, first=60, factor=0.3, separation=0))
    assert [run.name[:4] for run in project.runs()] == ["0001", "0002", "0003"]
    run = json.loads((project.runs()[2] / "run.json").read_text())
    assert (run["turnover"]["added"], run["turnover"]["revised"]) == (100, 0)
    assert [alert["kind"] for alert in project.alerts()] == ["max_drop", "max_drift"]
    assert "Analysed 60 (30 / 30) 160 (80 / 80) +100" in text_of(project.study / "changes.html")
