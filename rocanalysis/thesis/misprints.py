"""Where the printed text must not be followed, and what following it would do."""

import math

import numpy as np
from scipy import special

from rocanalysis.config.simulation import Population, Scenario
from rocanalysis.report.document import Paragraph, Section, Table
from rocanalysis.report.numbers import AREA, Style, count
from rocanalysis.simulation.samples import batches
from rocanalysis.stats.binormal import WHOLE_AREA, BinormalCurve
from rocanalysis.thesis.ckbb import Ckbb
from rocanalysis.thesis.reproduction import Reproduction
from rocanalysis.thesis.tables import typeset
from rocanalysis.words import listing

_THREE = Style(3)
_LOPSIDED = 20, 200
_REPLICATES = 50_000

Misprint = tuple[str, str, str, str]
"""Where it is, what is printed, what is right, and the effect."""


def misprints_section(reproduction: Reproduction) -> Section:
    rows = [*_in_theory(), *_in_estimation(reproduction.ckbb), *_in_tests(), *_in_tables(reproduction)]
    introduction = "We followed the corrected form in each case. The effects are for the CK-BB data unless stated."
    table = Table("", ["Where", "Printed", "Right", "Effect if followed"], rows, align="llll")
    return Section("misprints", "Misprints and their effects", [Paragraph(introduction), table])


def variance_of_a(a: float, b: float, n0: int, n1: int) -> float:
    """Section 5.1's formula, corrected. With the sizes swapped it is the printed one."""
    return (n0 * (a * a + 2) + 2 * n1 * b * b) / (2 * n0 * n1)


def _in_theory() -> list[Misprint]:
    return [
        ("2.9", "f′/f in Fisher’s information", "(f′/f)²", "The information would always be zero."),
        ("3.3", "The ideal curve passes through (1, 1)", "(0, 1)", "None: every curve passes through (1, 1)."),
        ("3.16", "1 − 1 − F", "1 − F", "None: the proof goes on from the right form."),
        ("3.18", "f₀/f₁ never falls", "f₁/f₀ never falls", "The curve would be convex, not concave."),
    ]


def _in_estimation(ckbb: Ckbb) -> list[Misprint]:
    (n0, n1), curve = ckbb.sample.sizes, ckbb.binormal
    kernel, empirical = (ckbb.pairs[name].area().item() for name in ("kernel", "empirical"))
    area = curve.summary(WHOLE_AREA, 0.95).estimate
    mirrored = BinormalCurve(-curve.a, curve.b, curve.covariance).summary(WHOLE_AREA, 0.95).estimate
    height, youden = curve.sensitivity(np.array([0.1])).item(), ckbb.optima["empirical"].youden.item()
    lost = special.ndtr(curve.b * special.ndtri(0.9) - curve.a)
    return [
        (
            "4.2",
            "The density’s index runs from 1",
            "From 0",
            f"The negatives’ distribution function would end at {_THREE((n0 - 1) / n0)}, not 1.",
        ),
        (
            "4.3",
            "Three cases for the distribution function",
            "They give the survival function",
            f"The kernel curve would be turned upside down: area {AREA(1 - kernel)}, not {AREA(kernel)}.",
        ),
        (
            "5.1",
            "Var(a) and Cov(a, b), with n₀ and n₁ swapped",
            "Var(a) = (n₀(a² + 2) + 2n₁b²) / 2n₀n₁ and Cov = ab / 2n₁",
            f"The standard error of a would be {_THREE(math.sqrt(variance_of_a(curve.a, curve.b, n1, n0)))}, not "
            f"{_THREE(math.sqrt(variance_of_a(curve.a, curve.b, n0, n1)))}. {_simulated_covariance()} With equal "
            "classes, as in Table 7, there is no effect.",
        ),
        (
            "5.1, note",
            "1 − Φ(a − bz ± …)",
            "1 − Φ(bz − a ± …)",
            f"At 90% specificity the band would be centred on {_THREE(lost)}, not {_THREE(height)}.",
        ),
        (
            "6.1",
            "Ψ = 0 where T₁ > T₀; the limits of the sums swapped",
            "Ψ = 0 where T₁ < T₀",
            f"The area, {AREA(empirical)}, would be undefined: Ψ has two values for one case and none for another.",
        ),
        ("6.2", "Φ(bv − a) under the integral", "Φ(a + bv)", f"The area would be {AREA(mirrored)}, not {AREA(area)}."),
        (
            "6.2, 6.3",
            "The area under the diagonal is a lower bound; the text calls it the maximum",
            "It is the null value, and a curve may fall below it",
            "None: the test statistic is right.",
        ),
        (
            "7",
            "Se + Sp + 1; “subtract one”",
            "Se + Sp − 1; add one",
            f"The index would be {_THREE(youden + 2)} or {_THREE(youden - 2)}, not {_THREE(youden)}, "
            "at the same cut-off.",
        ),
    ]


