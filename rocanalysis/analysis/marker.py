"""One marker as the analysis sees it: its sample, and the fits that several parts share."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from rocanalysis.config import Marker, Study
from rocanalysis.ingest.dataset import Column, Dataset
from rocanalysis.results import MarkerInfo
from rocanalysis.results.records import Direction
from rocanalysis.stats.auc import AucInterval, bootstrap_auc, empirical_auc
from rocanalysis.stats.binormal import BinormalCurve
from rocanalysis.stats.estimate import Estimate, UndefinedError
from rocanalysis.stats.normal_model import NormalModel
from rocanalysis.stats.ordinal import OrdinalFit, fit_ordinal
from rocanalysis.stats.resampling import Resamples, resample
from rocanalysis.stats.sample import Sample
from rocanalysis.stats.summaries import Height, PartialArea, Summary

_MOST_RATINGS = 10


@dataclass(frozen=True, eq=False)
class MarkerRun:
    """`dataclasses.replace(run, sample=...)` gives the same marker on other rows."""

    info: MarkerInfo
    study: Study
    sample: Sample
    cutoffs: dict[str, float] = field(default_factory=dict)
    """The one-sided empirical cut-offs by setting, in the marker's units, once decisions have been made."""

    @classmethod
    def of(cls, name: str, dataset: Dataset, study: Study) -> "MarkerRun":
        column, keys = dataset.markers[name], study.markers[name]
        sample = sample_of(column, dataset, keys.direction)
        info = MarkerInfo(
            name=name,
            direction=keys.direction,
            scale=_scale(sample, column, keys),
            in_full=True,
            levels=list(column.levels),
            below=column.below,
            above=column.above,
        )
        return cls(info, study, sample)

    @property
    def name(self) -> str:
        return self.info.name

    @property
    def keys(self) -> Marker:
        return self.study.markers[self.name]

    @property
    def lacks_a_class(self) -> str:
        """Why nothing at all can be estimated; empty if something can."""
        missing = [name for name, size in zip(("negative", "positive"), self.sample.sizes, strict=True) if not size]
        return f"no {' or '.join(missing)} subject has a value" if missing else ""

    @property
    def censored(self) -> bool:
        return self.info.below is not None or self.info.above is not None

    @cached_property
    def resamples(self) -> Resamples:
        return resample([self.sample], self.study.replicates, self.study.seed)[0]

    @cached_property
    def auc(self) -> Estimate:
        """The empirical AUC with the study's leading interval."""
        return self.auc_with(self.study.auc_interval)

    def auc_with(self, interval: AucInterval) -> Estimate:
        if self.lacks_a_class:
            return Estimate.undefined(self.lacks_a_class)
        if interval == "bootstrap":
            return bootstrap_auc(self.resamples, self.study.confidence)
        return empirical_auc(self.sample, interval, self.study.confidence)

    @property
    def summaries(self) -> list[Summary]:
        """The partial areas and heights that the study asks for."""
        study = self.study
        asked: list[Summary] = [PartialArea("fpr", *limits) for limits in study.partial_auc.fpr]
        asked += [PartialArea("sensitivity", *limits) for limits in study.partial_auc.sensitivity]
        if self.info.scale != "binary":
            asked += [Height("specificity", level) for level in study.at_specificity]
            asked += [Height("sensitivity", level) for level in study.at_sensitivity]
        return list(dict.fromkeys(asked))

    @property
    def binormal_method(self) -> str:
        """The binormal estimator that suits the marker; empty if there is none or the study leaves it out."""
        method = {"continuous": "binormal", "ordinal": "ordinal_binormal", "binary": ""}[self.info.scale]
        return method if method in self.study.estimators else ""

    @property
    def binormal_curve(self) -> BinormalCurve:
        """Raises UndefinedError, as do the two fits below."""
        return self.normal_model.curve if self.info.scale == "continuous" else self.ordinal_fit.curve

    @cached_property
    def normal_model(self) -> NormalModel:
        self.require_measured_values()
        return NormalModel.fitted(self.sample, self.keys.transform)

    @cached_property
    def ordinal_fit(self) -> OrdinalFit:
        return fit_ordinal(self.sample)

    def require_measured_values(self) -> None:
        if self.censored:
            raise UndefinedError("results beyond the measuring range can be ranked but not placed on a scale")


def sample_of(column: Column, dataset: Dataset, direction: Direction = "higher") -> Sample:
    sign = 1 if direction == "higher" else -1
    score = column.values if sign == 1 else 0.0 - column.values
    return Sample(dataset.is_positive, score, sign, dataset.count, dataset.cluster)


def _scale(sample: Sample, column: Column, keys: Marker) -> Literal["continuous", "ordinal", "binary"]:
    ordinal = bool(keys.levels) or looks_like_ratings(sample) if keys.ordinal is None else keys.ordinal
    # Named levels have an order but no distances, whatever `ordinal` says.
    if not (column.levels or ordinal):
        return "continuous"
    return "binary" if len(column.levels or sample.tally.values) == 2 else "ordinal"


def looks_like_ratings(sample: Sample) -> bool:
    values = sample.tally.values
    return len(values) <= _MOST_RATINGS and bool((np.isfinite(values) & (np.rint(values) == values)).all())
