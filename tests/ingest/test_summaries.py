"""Statistics typed or calculated under a table. They are worked out here with the standard library."""

import statistics

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from odf.opendocument import load
from odf.table import TableCell

STATUS = [0, 1, 0, 0, 1, 0, 1, 0, 0, 1, 0]
LEVEL = [1.2, 6.1, 2.7, 0.4, 3.3, 1.9, 8.4, 4.6, 2.2, 5.7, 0.9]
PLAIN = "status,level\n" + "".join(f"{status},{level}\n" for status, level in zip(STATUS, LEVEL, strict=True))
NUMBERED = "".join(f"{number or 'id'},{line}\n" for number, line in enumerate(PLAIN.split()))
TOTAL, SD, MEDIAN = round(sum(LEVEL), 1), statistics.stdev(LEVEL), statistics.median(LEVEL)
CLASS_MEANS = [statistics.mean(np.compress(np.equal(STATUS, status), LEVEL)) for status in (0, 1)]


@pytest.mark.parametrize(
    "content",
    [
        PLAIN + f"1,{TOTAL}\n",
        PLAIN + "0,{}\n1,{}\n".format(*CLASS_MEANS),
        PLAIN + f"0,{SD:.6f}\n1,2.5\n",
        PLAIN + f"\n0,{MEDIAN}\n",
        NUMBERED + ",0,0.4\n,1,8.4\n",
        NUMBERED + f"Mediaani,0,{MEDIAN}\n",
        NUMBERED + "Mean,0,{:.1f}\nMean,1,{:.1f}\n".format(*CLASS_MEANS),
    ],
)
def test_refused_if_it_could_pass_for_a_subject(refusal, content):
    assert "seems to be a summary in row" in refusal(content, positive=None)


@pytest.mark.parametrize("foot", [f"4,{TOTAL}\n", f",{TOTAL}\n", f"0.36,3.4\n0.5,{SD:.2f}\n", "11,11\n"])
def test_skipped_if_it_has_no_valid_outcome(read, foot):
    account = read(PLAIN + foot, positive=None).account
    assert (account.rows, account.read.total, account.exclusions) == (11, 11, [])
    assert "of statistics" in account.reading[-1]


def test_totals_of_a_frequency_table(read):
    content = "level,well,ill\n1,33,3\n2,6,2\n3,6,2\n4,11,11\n5,2,33\n,58,51\n"
    data = read(content, outcome=None, positive=None, count_columns={"positive": "ill", "negative": "well"})
    assert (data.account.read.positive, data.account.read.negative) == (51, 58)


def test_a_formula_gives_even_a_maximum_away(read, refusal, tmp_path):
    frame = pd.DataFrame({"status": [*STATUS, 1], "level": [*LEVEL, 8.4]})
    assert read(frame, positive=None).account.rows == 12
    with xlsxwriter.Workbook(tmp_path / "data.xlsx") as book:
        sheet = book.add_worksheet()
        for place, (name, values) in enumerate(frame.items()):
            sheet.write_column(0, place, [name, *values])
        sheet.write_formula("B13", "=MAX(B2:B12)", value=8.4)
    frame.to_excel(tmp_path / "data.ods", index=False, engine="odf")
    book = load(str(tmp_path / "data.ods"))
    book.getElementsByType(TableCell)[-1].setAttribute("formula", "of:=MAX([.B2:.B12])")
    book.save(tmp_path / "data.ods")
    for name in "data.xlsx", "data.ods":
        assert "summary in row 13" in refusal(tmp_path / name, positive=None)


@pytest.mark.parametrize(("scale", "last"), [(1e-12, 1e-13), (0.3, 0)])
def test_small_values_are_not_all_alike(read, scale, last):
    values = np.vstack([np.random.default_rng(0).random((99, 6)) * scale, np.full(6, last)])
    frame = pd.DataFrame(values, columns=list("abcdef")).assign(status=[0, 1] * 50)
    assert read(frame, positive=None, markers=list("abcdef")).account.rows == 100


def test_sorted_ratings_are_all_subjects(read):
    random = np.random.default_rng(0)
    for rows in [8, 12, 30] * 20:
        status = np.arange(rows) >= rows // 2
        ratings = np.clip(np.round(random.normal(2 + 2 * status, 0.7, (6, rows))), 1, 5)
        frame = pd.DataFrame(dict(zip("abcdef", ratings, strict=True)) | {"status": status * 1})
        assert read(frame, positive=None, markers=list("abcdef")).account.rows == rows
