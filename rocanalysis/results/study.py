"""Everything that one study's report is drawn from."""

from functools import cached_property

from rocanalysis.config import Study
from rocanalysis.results.account import DataAccount
from rocanalysis.results.records import Caution, Keyed, MarkerInfo, Record, Row, RuleInfo, Series

FORMAT_VERSION = 1


class Provenance(Record):
    """What the numbers were made from. No clock time and no folder: a report depends on neither."""

    data_sha256: dict[str, str] = {}
    """By file name."""
    versions: dict[str, str] = {}


class Results(Record):
    """The contents of `results.json`."""

    format_version: int = FORMAT_VERSION
    study: Study
    data: DataAccount
    markers: dict[str, MarkerInfo]
    rows: list[Row]
    series: list[Series]
    rules: list[RuleInfo]
    cautions: list[Caution]
    provenance: Provenance = Provenance()

    def row(
        self,
        quantity: str,
        method: str,
        *,
        marker: str = "",
        versus: str = "",
        group: str = "",
        setting: str = "",
    ) -> Row | None:
        """The one row with exactly this key."""
        return self._rows_by_key.get((group, marker, versus, quantity, method, setting))

    def curve(
        self,
        quantity: str,
        method: str,
        *,
        marker: str = "",
        versus: str = "",
        group: str = "",
        setting: str = "",
    ) -> Series | None:
        """The one series with exactly this key."""
        return self._series_by_key.get((group, marker, versus, quantity, method, setting))

    def find_rows(self, **parts: str) -> list[Row]:
        """The rows whose key has these parts, whatever its others."""
        return [row for row in self.rows if _matches(row, parts)]

    def find_curves(self, **parts: str) -> list[Series]:
        """The series whose key has these parts, whatever its others."""
        return [series for series in self.series if _matches(series, parts)]

    @cached_property
    def _rows_by_key(self) -> dict[tuple[str, ...], Row]:
        return {row.key: row for row in self.rows}

    @cached_property
    def _series_by_key(self) -> dict[tuple[str, ...], Series]:
        return {series.key: series for series in self.series}


def _matches(record: Keyed, parts: dict[str, str]) -> bool:
    return all(getattr(record, part) == value for part, value in parts.items())
