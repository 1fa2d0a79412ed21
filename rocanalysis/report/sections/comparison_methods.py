"""The methods of the comparisons that were run, between markers and between subgroups."""

from collections.abc import Sequence

from rocanalysis.report.numbers import has_estimate, has_interval, level
from rocanalysis.report.pair_view import LEADING, Pair
from rocanalysis.report.references import cite
from rocanalysis.report.sections.differences import BINORMAL
from rocanalysis.report.text import Text, joined
from rocanalysis.report.view import StudyView
from rocanalysis.results import Row

_RATE_DIFFERENCES = ("sensitivity_difference", "specificity_difference")


def comparison_methods(view: StudyView, pairs: Sequence[Pair]) -> list[Text]:
    if not pairs:
        return []
    study, rows = view.study, [row for pair in pairs for row in pair.rows if has_estimate(row)]
    classical = ("Obuchowski's", "obuchowski1997") if study.cluster else ("DeLong's", "delong1988")
    texts: list[Text] = [
        [
            [
                "Differences in AUC were tested by a score method adapted from Miettinen and Nurminen",
                cite("miettinen1985"),
            ],
            [f", with the variances of the score intervals and {classical[0]} correlation", cite(classical[1])],
            f"; each interval inverts its test, and {classical[0]} classical test is given beside it.",
        ]
    ]
    if view.results.find_rows(quantity="auc_joint"):
        texts.append("Three or more AUCs were compared jointly by the corresponding chi-square test.")
    texts += _other_differences(rows, clustered=bool(study.cluster))
    whole: list[Text] = []
    if permuted := [row for row in rows if row.method == "venkatraman"]:
        sources = dict.fromkeys("venkatraman2000" if row.group else "venkatraman1996" for row in permuted)
        whole.append(["Venkatraman's permutation test", cite(*sources)])
    if any(row.quantity == "curve_equality" and row.method in BINORMAL for row in rows):
        whole.append(["the chi-square test of the binormal parameters", cite("metz1984")])
    if whole:
        texts.append(["Whole curves were compared by ", joined(whole, " and by "), "."])
    judged = [row for row in rows if row.quantity.endswith("_equivalence") and row.method in LEADING]
    if study.equivalence and any(map(has_interval, judged)):
        alpha = level(study.equivalence.level(view.confidence))
        tests: Text = ["two one-sided tests", cite("schuirmann1987")]
        texts.append(["Equivalence was judged by ", tests, f" at {alpha} each, and non-inferiority by the lower one."])
    if any(row.p_adjusted > row.p_value for row in rows):
        texts.append(
            ["Each test was adjusted over its pairs by Holm's method", cite("holm1979"), "; intervals were not."]
        )
    return texts


def _other_differences(rows: Sequence[Row], *, clustered: bool) -> list[Text]:
    texts: list[Text] = []
    if any(row.method == "score" and ("_at_" in row.quantity or "partial" in row.quantity) for row in rows):
        how: Text = ["with correlations from the bootstrap and an allowance for skewness", cite("gart1990")]
        texts.append(["Parts of the curves were compared in the same way, ", how, "."])
    if any(row.method == "score" and row.quantity in _RATE_DIFFERENCES for row in rows):
        method: Text = ["score method", cite("miettinen1985"), ", with an allowance for skewness", cite("gart1990")]
        texts.append(["Subgroups' rates at a cut-off were compared by the ", method, "."])
    if any(row.interval == "mover" for row in rows):
        texts.append(["Limits of binormal differences were recovered from those of each curve", cite("zou2008"), "."])
    if any(row.method == "mcnemar" for row in rows):
        adapted = ", their variance inflated for clustering" * clustered
        tests: Text = ["McNemar's test", cite("mcnemar1947"), " with Tango's interval", cite("tango1998")]
        texts.append(["Paired sensitivities and specificities were compared by ", tests, f"{adapted}."])
    return texts
