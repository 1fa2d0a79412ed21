"""Keys that say how a data file becomes subjects and markers."""

from typing import Annotated, Any

from pydantic import Field, model_validator

from rocanalysis.config.base import Keys, Label, Labels, OneOrMany


class MarkerSource(Keys):
    """Where one marker's values come from."""

    levels: list[Label] | None = Field(
        None, description="The categories of a rating, from lowest to highest."
    )
    probability: bool = Field(
        False,
        description="The values are predicted probabilities, from 0 to 1: also judge their calibration.",
    )


class Group(Keys):
    """A column that divides the subjects into subgroups."""

    column: str = Field(description="The column's name.")
    cases_only: bool = Field(
        False, description="Divide the positives only; all subgroups share the negatives."
    )

    @model_validator(mode="before")
    @classmethod
    def _accept_plain_name(cls, keys: Any) -> Any:
        return {"column": keys} if isinstance(keys, str | int) else keys


class Validation(Keys):
    """Subjects kept apart, to judge the cut-offs and scores derived on the others."""

    data: str | None = Field(None, description="A second file with the same columns.")
    column: str | None = Field(None, description="Or: the column that marks the validation rows.")
    value: Labels = Field([], description="The value or values in `column` that mark them.")


class DataKeys(Keys):
    """What the data step reads."""

    data: str | None = Field(None, description="The data file, relative to the config file.")
    outcome: str | None = Field(None, description="The column with each subject's true status.")
    positive: Labels = Field(
        [], description="The outcome value or values of positives. Optional for 0/1, true/false and yes/no."
    )
    count: str | None = Field(None, description="The column that says how many subjects a row stands for.")
    id: str | None = Field(None, description="The column that identifies a subject.")
    cluster: str | None = Field(None, description="The column that ties together the rows of one subject.")
    groups: Annotated[list[Group], OneOrMany] = Field([], description="Columns that define subgroups.")
    validation: Validation | None = Field(None, description="Subjects kept apart for validation.")
