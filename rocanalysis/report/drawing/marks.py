"""The marks inside a panel, and their keys in a legend."""

from dataclasses import replace
from functools import singledispatch

import numpy as np
from matplotlib.cbook import pts_to_poststep, pts_to_prestep
from numpy.typing import ArrayLike

from rocanalysis.report.drawing.canvas import DASHES, Area, Canvas, Pen, text_width
from rocanalysis.report.drawing.scale import Scale
from rocanalysis.report.plots import Annotation, Band, Bars, Histogram, Line, Mark, Points, Rule, Shade

_TINT = 0.16


def extent(mark: Mark) -> tuple[list[float], list[float]]:
    """The values of x and of y that the axes must reach."""
    match mark:
        case Line():
            return [*mark.x], [*mark.y]
        case Band():
            return [*mark.x], [*mark.lower, *mark.upper]
        case Points():
            return [*mark.x], [*mark.y, *mark.lower, *mark.upper]
        case Rule() | Annotation():
            return [] if mark.x is None else [mark.x], [] if mark.y is None else [mark.y]
        case Shade():
            return [*(mark.x or ())], [*(mark.y or ())]
        case Histogram():
            return [*mark.edges], [0, *mark.heights]
        case Bars():
            return [centre + side * mark.width for centre in mark.x for side in (-0.5, 0.5)], [0, *mark.heights]


@singledispatch
def draw_mark(mark: Mark, canvas: Canvas, x: Scale, y: Scale) -> None:
    raise TypeError(f"{mark!r} is not a mark.")


def draw_key(canvas: Canvas, mark: Mark, area: Area) -> None:
    """A sample of the mark, filling `area`."""
    middle, pen = (area.top + area.bottom) / 2, _pen(mark)
    if isinstance(mark, Points):
        canvas.points([area.centre], [middle], pen)
    elif isinstance(mark, Line | Rule) or (isinstance(mark, Band) and mark.outline):
        canvas.line([area.left, area.right], [middle, middle], pen)
    elif isinstance(mark, Histogram | Bars):
        sides = [area.left, area.left, area.right, area.right]
        _draw_outlined(canvas, sides, [area.bottom, area.top, area.top, area.bottom], pen)
    else:
        canvas.rectangle(area, pen.colour, _TINT)


def _pen(mark: Mark) -> Pen:
    match mark:
        case Line():
            pen = Pen.of(mark.series, 0.8 if mark.thin else 1.3)
            return replace(pen, dashes=DASHES[mark.dash]) if mark.dash else pen
        case Rule():
            pen = Pen.of(mark.series, 0.9)
            return replace(pen, dashes=pen.dashes or DASHES["dashed"])
        case Annotation():
            return Pen()
        case _:
            return Pen.of(mark.series, 0.9)


def _draw_outlined(canvas: Canvas, x: ArrayLike, y: ArrayLike, pen: Pen) -> None:
    canvas.fill(x, y, pen.colour, _TINT * 1.5)
    canvas.line(x, y, pen)


@draw_mark.register
def _draw_line(line: Line, canvas: Canvas, x: Scale, y: Scale) -> None:
    path = x(line.x), y(line.y)
    stepped = {"pre": pts_to_prestep, "post": pts_to_poststep}[line.step](*path) if line.step else path
    canvas.line(stepped[0], stepped[1], _pen(line))


@draw_mark.register
def _draw_points(points: Points, canvas: Canvas, x: Scale, y: Scale) -> None:
    across = x(points.x)
    if len(points.lower):
        canvas.strokes(across, y(points.lower), across, y(points.upper), replace(_pen(points), dashes=()))
    canvas.points(across, y(points.y), _pen(points), 2.4 if points.small else 4.5)


@draw_mark.register
def _draw_rule(rule: Rule, canvas: Canvas, x: Scale, y: Scale) -> None:
    across = [x.start, x.end] if rule.x is None else x([rule.x] * 2)
    canvas.line(across, [y.start, y.end] if rule.y is None else y([rule.y] * 2), _pen(rule))


@draw_mark.register
def _draw_shade(shade: Shade, canvas: Canvas, x: Scale, y: Scale) -> None:
    left, right = map(x.inside, shade.x) if shade.x else (x.start, x.end)
    bottom, top = map(y.inside, shade.y) if shade.y else (y.start, y.end)
    canvas.rectangle(Area(left, top, right, bottom), _pen(shade).colour, _TINT)


@draw_mark.register
def _draw_histogram(bins: Histogram, canvas: Canvas, x: Scale, y: Scale) -> None:
    _draw_outlined(canvas, x(np.repeat(bins.edges, 2)), y([0, *np.repeat(bins.heights, 2), 0]), _pen(bins))


@draw_mark.register
def _draw_bars(bars: Bars, canvas: Canvas, x: Scale, y: Scale) -> None:
    for centre, height in zip(bars.x, bars.heights, strict=True):
        sides = centre + bars.width * np.array([-0.5, -0.5, 0.5, 0.5])
        _draw_outlined(canvas, x(sides), y([0, height, height, 0]), _pen(bars))


@draw_mark.register
def _draw_band(band: Band, canvas: Canvas, x: Scale, y: Scale) -> None:
    across, lower, upper = x(band.x), y(band.lower), y(band.upper)
    if band.outline:
        canvas.line(np.r_[across, np.nan, across], np.r_[lower, np.nan, upper], _pen(band))
    elif (known := ~np.isnan(across + lower + upper)).any():
        across, lower, upper = across[known], lower[known], upper[known]
        canvas.fill(np.r_[across, across[::-1]], np.r_[lower, upper[::-1]], _pen(band).colour, _TINT)


@draw_mark.register
def _draw_annotation(note: Annotation, canvas: Canvas, x: Scale, y: Scale) -> None:
    width = text_width(note.text)
    right, down = (5, 0) if note.side == "right" else (4, 7)
    left = max(min(x.inside(note.x) + right, x.end - width), x.start + 2)
    canvas.text(left, min(max(y.inside(note.y) + down, y.end + 5), y.start - 5), [note.text])
