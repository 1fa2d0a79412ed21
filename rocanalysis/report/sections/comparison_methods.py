"""The methods of the comparisons that were run, between markers and between subgroups."""

import math
from collections.abc import Sequence

from rocanalysis.report.numbers import by_hotelling, count, has_interval, level
from rocanalysis.report.pair_view import Pair
from rocanalysis.report.references import cite
from rocanalysis.report.sections.differences import BINORMAL
from rocanalysis.report.sections.margins import judged
from rocanalysis.report.text import Text, joined
from rocanalysis.report.view import StudyView
from rocanalysis.results import Row
from rocanalysis.words import listing

_RATE_DIFFERENCES = ("sensitivity_difference", "specificity_difference")
_MARGINS = {"margin": "AUC", "partial_auc": "partial AUC"}


def comparison_methods(view: StudyView, pairs: Sequence[Pair]) -> list[Text]:
    """A method is named only if it gave a p-value."""
    rows = [row for pair in pairs for row in pair.rows if not math.isnan(row.p_value)]
    return [
        *_areas(view, rows),
        *_other_differences(rows, clustered=bool(view.study.cluster)),
        *_joint(view),
        *_whole_curves(view, rows),
        *_margins(view, pairs),
        *_beside(rows),
        *_adjustment(rows),
    ]


def _areas(view: StudyView, rows: Sequence[Row]) -> list[Text]:
    study, methods = view.study, {row.method for row in rows if row.quantity == "auc_difference"}
    name, source = ("Obuchowski's", "obuchowski1997") if study.cluster else ("DeLong's", "delong1988")
    classical: Text = [f"{name} classical test", cite(source)]
    if "score" not in methods:
        return [["Differences in AUC were tested by ", classical, "."]] if "delong" in methods else []
    related = study.cluster or any(keys.cases_only for keys in study.groups) or any(not row.group for row in rows)
    return [
        [
            "Differences in AUC were tested by a score method adapted from Miettinen and Nurminen",
            cite("miettinen1985"),
            ", with the variances of the adapted score intervals",
            cite("newcombe2006"),
            [f" and {name} correlation", cite(source), ", shrunk slightly if positive"] * bool(related),
            "; each interval inverts its test",
            [", and ", classical, " is given beside it"] * ("delong" in methods),
            ".",
        ]
    ]


def _other_differences(rows: Sequence[Row], *, clustered: bool) -> list[Text]:
    texts: list[Text] = []
    if any(row.method == "score" and ("_at_" in row.quantity or "partial" in row.quantity) for row in rows):
        how: Text = [
            "with variances from their own intervals, correlations from the bootstrap and an allowance for skewness",
            cite("gart1990"),
        ]
        texts.append(["Parts of the curves were compared by the same method, ", how, "."])
    if any(row.method == "score" and row.quantity in _RATE_DIFFERENCES for row in rows):
        method: Text = ["score method", cite("miettinen1985"), ", with an allowance for skewness", cite("gart1990")]
        texts.append(["Subgroups' rates at a cut-off were compared by the ", method, "."])
    if any(row.method == "mcnemar" for row in rows):
        adapted = ", their variance inflated for clustering" * clustered
        tests: Text = ["McNemar's test", cite("mcnemar1947"), " with Tango's interval", cite("tango1998")]
        texts.append(["Paired sensitivities and specificities were compared by ", tests, f"{adapted}."])
    return texts


def _joint(view: StudyView) -> list[Text]:
    tests = [row for row in view.results.find_rows(quantity="auc_joint") if not math.isnan(row.p_value)]
    # The report gives the classical joint test for markers only.
    classical = any(row.method == "delong" and not row.group for row in tests)
    if not (score := [row for row in tests if row.method == "score"]):
        return ["Three or more AUCs were compared jointly by the classical chi-square test."] * classical
    distribution = _distribution(
        score, "Hotelling's T² distribution with Welch's degrees of freedom", "uncorrelated AUCs"
    )
    beside = "; the classical chi-square test is given beside it" * classical
    return [f"Three or more AUCs were compared jointly by a score statistic, referred to {distribution}{beside}."]


def _distribution(tests: Sequence[Row], hotelling: str, exception: str) -> str:
    """What the statistics were referred to. `exception` says where it is chi-square, if both occur."""
    kinds = set(map(by_hotelling, tests))
    return hotelling + f" (to chi-square for {exception})" * (False in kinds) if True in kinds else "chi-square"


def _whole_curves(view: StudyView, rows: Sequence[Row]) -> list[Text]:
    tests: list[Text] = []
    if permuted := [row for row in rows if row.method == "venkatraman"]:
        sources = dict.fromkeys("venkatraman2000" if row.group else "venkatraman1996" for row in permuted)
        tests.append(["Venkatraman's test", cite(*sources), f" with {count(view.study.replicates)} permutations"])
    if fitted := [row for row in rows if row.quantity == "curve_equality" and row.method in BINORMAL]:
        distribution = _distribution(fitted, "Hotelling's T² distribution", "ratings")
        tests.append(
            ["Wald's statistic for the two binormal parameters", cite("metz1984"), f", referred to {distribution}"]
        )
    texts: list[Text] = [["Whole curves were compared by ", joined(tests, " and by "), "."]] if tests else []
    if view.results.find_rows(quantity="curve_crossing"):
        texts.append(
            "Curves were said to cross where each was ahead somewhere by a one-sided bootstrap test, "
            "simultaneous over a grid of specificities."
        )
    return texts


def _margins(view: StudyView, pairs: Sequence[Pair]) -> list[Text]:
    tested = [each for each in judged(pairs) if any(has_interval(row) for _, row in each.pairs)]
    if not tested or (keys := view.study.equivalence) is None:
        return []
    spans = {keys.key_for(each.measure.quantity): each.span for each in tested}
    margins = listing(f"{span} in {_MARGINS.get(key, key)}" for key, span in spans.items())
    return [
        [
            f"Equivalence within {margins} was judged by two one-sided tests",
            cite("schuirmann1987"),
            f" at {level(tested[0].alpha)} each, which match a {level(tested[0].confidence)} CI, and non-inferiority "
            "by the lower one.",
        ]
    ]


def _beside(rows: Sequence[Row]) -> list[Text]:
    """The differences by other methods."""
    kinds = {
        "the percentile bootstrap": any(row.method == "bootstrap" for row in rows),
        "the exact McNemar test": any(row.method == "mcnemar_exact" for row in rows),
        "the binormal fits": any(row.method in BINORMAL and row.quantity.endswith("_difference") for row in rows),
    }
    recovered: Text = [", whose limits were recovered from those of each curve", cite("zou2008")]
    probit = " or, for the gap in probits, found by the delta method" * any(
        row.quantity == "probit_difference" for row in rows
    )
    others = listing(name for name, run in kinds.items() if run)
    how: Text = [recovered, probit] if any(row.interval == "mover" for row in rows) else ""
    return [[f"For comparison, differences are also given by {others}", how, "."]] if others else []


def _adjustment(rows: Sequence[Row]) -> list[Text]:
    adjusted = [row for row in rows if row.p_adjusted > row.p_value]
    pooled = len({row.marker for row in rows if row.group}) > 1
    family = " (for the subgroups by one column, those of all markers together)" * pooled
    text: Text = [
        f"Each test was adjusted over its pairs{family} by Holm's method",
        cite("holm1979"),
        "; intervals were not.",
    ]
    return [text] if adjusted else []
