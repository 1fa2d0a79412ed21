"""Clocks, made-up data and the printed tables."""

import os
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass
from statistics import median

import numpy as np
import pandas as pd
import psutil


def study_table(rows, markers, seed, *, tied=False):
    """Skewed, correlated markers of differing quality. Tied ones keep about a hundred distinct values."""
    rng = np.random.default_rng([seed, rows, markers])
    ill, shared = rng.random(rows) < rng.uniform(0.2, 0.5), rng.normal(size=rows)
    table = {"status": np.where(ill, "case", "control")}
    for index in range(markers):
        level = 0.6 * shared + rng.normal(ill * rng.uniform(0.5, 1.6), np.where(ill, 1.3, 1))
        table[f"m{index}"] = np.exp(level.round(1)).round(3) if tied else np.exp(level).round(8)
    return pd.DataFrame(table)


def seconds(call, budget=1.0):
    """The median time of a call, after one to warm up, over as many as fit the budget."""
    call()
    times = []
    while sum(times) < budget and len(times) < 25:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return median(times)


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    """The peak memory of the command and all its children together, counting shared pages once (Linux)."""
    output: str


def run(command, folder, environment=None):
    settings = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    log, peak = folder / "output.txt", 0
    with log.open("w") as output:
        start = time.perf_counter()
        process = psutil.Popen(command, cwd=folder, env=settings | (environment or {}), stdout=output, stderr=output)
        while True:
            with suppress(subprocess.TimeoutExpired, psutil.TimeoutExpired):
                status = process.wait(0.2)
                break
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_full_info().pss for each in [process, *process.children(True)]))
        elapsed = time.perf_counter() - start
    if status:
        raise RuntimeError(f"{command} failed:\n{log.read_text()}")
    return Run(elapsed, peak / 1e6, log.read_text())


def duration(value):
    return f"{value:.3g} s" if value >= 1 else f"{1000 * value:.3g} ms"


def start_table(title, *columns):
    print(f"\n### {title}\n\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}", flush=True)


def print_row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
