"""`index.html` and `status.json`, kept true to what is in the output folder."""

import hashlib
import re
from pathlib import Path

from rocanalysis.archive.status import Statuses, statuses
from rocanalysis.errors import InputError
from rocanalysis.files import remove_unfinished, write_json, write_whole
from rocanalysis.workspace import Failure, Workspace

INDEX = "index.html"
STATUS = "status.json"

_MARK = re.compile(rb"<!-- rocanalysis index ([0-9a-f]+) -->")


def update_index(workspace: Workspace, failures: dict[str, Failure] | None = None) -> None:
    """Write both files if they are out of date. `failures` adds to the error records on the disk."""
    index, status = workspace.out / INDEX, workspace.out / STATUS
    with workspace.locked():
        found = statuses(workspace, workspace.failures() | (failures or {}))
        remove_unfinished(workspace.out)
        mark = _MARK.search(index.read_bytes()) if index.is_file() else None
        foreign = [
            path.name for path, ours in ((index, mark), (status, _is_ours(status))) if path.exists() and not ours
        ]
        if STATUS not in foreign:
            write_json(status, found.model_dump(mode="json"))
        shown = hashlib.sha256(found.model_dump_json().encode()).hexdigest()
        if INDEX not in foreign and not (mark and mark[1].decode() == shown):
            # Most runs change nothing, and should not wait for the renderer to load.
            from rocanalysis.archive.index_page import index_html

            write_whole(index, f"{index_html(found)}\n<!-- rocanalysis index {shown} -->\n")
    if foreign:
        raise InputError(
            f"The output folder holds {' and '.join(foreign)}, which rocanalysis did not write and will not "
            "overwrite. Move that away or choose another output folder."
        )


def _is_ours(status: Path) -> bool:
    try:
        Statuses.model_validate_json(status.read_bytes())
    except (OSError, ValueError):
        return False
    return True
