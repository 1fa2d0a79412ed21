"""What a study's report says. Expected counts come from the thesis, Hanley and McNeil, or the test's own data."""

import re

import numpy as np
import pandas as pd
import pytest

import rocanalysis
from rocanalysis.report.document import Figure, Paragraph, walk
from rocanalysis.report.headlines import headlines
from rocanalysis.report.plots import Line
from rocanalysis.report.study import study_document
from rocanalysis.report.text import plain
from rocanalysis.resources import BUNDLED
from rocanalysis.results import Results

# The names in `Row.interval` that the methods have a sentence for. A new one needs its sentence first.
DESCRIBED_INTERVALS = {
    *("score", "wald", "logit", "hanley_mcneil", "bootstrap", "bayesian_bootstrap", "near_optimal", "quantile"),
    *("delta", "delta_log", "delta_probit", "ellipse", "pivotal", "tango"),
    *(name + way for name in ("wilson", "modified_wilson", "mover") for way in ("", "_optimism", "_out_of_bag")),
}


def section(rendered, name):
    text = rendered.page.text
    titles = [f"{rendered.document.labels[each]} {each.title}" for each in rendered.document.sections]
    place = [each.name for each in rendered.document.sections].index(name)
    start = text.index(titles[0]) if place == 0 else text.rindex(titles[place])
    return text[start : text.index("Contents") if place == 0 else text.rindex(titles[place + 1])]


def test_the_summary_gives_the_answer(ckbb):
    summary = section(ckbb, "summary")
    assert "59 subjects: 40 positive (sequelae) and 19 negative" in summary
    assert "(AUC) of 0.824 (95% CI" in summary
    assert "cut-off ≥ 303 U/l (highest Youden index) gave sensitivity 52.5% (21/40;" in summary
    assert "pre-specified cut-off ≥ 100 U/l" in summary
    assert re.search(r"0\.525 validated 0\.[34]", summary)
    assert not re.search("good|excellent|binormal", summary, re.IGNORECASE)


def test_each_printed_cutoff_reproduces_its_table(ckbb):
    data = pd.read_csv(BUNDLED / "data/ckbb.csv")
    rows = ckbb.page.rows
    tables = [(row[0], rows[place + 1]) for place, row in enumerate(rows) if re.match(r"≥ \d+ U/l: ", row[0])]
    assert len(tables) == 3
    for heading, positive_tests in tables:
        called = data[data.ckbb >= float(heading.split()[1])]
        hits = (called.outcome == "sequelae").sum()
        assert positive_tests[1].startswith(f"{hits}/40 (")
        assert positive_tests[2].startswith(f"{len(called) - hits}/19 (")


def test_the_classical_interval_stands_beside_the_leading_one(ckbb):
    # pROC's ci.auc, by DeLong's method.
    assert ckbb.page.row("AUC, classical Wald interval")[:3] == ["0.824", "0.719 to 0.930", "0.0537"]


def test_the_headline_leads_with_the_cutoff_fixed_in_advance(ckbb):
    (line,) = map(str, headlines(ckbb.results))
    assert line.startswith("CK-BB: AUC 0.824 (95% CI 0.")
    assert line.endswith("at ≥ 100 U/l, sensitivity 85.0% and specificity 47.4%")  # 34/40 and 9/19


def test_stored_results_give_the_same_report(ckbb, render):
    stored = Results.model_validate_json(ckbb.results.model_dump_json())
    assert render(study_document(stored)).html == ckbb.html


def test_the_methods_account_for_every_kind_of_interval(report, frame):
    keys = {"partial_auc": {"fpr": [[0, 0.5]]}, "cutoff_rules": {"costs": {"false_negative": 2}}, "grey_zone": {}}
    rendered = report(frame, outcome="y", markers={"x": {"cutoffs": [0]}}, prevalence=0.2, **keys)
    assert {row.interval for row in rendered.results.rows} - {""} <= DESCRIBED_INTERVALS
    assert any(figure.name == "Costs of x" for figure in rendered.document.figures)


def test_the_methods_cover_just_what_was_run(ckbb, report, frame):
    frame["id"] = np.arange(60) // 2
    narrow = report(frame, outcome="y", markers=["x"], estimators="empirical", cluster="id", confidence=0.9)
    for word in ("McClish", "Box–Cox", "kernel", "Bayes' theorem", "DeLong", "95%"):
        assert word in ckbb.page.text
        assert word not in narrow.page.text
    assert "Obuchowski" in section(narrow, "methods")
    assert "Obuchowski" not in ckbb.page.text
    assert "covers 60 observations: " in narrow.page.text
    assert "from 30 subjects (12 positive, 17 negative and 1 with both statuses)" in section(narrow, "summary")


