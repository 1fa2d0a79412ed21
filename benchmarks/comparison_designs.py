"""Simulated studies with two or more curves whose true differences are known."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import cycle, product

import numpy as np

from benchmarks.intervals.designs import FEW_SIZES, GRID_FAMILIES, SIZES, Design
from benchmarks.intervals.populations import Population
from rocanalysis.stats.sample import Sample


@dataclass(frozen=True)
class Comparison:
    group: str
    family: str
    aucs: tuple[float, ...]
    sizes: tuple[int, int]
    """Negatives and positives behind each curve; with clusters, the subjects and not their rows."""
    link: float | str
    """The correlation of paired markers' normal scores, or 'unpaired', 'unequal' or 'shared' (controls)."""
    scale: str = "continuous"
    within: float | None = None
    """The correlation between a subject's 1 to 6 rows. Such a subject may span classes and subgroups."""
    power: float | None = None
    rival: str = ""
    """The last curve's family, if it has its own. The curves may then cross."""

    def __str__(self) -> str:
        clusters = f", clusters r {self.within}" * (self.within is not None)
        families = " against ".join(filter(None, (self.family, self.rival)))
        return f"{families}, {self.scale}, AUC {self.aucs}, {self.sizes}, link {self.link}{clusters}"

    @cached_property
    def populations(self) -> list[Population]:
        families = [self.family] * (len(self.aucs) - 1) + [self.rival or self.family]
        return [
            Design("", family, auc, self.sizes, self.scale, power=self.power).population
            for family, auc in zip(families, self.aucs, strict=True)
        ]

    def draw(self, rng: np.random.Generator) -> list[Sample]:
        curves, paired = len(self.aucs), not isinstance(self.link, str)
        copies = [0] if paired else [*range(curves), *[0, 0] * (self.link == "unequal")]
        is_positive = np.tile(np.repeat([False, True], self.sizes), len(copies))
        group = np.repeat(copies, sum(self.sizes))
        scores, cluster = self._scores(rng, len(group)), None
        if self.within is not None:
            cluster = np.repeat(np.arange(len(group)), rng.integers(1, 7, len(group)))
            own = self._scores(rng, len(cluster))
            scores = math.sqrt(self.within) * scores[:, cluster] + math.sqrt(1 - self.within) * own
            is_positive, group = (
                np.where(rng.random(len(cluster)) < 0.8, each[cluster], rng.choice(each, len(cluster)))
                for each in (is_positive, group)
            )
        samples = []
        for index, population in enumerate(self.populations):
            sample = Sample(is_positive, population.results(scores[index * paired], is_positive), cluster=cluster)
            member = np.where(is_positive | (self.link != "shared"), group == index, group == 0)
            samples.append(sample if paired else sample.only(member))
        return samples

    def _scores(self, rng: np.random.Generator, rows: int) -> np.ndarray:
        shared = 0 if isinstance(self.link, str) else self.link
        own = rng.standard_normal((len(self.aucs), rows))
        signs = np.array([[1]] * (len(self.aucs) - 1) + [[math.copysign(1, shared)]])
        return signs * math.sqrt(abs(shared)) * rng.standard_normal(rows) + math.sqrt(1 - abs(shared)) * own


EQUAL = ((0.6, 0.6), (0.76, 0.76), (0.9, 0.9), (0.97, 0.97))
UNEQUAL = ((0.76, 0.6), (0.9, 0.76), (0.97, 0.9), (0.97, 0.6))
LINKS = (0.3, 0.6, 0.9, "unpaired", "shared")


