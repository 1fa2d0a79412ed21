"""Whole runs from a table to a report, through the command line and through plain Snakemake."""

import os
import shutil
import sys
from pathlib import Path
from statistics import median

import yaml

from benchmarks.speed.measure import duration, print_row, run, start_table, study_table
from rocanalysis.resources import BUNDLED

BIN = Path(sys.executable).parent
CLI = [BIN / "rocanalysis", "run", "config.yaml"]
SNAKEMAKE = [BIN / "snakemake", "--snakefile", BUNDLED / "Snakefile", "--cores", str(os.cpu_count())]


def _set_up(folder, table, formats=("html",), **keys):
    table.to_csv(folder / "table.csv", index=False)
    markers = [name for name in table if name.startswith("m")]
    study = {"data": "table.csv", "outcome": "status", "positive": "case", "markers": markers} | keys
    (folder / "config.yaml").write_text(yaml.safe_dump({"formats": list(formats), "studies": {"study": study}}))


def _from_nothing(command, folder, environment=None):
    for name in ("results", ".snakemake"):
        shutil.rmtree(folder / name, ignore_errors=True)
    return run(command, folder, environment)


def against_peer(folder, seed):
    start_table("Table to HTML", "Input", "Run", "Ours", "R Markdown and pROC", "Ratio")
    shutil.copy(Path(__file__).with_name("peer_report.Rmd"), folder)
    render = ["Rscript", "-e", "rmarkdown::render('peer_report.Rmd', params = list(file = 'table.csv'))"]
    for rows, markers, tied in ((300, 3, False), (300, 3, True), (10_000, 2, False), (10_000, 2, True)):
        # The peer's report has this partial area, so ours does too.
        _set_up(folder, study_table(rows, markers, seed, tied=tied), partial_auc={"fpr": [[0, 0.2]]})
        name, peer = f"{rows:,} rows, {markers} {'tied ' * tied}markers", run(render, folder).seconds
        _from_nothing(CLI, folder)
        times = {
            label: median(_from_nothing(command, folder).seconds for _ in range(3))
            for label, command in (("`rocanalysis run`", CLI), ("`snakemake`", SNAKEMAKE))
        }
        if rows == 300 and not tied:
            empty_cache = {"NUMBA_CACHE_DIR": str(folder / "no-compiled-code-yet")}
            times["first run after installing"] = _from_nothing(CLI, folder, empty_cache).seconds
        for label, ours in times.items():
            print_row(name, label, duration(ours), duration(peer), f"{peer / ours:.3g}x")


def at_scale(folder, seed):
    start_table("Whole runs, to HTML and PDF", "Input", "Time", "Memory", "HTML", "Rerun with nothing to do")
    for rows, markers, tied in (
        (300, 3, False),
        (500, 2000, False),
        (1_000_000, 3, False),
        (1_000_000, 3, True),
        (10_000_000, 3, False),
    ):
        _set_up(folder, study_table(rows, markers, seed, tied=tied), ("html", "pdf"))
        _print_run(f"{rows:,} rows, {markers:,} {'tied ' * tied}markers", folder)
    table = study_table(2000, 3, seed)
    table = table.assign(sex=table.index % 2, age=40 + table.index * 7 % 37, patient=table.index // 4)
    for name, keys in {
        "subgroups, margins, covariates and Word": {
            "groups": "sex",
            "equivalence": {"margin": 0.05},
            "covariates": "age",
        },
        "clusters": {"cluster": "patient"},
    }.items():
        _set_up(folder, table, ("html", "pdf", *["docx"] * ("Word" in name)), **keys)
        _print_run(f"2,000 rows, 3 markers, {name}", folder)


def _print_run(name, folder):
    first = _from_nothing(CLI, folder)
    size = (folder / "results" / "study" / "report.html").stat().st_size / 1e6
    again = median(run(CLI, folder).seconds for _ in range(3))
    print_row(name, duration(first.seconds), f"{first.megabytes:,.0f} MB", f"{size:.2g} MB", duration(again))
