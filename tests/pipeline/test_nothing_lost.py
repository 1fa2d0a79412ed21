"""Whatever befalls a run, the last good report stays whole and the next run recovers."""

import hashlib
import json
import os
import resource
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from rocanalysis import jobs
from rocanalysis.archive.index import update_index
from rocanalysis.archive.verify import Verification
from rocanalysis.cli import main

KILL_AT_EACH_RENAME = """
import os, shutil, signal, sys
from itertools import count
from rocanalysis import jobs
from rocanalysis.archive import publish, record
from rocanalysis.report import drawing

drawing.draw_figures = lambda document, folder: [
    folder.mkdir(exist_ok=True) or (folder / f"{stem}.svg").touch() for stem in document.figures.values()
]
project, *arguments = sys.argv[1:]
for number in count():
    copy = shutil.copytree(project, f"{project}-{number}")
    if not os.fork():
        renames = count()
        def kill(event, _):
            if event == "os.rename" and next(renames) == number:
                os.kill(os.getpid(), signal.SIGKILL)
        sys.addaudithook(kill)
        os._exit(jobs.main([argument.replace(project, copy) for argument in arguments]))
    if not os.WIFSIGNALED(os.wait()[1]):
        break
"""


def differences(project):
    return Verification(project.study, {}).of_files()


def wait_for(process, words):
    for line in process.stdout:
        if words in line:
            return
    pytest.fail(process.stderr.read())