def rank_designs() -> Iterator[Comparison]:
    """Every AUC pair and size with every family; the links take turns."""
    for index, (family, aucs, sizes) in enumerate(product(GRID_FAMILIES, EQUAL + UNEQUAL, SIZES)):
        yield Comparison("grid", family, aucs, sizes, LINKS[index % 5])
    some = ((0.76, 0.76), (0.97, 0.97), (0.9, 0.76))
    for index, (scale, aucs, sizes) in enumerate(product(("tied", "ordinal", "binary"), some, FEW_SIZES)):
        yield Comparison(scale, "normal", aucs, sizes, (0.9, 0.6, "unequal", 0.98)[index % 4], scale)
    for index, (aucs, sizes) in enumerate(product(some, ((500, 10), (10, 500), (200, 5)))):
        yield Comparison("unbalanced", "SD doubled", aucs, sizes, (0.9, "unequal")[index % 2])
    for index, (aucs, sizes, within) in enumerate(product(some, ((10, 10), (50, 30)), (0.3, 0.9))):
        yield Comparison("clustered", "SD doubled", aucs, sizes, (0.6, "unpaired", 0.9)[index % 3], within=within)
    for aucs, link in product(((0.76, 0.76), (0.9, 0.85)), (0.6, 0.9, "unpaired")):
        yield Comparison("large", "SD doubled", aucs, (400, 200), link)


