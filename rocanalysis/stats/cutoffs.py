"""An empirical cut-off with honest limits: one chosen on the data flatters itself on the same data."""

import math
from dataclasses import dataclass, replace

import numpy as np

from rocanalysis.stats.accuracy import Table, measures
from rocanalysis.stats.arrays import Bools, Floats
from rocanalysis.stats.estimate import Estimate, Estimates, UndefinedError, html_table
from rocanalysis.stats.intervals import critical_value
from rocanalysis.stats.resampling import Resamples, Scheme
from rocanalysis.stats.rules import Rule, left_out_rates, optima
from rocanalysis.stats.sample import Sample


@dataclass(frozen=True)
class Cutoff:
    """A cut-off in the marker's own units, and how it performs."""

    cutoff: Estimate
    measures: Estimates
    """The 2x2 table and its measures. For a chosen cut-off, also the `..._validated` ones."""
    next_value: float = math.nan
    """The nearest observed value that tests negative: any cut-off short of it gives the same table."""
    tied: tuple[float, ...] = ()
    """Other cut-offs that the rule finds just as good."""

    def _repr_html_(self) -> str:
        return html_table({"cutoff": self.cutoff} | self.measures)


def fixed_cutoff(sample: Sample, value: float, confidence: float) -> Cutoff:
    """The performance of a cut-off that was set without looking at these data."""
    table = Table.of(sample, sample.score >= sample.sign * value)
    return Cutoff(Estimate(value), measures(table, confidence))


def chosen_cutoff(resamples: Resamples, rule: Rule, confidence: float) -> Cutoff:
    """The best observed cut-off by a rule. Raises UndefinedError if it would call everyone the same."""
    sample, values = resamples.sample, resamples.sample.tally.values
    best = useful_optima(sample, rule)
    table = Table.of(sample, sample.score >= values[best[0]])
    if sample.no_interval:
        cutoff = Estimate(values[best[0]]).without_interval(sample.no_interval)
        found = apparent_only(table, sample.no_interval)
    else:
        cutoff = _with_plausible_range(sample, rule, best[0], confidence)
        rates = resamples.apply(lambda drawn, rest: left_out_rates(drawn, rest, rule), *OUT_OF_BAG)
        found = validated_measures(table, rates, confidence, resamples.note)
    own_units = sample.sign * values + 0.0
    return Cutoff(
        cutoff.rescaled(0, sample.sign),
        found,
        float(own_units[best[0] - 1]),
        tuple(own_units[best[1:]].tolist()),
    )


OUT_OF_BAG = Scheme.STRATIFIED, Scheme.LEFT_OUT
_VALIDATED = ("youden", "sensitivity", "specificity")


def useful_optima(sample: Sample, rule: Rule) -> list[int]:
    """The rule's optima that beat chance, most sensitive first."""
    tally = sample.tally
    n0, n1 = tally.sizes
    best = optima(tally, rule)
    useful = [int(k) for k in best if int(tally.at_or_above[1, k]) * n0 > int(tally.at_or_above[0, k]) * n1]
    if useful:
        return useful
    if len(tally.values) < 2:
        raise UndefinedError("the marker is constant")
    if rule.constrained:
        raise UndefinedError("no cut-off that meets this requirement does better than chance")
    raise UndefinedError("by this rule no cut-off does better than giving everyone the same result")


def apparent_only(table: Table, reason: str) -> Estimates:
    """The measures of a chosen rule that cannot be validated, and so has no honest limits."""
    found = measures(table, 0.95)
    for name, measure in found.items():
        if measure.interval:
            found[name] = replace(measure, se=math.nan).without_interval(reason)
    found.update({f"{name}_validated": Estimate.undefined(reason) for name in _VALIDATED})
    return found


def validated_measures(table: Table, left_out: Floats, confidence: float, note: str) -> Estimates:
    """The apparent measures, with limits stretched to hold those of the out-of-bag rates as well."""
    usable = left_out[~np.isnan(left_out).any(axis=1)]
    if not len(usable):
        return apparent_only(table, "no resample left out subjects of both classes")
    found = measures(table, confidence)
    expected = measures(table.with_rates(*usable.mean(axis=0)), confidence)
    for name, apparent in found.items():
        if apparent.interval and name != "prevalence":
            lower, upper = (
                min(apparent.lower, expected[name].lower),
                max(apparent.upper, expected[name].upper),
            )
            found[name] = replace(apparent, lower=lower, upper=upper, interval=f"{apparent.interval}_out_of_bag")
    for name in _VALIDATED:
        found[f"{name}_validated"] = Estimate(expected[name].estimate).noting("out-of-bag bootstrap", note)
    return found


def _with_plausible_range(sample: Sample, rule: Rule, best: int, confidence: float) -> Estimate:
    """The cut-off with the span of all values that the data cannot rule out as the true optimum."""
    plausible = _meets_limit(sample, rule, confidence) if rule.constrained else _near(sample, rule, best, confidence)
    plausible[best] = True
    first, last = np.flatnonzero(plausible)[[0, -1]]
    # Index k stands for every cut-off above value k - 1, up to value k.
    edges = np.concatenate([[-np.inf], sample.tally.values, [np.inf]])
    name = "quantile" if rule.constrained else "near_optimal"
    return Estimate(edges[best + 1], lower=edges[first], upper=edges[last + 1], interval=name)


def _near(sample: Sample, rule: Rule, best: int, confidence: float) -> Bools:
    """Cut-offs whose loss is within one-sided sampling error of the least."""
    (alarms, hits), (n0, n1) = sample.tally.rates, sample.effective_sizes
    misses = 1 - hits
    miss, alarm, square, _, _ = rule.terms
    # A difference of losses is exactly these weights times the differences of the two rates.
    per_miss, per_alarm = miss + square * (misses + misses[best]), alarm + square * (alarms + alarms[best])
    between = (n0 * np.abs(alarms - alarms[best]) + n1 * np.abs(hits - hits[best])) / (n0 + n1)
    variance = between * np.abs(1 - between) * (per_miss**2 / n1 + per_alarm**2 / n0)
    loss = rule.loss(misses, alarms)
    return np.asarray(loss - loss[best] <= critical_value(2 * confidence - 1) * np.sqrt(variance) + 1e-12)


def _meets_limit(sample: Sample, rule: Rule, confidence: float) -> Bools:
    """Cut-offs at which the limited error rate may truly equal its limit."""
    on_positives = rule.max_misses < 1
    limit, n = (
        float(rule.max_misses if on_positives else rule.max_alarms),
        sample.effective_sizes[on_positives],
    )
    rate = 1 - sample.tally.rates[1] if on_positives else sample.tally.rates[0]
    margin = critical_value(confidence) * math.sqrt(limit * (1 - limit) / n) + 0.5 / n
    return np.asarray(np.abs(rate - limit) <= margin)
