"""Who was in a run, without names, and how that changed since the run before."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rocanalysis.archive.manifest import Stored
from rocanalysis.ingest.dataset import Column, Dataset

ROSTER = "subjects.npz"

Hashes = NDArray[np.uint64]


@dataclass(frozen=True)
class Roster:
    """One entry for each row of the pooled data set."""

    subjects: Hashes
    contents: Hashes
    """Covers the subject too."""
    key_mark: int
    columns_mark: int
    """Equal marks tell that two rosters were made with the same key, and from the same columns."""

    def save(self, folder: Path, *, sort: bool = False) -> None:
        """Rows stand in the order of their contents, perhaps of their identifiers; `sort` forgets it."""
        order = np.argsort(self.contents) if sort else slice(None)
        marks = np.array([self.key_mark, self.columns_mark], dtype=np.uint64)
        np.savez(folder / ROSTER, subjects=self.subjects[order], contents=self.contents[order], marks=marks)


def load_roster(folder: Path) -> Roster | None:
    if not (folder / ROSTER).exists():
        return None
    with np.load(folder / ROSTER) as stored:
        key_mark, columns_mark = map(int, stored["marks"])
        return Roster(stored["subjects"], stored["contents"], key_mark, columns_mark)


class Turnover(Stored):
    """Analysed rows, matched by subject."""

    added: int
    removed: int
    revised: int | None
    """None if the two runs read different columns."""
    new_subjects: int
    lost_subjects: int


def turnover(before: Roster, after: Roster) -> Turnover:
    """A subject's rows that match none of the other run are revised as far as they pair up."""
    subjects, index = np.unique(np.concatenate([before.subjects, after.subjects]), return_inverse=True)
    earlier, later = np.split(index, [len(before.subjects)])
    had, has = (np.bincount(side, minlength=len(subjects)) for side in (earlier, later))

    old_contents, then = np.unique(before.contents, return_counts=True)
    contents, now = np.unique(after.contents, return_counts=True)
    _, old_at, new_at = np.intersect1d(old_contents, contents, assume_unique=True, return_indices=True)
    unchanged = int(np.minimum(then[old_at], now[new_at]).sum())
    return Turnover(
        added=int(np.maximum(has - had, 0).sum()),
        removed=int(np.maximum(had - has, 0).sum()),
        revised=int(np.minimum(had, has).sum()) - unchanged if before.columns_mark == after.columns_mark else None,
        new_subjects=int((had == 0).sum()),
        lost_subjects=int((has == 0).sum()),
    )


def parts_of(dataset: Dataset) -> list[Dataset]:
    return [dataset, dataset.validation] if dataset.validation else [dataset]


def pooled(dataset: Dataset) -> Dataset:
    """The markers of all rows, validation rows last: on a schedule, those are often the ones that grow."""
    first, second = dataset, dataset.validation
    if second is None:
        return first

    def joined(one: NDArray[np.int64] | None, other: NDArray[np.int64] | None) -> NDArray[np.int64] | None:
        return None if one is None or other is None else np.concatenate([one, other])

    clusters = None if second.cluster is None else second.cluster + len(first.is_positive)
    return Dataset(
        np.concatenate([first.is_positive, second.is_positive]),
        {
            name: Column(np.concatenate([column.values, second.markers[name].values]))
            for name, column in first.markers.items()
        },
        first.account,
        joined(first.count, second.count),
        joined(first.cluster, clusters),
    )
