"""An empirical cut-off with honest limits: one chosen on the data flatters itself on the same data."""

import math
from dataclasses import dataclass

import numpy as np

from rocanalysis.stats.accuracy import Table, measures
from rocanalysis.stats.arrays import Bools, Floats
from rocanalysis.stats.estimate import Estimate, Estimates, UndefinedError, html_table
from rocanalysis.stats.intervals import critical_value
from rocanalysis.stats.optimism import apparent_only, honest_measures, rates_and_optimism
from rocanalysis.stats.proportions import likeliest_counts
from rocanalysis.stats.resampling import Resamples
from rocanalysis.stats.rules import Rule, optima
from rocanalysis.stats.sample import Sample

_RISKS = (1.25, 0.8)
"""The one-sided tests' sizes, over alpha; set by simulation. The second is for giving everyone the same result,
which is harder to rule out because a cut-off is reported only if it beat that."""
_NO_BETTER = "in this sample it does no better than chance"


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
        left_out, optimism, unreported = rates_and_optimism(resamples, rule)
        found = honest_measures(table, left_out, optimism, confidence, resamples.note, unreported)
    own_units = sample.sign * values + 0.0
    return Cutoff(
        cutoff.rescaled(0, sample.sign).noting(_NO_BETTER * (found["youden"].estimate <= 0)),
        found,
        float(own_units[best[0] - 1]),
        tuple(own_units[best[1:]].tolist()),
    )


def useful_optima(sample: Sample, rule: Rule) -> list[int]:
    """The rule's optima that are an answer, most sensitive first."""
    tally = sample.tally
    best = optima(tally, rule)
    useful: list[int] = best[rule.reports(*tally.rates[:, best])].tolist()
    if useful:
        return useful
    if len(tally.values) < 2:
        raise UndefinedError("the marker is constant")
    if rule.constrained:
        raise UndefinedError("no cut-off that meets this requirement does better than giving everyone the same result")
    raise UndefinedError("by this rule no cut-off does better than giving everyone the same result")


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
    """Cut-offs whose loss a one-sided score test cannot tell from the least."""
    (alarms, hits), sizes = sample.tally.rates, np.array(sample.effective_sizes)[:, None]
    loss = rule.loss(1 - hits, alarms)
    inner, at_ends = (critical_value(max(1 - 2 * risk * (1 - confidence), 0)) for risk in _RISKS)
    z = np.r_[at_ends, np.full(len(loss) - 2, inner), at_ends]
    excess = loss - loss[best] - 1e-12
    # No margin is larger than this, so a large sample needs the test at few of its values.
    near = excess <= at_ends * (1 + at_ends) * math.sqrt(2 * (1 / sizes).sum())
    errors, at_best = (np.stack([alarms[points], 1 - hits[points]]) for points in (near, [best]))
    near[near] = excess[near] <= _margins(rule, errors, at_best, sizes, z[near])
    return np.asarray(near)


def _margins(rule: Rule, errors: Floats, at_best: Floats, sizes: Floats, z: Floats) -> Floats:
    """By how much chance can raise each cut-off's loss over the best one's. Rows are negatives, then positives."""
    miss, alarm, square, _, _ = rule.terms
    # A difference of losses is weights times differences of rates. Half a subject keeps the weights above zero.
    sums = ((errors + at_best) * sizes + 1) / (sizes + 1)
    weights, apart = np.array([[alarm], [miss]]) + square * sums, np.abs(errors - at_best)
    # Each class's share between the two cut-offs, if these are equally good.
    unit = np.minimum((sizes * apart).sum(axis=0) / (sizes * weights[::-1]).sum(axis=0), 1 / weights.max(axis=0))
    between = unit * weights[::-1]
    of_weights = (square * apart) ** 2 * sums * (2 - sums)
    variance = ((weights**2 * between * np.abs(1 - between) + of_weights) / sizes).sum(axis=0)
    skew = np.maximum(z * z - 1, 0) / 6 * np.ptp(weights / sizes, axis=0)
    return np.asarray(z * np.sqrt(variance) + skew)


def _meets_limit(sample: Sample, rule: Rule, confidence: float) -> Bools:
    """Cut-offs at which the limited error rate may truly equal its limit: the exact interval of a quantile."""
    on_positives = rule.max_misses < 1
    limit = float(rule.max_misses if on_positives else rule.max_alarms)
    size = round(sample.effective_sizes[on_positives])
    fewest, most = likeliest_counts(limit, size, confidence)
    errors = size * (1 - sample.tally.rates[1] if on_positives else sample.tally.rates[0])
    enough = errors >= fewest - 0.5
    if not on_positives:
        # A tied value can hold too many negatives by itself, and then the true cut-off is the next one up.
        enough[1:] |= enough[:-1] & (sample.tally.counts[0] > 1)
    return np.asarray(enough & (errors <= most + 0.5))
