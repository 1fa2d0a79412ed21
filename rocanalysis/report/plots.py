"""What a figure shows, as plain data. `report.drawing` alone knows how to draw it.

`series` picks a colour together with its dash pattern and point shape, so that figures stay legible in
grey. None is a neutral grey. Marks with a `label` enter the legend; those that share one share an entry.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Values = Sequence[float]


@dataclass(frozen=True)
class Axis:
    label: str = ""
    limits: tuple[float, float] | None = None
    """By default, wide enough for the marks."""
    log: bool = False
    ticks: Sequence[tuple[float, str]] | None = None
    """Positions with their text. By default, a few round numbers."""
    percent: bool = False
    """Write the default ticks of a proportion as percentages."""


@dataclass(frozen=True)
class Line:
    x: Values
    y: Values
    label: str = ""
    series: int | None = 0
    step: Literal["pre", "post"] | None = None
    """With 'post' a value holds up to the next x; with 'pre', back to the previous one."""
    dash: Literal["solid", "dashed", "dotted"] | None = None
    """Overrides the pattern of the series."""
    thin: bool = False


@dataclass(frozen=True)
class Band:
    """The area between two curves; with `outline`, only its edges."""

    x: Values
    lower: Values
    upper: Values
    label: str = ""
    series: int | None = 0
    outline: bool = False


@dataclass(frozen=True)
class Points:
    x: Values
    y: Values
    label: str = ""
    series: int | None = 0
    small: bool = False
    lower: Values = ()
    upper: Values = ()
    """Ends of vertical error bars."""


@dataclass(frozen=True)
class Rule:
    """A reference line across the panel, at one x or one y."""

    x: float | None = None
    y: float | None = None
    label: str = ""
    series: int | None = None


@dataclass(frozen=True)
class Shade:
    """A shaded range of x, of y or of both."""

    x: tuple[float, float] | None = None
    y: tuple[float, float] | None = None
    label: str = ""
    series: int | None = None


@dataclass(frozen=True)
class Annotation:
    """Text beside a point, on the side given."""

    x: float
    y: float
    text: str
    side: Literal["right", "below right"] = "right"


@dataclass(frozen=True)
class Histogram:
    edges: Values
    heights: Values
    label: str = ""
    series: int | None = 0


@dataclass(frozen=True)
class Bars:
    x: Values
    heights: Values
    width: float = 0.8
    label: str = ""
    series: int | None = 0


Mark = Line | Band | Points | Rule | Shade | Annotation | Histogram | Bars


@dataclass(frozen=True)
class Panel:
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    title: str = ""
    aspect: float = 0.7
    """Height over width."""
    legend: Literal["below", "lower right", "upper left"] = "below"
    """A legend goes below anyway if it would hide a curve."""


@dataclass(frozen=True)
class Grid:
    """Panels in rows, with one legend below them all."""

    panels: Sequence[Panel]
    columns: int = 2


@dataclass(frozen=True)
class ForestRow:
    """An estimate with its interval. Undefined parts are left out."""

    label: str
    estimate: float
    lower: float
    upper: float
    text: str = ""
    """The numbers, as printed on the right."""
    series: int | None = 0


@dataclass(frozen=True)
class Forest:
    rows: Sequence[ForestRow | str]
    """A string is a heading for the rows below it."""
    axis: Axis
    reference: float | None = None
    margins: tuple[float, float] | None = None
    """A shaded range, such as that of equivalence. Either end may be infinite."""
    text_heading: str = ""


@dataclass(frozen=True)
class FlowStep:
    text: str
    leaving: Sequence[str] = ()
    """The lines of a box on the side: who leaves before the next step."""


@dataclass(frozen=True)
class Flow:
    """Boxes from top to bottom, the last of which may split into several."""

    steps: Sequence[FlowStep]
    ends: Sequence[str] = ()


Plot = Panel | Grid | Forest | Flow


def diagonal(start: float = 0, end: float = 1) -> Line:
    return Line((start, end), (start, end), series=None, dash="dotted", thin=True)


def roc_panel(marks: Sequence[Mark], title: str = "") -> Panel:
    """The unit square with its diagonal."""
    x, y = Axis("False positive rate (1 − specificity)", (0, 1)), Axis("Sensitivity", (0, 1))
    return Panel(x, y, [diagonal(), *marks], title, aspect=1, legend="lower right")
