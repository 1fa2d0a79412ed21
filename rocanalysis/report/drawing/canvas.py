"""Lines, shapes and text on a sheet, placed in points from its top left corner.

Matplotlib's axes, ticks and legends take most of a figure's time. Placing its plain artists by measure is
several times faster, and lets long labels wrap.
"""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Bbox, TransformedBbox
from numpy.typing import ArrayLike

from rocanalysis.report.text import printable

FONT_SIZE = 8.0
LINE_HEIGHT = 10.0
INK, GREY, GRID = "#1d2733", "#76818d", "#e6e9ed"
Dashes = tuple[float, ...]
DASHES: dict[str, Dashes] = {"solid": (), "dashed": (4, 2), "dotted": (1, 1.6)}

# Okabe and Ito's colours for colour-blind readers, without their yellow, and then three of Paul Tol's.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#222222", "#56b4e9", "#882255", "#999933",
            "#332288")  # fmt: skip
_PATTERNS: tuple[Dashes, ...] = ((), (4, 1.5), (1, 1.2), (5, 1.2, 1, 1.2), (2.2, 1.2), (8, 1.5), ())
_SHAPES = "os^Dv<>phX"
_NO_DATE: dict[str, dict[str, None]] = {
    ".svg": dict.fromkeys(["Date", "Creator", "Format", "Type"]),
    ".pdf": {"CreationDate": None},
    ".png": {},
}


@contextmanager
def house_style() -> Iterator[None]:
    """The same figures whatever the user's own matplotlib settings."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams["font.family"] = ["sans-serif", "DejaVu Sans"]
        matplotlib.rcParams["font.sans-serif"] = ["Arial", "Liberation Sans", "Helvetica", "DejaVu Sans"]
        matplotlib.rcParams["text.parse_math"] = False
        matplotlib.rcParams["svg.fonttype"] = "none"
        matplotlib.rcParams["svg.hashsalt"] = "rocanalysis"
        matplotlib.rcParams["pdf.fonttype"] = 42
        # SVG text is set by the viewer, which has more fonts to fall back on.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


@dataclass(frozen=True)
class Pen:
    colour: str = INK
    width: float = 0.6
    dashes: Dashes = ()
    shape: str = "o"

    @staticmethod
    def of(series: int | None, width: float = 1.3) -> "Pen":
        if series is None:
            return Pen(GREY, width)
        colour, shape = _COLOURS[series % len(_COLOURS)], _SHAPES[series % len(_SHAPES)]
        return Pen(colour, width, _PATTERNS[series % len(_PATTERNS)], shape)


@dataclass(frozen=True)
class Area:
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2


@cache
def text_width(text: str, bold: bool = False) -> float:
    font = FontProperties(size=FONT_SIZE, weight="bold" if bold else "normal")
    return float(text_to_path.get_text_width_height_descent(printable(text), font, ismath=False)[0])


def wrapped(text: str, width: float, bold: bool = False) -> list[str]:
    """`text` in lines no wider than `width`. A word is cut only if it is wider by itself."""
    words = [word for word in text.replace("\n", " ").replace("\t", " ").split(" ") if word]
    if text_width(whole := " ".join(words), bold) <= width:
        return [whole] if whole else []
    lines: list[str] = []
    for word in words:
        if lines and text_width(f"{lines[-1]} {word}", bold) <= width:
            lines[-1] += f" {word}"
        elif text_width(word, bold) <= width:
            lines.append(word)
        else:
            letters = max(1, int(0.95 * len(word) * width / text_width(word, bold)))
            lines += [word[start : start + letters] for start in range(0, len(word), letters)]
    return lines


def shortened(text: str, width: float, most_lines: int) -> list[str]:
    """Wrapped, and cut short with an ellipsis where a figure has no room for more."""
    lines = wrapped(text, width)
    return lines if len(lines) <= most_lines else [*lines[: most_lines - 1], lines[most_lines - 1][:-1] + "…"]


class Canvas:
    """What is added later lies on top. The height is settled last, when the contents are known."""

    def __init__(self, width: float) -> None:
        self.width = width
        self._figure = Figure()
        self._to_inches = Affine2D()
        self._transform = self._to_inches + self._figure.dpi_scale_trans
        self._clip: TransformedBbox | None = None

    @contextmanager
    def clipped(self, area: Area) -> Iterator[None]:
        corners = Bbox([[area.left, area.top], [area.right, area.bottom]])
        self._clip = TransformedBbox(corners, self._transform)
        yield
        self._clip = None

    def line(self, x: ArrayLike, y: ArrayLike, pen: Pen) -> None:
        """NaN breaks the line, so one call can draw many strokes."""
        line = Line2D(x, y, color=pen.colour, linewidth=pen.width, solid_capstyle="butt")
        if pen.dashes:
            line.set_dashes(pen.dashes)
        self._add(line)

    def strokes(self, x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, pen: Pen) -> None:
        ends = np.array(np.broadcast_arrays(x0, x1, np.nan, y0, y1, np.nan), dtype=float).reshape(6, -1)
        self.line(ends[:3].T.ravel(), ends[3:].T.ravel(), pen)

    def points(self, x: ArrayLike, y: ArrayLike, pen: Pen, size: float = 4.5) -> None:
        line = Line2D(x, y, linestyle="none", marker=pen.shape, markersize=size, color=pen.colour)
        line.set_markeredgewidth(0.3)
        self._add(line)

    def fill(self, x: ArrayLike, y: ArrayLike, colour: str, opacity: float = 1, edge: Pen | None = None) -> None:
        outline = {"edgecolor": edge.colour, "linewidth": edge.width} if edge else {"linewidth": 0}
        polygon = Polygon(np.column_stack([x, y]), facecolor=(colour, opacity))
        polygon.set(**outline)
        self._add(polygon)

    def rectangle(self, area: Area, colour: str, opacity: float = 1, edge: Pen | None = None) -> None:
        x, y = [area.left, area.right, area.right, area.left], [area.top, area.top, area.bottom, area.bottom]
        self.fill(x, y, colour, opacity, edge)

    def text(
        self,
        x: float,
        y: float,
        lines: list[str],
        align: Literal["left", "center", "right"] = "left",
        *,
        bold: bool = False,
        upright: bool = False,
    ) -> None:
        """The first line is centred on `y` and the others follow; `upright` text runs up, from `x` on."""
        for place, line in enumerate(lines):
            offset = place * LINE_HEIGHT + 0.35 * FONT_SIZE
            at = (x + offset, y) if upright else (x, y + offset)
            text = Text(
                *at,
                printable(line),
                color=INK,
                fontsize=FONT_SIZE,
                fontweight="bold" if bold else "normal",
                horizontalalignment=align,
                rotation=90 if upright else 0,
                rotation_mode="anchor",
            )
            self._add(text)

    def save(self, path: Path, height: float) -> None:
        self._to_inches.clear().translate(0, -height).scale(1 / 72, -1 / 72)
        self._figure.set_size_inches(self.width / 72, height / 72)
        self._figure.savefig(path, dpi=300, metadata=_NO_DATE[path.suffix])

    def _add(self, artist: Artist) -> None:
        artist.set_transform(self._transform)
        artist.set_zorder(0)
        artist.set_snap(False)
        artist.set_clip_box(self._clip)
        self._figure.add_artist(artist)
