"""Logistic scores: what they achieve under cross-validation, what the added terms add, and their formulas."""

import math
from collections.abc import Callable, Iterable

from rocanalysis.config.models import Score
from rocanalysis.report.document import Block, Columns, Details, Figure, Paragraph, Section, Stack, Table
from rocanalysis.report.numbers import (
    AREA,
    DIFFERENCE,
    MEASURE,
    PERCENT,
    RATIO,
    STATISTIC,
    Style,
    class_sizes,
    count,
    estimate_cell,
    given,
    has_estimate,
    has_interval,
    p_cell,
    p_phrase,
    undefined,
)
from rocanalysis.report.plots import roc_panel
from rocanalysis.report.sections.curves import roc_line
from rocanalysis.report.sections.findings import side_of_chance
from rocanalysis.report.sections.models.subject import MOST_IN_SUMMARY, Subject
from rocanalysis.report.text import Code, Strong, Text, joined
from rocanalysis.report.view import Contribution, StudyView
from rocanalysis.results import Row
from rocanalysis.words import listing

CROSS_VALIDATED = "cross_validated"
_BASE, _BEST = "base", "best single marker"
_INTERCEPT = "(intercept)"
_TESTS = {
    "bartlett_likelihood_ratio": "Bartlett-corrected likelihood-ratio test",
    "penalized_likelihood_ratio": "penalised likelihood-ratio test",
    "cluster_robust_wald": "cluster-robust Wald test",
}


def fitted_scores(view: StudyView) -> list[Subject]:
    return [Subject(view, name) for name, keys in view.study.scores.items() if keys.predictors]


def contribute(view: StudyView) -> Contribution:
    if not (scores := fitted_scores(view)):
        return Contribution()
    opening = (
        "A fitted score flatters itself on the subjects that it was fitted to. Each is therefore judged by "
        "cross-validation: fitted again without one part of the subjects, and tested on that part."
    )
    parts = [Section("score", score.opening, _blocks(score)) for score in scores]
    defined = [score for score in scores if has_estimate(score.row("auc", CROSS_VALIDATED))]
    summary = [_summary(score) for score in defined[:MOST_IN_SUMMARY]]
    if len(defined) > MOST_IN_SUMMARY:
        summary.append("The other scores are in their section.")
    section = Section("scores", "Combined markers", [Paragraph(opening), *parts])
    return Contribution([section], [joined(summary)] if summary else [])


def formula(score: Subject, terms: Iterable[tuple[str, float]], style: Callable[[float], str]) -> Text:
    """`terms` starts with the intercept. A category counts 1 where it applies, and else 0."""
    (_, intercept), *others = terms
    parts = [style(intercept)]
    for term, weight in others:
        if weight:
            parts.append(f"{'+' if weight > 0 else '−'}\u00a0{style(abs(weight))}\u00a0×\u00a0{term}")
    return [Strong(score.name), f" = {' '.join(parts)}"]


def frozen_terms(keys: Score) -> list[tuple[str, float]]:
    terms = [(_INTERCEPT, keys.intercept or 0)]
    for name, weight in keys.coefficients.items():
        if isinstance(weight, dict):
            terms += [(f"[{name}={level}]", each) for level, each in weight.items()]
        else:
            terms.append((f"ln({name})" if name in keys.log else name, weight))
    return terms


def _named(score: Subject, columns: Iterable[str]) -> str:
    return listing(map(score.view.label, columns))


def _test(score: Subject) -> Row:
    return score.rows("added_value")[0]


def _adds(score: Subject) -> bool:
    return score.view.significant(_test(score).p_value)


def _summary(score: Subject) -> Text:
    keys, auc = score.view.study.scores[score.name], Strong(score.phrase("auc", CROSS_VALIDATED))
    added = _named(score, keys.predictors)
    if not keys.base:
        return [f"Combined in a score, {added} had a cross-validated AUC of ", auc, "."]
    test, base = _test(score), score.row("auc", CROSS_VALIDATED, _BASE)
    change: Text = ["the cross-validated AUC went from ", AREA(base.estimate), " to ", auc, "."]
    if not has_estimate(test):
        return [f"With {added} added to {_named(score, keys.base)}, ", change]
    verdict = "added information to" if _adds(score) else "was not shown to add to"
    verdict = verdict.replace("was", "were") if len(keys.predictors) > 1 else verdict
    return [f"{added} {verdict} {_named(score, keys.base)} ({p_phrase(test.p_value, score.view.confidence)}); ", change]


