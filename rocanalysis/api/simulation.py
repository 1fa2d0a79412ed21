"""How well the estimators and bands do where the truth is known."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from rocanalysis.config import parse
from rocanalysis.config.simulation import Scenario, Simulation
from rocanalysis.errors import InputError
from rocanalysis.simulation.records import Finding
from rocanalysis.simulation.run import run_scenario


def simulate(
    negatives: Mapping[str, Any],
    positives: Mapping[str, Any],
    *,
    progress: Callable[[str], object] = lambda _: None,
    **keys: Any,
) -> pd.DataFrame:
    """Simulate one scenario, and return its rows of `simulation.csv`: each finding with its Monte Carlo error.

    A class is given as in `config.yaml`, such as `{"distribution": "normal", "mean": 0, "sd": 1}`. The keywords
    are the keys of a scenario (`direction`, `transform`) and of a simulation (`sizes`, `replicates`, ...).
    `progress=print` tells how far it is. Raises InputError for bad keys.
    """
    if "scenarios" in keys:
        raise InputError("simulate takes the two classes of one scenario. Call it once for each.")
    own = {key: keys.pop(key) for key in Scenario.model_fields if key in keys}
    scenario = parse(Scenario, {"negatives": negatives, "positives": positives, **own}, "simulate")
    simulation = parse(Simulation, {"scenarios": {"scenario": scenario}, **keys}, "simulate")
    outcome = run_scenario(scenario.label or "scenario", scenario, simulation, simulation.designs, progress=progress)
    table = pd.DataFrame([vars(finding) for finding in outcome.findings], columns=list(Finding.model_fields))
    return table.drop(columns="scenario").astype({"truth": float})
