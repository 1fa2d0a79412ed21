# From numbers to a published report. These rules serve studies, simulations and the thesis alike.


rule draw:
    """Compose the document and draw its figures."""
    input:
        plan.inputs,
    output:
        directory(STAGE / "figures"),
    log:
        STAGE / "draw.log",
    conda:
        own_environment
    threads: 1
    resources:
        mem_mb=by_data(1000),
        runtime=by_data(10),
    params:
        step=step("rocanalysis.steps:draw"),
    shell:
        RUN_STEP


rule assemble_html:
    """Put text, tables and figures in one file."""
    input:
        STAGE / "figures",
    output:
        directory(STAGE / "html"),
    log:
        STAGE / "assemble_html.log",
    conda:
        own_environment
    threads: 1
    resources:
        mem_mb=by_data(1000),
        runtime=by_data(10),
    params:
        step=step("rocanalysis.steps:assemble_html"),
    shell:
        RUN_STEP


rule print_pdf:
    """Print the HTML on A4 pages."""
    input:
        STAGE / "html",
    output:
        directory(STAGE / "pdf"),
    log:
        STAGE / "print_pdf.log",
    conda:
        own_environment
    threads: 1
    resources:
        mem_mb=by_data(2000),
        runtime=by_data(20),
    params:
        step=step("rocanalysis.steps:print_pdf"),
    shell:
        RUN_STEP


rule write_word:
    """Write the same document for Word."""
    input:
        STAGE / "figures",
    output:
        directory(STAGE / "docx"),
    log:
        STAGE / "write_word.log",
    conda:
        own_environment
    threads: 1
    resources:
        mem_mb=by_data(1000),
        runtime=by_data(10),
    params:
        step=step("rocanalysis.steps:write_word"),
    shell:
        RUN_STEP


rule publish:
    """Add to the history, check the alerts and replace the published files. The stamp is the only
    declared output, since Snakemake deletes outputs before a job and after a failure.
    """
    input:
        plan.inputs,
    output:
        plan.workspace.stamp("{name}", "{digest}"),
    log:
        STAGE / "publish.log",
    localrule: True
    conda:
        own_environment
    threads: 1
    resources:
        mem_mb=by_data(1000, per_megabyte=15),
        runtime=by_data(10, per_megabyte=0.05),
    params:
        step=step("rocanalysis.steps:publish"),
    shell:
        RUN_STEP
