from html.parser import HTMLParser
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import rocanalysis
from rocanalysis.report.drawing import draw_figures
from rocanalysis.report.html import render_html
from rocanalysis.report.study import study_document
from rocanalysis.resources import BUNDLED


class Page(HTMLParser):
    """A page's visible text, tags and table rows."""

    def __init__(self, html):
        super().__init__()
        self.text, self.tags, self.rows, self.inside = "", [], [], None
        self.feed(html)
        self.text = " ".join(self.text.split())
        self.rows = [[" ".join(cell.split()) for cell in row] for row in self.rows]

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))
        if tag == "tr":
            self.rows.append([])
        if tag in ("td", "th"):
            self.rows[-1].append("")
            self.text += " "
        if tag in ("td", "th", "script", "style"):
            self.inside = tag

    def handle_endtag(self, tag):
        if tag == self.inside:
            self.inside = None

    def handle_data(self, data):
        if self.inside not in ("script", "style"):
            self.text += data
        if self.inside in ("td", "th"):
            self.rows[-1][-1] += data

    def row(self, heading):
        return next(row[1:] for row in self.rows if row[0] == heading)


@pytest.fixture(scope="session")
def render(tmp_path_factory):
    def render(document, base_dir=None, **options):
        folder = tmp_path_factory.mktemp("report")
        draw_figures(document, folder, **options)
        html = render_html(document, folder, base_dir or folder)
        return SimpleNamespace(document=document, folder=folder, html=html, page=Page(html))

    return render


@pytest.fixture(scope="session")
def report(render):
    def report(data, *, base_dir=None, for_word=False, **keys):
        results = rocanalysis.analyze(data, **{"replicates": 200} | keys).results
        rendered = render(study_document(results), base_dir, for_word=for_word)
        rendered.results = results
        return rendered

    return report


@pytest.fixture(scope="session")
def ckbb(report):
    markers = {"ckbb": {"label": "CK-BB", "unit": "U/l", "cutoffs": [100]}}
    keys = {"outcome": "outcome", "positive": "sequelae", "markers": markers, "prevalence": 0.1}
    return report(BUNDLED / "data/ckbb.csv", **keys, partial_auc={"fpr": [[0, 0.2]]}, for_word=True)


@pytest.fixture
def frame():
    """25 positives and 35 negatives, with a marker `x` that tells them apart."""
    status = np.repeat([1, 0], [25, 35])
    return pd.DataFrame({"y": status, "x": np.random.default_rng(2).normal(1.2 * status).round(3)})
