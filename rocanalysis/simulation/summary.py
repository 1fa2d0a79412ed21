"""The first page of a simulation's report."""

import math
from collections.abc import Iterator, Sequence

from rocanalysis.report.document import Block, Cautions, Figure, Paragraph, Section, Subhead, Table
from rocanalysis.report.numbers import AREA, MEASURE, PERCENT, PROPORTION, Style, count, level
from rocanalysis.report.plots import Grid, Line, roc_panel
from rocanalysis.report.text import Muted, Noted, Text, capitalized
from rocanalysis.simulation.figures import small_roc_panel
from rocanalysis.simulation.records import Design, Finding
from rocanalysis.simulation.view import METHODS, ScenarioView, design_text, population_text
from rocanalysis.words import counted, listing

_ERRORS = {
    "curve_error": ("Whole curve", "mean"),
    "auc": ("AUC", "rmse"),
    "sensitivity": ("Sensitivity", "rmse"),
    "youden": ("Youden’s index", "rmse"),
    "cutoff": ("Cut-off", "rmse"),
}
_ERROR = Style(2, significant=True)
_CURVES_IN_PANEL = 5
_MOST_CURVES = 30


def summary_section(views: Sequence[ScenarioView]) -> Section:
    simulation = views[0].simulation
    lead = (
        f"{counted(simulation.replicates, 'sample')} were drawn for each of {counted(len(views), 'scenario')} and "
        f"{counted(len(simulation.designs), 'design')} (numbers of negatives and positives), and what was estimated "
        "from each sample was compared with the known truth."
    )
    blocks: list[Block] = [
        Paragraph(lead, "lead"),
        _scenario_table(views),
        Cautions([f"{view.label}: {text}" for view in views for text in _cautions(view)]),
    ]
    if simulation.measures != ["bands"]:
        blocks.append(_best_table(views))
    return Section("summary", "Summary", [*blocks, _true_curves(views)])


def headlines(views: Sequence[ScenarioView]) -> list[str]:
    """A line for each scenario, for the terminal and the index."""
    lines = []
    for view in views:
        design, line = view.leading_designs[0], f"{view.label}: true AUC {AREA(view.truth.values['auc'])}"
        for quantity, (name, statistic) in _ERRORS.items():
            if best := leaders(view.across(design, quantity, statistic)):
                subject = name if name.isupper() or quantity == "youden" else name.lower()
                line += f"; least error ({subject}) at {design[0]} + {design[1]} subjects: {_names(view, best)}"
                break
        lines.append(line)
    return lines


def leaders(errors: Sequence[Finding]) -> list[Finding]:
    """The least error, then the others that are within two Monte Carlo standard errors of it."""
    ranked = sorted(errors, key=lambda each: each.estimate)
    return [e for e in ranked if e.estimate - ranked[0].estimate <= 2 * math.hypot(e.mc_error, ranked[0].mc_error)]


def _names(view: ScenarioView, best: Sequence[Finding]) -> str:
    named = [each.method for each in best]
    others = [method for method in view.simulation.estimators if method not in named]
    if len(named) < 4:
        return listing(METHODS[method].lower() for method in named)
    return f"all but {listing(METHODS[method].lower() for method in others)}" if others else "all alike"


def _scenario_table(views: Sequence[ScenarioView]) -> Table:
    rows = []
    for view in views:
        true, scenario = view.truth.values, view.scenario
        operator = "≥" if scenario.direction == "higher" else "≤"
        cutoff = f"{operator}\u00a0{MEASURE(true['cutoff'])}" if "cutoff" in true else None
        classes = [capitalized(population_text(each)) for each in (scenario.negatives, scenario.positives)]
        values = [AREA(true["auc"]), PROPORTION(true["youden"]), cutoff or Noted("–", "no cut-off beats chance")]
        rows.append([view.label, *classes, *values])
    header = ["Scenario", "Negatives", "Positives", "AUC", "Youden’s index", "Cut-off"]
    return Table("The scenarios and their true values.", header, rows, align="lll")


def _best_table(views: Sequence[ScenarioView]) -> Table:
    designs = list(dict.fromkeys(views[0].leading_designs[place] for place in (0, -1)))
    rows: list[Sequence[Text] | Subhead] = []
    for view in views:
        rows += [Subhead(view.label)] * (len(views) > 1)
        for quantity, (name, statistic) in _ERRORS.items():
            if all(view.across(design, quantity, statistic) for design in designs):
                rows.append([name, *(_best_cell(view, design, quantity, statistic) for design in designs)])
    note = (
        "Each cell has the least root mean square error, and the estimators that are within two Monte Carlo standard "
        f"errors of it. Sensitivity is at {level(views[0].simulation.at_specificity)} specificity."
    )
    header = ["Estimate of", *(f"{design_text(design)} subjects" for design in designs)]
    return Table("The most accurate estimators.", header, rows, [note], align="lll"[: len(header)])


def _best_cell(view: ScenarioView, design: Design, quantity: str, statistic: str) -> Text:
    best = leaders(view.across(design, quantity, statistic))
    return [_ERROR(best[0].estimate), " ", Muted(_names(view, best))]


def _true_curves(views: Sequence[ScenarioView]) -> Figure:
    shown = views[:_MOST_CURVES]
    if len(shown) <= _CURVES_IN_PANEL:
        panel = roc_panel([Line(*view.truth.curve, view.label, place) for place, view in enumerate(shown)])
        return Figure("true curves", panel, "The true ROC curve of each scenario.")
    panels = [small_roc_panel([Line(*view.truth.curve)], view.label) for view in shown]
    which = "each scenario" if len(shown) == len(views) else f"the first {len(shown)} scenarios"
    return Figure("true curves", Grid(panels, 4 if len(shown) <= 16 else 6), f"The true ROC curve of {which}.", "page")


def _cautions(view: ScenarioView) -> Iterator[str]:
    simulation = view.simulation
    if view.truth.values["auc"] < 0.5 - 1e-6:
        yield f"the true AUC is under 0.5. Check that {view.scenario.direction} values point to a positive."
    if "cutoff" in simulation.measures and "cutoff" in view.truth.values:
        found = [each for design in simulation.designs for each in view.across(design, "cutoff")]
        whole = len(found) == len(simulation.designs) * len(simulation.estimators)
        lost = simulation.replicates - (min(each.replicates for each in found) if whole else 0)
        if lost > simulation.replicates / 100:
            yield (
                f"up to {count(lost)} of the {count(simulation.replicates)} samples of a design gave no cut-off that "
                "beats chance. The figures for cut-offs leave them out."
            )
    for band in simulation.bands:
        # Each band is held to what it promises: one point at a time, or the whole curve.
        quantity = "coverage_pointwise" if band.endswith("pointwise") else "coverage"
        found = [each for design in simulation.designs if (each := view.find(design, quantity, band))]
        if short := [each for each in found if each.estimate + 3 * each.mc_error < simulation.confidence]:
            worst = min(short, key=lambda each: each.estimate)
            yield (
                f"the band “{METHODS[band]}” falls short of its {level(simulation.confidence)} level, down to "
                f"{PERCENT(worst.estimate)} at {design_text((worst.n_negative, worst.n_positive))} subjects."
                + " It assumes two normal classes on the model’s scale."
                * (not band.endswith("joint_region"))
            )
