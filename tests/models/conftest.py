import numpy as np
import pandas as pd
import pytest
from scipy.special import expit


@pytest.fixture
def cohort():
    """240 rows from 80 people, with a skewed marker, a category, and a model's overconfident risk."""
    rng = np.random.default_rng(7)
    person = np.repeat(np.arange(80), 3)
    signal = rng.normal(size=80)[person] + rng.normal(size=240) / 2
    age, site = rng.integers(40, 80, 240), rng.choice(["east", "north", "south"], 240)
    log_odds = -0.5 + signal + 0.03 * (age - 60) + 0.6 * (site == "north")
    return pd.DataFrame(
        {
            "ill": rng.random(240) < expit(log_odds),
            "crp": np.exp(2 + signal).round(1),
            "noise": rng.normal(size=240).round(2),
            "risk": expit(1.5 * log_odds + 0.5).round(3),
            "age": age,
            "site": site,
            "person": person,
            "part": np.where(person < 50, "old", "new"),
            "n": rng.integers(1, 4, 240),
        }
    )


@pytest.fixture
def analyze():
    """`rocanalysis.analyze`, without the estimators and resamples that these tests do not look at."""
    import rocanalysis

    def run(data, **keys):
        quick = {"outcome": "ill", "markers": ["crp"], "estimators": ["empirical"], "replicates": 100}
        return rocanalysis.analyze(data, **(quick | {"cross_validation": {"folds": 4, "repeats": 1}} | keys))

    return run
