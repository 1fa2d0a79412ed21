"""The thesis's Tables 6, 11 and 12: our simulation against a plain NumPy and SciPy loop over the same samples.

    python -m benchmarks.simulation [--share 0.1]

Both run in this process on one thread, and their CPU times are compared. The loop gets the first `share` of the
replicates of every cell, and its time is scaled up. The exit status is 1 if the numbers differ or the target is missed.
"""

import os

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import argparse
import sys
import time

import numpy as np
from scipy import special, stats

from rocanalysis.simulation.run import replicate
from rocanalysis.simulation.samples import batches
from rocanalysis.thesis.sources import RMSE_TABLES, simulations

TARGET = 15
TOLERANCE = 1e-9
TOLERANCE_AFTER_BOX_COX = 1e-5
"""Two searches for lambda stop at slightly different places."""


def empirical(sample, at):
    return np.searchsorted(sample, at, side="right") / len(sample)


def piecewise_linear(sample, at):
    first, last = (3 * sample[0] - sample[1]) / 2, (3 * sample[-1] - sample[-2]) / 2
    knots = np.concatenate([[first], (sample[1:] + sample[:-1]) / 2, [last]])
    return np.interp(at, knots, np.linspace(0, 1, len(knots)))


def kernel(sample, at):
    lower, upper = np.quantile(sample, [0.25, 0.75], method="hazen")
    bandwidth = 0.9 * min(sample.std(ddof=1), (upper - lower) / 1.34) / len(sample) ** 0.2
    v = np.clip((at[:, None] - sample) / bandwidth, -1, 1)
    return (8 + v * (15 + v * v * (3 * v * v - 10))).mean(axis=1) / 16


def binormal(sample, at):
    return special.ndtr((at - sample.mean()) / sample.std(ddof=1))


def unbiased(sample, at):
    m = len(sample)
    q = np.clip((at - sample.mean()) * np.sqrt(m) / ((m - 1) * sample.std(ddof=1)), -1, 1)
    return 0.5 + 0.5 * np.sign(q) * special.betainc(0.5, m / 2 - 1, q * q)


def true_cdf(population, at):
    if population.distribution == "normal":
        return special.ndtr((at - population.mean) / population.sd)
    return 1 - np.exp(-at / population.mean)


def plain_errors(scenario, negatives, positives):
    """The error of each estimator in one sample, straight from the thesis's formulas."""
    raw = negatives, positives, np.concatenate([negatives, positives])
    transformed = raw
    if scenario.transform == "boxcox_mean":
        # The package searches lambda from -5 to 5.
        power = np.mean([np.clip(stats.boxcox_normmax(sample, method="mle"), -5, 5) for sample in raw[:2]])
        transformed = [special.boxcox(values, power) for values in raw]
    true0, true1 = true_cdf(scenario.negatives, raw[2]), true_cdf(scenario.positives, raw[2])
    errors = {}
    for cdf in (empirical, piecewise_linear, kernel, binormal, unbiased):
        x0, x1, at = transformed if cdf in (binormal, unbiased) else raw
        errors[cdf.__name__] = np.sqrt(np.mean((cdf(x0, at) - true0) ** 2 + (cdf(x1, at) - true1) ** 2))
    return errors


def plain_loop(scenario, design, seed, replicates):
    (batch,) = batches(scenario, design, seed, replicates, replicates)
    samples = zip(batch.negatives.values, batch.positives.values, strict=True)
    return [plain_errors(scenario, negatives, positives) for negatives, positives in samples]


def timed(function, *arguments):
    start = time.process_time()
    return function(*arguments), time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--share", type=float, default=0.1, help="the share of the replicates that the loop runs")
    study = simulations()["curves"]
    looped = min(max(round(parser.parse_args().share * study.replicates), 1), study.replicates)
    # Loads the compiled loops, or compiles them the first time. It is counted in the second ratio below.
    _, loading = timed(replicate, study.scenarios["near"], (3, 3), study)

    print(f"CPU seconds for {study.replicates} replicates; the loop ran {looped} of them and is scaled up.")
    print(f"{'Table':<6}{'Loop':>9}{'Ours':>9}{'Ratio':>8}  Largest difference")
    totals, same = np.zeros(2), True
    for table, name in RMSE_TABLES.items():
        scenario, seconds, difference = study.scenarios[name], np.zeros(2), 0.0
        for design in study.designs:
            plain, loop_time = timed(plain_loop, scenario, design, study.seed, looped)
            ours, our_time = timed(replicate, scenario, design, study)
            seconds += loop_time * study.replicates / looped, our_time
            gaps = [
                ours["curve_error", each][row] - errors[each] for row, errors in enumerate(plain) for each in errors
            ]
            difference = np.max([difference, *np.abs(gaps)])
        same &= bool(difference < (TOLERANCE if scenario.transform == "none" else TOLERANCE_AFTER_BOX_COX))
        totals += seconds
        print(f"{table:<6}{seconds[0]:>9.2f}{seconds[1]:>9.2f}{seconds[0] / seconds[1]:>8.1f}  {difference:.1e}")
    ratio = totals[0] / totals[1]
    print(f"{'All':<6}{totals[0]:>9.2f}{totals[1]:>9.2f}{ratio:>8.1f}  {'same numbers' if same else 'NUMBERS DIFFER'}")
    print(f"With {loading:.2f} s to load compiled code: {totals[0] / (totals[1] + loading):.1f}. Target: {TARGET}.")
    return int(not same or ratio < TARGET)


if __name__ == "__main__":
    sys.exit(main())
