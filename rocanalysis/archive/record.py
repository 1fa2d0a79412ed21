"""A study's run, set in its history: the new entry, the alerts and `changes.html`."""

import shutil
from pathlib import Path

import numpy as np

from rocanalysis.archive.alerts import fired
from rocanalysis.archive.changes_page import changes_document
from rocanalysis.archive.drift import sketch
from rocanalysis.archive.folder import checksums
from rocanalysis.archive.freshness import refreshed
from rocanalysis.archive.history import (
    DISTRIBUTIONS,
    HISTORY,
    RESULTS,
    RUN,
    Entry,
    Findings,
    Run,
    entries,
    fingerprint,
)
from rocanalysis.archive.manifest import DataFile, Manifest, with_paths
from rocanalysis.archive.roster import ROSTER, Roster, load_roster, pooled, turnover
from rocanalysis.archive.status import CHANGES, Alerts, read_alerts
from rocanalysis.archive.watch import Watch, rules_of
from rocanalysis.files import files_under, flush
from rocanalysis.ingest.dataset import Dataset
from rocanalysis.report.html import render_html
from rocanalysis.workspace import ALERTS, MANIFEST

_AUDITED = ("report.html", "estimates.csv", RESULTS)


class Record:
    """Prepared in `staged`, which holds the files to publish. Nothing reaches the history before `commit`."""

    def __init__(self, folder: Path, staged: Path, manifest: Manifest, dataset: Dataset, roster: Roster | None) -> None:
        self._folder, self._staged, self._dataset, self._roster = folder, staged, pooled(dataset), roster
        self._history = entries(folder)
        self._standing = [*read_alerts(folder), *(a for last in self._history[-1:] for a in read_alerts(last.folder))]
        self._new: Entry | None = None
        mark = fingerprint(staged)
        if not self._history or self._history[-1].run.fingerprint != mark:
            self._new = self._stage_entry(manifest, Entry(staged).findings, mark)
            self._history.append(self._new)
        self.manifest = manifest.model_copy(update={"run": self._history[-1].run.number})

    def write_pages(self, overdue: list[int], last: Manifest | None) -> None:
        """`alerts.json` and `changes.html`."""
        watch = Watch(self.manifest, self._dataset, self._history, self._standing)
        data = self.manifest.data
        files = [self._folder / file.path for file in data.values()]
        alerts = fired(watch, overdue, refreshed(files, data, last))
        Alerts(alerts=alerts).write(self._staged / ALERTS)
        if self._new:
            Alerts(alerts=alerts).write(self._new.folder / ALERTS)
            self._write_manifest(self._new.folder, self._new.manifest)
        document, figures = changes_document(watch, alerts), self._staged / ".figures"
        if document.figures:
            from rocanalysis.report.drawing import draw_figures

            draw_figures(document, figures)
        (self._staged / CHANGES).write_bytes(render_html(document, figures, self._folder).encode())

    def commit(self) -> None:
        """Move the new entry into the history. Only the latest entry needs a roster, so only it keeps one."""
        if self._new:
            for file in files_under(self._new.folder).values():
                flush(file)
            (self._folder / HISTORY).mkdir(exist_ok=True)
            self._new.folder.rename(self._folder / HISTORY / self._new.run.folder_name)
        elif self._roster:
            # An `id` or a key that is new changes no result, but the next run needs the list made with it.
            self._roster.save(self._staged, sort=True)
            flush(self._staged / ROSTER)
            (self._staged / ROSTER).replace(self._history[-1].folder / ROSTER)
        for entry in self._history[:-1]:
            (entry.folder / ROSTER).unlink(missing_ok=True)

    def _stage_entry(self, manifest: Manifest, findings: Findings, mark: str) -> Entry:
        folder = self._staged / ".entry"
        folder.mkdir()
        for name in _AUDITED:
            shutil.copyfile(self._staged / name, folder / name)
        watched = dict.fromkeys([*findings.in_full, *(rule.marker for rule in rules_of(manifest) if rule.max_drift)])
        markers = [name for name in self._dataset.markers if name in watched]
        (folder / DISTRIBUTIONS).write_text(sketch(self._dataset, markers).model_dump_json(), "utf-8")
        if self._roster:
            self._roster.save(folder, sort=True)
        number = self._history[-1].run.number + 1 if self._history else 1
        areas = [row for name in findings.in_full if (row := findings.row(name, "auc"))]
        run = Run(number=number, time=manifest.published, fingerprint=mark, kept=findings.data.kept, areas=areas)
        if self._history:
            run = run.model_copy(update=self._match_subjects(findings, manifest.config["confidence"]))
        run.write(folder / RUN)
        self._write_manifest(folder, _two_folders_down(manifest.model_copy(update={"run": number})))
        return Entry(folder)

    def _match_subjects(self, findings: Findings, confidence: float) -> dict[str, object]:
        previous = self._history[-1]
        before, after = load_roster(previous.folder), self._roster
        if after is None:
            return {"unmatched": "Name an id column to count added, removed and revised rows."}
        if before is None:
            return {"unmatched": "Subjects cannot be matched: the previous run kept no list of them."}
        if before.key_mark != after.key_mark:
            return {"unmatched": "Subjects cannot be matched: the previous run hashed them with another key."}
        found: dict[str, object] = {"turnover": turnover(before, after)}
        new = np.isin(after.subjects, before.subjects, invert=True)
        if new.any():
            from rocanalysis.archive.new_subjects import results_on

            found["new_subjects"] = list(results_on(self._dataset, new, findings, previous.findings, confidence))
        return found

    @staticmethod
    def _write_manifest(folder: Path, manifest: Manifest) -> None:
        files = {name: path for name, path in files_under(folder).items() if name not in (MANIFEST, ROSTER)}
        manifest.model_copy(update={"files": checksums(files)}).write(folder / MANIFEST)


def _two_folders_down(manifest: Manifest) -> Manifest:
    def deeper(path: str) -> str:
        return f"../../{path}"

    data = {role: DataFile(path=deeper(file.path), sha256=file.sha256) for role, file in manifest.data.items()}
    return manifest.model_copy(update={"data": data, "config": with_paths(manifest.config, deeper)})
