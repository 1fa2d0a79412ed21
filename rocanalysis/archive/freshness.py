"""Whether a data file has stopped being refreshed: the one thing in a run that depends on the clock."""

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from rocanalysis.archive.manifest import DataFile, Manifest, now
from rocanalysis.config.alerts import AlertRule

_DAY = 24 * 60 * 60


def refreshed(files: Sequence[Path], data: dict[str, DataFile], last: Manifest | None) -> datetime:
    """When the data last changed. An export that rewrites the same bytes, or a checkout, refreshes nothing."""
    times = [datetime.fromtimestamp(file.stat().st_mtime, UTC) for file in files if file.is_file()]
    written = max(times, default=now())
    return min(written, last.data_since) if last and last.data_since and last.has_data(data) else written


def overdue(
    rules: Sequence[AlertRule], files: Sequence[Path], data: dict[str, DataFile], last: Manifest | None
) -> list[int]:
    """The numbers, from 1, of the rules for which the data is too old."""
    days = (now() - refreshed(files, data, last)).total_seconds() / _DAY
    return [number for number, rule in enumerate(rules, 1) if rule.max_age_days and days > rule.max_age_days]
