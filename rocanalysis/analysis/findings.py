"""Where the parts of an analysis put what they find."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from rocanalysis.results import Caution, Row, RuleInfo, Series
from rocanalysis.stats.arrays import Ints
from rocanalysis.stats.estimate import Estimate

MAX_POINTS = 2000


@dataclass(frozen=True)
class Findings:
    """Collects records. `about` gives a view that adds to the same lists under one subject."""

    rows: list[Row] = field(default_factory=list)
    series: list[Series] = field(default_factory=list)
    rules: list[RuleInfo] = field(default_factory=list)
    cautions: list[Caution] = field(default_factory=list)
    subject: dict[str, str] = field(default_factory=dict)
    sizes: tuple[int, int] | tuple[None, None] = (None, None)
    """The negatives and positives behind the rows."""
    remark: str = ""

    def about(self, sizes: tuple[int, int] | None = None, **subject: str) -> "Findings":
        """`subject` takes `marker`, `versus` and `group`."""
        return replace(self, subject=self.subject | subject, sizes=sizes or self.sizes)

    def noting(self, remark: str) -> "Findings":
        """A view whose rows all carry this remark in their note."""
        return replace(self, remark=remark)

    def add(
        self, quantity: str, method: str, result: Estimate, setting: str = "", *, p_adjusted: float = math.nan
    ) -> None:
        key = self.subject | {"quantity": quantity, "method": method, "setting": setting}
        sizes = {"n_negative": self.sizes[0], "n_positive": self.sizes[1]}
        self.rows.append(
            Row.model_validate(key | vars(result.noting(self.remark)) | sizes | {"p_adjusted": p_adjusted})
        )

    def add_all(self, method: str, results: Mapping[str, Estimate], setting: str = "") -> None:
        for quantity, result in results.items():
            self.add(quantity, method, result, setting)

    def add_series(
        self,
        quantity: str,
        method: str,
        columns: Mapping[str, ArrayLike],
        setting: str = "",
        *,
        labels: Iterable[str] = (),
        note: str = "",
    ) -> None:
        lists = {name: np.asarray(values, dtype=np.float64).tolist() for name, values in columns.items()}
        key = self.subject | {"quantity": quantity, "method": method, "setting": setting}
        self.series.append(Series.model_validate(key | {"columns": lists, "labels": list(labels), "note": note}))

    def caution(self, kind: str, text: str) -> None:
        self.cautions.append(Caution(kind=kind, text=text, **self.subject))


def thinned(progress: ArrayLike, keep: Iterable[int] = ()) -> Ints:
    """At most MAX_POINTS indices, evenly spread over the rising `progress`, with both ends and all of `keep`."""
    progress = np.asarray(progress)
    if len(progress) <= MAX_POINTS:
        return np.arange(len(progress))
    kept = [0, len(progress) - 1, *keep]
    marks = np.linspace(progress[0], progress[-1], max(MAX_POINTS - len(kept), 0), endpoint=False)
    return np.union1d(np.searchsorted(progress, marks), kept)
