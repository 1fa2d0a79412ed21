"""Stores a history of two runs in the current format, for the tests of later versions to open."""

import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from conftest import new_project

from rocanalysis.archive.manifest import FORMAT_VERSION

if __name__ == "__main__":
    os.environ["ROCANALYSIS_KEY"] = "stored history"
    target = Path(__file__).with_name("stored") / f"format-{FORMAT_VERSION}" / "history"
    with TemporaryDirectory() as scratch:
        project = new_project(Path(scratch) / "project")
        project.write_config(id="mrn")
        for size in (40, 60):
            project.publish(project.patients(size))
        shutil.rmtree(target, ignore_errors=True)
        # No later run reads the reports, which are most of the bytes.
        shutil.copytree(project.study / "history", target, ignore=shutil.ignore_patterns("report.html"))
