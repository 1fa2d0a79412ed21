"""The sentences of the methods that cover adjustment, scores, validation and calibration."""

from rocanalysis.report.numbers import count, has_estimate
from rocanalysis.report.references import cite
from rocanalysis.report.sections.models.scores import CROSS_VALIDATED
from rocanalysis.report.text import Text
from rocanalysis.report.view import StudyView
from rocanalysis.results.records import VALIDATION
from rocanalysis.words import listing

_ADJUSTMENTS = {
    "categories": "within the categories of the covariates",
    "strata": "within fifths of each continuous covariate",
    "linear": "by its residual from a linear regression among the negatives",
    "log_linear": "by the residual of its logarithm from a linear regression among the negatives",
}


def methods(view: StudyView) -> list[Text]:
    return [*_adjustment(view), *_scores(view), *_validation(view), *_calibration(view)]


def _adjustment(view: StudyView) -> list[Text]:
    markers: dict[str, list[str]] = {}
    for curve in view.results.find_curves(quantity="adjusted_roc"):
        markers.setdefault(curve.labels[0], []).append(view.label(curve.marker))
    if not markers:
        return []
    ways = [f"{_ADJUSTMENTS[model]}{f' ({listing(names)})' * (len(markers) > 1)}" for model, names in markers.items()]
    modelled = set(markers) != {"categories"} and len(view.study.covariates) > 1
    chosen = "log_linear" in markers and view.study.covariate_model == "auto"
    return [
        [f"Curves were adjusted for {listing(map(view.label, view.study.covariates))}", cite("janes2009"), "."],
        f"Each positive result was placed among the negative ones {listing(ways, 'or')}"
        f"{', and always within the categories of any categorical covariate' * modelled}.",
        "The logarithm was used where the untransformed regression misfitted the negatives." * chosen,
        "The adjusted AUC has a score interval, with a variance from influence functions"
        f"{' that includes the error of the regression' * any('linear' in model for model in markers)}"
        f"{', summed by subject' * bool(view.study.cluster)}.",
    ]


def _scores(view: StudyView) -> list[Text]:
    results, clustered = view.results, bool(view.study.cluster)
    plans = zip(
        *(results.find_rows(quantity=name, method=CROSS_VALIDATED) for name in ("folds", "repeats")), strict=True
    )
    named = dict.fromkeys(f"{count(repeats.estimate)} × {count(folds.estimate)}-fold" for folds, repeats in plans)
    if not named:
        return []
    texts: list[Text] = [
        f"Scores were fitted by logistic regression on complete cases and judged by {listing(named, 'or')} stratified "
        f"cross-validation{', with all rows of a subject in one fold' * clustered}, averaging the AUC over the folds.",
        "The Youden cut-off"
        + (" and the best single marker were" if results.find_rows(quantity="share_of_folds") else " was")
        + " chosen again within each training fold.",
        [
            "The interval of a cross-validated AUC uses the held-out influence functions",
            cite("ledell2015"),
            ", with their variance increased by a jackknife estimate of that due to refitting.",
        ],
    ]
    methods = {row.method for row in results.find_rows(quantity="odds_ratio")}
    tested = any(map(has_estimate, results.find_rows(quantity="added_value")))
    if clustered:
        test = ", and added terms were tested by the matching Wald F test" * tested
        texts.append(
            ["Odds ratios have t intervals from bias-corrected cluster-robust errors", cite("mancl2001"), test, "."]
        )
    elif "logistic" in methods:
        ratio: Text = [
            "; added value was tested by the likelihood ratio with Bartlett's correction",
            cite("cordeiro1983"),
        ]
        texts.append(["Odds ratios have Wald intervals", ratio if tested else "", "."])
    texts.append(["Any fit with separation used Firth's penalised likelihood", cite("firth1993")])
    if "firth" in methods and not clustered:
        texts[-1] = [texts[-1], ", with its profile intervals and likelihood-ratio tests", cite("heinze2002")]
    texts[-1] = [texts[-1], "."]
    return texts


def _validation(view: StudyView) -> list[Text]:
    if view.results.find_rows(quantity="auc", group=VALIDATION):
        return ["Rules were derived without the validation subjects, and applied to them as pre-specified ones."]
    return ["Scores with a fixed formula were analysed as pre-specified markers."] * any(
        keys.coefficients for keys in view.study.scores.values()
    )


def _calibration(view: StudyView) -> list[Text]:
    results = view.results
    if not results.find_rows(quantity="calibration_slope"):
        return []
    robust = " Their intervals are cluster-robust." * bool(view.study.cluster)
    if not results.find_curves(quantity="calibration"):
        return [["Calibration was judged by the logistic calibration slope", cite("vancalster2019"), "."]]
    spline = " and as a cubic spline" * bool(results.find_curves(quantity="calibration", method="spline"))
    reweighted = " The classes were reweighted to the stated prevalence." * (view.study.design == "case_control")
    return [
        [
            "Predicted risks were judged by the logistic calibration slope and intercept",
            cite("vancalster2019"),
            f", and by the Brier score.{robust} Calibration was plotted in quantile groups{spline}, and net benefit "
            "as a decision curve",
            cite("vickers2006"),
            f".{reweighted}",
        ]
    ]
