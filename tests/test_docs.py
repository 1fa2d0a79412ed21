import re

import pytest

import rocanalysis
from docs.generate import files
from rocanalysis.resources import BUNDLED

PAGES = [BUNDLED / "README.md", *sorted((BUNDLED / "docs").glob("*.md"))]


def test_the_reference_page_and_schema_match_the_config():
    for path, text in files().items():
        assert path.read_text(encoding="utf-8") == text, "run python docs/generate.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_python_page_runs_and_names_every_function(monkeypatch):
    text, names = (BUNDLED / "docs" / "python.md").read_text(encoding="utf-8"), {}
    monkeypatch.chdir(BUNDLED)
    exec("\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), names)
    assert names["best"].measures["sensitivity"].estimate >= 0.95
    assert [name for name in dir(rocanalysis) if name not in text and not name.startswith(("_", "sample_size"))] == []
