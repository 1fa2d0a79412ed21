"""`changes.html`: the latest run against the one before, and the course of all runs."""

import math
from collections.abc import Callable, Iterator, Sequence

from rocanalysis.archive import changes
from rocanalysis.archive.history import HISTORY, Entry
from rocanalysis.archive.manifest import time_text
from rocanalysis.archive.status import Alert
from rocanalysis.archive.watch import Watch
from rocanalysis.report.document import (
    Block,
    Cautions,
    Details,
    Document,
    Facts,
    Figure,
    Items,
    Paragraph,
    Section,
    Table,
)
from rocanalysis.report.numbers import (
    AREA,
    DIFFERENCE,
    MEASURE,
    PERCENT,
    PROPORTION,
    Style,
    count,
    estimate_cell,
    level,
    p_phrase,
)
from rocanalysis.report.plots import Axis, Grid, Line, Mark, Panel, Points
from rocanalysis.report.text import Badge, Link, Text
from rocanalysis.results import Caution, Row
from rocanalysis.results.account import ByStatus
from rocanalysis.results.records import VALIDATION
from rocanalysis.words import counted

_MOST_ROWS = 300
_STYLES = {
    "auc": AREA,
    "partial_auc": PROPORTION,
    "auc_difference": DIFFERENCE,
    "cutoff": MEASURE,
    "sensitivity": PROPORTION,
    "specificity": PROPORTION,
}
"""The quantities that lead."""
_CHANGE = Style(2, significant=True)


def changes_document(watch: Watch, alerts: Sequence[Alert]) -> Document:
    run = watch.history[-1].run
    summary: list[Block] = [Cautions([alert.message for alert in alerts], "Alerts", "bad")]
    if not alerts and watch.rules:
        summary.append(Paragraph([Badge("No alert", "good"), f" {counted(len(watch.rules), 'rule')} checked."]))
    if len(watch.history) < 2:
        summary.append(Paragraph("This is the first run: there is nothing to compare it with yet.", "lead"))
        compared = []
    else:
        before, after = watch.history[-2:]
        summary += _summary(watch, before, after)
        compared = [
            Section("subjects", "Subjects", list(_subjects(watch, before, after))),
            Section("estimates", "Estimates", list(_estimates(watch, before, after))),
        ]
    return Document(
        f"Changes: {watch.manifest.title}",
        [Section("summary", "Summary", summary), *compared, Section("runs", "All runs", list(_runs(watch)))],
        subtitle=f"Run {run.number}, {time_text(run.time)}",
        contents=False,
    )


def _summary(watch: Watch, before: Entry, after: Entry) -> Iterator[Block]:
    config = changes.config_changes(before.manifest, after.manifest)
    software = changes.software_changes(before.manifest, after.manifest)
    causes = {"Data": not before.manifest.has_data(after.manifest.data), "Config": config, "Software": software}
    flipped = list(_flipped(watch, before, after))
    outcome = f"{counted(len(flipped), 'conclusion')} flipped" if flipped else "no conclusion flipped"
    yield Paragraph(f"Since run {before.run.number} of {time_text(before.run.time)}, {outcome}.", "lead")
    yield Facts([(name, Badge("changed", "warning") if changed else "unchanged") for name, changed in causes.items()])
    if flipped:
        yield _table("Conclusions that flipped", ["Test", *_heads(before, after)], flipped, "lll")
    new, gone = changes.caution_changes(before.findings, after.findings)
    yield Cautions([_remark(watch, remark) for remark in new], "New cautions")
    yield Cautions([_remark(watch, remark) for remark in gone], "Cautions that no longer apply", "neutral")
    for caption, found in {"Changes to the config": config, "Changes to the software": software}.items():
        if found:
            rows = [[change.name, change.before or "–", change.after or "–"] for change in found]
            yield _table(caption, ["", *_heads(before, after)], rows, "lll")