def _blocks(score: Subject) -> list[Block]:
    auc = score.row("auc", CROSS_VALIDATED)
    if not has_estimate(auc):
        return [Paragraph(f"The score is {undefined(auc.note)}.")]
    story = [_finding(score), _added_value(score), _against_the_best(score), _cutoff(score)]
    return [
        Columns([Stack([Paragraph(text) for text in story if text]), _figure(score)]),
        _performance(score),
        _odds_ratios(score),
        *_formula(score),
    ]


def _finding(score: Subject) -> Text:
    columns = _named(score, score.view.study.scores[score.name].columns())
    unsettled = side_of_chance(score.row("auc", CROSS_VALIDATED)) == 0
    auc = Strong(score.phrase("auc", CROSS_VALIDATED, ci=True))
    reading = " The interval includes 0.5, the value of chance." * unsettled
    return [f"The score of {columns} had a cross-validated AUC of ", auc, f".{reading}"]


def _added_value(score: Subject) -> Text:
    keys = score.view.study.scores[score.name]
    if not keys.base:
        return ""
    test, added, base = _test(score), _named(score, keys.predictors), _named(score, keys.base)
    gain = f"The cross-validated AUC changed by {_gain(score, _BASE)}."
    if not has_estimate(test):
        return f"The test of adding {added} to {base} is {undefined(test.note)}. {gain}"
    statistic = f"χ² = {STATISTIC(test.statistic)} on {count(test.df)} df"
    if test.note:
        statistic = test.note.replace("F on", f"F = {STATISTIC(test.statistic)} on").replace("degrees of freedom", "df")
    result: Text = [
        f" ({_TESTS[test.method]}: {statistic}, ",
        Strong(p_phrase(test.p_value, score.view.confidence)),
        ")",
    ]
    if _adds(score):
        return [f"Adding {added} improved on the model of {base}", result, f". {gain}"]
    return [f"Adding {added} to {base} gave no clear improvement", result, f", which does not rule one out. {gain}"]


def _against_the_best(score: Subject) -> Text:
    if not score.find("auc", CROSS_VALIDATED, _BEST):
        return ""
    shares = [(row.setting.removeprefix(f"{_BEST} "), row.estimate) for row in score.rows("share_of_folds")]
    chosen = listing(f"{score.view.label(name)} in {PERCENT(share)}" for name, share in shares)
    chosen = f"{score.view.label(shares[0][0])} in all" if len(shares) == 1 else chosen
    best = score.phrase("auc", CROSS_VALIDATED, _BEST)
    return f"The best of its markers alone ({chosen} of the training folds) reached {best}."


def _cutoff(score: Subject) -> Text:
    cutoff = score.row("cutoff", "logistic", "youden")
    if not has_estimate(cutoff):
        return f"Its best cut-off is {undefined(cutoff.note)}."
    sensitivity, specificity = [
        PERCENT(score.row(f"{name}_validated", "logistic", "youden").estimate)
        for name in ("sensitivity", "specificity")
    ]
    apparent = [score.phrase(name, "logistic", "youden", PERCENT) for name in ("sensitivity", "specificity")]
    return [
        "The cut-off ",
        Strong(f"≥\u00a0{given(cutoff.estimate)}"),
        f" (highest Youden index) gave sensitivity {apparent[0]} and specificity {apparent[1]}. "
        f"On new subjects, cross-validation suggests {sensitivity} and {specificity}.",
    ]


def _gain(score: Subject, rival: str) -> str:
    gain = score.row("auc_gain", CROSS_VALIDATED, rival).estimate
    return "+" * (gain > 0) + DIFFERENCE(gain)


def _figure(score: Subject) -> Figure:
    lines = [
        roc_line(curve, label, series)
        for series, (setting, label) in enumerate({"": "Score", _BASE: "Base model", _BEST: "Best marker"}.items())
        if (curve := score.curve("roc", CROSS_VALIDATED, setting))
    ]
    caption = f"Cross-validated ROC curve of {score.label}: the mean over the held-out folds."
    return Figure(f"ROC curve of {score.name}", roc_panel(lines), caption)


