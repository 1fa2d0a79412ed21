"""Comparing two curves: the first minus the second.

Give `score_a` and `score_b` for two markers on the same subjects; rows that lack either are left out. Or give
`score_a` and `group`, which holds two labels, for one marker in two sets of subjects, in the labels' sorted
order. With `cases_only`, `group` divides the positives alone, and both curves use all the negatives.

`direction` is one for both markers, or a pair. With `equivalence` or `noninferiority` set to a margin, the test
is that one, each side at the level 1 - confidence, and the interval is the one that matches it: 90% for 0.95.
"""

from collections.abc import Sequence
from typing import Literal, Unpack

import numpy as np
from numpy.typing import ArrayLike

from rocanalysis.api.alignment import rows_aligned
from rocanalysis.api.areas import height_from, partial_area_from
from rocanalysis.api.compare_inputs import Design, Margin, Question, binormal_pair, samples_from, two_samples
from rocanalysis.api.inputs import (
    check_between,
    check_choice,
    check_confidence,
    check_flag,
    check_resampling,
    numbers_from,
)
from rocanalysis.errors import InputError
from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.binormal import WHOLE_AREA
from rocanalysis.stats.compare.areas import Areas
from rocanalysis.stats.compare.binary import MEASURES, Verdicts, exact_mcnemar, paired_difference, unpaired_difference
from rocanalysis.stats.compare.difference import Difference
from rocanalysis.stats.compare.resampled import Redrawn, bootstrap_difference, crossing, summary_difference
from rocanalysis.stats.compare.venkatraman import venkatraman
from rocanalysis.stats.empirical import empirical_summary
from rocanalysis.stats.estimate import Estimate, Estimates
from rocanalysis.stats.multiplicity import false_discovery_rates, holm
from rocanalysis.stats.normal_model import Transform
from rocanalysis.stats.resampling import resample
from rocanalysis.stats.sample import Sample
from rocanalysis.stats.summaries import Summary

Model = Literal["binormal", "ordinal_binormal"]
_MODELS = ("binormal", "ordinal_binormal")


@rows_aligned
def compare_auc(
    is_positive: ArrayLike,
    score_a: ArrayLike,
    score_b: ArrayLike | None = None,
    *,
    method: Literal["score", "delong", "bootstrap"] | Model = "score",
    equivalence: Margin | None = None,
    noninferiority: float | None = None,
    transform: Transform = "auto",
    confidence: float = 0.95,
    replicates: int = 2000,
    seed: int = 0,
    **design: Unpack[Design],
) -> Estimate:
    """The difference between two areas, with its interval and the matching test.

    `score` keeps its level in small samples and tends to `delong`, the classical test of other software, in
    large ones; both report DeLong's standard error. `design` takes `direction`, `group`, `cases_only`, `count`
    and `cluster`.
    """
    check_choice("method", method, ("score", "delong", "bootstrap", *_MODELS))
    check_resampling(replicates, seed)
    question = Question.checked(confidence, equivalence, noninferiority)
    samples = two_samples(is_positive, score_a, score_b, design)
    if method == "score":
        return question.answer(Areas(samples).score())
    if method == "delong":
        return question.answer(Areas(samples).delong())
    if method == "bootstrap":
        return question.answer(bootstrap_difference(*_redrawn(samples, replicates, seed)))
    return question.answer(binormal_pair(samples, method, transform).difference(WHOLE_AREA))


@rows_aligned
def compare_partial_auc(
    is_positive: ArrayLike,
    score_a: ArrayLike,
    score_b: ArrayLike | None = None,
    *,
    fpr: tuple[float, float] | None = None,
    sensitivity: tuple[float, float] | None = None,
    method: Literal["score"] | Model = "score",
    equivalence: Margin | None = None,
    noninferiority: float | None = None,
    transform: Transform = "auto",
    confidence: float = 0.95,
    replicates: int = 2000,
    seed: int = 0,
    **design: Unpack[Design],
) -> Estimate:
    """The difference in the raw partial area over a range of `fpr` or of `sensitivity`."""
    question, area = Question.checked(confidence, equivalence, noninferiority), partial_area_from(fpr, sensitivity)
    samples = two_samples(is_positive, score_a, score_b, design)
    return question.answer(_part(samples, area, method, transform, confidence, replicates, seed))


@rows_aligned
def compare_roc_point(
    is_positive: ArrayLike,
    score_a: ArrayLike,
    score_b: ArrayLike | None = None,
    *,
    specificity: float | None = None,
    sensitivity: float | None = None,
    method: Literal["score"] | Model = "score",
    equivalence: Margin | None = None,
    noninferiority: float | None = None,
    transform: Transform = "auto",
    confidence: float = 0.95,
    replicates: int = 2000,
    seed: int = 0,
    **design: Unpack[Design],
) -> Estimate:
    """The difference in sensitivity at a given `specificity`, or in specificity at a given `sensitivity`."""
    question, height = Question.checked(confidence, equivalence, noninferiority), height_from(specificity, sensitivity)
    samples = two_samples(is_positive, score_a, score_b, design)
    return question.answer(_part(samples, height, method, transform, confidence, replicates, seed))


