"""The sections appear just when they apply, and survive awkward studies."""

import re

import numpy as np
import pytest

from rocanalysis.report.document import Figure, Paragraph, Section, walk
from rocanalysis.report.drawing import draw_figures
from rocanalysis.report.html import render_html
from rocanalysis.report.sections import models
from rocanalysis.report.study import study_document
from rocanalysis.report.text import plain
from rocanalysis.report.view import StudyView
from rocanalysis.results import Results

ADDED = {"both": {"base": ["age", "site"], "predictors": "crp", "log": "crp"}}
EVERYTHING = {
    "markers": {"crp": {}, "risk": {"probability": True}},
    "covariates": ["age"],
    "scores": ADDED | {"known": {"intercept": -2, "coefficients": {"crp": 0.2}, "cutoff": 0}},
    "validation": {"column": "part", "value": "new"},
}


def contribution(analysis):
    return models.contribute(StudyView(Results.model_validate_json(analysis.results.model_dump_json())))


def prose(part):
    paragraphs = [block.text for block in walk(part.sections) if isinstance(block, Paragraph)]
    return " ".join(map(plain, [*part.summary, *paragraphs, *part.methods])).replace("\u00a0", " ")


@pytest.mark.parametrize(
    ("keys", "names"),
    [
        ({}, []),
        ({"covariates": "site"}, ["covariates"]),
        ({"scores": ADDED}, ["scores"]),
        ({"markers": {"risk": {"probability": True}}}, ["probabilities"]),
        ({"validation": EVERYTHING["validation"]}, ["validation"]),
        ({"scores": {"known": EVERYTHING["scores"]["known"]}}, ["validation"]),
    ],
)
def test_a_section_shows_only_when_it_applies(cohort, analyze, keys, names):
    part = contribution(analyze(cohort, **keys))
    assert [section.name for section in part.sections] == names
    assert bool(part.summary) == bool(part.methods) == bool(names)
    assert any(isinstance(block, Figure) for block in walk(part.sections)) == bool(names)


def test_sentences_follow_the_tests(cohort, analyze):
    scores = {"useful": {"base": "age", "predictors": "crp"}, "useless": {"base": "age", "predictors": "noise"}}
    text = prose(contribution(analyze(cohort, markers={"risk": {"probability": True}}, scores=scores)))
    assert "crp added information to age" in text
    assert "noise was not shown to add to age" in text
    assert "too extreme" in text


@pytest.mark.parametrize("seed", range(8))
def test_the_printed_formula_and_cutoff_give_the_reported_table(cohort, analyze, seed):
    """Worked out from the report's text, as a reader would. A calendar year needs more digits than most terms."""
    rng = np.random.default_rng(seed)
    data = cohort.assign(year=2020 + (rng.normal(cohort.ill) / 5).round(3))
    analysis = analyze(data, scores={"s": ["crp", "year"]})
    text = prose(contribution(analysis)).replace("−", "-").replace("+ ", "+").replace("- ", "-")
    intercept, crp, year = map(float, re.search(r"s = (\S+) (\S+) × crp (\S+) × year", text).groups())
    called = intercept + crp * data.crp + year * data.year >= float(re.search(r"The cut-off ≥ (\S+)", text)[1])
    table = analysis.estimates.query("marker == 's' and setting == 'youden'").set_index("quantity").estimate
    assert (table.true_positives, table.false_positives) == ((called & data.ill).sum(), (called & ~data.ill).sum())


def test_a_clustered_study_uses_no_method_for_independent_rows(cohort, analyze, tmp_path):
    analysis = analyze(cohort, cluster="person", **EVERYTHING)
    rows = analysis.estimates
    assert not rows.duplicated(["group", "marker", "versus", "quantity", "method", "setting"]).any()
    fitted = rows[rows.quantity.isin(["odds_ratio", "calibration_slope", "calibration_intercept"]) & rows.lower.notna()]
    assert set(fitted.interval) == {"cluster_robust"}
    assert "likelihood-ratio" not in prose(contribution(analysis))
    document = study_document(analysis.results)
    draw_figures(document, tmp_path)
    assert "Validation on new subjects" in render_html(document, tmp_path, tmp_path)


@pytest.mark.parametrize(
    ("change", "keys"),
    [
        (lambda rows: rows, {"design": "case_control"}),
        (lambda rows: rows, {"design": "case_control", "prevalence": [0.1]}),
        (lambda rows: rows.assign(crp=1.0 + rows.ill, risk=1.0 * rows.ill), {}),
        (lambda rows: rows.assign(crp=1.0 + rows.ill), {"cluster": "person"}),
        (lambda rows: rows.assign(crp=1.0, risk=0.5, age=50), {}),
        (lambda rows: rows.assign(crp=rows.crp.mask((rows.part == "new") & rows.ill)), {}),
        (lambda rows: rows.assign(site=np.where(rows.part == "new", "abroad", rows.site)), {}),
        (lambda rows: rows.groupby(["part", "ill"]).head(3), {}),
        (lambda rows: rows.groupby(["part", "ill"]).head(1), {}),
    ],
)
def test_awkward_studies_give_reasons_and_no_stray_numbers(cohort, analyze, change, keys):
    analysis = analyze(change(cohort), **(EVERYTHING | keys))
    part = contribution(analysis)
    assert len([block for block in part.sections if isinstance(block, Section)]) == 4
    assert "undefined" not in prose(part).replace("undefined, because", "")
    rows = analysis.estimates.query("group == 'validation' or marker == 'both' or method == 'probability'")
    assert rows[rows.estimate.isna()].note.str.contains("undefined, because").all()
