"""`rocanalysis run` and `rocanalysis demo`."""

import argparse
from pathlib import Path

from rocanalysis.cli.options import Subparsers, add_command, add_config, add_workflow_options
from rocanalysis.resources import BUNDLED

_EXAMPLES = """\
  rocanalysis run
  rocanalysis run nightly.yaml --out /srv/roc --quiet
  rocanalysis run -- --dry-run            what follows -- goes to Snakemake
  rocanalysis run -- --profile slurm      each step as a SLURM job"""


def add_parser(subparsers: Subparsers) -> None:
    parser = add_command(subparsers, "run", "bring every study of a config up to date", _EXAMPLES)
    add_config(parser)
    add_workflow_options(parser)
    parser.set_defaults(handler=_run)

    demo = add_command(subparsers, "demo", "run the bundled example studies", "  rocanalysis demo --out demo")
    add_workflow_options(demo)
    demo.set_defaults(handler=_run, config=BUNDLED / "config.yaml")


def _run(options: argparse.Namespace) -> int:
    from rocanalysis.cli.summary import summarise
    from rocanalysis.cli.workflow import run_workflow
    from rocanalysis.config.load import sort_config

    config = sort_config([options.config]).config
    out = options.out or Path(config.out).expanduser()
    outcome = run_workflow({"config_file": str(options.config.absolute())}, out, config.formats, options)
    return summarise(outcome, quiet=options.quiet)
