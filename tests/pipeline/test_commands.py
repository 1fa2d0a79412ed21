"""The commands, as a user types them."""

import json
import shutil
from pathlib import Path

import pytest

from rocanalysis.archive.index import update_index
from rocanalysis.cli import main
from rocanalysis.cli.report import save_config
from rocanalysis.config import load_config


def test_broken_studies_stop_no_other_and_keep_their_last_report(finished):
    before = finished.published()
    (finished.folder / "other.csv").write_text(finished.data.read_text())
    finished.data.write_text(finished.data.read_text().replace("none,1.", "none,Novak", 1))
    others = {
        "fine one": finished.keys(data="other.csv", alerts=[{"min_lower": 0.99}]),
        "typo": finished.keys(replicats=100),
        "../escape": finished.keys(),
        "gone": finished.keys(data=str(finished.folder / "gone.csv")),
    }
    finished.write_config(others=others)
    printed = finished.run("run", status=2)
    for words in ("Did you mean 'replicates'?", "gone.csv", "'Novak", "ALERT in fine one", "fine one/report.html"):
        assert words in printed
    assert "Traceback" not in printed
    assert "jobid" not in printed
    assert finished.published() == before
    for file in filter(Path.is_file, finished.out.rglob("*")):
        assert b"Novak" not in file.read_bytes(), file
        assert str(finished.folder).encode() not in file.read_bytes(), file
    states = json.loads((finished.out / "status.json").read_text("utf-8"))["studies"]
    assert [name for name, status in states.items() if status["state"] != "failed"] == ["fine one"]
    assert len(states) == 5
    assert {path.name for path in finished.folder.iterdir()} == {"config.yaml", "other.csv", "patients.csv", "results"}

    # Once the data is mended and the broken studies are dropped, only the alert is left.
    finished.write_data(finished.patients(40))
    finished.write_config(others={"fine one": others["fine one"]})
    assert finished.run("run", "--quiet", status=3).strip().startswith("ALERT in fine one")
    assert "Failed" not in (finished.out / "index.html").read_text("utf-8")

    def times():
        files = [path for path in finished.out.rglob("*") if path.is_file() and ".work" not in path.parts]
        return {path: path.stat().st_mtime_ns for path in files}

    settled = times()
    finished.data.touch()
    shutil.rmtree(finished.out / ".work")
    printed = finished.run("run", status=3)
    assert (printed.count("(up to date)"), times()) == (2, settled)


def test_the_index_tells_which_studies_are_no_longer_run(finished):
    workspace = finished.plan().workspace
    for planned, marked in [("sepsis", False), ("other", True)]:
        workspace.plan_file.write_text(json.dumps({planned: "0" * 16}))
        update_index(workspace)
        assert ("not in the last run" in (finished.out / "index.html").read_text("utf-8")) == marked


def test_a_new_title_does_not_redo_the_statistics(finished):
    finished.write_config(title="Another title")
    printed = finished.run("run")
    assert "drawing" in printed
    assert "analysing" not in printed
    assert "Another title" in (finished.study / "report.html").read_text("utf-8")


def test_report_takes_any_text_as_text_and_saves_a_config_that_runs(project):
    data = project.folder / "a $(touch x) {b};'c'.csv"
    data.write_text(project.data.read_text().replace("pct", "`touch y`/{z}:1"))
    out = project.folder / "out {1} $HOME"
    arguments = ["--outcome", "dx", "--positive", "none", "--marker", "`touch y`/{z}:1:lower", "--out", out.name]
    printed = project.run("report", data.name, *arguments, "--format", "html", "--title", "$(touch w)")
    (report,) = out.glob("*/report.html")
    assert f"{out.name}/{report.parent.name}/report.html" in printed
    assert "`touch y`/{z}:1: AUC 0." in printed
    assert not [path for name in "wxy" for path in project.folder.rglob(name)]
    (saved,) = out.glob("*.yaml")
    assert "(up to date)" in project.run("run", saved, "--out", out)


def test_report_names_the_option_for_a_key_that_a_refusal_recommends(project):
    printed = project.run("report", "patients.csv", "--outcome", "dx", "--marker", "pct", status=2)
    assert "`positive` is --positive" in printed


def test_report_never_overwrites_an_edited_config(tmp_path):
    config = {"studies": {"a": {"data": "a.csv", "outcome": "on", "positive": ["1e3", "010"], "markers": ["NO"]}}}
    first = save_config(config, tmp_path, "a")
    assert save_config(config, tmp_path, "a") == first
    assert load_config(first).studies["a"].positive == ["1e3", "010"]
    first.write_text(first.read_text() + "# mine\n")
    assert save_config(config, tmp_path, "a").name == "a-2.yaml"
    assert first.read_text().endswith("# mine\n")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("report patients.csv --outcome dx", "pct  numeric"),
        ("report patients.csv", "--outcome"),
        ("report patients.csv --outcome dxs", "no column 'dxs'"),
        ("report patient.csv --outcome dx", "Did you mean 'patients.csv'?"),
        ("report absent.csv --outcome dx --marker pct", "absent.csv"),
        ("report patients.csv --outcome dx --marker pct --marker pct:lower", "twice"),
        ("run absent.yaml", "absent.yaml"),
        ("run --out patients.csv", "cannot be the output folder"),
        ("verify .", "no readable manifest.json"),
    ],
)
def test_a_mistake_gets_a_few_lines_and_leaves_nothing_behind(project, monkeypatch, capsys, arguments, words):
    monkeypatch.chdir(project.folder)
    assert main(arguments.split()) == 2
    message = capsys.readouterr().err
    assert words in message
    assert len(message.splitlines()) < 8
    assert sorted(path.name for path in project.folder.iterdir()) == ["config.yaml", "patients.csv"]


def test_check_shows_what_was_read_and_every_problem(project, capsys):
    config = str(project.folder / "config.yaml")
    assert main(["check", config]) == 0
    assert "40 (20 positive, 20 negative)" in capsys.readouterr().out
    project.write_config(others={"a": project.keys(markers=["ptc"], logo="logo.png"), "b": project.keys(seed=-1)})
    assert main(["check", config]) == 2
    printed = capsys.readouterr()
    assert "Marker pct" in printed.out
    assert [words for words in ("Did you mean 'pct'", "logo.png", "studies.b.seed") if words not in printed.err] == []
    assert not project.out.exists()


@pytest.mark.parametrize("command", ["", "run", "demo", "report", "check", "verify"])
def test_help_has_examples(capsys, command):
    with pytest.raises(SystemExit, match="0"):
        main([*command.split(), "--help"])
    assert f"\n  rocanalysis {command}" in capsys.readouterr().out
