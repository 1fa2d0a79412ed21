"""An axis: its range, its ticks, and where a value falls on the sheet."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike, NDArray

from rocanalysis.report.drawing.canvas import LINE_HEIGHT, Area, Canvas, Pen, shortened, text_width, wrapped
from rocanalysis.report.numbers import given, level
from rocanalysis.report.plots import Axis

TICK = 3.0
_LONGEST_UPRIGHT = {False: 75, True: 55}
"""Points, by whether a tick's text has room to wrap."""
_LARGEST = 1e305
"""Values beyond are drawn as this, so that a range cannot overflow."""


@dataclass(frozen=True)
class Scale:
    axis: Axis
    low: float
    high: float
    """The range, in logarithms on a log axis."""
    start: float = 0
    end: float = 1

    @classmethod
    def fitting(cls, axis: Axis, values: ArrayLike) -> Self:
        shown = _linear(axis, values if axis.limits is None else axis.limits)
        shown = np.clip(shown[np.isfinite(shown)], -_LARGEST, _LARGEST)
        low, high = (float(shown.min()), float(shown.max())) if shown.size else (0.0, 1.0)
        if high - low <= max(1e-12 * abs(high), 1e-280):
            margin = abs(high) / 10 if abs(high) > 1e-270 else 1
        else:
            margin = (high - low) * (0.015 if axis.limits else 0.04)
        return cls(axis, low - margin, high + margin)

    def between(self, start: float, end: float) -> Self:
        return replace(self, start=start, end=end)

    def __call__(self, values: ArrayLike) -> NDArray[np.float64]:
        """Places on the sheet. What is far out of range stays out of it, but finite."""
        span = self.high - self.low
        near = np.clip(_linear(self.axis, values), self.low - 50 * span, self.high + 50 * span)
        return self.start + (near - self.low) / span * (self.end - self.start)

    def inside(self, value: float) -> float:
        """The place of `value`, or the nearer end if it is out of range."""
        return float(np.clip(self(value), min(self.start, self.end), max(self.start, self.end)))

    def ticks(self, most: int = 6) -> list[tuple[float, str]]:
        if self.axis.ticks is not None:
            ticks = list(self.axis.ticks)
        else:
            write = level if self.axis.percent else given
            ticks = [(value, write(value + 0.0)) for value in self._round_values(most)]
        return [tick for tick in ticks if self.low <= _linear(self.axis, tick[0]) <= self.high]

    def _round_values(self, most: int) -> list[float]:
        low, high = self.low, self.high
        if self.axis.log and high - low > 0.9:
            every = math.ceil((high - low) / most)
            leading = (1, 2, 5) if high - low < most / 2.7 else (1, 3) if high - low < most / 1.8 else (1,)
            powers = range(math.floor(low / every) * every, min(math.ceil(high), 307) + 1, every)
            return [digit * 10.0**power for power in powers for digit in leading]
        if self.axis.log:
            low, high = 10**low, 10 ** min(high, 308)
        # Matplotlib widens a range that is tiny in absolute terms, so it is given one of ordinary size.
        unit = 10.0 ** math.floor(math.log10(max(abs(low), abs(high), 1e-300)))
        found = MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(low / unit, high / unit)
        return [round(float(value), 13) * unit for value in found]


def _linear(axis: Axis, values: ArrayLike) -> NDArray[np.float64]:
    array = np.asarray(values, dtype=np.float64)
    with np.errstate(divide="ignore"):
        return np.log10(np.maximum(array, 0)) if axis.log else array


def spaced_ticks(scale: Scale) -> list[tuple[float, str]]:
    """The ticks of a horizontal axis, few enough for their text to stay apart."""
    length = scale.end - scale.start
    if scale.axis.ticks is not None:
        ticks = scale.ticks()
        return ticks[:: max(math.ceil(len(ticks) * (LINE_HEIGHT + 3) / length), 1)]
    for most in (8 if length > 300 else 6, 4, 2):
        ticks = scale.ticks(most)
        if sum(text_width(text) + 6 for _, text in ticks) <= length:
            break
    return ticks


def draw_x_axis(canvas: Canvas, scale: Scale, area: Area) -> float:
    """Draws the axis along the bottom of `area`, and returns where its text ends."""
    ticks = spaced_ticks(scale)
    places, top = scale([value for value, _ in ticks]), area.bottom + TICK + 2
    canvas.line([area.left, area.right], [area.bottom] * 2, Pen())
    canvas.strokes(places, area.bottom, places, area.bottom + TICK, Pen())
    room = float(np.diff(np.sort(places)).min(initial=area.width)) - 2 if scale.axis.ticks else canvas.width
    if any(text_width(word) > room for _, text in ticks for word in text.split()):
        most_lines = min(max(int(room / LINE_HEIGHT), 1), 3)
        texts = [shortened(text, _LONGEST_UPRIGHT[most_lines > 1], most_lines) for _, text in ticks]
        for place, lines in zip(places, texts, strict=True):
            canvas.text(place - LINE_HEIGHT * (len(lines) - 1) / 2, top, lines, "right", upright=True)
        top += max(text_width(line) for lines in texts for line in lines) + 2
    else:
        texts = [wrapped(text, room) for _, text in ticks]
        for place, lines in zip(places, texts, strict=True):
            half = max(map(text_width, lines), default=0) / 2
            canvas.text(min(place, canvas.width - half - 1), top + 4, lines, "center")
        top += LINE_HEIGHT * max(map(len, texts), default=0)
    label = wrapped(scale.axis.label, area.width + 8)
    canvas.text(area.centre, top + 6, label, "center")
    return top + 3 + LINE_HEIGHT * len(label)
