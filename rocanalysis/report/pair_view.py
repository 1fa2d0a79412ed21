"""The comparisons of two curves as the report names them, and the sentences that state them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from rocanalysis.report import numbers
from rocanalysis.report.numbers import DIFFERENCE, Style, estimate_phrase, has_estimate, has_interval, p_phrase
from rocanalysis.report.sections.areas import range_name
from rocanalysis.report.view import StudyView
from rocanalysis.results import Row, Series
from rocanalysis.words import counted, listing

LEADING = ("score", "mcnemar")
MOST_NAMED = 3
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
        if self.of_groups:
            return group_name(self.view, row.group), group_name(self.view, row.versus)
        return self.view.label(row.marker), self.view.label(row.versus)

    @property
    def context(self) -> str:
        """The marker, where subgroups are compared in a study of several."""
        return self.view.label(self.rows[0].marker) if self.of_groups and not self.view.single else ""

    @property
    def label(self) -> str:
        return f"{self.context}: " * bool(self.context) + " − ".join(self.names)

    def subject(self, measure: Measure) -> str:
        return measure.name + f" of {self.context}" * bool(self.context)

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

    def finding(self, measure: Measure, row: Row) -> str:
        """One sentence, which follows the interval."""
        (first, second), confidence, subject = self.names, self.view.confidence, self.subject(measure)
        if not has_estimate(row):
            return f"The difference in {subject} between {first} and {second} is {numbers.undefined(row.note)}."
        value = estimate_phrase(row, measure.style, confidence)
        if not has_interval(row):
            return f"The difference in {subject}, {first} minus {second}, was {value} ({row.note})."
        evidence = f"was {value.removesuffix(')')}; {p_phrase(row.p_value, confidence)})"
        if not self.of_groups and self._loses_rows(row):
            both = counted((row.n_positive or 0) + (row.n_negative or 0), self.view.noun)
            evidence += f", in the {both} with both results"
        if row.lower <= 0 <= row.upper:
            doubt = f"It is not settled whether the {subject} differs between {first} and {second}"
            return f"{doubt}: the first minus the second {evidence}."
        higher, where = "higher" if row.lower > 0 else "lower", "in" if self.of_groups else "for"
        return f"The {subject} was {higher} {where} {first} than {where} {second}: the difference {evidence}."

    def _loses_rows(self, row: Row) -> bool:
        """Whether the difference rests on fewer subjects than either marker's own results."""
        own = (self.view.results.data.markers[name].analysed for name in (row.marker, row.versus))
        return any((each.positive, each.negative) != (row.n_positive, row.n_negative) for each in own)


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


def group_name(view: StudyView, group: str) -> str:
    """'sex=F' as it is, a range such as 'age≥50' in words, and 'All' for the whole sample."""
    for keys in view.study.groups:
        ends = re.fullmatch(rf"{re.escape(keys.column)}(?:≥(\S+))?(?: and )?(?:<(\S+))?", group)
        if keys.cuts and ends:
            low, high = ((end or "").replace("-", "−") for end in ends.groups())
            span = f"{low} to under {high}" if low and high else f"{low} or more" if low else f"under {high}"
            return f"{keys.column} ({span})"
    return group or "All"


def findings(pairs: Sequence[Pair], measures: Sequence[Measure] = (AUC,)) -> str:
    """A sentence for each measure: on its one pair, or on those of its pairs that differ after adjustment."""
    texts, unsettled = [], []
    for measure in measures:
        found = compared(pairs, measure)
        tested = [(pair, row) for pair, row in found if has_interval(row)]
        if len(tested) == 1 or len(found) == 1:
            pair, row = (tested or found)[0]
            texts.append(pair.finding(measure, row))
        elif not tested:
            texts.append(f"No difference in {measure.name} could be tested.")
        elif clear := [(pair, row) for pair, row in tested if pair.view.significant(row.p_adjusted)]:
            named = _leader(tested, clear)
            if len(clear) <= MOST_NAMED:
                named = f". It is higher {listing(_ahead(pair, row, measure.style) for pair, row in clear)}"
            share = f"{len(clear)} of {len(tested)} pairs"
            texts.append(f"The {measure.name} differs in {share}, after Holm's adjustment{named}.")
        else:
            unsettled.append(measure.name)
    if unsettled:
        nobody = "No two subgroups differ" if pairs[0].of_groups else "No two markers differ"
        texts.append(
            f"{nobody} clearly in {listing(unsettled, 'or')} after Holm's adjustment, "
            "which does not show that they are equal."
        )
    return " ".join(texts)


def joint_finding(view: StudyView, row: Row, subject: str) -> str:
    """`subject` is such as 'the 3 markers'."""
    if not has_estimate(row):
        return f"The joint test of {subject} is {numbers.undefined(row.note)}."
    test = f"joint test, {p_phrase(row.p_value, view.confidence)}"
    if view.significant(row.p_value):
        return f"The AUC is not the same for {subject} ({test})."
    return f"Taken together, {subject} show no clear difference in AUC ({test})."


def _ahead(pair: Pair, row: Row, style: Style) -> str:
    first, second = pair.names
    if row.estimate < 0:
        first, second = second, first
        row = row.model_copy(update={"estimate": -row.estimate, "lower": -row.upper, "upper": -row.lower})
    which = f"for {pair.context} " * bool(pair.context) + "in" if pair.of_groups else "for"
    than = "than in" if pair.of_groups else "than for"
    return f"{which} {first} {than} {second} by {estimate_phrase(row, style, pair.view.confidence)}"


def _leader(tested: Sequence[tuple[Pair, Row]], clear: Sequence[tuple[Pair, Row]]) -> str:
    """Names the marker, if any, that is clearly above every other one."""
    names = {name for pair, _ in tested for name in pair.names}
    wins = Counter(pair.names[row.estimate < 0] for pair, row in clear if not pair.of_groups)
    best = [name for name, won in wins.items() if won == len(names) - 1]
    return f". It is higher for {best[0]} than for each of the others" if best else ""
