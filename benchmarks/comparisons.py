"""The coverage of every difference's interval and the size of every comparison test, at nominal 95% and 5%.

Run as `python -m benchmarks.comparisons [PART ...] [--runs N] [--worst N]`.
"""

import argparse
import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from benchmarks import comparison_designs as designs
from benchmarks.comparison_designs import Comparison
from benchmarks.intervals.cells import falls_short
from rocanalysis.stats.accuracy import Table
from rocanalysis.stats.binormal import WHOLE_AREA
from rocanalysis.stats.compare.areas import Areas
from rocanalysis.stats.compare.binary import MEASURES, Verdicts, exact_mcnemar, paired_difference, unpaired_difference
from rocanalysis.stats.compare.binormal import BinormalPair, Fitted
from rocanalysis.stats.compare.difference import Difference, Tested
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
Outcomes = Iterator[tuple[str, str, bool]]
"""The method, what is counted, and whether it happened."""


def judge(name: str, difference: Difference, truth: float) -> Outcomes:
    """With a margin on the true difference, a one-sided test errs when the 90% interval lies beyond it."""
    if isinstance(difference, Tested):
        # The interval holds just the values that the test does not reject, so there is no need to find its limits.
        statistic = difference.statistic(truth)
        covered, beyond = (
            abs(statistic) <= critical_value(0.95, difference.df),
            statistic / critical_value(0.9, difference.df),
        )
        low, high = beyond > 1, beyond < -1
    else:
        wide, narrow = (difference.against(truth, confidence) for confidence in (0.95, 0.9))
        if math.isnan(wide.lower):
            return
        covered, low, high = wide.lower <= truth <= wide.upper, narrow.lower > truth, narrow.upper < truth
    yield name, "coverage", covered
    if not (isinstance(difference, Tested) and difference.no_margins):
        yield from ((name, "margin low", low), (name, "margin high", high))
    if truth == 0:
        yield name, "size", not covered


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
    pair = [Redrawn(each, list(PARTS_OF_CURVE.values())) for each in resample(samples, REPLICATES, run)]
    truth = design.populations[0].auc - design.populations[1].auc
    yield from judge("AUC, percentile bootstrap", bootstrap_difference(*pair), truth)
    for name, summary in PARTS_OF_CURVE.items():
        own = [empirical_summary(each.resamples, summary, 0.95) for each in pair]
        yield from judge(
            f"{name}, score", summary_difference(*pair, summary, own, 0.95), true_difference(design, summary)
        )
    if design.scale == "continuous":
        yield "Crossing, false alarms", "size", not math.isnan(crossing(*pair, 0.95).estimate)


def permutations(design: Comparison, samples: list[Sample], run: int) -> Outcomes:
    kind = design.link if design.link == "shared" else "unpaired" if isinstance(design.link, str) else "paired"
    yield from reject(f"Venkatraman, {kind}", venkatraman(*samples, REPLICATES // 2 + 1, run))


def binormal(design: Comparison, samples: list[Sample], run: int) -> Outcomes:
    kind = "ordinal" if design.scale == "ordinal" else "binormal"
    try:
        fits = [fit_ordinal(each) if kind == "ordinal" else NormalModel.fitted(each, "auto") for each in samples]
    except UndefinedError:
        return
    pair = BinormalPair(*map(Fitted, samples, fits))
    for name, summary in ({"AUC": WHOLE_AREA} | PARTS_OF_CURVE).items():
        yield from judge(f"{name}, {kind}", pair.difference(summary), true_difference(design, summary, latent=True))
    if design.aucs[0] == design.aucs[1]:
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
    yield "Overall cut-off: a subgroup's sensitivity", "coverage", found.lower <= truths[1] <= found.upper
    difference = difference_at_chosen_cutoff(*(Verdicts(sample, 1, whole.score >= cutoff) for sample in samples))
    yield from judge("Overall cut-off: the difference", difference, truths[0] - truths[1])


Part = tuple[Callable[[Comparison, list[Sample], int], Outcomes], Callable[[], Iterator[Comparison]], int]
"""What is done to each study, the designs, and the runs of each."""
PARTS: dict[str, Part] = {
    "areas": (areas, designs.rank_designs, 500),
    "joint": (joint, designs.joint_designs, 300),
    "parts": (parts, designs.resampled_designs, 300),
    "permutations": (permutations, designs.equal_curve_designs, 400),
    "binormal": (binormal, designs.binormal_designs, 300),
    "binary": (binary, designs.binary_designs, 400),
    "cutoff": (overall_cutoff, designs.subgroup_designs, 500),
}
Rates = dict[str, dict[str, list[tuple[float, int, Comparison]]]]


def measure(part: str, asked_runs: int | None) -> Rates:
    """A design counts for a method if that gave an answer in a fifth of its runs."""
    (analyse, cells, usual_runs), rates = PARTS[part], defaultdict(lambda: defaultdict(list))
    runs = asked_runs or usual_runs
    for index, design in enumerate(cells()):
        rng, seen = np.random.default_rng([2027, index]), defaultdict(list)
        for run in range(runs):
            samples = design.draw(rng)
            for name, what, happened in analyse(design, samples, run) if all(min(s.sizes) for s in samples) else ():
                seen[name, what].append(happened)
        for (name, what), outcomes in seen.items():
            if len(outcomes) >= runs / 5:
                rates[name][what.split()[0]].append((100 * float(np.mean(outcomes)), len(outcomes), design))
    return rates


def line(name: str, rates: dict[str, list[tuple[float, int, Comparison]]]) -> str:
    def summary(what: str, worst: Callable[[list[float]], float]) -> str:
        values = [rate for rate, _, _ in rates[what]]
        return f"{np.mean(values):.1f} ({worst(values):.1f})" if values else ""

    short = sum(falls_short(rate / 100, runs) for rate, runs, _ in rates["coverage"])
    cells = [len(rates["coverage"] or rates["size"]), summary("coverage", min), short if rates["coverage"] else ""]
    return f"| {' | '.join(map(str, [name, *cells, summary('size', max), summary('margin', max)]))} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS), metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--runs", type=int)
    parser.add_argument("--worst", type=int, default=0, help="also list each method's worst designs")
    options = parser.parse_args()
    print("| Method | Designs | Coverage | Short | Size | Size at a margin |\n|---|---|---|---|---|---|")
    for part in options.parts:
        for name, rates in measure(part, options.runs).items():
            print(line(name, rates), flush=True)
            ranked = sorted(rates["coverage"] or rates["size"], key=lambda cell: cell[0], reverse=not rates["coverage"])
            for rate, runs, design in ranked[: options.worst]:
                print(f"    {rate:.1f} of {runs}: {design}")


if __name__ == "__main__":
    main()
