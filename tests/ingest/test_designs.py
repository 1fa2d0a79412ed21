"""Conditions, visits, derived markers, groups, covariates and validation, against pandas or counting by hand."""

import datetime
import math
import pickle

import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def visits():
    random = np.random.default_rng(4)
    subject = random.integers(0, 60, 300)
    return pd.DataFrame(
        {
            "id": [f"Person{number}" for number in subject],
            "status": np.where(subject % 3 == 0, "case", "control"),
            "t": np.where(random.random(300) < 0.05, np.nan, random.uniform(-6, 3, 300)),
            "level": random.integers(1, 6, 300).astype(float),
            "free": np.where(random.random(300) < 0.1, np.nan, random.integers(1, 4, 300)),
            "site": random.choice(["A", "B", "C"], 300),
        }
    )


def lost(account):
    return {step.reason: step.excluded.total for step in account.exclusions}


@pytest.mark.parametrize("keep", ["first", "last"])
def test_conditions_and_visits_agree_with_pandas(read, by_class, visits, keep):
    data = read(visits, id="id", where={"site": ["a", "B"], "t": {"at_most": 0}}, visit={"keep": keep, "by": "t"})
    sites = visits[visits.site != "C"]
    early = sites[sites.t <= 0]
    chosen = early.sort_values("t").drop_duplicates("id", keep=keep)
    assert by_class(data) == tuple(sorted(chosen.level[chosen.status == status]) for status in ("case", "control"))
    assert lost(data.account) == {
        "site is not a or B": len(visits) - len(sites),
        "t missing": sites.t.isna().sum(),
        "t above 0": (sites.t > 0).sum(),
        f"not the subject's {keep} visit": len(early) - len(chosen),
    }
    assert data.account.read.total - sum(lost(data.account).values()) == data.account.kept.total == len(chosen)


def test_a_condition_on_the_cases_keeps_every_control(read, visits):
    kept = read(visits, where={"t": {"at_least": -2, "below": 0, "cases_only": True}}).account.kept
    is_case = visits.status == "case"
    assert (kept.positive, kept.negative) == ((is_case & (visits.t >= -2) & (visits.t < 0)).sum(), (~is_case).sum())


def test_excluded_rows_may_hold_anything(read, by_class):
    content = "status,level,failed\ncase,2,\ncontrol,1,no\nunsure,clot,Yes\n"
    assert by_class(read(content, where={"failed": {"none_of": True}})) == ([2], [1])


def test_a_condition_that_matches_nothing_is_pointed_out(read, visits):
    (caution,) = read(visits, where={"site": {"none_of": "D"}}).account.cautions
    assert "'D'" in caution.text


def test_identifiers_stay_out_of_the_account(read, visits):
    account = read(visits, cluster="id", where={"id": {"none_of": ["Person3", "Person999"]}}).account
    assert account.exclusions[0].excluded.positive == (visits.id == "Person3").sum()
    assert "person" not in account.model_dump_json().lower()


def dated(*days):
    return "id,status,level,day\n1,case,1,{}\n1,case,2,{}\n2,control,3,{}\n".format(*days)


@pytest.mark.parametrize(
    "days",
    [
        ("2024-02-01 09:30", "2024-01-20", "2024-01-01"),
        ("1.2.2024 9:30", "20. 1. 2024", "1.1.2024"),
        ("01/02/2024", "20/01/2024", "01/01/2024"),
        ("2/1/2024", "1/20/2024", "1/1/2024"),
        ("01FEB2024", "20-Jan-2024", "1 January 2024"),
    ],
)
def test_dates(read, by_class, days):
    assert by_class(read(dated(*days), id="id", visit={"keep": "last", "by": "day"})) == ([1], [3])
    assert by_class(read(dated(*days), where={"day": {"at_most": datetime.date(2024, 2, 1)}})) == ([1, 2], [3])
    assert by_class(read(dated(*days), where={"day": {"below": "2024-02-01"}})) == ([2], [3])


@pytest.mark.parametrize(
    ("days", "keys", "words"),
    [
        (("01/02/2024", "02/01/2024", "01/01/2024"), {"visit": {"keep": "last", "by": "day"}}, "could be swapped"),
        ((5, 5, 5), {"visit": {"keep": "last", "by": "day"}}, "rows 2 and 3: one subject has several rows that tie"),
        ((1, 2, 3), {}, "rows 2 and 3: a subject has more than one row. Set `cluster: id`"),
        ((1, 2, 3), {"cluster": "day"}, "several clusters"),
        ((1, 2, ">89"), {"cluster": "id", "where": {"day": {"below": 95}}}, "either side"),
        (("2024-01-01",) * 3, {"cluster": "id", "where": {"day": {"below": 95}}}, "of its own kind"),
    ],
)
def test_refused(refusal, days, keys, words):
    assert words in refusal(dated(*days), id="id", **keys)