@rows_aligned
def compare_curves(
    is_positive: ArrayLike,
    score_a: ArrayLike,
    score_b: ArrayLike | None = None,
    *,
    method: Literal["venkatraman"] | Model = "venkatraman",
    fpr: float | None = None,
    transform: Transform = "auto",
    confidence: float = 0.95,
    replicates: int = 2000,
    seed: int = 0,
    **design: Unpack[Design],
) -> Estimate:
    """The test that two whole curves are equal. With `fpr`, the binormal test at that one point."""
    check_choice("method", method, ("venkatraman", *_MODELS) if fpr is None else _MODELS)
    check_confidence(confidence)
    check_resampling(replicates, seed)
    samples = two_samples(is_positive, score_a, score_b, design)
    if method == "venkatraman":
        return venkatraman(samples[0], samples[1], replicates, seed)
    if fpr is None:
        return binormal_pair(samples, method, transform).equality()
    check_between("fpr", fpr, 0, 1)
    return binormal_pair(samples, method, transform).at_fpr(fpr, confidence)


@rows_aligned
def curve_crossing(
    is_positive: ArrayLike,
    score_a: ArrayLike,
    score_b: ArrayLike | None = None,
    *,
    confidence: float = 0.95,
    replicates: int = 2000,
    seed: int = 0,
    **design: Unpack[Design],
) -> Estimate:
    """The false positive rate at which two curves cross. Undefined unless each is clearly ahead somewhere."""
    check_confidence(confidence)
    check_resampling(replicates, seed)
    first, second = _redrawn(two_samples(is_positive, score_a, score_b, design), replicates, seed)
    return crossing(first, second, confidence)


@rows_aligned
def compare_binary_tests(
    is_positive: ArrayLike,
    test_a: ArrayLike,
    test_b: ArrayLike | None = None,
    *,
    exact: bool = False,
    equivalence: Margin | None = None,
    noninferiority: float | None = None,
    confidence: float = 0.95,
    **design: Unpack[Design],
) -> Estimates:
    """The differences in `sensitivity` and `specificity` between tests with results 1 (positive) and 0.

    Paired tests get McNemar's test with Tango's interval or, if `exact`, the binomial test alone.
    """
    question = Question.checked(confidence, equivalence, noninferiority)
    check_flag("exact", exact)
    if exact and (test_b is None or question.margins):
        raise InputError("The exact test is for two paired tests, and takes no margin.")
    samples = two_samples(is_positive, test_a, test_b, design)
    if not all(np.isin(sample.sign * sample.tally.values, (0, 1)).all() for sample in samples):
        raise InputError("Test results must be True and False, or 1 and 0. Pass a comparison such as score >= 5.")
    found = Estimates()
    for status in (1,) if design.get("cases_only") else (1, 0):
        pair = [Verdicts(sample, status, sample.score > sample.sign / 2) for sample in samples]
        compare = unpaired_difference if test_b is None else paired_difference
        found[MEASURES[status]] = exact_mcnemar(*pair) if exact else question.answer(compare(*pair))
    return found


@rows_aligned
def joint_auc_test(
    is_positive: ArrayLike, *scores: ArrayLike, method: Literal["score", "delong"] = "score", **design: Unpack[Design]
) -> Estimate:
    """The chi-square test that several markers, or one marker in every `group`, have the same area."""
    check_choice("method", method, ("score", "delong"))
    areas = Areas(samples_from(is_positive, scores, design))
    return areas.joint_score() if method == "score" else areas.joint_delong()


def adjust_p_values(p_values: ArrayLike, method: Literal["holm", "fdr"] = "holm") -> Floats:
    """Holm's adjusted p-values, or Benjamini and Hochberg's false discovery rates. NaN is not counted."""
    check_choice("method", method, ("holm", "fdr"))
    values = numbers_from("p_values", p_values)
    if ((values < 0) | (values > 1)).any():
        raise InputError("p_values must lie between 0 and 1.")
    return holm(values) if method == "holm" else false_discovery_rates(values)


def _redrawn(samples: Sequence[Sample], replicates: int, seed: int, *summaries: Summary) -> list[Redrawn]:
    return [Redrawn(each, summaries) for each in resample(samples, replicates, seed)]


def _part(
    samples: Sequence[Sample],
    summary: Summary,
    method: str,
    transform: Transform,
    confidence: float,
    replicates: int,
    seed: int,
) -> Difference:
    check_choice("method", method, ("score", *_MODELS))
    check_resampling(replicates, seed)
    if method != "score":
        return binormal_pair(samples, method, transform).difference(summary)
    own = [empirical_summary(resample([sample], replicates, seed)[0], summary, confidence) for sample in samples]
    first, second = _redrawn(samples, replicates, seed, summary)
    return summary_difference(first, second, summary, own, confidence)
