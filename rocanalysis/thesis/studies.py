"""Chapter 10 and the appendix: the simulation studies, Tables 6 to 12 and Figures 12 to 19."""

from collections.abc import Sequence

from rocanalysis.report.document import Block, Details, Figure, Paragraph, Section, Subhead, Table
from rocanalysis.report.numbers import PERCENT, PROPORTION, count
from rocanalysis.report.text import Text
from rocanalysis.simulation import figures
from rocanalysis.simulation.document import CURVE_ERROR
from rocanalysis.simulation.view import BANDS, ScenarioView
from rocanalysis.thesis.checks import THESIS_BAND_REPLICATES, Check
from rocanalysis.thesis.reproduction import Reproduction
from rocanalysis.thesis.tables import compared_table, typeset

_BANDS = {
    "pointwise": "Pointwise limits",
    "working_hotelling": "Working–Hotelling bands",
    "joint_region": "Joint regions",
}
_BALANCES = "n is the two classes together, n₀ the negatives and n₁ the positives."


def simulations_section(reproduction: Reproduction) -> Section:
    parts = [
        Section("curves", "Point estimates of the curve", _curves(reproduction)),
        Section("coverage", "Interval estimates", _bands(reproduction.bands, reproduction.table(7))),
        Section("optima", "Youden’s index and cut-off", _optima(reproduction)),
    ]
    return Section("simulations", "Simulation studies", parts)


def appendix_section(reproduction: Reproduction) -> Section:
    exponential = [*_readings(reproduction), *_errors_tables(reproduction, 12, "the inferred exponential scenario")]
    parts = [
        Section("critical", "Critical values", _critical_values(reproduction.table(10))),
        Section("far", "Well separated classes", _errors_tables(reproduction, 11, reproduction.curves["far"].label)),
        Section("exponential", "Exponential classes", exponential),
    ]
    return Section("appendix", "Further tables", parts)


def _errors_tables(reproduction: Reproduction, number: int, scenario: str) -> list[Table]:
    """In two halves, each of which fits a page."""
    captions = {"Mean": f"Error of the estimated curve for {scenario}.", "SD": "Continued."}
    return [
        compared_table([c for c in reproduction.table(number) if c.part == part], text, "Estimator, balance", _BALANCES)
        for part, text in captions.items()
    ]


def _curves(reproduction: Reproduction) -> list[Block]:
    view = reproduction.curves["near"]
    simulation = view.simulation
    text = (
        f"Each estimator is applied to {count(simulation.replicates)} samples at each of {len(simulation.sizes)} sizes "
        f"and {len(simulation.prevalences)} balances of the classes. {CURVE_ERROR} This section has {view.label}; "
        "Tables 11 and 12 have the other two scenarios."
    )
    shown = "from the first samples, by the numbers of negatives and positives."
    rough = figures.gallery(view, ("empirical", "piecewise_linear"), simulation.shown)
    smooth = figures.gallery(view, ("kernel", "binormal"), simulation.shown)
    caption = f"The error with equal classes. The two normal models nearly coincide. {figures.ERROR_BARS}"
    return [
        Paragraph(text),
        *_errors_tables(reproduction, 6, view.label),
        Figure(
            "empirical and piecewise linear samples", rough, f"Empirical and piecewise linear curves {shown}", "page"
        ),
        Figure("kernel and binormal samples", smooth, f"Kernel and binormal curves {shown}", "page"),
        Figure("error of the curve", figures.curve_errors(view), caption, "page"),
    ]


def _bands(view: ScenarioView, checks: Sequence[Check]) -> list[Block]:
    designs = view.simulation.designs
    text = (
        f"For {view.label}, a band covers if it holds the true curve at every false positive rate from 0.01 to 0.99. "
        f"The thesis drew {THESIS_BAND_REPLICATES} samples at each size, so its figures are uncertain by several "
        f"points. We drew {count(view.simulation.replicates)}."
    )
    caption = "The share of samples whose 95% band, made the thesis’s way, holds the whole true curve."
    discussion = (
        "A study report does not use these bands as they stand. Its binormal limits allow for small samples, with t "
        "and F quantiles on a scale where the errors are closer to normal. Its joint region has 95% for both classes "
        "together. On the same samples:"
    )
    rows: list[Sequence[Text] | Subhead] = []
    for subhead, quantity, bands in (
        ("Whole true curve inside", "coverage", list(_BANDS)),
        ("One point inside, on average", "coverage_pointwise", ["pointwise"]),
        ("Mean width", "width", list(_BANDS)),
    ):
        style = PROPORTION if quantity == "width" else PERCENT
        rows.append(Subhead(subhead))
        for band in bands:
            for method, label in ((f"thesis_{band}", "thesis"), (band, "study report")):
                cells = (style(view.get(design, quantity, method).estimate) for design in designs)
                rows.append([f"{BANDS[band]}, {label}", *cells])
    error = max(each.mc_error for design in designs for each in view.across(design, "coverage"))
    note = f"The Monte Carlo standard error of a coverage is at most {100 * error:.1f} points."
    both = Table("", ["Band", *(typeset(f"n={design[0]}") for design in designs)], rows, [note])
    galleries = [
        Figure(
            f"{band} samples",
            figures.gallery(view, [f"thesis_{band}"], [(20, 20), (100, 100), (400, 400)]),
            f"{name} from the first samples. The thesis shows the first two sizes.",
            "page",
        )
        for band, name in _BANDS.items()
    ]
    table = compared_table(checks, caption, "Band", "n is the size of each class.")
    return [Paragraph(text), table, Paragraph(discussion), both, *galleries]


