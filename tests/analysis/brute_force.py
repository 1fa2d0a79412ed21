"""What must hold for any study, and its estimates worked out from their definitions."""

import math
import operator
from fractions import Fraction

import numpy as np
from pytest import approx

from rocanalysis.results import Results
from tests.samples import error_rates, pair_scores

OPERATORS = {"≥": operator.ge, "≤": operator.le, ">": operator.gt, "<": operator.lt}
AT_A_PREVALENCE = {"ppv", "npv", "accuracy", "prevalence", "average_precision", "grey_zone_share", "brier"}


def faults_of_form(results):
    keys = [row.key for row in results.rows], [series.key for series in results.series]
    if any(len(set(each)) < len(each) for each in keys):
        yield "a key is repeated", None
    stored = results.model_dump_json()
    if Results.model_validate_json(stored).model_dump_json() != stored:
        yield "JSON changes it", None
    for row in results.rows:
        if math.isnan(row.estimate) and "undefined, because" not in row.note:
            yield "empty without a reason", row
        if (row.interval or row.lower == row.lower) and not row.lower - 1e-12 <= row.estimate <= row.upper + 1e-12:
            yield "outside its interval", row
        if row.p_value < 0 or row.p_value > 1 or row.p_adjusted < row.p_value - 1e-12:
            yield "impossible p-value", row
        if row.interval and row.p_value == row.p_value and not _test_agrees(row, results.study):
            yield "test and interval disagree", row
        own = row.quantity in AT_A_PREVALENCE and "prevalence 0." not in row.setting
        if results.study.design == "case_control" and own and row.estimate == row.estimate:
            yield "rests on the sample's prevalence", row


def _test_agrees(row, study):
    alpha, kind = 1 - study.confidence, row.quantity.rpartition("_")[2]
    if kind in ("equivalence", "noninferiority"):
        low, high = study.equivalence.margins(row.quantity.rpartition("_")[0])
        alpha, rejected = min(alpha, 0.25), low < row.lower and (kind == "noninferiority" or row.upper < high)
        edges = low, high
    else:
        null = _null(row)
        rejected, edges = not row.lower <= null <= row.upper, [null]
    on_the_edge = any(limit == approx(edge, abs=1e-9) for limit in (row.lower, row.upper) for edge in edges)
    return on_the_edge or row.p_value == approx(alpha) or rejected == (row.p_value < alpha)


def _null(row):
    if row.quantity == "partial_auc":
        low, high = _error_range(row.setting)
        return (high**2 - low**2) / 2
    if row.quantity in ("sensitivity_at_specificity", "specificity_at_sensitivity"):
        return 1 - float(row.setting.split()[1])
    halves, ones = ("auc", "adjusted_auc", "partial_auc_standardized"), ("odds_ratio", "calibration_slope")
    return 0.5 if row.quantity in halves else 1 if row.quantity in ones else 0


def _error_range(setting):
    axis, limits = setting.split()
    low, high = map(float, limits.split("-"))
    return (low, high) if axis == "fpr" else (1 - high, 1 - low)


def wrong_estimates(study, results):
    """Every empirical and descriptive row of a marker, or of a pair, against its definition."""
    for row in results.rows:
        if row.marker not in study.values or math.isnan(row.estimate):
            continue
        sides = [_subjects(study, row, row.marker, row.group)]
        if row.versus:
            other = (row.marker, row.versus) if row.group else (row.versus, "")
            sides.append(_subjects(study, row, *other))
        if not (row.group and row.versus) and row.method != "janes_pepe" and row.quantity != "auc_joint":
            truth = sides[0][0]
            if (row.n_positive, row.n_negative) != (truth.sum(), (~truth).sum()):
                yield "wrong n", row
        expected = [_expected(study, results, row, *side) for side in sides]
        if None not in expected:
            value = expected[0] - sum(expected[1:])
            if row.estimate != approx(value, rel=1e-9, abs=1e-12):
                yield f"should be {value}", row