def test_clusters_follow_the_sorted_identifiers(read, refusal):
    content = "id,status,level\nb,case,1\nB ,case,2\n007,control,3\n7.0,control,4\n1.10,case,5\n1.1,case,6\n"
    data = read(content, cluster="id")
    assert data.cluster[np.argsort(data.markers["level"].values)].tolist() == [3, 3, 2, 2, 1, 0]
    assert data.account.clusters == 4
    assert "row 8: the identifier is missing" in refusal(content + ",case,1\n", cluster="id")
    assert "rounded" in refusal(content + "1.23457E+12,case,1\n", cluster="id")


def test_derived_markers(read, by_class):
    content = "status,a,b\ncase,0.3,0.1\ncontrol,0.4,0.2\ncase,0.9,0.3\ncontrol,0,0\ncase,1,0\ncontrol,,1\n"
    markers = {
        "ratio": {"ratio": ["a", "b"]},
        "gap": {"difference": ["a", "b"]},
        "product": {"product": ["a", "b"]},
        "log ratio": {"log": "ratio"},
        "renamed": {"column": "b"},
    }
    data = read(content, markers=markers)
    assert by_class(data, "ratio") == ([3, 3, math.inf], [2])
    assert by_class(data, "gap") == ([0.2, 0.6, 1], [0, 0.2])
    assert by_class(data, "product") == ([0, 0.03, 0.27], [0, 0.08])
    assert by_class(data, "log ratio")[1] == [pytest.approx(math.log(2))]
    assert by_class(data, "renamed") == ([0, 0.1, 0.3], [0, 0.2, 1])
    assert lost(data.account.markers["ratio"]) == {"result missing": 1, "result undefined, such as 0/0": 1}


def test_derived_from_censored_or_negative_results(read, refusal, table):
    column = read(table("<2", "2", "8"), markers={"log": {"log": "level"}}).markers["log"]
    assert (column.below, column.is_censored().sum()) == (pytest.approx(math.log(2)), 1)
    assert "row 2: 'x' cannot be computed" in refusal(table("<2", "3"), markers={"x": {"product": ["level"] * 2}})
    assert "no logarithm" in refusal(table("-2", "3"), markers={"x": {"log": "level"}})
    assert "no column '1/level'" in refusal(table("2", "3"), markers={"x": {"log": "1/level"}})


def members(grouping):
    return {name: int((grouping.index == place).sum()) for place, name in enumerate(grouping.names)}


def test_groups(read):
    content = "status,level,sex,ward\ncase,1,M,10\ncontrol,2,f,2.0\ncase,3,F,2\ncontrol,4,F ,NA\n"
    groups = read(content, groups=["sex", "ward"]).groups
    assert list(members(groups["sex"]).items()) == [("sex=F", 3), ("sex=M", 1)]
    assert list(members(groups["ward"]).items()) == [("ward=2", 2), ("ward=10", 1)]


def test_bins_that_split_the_cases_only(read, refusal, visits):
    visits.loc[visits.status == "case", "t"] = visits.t.round()
    data = read(visits, groups=[{"column": "t", "cuts": [-4, -2, 50], "cases_only": True}])
    t = visits.t[visits.status == "case"]
    assert members(data.groups["t"]) == {
        "t<-4": (t < -4).sum(),
        "t≥-4 and <-2": ((t >= -4) & (t < -2)).sum(),
        "t≥-2 and <50": (t >= -2).sum(),
    }
    assert (data.groups["t"].index[~data.is_positive] == -1).all()
    assert "`cuts`" in refusal(visits, groups="t")


def covariate(*cells):
    return "status,level,x\n" + "".join(
        f"{'control' if row % 2 else 'case'},{row},{x}\n" for row, x in enumerate(cells)
    )


