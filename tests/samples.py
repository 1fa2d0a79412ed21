"""Data and slow, obvious reference calculations shared by the tests."""

from fractions import Fraction

import numpy as np
import pandas as pd

from rocanalysis.resources import BUNDLED

CKBB = pd.read_csv(BUNDLED / "data" / "ckbb.csv")
CKBB_ARRAYS = (CKBB.outcome == "sequelae").to_numpy(), CKBB.ckbb.to_numpy(float)
# Hanley and McNeil (1982), Table I.
RATINGS = np.repeat([False, True], 5), np.tile(np.arange(1.0, 6), 2)
RATING_COUNTS = np.array([33, 6, 6, 11, 2, 3, 2, 2, 11, 33])


def random_marker(seed, *, fewest=4, most=40):
    """Two classes of random sizes, with no ties, some or many."""
    rng = np.random.default_rng(seed)
    sizes = rng.integers(fewest, most, 2)
    truth = rng.permutation(np.repeat([False, True], sizes))
    score = rng.normal(truth * rng.uniform(0.5, 2), np.where(truth, rng.uniform(0.5, 2), 1))
    return truth, score.round([9, 1, 0][seed % 3])


def pair_scores(truth, score):
    """1, 1/2 or 0 for each positive (rows) against each negative (columns)."""
    positives, negatives = score[truth][:, None], score[~truth]
    return (positives > negatives) + 0.5 * (positives == negatives)


def error_rates(truth, score):
    """The exact false negative and false positive rate with each observed value as the cut-off."""
    return {
        value: (
            Fraction(int((score[truth] < value).sum()), int(truth.sum())),
            Fraction(int((score[~truth] >= value).sum()), int((~truth).sum())),
        )
        for value in np.unique(score)
    }


def row(estimates, quantity, method="empirical", setting="", **others):
    """The one row of an estimates table with this key."""
    key = {"quantity": quantity, "method": method, "setting": setting, "group": "", "versus": ""} | others
    found = estimates[(estimates[list(key)] == pd.Series(key)).all(axis=1)]
    assert len(found) == 1, key
    return found.iloc[0]
