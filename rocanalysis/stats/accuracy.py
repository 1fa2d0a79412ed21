"""The 2x2 table of a decision rule, and every measure that follows from it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rocanalysis.stats.arrays import Bools, Floats
from rocanalysis.stats.estimate import Estimate, Estimates
from rocanalysis.stats.intervals import mover_difference
from rocanalysis.stats.proportions import (
    cluster_residuals,
    complement,
    effective_size,
    modified_wilson,
    mover_ratio,
    odds,
)
from rocanalysis.stats.sample import Sample, Tally
from rocanalysis.stats.spanned import derived

CELLS = ("true_positives", "false_negatives", "false_positives", "true_negatives")
_TP, _FN, _FP, _TN = range(4)
_SHARES = {
    # The cells that count, the other cells in the denominator, and what an empty denominator means.
    "sensitivity": ([_TP], [_FN], "there are no positives"),
    "specificity": ([_TN], [_FP], "there are no negatives"),
    "ppv": ([_TP], [_FP], "nobody tests positive"),
    "npv": ([_TN], [_FN], "nobody tests negative"),
    "accuracy": ([_TP, _TN], [_FN, _FP], "there are no subjects"),
    "prevalence": ([_TP, _FN], [_FP, _TN], "there are no subjects"),
}
AT_SAMPLE_PREVALENCE = ("ppv", "npv", "accuracy", "prevalence")


@dataclass(frozen=True)
class Table:
    """Counts in the order of CELLS and, with clusters, the same for each cluster."""

    cells: Floats
    by_cluster: Floats | None = None

    @classmethod
    def of(cls, sample: Sample, tests_positive: Bools) -> "Table":
        truth = sample.is_positive
        rows = [
            truth & tests_positive,
            truth & ~tests_positive,
            ~truth & tests_positive,
            ~truth & ~tests_positive,
        ]
        if sample.cluster is not None:
            by_cluster = np.stack([sample.by_cluster(cell) for cell in rows])
            return cls(by_cluster.sum(axis=1), by_cluster)
        rows = [cell & sample.present for cell in rows]
        totals = [np.count_nonzero(cell) if sample.count is None else sample.count[cell].sum() for cell in rows]
        return cls(np.array(totals, dtype=np.float64))

    def with_rates(self, fpr: float, sensitivity: float) -> "Table":
        """The table that these rates would give in classes of the same sizes."""
        n1, n0 = self.cells[_TP] + self.cells[_FN], self.cells[_FP] + self.cells[_TN]
        return replace(self, cells=np.array([sensitivity * n1, (1 - sensitivity) * n1, fpr * n0, (1 - fpr) * n0]))

    def share(self, name: str, confidence: float) -> Estimate:
        counted, others, when_empty = _SHARES[name]
        size = self.cells[counted + others].sum()
        if not size:
            return Estimate.undefined(when_empty)
        share = self.cells[counted].sum() / size
        if self.by_cluster is not None and (totals := self.by_cluster[counted + others].sum(axis=0)).any():
            size *= effective_size(self.by_cluster[counted].sum(axis=0), totals) / totals.sum()
        return modified_wilson(float(share), float(size), confidence)

    @property
    def correlation(self) -> float:
        """Between sensitivity and the false positive rate: not zero when clusters hold both classes."""
        if self.by_cluster is None:
            return 0
        tp, fn, fp, tn = self.by_cluster
        hits, alarms = cluster_residuals(tp, tp + fn), cluster_residuals(fp, fp + tn)
        spread = math.sqrt(np.square(hits).sum() * np.square(alarms).sum())
        return float((hits * alarms).sum() / spread) if spread else 0


def measures(table: Table, confidence: float) -> Estimates:
    """The cells, the proportions, Youden's J, both likelihood ratios and the diagnostic odds ratio."""
    found = Estimates({name: Estimate(count) for name, count in zip(CELLS, table.cells, strict=True)})
    found.update({name: table.share(name, confidence) for name in _SHARES})
    hits, passes = found["sensitivity"], found["specificity"]
    if math.isnan(hits.estimate + passes.estimate):
        return found
    misses, alarms, correlation = complement(hits), complement(passes), table.correlation
    found["youden"] = mover_difference(hits, alarms, correlation)
    for name, (top, bottom) in {
        "positive_likelihood_ratio": (hits, alarms),
        "negative_likelihood_ratio": (misses, passes),
        # The same ratio either way, and its limits are sharper where the odds on top are finite.
        "diagnostic_odds_ratio": (odds(hits), odds(alarms)) if hits.estimate < 1 else (odds(passes), odds(misses)),
    }.items():
        ratio = mover_ratio(top, bottom, correlation)
        if math.isnan(ratio.estimate):
            ratio = Estimate.undefined("everyone has the same test result")
        found[name] = ratio.noting("infinite, because a cell of the table is empty" * math.isinf(ratio.estimate))
    return found


