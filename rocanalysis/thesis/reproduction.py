"""All that the reproduction computed."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from rocanalysis.simulation.records import Outcome
from rocanalysis.simulation.view import ScenarioView, scenario_views
from rocanalysis.thesis import checks
from rocanalysis.thesis.checks import Check
from rocanalysis.thesis.ckbb import Ckbb
from rocanalysis.thesis.sources import CAPTION_READINGS, RMSE_TABLES, simulations


@dataclass(frozen=True)
class Reproduction:
    ckbb: Ckbb
    curves: Mapping[str, ScenarioView]
    bands: ScenarioView
    cutoffs: ScenarioView
    start: Mapping[str, ScenarioView]

    @classmethod
    def of(cls, outcomes: Mapping[str, Outcome]) -> Self:
        """From the outcome of each of the thesis's simulations."""
        views = {name: scenario_views(study, outcomes[name]) for name, study in simulations().items()}
        return cls(Ckbb(), views["curves"], views["bands"]["near"], views["cutoffs"]["near"], views["start"])

    @cached_property
    def checks(self) -> list[Check]:
        """Every printed result, in the order of the tables."""
        found = [
            *checks.table_2(),
            *checks.table_4(self.ckbb),
            *checks.curve_error_tables(self.curves),
            *checks.table_7(self.bands),
            *checks.tables_8_9(self.cutoffs),
            *checks.table_10(),
        ]
        return sorted(found, key=lambda check: check.table)

    def table(self, number: int) -> list[Check]:
        return [check for check in self.checks if check.table == number]

    @cached_property
    def readings_of_table_12(self) -> dict[str, list[Check]]:
        """Table 12 against the inferred scenario and against each reading of its caption."""
        names = (RMSE_TABLES[12], *CAPTION_READINGS)
        return {name: list(checks.curve_error_table(12, self.curves[name])) for name in names}
