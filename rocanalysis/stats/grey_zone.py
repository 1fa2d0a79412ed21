"""The subjects between a rule-out and a rule-in threshold."""

from rocanalysis.stats.accuracy import Table
from rocanalysis.stats.estimate import Estimate, Estimates
from rocanalysis.stats.sample import Sample


def grey_zone_shares(sample: Sample, rule_out: float, rule_in: float, prevalence: float | None = None) -> Estimates:
    """The shares of positives, of negatives and of all subjects who are neither ruled out nor ruled in.

    A threshold that is NaN rules on nobody. The shares describe this sample and have no intervals: both
    thresholds were chosen on it.
    """
    decided = (sample.score < sample.sign * rule_out) | (sample.score >= sample.sign * rule_in)
    positives, _, negatives, _ = Table.of(sample, ~decided).cells
    n0, n1 = sample.sizes
    overall = (positives + negatives) / (n0 + n1)
    if prevalence is not None:
        overall = prevalence * positives / n1 + (1 - prevalence) * negatives / n0
    note = "no grey zone: one cut-off meets both requirements" * (not positives + negatives)
    return Estimates(
        grey_zone_positives=Estimate(positives / n1, note=note),
        grey_zone_negatives=Estimate(negatives / n0, note=note),
        grey_zone_share=Estimate(overall, note=note),
    )
