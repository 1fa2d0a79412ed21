"""The results about one marker or score, among the study's own subjects or those kept for validation."""

from collections.abc import Sequence
from dataclasses import dataclass

from rocanalysis.report.marker_view import without_routine_notes
from rocanalysis.report.numbers import AREA, Style, estimate_cell, estimate_phrase
from rocanalysis.report.sections.findings import areas_listing
from rocanalysis.report.text import Text
from rocanalysis.report.view import StudyView
from rocanalysis.results import Row, Series

MOST_IN_SUMMARY = 3
"""Markers or scores that one topic may name on the first page."""


@dataclass(frozen=True)
class Subject:
    view: StudyView
    name: str
    group: str = ""

    @property
    def label(self) -> str:
        return f"the score ‘{self.name}’" if self.name in self.view.study.scores else self.view.label(self.name)

    @property
    def opening(self) -> str:
        """The label at the start of a sentence."""
        return f"The score ‘{self.name}’" if self.name in self.view.study.scores else self.label

    @property
    def where(self) -> str:
        return " in the validation data" * bool(self.group)

    def rows(self, quantity: str) -> list[Row]:
        return self.view.results.find_rows(quantity=quantity, marker=self.name, group=self.group, versus="")

    def find(self, quantity: str, method: str, setting: str = "") -> Row | None:
        return self.view.results.row(quantity, method, marker=self.name, group=self.group, setting=setting)

    def row(self, quantity: str, method: str, setting: str = "") -> Row:
        """An undefined row if there is none."""
        return self.find(quantity, method, setting) or Row(quantity=quantity)

    def curve(self, quantity: str, method: str, setting: str = "") -> Series | None:
        return self.view.results.curve(quantity, method, marker=self.name, group=self.group, setting=setting)

    def cell(self, quantity: str, method: str, setting: str = "", style: Style = AREA) -> Text:
        row = self.find(quantity, method, setting)
        return estimate_cell(row and without_routine_notes(row), style)

    def phrase(self, quantity: str, method: str, setting: str = "", style: Style = AREA, *, ci: bool = False) -> str:
        row = without_routine_notes(self.row(quantity, method, setting))
        return estimate_phrase(row, style, self.view.confidence if ci else None)


def first_areas(subjects: Sequence[Subject], quantity: str, method: str) -> Text:
    """As many areas as the first page has room for, as the end of a sentence."""
    areas = [(each.phrase(quantity, method), each.label) for each in subjects[:MOST_IN_SUMMARY]]
    return [areas_listing(areas), "; the others are in their section" * (len(subjects) > MOST_IN_SUMMARY), "."]
