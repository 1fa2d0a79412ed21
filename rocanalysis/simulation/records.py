"""What a simulation found: all that its tables and figures are drawn from."""

import csv
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Self

from pydantic import BaseModel

Design = tuple[int, int]
"""The numbers of negatives and of positives."""

Trace = tuple[list[float], list[float]]
"""The x and the y of a line."""


class Finding(BaseModel, frozen=True):
    """One statistic, over the replicates, of one quantity."""

    scenario: str
    n_negative: int
    n_positive: int
    quantity: str
    method: str
    statistic: str
    estimate: float
    mc_error: float
    """The standard error that is due to the finite number of replicates."""
    truth: float | None
    replicates: int
    """Those in which the quantity was defined."""


class TrueValues(BaseModel, frozen=True):
    curve: Trace
    values: dict[str, float]
    """By quantity. There is no cut-off where none beats chance."""


class Gallery(BaseModel, frozen=True):
    """The curves of the first few replicates, or their bands' lower and upper edges in turn."""

    scenario: str
    design: Design
    method: str
    traces: list[Trace]


class Outcome(BaseModel, frozen=True):
    truths: dict[str, TrueValues]
    findings: list[Finding]
    galleries: list[Gallery]

    @classmethod
    def joined(cls, parts: Sequence["Outcome"]) -> Self:
        return cls(
            truths={name: truth for part in parts for name, truth in part.truths.items()},
            findings=[finding for part in parts for finding in part.findings],
            galleries=[gallery for part in parts for gallery in part.galleries],
        )

    @cached_property
    def index(self) -> dict[tuple[str, Design, str, str, str], Finding]:
        """The findings by scenario, design, quantity, method and statistic."""
        return {(f.scenario, (f.n_negative, f.n_positive), f.quantity, f.method, f.statistic): f for f in self.findings}

    def traces(self, scenario: str, design: Design, method: str) -> list[Trace]:
        key = scenario, design, method
        return next(each.traces for each in self.galleries if (each.scenario, each.design, each.method) == key)


def write_table(path: Path, columns: Sequence[str], records: Iterable[object]) -> None:
    """The named fields of `records` as CSV."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(columns)
        writer.writerows([getattr(record, column) for column in columns] for record in records)
