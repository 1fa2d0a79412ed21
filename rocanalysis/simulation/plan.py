"""The jobs of a simulation. The Snakefile imports this on every run, so it imports no numerical library."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from rocanalysis.config.simulation import Simulation, SimulationMethods
from rocanalysis.digest import versions

if TYPE_CHECKING:
    from rocanalysis.plan import Plan

CODE = ("simulation", "stats")

_GRID_COST = 4000
"""An area, a cut-off or a band costs about as much as this many more subjects."""
_WORTH_SPLITTING = 5e7
"""About ten seconds of work, in subjects. Below it, further jobs would mostly pay for their imports."""


def add_simulation(plan: "Plan", name: str, simulation: Simulation) -> None:
    """Run the scenarios, report them and publish the report."""
    config, software = simulation.model_dump(mode="json"), versions((*CODE, "report"))
    report = plan.add_report(
        name,
        "rocanalysis.simulation.steps:compose",
        code=CODE,
        keys={"simulation": config, "versions": software},
        inputs=add_scenarios(plan, name, simulation, simulation.shown),
    )
    plan.publish(report, manifest={"config": config, "seed": simulation.seed, "versions": software})


def add_scenarios(plan: "Plan", name: str, simulation: Simulation, shown: Sequence[tuple[int, int]]) -> list[Path]:
    """A job for each scenario or, if that would be long, for each of its designs. Returns their outputs."""
    designs, methods = simulation.designs, simulation.model_dump(include=set(SimulationMethods.model_fields))
    on_grid = len(set(simulation.measures) - {"curve"})
    work = simulation.replicates * sum(sum(design) + on_grid * _GRID_COST for design in designs)
    shares = [[design] for design in designs] if work > _WORTH_SPLITTING else [designs]
    stages = [
        plan.add_stage(
            name,
            code=CODE,
            keys={
                "name": key,
                "scenario": scenario.model_dump(exclude={"label"}),
                "methods": methods,
                "designs": share,
                "shown": [design for design in share if design in shown],
            },
            megabytes=8e-6 * simulation.replicates * sum(map(sum, share)),
        )
        for key, scenario in simulation.scenarios.items()
        for share in shares
    ]
    return [stage.folder / "simulated" for stage in stages]