def _optima(reproduction: Reproduction) -> list[Block]:
    view = reproduction.cutoffs
    true, small = view.truth.values, view.simulation.designs[0]
    apparent, achieved = (view.get(small, quantity, "empirical").estimate for quantity in ("youden", "youden_achieved"))
    text = (
        f"For {view.label} the true index is {PROPORTION(true['youden'])}, at the cut-off {true['cutoff']:.6g}. "
        f"The classes are of equal size. With {sum(small)} subjects the empirical index averages "
        f"{PROPORTION(apparent)}, while the cut-off that it picks truly achieves {PROPORTION(achieved)}."
    )
    exclusive = "As in the thesis, the empirical cut-off is the highest value that tests negative."
    sizes = "n is the two classes together."
    youden, cutoff = (figures.mean_and_error(view, *each) for each in (("youden", "index"), ("cutoff", "cut-off")))
    usual = "The empirical one is here the lowest value that tests positive, as in a study report."
    return [
        Paragraph(text),
        compared_table(reproduction.table(8), "Estimates of Youden’s index.", "Estimator", sizes),
        compared_table(reproduction.table(9), "Estimates of the optimal cut-off.", "Estimator", sizes, exclusive),
        Figure("youden index by size", youden, f"Estimates of Youden’s index. {figures.ERROR_BARS}", "page"),
        Figure("cut-off by size", cutoff, f"Estimates of the cut-off. {usual} {figures.ERROR_BARS}", "page"),
    ]


def _critical_values(checks: Sequence[Check]) -> list[Block]:
    caption = "Critical values of the one-sample Kolmogorov–Smirnov test"
    whole = compared_table(checks, f"{caption}.", "Size")
    kept = {check.row for check in checks if not check.agrees} | {"n=19", "n=40", checks[-1].row}
    excerpt = compared_table(
        [check for check in checks if check.row in kept],
        f"{caption}: the rows with a misprint, those used in Example 5.27, and the last.",
        "Size",
        "The HTML report has every row.",
    )
    return [excerpt, Details("All of Table 10", [whole], printed=False)]


def _readings(reproduction: Reproduction) -> list[Block]:
    text = (
        "Table 12 is captioned Exp(0.5) for the negatives and Exp(1) for the positives. We ran it with the "
        "parameters as rates and as means, and a third scenario inferred from the printed numbers. Table 12 "
        "and the scoreboard use the third, with the Box–Cox transform of section 4 for the two normal models. Its "
        "agreement is therefore weaker evidence than that of the other tables."
    )
    rows: list[list[Text]] = []
    for name, checks in reproduction.readings_of_table_12.items():
        large = [c for c in checks if (c.part, c.column) == ("Mean", "n=800") and c.row.startswith("Empirical")]
        misfit = (sum(((c.computed - float(c.printed)) / (c.mc_error or 1)) ** 2 for c in checks) / len(checks)) ** 0.5
        agree = f"{sum(check.agrees for check in checks)} of {len(checks)}"
        rows.append([reproduction.curves[name].label, agree, f"{misfit:.1f}", *(f"{c.computed:.4f}" for c in large)])
    rows.append(["Printed", "", "", *(check.printed for check in large)])
    header = ["Negatives and positives", "Cells that agree", "Typical gap", *(typeset(c.row) for c in large)]
    note = (
        "The typical gap is the root mean square over all cells, in Monte Carlo standard errors: chance gives about 1. "
        "The last three columns are mean errors at n = 800."
    )
    return [Paragraph(text), Table("", header, rows, [note])]