def _subjects(study, row, marker, group):
    """The status and value of each subject behind a row, and the marker's name."""
    frame, keys, values = study.frame, study.keys, study.values[marker]
    if "indeterminate as" in row.setting:
        far = np.inf if row.setting.endswith("positive") == (_sign(study, marker) > 0) else -np.inf
        if marker.startswith(("binary", "yes_no")):
            far = np.clip(far, *((0, 1) if marker.startswith("binary") else (1, 2)))
        values = np.where(frame[marker] == "unclear", far, values)
    kept = ~np.isnan(values)
    if row.versus and not row.group:
        kept = ~np.isnan(study.values[row.marker]) & ~np.isnan(study.values[row.versus])
    if "validation" in keys:
        kept &= (frame.part == "new").to_numpy() == (group == "validation")
    kept &= in_group(study, group)
    times = kept * (frame.n.to_numpy() if "count" in keys else 1)
    return frame.ill.to_numpy().repeat(times), values.repeat(times), marker


def in_group(study, group):
    frame = study.frame
    if group.startswith("age") and group != "age":
        return (frame.age >= 60).to_numpy() == ("≥" in group)
    if "=" not in group:
        return np.ones(len(frame), bool)
    column, value = group.split("=")
    return ((frame[column] == value) | (~frame.ill & isinstance(study.keys["groups"][0], dict))).to_numpy()


def _sign(study, marker):
    return 1 if study.keys["markers"][marker]["direction"] == "higher" else -1


def _expected(study, results, row, truth, values, marker):
    score, setting = _sign(study, marker) * values, row.setting.partition(", ")[0]
    quantity = row.quantity.rpartition("_")[0] if row.versus else row.quantity
    if row.method == "descriptive":
        return _described(quantity, values[truth == (setting == "positive")], marker)
    if row.method not in ("empirical", "score", "delong", "bootstrap", "mcnemar"):
        return None
    if quantity == "auc":
        return pair_scores(truth, score).mean() if row.quantity != "auc_joint" else None
    if quantity.startswith("partial_auc") or "_at_" in quantity:
        mirror = setting.startswith("sensitivity")
        return _part(quantity, setting, *((~truth, -score) if mirror else (truth, score)))
    prevalence = float(row.setting.rpartition(" ")[2]) if "prevalence 0." in row.setting else truth.mean()
    if quantity == "average_precision":
        called = score[None] >= score[truth][:, None]
        hits, alarms = prevalence * called[:, truth].mean(axis=1), (1 - prevalence) * called[:, ~truth].mean(axis=1)
        return np.mean(hits / (hits + alarms))
    rules = {rule.setting: rule for rule in results.rules if rule.marker == marker}
    if quantity.startswith("grey_zone"):
        out, within = (_called(study, rules[each], values) for each in ("rule_out 0.9", "rule_in 0.85"))
        grey = (True if out is None else out) & ~(np.zeros(len(values), bool) if within is None else within)
        share = {"positives": 1, "negatives": 0, "share": prevalence}[quantity.rpartition("_")[2]]
        return share * grey[truth].mean() + (1 - share) * grey[~truth].mean()
    if setting not in rules:
        return None
    if quantity == "cutoff" and not row.group and not rules[setting].prespecified:
        return _as_reported(_sign(study, marker) * _optimum(rules[setting], truth, score), row)
    if "prevalence 0." not in row.setting.partition(", ")[2] and quantity != "expected_cost":
        prevalence = truth.mean()
    return _measures(truth, _called(study, rules[setting], values), prevalence).get(quantity)


def _as_reported(cutoff, row):
    if row.marker.startswith("numbered") and "place among the levels" in row.note:
        return cutoff / 10 + 1
    return None if row.marker.startswith("censored") and cutoff in (0.25, 5) else cutoff


