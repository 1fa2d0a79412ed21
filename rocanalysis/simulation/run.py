"""Running a scenario: from its replicates to findings with their Monte Carlo errors."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import chain

import numpy as np

from rocanalysis.config.simulation import Scenario, SimulationMethods
from rocanalysis.simulation.accuracy import measure_estimators
from rocanalysis.simulation.bands import FPR, band_limits, measure_bands
from rocanalysis.simulation.populations import Truth
from rocanalysis.simulation.records import Design, Finding, Gallery, Outcome, Trace, TrueValues
from rocanalysis.simulation.samples import batches
from rocanalysis.stats.arrays import Floats
from rocanalysis.stats.estimators.pair import CHANCE_YOUDEN, RESOLUTION

_VALUES_AT_ONCE = 2**16
"""Small enough for a batch's arrays to stay in the processor's cache."""
_SHOWN = 20
_AIMS = {"youden_achieved": "youden", "cutoff_exclusive": "cutoff"}


def run_scenario(
    name: str,
    scenario: Scenario,
    methods: SimulationMethods,
    designs: Sequence[Design],
    *,
    shown: Sequence[Design] = (),
    progress: Callable[[str], object] = lambda _: None,
) -> Outcome:
    """The findings for each of `designs`, and galleries for those of them that are `shown`."""
    truth = _true_values(scenario, methods)
    findings: list[Finding] = []
    galleries: list[Gallery] = []
    for place, design in enumerate(designs, 1):
        stage = f"{name}, design {place} of {len(designs)} ({design[0]:,} + {design[1]:,})"

        def tell(done: int, stage: str = stage) -> None:
            progress(f"{stage}: {done:,} of {methods.replicates:,} replicates")

        for (quantity, method), values in replicate(scenario, design, methods, tell).items():
            aim = truth.values.get(_AIMS.get(quantity, quantity))
            findings += _findings(name, design, quantity, method, values[np.isfinite(values)], aim)
        if design in shown:
            traces = _first_replicates(scenario, design, methods)
            galleries += [Gallery(scenario=name, design=design, method=each, traces=traces[each]) for each in traces]
    return Outcome(truths={name: truth}, findings=findings, galleries=galleries)


def replicate(
    scenario: Scenario, design: Design, methods: SimulationMethods, tell: Callable[[int], None] = lambda _: None
) -> dict[tuple[str, str], Floats]:
    """The value in every replicate, by quantity and method."""
    truth, done = Truth(scenario), 0
    # Areas and cut-offs work on a grid as well as on the sample.
    points = sum(design) + (0 if methods.measures == ["curve"] else RESOLUTION // 2)
    found: dict[tuple[str, str], Floats] = defaultdict(lambda: np.empty(methods.replicates))
    for drawn in batches(scenario, design, methods.seed, methods.replicates, max(_VALUES_AT_ONCE // points, 1)):
        for rows, batch in drawn.by_transform():
            bands = measure_bands(batch, truth, methods) if "bands" in methods.measures else ()
            for quantity, method, values in chain(measure_estimators(batch, truth, methods), bands):
                found[quantity, method][done + np.flatnonzero(rows)] = values
        done += len(drawn)
        tell(done)
    return dict(found)


def _findings(
    scenario: str, design: Design, quantity: str, method: str, values: Floats, truth: float | None
) -> Iterator[Finding]:
    for statistic, estimate, error in statistics(values, truth):
        yield Finding(
            scenario=scenario,
            n_negative=design[0],
            n_positive=design[1],
            quantity=quantity,
            method=method,
            statistic=statistic,
            estimate=estimate,
            mc_error=error,
            truth=truth,
            replicates=len(values),
        )


def statistics(values: Floats, truth: float | None) -> Iterator[tuple[str, float, float]]:
    """The mean, the SD and, given the truth, the bias and the RMSE, each with its Monte Carlo standard error."""
    n = len(values)
    if n < 2:
        return
    mean, error = float(values.mean()), float(values.std(ddof=1)) / math.sqrt(n)
    yield "mean", mean, error
    yield "sd", *_root_mean((values - mean) ** 2 * n / (n - 1))
    if truth is not None:
        yield "bias", mean - truth, error
        yield "rmse", *_root_mean((values - truth) ** 2)


def _root_mean(squares: Floats) -> tuple[float, float]:
    """Its error is by the delta method, which assumes nothing about the tails."""
    root = math.sqrt(squares.mean())
    return root, root and root * float((squares / root**2).std(ddof=1)) / (2 * math.sqrt(len(squares)))


def _true_values(scenario: Scenario, methods: SimulationMethods) -> TrueValues:
    truth = Truth(scenario)
    values = {
        "auc": truth.area,
        "sensitivity": truth.sensitivity(np.array([1 - methods.at_specificity])).item(),
        "youden": max(truth.optimum.youden.item(), 0),
    }
    if values["youden"] > CHANCE_YOUDEN:
        values["cutoff"] = truth.sign * truth.optimum.cutoff.item()
    return TrueValues(curve=thinned(*(rates[0] for rates in truth.pair.curve()), points=201), values=values)


def _first_replicates(scenario: Scenario, design: Design, methods: SimulationMethods) -> dict[str, list[Trace]]:
    traces: dict[str, list[Trace]] = defaultdict(list)
    at_once = max(_VALUES_AT_ONCE // sum(design), 1)
    for drawn in batches(scenario, design, methods.seed, _SHOWN, at_once):
        for _, batch in drawn.by_transform():
            for estimator in methods.estimators if "curve" in methods.measures else ():
                traces[estimator] += [thinned(*rates) for rates in zip(*batch.fitted(estimator).curve(), strict=True)]
            for name, limits in band_limits(batch, methods).items() if "bands" in methods.measures else ():
                edges = limits.reshape(-1, len(FPR)).round(3)
                traces[name] += [(FPR.tolist(), edge.tolist()) for edge in edges if not np.isnan(edge).any()]
    return traces


def thinned(fpr: Floats, sensitivity: Floats, *, points: int = 101) -> Trace:
    """A curve by a few points, evenly spaced along it: its steep parts get as many as its flat ones."""
    along = np.linspace(0, 2, points)
    x, y = (np.interp(along, fpr + sensitivity, rates).round(3).tolist() for rates in (fpr, sensitivity))
    return x, y