def _performance(score: Subject) -> Table:
    keys, view = score.view.study.scores[score.name], score.view
    rows: list[list[Text]] = [["Score", score.cell("auc", CROSS_VALIDATED), ""]]
    for rival, name in {_BASE: f"Base model: {_named(score, keys.base)}", _BEST: "Best single marker"}.items():
        if score.find("auc", CROSS_VALIDATED, rival):
            rows.append([name, score.cell("auc", CROSS_VALIDATED, rival), _gain(score, rival)])
    header = ["", f"Cross-validated AUC ({view.ci})", "Gain of the score"][: 2 + (len(rows) > 1)]
    folds, repeats = (count(score.row(name, CROSS_VALIDATED).estimate) for name in ("folds", "repeats"))
    note = (
        f"{class_sizes(score.row('auc', CROSS_VALIDATED))} positive + negative {view.noun}s with all the predictors; "
        f"{repeats} × {folds} folds. On the very subjects that it was fitted to, the score's AUC is "
        f"{score.phrase('auc', 'apparent')}."
    )
    if len(rows) > 1:
        note += " A gain has no interval, because the usual one does not hold for fitted scores."
    return Table(f"Discrimination of {score.label}.", header, [row[: len(header)] for row in rows], [note], "lcc")


def _odds_ratios(score: Subject) -> Table:
    view = score.view
    keys = view.study.scores[score.name]
    labels = {name: view.label_with_unit(name) for name in keys.columns()}
    labels |= {f"ln({name})": f"ln({view.label(name)})" for name in keys.log}
    rows: list[list[Text]] = []
    for ratio in score.rows("odds_ratio"):
        if ratio.note == "reference":
            rows.append([ratio.setting, "", "reference", ""])
            continue
        weight = score.row("coefficient", ratio.method, ratio.setting).estimate
        p_value = p_cell(ratio.without_note(), view.confidence) if has_interval(ratio) else "–"
        rows.append([labels.get(ratio.setting, ratio.setting), MEASURE(weight), estimate_cell(ratio, RATIO), p_value])
    note = "An odds ratio is for one unit more, or against the reference category, with the other terms held fixed."
    if keys.log:
        note += " One unit of a natural logarithm (ln) is a 2.72-fold rise."
    if plain := score.find("added_value", "likelihood_ratio"):
        note += (
            " Without Bartlett's correction, as other software gives it, the likelihood-ratio test of the added terms "
            f"has χ² = {STATISTIC(plain.statistic)}, {p_phrase(plain.p_value, view.confidence)}."
        )
    header = ["Term", "Coefficient", f"Odds ratio ({view.ci})", "p"]
    return Table(f"The terms of {score.label}.", header, rows, [note], "lrcr")


def _formula(score: Subject) -> list[Block]:
    keys = score.view.study.scores[score.name]
    numeric = {*keys.columns(), *(f"ln({name})" for name in keys.log), _INTERCEPT}
    terms = [
        (row.setting if row.setting in numeric else f"[{row.setting}]", row.estimate)
        for row in score.rows("coefficient")
    ]
    meaning = "The score is the log odds of being positive: the risk is 1 / (1 + exp(−score))."
    cutoff = score.row("cutoff", "logistic", "youden")
    if score.view.study.design == "case_control":
        meaning = "The score ranks subjects. Fitted to cases and controls, it gives no risk."
    elif has_estimate(cutoff):
        meaning += f" The cut-off is a risk of {PERCENT((1 + math.tanh(cutoff.estimate / 2)) / 2)}."
    if any(term not in numeric for term, _ in terms):
        meaning += " A category in brackets counts 1 where it applies, and else 0."
    frozen = score.curve("frozen", "yaml")
    how: Text = [
        "To keep this score and its cut-off fixed in later runs, put this line in place of it under ",
        Code("scores"),
    ]
    exact = [Paragraph([how, ":"]), *(Paragraph(Code(line)) for line in (frozen.labels if frozen else ()))]
    rounded = formula(score, terms, Style(int(score.rows("formula_digits")[0].estimate), significant=True))
    return [Paragraph(rounded), Paragraph(meaning, "note"), Details("The exact formula", exact)]
