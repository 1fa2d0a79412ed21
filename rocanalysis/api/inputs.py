"""Checks that turn a caller's arrays and options into what the statistics expect."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral, Real
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rocanalysis.errors import InputError
from rocanalysis.ingest.limits import MAX_COUNT
from rocanalysis.stats.arrays import Bools, Floats, Ints
from rocanalysis.stats.estimate import UndefinedError
from rocanalysis.stats.resampling import Resamples, resample
from rocanalysis.stats.sample import Sample

Direction = Literal["higher", "lower"]


def unchecked_sample(
    is_positive: ArrayLike,
    score: ArrayLike,
    direction: Direction = "higher",
    count: ArrayLike | None = None,
    cluster: ArrayLike | None = None,
) -> Sample:
    """Rows with a missing score or a count of 0 are left out. A class may be empty."""
    check_choice("direction", direction, ("higher", "lower"))
    truth = truth_from(is_positive)
    values = numbers_from("score", score, len(truth))
    subjects = None if count is None else _counts(count, len(truth))
    if subjects is not None:
        values = np.where(subjects > 0, values, np.nan)
    sign = 1 if direction == "higher" else -1
    clusters = None if cluster is None else _clusters(cluster, len(truth))
    return Sample(truth, values if sign == 1 else 0.0 - values, sign, subjects, clusters)


def sample_from(
    is_positive: ArrayLike,
    score: ArrayLike,
    direction: Direction,
    count: ArrayLike | None,
    cluster: ArrayLike | None,
) -> Sample:
    return with_both_classes(unchecked_sample(is_positive, score, direction, count, cluster))


def with_both_classes(sample: Sample) -> Sample:
    for name, size in zip(("negative", "positive"), sample.sizes, strict=True):
        if not size:
            raise InputError(f"No {name} subject has a score. A ROC analysis needs both classes.")
    return sample


def resamples_from(sample: Sample, replicates: int, seed: int) -> Resamples:
    check_resampling(replicates, seed)
    return resample([sample], replicates, seed)[0]


def truth_from(is_positive: ArrayLike) -> Bools:
    truth = array_from("is_positive", is_positive)
    if truth.dtype == object:
        truth = array_from("is_positive", truth.tolist())
    if truth.dtype == bool and truth.ndim == 1 and not np.ma.is_masked(is_positive):
        return np.require(truth, requirements=("C", "W"))
    numbers = numbers_from("is_positive", is_positive) if truth.dtype.kind in "biuf" else np.array([math.nan])
    ones = numbers == 1
    if np.count_nonzero(ones) != np.count_nonzero(numbers):
        raise InputError(
            "is_positive must be a flat list of True and False, or 1 and 0, with none missing. "
            "For labels, leave out the rows that have none, and pass a comparison such as outcome == 'ill'."
        )
    return np.asarray(ones)


def array_from(name: str, values: ArrayLike) -> NDArray[np.generic]:
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"{name} must be a flat list.") from None
    # Among words, NumPy would turn a missing value into the word 'nan'.
    return np.asarray(values, dtype=object) if array.dtype.kind == "U" and isinstance(values, list | tuple) else array


def numbers_from(name: str, values: ArrayLike, length: int | None = None) -> Floats:
    """A flat array of floats, with NaN for what is missing."""
    # A missing date would become the lowest number of all.
    if (dtype := array_from(name, values).dtype).kind in "cmM":
        raise InputError(f"{name} must hold real numbers, not {dtype} values.")
    try:
        numbers = np.require(np.ma.asarray(values, dtype=np.float64).filled(np.nan), requirements=("C", "W"))
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must hold numbers: {error}") from None
    _check_shape(name, numbers.shape, length)
    return numbers


def codes_from(name: str, labels: ArrayLike, length: int) -> Ints:
    """Labels numbered from 0 in their sorted order."""
    values = array_from(name, labels)
    _check_shape(name, values.shape, length)
    try:
        if (values != values).any():
            raise TypeError
        return np.asarray(np.unique(values, return_inverse=True)[1], dtype=np.int64)
    except TypeError:
        raise InputError(f"{name} must hold labels of one kind, with none missing.") from None


def check_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")


def check_between(name: str, value: float, low: float, high: float, *, closed: bool = False) -> None:
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not is_number or not (low <= value <= high if closed else low < value < high):
        raise InputError(f"{name} must be a number between {low:g} and {high:g}, not {value!r}.")


def check_flag(name: str, value: object) -> None:
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} must be True or False, not {value!r}.")


def check_whole(name: str, value: int, low: int, high: int) -> None:
    if not isinstance(value, Integral) or isinstance(value, bool) or not low <= value <= high:
        raise InputError(f"{name} must be a whole number from {low} to {high}, not {value!r}.")


def check_prevalence(prevalence: float | None) -> None:
    if prevalence is not None:
        check_between("prevalence", prevalence, 0, 1)


def check_transform(transform: str | float) -> None:
    if isinstance(transform, str):
        check_choice("transform", transform, ("auto", "none", "log", "boxcox"))
    else:
        check_between("transform", transform, -math.inf, math.inf)


def pair_from(name: str, pair: object, meaning: str) -> tuple[float, float]:
    if not isinstance(pair, tuple | list | np.ndarray) or array_from(name, pair).shape != (2,):
        raise InputError(f"{name} must be a pair, {meaning}, not {pair!r}.")
    first, second = numbers_from(name, pair).tolist()
    return first, second


def check_confidence(confidence: float) -> None:
    check_between("confidence", confidence, 0.5, 0.9999, closed=True)


def check_resampling(replicates: int, seed: int) -> None:
    check_whole("replicates", replicates, 100, 100_000)
    check_seed(seed)


def check_seed(seed: int) -> None:
    check_whole("seed", seed, 0, 2**63 - 1)


@contextmanager
def refusing(what: str) -> Iterator[None]:
    """For results that have no way to be undefined: say why the data do not allow them."""
    try:
        yield
    except UndefinedError as reason:
        raise InputError(f"{what} is undefined, because {reason}.") from None


def _check_shape(name: str, shape: tuple[int, ...], length: int | None) -> None:
    if len(shape) != 1:
        raise InputError(f"{name} must be a flat list, not an array of shape {shape}.")
    if length is not None and shape[0] != length:
        raise InputError(f"{name} has {shape[0]} values but is_positive has {length}.")


def _clusters(cluster: ArrayLike, length: int) -> Ints:
    """Numbered as a study numbers identifiers, as text, so that both draw the same resamples."""
    codes = codes_from("cluster", cluster, length)
    rows = np.zeros(codes.max(initial=-1) + 1, np.int64)
    rows[codes] = np.arange(length)
    names = np.strings.lower(np.asarray(cluster)[rows].astype(str))
    return np.argsort(np.argsort(names, kind="stable"))[codes].astype(np.int64)


def _counts(count: ArrayLike, length: int) -> Ints:
    numbers = numbers_from("count", count, length)
    if not ((numbers >= 0) & (numbers == np.rint(numbers))).all() or numbers.sum() > MAX_COUNT:
        raise InputError(f"count must hold whole numbers from 0 up, with a total of at most {MAX_COUNT:,}.")
    return numbers.astype(np.int64)