def _flipped(watch: Watch, before: Entry, after: Entry) -> Iterator[list[Text]]:
    """Of the tests that lead: an alternative interval or a model check is no conclusion."""
    for new in after.findings.rows:
        old = before.findings.by_key.get(new.key)
        if old and changes.is_leading(new, after.findings):
            then = changes.verdict(old, before.manifest.config["confidence"])
            now = changes.verdict(new, watch.confidence)
            if then != now:
                yield [watch.name_of(new), then or "undefined", now or "undefined"]


def _remark(watch: Watch, remark: Caution) -> str:
    about = ", ".join(watch.label(name) for name in (remark.marker, remark.versus, remark.group) if name)
    return f"{about}: {remark.text}" if about else remark.text


def _subjects(watch: Watch, before: Entry, after: Entry) -> Iterator[Block]:
    old, new = changes.counts(before.findings.data), changes.counts(after.findings.data)
    rows = []
    # An exclusion that only the earlier run had goes where it stood then.
    names = list(new)
    for place, name in enumerate(old):
        names[place:place] = [name] * (name not in new)
    for name in names:
        then, now = old.get(name, ByStatus()), new.get(name, ByStatus())
        rows.append([name, _count_text(then), _count_text(now), _signed(count, now.total - then.total)])
    yield _table("Subjects and exclusions: all (positive / negative)", ["", *_heads(before, after), "Change"], rows)
    if turnover := after.run.turnover:
        unknown = "unknown, as the runs read different columns"
        yield Facts(
            [
                ("Rows added", f"{count(turnover.added)} ({counted(turnover.new_subjects, 'new subject')})"),
                ("Rows removed", f"{count(turnover.removed)} ({counted(turnover.lost_subjects, 'subject')} gone)"),
                ("Rows revised", unknown if turnover.revised is None else count(turnover.revised)),
            ]
        )
        yield Paragraph("These count analysed rows: one that is now excluded counts as removed.", "note")
    else:
        yield Paragraph(after.run.unmatched, "note")
    if after.run.new_subjects:
        yield _new_subjects(watch, before, after.run.new_subjects)
    shifts = [
        f"{watch.label(marker)}: {watch.drift_text(marker, found)}"
        + ("." if watch.same_rows_as(before) else f" ({p_phrase(found.p_value)}).")
        for marker in watch.findings.in_full
        for found in watch.drifts_since(before, marker)[:1]
        if found.distance
    ]
    if shifts:
        yield Details("Where each marker's distribution moved most", [Items(shifts)])


def _new_subjects(watch: Watch, before: Entry, found: list[Row]) -> Table:
    rows: list[list[Text]] = []
    for marker in dict.fromkeys(row.marker for row in found):
        own = {row.quantity: row for row in found if row.marker == marker}
        auc, cutoff = own["auc"], own.get("cutoff")
        rows.append(
            [
                watch.label(marker),
                f"{count(auc.n_positive or 0)} / {count(auc.n_negative or 0)}",
                estimate_cell(auc),
                before.findings.markers[marker].rule_text(cutoff.estimate) if cutoff else "–",
                *(estimate_cell(own.get(share), PERCENT) for share in ("sensitivity", "specificity")),
            ]
        )
    header = ["Marker", "Positive / negative", "AUC", "Cut-off", "Sensitivity", "Specificity"]
    note = (
        f"The cut-off is Youden's of run {before.run.number}, so these subjects had no part in choosing it. "
        f"In brackets, {level(watch.confidence)} score intervals."
    )
    return Table("Results on the new subjects alone", header, rows, [note])


