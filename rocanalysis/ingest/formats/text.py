"""A text file's contents, as UTF-8."""

import codecs
import gzip
import io
import re
import zlib
from itertools import filterfalse, islice
from pathlib import Path

import chardet

from rocanalysis.errors import InputError
from rocanalysis.ingest.findings import damaged
from rocanalysis.ingest.limits import MAX_BYTES, check_limit

# Given every encoding that it knows, the library misreads small files.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1250", "cp1252", "cp1253"]
_BREAKS = re.compile(rb"(?:[\x05-\x1f\d.,;|]|\0\0+)+")
"""In UTF-16 each is one byte, which one space replaces, so the pairs stay aligned."""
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


def _wording(content: bytes) -> bytes:
    """The words of the lines that are not plain ASCII, once each.

    The library is made for prose: a table's numbers and repeats would drown the few letters that tell.
    """
    lines = io.BytesIO(content)
    # UTF-16 with no mark passes for ASCII, but for its NULs.
    telling = list(islice(lines, 5)) if b"\0" in content[:100] else []
    telling += islice(filterfalse(bytes.isascii, lines), 1000)
    return b" ".join(dict.fromkeys(_BREAKS.split(b"".join(telling))))


def read_text(path: Path, declared: str | None) -> tuple[bytes, str]:
    """The contents, and the name of the encoding that they had."""
    content = _read_bytes(path)
    encoding = declared or chardet.detect(_wording(content), include_encodings=_ENCODINGS)["encoding"] or ""
    try:
        name = codecs.lookup(encoding).name.upper().removesuffix("-SIG").replace("ASCII", "UTF-8")
        return content.decode(encoding, "strict" if declared else "replace").removeprefix("\ufeff").encode(), name
    except (LookupError, UnicodeError):
        raise InputError(
            f"{path.name} is not text in {declared or 'a usual encoding'}, nor a table in a known format. "
            "Set `encoding`, or save it as CSV in UTF-8."
        ) from None
