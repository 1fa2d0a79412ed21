"""The reproduction's first pages: how many numbers agree, and which conclusions hold."""

from collections import Counter
from collections.abc import Sequence

from rocanalysis.report.document import Paragraph, Section, Table
from rocanalysis.report.numbers import PERCENT, count
from rocanalysis.report.references import cite
from rocanalysis.report.text import Badge, Code, Text, Tone
from rocanalysis.thesis.checks import Check
from rocanalysis.thesis.conclusions import FAILS, HOLDS, IN_PART, conclusions
from rocanalysis.thesis.reproduction import Reproduction
from rocanalysis.words import counted

_SUBJECTS = {
    2: "Sensitivity and specificity of a 2×2 table",
    4: "Cut-offs for CK-BB",
    6: "Error of the curve, N(0, 1) against N(1, 1)",
    7: "Coverage of the bands",
    8: "Youden’s index",
    9: "Youden’s cut-off",
    10: "Kolmogorov–Smirnov critical values",
    11: "Error of the curve, N(0, 1) against N(3, 1)",
    12: "Error of the curve, exponential (scenario inferred)",
}
_TONES: dict[str, Tone] = {HOLDS: "good", IN_PART: "warning", FAILS: "bad"}


def headlines(reproduction: Reproduction) -> list[str]:
    checks = reproduction.checks
    simulated = [check.agrees for check in checks if check.mc_error is not None]
    verdicts = Counter(conclusion.verdict for conclusion in conclusions(reproduction))
    return [
        f"{count(sum(check.agrees for check in checks))} of the {count(len(checks))} printed results agree with ours, "
        f"among them {count(sum(simulated))} of the {count(len(simulated))} simulated ones "
        f"({PERCENT(sum(simulated) / len(simulated))}).",
        f"Of the thesis’s {counted(verdicts.total(), 'conclusion')}, {verdicts[HOLDS]} hold, {verdicts[IN_PART]} hold "
        f"in part and {verdicts[FAILS]} {'is' if verdicts[FAILS] == 1 else 'are'} not supported.",
    ]


def scoreboard_section(reproduction: Reproduction) -> Section:
    introduction: Text = [
        ["This report redoes the analyses of Kutálek’s thesis", cite("kutalek2010"), " with the code that serves "],
        "every rocanalysis study. Sections 3 to 10, the tables and the figures are numbered as in the thesis. "
        "The figures are our counterparts of what its captions describe.",
    ]
    rule: Text = [
        "A number agrees if ours is within its printed rounding and, for a simulated one, three Monte Carlo standard ",
        ["errors of the difference more. ", Code("reproduction.csv"), " lists every one, with a note on each that "],
        "differs. Tables 1 and 3 are data, and Table 5 has no numbers.",
    ]
    rows = [[str(number), subject, *_score(reproduction.table(number))] for number, subject in _SUBJECTS.items()]
    header = ["Table", "Subject", "Numbers", "Agree", "Differ", "Misprints"]
    score = Table("", header, [*rows, ["All", "", *_score(reproduction.checks)]], [rule], align="ll")
    lead = Paragraph(" ".join(headlines(reproduction)), "lead")
    return Section("scoreboard", "Scoreboard", [lead, Paragraph(introduction), score, _conclusions(reproduction)])


def _score(checks: Sequence[Check]) -> list[str]:
    verdicts = Counter(check.verdict for check in checks)
    return [count(len(checks)), *(count(verdicts[verdict]) for verdict in ("agrees", "differs", "misprint"))]


def _conclusions(reproduction: Reproduction) -> Section:
    rows: list[list[Text]] = [
        [f"{each.claim} ({each.where})", Badge(each.verdict, _TONES[each.verdict]), each.evidence]
        for each in conclusions(reproduction)
    ]
    note = (
        "A conclusion holds if it is borne out in every case tested, and in part if in some. “Beyond chance” means by "
        "more than three Monte Carlo standard errors. The remark that the best unbiased estimator is slow to compute "
        "depends on the program, and is not tested."
    )
    table = Table("", ["The thesis concludes", "Verdict", "What we find"], rows, [note], align="lll")
    return Section("conclusions", "Do the conclusions hold?", [table])