def at_prevalence(found: Estimates, prevalence: float) -> Estimates:
    """Predictive values and accuracy where a stated share of those tested is positive."""

    def after(likelihood_ratio: Estimate) -> Estimate:
        estimate, lower, upper = (
            1 - (1 - prevalence) / (1 - prevalence + prevalence * ratio)
            for ratio in (likelihood_ratio.estimate, likelihood_ratio.lower, likelihood_ratio.upper)
        )
        note = likelihood_ratio.note if math.isnan(estimate) or math.isnan(lower) else ""
        return Estimate(estimate, lower=lower, upper=upper, interval=likelihood_ratio.interval, note=note)

    def accuracy(table: Estimates) -> Estimate:
        hits, passes = table["sensitivity"].rescaled(0, prevalence), table["specificity"].rescaled(0, prevalence - 1)
        return _difference(hits, passes, _rate_correlation(table))

    return Estimates(
        ppv=after(found["positive_likelihood_ratio"]),
        npv=complement(after(found["negative_likelihood_ratio"])),
        accuracy=derived(found, accuracy),
    )


def expected_cost(found: Estimates, false_negative: float, false_positive: float, prevalence: float) -> Estimate:
    """The cost of errors for each subject tested."""

    def cost(table: Estimates) -> Estimate:
        misses = complement(table["sensitivity"]).rescaled(0, false_negative * prevalence)
        alarms = complement(table["specificity"]).rescaled(0, false_positive * (prevalence - 1))
        return _difference(misses, alarms, _rate_correlation(table))

    return derived(found, cost)


def _rate_correlation(found: Estimates) -> float:
    """`Table.correlation`, read back from the standard error of J, which allows for it."""
    hits, alarms, youden = (found[name].se for name in ("sensitivity", "specificity", "youden"))
    return round((hits**2 + alarms**2 - youden**2) / (2 * hits * alarms), 12) if hits * alarms > 0 else 0


def _difference(first: Estimate, second: Estimate, correlation: float) -> Estimate:
    """MOVER's limits, or the reason why the rates have none."""
    result = mover_difference(first, second, correlation)
    return Estimate(result.estimate).noting(first.note, second.note) if math.isnan(result.lower) else result


def threshold_table(tally: Tally, points: Sequence[int]) -> dict[str, Floats]:
    """The cells and measures at many cut-offs, given as indices into `tally.at_or_above`."""
    (n0, n1), (fp, tp) = tally.sizes, tally.at_or_above[:, points]
    cells = np.stack([tp, n1 - tp, fp, n0 - fp])
    with np.errstate(divide="ignore", invalid="ignore"):
        shares = {
            name: cells[counted].sum(axis=0) / cells[counted + others].sum(axis=0)
            for name, (counted, others, _) in _SHARES.items()
            if name != "prevalence"
        }
        return (
            dict(zip(CELLS, cells, strict=True))
            | shares
            | {
                "youden": tp / n1 - fp / n0,
                "positive_likelihood_ratio": (tp / n1) / (fp / n0),
                "negative_likelihood_ratio": (cells[_FN] / n1) / (cells[_TN] / n0),
            }
        )
