"""Keys that describe a simulation study."""

from typing import Annotated, Literal, Self, TypeVar, get_args

from pydantic import AfterValidator, Field, model_validator

from rocanalysis.config.base import Keys, OneOrMany, Proportion

Estimator = Literal["empirical", "piecewise_linear", "kernel", "binormal", "unbiased"]
Measure = Literal["curve", "auc", "sensitivity", "cutoff", "bands"]
BandName = Literal[
    "pointwise",
    "working_hotelling",
    "joint_region",
    "thesis_pointwise",
    "thesis_working_hotelling",
    "thesis_joint_region",
]
Transform = Literal["auto", "none", "log", "boxcox", "boxcox_mean"] | Annotated[float, Field(ge=-5, le=5)]

PARAMETERS = {
    "normal": ("mean", "sd"),
    "lognormal": ("meanlog", "sdlog"),
    "exponential": ("mean",),
    "gamma": ("shape", "scale"),
    "beta": ("alpha", "beta"),
}
FEWEST_IN_CLASS = 3
MOST_CELLS = 500
MOST_SAMPLES = 10**7
MOST_VALUES = 10**10

Item = TypeVar("Item")


def _each_once(items: list[Item]) -> list[Item]:
    if repeated := [item for place, item in enumerate(items) if item in items[:place]]:
        raise ValueError(f"{repeated[0]} is listed twice.")
    return items


def _check_name(name: str) -> str:
    # It goes into a CSV file, where a spreadsheet would take '=' or '-' for the start of a formula.
    if not name[:1].isalnum():
        raise ValueError("Start the name with a letter or a digit. 'label' takes any text.")
    return name


EachOnce = AfterValidator(_each_once)
ScenarioName = Annotated[str, Field(max_length=100), AfterValidator(_check_name)]


class Population(Keys):
    """The distribution of the marker in one class."""

    distribution: Literal["normal", "lognormal", "exponential", "gamma", "beta"] = Field(
        description="The family. It decides which of the keys below are needed."
    )
    mean: float | None = Field(None, ge=-1e12, le=1e12, description="For `normal` and `exponential` (1 / rate).")
    sd: float | None = Field(None, gt=0, le=1e12, description="For `normal`: the standard deviation.")
    meanlog: float | None = Field(None, ge=-25, le=25, description="For `lognormal`: the mean of the natural log.")
    sdlog: float | None = Field(None, ge=0.0001, le=5, description="For `lognormal`: the SD of the natural log.")
    shape: float | None = Field(None, ge=0.1, le=10**6, description="For `gamma`: the shape.")
    scale: float | None = Field(None, gt=0, le=1e12, description="For `gamma`: the scale (1 / rate).")
    alpha: float | None = Field(None, ge=0.5, le=10**6, description="For `beta`: the first shape.")
    beta: float | None = Field(None, ge=0.5, le=10**6, description="For `beta`: the second shape.")

    @property
    def parameters(self) -> dict[str, float]:
        return self.model_dump(exclude={"distribution"}, exclude_none=True)

    @property
    def above_zero(self) -> bool:
        """Whether no draw can, in practice, be zero or negative."""
        return self.distribution != "normal" or self.parameters["mean"] >= 8 * self.parameters["sd"]

    @model_validator(mode="after")
    def _check_parameters(self) -> Self:
        needed, given = PARAMETERS[self.distribution], self.parameters
        if set(given) != set(needed):
            wanted, found = " and ".join(map(repr, needed)), ", ".join(map(repr, given)) or "nothing"
            raise ValueError(f"The {self.distribution} distribution takes {wanted}, but got {found}.")
        spread = "mean" if self.distribution == "exponential" else needed[1]
        if given[spread] < 1e-12:
            raise ValueError(f"'{spread}' must be above zero, and at least 1e-12.")
        if self.distribution == "normal" and abs(given["mean"]) > 1e6 * given["sd"]:
            raise ValueError("'mean' is over a million times 'sd', so rounding would tie the values. Shift it.")
        return self


