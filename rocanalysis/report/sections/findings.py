"""A marker's findings in plain sentences. They follow the leading interval, and grade nothing."""

from collections.abc import Sequence

from rocanalysis.report.marker_view import MarkerView, without_routine_notes
from rocanalysis.report.numbers import (
    AREA,
    PERCENT,
    PROPORTION,
    count,
    estimate_phrase,
    has_estimate,
    has_interval,
    level,
    limits,
    p_phrase,
    p_value,
    undefined,
)
from rocanalysis.report.text import Strong, Text, joined, sentence
from rocanalysis.results import Row, RuleInfo
from rocanalysis.results.records import prevalence_setting
from rocanalysis.words import listing

_MOST_TIES_NAMED = 3


def side_of_chance(auc: Row) -> int | None:
    """1 or −1 if the interval lies above or below 0.5, 0 if it holds 0.5, and None if there is none."""
    return (auc.lower > 0.5) - (auc.upper < 0.5) if has_interval(auc) else None


def auc_finding(marker: MarkerView) -> Text:
    auc, confidence = marker.auc, marker.view.confidence
    if not has_estimate(auc):
        return f"The area under the ROC curve (AUC) of {marker.label} is {undefined(auc.note)}."
    estimate = Strong(estimate_phrase(auc, AREA, confidence))
    return [f"{marker.label} had an area under the ROC curve (AUC) of ", estimate, f". {_reading(marker)}"]


def _reading(marker: MarkerView) -> str:
    auc, view = marker.auc, marker.view
    side, p = side_of_chance(auc), p_phrase(auc.p_value, view.confidence)
    if side is None:
        return sentence(without_routine_notes(auc).note.replace("interval undefined", "its interval is undefined"))
    if marker.is_two_sided and side < 1:
        return "It is abnormal both when low and when high, which the AUC does not capture."
    if view.screened and side == 1:
        verdict = "still does" if view.significant(auc.p_adjusted) else "is not shown to do"
        rate = p_value(auc.p_adjusted, view.confidence)
        return f"Allowing for the number screened, it {verdict} better than chance (false discovery rate {rate})."
    return {
        1: f"It tells the two classes apart better than chance ({p}).",
        0: f"The interval includes 0.5, the value of chance ({p}): these data neither show that it tells "
        "the two classes apart, nor that it does not.",
        -1: f"The interval lies below 0.5, the value of chance ({p}): it points the opposite way to the one declared.",
    }[side]


def areas_listing(areas: Sequence[tuple[str, str]]) -> Text:
    """'0.82 for A and 0.75 for B', from each area's phrase and whose it is."""
    named: list[Text] = [[Strong(phrase), f" for {label}"] for phrase, label in areas]
    return joined([joined(named[:-1], ", "), named[-1]], " and ")


def auc_meaning(marker: MarkerView) -> str:
    if marker.info.scale == "binary":
        return "For a test with two results, the AUC is the mean of sensitivity and specificity."
    return (
        f"The AUC is the probability that a positive {marker.view.noun} has a {marker.info.direction} value "
        "than a negative one (ties count one half): 0.5 is chance, and 1 is complete separation."
    )


def basis(rule: RuleInfo) -> str:
    """Empty for the only cut-off of a test with two results, which nobody set."""
    return "data-driven" if not rule.prespecified else "pre-specified" * (rule.kind != "youden")


def rule_findings(marker: MarkerView) -> list[Text]:
    """A paragraph for each leading rule, and one for the grey zone. Some may be empty."""
    rules = marker.leading_rules
    first_chosen = next((rule for rule in rules if not rule.prespecified), None)
    texts = [
        joined(
            [
                _accuracy(marker, rule),
                _ties(marker, rule),
                _outlook(marker, rule, explained=rule is not first_chosen),
                _predictive_values(marker, rule) if rule is rules[0] else "",
            ]
        )
        for rule in rules
    ]
    return [*texts, _grey_zone(marker)]


