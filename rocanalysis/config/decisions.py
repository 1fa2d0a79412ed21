"""Keys for choosing and judging cut-offs."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from rocanalysis.config.base import Keys, Labels, OneOrMany, Proportion

Level = Annotated[float, Field(gt=0, le=1)]


class MarkerDecisions(Keys):
    """Decision rules of one marker."""

    cutoffs: Labels = Field([], description="Cut-offs fixed in advance: values, or names from `levels`.")
    two_sided: bool | tuple[float, float] | None = Field(
        None,
        description="Also find a low and a high cut-off: the default where the curve clearly calls for it. "
        "`[low, high]` fixes them in advance.",
    )

    @model_validator(mode="after")
    def _low_comes_first(self) -> Self:
        if isinstance(self.two_sided, tuple) and self.two_sided[0] >= self.two_sided[1]:
            raise ValueError("two_sided takes [low, high], with the lower cut-off first.")
        return self


class Errors(Keys):
    """How much each kind of error counts."""

    false_negative: float = Field(gt=0, description="For a missed positive.")
    false_positive: float = Field(1, gt=0, description="For a false alarm.")


class CutoffRules(Keys):
    """Rules beside Youden's index and the point closest to (0, 1), which are always applied."""

    weights: Errors | None = Field(None, description="Minimise the weighted sum of the two error rates.")
    costs: Errors | None = Field(
        None,
        description="Minimise the expected cost per subject, at each `prevalence` or else at the sample's.",
    )
    min_sensitivity: Annotated[list[Level], OneOrMany] = Field(
        [], description="The most specific cut-off with at least this sensitivity."
    )
    min_specificity: Annotated[list[Level], OneOrMany] = Field(
        [], description="The most sensitive cut-off with at least this specificity."
    )


class GreyZone(Keys):
    """Two thresholds, between which the test gives no verdict."""

    sensitivity: Level = Field(0.95, description="The least sensitivity of the rule-out threshold.")
    specificity: Level = Field(0.95, description="The least specificity of the rule-in threshold.")


class DecisionKeys(Keys):
    """What the choice of cut-offs reads."""

    design: Literal["cohort", "case_control"] = Field(
        "cohort", description="With `case_control`, nothing is computed at the sample's own prevalence."
    )
    prevalence: Annotated[list[Proportion], OneOrMany] = Field(
        [], description="Prevalences at which predictive values and costs are computed, such as 0.1."
    )
    cutoff_rules: CutoffRules = Field(default_factory=CutoffRules, description="Further ways to choose a cut-off.")
    grey_zone: GreyZone | None = Field(None, description="Find a rule-out and a rule-in threshold.")

    @field_validator("grey_zone", mode="before")
    @classmethod
    def _accept_yes_and_no(cls, keys: Any) -> Any:
        return ({} if keys else None) if isinstance(keys, bool) else keys

    @model_validator(mode="after")
    def _costs_need_a_prevalence(self) -> Self:
        if self.cutoff_rules.costs and self.design == "case_control" and not self.prevalence:
            raise ValueError("Costs depend on the prevalence, which a case-control study lacks: set `prevalence`.")
        return self
