"""Cells as numbers. The expected values are Python's own reading of the same digits."""

import math

import numpy as np
import pytest


def held(data):
    return sorted(value for value in data.markers["level"].values.tolist() if not math.isnan(value))


def test_floats_are_exact(read, table):
    random = np.random.default_rng(1)
    values = [0.3, 0.30000000000000004, 5e-324, *(random.normal(size=500) * 10.0 ** random.integers(-30, 30, 500))]
    cells = [repr(float(value)) for value in values]
    assert held(read(table(*cells))) == sorted(values)
    assert held(read(table(*(cell.replace(".", ",") for cell in cells), separator=";"))) == sorted(values)


@pytest.mark.parametrize(
    ("cells", "separator", "values"),
    [
        (["1,234.5", "2,000"], ",", [1234.5, 2000]),
        (["1.234,5", "2.000"], ";", [1234.5, 2000]),
        (["1,234", "1,234,567"], ",", [1234, 1234567]),
        (["1,234", "850.5"], ",", [850.5, 1234]),
        (["1 234,5", "12\u202f000"], ";", [1234.5, 12000]),
        (["1'234.5", "7"], ";", [7, 1234.5]),
        (["1,234", "0,567"], "\t", [0.567, 1.234]),
        (["1.234", "12"], ",", [1.234, 12]),
        (["1,234", "2,500"], ";", [1.234, 2.5]),
        (["−1.5", "+2", ".5", "3.", "1E-3"], ",", [-1.5, 0.001, 0.5, 2, 3]),
        (["12.5%", "7 %", "0"], ",", [0, 7, 12.5]),
        (["Inf", "-inf", "1", "−∞"], ",", [-math.inf, -math.inf, 1, math.inf]),
        (["1.5", "2", "NA", "n/a", "#N/A", ".", "-", "NaN", "NULL", "None", ".a", ""], ",", [1.5, 2]),
    ],
)
def test_notations(read, table, cells, separator, values):
    assert held(read(table(*cells, separator=separator))) == values


@pytest.mark.parametrize(
    ("cells", "separator", "words"),
    [
        (["1,234", "987"], ",", "thousands or decimals"),
        (["1,234", "987"], ";", "thousands or decimals"),
        (["1.234", "2.500"], ";", "thousands or decimals"),
        (["1.234", "2.500"], "\t", "thousands or decimals"),
        (["1,234", "2.5", "3.75"], ",", "thousands or decimals"),
        (["1.5", "2.5", "3,5"], ";", "row 4: a decimal comma ('3,5')"),
        (["1", "12,34,5"], ",", "not a number"),
        (["1", "10³"], ",", "not a number"),
        (["1", "1_000"], ",", "not a number"),
        (["1", "5 mg"], ",", "not a number"),
        (["1", "ND"], ",", "`undetected`"),
        (["1", "2", "none"], ",", "not a number ('none')"),
        (["1", "01-May"], ",", "a date"),
        (["1", "#DIV/0!"], ",", "a spreadsheet error"),
        (["12%", "0.5", "30%"], ",", "row 3: only some"),
    ],
)
def test_refused(refusal, table, cells, separator, words):
    assert words in refusal(table(*cells, separator=separator))


def test_declared_decimal_mark(read, refusal, table):
    assert held(read(table("1,234", "987"), decimal="comma")) == [1.234, 987]
    assert held(read(table("1,234", "987"), decimal=".")) == [987, 1234]
    assert "`decimal` says" in refusal(table("1.5", "2"), decimal=",")


def test_another_column_settles_the_mark(read, refusal):
    content = "status\tlevel\tother\ncase\t1.234\t{}\ncontrol\t987\t2\n"
    assert held(read(content.format("0.5"))) == [1.234, 987]
    assert held(read(content.format("0,5"))) == [987, 1234]
    assert "thousands or decimals" in refusal(content.format("0,5") + "case\t5\tsee above\n")


def test_zero_has_no_sign(read, table):
    assert not np.signbit(read(table("-0.0", "0")).markers["level"].values).any()


def test_declared_codes_are_missing_and_counted(read, table):
    cells = "1", "2", "-999.0", "Haemolysed", "3", "<5"
    data = read(table(*cells), missing=-999, markers={"level": {"missing": ["haemolysed", "<5"]}})
    assert held(data) == [1, 2, 3]
    (lost,) = data.account.markers["level"].exclusions
    assert (lost.reason, lost.excluded.positive, lost.excluded.negative) == ("result missing", 1, 2)


