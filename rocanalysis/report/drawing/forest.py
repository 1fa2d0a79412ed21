"""Forest plots."""

import math
from dataclasses import replace

from rocanalysis.report.drawing.canvas import GREY, LINE_HEIGHT, Area, Canvas, Pen, text_width, wrapped
from rocanalysis.report.drawing.scale import Scale, draw_x_axis
from rocanalysis.report.plots import Forest, ForestRow

_GAP = 8.0
_ROW_PADDING = 3.5


def draw_forest(canvas: Canvas, forest: Forest) -> float:
    estimates = [row for row in forest.rows if isinstance(row, ForestRow)]
    indent = 2.0 if len(estimates) == len(forest.rows) else 9.0
    texts = [text_width(forest.text_heading, bold=True), *(text_width(row.text) for row in estimates)]
    text_room = min(max(texts), 0.36 * canvas.width)
    label_room = min(0.38 * canvas.width, 0.62 * canvas.width - text_room)
    label_width = min(max((text_width(row.label) for row in estimates), default=0), label_room)
    left, right = indent + label_width + _GAP, canvas.width - text_room - _GAP - 2
    top = LINE_HEIGHT + 4 if forest.text_heading else 2
    labels = [
        wrapped(row, canvas.width - 4, bold=True) if isinstance(row, str) else wrapped(row.label, label_width)
        for row in forest.rows
    ]
    numbers = [[] if isinstance(row, str) else wrapped(row.text, text_room) for row in forest.rows]
    heights = [LINE_HEIGHT * max(*map(len, pair), 1) + _ROW_PADDING for pair in zip(labels, numbers, strict=True)]
    area = Area(left, top, right, top + sum(heights) + 2)
    x = _draw_background(canvas, forest, estimates, area)
    canvas.text(canvas.width - 2, LINE_HEIGHT / 2 + 1, [forest.text_heading], "right", bold=True)
    for row, label, number, height in zip(forest.rows, labels, numbers, heights, strict=True):
        first_line = top + (LINE_HEIGHT + _ROW_PADDING) / 2
        if isinstance(row, str):
            # A long heading interrupts the reference line.
            behind = Area(0, top + 1, max(text_width(line, bold=True) for line in label or [""]) + 4, top + height)
            canvas.rectangle(behind, "white", 1)
            canvas.text(2, first_line + 1, label, bold=True)
        else:
            canvas.text(indent, first_line, label)
            canvas.text(canvas.width - 2, first_line, number, "right")
            _draw_estimate(canvas, row, x, top + height / 2)
        top += height
    return draw_x_axis(canvas, x, area)


def _draw_background(canvas: Canvas, forest: Forest, estimates: list[ForestRow], area: Area) -> Scale:
    values = [value for row in estimates for value in (row.estimate, row.lower, row.upper)]
    values += [*(forest.margins or ()), *([] if forest.reference is None else [forest.reference])]
    x = Scale.fitting(forest.axis, values).between(area.left, area.right)
    if forest.margins:
        low, high = map(x.inside, forest.margins)
        canvas.rectangle(replace(area, left=low, right=high), GREY, 0.16)
    if forest.reference is not None and x.inside(forest.reference) == x(forest.reference):
        canvas.line(x([forest.reference] * 2), [area.top, area.bottom], Pen(GREY, 0.8, (4, 2)))
    return x


def _draw_estimate(canvas: Canvas, row: ForestRow, x: Scale, y: float) -> None:
    pen = replace(Pen.of(row.series), dashes=(), shape="s")
    if not math.isnan(row.lower) and not math.isnan(row.upper):
        canvas.line([x.inside(row.lower), x.inside(row.upper)], [y, y], pen)
        for limit, arrow in ((row.lower, "<"), (row.upper, ">")):
            if x.inside(limit) != x(limit):
                canvas.points([x.inside(limit)], [y], replace(pen, shape=arrow), 4)
    if x.inside(row.estimate) == x(row.estimate):
        canvas.points(x([row.estimate]), [y], pen)