def test_paired_yes_or_no_tests_lead_with_mcnemar(report, frame):
    frame = frame.assign(a=frame.y, b=np.where(frame.index >= 45, 1, frame.y))
    frame.loc[[0, 30], "a"] = 0, 1
    rendered = report(frame, outcome="y", markers=["a", "b"])
    assert re.search("specificity .*?was higher for a than for b", section(rendered, "summary"))
    assert {row.interval for row in rendered.results.rows} - {""} <= DESCRIBED_INTERVALS
    assert "Tango" in section(rendered, "methods")


def test_a_marker_above_all_the_others_is_named(report, frame):
    noise = {name: np.random.default_rng(ord(name)).normal(size=60) for name in "abcd"}
    frame = frame.assign(x=frame.x + 3 * frame.y, **noise)
    rendered = report(frame, outcome="y", markers=["a", "x", "b", "c", "d"], estimators="empirical")
    assert "It is higher for x than for each of the others" in section(rendered, "summary")


def test_margins_that_were_not_tested_are_not_counted_as_failed(report, frame):
    frame = frame.assign(a=frame.x + np.random.default_rng(1).normal(size=60), flat=1.5, level=2.5)
    keys = {"outcome": "y", "estimators": "empirical", "equivalence": {"margin": 0.05}}
    some = section(report(frame, markers=["x", "a", "flat"], **keys), "summary")
    assert re.search(r"In AUC, x .* 2 further pairs could not be tested", some)
    none = report(frame, markers=["x", "flat", "level"], **keys).page.text
    assert "Equivalence in AUC could not be tested" in none
    assert "two one-sided tests" not in none


def test_ratings_are_named(report):
    levels = ["definitely normal", "probably normal", "questionable", "probably abnormal", "definitely abnormal"]
    keys = {"outcome": "status", "positive": "abnormal", "count": "patients", "markers": {"rating": {"levels": levels}}}
    page = report(BUNDLED / "data/hanley_mcneil.csv", **keys).page
    assert page.row("≥ probably abnormal")[:2] == ["44/51 (86.3%)", "45/58 (77.6%)"]
    assert page.row("Ordinal binormal")[0] == "0.911"
    assert "10 rows of data, which stand for 109 subjects" in page.text


def test_an_interval_across_chance_settles_nothing(report, frame):
    frame["x"] = np.tile([1.5, 2.5, 3.5, 4.5], 15)
    summary = section(report(frame, outcome="y", markers=["x"]), "summary")
    assert "neither show that it tells the two classes apart, nor that it does not" in summary


def test_a_marker_against_its_direction_is_flagged_on_the_first_page(report, frame):
    summary = section(report(frame, outcome="y", markers={"x": {"direction": "lower"}}), "summary")
    assert "points the opposite way" in summary
    assert "Cautions" in summary
    assert "better than chance (" not in summary


def test_a_lower_marker_is_plotted_and_worded_in_its_own_units(report, frame):
    frame["x"] = -frame.x
    rendered = report(frame, outcome="y", markers={"x": {"direction": "lower"}}, grey_zone={"specificity": 0.8})
    assert re.search(r"results > \S+ rule out .*? results ≤ \S+ rule in", rendered.page.text)
    figure = next(b for b in walk(rendered.document.sections) if isinstance(b, Figure) and b.name.startswith("Thresh"))
    line = next(mark for mark in figure.plot.marks if isinstance(mark, Line) and mark.label == "Sensitivity")
    assert line.step == "post"
    assert line.y == pytest.approx([(frame.x[:25] <= cutoff).mean() for cutoff in line.x])


def test_a_two_sided_rule_reaches_the_summary(report, frame):
    frame["x"] = np.r_[np.arange(12) - 50.5, np.arange(13) + 50.5, np.arange(35) - 17.5]
    summary = section(report(frame, outcome="y", markers=["x"]), "summary")
    assert "two-sided rule ≤ −39.5 or ≥ 50.5 gave sensitivity 100.0% (25/25" in summary
    assert summary.index("two-sided rule") < summary.index("highest Youden index")
    assert summary.count("tends to flatter") == 1
    assert "neither show" not in summary


def test_tied_cutoffs_are_named_on_the_first_page(report):
    frame = pd.DataFrame({"y": [0, 0, 1, 1, 0, 0, 1, 1], "x": np.arange(8) + 0.5})
    summary = section(report(frame, outcome="y", markers=["x"], estimators="empirical"), "summary")
    assert re.search(r"cut-off ≥ 2\.5 .*? It is tied with ≥ 6\.5,", summary)


