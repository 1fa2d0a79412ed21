import pytest

from rocanalysis.simulation.records import Outcome
from rocanalysis.simulation.run import run_scenario
from rocanalysis.thesis.reproduction import Reproduction
from rocanalysis.thesis.sources import CAPTION_READINGS, simulations


@pytest.fixture(scope="session")
def outcomes():
    """Tables 6, 11 and 12 at full size. To save time the rest has 100 replicates, which widens tolerances."""
    found = {}
    for name, study in simulations().items():
        parts = []
        for key, scenario in study.scenarios.items():
            whole = name == "curves" and key not in CAPTION_READINGS
            methods = study if whole else study.model_copy(update={"replicates": 100})
            shown = study.designs_at(0.5) if key == "near" and name in ("curves", "bands") else ()
            parts.append(run_scenario(key, scenario, methods, study.designs, shown=shown))
        found[name] = Outcome.joined(parts)
    return found


@pytest.fixture(scope="session")
def reproduction(outcomes):
    return Reproduction.of(outcomes)
