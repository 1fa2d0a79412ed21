"""The account of how a data file became the analysed subjects."""

from rocanalysis.results.records import Caution, Record


class ByStatus(Record):
    """A number of subjects by true status. With `cluster` these are rows, of which a subject has several."""

    positive: int = 0
    negative: int = 0
    unknown: int = 0

    @property
    def total(self) -> int:
        return self.positive + self.negative + self.unknown


class Exclusion(Record):
    reason: str
    """Completes 'Excluded: ...', such as 'outcome missing'."""
    excluded: ByStatus


class MarkerAccount(Record):
    """Of the subjects that the study kept, those that one marker loses."""

    exclusions: list[Exclusion] = []
    analysed: ByStatus


class DataAccount(Record):
    """`read`, less the `exclusions` in their order, is `kept`."""

    file: str
    """The file's name, never its folder."""
    reading: list[str] = []
    """How the file was read, a sentence each."""
    positive_label: str
    negative_label: str
    rows: int
    """Data rows in the file. With `count`, a row stands for several subjects."""
    read: ByStatus
    exclusions: list[Exclusion] = []
    kept: ByStatus
    clusters: int | None = None
    """With `cluster`: the number of subjects that the kept rows come from."""
    clusters_by_status: ByStatus | None = None
    """Those with a kept positive row, and those with a kept negative row. A subject may be among both."""
    markers: dict[str, MarkerAccount]
    cautions: list[Caution] = []
    validation: "DataAccount | None" = None
