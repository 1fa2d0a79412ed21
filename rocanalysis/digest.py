"""What makes a stage stale: the bytes of its files, its config keys, its code and its libraries."""

import hashlib
import json
import platform
from collections.abc import Iterable
from functools import cache
from importlib import metadata
from pathlib import Path

from rocanalysis import __version__
from rocanalysis.resources import BUNDLED, PACKAGE, TEMPLATES

DIGEST_PATTERN = "[0-9a-f]{16}"

LIBRARIES = {
    "ingest": ("charset-normalizer", "pandas", "pyarrow", "pyreadstat", "python-calamine"),
    "stats": ("numba", "scipy", "statsmodels", "threadpoolctl"),
    "analysis": (),
    "report": ("jinja2", "matplotlib", "pillow", "python-docx", "weasyprint", "xlsxwriter"),
    "archive": (),
    "simulation": (),
    "thesis": (),
    "cli": (),
}
"""The parts of the package that a stage may do without, and what each calls. All else counts for every stage."""

_SHARED_LIBRARIES = ("numpy", "pydantic")


def digest_of(*parts: object) -> str:
    """A short name for these JSON values. The order of keys counts, as that of markers does."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def file_sha256(path: Path) -> str | None:
    """The checksum of a file; None if it cannot be read, which is for the step that needs it to explain."""
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


def content_digest(path: Path) -> str | None:
    """The checksum of a file, or of all that is below a folder but for hidden files and output folders."""
    try:
        if not path.is_dir():
            return file_sha256(path)
        inside = [entry for entry in sorted(path.iterdir()) if not entry.name.startswith(".")]
        return digest_of([(entry.name, content_digest(entry)) for entry in inside if not (entry / ".work").is_dir()])
    except OSError:
        return None


def code_digest(parts: Iterable[str]) -> str:
    """Covers the shared code and `parts`: folders or files of the package, with their templates."""
    used = tuple(parts)
    return digest_of(
        [
            (name, checksum)
            for name, (part, checksum) in _sources().items()
            if part not in LIBRARIES or part in used or name in used
        ]
    )


def versions(parts: Iterable[str]) -> dict[str, str]:
    """The versions of Python, this package and the libraries that `parts` call."""
    names = {*_SHARED_LIBRARIES, *(name for part in parts for name in LIBRARIES.get(part, ()))}
    own = {"rocanalysis": __version__, "python": platform.python_version()}
    return own | {name: _version(name) for name in sorted(names)}


@cache
def _version(library: str) -> str:
    try:
        return metadata.version(library)
    except metadata.PackageNotFoundError:
        return "absent"


@cache
def _sources() -> dict[str, tuple[str, str | None]]:
    """Each source file's part and checksum, under a name that is the same in a checkout and a wheel."""
    sources = {}
    for file in _files(PACKAGE, skipped=PACKAGE / "bundled"):
        name = file.relative_to(PACKAGE)
        sources[name.as_posix()] = name.parts[0], file_sha256(file)
    for file in _files(TEMPLATES):
        name = file.relative_to(BUNDLED)
        sources[name.as_posix()] = name.parts[1] if name.parts[1] in LIBRARIES else "report", file_sha256(file)
    for file in _files(BUNDLED / "workflow"):
        sources[file.relative_to(BUNDLED).as_posix()] = "", file_sha256(file)
    return sources


def _files(folder: Path, skipped: Path | None = None) -> list[Path]:
    found: list[Path] = []
    for path in sorted(folder.iterdir()):
        if path != skipped and path.name != "__pycache__" and not path.name.startswith("."):
            found += _files(path) if path.is_dir() else [path]
    return found
