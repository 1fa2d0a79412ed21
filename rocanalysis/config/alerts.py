"""Keys for watching a study that is rerun on a schedule."""

from rocanalysis.config.base import Keys


class AlertKeys(Keys):
    """What the watch over a study reads. Changing these redoes neither statistics nor report."""
