"""The comparisons of two curves as the report names them, and the sentences that state them."""

from collections.abc import Sequence
from dataclasses import dataclass

from rocanalysis.report import numbers
from rocanalysis.report.numbers import DIFFERENCE, Style, estimate_phrase, has_estimate, has_interval, p_phrase
from rocanalysis.report.plots import ForestRow
from rocanalysis.report.sections.areas import range_name
from rocanalysis.report.text import capitalized, listing
from rocanalysis.report.view import StudyView
from rocanalysis.results import Row, Series

LEADING = ("score", "mcnemar")
MOST_SPELLED_OUT = 3
_PARTIAL = Style(4, landmarks=(0,))


@dataclass(frozen=True)
class Measure:
    """What is compared, such as 'partial_auc' with the setting 'fpr 0-0.2'."""

    quantity: str
    setting: str = ""

    @property
    def name(self) -> str:
        given, _, value = self.setting.partition(" ")
        match self.quantity:
            case "auc":
                return "AUC"
            case "partial_auc":
                return f"partial AUC ({range_name(self.setting)})"
            case "sensitivity" | "specificity":
                which = "overall" if given == "youden" else "pre-specified"
                return f"{self.quantity} at the {which} cut-off {value}".rstrip()
            case _:
                shown = "probit of sensitivity" if self.quantity == "probit" else self.quantity.partition("_")[0]
                return f"{shown} at {numbers.level(float(value))} {given}"

    @property
    def style(self) -> Style:
        return _PARTIAL if self.quantity == "partial_auc" else DIFFERENCE


AUC = Measure("auc")


@dataclass(frozen=True)
class Pair:
    """Two markers, or one marker in two subgroups."""

    view: StudyView
    rows: Sequence[Row]

    @property
    def of_groups(self) -> bool:
        return bool(self.rows[0].group)

    @property
    def names(self) -> tuple[str, str]:
        row = self.rows[0]
        return (row.group, row.versus) if self.of_groups else (self.view.label(row.marker), self.view.label(row.versus))

    @property
    def context(self) -> str:
        """The marker, where subgroups are compared in a study of several."""
        return self.view.label(self.rows[0].marker) if self.of_groups and len(self.view.results.markers) > 1 else ""

    @property
    def label(self) -> str:
        return f"{self.context}: " * bool(self.context) + " − ".join(self.names)

    def subject(self, measure: Measure) -> str:
        return f"the {measure.name}" + f" of {self.context}" * bool(self.context)

    @property
    def measures(self) -> list[Measure]:
        leading = (row for row in self.rows if row.method in LEADING and row.quantity.endswith("_difference"))
        return [Measure(row.quantity.removesuffix("_difference"), row.setting) for row in leading]

    def row(self, measure: Measure, test: str = "difference", methods: Sequence[str] = LEADING) -> Row | None:
        """`test` may also be 'equivalence' or 'noninferiority'."""
        for row in self.rows:
            setting = row.setting if test == "difference" else row.setting.rpartition("margin ")[0].removesuffix(", ")
            if (row.quantity, setting) == (f"{measure.quantity}_{test}", measure.setting) and row.method in methods:
                return row
        return None

    def whole(self, quantity: str, *methods: str) -> Row | None:
        return next((row for row in self.rows if row.quantity == quantity and row.method in methods), None)

    @property
    def gap(self) -> Series | None:
        row = self.rows[0]
        return self.view.results.curve(
            "roc_difference", "empirical", marker=row.marker, versus=row.versus, group=row.group
        )

    def finding(self, measure: Measure, row: Row, *, adjusted: bool) -> str:
        """One sentence, which follows the interval."""
        (first, second), view, subject = self.names, self.view, self.subject(measure)
        if not has_estimate(row):
            return f"The difference in {subject} between {first} and {second} is {numbers.undefined(row.note)}."
        value = estimate_phrase(row, measure.style, view.confidence)
        if not has_interval(row):
            return f"The difference in {subject}, {first} minus {second}, was {value}; {row.note}."
        tests = p_phrase(row.p_value, view.confidence)
        if adjusted:
            tests += f", Holm-adjusted {p_phrase(row.p_adjusted, view.confidence)}"
        value = f"{value.removesuffix(')')}; {tests})"
        if not (side := side_of_zero(row)):
            return (
                f"It is not settled whether {subject} differs between {first} and {second}: the difference was {value}."
            )
        where = "in" if self.of_groups else "for"
        doubt = " With so many comparisons, that could be chance." * (not significant(view, row.p_adjusted))
        higher = "higher" if side > 0 else "lower"
        return f"{capitalized(subject)} was {higher} {where} {first} than {where} {second}: the difference was {value}.{doubt}"


