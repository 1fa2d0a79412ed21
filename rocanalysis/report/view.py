"""A study's results as its sections see them, and what a section may add to the report."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from rocanalysis.config import Study
from rocanalysis.report import numbers
from rocanalysis.report.document import Section
from rocanalysis.report.text import Text
from rocanalysis.results import Results


@dataclass(frozen=True)
class StudyView:
    """The results, with the names and colours that must be the same throughout a report."""

    results: Results

    @property
    def study(self) -> Study:
        return self.results.study

    @property
    def confidence(self) -> float:
        return self.study.confidence

    @property
    def ci(self) -> str:
        """'95% CI'."""
        return f"{numbers.level(self.confidence)} CI"

    @property
    def positive(self) -> str:
        return self.results.data.positive_label

    @property
    def negative(self) -> str:
        return self.results.data.negative_label

    @property
    def class_names(self) -> dict[str, str]:
        """Headings for the classes, such as 'Positive (sepsis)', under 'positive' and 'negative'."""
        names = {}
        for status, label in (("positive", self.positive), ("negative", self.negative)):
            coded = self.study.outcome and label.casefold() in ("0", "1", "true", "false", "yes", "no")
            detail = f" ({self.study.outcome}\u00a0=\u00a0{label})" if coded else f" ({label})"
            names[status] = status.capitalize() + detail * (label.casefold() != status)
        return names

    @property
    def noun(self) -> str:
        """What is counted: with `cluster`, a subject has several observations."""
        return "observation" if self.study.cluster else "subject"

    @cached_property
    def markers(self) -> list[str]:
        """The markers that were analysed in full."""
        return [name for name, marker in self.results.markers.items() if marker.in_full]

    @property
    def single(self) -> bool:
        return len(self.results.markers) == 1

    @property
    def screened(self) -> bool:
        """Whether the markers analysed in full were selected from more: for their AUC, or by the study's keys."""
        return len(self.markers) < len(self.results.markers)

    @property
    def yes_or_no(self) -> bool:
        """Whether every marker analysed in full has just two results, and so no cut-off to speak of."""
        return all(self.results.markers[name].scale == "binary" for name in self.markers)

    @property
    def alpha(self) -> float:
        return round(1 - self.confidence, 12)

    def significant(self, p_value: float) -> bool:
        return p_value < self.alpha

    def label(self, marker: str) -> str:
        keys = self.study.markers.get(marker)
        return keys.label if keys and keys.label else marker

    def unit(self, marker: str) -> str:
        keys = self.study.markers.get(marker)
        return keys.unit if keys and keys.unit else ""

    def label_with_unit(self, marker: str) -> str:
        unit = self.unit(marker)
        return f"{self.label(marker)} ({unit})" if unit else self.label(marker)

    def rule(self, marker: str, cutoff: float) -> str:
        """The values that test positive at an observed cut-off, such as '≥ 303 U/l'."""
        for rule in self.results.rules:
            row = self.results.row("cutoff", "empirical", marker=rule.marker, setting=rule.setting)
            if rule.marker == marker and row and row.estimate == cutoff:
                return self.with_unit(marker, rule.positive_when)
        return self.with_unit(marker, self.results.markers[marker].rule_text(cutoff))

    def with_unit(self, marker: str, values: str) -> str:
        """Text that ends in a value, with the unit after it, and no line break after an operator."""
        values = re.sub("([≥≤<>]) ", "\\1\u00a0", re.sub(r"(?<=[≥≤<>] )-(?=\d)", "−", values))
        return f"{values} {self.unit(marker)}".rstrip()

    def series(self, marker: str) -> int | None:
        """The marker's colour in every figure that shows several."""
        return self.markers.index(marker) if marker in self.markers else None


@dataclass(frozen=True)
class Contribution:
    """What one topic adds to a study's report."""

    sections: Sequence[Section] = ()
    summary: Sequence[Text] = ()
    """Findings for the first page, a short paragraph each."""
    methods: Sequence[Text] = ()
    """Sentences for the methods, which together make one paragraph. What they cite is listed."""
