"""Print the coverage tables, each followed by the targets that it misses. The exit status is 1 if there are any."""

import argparse
import csv
import sys
import time
from pathlib import Path

from benchmarks.intervals import large_sample, tables
from benchmarks.intervals.cells import Cell, measure_part
from benchmarks.intervals.parts import PARTS

_LARGE = "large"


def main() -> int:
    groups = list({design.group: None for part in PARTS.values() for design in part.designs})
    parser = argparse.ArgumentParser(prog="python -m benchmarks.intervals", description=__doc__)
    parser.add_argument("--part", action="append", choices=[*PARTS, _LARGE], help="run only these parts")
    parser.add_argument("--group", action="append", choices=groups, help="run only these kinds of data")
    parser.add_argument("--effort", type=float, default=1, help="multiplies the number of studies")
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--cells", type=Path, metavar="FOLDER", help="also write every cell to FOLDER/PART.csv")
    options = parser.parse_args()
    misses = []
    for name in options.part or [*PARTS, _LARGE]:
        started = time.process_time()
        if name == _LARGE:
            _large_sample(options.seed)
        else:
            rows = measure_part(PARTS[name], options.group, options.effort, options.seed)
            misses += _report(name, rows)
            if options.cells:
                _write(options.cells / f"{name}.csv", rows)
        print(f"({time.process_time() - started:.0f} CPU seconds)\n", flush=True)
    return 1 if misses else 0


def _report(name: str, rows: dict[str, list[Cell]]) -> list[str]:
    """Prints a part's tables, and returns the targets that it misses."""
    print(f"### {PARTS[name].title}\n\n{tables.coverage_table(rows)}\n")
    misses = tables.misses(name, rows)
    if name == "auc" and rows:
        print(f"{tables.group_table(rows['auc'])}\n")
        if ratio := tables.width_ratio(rows):
            print(f"Mean width on the grid: {ratio:.3f} times Wald's.\n")
            misses += [f"auc: wider than {tables.WIDTH_LIMIT} times Wald's"] * (ratio > tables.WIDTH_LIMIT)
    for miss in misses:
        print(f"- MISSED {miss}")
    return misses


def _large_sample(seed: int) -> None:
    rows = []
    for design in large_sample.DESIGNS:
        compared = large_sample.agreement(design, seed)
        rows.append([str(design), *(f"{mean:.1%} / {most:.1%} / {width:.3f}" for mean, most, width in compared)])
    print("### The large-sample bootstrap\n\nMean shift / largest shift / ratio of widths, against the exact one.\n")
    print(f"{tables.table(['Data', 'Large-sample', 'Exact, another seed'], rows)}\n")


def _write(path: Path, rows: dict[str, list[Cell]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["quantity", "group", "cell", "stage", "studies", "given", "covered"])
        for quantity, cells in rows.items():
            writer.writerows(
                (quantity, cell.design.group, cell.name, stage, count.studies, count.given, count.covered)
                for cell in cells
                for stage, count in (("first", cell.first), ("fresh", cell.fresh))
                if count
            )


if __name__ == "__main__":
    sys.exit(main())
