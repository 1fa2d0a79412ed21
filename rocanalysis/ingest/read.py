"""The reader's entry points."""

from pathlib import Path

import numpy as np
import pandas as pd

from rocanalysis.config.data import DataKeys
from rocanalysis.config.study import Study
from rocanalysis.errors import InputError, suggestion
from rocanalysis.ingest.dataset import Column, Dataset, Grouping
from rocanalysis.results.account import ByStatus, DataAccount, Exclusion, MarkerAccount


def _label(value: object) -> str:
    text = str(value).strip().casefold().removesuffix(".0")
    return {"true": "1", "yes": "1", "false": "0", "no": "0"}.get(text, text)


def candidate_columns(path: Path, keys: DataKeys) -> list[tuple[str, str]]:
    """The columns that could be markers, each as (name, description)."""
    numeric = pd.read_csv(path).select_dtypes("number")
    return [(name, f"numeric, {numeric[name].isna().sum()} missing") for name in numeric if name != keys.outcome]


def read_dataset(study: Study, base_dir: Path, frame: pd.DataFrame | None = None) -> Dataset:
    """Read the study's data file, or `frame` in its place."""
    file = "DataFrame" if frame is not None else Path(study.data or "").name
    if frame is None:
        path = base_dir / (study.data or "")
        if not path.is_file():
            raise InputError(f"{study.data}: no such file.")
        frame = pd.read_csv(path, float_precision="round_trip", keep_default_na=False, na_values=["", "NA"])
    cluster = study.cluster
    named = [study.outcome, *study.markers, study.count, cluster, study.id, *study.covariate_columns()]
    used = list(dict.fromkeys(name for name in named + [group.column for group in study.groups] if name))
    for name in used:
        if name not in frame:
            raise InputError(f"{file}: no column '{name}'.{suggestion(name, map(str, frame))}")
    frame = frame[used].sort_values(used)
    known = frame[study.outcome].notna().to_numpy()
    positive = frame[study.outcome].map(_label).isin([_label(v) for v in study.positive or [1]]).to_numpy()
    count = frame[study.count].to_numpy(np.int64) if study.count else np.ones(len(frame), np.int64)

    def by_status(rows):
        return ByStatus(
            positive=int(count[rows & positive].sum()),
            negative=int(count[rows & known & ~positive].sum()),
            unknown=int(count[rows & ~known].sum()),
        )

    keep = known & (count > 0)
    if positive[keep].all() or not positive[keep].any():
        raise InputError(f"{file}: column '{study.outcome}' holds one class only.")

    def column(name, levels=None):
        cells = frame[name]
        if levels:
            cells = cells.map(_label).map({_label(level): i + 1 for i, level in enumerate(levels)})
        elif not pd.api.types.is_numeric_dtype(cells):
            if name in study.markers:
                raise InputError(f"{file}: column '{name}' is not numeric.")
            return column(name, sorted(cells.dropna().unique()))
        return Column(cells.to_numpy(np.float64, na_value=np.nan)[keep] + 0.0, tuple(map(str, levels or ())))

    markers = {name: column(name, marker.levels) for name, marker in study.markers.items()}
    accounts = {}
    for name, marker in markers.items():
        lost = np.zeros(len(frame), bool)
        lost[keep] = np.isnan(marker.values)
        accounts[name] = MarkerAccount(
            exclusions=[Exclusion(reason="result missing", excluded=by_status(lost))] if lost.any() else [],
            analysed=by_status(keep & ~lost),
        )
    groups = {}
    for group in study.groups:
        index, names = pd.factorize(frame[group.column][keep], sort=True)
        index = np.where(positive[keep], index, -1) if group.cases_only else index
        groups[group.column] = Grouping(tuple(f"{group.column}={n}" for n in names), index, group.cases_only)
    clusters = pd.factorize(frame[cluster][keep], sort=True)[0] if cluster else None
    subject = study.id or cluster
    return Dataset(
        is_positive=positive[keep],
        markers=markers,
        account=DataAccount(
            file=file,
            positive_label=str(frame[study.outcome][keep & positive].iloc[0]),
            negative_label=str(frame[study.outcome][keep & ~positive].iloc[0]),
            rows=len(frame),
            read=by_status(known | ~known),
            exclusions=[] if known.all() else [Exclusion(reason="outcome missing", excluded=by_status(~known))],
            kept=by_status(keep),
            clusters=None if clusters is None else int(clusters.max()) + 1,
            markers=accounts,
        ),
        count=count[keep] if study.count else None,
        cluster=clusters,
        groups=groups,
        covariates={name: column(name) for name in study.covariate_columns()},
        subject_id=frame[subject][keep].astype(str).to_numpy(object) if subject else None,
    )
