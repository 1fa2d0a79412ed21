# Simulation studies and the reproduction of the thesis.

from rocanalysis.simulation.plan import add_simulation
from rocanalysis.thesis.plan import add_thesis

if workflow.is_main_process:
    for name, simulation in SETTINGS.simulations.items():
        add_simulation(plan, name, simulation)
    if SETTINGS.thesis:
        add_thesis(plan)


rule simulate:
    """Draw one scenario's samples and measure the methods on them. The numbers do not depend on where it runs."""
    output:
        directory(STAGE / "simulated"),
    log:
        STAGE / "simulate.log",
    conda:
        own_environment
    threads: 1
    resources:
        mem_mb=by_data(1500),
        runtime=by_data(60, per_megabyte=0.01),
    params:
        step=step("rocanalysis.simulation.steps:simulate"),
    shell:
        RUN_STEP
