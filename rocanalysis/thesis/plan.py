"""The jobs of the reproduction. The Snakefile imports this on every run, so it imports no numerical library."""

from typing import TYPE_CHECKING

from rocanalysis.digest import content_digest, versions
from rocanalysis.simulation.plan import CODE, add_scenarios
from rocanalysis.thesis.sources import CKBB, FOLDER, simulations

if TYPE_CHECKING:
    from rocanalysis.plan import Plan

_NAME = "thesis"


def add_thesis(plan: "Plan") -> None:
    """Run chapter 10's simulations, then set everything against the printed numbers and publish the report."""
    studies, software = simulations(), versions((*CODE, "report"))
    parts = [
        (name, output)
        for name, study in studies.items()
        for output in add_scenarios(plan, _NAME, study, study.designs_at(0.5))
    ]
    report = plan.add_report(
        _NAME,
        "rocanalysis.thesis.steps:compose",
        code=("thesis", *CODE),
        keys={
            "parts": [name for name, _ in parts],
            "sources": [content_digest(FOLDER), content_digest(CKBB)],
            "versions": software,
        },
        inputs=[output for _, output in parts],
    )
    config = {"simulations": {name: study.model_dump(mode="json") for name, study in studies.items()}}
    plan.publish(report, manifest={"config": config, "versions": software})
