"""Figures, read back from their files."""

import math
import re
import subprocess
import sys
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader

from rocanalysis.report import plots
from rocanalysis.report.document import Document, Figure, Section
from rocanalysis.report.drawing import draw_figures
from rocanalysis.report.plots import Axis, Panel

LONG = "A label that goes on and on about the assay, its maker and its lot " + "W" * 60
EVERY_KIND = [
    plots.roc_panel([plots.Line([0, 0.2, 1], [0, 0.8, 1], LONG), plots.Annotation(1, 1, "≥ 303")], LONG),
    plots.Grid(
        [
            Panel(Axis(LONG, log=True), Axis(LONG), [plots.Histogram([1, 10, 1e4], [2, 1]), plots.Rule(x=0)]),
            Panel(Axis(ticks=[(0, LONG), (1, "b")]), Axis(), [plots.Bars([0, 1], [5, 2])]),
            Panel(Axis(), Axis(), [plots.Points([1], [1e300], lower=[math.nan], upper=[math.inf])]),
            Panel(Axis(), Axis(), []),
        ]
    ),
    plots.Forest(
        [LONG, plots.ForestRow(LONG, 0.1, -math.inf, 0.2, LONG), plots.ForestRow("b", math.nan, math.nan, math.nan)],
        Axis("Difference"),
        0,
        (-0.05, math.inf),
    ),
    plots.Flow([plots.FlowStep(LONG, [LONG]), plots.FlowStep("Kept")], [LONG, "b"]),
]


def document(*drawn, **keys):
    return Document(
        "",
        [
            Section(
                "s",
                "",
                [Figure("../a b", plot, "", "page" if isinstance(plot, plots.Grid) else "column") for plot in drawn],
            )
        ],
        **keys,
    )


def test_marks_stand_where_the_axes_say(tmp_path):
    line = plots.Line([10, 1000], [0.2, 0.6], series=1)
    draw_figures(document(Panel(Axis(limits=(1, 1e4), log=True), Axis(limits=(0, 1)), [line])), tmp_path)
    svg = ElementTree.parse(tmp_path / "01-a-b.svg")
    ticks = {text.text: text for text in svg.iterfind(".//{*}text")}
    path = next(path for path in svg.iterfind(".//{*}path") if "#d55e00" in path.get("style", ""))
    x0, y0, x1, y1 = map(float, re.findall(r"[\d.]+", path.get("d")))
    assert [x0, x1] == pytest.approx([float(ticks[text].get("x")) for text in ("10", "1000")])
    assert [y0, y1] == pytest.approx([float(ticks[text].get("y")) for text in ("0.2", "0.6")], abs=3)


def test_a_roc_plot_is_square_and_its_curve_is_visible(tmp_path):
    draw_figures(document(plots.roc_panel([plots.Line([0, 0, 1], [0, 1, 1])])), tmp_path, for_word=True)
    pixels = np.asarray(Image.open(tmp_path / "01-a-b.png").convert("RGB"))
    rows, columns = np.nonzero((pixels == (0, 0x72, 0xB2)).all(axis=2))
    assert np.ptp(rows) == pytest.approx(np.ptp(columns), abs=2)
    assert np.ptp(rows) > 700


def test_long_labels_stay_on_the_sheet(tmp_path):
    draw_figures(document(*EVERY_KIND), tmp_path, for_word=True)
    paths = sorted(tmp_path.glob("*.png"))
    assert len(paths) == len(EVERY_KIND)
    for path in paths:
        pixels = np.asarray(Image.open(path).convert("L"))
        assert min(edge.min() for edge in (pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1])) > 200, path.name


def test_journal_formats_have_the_width_of_a_column(tmp_path):
    draw_figures(document(EVERY_KIND[0], figure_formats=["pdf", "png"]), tmp_path)
    image = Image.open(tmp_path / "01-a-b.png")
    assert image.info["dpi"][0] == pytest.approx(300, abs=0.01)
    assert image.width == pytest.approx(85 / 25.4 * 300, abs=1)
    assert PdfReader(tmp_path / "01-a-b.pdf").pages[0].mediabox.width == pytest.approx(85 / 25.4 * 72)


def test_files_are_the_same_however_the_work_is_shared_and_matplotlib_is_set(tmp_path):
    figures = document(*EVERY_KIND, figure_formats=["pdf"])
    draw_figures(figures, tmp_path / "whole")
    with matplotlib.rc_context({"font.size": 20, "savefig.bbox": "tight", "text.usetex": True}):
        for part in (1, 0):
            draw_figures(figures, tmp_path / "shared", part, 2)
    whole, shared = ({p.name: p.read_bytes() for p in (tmp_path / name).iterdir()} for name in ("whole", "shared"))
    assert whole == shared


def test_building_a_document_imports_no_drawing_library():
    code = "import sys, rocanalysis.report.study, rocanalysis.report.html; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
