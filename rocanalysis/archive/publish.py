"""The last job of a report: from its work folders to `<out>/<name>/`."""

import json
import re
import shutil
from contextlib import suppress
from pathlib import Path

from rocanalysis.archive.folder import Replacement, checksums, staging
from rocanalysis.archive.index import update_index
from rocanalysis.archive.manifest import Manifest, now, read_manifest
from rocanalysis.digest import DIGEST_PATTERN
from rocanalysis.errors import InputError
from rocanalysis.files import files_under, remove_unfinished
from rocanalysis.jobs import NOTICE, SUMMARY, Job, load
from rocanalysis.workspace import MANIFEST


def publish(job: Job) -> None:
    workspace, folder = job.workspace, job.workspace.out / job.name
    with workspace.locked(job.name):
        if workspace.planned().get(job.name, job.home.name) != job.home.name:
            return
        with staging(folder) as staged:
            _publish(job, folder, staged)
        workspace.clear_failure(job.name)
        _prune(job)
        job.output.touch()
    # A file of the user's where the index goes does not undo the report; the command tells of it.
    with suppress(InputError):
        update_index(workspace)


def _publish(job: Job, folder: Path, staged: Path) -> None:
    sources = {source.name: source for source in job.inputs}
    dataset = sources.pop("dataset", None)
    for source in sources.values():
        for name, file in files_under(source).items():
            if not name.startswith("."):
                (staged / name).parent.mkdir(exist_ok=True)
                shutil.copyfile(file, staged / name)
    last = read_manifest(folder)
    manifest = _manifest(job, sources, last)
    record = None
    if dataset:
        from rocanalysis.archive.record import Record
        from rocanalysis.archive.roster import load_roster

        record = Record(folder, staged, manifest, load(dataset), load_roster(dataset))
        record.write_pages(job.order["watch"]["overdue"], last)
        manifest = record.manifest

    files = {name: path for name, path in files_under(staged).items() if not name.startswith(".")}
    if "html" not in manifest.formats and not manifest.notices:
        del files["report.html"]
    manifest.model_copy(update={"files": checksums(files)}).write(staged / MANIFEST)
    replacement = Replacement(folder, files | {MANIFEST: staged / MANIFEST})
    job.workspace.void_stamps(job.name)
    replacement.begin()
    if record:
        record.commit()
    replacement.finish()


def _manifest(job: Job, sources: dict[str, Path], last: Manifest | None) -> Manifest:
    notices = [(source / NOTICE).read_text("utf-8") for source in sources.values() if (source / NOTICE).exists()]
    manifest = Manifest(
        generator="rocanalysis",
        name=job.name,
        published=now(),
        notices=notices,
        **json.loads((sources["figures"] / SUMMARY).read_bytes()),
        **job.order["manifest"],
    )
    since = last.data_since if last and last.has_data(manifest.data) else manifest.published
    return manifest.model_copy(update={"data_since": since}) if manifest.data else manifest


def _prune(job: Job) -> None:
    """Without the older stages' folders, data that goes back to an earlier state is analysed again."""
    for source in job.inputs:
        if (source / NOTICE).exists():
            shutil.rmtree(source)
    remove_unfinished(job.home.parent)
    for stage in job.home.parent.iterdir():
        if stage.name in job.order["keep"]:
            remove_unfinished(stage)
        elif re.fullmatch(DIGEST_PATTERN, stage.name):
            shutil.rmtree(stage, ignore_errors=True)
