"""The CK-BB example (4.25), fitted the thesis's way."""

import csv
from functools import cached_property

import numpy as np

from rocanalysis.api.cutoffs import cutoff
from rocanalysis.simulation.bands import large_sample
from rocanalysis.simulation.samples import Batch
from rocanalysis.stats.cutoffs import Cutoff
from rocanalysis.stats.estimators import ESTIMATORS
from rocanalysis.stats.estimators.pair import Optimum
from rocanalysis.stats.rules import YOUDEN
from rocanalysis.stats.sample import Sample
from rocanalysis.stats.scale import Profile, classes
from rocanalysis.thesis.sources import CKBB


class Ckbb:
    def __init__(self) -> None:
        with CKBB.open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        self.is_positive = np.array([row["outcome"] == "sequelae" for row in rows])
        self.values = np.array([float(row["ckbb"]) for row in rows])
        self.sample = Sample(self.is_positive, self.values)
        batch = Batch(*classes(self.sample.tally), 1, "boxcox_mean")
        assert batch.model_scale.power is not None
        self.power: float = batch.model_scale.power.item()
        """The Box-Cox lambda that gives Table 4. The thesis does not state it."""
        self.binormal = large_sample(next(batch.normal_models()).curve)
        self.pairs = {name: batch.fitted(name) for name in ESTIMATORS}

    @cached_property
    def optima(self) -> dict[str, Optimum]:
        return {name: pair.optimum(YOUDEN) for name, pair in self.pairs.items()}

    @cached_property
    def empirical(self) -> Cutoff:
        """As a study reports it, with its interval and the validated index."""
        return cutoff(self.is_positive, self.values)

    @property
    def study_power(self) -> float:
        """The lambda that a study fits to both classes at once."""
        return float(Profile(classes(self.sample.tally)).best.item())

    def youden_at(self, estimator: str, value: float) -> float:
        specificity, misses = self.pairs[estimator].cdfs(np.array([[value]]))
        return float((specificity - misses).item())
