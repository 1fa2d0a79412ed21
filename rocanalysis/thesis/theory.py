"""Chapter 3: what a ROC curve is. Examples 3.15, 3.20 and 3.21, and Figures 1 to 3."""

import math

import numpy as np

from rocanalysis.config.simulation import Population, Scenario
from rocanalysis.report.document import Block, Columns, Figure, Paragraph, Section, Table
from rocanalysis.report.numbers import AREA, MEASURE, PERCENT, PROPORTION, given
from rocanalysis.report.plots import Annotation, Axis, Band, Grid, Line, Mark, Panel, Points, Rule, roc_panel
from rocanalysis.report.text import Muted, Text
from rocanalysis.simulation.figures import small_roc_panel
from rocanalysis.simulation.populations import TrueDistribution, Truth
from rocanalysis.simulation.run import thinned
from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.estimators.pair import FittedPair
from rocanalysis.thesis.checks import Check, frequencies
from rocanalysis.thesis.sources import printed
from rocanalysis.thesis.tables import compared_table, numbered

_FAMILIES: dict[str, list[dict[str, float]]] = {
    # The negatives, then three kinds of positives.
    "normal": [{"mean": mean, "sd": sd} for mean, sd in ((0, 1), (1, 1), (2, 1), (1, 2))],
    "lognormal": [{"meanlog": mean, "sdlog": sd} for mean, sd in ((0, 1), (1, 1), (2, 1), (1, 0.5))],
    "exponential": [{"mean": mean} for mean in (1, 2, 4, 10)],
    "beta": [{"alpha": alpha, "beta": beta} for alpha, beta in ((2, 4), (3, 3), (4, 2), (1, 1))],
}
_KINDS = ("First positives", "Second positives", "Third positives")


def normal_truth(mean: float, sd: float = 1) -> Truth:
    """Standard normal negatives against normal positives."""
    return _truth("normal", {"mean": 0, "sd": 1}, {"mean": mean, "sd": sd})


def example_3_15() -> Truth:
    """The thesis writes N(mean, variance)."""
    return normal_truth(2, math.sqrt(1.5))


def curve_line(pair: FittedPair, label: str = "", series: int | None = 0, points: int = 401) -> Line:
    return Line(*thinned(*(rates[0] for rates in pair.curve()), points=points), label, series)


def theory_section(table_2: list[Check]) -> Section:
    return Section("theory", "The ROC curve", [*_densities(), *_extremes(), *_families(), *_frequencies(table_2)])


def _truth(family: str, negatives: dict[str, float], positives: dict[str, float]) -> Truth:
    one, other = (Population.model_validate({"distribution": family, **each}) for each in (negatives, positives))
    return Truth(Scenario(negatives=one, positives=other))


def _densities() -> list[Block]:
    truth = example_3_15()
    cutoff, sensitivity, specificity = (value.item() for value in vars(truth.optimum).values())
    marks: list[Mark] = []
    parts = (
        (truth.negative, "Negatives", "Specificity", np.linspace(-3.5, cutoff, 100)),
        (truth.positive, "Positives", "Sensitivity", np.linspace(cutoff, 6, 100)),
    )
    x = np.linspace(-3.5, 6, 200)
    for series, (law, name, area, shaded) in enumerate(parts):
        marks.append(Band(list(shaded), [0] * len(shaded), _density(law, shaded), area, series))
        marks.append(Line(list(x), _density(law, x), name, series))
    left = Panel(Axis("Test result"), Axis("Density"), [*marks, Rule(x=cutoff, label="Cut-off")], aspect=1)
    fpr = 1 - specificity
    point = Points([fpr], [sensitivity]), Annotation(fpr, sensitivity, f"c = {MEASURE(cutoff)}", "below right")
    right = roc_panel([curve_line(truth.pair), *point])
    text = (
        "A subject tests positive when the result is at or above a cut-off c. The ROC curve traces sensitivity against "
        "1 − specificity as c moves, and its area is the chance that a positive outranks a negative. In "
        f"Example 3.15 the classes are N(0, 1) and N(2, 1.5), where 1.5 is the variance. The area is "
        f"{AREA(truth.area)}. At c = {MEASURE(cutoff)}, which we chose by Youden’s index, sensitivity is "
        f"{PROPORTION(sensitivity)} and specificity {PROPORTION(specificity)}."
    )
    caption = (
        "Example 3.15. Sensitivity and specificity as areas under the two densities, and their point on the curve."
    )
    return [Paragraph(text), Figure("sensitivity and specificity", Grid([left, right]), caption, "page")]


def _density(law: TrueDistribution, x: Floats) -> list[float]:
    return list((law.cdf(x + 1e-4) - law.cdf(x - 1e-4)) / 2e-4)


def _extremes() -> list[Block]:
    cases = {"(a) The same classes": 0, "(b) All right": 20, "(c) All wrong": -20}
    panels = [small_roc_panel([curve_line(normal_truth(mean).pair)], title) for title, mean in cases.items()]
    caption = "The extreme curves. Reversing the rule turns (c) into (b)."
    return [Figure("extreme curves", Grid(panels, 3), caption, "page")]


def _families() -> list[Block]:
    panels = []
    rows: list[list[Text]] = []
    for letter, (family, (negatives, *kinds)) in zip("abcd", _FAMILIES.items(), strict=True):
        truths = [_truth(family, negatives, positives) for positives in kinds]
        title = f"({letter}) {family.capitalize()}"
        lines = [curve_line(truth.pair, _KINDS[series], series) for series, truth in enumerate(truths)]
        panels.append(small_roc_panel(lines, title))
        areas: list[Text] = [
            [_listed(each), " ", Muted(f"({AREA(truth.area)})")] for each, truth in zip(kinds, truths, strict=True)
        ]
        rows.append([f"{title}: {', '.join(negatives)}", _listed(negatives), *areas])
    caption = (
        "Example 3.20. Curves for four families of distributions, with parameters of our own choosing. Where the "
        "likelihood ratio is not monotone, a curve is not concave and may dip under the diagonal."
    )
    table = Table("", ["Parameters in Figure 3", "Negatives", *_KINDS], rows, ["Areas are in brackets."])
    return [Figure("four families", Grid(panels, 4), caption, "page"), table]


def _listed(parameters: dict[str, float]) -> str:
    return ", ".join(map(given, parameters.values()))


def _frequencies(table_2: list[Check]) -> list[Block]:
    found, counts = frequencies(), [row["count"] for row in printed("tables-1-2-frequencies")]
    shares = (
        f"{name} is {PERCENT(found[name].estimate)} "
        f"(95% CI {PERCENT(found[name].lower)} to {PERCENT(found[name].upper)})"
        for name in ("sensitivity", "specificity")
    )
    text = f"In Example 3.21 a test is given to {sum(map(int, counts))} people. Its {' and its '.join(shares)}."
    rows = [["Test positive", *counts[::2]], ["Test negative", *counts[1::2]]]
    table_1 = Table(numbered(1, "The counts of Example 3.21."), ["Result", "Diseased", "Healthy"], rows)
    return [Paragraph(text), Columns([table_1, compared_table(table_2, "The same as shares of each class.", "Result")])]
