"""Workbooks, statistical packages, Parquet and DataFrames, each written by another library than reads it."""

import datetime
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import xlsxwriter

from rocanalysis.config.data import DataKeys
from rocanalysis.ingest.read import candidate_columns

FRAME = pd.DataFrame({"status": ["case", "control", "case", "control"], "level": [1.234, 0.1, np.nan, 3.0]})
VALUES = [1.234], [0.1, 3]
HEADER = ["status", "level"]
ROWS = [HEADER, ["case", 2], ["control", 1]]

WRITERS = {
    "xlsx": lambda frame, path: frame.to_excel(path, startrow=2, startcol=1),
    "ods": lambda frame, path: frame.to_excel(path, engine="odf"),
    "parquet": lambda frame, path: frame.to_parquet(path),
    "dta": lambda frame, path: frame.astype({"level": "float32"}).to_stata(path),
    "SAV": pyreadstat.write_sav,
    "por": pyreadstat.write_por,
    "xpt": pyreadstat.write_xport,
    "xls": lambda frame, path: frame.assign(other=0.5).to_csv(path, sep="\t"),
}


@pytest.mark.parametrize("suffix", WRITERS)
def test_every_format_gives_the_same_values(read, by_class, tmp_path, suffix):
    WRITERS[suffix](FRAME, path := tmp_path / f"data.{suffix}")
    data = read(path)
    assert by_class(data) == VALUES
    assert data.account.markers["level"].exclusions[0].excluded.positive == 1


@pytest.mark.parametrize("suffix", ["xlsx", "ods", "parquet", "dta", "SAV"])
def test_a_cut_file_is_refused(refusal, tmp_path, suffix):
    WRITERS[suffix](FRAME, path := tmp_path / f"data.{suffix}")
    assert "damaged" in refusal(path.read_bytes()[:-20] if suffix != "dta" else path.read_bytes()[:-12], path.name)


@pytest.fixture
def workbook(tmp_path):
    def workbook(change=None, **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        if change:
            change(sheet)
        book.save(tmp_path / "data.xlsx")
        return tmp_path / "data.xlsx"

    return workbook


def test_the_sheet_with_the_columns_is_found(read, by_class, workbook):
    assert by_class(read(workbook(Notes=[["status", "case or control"], ["level", "mg/l"]], Data=ROWS))) == ([2], [1])


def test_several_such_sheets_need_a_choice(read, refusal, by_class, workbook):
    path = workbook(May=ROWS, June=[HEADER, ["case", 5], ["control", 6]])
    assert "Set `sheet` to one of 'May' and 'June'" in refusal(path)
    assert by_class(read(path, sheet="june")) == by_class(read(path, sheet=2)) == ([5], [6])
    assert "no sheet 'July'" in refusal(path, sheet="July")
    assert by_class(read(path, sheet="May", validation={"sheet": "June"}).validation) == ([5], [6])


def test_numbers_stored_as_text(read, by_class, workbook):
    rows = [["Title"], [], *ROWS, ["case", " 2,5"], ["control", "#N/A"], ["Mean", 1.8]]
    assert by_class(read(workbook(Data=rows))) == ([2, 2.5], [1])


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        (datetime.date(2024, 5, 1), "a date"),
        (datetime.time(1, 30), "a date or time"),
        ("#DIV/0!", "a spreadsheet error"),
        ("=B3*2", "a formula with no stored result"),
        ("12%", "only some"),
        ("1,234", "thousands or decimals"),
        (True, "not a number"),
    ],
)
def test_cells_that_are_no_results(refusal, workbook, cell, words):
    message = refusal(workbook(Data=[[], *ROWS, ["case", cell]]))
    assert "Column 'level', row 5" in message
    assert words in message


def test_formulas_need_their_results(read, refusal, by_class, tmp_path):
    def write(result):
        with xlsxwriter.Workbook(tmp_path / "data.xlsx") as book:
            sheet = book.add_worksheet()
            for number, row in enumerate(ROWS):
                sheet.write_row(number, 0, row)
            sheet.write_formula("B2", "=B3*4", None, result)
        return tmp_path / "data.xlsx"

    assert by_class(read(write(4))) == ([4], [1])
    assert "row 2: a formula" in refusal(write(0))


def test_a_merged_cell_holds_for_all_its_rows(read, by_class, workbook):
    path = workbook(lambda sheet: sheet.merge_cells("A3:A4"), Data=[*ROWS, [None, 7]])
    assert by_class(read(path)) == ([2], [1, 7])


def test_a_merged_cell_in_opendocument(read, by_class, tmp_path):
    frame = FRAME.assign(row=range(4)).set_index(["status", "row"]).sort_index()
    frame.to_excel(path := tmp_path / "data.ods", engine="odf", startrow=2)
    assert by_class(read(path)) == VALUES


def test_a_value_in_the_far_corner_is_refused_before_loading(refusal, workbook):
    assert "the limit" in refusal(workbook(lambda sheet: sheet.cell(1_000_000, 16_000, "x"), Data=ROWS))


