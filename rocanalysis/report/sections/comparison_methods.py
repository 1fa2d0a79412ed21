"""The methods of the comparisons that were run, between markers and between subgroups."""

from collections.abc import Sequence

from rocanalysis.report.numbers import has_estimate, has_interval, level
from rocanalysis.report.pair_view import LEADING, Pair
from rocanalysis.report.references import cite
from rocanalysis.report.sections.differences import BINORMAL
from rocanalysis.report.text import Reference, Text, joined
from rocanalysis.report.view import StudyView

_GART = Reference(
    "Gart JJ, Nam JM. Approximate interval estimation of the difference in binomial parameters: correction for "
    "skewness and extension to multiple tables. Biometrics 1990;46:637–643."
)
_HOLM = Reference("Holm S. A simple sequentially rejective multiple test procedure. Scand J Stat 1979;6:65–70.")
_MCNEMAR = Reference(
    "McNemar Q. Note on the sampling error of the difference between correlated proportions or percentages. "
    "Psychometrika 1947;12:153–157."
)
_METZ = Reference(
    "Metz CE, Wang PL, Kronman HB. A new approach for testing the significance of differences between ROC curves "
    "measured from correlated data. In: Deconinck F, editor. Information Processing in Medical Imaging. "
    "The Hague: Nijhoff; 1984. p. 432–445."
)
_MIETTINEN = Reference("Miettinen O, Nurminen M. Comparative analysis of two rates. Stat Med 1985;4:213–226.")
_SCHUIRMANN = Reference(
    "Schuirmann DJ. A comparison of the two one-sided tests procedure and the power approach for assessing the "
    "equivalence of average bioavailability. J Pharmacokinet Biopharm 1987;15:657–680."
)
_TANGO = Reference(
    "Tango T. Equivalence test and confidence interval for the difference in proportions for the paired-sample "
    "design. Stat Med 1998;17:891–908."
)
_VENKATRAMAN_PAIRED = Reference(
    "Venkatraman ES, Begg CB. A distribution-free procedure for comparing receiver operating characteristic curves "
    "from a paired experiment. Biometrika 1996;83:835–848."
)
_VENKATRAMAN_UNPAIRED = Reference(
    "Venkatraman ES. A permutation test to compare receiver operating characteristic curves. "
    "Biometrics 2000;56:1134–1138."
)


def comparison_methods(view: StudyView, pairs: Sequence[Pair]) -> list[Text]:
    if not pairs:
        return []
    study, rows = view.study, [row for pair in pairs for row in pair.rows if has_estimate(row)]
    methods = {row.method for row in rows}
    classical = ("Obuchowski's", "obuchowski1997") if study.cluster else ("DeLong's", "delong1988")
    texts: list[Text] = [
        [
            ["Differences in AUC were tested by a score method adapted from Miettinen and Nurminen", cite(_MIETTINEN)],
            [f", with the variances of the score intervals and {classical[0]} correlation", cite(classical[1])],
            f"; each interval inverts its test, and {classical[0]} classical test is given beside it.",
        ]
    ]
    if view.results.find_rows(quantity="auc_joint"):
        texts.append("Three or more AUCs were compared jointly by the corresponding chi-square test.")
    if any(row.method == "score" and ("_at_" in row.quantity or "partial" in row.quantity) for row in rows):
        how: Text = ["with correlations from the bootstrap and an allowance for skewness", cite(_GART)]
        texts.append(["Parts of the curves were compared in the same way, ", how, "."])
    if "mcnemar" in methods:
        adapted = ", their variance inflated for clustering" * bool(study.cluster)
        tests: Text = ["McNemar's test", cite(_MCNEMAR), " with Tango's interval", cite(_TANGO)]
        texts.append(["Paired sensitivities and specificities were compared by ", tests, f"{adapted}."])
    whole: list[Text] = []
    if permuted := [row for row in rows if row.method == "venkatraman"]:
        sources = dict.fromkeys(_VENKATRAMAN_UNPAIRED if row.group else _VENKATRAMAN_PAIRED for row in permuted)
        whole.append(["Venkatraman's permutation test", cite(*sources)])
    if any(row.quantity == "curve_equality" and row.method in BINORMAL for row in rows):
        whole.append(["the chi-square test of the binormal parameters", cite(_METZ)])
    if whole:
        texts.append(["Whole curves were compared by ", joined(whole, " and by "), "."])
    judged = [row for row in rows if row.quantity.endswith("_equivalence") and row.method in LEADING]
    if study.equivalence and any(map(has_interval, judged)):
        alpha = level(study.equivalence.level(view.confidence))
        tests = ["two one-sided tests", cite(_SCHUIRMANN)]
        texts.append(["Equivalence was judged by ", tests, f" at {alpha} each, and non-inferiority by the lower one."])
    if any(row.p_adjusted > row.p_value for row in rows):
        texts.append(["Each test was adjusted over its pairs by Holm's method", cite(_HOLM), "; intervals were not."])
    return texts
