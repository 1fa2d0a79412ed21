"""Cells against their targets, as Markdown."""

from collections.abc import Iterable
from statistics import fmean

from benchmarks.intervals.cells import Cell, is_default

WIDTH_LIMIT = 1.12


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def coverage_table(rows: dict[str, list[Cell]]) -> str:
    header = ["Quantity", "Cells", "Mean", "Grid", "Unseen", "Lowest (studies)", "Short", "Withheld"]
    return table(header, (_row(quantity, cells) for quantity, cells in rows.items() if _judged(cells)))


def group_table(cells: list[Cell]) -> str:
    """One quantity, by kind of data."""
    groups = {cell.design.group: None for cell in cells}
    return coverage_table({group: [cell for cell in cells if cell.design.group == group] for group in groups})


def width_ratio(rows: dict[str, list[Cell]]) -> float | None:
    """The default AUC interval's mean width over Wald's, on the grid."""
    ours, wald = (
        sum(cell.total_width / cell.given for cell in cells if cell.design.group == "grid") for cells in rows.values()
    )
    return ours / wald if wald else None


def misses(part: str, rows: dict[str, list[Cell]]) -> list[str]:
    found = []
    for quantity, cells in rows.items():
        if not (is_default(quantity) and (judged := _judged(cells))):
            continue
        found += [
            f"{quantity}: {cell.coverage:.1%} of {cell.given} in {cell.runs} studies; {cell.name}"
            for cell in judged
            if cell.falls_short
        ]
        if (mean := fmean(cell.at_first for cell in judged)) > (ceiling := _ceiling(part, quantity)):
            found.append(f"{quantity}: the mean, {mean:.1%}, is over {ceiling:.0%}")
    return found


def _ceiling(part: str, quantity: str) -> float:
    if part == "curve" and quantity.endswith("band"):
        return 0.98 if quantity.startswith("pointwise") else 1
    return 0.98 if quantity.startswith(("cutoff", "sensitivity", "specificity")) else 0.97


def _judged(cells: list[Cell]) -> list[Cell]:
    return [cell for cell in cells if cell.judged]


def _mean(cells: list[Cell], group: str = "") -> str:
    chosen = [cell.at_first for cell in cells if group in ("", cell.design.group)]
    return f"{100 * fmean(chosen):.1f}" if chosen else ""


def _row(label: str, cells: list[Cell]) -> list[str]:
    judged = _judged(cells)
    lowest = min(judged, key=lambda cell: cell.coverage)
    return [
        label,
        str(len(judged)),
        *(_mean(judged, group) for group in ("", "grid", "unseen")),
        f"{100 * lowest.coverage:.1f} ({lowest.given})",
        str(sum(cell.falls_short for cell in judged)),
        f"{100 * fmean(1 - cell.given / cell.runs for cell in cells):.1f}",
    ]
