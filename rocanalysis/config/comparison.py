"""Keys for comparing markers and subgroups."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from rocanalysis.config.base import Keys

MARGIN_KEYS = ("margin", "partial_auc", "sensitivity", "specificity")


def as_margins(margin: Any) -> tuple[float, float]:
    """A number, [lower, upper] or {lower: ..., upper: ...}, as the pair."""
    if isinstance(margin, dict) and set(margin) == {"lower", "upper"}:
        margin = margin["lower"], margin["upper"]
    try:
        lower, upper = map(float, margin) if isinstance(margin, list | tuple) else (-float(margin), float(margin))
    except (TypeError, ValueError):
        lower = upper = 0
    if not -1 < lower < 0 < upper < 1:
        raise ValueError(
            "A margin is a number between 0 and 1, such as 0.05, or a negative lower and a positive upper one, "
            "such as [-0.05, 0.1]."
        )
    return lower, upper


Margin = Annotated[
    tuple[float, float],
    BeforeValidator(as_margins, json_schema_input_type=float | tuple[float, float] | dict[str, float]),
]


class Equivalence(Keys):
    """How large a difference may be and still not matter: a number, or `[lower, upper]` such as `[-0.05, 0.1]`."""

    margin: Margin | None = Field(None, description="The largest difference in AUC that does not matter.")
    partial_auc: Margin | None = Field(None, description="The same for each partial AUC, on its raw scale.")
    sensitivity: Margin | None = Field(
        None, description="The same for sensitivity: at each `at_specificity`, and at compared cut-offs."
    )
    specificity: Margin | None = Field(
        None, description="The same for specificity: at each `at_sensitivity`, and at compared cut-offs."
    )
    alpha: float | None = Field(
        None, ge=0.0001, le=0.25, description="The level of each one-sided test. By default, 1 - `confidence`."
    )

    @model_validator(mode="after")
    def _check_not_empty(self) -> Self:
        if not any(getattr(self, key) for key in MARGIN_KEYS):
            raise ValueError(f"Give at least one of {', '.join(MARGIN_KEYS)}.")
        return self

    def key_for(self, measure: str) -> str:
        """The key that holds the margins of a measure such as 'auc' or 'sensitivity_at_specificity'."""
        return "margin" if measure == "auc" else measure.partition("_at_")[0]

    def margins(self, measure: str) -> tuple[float, float] | None:
        margins: tuple[float, float] | None = getattr(self, self.key_for(measure))
        return margins

    def level(self, confidence: float) -> float:
        return self.alpha or min(round(1 - confidence, 12), 0.25)


class ComparisonKeys(Keys):
    """What comparisons read."""

    reference: str | None = Field(None, description="Compare the other markers with this one only.")
    equivalence: Equivalence | None = Field(None, description="Margins for equivalence and non-inferiority.")
    permutation_test: bool | None = Field(
        None, description="Run Venkatraman's test of whole curves. The default for up to 10,000 subjects."
    )
