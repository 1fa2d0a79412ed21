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
    yes_or_no: bool = False
    """Whether the setting is the only cut-off of tests with two results, which needs no name."""

    @property
    def name(self) -> str:
        given, _, value = self.setting.partition(" ")
        match self.quantity:
            case "auc":
                return "AUC"
            case "partial_auc":
                return f"partial AUC ({range_name(self.setting)})"
            case "sensitivity" | "specificity" if self.yes_or_no:
                return self.quantity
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
        return list(map(self.measure_of, leading))

    def measure_of(self, row: Row) -> Measure:
        only_cutoff = self.view.yes_or_no and row.setting in ("youden", "fixed")
        return Measure(row.quantity.removesuffix("_difference"), row.setting, only_cutoff)

    @property
    def to_reference(self) -> bool:
        return not self.of_groups and self.rows[0].versus == self.view.study.reference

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
            why = numbers.because(row)
            return f"The difference in {subject}, {first} minus {second}, was {value}, with no interval {why}."
        evidence = f"was {value.removesuffix(')')}; {p_phrase(row.p_value, confidence)}){self.on_fewer(row)}"
        if row.lower <= 0 <= row.upper:
            doubt = f"It is not settled whether the {subject} differs between {first} and {second}"
            return f"{doubt}: the first minus the second {evidence}."
        higher, where = "higher" if row.lower > 0 else "lower", "in" if self.of_groups else "for"
        return f"The {subject} was {higher} {where} {first} than {where} {second}: the difference {evidence}."

    def on_fewer(self, row: Row) -> str:
        """A clause for a difference that rests on fewer subjects than a marker's own results; else empty."""
        if self.of_groups:
            return ""
        own = (self.view.results.data.markers[name].analysed for name in (row.marker, row.versus))
        fewer = any((each.positive, each.negative) != (row.n_positive, row.n_negative) for each in own)
        both = counted((row.n_positive or 0) + (row.n_negative or 0), self.view.noun)
        return f", in the {both} with both results" * fewer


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
    texts = []
    unsettled: dict[str, list[str]] = {}
    for measure in measures:
        found = compared(pairs, measure)
        tested = [(pair, row) for pair, row in found if has_interval(row)]
        if len(tested) == 1 or len(found) == 1:
            pair, row = (tested or found)[0]
            texts.append(pair.finding(measure, row))
        elif not tested:
            texts.append(f"No difference in {measure.name} could be tested.")
        elif clear := [(pair, row) for pair, row in tested if pair.view.significant(row.p_adjusted)]:
            named = _leader(found, clear)
            if len(clear) <= MOST_NAMED:
                leads = [_ahead(pair, row, measure.style) for pair, row in clear]
                qualified = any(pair.on_fewer(row) for pair, row in clear)
                named = f". It is higher {'; '.join(leads) if qualified else listing(leads)}"
            share = f"{len(clear)} of {len(tested)} pairs{' that could be tested' * (len(tested) < len(found))}"
            texts.append(f"The {measure.name} differs in {share}, after Holm's adjustment{named}.")
        else:
            unsettled.setdefault(_none_differs(pairs, len(tested)), []).append(measure.name)
    texts += [
        f"{opening} in {listing(names, 'or')} after Holm's adjustment, which does not show that they are equal."
        for opening, names in unsettled.items()
    ]
    return " ".join(texts)


def _none_differs(pairs: Sequence[Pair], tested: int) -> str:
    """Claims nothing about a pair that was not tested."""
    if tested < len(pairs):
        return f"None of the {tested} pairs tested differs clearly"
    if pairs[0].to_reference:
        return f"No marker differs clearly from {pairs[0].names[1]}"
    return f"No two {'subgroups' if pairs[0].of_groups else 'markers'} differ clearly"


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
    value = estimate_phrase(row, style, pair.view.confidence)
    return f"{which} {first} {than} {second} by {value}{pair.on_fewer(row)}"


def _leader(found: Sequence[tuple[Pair, Row]], clear: Sequence[tuple[Pair, Row]]) -> str:
    """Names the marker, if any, that is clearly above every other one."""
    names = {name for pair, _ in found for name in pair.names}
    wins = Counter(pair.names[row.estimate < 0] for pair, row in clear if not pair.of_groups)
    best = [name for name, won in wins.items() if won == len(names) - 1]
    return f". It is higher for {best[0]} than for each of the others" if best else ""
