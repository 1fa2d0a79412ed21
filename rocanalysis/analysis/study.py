"""The analysis of a study, from its checked data to its results."""

from collections.abc import Callable

import numpy as np

from rocanalysis.analysis.areas import add_average_precision, add_curve, analyse_areas
from rocanalysis.analysis.cautions import caution_about
from rocanalysis.analysis.comparisons import caution_about_unused_keys, compare_markers
from rocanalysis.analysis.decisions import analyse_decisions, analyse_indeterminate
from rocanalysis.analysis.describe import describe, describe_baseline
from rocanalysis.analysis.findings import Findings
from rocanalysis.analysis.marker import MarkerRun
from rocanalysis.analysis.models import analyse_models, check_models
from rocanalysis.analysis.smooth import analyse_smooth
from rocanalysis.analysis.subgroups import analyse_subgroups
from rocanalysis.config import Study
from rocanalysis.ingest.dataset import Dataset
from rocanalysis.results import Results
from rocanalysis.stats.multiplicity import false_discovery_rates
from rocanalysis.stats.sample import Tally

MOST_IN_FULL = 10
BEST_OF_A_SCREEN = 5


def analyse(dataset: Dataset, study: Study, progress: Callable[[str], None] = lambda stage: None) -> Results:
    """Everything that the study's keys ask for. `progress` is told of each stage as it begins."""
    check_models(dataset, study)
    findings = Findings()
    markers = [MarkerRun.of(name, dataset, study) for name in study.markers]
    screen = len(markers) > MOST_IN_FULL
    in_full = _best(markers, findings) if screen else markers
    p_values = np.array([marker.auc.p_value for marker in markers])
    adjusted = false_discovery_rates(p_values) if screen else np.full(len(markers), np.nan)
    for marker, p_adjusted in zip(markers, adjusted, strict=True):
        about = findings.about(marker.sample.sizes, marker=marker.name)
        about.add("auc", "empirical", marker.auc, p_adjusted=p_adjusted)
        add_average_precision(marker, about)
        if marker in in_full:
            progress(f"analysing {marker.name}")
            _analyse_marker(marker, dataset, about)
    for name in dict.fromkeys(study.baseline):
        if name not in (marker.name for marker in in_full):
            describe_baseline(name, dataset, findings)
    usable = [marker for marker in in_full if not marker.lacks_a_class]
    if len(usable) > 1:
        progress("comparing markers")
        compare_markers(usable, study, findings)
    if dataset.groups:
        progress("analysing subgroups")
        analyse_subgroups(usable, dataset, study, findings)
    caution_about_unused_keys(study, findings)
    analyse_models(usable, dataset, study, findings, progress)
    return Results(
        study=study,
        data=dataset.account,
        markers={each.name: each.info.model_copy(update={"in_full": each in in_full}) for each in markers},
        rows=findings.rows,
        series=findings.series,
        rules=findings.rules,
        cautions=[*dataset.account.cautions, *findings.cautions],
    )


def _best(markers: list[MarkerRun], findings: Findings) -> list[MarkerRun]:
    """The markers of a screen that get the whole analysis: the best few, and those the study singles out."""
    ranked = sorted((each for each in markers if not each.lacks_a_class), key=lambda each: -each.auc.estimate)
    best = ranked[:BEST_OF_A_SCREEN]
    in_full = [each for each in markers if each in best or _singled_out(each)]
    if len(in_full) < len(markers):
        others = ", besides those that the study singles out" * (len(in_full) > len(best))
        findings.caution(
            "selected",
            f"The {len(best)} markers with the highest AUC of {len(markers)} were analysed in full{others}. "
            "Having been selected on these data, they will do less well on new subjects, and their intervals do not "
            "allow for it.",
        )
    return in_full


def _singled_out(marker: MarkerRun) -> bool:
    keys = marker.keys
    return bool(marker.name == marker.study.reference or keys.cutoffs or keys.two_sided or keys.probability)


def _analyse_marker(marker: MarkerRun, dataset: Dataset, findings: Findings) -> None:
    column, tally = dataset.markers[marker.name], marker.sample.tally
    caution_about(marker, dataset.account.markers[marker.name], findings)
    own_values = tally if marker.sample.sign == 1 else Tally(0.0 - tally.values[::-1], tally.counts[:, ::-1])
    describe(column, own_values, findings, as_categories=marker.info.scale != "continuous")
    if marker.lacks_a_class:
        return
    analyse_areas(marker, findings)
    analyse_decisions(marker, findings)
    add_curve(findings, marker.sample, marker.cutoffs.values())
    analyse_smooth(marker, findings)
    if column.indeterminate is not None and column.indeterminate.any():
        analyse_indeterminate(marker, column.indeterminate, findings)
