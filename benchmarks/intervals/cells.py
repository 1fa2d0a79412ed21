"""Counting hits over many simulated studies, in two stages: a screen, then a verdict on fresh random numbers."""

import math
import zlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from benchmarks.intervals.checks import LEVEL
from benchmarks.intervals.designs import Design
from benchmarks.intervals.parts import Check, Part

FLOOR = 0.925
_FAULTY, _ODDS = 0.9, 20
"""The screen clears a cell that covers this little, or less, at most once in so many runs (Wald 1945)."""
LONGEST_SCREEN, _VERDICT = 1000, 2000
_STEP = 20
_FEWEST_JUDGED = 30

Key = tuple[str, str]


@dataclass
class Count:
    """The intervals of one cell in a series of studies."""

    studies: int = 0
    given: int = 0
    covered: int = 0
    total_width: float = 0

    @property
    def coverage(self) -> float:
        """Among the intervals that were given."""
        return self.covered / self.given

    @property
    def clears(self) -> bool:
        """Whether the nominal level explains these hits far better than a faulty one."""
        hit, miss = math.log(LEVEL / _FAULTY), math.log((1 - LEVEL) / (1 - _FAULTY))
        return self.covered * hit + (self.given - self.covered) * miss >= math.log(_ODDS)


@dataclass
class Cell:
    """One quantity in one design."""

    quantity: str
    design: Design
    detail: str
    first: Count = field(default_factory=Count)
    """A number of studies fixed in advance, so means and widths are free of bias."""
    screened: Count = field(default_factory=Count)
    """Those and the screen's further ones. When the screen stops depends on the hits, so no table shows them."""
    cleared: bool = False
    fresh: Count | None = None
    """The second stage, if the cell had one."""

    @property
    def judged(self) -> bool:
        return self.screened.given >= _FEWEST_JUDGED

    @property
    def verdict(self) -> Count:
        return self.fresh or self.first

    @property
    def falls_short(self) -> bool:
        decided = self.fresh is not None or not is_default(self.quantity)
        return decided and falls_short(self.verdict.coverage, self.verdict.given)

    @property
    def name(self) -> str:
        return ", ".join(filter(None, (str(self.design), self.detail)))


def simulate(check: Check, design: Design, studies: int, rng: np.random.Generator) -> dict[Key, Count]:
    """The counts of each quantity and detail."""
    counts: dict[Key, Count] = defaultdict(lambda: Count(studies))
    for _ in range(studies):
        for trial in check(design, rng):
            count = counts[trial.quantity, trial.detail]
            if trial.covered is not None:
                count.given += 1
                count.covered += trial.covered
                count.total_width += trial.width
    return counts


def screen(check: Check, design: Design, runs: int, seed: int) -> list[Cell]:
    """The cells of one design. After `runs` studies, more are added until every cell is cleared, up to a limit."""
    rng, cells = _generator(design, seed, stage=1), dict[Key, Cell]()
    for done in range(runs, max(runs, LONGEST_SCREEN) + 1, _STEP):
        for key, count in simulate(check, design, runs if done == runs else _STEP, rng).items():
            cell = cells.setdefault(key, Cell(key[0], design, key[1], count if done == runs else Count(runs)))
            cell.screened = Count(done, cell.screened.given + count.given, cell.screened.covered + count.covered)
            cell.cleared |= cell.screened.clears
        if all(cell.cleared for cell in cells.values() if cell.screened.given and is_default(cell.quantity)):
            break
    return list(cells.values())


def measure_again(check: Check, cells: list[Cell], intervals: int, seed: int) -> None:
    """The second stage for cells of one design: about so many intervals each, in at most five times as many studies."""
    share_given = min(cell.screened.given / cell.screened.studies for cell in cells)
    design, studies = cells[0].design, round(intervals / max(share_given, 1 / 5))
    counts = simulate(check, design, studies, _generator(design, seed, stage=2))
    for cell in cells:
        cell.fresh = counts[cell.quantity, cell.detail]


def measure_part(part: Part, groups: list[str] | None, effort: float, seed: int) -> dict[str, list[Cell]]:
    """The cells of each quantity. Those that the screen does not clear are measured again."""
    runs, intervals = (max(round(each * effort), _FEWEST_JUDGED) for each in (part.runs, _VERDICT))
    rows = defaultdict(list)
    for design in part.designs:
        for check in part.checks if groups is None or design.group in groups else ():
            cells = screen(check, design, runs, seed)
            if doubted := [cell for cell in judged(cells) if is_default(cell.quantity) and not cell.cleared]:
                measure_again(check, doubted, intervals, seed)
            for cell in cells:
                rows[cell.quantity].append(cell)
    return rows


def judged(cells: Iterable[Cell]) -> list[Cell]:
    return [cell for cell in cells if cell.judged]


def is_default(quantity: str) -> bool:
    return not quantity.endswith("for comparison")


def falls_short(coverage: float, studies: int) -> bool:
    """Whether coverage is under the floor by more than two Monte Carlo standard errors."""
    return coverage < FLOOR - 2 * math.sqrt(FLOOR * (1 - FLOOR) / studies)


def _generator(design: Design, seed: int, stage: int) -> np.random.Generator:
    return np.random.default_rng([seed, stage, zlib.crc32(str(design).encode())])
