"""One scenario's findings, as tables and figures look them up, and the words for what was measured."""

from collections.abc import Sequence
from dataclasses import dataclass

from rocanalysis.config.simulation import Population, Scenario, Simulation
from rocanalysis.report.marker_view import ESTIMATORS
from rocanalysis.report.numbers import count, given
from rocanalysis.simulation.records import Design, Finding, Outcome, TrueValues

BANDS = {
    "pointwise": "Binormal pointwise",
    "working_hotelling": "Working–Hotelling",
    "joint_region": "Joint region",
    "thesis_pointwise": "Binormal pointwise, thesis",
    "thesis_working_hotelling": "Working–Hotelling, thesis",
    "thesis_joint_region": "Joint region, thesis",
}
METHODS = ESTIMATORS | BANDS
STATISTICS = {"mean": "Mean", "sd": "Standard deviation", "bias": "Bias", "rmse": "Root mean square error"}


@dataclass(frozen=True)
class ScenarioView:
    simulation: Simulation
    outcome: Outcome
    name: str

    @property
    def scenario(self) -> Scenario:
        return self.simulation.scenarios[self.name]

    @property
    def label(self) -> str:
        return self.scenario.label or self.name

    @property
    def truth(self) -> TrueValues:
        return self.outcome.truths[self.name]

    @property
    def leading_designs(self) -> list[Design]:
        """Those at the first prevalence, which the figures show."""
        return self.simulation.designs_at(self.simulation.prevalences[0])

    def find(self, design: Design, quantity: str, method: str, statistic: str = "mean") -> Finding | None:
        return self.outcome.index.get((self.name, design, quantity, method, statistic))

    def get(self, design: Design, quantity: str, method: str, statistic: str = "mean") -> Finding:
        """For a finding that is sure to exist."""
        return self.outcome.index[self.name, design, quantity, method, statistic]

    def across(self, design: Design, quantity: str, statistic: str = "mean") -> list[Finding]:
        """What each method gave, where it gave anything."""
        found = (self.find(design, quantity, method, statistic) for method in self.methods(quantity))
        return [finding for finding in found if finding]

    def methods(self, quantity: str) -> Sequence[str]:
        of_bands = quantity in ("coverage", "coverage_pointwise", "width")
        return self.simulation.bands if of_bands else self.simulation.estimators


def scenario_views(simulation: Simulation, outcome: Outcome) -> dict[str, ScenarioView]:
    return {name: ScenarioView(simulation, outcome, name) for name in simulation.scenarios}


def design_text(design: Design) -> str:
    return f"{count(design[0])}\u00a0+\u00a0{count(design[1])}"


def population_text(population: Population) -> str:
    """'normal, mean 0, sd 1'."""
    parameters = (f"{name}\u00a0{given(value)}" for name, value in population.parameters.items())
    return ", ".join([population.distribution, *parameters])
