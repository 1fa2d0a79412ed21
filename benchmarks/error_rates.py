"""Counting how often intervals cover and tests reject, and holding that against the targets."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from benchmarks.intervals.cells import FLOOR, falls_short

Outcomes = Iterator[tuple[str, str, bool]]
"""The method, what is counted, and whether it erred: an interval missed, or a test rejected a true hypothesis."""
Trial = Callable[[np.random.Generator, int], Outcomes]
"""Draws one study, given the run's number, and analyses it."""

HEADER = "| Method | Designs | Coverage | Size | Size at a margin |\n|---|---|---|---|---|"
MOST_ERRORS = 1 - FLOOR
"""At a nominal 5%, for intervals and tests alike."""
_MOST_ROUNDS = 6
_FOR_COMPARISON = ("DeLong", "percentile bootstrap", "uncorrected")
_RATES = ("sensitivity", "specificity", "cut-off")


@dataclass(frozen=True)
class Cell:
    """One kind of error of one method in one design."""

    method: str
    kind: str
    """`coverage`, `size`, `margin low` or `margin high`."""
    design: str
    rate: float
    runs: int
    at_first: float
    """The rate in the first round. Means use it, as further rounds go to unlucky designs alone."""

    @property
    def errs_too_often(self) -> bool:
        return falls_short(1 - self.rate, self.runs)

    def __str__(self) -> str:
        return f"{self.method}, {self.kind}: errs in {self.rate:.1%} of {self.runs} ({self.design})"


def measure(trial: Trial, design: str, rng: np.random.Generator, runs: int) -> list[Cell]:
    """While a method errs too often, rounds are added to tell a fault from bad luck.

    A design counts for a method if that gave an answer in a fifth of its runs.
    """
    seen: dict[tuple[str, str], list[bool]] = defaultdict(list)
    at_first: dict[tuple[str, str], float] = {}
    for done in range(_MOST_ROUNDS):
        for run in range(done * runs, (done + 1) * runs):
            for method, kind, erred in trial(rng, run):
                seen[method, kind].append(erred)
        at_first = at_first or {key: float(np.mean(errors)) for key, errors in seen.items() if len(errors) >= runs / 5}
        cells = [Cell(*key, design, float(np.mean(seen[key])), len(seen[key]), rate) for key, rate in at_first.items()]
        if all(cell.rate <= MOST_ERRORS for cell in cells if _has_targets(cell.method)):
            break
    return cells


def report(cells: Iterable[Cell], worst: int = 0) -> list[str]:
    """Prints a row for each method, and returns the targets that were missed."""
    by_method, missed = defaultdict(list), []
    for cell in cells:
        by_method[cell.method].append(cell)
    for method, own in by_method.items():
        intervals, tests, margins = (
            [cell for cell in own if cell.kind.startswith(kind)] for kind in ("coverage", "size", "margin")
        )
        figures = [_figure(intervals, lambda rate: 1 - rate), _figure(tests, float), _figure(margins, float)]
        print(f"| {' | '.join([method, str(len(intervals or tests)), *figures])} |", flush=True)
        for cell in sorted(own, key=lambda cell: -cell.rate)[:worst]:
            print(f"    {cell}")
        if not _has_targets(method):
            continue
        missed += [str(cell) for cell in own if cell.errs_too_often]
        ceiling = 0.98 if any(word in method.lower() for word in _RATES) else 0.97
        if intervals and (mean := 1 - np.mean([cell.at_first for cell in intervals])) > ceiling:
            missed.append(f"{method}: mean coverage of {mean:.2%} is over {ceiling:.0%}")
    return missed


def verdict(missed: list[str]) -> int:
    """Prints the missed targets, and returns the exit status."""
    for each in missed:
        print(f"- MISSED {each}")
    return int(bool(missed))


def _has_targets(method: str) -> bool:
    return not method.endswith(_FOR_COMPARISON)


def _figure(cells: list[Cell], shown: Callable[[float], float]) -> str:
    if not cells:
        return ""
    mean, worst = np.mean([cell.at_first for cell in cells]), max(cell.rate for cell in cells)
    return f"{100 * shown(mean):.1f} ({100 * shown(worst):.1f})"