@pytest.fixture(params=["sav", "dta"])
def labelled(request, tmp_path):
    def labelled(labels, **columns):
        path = tmp_path / f"data.{request.param}"
        frame = pd.DataFrame({"status": [1, 2, 2], "level": [5, 6, 9]} | columns)
        getattr(pyreadstat, f"write_{request.param}")(frame, path, variable_value_labels=labels)
        return path

    return labelled


@pytest.mark.parametrize("positive", [2, "2", "yes", True, None])
def test_outcome_by_code_or_by_label(read, by_class, labelled, positive):
    data = read(labelled({"status": {1: "No", 2: "Yes"}}), positive=positive)
    assert (by_class(data), data.account.positive_label) == (([6, 9], [5]), "Yes")


def test_labels_name_groups_covariates_and_levels(read, labelled):
    path = labelled({"sex": {1: "M", 2: "F"}, "level": {5: "low", 6: "high", 9: "missing"}}, sex=[2, 1, 2])
    data = read(path, positive=1, markers={"level": {"levels": ["low", "high"]}}, groups="sex", covariates="sex")
    assert (data.groups["sex"].names, data.covariates["sex"].levels) == (("sex=M", "sex=F"), ("M", "F"))
    np.testing.assert_array_equal(np.sort(data.markers["level"].values), [1, 2, np.nan])


def test_a_code_labelled_unknown_is_no_measurement(read, refusal, by_class, labelled):
    path = labelled({"level": {9: "Not measured"}})
    assert "row 3: a code labelled 'Not measured'" in refusal(path, positive=1)
    assert by_class(read(path, positive=1, missing=9)) == by_class(read(path, positive=1, missing="not measured"))


def test_user_defined_missing_values(read, by_class, tmp_path):
    frame = pd.DataFrame({"status": ["case", "control", "case", "x"], "level": [1.0, 2, 97, 3]})
    pyreadstat.write_sav(frame, tmp_path / "a.sav", missing_ranges={"level": [{"lo": 90, "hi": 99}], "status": ["x"]})
    assert by_class(read(tmp_path / "a.sav")) == ([1], [2])
    frame = frame[:3].assign(level=[1.0, 2.0, "a"])
    pyreadstat.write_dta(frame, tmp_path / "a.dta", missing_user_values={"level": ["a"]})
    assert by_class(read(tmp_path / "a.dta")) == ([1], [2])


@pytest.mark.parametrize("dtype", ["float32", "Float64", "Float32", "object", "category", "string", "double[pyarrow]"])
def test_dataframe_marker_types(read, by_class, dtype):
    frame = FRAME.astype({"level": dtype})
    before = frame.copy()
    assert by_class(read(frame)) == VALUES
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize("dtype", ["boolean", "Int64", "Float64", "object", "category"])
def test_dataframe_outcome_types(read, by_class, dtype):
    frame = FRAME.assign(status=pd.Series([True, False, None, False], dtype="boolean").astype(dtype))
    assert by_class(read(frame, positive=None)) == VALUES


def test_dataframe_of_mixed_objects(read, by_class):
    level = [Decimal("1.234"), "0,1", pd.NA, np.int8(3)]
    frame = FRAME.assign(level=level, unused=[[1], {}, None, 1j]).set_index("status")
    assert by_class(read(frame)) == VALUES


def test_dataframe_markers_with_their_own_order(read, by_class):
    grade = pd.Categorical(["high", "low", "high", None], ["low", "middle", "high"], ordered=True)
    data = read(FRAME.assign(level=grade, flag=[True, False, False, False]), markers=["level", "flag"])
    assert (data.markers["level"].levels, by_class(data)) == (("low", "middle", "high"), ([3, 3], [1]))
    assert by_class(data, "flag") == ([1, 2], [1, 1])


def test_dataframe_rows_are_named_by_position(refusal):
    message = refusal(FRAME.assign(level=[1, "x", 2, 3]).set_axis(["Ann", "Bob", "Cy", "Di"]))
    assert "rows count from 0" in message
    assert "row 1:" in message


def test_long_identifiers_stay_distinct(read):
    assert read(FRAME.assign(id=2**60 + np.arange(4)), cluster="id").account.clusters == 4


def test_candidate_columns(tmp_path):
    rows = "Ann;case;1,5;1;low;2024-01-02\nBob;control;NA;x;low;2024-01-02\nCy;case;<1;3;high;2024-01-03\n"
    (path := tmp_path / "data.csv").write_text("Title\nname;status;level;crp;grade;day\n" + rows)
    expected = [("level", "numeric, 1 missing"), ("crp", "numeric but for 1 cell"), ("grade", "2 categories")]
    assert candidate_columns(path, DataKeys(outcome="status")) == expected
    assert candidate_columns(path, DataKeys()) == [("status", "2 categories"), *expected]
