# The config, the plan of the run, and what all rules share.

import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from rocanalysis.archive.index import update_index
from rocanalysis.config.load import sort_config
from rocanalysis.digest import DIGEST_PATTERN
from rocanalysis.errors import InputError
from rocanalysis.plan import Plan, hold_run_lock
from rocanalysis.resources import BUNDLED, PACKAGE
from rocanalysis.study_plan import add_study
from rocanalysis.warm import start_apart


def read_config():
    """Files are read again, as Snakemake passes over repeated keys and takes a marker NO for false."""
    in_module = not workflow.modifier.is_main_snakefile()
    files, keys = [], dict(config)
    if "config_file" in keys:
        files = list(filter(None, [keys.pop("config_file")]))
    elif not in_module:
        keys = workflow.config_settings.config
        files = workflow.overwrite_configfiles or ["config.yaml"] * (
            "studies" not in keys
        )
    try:
        found = sort_config([Path(file) for file in files], keys)
    except InputError as error:
        raise WorkflowError(str(error)) from None
    out = Path(found.config.out).expanduser()
    if in_module:
        # A module's `prefix` would move relative paths away from where the plan has them.
        out = out.absolute()
    if set("{}<>") & set(str(out)):
        raise WorkflowError("Snakemake cannot take braces or angle brackets in 'out'.")
    return found.config.model_copy(update={"out": str(out)}), found.refused


@cache
def targets():
    """The files that end the run. Asked for once every stage is planned, so the orders are written here."""
    if not workflow.is_main_process:
        planned = plan.workspace.planned().items()
        return [str(plan.workspace.stamp(name, digest)) for name, digest in planned]
    for name, problems in REFUSED.items():
        plan.refuse(name, problems)
    # --dag, --summary and their like have no execution settings.
    if LEADING and workflow.execution_settings:
        plan.write_orders()
        # With no job to run, nothing else would bring back an index that is missing or out of date.
        if all(map(os.path.exists, plan.targets())):
            write_index()
    return plan.targets()


def write_index():
    with suppress(InputError, OSError):
        update_index(plan.workspace)


def step(function):
    """The command that calls a function of the package with a job."""
    script = BUNDLED / "workflow" / "step.py"
    return [sys.executable, "-P", str(script), str(PACKAGE.parent), function]


def start_helper():
    """Steps that run here are forked from one process, which imports their libraries once."""
    if workflow.local_exec:
        start_apart([*step("helper"), str(plan.cores), *SETTINGS.formats])


def own_environment(wildcards):
    """The digests vouch for the libraries beside Snakemake, so steps run in its environment."""
    return sys.prefix if Path(sys.prefix, "conda-meta").is_dir() else None


def by_data(base, per_megabyte=0):
    """A resource that grows with the data file, and doubles with each retry."""

    def amount(wildcards, attempt):
        return int(base + per_megabyte * plan.megabytes(wildcards)) * 2 ** (attempt - 1)

    return amount


SETTINGS, REFUSED = read_config()
LEADING = workflow.is_main_process and not workflow.output_settings.dryrun
plan = Plan(SETTINGS, cores=workflow.resource_settings.cores or os.cpu_count())
if LEADING:
    hold_run_lock(plan.workspace.work.resolve())
if workflow.is_main_process:
    for name, study in SETTINGS.studies.items():
        add_study(plan, name, study)

STAGE = plan.workspace.work / "{name}" / "{digest}"
RUN_STEP = "{params.step:q} {log:q} {output:q} {input:q} 2> {log:q}"


wildcard_constraints:
    name=r"[^/]+",
    digest=DIGEST_PATTERN,
