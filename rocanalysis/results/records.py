"""The few kinds of record that every analysis speaks in."""

import math
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, PlainSerializer

Direction = Literal["higher", "lower"]
Number = Annotated[
    float,
    BeforeValidator(lambda value: math.nan if value is None else value),
    PlainSerializer(lambda value: None if math.isnan(value) else value, return_type=float | None, when_used="json"),
]
"""An undefined number is NaN in Python and null in JSON."""

VALIDATION = "validation"
"""The `group` of the subjects kept apart."""


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", ser_json_inf_nan="strings", defer_build=True)


class Keyed(Record):
    """What identifies a result. A part that does not apply is empty."""

    group: str = ""
    marker: str = ""
    versus: str = ""
    quantity: str
    method: str = ""
    setting: str = ""

    @property
    def key(self) -> tuple[str, str, str, str, str, str]:
        return self.group, self.marker, self.versus, self.quantity, self.method, self.setting


class Row(Keyed):
    """One reported number: a line of `estimates.csv`."""

    estimate: Number = math.nan
    se: Number = math.nan
    lower: Number = math.nan
    upper: Number = math.nan
    interval: str = ""
    statistic: Number = math.nan
    df: Number = math.nan
    p_value: Number = math.nan
    p_adjusted: Number = math.nan
    n_positive: int | None = None
    n_negative: int | None = None
    note: str = ""

    def without_note(self) -> Self:
        """For an estimate whose note the text around it already gives."""
        return self.model_copy(update={"note": ""})


class Series(Keyed):
    """Coordinates of a curve, or any other small table: named columns of one length."""

    columns: dict[str, list[float]]
    labels: list[str] = []
    note: str = ""


class Caution(Record):
    """Something that changes how results should be read. `text` never names the marker: the report does."""

    kind: str
    text: str
    marker: str = ""
    versus: str = ""
    group: str = ""


class RuleInfo(Record):
    """An empirical decision rule. Its numbers are the rows with the same marker and `setting`."""

    marker: str
    setting: str
    kind: Literal[
        "youden", "closest_topleft", "weighted", "cost", "min_sensitivity", "min_specificity",
        "rule_out", "rule_in", "fixed", "two_sided",
    ]  # fmt: skip
    description: str
    """How the cut-off was set, such as 'highest Youden index'."""
    prespecified: bool
    positive_when: str = ""
    """Such as '≥ 303'. Empty if the rule found no useful cut-off."""
    same_split: str = ""
    """The cut-offs that give the same table, such as 'above 286 and up to 303'."""
    tied: list[str] = []
    """Equally good cut-offs, in the form of `positive_when`."""


class MarkerInfo(Record):
    """What the analysis settled about one marker."""

    name: str
    direction: Direction
    scale: Literal["continuous", "ordinal", "binary"]
    in_full: bool
    """False for a marker of a large screen that got its AUC only."""
    levels: list[str] = []
    """Names of the values 1, 2, ..."""
    below: float | None = None
    above: float | None = None
    """Limits of the measuring range, where results fell beyond them."""

    def value_text(self, value: float) -> str:
        """An observed value, with all the digits it takes to tell it from its neighbours."""
        if self.levels and value in range(1, len(self.levels) + 1):
            return self.levels[int(value) - 1]
        if self.below is not None and value < self.below:
            return f"<{exact_text(self.below)}"
        if self.above is not None and value > self.above:
            return f">{exact_text(self.above)}"
        return exact_text(value)

    def measured(self, value: float) -> bool:
        """Whether a value is a number within the measuring range."""
        below, above = (value if limit is None else limit for limit in (self.below, self.above))
        return math.isfinite(value) and below <= value <= above

    def rule_text(self, cutoff: float, direction: Direction | None = None) -> str:
        """The values that test positive, such as '≥ 303'."""
        higher = (direction or self.direction) == "higher"
        if self.above is not None and cutoff > self.above:
            return f"> {exact_text(self.above)}" if higher else "≤ inf"
        if self.below is not None and cutoff < self.below:
            return "≥ -inf" if higher else f"< {exact_text(self.below)}"
        return f"{'≥' if higher else '≤'} {self.value_text(cutoff)}"


def exact_text(value: float) -> str:
    """The shortest text that reads back as exactly `value`."""
    return repr(float(value) + 0.0).removesuffix(".0")


def prevalence_setting(prevalence: float) -> str:
    """The setting of the rows that assume this prevalence."""
    return f"prevalence {prevalence:.10g}"
