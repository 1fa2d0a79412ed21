"""Results on the subjects that the previous run had not seen: a test of what it found."""

import math
from collections.abc import Iterator
from dataclasses import asdict

from rocanalysis.archive.history import Findings
from rocanalysis.ingest.dataset import Dataset
from rocanalysis.results import MarkerInfo, Row
from rocanalysis.stats.accuracy import Table
from rocanalysis.stats.arrays import Bools
from rocanalysis.stats.auc import empirical_auc
from rocanalysis.stats.estimate import Estimate
from rocanalysis.stats.sample import Sample


def results_on(
    dataset: Dataset, rows: Bools, findings: Findings, previous: Findings, confidence: float
) -> Iterator[Row]:
    """Each marker's AUC on `rows`, and the accuracy there of the previous run's Youden cut-off."""
    for name in findings.in_full:
        if name not in dataset.markers:
            continue
        facts = findings.markers[name]
        sign = 1 if facts.direction == "higher" else -1
        score = sign * dataset.markers[name].values
        sample = Sample(dataset.is_positive, score, sign, dataset.count, dataset.cluster).only(rows)
        found = {"auc": _area(sample, confidence)}
        cutoff = previous.row(name, "cutoff", "youden")
        if cutoff and not math.isnan(cutoff.estimate) and _same_scale(previous.markers.get(name), facts):
            table = Table.of(sample, score >= sign * cutoff.estimate)
            found["cutoff"] = Estimate(cutoff.estimate)
            found |= {share: table.share(share, confidence) for share in ("sensitivity", "specificity")}
        negatives, positives = sample.sizes
        for quantity, estimate in found.items():
            sizes = {"n_positive": positives, "n_negative": negatives}
            yield Row(marker=name, quantity=quantity, method="empirical", **asdict(estimate), **sizes)


def _same_scale(old: MarkerInfo | None, new: MarkerInfo) -> bool:
    return old is not None and (old.direction, old.levels) == (new.direction, new.levels)


def _area(sample: Sample, confidence: float) -> Estimate:
    if not all(sample.sizes):
        return Estimate.undefined("the new subjects do not include both classes")
    return empirical_auc(sample, "score", confidence)
