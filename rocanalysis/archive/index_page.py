"""The page that lists every study of an output folder."""

from collections.abc import Iterator
from pathlib import Path

from rocanalysis.archive.manifest import time_text
from rocanalysis.archive.status import Status, Statuses
from rocanalysis.report.document import Block, Cautions, Document, Items, Paragraph, Section, Table
from rocanalysis.report.html import render_html
from rocanalysis.report.text import Badge, Link, Strong, Text, joined

_BADGES = {"ok": Badge("OK", "good"), "alert": Badge("Alert", "warning"), "failed": Badge("Failed", "bad")}


def index_html(found: Statuses) -> str:
    studies = found.studies
    errors = [
        Cautions(status.error.splitlines(), f"{name} failed", "bad") for name, status in studies.items() if status.error
    ]
    alerts: list[Text] = [
        [Strong(f"{name}: "), alert.message] for name, status in studies.items() for alert in status.alerts
    ]
    rows: list[list[Text]] = [
        [
            Link(name, status.reports[0]) if status.reports else name,
            _BADGES[status.state] if status.in_last_run else [_BADGES[status.state], " not in the last run"],
            time_text(status.published) if status.published else "never",
            status.headlines[0].partition(";")[0] if status.headlines else "–",
        ]
        for name, status in studies.items()
    ]
    overview: list[Block] = [
        *errors,
        Cautions(alerts, "Alerts"),
        Table("", ["Study", "Status", "Published", "First result"], rows, align="llll"),
    ]
    sections = [
        Section("study", f"{name}: {status.title}", list(_details(status)))
        for name, status in studies.items()
        if status.reports
    ]
    document = Document("ROC studies", [Section("status", "Status", overview), *sections], contents=False)
    return render_html(document, Path(), Path())


def _details(status: Status) -> Iterator[Block]:
    if status.error:
        yield Paragraph("The last run failed. These are the results of the last good one.", "note")
    if status.headlines:
        yield Items(status.headlines)
    yield Cautions([line for notice in status.notices for line in notice.splitlines()], "Not written")
    links: list[Text] = [Link(Path(path).name, path) for path in (*status.reports, status.changes) if path]
    yield Paragraph(joined(links, " · "))
