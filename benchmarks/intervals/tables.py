"""Cells against their targets, as Markdown."""

import math
from collections.abc import Iterable
from statistics import fmean

from benchmarks.intervals.cells import LONGEST_SCREEN, Cell, is_default, judged

WIDTH_LIMIT = 1.12


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def coverage_table(rows: dict[str, list[Cell]]) -> str:
    header = ["Quantity", "Cells", "Mean", "Grid", "Unseen", "Again", "Lowest (intervals)", "Short", "Withheld"]
    return table(header, (_row(quantity, cells) for quantity, cells in rows.items() if judged(cells)))


def group_table(cells: list[Cell]) -> str:
    """One quantity, by kind of data."""
    groups = {cell.design.group: None for cell in cells}
    return coverage_table({group: [cell for cell in cells if cell.design.group == group] for group in groups})


def width_ratio(rows: dict[str, list[Cell]]) -> float | None:
    """The default AUC interval's mean width over Wald's, on the grid."""
    ours, wald = (
        sum(cell.first.total_width / cell.first.given for cell in cells if cell.design.group == "grid")
        for cells in rows.values()
    )
    return ours / wald if wald else None


def misses(part: str, rows: dict[str, list[Cell]]) -> list[str]:
    found = []
    for quantity, cells in rows.items():
        if not (is_default(quantity) and judged(cells)):
            continue
        found += [
            f"{quantity}: {cell.verdict.coverage:.1%} of {cell.verdict.given} intervals; {cell.name}"
            for cell in judged(cells)
            if cell.falls_short
        ]
        if (mean := _mean(cells)) > (ceiling := _ceiling(part, quantity)):
            found.append(f"{quantity}: the mean, {mean:.2%}, is over {ceiling:.0%}")
    return found


def _ceiling(part: str, quantity: str) -> float:
    if part == "curve" and quantity.endswith("band"):
        return 0.98 if quantity.startswith("pointwise") else 1
    return 0.98 if quantity.startswith(("cutoff", "sensitivity", "specificity")) else 0.97


def _mean(cells: list[Cell], group: str = "") -> float:
    chosen = [cell.first.coverage for cell in judged(cells) if cell.first.given and group in ("", cell.design.group)]
    return fmean(chosen) if chosen else math.nan


def _row(label: str, cells: list[Cell]) -> list[str]:
    # The lowest of many short counts would show their luck and nothing else.
    precise = [cell.verdict for cell in judged(cells) if cell.fresh or cell.first.given >= LONGEST_SCREEN]
    lowest = min(precise, key=lambda count: count.coverage, default=None)
    means = (_mean(cells, group) for group in ("", "grid", "unseen"))
    return [
        label,
        str(len(judged(cells))),
        *("" if math.isnan(mean) else f"{100 * mean:.1f}" for mean in means),
        str(sum(cell.fresh is not None for cell in cells)),
        f"{100 * lowest.coverage:.1f} ({lowest.given})" if lowest else "",
        str(sum(cell.falls_short for cell in judged(cells))),
        f"{100 * fmean(1 - cell.first.given / cell.first.studies for cell in cells):.1f}",
    ]
