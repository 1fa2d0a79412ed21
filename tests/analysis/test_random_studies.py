"""Studies that mix the keys at random, against brute force and against rearrangements of themselves."""

from copy import deepcopy
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from rocanalysis.report.study import study_document
from tests.analysis.brute_force import faults_of_form, in_group, wrong_estimates
from tests.analysis.random_studies import random_study

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
KEY = ["group", "marker", "versus", "quantity", "method", "setting"]
NUMBERS = ["estimate", "se", "lower", "upper", "p_value", "n_positive", "n_negative"]


def seeds(number, *, having=(), lacking=()):
    """The first studies that have these keys, at most three markers, and enough subjects to keep some apart."""
    found = []
    for seed in range(1000):
        study = random_study(seed)
        usable = len(study.values) <= 3 and study.frame.groupby(["ill", "part"]).size().ge(3).sum() == 4
        if usable and study.keys.keys() >= set(having) and not study.keys.keys() & set(lacking):
            found.append(seed)
        if len(found) == number:
            break
    return found


def numbers(study):
    return study.analysed().estimates.set_index(KEY)[NUMBERS]


@pytest.mark.parametrize("seed", [*range(20), 146])
def test_every_estimate_follows_its_definition(seed):
    study = random_study(seed)
    results = study.analysed().results
    assert [*faults_of_form(results), *wrong_estimates(study, results)] == []
    assert study_document(results).sections


@pytest.mark.parametrize("seed", seeds(3, having=["count"]))
def test_counts_equal_their_rows_in_any_order(seed):
    study = random_study(seed)
    rows = np.random.default_rng(0).permutation(np.arange(len(study.frame)).repeat(study.frame.n))
    pd.testing.assert_frame_equal(numbers(study), numbers(study.rows(rows).without("count")), rtol=1e-6)


@pytest.mark.parametrize("seed", seeds(2, having=["groups"], lacking=["validation", "scores"]))
def test_a_subgroup_equals_its_subjects_analysed_alone(seed):
    study = random_study(seed)
    whole = numbers(study).xs("", level="versus")
    group = next(group for group in whole.index.unique("group") if group)
    inside = whole.loc[group].query("not setting.str.startswith('youden')")
    alone = numbers(study.rows(np.flatnonzero(in_group(study, group))).without("groups")).xs("", level="versus")
    assert len(inside)
    pd.testing.assert_frame_equal(inside, alone.loc[""].loc[inside.index])


@pytest.mark.parametrize("seed", [52, 88])
def test_negating_a_marker_and_its_direction_changes_only_signs(seed):
    study = random_study(seed)
    frame, keys = study.frame.copy(), deepcopy(study.keys)
    for name, marker in keys["markers"].items():
        if name.startswith(("normal", "tied", "zeros", "rating", "binary", "both")):
            frame[name] = frame[name].map(lambda cell: -cell if isinstance(cell, float) else cell)
            marker["direction"] = "lower" if marker["direction"] == "higher" else "higher"
    assert not frame.equals(study.frame)
    unsigned = (
        "method != 'descriptive' and not setting.str.contains('fixed|two_sided') "
        "and not quantity.str.contains('cutoff|coefficient|^odds_ratio')"
    )
    before, after = (numbers(each).query(unsigned) for each in (study, replace(study, frame=frame, keys=keys)))
    pd.testing.assert_frame_equal(before, after, rtol=1e-6)


@pytest.mark.parametrize("seed", [23, *seeds(2, having=["groups", "partial_auc"], lacking=["count", "scores"])])
def test_repeating_a_subjects_row_narrows_no_interval_and_lowers_no_p_value(seed):
    study = random_study(seed)
    rows = np.arange(len(study.frame))
    study = replace(study, frame=study.frame.assign(subject=rows), keys=study.keys | {"cluster": "subject"})
    once = numbers(study)
    repeated = numbers(study.rows(rows.repeat(5))).reindex(once.index)
    assert (repeated.upper - repeated.lower).count() > 30
    assert once[(repeated.upper - repeated.lower) < 0.999 * (once.upper - once.lower)].empty
    assert once[(repeated.p_value < 0.999 * once.p_value) & (once.p_value < 0.5)].empty
