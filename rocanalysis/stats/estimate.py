"""The record in which every method answers."""

import math
from dataclasses import dataclass, fields, replace
from html import escape
from typing import Self


class UndefinedError(Exception):
    """A method has no answer for these data. The message completes 'undefined, because ...'."""


@dataclass(frozen=True)
class Estimate:
    """A value with its uncertainty and test. What is undefined is NaN, and `note` says why."""

    estimate: float = math.nan
    se: float = math.nan
    lower: float = math.nan
    upper: float = math.nan
    interval: str = ""
    statistic: float = math.nan
    df: float = math.nan
    p_value: float = math.nan
    note: str = ""

    def __post_init__(self) -> None:
        for name in ("estimate", "se", "lower", "upper", "statistic", "df", "p_value"):
            object.__setattr__(self, name, float(getattr(self, name)))

    @classmethod
    def undefined(cls, reason: object) -> Self:
        return cls(note=f"undefined, because {reason}")

    def without_interval(self, reason: str) -> "Estimate":
        """The value and its standard error alone."""
        return Estimate(self.estimate, self.se, note=self.note).noting(f"interval undefined, because {reason}")

    def noting(self, *remarks: str) -> Self:
        return replace(self, note="; ".join(dict.fromkeys(filter(None, (self.note, *remarks)))))

    def rescaled(self, offset: float, factor: float) -> Self:
        """The estimate of offset + factor * value. Its test is unchanged."""
        limits = offset + factor * self.lower, offset + factor * self.upper
        lower, upper = limits if factor > 0 else limits[::-1]
        estimate = offset + factor * self.estimate
        return replace(self, estimate=estimate, se=abs(factor) * self.se, lower=lower, upper=upper)

    def _defined(self) -> dict[str, float | str]:
        parts = {part.name: getattr(self, part.name) for part in fields(self)}
        shown = {name: value for name, value in parts.items() if value == value and value != ""}
        return {"estimate": self.estimate} | shown

    def __repr__(self) -> str:
        return f"Estimate({', '.join(f'{name}={value!r}' for name, value in self._defined().items())})"

    def _repr_html_(self) -> str:
        return html_table({"": self})


def html_table(estimates: dict[str, Estimate]) -> str:
    """Named estimates as a notebook shows them."""
    rows = {name: estimate._defined() for name, estimate in estimates.items()}
    columns = [part.name for part in fields(Estimate) if any(part.name in row for row in rows.values())]

    def cell(value: float | str) -> str:
        return f"<td>{escape(value) if isinstance(value, str) else format(value, '.4g')}</td>"

    head = "".join(f"<th>{column}</th>" for column in ("", *columns))
    body = "".join(
        f"<tr><th>{escape(name)}</th>{''.join(cell(row.get(column, '')) for column in columns)}</tr>"
        for name, row in rows.items()
    )
    return f"<table><tr>{head}</tr>{body}</table>"


class Estimates(dict[str, Estimate]):
    """Related estimates by name."""

    def _repr_html_(self) -> str:
        return html_table(self)
