"""Changing a published folder so that every file stays whole and none of the user's is lost.

The ledger lists, for each name, the checksums of what we wrote or are about to write there. So a
file can be told from the user's own, or from the user's edit of ours, even after a crash halfway.
"""

import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from rocanalysis.archive.manifest import read_manifest
from rocanalysis.digest import file_sha256
from rocanalysis.errors import InputError
from rocanalysis.files import flush, remove_unfinished, unfinished_name, write_json
from rocanalysis.workspace import MANIFEST

LEDGER = ".ledger.json"


def was_interrupted(folder: Path) -> bool:
    """Whether a publish began to replace files here and did not finish."""
    return (folder / LEDGER).exists()


def checksums(files: Mapping[str, Path]) -> dict[str, str]:
    return {name: file_sha256(path) or "" for name, path in files.items()}


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """A hidden folder inside `folder`. A full disk is met here, before any published file is touched."""
    folder.mkdir(parents=True, exist_ok=True)
    remove_unfinished(folder)
    staged = unfinished_name(folder / MANIFEST)
    staged.mkdir()
    try:
        yield staged
    finally:
        shutil.rmtree(staged, ignore_errors=True)


class Replacement:
    """Puts `files` in the place of what was published before. Making one refuses if the user's are in the way."""

    def __init__(self, folder: Path, files: Mapping[str, Path]) -> None:
        self._folder, self._files = folder, files
        self._new, self._ours = checksums(files), _written(folder)
        in_the_way = [name for name in files if self._is_foreign(name)]
        if in_the_way:
            raise InputError(
                f"The folder '{folder.name}' holds {', '.join(in_the_way)}, which rocanalysis did not write "
                "and will not overwrite. Move that away, rename the study or choose another output folder."
            )
        for path in files.values():
            flush(path)

    def begin(self) -> None:
        """From here until `finish` has ended, the folder counts as interrupted."""
        names = {*self._ours, *self._new}
        ledger = {name: sorted({*self._ours.get(name, ()), self._new.get(name, "")}) for name in sorted(names)}
        write_json(self._folder / LEDGER, ledger)

    def finish(self) -> None:
        """Replace each file in one step, the manifest last."""
        for name in sorted(self._files, key=lambda name: name == MANIFEST):
            target = self._folder / name
            present = file_sha256(target)
            if present == self._new[name]:
                continue
            if present and present not in self._ours[name]:
                _keep_edited(target, present)
            target.parent.mkdir(exist_ok=True)
            self._files[name].replace(target)
        for name in self._ours.keys() - self._new.keys():
            if file_sha256(self._folder / name) in self._ours[name]:
                (self._folder / name).unlink()
        (self._folder / LEDGER).unlink()

    def _is_foreign(self, name: str) -> bool:
        target = self._folder / name
        if target.is_dir() or target.parent.is_file():
            return True
        taken = target.exists() or target.is_symlink()
        return taken and name not in self._ours and file_sha256(target) != self._new[name]


def _written(folder: Path) -> dict[str, set[str]]:
    """The checksums of what we have written under each name."""
    written: dict[str, set[str]] = {}
    if manifest := read_manifest(folder):
        listed = manifest.files | checksums({MANIFEST: folder / MANIFEST})
        written = {name: {checksum} for name, checksum in listed.items()}
    with suppress(FileNotFoundError):
        for name, known in json.loads((folder / LEDGER).read_bytes()).items():
            written.setdefault(name, set()).update(known)
    return {name: known for name, known in written.items() if _is_inside(name)}


def _is_inside(name: str) -> bool:
    """Whether a name from a manifest stays within its folder."""
    return not Path(name).anchor and ".." not in Path(name).parts


def _keep_edited(path: Path, checksum: str) -> None:
    """The user's edits to one of our files live on beside it."""
    copy = path.with_stem(f"{path.stem}.edited-{checksum[:8]}")
    if not copy.exists():
        temporary = unfinished_name(path)
        shutil.copy2(path, temporary)
        temporary.replace(copy)