def test_indeterminate_results_are_kept_apart_from_missing_ones(read, table):
    data = read(
        table("1", "2", "Equivocal", "?", "NA", "7"), markers={"level": {"indeterminate": ["equivocal", "?", 7]}}
    )
    column = data.markers["level"]
    assert held(data) == [1, 2]
    assert sorted(data.is_positive[column.indeterminate]) == [False, False, True]
    assert [(lost.reason, lost.excluded.total) for lost in data.account.markers["level"].exclusions] == [
        ("result missing", 1),
        ("result indeterminate", 3),
    ]


UNDER, OVER = math.nextafter(0.5, 0), math.nextafter(1000, math.inf)


def test_censored_results_tie_at_the_ends(read, table):
    data = read(table("<0,5", "< 0,2", "0,5", "1000", ">1 000", separator=";"))
    assert held(data) == [UNDER, UNDER, 0.5, 1000, OVER]
    assert (data.markers["level"].below, data.markers["level"].above) == (0.5, 1000)


@pytest.mark.parametrize("cells", [("<0.5", "0.3"), ("≤0.5", "0.5"), (">5", "7"), ("<10", ">5")])
def test_censored_results_that_cannot_be_ranked(refusal, table, cells):
    assert "cannot be ranked" in refusal(table(*cells))


def test_measuring_range(read, refusal, table):
    markers = {"level": {"range": [0.5, 1000], "undetected": "ND"}}
    assert held(read(table("<0.5", "0.3", "nd", "0.5", "2000"), markers=markers)) == [UNDER] * 3 + [0.5, OVER]
    assert read(table("1", "2"), markers=markers).markers["level"].below is None
    assert "cannot be ranked" in refusal(table("<2", "1"), markers=markers)


def test_probabilities(read, refusal, table):
    markers = {"level": {"probability": True}}
    assert held(read(table("7%", "99.9%"), markers=markers)) == [0.07, 0.999]
    assert "row 3: a probability" in refusal(table("0.2", "1.2"), markers=markers)


def test_levels(read, refusal, table):
    markers = {"level": {"levels": ["none", "-", "Mild", 3, True]}}
    data = read(table("None", "-", "mild ", "3.0", "YES", "NA"), markers=markers)
    assert (held(data), data.markers["level"].levels) == ([1, 2, 3, 4, 5], ("none", "-", "Mild", "3", "yes"))
    assert "row 3: 'severe' is not among the levels" in refusal(table("mild", "severe"), markers=markers)
    assert "twice" in refusal(table("a", "b"), markers={"level": {"levels": ["a", "b", "A"]}})


def test_a_binary_test_needs_no_levels(read, by_class, table):
    data = read(table("Positive", "negative"))
    assert (by_class(data), data.markers["level"].levels) == (([2], [1]), ("negative", "positive"))


def cautions(read, table, values):
    return [caution.kind for caution in read(table(*values)).account.cautions]


MEASURED = np.random.default_rng(2).lognormal(1, 0.5, 100).round(2).tolist()


@pytest.mark.parametrize("codes", [[-999], [99.999], [9999], [-1], [99, 99]])
def test_codes_are_pointed_out(read, table, codes):
    assert cautions(read, table, MEASURED + codes) == ["code_like_value"]


def test_a_code_within_the_range_is_pointed_out(read, table):
    assert cautions(read, table, [value * 300 for value in MEASURED] + [999] * 12) == ["code_like_value"]


def test_a_pile_up_is_pointed_out_until_it_is_declared(read, table):
    values = np.maximum(MEASURED, 2).tolist()
    assert cautions(read, table, values) == ["pile_up"]
    assert not read(table(*values), markers={"level": {"range": [2.001, None]}}).account.cautions


def test_ordinary_data_raise_no_caution(read, table):
    random = np.random.default_rng(3)
    for size in (12, 60, 400) * 4:
        for values in (
            random.choice(5, size, p=[0.6, 0.1, 0.1, 0.1, 0.1]),
            random.poisson(3, size),
            random.geometric(0.15, size),
            random.normal(90, 6, size).round(),
            random.normal(0, 4, size).round(),
            random.integers(0, 100, size),
            random.lognormal(3, 1, size).round(),
            random.exponential(1, size).round(1),
        ):
            assert not cautions(read, table, values.tolist())
