"""A marker's curve adjusted for the study's covariates."""

from rocanalysis.analysis.cautions import MANY_MISSING
from rocanalysis.analysis.findings import Findings, thinned
from rocanalysis.analysis.marker import MarkerRun
from rocanalysis.analysis.predictors import predictors_in
from rocanalysis.ingest.dataset import Dataset
from rocanalysis.stats.estimate import Estimate, UndefinedError
from rocanalysis.stats.models.adjusted import adjusted_curve

_METHOD = "janes_pepe"
_MODELS = {
    "categories": "within the covariates' categories",
    "strata": "within fifths of each continuous covariate",
    "linear": "by linear regression among the negatives",
    "log_linear": "by linear regression of its logarithm among the negatives",
}


def adjust_for_covariates(marker: MarkerRun, dataset: Dataset, findings: Findings) -> None:
    study = marker.study
    ranks_only = "ratings have an order but no scale" * (marker.info.scale != "continuous")
    if marker.censored:
        ranks_only = "results beyond the measuring range cannot be placed on a scale"
    covariates = predictors_in(dataset, list(dict.fromkeys(study.covariates)), study)
    try:
        if marker.name in study.covariates:
            raise UndefinedError("it is itself one of the covariates")
        curve = adjusted_curve(
            marker.sample, covariates, study.covariate_model, study.confidence, ranks_only=ranks_only
        )
    except UndefinedError as reason:
        findings.add("adjusted_auc", _METHOD, Estimate.undefined(reason))
        return
    complete = curve.sizes[0], curve.sizes[1] + curve.unmatched
    findings.about(complete).add("unadjusted_auc", _METHOD, Estimate(curve.unadjusted_auc))
    findings.about(curve.sizes).add("adjusted_auc", _METHOD, curve.auc.noting(f"adjusted {_MODELS[curve.model]}"))
    points = thinned(curve.fpr + curve.sensitivity)
    columns = {"fpr": curve.fpr[points], "sensitivity": curve.sensitivity[points]}
    findings.add_series("adjusted_roc", _METHOD, columns, labels=[curve.model])
    caution_about_losses(findings, sum(marker.sample.sizes), sum(complete), "The adjusted curve", "a covariate")
    if curve.unmatched:
        findings.caution(
            "unmatched",
            f"The adjusted curve leaves out {curve.unmatched:,} of the {complete[1]:,} positives, "
            "for which there is no negative with the same covariates.",
        )
    if curve.misfits:
        findings.caution(
            "covariate_misfit",
            "The regression on the covariates does not describe the negatives well, so the adjusted curve may be "
            "biased. To compare like with like without a regression, set `covariate_model` to strata.",
        )


def caution_about_losses(findings: Findings, offered: int, used: int, model: str, lacking: str) -> None:
    if (share := 1 - used / offered) > MANY_MISSING:
        findings.caution(
            "many_missing",
            f"{model} leaves out {share:.0%} of the data, which lack {lacking}. If that depends on the values, "
            "its estimates are biased.",
        )
