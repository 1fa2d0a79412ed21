"""Paired comparisons between markers, each pair on the rows where both are present."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, permutations

import numpy as np

from rocanalysis.analysis.findings import Findings
from rocanalysis.analysis.marker import MarkerRun
from rocanalysis.analysis.pairs import Field, Side, add_difference, add_undefined, sides_of, with_holm
from rocanalysis.config import Study
from rocanalysis.config.comparison import MARGIN_KEYS
from rocanalysis.stats.arrays import Bools
from rocanalysis.stats.compare.binary import MEASURES, exact_mcnemar, paired_difference
from rocanalysis.stats.estimate import Estimate


def compare_markers(markers: list[MarkerRun], study: Study, findings: Findings) -> None:
    pairs, found = _pairs(markers, study), replace(findings, rows=[])
    fields = _fields(markers, pairs, study, findings)
    for pair, field in zip(pairs, fields, strict=True):
        names = [side.run.name for side in field.sides]
        places = names.index(pair[0].name), names.index(pair[1].name)
        first, second = (field.sides[place] for place in places)
        about = found.about(first.run.sample.sizes, marker=pair[0].name, versus=pair[1].name)
        if reason := first.run.lacks_a_class:
            add_undefined(about, study, f"{reason} for both markers")
            continue
        field.compare_areas(places, about)
        field.compare_curves(places, about)
        _compare_rules(first, second, about)
    findings.rows.extend(with_holm(found.rows))
    if len(markers) > 2:
        whole = next((field for field in fields if len(field.sides) == len(markers)), None)
        _add_joint_test(whole or _field(markers, _common_rows(markers), study, findings), findings)


def caution_about_unused_keys(study: Study, findings: Findings) -> None:
    """A margin that nothing was tested against must not pass for one that was met."""
    if (keys := study.equivalence) is None:
        return
    measures = {
        row.quantity.removesuffix("_equivalence") for row in findings.rows if row.quantity.endswith("_equivalence")
    }
    used = set(map(keys.key_for, measures))
    if unused := [key for key in MARGIN_KEYS if getattr(keys, key) and key not in used]:
        findings.caution(
            "unused_margin",
            f"Nothing was tested against {' or '.join(unused)} under `equivalence`: "
            "the study compares no two markers or subgroups by that measure.",
        )


def _pairs(markers: list[MarkerRun], study: Study) -> list[tuple[MarkerRun, MarkerRun]]:
    """The reference comes second, so that non-inferiority is that of the other marker."""
    if study.reference is None:
        return list(combinations(markers, 2))
    return [pair for pair in permutations(markers, 2) if pair[1].name == study.reference]


def _fields(
    markers: list[MarkerRun], pairs: Sequence[tuple[MarkerRun, MarkerRun]], study: Study, findings: Findings
) -> list[Field]:
    """A field for each pair. Pairs with the same rows share one, and with it their fits and resamples."""
    keys = [np.packbits(_common_rows(pair)).tobytes() for pair in pairs]
    fields = {}
    for key in dict.fromkeys(keys):
        sharing = [pair for pair, own in zip(pairs, keys, strict=True) if own == key]
        members = [marker for marker in markers if any(marker in pair for pair in sharing)]
        fields[key] = _field(members, _common_rows(sharing[0]), study, findings)
    return [fields[key] for key in keys]


def _common_rows(markers: Sequence[MarkerRun]) -> Bools:
    return np.asarray(np.all([marker.sample.present for marker in markers], axis=0))


def _field(markers: Sequence[MarkerRun], rows: Bools, study: Study, findings: Findings) -> Field:
    samples = [marker.sample.only(rows) for marker in markers]
    runs = [
        run if each is run.sample else replace(run, sample=each) for run, each in zip(markers, samples, strict=True)
    ]
    return Field(sides_of(runs, findings), study)


def _add_joint_test(field: Field, findings: Findings) -> None:
    run = field.sides[0].run
    about = findings.about(run.sample.sizes)
    if not run.lacks_a_class:
        field.add_joint_test(about)
        return
    for method in ("score", "delong"):
        about.add("auc_joint", method, Estimate.undefined(f"{run.lacks_a_class} for every marker"))


def _compare_rules(first: Side, second: Side, findings: Findings) -> None:
    """McNemar's test needs two rules that were not chosen on these data."""
    one, other = _prespecified(first.run), _prespecified(second.run)
    if one is None or other is None:
        return
    for status in (1, 0):
        verdicts = first.verdicts(status, one), second.verdicts(status, other)
        add_difference(findings, first.run.study, MEASURES[status], "mcnemar", paired_difference(*verdicts), "fixed")
        findings.add(f"{MEASURES[status]}_difference", "mcnemar_exact", exact_mcnemar(*verdicts), "fixed")


def _prespecified(marker: MarkerRun) -> float | None:
    """A binary test's only cut-off, or the first of those fixed in advance."""
    wanted = "youden" if marker.info.scale == "binary" else "fixed"
    return next((value for setting, value in marker.cutoffs.items() if setting.startswith(wanted)), None)