def _estimates(watch: Watch, before: Entry, after: Entry) -> Iterator[Block]:
    main: list[list[Text]] = []
    others: list[list[Text]] = []
    in_full = after.findings.in_full
    for old, new in changes.moved(before.findings, after.findings):
        row = new or old
        assert row is not None
        change = new.estimate - old.estimate if old and new else math.nan
        cells = [_estimate(before, old), _estimate(after, new)]
        leads = row.quantity in _STYLES and changes.is_leading(row, after.findings) and row.marker in in_full
        apart = row.group not in ("", VALIDATION) or row.setting == "closest_topleft"
        (main if leads and not apart else others).append([watch.name_of(row), *cells, _signed(_CHANGE, change)])
    header = ["Estimate", *_heads(before, after), "Change"]
    if main:
        yield _table("Leading estimates that moved, with their intervals", header, main)
    else:
        yield Paragraph("No leading estimate moved.")
    if others:
        yield Details(f"{counted(len(others), 'other estimate')} that moved", [_table("", header, others)])


def _estimate(entry: Entry, row: Row | None) -> Text:
    if row is None:
        return "–"
    if row.quantity == "cutoff" and row.method == "empirical" and not math.isnan(row.estimate):
        return entry.findings.value_text(row.marker, row.estimate)
    return estimate_cell(row.without_note(), _STYLES.get(row.quantity, MEASURE))


def _runs(watch: Watch) -> Iterator[Block]:
    runs = [entry.run for entry in watch.history]
    if len(runs) > 1:
        yield Cautions(
            [
                f"These data have been analysed {count(len(runs))} times. Each interval and p-value holds for "
                "one look that was planned in advance. Over repeated looks at accumulating data, some will "
                "cross a threshold by chance, so stopping or publishing when one does overstates the evidence. "
                "Successive runs share subjects, so they do not confirm each other."
            ],
            "Repeated looks",
            "neutral",
        )
        panels = [_course(watch, marker) for marker in watch.findings.in_full]
        caption = "The empirical AUC in each run, with its confidence interval."
        yield Figure("auc over the runs", Grid(panels, columns=min(len(panels), 2)), caption, "page")
    shown = watch.findings.in_full[:3]
    rows = [
        [
            Link(f"Run {run.number}", f"{HISTORY}/{run.folder_name}/report.html"),
            time_text(run.time),
            _count_text(run.kept),
            *(estimate_cell(next((row for row in run.areas if row.marker == m), None)) for m in shown),
        ]
        for run in reversed(runs)
    ]
    header = ["Report", "Time", "Analysed", *(f"AUC of {watch.label(marker)}" for marker in shown)]
    yield _table("The runs that changed a result", header, rows, "ll")


def _course(watch: Watch, marker: str) -> Panel:
    found = [(entry.run.number, row) for entry in watch.history for row in entry.run.areas if row.marker == marker]
    numbers = [number for number, _ in found]
    estimates, lower, upper = ([getattr(row, part) for _, row in found] for part in ("estimate", "lower", "upper"))
    first, last = watch.history[0].run.number, watch.history[-1].run.number
    ticks = [(number, str(number)) for number in range(last, first - 1, -math.ceil((last - first + 1) / 8))]
    series = watch.findings.in_full.index(marker)
    marks: list[Mark] = [
        Line(numbers, estimates, series=series, dash="solid", thin=True),
        Points(numbers, estimates, series=series, small=len(found) > 30, lower=lower, upper=upper),
    ]
    x = Axis("Run", (first - 0.5, last + 0.5), ticks=ticks[::-1])
    return Panel(x, Axis("AUC"), marks, watch.label(marker), aspect=0.45)


def _table(caption: str, header: Sequence[Text], rows: Sequence[Sequence[Text]], align: str = "") -> Table:
    cut = [f"The first {_MOST_ROWS} of {count(len(rows))}. The history has them all."] * (len(rows) > _MOST_ROWS)
    return Table(caption, header, rows[:_MOST_ROWS], cut, align)


def _heads(before: Entry, after: Entry) -> list[str]:
    return [f"Run {entry.run.number}" for entry in (before, after)]


def _count_text(subjects: ByStatus) -> str:
    return f"{count(subjects.total)} ({count(subjects.positive)} / {count(subjects.negative)})"


def _signed(style: Callable[[float], str], change: float) -> str:
    if math.isnan(change):
        return "–"
    return f"{'+' if change > 0 else '−'}{style(abs(change))}" if change else "0"
