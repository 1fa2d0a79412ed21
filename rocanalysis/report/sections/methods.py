"""The methods, written from the results themselves so that they cover just what was run."""

import math
from collections.abc import Sequence

from rocanalysis import __version__
from rocanalysis.report.document import Paragraph, Section
from rocanalysis.report.marker_view import MarkerView
from rocanalysis.report.numbers import count, has_estimate, has_interval, level
from rocanalysis.report.references import cite
from rocanalysis.report.sections.areas import range_name
from rocanalysis.report.sections.estimators import printed_in_full
from rocanalysis.report.text import Text, joined, paragraphs_of
from rocanalysis.report.view import StudyView
from rocanalysis.results import Row
from rocanalysis.words import listing

_AUC_INTERVALS: dict[str, Text] = {
    "score": [
        "an adaptation of Newcombe's score interval",
        cite("newcombe2006"),
        ", rescaled by that variance and with an allowance for skewness",
    ],
    "wald": "the Wald interval, cut off at 0 and 1",
    "logit": "the Wald interval on the logit scale",
    "bootstrap": "the stratified percentile bootstrap interval",
}
_OTHER_INTERVALS: dict[str, Text] = {
    "score": ["adapted score", cite("newcombe2006")],
    "wald": "Wald",
    "logit": "logit",
    "hanley_mcneil": ["Hanley–McNeil", cite("hanley1982")],
    "bootstrap": "percentile bootstrap",
}
_HEIGHTS = {
    "sensitivity_at_specificity": "sensitivity at a fixed specificity",
    "specificity_at_sensitivity": "specificity at a fixed sensitivity",
}


def methods_section(view: StudyView, markers: Sequence[MarkerView], further: Sequence[Text]) -> Section:
    """`further` holds the sentences of the other topics."""
    rows = [row for marker in markers for row in marker.rows if has_estimate(row)]
    texts = [
        *paragraphs_of(view.study.text.methods),
        joined(
            [
                *_design(view, markers),
                *_areas(view, markers, rows),
                *_cutoffs(view, markers, rows),
                *_computing(view, markers),
            ]
        ),
        joined(further),
        joined(
            [
                *_other_estimators(view, rows),
                *_binormal_intervals(markers, rows),
                *_other_intervals(view, markers, rows),
            ]
        ),
    ]
    return Section("methods", "Methods", [Paragraph(text) for text in texts if text])


def _design(view: StudyView, markers: Sequence[MarkerView]) -> list[Text]:
    lower = [view.label(name) for name, info in view.results.markers.items() if info.direction == "lower"]
    if len(lower) in (0, len(view.results.markers)):
        direction = f"{'Lower' if lower else 'Higher'} values were taken to indicate the condition"
    else:
        named = listing(lower) if len(lower) <= 10 else f"{count(len(lower))} markers"
        direction = f"Higher values were taken to indicate the condition (lower values for {named})"
    texts: list[Text] = [f"{direction}; the direction was not chosen from the data."]
    data = view.results.data
    if reasons := [f"{each.reason}: {count(each.excluded.total)}" for each in data.exclusions]:
        texts.append(f"Some {view.noun}s were set aside before the analysis ({'; '.join(reasons)}).")
    if any(account.exclusions for account in data.markers.values()):
        texts.append(
            f"{view.noun.capitalize()}s without a usable result were left out for that marker, with no imputation."
        )
    if any(marker.has_indeterminate for marker in markers):
        texts.append("Indeterminate results were left out, and then read as positive and as negative in turn.")
    if any(MarkerView(view, name).is_censored for name in view.results.markers):
        texts.append("Results beyond the measuring range were ranked as ties.")
    return texts


def _areas(view: StudyView, markers: Sequence[MarkerView], rows: Sequence[Row]) -> list[Text]:
    study = view.study
    if study.cluster:
        variance: Text = ["Obuchowski's method for clustered data", cite("obuchowski1997")]
    else:
        variance = ["DeLong's method", cite("delong1988")]
    texts: list[Text] = [
        [
            "The area under the empirical ROC curve (AUC) was estimated with ties counted as one half",
            [", and its variance by ", variance] * any(not math.isnan(marker.auc.se) for marker in markers),
            ".",
        ]
    ]
    if any(marker.auc.interval for marker in markers):
        interval = _AUC_INTERVALS[study.auc_interval]
        texts.append(
            [
                f"Its {level(study.confidence)} confidence interval (CI) is ",
                interval,
                "; the test against 0.5 inverts this interval.",
            ]
        )
    if ranges := dict.fromkeys(range_name(row.setting) for row in rows if row.quantity == "partial_auc"):
        texts.append([f"Partial areas ({'; '.join(ranges)}) are given raw and standardised", cite("mcclish1989"), "."])
    if heights := listing(name for key, name in _HEIGHTS.items() if any(row.quantity == key for row in rows)):
        texts.append(f"The {heights} came from the curve itself, which crosses ties in a straight line.")
    if any(row.quantity == "average_precision" for row in rows):
        texts.append("Average precision is the mean, over the positives, of the predictive value at their own result.")
    resampled = {row.quantity for row in rows if row.interval == "bayesian_bootstrap"}
    parts = {
        "the pointwise band of the curve": any(
            m.curve("band", "bootstrap") and m.info.scale != "binary" for m in markers
        ),
        "the CIs of partial areas": "partial_auc" in resampled,
    } | {f"the CI of {name}": quantity in resampled for quantity, name in _HEIGHTS.items()}
    if made := listing(name for name, run in parts.items() if run):
        texts.append(
            [
                "The Bayesian bootstrap",
                cite("rubin1981"),
                f", with a small prior weight beyond the extremes of each class, gave {made}.",
            ]
        )
    return texts


