"""`rocanalysis verify`: recompute a finished study, and say whether it agrees."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from rocanalysis.cli.options import Subparsers, add_command
from rocanalysis.errors import InputError

_EXAMPLES = """\
  rocanalysis verify results/sepsis
  rocanalysis verify results/sepsis/history/0007_2026-03-01 --data backups/sepsis-march.xlsx

It writes nothing in STUDY_DIR. The exit status is 0 if all agrees, and 3 if not."""

_MOST_LINES = 40


def add_parser(subparsers: Subparsers) -> None:
    parser = add_command(subparsers, "verify", "recompute a finished study and say whether it agrees", _EXAMPLES)
    parser.add_argument("folder", type=Path, metavar="STUDY_DIR", help="a folder with a manifest.json")
    parser.add_argument("--data", type=Path, metavar="FILE", help="the data file, if it has moved")
    parser.add_argument("--validation-data", type=Path, metavar="FILE", help="the same for a validation file")
    parser.add_argument("--all", action="store_true", help=f"list every difference, not just {_MOST_LINES}")
    parser.set_defaults(handler=_verify)


def _verify(options: argparse.Namespace) -> int:
    from rocanalysis.archive.verify import Verification
    from rocanalysis.cli.workflow import run_workflow

    verification = Verification(options.folder, {"data": options.data, "validation": options.validation_data})
    differences = verification.of_files()
    if verification.manifest.data:
        differences += verification.of_data()
        with TemporaryDirectory(prefix="rocanalysis-") as scratch:
            settings = argparse.Namespace(cores="all", quiet=False, verbose=False, snakemake=[])
            outcome = run_workflow(verification.config(Path(scratch)), Path(scratch) / "out", ["html"], settings)
            for failure in outcome.failures.values():
                if not differences:
                    raise InputError(f"The study cannot be recomputed:\n{failure.message}")
                differences.append(f"The study cannot be recomputed: {failure.message}")
            if not outcome.failures:
                differences += verification.of_results(outcome.out / verification.manifest.name)
    for remark in verification.remarks:
        print(remark)
    if not differences:
        print(f"{options.folder} agrees: {verification.checked}.")
        return 0
    shown = differences if options.all else differences[:_MOST_LINES]
    print(f"{options.folder} does NOT agree:", *(f"  {line}" for line in shown), sep="\n")
    if len(shown) < len(differences):
        print(f"  and {len(differences) - len(shown):,} more; --all lists them")
    return 3