class Scenario(Keys):
    """Two classes whose true ROC curve is known."""

    label: str | None = Field(None, description="The scenario's name in the report.")
    negatives: Population = Field(description="The marker among the negatives.")
    positives: Population = Field(description="The marker among the positives.")
    direction: Literal["higher", "lower"] = Field("higher", description="Which values point to a positive.")
    transform: Transform = Field(
        "auto",
        description="The scale of the binormal and unbiased estimators, chosen afresh in each sample as a study "
        "would. `boxcox_mean` is the thesis's choice: the mean of the two classes' own lambdas.",
    )

    @model_validator(mode="after")
    def _check_transform(self) -> Self:
        if self.transform not in ("auto", "none") and not (self.negatives.above_zero and self.positives.above_zero):
            raise ValueError(
                f"The transform '{self.transform}' needs values above zero, and a normal class can draw others "
                "unless its mean is at least 8 times its SD. Use 'auto' or 'none'."
            )
        return self


class SimulationMethods(Keys):
    """What is done with each scenario."""

    estimators: Annotated[list[Estimator], OneOrMany, EachOnce] = Field(
        list(get_args(Estimator)), min_length=1, description="The estimators to compare."
    )
    measures: Annotated[list[Measure], OneOrMany, EachOnce] = Field(
        list(get_args(Measure)),
        min_length=1,
        description="What to measure: the error of the whole `curve`, the `auc`, the `sensitivity` at "
        "`at_specificity`, Youden's `cutoff` and index, and the coverage of the `bands`.",
    )
    at_specificity: Proportion = Field(0.9, description="The specificity at which sensitivity is estimated.")
    bands: Annotated[list[BandName], OneOrMany, EachOnce] = Field(
        ["pointwise", "working_hotelling", "joint_region"],
        min_length=1,
        description="The bands whose coverage is counted: as a study reports them or, with `thesis_` in front, "
        "without its small-sample and joint-level corrections.",
    )
    confidence: float = Field(0.95, ge=0.5, le=0.9999, description="The level of the bands.")
    replicates: int = Field(500, ge=20, le=100_000, description="Samples drawn at each size and prevalence.")
    seed: int = Field(0, ge=0, lt=2**63, description="The seed of the draws.")


class Simulation(SimulationMethods):
    """Scenarios with known truth, against which the estimators are measured."""

    title: str | None = Field(None, description="The report's title.")
    scenarios: dict[ScenarioName, Scenario] = Field(min_length=1, max_length=50, description="The scenarios, by name.")
    sizes: Annotated[list[Annotated[int, Field(ge=6, le=10**6)]], OneOrMany, EachOnce] = Field(
        [20, 40, 100, 200, 800], min_length=1, max_length=20, description="Subjects in a sample, both classes together."
    )
    prevalences: Annotated[list[Proportion], OneOrMany, EachOnce] = Field(
        [0.5], min_length=1, max_length=9, description="Shares of a sample that are positive, to the nearest subject."
    )

    @property
    def designs(self) -> list[tuple[int, int]]:
        """Every distinct pair of class sizes, negatives first."""
        return list(dict.fromkeys(design for share in self.prevalences for design in self.designs_at(share)))

    def designs_at(self, prevalence: float) -> list[tuple[int, int]]:
        return [(size - (positives := int(size * prevalence + 0.5)), positives) for size in sorted(self.sizes)]

    @property
    def shown(self) -> list[tuple[int, int]]:
        """The designs whose samples are pictured: the smallest, middle and largest at the first prevalence."""
        designs = self.designs_at(self.prevalences[0])
        return list(dict.fromkeys(designs[place] for place in (0, len(designs) // 2, -1)))

    @model_validator(mode="after")
    def _check_designs(self) -> Self:
        for negatives, positives in self.designs:
            if min(negatives, positives) < FEWEST_IN_CLASS:
                raise ValueError(
                    f"The size {negatives + positives} splits into {negatives} negatives and {positives} positives, "
                    f"and each class needs {FEWEST_IN_CLASS}. Raise 'sizes', or bring 'prevalences' nearer to 0.5."
                )
        if (cells := len(self.scenarios) * len(self.designs)) > MOST_CELLS:
            raise ValueError(
                f"Scenarios, sizes and prevalences make {cells:,} combinations, and one report holds {MOST_CELLS}. "
                "Split them into several simulations."
            )
        repeats = self.replicates * len(self.scenarios)
        samples, values = repeats * len(self.designs), repeats * sum(map(sum, self.designs))
        for asked, limit, noun in ((samples, MOST_SAMPLES, "samples"), (values, MOST_VALUES, "values")):
            if asked > limit:
                raise ValueError(
                    f"This would draw {asked:,} {noun}, and the limit is {limit:,}. Lower 'replicates' or 'sizes'."
                )
        return self
