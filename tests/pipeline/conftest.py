"""A small project to run for real or, where Snakemake is not the point, step by step in this process."""

import json
import math
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from rocanalysis import jobs
from rocanalysis.config.load import sort_config
from rocanalysis.plan import Plan
from rocanalysis.resources import BUNDLED
from rocanalysis.study_plan import add_study

STEPS = {
    "check_data": "dataset",
    "analyse": "results",
    "tabulate": "tables",
    "draw": "figures",
    "assemble_html": "html",
}


@pytest.fixture(autouse=True, scope="session")
def _own_key(tmp_path_factory):
    """The key for identifiers goes nowhere near the developer's home folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
        patch.delenv("ROCANALYSIS_KEY", raising=False)
        yield


class Project:
    """A folder with config.yaml, patients.csv and one study, `sepsis`."""

    snakefile = BUNDLED / "Snakefile"

    def __init__(self, folder):
        self.folder = folder
        self.data, self.out = folder / "patients.csv", folder / "results"
        self.study = self.out / "sepsis"

    @staticmethod
    def patients(size, *, first=0, factor=1.0, separation=0.8):
        """Rows of [id, outcome, marker]. A patient's values depend on the patient's number alone."""

        def row(number):
            value = factor * math.exp(random.Random(number).gauss(separation * (number % 2), 0.5))
            return [f"MRN-{number:05d}", "sepsis" if number % 2 else "none", round(value, 3)]

        return [row(number) for number in range(first, first + size)]

    def write_data(self, rows):
        self.data.write_text("".join(",".join(map(str, row)) + "\n" for row in [["mrn", "dx", "pct"], *rows]))

    def keys(self, **changes):
        study = {"data": "patients.csv", "outcome": "dx", "positive": "sepsis", "markers": ["pct"]}
        return study | {"replicates": 100, "estimators": ["empirical"]} | changes

    def write_config(self, *, others=None, formats=("html",), **changes):
        config = {"formats": list(formats), "studies": {"sepsis": self.keys(**changes), **(others or {})}}
        (self.folder / "config.yaml").write_text(yaml.safe_dump(config, sort_keys=False))

    def start(self, *arguments, module="rocanalysis", env=None, **options):
        return subprocess.Popen(
            [sys.executable, "-m", module, *map(str, arguments)],
            cwd=self.folder,
            env=os.environ | {"PYTHONPATH": str(BUNDLED)} | (env or {}),
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            **options,
        )

    def run(self, *arguments, status=0, **options):
        """What a real process prints."""
        process = self.start(*arguments, **options)
        printed = "".join(process.communicate(timeout=600))
        assert process.returncode == status, printed
        return printed

    def plan(self):
        config = sort_config([self.folder / "config.yaml"], {"out": str(self.out)}).config
        plan = Plan(config, cores=1)
        for name, study in config.studies.items():
            add_study(plan, name, study)
        return plan

    def prepare(self):
        """Run every step but the last in this process, and give the arguments of the last."""
        plan = self.plan()
        plan.workspace.work.mkdir(parents=True, exist_ok=True)
        plan.write_orders()
        check, analysis, report, last = (stage for stage in plan.stages.values() if stage.name == "sepsis")

        def arguments(step, stage, output):
            inputs = [stage.folder / "figures"] if step == "assemble_html" else plan.inputs(stage)
            return [f"rocanalysis.steps:{step}", *map(str, [stage.folder / "log", output, *inputs])]

        for (step, output), stage in zip(STEPS.items(), [check, analysis, report, report, report], strict=True):
            if not (stage.folder / output).exists():
                assert jobs.main(arguments(step, stage, stage.folder / output)) == 0
        return arguments("publish", last, plan.workspace.stamp("sepsis", last.digest))

    def publish(self, rows=None):
        if rows:
            self.write_data(rows)
        assert jobs.main(self.prepare()) == 0

    def read(self, name):
        return json.loads((self.study / name).read_text("utf-8"))

    def published(self):
        """The bytes of every file that the manifest lists, and of the manifest."""
        return {
            name: (self.study / name).read_bytes() for name in [*self.read("manifest.json")["files"], "manifest.json"]
        }

    def subjects(self):
        kept = self.read("results.json")["data"]["kept"]
        return kept["positive"] + kept["negative"]

    def runs(self):
        return sorted((self.study / "history").iterdir())

    def alerts(self):
        return self.read("alerts.json")["alerts"]


def new_project(folder):
    folder.mkdir()
    project = Project(folder)
    project.write_data(project.patients(40))
    project.write_config()
    return project


@pytest.fixture
def project(tmp_path):
    return new_project(tmp_path / "project")


@pytest.fixture(scope="session")
def original(tmp_path_factory, _own_key):
    project = new_project(tmp_path_factory.mktemp("finished") / "project")
    project.publish()
    return project


@pytest.fixture
def finished(original, tmp_path):
    """A copy of a project whose 40 patients are published."""
    return Project(Path(shutil.copytree(original.folder, tmp_path / "copy")))
