"""The coverage of every difference's interval and the size of every comparison test, at nominal 95% and 5%.

The exit status is 1 if a target is missed.
"""

import argparse
import math
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial

import numpy as np

from benchmarks import comparison_designs as designs
from benchmarks.comparison_designs import Comparison
from benchmarks.error_rates import HEADER, Cell, Outcomes, measure, report, verdict
from rocanalysis.stats.accuracy import Table
from rocanalysis.stats.binormal import WHOLE_AREA
from rocanalysis.stats.compare.areas import Areas
from rocanalysis.stats.compare.binary import MEASURES, Verdicts, exact_mcnemar, paired_difference, unpaired_difference
from rocanalysis.stats.compare.binormal import BinormalPair, Fitted
from rocanalysis.stats.compare.difference import Difference, Recovered, Tested
from rocanalysis.stats.compare.overall_cutoff import difference_at_chosen_cutoff, measures_with_optimism
from rocanalysis.stats.compare.resampled import Redrawn, bootstrap_difference, crossing, summary_difference
from rocanalysis.stats.compare.venkatraman import venkatraman
from rocanalysis.stats.cutoffs import chosen_cutoff
from rocanalysis.stats.empirical import empirical_summary
from rocanalysis.stats.estimate import Estimate, UndefinedError
from rocanalysis.stats.intervals import critical_value
from rocanalysis.stats.normal_model import NormalModel
from rocanalysis.stats.ordinal import fit_ordinal
from rocanalysis.stats.resampling import resample
from rocanalysis.stats.rules import YOUDEN
from rocanalysis.stats.sample import Sample
from rocanalysis.stats.summaries import Height, PartialArea, Summary

REPLICATES = 399
PARTS_OF_CURVE = {
    "Partial AUC, FPR 0 to 0.2": PartialArea("fpr", 0, 0.2),
    "Sensitivity at 90%": Height("specificity", 0.9),
}
FURTHER_PARTS = {
    "Partial AUC, FPR 0.1 to 0.3": PartialArea("fpr", 0.1, 0.3),
    "Sensitivity at 70%": Height("specificity", 0.7),
}


def judge(name: str, difference: Difference, truth: float) -> Outcomes:
    """With a margin on the true difference, a one-sided test errs when the 90% interval lies beyond it."""
    if isinstance(difference, Tested):
        # The interval holds just the values that the test does not reject, so there is no need to find its limits.
        statistic, one_sided = difference.statistic(truth), critical_value(0.9)
        missed, low, high = abs(statistic) > critical_value(0.95), statistic > one_sided, statistic < -one_sided
    else:
        limits = difference.limits if isinstance(difference, Recovered) else partial(difference.against, truth)
        wide, narrow = limits(0.95), limits(0.9)
        if math.isnan(wide.lower):
            return
        missed, low, high = not wide.lower <= truth <= wide.upper, narrow.lower > truth, narrow.upper < truth
    yield name, "coverage", missed
    if not (isinstance(difference, Tested) and difference.no_margins):
        yield from ((name, "margin low", low), (name, "margin high", high))
    if truth == 0:
        yield name, "size", missed


def reject(name: str, test: Estimate) -> Outcomes:
    if not math.isnan(test.p_value):
        yield name, "size", test.p_value < 0.05


@cache
def true_difference(design: Comparison, summary: Summary, *, latent: bool = False) -> float:
    """`latent` is for the curve behind ratings."""
    fpr = np.linspace(summary.error_rates[0], summary.error_rates[-1], 2001)
    curves = [replace(each, edges=None) if latent else each for each in design.populations]
    return float(np.mean(curves[0].sensitivity(fpr) - curves[1].sensitivity(fpr)) * summary.maximum)


def areas(design: Comparison, samples: list[Sample], run: int) -> Outcomes:
    found, truth = Areas(samples), design.populations[0].auc - design.populations[1].auc
    yield from judge("AUC, score", found.score(), truth)
    yield from judge("AUC, DeLong", found.delong(), truth)


def joint(design: Comparison, samples: list[Sample], run: int) -> Outcomes:
    found = Areas(samples)
    yield from reject(f"Joint of {len(samples)}, score", found.joint_score())
    yield from reject(f"Joint of {len(samples)}, DeLong", found.joint_delong())


def parts(design: Comparison, samples: list[Sample], run: int) -> Outcomes:
    summaries = PARTS_OF_CURVE | FURTHER_PARTS
    pair = [Redrawn(each, list(summaries.values())) for each in resample(samples, REPLICATES, run)]
    truth = design.populations[0].auc - design.populations[1].auc
    yield from judge("AUC, percentile bootstrap", bootstrap_difference(*pair), truth)
    for name, summary in summaries.items():
        own = [empirical_summary(each.resamples, summary, 0.95) for each in pair]
        yield from judge(
            f"{name}, score", summary_difference(*pair, summary, own, 0.95), true_difference(design, summary)
        )
    if design.scale == "continuous" and not design.rival:
        yield "Crossing, false alarms", "size", not math.isnan(crossing(*pair, 0.95).estimate)


