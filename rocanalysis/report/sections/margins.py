"""Equivalence and non-inferiority: each interval against its margins."""

from collections.abc import Sequence
from dataclasses import dataclass

from rocanalysis.report.document import Block, Paragraph, Table
from rocanalysis.report.numbers import (
    Style,
    because,
    estimate_cell,
    estimate_phrase,
    given,
    has_interval,
    level,
    p_cell,
    p_phrase,
)
from rocanalysis.report.pair_view import AUC, Measure, Pair, compared, measures_of
from rocanalysis.report.plots import Axis
from rocanalysis.report.sections.forests import forest_row, forests
from rocanalysis.report.text import Text, capitalized
from rocanalysis.results import Row
from rocanalysis.words import counted, listing

_MOST_NAMED = 2
_TESTS = ("equivalence", "noninferiority")


@dataclass(frozen=True)
class Judged:
    """One measure's comparisons, with its margins and the level of each one-sided test."""

    measure: Measure
    pairs: Sequence[tuple[Pair, Row]]
    margins: tuple[float, float]
    alpha: float

    @property
    def style(self) -> Style:
        return self.measure.style.beside(*self.margins)

    @property
    def confidence(self) -> float:
        return round(1 - 2 * self.alpha, 12)

    @property
    def span(self) -> str:
        lower, upper = self.margins
        return f"±{given(upper)}" if upper == -lower else f"{given(lower)} to {given(upper)}"

    @property
    def limits(self) -> str:
        """The span, with the order of the pair where that matters."""
        return self.span + " (first minus second)" * (self.margins[1] != -self.margins[0])

    def verdict(self, row: Row) -> str:
        if not has_interval(row):
            return "not tested"
        if row.lower > self.margins[1]:
            return "superior"
        if row.lower > self.margins[0]:
            return "equivalent" if row.upper < self.margins[1] else "non-inferior"
        return "inferior" if row.upper < self.margins[0] else "inconclusive"

    def finding(self) -> str:
        if len(self.pairs) == 1:
            return self._sentence(*self.pairs[0])
        tested = [(pair, row) for pair, row in self.pairs if has_interval(row)]
        if not tested:
            reasons = listing(dict.fromkeys(because(row) for _, row in self.pairs), "or")
            return f"Equivalence in {self.measure.name} could not be tested, {reasons}."
        untested = len(self.pairs) - len(tested)
        text = self._sentence(*tested[0]) if len(tested) == 1 else self._counts([pair for pair, _ in tested])
        return text + f" {counted(untested, 'further pair')} could not be tested." * bool(untested)

    def _counts(self, tested: Sequence[Pair]) -> str:
        equivalent, noninferior = (self._shown(tested, test) for test in _TESTS)
        pair = tested[0]
        which = f"to {pair.names[1]}" if pair.to_reference else "of the one listed first to the other"
        return (
            f"In {self.measure.name}, equivalence within {self.limits} was shown for {equivalent}, "
            f"and non-inferiority {which} for {noninferior}."
        )

    def _shown(self, tested: Sequence[Pair], test: str) -> str:
        rows = compared(tested, self.measure, test)
        shown = [pair for pair, row in rows if row.p_value < self.alpha]
        standing = sum(row.p_adjusted < self.alpha for _, row in rows)
        link = " with " if test == "equivalence" else " against "
        named = [f"{pair.context}: " * bool(pair.context) + link.join(pair.names) for pair in shown]
        remarks = named * (len(shown) <= _MOST_NAMED)
        remarks += [f"{standing or 'none'} after Holm's adjustment"] * (standing < len(shown))
        return f"{len(shown) or 'none'} of {counted(len(rows), 'pair')}" + f" ({'; '.join(remarks)})" * bool(remarks)

    def _sentence(self, pair: Pair, row: Row) -> str:
        (first, second), subject = pair.names, pair.subject(self.measure)
        verdict, lower, upper = self.verdict(row), given(-self.margins[0]), given(self.margins[1])
        if verdict == "not tested":
            return f"Equivalence of {first} and {second} in {subject} could not be tested, {because(row)}."
        test = row if verdict == "equivalent" else pair.row(self.measure, "noninferiority") or row
        claim = {
            "equivalent": f"{first} and {second} are equivalent within {self.limits}",
            "superior": f"{first} is better than {second} by more than the margin of {upper}",
            "non-inferior": f"{first} is non-inferior to {second} at a margin of {lower}, but not shown equivalent",
            "inferior": f"{first} is worse than {second} by more than the margin of {lower}",
            "inconclusive": f"{first} was shown neither equivalent nor non-inferior to {second} within {self.limits}",
        }[verdict]
        name = "non-inferiority " * (verdict != "equivalent")
        value = estimate_phrase(row, self.style, self.confidence).removesuffix(")")
        p = p_phrase(test.p_value, 1 - self.alpha)
        return f"In {subject}, {claim}: the difference was {value}; {name}{p}){pair.on_fewer(row)}."


