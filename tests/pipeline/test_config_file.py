"""Mistakes in a config file are told all at once, in the user's terms."""

import pytest

from rocanalysis import InputError
from rocanalysis.config import load_config
from rocanalysis.config.load import sort_config

GOOD = "{data: a.csv, outcome: dx, markers: [x]}"


@pytest.fixture
def config(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "config.yaml").write_text(text, encoding)
        return tmp_path / "config.yaml"

    return write


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("studies:\n  a:\n    title: One: two\n", ["line 3", "not valid YAML", "title: One: two", "quotes"]),
        ("studies:\n\ta: 1\n", ["line 2", "spaces"]),
        ("", ["keys and values"]),
        ("- a\n", ["keys and values"]),
        ("formats: [html]\n", ["nothing to do"]),
        (f"studies: {{a: {GOOD}}}\nformats: html\nformats: pdf\n", ["formats", "lines 2 and 3"]),
        (f"studys: {{a: {GOOD}}}\n", ["Did you mean 'studies'?"]),
        (f"studies: {{a: {GOOD}}}\nformats: [htm]\n", ["'html', 'pdf' or 'docx'", "'htm'"]),
        ("studies: [a]\n", ["studies: Expected keys with values"]),
        ("studies: !!python/object/apply:os.getcwd []\n", ["not valid YAML"]),
    ],
)
def test_a_file_that_cannot_run_at_all(config, text, words):
    with pytest.raises(InputError) as refusal:
        sort_config([config(text)])
    assert [word for word in words if word not in str(refusal.value)] == []


def test_a_missing_or_misencoded_file(config, tmp_path):
    with pytest.raises(InputError, match=r"absent\.yaml: No such file"):
        load_config(tmp_path / "absent.yaml")
    with pytest.raises(InputError, match="UTF-8"):
        load_config(config("title: Příliš", "cp1250"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_notepad_saves_it(config, encoding):
    assert list(load_config(config(f"studies:\r\n  žíla: {GOOD}\r\n", encoding)).studies) == ["žíla"]


def test_all_problems_of_a_study_are_listed_once_each_and_the_other_study_stands(config):
    text = f"""
studies:
  good: {GOOD}
  bad:
    data: a.csv
    outcom: dx
    confidence: high
    seed: 1
    seed: 2
    markers:
      x: {{transform: lgo, lable: X}}
    alerts: [{{min_lower: 0.7}}, {{marker: x}}]
"""
    found = sort_config([config(text)])
    assert list(found.config.studies) == ["good"]
    assert sorted(line.strip() for line in found.refused["bad"].splitlines()[1:]) == [
        "studies.bad.alerts.item 2: Give min_lower, min_estimate, max_drop, max_drift or max_age_days.",
        "studies.bad.confidence: Expected a number, but got 'high'.",
        "studies.bad.markers.x.transform: Expected 'auto', 'none', 'log' or 'boxcox', or a number, but got 'lgo'.",
        "studies.bad.markers.x: Unknown key 'lable'. Did you mean 'label'?",
        "studies.bad.seed: Given twice, on lines 8 and 9. Keep one.",
        "studies.bad: Unknown key 'outcom'. Did you mean 'outcome'?",
    ]
    with pytest.raises(InputError, match="outcom"):
        load_config(config(text))


@pytest.mark.parametrize("name", ["thesis", "Index.html", "status.json", "GOOD", "good.", "../up", ".work", "a/b"])
def test_a_name_that_would_collide_or_escape(config, name):
    found = sort_config([config(f"studies:\n  good: {GOOD}\n  '{name}': {GOOD}\n")])
    assert (list(found.config.studies), list(found.refused)) == (["good"], [name])


def test_a_simulation_cannot_take_a_studys_folder(config):
    found = sort_config([config(f"studies: {{same: {GOOD}}}\nsimulations: {{Same: {{}}}}\n")])
    assert "share a folder with studies.same" in found.refused["Same"]


def test_what_yaml_would_guess_at_stays_as_typed(config):
    text = "studies:\n  2024: {data: a.csv, title: 12:30, outcome: on, positive: 010, markers: {NO: {ordinal: yes}}}"
    study = load_config(config(text)).studies["2024"]
    assert (study.title, study.outcome, study.positive) == ("12:30", "on", ["010"])
    assert study.markers["NO"].ordinal is True


def test_studies_may_share_keys_through_an_anchor(config):
    studies = load_config(config(f"studies:\n  a: &a {GOOD}\n  b: {{<<: *a, outcome: death}}\n")).studies
    assert (studies["b"].data, studies["b"].outcome) == ("a.csv", "death")
