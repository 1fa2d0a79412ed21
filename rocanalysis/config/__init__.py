"""The typed description of studies: every key, its default and its meaning."""

from rocanalysis.config.load import load_config, parse
from rocanalysis.config.study import Config, Marker, Study

__all__ = ["Config", "Marker", "Study", "load_config", "parse"]