def permutations(design: Comparison, samples: list[Sample], run: int) -> Outcomes:
    kind = design.link if design.link == "shared" else "unpaired" if isinstance(design.link, str) else "paired"
    yield from reject(f"Venkatraman, {kind}", venkatraman(*samples, REPLICATES // 2 + 1, run))


def binormal(design: Comparison, samples: list[Sample], run: int) -> Outcomes:
    kind = "binormal" if design.scale == "continuous" else "ordinal"
    try:
        fits = [fit_ordinal(each) if kind == "ordinal" else NormalModel.fitted(each, "auto") for each in samples]
    except UndefinedError:
        return
    pair = BinormalPair(*map(Fitted, samples, fits))
    for name, summary in ({"AUC": WHOLE_AREA} | PARTS_OF_CURVE).items():
        yield from judge(f"{name}, {kind}", pair.difference(summary), true_difference(design, summary, latent=True))
    if design.aucs[0] == design.aucs[1] and not design.rival:
        yield from reject(f"Whole curve, {kind}", pair.equality())
        yield from reject(f"One FPR, {kind}", pair.at_fpr(0.1, 0.95))


def binary(design: Comparison, samples: list[Sample], run: int) -> Outcomes:
    truth = design.populations[0].rates(1)[1] - design.populations[1].rates(1)[1]
    pair = [Verdicts(sample, 1, sample.score >= 1) for sample in samples]
    if isinstance(design.link, str):
        yield from judge("At a cut-off, unpaired", unpaired_difference(*pair), truth)
        return
    yield from judge("At a cut-off, McNemar and Tango", paired_difference(*pair), truth)
    if truth == 0:
        yield from reject("At a cut-off, exact McNemar", exact_mcnemar(*pair))


def overall_cutoff(design: Comparison, samples: list[Sample], run: int) -> Outcomes:
    whole = replace(samples[0], score=np.fmax(samples[0].score, samples[1].score))
    try:
        chosen = chosen_cutoff(resample([whole], REPLICATES, run)[0], YOUDEN, 0.95)
    except UndefinedError:
        return
    cutoff, rates = chosen.cutoff.estimate, chosen.measures
    optimism = tuple(rates[name].estimate - rates[f"{name}_validated"].estimate for name in MEASURES)
    truths = [population.rates(cutoff)[1] for population in design.populations]
    found = measures_with_optimism(Table.of(samples[1], whole.score >= cutoff), optimism, 0.95)["sensitivity"]
    yield "Overall cut-off: a subgroup's sensitivity", "coverage", not found.lower <= truths[1] <= found.upper
    verdicts = (Verdicts(sample, 1, whole.score >= cutoff) for sample in samples)
    difference = difference_at_chosen_cutoff(*verdicts, optimism)
    yield from judge("Overall cut-off: the difference", difference, truths[0] - truths[1])


Analysis = Callable[[Comparison, list[Sample], int], Outcomes]
Designs = Callable[[], Iterator[Comparison]]
PARTS: dict[str, tuple[Analysis, Designs, Designs, int]] = {
    # What is done to each study, the designs that methods were developed on, unseen ones, and the runs of each.
    "areas": (areas, designs.rank_designs, designs.unseen_designs, 500),
    "joint": (joint, designs.joint_designs, designs.unseen_joint_designs, 300),
    "parts": (parts, designs.resampled_designs, designs.unseen_resampled_designs, 300),
    "permutations": (permutations, designs.equal_curve_designs, designs.unseen_equal_curve_designs, 400),
    "binormal": (binormal, designs.binormal_designs, designs.unseen_binormal_designs, 300),
    "binary": (binary, designs.binary_designs, designs.unseen_binary_designs, 1000),
    "cutoff": (overall_cutoff, designs.subgroup_designs, designs.unseen_subgroup_designs, 500),
}
SETS = ("development", "unseen")


def trial(analyse: Analysis, design: Comparison, rng: np.random.Generator, run: int) -> Outcomes:
    samples = design.draw(rng)
    if all(min(sample.sizes) for sample in samples):
        yield from analyse(design, samples, run)


def cells(part: str, which: str, runs: int | None) -> Iterator[Cell]:
    analyse, *sets, usual_runs = PARTS[part]
    for index, design in enumerate(sets[SETS.index(which)]()):
        rng = np.random.default_rng([2027, index])
        yield from measure(partial(trial, analyse, design), str(design), rng, runs or usual_runs)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.comparisons", description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS), metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--designs", choices=SETS, help="run only this set")
    parser.add_argument("--runs", type=int)
    parser.add_argument("--worst", type=int, default=0, help="also list each method's worst designs")
    options, missed = parser.parse_args(), []
    for which in [options.designs] if options.designs else SETS:
        print(f"\n### {which.capitalize()} designs\n\n{HEADER}")
        for part in options.parts:
            missed += [f"{each} [{which}]" for each in report(cells(part, which, options.runs), options.worst)]
    return verdict(missed)


if __name__ == "__main__":
    sys.exit(main())