def _accuracy(marker: MarkerView, rule: RuleInfo) -> Text:
    def measure(name: str, hits: float, misses: float) -> Text:
        row = marker.row(name, rule.setting)
        interval = f"; {marker.view.ci} {limits(row, PERCENT)}" if has_interval(row) else ""
        return [f"{name} ", Strong(PERCENT(row.estimate)), f" ({count(hits)}/{count(hits + misses)}{interval})"]

    if marker.info.scale == "binary":
        opening: Text = ["Reading ", Strong(marker.when(rule)), " as a positive test gave "]
    else:
        kind = "pre-specified " * rule.prespecified + ("two-sided rule" if rule.kind == "two_sided" else "cut-off")
        how = " (highest Youden index)" * (rule.kind == "youden")
        opening = [f"The {kind} ", Strong(marker.when(rule)), f"{how} gave "]
    tp, fn, fp, tn = marker.cells(rule)
    return [opening, measure("sensitivity", tp, fn), " and ", measure("specificity", tn, fp), "."]


def _ties(marker: MarkerView, rule: RuleInfo) -> str:
    if not rule.tied:
        return ""
    named = listing(marker.view.with_unit(marker.name, when) for when in rule.tied)
    others = named if len(rule.tied) <= _MOST_TIES_NAMED else f"{count(len(rule.tied))} others"
    return f"It is tied with {others}, which {'is' if len(rule.tied) == 1 else 'are'} less sensitive."


def _outlook(marker: MarkerView, rule: RuleInfo, *, explained: bool) -> str:
    if rule.prespecified:
        return ""
    apparent, validated = (marker.row(name, rule.setting) for name in ("youden", "youden_validated"))
    if not has_estimate(validated):
        return f"It was chosen on these data; its accuracy on new subjects is {undefined(validated.note)}."
    opening = "It was chosen on these data, which tends to flatter it: Youden's J (sensitivity + specificity − 1)"
    expected = f"about {PROPORTION(validated.estimate)}" + ", no better than chance," * (validated.estimate <= 0)
    return (
        f"{'Its J' if explained else opening} is {PROPORTION(apparent.estimate)} here, "
        f"and {expected} can be expected on new subjects."
    )


def _predictive_values(marker: MarkerView, rule: RuleInfo) -> str:
    """At the first prevalence that the study states; empty if it states none."""
    for prevalence in marker.view.study.prevalence[:1]:
        ppv, npv = (marker.row(name, f"{rule.setting}, {prevalence_setting(prevalence)}") for name in ("ppv", "npv"))
        if has_estimate(ppv) and has_estimate(npv):
            return (
                f"At a prevalence of {level(prevalence)}, the positive predictive value would be "
                f"{estimate_phrase(ppv, PERCENT)} and the negative one {estimate_phrase(npv, PERCENT)}."
            )
    return ""


def _grey_zone(marker: MarkerView) -> str:
    zone = marker.view.study.grey_zone
    if zone is None or not marker.has("grey_zone_positives"):
        return ""
    when = {rule.kind: marker.when(rule) for rule in marker.usable_rules}
    if "rule_out" not in when and "rule_in" not in when:
        return "No cut-off that does better than chance meets the requirement for ruling out, or that for ruling in."
    aims = f"sensitivity of at least {level(zone.sensitivity)}", f"specificity of at least {level(zone.specificity)}"
    out = f"results {_opposite(when['rule_out'])} rule out" if "rule_out" in when else "no cut-off rules out"
    into = f"results {when['rule_in']} rule in" if "rule_in" in when else "no cut-off rules in"
    thresholds = f"In this sample, {out} ({aims[0]}), and {into} ({aims[1]})."
    positives, negatives, everyone = (marker.row(f"grey_zone_{who}") for who in ("positives", "negatives", "share"))
    if not positives.estimate and not negatives.estimate:
        # The two thresholds may overlap, and would then rule the same result both out and in.
        both = listing(dict.fromkeys([when["rule_in"], when["rule_out"]]), "or")
        return f"There is no grey zone in this sample: the cut-off {both} has both a {aims[0]} and a {aims[1]}."
    shares = [f"{PERCENT(everyone.estimate)} of the whole sample"] if has_estimate(everyone) else []
    for prevalence in marker.view.study.prevalence:
        share = marker.row("grey_zone_share", prevalence_setting(prevalence)).estimate
        shares.append(f"{PERCENT(share)} of all at a prevalence of {level(prevalence)}")
    return (
        f"{thresholds} The grey zone that remains holds {PERCENT(positives.estimate)} of the positives and "
        f"{PERCENT(negatives.estimate)} of the negatives{': that is ' * bool(shares)}{', or '.join(shares)}."
    )


def _opposite(when: str) -> str:
    return {"≥": "<", "≤": ">", ">": "≤", "<": "≥"}[when[0]] + when[1:]
