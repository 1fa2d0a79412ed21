# From tables of test results to finished ROC reports: one for each study of the config.

from snakemake.utils import min_version

min_version("9.27")


include: "workflow/rules/common.smk"


rule all:
    input:
        lambda wildcards: targets(),


include: "workflow/rules/study.smk"
include: "workflow/rules/simulation.smk"
include: "workflow/rules/report.smk"


onstart:
    start_helper()


onerror:
    write_index()
