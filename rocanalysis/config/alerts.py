"""Keys for watching a study that is rerun on a schedule."""

from typing import Annotated, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from rocanalysis.config.base import Keys, OneOrMany, Proportion


class AlertRule(Keys):
    """One or more conditions to watch, and the rows of `estimates.csv` that they apply to."""

    min_lower: float | None = Field(None, description="Alert when a lower confidence limit is under this.")
    min_estimate: float | None = Field(None, description="Alert when an estimate is under this.")
    max_drop: float | None = Field(
        None, ge=0, description="Alert when an estimate fell by more than this, in its own units."
    )
    max_drift: Proportion | None = Field(
        None,
        description="Alert when a marker's distribution moved so far that sensitivity or specificity at some "
        "cut-off changed by more than this, such as `0.1`.",
    )
    max_age_days: float | None = Field(
        None, gt=0, description="Alert when the data file's contents are older than this many days."
    )
    since: Literal["previous", "first"] | PositiveInt | None = Field(
        None,
        description="The run to compare with: `previous`, `first` or its number. "
        "By default `max_drift` goes back to the first, and `max_drop` compares with the previous one and then holds "
        "until the estimate recovers.",
    )
    significance: float = Field(
        0.01, gt=0, le=1, description="Drift among new subjects must also have a p-value of at most this."
    )
    marker: str | None = Field(
        None, description="The marker to watch. The default is every marker; for drift, those analysed in full."
    )
    quantity: str = Field("auc", description="The `quantity` to watch, as in `estimates.csv`.")
    method: str | None = Field(None, description="Its `method`. The default is the one that the report leads with.")
    setting: str | None = Field(None, description="Its `setting`. The default is none if any, else all.")
    group: str | None = Field(None, description="Its `group`. The default is the whole sample.")
    versus: str | None = Field(None, description="Its `versus`. The default is none if any, else all.")

    @model_validator(mode="after")
    def _check_condition(self) -> Self:
        limits = (self.min_lower, self.min_estimate, self.max_drop, self.max_drift, self.max_age_days)
        if all(limit is None for limit in limits):
            raise ValueError("Give min_lower, min_estimate, max_drop, max_drift or max_age_days.")
        return self


class AlertKeys(Keys):
    """What the watch over a study reads. Changing these redoes neither statistics nor report."""

    alerts: Annotated[list[AlertRule], OneOrMany] = Field(
        [], description="Rules that give exit status 3, such as `[{min_lower: 0.7}, {max_age_days: 2}]`."
    )
