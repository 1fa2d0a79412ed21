"""Legends: in a corner of the panel where that hides nothing, or else below it."""

from collections.abc import Iterable

import numpy as np

from rocanalysis.report.drawing.canvas import LINE_HEIGHT, Area, Canvas, text_width, wrapped
from rocanalysis.report.drawing.marks import draw_key
from rocanalysis.report.drawing.scale import Scale
from rocanalysis.report.plots import Annotation, Band, Line, Mark, Panel, Points

_KEY_WIDTH = 18.0
_INDENT = _KEY_WIDTH + 4
_PITCH = LINE_HEIGHT + 1
Entries = dict[str, list[Mark]]


def legend_entries(marks: Iterable[Mark]) -> Entries:
    """Lines come first, although they are drawn over the bands that belong to them."""
    entries: Entries = {}
    for mark in marks:
        if not isinstance(mark, Annotation) and mark.label:
            entries.setdefault(mark.label, []).append(mark)
    return dict(sorted(entries.items(), key=lambda entry: not any(isinstance(m, Line) for m in entry[1])))


def draw_inside(canvas: Canvas, panel: Panel, x: Scale, y: Scale) -> bool:
    """Draws the legend in the panel's chosen corner, or else its upper left one, if it hides nothing there."""
    entries = legend_entries(panel.marks)
    if panel.legend == "below" or not entries:
        return False
    width, height = _INDENT + max(map(text_width, entries)) + 6, _PITCH * len(entries) + 4
    for corner in (panel.legend, "upper left"):
        left = x.start + 4 if corner == "upper left" else x.end - width - 1
        top = y.start - height - 4 if corner == "lower right" else y.end + 3
        area = Area(left, top, left + width, top + height)
        if width <= x.end - x.start - 8 and not any(_crosses(mark, area, x, y) for mark in panel.marks):
            canvas.rectangle(area, "white", 0.9)
            for place, (label, marks) in enumerate(entries.items()):
                _draw_entry(canvas, [label], marks, left + 3, top + 2 + _PITCH * place)
            return True
    return False


def draw_below(canvas: Canvas, entries: Entries, left: float, top: float) -> float:
    """Sets the entries in as many columns as fit, and returns where they end."""
    if not entries:
        return top
    widths = [_INDENT + text_width(label) + 10 for label in entries]
    if sum(widths) > canvas.width - left and 2 * max(widths) > canvas.width - left:
        left = 4
    room = canvas.width - left
    if sum(widths) > room:
        widths = [min(max(widths), room)] * len(widths)
    across, top, bottom = left, top + 2, top
    for (label, marks), width in zip(entries.items(), widths, strict=True):
        if across + width > canvas.width + 0.01:
            across, top = left, bottom
        lines = wrapped(label, room - _INDENT - 2)
        _draw_entry(canvas, lines, marks, across, top)
        across, bottom = across + width, max(bottom, top + LINE_HEIGHT * len(lines) + 1)
    return bottom + 2


def _draw_entry(canvas: Canvas, lines: list[str], marks: list[Mark], left: float, top: float) -> None:
    middle = top + _PITCH / 2
    for mark in {type(mark): mark for mark in marks}.values():
        draw_key(canvas, mark, Area(left, middle - 3.5, left + _KEY_WIDTH, middle + 3.5))
    canvas.text(left + _INDENT, middle, lines)


def _crosses(mark: Mark, area: Area, x: Scale, y: Scale) -> bool:
    """Whether data lie in `area`. Grey reference lines may pass under a legend."""
    if isinstance(mark, Band):
        return any(_crosses(Line(mark.x, edge), area, x, y) for edge in (mark.lower, mark.upper))
    if not isinstance(mark, Line | Points) or mark.series is None or not len(mark.x):
        return False
    across, up = x(mark.x), y(mark.y)
    if isinstance(mark, Line):
        corners = np.arange(len(across))
        along = np.union1d(corners, np.linspace(0, corners[-1], 200))
        across, up = np.interp(along, corners, across), np.interp(along, corners, up)
    return bool(np.any((across > area.left) & (across < area.right) & (up > area.top) & (up < area.bottom)))
