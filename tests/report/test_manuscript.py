"""The author's own text and templates, and the outputs that go to a journal."""

import csv
import re
import sys
import time

import docx
import openpyxl
import pytest
from PIL import Image
from pypdf import PdfReader

import rocanalysis
from rocanalysis.report.document import Document, Paragraph, Section
from rocanalysis.report.estimates import write_estimates
from rocanalysis.report.pdf import PangoMissingError, print_pdf
from rocanalysis.report.word import write_docx
from rocanalysis.report.word_styles import column_shares
from rocanalysis.report.workbook import write_workbook

AWKWARD = """=<script>{{7*7}}$a$"'/../&"""
LETTERS = "Příliš żółć αβγ"


def note(**keys):
    return Document("Note", [Section("summary", "Summary", [Paragraph("Our <words>.")])], **keys)


@pytest.fixture(scope="module")
def printed(ckbb):
    print_pdf(ckbb.html, ckbb.folder / "report.pdf")
    return PdfReader(ckbb.folder / "report.pdf")


def test_the_pdf_is_short_searchable_and_on_a4(printed):
    assert len(printed.pages) <= 7
    assert [round(side) for side in printed.pages[0].mediabox[2:]] == [595, 842]
    first = " ".join(printed.pages[0].extract_text().split())
    assert all(words in first for words in ("0.824", "Contents", "False positive rate", f"1 / {len(printed.pages)}"))
    assert "Methods" in " ".join(entry.title for entry in printed.outline[1] if not isinstance(entry, list))
    whole = "".join(page.extract_text() for page in printed.pages)
    assert "Piecewise linear" in whole
    assert "slider" not in whole


def test_no_line_ends_early_before_bold_text(tmp_path):
    lines = (f'<p style="width: {width}px">One two three four <strong>five</strong></p>' for width in range(90, 170, 2))
    print_pdf("".join(lines), tmp_path / "lines.pdf")
    text = "\n".join(page.extract_text() for page in PdfReader(tmp_path / "lines.pdf").pages)
    assert len(re.findall("One two", text)) == 40


def test_word_gives_every_column_room_for_its_longest_word():
    header, row = ["Comparison", "Interval", "DeLong p"], ["word " * 12, "word " * 12, "0.5"]
    shares = column_shares([*header, *header], [[*row, *row]])
    # 'DeLong' is 11 mm wide in bold Arial of 8.5 points, and Word pads a cell by 3.8 mm.
    assert 174 * shares[2] / sum(shares) > 14.8


def test_word_has_the_wording_and_the_numbers_of_the_html(ckbb):
    write_docx(ckbb.document, ckbb.folder, ckbb.folder, ckbb.folder / "report.docx")
    word = docx.Document(ckbb.folder / "report.docx")
    body = [" ".join(each.text.split()) for each in word.paragraphs if each.style.name in ("Normal", "Caption")]
    assert len(body) > 20
    assert [text for text in body if text.removeprefix("Data: ") not in ckbb.page.text] == []
    rows = [[" ".join(cell.text.split()) for cell in row.cells] for table in word.tables for row in table.rows]
    assert all(row in ckbb.page.rows or row[:1] in ckbb.page.rows for row in rows)
    assert len(word.inline_shapes) == len(ckbb.document.figures)


def test_the_workbook_holds_estimates_curves_and_thresholds(ckbb, tmp_path):
    write_workbook(ckbb.results, tmp_path / "tables.xlsx")
    book = openpyxl.load_workbook(tmp_path / "tables.xlsx")

    def records(name):
        header, *rows = book[name].values
        return [dict(zip(header, row, strict=True)) for row in rows]

    assert len(records("Estimates")) == len(ckbb.results.rows)
    assert records("Estimates")[0]["estimate"] == pytest.approx(626.5 / 760, abs=1e-15)
    best = next(row for row in records("Thresholds") if row["cutoff"] == 303)
    assert (best["positive_when"], best["true_positives"], best["positive_likelihood_ratio"]) == ("≥ 303", 21, "∞")
    points = [(row["fpr"], row["sensitivity"]) for row in records("ROC curves") if row["method"] == "empirical"]
    assert (points[0], points[-1]) == ((0, 0), (1, 1))


def test_estimates_keep_their_full_precision(ckbb, tmp_path):
    write_estimates(ckbb.results, tmp_path / "estimates.csv")
    with (tmp_path / "estimates.csv").open(encoding="utf-8") as file:
        for line, row in zip(csv.DictReader(file), ckbb.results.rows, strict=True):
            assert repr(float(line["estimate"] or "nan")) == repr(row.estimate)
            assert "nan" not in line.values()


def test_files_do_not_depend_on_the_clock(ckbb, tmp_path, monkeypatch):
    def write(folder):
        folder.mkdir()
        print_pdf("<p>Text</p>", folder / "report.pdf")
        write_docx(note(), folder, folder, folder / "report.docx")
        write_workbook(ckbb.results, folder / "tables.xlsx")
        return {path.name: path.read_bytes() for path in folder.iterdir()}

    first, later = write(tmp_path / "first"), time.time() + 1e6
    monkeypatch.setattr(time, "time", lambda: later)
    assert write(tmp_path / "second") == first


