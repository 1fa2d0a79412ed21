"""Predicted probabilities: their calibration, net benefit and precision."""

from rocanalysis.analysis.areas import NO_OWN_PREVALENCE, by_setting, own_prevalence_note
from rocanalysis.analysis.findings import Findings, thinned
from rocanalysis.analysis.marker import MarkerRun
from rocanalysis.config import Study
from rocanalysis.stats.curve import precision
from rocanalysis.stats.estimate import Estimate
from rocanalysis.stats.models.calibration import calibration, calibration_slope, decision_curve, log_odds_of
from rocanalysis.stats.sample import Sample

_METHOD = "probability"
_NEED_A_PREVALENCE = ("calibration_intercept", "observed_to_expected", "brier")


def analyse_probability(marker: MarkerRun, findings: Findings) -> None:
    study = marker.study
    if marker.censored:
        reason = Estimate.undefined("some probabilities are known only to lie beyond a limit")
        findings.add_all(_METHOD, dict.fromkeys(("calibration_slope", *_NEED_A_PREVALENCE), reason))
        return
    findings = findings.noting("the values are probabilities of being negative" * (marker.sample.sign < 0))
    judge_predictions(log_odds_of(marker.sample), study, findings, study.prevalence)


def judge_predictions(log_odds: Sample, study: Study, findings: Findings, stated: list[float]) -> None:
    """At the sample's own prevalence or, if a case-control sample has none, at those `stated`."""
    findings.add("calibration_slope", _METHOD, calibration_slope(log_odds, study.confidence))
    if study.design != "case_control":
        _at(None, "", log_odds, study.confidence, findings)
        return
    findings.add_all(_METHOD, dict.fromkeys(_NEED_A_PREVALENCE, Estimate.undefined(NO_OWN_PREVALENCE)))
    for setting, prevalence in by_setting(stated).items():
        _at(prevalence, setting, log_odds, study.confidence, findings)


def _at(prevalence: float | None, setting: str, log_odds: Sample, confidence: float, findings: Findings) -> None:
    tally = log_odds.tally
    label = f"at {setting}" if setting else own_prevalence_note(tally)
    found, decisions = calibration(log_odds, prevalence, confidence), decision_curve(log_odds, prevalence)
    findings.add_all(_METHOD, {name: result.noting(label) for name, result in found.measures.items()}, setting)
    none = Estimate.undefined("at no threshold do the predictions beat treating both everyone and no one")
    useful = [Estimate(end, note=label) for end in decisions.useful_range or ()] or [none, none]
    findings.add_all(_METHOD, dict(zip(("net_benefit_from", "net_benefit_to"), useful, strict=True)), setting)
    findings.add_series("calibration", "groups", found.groups, setting)
    if found.smooth:
        findings.add_series("calibration", "spline", found.smooth, setting)
    findings.add_series("decision_curve", _METHOD, vars(decisions), setting)
    points = thinned(-tally.rates[:, :-1].sum(axis=0))[::-1]
    columns = {"recall": tally.rates[1, points], "precision": precision(tally, prevalence)[points]}
    findings.add_series("precision_recall", _METHOD, columns, setting)
