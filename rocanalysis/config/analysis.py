"""Keys that steer the analysis of each marker."""

from typing import Annotated, Any, Literal, get_args

from pydantic import AfterValidator, BeforeValidator, Field, field_validator

from rocanalysis.config.base import Keys, OneOrMany, Proportion

Estimator = Literal["empirical", "piecewise_linear", "kernel", "binormal", "unbiased", "ordinal_binormal"]


def _check_range(limits: tuple[float, float]) -> tuple[float, float]:
    if not 0 <= limits[0] < limits[1] <= 1:
        raise ValueError("A range is [from, to] with 0 <= from < to <= 1, such as [0, 0.2].")
    return limits


def _as_ranges(ranges: Any) -> Any:
    """Lets a single range stand for a list of one."""
    return [ranges] if isinstance(ranges, list | tuple) and ranges and isinstance(ranges[0], int | float) else ranges


Range = Annotated[tuple[float, float], AfterValidator(_check_range)]
Ranges = Annotated[list[Range], BeforeValidator(_as_ranges)]


class MarkerMethods(Keys):
    """How one marker is analysed."""

    direction: Literal["higher", "lower"] = Field(
        "higher", description="Which values point to a positive. Never guessed from the data."
    )
    ordinal: bool | None = Field(
        None, description="Treat the values as ratings. The default for at most 10 distinct whole numbers."
    )
    transform: Literal["auto", "none", "log", "boxcox"] | float = Field(
        "auto",
        description="The scale of the binormal and unbiased estimators, or a Box-Cox lambda. "
        "`auto` fits Box-Cox when all values are positive.",
    )

    @field_validator("transform", mode="before")
    @classmethod
    def _refuse_yes_and_no(cls, transform: Any) -> Any:
        """YAML reads `no` as False, which would pass for the lambda 0: the logarithm."""
        if isinstance(transform, bool):
            raise ValueError("Give auto, none, log, boxcox or a Box-Cox lambda.")
        return transform


class PartialAuc(Keys):
    """Ranges over which to report the partial area."""

    fpr: Ranges = Field([], description="Ranges of the false positive rate, such as `[[0, 0.2]]`.")
    sensitivity: Ranges = Field([], description="Ranges of sensitivity, such as `[[0.9, 1]]`.")


class MethodKeys(Keys):
    """What every analysis reads."""

    estimators: Annotated[list[Estimator], OneOrMany] = Field(
        list(get_args(Estimator)), description="The estimators to fit. The empirical one is always fitted."
    )
    partial_auc: PartialAuc = Field(default_factory=PartialAuc, description="Partial areas to report.")
    at_specificity: Annotated[list[Proportion], OneOrMany] = Field(
        [0.9], description="Specificities at which sensitivity is estimated and compared."
    )
    at_sensitivity: Annotated[list[Proportion], OneOrMany] = Field(
        [], description="Sensitivities at which specificity is estimated and compared."
    )
    confidence: float = Field(0.95, ge=0.5, le=0.9999, description="The level of every interval and band.")
    auc_interval: Literal["score", "wald", "logit", "bootstrap"] = Field(
        "score", description="The leading interval for the AUC. The others are reported beside it."
    )
    replicates: int = Field(2000, ge=100, le=100_000, description="Resamples and permutations.")
    seed: int = Field(0, ge=0, lt=2**63, description="The seed of every random step.")
