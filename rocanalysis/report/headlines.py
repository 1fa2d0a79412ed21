"""A study's main numbers, for the terminal and the index."""

from dataclasses import dataclass

from rocanalysis.report.numbers import AREA, PERCENT, estimate_phrase, has_estimate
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
    view = StudyView(results)
    return [_headline(view, marker) for marker in view.markers]


def _headline(view: StudyView, marker: str) -> Headline:
    auc = view.results.row("auc", "empirical", marker=marker)
    text = estimate_phrase(auc, AREA, view.confidence) if auc else ""
    cutoff, sensitivity, specificity = (
        view.results.row(quantity, "empirical", marker=marker, setting="youden")
        for quantity in ("cutoff", "sensitivity", "specificity")
    )
    if not (cutoff and sensitivity and specificity and has_estimate(cutoff)):
        return Headline(marker, view.label(marker), text)
    rule = view.rule(marker, cutoff.estimate).replace("\u00a0", " ")
    accuracy = PERCENT(sensitivity.estimate), PERCENT(specificity.estimate)
    return Headline(marker, view.label(marker), text, rule, *accuracy)
