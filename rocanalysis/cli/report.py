"""`rocanalysis report`: one study from a data file and a few options."""

import argparse
import hashlib
import shlex
import sys
from itertools import count
from pathlib import Path
from typing import Any

from rocanalysis.cli.options import Subparsers, add_command, add_workflow_options
from rocanalysis.errors import InputError
from rocanalysis.files import relative, write_whole
from rocanalysis.workspace import folder_name

_EXAMPLES = """\
  rocanalysis report patients.xlsx --outcome diagnosis       list the columns that could be markers
  rocanalysis report patients.xlsx --outcome diagnosis --positive sepsis --marker pct --marker albumin:lower

The config that it used is saved in the output folder. Edit that for anything further, and give it to
`rocanalysis run`."""

_PASSED_ON = (
    *("title", "outcome", "positive", "negative", "groups", "id", "cluster", "count"),
    *("sheet", "encoding", "decimal", "missing"),
)
_SEVERAL: dict[str, Any] = {"action": "extend", "nargs": "+"}
_MOST_CANDIDATES = 40


def add_parser(subparsers: Subparsers) -> None:
    parser = add_command(subparsers, "report", "report on one data file, with no config to write", _EXAMPLES)
    parser.usage = "%(prog)s DATA --outcome COL [--positive VALUE] --marker COL[:lower] ... [options]"
    parser.add_argument("data", type=Path, metavar="DATA", help="delimited text, Excel, ODS, SPSS, Stata, SAS, Parquet")
    add_workflow_options(parser)
    parser.set_defaults(handler=_report)

    add = parser.add_argument_group("the study").add_argument
    add("--outcome", metavar="COL", help="the column with each subject's true status")
    add("--positive", metavar="VALUE", help="the positives' outcome; optional for 0/1, true/false, yes/no", **_SEVERAL)
    add("--negative", metavar="VALUE", help="the negatives' outcome, if there are several", **_SEVERAL)
    add("--marker", metavar="COL", help="a test's column; COL:lower if low values point to a positive", **_SEVERAL)
    add("--levels", metavar=("COL", "LEVEL"), action="append", nargs="+", help="a rating's categories, lowest first")
    add("--group", dest="groups", metavar="COL", help="a column that defines subgroups", **_SEVERAL)
    add("--id", metavar="COL", help="the column that identifies a subject")
    add("--cluster", metavar="COL", help="the column that ties together several rows of one subject")
    add("--title", metavar="TEXT", help="the report's title")
    add("--format", dest="formats", choices=("html", "pdf", "docx"), help="default: html and pdf", **_SEVERAL)

    add = parser.add_argument_group("reading the file").add_argument
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--encoding", metavar="NAME", help="the encoding of a text file, such as cp1250")
    add("--decimal", choices=("point", "comma", ".", ","), metavar="point|comma", help="the decimal mark")
    add("--missing", metavar="CODE", help="a further word or code for 'missing', such as -999", **_SEVERAL)

    add = parser.add_argument_group("other layouts than a row for each subject").add_argument
    by_class: dict[str, Any] = {"nargs": 2, "metavar": ("POSITIVE", "NEGATIVE")}
    add("--count", metavar="COL", help="the column with the number of subjects that a row stands for")
    add("--class-columns", help="one marker's results stand in a column for each class", **by_class)
    add("--count-columns", help="a frequency table has a column of counts for each class", **by_class)
    add("--long", nargs=2, metavar=("MARKER", "VALUE"), help="a row for each subject and marker; needs --id")


