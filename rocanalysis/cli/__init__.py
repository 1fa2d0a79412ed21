"""The `rocanalysis` command."""

import argparse
import io
import sys
from collections.abc import Sequence

from rocanalysis import __version__
from rocanalysis.cli import check, report, run, sample_size, verify
from rocanalysis.jobs import failure_of, tune_process

_EPILOG = """\
first steps:
  rocanalysis demo
  rocanalysis report patients.xlsx --outcome diagnosis --positive sepsis --marker pct

exit status: 0 done, 1 internal failure, 2 bad input or config, 3 an alert fired or verify disagrees"""


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and give its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if arguments is None:
        tune_process()
    words = list(sys.argv[1:] if arguments is None else arguments)
    own = words[: words.index("--")] if "--" in words else words
    parser = _parser()
    options = parser.parse_args(own or ["--help"])
    options.snakemake = words[len(own) + 1 :]
    if options.snakemake and "cores" not in options:
        parser.error("only run, report and demo take Snakemake's options after --")
    try:
        return int(options.handler(options) or 0)
    except KeyboardInterrupt:
        print("Interrupted. The last good reports are in place; run again to go on.", file=sys.stderr)
        return 130
    except Exception as error:
        failure = failure_of(error)
        if failure.log:
            raise
        print(failure.message, file=sys.stderr)
        return failure.status


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="rocanalysis",
        description="From a table of test results to a finished, reproducible ROC study report.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"rocanalysis {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in (report, run, check, verify, sample_size):
        command.add_parser(subparsers)
    return parser
