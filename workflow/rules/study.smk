# From a study's data file to its numbers.


rule check_data:
    """Read and check the data. The file enters through the digest: as an input, its absence would stop every study."""
    output:
        directory(STAGE / "dataset"),
    log:
        STAGE / "check_data.log",
    conda:
        own_environment
    threads: plan.threads
    resources:
        mem_mb=by_data(1000, per_megabyte=30),
        runtime=by_data(10, per_megabyte=0.05),
    params:
        step=step("rocanalysis.steps:check_data"),
    shell:
        RUN_STEP


rule analyse:
    """Compute every statistic."""
    input:
        plan.inputs,
    output:
        directory(STAGE / "results"),
    log:
        STAGE / "analyse.log",
    conda:
        own_environment
    threads: plan.threads
    resources:
        mem_mb=by_data(1500, per_megabyte=40),
        runtime=by_data(30, per_megabyte=0.5),
    params:
        step=step("rocanalysis.steps:analyse"),
    shell:
        RUN_STEP


rule tabulate:
    """Write estimates.csv, results.json and tables.xlsx."""
    input:
        plan.inputs,
    output:
        directory(STAGE / "tables"),
    log:
        STAGE / "tabulate.log",
    conda:
        own_environment
    threads: 1
    resources:
        mem_mb=by_data(1000),
        runtime=by_data(10),
    params:
        step=step("rocanalysis.steps:tabulate"),
    shell:
        RUN_STEP


rule refuse:
    """Tell what is wrong with a study's config. It always fails, and the other studies go on."""
    output:
        STAGE / "refused",
    log:
        STAGE / "refuse.log",
    localrule: True
    conda:
        own_environment
    threads: 1
    resources:
        mem_mb=by_data(200),
        runtime=by_data(1),
    params:
        step=step("rocanalysis.steps:refuse"),
    shell:
        RUN_STEP
