"""The threshold explorer in real Chromium, against counts taken from the data and the report's own numbers."""

import shutil

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from rocanalysis.report.numbers import PERCENT
from rocanalysis.resources import BUNDLED

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def show(browser):
    def show(rendered, **options):
        (rendered.folder / "report.html").write_text(rendered.html, encoding="utf-8")
        page = browser.new_page(offline=True, **options)
        page.on("pageerror", problems.append)
        page.on("request", lambda request: request.url.startswith(("file:", "data:")) or problems.append(request.url))
        page.goto((rendered.folder / "report.html").as_uri())
        return page

    problems = []
    yield show
    assert not problems


def shown(page):
    cells = page.eval_on_selector_all("[data-shows]", "all => all.map(cell => [cell.dataset.shows, cell.textContent])")
    return {name: " ".join(text.split()) for name, text in cells}


def expected(called, is_positive, prevalence):
    tp, fp = (called & is_positive).sum(), (called & ~is_positive).sum()
    fn, tn = is_positive.sum() - tp, (~is_positive).sum() - fp
    hits, passes = tp / (tp + fn), tn / (tn + fp)
    cleared = passes * (1 - prevalence) + (1 - hits) * prevalence
    return {
        "tp": str(tp),
        "fp": str(fp),
        "fn": str(fn),
        "tn": str(tn),
        "sensitivity": PERCENT(hits),
        "specificity": PERCENT(passes),
        "ppv": PERCENT(hits * prevalence / (hits * prevalence + (1 - passes) * (1 - prevalence))),
        "npv": PERCENT(passes * (1 - prevalence) / cleared) if cleared else "undefined",
    }


def test_it_opens_on_the_reports_own_numbers(ckbb, show):
    values = shown(show(ckbb))
    assert values["rule"] == "≥ 303 U/l"
    for name in ("ppv", "npv"):
        row = ckbb.results.row(name, "empirical", marker="ckbb", setting="youden, prevalence 0.1")
        assert values[name] == PERCENT(row.estimate)


def test_the_keyboard_reaches_every_cutoff(ckbb, show):
    data, page = pd.read_csv(BUNDLED / "data/ckbb.csv"), show(ckbb)
    page.fill("[type=number]", "23")
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Home")
    for cutoff in sorted(set(data.ckbb)):
        values = shown(page)
        assert values.pop("rule") == f"≥ {cutoff} U/l"
        assert values == expected(data.ckbb >= cutoff, data.outcome == "sequelae", 0.23)
        page.keyboard.press("ArrowRight")


def test_pointing_looks_and_clicking_chooses(ckbb, show):
    page = show(ckbb)
    page.locator(".explorer svg").scroll_into_view_if_needed()
    box = page.locator("polyline").bounding_box()
    corner = box["x"] + box["width"] * 5 / 19, box["y"] + box["height"] * 9 / 40
    page.mouse.move(*corner)
    assert (shown(page)["tp"], shown(page)["fp"]) == ("31", "5")
    page.mouse.move(0, 0)
    assert shown(page)["tp"] == "21"
    page.mouse.click(*corner)
    page.mouse.move(0, 0)
    assert shown(page)["tp"] == "31"
    page.click("text=Reset")
    assert shown(page)["tp"] == "21"


def test_a_lower_marker_in_a_case_control_study(report, frame, show):
    frame["x"] = -frame.x
    page = show(report(frame, outcome="y", markers={"x": {"direction": "lower"}}, design="case_control"))
    assert shown(page)["ppv"] == "enter a prevalence"
    page.fill("[type=number]", "0.5")
    page.locator("[type=range]").fill("10")
    values, cutoff = shown(page), sorted(set(frame.x))[10]
    assert values.pop("rule") == f"≤ {cutoff}".replace("-", "−")
    assert values == expected(frame.x <= cutoff, frame.y == 1, 0.005)


def test_it_rounds_as_the_report_does(ckbb, show):
    shares = [k / n for n in (16, 80, 400, 2000, 30_000) for k in (*range(17), *range(n - 16, n + 1))]
    assert show(ckbb).evaluate("shares => shares.map(percent)", shares) == [PERCENT(share) for share in shares]


def test_it_is_hidden_without_javascript_and_in_print(ckbb, show):
    plain = show(ckbb, java_script_enabled=False)
    assert plain.is_visible("text=Youden's J")
    assert not plain.is_visible(".explorer")
    page = show(ckbb)
    assert page.is_visible(".explorer")
    page.emulate_media(media="print")
    assert not page.is_visible(".explorer")


def test_the_page_fits_a_phone(ckbb, show):
    page = show(ckbb, viewport={"width": 360, "height": 740})
    page.click("summary:has-text('Other intervals')")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
