"""Markers and baseline columns, described by class."""

import math
from collections.abc import Sequence

from rocanalysis.report.document import Block, Figure, Subhead, Table
from rocanalysis.report.marker_view import MarkerView, short_value
from rocanalysis.report.numbers import MEASURE, PERCENT, Style, count, has_estimate
from rocanalysis.report.plots import Axis, Bars, Grid, Histogram, Mark, Panel
from rocanalysis.report.text import Muted, Noted, Text
from rocanalysis.report.view import StudyView
from rocanalysis.results import Series

_COLOURS = {"negative": 0, "positive": 1}
_QUANTILES = ("minimum", "lower_quartile", "median", "upper_quartile", "maximum")
_MOST_LISTED = 20
"""Categories. More than this are summarised as numbers are."""


def marker_distributions(view: StudyView, markers: Sequence[MarkerView]) -> list[Block]:
    rated = [marker for marker in markers if _listed_categories(marker)]
    measured = [marker for marker in markers if marker not in rated]
    blocks: list[Block] = []
    if measured:
        header = ["Class", "n", "Minimum", "Median (quartiles)", "Maximum", "Mean (SD)"]
        rows = [row for marker in measured for row in _summary_rows(marker)]
        blocks.append(Table("Marker values by true status.", header, rows))
    if rated:
        rows = [row for marker in rated for row in _category_rows(marker)]
        blocks.append(
            Table("Test results by true status: n (% of the class).", ["Result", *view.class_names.values()], rows)
        )
    return [*blocks, *_figure([marker for marker in markers if marker.info.scale != "binary"])]


def baseline_table(view: StudyView) -> list[Block]:
    rows: list[list[Text] | Subhead] = []
    kept = view.results.data.kept
    for name in dict.fromkeys(view.study.baseline):
        column = MarkerView(view, name)
        if _listed_categories(column):
            rows += _category_rows(column)
        else:
            rows.append(Subhead(view.label_with_unit(name)))
            rows.append(["Median (quartiles)", *(_median(column, status) for status in view.class_names)])
            rows.append(["Mean (SD)", *(_mean(column, status) for status in view.class_names)])
        missing = [
            size - _size(column, status) for status, size in (("positive", kept.positive), ("negative", kept.negative))
        ]
        if any(missing):
            rows.append(["Missing", *map(count, missing)])
    header: list[Text] = [""]
    for name, size in zip(view.class_names.values(), (kept.positive, kept.negative), strict=True):
        header.append([name, " ", Muted(f"(n\u00a0=\u00a0{count(size)})")])
    notes = ["Percentages are of those in the class who have a value."]
    if any(account.exclusions for account in view.results.data.markers.values()):
        notes.append("Those who lack a marker's result are included.")
    caption = f"Baseline characteristics of the {view.noun}s, by true status."
    return [Table(caption, header, rows, notes)] if rows else []


def category_names(categories: Series) -> list[str]:
    return categories.labels or [short_value(value) for value in categories.columns["value"]]


def _listed_categories(column: MarkerView) -> Series | None:
    categories = column.curve("categories", "", "descriptive")
    return (
        categories if categories and (categories.labels or len(categories.columns["value"]) <= _MOST_LISTED) else None
    )


def _size(column: MarkerView, status: str) -> int:
    if categories := column.curve("categories", "", "descriptive"):
        return int(sum(categories.columns[status]))
    row = column.row("median", status, "descriptive")
    return (row.n_positive if status == "positive" else row.n_negative) or 0


def _category_rows(column: MarkerView) -> list[list[Text] | Subhead]:
    rows: list[list[Text] | Subhead] = [Subhead(column.view.label_with_unit(column.name))]
    if categories := _listed_categories(column):
        by_class = [_with_shares(categories.columns[status]) for status in column.view.class_names]
        rows += [list(cells) for cells in zip(category_names(categories), *by_class, strict=True)]
    return rows