def _cutoffs(view: StudyView, markers: Sequence[MarkerView], rows: Sequence[Row]) -> list[Text]:
    rules = [rule for marker in markers for rule in marker.rules]
    intervals = {row.interval for row in view.results.rows if row.method == "empirical" and not row.versus}
    texts: list[Text] = []
    if fixed := [f"{m.label} {m.when(rule)}" for m in markers for rule in m.fixed_rules]:
        texts.append(f"The pre-specified {'cut-off was' if len(fixed) == 1 else 'cut-offs were'} {listing(fixed)}.")
    if chosen := {rule.description: rule.kind for rule in rules if not rule.prespecified}:
        named = joined(([name, cite("youden1950") if kind == "youden" else ""] for name, kind in chosen.items()), "; ")
        texts.append(["Data-driven cut-offs were sought among the observed values by these rules: ", named, "."])
    if unasked := [m.label for m in markers if m.is_two_sided and view.study.markers[m.name].two_sided is None]:
        texts.append(f"Two cut-offs were sought for {listing(unasked)} because the data suggested it.")
    if "near_optimal" in intervals:
        texts.append(
            "The CI of an optimal cut-off spans the values that a one-sided score test could not tell from it."
        )
    if "quantile" in intervals:
        texts.append("The CI of a cut-off that meets a requirement is that of the corresponding quantile.")
    if any("wilson" in name for name in intervals):
        few: Text = [", widened slightly at counts where their coverage dips", cite("brown2001")]
        modified = few if any(name.startswith("modified_wilson") for name in intervals) else ""
        sizes = ", on sample sizes reduced for clustering" if view.study.cluster else ""
        texts.append(
            [
                [
                    "Proportions have Wilson's intervals",
                    cite("wilson1927"),
                    modified,
                    f"{sizes}; those of Youden's index, ratios ",
                ],
                [
                    "and other measures derived from them were recovered from these (MOVER)",
                    cite("zou2008", "donner2012"),
                    ".",
                ],
            ]
        )
    texts += _validation(rows)
    if view.study.prevalence and any(rule.positive_when for rule in rules):
        shares = listing(map(level, view.study.prevalence))
        texts.append(
            f"Predictive values at a prevalence of {shares} follow from the likelihood ratios by Bayes' theorem."
        )
    if view.study.design == "case_control":
        texts.append("As the design is case-control, nothing was computed at the sample's own prevalence.")
    return texts


def _validation(rows: Sequence[Row]) -> list[Text]:
    validated: Text = [
        "Each data-driven rule was validated by choosing its cut-off again in every bootstrap sample and "
        "applying it to the subjects left out",
        cite("thiele2021"),
        ".",
    ]
    correction: Text = [
        "The CIs at such a cut-off are those of the sensitivity and specificity corrected by 0.85 to 1.15 times the "
        "bootstrap estimate of optimism",
        cite("efron1983"),
        ", lowered further if some bootstrap samples gave no cut-off, and extended to include the observed value.",
    ]
    return [validated, correction] if any(row.quantity == "youden_validated" for row in rows) else []


