"""Keyed hashes that let runs recognise a subject."""

from base64 import b85encode

import numpy as np
from numpy.typing import NDArray
from pandas.util import hash_array

from rocanalysis.archive.roster import Hashes, Roster, parts_of
from rocanalysis.archive.secret import derived
from rocanalysis.ingest.dataset import Dataset


def roster_of(dataset: Dataset) -> Roster:
    """Each row's subject and contents as keyed hashes."""
    ids = np.concatenate([part.subject_id for part in parts_of(dataset) if part.subject_id is not None])
    key, contents_key = (b85encode(derived(purpose)).decode()[:16] for purpose in ("subjects", "contents"))
    columns = [_columns(part, key) for part in parts_of(dataset)]
    # pandas hashes numbers without a key, and reversibly. Starting from a keyed hash that is not stored hides them.
    contents = _keyed(ids, contents_key)
    for name in sorted(columns[0]):
        contents = hash_array(contents ^ np.concatenate([part[name] for part in columns]))
    labels = np.array(["key", "\0".join(sorted(columns[0]))], dtype=object)
    key_mark, columns_mark = map(int, _keyed(labels, key))
    return Roster(_keyed(ids, key), contents, key_mark, columns_mark)


def _keyed(texts: NDArray[np.object_], key: str) -> Hashes:
    """SipHash-2-4: without the key, no guess at an identifier can be tested."""
    return hash_array(texts, hash_key=key, categorize=False)


def _columns(dataset: Dataset, key: str) -> dict[str, Hashes]:
    """Categories go by name, since a new one renumbers the others."""

    def named(names: tuple[str, ...], index: NDArray[np.int64]) -> Hashes:
        return _keyed(np.array([*names, ""], dtype=object), key)[index]

    columns = {"outcome": hash_array(dataset.is_positive)}
    for name, column in (dataset.covariates | dataset.markers).items():
        missing = np.isnan(column.values)
        columns[f"column {name}"] = (
            named(column.levels, np.where(missing, 0, column.values).astype(np.int64) - 1)
            if column.levels
            else hash_array(np.where(missing, np.nan, column.values))
        )
    for name, grouping in dataset.groups.items():
        columns[f"group {name}"] = named(grouping.names, grouping.index)
    if dataset.count is not None:
        columns["count"] = hash_array(dataset.count)
    return columns
