"""Keys that say how a data file becomes subjects and markers."""

from datetime import date
from itertools import pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from rocanalysis.config.base import Keys, Label, Labels, Names, OneOrMany


def _date_as_text(value: Any) -> Any:
    return value.isoformat() if isinstance(value, date) else value


def _check_encoding(name: str) -> str:
    try:
        "a".encode(name)
    except LookupError:
        raise ValueError(f"'{name}' is not an encoding. Examples: utf-8, cp1250, cp1252.") from None
    return name


Bound = Annotated[float | str, Field(union_mode="left_to_right"), BeforeValidator(_date_as_text)]
"""A number, or a date such as 2024-01-31."""

Values = Annotated[list[Annotated[Label, BeforeValidator(_date_as_text)]], OneOrMany]


class MarkerSource(Keys):
    """Where one marker's values come from."""

    column: str | None = Field(None, description="The column to read, if it is not named like the marker.")
    ratio: tuple[str, str] | None = Field(
        None, description="Derive the marker: the first column (or earlier marker) divided by the second."
    )
    difference: tuple[str, str] | None = Field(
        None, description="Derive the marker: the first column (or earlier marker) minus the second."
    )
    product: tuple[str, str] | None = Field(
        None, description="Derive the marker: two columns (or earlier markers) multiplied."
    )
    log: str | None = Field(
        None, description="Derive the marker: the natural logarithm of a column (or an earlier marker)."
    )
    levels: list[Label] | None = Field(
        None, min_length=2, description="The categories of a rating, from lowest to highest."
    )
    probability: bool = Field(
        False,
        description="The values are predicted probabilities, from 0 to 1: also judge their calibration.",
    )
    range: tuple[float | None, float | None] = Field(
        (None, None),
        description="The measuring range, such as `[0.5, 1000]` or `[0.5, null]`. "
        "Results beyond a limit tie at that end.",
    )
    undetected: Labels = Field(
        [], description="Words or codes for a result below the lower limit of `range`, such as `ND`."
    )
    missing: Labels = Field([], description="Words or codes that mean 'missing' in this marker alone.")
    indeterminate: Labels = Field(
        [], description="Words or codes for a test that gave no verdict. They are analysed both ways."
    )

    @model_validator(mode="after")
    def _check_source(self) -> Self:
        sources = [key for key in ("column", "ratio", "difference", "product", "log") if getattr(self, key)]
        if len(sources) > 1:
            raise ValueError(f"Give only one of {', '.join(sources)}.")
        low, high = self.range
        if low is not None and high is not None and low >= high:
            raise ValueError("`range` is [lower limit, upper limit].")
        if self.undetected and low is None:
            raise ValueError("`undetected` needs the detection limit, as in `range: [0.5, null]`.")
        if self.levels and (self.probability or self.range != (None, None)):
            raise ValueError("A rating with `levels` takes neither `probability` nor `range`.")
        if self.operands() and (self.levels or self.missing or self.indeterminate or self.undetected):
            raise ValueError(
                "A derived marker has no cells of its own: put `levels`, `missing`, `indeterminate` "
                "and `undetected` on the markers that it is made from."
            )
        return self

    def operands(self) -> tuple[str, ...]:
        """What a derived marker is made from; empty for any other."""
        return self.ratio or self.difference or self.product or ((self.log,) if self.log else ())


class Condition(Keys):
    """What one column must hold for a row to be kept."""

    one_of: Values = Field([], description="Keep these values. A plain value or list means the same.")
    none_of: Values = Field([], description="Leave out these values. Empty cells are kept.")
    above: Bound | None = Field(None, description="Keep numbers or dates above this.")
    at_least: Bound | None = Field(None, description="Keep numbers or dates from this on.")
    below: Bound | None = Field(None, description="Keep numbers or dates below this.")
    at_most: Bound | None = Field(None, description="Keep numbers or dates up to this.")
    cases_only: bool = Field(False, description="Apply the condition to the positives only.")

    @model_validator(mode="before")
    @classmethod
    def _accept_plain_values(cls, keys: Any) -> Any:
        return keys if isinstance(keys, dict | cls) else {"one_of": keys}

    @model_validator(mode="after")
    def _check_not_empty(self) -> Self:
        if not (self.one_of or self.none_of or self.bounds()):
            raise ValueError("Give at least one of one_of, none_of, above, at_least, below and at_most.")
        return self

    def bounds(self) -> dict[str, float | str]:
        given = {key: getattr(self, key) for key in ("above", "at_least", "below", "at_most")}
        return {key: bound for key, bound in given.items() if bound is not None}


class Visit(Keys):
    """Which one of each subject's rows to keep."""

    keep: Literal["first", "last"] = Field(description="The earliest or the latest row that meets `where`.")
    by: str = Field(description="The column of numbers or dates that orders the visits.")
    order: list[Label] = Field([], description="If `by` holds names: all of them, from the first visit to the last.")


