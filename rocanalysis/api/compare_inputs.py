"""Checks that turn a caller's arrays into samples to compare, and options into the question asked of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict

import numpy as np
from numpy.typing import ArrayLike

from rocanalysis.api.curves import normal_model_from
from rocanalysis.api.inputs import (
    Direction,
    array_from,
    check_between,
    check_confidence,
    check_flag,
    codes_from,
    refusing,
    truth_from,
    unchecked_sample,
    with_both_classes,
)
from rocanalysis.errors import InputError, suggestion
from rocanalysis.stats.compare.binormal import BinormalPair, Fitted
from rocanalysis.stats.compare.difference import Difference, Margins, margin_tests
from rocanalysis.stats.estimate import Estimate
from rocanalysis.stats.normal_model import Transform
from rocanalysis.stats.ordinal import fit_ordinal
from rocanalysis.stats.parallel import side_by_side
from rocanalysis.stats.sample import Sample

Margin = float | tuple[float, float]
_MOST_GROUPS = 100


class Design(TypedDict, total=False):
    direction: Direction | Sequence[Direction]
    group: ArrayLike | None
    cases_only: bool
    count: ArrayLike | None
    cluster: ArrayLike | None


@dataclass(frozen=True)
class Question:
    confidence: float
    margins: Margins | None = None
    test: str = ""

    @classmethod
    def checked(cls, confidence: float, equivalence: Margin | None, noninferiority: float | None) -> "Question":
        check_confidence(confidence)
        margin = equivalence if noninferiority is None else noninferiority
        if margin is None:
            return cls(confidence)
        if equivalence is not None and noninferiority is not None:
            raise InputError("Give only one of equivalence and noninferiority.")
        check_between("With a margin, confidence", confidence, 0.75, 0.9999, closed=True)
        test = "equivalence" if noninferiority is None else "noninferiority"
        if isinstance(margin, tuple | list) and len(margin) == 2:
            check_between("The lower margin", margin[0], -1, 0)
            check_between("The upper margin", margin[1], 0, 1)
            return cls(confidence, (margin[0], margin[1]), test)
        check_between("A margin", margin, 0, 1)
        return cls(confidence, (-margin, margin), test)

    def answer(self, difference: Difference) -> Estimate:
        if self.margins is None:
            return difference.against(0, self.confidence)
        return margin_tests(difference, self.margins, round(1 - self.confidence, 12))[self.test]


def two_samples(is_positive: ArrayLike, first: ArrayLike, second: ArrayLike | None, design: Design) -> list[Sample]:
    samples = samples_from(is_positive, [first] if second is None else [first, second], design)
    if len(samples) != 2:
        raise InputError(f"group must hold two labels, not {len(samples)}. For more, see joint_auc_test.")
    return samples


def samples_from(is_positive: ArrayLike, scores: Sequence[ArrayLike], design: Design) -> list[Sample]:
    """Several markers on the rows where all are present, or one marker in each group."""
    for key in design:
        if key not in Design.__annotations__:
            raise TypeError(f"Unexpected keyword argument {key!r}.{suggestion(key, Design.__annotations__)}")
    group, cases_only = design.get("group"), design.get("cases_only", False)
    check_flag("cases_only", cases_only)
    if not scores or (len(scores) > 1) == (group is not None) or (cases_only and group is None):
        raise InputError("Give either the scores of two markers, or one marker's scores and a group for each row.")
    direction = design.get("direction", "higher")
    directions = [direction] * len(scores) if isinstance(direction, str) else direction
    if array_from("direction", directions).shape != (len(scores),):
        raise InputError("direction must be 'higher' or 'lower', or a list with one of them for each marker.")
    truth = truth_from(is_positive)
    samples = [
        unchecked_sample(truth, score, each, design.get("count"), design.get("cluster"))
        for score, each in zip(scores, directions, strict=True)
    ]
    if group is not None:
        samples = _by_group(samples[0], group, cases_only)
    elif not all(sample.present.all() for sample in samples):
        rows = np.all([sample.present for sample in samples], axis=0)
        samples = [sample.only(rows) for sample in samples]
    side_by_side(lambda sample: (sample.position, sample.tally), samples, rows=len(truth))
    return [with_both_classes(sample) for sample in samples]


def binormal_pair(samples: Sequence[Sample], method: str, transform: Transform) -> BinormalPair:
    with refusing("A binormal curve"):
        fits = [normal_model_from(each, transform) if method == "binormal" else fit_ordinal(each) for each in samples]
    return BinormalPair(Fitted(samples[0], fits[0]), Fitted(samples[1], fits[1]))


def _by_group(sample: Sample, group: ArrayLike, cases_only: bool) -> list[Sample]:
    """With `cases_only` the negatives' labels are not read, so they may be missing."""
    labels, truth = array_from("group", group), sample.is_positive
    divided = truth if cases_only and labels.shape == truth.shape else None
    index = np.full(len(truth), -1)
    if divided is None:
        index = codes_from("group", labels, len(truth))
    else:
        index[divided] = codes_from("group", labels[divided], int(divided.sum()))
    groups = int(index.max(initial=-1)) + 1
    if not 2 <= groups <= _MOST_GROUPS:
        raise InputError(f"group must hold from 2 to {_MOST_GROUPS} different labels, not {groups}.")
    return [sample.only((index == place) | (index < 0)) for place in range(groups)]
