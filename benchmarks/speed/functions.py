"""The Python functions: against their peers, and each on its own."""

import math
from pathlib import Path

import numpy as np
from scipy.special import expit

import rocanalysis as roc
from benchmarks.speed.measure import duration, print_row, run, seconds, start_table, study_table


def against_peers(folder, seed):
    start_table("Functions against their peers", "Work", "Values", "Ours", "Peer", "Its time", "Ratio")
    for tied in (False, True):
        for work, rows, task in (
            ("AUC with its interval, 1,000,000 rows", 1_000_000, "auc"),
            ("Paired DeLong test, 1,000,000 rows", 1_000_000, "paired"),
            ("2,000 bootstrap AUCs, 10,000 rows", 10_000, "bootstrap"),
        ):
            table = study_table(rows, 2, seed, tied=tied)
            ours, peers = _contest(task, table)
            table.to_csv(folder / "table.csv", index=False)
            printed = run(["Rscript", Path(__file__).with_name("peers.R"), "table.csv", task], folder).output
            in_r, answer = map(float, printed.split()[-2:])
            if not math.isclose(ours(), answer, abs_tol=0.002 if task == "bootstrap" else 1e-7):
                raise AssertionError(f"{work}: we give {ours()}, pROC gives {answer}")
            our_time = seconds(ours)
            for peer, time in ({name: seconds(call, 3) for name, call in peers.items()} | {"pROC": in_r}).items():
                values = "tied" if tied else "untied"
                print_row(work, values, duration(our_time), peer, duration(time), f"{time / our_time:.3g}x")


def _contest(task, table):
    import rapidstats
    from sklearn.metrics import roc_auc_score

    ill, first, second = (table.status == "case").to_numpy(), table.m0.to_numpy(), table.m1.to_numpy()
    return {
        "auc": (
            lambda: roc.auc(ill, first, interval="wald").lower,
            {
                "scikit-learn, AUC alone": lambda: roc_auc_score(ill, first),
                "rapidstats, AUC alone": lambda: rapidstats.metrics.roc_auc(ill, first),
            },
        ),
        "paired": (lambda: roc.compare_auc(ill, first, second, method="delong").statistic, {}),
        "bootstrap": (
            lambda: roc.auc(ill, first, interval="bootstrap").lower,
            {"rapidstats": lambda: rapidstats.Bootstrap(iterations=2000, seed=1).roc_auc(ill, first)},
        ),
    }[task]


def each_feature(folder, seed):
    shapes = [(rows, tied) for rows in (200, 10_000, 1_000_000) for tied in (False, True)]
    start_table("Each function", "Function", *(f"{rows:,}{' tied' * tied}" for rows, tied in shapes))
    features = [_features(study_table(rows, 3, seed, tied=tied)) for rows, tied in shapes]
    for name in features[0]:
        print_row(name, *(duration(seconds(each[name], 0.2)) if each[name] else "" for each in features))


def _features(table):
    ill, (a, b, c) = (table.status == "case").to_numpy(), table[["m0", "m1", "m2"]].to_numpy().T.copy()
    rating, risk, visits = np.digitize(a, [0.5, 1, 2, 5]), expit(np.log(a) - 1), np.arange(len(a)) // 4
    return {
        "`auc`": lambda: roc.auc(ill, a),
        "`auc`, bootstrap": lambda: roc.auc(ill, a, interval="bootstrap"),
        "`auc`, clusters": lambda: roc.auc(ill, a, cluster=visits),
        "`partial_auc`": lambda: roc.partial_auc(ill, a, fpr=(0, 0.2)),
        "`band`": lambda: roc.band(ill, a),
        "`cutoff`": lambda: roc.cutoff(ill, a),
        "`roc_curve`, kernel": lambda: roc.roc_curve(ill, a, "kernel"),
        "`binormal`, Box-Cox": lambda: roc.binormal(ill, a),
        "`ordinal_binormal`": lambda: roc.ordinal_binormal(ill, rating),
        "`compare_auc`": lambda: roc.compare_auc(ill, a, b),
        "`compare_partial_auc`": lambda: roc.compare_partial_auc(ill, a, b, fpr=(0, 0.2)),
        "`compare_curves`": (lambda: roc.compare_curves(ill, a, b)) if len(a) <= 10_000 else None,
        "`adjusted_roc`": lambda: roc.adjusted_roc(ill, a, {"b": b}),
        "`logistic_score`": lambda: roc.logistic_score(ill, {"a": np.log(a), "c": np.log(c)}),
        "`calibration`": lambda: roc.calibration(ill, risk),
        "`analyze`, 3 markers": lambda: roc.analyze(
            table, outcome="status", positive="case", markers=["m0", "m1", "m2"]
        ),
    }
