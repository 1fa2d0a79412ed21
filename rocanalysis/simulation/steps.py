"""The entry points of a simulation's jobs. Each imports only what it uses."""

from pathlib import Path
from typing import TYPE_CHECKING

from rocanalysis.config.simulation import Scenario, Simulation, SimulationMethods
from rocanalysis.errors import InputError
from rocanalysis.jobs import Job, load, save
from rocanalysis.simulation.records import Finding, Outcome, write_table

if TYPE_CHECKING:
    from rocanalysis.report.document import Document


def simulate(job: Job) -> None:
    from rocanalysis.simulation.run import run_scenario

    order = job.order
    scenario, methods = Scenario.model_validate(order["scenario"]), SimulationMethods.model_validate(order["methods"])
    designs, shown = ([(negatives, positives) for negatives, positives in order[key]] for key in ("designs", "shown"))
    try:
        outcome = run_scenario(order["name"], scenario, methods, designs, shown=shown, progress=job.progress)
    except InputError as error:
        raise InputError(f"scenarios.{order['name']}: {error}") from None
    with job.output_folder() as folder:
        save(folder, outcome)


def compose(job: Job, folder: Path) -> tuple["Document", list[str]]:
    """A simulation's document and headlines, for `draw`."""
    from rocanalysis.simulation.document import simulation_document
    from rocanalysis.simulation.summary import headlines
    from rocanalysis.simulation.view import scenario_views

    simulation = Simulation.model_validate(job.order["simulation"])
    outcome = Outcome.joined([load(part) for part in job.inputs])
    write_table(folder / "simulation.csv", list(Finding.model_fields), outcome.findings)
    views = list(scenario_views(simulation, outcome).values())
    return simulation_document(job.name, views, job.order["versions"]), headlines(views)
