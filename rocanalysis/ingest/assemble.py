"""From the used columns to a `Dataset` and its account."""

from dataclasses import dataclass

import numpy as np

from rocanalysis.config.study import Study
from rocanalysis.ingest.arrow import Mask
from rocanalysis.ingest.dataset import Dataset
from rocanalysis.ingest.markers import read_markers
from rocanalysis.ingest.selection import Selection, select
from rocanalysis.ingest.subjects import Identifiers, check_independence, identify
from rocanalysis.ingest.table import Source
from rocanalysis.ingest.variables import read_covariate, read_group
from rocanalysis.results.account import ByStatus, DataAccount, MarkerAccount
from rocanalysis.results.records import Caution


@dataclass(frozen=True)
class Part:
    """The subjects that a study is derived on, or those that validate it, still in the file's order."""

    data: Dataset
    identifiers: dict[str, Identifiers]


def assemble(source: Source, study: Study, apart: Mask | None = None) -> Part:
    """`apart` marks the rows that are kept for validation."""
    findings, table = source.findings, source.table
    selection = select(source, apart)
    classes, outcome = selection.classes.take(selection.kept), selection.outcome
    source = source.take(selection.kept)
    identifiers = {name: identify(source.columns[name], findings) for name in (study.id, study.cluster) if name}
    cluster = identifiers.get(study.cluster or "")
    subject = identifiers.get(study.id or "", cluster)
    if subject and subject is not cluster and not study.visit:
        check_independence(subject, cluster, source)
    markers, accounts = read_markers(source, study, classes)
    groups = {group.column: read_group(group, source, classes.positive) for group in study.groups}
    covariates = {
        name: read_covariate(source.columns[name], source, classes, categorical=name in study.categorical)
        for name in study.covariate_columns()
    }
    _check_classes(selection, accounts, source)
    findings.stop_if_refused()
    account = DataAccount(
        file=table.file,
        reading=table.reading + findings.notes(),
        positive_label=outcome.positive_label,
        negative_label=outcome.negative_label,
        rows=len(table.rows),
        read=selection.classes.of(np.ones_like(selection.kept)),
        exclusions=selection.exclusions,
        kept=selection.classes.of(selection.kept),
        clusters=len(cluster.names) if cluster else None,
        clusters_by_status=_clusters_by_status(cluster, classes.positive) if cluster else None,
        markers=accounts,
        cautions=findings.cautions,
    )
    data = Dataset(
        is_positive=classes.positive,
        markers=markers,
        account=account,
        count=classes.count,
        cluster=cluster.index if cluster else None,
        groups=groups,
        covariates=covariates,
        subject_id=np.array(subject.names.to_pylist(), np.object_)[subject.index] if subject else None,
    )
    return Part(data, identifiers)


def _clusters_by_status(cluster: Identifiers, is_positive: Mask) -> ByStatus:
    positive, negative = (len(np.unique(cluster.index[rows])) for rows in (is_positive, ~is_positive))
    return ByStatus(positive=positive, negative=negative)


def _check_classes(selection: Selection, accounts: dict[str, MarkerAccount], source: Source) -> None:
    findings, outcome = source.findings, selection.outcome
    kept = selection.classes.of(selection.kept)
    if kept.unknown or source.table.problems or (findings.problems and selection.exclusions):
        return  # A class may be lacking only because of what has been refused already.
    lost = "; ".join(f"{step.reason}: {step.excluded.total:,}" for step in selection.exclusions)
    after = f" after the exclusions ({lost})" if lost else ""
    if not (kept.positive and kept.negative):
        lacking = "negatives" if kept.positive else "positives" if kept.negative else "subjects"
        findings.refuse_column(
            outcome.cells,
            f"leaves no {lacking}{after}. A study needs both classes: check the file, `positive` and any conditions.",
        )
        return
    lacks = {
        name: "positive" if account.analysed.negative else "negative" if account.analysed.positive else "subject"
        for name, account in accounts.items()
        if not (account.analysed.positive and account.analysed.negative)
    }
    if len(lacks) == len(accounts) and not findings.problems:
        findings.problems += [
            f"Marker '{name}': no {lacking} has a result{after}. Each result needs its outcome in the same row."
            for name, lacking in lacks.items()
        ]
    findings.cautions += [
        Caution(kind="no_results", text=f"No {lacking} has a result, so nothing can be estimated.", marker=name)
        for name, lacking in lacks.items()
    ]
