"""Options that several commands share."""

import argparse
from pathlib import Path
from typing import TypeAlias

Subparsers: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_command(subparsers: Subparsers, name: str, summary: str, examples: str) -> argparse.ArgumentParser:
    return subparsers.add_parser(
        name,
        help=summary,
        description=f"{summary[0].upper()}{summary[1:]}.",
        epilog=f"examples:\n{examples}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )


def add_config(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "config", nargs="?", type=Path, default=Path("config.yaml"), metavar="CONFIG", help="default: config.yaml"
    )


def add_workflow_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, metavar="DIR", help="the output folder (default: results)")
    parser.add_argument("--cores", type=_cores, default="all", metavar="N", help="cores to use (default: all)")
    parser.add_argument("--quiet", action="store_true", help="print only alerts and errors, as for cron")
    parser.add_argument("--verbose", action="store_true", help="show Snakemake's own log too")


def _cores(text: str) -> str:
    if text != "all" and not (text.isdecimal() and int(text) > 0):
        raise argparse.ArgumentTypeError("give a whole number from 1 up, or 'all'")
    return text