def _with_shares(counts: Sequence[float]) -> list[Text]:
    total = sum(counts)
    return [[count(n), " ", Muted(f"({PERCENT(n / total)})")] if total else "0" for n in counts]


def _summary_rows(marker: MarkerView) -> list[list[Text] | Subhead]:
    rows: list[list[Text] | Subhead] = [Subhead(marker.view.label_with_unit(marker.name))]
    for status, name in marker.view.class_names.items():
        least, most = (_quantile(marker, end, status) for end in ("minimum", "maximum"))
        rows.append([name, count(_size(marker, status)), least, _median(marker, status), most, _mean(marker, status)])
    return rows


def _quantile(column: MarkerView, quantity: str, status: str) -> Text:
    row = column.row(quantity, status, "descriptive")
    if not has_estimate(row):
        return Noted("–", row.note)
    info = column.view.results.markers.get(column.name)
    if info and not info.measured(row.estimate):
        return column.value(row.estimate)
    lower, upper = (column.row(name, status, "descriptive").estimate for name in ("lower_quartile", "upper_quartile"))
    scale = min(upper - lower, 10 * abs(row.estimate))
    if quantity in ("minimum", "maximum") or not 1e-5 < scale < 1e9:
        return short_value(row.estimate)
    # A quantile between two observed values would otherwise show more digits than either.
    text = _to_third_digit(scale)(row.estimate)
    return text.rstrip("0").rstrip(".") if "." in text and "×" not in text else text


def _to_third_digit(spread: float) -> Style:
    return Style(max(2 - math.floor(math.log10(spread)), 0))


def _median(column: MarkerView, status: str) -> Text:
    lower, median, upper = (_quantile(column, quantity, status) for quantity in _QUANTILES[1:4])
    return [median, " (", lower, " to ", upper, ")"] if _size(column, status) else "–"


def _mean(column: MarkerView, status: str) -> Text:
    mean, sd = (column.row(quantity, status, "descriptive") for quantity in ("mean", "sd"))
    if not has_estimate(mean):
        return Noted("–", mean.note)
    if not has_estimate(sd):
        return [MEASURE(mean.estimate), " (", Noted("–", sd.note), ")"]
    # Both to the third digit of the SD, where that can be written without an exponent.
    style = _to_third_digit(sd.estimate) if 1e-5 < sd.estimate < 1e9 else MEASURE
    return f"{style(mean.estimate)} ({style(sd.estimate)})"


def _figure(markers: Sequence[MarkerView]) -> list[Block]:
    columns = 1 if len(markers) == 1 else 2 if len(markers) in (2, 4) else 3
    panels = [panel for marker in markers if (panel := _panel(marker, {1: 0.24, 2: 0.5, 3: 0.62}[columns]))]
    caption = "Distribution of the results in each class."
    if any(marker.histogram and (marker.histogram.note or marker.is_censored) for marker in markers):
        caption += " The bins at the ends also hold any values beyond them."
    return [Figure("Distributions", Grid(panels, columns), caption, "page")] if panels else []


def _panel(marker: MarkerView, aspect: float) -> Panel | None:
    if not (counts := marker.histogram or marker.curve("categories", "", "descriptive")):
        return None
    label, marks = marker.view.label_with_unit(marker.name), list[Mark]()
    for status, series in _COLOURS.items():
        name, total = marker.view.class_names[status], sum(counts.columns[status])
        shares = [n / (total or 1) for n in counts.columns[status]]
        if marker.histogram:
            marks.append(Histogram([*counts.columns["left"], counts.columns["right"][-1]], shares, name, series))
        else:
            marks.append(Bars([place + 0.4 * series - 0.2 for place in range(len(shares))], shares, 0.36, name, series))
    if marker.histogram:
        x = Axis(label + ", log scale" * (counts.setting == "log"), log=counts.setting == "log")
    else:
        x = Axis(label, ticks=list(enumerate(category_names(counts))))
    return Panel(x, Axis("Share of the class", percent=True), marks, aspect=aspect)
