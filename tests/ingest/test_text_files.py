"""Text files as people save and type them. The expected values are those written into each file."""

import gzip
import subprocess
import sys

import pytest

from rocanalysis.ingest import limits
from rocanalysis.ingest.formats import text

ROWS = "1,case,2.5\n2,control,1.25\n3,case,1200.5\n4,control,-3\n"
CLEAN = "id,status,level\n" + ROWS
VALUES = [2.5, 1200.5], [-3, 1.25]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")

SAME = {
    "semicolons and decimal commas": EUROPEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "aligned with spaces": CLEAN.replace(",", "   ").replace("\n", " \n  "),
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "no final line end": CLEAN.strip(),
    "byte-order mark": "status,level\ncase,2.5\ncontrol,1.25\ncase,1200.5\ncontrol,-3".encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 with no mark": CLEAN.encode("utf-16-le"),
    "utf-16 with no mark, under a short title": ("A\n" + CLEAN).encode("utf-16-be"),
    "utf-16 with signs": ("Values ≤5 – 🙂🙏\n" + CLEAN).encode("utf-16"),
    "control characters": CLEAN.replace("id,", "i\vd,") + "\x1a",
    "gzip": gzip.compress(CLEAN.encode()),
    "sep line": "sep=;\n" + EUROPEAN,
    "unusual sep line": "sep=:\n" + CLEAN.replace(",", ":"),
    "titles": 'Results, January; ward 3\n\nBatch,of,17\n"two\nlines"\n' + CLEAN,
    "title like a column": "Level\n" + CLEAN,
    "empty rows": CLEAN.replace("\n2", "\n\n,,\n  \n,\n2") + ",,\n\n",
    "empty columns": "".join(f",{line.replace(',', ',,', 1)},\n" for line in CLEAN.splitlines()),
    "separator after each row": "id,status,level\n" + ROWS.replace("\n", ",\n"),
    "spaces and case": CLEAN.replace(",", " ,\u00a0").replace("status", "STATUS").replace("3 ,\u00a0case", "3,Case."),
    "space before quotes": CLEAN.replace(",case", ', "case"').replace("id,status", 'id, "status"'),
    "row names of R": '"status" "level"\n"1" "case" 2.5\n"2" "control" 1.25\n"3" "case" 1200.5\n"4" "control" -3\n',
    "named rows of R": '"status" "level"\n"a" "case" 2.5\n"b" "control" 1.25\n"c" "case" 1200.5\n"d" "control" -3\n',
    "totals": CLEAN + "Total,,1201.25\n",
    "statistics and notes": CLEAN + "\nSD,,600\nMean:,,300.3\nn,,4\n* measured twice\nSource: ward 3, in January\n",
    "repeated header": CLEAN.replace("\n3", "\n\ufeffid,status,level\n3"),
    "padded with NUL": CLEAN.replace("1,case", "1,case\0"),
    "padded with several NULs": CLEAN.replace("\n", "\0\0\0\n"),
    "another code page in an unused column": CLEAN.replace("id", "患者、ü").encode("cp932", "replace"),
    "subtotals": CLEAN.replace("\n3", "\nMean of ward 1,,1.9\nSD,,0.9\n3"),
    "dashes for units": "id,status,level\n-,,-\n" + ROWS,
    "units": "id,status,level\n,,mg/l\n" + ROWS,
    "remarks on some rows": "id,status,level,note\n" + ROWS.replace("1.25", '1.25,"fever, cough,\nthen 5"" rash"'),
    "anything in unused columns": "x,x,status,level\n" + "".join(f'=1/0 5" \0,{row}\n' for row in ROWS.split()),
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_reads_like_the_clean_file(read, by_class, content):
    data = read(content)
    assert by_class(data) == VALUES
    assert (data.account.rows, data.account.read.total, data.account.exclusions) == (4, 4, [])


@pytest.mark.parametrize(
    ("code_page", "outcome", "positive", "negative"),
    [
        ("cp1250", "číslo skupiny", "těžce nemocný", "zdravý"),
        ("cp1250", "Stan płuc", "ciężki", "średni"),
        ("cp1250", "eredmény", "fertőzés", "egészséges"),
        ("cp1252", "Prüfung", "bösartig", "unauffällig"),
        ("cp1252", "prøve", "kræft", "rask"),
        ("cp1252", "PCT (µg/l) at 37 °C", "Crohn’s", "none"),
        ("cp1253", "διάγνωση", "ασθενής", "υγιής"),
    ],
)
def test_encodings(read, by_class, code_page, outcome, positive, negative):
    content = f"{outcome};level\r\n" + f"{positive};2,5\r\n{negative};1\r\n" * 20
    for encoding in code_page, "utf-8", "utf-16", "utf-16-le":
        data = read(content.encode(encoding), outcome=outcome, positive=positive)
        assert (data.account.negative_label, by_class(data)) == (negative, ([2.5] * 20, [1] * 20))


@pytest.mark.parametrize(("positive", "negative"), [("décès", "témoin"), ("daño", "sin daño"), ("lesão", "saudável")])
def test_western_letters_that_pass_for_central_european_ones(read, refusal, positive, negative):
    content = f"status;level\n{positive};2\n{negative};1\n".encode("cp1252")
    assert "set `encoding`: cp1252" in refusal(content, positive=positive)
    assert read(content, positive=positive, encoding="cp1252").account.negative_label == negative


@pytest.mark.parametrize("encoding", ["cp1250", "utf-8"])
def test_first_accent_far_down_the_file(read, encoding):
    content = "status,level\n" + "control,1.5\n" * 30_000 + "ciężki,2\n"
    assert read(content.encode(encoding), positive="ciężki").account.kept.positive == 1


def test_declared_encoding(read, refusal):
    content = "status,level\nfièvre,2\nsain,1\n".encode("cp1252")
    assert read(content, positive="fièvre", encoding="cp1252").account.positive_label == "fièvre"
    assert "not text in utf-8" in refusal(content, encoding="utf-8")
    assert "not an encoding" in refusal(content, encoding="western")


def test_composed_and_decomposed_accents_match(read):
    data = read("sta\u0301v,level\nnemocny\u0301,2\nnemocný,3\nzdravý,1\n", outcome="stáv", positive="nemocný")
    assert data.account.kept.positive == 2


def test_account_says_what_was_skipped(read):
    assert read("Title\n" + EUROPEAN + "Celkem;;1201,25\n").account.reading == [
        "Read as text in UTF-8, with semicolons between the columns.",
        "Skipped 1 row above the header.",
        "Skipped 1 row of totals or notes at the end.",
        "In 'level', the comma was read as the decimal mark.",
    ]


def test_a_subject_with_nothing_but_an_id_is_counted(read):
    assert read(CLEAN + "5,,\n").account.exclusions[0].excluded.unknown == 1


def test_a_first_row_with_no_outcome_is_not_taken_for_units(read):
    data = read("status,level\n,high\ncase,high\ncontrol,low\n", markers={"level": {"levels": ["low", "high"]}})
    assert data.account.read.unknown == 1


def test_units_under_a_coded_outcome(read):
    assert read("status,level\n0/1,mg/l\n1,2\n0,1\n", positive=None).account.rows == 2


def test_total_may_be_a_category(read):
    assert read("operation,status,level\ntotal,case,2\npartial,control,1\npartial,case,3\n").account.rows == 3


def test_initials_are_not_a_statistic(read):
    assert read(CLEAN + "SD,case,7\n").account.kept.positive == 3


NOTED = "id,status,level,note\n" + ROWS.replace("\n", ",ok\n")
REFUSED = {
    "unquoted decimal comma": (CLEAN + "5,case,1,5\n", "more cells in row 6"),
    "all decimal commas unquoted": ("status,level\ncase,1,5\ncontrol,2,5\n", "more cells in rows 2 and 3"),
    "shifted into an empty column": (NOTED + "5,case,1,5,\n", "more cells in row 6"),
    "lost cell": ("status,age,level,crp\ncase,50,2,9\ncontrol,1,8\n", "fewer cells in row 3"),
    "lost cell before an unused number": ("status,level,crp\ncase,2,9\ncontrol,8\n", "fewer cells in row 3"),
    "a comma in a name": (
        "status,weight, kg,level,crp,note\ncase,70,2,9,\ncontrol,61,1,8,\n",
        "name that contains commas",
    ),
    "a space in a name": (
        "status body weight level crp note\ncase 70 2 9 a\ncontrol 61 1 8 a b\n",
        "fewer cells in row 2",
    ),
    "subtotal with an outcome": (CLEAN.replace("\n3", "\nMean,case,2.5\n3"), "summary in row 4"),
    "outcome in other rows": ("status,level\ncase,\n,2\ncontrol,\n,1\n", "(outcome missing: 2). Each result needs"),
    "open quote to the end": (NOTED.replace("1.25,ok", '1.25,"ok'), "row 3 opens a quotation mark"),
    "open quote in the first column": (NOTED.replace("2,control", '"2,control'), "row 3 opens a quotation mark"),
    "ditto marks": (NOTED.replace("25,ok", '25,"').replace("0.5,ok", '0.5,"'), "row 3 opens a quotation mark"),
    "two stray quotes": (NOTED.replace("\n2", '\n"2').replace("\n4", '\n4"'), "row 3 opens a quotation mark"),
    "header sorted into the data": ("9,case,4\n" + CLEAN, "above the header, in row 1"),
    "second header in another order": (CLEAN + "status,id,level\ncase,5,1\n", "third outcome"),
    "median of a coded outcome": (CLEAN + "Median,case,1.9\n", "seems to be a summary in row 6"),
    "column twice": ("status,level,level\ncase,1,2\ncontrol,2,3\n", "'level' appears 2 times (columns 2 and 3)"),
    "column absent": (CLEAN.replace("level", "levels"), "no column 'level'. Did you mean 'levels'?"),
    "no header": (ROWS, "has a header row"),
    "header only": ("status,level", "no rows"),
    "empty": ("", "no rows"),
    "cut gzip": (gzip.compress(CLEAN.encode())[:-9], "damaged"),
    "binary": (bytes(range(256)) * 3 + b"\0", "data.csv"),
}


@pytest.mark.parametrize(("content", "words"), REFUSED.values(), ids=REFUSED)
def test_refused(refusal, content, words):
    assert words in refusal(content)


@pytest.mark.parametrize(
    ("header", "usual", "split"),
    [
        ("status,level,seen by", "control,2.5,", "case,1,5"),
        ("status,level,", "control,2,", "case,<0,5"),
        ("status,level,note", "control,2,5", "case,1,5"),
        ("status,level,sex,why", "control,2,F", "case,1,5,M"),
        ("status,weight,level,why", "control,61.5,2", "case,70,5,3"),
        ("status,level,days", "control,950.5,", "case,1,200.5"),
    ],
)
def test_a_comma_that_spills_into_an_empty_column(refusal, header, usual, split):
    # The long table puts the row past those that are searched for the header.
    assert "seems to have split a number" in refusal("\n".join([header, *[usual] * 249, split, usual]))


def test_a_column_with_few_numbers_is_no_spill(read):
    assert read("status,level,days\n" + "control,2,\n" * 9 + "case,4,30\n").account.rows == 10
    assert read("status,level,days\n" + "control,2.5,\n" * 9 + "case,4,30\ncase,4.5,9\n").account.rows == 11
    assert read("status,level,note\ncontrol,2.5,\ncase,4,30\n", decimal="point").account.rows == 2


def test_all_problems_at_once_with_the_rows_of_the_file(refusal, tmp_path):
    content = "sep=,\nTitle\n\nstatus,level\ncase,1\n\ncontrol,4.l\nunsure,2\ncontrol,1,5\ncontrol,x\n"
    message = refusal(content, markers=["level", "crp"])
    for words in "'level', rows 7 and 10", "'4.l'", "'status', row 8", "'unsure'", "cells in row 9", "column 'crp'":
        assert words in message
    assert message.startswith("data.csv:")
    assert str(tmp_path) not in message


def test_names_that_differ_in_case_alone_are_told_apart(read, by_class):
    data = read("status,t,T\ncase,1,2\ncontrol,3,4\n", markers=["t", "T"])
    assert (by_class(data, "t"), by_class(data, "T")) == (([1], [3]), ([2], [4]))


def test_absent_file(refusal, tmp_path):
    (tmp_path / "data.csv").write_text(CLEAN)
    assert "no such file. Did you mean 'data.csv'?" in refusal(tmp_path / "dat.csv")


def test_limits(refusal, monkeypatch):
    monkeypatch.setattr(text, "MAX_BYTES", 1000)
    assert "1,000 bytes when decompressed" in refusal(gzip.compress((CLEAN + ROWS * 50).encode()))
    monkeypatch.setattr(limits, "MAX_ROWS", 3)
    assert "more than 3 rows" in refusal(CLEAN)
    monkeypatch.setattr(limits, "MAX_COLUMNS", 2)
    assert "more than 2 columns" in refusal("id,status,level\n1,case,2\n")


def test_text_is_read_without_importing_pandas(tmp_path):
    (tmp_path / "data.csv").write_text(EUROPEAN + "5;case;<-4\n6;case;NA\nTotal;;1\n")
    script = """
import pathlib, sys
import rocanalysis.ingest.dataset, rocanalysis.ingest.labels
assert "pyarrow" not in sys.modules
from rocanalysis.config.study import Study
from rocanalysis.ingest.read import read_dataset
study = Study(data="data.csv", outcome="status", positive="case", markers=["level"], id="id", groups=["status"])
read_dataset(study, pathlib.Path(sys.argv[1]))
assert "pandas" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True)
