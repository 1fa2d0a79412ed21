"""Expected orders are NumPy's."""

import numpy as np
import pytest

from rocanalysis.stats.sample import Sample

ODD = [np.nan, -np.nan, np.inf, -np.inf, 0.0, -0.0, 5e-324, -5e-324, 1.7e308, -1.7e308]
SCORES = {
    "both signs": lambda rng, n: rng.normal(size=n),
    "every magnitude": lambda rng, n: rng.normal(size=n) * 10.0 ** rng.integers(-300, 300, n),
    "only the last bits differ": lambda rng, n: -1 - rng.integers(0, n, n) * 2.0**-52,
    "tied": lambda rng, n: rng.normal(size=n).round(1),
    "odd values among others": lambda rng, n: np.where(rng.random(n) < 0.2, rng.choice(ODD, n), rng.normal(size=n)),
    "all missing": lambda rng, n: np.full(n, np.nan),
}


@pytest.mark.parametrize("rows", [1, 50, 4096, 210_000])
@pytest.mark.parametrize("kind", SCORES)
def test_counts_and_positions_follow_the_order_of_the_values(kind, rows):
    rng = np.random.default_rng(rows)
    score, ill = SCORES[kind](rng, rows), rng.random(rows) < 0.3
    sample, present = Sample(ill, score.copy()), ~np.isnan(score)
    values, position = np.unique(score[present], return_inverse=True)
    counts = [np.bincount(position[ill[present] == status], minlength=len(values)) for status in (False, True)]
    np.testing.assert_array_equal(sample.tally.values, values)
    np.testing.assert_array_equal(sample.tally.counts, counts)
    np.testing.assert_array_equal(sample.position[present], position)
    assert (sample.position[~present] == -1).all()
    np.testing.assert_array_equal(sample.score, score)