def test_kill_9_before_each_rename_of_a_publish(finished):
    old = finished.published()
    finished.write_data(finished.patients(50))
    arguments = finished.prepare()
    script = [sys.executable, "-c", KILL_AT_EACH_RENAME, str(finished.folder), *arguments]
    subprocess.run(script, check=True, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"})
    *killed, whole = sorted(finished.folder.parent.glob("copy-*"), key=lambda path: int(path.name[5:]))
    new, mixed = type(finished)(whole).published(), []
    for project in map(type(finished), killed):
        present = {name: (project.study / name).read_bytes() for name in old}
        for name in old.keys() - {"manifest.json", "changes.html"}:
            assert present[name] in (old[name], new[name])
        assert present["changes.html"].rstrip().endswith(b"</html>")
        if present != old and present["manifest.json"] == old["manifest.json"]:
            assert "interrupted" in differences(project)[0]
            assert not list(project.study.glob(".published-*"))
            mixed.append(project)
    assert len(mixed) >= 5

    # The next run recovers, also if the data has changed once more or gone back.
    for project, size, runs in [(mixed[0], 50, 2), (mixed[2], 60, 3), (mixed[-1], 40, 3)]:
        project.publish(project.patients(size))
        assert (project.subjects(), len(project.runs()), differences(project)) == (size, runs, [])
        assert not [*project.study.rglob("*edited*"), *project.study.glob(".unfinished-*")]


@pytest.mark.parametrize(
    ("number", "whole_group", "status"),
    [(signal.SIGKILL, True, -9), (signal.SIGKILL, False, -9), (signal.SIGINT, True, 130)],
    ids=["kill -9", "kill -9 that leaves an orphan", "Ctrl-C"],
)
def test_a_signal_in_mid_run(finished, number, whole_group, status):
    before = finished.published()
    finished.write_data(finished.patients(50))
    with finished.start("run") as process:
        wait_for(process, "analysing")
        (os.killpg if whole_group else os.kill)(process.pid, number)
        assert process.wait(timeout=120) == status
        assert finished.published() == before
        finished.run("run")
        assert "Traceback" not in process.stderr.read()
    assert (finished.subjects(), len(finished.runs()), differences(finished)) == (50, 2, [])


def test_overlapping_runs(finished):
    finished.write_data(finished.patients(50))
    with finished.start("run") as first:
        wait_for(first, "drawing")
        # Held still, the first run is sure to be under way when the second starts, with newer data.
        os.killpg(first.pid, signal.SIGSTOP)
        finished.write_data(finished.patients(60))
        with finished.start("run") as second:
            try:
                assert "Waiting" in second.stderr.readline()
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(first.pid, signal.SIGCONT)
            assert (first.wait(timeout=300), second.wait(timeout=300)) == (0, 0)
    assert (finished.subjects(), len(finished.runs()), differences(finished)) == (60, 3, [])


def test_a_disk_with_no_room_for_the_report(finished):
    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    before = finished.published()
    size = len(before["report.html"]) // 2
    finished.write_data(finished.patients(50))
    arguments = finished.prepare()
    printed = finished.run("run", status=1, preexec_fn=no_room, env={"PYTHONDONTWRITEBYTECODE": "1"})
    assert "Free some space" in printed
    assert "Traceback" not in printed
    assert finished.published() == before
    assert jobs.main(arguments) == 0
    assert (finished.subjects(), differences(finished)) == (50, [])


def test_a_publish_left_over_from_a_killed_run_does_nothing(finished):
    finished.write_data(finished.patients(50))
    orphan = finished.prepare()
    finished.write_data(finished.patients(40))
    finished.plan().write_orders()
    assert jobs.main(orphan) == 0
    assert finished.subjects() == 40


@pytest.mark.parametrize("name", ["report.html", "manifest.json", "figures"])
def test_a_file_of_the_users_is_never_overwritten(project, name):
    project.study.mkdir(parents=True)
    (project.study / name).write_text("{}")
    assert jobs.main(project.prepare()) == 2
    assert [(path.name, path.read_text()) for path in project.study.iterdir()] == [(name, "{}")]
    assert "did not write" in project.plan().workspace.failures()["sepsis"].message


def test_the_users_notes_edits_and_index_are_kept(finished):
    (finished.study / "figures" / "mine.svg").write_text("mine")
    (finished.study / "estimates.csv").write_text("edited")
    (finished.out / "index.html").write_text("my site")
    finished.publish(finished.patients(50))
    assert differences(finished) == []
    assert (finished.study / "figures" / "mine.svg").read_text() == "mine"
    assert [path.read_text() for path in finished.study.glob("estimates.edited-*.csv")] == ["edited"]
    with pytest.raises(ValueError, match=r"index\.html"):
        update_index(finished.plan().workspace)
    assert (finished.out / "index.html").read_text() == "my site"


def test_a_figure_that_is_no_longer_drawn_is_removed(finished):
    finished.write_config(figure_formats=["pdf"], markers={"renamed": {"column": "pct"}})
    finished.publish()
    listed = {name for name in finished.read("manifest.json")["files"] if name.startswith("figures/")}
    assert listed == {f"figures/{path.name}" for path in (finished.study / "figures").iterdir()}


def test_verify_agrees_with_an_earlier_run_whose_data_has_moved(finished):
    finished.data.rename(finished.folder / "backup.csv")
    assert main(["verify", str(finished.study)]) == 2
    assert "agrees" in finished.run("verify", finished.runs()[0], "--data", "backup.csv")


def test_verify_catches_changed_data(finished):
    finished.write_data(finished.patients(42))
    printed = finished.run("verify", finished.study, status=3)
    assert "patients.csv has changed" in printed
    assert "pct auc empirical: n_positive is stored as 20, recomputed as 21" in printed


@pytest.mark.parametrize(
    ("name", "words"),
    [("estimates.csv", "pct auc empirical: estimate is stored as 0.1"), ("report.html", "report.html is not what")],
)
def test_verify_catches_an_edit_even_if_the_checksum_was_mended(finished, original, name, words):
    path, manifest = finished.study / name, finished.read("manifest.json")
    path.write_text(path.read_text("utf-8").replace("0.", "0.1"), "utf-8")
    assert differences(finished) == [f"{name} has changed since it was published."]
    manifest["files"][name] = hashlib.sha256(path.read_bytes()).hexdigest()
    (finished.study / "manifest.json").write_text(json.dumps(manifest))
    assert differences(finished) == []
    assert any(words in line for line in Verification(finished.study, {}).of_results(original.study))
