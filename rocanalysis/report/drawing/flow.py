"""Flow diagrams."""

from collections.abc import Sequence

from rocanalysis.report.drawing.canvas import GREY, LINE_HEIGHT, Area, Canvas, Pen, wrapped
from rocanalysis.report.plots import Flow

_PADDING = 4.0
_ARROW = 14.0
_PEN = Pen(GREY, 0.8)


def draw_flow(canvas: Canvas, flow: Flow) -> float:
    centre = canvas.width / 2
    bottom = 1 - _ARROW
    for place, step in enumerate(flow.steps):
        if place:
            _arrow(canvas, centre, bottom, bottom + _ARROW)
        bottom = _boxes(canvas, [step.text], canvas.width * 0.15, canvas.width * 0.85, bottom + _ARROW)
        if step.leaving:
            bottom = _side_box(canvas, step.leaving, centre, bottom)
    if not flow.ends:
        return bottom + 1
    width = (canvas.width - 2) / len(flow.ends)
    centres, fork = [1 + width * (place + 0.5) for place in range(len(flow.ends))], bottom + _ARROW / 2
    canvas.strokes([centre, centres[0]], [bottom, fork], [centre, centres[-1]], fork, _PEN)
    for across in centres:
        _arrow(canvas, across, fork, fork + _ARROW * 0.8)
    return _boxes(canvas, flow.ends, 1, canvas.width - 1, fork + _ARROW * 0.8) + 1


def _boxes(canvas: Canvas, texts: Sequence[str], left: float, right: float, top: float) -> float:
    """A row of boxes of one size. Returns where it ends."""
    pitch = (right - left + 6) / len(texts)
    contents = [_lines(text.split("\n"), pitch - 6) for text in texts]
    bottom = top + 2 * _PADDING + LINE_HEIGHT * max(map(len, contents))
    for place, lines in enumerate(contents):
        area = Area(left + place * pitch, top, left + (place + 1) * pitch - 6, bottom)
        canvas.rectangle(area, Pen.of(0).colour, 0.08, Pen(Pen.of(0).colour, 0.8))
        canvas.text(area.centre, (top + bottom - LINE_HEIGHT * (len(lines) - 1)) / 2, lines, "center")
    return bottom


def _side_box(canvas: Canvas, texts: Sequence[str], stem: float, top: float) -> float:
    left, right = stem + 10, canvas.width - 1
    lines = _lines(texts, right - left)
    area = Area(left, top + 6, right, top + 6 + 2 * _PADDING + LINE_HEIGHT * len(lines))
    middle = (area.top + area.bottom) / 2
    canvas.strokes(stem, [top, middle], [stem, left], [area.bottom, middle], _PEN)
    canvas.rectangle(area, "white", 1, _PEN)
    canvas.text(left + _PADDING, area.top + _PADDING + LINE_HEIGHT / 2, lines)
    return area.bottom - _ARROW / 2


def _lines(texts: Sequence[str], box_width: float) -> list[str]:
    return [line for text in texts for line in wrapped(text, box_width - 2 * _PADDING)]


def _arrow(canvas: Canvas, x: float, top: float, bottom: float) -> None:
    canvas.line([x, x], [top, bottom - 3], _PEN)
    canvas.fill([x - 2.2, x + 2.2, x], [bottom - 4.5, bottom - 4.5, bottom], GREY)
