import pandas as pd

import rocanalysis as roc
from tests.samples import RATING_COUNTS, RATINGS, row


def test_a_cutoff_of_numbered_levels_is_the_level_and_not_its_place():
    """Hanley and McNeil's ratings, renumbered from 0. By hand, J is highest from their fourth category on."""
    frame = pd.DataFrame({"ill": RATINGS[0], "grade": RATINGS[1] - 1, "n": RATING_COUNTS})
    markers = {"grade": {"levels": [0, 1, 2, 3, 4]}}
    result = roc.analyze(frame, outcome="ill", markers=markers, count="n", replicates=100)
    assert row(result.estimates, "cutoff", setting="youden").estimate == 3
    assert result.results.rules[0].positive_when == "≥ 3"
    assert result.results.markers["grade"].scale == "ordinal"
