"""A user's simulation as jobs and as a report."""

import subprocess
import sys

import pandas as pd
import pytest
import yaml

from rocanalysis.api.simulation import simulate
from rocanalysis.config import Config, parse
from rocanalysis.config.simulation import Simulation
from rocanalysis.errors import InputError
from rocanalysis.plan import Plan
from rocanalysis.report.document import Cautions, Figure, walk
from rocanalysis.simulation.document import simulation_document
from rocanalysis.simulation.plan import add_scenarios
from rocanalysis.simulation.records import Finding, Outcome
from rocanalysis.simulation.run import run_scenario
from rocanalysis.simulation.summary import leaders
from rocanalysis.simulation.view import scenario_views

LOW, HIGH = ({"distribution": "exponential", "mean": mean} for mean in (1, 4))
SKEWED = {"negatives": LOW, "positives": HIGH}


def blocks(kind, scenario, **keys):
    study = Simulation(scenarios={"s": scenario}, **keys)
    outcome = run_scenario("s", study.scenarios["s"], study, study.designs, shown=study.shown)
    document = simulation_document("name", list(scenario_views(study, outcome).values()), {})
    return [block for block in walk(document.sections) if isinstance(block, kind)]


def planned(tmp_path, **keys):
    plan, study = Plan(Config(out=str(tmp_path)), cores=1), Simulation(**keys)
    add_scenarios(plan, "name", study, study.shown)
    return {stage.digest: stage.order for stage in plan.stages.values()}


def test_a_real_run_publishes_the_numbers_of_the_python_function(tmp_path):
    keys = {"sizes": [12, 30], "replicates": 20, "measures": ["curve", "auc"]}
    scenarios = {"skewed": SKEWED | {"label": "<script>{{ 1 }}"}}
    config = {"formats": "html", "simulations": {"trial": keys | {"scenarios": scenarios}}}
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(config))
    command = [sys.executable, "-m", "rocanalysis", "run", "config.yaml", "--cores", "1"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert "20 of 20 replicates" in run.stdout
    assert "true AUC 0.800" in run.stdout  # 4 / (1 + 4)
    published = pd.read_csv(tmp_path / "results/trial/simulation.csv")
    pd.testing.assert_frame_equal(published.drop(columns="scenario"), simulate(**SKEWED, **keys), rtol=1e-13, atol=0)
    html = (tmp_path / "results/trial/report.html").read_text()
    assert "&lt;script&gt;{{ 1 }}" in html
    assert str(tmp_path) not in html


def test_long_scenarios_are_split_and_give_the_same_numbers(tmp_path):
    keys = {"scenarios": {"a": SKEWED, "b": SKEWED}, "sizes": [10, 20, 30]}
    assert [len(order["designs"]) for order in planned(tmp_path, **keys).values()] == [3, 3]
    assert [len(order["designs"]) for order in planned(tmp_path, **keys, replicates=50_000).values()] == [1] * 6

    study = Simulation(**keys, replicates=20, estimators=["empirical", "binormal"])
    whole, *parts = (
        run_scenario("a", study.scenarios["a"], study, designs)
        for designs in (study.designs, *([design] for design in study.designs))
    )
    assert Outcome.joined(parts) == whole


def test_only_what_changed_is_simulated_again(tmp_path):
    (first,) = planned(tmp_path, scenarios={"a": SKEWED})
    assert first in planned(tmp_path, title="New", scenarios={"b": SKEWED, "a": SKEWED | {"label": "New"}})
    assert first not in planned(tmp_path, scenarios={"a": SKEWED}, seed=1)
    assert first not in planned(tmp_path, scenarios={"a": SKEWED | {"transform": "log"}})


def test_a_wrong_model_and_a_wrong_direction_are_flagged():
    keys = {"sizes": 400, "replicates": 40, "measures": "bands"}
    (wrong,) = blocks(Cautions, {"negatives": HIGH, "positives": LOW, "transform": "none"}, **keys)
    assert "the true AUC is under 0.5" in wrong.items[0]
    assert any("“Working–Hotelling” falls short" in item for item in wrong.items)
    assert not any("Joint region" in item for item in wrong.items)
    normal = [{"distribution": "normal", "mean": mean, "sd": 1} for mean in (0, 1)]
    (right,) = blocks(Cautions, {"negatives": normal[0], "positives": normal[1]}, **keys)
    assert not right.items


def test_identical_classes_get_no_figure_of_cutoffs():
    names = [figure.name for figure in blocks(Figure, {"negatives": LOW, "positives": LOW}, sizes=6, replicates=20)]
    assert "s youden" in names
    assert "s cutoff" not in names


def test_estimators_within_monte_carlo_error_share_the_lead():
    errors = {"far": 0.20, "near": 0.12, "least": 0.10}
    found = [Finding.model_construct(method=name, estimate=error, mc_error=0.01) for name, error in errors.items()]
    assert [finding.method for finding in leaders(found)] == ["least", "near"]


def test_a_scenario_name_cannot_become_a_formula():
    with pytest.raises(InputError, match="Start the name with a letter"):
        parse(Simulation, {"scenarios": {"=1+1": SKEWED}}, "config")


def test_a_report_too_long_to_read_is_refused():
    with pytest.raises(InputError, match="510 combinations"):
        parse(Simulation, {"scenarios": dict.fromkeys(map(str, range(34)), SKEWED), "prevalences": [0.3, 0.4, 0.5]}, "")
