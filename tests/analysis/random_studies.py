"""Small random studies that mix the keys freely, each with a plain account of what its columns mean."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import special

import rocanalysis as roc

LEVELS = ["none", "trace", "mild", "marked", "severe", "extreme"]
KINDS = [
    "normal",
    "skewed",
    "tied",
    "zeros",
    "infinite",
    "censored",
    "named",
    "numbered",
    "rating",
    "binary",
    "yes_no",
    "risk",
    "constant",
    "both_ends",
]


@dataclass(frozen=True)
class RandomStudy:
    frame: pd.DataFrame
    keys: dict
    values: dict
    """Each marker as numbers in the order of its results; NaN where it has none."""

    def analysed(self):
        return roc.analyze(self.frame, **self.keys)

    def rows(self, rows):
        values = {name: each[rows] for name, each in self.values.items()}
        return replace(self, frame=self.frame.iloc[rows], values=values)

    def without(self, *keys):
        return replace(self, keys={key: value for key, value in self.keys.items() if key not in keys})


def _marker(rng, truth, kind):
    """Its cells, its numbers and its keys."""
    lower = rng.random() < 0.4
    shift = rng.choice([0, 1, 1.5, 6, -1], p=[0.1, 0.35, 0.4, 0.1, 0.05]) * (-1 if lower else 1)
    latent = rng.normal(shift * (truth - 0.5), np.where(truth, rng.choice([1, 2]), 1))
    grade = np.digitize(latent, [-1, 0, 0.7, 1.5])
    values = {
        "normal": latent,
        "skewed": np.exp(latent).round(3) + 0.5,
        "tied": (2 * latent).round() / 2,
        "zeros": latent.clip(0).round(2),
        "infinite": np.where(np.abs(latent) > 1.5, np.inf * latent, latent.round(2)),
        "censored": np.exp(latent).round(2).clip(0.25, 5),
        "named": np.array([1.0, 2, 4, 5, 6])[grade],
        "numbered": 10.0 * grade,
        "rating": grade - 1.0,
        "binary": 1.0 * (latent > 0),
        "yes_no": 1.0 + (latent > 0),
        "risk": special.expit(latent).round(2),
        "constant": np.full(len(truth), 2.5),
        "both_ends": rng.normal(truth * rng.choice([-4, 4], len(truth))).round(1),
    }[kind]
    keys, cells = {"direction": "lower" if lower else "higher"}, values.astype(object)
    if kind == "censored":
        values = np.where(values < 0.5, 0.25, np.where(values > 4, 5, values))
        cells = np.select([values < 0.5, values > 4], ["<0.5", ">4"], values.astype(str)).astype(object)
    elif kind in ("named", "yes_no"):
        keys["levels"] = LEVELS if kind == "named" else ["clear", "suspect"]
        cells = np.array(keys["levels"], dtype=object)[values.astype(int) - 1]
    elif kind == "numbered":
        keys["levels"] = [0, 10, 20, 30, 40]
    elif kind == "risk":
        keys["probability"] = True
    if rng.random() < 0.4:
        keys["cutoffs"] = keys["levels"][-2:] if "levels" in keys else [1, 0.5]
    if rng.random() < 0.2:
        keys["two_sided"] = True if "levels" in keys or rng.random() < 0.6 else [0.5, 2]
    if rng.random() < 0.3:
        keys["transform"] = ["none", "log", "boxcox", 0.5][rng.integers(4)]
    for word, chance in ((None, 0.4), ("unclear", 0.15)):
        if rng.random() < chance:
            lost = rng.random(len(truth)) < 0.15
            values, cells = np.where(lost, np.nan, values), np.where(lost, word, cells)
            keys |= {"indeterminate": word} if word and lost.any() else {}
    return pd.Series(cells).infer_objects(), values, keys


def random_study(seed):
    rng = np.random.default_rng(seed)
    sizes = rng.choice([1, 2, 3, 8, 20, 45], 2, p=[0.04, 0.04, 0.04, 0.18, 0.35, 0.35])
    truth = rng.permutation(np.repeat([False, True], sizes))
    rows = len(truth)
    frame = pd.DataFrame({"ill": truth, "age": rng.normal(60, 10, rows).round(), "site": rng.choice([*"ABC"], rows)})
    markers, values = {}, {}
    for number in range(rng.choice([1, 2, 3, 12], p=[0.3, 0.45, 0.2, 0.05])):
        kind = rng.choice(KINDS)
        name = f"{kind}{number}"
        frame[name], values[name], markers[name] = _marker(rng, truth, kind)
    names = list(markers)
    frame["n"], frame["part"] = rng.integers(1, 4, rows), rng.choice(["old", "old", "new"], rows)
    frame["subject"] = (
        rng.integers(0, rows // 2 + 1, rows) + truth * rng.choice([0, 1000]) + 5000 * (frame.part == "new")
    )
    frame["stage"] = np.where(truth, rng.choice(["I", "II", "III"], rows), rng.choice(["I", "II"], rows))
    groups = ["site", "stage", {"column": "stage", "cases_only": True}, {"column": "age", "cuts": [60]}]
    options = {
        "count": (0.25, "n"),
        "cluster": (0.3, "subject"),
        "groups": (0.35, [groups[rng.integers(4)]]),
        "reference": (0.2, names[0]),
        "equivalence": (0.3, {"margin": [-0.1, 0.2], "partial_auc": 0.05, "sensitivity": 0.2, "specificity": 0.2}),
        "partial_auc": (0.4, {"fpr": [[0, 0.3], [0.2, 1]], "sensitivity": [[0.7, 1]]}),
        "at_sensitivity": (0.3, 0.8),
        "prevalence": (0.4, [0.1, 0.6]),
        "design": (0.25, "case_control"),
        "cutoff_rules": (
            0.4,
            {
                "weights": {"false_negative": 3, "false_positive": 2},
                "costs": {"false_negative": 5},
                "min_sensitivity": [0.8, 1],
                "min_specificity": 0.9,
            },
        ),
        "grey_zone": (0.4, {"sensitivity": 0.9, "specificity": 0.85}),
        "covariates": (0.3, [["age"], ["site"], ["age", "site"]][rng.integers(3)]),
        "scores": (0.25, {"panel": {"base": ["age"], "predictors": [*names[:2], "site"][: rng.integers(1, 4)]}}),
        "validation": (0.25, {"column": "part", "value": "new"}),
        "baseline": (0.2, ["age", "site"]),
        "confidence": (0.4, float(rng.choice([0.5, 0.8, 0.9, 0.99, 0.999]))),
        "auc_interval": (0.3, str(rng.choice(["wald", "logit", "bootstrap"]))),
    }
    keys = {key: value for key, (chance, value) in options.items() if rng.random() < chance}
    if "design" in keys and "cutoff_rules" in keys:
        keys["prevalence"] = [0.1]
    if "scores" in keys:
        keys["cross_validation"] = {"folds": 3, "repeats": 1}
    return RandomStudy(frame, {"outcome": "ill", "markers": markers, "replicates": 100} | keys, values)
