"""The stages of one study, each with no more of the config than it reads."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from rocanalysis.archive.freshness import overdue
from rocanalysis.archive.manifest import DataFile, data_paths, read_manifest, with_paths
from rocanalysis.archive.secret import seal, with_identifiers
from rocanalysis.config import Study
from rocanalysis.config.alerts import AlertKeys
from rocanalysis.config.analysis import MethodKeys
from rocanalysis.config.base import Keys
from rocanalysis.config.comparison import ComparisonKeys
from rocanalysis.config.decisions import DecisionKeys, MarkerDecisions
from rocanalysis.config.presentation import MarkerText, PresentationKeys
from rocanalysis.digest import code_digest, versions
from rocanalysis.files import relative
from rocanalysis.plan import Plan

_PARTS = ("ingest", "stats", "analysis", "report")
_UNREAD_WITH_DATA = (AlertKeys, PresentationKeys, MethodKeys, ComparisonKeys, DecisionKeys)


def add_study(plan: Plan, name: str, study: Study) -> None:
    """Check the data, analyse it, report it and publish it."""

    def from_base(path: str) -> str:
        return relative(Path(path), plan.base_dir) if Path(path).is_absolute() else path

    keys = with_paths(with_identifiers(study.model_dump(mode="json"), seal), from_base)
    # No result depends on where a file is, and none may tell.
    placeless = with_paths(keys, lambda path: Path(path).name)
    reported = _without(with_identifiers(placeless, lambda _: "withheld"), [AlertKeys])
    analysed = _without(reported, [PresentationKeys], [MarkerText])
    read = _without(placeless, _UNREAD_WITH_DATA, [MarkerText, MarkerDecisions])

    paths = data_paths(keys)
    checksums = plan.file_digests(*paths.values())
    files = [plan.base_dir / path for path in paths.values() if checksums[path]]
    megabytes = sum(file.stat().st_size for file in files) / 1e6

    check = plan.add_stage(
        name,
        code=("ingest", "archive/pseudonyms.py", "archive/roster.py", "archive/secret.py"),
        keys={"read": read},
        files=checksums,
        context={"study": _without(keys, [AlertKeys, PresentationKeys], [MarkerText])},
        megabytes=megabytes,
    )
    dataset = check.folder / "dataset"
    analysis = plan.add_stage(
        name, code=("stats", "analysis"), keys={"study": analysed}, inputs=[dataset], megabytes=megabytes
    )
    provenance = {"data_sha256": _by_file_name(paths, checksums), "versions": versions(_PARTS)}
    report = plan.add_report(
        name,
        "rocanalysis.steps:compose_study",
        code=(),
        keys={"study": reported, "provenance": provenance},
        inputs=[analysis.folder / "results"],
        files=plan.file_digests(keys["logo"], keys["templates"]),
        context={"logo": keys["logo"], "templates": keys["templates"]},
    )

    folder = plan.workspace.out / name
    config = with_paths(keys, lambda path: relative(plan.base_dir / path, folder))
    data = {role: DataFile(path=data_paths(config)[role], sha256=checksums[path] or "") for role, path in paths.items()}
    plan.publish(
        report,
        manifest={
            "data": {role: file.model_dump() for role, file in data.items()},
            "config": config,
            "seed": study.seed,
            "versions": provenance["versions"],
            "code": code_digest(_PARTS),
        },
        folders=[report.folder / "tables", dataset],
        watch={"overdue": overdue(study.alerts, files, data, read_manifest(folder))},
        megabytes=megabytes,
    )


def _without(
    keys: dict[str, Any], blocks: Iterable[type[Keys]], marker_blocks: Iterable[type[Keys]] = ()
) -> dict[str, Any]:
    def drop(values: dict[str, Any], unread: set[str]) -> dict[str, Any]:
        return {key: value for key, value in values.items() if key not in unread}

    of_study, of_marker = ({key for block in some for key in block.model_fields} for some in (blocks, marker_blocks))
    markers = {name: drop(marker, of_marker) for name, marker in keys["markers"].items()}
    return drop(keys, of_study) | {"markers": markers}


def _by_file_name(paths: dict[str, str], checksums: dict[str, str | None]) -> dict[str, str]:
    named: dict[str, str] = {}
    for role, path in paths.items():
        name = Path(path).name
        named[f"{name} ({role})" if name in named else name] = checksums[path] or ""
    return named
