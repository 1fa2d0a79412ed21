"""Counting hits over many simulated studies."""

import math
import zlib
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from benchmarks.intervals.designs import Design
from benchmarks.intervals.parts import Check, Part

FLOOR = 0.925
_MOST_ROUNDS = 8
_FEWEST_JUDGED = 30


@dataclass
class Cell:
    """One quantity in one design."""

    quantity: str
    design: Design
    detail: str
    runs: int = 0
    given: int = 0
    covered: int = 0
    total_width: float = 0
    at_first: float = math.nan
    """The coverage when the cell could first be judged. Means use it, as further rounds go to unlucky cells alone."""

    @property
    def judged(self) -> bool:
        return self.given >= _FEWEST_JUDGED

    @property
    def coverage(self) -> float:
        """Among the intervals that were given."""
        return self.covered / self.given

    @property
    def falls_short(self) -> bool:
        return falls_short(self.coverage, self.given)

    @property
    def name(self) -> str:
        return ", ".join(filter(None, (str(self.design), self.detail)))


def measure(check: Check, design: Design, runs: int, seed: int, rounds: int = _MOST_ROUNDS) -> list[Cell]:
    """The cells of one design. While any is under the floor, rounds are added to tell a fault from bad luck."""
    rng = np.random.default_rng([seed, zlib.crc32(str(design).encode())])
    cells: dict[tuple[str, str], Cell] = {}
    for done in range(1, rounds + 1):
        for _ in range(runs):
            for trial in check(design, rng):
                key = trial.quantity, trial.detail
                cell = cells.get(key) or cells.setdefault(key, Cell(trial.quantity, design, trial.detail))
                if trial.covered is not None:
                    cell.given += 1
                    cell.covered += trial.covered
                    cell.total_width += trial.width
        for cell in cells.values():
            cell.runs = done * runs
            if cell.judged and math.isnan(cell.at_first):
                cell.at_first = cell.coverage
        if all(cell.coverage >= FLOOR for cell in cells.values() if cell.judged and is_default(cell.quantity)):
            break
    return list(cells.values())


def measure_part(part: Part, groups: list[str] | None, effort: float, seed: int) -> dict[str, list[Cell]]:
    """The cells of each quantity."""
    rows = defaultdict(list)
    for design in part.designs:
        for check in part.checks if groups is None or design.group in groups else ():
            for cell in measure(check, design, max(round(part.runs * effort), _FEWEST_JUDGED), seed):
                rows[cell.quantity].append(cell)
    return rows


def is_default(quantity: str) -> bool:
    return not quantity.endswith("for comparison")


def falls_short(coverage: float, studies: int) -> bool:
    """Whether coverage is under the floor by more than two Monte Carlo standard errors."""
    return coverage < FLOOR - 2 * math.sqrt(FLOOR * (1 - FLOOR) / studies)
