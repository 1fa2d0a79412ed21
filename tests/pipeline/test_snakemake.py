"""The workflow under plain Snakemake, on a cluster executor, as a module and from a wheel."""

import json
import os
import shutil
import site
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

from rocanalysis.resources import BUNDLED, PACKAGE

IMPORTER = """
rule mine:
    input: "summary.txt"

module roc:
    snakefile: {snakefile!r}
    config: {config!r}
    prefix: "elsewhere"

use rule * from roc as roc_*

rule summarise:
    input: rules.roc_all.input
    output: "summary.txt"
    default_target: True
    shell: "cp results/sepsis/estimates.csv {{output}}"
"""


def same_results(one, other, names=("report.html", "estimates.csv", "results.json")):
    return all((one / name).read_bytes() == (other / name).read_bytes() for name in names)


def test_plain_snakemake_sees_older_data_and_gives_the_same_bytes_elsewhere(project, finished):
    project.write_config(formats=["html", "pdf"])
    project.write_data(project.patients(50))
    project.run("run", "--cores", "2", env={"TZ": "Asia/Tokyo"})

    finished.write_config(formats=["html", "pdf"], others={"broken": finished.keys(replicats=1)})
    finished.write_data(finished.patients(50))
    os.utime(finished.data, (0, 0))
    elsewhere = type(finished)(finished.folder / "elsewhere")
    elsewhere.folder.mkdir()
    options = ["--snakefile", finished.snakefile, "--configfile", "../config.yaml", "--config", "out=../results"]
    printed = elsewhere.run(*options, "--cores", "1", module="snakemake", env={"TZ": "America/Lima"}, status=1)

    assert "Did you mean 'replicates'?" in printed
    assert "broken failed" in (finished.out / "index.html").read_text("utf-8")
    assert {path.name for path in finished.out.iterdir()} == {".work", "index.html", "status.json", "sepsis"}
    assert (finished.study / "report.pdf").read_bytes().startswith(b"%PDF")
    assert same_results(project.study, finished.study, ["report.html", "report.pdf", "estimates.csv"])


def test_the_cluster_generic_executor(project, original):
    submit = project.folder / "submit.sh"
    submit.write_text(
        f'#!/bin/sh\necho "$1 $2 $3" >> "{project.folder}/submitted"\nsh "$4" > /dev/null 2>&1 &\necho $$\n'
    )
    submit.chmod(0o755)
    cluster = ["--executor", "cluster-generic", "--jobs", "4", "--seconds-between-status-checks", "1"]
    project.run(
        "run", "--", *cluster, "--cluster-generic-submit-cmd", f"{submit} {{rule}} {{threads}} {{resources.mem_mb}}"
    )
    jobs = [line.split() for line in (project.folder / "submitted").read_text().splitlines()]
    assert sorted(rule for rule, _, _ in jobs) == ["analyse", "assemble_html", "check_data", "draw", "tabulate"]
    assert all(int(threads) >= 1 and int(memory) >= 1000 for _, threads, memory in jobs)
    assert same_results(project.study, original.study)


def test_as_a_module(project, original):
    (project.folder / "config.yaml").write_text("something: else\n")
    (project.folder / "tables").mkdir()
    project.data.rename(project.folder / "tables" / "patients.csv")
    config = {"formats": ["html"], "base_dir": "tables", "studies": {"sepsis": project.keys()}}
    (project.folder / "Snakefile").write_text(IMPORTER.format(snakefile=str(project.snakefile), config=config))
    project.run("--cores", "2", "--scheduler", "greedy", module="snakemake")
    assert (project.folder / "summary.txt").read_bytes() == (original.study / "estimates.csv").read_bytes()
    assert same_results(project.study, original.study)
    assert (project.out / "index.html").exists()


def install_wheel(folder):
    """An environment with the wheel, which borrows the libraries of this one but not its copy of the package."""
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=BUNDLED, check=True)
    venv.create(folder / "env", symlinks=True)
    packages = Path(sysconfig.get_path("purelib", vars={"base": folder / "env"}))
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(packages)
    # Numba's cache holds for files of the same age, and saves compiling the same loops again.
    for cached in PACKAGE.rglob("*.nb[ic]"):
        copy = packages / cached.relative_to(PACKAGE.parent)
        copy.parent.mkdir(exist_ok=True)
        shutil.copyfile(cached, copy)
    for source in (packages / "rocanalysis" / "stats").rglob("*.py"):
        shutil.copystat(PACKAGE.parent / source.relative_to(packages), source)
    (packages / "libraries.pth").write_text("\n".join(site.getsitepackages()))
    return folder / "env" / "bin" / "python", packages


def test_the_demo_from_a_wheel_without_pango_and_then_with_it(tmp_path):
    python, packages = install_wheel(tmp_path)
    bundled = packages / "rocanalysis" / "bundled"
    study = "{data: data/ckbb.csv, outcome: outcome, positive: sequelae, markers: [ckbb], replicates: 100}"
    (bundled / "config.yaml").write_text(f"studies: {{ckbb: {study}}}")
    (packages / "weasyprint.py").write_text("raise OSError('cannot load library libpango-1.0-0')")
    environment = {"PATH": os.defpath, "HOME": str(tmp_path)}

    def demo(*options):
        command = [python, "-m", "rocanalysis", "demo", *options]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout + done.stderr

    printed, results = demo(), tmp_path / "results" / "ckbb"
    assert "AUC 0.824" in printed
    assert [printed.count(words) for words in ("apt install", "brew install", "pacman")] == [1, 1, 1]
    assert [path.name for path in results.glob("report.*")] == ["report.html"]

    (packages / "weasyprint.py").unlink()
    printed = demo()
    assert "analysing" not in printed
    assert (results / "report.pdf").exists()
    assert json.loads((results / "manifest.json").read_text("utf-8"))["notices"] == []

    with (bundled / "templates" / "style.css").open("a") as style:
        style.write("/* edited */")
    planned = demo("--", "--dry-run")
    assert "rule assemble_html:" in planned
    assert "rule analyse:" not in planned