def _described(quantity, values, marker):
    if marker.startswith(("censored", "infinite")):
        return None
    quantiles = ("minimum", "lower_quartile", "median", "upper_quartile", "maximum")
    if quantity in quantiles:
        return np.quantile(values, quantiles.index(quantity) / 4)
    return values.mean() if quantity == "mean" else values.std(ddof=1)


def _part(quantity, setting, truth, score):
    """Each positive rises evenly across the negatives that it ties with."""
    starts, ends = (
        (beats(score[~truth], score[truth][:, None])).mean(axis=1) for beats in (np.greater, np.greater_equal)
    )

    def height(fpr):
        return np.where(fpr >= ends - 1e-12, 1, ((fpr - starts) / (ends - starts).clip(1e-12)).clip(0, 1)).mean()

    if "_at_" in quantity:
        return height(1 - float(setting.split()[1]))
    low, high = _error_range(setting)
    knots = np.unique(np.r_[low, high, starts, ends].clip(low, high))
    area, chance = np.diff(knots) @ [*map(height, (knots[1:] + knots[:-1]) / 2)], (high**2 - low**2) / 2
    return area if quantity == "partial_auc" else (1 + (area - chance) / (high - low - chance)) / 2


def _called(study, rule, values):
    """Who tests positive by the rule as it is printed."""
    if not rule.positive_when:
        return None
    levels, called = study.keys["markers"][rule.marker].get("levels", []), np.zeros(len(values), bool)
    for part in rule.positive_when.split(" or "):
        symbol, text = part.split()
        value = levels.index(text) + 1 if text in levels else {"<0.5": 0.25, ">4": 5}.get(text) or float(text)
        called |= OPERATORS[symbol](values, value)
    return called


def _optimum(rule, truth, score):
    detail = rule.setting.rpartition(" ")[2]
    level = Fraction(detail) if detail[0] in "01" else Fraction(int(truth.sum()), len(truth))
    loss = {
        "youden": lambda misses, alarms: misses + alarms,
        "closest_topleft": lambda misses, alarms: misses**2 + alarms**2,
        "weighted": lambda misses, alarms: 3 * misses + 2 * alarms,
        "cost": lambda misses, alarms: 5 * level * misses + (1 - level) * alarms,
        "min_sensitivity": lambda misses, alarms: (misses > 1 - level, alarms, misses),
        "min_specificity": lambda misses, alarms: (alarms > 1 - level, misses, alarms),
    }[{"rule_out": "min_sensitivity", "rule_in": "min_specificity"}.get(rule.kind, rule.kind)]
    answers = max if rule.kind.startswith(("min_", "rule_")) else sum
    useful = {value: rates for value, rates in error_rates(truth, score).items() if answers(rates) < 1}
    return min(useful, key=lambda value: loss(*useful[value]))


def _measures(truth, called, prevalence):
    tp, fn, fp, tn = (np.sum((truth == t) & (called == c)) for t in (True, False) for c in (True, False))
    with np.errstate(all="ignore"):
        se, sp = tp / (tp + fn), tn / (tn + fp)
        hits, misses, alarms, passes = np.nan_to_num(
            [prevalence * se, prevalence * (1 - se), (1 - prevalence) * (1 - sp), (1 - prevalence) * sp]
        )
        return {
            "true_positives": tp,
            "false_negatives": fn,
            "false_positives": fp,
            "true_negatives": tn,
            "sensitivity": se,
            "specificity": sp,
            "youden": se + sp - 1,
            "ppv": hits / (hits + alarms),
            "npv": passes / (passes + misses),
            "accuracy": hits + passes,
            "prevalence": prevalence,
            "positive_likelihood_ratio": se / (1 - sp),
            "negative_likelihood_ratio": (1 - se) / sp,
            "diagnostic_odds_ratio": tp * tn / (fp * fn),
            "expected_cost": 5 * misses + alarms,
        }
