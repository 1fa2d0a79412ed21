"""Other layouts give what a row per subject gives."""

import numpy as np
import pytest

NO_OUTCOME = {"outcome": None, "positive": None}
CLASSES = {"positive": "ill", "negative": "well"}
LONG = {"long": {"marker": "test", "value": "result"}, "id": "id", "markers": ["crp", "pct"]}
RESULTS = "id,status,test,result\n1,case,CRP,5\n2,control,pct,<0.5\n1,,pct,2\n2,control,crp,1\n3,case,crp,7\n"


def test_a_column_for_each_class(read, by_class):
    data = read("ill,well\n5,1\n7,NA\n9,\n", class_columns=CLASSES, **NO_OUTCOME)
    assert by_class(data) == ([5, 7, 9], [1])
    assert (data.account.read.negative, data.account.positive_label) == (2, "ill")


COLUMNS = "ill,well,\n5,1,\n7,2,\n9,4,\n4,8,\n6,3,\n10,2,\n"


@pytest.mark.parametrize("summary", ["6.83333333333333,3.33333333333333,\n", ",,\n6.83,3.33,\n", "41,20,\n"])
def test_a_bare_summary_under_the_columns_is_refused(refusal, summary):
    assert "the sum, the mean" in refusal(COLUMNS + summary, class_columns=CLASSES, **NO_OUTCOME)


def test_a_named_summary_under_the_columns_is_skipped(read):
    assert read(COLUMNS + "6.8,3.3,mean\n2.3,2.5,SD\n", class_columns=CLASSES, **NO_OUTCOME).account.read.total == 12


def test_results_that_equal_their_columns_names(read):
    data = read("0,1\n2,3\n0,1\n", class_columns={"positive": 1, "negative": 0}, **NO_OUTCOME)
    assert data.account.read.total == 4


def test_counts_in_a_column_for_each_class(read):
    data = read("level,well,ill\n1,33,\n2,6,2\n3,0,11\nTotal,39,13\n", count_columns=CLASSES, **NO_OUTCOME)
    rows = zip(data.is_positive, data.markers["level"].values, data.count, strict=True)
    assert sorted(rows) == [(False, 1, 33), (False, 2, 6), (True, 2, 2), (True, 3, 11)]


def test_long_form(read):
    long = read(RESULTS + "3,case,colour,red\n", **LONG)
    wide = read("id,status,crp,pct\n1,case,5,2\n2,control,1,<0.5\n3,case,7,\n", id="id", markers=["crp", "pct"])
    for name in "crp", "pct":
        np.testing.assert_array_equal(long.markers[name].values, wide.markers[name].values)
    assert "results in 1 row belong to none" in " ".join(long.account.reading)
    assert list(long.subject_id) == list(wide.subject_id)
    assert (long.account.rows, long.account.markers) == (6, wide.account.markers)


def test_long_form_with_visits(read, by_class):
    content = "id,status,day,test,result\n1,case,1,crp,5\n1,case,2,crp,6\n2,control,1,crp,1\n"
    keys = LONG | {"markers": ["crp"]}
    assert by_class(read(content, **keys, visit={"keep": "last", "by": "day"}), "crp") == ([6], [1])
    keys["long"] = keys["long"] | {"sample": "day"}
    assert by_class(read(content, **keys, cluster="id"), "crp") == ([5, 6], [1])


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("1,case,crp,6", "rows 2 and 7: a subject has more than one result for 'crp'"),
        ("3,control,pct,6", "'status', rows 6 and 7: the rows of one subject disagree"),
        ("3,case,pct,high", "'result: pct', row 7: not a number"),
        ("3,case,,1", "row 7: a result with no marker's name"),
        (",case,pct,1", "row 7: the identifier is missing"),
    ],
)
def test_long_form_refused(refusal, row, words):
    assert words in refusal(RESULTS + row, **LONG)


def test_long_form_suggests_a_marker(refusal):
    assert "never names the marker 'pctt'. Did you mean 'pct'?" in refusal(RESULTS, **LONG | {"markers": ["pctt"]})


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"class_columns": CLASSES}, "only one of outcome, class_columns"),
        ({"class_columns": CLASSES, "markers": ["a", "b"], **NO_OUTCOME}, "holds one marker"),
        ({"class_columns": CLASSES, "groups": "ill", **NO_OUTCOME}, "no other key can name it"),
        ({"long": LONG["long"]}, "needs `id`"),
        ({"markers": {"a": {"log": "b", "ratio": ["b", "c"]}}}, "only one of ratio, log"),
        ({"markers": {"a": {"undetected": "ND"}}}, "needs the detection limit"),
        ({"validation": {"column": "part"}}, "`column` with `value`"),
        ({"validation": {"data": "data.csv"}}, "the study's own data"),
        ({"groups": [{"column": "age", "cuts": [60, 50]}]}, "lowest to highest"),
        ({"where": {"age": {"at_mots": 5}}}, "Did you mean 'at_most'?"),
    ],
)
def test_keys_that_contradict_each_other(refusal, keys, words):
    assert words in refusal(COLUMNS, **keys)
