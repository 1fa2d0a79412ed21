"""The one renderer of `report.plots`. Importing it imports matplotlib; building a document does not."""

from pathlib import Path

from rocanalysis.report.document import Document, Figure
from rocanalysis.report.drawing.canvas import Canvas, house_style
from rocanalysis.report.drawing.flow import draw_flow
from rocanalysis.report.drawing.forest import draw_forest
from rocanalysis.report.drawing.panel import draw_grid, draw_panel
from rocanalysis.report.plots import Flow, Forest, Grid, Panel

_POINTS_PER_MM = 72 / 25.4


def draw_figures(document: Document, folder: Path, part: int = 0, parts: int = 1, *, for_word: bool = False) -> None:
    """Writes every `parts`-th figure from the `part`-th on, so that jobs can share the work."""
    formats = {"svg", *document.figure_formats, *(["png"] if for_word else [])}
    folder.mkdir(parents=True, exist_ok=True)
    with house_style():
        for figure, stem in list(document.figures.items())[part::parts]:
            canvas = Canvas(figure.millimetres * _POINTS_PER_MM)
            height = _draw(canvas, figure)
            for extension in sorted(formats):
                canvas.save(folder / f"{stem}.{extension}", height)


def _draw(canvas: Canvas, figure: Figure) -> float:
    match figure.plot:
        case Panel():
            return draw_panel(canvas, figure.plot)
        case Grid():
            return draw_grid(canvas, figure.plot)
        case Forest():
            return draw_forest(canvas, figure.plot)
        case Flow():
            return draw_flow(canvas, figure.plot)
