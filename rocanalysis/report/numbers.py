"""Numbers as a journal prints them. Rounding never moves a value onto or across a landmark."""

import math
from dataclasses import dataclass, replace
from typing import Self

from rocanalysis.report.text import Muted, Noted, Text
from rocanalysis.results import Row

UNDEFINED = "undefined"
_NOISE = 1e-12
"""A value this close to a landmark is on it, but for floating-point error."""
_PAST_HALF = 1 + 1e-15
"""Makes an exact half round away from zero, as by hand or in a spreadsheet: 13/16 is 81.3%."""
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Style:
    """A way to print a kind of number. Call it with the value."""

    digits: int
    significant: bool = False
    """Whether `digits` counts significant digits or decimal places."""
    landmarks: tuple[float, ...] = ()
    """Values that carry a conclusion. Digits are added until the text is on the same side as the value."""
    proportion: bool = False
    """Values very near 0 or 1 are then printed as bounds, such as '>0.9999'."""
    percent: bool = False

    def beside(self, *landmarks: float) -> Self:
        """The same style, minding these values too: a margin, say, or a floor."""
        return replace(self, landmarks=(*self.landmarks, *landmarks))

    def __call__(self, value: float) -> str:
        if math.isnan(value):
            return UNDEFINED
        if math.isinf(value):
            return "∞" if value > 0 else "−∞"
        scale, suffix = (100, "%") if self.percent else (1, "")
        least = 10.0 ** -(self.digits + 1)
        if self.proportion and _NOISE < value < least / scale:
            return f"<{least:.{self.digits + 1}f}{suffix}"
        if self.proportion and value < 1 and (1 - value) * scale < least:
            return f">{scale - least:.{self.digits + 1}f}{suffix}"
        for digits in range(self.digits, self.digits + 13):
            text = self._rounded(value * scale * _PAST_HALF, digits)
            if all(_side(float(text) / scale, mark) == _side(value, mark) for mark in self.landmarks):
                break
        return _typeset(text) + suffix

    def _rounded(self, value: float, digits: int) -> str:
        if abs(value) >= 1e9 or (self.significant and 0 < abs(value) < 1e-5):
            return f"{value:.{max(digits - 1, 2)}e}"
        if not self.significant:
            return f"{value:z.{digits}f}"
        exponent = int(f"{value:.{digits - 1}e}".partition("e")[2])
        return f"{value:z.{max(digits - 1 - exponent, 0)}f}" if value else "0"


def _side(value: float, landmark: float) -> int:
    return 0 if abs(value - landmark) <= _NOISE else 1 if value > landmark else -1


def _typeset(text: str) -> str:
    mantissa, _, exponent = text.partition("e")
    power = f"\u00a0×\u00a010{str(int(exponent)).translate(_SUPERSCRIPTS)}" if exponent else ""
    return mantissa.replace("-", "−") + power


AREA = Style(3, landmarks=(0, 0.5, 1), proportion=True)
PROPORTION = Style(3, landmarks=(0, 1), proportion=True)
PERCENT = Style(1, landmarks=(0, 1), proportion=True, percent=True)
DIFFERENCE = Style(3, landmarks=(-1, 0, 1))
RATIO = Style(3, significant=True, landmarks=(1,))
STATISTIC = Style(2)
ERROR = Style(3, significant=True)
MEASURE = Style(4, significant=True)
"""For values in a marker's own units. An observed cut-off is printed by `MarkerInfo.rule_text`."""


def count(number: float) -> str:
    return f"{round(number):,}"


def class_sizes(row: Row) -> str:
    """Positives + negatives."""
    return "–" if row.n_positive is None else f"{count(row.n_positive)}\u00a0+\u00a0{count(row.n_negative or 0)}"


def given(value: float) -> str:
    """A number that the user typed, such as a margin: in full and without padding."""
    return _typeset(f"{value:.12g}")


def level(proportion: float) -> str:
    """A proportion that the user typed, such as the confidence level: '95%', '97.5%'."""
    return f"{given(proportion * 100)}%"


def fraction(part: float, whole: float) -> str:
    """'25/40 (62.5%)'."""
    return f"{count(part)}/{count(whole)}" + (f" ({PERCENT(part / whole)})" if whole else "")


def p_value(p: float, confidence: float = 0.95) -> str:
    """For a table: '0.32', '0.049', '<0.001'. It stays on its side of the significance level."""
    alpha = round(1 - confidence, 12)
    if p < min(0.001, alpha):
        return f"<{min(0.001, alpha):g}"
    if p > 0.99:
        return ">0.99"
    return Style(2 if p >= 0.1 else 3, landmarks=(0, alpha))(p)


def p_phrase(p: float, confidence: float = 0.95) -> str:
    """For a sentence: 'p = 0.32', 'p < 0.001'."""
    text = p_value(p, confidence)
    if text == UNDEFINED:
        return f"p {UNDEFINED}"
    return f"p\u00a0{text[0]}\u00a0{text[1:]}" if text[0] in "<>" else f"p\u00a0=\u00a0{text}"


def has_estimate(row: Row | None) -> bool:
    return row is not None and not math.isnan(row.estimate)


def has_interval(row: Row | None) -> bool:
    return row is not None and not (math.isnan(row.lower) or math.isnan(row.upper))


def limits(row: Row, style: Style = AREA) -> str:
    """'0.70 to 0.90'."""
    return f"{style(row.lower)} to {style(row.upper)}" if has_interval(row) else UNDEFINED


def undefined(note: str) -> str:
    """'undefined, because ...', from a row's note."""
    reason = note.rstrip(".")
    reason = reason[:1].lower() + reason[1:] if reason[1:2].islower() or reason[1:2] == " " else reason
    if not reason or reason.startswith(UNDEFINED):
        return reason or UNDEFINED
    return f"{UNDEFINED}, because {reason}"


def because(row: Row) -> str:
    """'because ...', from the note of a row that lacks its estimate or its interval."""
    return "because " + row.note.partition("undefined, because ")[2]


def by_hotelling(row: Row) -> bool:
    """Whether a test's statistic was referred to Hotelling's T² distribution, and not to chi-square."""
    return "Hotelling" in row.note


def estimate_phrase(row: Row, style: Style = AREA, confidence: float | None = None) -> str:
    """For a sentence: '0.82 (95% CI 0.70 to 0.90)'; without `confidence`, '0.82 (0.70 to 0.90)'."""
    if not has_estimate(row):
        return undefined(row.note)
    if not has_interval(row):
        return style(row.estimate)
    name = f"{level(confidence)} CI " if confidence else ""
    return f"{style(row.estimate)} ({name}{limits(row, style)})"


def estimate_cell(row: Row | None, style: Style = AREA) -> Text:
    """For a table: the estimate and its interval, with the row's note as a footnote. A dash if no row."""
    if row is None:
        return "–"
    interval: Text = [" ", Muted(f"({limits(row, style)})")] if has_estimate(row) and has_interval(row) else []
    return [style(row.estimate), interval, Noted("", row.note)]


def p_cell(row: Row | None, confidence: float = 0.95, *, adjusted: bool = False) -> Text:
    """For a table: the row's p-value, or why there is none."""
    if row is None:
        return "–"
    p = row.p_adjusted if adjusted else row.p_value
    return Noted("–", row.note) if math.isnan(p) else p_value(p, confidence)