def resampled_designs() -> Iterator[Comparison]:
    """A third of the grid, and the rest but for yes-or-no results; then steep curves with few negatives."""
    for index, design in enumerate(rank_designs()):
        if (index + index // 6) % 3 == 0 if design.group == "grid" else design.group != "binary":
            yield design
    yield from steep_designs()


def steep_designs() -> Iterator[Comparison]:
    """Here the error of a part of the curve comes mostly from its thresholds."""
    aucs, sizes = ((0.68, 0.68), (0.94, 0.84), (0.94, 0.94)), ((15, 15), (16, 45), (30, 60))
    for index, cell in enumerate(product(("SD halved", "uniform"), aucs, sizes)):
        yield Comparison("steep", *cell, (0.15, "unequal")[index // 3 % 2])


def equal_curve_designs() -> Iterator[Comparison]:
    links = (0.3, 0.9, "unpaired", "unequal", "shared")
    for scale, link, sizes in product(("continuous", "tied", "ordinal"), links, FEW_SIZES):
        yield Comparison(scale, "SD doubled", (0.9, 0.9) if sizes == (100, 100) else (0.76, 0.76), sizes, link, scale)
    for sizes, within in product(((10, 10), (50, 30)), (0.3, 0.9)):
        yield Comparison("clustered", "normal", (0.76, 0.76), sizes, 0.6, within=within)


def joint_designs() -> Iterator[Comparison]:
    for index, (curves, auc, sizes) in enumerate(product((3, 6, 10), (0.6, 0.76, 0.9), SIZES)):
        yield Comparison("grid", GRID_FAMILIES[index // 2 % 3], (auc,) * curves, sizes, LINKS[index % 5])
    for link, scale in product((0.6, "unpaired"), ("continuous", "ordinal")):
        yield Comparison("clustered", "normal", (0.76,) * 3, (30, 20), link, scale, within=0.6)


def binormal_designs() -> Iterator[Comparison]:
    """Normal classes: as they are, exponentiated so that lambda must be estimated, or as ratings."""
    aucs = ((0.6, 0.6), (0.76, 0.76), (0.9, 0.9), (0.9, 0.76), (0.97, 0.9))
    for index, (pair, sizes) in enumerate(product(aucs, SIZES)):
        family, link = GRID_FAMILIES[index // 3 % 2], LINKS[index % 5]
        yield Comparison("grid", family, pair, sizes, link, power=None if index % 4 == 3 else 0)
        yield Comparison("ordinal", family, pair, sizes, "unequal" if link == "shared" else link, "ordinal")


def binary_designs() -> Iterator[Comparison]:
    aucs = ((0.6, 0.6), (0.9, 0.9), (0.99, 0.99), (0.9, 0.6), (0.99, 0.9))
    for pair, positives, link in product(aucs, (10, 30, 100), (0.3, 0.9, "unequal")):
        yield Comparison("binary", "normal", pair, (5, positives), link, "binary")
    for pair, positives, link, within in product(aucs[1::2], (10, 40), (0.6, "unpaired"), (0.3, 0.9)):
        yield Comparison("clustered", "normal", pair, (5, positives), link, "binary", within)


def subgroup_designs() -> Iterator[Comparison]:
    for index, (aucs, sizes) in enumerate(product(((0.76, 0.76), (0.9, 0.6), (0.76, 0.97)), SIZES)):
        yield Comparison("grid", GRID_FAMILIES[index % 3], aucs, sizes, ("unpaired", "unequal")[index // 3 % 2])
    # Only one subgroup has many positives near the cut-off, so the choice flatters that one alone.
    yield Comparison("tilted", "mixture", (0.94, 0.84), (60, 25), "unequal", rival="SD halved")


# No method or constant was chosen on the designs below. Keep it so: develop on those above.
_UNSEEN_FAMILIES = ("SD halved", "t3", "logistic", "gamma", "uniform", "mixture")
_UNSEEN_AUCS = ((0.68, 0.68), (0.84, 0.84), (0.94, 0.94), (0.84, 0.68), (0.94, 0.84))
_UNSEEN_SIZES = ((15, 15), (60, 25), (16, 45), (35, 35), (250, 150), (150, 14))
_UNSEEN_LINKS = (0.15, 0.45, "unpaired", 0.75, -0.3, "unequal", "shared")


def _unseen(families: tuple[str, ...], scale: str = "continuous") -> Iterator[Comparison]:
    """Every AUC pair with every size. Families and links take turns, and every fourth rival is of another family."""
    for index, ((aucs, sizes), link) in enumerate(zip(product(_UNSEEN_AUCS, _UNSEEN_SIZES), cycle(_UNSEEN_LINKS))):
        family, rival = (families[(index + index // 6 + step) % len(families)] for step in (0, 1))
        # Shared controls have one distribution, whichever cases they are set against.
        crossing = index % 4 == 1 and link != "shared"
        yield Comparison("unseen", family, aucs, sizes, link, scale, rival=rival * crossing)


def unseen_designs() -> Iterator[Comparison]:
    yield from _unseen(_UNSEEN_FAMILIES)
    for index, design in enumerate(_unseen(_UNSEEN_FAMILIES[::-1])):
        if index % 5 == 0 and design.link != "shared":
            yield replace(design, scale="7 ratings")
        elif index % 5 == 2 and design.link != "shared":
            yield replace(design, within=0.6)


def unseen_resampled_designs() -> Iterator[Comparison]:
    """The same with other areas, sizes and links, as `steep_designs` resemble some of them."""
    aucs = {0.68: 0.73, 0.84: 0.87, 0.94: 0.95}
    sizes = dict(zip(_UNSEEN_SIZES, ((25, 70), (18, 18), (80, 22), (180, 120), (45, 45), (120, 12)), strict=True))
    links = {0.15: 0.55, 0.45: 0.85, 0.75: 0.25}
    for design in unseen_designs():
        yield replace(
            design,
            aucs=tuple(aucs[auc] for auc in design.aucs),
            sizes=sizes[design.sizes],
            link=links.get(design.link, design.link),
        )


def unseen_joint_designs() -> Iterator[Comparison]:
    for design in _unseen(_UNSEEN_FAMILIES):
        if design.aucs[0] == design.aucs[1]:
            yield replace(design, aucs=design.aucs * 2)


def unseen_equal_curve_designs() -> Iterator[Comparison]:
    return (replace(design, rival="") for design in _unseen(_UNSEEN_FAMILIES) if design.aucs[0] == design.aucs[1])


def unseen_binormal_designs() -> Iterator[Comparison]:
    for design, power in zip(_unseen(("SD halved", "normal")), cycle((0.5, 0.25, 1))):
        own_controls = replace(design, link="unpaired") if design.link == "shared" else design
        yield from (replace(own_controls, power=power), replace(own_controls, scale="7 ratings"))


def unseen_binary_designs() -> Iterator[Comparison]:
    return _unseen(_UNSEEN_FAMILIES, "binary")


def unseen_subgroup_designs() -> Iterator[Comparison]:
    for index, design in enumerate(_unseen(_UNSEEN_FAMILIES)):
        if index % 5 in (2, 3):
            yield replace(design, link=("unpaired", "unequal")[index % 2])