def _report(options: argparse.Namespace) -> int:
    from rocanalysis.cli.summary import summarise
    from rocanalysis.cli.workflow import run_workflow
    from rocanalysis.config import Config, parse
    from rocanalysis.config.load import RESERVED_NAMES

    if not options.data.is_file():
        from rocanalysis.ingest.formats import check_file

        check_file(options.data, f" It was looked for in {options.data.parent.absolute()}.")
    study = _study(options)
    name = folder_name(Path(options.data.name.removesuffix(".gz")).stem)
    name += "-study" * (name.casefold() in RESERVED_NAMES)
    out = options.out or Path("results")

    def config(data: str) -> dict[str, Any]:
        chosen = {"formats": options.formats} if options.formats else {}
        return chosen | {"studies": {name: {"data": data, **study}}}

    formats = parse(Config, config(options.data.name), "The options").formats
    keys = config(options.data.name) | {"base_dir": str(options.data.parent.absolute())}
    outcome = run_workflow({"config_file": None, **keys}, out, formats, options)
    status = summarise(outcome, quiet=options.quiet)
    if name in outcome.failures and (named := _options_named(outcome.failures[name].message)):
        print(f"\nOn the command line: {', '.join(named)}", file=sys.stderr)
    # After a refusal the config is a start for a fix, but must not replace that of a good report.
    if name in outcome.studies and not (name in outcome.failures and outcome.studies[name].reports):
        saved = save_config(config(relative(options.data, out)), out, name)
        if not options.quiet:
            again = ["rocanalysis", "run", str(saved), *(["--out", str(out)] if options.out else [])]
            print(f"\nThe config is saved. To go further, edit it and run: {shlex.join(again)}")
    return status


def _options_named(message: str) -> list[str]:
    """The options for the config keys that a message recommends."""
    keys = (key for key in _PASSED_ON if f"`{key}`" in message or f"`{key}:" in message)
    return [f"`{key}` is --{key.removesuffix('s')}" for key in keys]


def _study(options: argparse.Namespace) -> dict[str, Any]:
    study = {key: value for key in _PASSED_ON if (value := getattr(options, key)) is not None}
    classes = ("positive", "negative")
    for key, parts in {"class_columns": classes, "count_columns": classes, "long": ("marker", "value")}.items():
        if columns := getattr(options, key):
            study[key] = dict(zip(parts, columns, strict=True))
    markers = _markers(options.marker or ["result"] * bool(options.class_columns))
    for column, *levels in options.levels or ():
        markers.setdefault(column, {})["levels"] = levels
    if not (markers and study.keys() & {"outcome", "class_columns", "count_columns"}):
        raise InputError(_candidates(options.data, study))
    return study | {"markers": markers}


def _markers(typed: list[str]) -> dict[str, dict[str, Any]]:
    markers: dict[str, dict[str, Any]] = {}
    for text in typed:
        column, _, direction = text.rpartition(":")
        if not (column and direction.casefold() in ("lower", "higher")):
            column, direction = text, "higher"
        if column in markers:
            raise InputError(f"--marker {column} is given twice.")
        markers[column] = {"direction": direction.casefold()}
    return markers


def _candidates(data: Path, keys: dict[str, Any]) -> str:
    from rocanalysis.config import parse
    from rocanalysis.config.data import DataKeys
    from rocanalysis.ingest.read import candidate_columns

    reading = {key: value for key, value in keys.items() if key in DataKeys.model_fields}
    columns = candidate_columns(data, parse(DataKeys, reading, "The options"))
    request = "Name one or more markers with --marker COL, or --marker COL:lower if low values point to a positive."
    if not keys.keys() & {"outcome", "count_columns"}:
        request = f"Name the column of true statuses with --outcome COL.\n{request}"
    if not columns:
        return f"{request}\nNo column of {data.name} could be one."
    shown = columns[:_MOST_CANDIDATES]
    width = max(len(name) for name, _ in shown)
    lines = [f"  {name:{width}}  {description}" for name, description in shown]
    more = [f"  and {len(columns) - len(shown)} more"] * (len(columns) > len(shown))
    return "\n".join([request, f"These columns of {data.name} could be markers:", *lines, *more])


def save_config(config: dict[str, Any], out: Path, name: str) -> Path:
    """Under the first name that holds nothing, or an earlier config of ours that nobody has edited."""
    import yaml

    def signed(body: str) -> str:
        checksum = hashlib.sha256(body.encode(errors="replace")).hexdigest()[:12]
        return f"# Written by rocanalysis report ({checksum}). Once you edit it, it is never overwritten.\n{body}"

    def is_free(path: Path) -> bool:
        if not path.is_file():
            return not path.exists()
        text = path.read_bytes().decode(errors="replace")
        return text == signed(text.partition("\n")[2])

    paths = (out / f"{name}{f'-{number}' if number > 1 else ''}.yaml" for number in count(1))
    path = next(filter(is_free, paths))
    write_whole(path, signed(yaml.safe_dump(config, sort_keys=False, allow_unicode=True)))
    return path
