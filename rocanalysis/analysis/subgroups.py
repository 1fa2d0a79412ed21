"""Each marker within subgroups, and the differences between them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations

from rocanalysis.analysis.areas import add_curve, add_summary
from rocanalysis.analysis.decisions import add_measures
from rocanalysis.analysis.findings import Findings
from rocanalysis.analysis.marker import MarkerRun
from rocanalysis.analysis.pairs import Field, Side, add_difference, add_undefined, sides_of, with_holm
from rocanalysis.config import Study
from rocanalysis.ingest.dataset import Dataset, Grouping
from rocanalysis.stats.accuracy import AT_SAMPLE_PREVALENCE, Table, measures
from rocanalysis.stats.compare.binary import MEASURES, unpaired_difference
from rocanalysis.stats.compare.overall_cutoff import difference_at_chosen_cutoff, measures_with_optimism
from rocanalysis.stats.estimate import Estimates

MOST_COMPARED_IN_FULL = 6
"""With more subgroups than this, their pairs are compared by AUC alone."""
Rules = dict[str, tuple[float, float] | None]


def analyse_subgroups(markers: list[MarkerRun], dataset: Dataset, study: Study, findings: Findings) -> None:
    for column, grouping in dataset.groups.items():
        shared = ~dataset.is_positive & grouping.cases_only
        members = [(grouping.index == place) | shared for place in range(len(grouping.names))]
        findings.about(group=column).add_series("subgroups", "", {}, labels=grouping.names)
        differences = replace(findings, rows=[])
        for marker in markers:
            sides = sides_of([replace(marker, sample=marker.sample.only(rows)) for rows in members], findings)
            rules = _overall_rules(marker, findings)
            for name, side in zip(grouping.names, sides, strict=True):
                about = findings.about(side.run.sample.sizes, marker=marker.name, group=name)
                _describe(side, about)
                for setting, optimism in rules.items():
                    _apply_rule(side.run, setting, optimism, grouping, about)
            field = Field([side for side in sides if not side.run.lacks_a_class], study)
            _compare(field, dict(zip(grouping.names, sides, strict=True)), rules, grouping, differences)
            if len(field.sides) > 2:
                sizes = _pooled_sizes(field.sides, grouping)
                field.add_joint_test(findings.about(sizes, marker=marker.name, group=column))
        findings.rows.extend(with_holm(differences.rows))


def _overall_rules(marker: MarkerRun, findings: Findings) -> Rules:
    """The leading cut-offs. A chosen one comes with how far it flatters specificity and sensitivity."""
    overall = {
        (row.quantity, row.setting): row.estimate
        for row in findings.rows
        if row.key[:3] == ("", marker.name, "") and row.method == "empirical"
    }
    rules: Rules = {}
    for rule in findings.rules:
        if rule.marker == marker.name and rule.kind in ("youden", "fixed") and rule.setting in marker.cutoffs:
            on_negatives, on_positives = (
                overall[name, rule.setting] - overall.get((f"{name}_validated", rule.setting), math.nan)
                for name in MEASURES
            )
            rules[rule.setting] = None if rule.prespecified else (on_negatives, on_positives)
    return rules


def _describe(side: Side, findings: Findings) -> None:
    run = side.run
    findings.add("auc", "empirical", run.auc)
    if run.lacks_a_class:
        absent = " or ".join(
            name for name, size in zip(("negatives", "positives"), run.sample.sizes, strict=True) if not size
        )
        findings.caution("no_class", f"The subgroup has no AUC, as it holds no {absent} with a result.")
        return
    add_curve(findings, run.sample, run.cutoffs.values())
    for summary, result in side.summaries.items():
        add_summary(findings, "empirical", summary, result)


def _apply_rule(
    run: MarkerRun, setting: str, optimism: tuple[float, float] | None, grouping: Grouping, findings: Findings
) -> None:
    """The whole sample's cut-off in one subgroup. Even one that lacks a class has a sensitivity or a specificity."""
    sample, confidence = run.sample, run.study.confidence
    table = Table.of(sample, sample.score >= sample.sign * run.cutoffs[setting])
    found = measures(table, confidence) if optimism is None else measures_with_optimism(table, optimism, confidence)
    # With shared negatives, a subgroup has no prevalence of its own.
    left_out = AT_SAMPLE_PREVALENCE if grouping.cases_only else ()
    kept = {name: each for name, each in found.items() if name not in left_out}
    add_measures(run, Estimates(kept), setting, findings)


def _compare(field: Field, sides: dict[str, Side], rules: Rules, grouping: Grouping, findings: Findings) -> None:
    for (name, first), (versus, second) in combinations(sides.items(), 2):
        sizes = _pooled_sizes([first, second], grouping)
        about = findings.about(sizes, marker=first.run.name, group=name, versus=versus)
        in_full = len(sides) <= MOST_COMPARED_IN_FULL
        if first in field.sides and second in field.sides:
            pair = field.sides.index(first), field.sides.index(second)
            field.compare_areas(pair, about)
            if in_full:
                field.compare_curves(pair, about)
        else:
            add_undefined(about, field.study, "one of the subgroups lacks a class")
        for setting, optimism in rules.items() if in_full else ():
            _compare_rule(first, second, setting, optimism, grouping, about)


def _compare_rule(
    first: Side,
    second: Side,
    setting: str,
    optimism: tuple[float, float] | None,
    grouping: Grouping,
    findings: Findings,
) -> None:
    compare = unpaired_difference if optimism is None else partial(difference_at_chosen_cutoff, optimism=optimism)
    for status in (1,) if grouping.cases_only else (1, 0):
        if first.run.sample.sizes[status] and second.run.sample.sizes[status]:
            verdicts = (side.verdicts(status, side.run.cutoffs[setting]) for side in (first, second))
            add_difference(findings, first.run.study, MEASURES[status], "score", compare(*verdicts), setting)


def _pooled_sizes(sides: Sequence[Side], grouping: Grouping) -> tuple[int, int]:
    negatives, positives = zip(*(side.run.sample.sizes for side in sides), strict=True)
    return negatives[0] if grouping.cases_only else sum(negatives), sum(positives)
