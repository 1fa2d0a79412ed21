"""What a run ends with: headline numbers, paths, alerts, errors and the exit status."""

import os
import sys
from textwrap import indent

from rocanalysis.archive.index import INDEX
from rocanalysis.cli.workflow import Outcome


def summarise(outcome: Outcome, *, quiet: bool) -> int:
    try:
        if not quiet:
            _print_results(outcome)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has gone, as after `| head`. The status must still be true.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    studies = outcome.studies
    for notice in dict.fromkeys(notice for status in studies.values() for notice in status.notices):
        _warn(notice)
    alerts = [(name, alert) for name, status in studies.items() for alert in status.alerts]
    for name, alert in alerts:
        _warn(f"ALERT in {name}: {alert.message} See {outcome.out / studies[name].changes}")
    for name, failure in outcome.failures.items():
        lines = [failure.message]
        if failure.log:
            lines.append(f"The details are in {outcome.out / failure.log}")
        if name in studies and studies[name].reports:
            lines.append(f"The last good report is still at {outcome.out / studies[name].reports[0]}")
        text = "\n".join(lines)
        _warn(f"{name} failed:\n{indent(text, '  ')}" if name else text)
    return min((failure.status for failure in outcome.failures.values()), default=3 if alerts else 0)


def _print_results(outcome: Outcome) -> None:
    done = {name: status for name, status in outcome.studies.items() if name not in outcome.failures}
    for name, status in done.items():
        print(f"\n{name}{' (up to date)' if name in outcome.unchanged else ''}: {status.title}")
        for line in (*status.headlines, *(outcome.out / report for report in status.reports)):
            print(f"  {line}")
    if len(outcome.studies) > 1 and "" not in outcome.failures:
        print(f"\nAll studies: {outcome.out / INDEX}")


def _warn(text: str) -> None:
    print(f"\n{text}", file=sys.stderr)
