"""A study's main numbers, for the terminal and the index."""

from dataclasses import dataclass

from rocanalysis.report.marker_view import MarkerView, marker_views
from rocanalysis.report.numbers import AREA, PERCENT, estimate_phrase
from rocanalysis.report.view import StudyView
from rocanalysis.results import Results


@dataclass(frozen=True)
class Headline:
    """One marker, as text. The last three are empty where there is no useful cut-off."""

    marker: str
    label: str
    auc: str
    """Such as '0.824 (95% CI 0.695 to 0.904)'."""
    cutoff: str = ""
    sensitivity: str = ""
    specificity: str = ""

    def __str__(self) -> str:
        line = f"{self.label}: AUC {self.auc}"
        if self.cutoff:
            line += f"; at {self.cutoff}, sensitivity {self.sensitivity} and specificity {self.specificity}"
        return line


def headlines(results: Results) -> list[Headline]:
    """One for each marker that was analysed in full."""
    return [_headline(marker) for marker in marker_views(StudyView(results))]


def _headline(marker: MarkerView) -> Headline:
    auc = estimate_phrase(marker.auc, AREA, marker.view.confidence)
    if not marker.leading_rules:
        return Headline(marker.name, marker.label, auc)
    rule = marker.leading_rules[0]
    accuracy = (PERCENT(marker.row(name, rule.setting).estimate) for name in ("sensitivity", "specificity"))
    return Headline(marker.name, marker.label, auc, marker.when(rule).replace("\u00a0", " "), *accuracy)
