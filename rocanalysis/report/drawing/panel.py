"""Panels with two axes, alone or in a grid."""

from collections.abc import Sequence

from rocanalysis.report.drawing import legend
from rocanalysis.report.drawing.canvas import GRID, LINE_HEIGHT, Area, Canvas, Pen, shortened, text_width, wrapped
from rocanalysis.report.drawing.marks import draw_mark, extent
from rocanalysis.report.drawing.scale import TICK, Scale, draw_x_axis, spaced_ticks
from rocanalysis.report.plots import Grid, Panel

_RIGHT_MARGIN = 6.0


def draw_panel(canvas: Canvas, panel: Panel) -> float:
    """Returns the height used, as do the other drawing functions."""
    x, y = _scales(panel)
    margin = _left_margin([panel], [y], canvas.width)
    top = 3 + _title_height([panel], canvas.width - margin)
    x, y, bottom = _draw(canvas, panel, x, y, Area(0, top, canvas.width, top), margin)
    if legend.draw_inside(canvas, panel, x, y):
        return bottom
    return legend.draw_below(canvas, legend.legend_entries(panel.marks), margin, bottom)


def draw_grid(canvas: Canvas, grid: Grid) -> float:
    scales = [_scales(panel) for panel in grid.panels]
    width = canvas.width / grid.columns
    margin = _left_margin(grid.panels, [y for _, y in scales], width)
    bottom = 0.0
    for first in range(0, len(grid.panels), grid.columns):
        row = grid.panels[first : first + grid.columns]
        top = bottom + (7 if first else 3) + _title_height(row, width - margin)
        for column, panel in enumerate(row):
            cell = Area(column * width, top, (column + 1) * width, top)
            bottom = max(bottom, _draw(canvas, panel, *scales[first + column], cell, margin)[2])
    entries = legend.legend_entries(mark for panel in grid.panels for mark in panel.marks)
    return legend.draw_below(canvas, entries, margin, bottom)


def _scales(panel: Panel) -> tuple[Scale, Scale]:
    extents = [extent(mark) for mark in panel.marks]
    x = Scale.fitting(panel.x, [value for across, _ in extents for value in across])
    return x, Scale.fitting(panel.y, [value for _, up in extents for value in up])


def _y_label(panel: Panel, width: float) -> list[str]:
    """For a panel that has `width` for itself and its margins."""
    return shortened(panel.y.label, max(panel.aspect * (width - 50), 70), 3)


def _tick_lines(text: str) -> list[str]:
    return shortened(text, 80, 2)


def _left_margin(panels: Sequence[Panel], scales: Sequence[Scale], width: float) -> float:
    label = max((len(_y_label(panel, width)) for panel in panels), default=0) * LINE_HEIGHT
    ticks = [line for scale in scales for _, text in scale.ticks() for line in _tick_lines(text)]
    return label + 5 + max(map(text_width, ticks), default=0) + 2 + TICK


def _title_height(panels: Sequence[Panel], width: float) -> float:
    lines = max(len(wrapped(panel.title, width - _RIGHT_MARGIN, bold=True)) for panel in panels)
    return lines * LINE_HEIGHT + (3 if lines else 0)


def _draw(canvas: Canvas, panel: Panel, x: Scale, y: Scale, cell: Area, margin: float) -> tuple[Scale, Scale, float]:
    """Returns the scales as placed, and where the text under the panel ends."""
    left, right, top = cell.left + margin, cell.right - _RIGHT_MARGIN, cell.top
    area = Area(left, top, right, top + (right - left) * panel.aspect)
    x, y = x.between(left, right), y.between(area.bottom, top)
    title = wrapped(panel.title, area.width, bold=True)
    canvas.text(left, top + 2 - LINE_HEIGHT * len(title), title, bold=True)
    _draw_y_axis(canvas, _y_label(panel, cell.width), y, area)
    if panel.x.ticks is None:
        places = x([value for value, _ in spaced_ticks(x)])
        canvas.strokes(places, top, places, area.bottom, Pen(GRID, 0.5))
    with canvas.clipped(area):
        for mark in panel.marks:
            draw_mark(mark, canvas, x, y)
    return x, y, draw_x_axis(canvas, x, area)


def _draw_y_axis(canvas: Canvas, label: list[str], y: Scale, area: Area) -> None:
    ticks = y.ticks()
    places = y([value for value, _ in ticks])
    canvas.strokes(area.left, places, area.right, places, Pen(GRID, 0.5))
    canvas.strokes(area.left - TICK, places, area.left, places, Pen())
    canvas.line([area.left] * 2, [area.top, area.bottom], Pen())
    edge, widest = area.left - TICK - 2, 0.0
    for place, (_, text) in zip(places, ticks, strict=True):
        lines = _tick_lines(text)
        canvas.text(edge, place - (len(lines) - 1) * LINE_HEIGHT / 2, lines, "right")
        widest = max([widest, *map(text_width, lines)])
    middle = max((area.top + area.bottom) / 2, area.top + max(map(text_width, label), default=0) / 2)
    canvas.text(edge - widest + 1 - LINE_HEIGHT * len(label), middle, label, "center", upright=True)
