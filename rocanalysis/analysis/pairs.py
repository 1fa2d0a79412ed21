"""Everything that is said about two curves, whether of two markers or of one marker in two subgroups."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rocanalysis.analysis.findings import Findings
from rocanalysis.analysis.marker import MarkerRun
from rocanalysis.analysis.smooth import POOR_FIT
from rocanalysis.config import Study
from rocanalysis.results import Row
from rocanalysis.stats.bands import fpr_grid
from rocanalysis.stats.binormal import WHOLE_AREA
from rocanalysis.stats.compare.areas import Areas
from rocanalysis.stats.compare.binary import Verdicts
from rocanalysis.stats.compare.binormal import BinormalPair, Fitted
from rocanalysis.stats.compare.difference import Difference, Withheld, margin_tests
from rocanalysis.stats.compare.resampled import Redrawn, bootstrap_difference, crossing, summary_difference
from rocanalysis.stats.compare.venkatraman import venkatraman
from rocanalysis.stats.curve import trace
from rocanalysis.stats.empirical import empirical_summary
from rocanalysis.stats.estimate import Estimate, UndefinedError
from rocanalysis.stats.multiplicity import holm
from rocanalysis.stats.resampling import resample
from rocanalysis.stats.summaries import Height, Summary

PERMUTED_UP_TO = 10_000


@dataclass(frozen=True, eq=False)
class Side:
    """One curve, with what all of its comparisons share."""

    run: MarkerRun
    poor_fit: bool = False

    @cached_property
    def summaries(self) -> dict[Summary, Estimate]:
        run = self.run
        return {summary: empirical_summary(run.resamples, summary, run.study.confidence) for summary in run.summaries}

    @cached_property
    def fitted(self) -> Fitted | str:
        """The binormal fit, or why there is none."""
        run = self.run
        try:
            return Fitted(run.sample, run.normal_model if run.info.scale == "continuous" else run.ordinal_fit)
        except UndefinedError as reason:
            return f"one of the binormal curves is undefined: {reason}"

    def verdicts(self, status: int, cutoff: float) -> Verdicts:
        sample = self.run.sample
        return Verdicts(sample, status, sample.score >= sample.sign * cutoff)


@dataclass(frozen=True, eq=False)
class Field:
    """Curves over the same rows, each with both classes. A `pair` picks two by their places."""

    sides: Sequence[Side]
    study: Study

    @cached_property
    def areas(self) -> Areas:
        return Areas([side.run.sample for side in self.sides])

    @cached_property
    def _redrawn(self) -> list[Redrawn]:
        paired = resample(self.areas.samples, self.study.replicates, self.study.seed)
        return [Redrawn(each, side.run.summaries) for each, side in zip(paired, self.sides, strict=True)]

    def add_joint_test(self, findings: Findings) -> None:
        findings.add("auc_joint", "score", self.areas.joint_score())
        findings.add("auc_joint", "delong", self.areas.joint_delong())

    def compare_areas(self, pair: tuple[int, int], findings: Findings) -> None:
        add_difference(findings, self.study, "auc", "score", self.areas.score(pair))
        add_difference(findings, self.study, "auc", "delong", self.areas.delong(pair))

    def compare_curves(self, pair: tuple[int, int], findings: Findings) -> None:
        """All that takes resampling or a model."""
        study, (first, second) = self.study, (self.sides[place] for place in pair)
        one, other = (self._redrawn[place] for place in pair)
        findings.add("auc_difference", "bootstrap", bootstrap_difference(one, other).against(0, study.confidence))
        summaries = [summary for summary in first.run.summaries if summary in second.run.summaries]
        for summary in summaries:
            own = first.summaries[summary], second.summaries[summary]
            difference = summary_difference(one, other, summary, own, study.confidence)
            add_difference(findings, study, summary.quantity, "score", difference, summary.setting)
        if "binary" in (first.run.info.scale, second.run.info.scale):
            return
        if first.run.binormal_method and second.run.binormal_method:
            _compare_binormal(first, second, summaries, findings)
        _compare_whole(first.run, second.run, findings)
        _add_crossing(crossing(one, other, study.confidence), findings)


def add_difference(
    findings: Findings, study: Study, measure: str, method: str, difference: Difference, setting: str = ""
) -> None:
    """The difference, and its tests against the margins if the study has any for this measure."""
    findings.add(f"{measure}_difference", method, difference.against(0, study.confidence), setting)
    if study.equivalence is None or (margins := study.equivalence.margins(measure)) is None:
        return
    lower, upper = margins
    named = f"margin {upper:.10g}" if upper == -lower else f"margin {lower:.10g} to {upper:.10g}"
    for test, result in margin_tests(difference, margins, study.equivalence.level(study.confidence)).items():
        findings.add(f"{measure}_{test}", method, result, ", ".join(filter(None, (setting, named))))


def add_undefined(findings: Findings, study: Study, reason: str) -> None:
    for method in ("score", "delong"):
        add_difference(findings, study, "auc", method, Withheld.because(reason))


def with_holm(rows: Sequence[Row]) -> list[Row]:
    """Each test adjusted over all the pairs to which it was applied."""
    families: dict[tuple[str, str, str], list[int]] = {}
    for place, row in enumerate(rows):
        # Fits to ratings and to measurements answer the same question.
        families.setdefault((row.quantity, row.method.removeprefix("ordinal_"), row.setting), []).append(place)
    adjusted = np.full(len(rows), np.nan)
    for places in families.values():
        adjusted[places] = holm(np.array([rows[place].p_value for place in places]))
    return [row.model_copy(update={"p_adjusted": p}) for row, p in zip(rows, adjusted.tolist(), strict=True)]


def sides_of(runs: Sequence[MarkerRun], findings: Findings) -> list[Side]:
    poor = {caution.marker for caution in findings.cautions if caution.kind == "poor_fit"}
    return [Side(run, run.name in poor) for run in runs]


def _compare_binormal(first: Side, second: Side, summaries: Sequence[Summary], findings: Findings) -> None:
    method = "binormal" if "binormal" in (first.run.binormal_method, second.run.binormal_method) else "ordinal_binormal"
    if isinstance(first.fitted, str) or isinstance(second.fitted, str):
        reason = first.fitted if isinstance(first.fitted, str) else second.fitted
        for quantity in ("auc_difference", "curve_equality"):
            findings.add(quantity, method, Estimate.undefined(reason))
        return
    pair, confidence = BinormalPair(first.fitted, second.fitted), first.run.study.confidence
    findings = findings.noting(POOR_FIT * (first.poor_fit or second.poor_fit))
    findings.add("auc_difference", method, pair.difference(WHOLE_AREA).against(0, confidence))
    findings.add("curve_equality", method, pair.equality())
    for summary in summaries:
        result = pair.difference(summary).against(0, confidence)
        findings.add(f"{summary.quantity}_difference", method, result, summary.setting)
        if isinstance(summary, Height) and not summary.mirror:
            findings.add("probit_difference", method, pair.at_fpr(summary.chance, confidence), summary.setting)


def _compare_whole(first: MarkerRun, second: MarkerRun, findings: Findings) -> None:
    study, fpr = first.study, fpr_grid()
    heights = [trace(run.sample.tally.counts[None], fpr)[0][0] for run in (first, second)]
    findings.add_series("roc_difference", "empirical", {"fpr": fpr, "difference": heights[0] - heights[1]})
    if study.permutation_test is False:
        return
    if study.permutation_test or sum(size or 0 for size in findings.sizes) <= PERMUTED_UP_TO:
        result = venkatraman(first.sample, second.sample, study.replicates, study.seed)
    else:
        result = Estimate.undefined(f"above {PERMUTED_UP_TO:,} subjects it runs only with permutation_test: true")
    findings.add("curve_equality", "venkatraman", result)


def _add_crossing(found: Estimate, findings: Findings) -> None:
    if np.isnan(found.estimate):
        return
    findings.add("curve_crossing", "bootstrap", found)
    findings.caution(
        "crossing", "The curves cross: which is better depends on the specificity needed, and the AUCs hide that."
    )
