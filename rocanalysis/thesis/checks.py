"""Each printed number beside the computed one, with a tolerance that is fixed by rule."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from rocanalysis.api.cutoffs import two_by_two
from rocanalysis.report.marker_view import ESTIMATORS
from rocanalysis.simulation.records import Finding
from rocanalysis.simulation.view import BANDS, ScenarioView
from rocanalysis.stats.bands import kolmogorov_critical_value
from rocanalysis.stats.estimate import Estimates
from rocanalysis.thesis.ckbb import Ckbb
from rocanalysis.thesis.sources import PREVALENCES, RMSE_TABLES, printed

COLUMNS = ("table", "cell", "printed", "computed", "tolerance", "verdict", "note")
STANDARD_ERRORS = 3
THESIS_REPLICATES = 500
THESIS_BAND_REPLICATES = 100

_LARGE = 10**8
_FLOATING_POINT = 1e-12
"""Lets a value that is exactly halfway, such as 0.1125, be rounded either way."""
_INFERRED = (
    "uses the inferred scenario (exponential, the negatives' mean three times the positives'), not the caption's"
)
_UNKNOWN = "cause unknown; it may be chance"
_UNKNOWN_PIECEWISE = "cause unknown; our piecewise linear results run below the printed ones in small samples"
_UNKNOWN_COVERAGE = "cause unknown; the printed coverage is lower than chance explains"


@dataclass(frozen=True)
class Check:
    table: int
    part: str
    row: str
    column: str
    """Where the number stands in the report's copy of the table."""
    printed: str
    computed: float
    mc_error: float | None = None
    """The Monte Carlo standard error of the difference; None if the number is not simulated."""
    reading: str = ""
    """What had to be assumed."""
    cause: str = _UNKNOWN
    """What to say if it differs."""
    misprint: bool = False
    """Whether a difference can only be the thesis's."""

    @property
    def cell(self) -> str:
        return "; ".join(filter(None, (self.part, self.row, self.column)))

    @property
    def decimals(self) -> int:
        return len(self.printed.partition(".")[2])

    @property
    def tolerance(self) -> float:
        return round(0.5 * 10.0**-self.decimals + STANDARD_ERRORS * (self.mc_error or 0) + _FLOATING_POINT, 14)

    @property
    def agrees(self) -> bool:
        return abs(self.computed - float(self.printed)) <= self.tolerance

    @property
    def verdict(self) -> str:
        return "agrees" if self.agrees else "misprint" if self.misprint else "differs"

    @property
    def note(self) -> str:
        return "; ".join(filter(None, ("" if self.agrees else self.cause, self.reading)))


def frequencies() -> Estimates:
    """The measures of Table 1."""
    return two_by_two(*(int(row["count"]) for row in printed("tables-1-2-frequencies")))


def table_2() -> Iterator[Check]:
    found = frequencies()
    for row in printed("tables-1-2-frequencies"):
        diseased = row["status"] == "diseased"
        right = found["sensitivity" if diseased else "specificity"].estimate
        share = right if diseased == (row["result"] == "positive") else 1 - right
        yield Check(2, "", f"Test {row['result']}", row["status"].capitalize(), row["share"], share)


def table_4(ckbb: Ckbb) -> Iterator[Check]:
    for row in printed("table-4-cutoffs"):
        name, printed_cutoff = row["estimator"], float(row["cutoff"])
        best, reading = ckbb.optima[name], ""
        youden, cutoff, there = best.youden.item(), best.cutoff.item(), ckbb.youden_at(name, printed_cutoff)
        if ckbb.pairs[name].scale.power is not None:
            reading = f"after Box–Cox with lambda {ckbb.power:.4f}, which the thesis does not state"
        last_digit = 10.0 ** -len(row["youden"].partition(".")[2])
        cut_short = 0 < youden - float(row["youden"]) < last_digit
        cause = "probably cut short instead of rounded" if cut_short else "cause unknown"
        yield Check(4, "", ESTIMATORS[name], "Youden’s index", row["youden"], youden, reading=reading, cause=cause)
        why = "the optimum is flat" if youden - there < last_digit / 2 else "cause unknown"
        cause = f"{why}; the index at the printed cut-off is lower by {_one_digit(youden - there)}"
        if name == "empirical":
            cutoff, reading = (
                ckbb.empirical.next_value,
                f"the thesis counts values above it, the same as from {cutoff:g} up",
            )
        yield Check(4, "", ESTIMATORS[name], "Cut-off", row["cutoff"], cutoff, reading=reading, cause=cause)


