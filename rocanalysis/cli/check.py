"""`rocanalysis check`: validate a config and its data, and show what was read."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING

from rocanalysis.cli.options import Subparsers, add_command, add_config
from rocanalysis.errors import InputError

if TYPE_CHECKING:
    from rocanalysis.config import Study
    from rocanalysis.ingest.dataset import Column, Dataset
    from rocanalysis.results.account import ByStatus

_MOST_MARKERS = 20


def add_parser(subparsers: Subparsers) -> None:
    summary = "validate a config and its data, and show what was read; compute and write nothing"
    parser = add_command(subparsers, "check", summary, "  rocanalysis check nightly.yaml")
    add_config(parser)
    parser.set_defaults(handler=_check)


def _check(options: argparse.Namespace) -> int:
    from rocanalysis.analysis.models import check_models
    from rocanalysis.config.load import sort_config
    from rocanalysis.ingest.read import read_dataset

    found = sort_config([options.config])
    base_dir, problems = Path(found.config.base_dir or ""), dict(found.refused)
    for name, study in found.config.studies.items():
        faults = list(_missing_files(study, base_dir))
        try:
            dataset = read_dataset(study, base_dir)
            check_models(dataset, study)
            print(f"{name}:", *(f"  {line}" for line in _describe(dataset, study)), sep="\n", end="\n\n", flush=True)
        except InputError as error:
            faults.insert(0, str(error))
        if faults:
            problems[name] = "\n".join(faults)
    for name, text in problems.items():
        print(f"{name} cannot run:\n{indent(text, '  ')}\n", file=sys.stderr)
    if not problems:
        print("The config and the data are in order.")
    return 2 if problems else 0


def _missing_files(study: "Study", base_dir: Path) -> Iterator[str]:
    for key, path in {"logo": study.logo, "templates": study.templates}.items():
        if path and not (base_dir / path).exists():
            yield f"{key}: there is no '{path}' beside the config file."


def _describe(dataset: "Dataset", study: "Study") -> Iterator[str]:
    account = dataset.account
    yield f"{account.file}: {account.rows:,} rows"
    yield from account.reading
    yield f"Positive: {account.positive_label}. Negative: {account.negative_label}."
    for step in account.exclusions:
        yield f"Excluded, {step.reason}: {_subjects(step.excluded)}"
    clusters = f", from {account.clusters:,} subjects" if account.clusters else ""
    yield f"To analyse: {_subjects(account.kept)}{clusters}"
    for name, column in list(dataset.markers.items())[:_MOST_MARKERS]:
        lost = "".join(f"; {step.reason}: {step.excluded.total:,}" for step in account.markers[name].exclusions)
        yield f"Marker {name}: {_values(column)}; {study.markers[name].direction} points to positive{lost}"
    if len(dataset.markers) > _MOST_MARKERS:
        yield f"and {len(dataset.markers) - _MOST_MARKERS:,} more markers"
    for grouping in dataset.groups.values():
        yield f"Subgroups: {', '.join(grouping.names)}"
    for caution in account.cautions:
        yield f"Caution{f' on {caution.marker}' if caution.marker else ''}: {caution.text}"
    if dataset.validation:
        yield "For validation:"
        yield from (f"  {line}" for line in _describe(dataset.validation, study))


def _subjects(count: "ByStatus") -> str:
    unknown = f", {count.unknown:,} unknown" if count.unknown else ""
    return f"{count.total:,} ({count.positive:,} positive, {count.negative:,} negative{unknown})"


def _values(column: "Column") -> str:
    if column.levels:
        return " < ".join(column.levels)
    present = column.values[column.values == column.values]
    return f"from {present.min():.10g} to {present.max():.10g}" if len(present) else "no values"