def test_a_marker_picked_from_noise_is_not_said_to_beat_chance(frame):
    noise = {f"m{k}": np.random.default_rng(k).normal(size=60) for k in range(200)}
    keys = {"outcome": "y", "markers": list(noise), "estimators": "empirical", "replicates": 200}
    results = rocanalysis.analyze(frame.join(pd.DataFrame(noise)), **keys).results
    best = max(results.find_rows(quantity="auc", setting=""), key=lambda row: row.estimate)
    assert best.p_value < 0.05 < best.p_adjusted
    text = " ".join(plain(b.text) for b in walk(study_document(results).sections) if isinstance(b, Paragraph))
    assert "is not shown to do better than chance (false discovery rate" in text
    assert "tells the two classes apart better than chance" not in text


def test_a_case_control_study_shows_nothing_at_its_own_prevalence(report, frame):
    text = report(frame, outcome="y", markers=["x"], design="case_control", prevalence=0.05).page.text
    assert "At a prevalence of 5%" in text
    assert "At the sample's own prevalence" not in text
    assert "41.7%" not in text


def test_every_row_is_accounted_for(report, frame):
    frame = frame.astype(object).assign(age=np.arange(60.0), sex=["F", "M"] * 30)
    frame.loc[[0, 30, 31], "x"], frame.loc[[1, 2], "x"], frame.loc[59, "y"] = None, "unclear", None
    markers = {"x": {"indeterminate": "unclear"}}
    page = report(frame, outcome="y", markers=markers, baseline=["age", "sex"]).page
    assert page.row("Read") == ["25", "34", "1", "60"]
    assert page.row("Analysed") == ["22", "32", "0", "54"]
    assert sum(int(row[-1]) for row in page.rows if row[0].startswith("Excluded")) == 6
    assert page.row("Positives + negatives") == ["22 + 32", "24 + 32", "24 + 32"]
    assert page.row("Median (quartiles)")[0] == "12 (6 to 18)"
    assert "set aside before the analysis (outcome missing: 1)" in page.text
    assert page.row("F") == ["13 (52.0%)", "17 (50.0%)"]


DEGENERATE = {
    "constant": (lambda x: x * 0 + 5.5, "undefined, because the marker is constant"),
    "one positive": (lambda x: x.where((x.index == 0) | (x.index >= 25)), "because there is only one positive"),
    "separated": (lambda x: x + 100 * (x.index < 25), "1.000 (95% CI 0.9"),
    "infinite": (lambda x: x.where(x < 2, np.inf).where(x > -1, -np.inf), "because infinite values"),
    "huge": (lambda x: x * 1e307, "× 10³⁰"),
    "tiny": (lambda x: np.exp(x) * 1e-300, "× 10⁻³⁰⁰"),
    "adjacent": (lambda x: np.where(x > 0.5, np.nextafter(1.5, 2), 1.5), "≥ 1.5000000000000002"),
    "binary": (lambda x: (x > 0.5) * 1, "Reading 1 as a positive test"),
    "censored": (lambda x: [f"{v:.2f}" if v > 0.5 else "<0.5" for v in np.exp(x)], "beyond the measuring range"),
}


@pytest.mark.parametrize(("change", "said"), DEGENERATE.values(), ids=DEGENERATE)
def test_degenerate_markers_get_a_sensible_report(report, frame, change, said):
    frame["x"] = change(frame.x)
    keys = {"grey_zone": {}, "cutoff_rules": {"costs": {"false_negative": 3}}, "partial_auc": {"fpr": [[0, 0.2]]}}
    rendered = report(frame, outcome="y", markers=["x"], prevalence=0.1, **keys)
    assert said in rendered.page.text
    assert not re.search(r"\b(nan|None)\b", rendered.page.text)
    assert "NaN" not in "".join(re.findall('<script type="application/json">.*', rendered.html))
    for path in rendered.folder.glob("*.svg"):
        assert not re.search(r"\b(nan|inf)\b", path.read_text())
    assert not any(cell == "undefined" for row in rendered.page.rows for cell in row), "each has a footnote"


def test_with_many_markers_the_details_stay_out_of_print(report, frame):
    for name in "abc":
        frame[name] = frame.x + np.random.default_rng(ord(name)).normal(size=60)
    frame.loc[:24, "c"] = np.nan
    rendered = report(frame, outcome="y", markers=["x", "a", "b", "c"], estimators=["kernel"], prevalence=0.1)
    assert rendered.page.text.count("At a prevalence of 10%, the positive predictive value") == 3
    printed = [block.name for block in walk(rendered.document.sections, printed_only=True) if isinstance(block, Figure)]
    assert "ROC curve of a" in printed
    assert "Estimators of a" not in printed
    assert "ROC curve of a by each estimator" in rendered.page.text
    assert "(AUC) of c is undefined, because" in rendered.page.text
