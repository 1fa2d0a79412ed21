"""Keys for choosing and judging cut-offs."""

from rocanalysis.config.base import Keys


class MarkerDecisions(Keys):
    """Decision rules of one marker."""


class DecisionKeys(Keys):
    """What the choice of cut-offs reads."""
