"""Between Arrow and NumPy through their buffers.

`pyarrow.array`, `to_numpy` and Python scalars as kernel arguments all import pandas, which takes longer
than reading a small file.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Indices = NDArray[np.int64]
Floats = NDArray[np.float64]


def from_numpy(values: NDArray[Any]) -> pa.Array:
    buffer = pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, buffer])


def _to_numpy(values: pa.Array, dtype: type[np.generic]) -> NDArray[Any]:
    if not len(values):
        return np.empty(0, dtype)
    cast = values.cast(pa.from_numpy_dtype(dtype), safe=False)
    return np.frombuffer(cast.buffers()[1], dtype)[cast.offset : cast.offset + len(cast)]


def to_floats(values: pa.Array) -> Floats:
    """Nulls become NaN. Text is parsed to the nearest float."""
    floats = _to_numpy(values, np.float64)
    return np.where(to_mask(values.is_null()), np.nan, floats) if values.null_count else floats


def to_indices(values: pa.Array) -> Indices:
    return _to_numpy(values, np.int64)


def to_mask(values: pa.Array) -> Mask:
    return _to_numpy(values, np.uint8).astype(np.bool_)


def _strings(offsets: NDArray[np.int32], content: bytes) -> pa.Array:
    return pa.StringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(content))


def strings(texts: Sequence[str]) -> pa.Array:
    encoded = [text.encode(errors="replace") for text in texts]
    return _strings(np.cumsum([0, *map(len, encoded)], dtype=np.int32), b"".join(encoded))


def blanks(length: int) -> pa.Array:
    return _strings(np.zeros(length + 1, np.int32), b"")


def subset(values: pa.Array, chosen: Mask) -> pa.Array:
    return values if chosen.all() else values.filter(from_numpy(chosen.view(np.uint8)).cast(pa.bool_()))


def matches(text: pa.Array, pattern: str) -> Mask:
    return to_mask(pc.match_substring_regex(text, pattern))


def distinct(values: pa.Array) -> tuple[Indices, pa.Array]:
    """Each entry's place among the distinct values, and those values."""
    encoded = values.dictionary_encode()
    return to_indices(encoded.indices), encoded.dictionary


def content(text: pa.Array) -> bytes:
    """At least the bytes of all the strings. Searching them is far quicker than a pass over the cells."""
    buffer = text.buffers()[2]
    return bytes(buffer) if buffer else b""
