"""`rocanalysis run` and `rocanalysis demo`."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from rocanalysis.cli.options import Subparsers, add_command, add_config, add_workflow_options
from rocanalysis.resources import BUNDLED
from rocanalysis.workspace import STAMP

if TYPE_CHECKING:
    from rocanalysis.config import Config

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
    keys = {"config_file": str(options.config.absolute())}
    outcome = run_workflow(keys, out, config.formats, options, _work_expected(config, options.config, out))
    return summarise(outcome, quiet=options.quiet)


def _work_expected(config: "Config", source: Path, out: Path) -> bool:
    """A guess from the files' times. It decides when libraries are imported, never what is run."""
    inputs = [source, *(Path(config.base_dir or "", study.data or "") for study in config.studies.values())]
    try:
        stamps = [next((out / name).glob(f"{STAMP}*"), None) for name in config.studies]
        published = max((stamp.stat().st_mtime for stamp in stamps if stamp), default=0)
        return not all(stamps) or max(path.stat().st_ctime for path in inputs) > published
    except OSError:
        return True
