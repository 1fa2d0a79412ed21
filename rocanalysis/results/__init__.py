"""What an analysis hands to the report: plain records that round-trip through `results.json`."""

from rocanalysis.results.records import Caution, MarkerInfo, Row, RuleInfo, Series
from rocanalysis.results.study import FORMAT_VERSION, Results

__all__ = ["FORMAT_VERSION", "Caution", "MarkerInfo", "Results", "Row", "RuleInfo", "Series"]
