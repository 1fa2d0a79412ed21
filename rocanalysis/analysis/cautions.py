"""What a reader must know about a marker before trusting its numbers."""

import numpy as np

from rocanalysis.analysis.findings import Findings
from rocanalysis.analysis.marker import MarkerRun
from rocanalysis.results.account import MarkerAccount
from rocanalysis.words import counted

_SMALL_CLASS = 10
MANY_MISSING = 0.1


def caution_about(marker: MarkerRun, account: MarkerAccount, findings: Findings) -> None:
    sample, auc = marker.sample, marker.auc
    if marker.lacks_a_class:
        findings.caution("no_class", f"Nothing can be estimated: {marker.lacks_a_class}.")
        return
    if len(sample.tally.values) == 1:
        findings.caution("constant", "Every subject has the same value, so it cannot tell the classes apart.")
    if auc.estimate == 1:
        findings.caution(
            "separation", "The classes do not overlap in this sample. That does not show that they never do."
        )
    if auc.estimate < 0.5:
        findings.caution("against_direction", _against_direction(marker))
    if (fewest := min(sample.units)) < _SMALL_CLASS:
        status = "negative" if sample.units[0] == fewest else "positive"
        subjects = counted(fewest, f"{status} subject")
        findings.caution("small_sample", f"With only {subjects}, every estimate is imprecise.")
    if np.isinf(sample.tally.values[[0, -1]]).any():
        findings.caution("infinite", "Infinite values were ranked as the most extreme results.")
    if marker.censored:
        findings.caution("censored", "Results beyond the measuring range were ranked as ties at that end.")
    if _expects_measurements(marker):
        findings.caution(
            "taken_as_ratings",
            "With so few distinct whole numbers it was analysed as ratings, which take no `transform` and no "
            "estimator for measurements. If the values are measurements, set `ordinal: false`.",
        )
    lost = sum(exclusion.excluded.total for exclusion in account.exclusions)
    if (share := lost / (lost + account.analysed.total)) > MANY_MISSING:
        findings.caution(
            "many_missing",
            f"{share:.0%} of the results were excluded. If that depends on the value, the estimates are biased.",
        )


def _expects_measurements(marker: MarkerRun) -> bool:
    """Whether keys that apply to measurements alone meet a marker that was taken as ratings unasked."""
    keys, estimators = marker.keys, set(marker.study.estimators) - {"empirical"}
    if marker.info.scale != "ordinal" or keys.ordinal or keys.levels or marker.info.levels:
        return False
    return keys.transform != "auto" or bool(estimators and not marker.binormal_method)


def _against_direction(marker: MarkerRun) -> str:
    declared = marker.info.direction
    seen = "lower" if declared == "higher" else "higher"
    chance = "" if marker.auc.upper < 0.5 else " The data do not rule out chance as the cause."
    return (
        f"It runs against its declared direction: {declared} values were said to point to a positive, "
        f"but positives tend to have {seen} ones. It was analysed as declared.{chance} "
        "If the declaration was a slip, correct the marker's `direction`."
    )
