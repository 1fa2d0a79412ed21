"""Expected texts are written by hand from the rules of journal style."""

import math
import random
from decimal import ROUND_HALF_UP, Decimal

import pytest

from rocanalysis.report import numbers
from rocanalysis.report.numbers import AREA, DIFFERENCE, MEASURE, PERCENT, RATIO
from rocanalysis.report.text import Noted, plain, spans
from rocanalysis.results import Row


@pytest.mark.parametrize(
    ("style", "value", "text"),
    [
        (AREA, 0.82434, "0.824"),
        (AREA, 1, "1.000"),
        (AREA, 0.9997, "0.9997"),
        (AREA, 0.999999, ">0.9999"),
        (AREA, 0.50004, "0.50004"),
        (AREA, 0.4996, "0.4996"),
        (AREA, 0.5 + 1e-16, "0.500"),
        (AREA, 1e-7, "<0.0001"),
        (AREA, math.nan, "undefined"),
        (DIFFERENCE, -0.0002, "−0.0002"),
        (DIFFERENCE, -1e-17, "0.000"),
        (DIFFERENCE.beside(0.05), 0.04996, "0.04996"),
        (PERCENT, 0.625, "62.5%"),
        (PERCENT, 0.9997, "99.97%"),
        (PERCENT, 1e-6, "<0.01%"),
        (PERCENT, 0, "0.0%"),
        (RATIO, 1.0004, "1.0004"),
        (RATIO, 9.996, "10.0"),
        (RATIO, math.inf, "∞"),
        (MEASURE, 12345.6, "12346"),
        (MEASURE, 0.000123456, "0.0001235"),
        (MEASURE, -2.5e300, "−2.500\u00a0×\u00a010³⁰⁰"),
        (MEASURE, 1e-300, "1.000\u00a0×\u00a010⁻³⁰⁰"),
    ],
)
def test_styles(style, value, text):
    assert style(value) == text


@pytest.mark.parametrize(
    ("p", "confidence", "text"),
    [
        (0.3249, 0.95, "0.32"),
        (0.0312, 0.95, "0.031"),
        (0.04996, 0.95, "0.04996"),
        (0.05004, 0.95, "0.05004"),
        (0.1004, 0.9, "0.1004"),
        (0.0009, 0.95, "<0.001"),
        (0.0004, 0.9999, "0.0004"),
        (0, 0.9999, "<0.0001"),
        (1, 0.95, ">0.99"),
    ],
)
def test_p_values_stay_on_their_side_of_the_level(p, confidence, text):
    assert numbers.p_value(p, confidence) == text


def test_rounding_never_reaches_or_crosses_a_landmark():
    draw = random.Random(1)
    for _ in range(2000):
        margin = round(draw.uniform(0.01, 0.2), draw.choice([2, 3, 4]))
        value = margin + draw.choice([-1, 1]) * 10 ** draw.uniform(-9, -2)
        shown = float(DIFFERENCE.beside(margin)(value).replace("−", "-"))
        assert (shown > margin, shown < margin) == (value > margin, value < margin)
        assert abs(shown - value) <= 0.0005


def test_halves_round_up_as_by_hand():
    for whole in (16, 80, 400, 2000):
        for part in range(2, whole - 1):
            by_hand = (Decimal(100 * part) / whole).quantize(Decimal("0.1"), ROUND_HALF_UP)
            assert PERCENT(part / whole) == f"{by_hand}%"


def test_an_estimate_in_a_sentence():
    row = Row(quantity="auc", estimate=0.8243, lower=0.6951, upper=0.9044)
    assert numbers.estimate_phrase(row, AREA, 0.975) == "0.824 (97.5% CI 0.695 to 0.904)"


def test_an_undefined_estimate_brings_its_reason():
    row = Row(quantity="auc", note="undefined, because the marker is constant")
    assert numbers.estimate_phrase(row) == "undefined, because the marker is constant"
    cell = numbers.estimate_cell(row)
    assert plain(cell) == "undefined"
    assert Noted("", row.note) in spans(cell)