@pytest.mark.parametrize(
    ("cells", "levels", "values"),
    [
        (["61", "NA", "47.5"], (), [61, np.nan, 47.5]),
        (["statin", "None", "", "Statin"], ("None", "statin"), [2, 1, np.nan, 2]),
        (["3b", "1", "3a", "2"], ("1", "2", "3a", "3b"), [4, 1, 3, 2]),
        (["<50", "50-65", ">65"], ("50-65", "<50", ">65"), [2, 1, 3]),
    ],
)
def test_covariates(read, cells, levels, values):
    data = read(covariate(*cells), covariates="x")
    assert data.covariates["x"].levels == levels
    np.testing.assert_array_equal(data.covariates["x"].values[np.argsort(data.markers["level"].values)], values)


@pytest.mark.parametrize("cells", [("61", "47", "old"), ("0", "1") * 10 + ("x", "y"), ("1", "inf")])
def test_a_numeric_covariate_with_a_stray_word(refusal, cells):
    assert "Column 'x', row" in refusal(covariate(*cells), covariates="x")


def test_numbers_declared_to_be_categories(read):
    assert read(covariate(10, 2, 2), covariates="x", categorical="x").covariates["x"].levels == ("2", "10")


@pytest.mark.parametrize("keys", [{"markers": ["ID"]}, {"covariates": "id"}, {"where": {"id": {"above": 1}}}])
def test_identifiers_stay_out_of_refusals(refusal, visits, keys):
    assert "person" not in refusal(visits[:8], cluster="id", **keys).lower()


PARTS = "id,status,level,site,part\n1,case,1,B,old\n2,control,2,C,\n3,case,3,A,new\n4,control,4,C,NEW\n"
MARKED = {"column": "part", "value": "new"}


def test_validation_rows(read, by_class):
    data = read(PARTS, id="id", covariates="site", validation=MARKED)
    assert (by_class(data), by_class(data.validation)) == (([1], [2]), ([3], [4]))
    assert lost(data.account) == {"kept apart for validation": 2}
    assert data.account.validation.read.total == 2
    site = data.validation.covariates["site"]
    assert (data.covariates["site"].levels, site.levels) == (("B", "C"), ("B", "C", "A"))
    assert site.values[np.argsort(data.validation.markers["level"].values)].tolist() == [3, 2]


def test_validation_refused(refusal):
    assert "row 6: these subjects are also" in refusal(PARTS + "1,case,5,A,new\n", cluster="id", validation=MARKED)
    assert "never holds 'test'" in refusal(PARTS, validation=MARKED | {"value": "test"})
    assert "'unsure' here" in refusal(PARTS.replace("4,control", "4,unsure"), validation=MARKED)


def test_validation_file(read, refusal, by_class, tmp_path):
    keys = {"id": "id", "validation": {"data": "second.csv"}}
    (tmp_path / "second.csv").write_text("level;status;id\n7,5;case;8\n6;control;9\n")
    data = read(PARTS, **keys)
    assert (by_class(data.validation), data.account.validation.file) == (([7.5], [6]), "second.csv")
    assert "second.csv:\n  Column 'id', row 3" in refusal(PARTS + "09,case,1,A,\n", **keys)


@pytest.mark.parametrize("keys", [{}, {"cluster": "id", "groups": "site", "covariates": "t"}, {"count": "level"}])
def test_the_order_of_the_rows_changes_nothing(read, visits, keys):
    def contents(frame):
        data = pickle.loads(pickle.dumps(read(frame, markers=["level", "free"], **keys)))
        columns = [column.values for column in (data.markers | data.covariates).values()]
        arrays = [data.is_positive, data.count, data.cluster, *columns, *(g.index for g in data.groups.values())]
        return data.account, [array.tobytes() for array in arrays if array is not None]

    assert contents(visits) == contents(visits.sample(frac=1, random_state=1))


def test_a_covariate_leaves_the_order_of_the_markers(read, visits):
    plain, adjusted = read(visits), read(visits, covariates="t", groups="site")
    np.testing.assert_array_equal(plain.markers["level"].values, adjusted.markers["level"].values)


@pytest.mark.parametrize(
    "keys", [{"where": {"mrn": {"none_of": ["P1"]}}}, {"validation": {"column": "mrn", "value": ["P1", "P2"]}}]
)
def test_subjects_are_listed_only_by_a_declared_identifier(read, refusal, keys):
    content = "mrn,status,level\n" + "".join(f"P{n},{'case' if n % 2 else 'control'},{n}\n" for n in range(30))
    assert "Set `id: mrn`" in refusal(content, **keys)
    assert "P1" not in read(content, id="mrn", **keys).account.model_dump_json()