def _other_estimators(view: StudyView, rows: Sequence[Row]) -> list[Text]:
    fitted = {row.method for row in rows if row.quantity == "auc"}
    names = {
        "piecewise_linear": "piecewise linear",
        "kernel": "biweight kernel",
        "binormal": "binormal",
        "unbiased": "best unbiased normal",
    }
    texts: list[Text] = []
    if smooth := [name for method, name in names.items() if method in fitted]:
        noun = "estimator" + "s" * (len(smooth) > 1)
        texts.append(
            [
                f"As a secondary analysis, curves were also fitted by the {listing(smooth)} {noun}",
                cite("kutalek2010"),
                ".",
            ]
        )
    if powers := {row.note for row in rows if row.quantity == "boxcox_lambda"}:
        how = listing(
            sorted({"estimated": "fitted to both classes jointly"}.get(note, "as specified") for note in powers), "or"
        )
        modelled = {row.marker for row in rows if row.quantity == "misfit"}
        transformed = [view.label(row.marker) for row in rows if row.quantity == "boxcox_lambda"]
        which = f" of {listing(transformed)}" * (len(transformed) < len(modelled))
        texts.append(
            ["The normal model was applied after a Box–Cox transform", cite("box1964"), f"{which}, with λ {how}."]
        )
    if any(row.quantity == "misfit" for row in rows):
        tested = any(row.quantity == "normality" and not math.isnan(row.p_value) for row in rows)
        test: Text = [" and the Shapiro–Francia test", cite("royston1993")] if tested else ""
        texts.append(["Normality was examined by Q–Q plots", test, ", which did not decide the choice of model."])
    if "ordinal_binormal" in fitted:
        checked = ", and checked by Pearson's chi-square test" * any(row.quantity == "goodness_of_fit" for row in rows)
        texts.append(
            ["A binormal curve was fitted to ratings by maximum likelihood", cite("dorfman1969"), checked, "."]
        )
    return texts


def _binormal_intervals(markers: Sequence[MarkerView], rows: Sequence[Row]) -> list[Text]:
    texts: list[Text] = []
    delta = {row.quantity for row in rows if row.interval.startswith("delta")}
    scales = {"auc": "the probit of the AUC", "binormal_a": "a", "binormal_b": "log b"}
    if made := listing(name for quantity, name in scales.items() if quantity in delta):
        estimated = any(row.quantity == "boxcox_lambda" and not math.isnan(row.se) for row in rows)
        rated = any(row.method == "ordinal_binormal" and row.interval == "delta" for row in rows)
        quantiles = "t quantiles" + " (normal ones for the a and b of ratings)" * rated
        allowance = ", allowing for an estimated λ" * estimated
        texts.append(f"Binormal CIs use the delta method on {made}, with {quantiles}{allowance}.")
    on_ellipse = {row.quantity for row in rows if row.interval == "ellipse"}
    parts = {
        "partial areas": "partial_auc" in on_ellipse,
        "points": not on_ellipse.isdisjoint(_HEIGHTS),
        "bands": any(marker.curve("band", "pointwise", marker.binormal_method) for marker in markers),
    }
    if made := listing(name for name, run in parts.items() if run):
        texts.append(
            f"Limits of binormal {made} are their extremes over the confidence ellipse of the probit of the AUC "
            "and log b."
        )
    if any(row.interval == "pivotal" for row in rows):
        texts.append(
            ["Limits at the model's optimal cut-off are generalised confidence intervals", cite("weerahandi1993"), "."]
        )
    return texts


def _other_intervals(view: StudyView, markers: Sequence[MarkerView], rows: Sequence[Row]) -> list[Text]:
    texts: list[Text] = []
    bands: list[Text] = []
    if any(marker.curve("band", "working_hotelling", marker.binormal_method) for marker in markers):
        bands.append(["the Working–Hotelling method", cite("ma1993")])
    if any(marker.curve("band", "kolmogorov_smirnov") and marker.info.scale != "binary" for marker in markers):
        bands.append(["Kolmogorov–Smirnov limits on both classes", cite("campbell1994")])
    if bands:
        texts.append(["Simultaneous bands come from ", joined(bands, " and from "), "."])
    given = {row.setting for row in rows if row.quantity == "auc" and has_interval(row)}
    if others := [name for key, name in _OTHER_INTERVALS.items() if f"interval {key}" in given]:
        texts.append(["Other intervals for the AUC are given for comparison: ", joined(others, ", "), "."])
    if not printed_in_full(view):
        texts.append("These secondary results are in the HTML report and the workbook.")
    return texts


def _computing(view: StudyView, markers: Sequence[MarkerView]) -> list[Text]:
    study, rows = view.study, view.results.rows
    texts: list[Text] = []
    if any(not math.isnan(row.p_value) for row in rows):
        texts.append(f"Unless stated otherwise, tests are two-sided at the {level(view.alpha)} level.")
    banded = any(marker.curve("band", "bootstrap") and marker.info.scale != "binary" for marker in markers)
    if banded or any("bootstrap" in row.interval or row.interval.endswith("optimism") for row in rows):
        drawn = (
            "drew whole subjects, stratified by having a positive observation"
            if study.cluster
            else "was stratified by true status"
        )
        texts.append(f"Resampling {drawn}, with {count(study.replicates)} replicates and seed {study.seed}.")
    remarks = dict.fromkeys(part for row in rows for part in row.note.split("; ") if part.startswith("large-sample"))
    texts += [f"The size of the sample called for a {remark}." for remark in remarks]
    version = view.results.provenance.versions.get("rocanalysis", __version__)
    return [*texts, f"The analysis was done with rocanalysis {version}."]