def judged(pairs: Sequence[Pair]) -> list[Judged]:
    if not pairs or (keys := pairs[0].view.study.equivalence) is None:
        return []
    alpha = keys.level(pairs[0].view.confidence)
    return [
        Judged(measure, compared(pairs, measure, "equivalence"), margins, alpha)
        for measure in measures_of(pairs)
        if (margins := keys.margins(measure.quantity))
    ]


def margin_blocks(pairs: Sequence[Pair]) -> list[Block]:
    blocks: list[Block] = []
    for each in judged(pairs):
        blocks.append(Paragraph(each.finding()))
        if any(has_interval(row) for _, row in each.pairs):
            blocks += [*_forest(each), _table(each)]
    return blocks


def _forest(each: Judged) -> Sequence[Block]:
    name, ci = each.measure.name, f"{level(each.confidence)} CI"
    rows = [forest_row(pair.label, row, each.style) for pair, row in each.pairs]
    caption = (
        f"Differences in {name} with {ci}s, against the shaded margins. An interval wholly inside them shows "
        "equivalence; one that starts to the right of their left edge, non-inferiority."
    )
    axis = Axis(f"Difference in {name.partition(' (')[0]}")
    return forests(f"Margins of {name}", rows, axis, caption, f"Difference ({ci})", margins=each.margins)


def _table(each: Judged) -> Table:
    several, confidence = len(each.pairs) > 1, 1 - each.alpha
    rows: list[list[Text]] = []
    for pair, row in each.pairs:
        tests = [pair.row(each.measure, test) for test in _TESTS]
        cells: list[Text] = [
            [
                p_cell(test, confidence),
                [" (", p_cell(test, confidence, adjusted=True), ")"] * (several and has_interval(row)),
            ]
            for test in tests
        ]
        if each.measure == AUC:
            first, second = (p_cell(pair.row(AUC, test, ["delong"]), confidence) for test in _TESTS)
            cells.append([first, "; ", second])
        rows.append([pair.label, estimate_cell(row, each.style), capitalized(each.verdict(row)), *cells])
    header = [
        "Comparison",
        f"Difference ({level(each.confidence)} CI)",
        "Verdict",
        "Equivalence p",
        "Non-inferiority p",
    ]
    beyond = any(each.verdict(row) in ("superior", "inferior") for _, row in each.pairs)
    variance = "Obuchowski's" if each.pairs[0][0].view.study.cluster else "DeLong's"
    notes = [
        f"One-sided tests at {level(each.alpha)}; non-inferiority is that of the first of the pair."
        + " Superior and inferior mean that the whole interval lies beyond a margin." * beyond
        + " In brackets: Holm-adjusted p-values. The verdicts are not adjusted." * several
        + f" Classical p: the same two tests as z tests with {variance} variance." * (each.measure == AUC)
    ]
    caption = f"Equivalence and non-inferiority in {each.measure.name}, with margins of {each.span}."
    return Table(caption, header + ["Classical p"] * (each.measure == AUC), rows, notes, "lcl")
