"""Habits of other programs and of typists. Expected values are read off the files by hand."""

from datetime import date

import numpy as np
import pandas as pd
import pytest

PLAIN = "id,status,level\n1,case,9\n2,control,1\n3,case,8\n4,control,2\n"


def with_column(first, second):
    """Two subjects with the `first` value under `when`, and two with the `second`."""
    return f"status,level,when\ncase,9,{first}\ncontrol,1,{first}\ncase,8,{second}\ncontrol,2,{second}\n"


def visits(early, late):
    return f"id,status,level,when\n1,case,9,{late}\n1,case,8,{early}\n2,control,2,{early}\n2,control,1,{late}\n"


@pytest.mark.parametrize(
    "content",
    [
        PLAIN + "\n(4 rows affected)\n",
        PLAIN.replace(",9", ',="9"'),
        PLAIN.replace("4,control", "Max,control"),
    ],
)
def test_read(read, by_class, content):
    assert by_class(read(content)) == ([8, 9], [1, 2])


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (PLAIN + "Min,control,1\nMax,case,9\n", "summary in rows 6 and 7"),
        (PLAIN + "Median,case,5\nMax,case,9\n", "summary in rows 6 and 7"),
        (PLAIN + "\nMax,case,9\n", "summary in row 7"),
        (PLAIN.replace("level", "Level (mg/l)"), "Did you mean 'Level (mg/l)'?"),
        ("".join(f'"{line}"\n' for line in PLAIN.splitlines()), "stands in one column"),
        (PLAIN.replace(",9", ",9 µg/l"), "a unit follows the number"),
        (PLAIN.replace(",9", ",1:40"), "`levels`"),
        ("<html><table><tr><td>status</td></tr></table></html>", "web page"),
        ("status;level;age\ncase;1.200;5.5\ncase;950;6\ncontrol;800;7\n", "thousands or decimals"),
        ("status;level;age\ncase;1.234;5,5\ncase;2;6\ncontrol;1;7\n", "thousands or decimals"),
    ],
)
def test_refused(refusal, content, words):
    assert words in refusal(content)


def test_zip_archive_is_not_called_damaged(refusal):
    assert "Unpack" in refusal(b"PK\x03\x04", name="data.zip")
    assert "Export the table" in refusal(b"PK\x03\x04", name="data.numbers")


def test_spss_leaves_out_the_zero(read, by_class):
    assert by_class(read("status;level\n1,00;,9\n,00;,1\n", positive=None)) == ([0.9], [0.1])


def test_signs_are_a_binary_result(read, by_class, table):
    assert by_class(read(table("+", "-", "-", "-"))) == ([1, 2], [1, 1])


def test_column_of_words_asks_for_levels(refusal, table):
    assert "For a rating" in refusal(table("mild", "none", "severe"))
    assert "For a rating" not in refusal(table("1.5", "clotted", "3"))


def test_subjects_are_counted_by_class(read):
    counts = read(PLAIN + "1,case,7\n1,control,3\n", cluster="id").account.clusters_by_status
    assert (counts.positive, counts.negative) == (2, 3)


def test_guessed_code_page_is_named(read, refusal):
    content = "status,level\nбольной,9\nздоровый,1\n".encode("cp1251")
    assert "set `encoding`" in refusal(content, positive="больной")
    assert read(content, positive="больной", encoding="cp1251").account.negative_label == "здоровый"
    assert "encoding" not in refusal(PLAIN, positive="décès")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("30.6.2024 14:00", "1.7.2024 0:00"),
        ("6/30/2024 11:00 PM", "7/1/2024 12:10 AM"),
        ("30JUN2024:23:00:00", "01JUL2024:00:10:00"),
        ("2024-06-30T23:30+02:00", "2024-07-01T00:30+02:00"),
        ("20240630", "20240701"),
    ],
)
def test_date_bound_takes_the_whole_local_day(read, by_class, first, second):
    condition = {"above": "2024-06-29 12:00", "at_most": "2024-06-30"}
    assert by_class(read(with_column(first, second), where={"when": condition})) == ([9], [1])


def test_dates_that_a_spreadsheet_half_converted(read, refusal, by_class):
    where = {"when": {"at_most": "2024-01-31"}}
    assert "swapped day and month" in refusal(with_column("2024-01-02", "13/02/2024"), where=where)
    assert by_class(read(with_column("2024-01-20", "13/02/2024"), where=where)) == ([9], [1])


def test_listed_date_matches_however_written(read, by_class):
    content = with_column("30.6.2024 14:00", "1.7.2024")
    assert by_class(read(content, where={"when": date(2024, 6, 30)})) == ([9], [1])
    data = read(content, where={"when": {"none_of": "2024-06-30"}})
    assert by_class(data) == ([8], [2])
    assert not data.account.cautions


def test_unmatched_value_is_judged_on_the_whole_file(read):
    content = with_column("Brno", "Praha")
    assert not read(content, where={"level": [9, 1], "when": {"none_of": "Praha"}}).account.cautions
    (caution,) = read(content, where={"when": {"none_of": "Prha"}}).account.cautions
    assert "Did you mean 'Praha'?" in caution.text


def test_visits_by_name_and_by_time(read, refusal, by_class):
    last = {"keep": "last", "by": "when"}
    named = visits("screening", "month 6")
    assert "`visit.order`" in refusal(named, id="id", visit=last)
    assert by_class(read(named, id="id", visit=last | {"order": ["screening", "month 6"]})) == ([9], [1])
    assert "'month 6' is not among" in refusal(named, id="id", visit=last | {"order": ["screening"]})
    assert by_class(read(visits("2024-01-01 11:00 AM", "2024-01-01 1:00 PM"), id="id", visit=last)) == ([9], [1])
    assert "not a date" in refusal(visits("12.2023", "01.2024"), id="id", visit=last)


def test_joined_identifiers_are_pointed_out(read):
    assert not read(PLAIN.replace("\n3,", "\n1,"), cluster="id").account.cautions
    (caution,) = read(PLAIN.replace("\n3,", "\n001,"), cluster="id").account.cautions
    assert caution.kind == "merged_identifiers"
    assert "001" not in caution.text


@pytest.mark.parametrize("source", [{"total": {"column": "b", "missing": [99]}}, {"b": {"missing": [99]}}])
def test_derived_marker_respects_its_columns_codes(read, by_class, source):
    content = "status,a,b\ncase,6,2\ncase,5,99\ncontrol,1,2\n"
    assert by_class(read(content, markers={"level": {"ratio": ["a", "b"]}} | source)) == ([3], [0.5])


def test_rounded_negative_zero_is_zero(read, by_class):
    content = "status,a,b\ncase,6,-0.00\ncontrol,1,2\n"
    assert by_class(read(content, markers={"level": {"ratio": ["a", "b"]}})) == ([np.inf], [0.5])


def test_pandas_intervals_and_periods_keep_their_names(read):
    frame = pd.DataFrame({"status": ["case", "control"], "level": [2, 1]})
    frame = frame.assign(age=pd.cut([5, 15], [0, 9, 20]), month=pd.period_range("2024-01", periods=2, freq="M"))
    groups = read(frame, groups=["age", "month"]).groups
    assert groups["age"].names == ("age=(0, 9]", "age=(9, 20]")
    assert groups["month"].names == ("month=2024-01", "month=2024-02")
