"""The power that planned studies really have, by the tests that reports lead with: `python -m benchmarks.power`."""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import ndtri

import rocanalysis as roc


@dataclass(frozen=True)
class Plan:
    question: str
    aucs: tuple[float, ...]
    options: dict[str, float] = field(default_factory=dict)

    def size(self):
        return getattr(roc, f"sample_size_{self.question}")(*self.aucs, **self.options)

    def simulated_power(self, runs, seed=1):
        size, rng = self.size(), np.random.default_rng(seed)
        truth = np.repeat([False, True], [size.negatives, size.positives])
        sd_ratio, correlation = self.options.get("sd_ratio", 1), self.options.get("correlation", 0)
        shifts = ndtri(self.aucs)[:, None] * np.hypot(1, sd_ratio) * truth
        noise = rng.multivariate_normal([0, 0], [[1, correlation], [correlation, 1]], (runs, len(truth)))
        samples = noise.transpose(0, 2, 1)[:, : len(self.aucs)] * np.where(truth, sd_ratio, 1) + shifts
        return np.mean([self._succeeds(truth, scores) for scores in samples])

    def _succeeds(self, truth, scores):
        if self.question == "auc":
            result = roc.auc(truth, scores[0])
            return not result.lower <= self.options.get("null", 0.5) <= result.upper
        margin = {self.question: self.options["margin"]} if "margin" in self.options else {}
        if "correlation" in self.options:
            return roc.compare_auc(truth, *scores, **margin).p_value < 0.05
        group = np.repeat([0, 1], len(truth))
        return roc.compare_auc(np.tile(truth, 2), scores.ravel(), group=group, **margin).p_value < 0.05


PLANS = [
    Plan("auc", (0.75,)),
    Plan("auc", (0.9,), {"power": 0.9}),
    Plan("auc", (0.85,), {"null": 0.7, "ratio": 2}),
    Plan("auc", (0.95,), {"null": 0.85}),
    Plan("auc", (0.8,), {"null": 0.7, "ratio": 0.3, "sd_ratio": 2}),
    Plan("auc", (0.95,), {"null": 0.8, "ratio": 9}),
    Plan("comparison", (0.9, 0.8), {"correlation": 0.5}),
    Plan("comparison", (0.95, 0.8), {"correlation": 0.8, "ratio": 3}),
    Plan("comparison", (0.85, 0.7), {"power": 0.9}),
    Plan("noninferiority", (0.85, 0.85), {"margin": 0.05, "correlation": 0.7}),
    Plan("noninferiority", (0.9, 0.85), {"margin": 0.1, "ratio": 2}),
    Plan("equivalence", (0.8, 0.8), {"margin": 0.1, "correlation": 0.6}),
    Plan("equivalence", (0.92, 0.9), {"margin": 0.08, "sd_ratio": 1.5}),
    Plan("noninferiority", (0.99, 0.99), {"margin": 0.05, "correlation": 0.95}),
    Plan("noninferiority", (0.97, 0.97), {"margin": 0.05, "correlation": 0.95}),
    Plan("equivalence", (0.99, 0.99), {"margin": 0.05, "correlation": 0.9}),
    Plan("equivalence", (0.95, 0.95), {"margin": 0.05, "correlation": 0.95}),
]

if __name__ == "__main__":
    print("| Question | AUCs | Options | Positives | Negatives | Planned power | Simulated |\n" + "|---" * 7 + "|")
    for plan in PLANS:
        size, options = plan.size(), ", ".join(f"{name} {value}" for name, value in plan.options.items())
        cells = plan.question, ", ".join(map(str, plan.aucs)), options, size.positives, size.negatives
        print("|", " | ".join(map(str, cells)), f"| {size.achieved:.1%} | {plan.simulated_power(4000):.1%} |")
