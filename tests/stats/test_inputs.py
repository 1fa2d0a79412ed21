import subprocess
import sys
from inspect import isfunction, signature

import numpy as np
import pandas as pd
import pytest

import rocanalysis as roc

TRUTH, SCORE = [0, 0, 0, 1, 1, 1], [1, 4, 2, 3, 5, 6]


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ({"is_positive": [1, 1, 1, 2, 2, 2]}, "is_positive"),
        ({"is_positive": list("aaabbb")}, "is_positive"),
        ({"is_positive": [0, 0, np.nan, 1, 1, 1]}, "missing"),
        ({"is_positive": pd.array([False, False, None, True, True, True])}, "missing"),
        ({"is_positive": [1] * 6}, "negative"),
        ({"score": SCORE[1:]}, "5 values"),
        ({"score": list("abcdef")}, "numbers"),
        ({"score": np.ones((6, 2))}, "flat"),
        ({"direction": "auto"}, "direction"),
        ({"interval": "delong"}, "wald"),
        ({"confidence": 95}, "confidence"),
        ({"replicates": 10**9}, "replicates"),
        ({"count": [1, 1, 1, 1, 1, 0.5]}, "count"),
        ({"cluster": ["a", "a", None, "b", "c", "d"]}, "cluster"),
    ],
)
def test_mistakes_are_named(arguments, named):
    with pytest.raises(roc.InputError, match=named):
        roc.auc(**{"is_positive": TRUTH, "score": SCORE} | arguments)


@pytest.mark.parametrize(
    "score",
    [
        [1, None, 2, 3, 5, 6],
        pd.Series([1, None, 2, 3, 5, 6], dtype="Int64"),
        np.ma.masked_equal(SCORE, 4),
    ],
)
def test_every_kind_of_missing_score_is_left_out(score):
    assert roc.auc(pd.Series(TRUTH, dtype=object), score).estimate == 1


def test_every_function_refuses_series_whose_indexes_pair_the_rows_otherwise():
    functions = [getattr(roc, name) for name in dir(roc)]
    by_row = [each for each in functions if isfunction(each) and "is_positive" in signature(each).parameters]
    assert {roc.auc, roc.compare_auc, roc.calibration} < set(by_row)
    for function in by_row:
        with pytest.raises(roc.InputError, match="indexes"):
            function(pd.Series(TRUTH), pd.Series(SCORE).sort_values())


@pytest.mark.parametrize(
    "call",
    [
        lambda truth, other: roc.auc(truth, SCORE, cluster=other),
        lambda truth, other: roc.adjusted_roc(truth, SCORE, {"age": other}),
        lambda truth, other: roc.logistic_score(truth, other.to_frame("age")),
    ],
)
def test_so_are_series_that_each_lost_a_different_row(call):
    with pytest.raises(roc.InputError, match="indexes"):
        call(pd.Series(TRUTH, index=[0, 2, 3, 4, 5, 6]), pd.Series(SCORE, index=[0, 1, 2, 3, 4, 6]))


@pytest.mark.parametrize("index", [[9, 0, 4, 7, 2, 8], list("abcdef")])
def test_a_series_made_from_an_array_is_matched_by_position(index):
    """By hand: 8 of the 9 pairs are in order."""
    assert roc.auc(pd.Series(TRUTH, index=index), pd.Series(SCORE)).estimate == pytest.approx(8 / 9)


def test_the_callers_arrays_are_not_changed():
    score = np.array(SCORE, dtype=float)
    roc.cutoff(TRUTH, score, direction="lower")
    assert score.tolist() == SCORE


def test_results_display_in_a_notebook():
    assert "0.8889" in roc.auc(TRUTH, SCORE)._repr_html_()
    assert "sensitivity" in roc.cutoff(TRUTH, SCORE)._repr_html_()


def test_importing_the_package_loads_no_numerical_library():
    code = "import sys, rocanalysis; print({'numpy', 'pandas', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_every_public_name_is_a_documented_function():
    for name in set(dir(roc)) - {"__version__"}:
        assert getattr(roc, name).__doc__