class Group(Keys):
    """A column that divides the subjects into subgroups."""

    column: str = Field(description="The column's name.")
    cuts: Annotated[list[float], OneOrMany] = Field(
        [], description="Divide a numeric column at these values. Each starts a new subgroup."
    )
    cases_only: bool = Field(False, description="Divide the positives only; all subgroups share the negatives.")

    @model_validator(mode="before")
    @classmethod
    def _accept_plain_name(cls, keys: Any) -> Any:
        return {"column": keys} if isinstance(keys, str | int) else keys

    @field_validator("cuts")
    @classmethod
    def _check_ascending(cls, cuts: list[float]) -> list[float]:
        if any(low >= high for low, high in pairwise(cuts)):
            raise ValueError("List the cuts from lowest to highest, each once.")
        return cuts


class ClassColumns(Keys):
    """The columns that belong to each class."""

    positive: Names = Field(min_length=1, description="The column or columns of the positives.")
    negative: Names = Field(min_length=1, description="The column or columns of the negatives.")

    @model_validator(mode="after")
    def _check_distinct(self) -> Self:
        if len({*self.positive, *self.negative}) < len(self.positive) + len(self.negative):
            raise ValueError("Name each column once.")
        return self


class LongForm(Keys):
    """A table with a row for each subject and marker."""

    marker: str = Field(description="The column that names the marker.")
    value: str = Field(description="The column with the result.")
    sample: Names = Field([], description="Columns that tell a subject's samples apart, such as the visit.")


class Validation(Keys):
    """Subjects kept apart, to judge the cut-offs and scores derived on the others."""

    data: str | None = Field(None, description="A second file with the same columns.")
    sheet: str | None = Field(None, description="Its sheet. Without `data`: another sheet of the same file.")
    column: str | None = Field(None, description="Or: the column that marks the validation rows.")
    value: Labels = Field([], description="The value or values in `column` that mark them.")

    @model_validator(mode="after")
    def _check_one_way(self) -> Self:
        if bool(self.data or self.sheet) == bool(self.column) or bool(self.column) != bool(self.value):
            raise ValueError("Give either `data` (or `sheet`), or `column` with `value`.")
        return self


class DataKeys(Keys):
    """What the data step reads."""

    data: str | None = Field(None, description="The data file, relative to the config file.")
    sheet: str | None = Field(
        None, description="A workbook's sheet, by name or number from 1. Needed if several have the columns."
    )
    encoding: Annotated[str, AfterValidator(_check_encoding)] | None = Field(
        None, description="The file's text encoding, such as `cp1252`, if letters come out wrong."
    )
    decimal: Literal[".", ","] | None = Field(
        None, description="The decimal mark. Needed only when the file does not settle what 1,234 means."
    )
    catalog: str | None = Field(None, description="The `.sas7bcat` file with a SAS file's value labels.")
    outcome: str | None = Field(None, description="The column with each subject's true status.")
    positive: Labels = Field(
        [], description="The outcome value or values of positives. Optional for 0/1, true/false and yes/no."
    )
    negative: Labels = Field([], description="The outcome values of negatives. Needed if there are several.")
    missing: Labels = Field(
        [], description="Further words or codes that mean 'missing', in every column but counts and ids."
    )
    count: str | None = Field(None, description="The column that says how many subjects a row stands for.")
    class_columns: ClassColumns | None = Field(
        None, description="In place of `outcome`: one marker's results stand in a column for each class."
    )
    count_columns: ClassColumns | None = Field(
        None, description="In place of `outcome` and `count`: a column of counts for each class."
    )
    long: LongForm | None = Field(None, description="The table has a row for each subject and marker.")
    id: str | None = Field(None, description="The column that identifies a subject.")
    cluster: str | None = Field(None, description="The column that ties together the rows of one subject.")
    where: dict[str, Condition] = Field(
        {}, description="Keep only the rows that meet a condition on each of these columns."
    )
    visit: Visit | None = Field(None, description="Keep only the first or the last row of each subject.")
    groups: Annotated[list[Group], OneOrMany] = Field([], description="Columns that define subgroups.")
    validation: Validation | None = Field(None, description="Subjects kept apart for validation.")

    @field_validator("decimal", mode="before")
    @classmethod
    def _accept_named_marks(cls, mark: Any) -> Any:
        return {"point": ".", "comma": ","}.get(str(mark), mark)

    @model_validator(mode="after")
    def _check_layout(self) -> Self:
        layouts = [key for key in ("outcome", "class_columns", "count_columns") if getattr(self, key)]
        if len(layouts) > 1:
            raise ValueError(f"Give only one of {', '.join(layouts)}.")
        if (self.class_columns or self.count_columns) and (self.positive or self.negative or self.long):
            raise ValueError(f"`{layouts[0]}` goes with none of `positive`, `negative` and `long`.")
        if self.count_columns and self.count:
            raise ValueError("Give only one of count, count_columns.")
        if (self.long or self.visit) and not (self.id or self.cluster):
            raise ValueError(f"`{'long' if self.long else 'visit'}` needs `id`: the subject's column.")
        apart = self.validation
        if apart and not apart.column and (apart.data or self.data, apart.sheet) == (self.data, self.sheet):
            raise ValueError("`validation` names the study's own data. It needs other subjects.")
        if len({group.column for group in self.groups}) < len(self.groups):
            raise ValueError("A column is listed twice in `groups`.")
        return self