def curve_error_table(table: int, view: ScenarioView) -> Iterator[Check]:
    """Table 6, 11 or 12 against the scenario of `view`."""
    for row in printed("tables-6-11-12-rmse"):
        if int(row["table"]) == table:
            designs = view.simulation.designs_at(PREVALENCES[row["balance"]])
            design = next(design for design in designs if sum(design) == int(row["n"]))
            for statistic, part in (("mean", "Mean"), ("sd", "SD")):
                finding = view.get(design, "curve_error", row["estimator"], statistic)
                label = f"{ESTIMATORS[row['estimator']]}, {row['balance']}"
                check = _simulated(table, part, label, row["n"], row[f"rmse_{statistic}"], finding)
                yield replace(check, reading=_INFERRED) if table == 12 else check


def curve_error_tables(curves: Mapping[str, ScenarioView]) -> Iterator[Check]:
    for table, scenario in RMSE_TABLES.items():
        yield from curve_error_table(table, curves[scenario])


def table_7(view: ScenarioView) -> Iterator[Check]:
    for row in printed("table-7-coverage"):
        size, theirs, n = int(row["n_per_group"]), float(row["coverage"]), THESIS_BAND_REPLICATES
        ours = view.get((size, size), "coverage", f"thesis_{row['band']}")
        # If the two runs measure the same thing, this is its best estimate.
        pooled = (n * theirs + ours.replicates * ours.estimate) / (n + ours.replicates)
        error = math.sqrt(pooled * (1 - pooled) * (1 / n + 1 / ours.replicates))
        cause = _UNKNOWN_COVERAGE if theirs < ours.estimate else _UNKNOWN
        # The thesis prints whole percentages.
        yield Check(7, "", BANDS[row["band"]], f"n={size}", f"{theirs:.2f}", ours.estimate, error, cause=cause)


def tables_8_9(view: ScenarioView) -> Iterator[Check]:
    for row in printed("tables-8-9-youden"):
        half, exclusive = int(row["n"]) // 2, (row["quantity"], row["estimator"]) == ("cutoff", "empirical")
        for statistic, part in (("mean", "Mean"), ("rmse", "RMSE")):
            quantity = "cutoff_exclusive" if exclusive else row["quantity"]
            finding = view.get((half, half), quantity, row["estimator"], statistic)
            check = _simulated(int(row["table"]), part, ESTIMATORS[row["estimator"]], row["n"], row[statistic], finding)
            yield replace(check, reading="the highest value that tests negative") if exclusive else check
    for row in printed("section-10-3-true-values"):
        yield Check(int(row["table"]), "", "True value", "", row["value"], view.truth.values[row["quantity"]])


def table_10() -> Iterator[Check]:
    for row in printed("table-10-ks"):
        large, alpha = row["n"] == "large", float(row["alpha"])
        n = _LARGE if large else int(row["n"])
        value = kolmogorov_critical_value(n, alpha) * (math.sqrt(n) if large else 1)
        label = "n≥60, times √n" if large else f"n={n}"
        cause = f"a misprint for {value:.4f}"
        yield Check(10, "", label, f"alpha={row['alpha']}", row["critical_value"], value, cause=cause, misprint=True)


def _one_digit(value: float) -> str:
    return np.format_float_positional(value, 1, fractional=False)


def _simulated(table: int, part: str, row: str, size: str, text: str, ours: Finding) -> Check:
    """If the thesis's run measured what ours does, its replicates had the same spread."""
    error = ours.mc_error * math.sqrt(1 + ours.replicates / THESIS_REPLICATES)
    cause = _UNKNOWN_PIECEWISE if ours.method == "piecewise_linear" and ours.estimate < float(text) else _UNKNOWN
    return Check(table, part, row, f"n={size}", text, ours.estimate, error, cause=cause)