def pairs_of(view: StudyView, groups: Sequence[str] = ("",)) -> list[Pair]:
    """The pairs within these subgroups; by default, those of markers in the whole sample."""
    rows: dict[tuple[str, ...], list[Row]] = {}
    for row in view.results.rows:
        if row.versus and row.group in groups and row.marker in view.results.markers:
            rows.setdefault(row.key[:3], []).append(row)
    return [pair for pair in (Pair(view, own) for own in rows.values()) if pair.row(AUC)]


def compared(pairs: Sequence[Pair], measure: Measure, test: str = "difference") -> list[tuple[Pair, Row]]:
    return [(pair, row) for pair in pairs if (row := pair.row(measure, test))]


def measures_of(pairs: Sequence[Pair]) -> list[Measure]:
    return list(dict.fromkeys(measure for pair in pairs for measure in pair.measures))


def side_of_zero(row: Row) -> int:
    return 1 if row.lower > 0 else -1 if row.upper < 0 else 0


def significant(view: StudyView, p_value: float) -> bool:
    return p_value < round(1 - view.confidence, 12)


def findings(pairs: Sequence[Pair], measure: Measure, most: int = MOST_SPELLED_OUT) -> str:
    """A sentence for each pair if there are at `most` so many; otherwise those that stand after adjustment."""
    found, view = compared(pairs, measure), pairs[0].view
    tested = [(pair, row) for pair, row in found if has_interval(row)]
    if len(found) <= most:
        return " ".join(pair.finding(measure, row, adjusted=len(tested) > 1) for pair, row in found)
    if not tested:
        return f"No comparison of {measure.name} could be tested."
    clear = [(pair, row) for pair, row in tested if significant(view, row.p_adjusted)]
    among = f"of the {numbers.counted(len(tested), 'comparison')} of {measure.name}"
    if not clear:
        return f"None {among} shows a difference after Holm's adjustment; that does not show that there is none."
    text = f"After Holm's adjustment, {len(clear)} {among} show{'s' * (len(clear) == 1)} a difference"
    if len(clear) > MOST_SPELLED_OUT:
        return f"{text}."
    return f"{text}: {listing(_ahead(pair, row, measure.style) for pair, row in clear)}."


def joint_finding(view: StudyView, row: Row, subject: str) -> str:
    """`subject` is such as 'the 3 markers'."""
    if not has_estimate(row):
        return f"The joint test of {subject} is {numbers.undefined(row.note)}."
    test = f"joint test, {p_phrase(row.p_value, view.confidence)}"
    if significant(view, row.p_value):
        return f"The AUC is not the same for {subject} ({test})."
    return f"Taken together, {subject} show no clear difference in AUC ({test})."


def forest_row(label: str, row: Row, style: Style, series: int | None = 0) -> ForestRow:
    text = estimate_phrase(row, style) if has_estimate(row) else numbers.UNDEFINED
    return ForestRow(label, row.estimate, row.lower, row.upper, text, series)


def sizes_cell(row: Row) -> str:
    return f"{numbers.count(row.n_positive or 0)}\u00a0+\u00a0{numbers.count(row.n_negative or 0)}"


def _ahead(pair: Pair, row: Row, style: Style) -> str:
    first, second = pair.names
    if row.estimate < 0:
        first, second = second, first
        row = row.model_copy(update={"estimate": -row.estimate, "lower": -row.upper, "upper": -row.lower})
    where = f"{pair.context} in " * bool(pair.context)
    return f"{where}{first} is above {second} by {estimate_phrase(row, style, pair.view.confidence)}"
