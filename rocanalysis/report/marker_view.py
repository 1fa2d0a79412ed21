"""One marker's results, as its part of the report looks them up."""

import math
from dataclasses import dataclass
from functools import cached_property

from rocanalysis.report.numbers import AREA, MEASURE, Style, estimate_cell, has_estimate
from rocanalysis.report.text import Text
from rocanalysis.report.view import StudyView
from rocanalysis.results import MarkerInfo, Row, RuleInfo, Series
from rocanalysis.results.records import exact_text

ESTIMATORS = {
    "empirical": "Empirical",
    "piecewise_linear": "Piecewise linear",
    "kernel": "Kernel",
    "binormal": "Binormal",
    "unbiased": "Best unbiased",
    "ordinal_binormal": "Ordinal binormal",
}
_SAID_IN_HEADINGS = ("at the sample's own prevalence", "at prevalence", "out-of-bag", "large-sample bootstrap")
_LONGEST_EXACT = 8


@dataclass(frozen=True)
class MarkerView:
    view: StudyView
    name: str

    @property
    def label(self) -> str:
        return self.view.label(self.name)

    @property
    def info(self) -> MarkerInfo:
        return self.view.results.markers[self.name]

    @property
    def auc(self) -> Row:
        return self.row("auc")

    def row(self, quantity: str, setting: str = "", method: str = "empirical") -> Row:
        """A number that was not computed comes as an undefined one."""
        found = self.view.results.row(quantity, method, marker=self.name, setting=setting)
        return found or Row(quantity=quantity)

    def has(self, quantity: str, setting: str = "", method: str = "empirical") -> bool:
        return self.view.results.row(quantity, method, marker=self.name, setting=setting) is not None

    @cached_property
    def rows(self) -> list[Row]:
        return [row for row in self.view.results.rows if row.marker == self.name and not row.group + row.versus]

    def curve(self, quantity: str, setting: str = "", method: str = "empirical") -> Series | None:
        """None also for a series that is undefined, and so has no columns."""
        series = self.view.results.curve(quantity, method, marker=self.name, setting=setting)
        return series if series and series.columns else None

    @property
    def histogram(self) -> Series | None:
        return self.curve("histogram", "", "descriptive") or self.curve("histogram", "log", "descriptive")

    @cached_property
    def rules(self) -> list[RuleInfo]:
        return [rule for rule in self.view.results.rules if rule.marker == self.name]

    @property
    def usable_rules(self) -> list[RuleInfo]:
        return [rule for rule in self.rules if rule.positive_when]

    @property
    def leading_rules(self) -> list[RuleInfo]:
        """Those for the summary: what was fixed in advance, then any two-sided rule, then Youden's."""
        return [rule for kind in ("fixed", "two_sided", "youden") for rule in self.usable_rules if rule.kind == kind]

    @property
    def is_two_sided(self) -> bool:
        """Whether the data show both low and high values to point to a positive."""
        cautions = self.view.results.cautions
        return any((each.kind, each.marker, each.group) == ("two_sided", self.name, "") for each in cautions)

    @property
    def smooth_methods(self) -> list[str]:
        return [method for method in ESTIMATORS if method != "empirical" and self.has("auc", "", method)]

    @property
    def binormal_method(self) -> str:
        return "binormal" if self.info.scale == "continuous" else "ordinal_binormal"

    @property
    def is_censored(self) -> bool:
        return self.info.below is not None or self.info.above is not None

    @property
    def has_indeterminate(self) -> bool:
        return self.has("auc", "indeterminate as positive")

    def when(self, rule: RuleInfo) -> str:
        """The values that test positive, with their unit."""
        if self.info.scale == "binary" and rule.kind == "youden":
            return self.value(self.row("cutoff", rule.setting).estimate)
        return self.view.with_unit(self.name, rule.positive_when)

    @property
    def fixed_rules(self) -> list[RuleInfo]:
        """Those that the study set in advance. A test with two results has a cut-off that nobody set."""
        return [rule for rule in self.usable_rules if rule.prespecified and rule.kind != "youden"]

    def cells(self, rule: RuleInfo) -> list[float]:
        """The true positives, false negatives, false positives and true negatives."""
        names = ("true_positives", "false_negatives", "false_positives", "true_negatives")
        return [self.row(name, rule.setting).estimate for name in names]

    def why_no_cutoff(self, rule: RuleInfo) -> str:
        return self.row("cutoff_low" if rule.kind == "two_sided" else "cutoff", rule.setting).note

    def value(self, value: float) -> str:
        """A value of the marker: as it was typed if that is short, and otherwise rounded."""
        if math.isfinite(value) and (self.info.levels or not self.info.measured(value)):
            return self.info.value_text(value)
        return short_value(value)

    def cell(self, quantity: str, setting: str = "", style: Style = AREA, method: str = "empirical") -> Text:
        if not self.has(quantity, setting, method):
            return "–"
        return estimate_cell(without_routine_notes(self.row(quantity, setting, method)), style)


def marker_views(view: StudyView) -> list[MarkerView]:
    return [MarkerView(view, name) for name in view.markers]


def short_value(value: float) -> str:
    exact = exact_text(value)
    plain_decimal = exact.lstrip("-").replace(".", "").isdigit()
    return exact.replace("-", "−") if plain_decimal and len(exact) <= _LONGEST_EXACT else MEASURE(value)


def without_routine_notes(row: Row) -> Row:
    """`estimates.csv` has no headings, so its notes repeat what a table's headings and the methods say."""
    if not has_estimate(row):
        return row.model_copy(update={"note": row.note.partition("; at ")[0]})
    kept = [remark for remark in row.note.split("; ") if not remark.startswith(_SAID_IN_HEADINGS)]
    return row.model_copy(update={"note": "; ".join(kept)})
