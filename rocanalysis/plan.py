"""What a run is to make: each stage's digest, folder and order. The Snakefile turns this into jobs."""

import json
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock, Timeout

from rocanalysis.archive.manifest import is_complete
from rocanalysis.config import Config
from rocanalysis.digest import code_digest, content_digest, digest_of, versions
from rocanalysis.files import relative, write_json, write_whole
from rocanalysis.workspace import ORDER, Workspace, folder_name

_MOST_THREADS = 8
_LARGE_MEGABYTES = 5


@dataclass(frozen=True)
class Stage:
    """Jobs that go stale together. They write in `folder`, and find what they need to know in `order`."""

    name: str
    digest: str
    folder: Path
    order: dict[str, Any]


@dataclass
class Plan:
    """The stages of one run."""

    config: Config
    cores: int
    stages: dict[tuple[str, str], Stage] = field(default_factory=dict)
    published: dict[str, Stage] = field(default_factory=dict)
    """The last stage of each report."""
    refused: dict[str, Stage] = field(default_factory=dict)

    @property
    def workspace(self) -> Workspace:
        return Workspace(Path(self.config.out).expanduser())

    @property
    def base_dir(self) -> Path:
        return Path(self.config.base_dir or "")

    def add_stage(
        self,
        name: str,
        *,
        code: Iterable[str],
        keys: Mapping[str, Any],
        inputs: Iterable[Path] = (),
        files: Mapping[str, str | None] | None = None,
        context: Mapping[str, Any] | None = None,
        megabytes: float = 0,
    ) -> Stage:
        """A stage whose digest covers `code`, its libraries, `keys`, `files` and the stages of `inputs`.

        `files` has the digest of each file of the user's that it reads. `keys` and `context` make up its
        order; `context` is for what changes no result, such as where the data file is.
        """
        parts, files = tuple(code), files or {}
        upstream = [path.relative_to(self.workspace.work).as_posix() for path in inputs]
        digest = digest_of(code_digest(parts), versions(parts), keys, list(files.values()), upstream)
        folder = self.workspace.work / name / digest
        about = {"inputs": upstream, "megabytes": megabytes, "base_dir": relative(self.base_dir, folder)}
        stage = Stage(name, digest, folder, {**keys, **(context or {}), "files": files, **about})
        self.stages[name, digest] = stage
        return stage

    def add_report(
        self,
        name: str,
        composer: str,
        *,
        code: Iterable[str],
        keys: Mapping[str, Any],
        inputs: Iterable[Path],
        files: Mapping[str, str | None] | None = None,
        context: Mapping[str, Any] | None = None,
    ) -> Stage:
        """The stage that draws and renders a Document. `composer` names the function that builds it."""
        own = {"composer": composer, "for_word": "docx" in self.config.formats}
        return self.add_stage(
            name, code=("report", *code), keys={**keys, **own}, inputs=inputs, files=files, context=context
        )

    def publish(
        self,
        report: Stage,
        *,
        manifest: Mapping[str, Any],
        folders: Iterable[Path] = (),
        watch: Mapping[str, Any] | None = None,
        megabytes: float = 0,
    ) -> None:
        """Put `report` and the files in `folders` in `<out>/<name>/`. `manifest` starts its manifest."""
        folder = self.workspace.out / report.name
        if folder.exists() and not folder.is_dir():
            self.refuse(report.name, f"A file named '{report.name}' is where its folder would go. Rename either.")
            return
        forms = dict.fromkeys(["figures", "html", *self.config.formats])
        self.published[report.name] = self.add_stage(
            report.name,
            code=("archive", "report", "stats"),
            keys={"manifest": {**manifest, "formats": self.config.formats}, "watch": watch},
            inputs=[*(report.folder / form for form in forms), *folders],
            megabytes=megabytes,
        )

    def refuse(self, name: str, problems: str) -> None:
        """Have a job tell what is wrong with a study's config, so that the other studies go on."""
        taken = {other.casefold() for other in (*self.published, *self.refused, "thesis")}
        if folder_name(name) != name or name.casefold() in taken:
            name = f"{folder_name(name)} ({len(self.refused) + 1})"
        self.refused[name] = self.add_stage(name, code=(), keys={"problems": problems})

    def file_digests(self, *paths: str | None) -> dict[str, str | None]:
        """The digests of the user's files and folders, for `add_stage`."""
        return {path: content_digest(self.base_dir / path) for path in paths if path}

    def targets(self) -> list[str]:
        """The files that say that all is done."""
        stamps = [self.workspace.stamp(name, stage.digest) for name, stage in self.published.items()]
        return [path.as_posix() for path in (*stamps, *(s.folder / "refused" for s in self.refused.values()))]

    def inputs(self, wildcards: Any) -> list[str]:
        """What the first job of a stage needs from other stages."""
        return [(self.workspace.work / path).as_posix() for path in self._order(wildcards)["inputs"]]

    def megabytes(self, wildcards: Any) -> int:
        """The size of the data, from which a rule reckons its memory and time."""
        return int(self._order(wildcards)["megabytes"])

    def threads(self, wildcards: Any) -> int:
        """Small reports run side by side on a share of the cores; a large one may take them all."""
        sharing = 1 if self.megabytes(wildcards) >= _LARGE_MEGABYTES else len(self.published) or 1
        return max(1, min(self.cores // sharing, _MOST_THREADS))

    def _order(self, wildcards: Any) -> dict[str, Any]:
        """A cluster job plans nothing anew: it would read all the data, which may have changed since."""
        if stage := self.stages.get((wildcards.name, wildcards.digest)):
            return stage.order
        folder = self.workspace.work / wildcards.name / wildcards.digest
        order: dict[str, Any] = json.loads((folder / ORDER).read_bytes())
        return order

    def write_orders(self) -> None:
        """Tell the jobs what to do. From here on, a job left over from a killed run publishes nothing."""
        workspace = self.workspace
        last = self.published | self.refused
        write_json(workspace.plan_file, {name: stage.digest for name, stage in last.items()})
        # The work folder holds each row's values, which must not reach a repository with the results.
        if not (ignore := workspace.work / ".gitignore").exists():
            write_whole(ignore, "*\n")
        failed = workspace.failures()
        for name in failed:
            if name in last or not (workspace.out / name).is_dir():
                workspace.clear_failure(name)
        for name in last:
            own = [stage for stage in self.stages.values() if stage.name == name]
            with workspace.locked(name):
                for stage in own:
                    stage.folder.mkdir(exist_ok=True)
                    write_json(stage.folder / ORDER, stage.order | {"keep": [other.digest for other in own]})
                if name in failed or not is_complete(workspace.out / name):
                    workspace.void_stamps(name)


@cache
def hold_run_lock(work: Path) -> BaseFileLock:
    """Wait until no other run uses this output folder, and keep it until this process ends, however it does."""
    lock = FileLock(work / ".run.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print("Another run is using this output folder. Waiting for it to finish.", file=sys.stderr)
        lock.acquire()
    return lock
