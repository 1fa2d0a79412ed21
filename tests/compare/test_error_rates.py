"""The benchmarks' verdict, on made-up methods whose error rates are known."""

import numpy as np
import pytest

from benchmarks.error_rates import measure, report, verdict


@pytest.mark.parametrize(
    ("method", "kind", "rate", "status"),
    [
        ("AUC", "coverage", 0.05, 0),
        ("AUC", "coverage", 0.10, 1),
        ("AUC", "coverage", 0.01, 1),
        ("AUC", "margin high", 0.10, 1),
        ("AUC", "size", 0.01, 0),
        ("AUC, DeLong", "coverage", 0.20, 0),
    ],
)
def test_a_missed_target_fails_the_benchmark(method, kind, rate, status):
    def trial(rng, run):
        yield method, kind, run % 100 < 100 * rate

    assert verdict(report(measure(trial, "made up", np.random.default_rng(0), 300))) == status
