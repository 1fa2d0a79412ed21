"""Chapter 3: what a ROC curve is. Examples 3.15, 3.20 and 3.21, and Figures 1 to 3."""

import math
from dataclasses import replace

import numpy as np

from rocanalysis.config.simulation import Population, Scenario
from rocanalysis.report.document import Block, Figure, Paragraph, Section
from rocanalysis.report.numbers import AREA, MEASURE, PERCENT, PROPORTION, given
from rocanalysis.report.plots import Axis, Band, Grid, Line, Mark, Panel, Points, Rule, roc_panel
from rocanalysis.simulation.figures import small_roc_panel
from rocanalysis.simulation.populations import Truth
from rocanalysis.simulation.run import thinned
from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.estimators.pair import FittedPair
from rocanalysis.thesis.checks import Check, frequencies
from rocanalysis.thesis.sources import printed
from rocanalysis.thesis.tables import ThesisTable, compared_table

_FAMILIES: dict[str, list[tuple[dict[str, float], dict[str, float]]]] = {
    "normal": [({"mean": 0, "sd": 1}, {"mean": mean, "sd": sd}) for mean, sd in ((1, 1), (2, 1), (1, 2))],
    "lognormal": [({"meanlog": 0, "sdlog": 1}, {"meanlog": m, "sdlog": s}) for m, s in ((1, 1), (2, 1), (1, 0.5))],
    "exponential": [({"mean": 1}, {"mean": mean}) for mean in (2, 4, 10)],
    "beta": [({"alpha": 2, "beta": 4}, {"alpha": a, "beta": b}) for a, b in ((3, 3), (4, 2), (1, 1))],
}
_SYMBOLS = {"normal": "N", "lognormal": "LN", "exponential": "Exp", "beta": "Beta"}


def normal_truth(mean: float, sd: float = 1) -> Truth:
    """Standard normal negatives against normal positives."""
    return _truth("normal", {"mean": 0, "sd": 1}, {"mean": mean, "sd": sd})


def example_3_15() -> Truth:
    """The thesis writes N(mean, variance)."""
    return normal_truth(2, math.sqrt(1.5))


def curve_line(pair: FittedPair, label: str = "", series: int | None = 0, points: int = 401) -> Line:
    return Line(*thinned(*(rates[0] for rates in pair.curve()), points), label, series)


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
    for series, (law, name, area, shaded) in enumerate(parts):

        def density(x: Floats, cdf=law.cdf) -> list[float]:
            return list((cdf(x + 1e-4) - cdf(x - 1e-4)) / 2e-4)

        x = np.linspace(-3.5, 6, 200)
        marks += [
            Band(list(shaded), [0] * len(shaded), density(shaded), area, series),
            Line(list(x), density(x), name, series),
        ]
    left = Panel(Axis("Test result"), Axis("Density"), [*marks, Rule(x=cutoff, label="Cut-off")], aspect=1)
    right = roc_panel([curve_line(truth.pair, series=5), Points([1 - specificity], [sensitivity], series=5)])
    text = (
        "A subject tests positive when the result is at or above a cut-off c. The ROC curve traces sensitivity against "
        "1 − specificity as c moves, and its area is the chance that a positive outranks a negative. In Example 3.15 the "
        f"negatives are N(0, 1) and the positives normal with mean 2 and variance 1.5. The area is {AREA(truth.area)}. "
        f"At c = {MEASURE(cutoff)}, which we chose by Youden’s index, sensitivity is {PROPORTION(sensitivity)} and "
        f"specificity {PROPORTION(specificity)}."
    )
    caption = (
        "Example 3.15. Sensitivity and specificity as areas under the two densities, and their point on the curve."
    )
    return [Paragraph(text), Figure("sensitivity and specificity", Grid([left, right]), caption, "page")]


def _extremes() -> list[Block]:
    cases = {"(a) The same classes": 0, "(b) All right": 20, "(c) All wrong": -20}
    panels = [small_roc_panel([curve_line(normal_truth(mean).pair)], title) for title, mean in cases.items()]
    caption = "The extreme curves. Reversing the rule turns (c) into (b)."
    return [Figure("extreme curves", Grid(panels, 3), caption, "page")]


def _families() -> list[Block]:
    panels = []
    for letter, (family, pairs) in zip("abcd", _FAMILIES.items(), strict=True):

        def name(parameters: dict[str, float], family: str = family) -> str:
            return f"{_SYMBOLS[family]}({', '.join(map(given, parameters.values()))})"

        truths = [_truth(family, *pair) for pair in pairs]
        lines = [curve_line(truth.pair, "", series) for series, truth in enumerate(truths)]
        lines = [replace(line, label=order) for line, order in zip(lines, ("First", "Second", "Third"), strict=True)]
        title = f"({letter}) {name(pairs[0][0])} against {'; '.join(name(pair[1]) for pair in pairs)}"
        panels.append(replace(small_roc_panel(lines, title)))
    caption = (
        "Example 3.20. Curves for normal, log-normal, exponential and beta classes: the negatives against each of three "
        "kinds of positives. The parameters are our own: mean and SD (of the logarithm in b), the mean, and two shapes. "
        "A curve dips under the diagonal where the likelihood ratio is not monotone."
    )
    return [Figure("four families", Grid(panels, 4), caption, "page")]


def _frequencies(table_2: list[Check]) -> list[Block]:
    found, counts = frequencies(), [row["count"] for row in printed("tables-1-2-frequencies")]
    shares = (
        f"{name} is {PERCENT(found[name].estimate)} (95% CI {PERCENT(found[name].lower)} to {PERCENT(found[name].upper)})"
        for name in ("sensitivity", "specificity")
    )
    text = f"In Example 3.21 a test is given to {sum(map(int, counts))} people. Its {' and its '.join(shares)}."
    rows = [["Test positive", *counts[::2]], ["Test negative", *counts[1::2]]]
    return [
        Paragraph(text),
        ThesisTable("The counts of Example 3.21.", ["Result", "Diseased", "Healthy"], rows, number=1),
        compared_table(table_2, "The same as shares of each class.", "Result"),
    ]
