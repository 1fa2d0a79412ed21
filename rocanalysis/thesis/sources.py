"""The thesis's data, printed tables and scenarios, as bundled with the package."""

import csv
from functools import cache

from rocanalysis.config.load import load_config
from rocanalysis.config.simulation import Simulation
from rocanalysis.resources import BUNDLED

FOLDER = BUNDLED / "data" / "thesis"
CKBB = BUNDLED / "data" / "ckbb.csv"

RMSE_TABLES = {6: "near", 11: "far", 12: "inferred"}
"""The scenario of `curves` behind each table."""
CAPTION_READINGS = ("caption_rates", "caption_means")
PREVALENCES = {"n0=n1": 0.5, "3n0=n1": 0.75, "n0=3n1": 0.25}


@cache
def simulations() -> dict[str, Simulation]:
    return load_config(FOLDER / "simulations.yaml").simulations


def printed(name: str) -> list[dict[str, str]]:
    """A table's rows. The numbers stay text, since their digits tell how they were rounded."""
    with (FOLDER / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