def test_users_text_stays_text_everywhere(report, frame, tmp_path):
    frame = frame.assign(y=frame.y.map({1: LETTERS, 0: "<b>no</b>"})).rename(columns={"x": AWKWARD})
    keys = {"title": AWKWARD + LETTERS + "\x00", "authors": [AWKWARD], "text": {"discussion": AWKWARD}}
    markers = {AWKWARD: {"unit": "</script>"}}
    rendered = report(
        frame, outcome="y", positive=LETTERS, markers=markers, estimators="empirical", for_word=True, **keys
    )
    tags = [tag for tag, _ in rendered.page.tags]
    assert tags.count("script") == rendered.html.count("</script>") == 2, "the explorer's data and its code"
    assert AWKWARD + LETTERS in rendered.page.text
    assert all(re.fullmatch(r"[\w-]+\.(svg|png)", path.name) for path in rendered.folder.iterdir())
    assert "{{7*7}}$a$" in next(rendered.folder.glob("*distributions.svg")).read_text(encoding="utf-8")

    print_pdf(rendered.html, tmp_path / "report.pdf")
    assert AWKWARD + LETTERS in " ".join(PdfReader(tmp_path / "report.pdf").pages[0].extract_text().split())
    write_docx(rendered.document, rendered.folder, tmp_path, tmp_path / "report.docx")
    assert docx.Document(tmp_path / "report.docx").paragraphs[0].text.strip() == AWKWARD + LETTERS
    write_workbook(rendered.results, tmp_path / "tables.xlsx")
    cells = [cell for sheet in openpyxl.load_workbook(tmp_path / "tables.xlsx") for row in sheet for cell in row]
    assert {cell.data_type for cell in cells if cell.value == AWKWARD} == {"s"}
    write_estimates(rendered.results, tmp_path / "estimates.csv")
    with (tmp_path / "estimates.csv").open(encoding="utf-8") as file:
        assert {line["marker"] for line in csv.DictReader(file)} == {f"'{AWKWARD}"}


def test_the_html_needs_nothing_beside_it(ckbb):
    addresses = [value for _, attrs in ckbb.page.tags for name, value in attrs.items() if name in ("src", "href")]
    assert all(address.startswith(("data:", "#")) for address in addresses)
    anchors = {attrs.get("id") for _, attrs in ckbb.page.tags}
    assert {address[1:] for address in addresses if address.startswith("#")} <= anchors
    assert str(ckbb.folder) not in ckbb.html


def test_printing_reads_no_file(tmp_path):
    Image.new("RGB", (9, 9)).save(tmp_path / "private.png")
    print_pdf(f'<img src="{(tmp_path / "private.png").as_uri()}">', tmp_path / "report.pdf")
    assert not PdfReader(tmp_path / "report.pdf").pages[0].images


def test_without_pango_the_message_says_what_to_install(tmp_path, monkeypatch):
    (tmp_path / "weasyprint.py").write_text("raise OSError('cannot load library')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "weasyprint", raising=False)
    with pytest.raises(PangoMissingError, match=r"(?s)apt install.*brew install.*pacman"):
        print_pdf("<p>Text</p>", tmp_path / "report.pdf")


def test_the_authors_own_parts(report, frame, tmp_path):
    Image.new("RGB", (3000, 300)).save(tmp_path / "logo.jpg")
    keys = {"authors": ["First", "Second"], "logo": "logo.jpg", "text": {"methods": "One\nline.\n\nAnother."}}
    rendered = report(frame, outcome="y", markers=["x"], stard={6: "Adults."}, base_dir=tmp_path, **keys)
    assert "First, Second" in rendered.page.text
    assert '<p class="body">One line.</p>' in rendered.html
    assert '<img class="logo" src="data:image/png' in rendered.html
    assert rendered.page.row("6")[1:] == ["Supplied", "Adults."]
    assert [rendered.page.row(item)[1] for item in ("19", "20", "30")] == ["Generated", "Missing", "Missing"]
    assert "complian" not in rendered.page.text


def test_an_unknown_stard_item_is_refused(frame):
    with pytest.raises(rocanalysis.InputError, match="no item '10'"):
        rocanalysis.analyze(frame, outcome="y", markers=["x"], stard={10: "Text"})


def test_a_template_overrides_one_section(render, tmp_path):
    (tmp_path / "mine").mkdir()
    override = '{% extends "section.html" %}{% block content %}<p>Before.</p>{{ content }}{% endblock %}'
    (tmp_path / "mine/summary.html").write_text(override)
    assert "Summary Before.Our <words>." in render(note(templates="mine"), tmp_path).page.text


@pytest.mark.parametrize(
    ("keys", "content", "message"),
    [
        ({"templates": "absent"}, b"", "no folder 'absent'"),
        ({"templates": "."}, b"\n{% if %}", "summary.html, line 2"),
        ({"templates": "."}, b"{{ nothing }}", "'nothing' is undefined"),
        ({"templates": "."}, "Příliš".encode("cp1250"), "UTF-8"),
        ({"logo": "absent.png"}, b"", "no file 'absent.png'"),
        ({"logo": "summary.html"}, b"", "cannot be read as an image"),
    ],
)
def test_a_bad_template_or_logo_is_named(render, tmp_path, keys, content, message):
    (tmp_path / "summary.html").write_bytes(content)
    with pytest.raises(rocanalysis.InputError, match=message):
        render(note(**keys), tmp_path)
