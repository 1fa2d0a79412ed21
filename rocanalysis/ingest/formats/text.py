"""A text file's contents, as UTF-8."""

import gzip
import zlib
from pathlib import Path

import charset_normalizer

from rocanalysis.errors import InputError
from rocanalysis.ingest.findings import damaged
from rocanalysis.ingest.limits import MAX_BYTES, check_limit

# Given every encoding that it knows, the library misreads small files.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1250", "cp1252", "cp1253", "latin_1"]
"""The last takes any bytes, as an unused column may hold."""
_TOLERATED_MESS = 3.0
"""The library's default suits prose. A table of signs scores about 1, and UTF-16 taken for UTF-8 about 4."""
_CHUNK = 1 << 24


def _read_bytes(path: Path) -> bytes:
    content = path.read_bytes()
    if not content.startswith(b"\x1f\x8b"):
        return content
    try:
        # Measured first, so that a file past the limit never fills the memory.
        with gzip.open(path) as file:
            while file.read(_CHUNK):
                check_limit(file.tell(), MAX_BYTES, "bytes when decompressed", path.name)
        return gzip.decompress(content)
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise damaged(path.name, "gzip") from None


def read_text(path: Path, encoding: str | None) -> tuple[bytes, str]:
    """The contents, and the name of the encoding that they had."""
    matches = charset_normalizer.from_bytes(
        _read_bytes(path),
        cp_isolation=[encoding] if encoding else _ENCODINGS,
        threshold=_TOLERATED_MESS,
        preemptive_behaviour=False,
    )
    # Its ranking favours letters, so it would put 'â‰¤0.5' before '≤0.5'.
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    if match is None:
        raise InputError(
            f"{path.name} is not text in {encoding or 'a usual encoding'}, nor a table in a known format. "
            "Set `encoding`, or save it as CSV in UTF-8."
        )
    return str(match).encode(), match.encoding.replace("_", "-").upper()
