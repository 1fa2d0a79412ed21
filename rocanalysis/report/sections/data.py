"""The data: how the file was read, what became of every row, and who was analysed."""

from collections.abc import Sequence

from rocanalysis.report.document import Block, Columns, Figure, Paragraph, Section, Stack, Subhead, Table
from rocanalysis.report.marker_view import MarkerView
from rocanalysis.report.numbers import count
from rocanalysis.report.plots import Flow, FlowStep
from rocanalysis.report.sections import distributions
from rocanalysis.report.sections.cautions import screened_cautions
from rocanalysis.report.text import Strong, Text, paragraphs_of
from rocanalysis.report.view import StudyView
from rocanalysis.results.account import ByStatus, DataAccount, Exclusion
from rocanalysis.words import counted, listing

_ROWS_BESIDE_THE_FLOW = 5


def data_section(view: StudyView, markers: Sequence[MarkerView]) -> Section:
    data = view.results.data
    blocks: list[Block] = [Paragraph(text) for text in paragraphs_of(view.study.text.data)]
    reading, account = (
        Paragraph(_reading(view, data)),
        _account(view, data, markers, f"All {view.noun}s, by true status."),
    )
    if len(account.rows) <= _ROWS_BESIDE_THE_FLOW:
        blocks.append(Columns([Stack([reading, account]), _flow(view, markers)]))
    else:
        blocks += [Columns([reading, _flow(view, markers)]), account]
    if apart := data.validation:
        if apart.file != data.file:
            blocks.append(Paragraph(f"For validation: {_reading(view, apart)}"))
        blocks.append(_account(view, apart, markers, f"The {view.noun}s kept apart for validation, by true status."))
    blocks += distributions.baseline_table(view)
    blocks += distributions.marker_distributions(view, markers)
    return Section("data", "Data", [*blocks, *screened_cautions(view)])


def subjects_behind(data: DataAccount) -> str:
    """With `cluster`, such as '141 subjects (71 positive and 70 negative)'."""
    text = counted(data.clusters or 0, "subject")
    if not (by := data.clusters_by_status):
        return text
    both = by.positive + by.negative - (data.clusters or 0)
    parts = {"positive": by.positive - both, "negative": by.negative - both, "with both statuses": both}
    return f"{text} ({listing(f'{count(n)} {name}' for name, n in parts.items() if n)})"


def _reading(view: StudyView, data: DataAccount) -> str:
    text = f"{data.file} has {counted(data.rows, 'row')} of data"
    if data.rows != data.read.total:
        text += f", which {'stands' if data.rows == 1 else 'stand'} for {counted(data.read.total, view.noun)}"
    clusters = [f"The observations that were kept come from {subjects_behind(data)}."] if data.clusters else []
    return " ".join([f"{text}.", *data.reading, *clusters])


def _account(view: StudyView, data: DataAccount, markers: Sequence[MarkerView], caption: str) -> Table:
    unknown = data.read.unknown > 0

    def line(name: Text, numbers: ByStatus) -> list[Text]:
        counts = [numbers.positive, numbers.negative, *([numbers.unknown] if unknown else []), numbers.total]
        return [name, *map(count, counts)]

    def lines(exclusions: Sequence[Exclusion]) -> list[list[Text]]:
        return [line(f"Excluded: {each.reason}", each.excluded) for each in exclusions]

    losing = [each for each in markers if each.name in data.markers and data.markers[each.name].exclusions]
    rows: list[list[Text] | Subhead] = [line("Read", data.read), *lines(data.exclusions)]
    if view.single and losing:
        account = data.markers[losing[0].name]
        rows += [*lines(account.exclusions), line(Strong("Analysed"), account.analysed)]
    else:
        rows.append(
            line(Strong("Kept" if any(each.exclusions for each in data.markers.values()) else "Analysed"), data.kept)
        )
        for marker in losing:
            account = data.markers[marker.name]
            rows += [Subhead(marker.label), *lines(account.exclusions), line("Analysed", account.analysed)]
    screened = ["For the markers not analysed in full, estimates.csv gives the numbers analysed."]
    header = [f"{view.noun.capitalize()}s", "Positive", "Negative", *(["Unknown"] if unknown else []), "Total"]
    return Table(caption, header, rows, screened if view.screened else [])


def _flow(view: StudyView, markers: Sequence[MarkerView]) -> Figure:
    data, names = view.results.data, view.class_names
    single = markers[0] if view.single else None
    exclusions = [*data.exclusions, *(data.markers[single.name].exclusions if single else [])]
    kept = data.markers[single.name].analysed if single else data.kept
    leaving = [f"{each.reason}: {count(each.excluded.total)}" for each in exclusions]
    complete = single or not any(account.exclusions for account in data.markers.values())
    fate, remaining = "analysed" if complete else "kept", counted(kept.total, view.noun)
    steps = [FlowStep(f"Read and {fate}\n{remaining}")]
    if leaving:
        left_out = [f"Left out: {count(data.read.total - kept.total)}", *leaving]
        steps = [
            FlowStep(f"Read\n{counted(data.read.total, view.noun)}", left_out),
            FlowStep(f"{fate.capitalize()}\n{remaining}"),
        ]
    ends = [f"{names['positive']}\n{count(kept.positive)}", f"{names['negative']}\n{count(kept.negative)}"]
    caption = f"Flow of {view.noun}s."
    if single and single.leading_rules:
        rule = single.leading_rules[0]
        tp, fn, fp, tn = single.cells(rule)
        ends = [_result_box(view, "Test positive", tp, fp), _result_box(view, "Test negative", fn, tn)]
        caption = f"Flow of {view.noun}s. The test is positive if {single.label} is {single.when(rule)}."
    return Figure("Flow of subjects", Flow(steps, ends), caption)


def _result_box(view: StudyView, result: str, *counts: float) -> str:
    by_class = [f"{name}: {count(n)}" for name, n in zip(view.class_names.values(), counts, strict=True)]
    return "\n".join([f"{result}: {count(sum(counts))}", *by_class])
