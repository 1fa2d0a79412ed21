"""Writing so that no reader, and no crash, ever meets half a file."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

UNFINISHED = ".unfinished-"
"""Starts the name of whatever is still being written."""


def unfinished_name(path: Path) -> Path:
    """A name beside `path` that no other process uses."""
    return path.with_name(f"{UNFINISHED}{os.urandom(6).hex()}")


def write_whole(path: Path, content: str) -> None:
    """Replace `path` in one step."""
    temporary = unfinished_name(path)
    try:
        temporary.write_bytes(content.encode())
        flush(temporary)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def write_json(path: Path, value: object) -> None:
    """Replace `path` in one step, unless it already says this."""
    content = json.dumps(value, indent=1, ensure_ascii=False) + "\n"
    if not (path.is_file() and path.read_bytes() == content.encode()):
        write_whole(path, content)


@contextmanager
def whole_folder(path: Path) -> Iterator[Path]:
    """A folder to fill, which takes the name `path` only once it is complete."""
    temporary = unfinished_name(path)
    temporary.mkdir()
    try:
        yield temporary
        for file in files_under(temporary).values():
            flush(file)
        # A job orphaned by a killed run may have got there first, with the same contents.
        if not path.exists():
            temporary.rename(path)
    finally:
        shutil.rmtree(temporary, ignore_errors=True)


def flush(path: Path) -> None:
    """Put a file's bytes on the disk, so that a power cut cannot leave its name without them."""
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def files_under(folder: Path) -> dict[str, Path]:
    """The files below `folder` by their relative names, in sorted order."""
    return {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*")) if path.is_file()}


def remove_unfinished(folder: Path) -> None:
    """Clear away what killed processes were writing in `folder`."""
    for path in folder.glob(f"{UNFINISHED}*"):
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink(missing_ok=True)


def relative(path: Path, start: Path) -> str:
    """The way from the folder `start` to `path`. A link keeps its own name."""
    return Path(os.path.relpath(path.parent.resolve() / path.name, start.resolve())).as_posix()