def _simulated_covariance() -> str:
    """With classes this unequal, the printed and the corrected formulas are far apart."""
    (n0, n1), a, b = _LOPSIDED, 2, 2
    negatives, positives = (Population(distribution="normal", mean=mean, sd=sd) for mean, sd in ((0, b), (a, 1)))
    estimates = []
    for batch in batches(Scenario(negatives=negatives, positives=positives), _LOPSIDED, 0, _REPLICATES, 500):
        shift = batch.positives.mean - batch.negatives.mean
        estimates.append(np.hstack([shift, batch.negatives.sd]) / batch.positives.sd)
    variance, covariance = np.cov(np.vstack(estimates).T)[0]
    return (
        f"In {count(_REPLICATES)} samples of {n0} + {n1} with a = b = {a}, Var(a) and Cov were {_THREE(variance)} and "
        f"{_THREE(covariance)}. The corrected formulas give {_THREE(variance_of_a(a, b, n0, n1))} and "
        f"{_THREE(a * b / (2 * n1))}, the printed ones {_THREE(variance_of_a(a, b, n1, n0))} and "
        f"{_THREE(a * b / (2 * n0))}."
    )


def _in_tests() -> list[Misprint]:
    return [
        (
            "8.1",
            "a₁₂ Var(b₁₂) in the first term; Z at e is never defined; no covariance between curves",
            "a₁₂² Var(b₁₂); it is Φ⁻¹(1 − e); paired data need the covariance",
            "The statistic could be negative, and would change with the order of the two tests. For positively "
            "correlated tests on the same subjects, the variances would be too large.",
        ),
        (
            "8.2",
            "The null for non-inferiority is θ₁ − θ₂ ≥ Δ",
            "θ₁ − θ₂ ≤ −Δ",
            "The statistic is right, but rejecting the printed null would not show that test 1 is non-inferior.",
        ),
    ]


def _in_tables(reproduction: Reproduction) -> list[Misprint]:
    wrong = [check for check in reproduction.table(10) if not check.agrees]
    largest = max((abs(check.computed - float(check.printed)) for check in wrong), default=0)
    inferred, *captions = (sum(check.agrees for check in each) for each in reproduction.readings_of_table_12.values())
    return [
        (
            "Table 10",
            "; ".join(f"{check.printed} ({typeset(check.row)}, {typeset(check.column)})" for check in wrong),
            "; ".join(f"{check.computed:.4f}" for check in wrong),
            f"A joint region would move by at most {largest:.4f}.",
        ),
        (
            "Table 12",
            "Exp(0.5) and Exp(1) in the caption",
            "Probably means of 3 for the negatives and 1 for the positives (our inference)",
            f"Of {len(reproduction.table(12))} cells, {listing(map(str, captions), 'or')} would agree, with the "
            f"parameters read as rates or as means. With the inferred scenario {inferred} do.",
        ),
    ]
