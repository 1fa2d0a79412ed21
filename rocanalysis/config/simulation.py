"""Keys that describe a simulation study."""

from rocanalysis.config.base import Keys


class Simulation(Keys):
    """Scenarios with known truth, against which the estimators are measured."""
