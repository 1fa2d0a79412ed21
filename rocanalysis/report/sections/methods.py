"""The methods, written from the results themselves so that they cover just what was run."""

from collections.abc import Sequence

from rocanalysis import __version__
from rocanalysis.report.document import Paragraph, Section
from rocanalysis.report.marker_view import MarkerView
from rocanalysis.report.numbers import count, has_estimate, level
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
    "wald": "the Wald interval",
    "logit": "the Wald interval on the logit scale",
    "bootstrap": "the stratified percentile bootstrap interval",
}
_BINORMAL_INTERVALS: dict[str, Text] = {
    "delta": "Intervals of the binormal AUC and parameters use the delta method",
    "ellipse": "Limits of binormal partial areas, points and bands are their extremes over the confidence ellipse "
    "of the probit of the AUC and log b",
    "pivotal": ["Limits at the model's optimal cut-off are generalised confidence intervals", cite("weerahandi1993")],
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
                *_computing(view, rows),
            ]
        ),
        joined(further),
        joined([*_other_estimators(view, rows), *_other_intervals(view, markers, rows)]),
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
    if any(data.markers[marker.name].exclusions for marker in markers):
        texts.append(
            f"{view.noun.capitalize()}s without a usable result were left out for that marker, with no imputation."
        )
    if any(marker.has_indeterminate for marker in markers):
        texts.append("Indeterminate results were left out, and then read as positive and as negative in turn.")
    if any(marker.is_censored for marker in markers):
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
            "The area under the empirical ROC curve (AUC) was estimated with ties counted as one half, ",
            "and its variance by ",
            variance,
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
    resampled = {row.quantity for row in rows if row.interval == "bayesian_bootstrap"}
    parts = {
        "the pointwise band of the curve": any(
            m.curve("band", "bootstrap") and m.info.scale != "binary" for m in markers
        ),
        "the CIs of partial areas": "partial_auc" in resampled,
        "the CI of sensitivity at a fixed specificity": "sensitivity_at_specificity" in resampled,
        "the CI of specificity at a fixed sensitivity": "specificity_at_sensitivity" in resampled,
    }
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
    intervals = {row.interval for row in rows if row.method == "empirical"}
    texts: list[Text] = []
    if fixed := [f"{m.label} {m.when(rule)}" for m in markers for rule in m.fixed_rules]:
        texts.append(f"The pre-specified {'cut-off was' if len(fixed) == 1 else 'cut-offs were'} {listing(fixed)}.")
    if chosen := {rule.description: rule.kind for rule in rules if not rule.prespecified}:
        named = joined(([name, cite("youden1950") if kind == "youden" else ""] for name, kind in chosen.items()), "; ")
        texts.append(["Data-driven cut-offs were sought among the observed values by these rules: ", named, "."])
    if "near_optimal" in intervals:
        texts.append("The CI of an optimal cut-off spans the values that came within sampling error of the optimum.")
    if "quantile" in intervals:
        texts.append("The CI of a cut-off that meets a requirement is that of the corresponding quantile.")
    if any("wilson" in name for name in intervals):
        few: Text = [", modified where a count is very small", cite("brown2001")]
        modified = few if any(name.startswith("modified_wilson") for name in intervals) else ""
        sizes = ", on sample sizes reduced for clustering" if view.study.cluster else ""
        texts.append(
            [
                [
                    "Proportions have Wilson's intervals",
                    cite("wilson1927"),
                    modified,
                    f"{sizes}; those of Youden's index and ",
                ],
                ["of ratios were recovered from them (MOVER)", cite("zou2008", "donner2012"), "."],
            ]
        )
    texts += _validation(intervals)
    if view.study.prevalence and any(rule.positive_when for rule in rules):
        shares = listing(map(level, view.study.prevalence))
        texts.append(
            f"Predictive values at a prevalence of {shares} follow from the likelihood ratios by Bayes' theorem."
        )
    if view.study.design == "case_control":
        texts.append("As the design is case-control, nothing was computed at the sample's own prevalence.")
    return texts


def _validation(intervals: set[str]) -> list[Text]:
    corrected, widened = (any(name.endswith(way) for name in intervals) for way in ("optimism", "out_of_bag"))
    validated: Text = [
        "Each data-driven rule was validated by choosing its cut-off again in every bootstrap sample and "
        "applying it to the subjects left out",
        cite("thiele2021"),
        ".",
    ]
    correction: Text = [
        "The CIs at such a cut-off are those of the sensitivity and specificity corrected by 1 to 1.5 times the "
        "bootstrap estimate of optimism",
        cite("efron1983"),
        ", extended where needed to include the observed value.",
    ]
    whose = "Within subgroups, they" if corrected else "The CIs at such a cut-off"
    widening = f"{whose} were widened to include those around the validated values."
    return [validated if corrected or widened else "", correction if corrected else "", widening if widened else ""]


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
        modelled = {row.marker for row in rows if row.quantity == "binormal_a" and row.method == "binormal"}
        transformed = [view.label(row.marker) for row in rows if row.quantity == "boxcox_lambda"]
        which = f" of {listing(transformed)}" * (len(transformed) < len(modelled))
        texts.append(
            ["The normal model was applied after a Box–Cox transform", cite("box1964"), f"{which}, with λ {how}."]
        )
    if any(row.quantity == "normality" for row in rows):
        texts.append(
            [
                "Normality was examined by Q–Q plots and the Shapiro–Francia test",
                cite("royston1993"),
                ", which did not decide the choice of model.",
            ]
        )
    if "ordinal_binormal" in fitted:
        texts.append(["A binormal curve was fitted to ratings by maximum likelihood", cite("dorfman1969"), "."])
    for name, words in _BINORMAL_INTERVALS.items():
        if any(row.interval.startswith(name) for row in rows):
            texts.append([words, ", allowing for an estimated λ" * (name == "delta" and "estimated" in powers), "."])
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
    if any(row.interval == "hanley_mcneil" for row in rows):
        texts.append(
            [
                "Other intervals for the AUC, among them Hanley and McNeil's",
                cite("hanley1982"),
                ", are given for comparison.",
            ]
        )
    if not printed_in_full(view):
        texts.append("These secondary results are in the HTML report and the workbook.")
    return texts


def _computing(view: StudyView, rows: Sequence[Row]) -> list[Text]:
    study = view.study
    texts: list[Text] = []
    if any("bootstrap" in row.interval for row in rows):
        drawn = "drew whole subjects and all their observations" if study.cluster else "was stratified by true status"
        texts.append(f"Resampling {drawn}, with {count(study.replicates)} replicates and seed {study.seed}.")
    remarks = dict.fromkeys(part for row in rows for part in row.note.split("; ") if part.startswith("large-sample"))
    texts += [f"The size of the sample called for a {remark}." for remark in remarks]
    version = view.results.provenance.versions.get("rocanalysis", __version__)
    return [*texts, f"The analysis was done with rocanalysis {version}."]
